//! Sarama: each `Config` with the fields that are set on it, and the clients that are made from it.

use highwater_scenario::Client::Sarama;

use super::draft::{Code, Draft, MAX_CLIENTS};
use super::franz_go::is_incidental;
use crate::facts::{Audience, ClientPiece, Entry, Section};
use crate::names::Scope::{Consumer, Producer};
use crate::read::code::fields::{Field, Fields};
use crate::read::code::outline::{Span, last};
use crate::read::code::tokens::Kind::Sign;
use crate::read::code::value::UNKNOWN;
use crate::{Caveat, CaveatKind, caveats};

const PRODUCERS: &[&str] = &[
    "NewAsyncProducer",
    "NewAsyncProducerFromClient",
    "NewSyncProducer",
    "NewSyncProducerFromClient",
];
const CONSUMERS: &[&str] =
    &["NewConsumer", "NewConsumerFromClient", "NewConsumerGroup", "NewConsumerGroupFromClient"];
const GROUPS: [&str; 4] = ["Consumer.", "Metadata.", "Net.", "Producer."];
const IDEMPOTENT: &str = "Producer.Idempotent";
const VERSION: &str = "Version";
const STRATEGIES: &str = "Consumer.Group.Rebalance.GroupStrategies";

/// A call of `NewConfig`, and the fields that the file sets on what it returns.
struct Config<'a> {
    index: usize,
    fields: Fields<'a>,
}

pub(super) fn read(code: &Code) -> Vec<Section> {
    let own = |names| {
        let calls = code.calls_of(names).into_iter();
        calls.filter(|it| code.word(*it).contains("arama.")).take(MAX_CLIENTS + 1)
    };
    let origins: Vec<usize> = own(&["NewConfig"]).collect();
    let strays = strays(code, &origins);
    let mut sections = Vec::new();
    for (scope, names) in [(Producer, PRODUCERS), (Consumer, CONSUMERS)] {
        let mut used = Vec::new();
        for index in own(names) {
            let argument = code.items(index + 1).pop().unwrap_or_default();
            let config = follow(code, argument.clone(), &origins, 0).or_else(|| {
                // A parameter or a field, in a file that builds one configuration.
                let is_variable = argument.len() == 1 && code.binding(argument.start).is_none();
                let [origin] = origins[..] else { return None };
                is_variable.then(|| config(code, origin))
            });
            let mut draft = code.client(Sarama, scope, index);
            match &config {
                Some(config) => fill(&mut draft, config, &strays),
                None if code.word(argument.start) == "nil" => {}
                None => {
                    strays.iter().for_each(|it| take(&mut draft, it));
                    draft.section.piece = ClientPiece::Maker;
                }
            }
            used.extend(config.as_ref().map(|it| it.index));
            match scope {
                Producer => producer(code, &mut draft, index, config.as_ref()),
                _ => consumer(code, &mut draft, index),
            }
            sections.extend(draft.finish());
        }
        let unused = origins.iter().filter(|it| !used.contains(it)).map(|it| config(code, *it));
        let makes_any = own(PRODUCERS).chain(own(CONSUMERS)).next().is_some();
        for config in unused {
            let sets = |start| config.fields.list.iter().any(|it| it.name.starts_with(start));
            let (writes, reads) = (sets("Producer."), sets("Consumer."));
            let is_returned =
                code.function(config.index).any(|it| code.word(it) == "sarama.Config");
            let is_shown = if scope == Producer { writes } else { reads };
            if is_shown && (is_returned || !makes_any)
                || !(writes || reads || makes_any || is_admins(code))
            {
                let mut draft = code.client(Sarama, scope, config.index);
                fill(&mut draft, &config, &strays);
                draft.section.piece = ClientPiece::Settings;
                draft.section.behaviour.awaits_handler = scope == Consumer;
                sections.extend(draft.finish());
            }
        }
        // The fields of a configuration that is made elsewhere.
        let group = if scope == Producer { "Producer." } else { "Consumer." };
        let first = strays.iter().find(|it| it.name.starts_with(group));
        if let Some(first) = first.filter(|_| origins.is_empty() && !makes_any) {
            let mut draft = code.client(Sarama, scope, first.index);
            strays.iter().for_each(|it| take(&mut draft, it));
            draft.section.piece = ClientPiece::Maker;
            sections.extend(draft.finish());
        }
    }
    sections.extend(handler(code));
    let writes = sections.iter().any(|it| it.audience == Audience::Producer);
    if let Some(index) = code.mention(&["ProducerMessage"]).filter(|_| !writes) {
        sections.extend(code.calls_on(Sarama, Producer, index).finish());
    }
    sections
}

fn is_admins(code: &Code) -> bool {
    code.mention(&["NewClusterAdmin"]).is_some()
}

fn config<'a>(code: &Code<'a>, index: usize) -> Config<'a> {
    let mut config = Config { index, fields: Fields::default() };
    code.receiver(index).into_iter().for_each(|it| extend(code, it, &mut config.fields));
    config
}

/// Adds what is done to the variable that is assigned at `variable`.
fn extend<'a>(code: &Code<'a>, variable: usize, fields: &mut Fields<'a>) {
    code.add_later(variable, fields);
    let is_lent = |index: &usize| {
        let bracket = code.parent(*index).filter(|it| code.kind(*it) == Sign('('));
        let call = bracket.map_or("", |it| code.word(it.wrapping_sub(1)));
        // A constructor takes it as it is, and the file's own helpers are read.
        code.word(*index) == code.word(variable)
            && !call.is_empty()
            && !last(call).to_ascii_lowercase().starts_with("new")
            && !is_incidental(call)
            && code.definition(call).is_none()
    };
    let lent = (variable + 1..code.function(variable).end).take(10_000).find(is_lent);
    fields.unread = fields.unread.or(lent);
}

/// The configuration that an expression gives, through variables, the file's functions and a `Client`.
fn follow<'a>(code: &Code<'a>, span: Span, origins: &[usize], depth: u32) -> Option<Config<'a>> {
    (depth < 6 && !span.is_empty()).then_some(())?;
    let start = span.start;
    if origins.contains(&start) {
        return Some(Config { index: start, fields: Fields::default() });
    }
    if code.kind(start + 1) != Sign('(') {
        let binding = code.binding(start)?;
        let mut config = follow(code, code.expression(binding.value?), origins, depth + 1)?;
        extend(code, binding.name, &mut config.fields);
        return Some(config);
    }
    if code.word(start).ends_with("arama.NewClient") {
        return follow(code, code.items(start + 1).pop()?, origins, depth + 1);
    }
    let mut returns = code.definition(code.word(start))?.filter(|it| code.word(*it) == "return");
    let last = returns.rfind(|it| code.word(it + 1) != "nil")?;
    let config = follow(code, code.expression(last + 1), origins, depth + 1)?;
    // Of several that it may return, the caller's is not known.
    let function = code.function(last);
    (origins.iter().filter(|it| function.contains(it)).count() <= 1).then_some(config)
}

/// Fields that are set on a configuration that their function did not get from `NewConfig`.
fn strays<'a>(code: &Code<'a>, origins: &[usize]) -> Vec<Field<'a>> {
    let mut fields = Vec::new();
    let set = code.assignments.iter().filter_map(|(word, assignments)| {
        let start = GROUPS.iter().filter_map(|group| word.find(&format!(".{group}"))).min()?;
        Some(assignments.iter().map(move |it| (&word[..start], &word[start + 1..], it)))
    });
    for (variable, name, it) in set.flatten().take(16 * MAX_CLIENTS) {
        let all = code.assignments.get(variable).map_or(&[][..], Vec::as_slice);
        let latest = all[..all.partition_point(|own| own.name < it.name)].last();
        let latest = latest.filter(|own| code.function(it.name).contains(&own.name));
        let value = latest.and_then(|own| own.value);
        if value.is_none_or(|start| follow(code, code.expression(start), origins, 0).is_none()) {
            fields.push(Field {
                name,
                index: it.name,
                value: it.value.map_or(0..0, |start| code.expression(start)),
                is_optional: code.is_conditional(it.name, None)
                    || code.follows_early_return(it.name),
            });
        }
    }
    fields.sort_by_key(|it| it.index);
    fields
}

fn fill(draft: &mut Draft, config: &Config, strays: &[Field]) {
    // It is there for the producer, and a consumer would list it as not modelled.
    let writes = config.fields.list.iter().any(|it| it.name.starts_with("Producer."));
    let is_producers = |it: &&Field| writes && it.name == "Net.MaxOpenRequests";
    let is_consumer = draft.scope == Consumer;
    config
        .fields
        .list
        .iter()
        .filter(|it| !(is_consumer && is_producers(it)))
        .for_each(|it| take(draft, it));
    // A helper may be called for this configuration, or for another.
    strays.iter().for_each(|it| take(draft, &Field { is_optional: true, ..it.clone() }));
    config.fields.unread.into_iter().for_each(|it| draft.doubt_settings(it));
    draft.section.at = draft.code.place(config.index);
    review_version(draft);
}

/// Whether the entry is a `Version` whose requests have no producer id.
pub fn predates_idempotence(entry: &Entry) -> bool {
    let starts = ["MinVersion", "V0_8_", "V0_9_", "V0_10_"];
    entry.key == VERSION && starts.iter().any(|it| entry.value.starts_with(it))
}

fn review_version(draft: &mut Draft) {
    let Section { entries, caveats, .. } = &mut draft.section;
    let old = entries.iter().find(|it| predates_idempotence(it));
    let on = entries.iter().find(|it| it.key == IDEMPOTENT && it.value != "false");
    let Some((old, on)) = old.zip(on) else { return };
    let is_certain = on.value == "true"
        && entries.iter().filter(|it| [VERSION, IDEMPOTENT].contains(&&*it.key)).count() == 2;
    let kind = if is_certain { CaveatKind::CannotStart } else { CaveatKind::Unread };
    let message = format!(
        "Sarama refuses {IDEMPOTENT} with the Version at {}. Raise that to V0_11_0_0 or later.",
        old.at
    );
    caveats.push(Caveat::new(kind, &on.at, message));
    entries.retain(|it| !is_certain || it.key != IDEMPOTENT);
}

fn take(draft: &mut Draft, field: &Field) {
    match (field.name, draft.scope) {
        (VERSION, Producer) => {
            let value = draft.code.followed(field.value.clone());
            draft.set(VERSION, last(draft.code.word(value.start)), field);
        }
        ("Consumer.Group.Rebalance.Strategy", _) => draft.take_as(STRATEGIES, field),
        ("Producer.Interceptors", Producer) | ("Consumer.Interceptors", Consumer) => {
            let words = field.value.clone().map(|it| draft.code.word(it));
            if !words.into_iter().any(is_incidental) {
                let message = "An interceptor can change or redirect records, and is not modelled. If it only watches them, leave this line out.";
                draft.doubt(CaveatKind::of(draft.scope), field.index, message);
            }
        }
        _ => draft.take(field),
    }
}

fn producer(code: &Code, draft: &mut Draft, index: usize, config: Option<&Config>) {
    let is_sync = last(code.word(index)).starts_with("NewSync");
    let reports = ["true", UNKNOWN].iter().any(|it| draft.has("Producer.Return.Successes", it));
    if is_sync && config.is_some_and(|it| it.fields.unread.is_none()) && !reports {
        draft.refuse(
            index,
            "Sarama refuses a SyncProducer unless Producer.Return.Successes is true. Set that.",
        );
    }
}

fn consumer(code: &Code, draft: &mut Draft, index: usize) {
    let name = last(code.word(index));
    if name.contains("Group") {
        let group = code.items(index + 1).into_iter().rev().nth(1);
        let value = group.clone().unwrap_or_default();
        draft.take(&Field { name: "group.id", index, value, is_optional: false });
        draft.review_group(group);
        draft.section.behaviour.awaits_handler = true;
        return;
    }
    // A partition's consumer starts where it is told, and has no group to commit to.
    draft.review_group(None);
    draft.section.entries.retain(|it| !it.key.starts_with("Consumer.Offsets."));
    let starts = code.constructions(&["ConsumePartition"]);
    for &index in &starts {
        let value = code.items(index + 1).pop().unwrap_or_default();
        let offset = code.constant(value).map(|it| if it == "0" { "earliest".into() } else { it });
        match offset.filter(|it| ["earliest", "latest"].contains(&it.as_str())) {
            Some(offset) => draft.section.entries.push(Entry {
                spelt: "ConsumePartition".into(),
                ..Entry::new("Consumer.Offsets.Initial", &offset, code.place(index))
            }),
            None => draft.doubt_commits(&code.place(index), caveats::OWN_OFFSETS),
        }
        let partition = code.items(index + 1).into_iter().nth(1).and_then(|it| code.constant(it));
        if partition.is_some() && starts.len() == 1 {
            let message = "This reads one partition, and misses the records of any other. Use a consumer group, or loop over Partitions().";
            draft.doubt(CaveatKind::Skips, index, message);
        }
    }
    if starts.is_empty() {
        draft.doubt_commits(&code.place(index), caveats::OWN_OFFSETS);
    }
}

fn handler(code: &Code) -> Vec<Section> {
    let marks = code.calls_of(&["AddMessageToTxn", "AddOffsetsToTxn", "MarkMessage", "MarkOffset"]);
    let claim = code.definition("ConsumeClaim").map(|it| it.start);
    let Some(index) = claim.or(marks.first().copied()) else { return Vec::new() };
    let usual = if code.calls_of(&["Commit", "CommitTxn"]).is_empty() { "auto" } else { "sync" };
    let mut draft = code.handler(Sarama, index, usual);
    draft.section.behaviour.shows_handler = true;
    if marks.is_empty() {
        draft.doubt_commits(&code.place(index), caveats::NEVER_MARKS);
    } else if usual == "auto" {
        let message = "Auto-commit is off and this handler never calls Commit, so its marks are never committed. Call it after MarkMessage; if other code does, assume commit=sync.";
        draft.rely_on_auto_commit(message);
    }
    draft.finish()
}
