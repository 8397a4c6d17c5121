//! Kafka Streams' settings, as a consumer that writes each result to an output topic.

use highwater_scenario::{Client, Commit, Framework, OnError};

use crate::facts::{Audience, Entry, Facts, Listener, Precedence, Section, layers};
use crate::names::{self, Scope};
use crate::syntax::Syntax;
use crate::{Caveat, CaveatKind, Place};

pub const STREAMS: &str = "kafka-streams";
/// Its own settings that are read.
pub const KEYS: &[&str] = &[
    "application.id",
    "commit.interval.ms",
    "default.deserialization.exception.handler",
    "default.production.exception.handler",
    "deserialization.exception.handler",
    "errors.dead.letter.queue.topic.name",
    "num.stream.threads",
    "processing.exception.handler",
    "processing.guarantee",
    "production.exception.handler",
    "replication.factor",
];

/// `settings` are under Streams' own names, and the later one wins.
pub fn declare<'a>(
    at: &Place,
    syntax: Syntax,
    settings: &[(Entry, Syntax)],
    facts: &'a mut Facts,
) -> &'a mut Section {
    let get = |key: &str| settings.iter().map(|it| &it.0).rfind(|it| it.key == key);
    let mut own = Section::new(Audience::Consumer, Precedence::Shared, syntax, Vec::new());
    own.behaviour.framework = Some(Framework::Streams);
    own.behaviour.commit_interval = get("commit.interval.ms").cloned();
    own.behaviour.output = clients(Scope::Producer, settings);
    own.listener = get("num.stream.threads")
        .map(|it| Listener { concurrency: Some(it.clone()), ..Listener::default() });
    let guarantees = settings.iter().map(|it| &it.0).filter(|it| it.key == "processing.guarantee");
    let mut may_be_periodic = true;
    for guarantee in guarantees {
        if !guarantee.is_optional {
            (own.behaviour.commit, own.commit_caveat, may_be_periodic) = (None, None, false);
        }
        match names::letters(&guarantee.value) {
            it if it.contains("exactlyonce") => {
                own.behaviour.commit = guarantee.states(Commit::Transaction)
            }
            it if it.contains("atleastonce") => may_be_periodic = true,
            _ => {
                let message = "This processing.guarantee cannot be read. Assume commit=transaction for exactly_once_v2, or commit=periodic for at_least_once.";
                own.commit_caveat = Some(Caveat::new(CaveatKind::Consumer, &guarantee.at, message));
            }
        }
    }
    own.behaviour.other_commit =
        own.behaviour.commit.as_ref().filter(|_| may_be_periodic).map(|_| Commit::Periodic);
    let handlers = KEYS.iter().filter(|it| it.ends_with("handler")).filter_map(|it| get(it));
    for handler in handlers {
        match names::letters(&handler.value) {
            _ if handler.is_optional => {
                let message = "This exception handler is set only under a condition. Say what holds: assume on-error=skip, on-error=close or on-error=dead_letter.";
                own.behaviour.error_caveat =
                    Some(Caveat::new(CaveatKind::Errors, &handler.at, message));
            }
            it if ["fail", "defaultproduction", "null"].iter().any(|name| it.contains(name)) => {}
            it if it.contains("dlq") => {
                own.behaviour.on_error = handler.chooses(OnError::DeadLetter)
            }
            it if it.contains("logandcontinue") => {
                let is_kept = get("errors.dead.letter.queue.topic.name").is_some();
                let policy = if is_kept { OnError::DeadLetter } else { OnError::Skip };
                own.behaviour.on_error = handler.chooses(policy);
            }
            _ => {
                let message = "This exception handler is not modelled. Say what it does: assume on-error=skip, on-error=close or on-error=dead_letter.";
                own.behaviour.error_caveat =
                    Some(Caveat::new(CaveatKind::Errors, &handler.at, message));
            }
        }
    }
    if let Some(factor) =
        get("replication.factor").filter(|it| ["1", "2"].contains(&it.value.trim()))
    {
        let message = "Streams' internal topics get this few replicas, and are not modelled. Use 3, or -1 for the brokers' default.";
        own.caveats.push(Caveat::new(CaveatKind::Unread, &factor.at, message));
    }
    facts.not_modelled.insert("Kafka Streams' state stores and internal topics".into());
    let of_streams =
        |it: Section| Section { tool: Some(STREAMS), ..it.of_client(Some(Client::Java)) };
    facts.extend(clients(Scope::Consumer, settings).into_iter().map(of_streams));
    facts.declare(of_streams(own), at)
}

/// A key with a client's prefix beats one with none.
fn clients(scope: Scope, settings: &[(Entry, Syntax)]) -> Vec<Section> {
    let prefixes: &[&str] = match scope {
        Scope::Producer => &["", "producer."],
        _ => &["", "consumer.", "main.consumer."],
    };
    // Streams sets these itself, whatever it is given.
    let fixed =
        ["enable.auto.commit", "group.id", "partition.assignment.strategy", "transactional.id"];
    let level = |prefix: &&str| {
        let own = settings.iter().filter_map(|(entry, syntax)| {
            let key = match entry.key.strip_prefix(prefix)? {
                "application.id" if scope == Scope::Consumer => "group.id",
                key if fixed.contains(&key) || !names::is_known(scope, key) => return None,
                key => key,
            };
            Some((Entry { key: key.into(), ..entry.clone() }, *syntax))
        });
        let precedence = if prefix.is_empty() { Precedence::Shared } else { Precedence::Written };
        layers::sections(Audience::of(scope), precedence, own)
    };
    prefixes.iter().flat_map(level).collect()
}
