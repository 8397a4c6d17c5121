//! From `spring.kafka.*` to the settings that Spring Boot hands to Kafka's clients.

use std::collections::BTreeSet;

use highwater_scenario::{Client, Commit, OnError};

use super::listener;
use super::units::{Unit, convert};
use crate::facts::layers::{self, Property, below, is_under, named, verbatim};
use crate::facts::uses::Configuration;
use crate::facts::{Audience, Entry, Facts, Listener, Precedence, Section};
use crate::guess::{self, Guesses};
use crate::names::{self, Scope, letters};
use crate::streams::{self, STREAMS};
use crate::syntax::Syntax;
use crate::{CaveatKind, caveats};

/// Spring's own properties: the scope, Spring's name, Kafka's name and how the value is written.
const TYPED: &[(Scope, &str, &str, Unit)] = &[
    (Scope::Producer, "acks", "acks", Unit::Text),
    (Scope::Producer, "batch-size", "batch.size", Unit::DataSize),
    (Scope::Producer, "buffer-memory", "buffer.memory", Unit::DataSize),
    (Scope::Producer, "compression-type", "compression.type", Unit::Text),
    (Scope::Producer, "retries", "retries", Unit::Text),
    (Scope::Producer, "transaction-id-prefix", "transactional.id", Unit::Text),
    (Scope::Consumer, "auto-commit-interval", "auto.commit.interval.ms", Unit::Duration),
    (Scope::Consumer, "auto-offset-reset", "auto.offset.reset", Unit::Text),
    (Scope::Consumer, "enable-auto-commit", "enable.auto.commit", Unit::Boolean),
    (Scope::Consumer, "fetch-max-wait", "fetch.max.wait.ms", Unit::Duration),
    (Scope::Consumer, "fetch-min-size", "fetch.min.bytes", Unit::DataSize),
    (Scope::Consumer, "group-id", "group.id", Unit::Text),
    (Scope::Consumer, "heartbeat-interval", "heartbeat.interval.ms", Unit::Duration),
    (Scope::Consumer, "isolation-level", "isolation.level", Unit::Enum),
    (Scope::Consumer, "max-poll-interval", "max.poll.interval.ms", Unit::Duration),
    (Scope::Consumer, "max-poll-records", "max.poll.records", Unit::Text),
];

/// The beginnings of properties that are about connecting, not about delivery.
const CONNECTION: &[&str] = &[
    "bootstrapservers",
    "clientid",
    "jaas",
    "keydeserializer",
    "keyserializer",
    "security",
    "ssl",
    "valuedeserializer",
    "valueserializer",
];

/// Spring's own name for a Kafka setting, if it has one in every release.
pub fn typed_name(scope: Scope, key: &str) -> Option<&'static str> {
    let row = TYPED.iter().find(|row| row.0 == scope && row.2 == key);
    row.filter(|_| key != "max.poll.interval.ms").map(|row| row.1)
}

/// Adds the clients behind `KafkaTemplate` and `@KafkaListener`, after those of any binder.
pub(super) fn bind(all: &[Property], facts: &mut Facts) -> Configuration {
    let kafka = below(all, "springkafka");
    kafka.iter().for_each(|property| review(*property, facts));
    let served = facts.sections.iter().filter(|it| it.tool != Some(STREAMS));
    let served: BTreeSet<Audience> = served.map(|it| it.audience.clone()).collect();
    let common = verbatim(&below(&kafka, "properties"));
    let is_alone = facts.sections.is_empty();
    // Where nothing else tells, even the brokers' address shows that there are clients.
    let is_shown = |scope: Scope| {
        let is_own = |key: &str| names::is_only_for(scope, key);
        !below(&kafka, scope.name()).is_empty()
            || is_alone && common.iter().any(|it| is_own(&it.0.key))
    };
    let uses =
        [(Scope::Producer, "template"), (Scope::Consumer, "listener")].map(|(scope, user)| {
            // Boot's settings for a client may be there for the binder's sake alone.
            let is_own = is_shown(scope) && !served.contains(&Audience::of(scope));
            (scope, is_own || !below(&kafka, user).is_empty())
        });
    let is_open = is_alone && uses.iter().all(|it| !it.1);
    let mut spare = Vec::new();
    for (scope, is_used) in uses {
        let Some(&any) = kafka.first().or(all.first()) else { break };
        let sections = client(scope, &kafka, any);
        if !kafka.is_empty() && (is_used || is_open) {
            facts.extend(sections.clone());
        }
        spare.extend(
            sections.into_iter().map(|it| Section { program: facts.program.clone(), ..it }),
        );
    }
    let count = facts.sections.len();
    let has_settings = facts.sections.iter().any(|section| !section.entries.is_empty());
    own_properties(all, !has_settings, facts);
    Configuration {
        spare,
        is_vague: is_open && facts.sections.len() == count,
        ..Configuration::default()
    }
}

/// `any` gives it a place if no property is its own.
fn client(scope: Scope, kafka: &[Property], any: Property) -> Vec<Section> {
    let (audience, layers) = (Audience::of(scope), below(kafka, scope.name()));
    let first = layers.first().copied().unwrap_or(any);
    let mut sections = vec![match scope {
        Scope::Producer => template(first, kafka),
        _ => container(first, kafka),
    }];
    // A fix adds its setting beside the client's others, in the highest layer that has some.
    let lasts = layers.chunk_by(Property::is_beside).filter_map(|it| it.last());
    sections.extend(
        lasts.map(|it| Section { precedence: Precedence::Written, ..it.client(audience.clone()) }),
    );
    sections.extend(layers::sections(audience.clone(), Precedence::Shared, shared(kafka, scope)));
    sections.extend(layers::sections(audience, Precedence::Written, own(kafka, scope)));
    sections
}

fn template(first: Property, kafka: &[Property]) -> Section {
    let topics = named(kafka, "templatedefaulttopic").map(|it| it.topics()).unwrap_or_default();
    Section { topics, ..first.client(Audience::Producer) }
}

fn container(first: Property, kafka: &[Property]) -> Section {
    let mut section = listener::container(first, &below(kafka, "listener"));
    // The prefix gives each listener's container a transaction manager too.
    if let Some(prefix) = named(kafka, "producertransactionidprefix") {
        section.behaviour.commit = prefix.entry.states(Commit::Transaction);
        let settings = settings(kafka, Scope::Producer);
        section.behaviour.output =
            layers::sections(Audience::Producer, Precedence::Shared, settings);
    }
    if let Some(topics) = named(kafka, "retrytopicenabled").filter(Property::may_be_on) {
        section.caveats.push(topics.caveat(CaveatKind::Order, caveats::RETRY_TOPICS));
        section.behaviour.on_error = topics.entry.chooses(OnError::DeadLetter);
    }
    section
}

/// Kafka Streams, unless a binder has already declared it.
pub(super) fn streams(all: &[Property], facts: &mut Facts) {
    let kafka = below(all, "springkafka");
    if let Some(first) = below(&kafka, "streams").first()
        && facts.sections.iter().all(|it| it.tool != Some(STREAMS))
    {
        streams::declare(&first.entry.at, first.syntax, &streams_settings(&kafka), facts);
    }
}

/// What Boot gives Kafka Streams, from what lies below `spring.kafka`.
pub(super) fn streams_settings(kafka: &[Property]) -> Vec<(Entry, Syntax)> {
    let own = below(kafka, "streams");
    let typed = [("applicationid", "application.id"), ("replicationfactor", "replication.factor")];
    let typed = typed.iter().filter_map(|(name, key)| Some(named(&own, name)?.setting(key)));
    [verbatim(&below(kafka, "properties")), typed.collect(), verbatim(&below(&own, "properties"))]
        .concat()
}

/// What Boot gives a client of this kind, from what lies below `spring.kafka`. The later one wins.
pub(super) fn settings(kafka: &[Property], scope: Scope) -> Vec<(Entry, Syntax)> {
    [shared(kafka, scope), own(kafka, scope)].concat()
}

fn shared(kafka: &[Property], scope: Scope) -> Vec<(Entry, Syntax)> {
    let mut settings = only_for(scope, verbatim(&below(kafka, "properties")));
    // Boot's typed property always has a value, which overrides this one.
    settings.retain(|it| it.0.key != "isolation.level");
    settings
}

/// Leaves out the settings that are there for the other kind of client.
pub(super) fn only_for(scope: Scope, mut settings: Vec<(Entry, Syntax)>) -> Vec<(Entry, Syntax)> {
    settings.retain(|it| !names::is_only_for(names::opposite(scope), &it.0.key));
    settings
}

/// Spring applies a client's `properties` after its typed ones, whichever layer they are in.
fn own(kafka: &[Property], scope: Scope) -> Vec<(Entry, Syntax)> {
    let own = below(kafka, scope.name());
    let typed = own.iter().filter_map(|property| {
        let &(_, _, key, unit) = typed(scope, property)?;
        let value = convert(property.value(), unit).unwrap_or_else(|| property.entry.value.clone());
        // Spring leaves an empty property unset.
        let entry = Entry { value, ..property.setting(key).0 };
        (!entry.value.is_empty()).then_some((entry, property.syntax))
    });
    typed.chain(verbatim(&below(&own, "properties"))).collect()
}

fn typed(
    scope: Scope,
    property: &Property,
) -> Option<&'static (Scope, &'static str, &'static str, Unit)> {
    let plain = letters(property.path);
    TYPED.iter().find(|row| row.0 == scope && letters(row.1) == plain)
}

/// An application that builds its clients from its own keys. Beside Spring's, they must say "kafka".
fn own_properties(all: &[Property], is_alone: bool, facts: &mut Facts) {
    // Variables were looked through as they were read.
    let written = all.iter().filter(|it| !matches!(it.syntax, Syntax::SpringEnvironment { .. }));
    let own: Vec<&Property> =
        written.filter(|it| !is_under(it.entry, &["springkafka", "springcloudstream"])).collect();
    for run in own.chunk_by(|a, b| a.is_beside(b)) {
        let mut guesses = Guesses::default();
        for Property { entry, .. } in run {
            if (is_alone || letters(&entry.key).contains("kafka"))
                && let Some((audience, key)) = guess::setting(&entry.key)
            {
                guesses.add_for(
                    guess::client_of(&entry.key),
                    audience,
                    Entry { key: key.into(), ..(*entry).clone() },
                );
            }
        }
        let separator = if run[0].syntax == Syntax::SpringYaml { ": " } else { "=" };
        let first = facts.sections.len();
        guesses.finish(facts, Syntax::Properties { separator }, Some(Client::Java));
        for section in &mut facts.sections[first..] {
            section.listener = Some(Listener::default());
        }
    }
}

/// Warns of a property below `spring.kafka` that has no effect.
fn review(property: Property, facts: &mut Facts) {
    let connects =
        |it: &Property| CONNECTION.iter().any(|start| letters(it.path).starts_with(start));
    let client = [Scope::Producer, Scope::Consumer]
        .into_iter()
        .find_map(|scope| Some((scope, property.below(scope.name())?)));
    if let Some((scope, own)) = client {
        if typed(scope, &own).is_none() && own.below("properties").is_none() && !connects(&own) {
            unbound(Some(scope), own.path, own.entry, facts);
        }
    } else if let Some(own) = property.below("listener") {
        if !listener::note(&own, facts) {
            unbound(None, own.path, own.entry, facts);
        }
    } else if property.is("propertiesisolationlevel") {
        let message = "Spring Boot's own isolation level always overrides this. Use spring.kafka.consumer.isolation-level.";
        facts.warnings.add(&property.entry.at, &property.entry.spelt, message);
    } else if !connects(&property)
        && ["admin", "properties", "retry", "streams", "template"]
            .iter()
            .all(|it| property.below(it).is_none())
    {
        unbound(None, property.path, property.entry, facts);
    }
}

/// Warns of a property that Spring does not bind, and says where it belongs.
fn unbound(scope: Option<Scope>, name: &str, entry: &Entry, facts: &mut Facts) {
    if facts.warnings.is_full() {
        return;
    }
    let plain = letters(name);
    let path = |scope: Scope, key: &str| match typed_name(scope, key) {
        Some(name) => format!("spring.kafka.{}.{name}", scope.name()),
        None => format!("spring.kafka.{}.properties.{key}", scope.name()),
    };
    let exact = names::by_letters(&plain).or_else(|| names::by_letters(&format!("{plain}ms")));
    let scopes = scope.into_iter().chain([Scope::Producer, Scope::Consumer]);
    let moved =
        exact.and_then(|key| Some(path(scopes.clone().find(|s| names::is_known(*s, key))?, key)));
    let near = || {
        let row = TYPED.iter().find(|row| names::is_near(&letters(row.1), &plain))?;
        Some(path(row.0, row.2))
    };
    let better = moved.or_else(near);
    // Any other key may be the user's own text, such as a host's name.
    let is_safe = better.is_some()
        || exact.is_some()
        || plain == "ackmode"
        || names::is_in_kafkas_words(&name.replace('-', "."));
    let advice = match (better, exact) {
        _ if plain == "ackmode" => " Use spring.kafka.listener.ack-mode.".into(),
        (Some(path), _) => format!(" Use {path}."),
        (None, Some(key)) => format!(" Set {key} on the topic or the brokers."),
        // Applications keep their own keys here too, such as a topic's name.
        (None, None) if scope.is_none() || plain.contains("topic") => return,
        (None, None) => " Check its spelling; Kafka's own names go under `properties`.".into(),
    };
    let message = format!("Spring Boot has no such property and ignores it.{advice}");
    facts.warnings.add(&entry.at, if is_safe { &entry.spelt } else { "" }, message);
}
