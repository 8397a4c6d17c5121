//! An index of the catalogue's names, and advice on keys that are not among them.

use std::collections::BTreeMap;
use std::sync::LazyLock;

pub use highwater_scenario::catalogue::Scope;
use highwater_scenario::catalogue::{self, Lookup};
use highwater_scenario::{Client, closest};

/// Keys that Kafka once had or that people expect it to have, and what to do instead.
const GONE: &[(&str, &str)] = &[
    (
        "auto.commit.enable",
        "This is the old Scala consumer's name, and leaves auto-commit as it is. Use enable.auto.commit.",
    ),
    ("batch.num.messages", "The old Scala producer had this. Use batch.size."),
    ("block.on.buffer.full", "Kafka removed this in 0.11. Use max.block.ms."),
    ("consumer.timeout.ms", "The old Scala consumer had this. Pass a timeout to poll() instead."),
    (
        "message.send.max.retries",
        "Only librdkafka and the old Scala producer have this. Use retries.",
    ),
    ("metadata.fetch.timeout.ms", "Kafka removed this in 0.11. Use max.block.ms."),
    (
        "offsets.storage",
        "The old Scala consumer had this; offsets are always kept in Kafka now. Remove it.",
    ),
    (
        "producer.type",
        "The old Scala producer had this; sending is always asynchronous now. Remove it.",
    ),
    (
        "queue.buffering.max.ms",
        "Only librdkafka and the old Scala producer have this. Use linger.ms.",
    ),
    ("rebalance.max.retries", "The old Scala consumer had this. Remove it."),
    (
        "replica.lag.max.messages",
        "Kafka removed this in 0.9; only replica.lag.time.max.ms decides who is in sync. Remove it.",
    ),
    (
        "replication.factor",
        "Brokers and clients have no such setting. Choose it when creating the topic, or set default.replication.factor on the brokers.",
    ),
    ("request.required.acks", "Only librdkafka and the old Scala producer have this. Use acks."),
];

/// The libraries that take Kafka's own names. The others' are read only in their own code.
pub const DOTTED: [Client; 2] = [Client::Java, Client::Librdkafka];

struct Index {
    /// For each name in full, who knows it.
    names: BTreeMap<&'static str, Vec<(Scope, Client)>>,
    by_letters: BTreeMap<String, &'static str>,
    modelled: Vec<&'static str>,
}

static INDEX: LazyLock<Index> = LazyLock::new(|| {
    let mut index =
        Index { names: BTreeMap::new(), by_letters: BTreeMap::new(), modelled: Vec::new() };
    for (scope, client) in Scope::ALL.into_iter().flat_map(|it| DOTTED.map(|client| (it, client))) {
        let aliases =
            catalogue::entries(scope, client).flat_map(|entry| entry.aliases.iter().copied());
        for name in catalogue::names(scope, client).into_iter().chain(aliases) {
            index.names.entry(name).or_default().push((scope, client));
            index.by_letters.insert(letters(name), name);
        }
        index.modelled.extend(catalogue::entries(scope, client).map(|entry| entry.name));
    }
    index.modelled.sort_unstable();
    index.modelled.dedup();
    index
});

fn users(name: &str) -> &'static [(Scope, Client)] {
    INDEX.names.get(name).map_or(&[], Vec::as_slice)
}

/// Lower case with no punctuation: what all relaxed spellings of a name have in common.
pub fn letters(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).map(|c| c.to_ascii_lowercase()).collect()
}

pub fn by_letters(letters: &str) -> Option<&'static str> {
    INDEX.by_letters.get(letters).copied()
}

/// Whether any scope lists the name in full. Families such as `ssl.*` say too little about a file.
pub fn is_any(name: &str) -> bool {
    !users(name).is_empty()
}

pub fn is_known(scope: Scope, name: &str) -> bool {
    users(name).iter().any(|user| user.0 == scope)
}

/// The other kind of client.
pub fn opposite(scope: Scope) -> Scope {
    if scope == Scope::Producer { Scope::Consumer } else { Scope::Producer }
}

/// Whether Java's client of this kind has the name, and that of the other kind does not.
pub fn is_only_for(scope: Scope, name: &str) -> bool {
    let has = |scope| users(name).contains(&(scope, Client::Java));
    has(scope) && !has(opposite(scope))
}

pub fn is_modelled(scope: Scope, name: &str) -> bool {
    users(name).iter().any(|user| user.0 == scope && catalogue::find(name, scope, user.1).is_some())
}

/// The one client library that has the name, if brokers and the other do not.
pub fn only_client(name: &str) -> Option<Client> {
    let first = users(name).first()?.1;
    users(name).iter().all(|user| user.1 == first).then_some(first)
}

pub fn is_near(known: &str, name: &str) -> bool {
    closest(name, &[known]).is_some()
}

/// Whether an unknown key is obsolete, or a letter or two from a modelled one.
pub fn is_slip(name: &str) -> bool {
    let shares_an_end = |known: &&str| {
        known.get(..4) == name.get(..4) || known.rsplit('.').next() == name.rsplit('.').next()
    };
    let close = |known: &&str| {
        known.len().abs_diff(name.len()) <= 2 && shares_an_end(known) && is_near(known, name)
    };
    name.contains('.')
        && (GONE.iter().any(|row| row.0 == name)
            || name.len() > 12 && INDEX.modelled.iter().any(close))
}

/// How to list a setting that is not modelled. The rest of a family's name is the user's own
/// text, as in `listener.name.<name>`, so it is left out.
pub fn listed(name: &str, scope: Scope, client: Client) -> String {
    if is_any(name) || !DOTTED.contains(&client) && catalogue::names(scope, client).contains(&name)
    {
        return name.into();
    }
    let mut beginnings = name.char_indices().map(|(index, c)| &name[..index + c.len_utf8()]);
    let family = beginnings.find(|start| {
        !is_any(start) && catalogue::look_up(start, scope, client) == Lookup::NotModelled
    });
    let family = family.unwrap_or_default();
    let is_partly_modelled =
        catalogue::entries(scope, client).any(|it| it.name.starts_with(family));
    format!("{}{family}*", if is_partly_modelled { "other " } else { "" })
}

/// Advice on a key that `scope` does not know, and whether the key is safe to repeat. It may be
/// a line of a password or of a list of hosts that lost its backslash.
pub fn advice(name: &str, scope: Scope, client: Client) -> (String, bool) {
    if let Some((_, advice)) = GONE.iter().find(|row| row.0 == name) {
        return (format!("Ignored. {advice}"), true);
    }
    let reader = scope.name();
    if is_known(scope, name) {
        let fate = if client == Client::Java {
            "The Java client ignores"
        } else {
            "librdkafka does not have"
        };
        return (
            format!("{fate} this setting, which belongs to the other library. Remove it."),
            true,
        );
    }
    if let Some(twin) = catalogue::twin(name, scope) {
        return (format!("A {reader} ignores this name. Use {}.", twin.name()), true);
    }
    if let Some((home, _)) = users(name).first() {
        let home = if is_known(Scope::Topic, name) && *home == Scope::Broker {
            "broker or topic"
        } else {
            home.name()
        };
        let advice = match name {
            "zookeeper.connect" => {
                "Clients have not used ZooKeeper since 2.0. Use bootstrap.servers.".into()
            }
            _ => format!(
                "This is a {home} setting, and a {reader} ignores it. Move it to the {home} configuration."
            ),
        };
        return (advice, true);
    }
    let near = by_letters(&letters(name)).or_else(|| catalogue::suggest(name, scope, client));
    match near.or_else(|| closest(name, &INDEX.modelled)) {
        Some(near) => {
            (format!("Kafka has no such setting and ignores it. Did you mean {near}?"), true)
        }
        None => (
            format!(
                "Highwater knows no such {reader} setting and ignores it. Check its spelling, unless a plug-in reads it."
            ),
            is_in_kafkas_words(name),
        ),
    }
}

pub fn is_in_kafkas_words(name: &str) -> bool {
    let is_kafkas =
        |word: &&str| INDEX.names.keys().any(|known| known.split('.').any(|part| part == *word));
    let words: Vec<&str> = name.split('.').take(12).collect();
    let foreign = words.len() - words.iter().copied().filter(is_kafkas).count();
    // A host name ends in a word that is not Kafka's.
    name.len() < 80
        && name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'.')
        && foreign * 2 <= words.len()
        && words.last().is_some_and(is_kafkas)
}

/// A name that can be typed as an assumption's value.
pub fn typable(name: &str) -> String {
    let plain = |c: char| if c.is_alphanumeric() || "-_./".contains(c) { c } else { '-' };
    let name: String = name.chars().take(128).map(plain).collect();
    if name.is_empty() { "unnamed".into() } else { name }
}
