//! KafkaJS, and the promise API of Confluent's JavaScript client, which has the same calls over
//! librdkafka. Settings are spread over `new Kafka`, `producer`, `consumer`, `subscribe`, `run` and `send`.

use highwater_scenario::Client::{self, KafkaJs, Librdkafka};
use highwater_scenario::OnError;

use super::draft::{Code, Draft};
use crate::facts::{ClientPiece, Entry, Section};
use crate::names::Scope::{Consumer, Producer};
use crate::read::code::fields::{Field, Fields};
use crate::read::code::outline::last;
use crate::read::code::tokens::Kind::Sign;
use crate::read::code::value::UNKNOWN;
use crate::syntax::Library;
use crate::{Caveat, CaveatKind, ValueSource, caveats};

/// KafkaJS reads these in one call only, and ignores them in any other.
const CALLS: &[(&str, &[&str])] = &[
    ("send", &["acks", "timeout"]),
    ("subscribe", &["fromBeginning"]),
    ("run", &["autoCommit", "autoCommitInterval"]),
    ("Kafka", &["connectionTimeout", "requestTimeout"]),
];
/// What the names in a `kafkaJS` block mean to librdkafka.
const BLOCK: &[(&str, &str)] = &[
    ("acks", "acks"),
    ("allowAutoTopicCreation", "allow.auto.create.topics"),
    ("autoCommit", "enable.auto.commit"),
    ("autoCommitInterval", "auto.commit.interval.ms"),
    ("fromBeginning", "auto.offset.reset"),
    ("groupId", "group.id"),
    ("heartbeatInterval", "heartbeat.interval.ms"),
    ("idempotent", "enable.idempotence"),
    ("maxInFlightRequests", "max.in.flight"),
    ("readUncommitted", "isolation.level"),
    ("rebalanceTimeout", "max.poll.interval.ms"),
    ("retry.retries", "retries"),
    ("sessionTimeout", "session.timeout.ms"),
    ("timeout", "request.timeout.ms"),
    ("transactionalId", "transactional.id"),
];
const RETRIES: &str = "retry.retries";
const STORE: &str = "enable.auto.offset.store";

/// The call in which KafkaJS takes the option, if it is not `producer` or `consumer`.
pub fn call_for(name: &str) -> Option<&'static str> {
    CALLS.iter().find(|it| it.1.contains(&name)).map(|it| it.0)
}

/// Whether the promise API takes the name in a `kafkaJS` block.
pub fn in_kafka_js_block(name: &str) -> bool {
    BLOCK.iter().any(|it| last(it.0) == name)
}

pub(super) fn read(code: &Code) -> Vec<Section> {
    let client = if code.library == Library::KafkaJs { KafkaJs } else { Librdkafka };
    let methods =
        |name| code.constructions(&[name]).into_iter().filter(|it| code.word(*it).contains('.'));
    let kafkas = code.constructions(&["Kafka"]);
    let mut sections = Vec::new();
    for scope in [Producer, Consumer] {
        for index in methods(scope.name()) {
            let mut draft = code.client(client, scope, index);
            // Of several, it is most likely made from the last.
            let common = kafkas.iter().rfind(|it| **it < index).or(kafkas.first());
            let is_known = common.is_some();
            let common = common.map(|it| code.options(*it)).unwrap_or_default();
            if client == KafkaJs && scope == Producer && (!is_known || common.unread.is_some()) {
                draft.await_call(RETRIES);
            }
            let own = code.options(index);
            match client {
                KafkaJs => kafka_js(&mut draft, &common, &own),
                _ => promise_api(&mut draft, &common, &own),
            }
            own.unread.into_iter().for_each(|it| draft.doubt_settings(it));
            sections.extend(draft.finish());
        }
    }
    // The clients of other files may be made from it.
    if let Some(&index) =
        kafkas.first().filter(|_| client == KafkaJs && methods("producer").next().is_none())
    {
        let mut draft = code.calls_on(client, Producer, index);
        draft.section.piece = ClientPiece::Common;
        let common = code.options(index);
        take_common(&mut draft, &common);
        if common.unread.is_none() {
            draft.preset(RETRIES, "5");
        }
        sections.extend(draft.finish());
    }
    sections.extend(sends(code, client));
    sections.extend(handler(code, client));
    sections
}

/// With those of `retry` under their whole paths.
fn flat<'a>(code: &Code<'a>, fields: &Fields<'a>) -> Vec<(String, Field<'a>)> {
    let mut all = Vec::new();
    for field in &fields.list {
        let inner = (field.name == "retry").then(|| code.fields_of(field.value.clone()));
        let Some(inner) = inner else {
            all.push((field.name.to_owned(), field.clone()));
            continue;
        };
        let unread = inner.unread.map(|_| Field { name: "retries", value: 0..0, ..field.clone() });
        all.extend(
            inner.list.into_iter().chain(unread).map(|it| (format!("retry.{}", it.name), it)),
        );
    }
    all
}

/// Takes the fields that are `wanted`. Java's names would do in a scenario, and mean nothing here.
fn take_own<'a>(draft: &mut Draft<'a>, fields: &Fields<'a>, wanted: impl Fn(&str) -> bool) {
    let own = flat(draft.code, fields).into_iter().filter(|it| !it.1.name.contains('.'));
    // A consumer's retries are of its requests, and would be listed as not modelled.
    let writes = draft.scope == Producer;
    own.filter(|it| wanted(&it.0) && (writes || it.0 != RETRIES))
        .for_each(|(key, field)| draft.take_as(&key, &field));
}

fn take_common<'a>(draft: &mut Draft<'a>, common: &Fields<'a>) {
    take_own(draft, common, |it| call_for(it) == Some("Kafka") || it.starts_with("retry."));
}

fn kafka_js<'a>(draft: &mut Draft<'a>, common: &Fields<'a>, own: &Fields<'a>) {
    take_common(draft, common);
    take_own(draft, own, |it| call_for(it).is_none());
    if draft.scope == Consumer {
        match own.get("groupId") {
            Some(field) => draft.review_group(Some(field.value.clone())),
            None if own.unread.is_some() => {}
            None => {
                let message = "KafkaJS refuses a consumer with no groupId. Give it one.";
                draft.section.caveats.push(Caveat::new(
                    CaveatKind::CannotStart,
                    &draft.section.at,
                    message,
                ));
            }
        }
        return ["autoCommit", "fromBeginning"].into_iter().for_each(|it| draft.await_call(it));
    }
    // An idempotent producer refuses to send with less.
    if !draft.has("idempotent", "true") {
        draft.await_call("acks");
    }
    let is_custom =
        |it: &&Field| !it.value.clone().any(|at| draft.code.word(at).contains("Partitioners."));
    if let Some(field) = own.get("createPartitioner").filter(is_custom) {
        draft.doubt(CaveatKind::Order, field.index, caveats::OWN_PARTITIONER);
    }
}

fn promise_api<'a>(draft: &mut Draft<'a>, common: &Fields<'a>, own: &Fields<'a>) {
    let code = draft.code;
    let blocks: Vec<Fields> = [common, own]
        .iter()
        .filter_map(|it| it.get("kafkaJS"))
        .map(|it| code.fields_of(it.value.clone()))
        .collect();
    for (name, field) in blocks.iter().flat_map(|it| flat(code, it)) {
        let Some((_, key)) = BLOCK.iter().find(|it| it.0 == name) else { continue };
        let words = match field.name {
            "fromBeginning" => ["latest", "earliest"],
            "readUncommitted" => ["read_committed", "read_uncommitted"],
            _ => {
                draft.take_as(key, &field);
                continue;
            }
        };
        let flag = code.constant(field.value.clone()).and_then(|it| it.parse::<bool>().ok());
        if draft.scope == Consumer {
            draft.set(key, flag.map_or(UNKNOWN, |it| words[usize::from(it)]), &field);
        }
    }
    for field in common.list.iter().chain(&own.list) {
        match field.name {
            "kafkaJS" => {}
            STORE => draft.refuse(field.index, "Confluent's promise API stores each offset itself, and refuses enable.auto.offset.store. Remove it."),
            name if name.contains('.') => {
                let value = draft.value(name, field.value.clone());
                draft.set(name, &value, field);
            }
            name if name != "acks" && BLOCK.iter().any(|it| it.0 == name) => {
                draft.refuse(field.index, &format!("Confluent's promise API takes {name} only in a kafkaJS block. Move it there."));
            }
            _ => draft.take(field),
        }
    }
    let unread = blocks.iter().chain([common]).find_map(|it| it.unread);
    unread.into_iter().for_each(|it| draft.doubt_settings(it));
    match draft.scope {
        Producer if !blocks.is_empty() => {
            draft.preset("retries", "5");
            draft.preset("partitioner", "murmur2_random");
        }
        Producer => {}
        _ => {
            draft.preset(STORE, "false");
            blocks.iter().take(1).for_each(|_| draft.preset("session.timeout.ms", "30000"));
            let at = draft.section.at.clone();
            draft.section.behaviour.on_error = Some((
                OnError::Retry,
                ValueSource::Derived(format!("the promise API at {at} goes back to the record")),
            ));
        }
    }
}

/// Takes the options of a call that KafkaJS reads there. The promise API refuses them.
fn take_call(draft: &mut Draft, call: &str, fields: &Fields, defaults: &[(&str, &str)]) {
    for field in fields.list.iter().filter(|it| call_for(it.name) == Some(call)) {
        if draft.client != KafkaJs {
            let message = format!(
                "Confluent's promise API refuses {} in {call}(). Set it where the {} is made.",
                field.name,
                draft.scope.name()
            );
            draft.refuse(field.index, &message);
            continue;
        }
        // Each call has its own value, so none replaces another's.
        let others = std::mem::take(&mut draft.section.entries);
        draft.take(field);
        draft.section.entries.splice(..0, others);
    }
    for (key, default) in defaults.iter().filter(|_| draft.client == KafkaJs).collect::<Vec<_>>() {
        match fields.unread.filter(|_| fields.get(key).is_none()) {
            Some(index) => {
                draft.section.entries.push(Entry::new(key, UNKNOWN, draft.code.place(index)))
            }
            None => draft.preset(key, default),
        }
    }
}

fn sends(code: &Code, client: Client) -> Vec<Section> {
    let calls = code.calls_of(&["send", "sendBatch"]).into_iter().take(1_000).filter_map(|index| {
        let fields = code.options(index);
        let is_kafkas = ["messages", "topicMessages"].iter().any(|it| fields.get(it).is_some())
            || code.word(index).to_ascii_lowercase().contains("producer");
        is_kafkas.then_some((index, fields))
    });
    let calls: Vec<_> = calls.collect();
    let Some(&(first, _)) = calls.first() else { return Vec::new() };
    let mut draft = code.calls_on(client, Producer, first);
    calls.iter().for_each(|it| take_call(&mut draft, "send", &it.1, &[("acks", "all")]));
    draft.finish()
}

fn handler(code: &Code, client: Client) -> Vec<Section> {
    let with = |name: &'static str, signs: &'static [&str]| {
        code.constructions(&[name]).into_iter().filter_map(move |index| {
            let fields = code.options(index);
            let is_kafkas = signs.iter().any(|it| fields.get(it).is_some())
                || code.word(index).to_ascii_lowercase().contains("consumer");
            is_kafkas.then_some((index, fields))
        })
    };
    let subscriptions: Vec<_> = with("subscribe", &["topic", "topics"]).collect();
    let runs: Vec<_> = with("run", &["eachBatch", "eachMessage"]).collect();
    let Some(&(first, _)) = runs.first().or(subscriptions.first()) else { return Vec::new() };
    let commits =
        !code.calls_of(&["commitOffsets", "commitOffsetsIfNecessary", "sendOffsets"]).is_empty();
    let mut draft = code.handler(client, first, if commits { "sync" } else { "auto" });
    // The library goes back to the record itself, so nothing closes the consumer over an error.
    draft.section.behaviour.on_error = None;
    for (_, fields) in &subscriptions {
        take_call(&mut draft, "subscribe", fields, &[("fromBeginning", "false")]);
    }
    for (_, fields) in &runs {
        take_call(&mut draft, "run", fields, &[("autoCommit", "true")]);
        batches(code, &mut draft, fields);
    }
    if !commits && !runs.is_empty() {
        draft.rely_on_auto_commit(caveats::NEVER_COMMITS);
    }
    if let Some(&index) =
        code.calls_of(&["seek"]).iter().find(|it| code.options(**it).get("offset").is_some())
    {
        draft.doubt_commits(&code.place(index), caveats::OWN_OFFSETS);
    }
    draft.finish()
}

/// `eachBatch` resolves the whole batch when it returns, however much of it was processed.
fn batches(code: &Code, draft: &mut Draft, run: &Fields) {
    let Some(handler) = run.get("eachBatch") else { return };
    let resolves = run.get("eachBatchAutoResolve").map(|it| code.constant(it.value.clone()));
    let leaves = |it: &usize| {
        ["break", "return"].contains(&code.word(*it))
            && code.is_conditional(*it, Some(handler.index))
    };
    let has_call =
        |name| code.words().any(|it| last(it.1) == name && code.kind(it.0 + 1) == Sign('('));
    if resolves == Some(Some("false".into())) {
        if !has_call("resolveOffset") && !has_call("commitOffsets") {
            let message = "With eachBatchAutoResolve off, only what resolveOffset is given is committed, and this code never calls it. Call it after each record; if other code does, assume commit=auto.";
            draft.doubt_commits(&code.place(handler.index), message);
        }
    } else if let Some(index) = code.followed(handler.value.clone()).find(leaves) {
        let message = "If eachBatch returns early, the whole batch is committed all the same. Set eachBatchAutoResolve to false, and call resolveOffset after each record.";
        draft.doubt(CaveatKind::Skips, index, message);
    }
    if !has_call("heartbeat") && draft.client == KafkaJs {
        let message = "This eachBatch sends no heartbeat, so a batch that outlasts sessionTimeout evicts the consumer, which is not modelled. Call heartbeat() after each record.";
        draft.doubt(CaveatKind::Outage, handler.index, message);
    }
}
