//! Kafka Connect's workers and connectors, which run the Java clients with defaults of their own.

use std::collections::BTreeMap;

use highwater_scenario::{Client, Framework, OnError};

use super::tree::Node;
use super::{Part, Reader};
use crate::facts::{Audience, Connect, Entry, Precedence, Section, is_topic_name};
use crate::names::{self, Scope};
use crate::syntax::{EnvStyle, Syntax};
use crate::{Caveat, CaveatKind, Place, unmodelled};

/// What a worker sets before its own file and a connector's overrides.
const SOURCE: &[(&str, &str)] = &[
    ("acks", "all"),
    ("enable.idempotence", "false"),
    ("max.in.flight.requests.per.connection", "1"),
    ("delivery.timeout.ms", "2147483647"),
    ("max.block.ms", "9223372036854775807"),
];
const SINK: &[(&str, &str)] = &[("enable.auto.commit", "false"), ("auto.offset.reset", "earliest")];

/// Keys that only a worker has.
const WORKER_SIGNS: &[&str] = &[
    "config.storage.topic",
    "key.converter",
    "offset.flush.interval.ms",
    "offset.storage.file.filename",
    "offset.storage.topic",
    "plugin.path",
    "value.converter",
];

fn get<'a>(entries: &'a [Entry], key: &str) -> Option<&'a Entry> {
    entries.iter().rfind(|entry| entry.key == key)
}

fn below(entries: &[Entry], prefix: &str) -> Vec<Entry> {
    let own = |entry: &Entry| {
        Some(Entry { key: entry.key.strip_prefix(prefix)?.into(), ..entry.clone() })
    };
    entries.iter().filter_map(own).collect()
}

fn is_mirror_makers(entries: &[Entry]) -> bool {
    get(entries, "clusters").is_some()
        && entries.iter().any(|it| it.key.contains("->") || it.key.ends_with(".bootstrap.servers"))
}

impl Reader<'_> {
    /// Returns whether the entries are a connector's, a worker's or MirrorMaker's.
    /// `name` is what the text around them calls it.
    pub(super) fn connect(&mut self, entries: &[Entry], syntax: Syntax, name: &str) -> bool {
        if let Some(class) = get(entries, "connector.class") {
            let name = get(entries, "name").map_or(name, |it| &it.value);
            self.connector(name, class, entries, syntax, None);
        } else if is_mirror_makers(entries) {
            self.in_process(name, |it| {
                unmodelled::declare_mirror_maker(&entries[0].at, syntax, &mut it.facts)
            });
        } else if let Some(sign) = WORKER_SIGNS.iter().find_map(|key| get(entries, key)) {
            self.in_process(name, |it| it.worker(entries, syntax, &sign.at));
        } else {
            return false;
        }
        true
    }

    /// Returns whether the variables are a worker's, as Confluent's and Debezium's images take them.
    pub(super) fn connect_variables(&mut self, variables: &[Entry], style: EnvStyle) -> bool {
        let signs = ["CONNECT_BOOTSTRAP_", "CONNECT_CONSUMER_", "CONNECT_PRODUCER_"];
        let is_sign = |it: &&Entry| {
            signs.iter().any(|sign| it.key.starts_with(sign))
                || it.key.ends_with("CONFIG_STORAGE_TOPIC")
        };
        let Some(sign) = variables.iter().find(is_sign) else { return false };
        let mut entries = below(variables, "CONNECT_");
        entries.iter_mut().for_each(|it| it.key = it.key.to_ascii_lowercase().replace('_', "."));
        let name = self.facts.program.process.clone().unwrap_or("connect".into());
        let syntax = Syntax::Environment { prefix: "CONNECT_", style };
        self.in_process(&name, |it| it.worker(&entries, syntax, &sign.at));
        true
    }

    /// Returns whether the resource is one of Strimzi's for Connect.
    pub(super) fn connect_resource(&mut self, part: Part, resource: &Node) -> bool {
        let Some(spec) = resource.get("spec") else { return false };
        let name = resource.text_at(&["metadata", "name"]).unwrap_or("connect");
        let entries = spec.get("config").map(|map| map.settings(part)).unwrap_or_default();
        let (syntax, at) = (Syntax::Yaml { path: "spec.config" }, spec.place(part));
        match (resource.text_at(&["kind"]), spec.entry(part, "class")) {
            (Some("KafkaConnect"), _) => {
                self.in_process(name, |it| it.worker(&entries, syntax, &at))
            }
            (Some("KafkaConnector"), Some(class)) => {
                let worker = resource.text_at(&["metadata", "labels", "strimzi.io/cluster"]);
                self.connector(name, &class, &entries, syntax, worker);
            }
            (Some("KafkaMirrorMaker" | "KafkaMirrorMaker2"), _) => self.in_process(name, |it| {
                unmodelled::declare_mirror_maker(&at, syntax, &mut it.facts)
            }),
            _ => return false,
        }
        true
    }

    /// Declares the client with which a source writes or a sink reads.
    fn task(&mut self, scope: Scope, prefix: &str, syntax: Syntax, at: &Place) -> &mut Section {
        let defaults = if scope == Scope::Producer { SOURCE } else { SINK };
        let task = self.facts.preset(Audience::of(scope), syntax, at, prefix, defaults);
        task.behaviour.framework = Some(Framework::Connect);
        task
    }

    /// Its keys without a prefix, such as `group.id`, are for the worker itself.
    fn worker(&mut self, entries: &[Entry], syntax: Syntax, at: &Place) {
        for scope in [Scope::Producer, Scope::Consumer] {
            let prefix = format!("{}.", scope.name());
            self.task(scope, &prefix, syntax, at).connect = Some(Connect::Worker);
            // Each connector gets a copy, so only the settings that count are kept.
            let mut own: BTreeMap<String, Entry> = BTreeMap::new();
            for entry in below(entries, &prefix) {
                if names::is_any(&entry.key) {
                    own.insert(entry.key.clone(), entry);
                } else if names::is_slip(&entry.key) {
                    let (advice, _) = names::advice(&entry.key, scope, Client::Java);
                    self.facts.warnings.add(&entry.at, &entry.spelt, advice);
                }
            }
            let exactly_once = get(entries, "exactly.once.source.support")
                .filter(|it| scope == Scope::Producer && it.value.trim() == "enabled");
            for key in ["enable.idempotence", "transactional.id"] {
                let forced =
                    |it: &Entry| Entry { key: key.into(), value: "true".into(), ..it.clone() };
                own.extend(exactly_once.map(|it| (key.into(), forced(it))));
            }
            let own = own.into_values().collect();
            let section = Section::new(Audience::of(scope), Precedence::Shared, syntax, own);
            self.facts.add(section.of_client(Some(Client::Java)));
        }
        if let Some(interval) = get(entries, "offset.flush.interval.ms") {
            let section = Section::new(Audience::Consumer, Precedence::Shared, syntax, Vec::new());
            let section = self.facts.declare(section.of_client(Some(Client::Java)), &interval.at);
            section.behaviour.commit_interval = Some(interval.clone());
            section.behaviour.framework = Some(Framework::Connect);
        }
    }

    /// Its keys without a prefix are the plug-in's own.
    fn connector(
        &mut self,
        name: &str,
        class: &Entry,
        entries: &[Entry],
        syntax: Syntax,
        worker: Option<&str>,
    ) {
        // A file may have two connectors of one name.
        let name = format!("{}/{}", name.replace('/', "-"), class.at.line);
        self.in_process(&name, |it| {
            if class.value.rsplit('.').next().is_some_and(|class| class.starts_with("Mirror")) {
                return unmodelled::declare_mirror_maker(&class.at, syntax, &mut it.facts);
            }
            it.facts.not_modelled.insert("what a connector does with records".into());
            it.connectors_client(class, entries, syntax, worker);
            it.connectors_topics(class, entries, syntax);
        })
    }

    fn connectors_client(
        &mut self,
        class: &Entry,
        entries: &[Entry],
        syntax: Syntax,
        worker: Option<&str>,
    ) {
        let subscribes = get(entries, "topics").or(get(entries, "topics.regex")).is_some();
        let is_sink = class.value.contains("Sink") || subscribes && !class.value.contains("Source");
        let scope = if is_sink { Scope::Consumer } else { Scope::Producer };
        let prefix = format!("{}.override.", scope.name());
        let task = self.task(scope, &prefix, syntax, &class.at);
        task.connect = Some(Connect::Connector { worker: worker.map(String::from) });
        // Where a source writes is the plug-in's own affair.
        if let Some(topics) = get(entries, "topics").filter(|_| is_sink) {
            let names: Vec<String> = topics.value.split(',').map(|it| it.trim().into()).collect();
            if names.iter().all(|name| is_topic_name(name)) {
                task.topics = names;
            }
        }
        let tolerance = get(entries, "errors.tolerance");
        if let Some(tolerance) =
            tolerance.filter(|it| !it.value.trim().eq_ignore_ascii_case("none"))
        {
            let dead_letters = get(entries, "errors.deadletterqueue.topic.name");
            let is_kept = dead_letters.is_some_and(|it| !it.value.trim().is_empty());
            if !is_sink {
                let message = "With errors.tolerance=all, Connect drops a record whose send fails and counts it as done, which is not modelled. Use none.";
                task.caveats.push(Caveat::new(CaveatKind::Producer, &tolerance.at, message));
            } else if is_kept || tolerance.value.trim().eq_ignore_ascii_case("all") {
                task.behaviour.on_error =
                    tolerance.chooses(if is_kept { OnError::DeadLetter } else { OnError::Skip });
            } else {
                let message = "This errors.tolerance cannot be read. Assume on-error=skip for all, or on-error=close for none.";
                task.behaviour.error_caveat =
                    Some(Caveat::new(CaveatKind::Errors, &tolerance.at, message));
            }
        }
        let own =
            Section::new(Audience::of(scope), Precedence::Written, syntax, below(entries, &prefix));
        self.facts.add(own.of_client(Some(Client::Java)));
    }

    fn connectors_topics(&mut self, class: &Entry, entries: &[Entry], syntax: Syntax) {
        let groups = get(entries, "topic.creation.groups").map_or("", |it| &it.value).split(',');
        let connector = self.facts.program.owner().unwrap_or_default().to_owned();
        let groups = groups.map(str::trim).filter(|it| !["", "default"].contains(it)).take(16);
        for group in ["default"].into_iter().chain(groups) {
            let mut settings = below(entries, &format!("topic.creation.{group}."));
            settings.retain(|entry| !["include", "exclude"].contains(&entry.key.as_str()));
            if settings.is_empty() {
                continue;
            }
            // A group takes only its size from the default one.
            let [partitions, replicas] = ["partitions", "replication.factor"].map(|key| {
                let own = settings.extract_if(.., |entry| entry.key == key).last();
                own.or_else(|| get(&below(entries, "topic.creation.default."), key).cloned())
            });
            // The names of the topics are not known, so one stands for each group.
            let name = format!("{connector}-{group}");
            let audience = match group {
                "default" => Audience::CreatedTopics,
                _ if is_topic_name(&name) => Audience::Topic(name),
                _ => Audience::Topic(format!("topic-group-{}", self.facts.sections.len())),
            };
            let section = Section::new(audience, Precedence::Written, syntax, settings);
            self.facts.declare(Section { partitions, replicas, ..section }, &class.at);
        }
    }
}
