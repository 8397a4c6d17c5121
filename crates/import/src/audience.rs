//! Decides whom a section's settings reach, when its format does not say.

use highwater_scenario::Client;

use crate::facts::{Audience, Entry, Precedence, Section};
use crate::names::{self, Scope};
use crate::syntax::{Library, Syntax};

/// Keys that only a file for that program would have.
const BROKER_SIGNS: &[&str] = &[
    "advertised.listeners",
    "broker.id",
    "controller.quorum.voters",
    "listeners",
    "log.dir",
    "log.dirs",
    "node.id",
    "process.roles",
];
const CLIENT_SIGNS: &[&str] =
    &["bootstrap.servers", "client.id", "group.id", "metadata.broker.list"];
const PRODUCER_SIGNS: &[&str] = &["key.serializer", "value.serializer"];
const CONSUMER_SIGNS: &[&str] = &["key.deserializer", "value.deserializer"];

/// The scopes that read the section. A key that belongs to none of them is misplaced.
pub fn scopes(section: &Section) -> Vec<Scope> {
    if let Some(scopes) = &section.scopes {
        return scopes.clone();
    }
    match section.audience {
        Audience::Broker => vec![Scope::Broker],
        Audience::Topic(_) | Audience::CreatedTopics => vec![Scope::Topic],
        Audience::Producer => vec![Scope::Producer],
        Audience::Consumer => vec![Scope::Consumer],
        Audience::Clients if section.precedence == Precedence::Shared => {
            vec![Scope::Producer, Scope::Consumer]
        }
        Audience::Clients => clients(section),
        Audience::Unknown => inferred(section),
    }
}

/// Whether it is one broker's own file, and not a list of settings that all of them may share.
pub fn is_nodes_file(section: &Section) -> bool {
    section.precedence == Precedence::Written && has_any(section, BROKER_SIGNS)
}

/// Whether the section shows that its program has a client of this kind, and not merely that one
/// would get these settings.
pub fn shows(section: &Section, scope: Scope) -> bool {
    let other = names::opposite(scope);
    let scopes = scopes(section);
    scopes.contains(&scope) && (!scopes.contains(&other) || own_keys(section, scope, &[other]) > 0)
}

/// Whether it shows a client, and is about nothing but clients.
pub fn is_one_clients(section: &Section) -> bool {
    let (clients, scopes) = ([Scope::Producer, Scope::Consumer], scopes(section));
    scopes.iter().all(|scope| clients.contains(scope))
        && clients.iter().any(|scope| shows(section, *scope))
}

fn has_any(section: &Section, keys: &[&str]) -> bool {
    section.entries.iter().any(|entry| keys.contains(&entry.key.as_str()))
}

/// How many keys `scope` knows and none of `others` does.
fn own_keys(section: &Section, scope: Scope, others: &[Scope]) -> usize {
    let is_own = |key: &str| {
        names::is_known(scope, key) && !others.iter().any(|other| names::is_known(*other, key))
    };
    section.entries.iter().filter(|entry| is_own(&entry.key)).count()
}

fn clients(section: &Section) -> Vec<Scope> {
    let signs = (has_any(section, PRODUCER_SIGNS), has_any(section, CONSUMER_SIGNS));
    let keys = (
        own_keys(section, Scope::Producer, &[Scope::Consumer]) > 0,
        own_keys(section, Scope::Consumer, &[Scope::Producer]) > 0,
    );
    match (signs, keys) {
        ((true, false), _)
            if section.precedence != Precedence::Guessed && section.get("group.id").is_none() =>
        {
            vec![Scope::Producer]
        }
        ((false, true), _) if section.precedence != Precedence::Guessed => vec![Scope::Consumer],
        (_, (true, false)) => vec![Scope::Producer],
        (_, (false, true)) => vec![Scope::Consumer],
        _ => vec![Scope::Producer, Scope::Consumer],
    }
}

fn inferred(section: &Section) -> Vec<Scope> {
    use Scope::{Broker, Consumer, Producer, Topic};
    let client_keys = own_keys(section, Producer, &[Broker, Topic])
        + own_keys(section, Consumer, &[Broker, Topic, Producer]);
    let broker_keys = own_keys(section, Broker, &[Producer, Consumer, Topic]);
    let is_file = section.precedence != Precedence::Guessed;
    let is_broker = has_any(section, BROKER_SIGNS);
    let is_client =
        [CLIENT_SIGNS, PRODUCER_SIGNS, CONSUMER_SIGNS].iter().any(|signs| has_any(section, signs));
    // No file of Kafka's has this key, so the text is someone's list of what matters.
    let broker_keys =
        broker_keys + usize::from(!is_client && has_any(section, &["replication.factor"]));
    // `min.insync.replicas` beside `acks` is a common mistake, and must not earn a better verdict.
    let is_clients_only = is_client && !is_broker && (is_file || broker_keys == 0)
        || is_file && client_keys >= 3 && broker_keys == 0;
    if is_clients_only {
        return clients(section);
    }
    if is_file && is_broker && !is_client {
        return vec![Broker];
    }
    let mut scopes = if client_keys > 0 { clients(section) } else { Vec::new() };
    let topic_keys = own_keys(section, Topic, &[Broker]);
    if broker_keys > 0
        || topic_keys == 0
            && (client_keys == 0 || own_keys(section, Broker, &[Producer, Consumer]) > 0)
    {
        scopes.push(Broker);
    }
    if topic_keys > 0 && (broker_keys == 0 || client_keys > 0 || !is_file) {
        scopes.push(Topic);
    }
    scopes
}

/// The client library that a section is written for, if anything tells.
pub fn client(section: &Section) -> Option<Client> {
    let count = |client| {
        section
            .entries
            .iter()
            .filter(|entry| names::only_client(&entry.key) == Some(client))
            .count()
    };
    let (java, librdkafka) = (count(Client::Java), count(Client::Librdkafka));
    let is_java = [PRODUCER_SIGNS, CONSUMER_SIGNS, &["sasl.jaas.config"]]
        .iter()
        .any(|signs| has_any(section, signs));
    let by_keys = match java.cmp(&librdkafka) {
        _ if is_java => Some(Client::Java),
        std::cmp::Ordering::Less => Some(Client::Librdkafka),
        std::cmp::Ordering::Equal => None,
        std::cmp::Ordering::Greater => Some(Client::Java),
    };
    // Outside the JVM, only librdkafka's bindings take Kafka's own names.
    let is_dictionary = matches!(
        section.syntax,
        Syntax::Dictionary { separator: ": " | " => ", .. }
            | Syntax::Subscript { .. }
            | Syntax::Library(Library::DotNet | Library::DotNetJson)
    );
    section.client.or(is_dictionary.then_some(Client::Librdkafka)).or(by_keys)
}

/// Takes a `replication.factor` out of a list of settings that is no broker's own file.
pub fn take_replication_factor(section: &mut Section) -> Option<Entry> {
    let is_list = section.audience == Audience::Unknown
        && ![BROKER_SIGNS, CLIENT_SIGNS].iter().any(|signs| has_any(section, signs));
    // A list may give several topics', and the least is the one to check.
    let all = section.entries.iter().filter(|entry| entry.key == "replication.factor");
    let entry = all
        .min_by_key(|entry| entry.value.trim().parse::<u32>().ok())
        .filter(|_| is_list || section.precedence == Precedence::Guessed)?;
    let entry = entry.clone();
    section.entries.retain(|entry| entry.key != "replication.factor");
    Some(entry)
}

/// A `min.insync.replicas` that was given to the brokers only because the text might be a list.
pub fn doubtful_min_isr<'a>(section: &'a Section, scopes: &[Scope]) -> Option<&'a Entry> {
    let is_mixed = scopes.contains(&Scope::Broker) && scopes.contains(&Scope::Producer);
    let has_cluster_keys = own_keys(section, Scope::Broker, &[Scope::Topic, Scope::Producer]) > 0
        || section.get("replication.factor").is_some();
    section.get("min.insync.replicas").filter(|_| is_mixed && !has_cluster_keys)
}
