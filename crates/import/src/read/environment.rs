//! Environment variables: the Kafka images' rules for them, and `.env` files.

use super::container::Container;
use super::{Part, Reader, version};
use crate::facts::{Audience, Entry, Section, Standing, Stated};
use crate::names::{self, Scope};
use crate::syntax::{EnvStyle, Syntax};
use crate::{Place, guess};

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

/// The modelled settings that Bitnami's image also takes without `CFG_`.
const BITNAMI_ALIASES: &[&str] = &[
    "broker.id",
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

/// What Kafka's sample `server.properties`, which some images start from, sets.
const SAMPLE_FILE: &[(&str, &str)] = &[
    ("offsets.topic.replication.factor", "1"),
    ("transaction.state.log.replication.factor", "1"),
    ("transaction.state.log.min.isr", "1"),
];

/// One underscore is a dot, two are an underscore and three a hyphen.
fn property_name(variable: &str) -> String {
    let name = variable.to_ascii_lowercase();
    name.replace("___", "-").replace('_', ".").replace("..", "_")
}

impl Reader<'_> {
    pub(super) fn container(&mut self, container: Container) {
        if let Some(command) = &container.command {
            self.topic_commands(command);
        }
        if container.runs_kafka() {
            self.kafka_node(container);
        } else {
            let name = container.name.clone();
            self.in_process(&name, |it| {
                it.application(container, &[Scope::Producer, Scope::Consumer])
            });
        }
    }

    fn kafka_node(&mut self, container: Container) {
        let image = container.image();
        let is_bitnami = image.contains("bitnami")
            || !["confluent", "apache/"].iter().any(|maker| image.contains(maker))
                && container.variables.iter().any(|entry| entry.key.starts_with("KAFKA_CFG_"));
        let mut entries = Vec::new();
        for variable in &container.variables {
            if variable.key == "KAFKA_CREATE_TOPICS" {
                self.listed_topics(variable, image);
            } else if let Some(key) = self.broker_key(variable, is_bitnami) {
                entries.push(Entry { key, ..variable.clone() });
            }
        }
        let prefix = if is_bitnami { "KAFKA_CFG_" } else { "KAFKA_" };
        let syntax = Syntax::Environment { prefix, style: container.style };
        let section = Section::new(Audience::Broker, Standing::Written, syntax, entries);
        let (first, at) = (self.facts.sections.len(), container.replicas.at.clone());
        // Any number of brokers may share a file of variables, which has no name.
        if !section.is_controllers() && !container.name.is_empty() {
            // A Compose override file names the service again, without its image.
            self.facts.cluster.pools.entry(container.name.clone()).or_insert(container.replicas);
        }
        if let Some(Stated { value: image, at }) = container.image {
            // Apache's image drops its sample file as soon as a variable sets anything.
            let is_local = image.contains("confluent-local");
            if is_bitnami || is_local || image.contains("apache/") && section.entries.is_empty() {
                self.facts.preset(Audience::Broker, syntax, &at, "", SAMPLE_FILE);
            }
            if is_local {
                let delay = [("group.initial.rebalance.delay.ms", "0")];
                self.facts.preset(Audience::Broker, syntax, &at, "", &delay);
            }
            if let Some(value) = version::of_image(&image) {
                self.facts.cluster.release = Some(Stated { value, at });
            }
        }
        self.facts.declare(section, &at);
        let overrides = container.command.map(|it| it.options("--override")).unwrap_or_default();
        self.facts.add(Section::new(
            Audience::Broker,
            Standing::Written,
            Syntax::Overrides,
            overrides,
        ));
        for section in &mut self.facts.sections[first..] {
            section.member = Some(container.name.clone());
        }
    }

    /// `name:partitions:replicas[:cleanup.policy]`, as wurstmeister's image and its heirs take it.
    fn listed_topics(&mut self, variable: &Entry, image: &str) {
        let Entry { value, at, spelt, .. } = variable;
        if ["apache/", "bitnami", "confluent"].iter().any(|maker| image.contains(maker)) {
            let message = "This image ignores it, so the topics are created on first use with the brokers' defaults. Create them with kafka-topics.";
            return self.facts.warnings.add(at, spelt, message);
        }
        for topic in value.split([',', '\n']).map(str::trim).filter(|topic| !topic.is_empty()) {
            let mut fields = topic.split(':');
            let name = fields.next().unwrap_or_default();
            let mut field = |key| {
                Some(Entry { spelt: spelt.clone(), ..Entry::new(key, fields.next()?, at.clone()) })
            };
            let topic = self.facts.topic(name, at, Standing::Written, Syntax::Commands);
            (topic.partitions, topic.replicas) = (field("partitions"), field("replicas"));
            topic.entries.extend(field("cleanup.policy"));
        }
    }

    /// The property that the image makes of a variable.
    fn broker_key(&mut self, variable: &Entry, is_bitnami: bool) -> Option<String> {
        let name = variable.key.strip_prefix("KAFKA_")?;
        let (has_cfg, name) = name.strip_prefix("CFG_").map_or((false, name), |name| (true, name));
        let key = property_name(name);
        if has_cfg == is_bitnami {
            let is_for_script = !has_cfg && SCRIPT_PREFIXES.iter().any(|p| name.starts_with(p));
            return (!is_for_script).then_some(key);
        }
        if is_bitnami && BITNAMI_ALIASES.contains(&key.as_str()) {
            return Some(key);
        }
        if names::is_modelled(Scope::Broker, &key) {
            let prefix = if is_bitnami { "KAFKA_CFG_" } else { "KAFKA_" };
            let message =
                format!("This image does not pass it on to Kafka. Name it {prefix}{name}.");
            self.facts.warnings.add(&variable.at, &variable.spelt, message);
        }
        None
    }

    /// The variables of something other than a broker, which may set what is in `scopes`.
    fn application(&mut self, container: Container, scopes: &[Scope]) {
        let Container { variables, style, command, .. } = container;
        let mut guesses = guess::Guesses::default();
        for variable in &variables {
            let name = variable.key.strip_prefix("CONNECT_").unwrap_or(&variable.key);
            if !name.starts_with("SPRING_")
                && let Some((audience, key)) = guess::setting(name)
                && (audience != Audience::Unknown || name.starts_with("KAFKA_"))
                && scopes.iter().any(|scope| names::is_modelled(*scope, key))
            {
                guesses.add(audience, Entry { key: key.into(), ..variable.clone() });
            }
        }
        guesses.finish(&mut self.facts, Syntax::Environment { prefix: "KAFKA_", style }, None);
        self.recognised |= self.spring_process(variables, style, command.as_ref());
    }

    pub(super) fn env_file(&mut self, variables: Vec<Entry>, style: EnvStyle, at: Place) {
        let replicas = Stated { value: Some(1), at };
        let file = Container {
            name: String::new(),
            image: None,
            replicas,
            command: None,
            is_stateful: false,
            style,
            variables,
        };
        if file.runs_kafka()
            || file.variables.iter().any(|entry| entry.key.starts_with("KAFKA_CFG_"))
        {
            self.kafka_node(file);
        } else {
            self.application(file, &[Scope::Broker, Scope::Producer, Scope::Consumer]);
        }
    }
}

/// The variables of a file that holds nothing else.
pub fn variables(part: Part) -> Option<Vec<Entry>> {
    let mut entries = Vec::new();
    for (index, line) in part.text.lines().enumerate() {
        let line = line.trim();
        if line.is_empty() || line.starts_with('#') {
            continue;
        }
        let (name, value) = line.strip_prefix("export ").unwrap_or(line).split_once('=')?;
        let name = name.trim();
        if !name.bytes().all(|b| b.is_ascii_uppercase() || b.is_ascii_digit() || b == b'_') {
            return None;
        }
        let value = value.split(" #").next().unwrap_or_default().trim().trim_matches(['"', '\'']);
        entries.push(Entry::new(name, value, part.place(index)));
    }
    Some(entries).filter(|entries| !entries.is_empty())
}
