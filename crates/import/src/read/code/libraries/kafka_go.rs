//! Segment's kafka-go: `Writer` and `ReaderConfig` literals, and how the reader is read.

use highwater_scenario::Client::KafkaGo;

use super::draft::{Code, Draft, MAX_CLIENTS};
use crate::facts::{Entry, Section};
use crate::names::Scope::{self, Consumer, Producer};
use crate::read::code::fields::{Field, Fields};
use crate::read::code::outline::last;
use crate::read::code::tokens::Kind::{Quoted, Sign};
use crate::{CaveatKind, caveats};

pub(super) fn read(code: &Code) -> Vec<Section> {
    // The package is `kafka`, unless its import gives it another name.
    let is_import = |it: &usize| matches!(code.kind(*it), Quoted(path, _) if path.ends_with("segmentio/kafka-go"));
    let alias = (1..code.tokens.len()).find(is_import).map(|it| code.word(it - 1));
    let package = alias.filter(|it| !["", "import"].contains(it)).unwrap_or("kafka");
    let own = |name: &str| {
        let name = format!("{package}.{name}");
        code.words().filter(move |it| it.1 == name).map(|it| it.0)
    };
    let followed_by = |name, sign| {
        own(name).filter(move |it| code.kind(it + 1) == Sign(sign)).take(MAX_CLIENTS + 1)
    };
    let mut sections = Vec::new();
    // A function that returns a writer has its brace after the type too.
    let is_literal = |index: &usize| !matches!(code.kind(index.wrapping_sub(1)), Sign('*' | ')'));
    for index in followed_by("Writer", '{').filter(is_literal) {
        let fields = with_later(code, code.fields_in(index + 1), index);
        sections.extend(writer(code, index, &fields, false));
    }
    for index in own("Writer").filter(|it| code.word(it.wrapping_sub(2)) == "new").take(MAX_CLIENTS)
    {
        let fields = with_later(code, Fields::default(), index - 2);
        sections.extend(writer(code, index, &fields, false));
    }
    for index in followed_by("NewWriter", '(') {
        let fields = with_later(code, code.options(index), index);
        sections.extend(writer(code, index, &fields, true));
    }
    for index in followed_by("NewReader", '(') {
        sections.extend(reader(code, index, &code.options(index)));
    }
    let reads = code.calls_of(&["FetchMessage", "ReadMessage"]);
    let reads: Vec<usize> = reads.into_iter().filter(|it| code.word(*it).contains('.')).collect();
    let direct = ["DialLeader", "DialPartition", "NewConsumerGroup"].map(|it| own(it).next());
    if let Some(index) = direct.into_iter().flatten().next() {
        for (scope, calls) in [(Producer, ["WriteMessages"; 2]), (Consumer, ["ReadBatch", "Next"])]
        {
            if !code.calls_of(&calls).is_empty() && sections.is_empty() {
                let mut draft = code.client(KafkaGo, scope, index);
                let message = "Only kafka-go's Writer and Reader are modelled, and this code works below them. Use those, or leave this file out.";
                draft.doubt(CaveatKind::of(scope), index, message);
                return draft.finish();
            }
        }
    }
    sections.extend(handler(code, &reads));
    if sections.is_empty() {
        let writes = code.calls_of(&["WriteMessages"]).into_iter().take(1);
        sections.extend(writes.flat_map(|it| code.calls_on(KafkaGo, Producer, it).finish()));
    }
    sections
}

/// Adds the fields that are set on the variable that the expression at `start` is assigned to.
fn with_later<'a>(code: &Code<'a>, mut fields: Fields<'a>, start: usize) -> Fields<'a> {
    code.receiver(start).into_iter().for_each(|it| code.add_later(it, &mut fields));
    fields
}

fn draft<'a>(code: &'a Code, scope: Scope, index: usize, fields: &Fields) -> Draft<'a> {
    let mut draft = code.client(KafkaGo, scope, index);
    for field in &fields.list {
        // Go cannot tell a zero from a field that is left out.
        let is_unset = matches!(code.constant(field.value.clone()).as_deref(), Some("0" | "null"));
        if !is_unset {
            draft.take(field);
        }
    }
    fields.unread.into_iter().for_each(|it| draft.doubt_settings(it));
    draft
}

/// `NewWriter` takes a zero for all replicas, where a literal takes it for none.
fn writer(code: &Code, index: usize, fields: &Fields, is_new_writer: bool) -> Vec<Section> {
    let mut draft = draft(code, Producer, index, fields);
    let acks = fields.get("RequiredAcks");
    if is_new_writer {
        draft.preset("RequiredAcks", "all");
        draft.section.entries.retain(|it| it.key != "RequiredAcks" || it.value != "RequireNone");
    }
    // What is set on the writer afterwards is taken as it is.
    let is_late = |it: &&Field| !is_new_writer || it.index > code.closer(index + 1);
    acks.filter(is_late).into_iter().for_each(|it| draft.take(it));
    // An option or a helper may set it on any writer.
    let is_stray = |it: &(usize, &str)| {
        it.1.ends_with(".RequiredAcks")
            && code.kind(it.0 + 1) == Sign('=')
            && code.function(it.0) != code.function(index)
    };
    for (index, _) in code.words().filter(is_stray).take(4) {
        let value = code.expression(index + 2);
        draft.take(&Field { name: "RequiredAcks", index, value, is_optional: true });
    }
    let is_on = |it: &&Field| code.constant(it.value.clone()).is_none_or(|it| it != "false");
    if let Some(field) =
        fields.get("Async").filter(is_on).filter(|_| fields.get("Completion").is_none())
    {
        let message = "With Async and no Completion, a write that fails is never reported, so the application takes it as stored. Remove Async, or handle the errors in Completion.";
        draft.doubt(CaveatKind::Producer, field.index, message);
    }
    draft.finish()
}

fn reader(code: &Code, index: usize, fields: &Fields) -> Vec<Section> {
    let mut draft = draft(code, Consumer, index, fields);
    if fields.unread.is_none() {
        draft.review_group(fields.get("GroupID").map(|it| it.value.clone()));
    }
    if fields.get("GroupID").is_some() || fields.unread.is_some() {
        draft.await_call("ReadMessage");
        return draft.finish();
    }
    // With no group it starts at the first offset, whatever StartOffset says.
    draft.section.entries.retain(|it| it.key != "StartOffset");
    if let Some(&index) = code.calls_of(&["SetOffset", "SetOffsetAt"]).first() {
        let offset = code.items(index + 1).pop().and_then(|it| code.constant(it));
        match offset.as_deref() {
            Some("earliest" | "0") => {}
            Some("latest") => draft.preset("StartOffset", "latest"),
            _ => draft.doubt_commits(&code.place(index), caveats::OWN_OFFSETS),
        }
    }
    if fields.unread.is_none() && fields.get("Partition").is_none() {
        let message = "A Reader with no GroupID reads only partition 0. Give it a GroupID, or a Reader for each Partition.";
        draft.doubt(CaveatKind::Skips, index, message);
    }
    draft.finish()
}

fn handler(code: &Code, reads: &[usize]) -> Vec<Section> {
    let Some(&first) = reads.first() else { return Vec::new() };
    let is_eager = |index: &usize| last(code.word(*index)) == "ReadMessage";
    let fetches = reads.iter().find(|it| !is_eager(it));
    let mut draft = code.handler(KafkaGo, first, "sync");
    for index in reads.iter().find(|it| is_eager(it)).into_iter().chain(fetches) {
        let at = code.place(*index);
        let entry = Entry::new("ReadMessage", &is_eager(index).to_string(), at);
        draft.section.entries.push(entry);
    }
    match fetches {
        // The offset is committed first, whatever the code does next.
        None => draft.section.commit_caveat = None,
        Some(&index) if code.calls_of(&["CommitMessages"]).is_empty() => {
            let message = "FetchMessage commits nothing, and no call of CommitMessages is in this file. Call it after processing; if another file does so, assume commit=sync.";
            draft.doubt_commits(&code.place(index), message);
        }
        Some(_) => {}
    }
    draft.finish()
}
