//! franz-go, whose one client takes a list of option calls and may both produce and consume.

use highwater_scenario::Client::FranzGo;
use highwater_scenario::Commit;
use highwater_scenario::catalogue::{self, Lookup};

use super::draft::{Code, Draft};
use crate::facts::{Located, Section};
use crate::names::Scope::{self, Consumer, Producer};
use crate::names::opposite;
use crate::read::code::fields::Field;
use crate::read::code::outline::{MAX_FOLLOWED, Span, last};
use crate::read::code::tokens::Kind::Sign;
use crate::read::code::value::UNKNOWN;
use crate::{CaveatKind, caveats};

const PRODUCES: &[&str] = &["Produce", "ProduceSync", "TryProduce"];
const POLLS: &[&str] = &["PollFetches", "PollRecords"];
const TRANSACTS: &str = "NewGroupTransactSession";

/// The option calls that reach one client.
#[derive(Default)]
struct Options<'a> {
    list: Vec<Field<'a>>,
    unread: Option<usize>,
    /// The functions and variables that have been followed.
    seen: Vec<usize>,
}

pub(super) fn read(code: &Code) -> Vec<Section> {
    let made = code.constructions(&["NewClient", TRANSACTS]);
    let made: Vec<usize> =
        made.into_iter().filter(|it| code.word(*it).starts_with("kgo.")).collect();
    let calls = |scope| code.calls_of(if scope == Producer { PRODUCES } else { POLLS });
    let mut sections = Vec::new();
    for &index in &made {
        let mut options = Options::default();
        code.items(index + 1).into_iter().for_each(|it| options.add(code, it, index));
        let is_shown = |scope: Scope| {
            let knows =
                |name: &str, scope| catalogue::look_up(name, scope, FranzGo) != Lookup::Unknown;
            let is_own = |it: &Field| {
                knows(it.name, scope) && !knows(it.name, opposite(scope))
                    || scope == Consumer && it.name.starts_with("Consume")
            };
            options.list.iter().any(is_own) || made.len() == 1 && !calls(scope).is_empty()
        };
        // A client that is told of nothing to read can only write.
        if is_shown(Producer) || !is_shown(Consumer) {
            sections.extend(client(code, Producer, index, &options).finish());
        }
        if is_shown(Consumer) || options.unread.is_some() && !is_shown(Producer) {
            let mut draft = client(code, Consumer, index, &options);
            consumer(code, &mut draft, index, &options);
            sections.extend(draft.finish());
        }
    }
    if let Some(&index) = calls(Consumer).first() {
        let usual = if code.calls_of(&["CommitRecords", "CommitUncommittedOffsets"]).is_empty() {
            "auto"
        } else {
            "sync"
        };
        let mut draft = code.handler(FranzGo, index, usual);
        if !code.handling.commits && code.mention(&["End"]).is_none() {
            draft.rely_on_auto_commit(caveats::NEVER_COMMITS);
        }
        sections.extend(draft.finish());
    }
    if let Some(&index) = calls(Producer).first().filter(|_| made.is_empty()) {
        sections.extend(code.calls_on(FranzGo, Producer, index).finish());
    }
    sections
}

impl<'a> Options<'a> {
    /// Adds an option, or a list of them. `origin` is where the client is made.
    fn add(&mut self, code: &Code<'a>, span: Span, origin: usize) {
        let Span { start, end } = span;
        let word = code.word(start);
        if self.seen.contains(&start) {
            return;
        }
        self.seen.push(start);
        let mut add_each =
            |spans: Vec<Span>| spans.into_iter().for_each(|it| self.add(code, it, origin));
        match (word.strip_prefix("kgo."), code.kind(start + 1)) {
            _ if code.kind(start) == Sign('[') => add_each(code.items(start + 3)),
            (Some(name), Sign('(')) => self.list.push(Field {
                name,
                index: start,
                value: start + 2..code.closer(start + 1),
                is_optional: code.is_conditional(start, Some(origin)),
            }),
            (_, Sign('(')) if word == "append" => add_each(code.items(start + 1)),
            (_, Sign('(')) if word == "make" => {}
            _ if word == "nil" || is_incidental(word) => {}
            _ if self.seen.len() > 8 * MAX_FOLLOWED => self.unread = self.unread.or(Some(start)),
            (_, Sign('(')) => match code.definition(word) {
                Some(function) => {
                    let returns = function.filter(|it| code.word(*it) == "return");
                    let returns: Vec<usize> = returns.take(MAX_FOLLOWED).collect();
                    let known = self.list.len();
                    returns.iter().for_each(|it| self.add(code, code.expression(it + 1), origin));
                    let is_branched =
                        returns.iter().filter(|it| code.word(*it + 1) != "nil").count() > 1;
                    self.list[known..].iter_mut().for_each(|it| {
                        it.is_optional |= is_branched || code.is_conditional(start, Some(origin))
                    });
                }
                None => self.unread = self.unread.or(Some(start)),
            },
            _ => self.add_variable(code, start..end, origin),
        }
    }

    /// Adds all that its function assigns to the variable.
    fn add_variable(&mut self, code: &Code<'a>, span: Span, origin: usize) {
        let name = code.word(span.start).trim_end_matches('.');
        let function = code.function(span.start);
        let all = code.assignments.get(name).map_or(&[][..], Vec::as_slice);
        let own: Vec<_> =
            all.iter().filter(|it| function.contains(&it.name)).take(MAX_FOLLOWED).collect();
        let is_declared = |it: usize| {
            code.word(it) == name
                && (code.word(it.wrapping_sub(1)) == "var"
                    || code.kind(it + 1) == Sign(':')
                    || code.kind(it + 3) == Sign(':'))
        };
        if span.len() > 1 || !function.take(50_000).any(is_declared) {
            self.unread = self.unread.or(Some(span.start));
        }
        for start in own.iter().filter_map(|it| it.value) {
            self.add(code, code.expression(start), origin);
        }
    }

    fn get(&self, name: &str) -> Option<&Field<'a>> {
        self.list.iter().rfind(|it| it.name == name)
    }
}

/// Whether its name says that it is only about connecting or watching.
pub(super) fn is_incidental(name: &str) -> bool {
    let words = ["auth", "log", "logger", "metrics", "otel", "sasl", "security", "ssl", "tls"];
    crate::guess::words(name).iter().any(|it| words.contains(&it.as_str()))
}

fn client<'a>(code: &'a Code, scope: Scope, index: usize, options: &Options) -> Draft<'a> {
    let mut draft = code.client(FranzGo, scope, index);
    let mut list = options.list.clone();
    list.sort_by_key(|it| (it.name == "ConsumeStartOffset", it.is_optional, it.index));
    for field in &list {
        match field.name {
            "ConsumeResetOffset" | "ConsumeStartOffset" if scope == Consumer => {
                let offset = code.followed(field.value.clone());
                let start =
                    offset.clone().rev().map(|it| last(code.word(it))).find(|it| !it.is_empty());
                let start = start.filter(|it| ["AtEnd", "AtStart"].contains(it));
                draft.set("ConsumeStartOffset", start.unwrap_or(UNKNOWN), field);
            }
            // This stands for no limit.
            "RecordRetries"
                if code.constant(field.value.clone()).is_some_and(|it| it.starts_with('-')) => {}
            _ if field.value.is_empty() && draft.entry(field.name).is_some() => {
                draft.set(field.name, "true", field)
            }
            _ => draft.take(field),
        }
    }
    options.unread.into_iter().for_each(|it| draft.doubt_settings(it));
    draft
}

fn consumer(code: &Code, draft: &mut Draft, index: usize, options: &Options) {
    if let Some(field) = options.get("ConsumePartitions") {
        draft.doubt_commits(&code.place(field.index), caveats::OWN_OFFSETS);
    }
    if let Some(field) = options.get("AdjustFetchOffsetsFn").or(options.get("ShareGroup")) {
        let message = "This option decides where the consumer reads, and is not modelled. Leave it out to check the rest.";
        draft.doubt(CaveatKind::Consumer, field.index, message);
    }
    if options.unread.is_none() {
        draft.review_group(options.get("ConsumerGroup").map(|it| it.value.clone()));
    }
    if let Some(field) = options.get("ConsumerGroup").filter(|it| it.is_optional) {
        let message = "The consumer has a group only under a condition, and without one it never resumes from a commit. Assume commit=auto if it has one, or commit=none.";
        draft.doubt_commits(&code.place(field.index), message);
    }
    let has_group = draft.section.behaviour.commit.is_none();
    if last(code.word(index)) == TRANSACTS && has_group {
        let at = code.place(index);
        draft.section.behaviour.commit = Some(Located { value: Commit::Transaction, at });
    } else if let Some(field) = options.get("AutoCommitMarks").filter(|_| has_group)
        && code.handling.start.is_some()
        && !code.handling.commits
    {
        draft.doubt_commits(&code.place(field.index), caveats::NEVER_MARKS);
    }
}
