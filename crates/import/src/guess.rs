//! Recognises a Kafka setting under another spelling, such as `kafka.producer.linger-ms`,
//! `ProducerConfig.ACKS_CONFIG` or `enable_auto_commit`.

use std::collections::{BTreeMap, BTreeSet};

use highwater_scenario::Client;

use crate::facts::{Audience, Entry, Facts, Precedence, Section};
use crate::syntax::Syntax;
use crate::{names, unmodelled};

/// What other client libraries call Kafka's settings, as bare letters.
const FOREIGN: &[(&str, &str)] = &[
    ("requiredacks", "acks"),
    ("idempotent", "enable.idempotence"),
    ("maxopenrequests", "max.in.flight.requests.per.connection"),
    ("maxinflightrequests", "max.in.flight.requests.per.connection"),
    ("retrymax", "retries"),
    ("autocommit", "enable.auto.commit"),
    ("offsetsautocommitenable", "enable.auto.commit"),
    // The old Scala consumer's name, which no client of today obeys.
    ("autocommitenable", "auto.commit.enable"),
    ("offsetsinitial", "auto.offset.reset"),
];

/// Words that may stand between an application's own prefix and a setting's name.
const JOINERS: &[&str] = &[
    "binder",
    "broker",
    "cfg",
    "conf",
    "config",
    "configs",
    "configuration",
    "consumer",
    "kafka",
    "net",
    "offsets",
    "override",
    "producer",
    "properties",
    "props",
    "rdkafka",
    "settings",
];

/// Further words that name no client.
const PLAIN_WORDS: &[&str] = &[
    "base",
    "client",
    "common",
    "consumers",
    "default",
    "defaults",
    "global",
    "producers",
    "shared",
    "topic",
];

/// Lower-case words, split at punctuation and where camel case starts a new one.
pub fn words(path: &str) -> Vec<String> {
    let mut words = vec![String::new()];
    let mut after_lower = false;
    for c in path.chars() {
        if !c.is_alphanumeric() || after_lower && c.is_uppercase() {
            words.push(String::new());
        }
        after_lower = c.is_lowercase();
        words
            .last_mut()
            .into_iter()
            .for_each(|word| word.extend(c.to_lowercase().filter(|c| c.is_alphanumeric())));
    }
    words.retain(|word| !word.is_empty());
    words
}

/// The client that the last telling word names.
pub fn audience(words: &[String]) -> Audience {
    let named = words.iter().rev().find_map(|word| match word.as_str() {
        "producer" | "producers" | "outgoing" => Some(Audience::Producer),
        "consumer" | "consumers" | "incoming" => Some(Audience::Consumer),
        _ => None,
    });
    named.unwrap_or(Audience::Unknown)
}

/// The setting that the path ends in, and whose it is by the words before it.
pub fn setting(path: &str) -> Option<(Audience, &'static str)> {
    split(path).map(|(before, key)| (audience(&before), key))
}

/// The words before the setting that the path ends in, and that setting.
fn split(path: &str) -> Option<(Vec<String>, &'static str)> {
    if path.len() > 160 {
        return None;
    }
    let mut words = words(path);
    // The Java clients' constants.
    if path.ends_with("_CONFIG") {
        words.pop();
    }
    (0..words.len()).find_map(|start| {
        let (before, name) = (&words[..start], words[start..].concat());
        let foreign = FOREIGN.iter().find(|row| row.0 == name).map(|row| row.1);
        let key = foreign.or_else(|| names::by_letters(&name))?;
        let has = |word: &str| before.iter().any(|other| other == word);
        // A channel's or a client's own name may stand there: `kafka.producers.orders.acks`.
        let fits = before.last().is_none_or(|word| JOINERS.contains(&word.as_str()))
            || ["outgoing", "incoming", "producers", "consumers"].into_iter().any(has);
        (fits && !["admin", "registry", "datasource"].into_iter().any(has))
            .then(|| (before.to_vec(), key))
    })
}

/// What tells one client's part of a file from another's, such as `orders` in
/// `kafka.producers.orders`. Empty for a part that all of them share.
pub fn client_name(words: &[String]) -> String {
    let is_telling = |word: &&String| ![JOINERS, PLAIN_WORDS].concat().contains(&word.as_str());
    words.iter().filter(is_telling).map(String::as_str).collect()
}

/// The same for the path of a setting.
pub fn client_of(path: &str) -> String {
    split(path).map(|(before, _)| client_name(&before)).unwrap_or_default()
}

/// Guessed settings, by audience and by the client's name.
#[derive(Default)]
pub struct Guesses(BTreeMap<(Audience, String), Vec<Entry>>);

impl Guesses {
    pub fn add(&mut self, audience: Audience, entry: Entry) {
        self.add_for(String::new(), audience, entry);
    }

    pub fn add_for(&mut self, name: String, audience: Audience, entry: Entry) {
        // Only a word such as `producer` shows that the words around it name a client.
        let is_clients = matches!(audience, Audience::Producer | Audience::Consumer);
        let name = if is_clients { name } else { String::new() };
        self.0.entry((audience, name)).or_default().push(entry);
    }

    pub fn finish(self, facts: &mut Facts, syntax: Syntax, client: Option<Client>) {
        for ((audience, name), mut entries) in self.0 {
            if audience == Audience::Unknown {
                drop_strays(&mut entries);
            }
            let foreign = entries.iter().find(|it| is_foreign(it)).map(|it| it.at.clone());
            let mut section = Section::new(audience, Precedence::Guessed, syntax, entries);
            (section.client, section.member) = (client, Some(name).filter(|it| !it.is_empty()));
            if let Some(at) = foreign {
                unmodelled::stand_in_for(unmodelled::UNNAMED, &at, [&mut section]);
            }
            facts.add(section);
        }
    }
}

/// Whether it has a name that neither the Java client nor librdkafka takes in any spelling.
fn is_foreign(entry: &Entry) -> bool {
    let name = names::letters(&entry.spelt);
    ["requiredacks", "maxopenrequests", "offsetsinitial"].iter().any(|it| name.ends_with(it))
        && !name.ends_with("requestrequiredacks")
}

/// Many programs have a `retries` or a `batch_size`. They count only beside something of Kafka's.
fn drop_strays(entries: &mut Vec<Entry>) {
    const NEARBY: u32 = 8;
    let is_common = |entry: &Entry| {
        let common = ["batch.size", "client.id", "group.id", "listeners", "node.id", "retries"];
        let is_literal = entry.spelt.contains('.') && entry.spelt == entry.key;
        let is_marked =
            entry.spelt.to_ascii_lowercase().contains("kafka") || entry.spelt.ends_with("_CONFIG");
        !is_literal
            && !is_marked
            && (common.contains(&entry.key.as_str())
                || !entry.key.contains('.') && entry.key != "acks")
    };
    let anchors: BTreeSet<u32> =
        entries.iter().filter(|entry| !is_common(entry)).map(|entry| entry.at.line).collect();
    entries.retain(|entry| {
        let line = entry.at.line;
        anchors.range(line.saturating_sub(NEARBY)..=line + NEARBY).next().is_some()
    });
}

/// For a source file, the client that takes Kafka's own names in its language.
pub fn language(file_name: &str) -> Option<Client> {
    match file_name.rsplit_once('.')?.1 {
        "clj" | "groovy" | "java" | "kt" | "scala" => Some(Client::Java),
        "c" | "cc" | "cjs" | "cpp" | "cs" | "go" | "js" | "mjs" | "php" | "py" | "rb" | "rs"
        | "ts" => Some(Client::Librdkafka),
        _ => None,
    }
}

/// The client library that a text's imports and calls, or its language, point to.
pub fn client(text: &str, file_name: &str) -> Option<Client> {
    let librdkafka = [
        "rdkafka",
        "confluent_kafka",
        "confluent-kafka",
        "Confluent.Kafka",
        "ConfigMap{",
        "kafka-javascript",
    ];
    let java = ["org.apache.kafka", "ProducerConfig.", "ConsumerConfig.", ".put(", ".setProperty("];
    let mentions = |words: &[&str]| words.iter().any(|word| text.contains(word));
    let named = mentions(&librdkafka).then_some(Client::Librdkafka);
    named.or(language(file_name)).or(mentions(&java).then_some(Client::Java))
}

/// Whether a properties file's key starts with a program's own prefix, and is no slip of the pen.
pub fn has_prefix(key: &str) -> bool {
    let words = words(key);
    audience(&words) != Audience::Unknown || words.iter().any(|word| word == "kafka")
}
