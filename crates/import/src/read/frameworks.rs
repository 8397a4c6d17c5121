//! Kafka Connect and Quarkus, which run the Java clients with defaults of their own.

use highwater_scenario::Client;

use super::Reader;
use crate::Place;
use crate::facts::{Audience, Entry, Section, Standing};
use crate::syntax::Syntax;

/// What a Connect worker sets before a connector's overrides.
const SOURCE: &[(&str, &str)] = &[
    ("acks", "all"),
    ("enable.idempotence", "false"),
    ("max.in.flight.requests.per.connection", "1"),
    ("delivery.timeout.ms", "2147483647"),
    ("max.block.ms", "9223372036854775807"),
];
const SINK: &[(&str, &str)] = &[("enable.auto.commit", "false"), ("auto.offset.reset", "earliest")];

impl Reader<'_> {
    /// Returns whether the entries are a connector's. Its other keys are the plug-in's own.
    pub(super) fn connector(&mut self, entries: &[Entry], syntax: Syntax) -> bool {
        let Some(class) = entries.iter().find(|entry| entry.key == "connector.class") else {
            return false;
        };
        let facts = &mut self.facts;
        facts.not_modelled.insert("what a connector does with records".into());
        let is_sink = entries.iter().any(|entry| matches!(&*entry.key, "topics" | "topics.regex"))
            && !class.value.contains("Source");
        let (audience, prefix, defaults) = match is_sink {
            true => (Audience::Consumer, "consumer.override.", SINK),
            false => (Audience::Producer, "producer.override.", SOURCE),
        };
        facts.preset(audience.clone(), syntax, &class.at, prefix, defaults);
        let below = |prefix: &str| -> Vec<Entry> {
            let own = |entry: &Entry| {
                Some(Entry { key: entry.key.strip_prefix(prefix)?.into(), ..entry.clone() })
            };
            entries.iter().filter_map(own).collect()
        };
        facts.add(
            Section::new(audience, Standing::Written, syntax, below(prefix))
                .of_client(Some(Client::Java)),
        );

        let mut settings = below("topic.creation.default.");
        let [partitions, replicas] = ["partitions", "replication.factor"]
            .map(|key| settings.extract_if(.., |entry| entry.key == key).last());
        if partitions.is_some() || replicas.is_some() || !settings.is_empty() {
            let section =
                Section::new(Audience::CreatedTopics, Standing::Written, syntax, settings);
            facts.declare(Section { partitions, replicas, ..section }, &class.at);
        }
        true
    }

    /// SmallRye's channels, which Quarkus uses, send with acks=1 and commit for themselves.
    pub(super) fn channel(&mut self, path: &str, syntax: Syntax, at: &Place) {
        for (direction, audience, default) in [
            ("mp.messaging.outgoing.", Audience::Producer, ("acks", "1")),
            ("mp.messaging.incoming.", Audience::Consumer, ("enable.auto.commit", "false")),
        ] {
            if let Some((_, rest)) = path.split_once(direction)
                && let Some((channel, _)) = rest.split_once('.')
                && self.channels.insert(direction)
            {
                self.facts.preset(
                    audience,
                    syntax,
                    at,
                    &format!("{direction}{channel}."),
                    &[default],
                );
            }
        }
    }

    /// Keeps what applies in production, with the `%prod` keys last so that they win.
    /// Quarkus marks a profile's keys with `%name`.
    pub(super) fn keep_production<T>(&mut self, items: &mut Vec<T>, key: impl Fn(&T) -> &str) {
        let before = items.len();
        items.retain(|item| {
            let profiles = key(item).strip_prefix('%').and_then(|key| key.split('.').next());
            profiles.is_none_or(|profiles| profiles.split(',').any(|profile| profile == "prod"))
        });
        if items.len() < before {
            self.facts.not_modelled.insert("Quarkus profiles other than prod".into());
        }
        items.sort_by_key(|item| key(item).starts_with('%'));
    }
}
