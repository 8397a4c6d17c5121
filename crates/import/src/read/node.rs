//! A container that runs Kafka: the settings that its image gives the node.

use std::collections::BTreeMap;

use super::Reader;
use super::command::Command;
use super::container::Container;
use super::image::Image;
use crate::facts::layout::Group;
use crate::facts::{Audience, Entry, Located, Precedence, Section};
use crate::names::{self, Scope};
use crate::syntax::{EnvStyle, Syntax};
use crate::{CaveatKind, placeholder};

/// Variables that an image's scripts use themselves, by what follows `KAFKA_`.
const SCRIPT_PREFIXES: &[&str] = &[
    "CLIENT_",
    "CLUSTER_ID",
    "CONFLUENT_",
    "CREATE_TOPICS",
    "DEBUG",
    "ENABLE_KRAFT",
    "GC_",
    "HEAP_",
    "HOME",
    "JMX_",
    "JVM_",
    "KRAFT_",
    "LOG4J_",
    "OPTS",
    "REST_",
    "SASL_",
    "SCHEMA_",
    "SSL_",
    "TLS_",
    "TOOLS_",
    "VERSION",
];

/// The settings that Bitnami's image also takes without `CFG_`, of those that matter to us.
const BITNAMI_ALIASES: &[&str] = &[
    "auto.create.topics.enable",
    "broker.id",
    "controller.quorum.voters",
    "default.replication.factor",
    "log.flush.interval.messages",
    "log.flush.interval.ms",
    "log.retention.bytes",
    "log.retention.hours",
    "log.segment.bytes",
    "message.max.bytes",
    "node.id",
    "num.partitions",
    "offsets.topic.replication.factor",
    "process.roles",
    "transaction.state.log.min.isr",
    "transaction.state.log.replication.factor",
    "zookeeper.connect",
];
const BITNAMI_RENAMED: &[(&str, &str)] =
    &[("max.message.bytes", "message.max.bytes"), ("segment.bytes", "log.segment.bytes")];

/// What Kafka's sample `server.properties`, which some images start from, sets.
pub const SAMPLE_FILE: &[(&str, &str)] = &[
    ("offsets.topic.replication.factor", "1"),
    ("transaction.state.log.replication.factor", "1"),
    ("transaction.state.log.min.isr", "1"),
];

/// One underscore is a dot, two are an underscore and three a hyphen. Bitnami's has only dots.
fn property_name(variable: &str, image: Image) -> String {
    let name = variable.to_ascii_lowercase();
    match image {
        Image::Bitnami => name.replace('_', "."),
        _ => name.replace("___", "-").replace('_', ".").replace("..", "_"),
    }
}

pub fn variable_syntax(image: Image, style: EnvStyle) -> Syntax {
    let prefix = if image == Image::Bitnami { "KAFKA_CFG_" } else { "KAFKA_" };
    Syntax::Environment { prefix, style }
}

fn written(syntax: Syntax, entries: Vec<Entry>) -> Section {
    Section::new(Audience::Broker, Precedence::Written, syntax, entries)
}

/// Why the image's script does not turn the node's variables into settings, if it does not.
fn ignores_variables(container: &Container, image: Image) -> Option<&'static str> {
    let is_injected =
        container.mounted.as_ref().is_some_and(|it| it.target.starts_with("/bitnami"));
    if image == Image::Bitnami && is_injected {
        Some(
            "This image ignores its variables once a server.properties is mounted. Set it in that file.",
        )
    } else if image.is_known()
        && container.command.as_ref().is_some_and(Command::skips_image_script)
    {
        Some(
            "The command starts Kafka without the image's script, so this does not reach it. Pass it with --override.",
        )
    } else {
        None
    }
}

impl Reader<'_> {
    /// Reads what a container adds to the cluster: a node, or the topics that it creates.
    pub(super) fn cluster_side(&mut self, container: &Container) {
        if let Some(command) = &container.command {
            self.topic_commands(command);
        }
        if !container.may_be_node() {
            return;
        }
        container.unread.iter().for_each(|unread| self.unread(unread, true));
        match (container.image(), &container.image) {
            (Image::Lookalike(product), Some(image)) => {
                let message = format!(
                    "{product} is not Kafka and keeps records by rules of its own, so simulated brokers say nothing about it. To check the clients as if they used Kafka, leave this file out."
                );
                self.facts.doubt_cluster(CaveatKind::Unknown, &image.at, "image", &message);
            }
            _ => self.kafka_node(container),
        }
    }

    pub(super) fn kafka_node(&mut self, container: &Container) {
        let image = container.image();
        let mut entries = self.variable_settings(&container.variables, image);
        let reason = ignores_variables(container, image);
        if let Some(reason) = reason {
            let is_passed = |it: &Entry| container.command.iter().any(|c| c.mentions(&[&it.spelt]));
            for entry in std::mem::take(&mut entries) {
                if names::is_modelled(Scope::Broker, &entry.key) && !is_passed(&entry) {
                    self.facts.warnings.add(&entry.at, &entry.spelt, reason);
                }
            }
        }
        let first = self.facts.sections.len();
        let syntax = variable_syntax(image, container.style);
        let at = container.image.as_ref().map_or(&container.at, |it| &it.at);
        let starts_from_sample = match image {
            _ if container.mounted.is_some() => false,
            Image::Bitnami | Image::ConfluentLocal | Image::Wurstmeister => {
                !container.name.is_empty()
            }
            // It drops its sample file as soon as a variable sets anything.
            Image::Apache => entries.is_empty(),
            _ => reason.is_some(),
        };
        if starts_from_sample {
            self.facts.preset(Audience::Broker, syntax, at, "", SAMPLE_FILE);
        }
        if image == Image::ConfluentLocal {
            let delay = [("group.initial.rebalance.delay.ms", "0")];
            self.facts.preset(Audience::Broker, syntax, at, "", &delay);
        }
        container.mounted.iter().for_each(|it| self.facts.add(it.section.clone()));
        self.declare_variables(container, image, entries, reason.is_none());
        let sections =
            container.command.iter().flat_map(|it| command_sections(it, container, image));
        sections.for_each(|section| self.facts.add(section));
        for section in &mut self.facts.sections[first..] {
            section.member = Some(container.name.clone());
        }
        self.count_node(container, first);
        if let Some(stated) = &container.image {
            self.image_release(stated);
            if !Image::of(&stated.value).is_known() {
                self.facts.cluster.unknown_image = Some(stated.at.clone());
            }
        }
    }

    /// One section for each file that variables come from, with the container's own last.
    fn declare_variables(
        &mut self,
        container: &Container,
        image: Image,
        entries: Vec<Entry>,
        are_read: bool,
    ) {
        let origin = |entry: &Entry| {
            (entry.at.file.clone(), *container.styles.get(&entry.at).unwrap_or(&container.style))
        };
        let is_own = |entry: &Entry| origin(entry) == (container.at.file.clone(), container.style);
        let (own, others): (Vec<_>, Vec<_>) = entries.into_iter().partition(is_own);
        for chunk in others.chunk_by(|a, b| origin(a) == origin(b)) {
            self.facts.add(written(variable_syntax(image, origin(&chunk[0]).1), chunk.to_vec()));
        }
        let syntax = variable_syntax(image, container.style);
        if are_read {
            self.facts.declare(written(syntax, own), &container.at);
        }
    }

    pub(super) fn image_release(&mut self, image: &Located<String>) {
        let (cluster, at) = (&mut self.facts.cluster, image.at.clone());
        match Image::release(&image.value) {
            Some(Ok(value)) => cluster.note_release(Located { value, at }),
            Some(Err(value)) => cluster.unpinned_release = Some(Located { value, at }),
            None => {}
        }
    }

    /// Counts the container's replicas as brokers. Its sections start at `first`.
    fn count_node(&mut self, container: &Container, first: usize) {
        let sections = || self.facts.sections[first..].iter().rev();
        let roles = sections().find(|it| it.get("process.roles").is_some());
        let is_broker = !roles.is_some_and(Section::is_controllers);
        let votes = roles.and_then(|it| it.get("process.roles"));
        let votes = votes.is_some_and(|it| it.value.contains("controller"));
        let id = sections().find_map(|it| it.get("node.id").or(it.get("broker.id"))).cloned();
        let pool = match &container.replicas {
            Some(count) => self.pool_size(Some(&count.value), count.at.clone(), "replicas"),
            None => Located { value: Some(1), at: container.at.clone() },
        };
        // A command of its own may work out each replica's id.
        let is_fixed =
            |it: &Entry| it.value.trim().parse::<u32>().is_ok() && container.command.is_none();
        if let Some((id, count @ 2..)) = id.filter(is_fixed).zip(pool.value) {
            let message = format!(
                "All {count} replicas get this id, so only one of them can start. Give each node its own."
            );
            self.facts.doubt_cluster(CaveatKind::CannotStart, &id.at, &id.spelt, &message);
        }
        if pool.value == Some(0) {
            self.facts.sections.truncate(first);
        } else if !container.name.is_empty() {
            let group = Group {
                at: pool.at.clone(),
                size: pool.value,
                is_broker,
                votes,
                pod: container.pod.clone(),
                storage: self.storage_of(container, first),
                ..Group::default()
            };
            self.facts.cluster.layout.groups.insert(container.name.clone(), group);
        }
        // Any number of brokers may share a file of variables, which has no name.
        if is_broker && !container.name.is_empty() {
            self.facts.cluster.pools.insert(container.name.clone(), pool);
        }
    }

    /// The settings that the image makes of the variables.
    pub(super) fn variable_settings(&mut self, variables: &[Entry], image: Image) -> Vec<Entry> {
        let mut entries = Vec::new();
        for variable in variables {
            if variable.key == "KAFKA_CREATE_TOPICS" {
                self.listed_topics(variable, image);
            } else if let Some(key) = self.broker_key(variable, image) {
                entries.push(Entry { key, ..variable.clone() });
            }
        }
        // Bitnami's aliases overwrite the names that they stand for.
        let is_alias = |it: &&Entry| image == Image::Bitnami && !it.spelt.starts_with("KAFKA_CFG_");
        let mut aliases: Vec<Entry> = entries.iter().filter(is_alias).cloned().collect();
        aliases.truncate(BITNAMI_ALIASES.len());
        entries.retain(|entry| {
            let alias = aliases.iter().find(|it| it.key == entry.key && !is_alias(&entry));
            if let Some(alias) = alias.filter(|it| it.value != entry.value) {
                let message =
                    format!("The image overwrites this with {}. Remove one of them.", alias.spelt);
                self.facts.warnings.add(&entry.at, &entry.spelt, message);
            }
            alias.is_none()
        });
        entries
    }

    /// `name:partitions:replicas[:cleanup.policy]`, as wurstmeister's image and its heirs take it.
    fn listed_topics(&mut self, variable: &Entry, image: Image) {
        let Entry { value, at, spelt, .. } = variable;
        if !matches!(image, Image::Wurstmeister | Image::OtherKafka | Image::Unknown) {
            let message = "This image ignores it, so the topics are created on first use with the brokers' defaults. Create them with kafka-topics.";
            return self.facts.warnings.add(at, spelt, message);
        }
        for topic in value.split([',', '\n']).map(str::trim).filter(|topic| !topic.is_empty()) {
            let mut fields = topic.split(':');
            let name = fields.next().unwrap_or_default();
            let mut field = |key| {
                Some(Entry { spelt: spelt.clone(), ..Entry::new(key, fields.next()?, at.clone()) })
            };
            let topic = self.facts.topic(name, at, Precedence::Written, Syntax::Commands);
            (topic.partitions, topic.replicas) = (field("partitions"), field("replicas"));
            topic.entries.extend(field("cleanup.policy"));
        }
    }

    /// The property that the image makes of a variable.
    fn broker_key(&mut self, variable: &Entry, image: Image) -> Option<String> {
        let is_bitnami = image == Image::Bitnami;
        let name = variable.key.strip_prefix("KAFKA_")?;
        let (has_cfg, name) = name.strip_prefix("CFG_").map_or((false, name), |name| (true, name));
        let key = property_name(name, image);
        if has_cfg == is_bitnami {
            let is_for_script = !has_cfg && SCRIPT_PREFIXES.iter().any(|p| name.starts_with(p));
            return (!is_for_script).then_some(key);
        }
        let alias = BITNAMI_RENAMED.iter().find(|it| it.0 == key).map_or(key.as_str(), |it| it.1);
        if is_bitnami && BITNAMI_ALIASES.contains(&alias) {
            return Some(alias.into());
        }
        if names::is_modelled(Scope::Broker, &key) {
            let prefix = if is_bitnami { "KAFKA_CFG_" } else { "KAFKA_" };
            let message =
                format!("This image does not pass it on to Kafka. Name it {prefix}{name}.");
            self.facts.warnings.add(&variable.at, &variable.spelt, message);
        }
        None
    }
}

/// The command's `--override` options, and the settings that its script seems to write.
fn command_sections(command: &Command, container: &Container, image: Image) -> [Section; 2] {
    let variables =
        container.variables.iter().map(|it| (it.key.clone(), it.value.clone())).collect();
    let expand = |entry: Entry| Entry {
        value: placeholder::shell(&entry.value, &variables).unwrap_or(entry.value.clone()),
        ..entry
    };
    // Of the two in `sed s/a=1/a=3/`, the last counts.
    let mut scripted = BTreeMap::new();
    for entry in command.assignments() {
        let exported = entry.key.strip_prefix("KAFKA_").map(|it| it.trim_start_matches("CFG_"));
        let key = exported.map_or(entry.key.clone(), |it| property_name(it, image));
        if names::is_modelled(Scope::Broker, &key) {
            scripted.insert(key.clone(), expand(Entry { key, ..entry }));
        }
    }
    let scripted = scripted.into_values().collect();
    [
        Section::new(Audience::Broker, Precedence::Guessed, Syntax::Commands, scripted),
        written(Syntax::Overrides, command.options("--override").into_iter().map(expand).collect()),
    ]
}
