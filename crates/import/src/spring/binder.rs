//! Spring Cloud Stream's Kafka binder. It starts from defaults of its own, then applies Spring
//! Boot's settings, then its own, then each binding's.

use highwater_scenario::Client;

use super::{Layer, binding};
use crate::facts::{Audience, Entry, Facts, Section, Standing};
use crate::names::letters;
use crate::syntax::Syntax;

/// A property below `spring.cloud.stream`, by the rest of its path.
#[derive(Clone, Copy)]
struct Property<'a> {
    path: &'a str,
    entry: &'a Entry,
    syntax: Syntax,
}

impl<'a> Property<'a> {
    /// Steps over the start of the path, if that is `name` in any relaxed spelling.
    fn below(self, name: &str) -> Option<Self> {
        let mut dots = self.path.match_indices('.').take(8);
        let (end, _) = dots.find(|(end, _)| letters(&self.path[..*end]) == name)?;
        Some(Self { path: &self.path[end + 1..], ..self })
    }

    fn is(&self, name: &str) -> bool {
        letters(self.path) == name
    }

    /// Steps over `default` or `bindings.<name>`, up to `producer` or `consumer`.
    fn of_binding(self, client: &str) -> Option<Self> {
        let binding = self.below("bindings").or(self.below("default"))?;
        let rest = || {
            binding.path.split_once(&format!(".{client}.")).map(|(_, path)| Self { path, ..self })
        };
        binding.below(client).or_else(rest)
    }

    fn add(self, key: &str, audience: Audience, standing: Standing, facts: &mut Facts) {
        let entries = vec![Entry { key: key.into(), ..self.entry.clone() }];
        facts.add(
            Section::new(audience, standing, self.syntax, entries).of_client(Some(Client::Java)),
        );
    }
}

fn properties(layers: &[Layer]) -> Vec<Property<'_>> {
    let all = layers.iter().flat_map(|layer| {
        layer.entries.iter().map(|entry| Property { path: &entry.key, entry, syntax: layer.syntax })
    });
    let streams = all.filter_map(|property| property.below("springcloudstream"));
    // One of several binders has its settings under `binders.<name>.environment`.
    let inner = |it: Property<'_>| {
        it.path.rfind("spring.cloud.stream.").map_or(0, |at| at + "spring.cloud.stream.".len())
    };
    streams.map(|it| Property { path: &it.path[inner(it)..], ..it }).collect()
}

pub(super) fn bind(layers: &[Layer], facts: &mut Facts) {
    let all = properties(layers);
    let kafka: Vec<Property> = all.iter().filter_map(|it| it.below("kafka")).collect();
    if kafka.iter().any(|it| it.below("streams").is_some()) {
        facts.not_modelled.insert("Kafka Streams".into());
        return;
    }
    // The bindings could be RabbitMQ's.
    let mut entries = layers.iter().flat_map(|layer| &layer.entries);
    let is_kafkas =
        entries.any(|entry| letters(&entry.key).contains("kafka") || entry.value == "kafka");
    let Some(first) = kafka.first().or(all.first()).filter(|_| is_kafkas) else { return };
    defaults(*first, &all, facts);

    let binder: Vec<Property> = kafka.iter().filter_map(|it| it.below("binder")).collect();
    let named = |name: &str| binder.iter().rfind(|it| it.is(name)).copied();
    if let Some(acks) = named("requiredacks") {
        acks.add("acks", Audience::Producer, Standing::Shared, facts);
    }
    if let Some(id) = named("transactiontransactionidprefix") {
        id.add("transactional.id", Audience::Producer, Standing::Written, facts);
    }
    let [partitions, replicas] = ["minpartitioncount", "replicationfactor"].map(named);
    if let Some(Property { entry, syntax, .. }) = replicas.or(partitions) {
        let section = Section::new(Audience::CreatedTopics, Standing::Written, syntax, Vec::new());
        let section = facts.declare(section, &entry.at);
        [section.partitions, section.replicas] =
            [partitions, replicas].map(|it| Some(it?.entry.clone()));
    }
    for (name, audience) in [
        ("configuration", Audience::Clients),
        ("producerproperties", Audience::Producer),
        ("consumerproperties", Audience::Consumer),
        ("transactionproducerconfiguration", Audience::Producer),
    ] {
        for setting in binder.iter().filter_map(|it| it.below(name)) {
            setting.add(setting.path, audience.clone(), Standing::Written, facts);
        }
    }
    for (client, audience) in [("producer", Audience::Producer), ("consumer", Audience::Consumer)] {
        for property in kafka.iter().filter_map(|it| it.of_binding(client)) {
            if let Some(setting) = property.below("configuration") {
                setting.add(setting.path, audience.clone(), Standing::Written, facts);
            } else if property.is("startoffset") {
                property.add("auto.offset.reset", Audience::Consumer, Standing::Written, facts);
            } else if property.is("ackmode") {
                binding::listener(property.path, property.entry, property.syntax, facts);
            } else if property.is("enabledlq") {
                facts.not_modelled.insert("dead-letter topics".into());
            }
        }
    }
}

/// What the binder does to the clients of the bindings that the files name.
fn defaults(first: Property, all: &[Property], facts: &mut Facts) {
    let bindings: Vec<Property> = all.iter().filter_map(|it| it.below("bindings")).collect();
    let is_input =
        |it: &Property| ["-in-", ".in.", "input"].iter().any(|sign| it.path.contains(sign));
    let is_output =
        |it: &Property| ["-out-", ".out.", "output"].iter().any(|sign| it.path.contains(sign));
    if bindings.is_empty() || !bindings.iter().all(is_input) {
        facts.preset(Audience::Producer, first.syntax, &first.entry.at, "", &[("acks", "1")]);
    }
    if bindings.is_empty() || !bindings.iter().all(is_output) {
        let consumer = binding::declare(Audience::Consumer, first.syntax, first.entry, facts);
        consumer.listener.get_or_insert_default();
    }
    // A binding with no group gets a new one at each start, and so begins at the end.
    if let Some(group) = bindings.iter().find(|it| it.path.ends_with(".group")) {
        let earliest = [("auto.offset.reset", "earliest")];
        facts.preset(Audience::Consumer, group.syntax, &group.entry.at, "", &earliest);
        group.add("group.id", Audience::Consumer, Standing::Shared, facts);
    }
    for property in
        all.iter().filter_map(|it| it.of_binding("consumer")).filter(|it| it.is("concurrency"))
    {
        binding::listener(property.path, property.entry, property.syntax, facts);
    }
}
