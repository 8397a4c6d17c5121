//! From `spring.kafka.*` to the settings that Spring Boot hands to Kafka's clients.

use highwater_scenario::Client;

use super::{Layer, is_under};
use crate::facts::{Audience, Entry, Facts, Listener, Section, Standing};
use crate::guess::{self, Guesses};
use crate::names::{self, Scope, letters};
use crate::syntax::Syntax;

#[derive(Clone, Copy)]
enum Unit {
    Text,
    Duration,
    DataSize,
    Boolean,
    Enum,
}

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

/// What follows the path's first element, if that is `name`.
fn under<'a>(path: &'a str, name: &str) -> Option<&'a str> {
    path.split_once('.').filter(|(first, _)| first.eq_ignore_ascii_case(name)).map(|(_, rest)| rest)
}

/// A layer's entries below `spring.kafka`, with the rest of their paths.
fn kafka_entries(layer: &Layer) -> impl Iterator<Item = (&str, &Entry)> {
    layer
        .entries
        .iter()
        .filter_map(|entry| Some((under(under(&entry.key, "spring")?, "kafka")?, entry)))
}

pub(super) fn bind(layers: &[Layer], facts: &mut Facts) {
    // What all the application's clients share, even if that is only where the brokers are.
    if let Some((layer, (_, entry))) =
        layers.iter().find_map(|layer| Some((layer, kafka_entries(layer).next()?)))
    {
        let section = Section::new(Audience::Clients, Standing::Shared, layer.syntax, Vec::new());
        let section = facts.declare(section.of_client(Some(Client::Java)), &entry.at);
        section.listener = Some(Listener::default());
    }
    let sections_before = facts.sections.len();
    for layer in layers {
        let (mut producer, mut consumer) = (Vec::new(), Vec::new());
        for (path, entry) in kafka_entries(layer) {
            if let Some(name) = under(path, "producer") {
                declare(Audience::Producer, layer.syntax, entry, facts);
                producer.extend(typed(Scope::Producer, name, entry, facts));
            } else if let Some(name) = under(path, "consumer") {
                declare(Audience::Consumer, layer.syntax, entry, facts);
                consumer.extend(typed(Scope::Consumer, name, entry, facts));
            } else if let Some(name) = under(path, "listener") {
                listener(name, entry, layer.syntax, facts);
            } else {
                top_level(path, entry, facts);
            }
        }
        add(facts, layer, Audience::Producer, producer);
        add(facts, layer, Audience::Consumer, consumer);
    }
    // Spring applies a client's `properties` after its typed ones, whichever layer they are in.
    for layer in layers {
        for (group, audience) in [
            (None, Audience::Clients),
            (Some("producer"), Audience::Producer),
            (Some("consumer"), Audience::Consumer),
        ] {
            let raw = |(path, entry): (&str, &Entry)| {
                let key =
                    under(group.map_or(Some(path), |group| under(path, group))?, "properties")?;
                (!key.starts_with("spring.")).then(|| Entry { key: key.into(), ..entry.clone() })
            };
            add(facts, layer, audience, kafka_entries(layer).filter_map(raw).collect());
        }
    }
    let is_alone = facts.sections[sections_before..].iter().all(|it| it.entries.is_empty());
    layers.iter().for_each(|layer| own_properties(layer, is_alone, facts));
}

/// Notes that the application has such a client.
pub(super) fn declare<'a>(
    audience: Audience,
    syntax: Syntax,
    entry: &Entry,
    facts: &'a mut Facts,
) -> &'a mut Section {
    let section = Section::new(audience, Standing::Written, syntax, Vec::new());
    facts.declare(section.of_client(Some(Client::Java)), &entry.at)
}

fn add(facts: &mut Facts, layer: &Layer, audience: Audience, entries: Vec<Entry>) {
    let standing = if audience == Audience::Clients { Standing::Shared } else { Standing::Written };
    facts
        .add(Section::new(audience, standing, layer.syntax, entries).of_client(Some(Client::Java)));
}

/// An application that builds its clients from its own keys. Beside Spring's, they must say "kafka".
fn own_properties(layer: &Layer, is_alone: bool, facts: &mut Facts) {
    // Variables were looked through as they were read.
    if matches!(layer.syntax, Syntax::SpringEnvironment { .. }) {
        return;
    }
    let mut guesses = Guesses::default();
    for entry in &layer.entries {
        if !is_under(entry, &["springkafka", "springcloudstream"])
            && (is_alone || letters(&entry.key).contains("kafka"))
            && let Some((audience, key)) = guess::setting(&entry.key)
        {
            guesses.add(audience, Entry { key: key.into(), ..entry.clone() });
        }
    }
    let separator = if layer.syntax == Syntax::SpringYaml { ": " } else { "=" };
    guesses.finish(facts, Syntax::Properties { separator }, Some(Client::Java));
}

fn typed(scope: Scope, name: &str, entry: &Entry, facts: &mut Facts) -> Option<Entry> {
    let plain = letters(name);
    if let Some(&(_, _, key, unit)) =
        TYPED.iter().find(|row| row.0 == scope && letters(row.1) == plain)
    {
        let value = convert(entry.value.trim(), unit).unwrap_or_else(|| entry.value.clone());
        // Spring leaves an empty property unset.
        return (!value.is_empty()).then(|| Entry { key: key.into(), value, ..entry.clone() });
    }
    if under(name, "properties").is_none()
        && !CONNECTION.iter().any(|start| plain.starts_with(start))
    {
        unbound(Some(scope), name, entry, facts);
    }
    None
}

fn top_level(path: &str, entry: &Entry, facts: &mut Facts) {
    let groups = ["admin", "properties", "retry", "streams", "template"];
    if under(path, "streams").is_some() {
        facts.not_modelled.insert("Kafka Streams".into());
    } else if under(path, "retry").is_some() {
        facts.not_modelled.insert("Spring's retry topics".into());
    } else if !groups.iter().any(|group| under(path, group).is_some())
        && !CONNECTION.iter().any(|start| letters(path).starts_with(start))
    {
        unbound(None, path, entry, facts);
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

pub(super) fn listener(name: &str, entry: &Entry, syntax: Syntax, facts: &mut Facts) {
    let listener =
        declare(Audience::Consumer, syntax, entry, facts).listener.get_or_insert_default();
    match letters(name).as_str() {
        "ackmode" => listener.ack_mode = Some(entry.clone()),
        "concurrency" => listener.concurrency = Some(entry.clone()),
        other => {
            let known = [
                "ack-count",
                "ack-time",
                "async-acks",
                "idle-between-polls",
                "poll-timeout",
                "type",
            ];
            match known.iter().find(|name| letters(name) == other) {
                Some(name) => {
                    facts.not_modelled.insert(format!("spring.kafka.listener.{name}"));
                }
                None => unbound(None, name, entry, facts),
            }
        }
    }
}

fn convert(value: &str, unit: Unit) -> Option<String> {
    let lower = value.to_ascii_lowercase();
    match unit {
        Unit::Text => None,
        Unit::Boolean => match lower.as_str() {
            "on" | "yes" | "1" => Some("true".into()),
            "off" | "no" | "0" => Some("false".into()),
            _ => None,
        },
        Unit::Enum => letters(value).strip_prefix("read").map(|level| format!("read_{level}")),
        Unit::DataSize => {
            let units = [("", 1), ("b", 1), ("kb", 1 << 10), ("mb", 1 << 20), ("gb", 1 << 30)];
            scaled(&lower, &units).map(|bytes| bytes.to_string())
        }
        Unit::Duration => nanoseconds(&lower).map(|nanos| (nanos / 1_000_000).to_string()),
    }
}

/// `5s`, a bare number of milliseconds, or ISO 8601's `PT1M30S`.
fn nanoseconds(text: &str) -> Option<u128> {
    const SECOND: u128 = 1_000_000_000;
    let units = [
        ("ns", 1),
        ("us", 1_000),
        ("", 1_000_000),
        ("ms", 1_000_000),
        ("s", SECOND),
        ("m", 60 * SECOND),
        ("h", 3_600 * SECOND),
        ("d", 86_400 * SECOND),
    ];
    let Some(iso) = text.strip_prefix('p') else { return scaled(text, &units) };
    let iso = iso.replace('t', "");
    let mut terms = iso.split_inclusive(['d', 'h', 'm', 's']);
    terms.try_fold(0u128, |sum, term| sum.checked_add(scaled(term, &units[4..])?))
}

/// A number, perhaps with a fraction, times its unit.
fn scaled(text: &str, units: &[(&str, u128)]) -> Option<u128> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let factor = units.iter().find(|(name, _)| *name == unit)?.1;
    let (whole, fraction) = number.trim().split_once('.').unwrap_or((number.trim(), ""));
    let digits: u64 = format!("{whole}{fraction}").parse().ok()?;
    Some(u128::from(digits) * factor / 10u128.checked_pow(fraction.len() as u32)?)
}
