//! What the inspector shows: one record's story, the records behind a count, or the event log.

use std::rc::Rc;

use highwater_audit::Count;
use highwater_explain::{self as explain, Step, Story, Tone};
use highwater_history::RecordId;
use highwater_replay::Subject;
use highwater_scenario::Instant;

use super::cells::deletion;
use super::input::SceneInput;
use crate::playground::model::labels::record_label;
use crate::playground::model::reruns::{Fix, Reruns};
use crate::playground::model::ui::List;

pub const PAGE: usize = 60;
const MAX_EVENTS_SHOWN: usize = 40;
/// A search reads no further back than this, since it has to put each event into words.
const MAX_EVENTS_SEARCHED: usize = 3_000;

#[derive(Debug, PartialEq, Eq)]
pub struct RecordStory {
    pub name: String,
    pub story: Story,
    /// When something next happens to it.
    pub next: Option<Instant>,
    pub remedy: Option<FixStatus>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum FixStatus {
    Searching,
    NoneFound,
    Found(Rc<Fix>),
}

#[derive(Debug, PartialEq, Eq)]
pub struct RecordList {
    pub list: List,
    /// Every count, to choose another from.
    pub counts: [u64; Count::ALL.len()],
    pub causes: Vec<String>,
    /// Of this page: each record with its label and its name.
    pub records: Vec<(RecordId, String, String)>,
    pub total: usize,
}

#[derive(Debug, PartialEq, Eq)]
pub struct EventLog {
    /// Newest first. Faults have the tone of a warning.
    pub lines: Vec<Step>,
    pub has_earlier: bool,
    /// Such as "NOT_ENOUGH_REPLICAS ×4".
    pub errors: Vec<String>,
    pub digest: u64,
}

pub fn story(input: &SceneInput, reruns: &Reruns, record: RecordId) -> RecordStory {
    let (picture, notes) = (input.picture, reruns.story());
    let so_far = &notes[..notes.partition_point(|note| note.at <= picture.now)];
    let mut story = explain::story(&picture.plan, record, so_far, &picture.judgement);
    story.why.splice(..0, deletion(&picture.plan, record));
    RecordStory {
        name: explain::record_name(&picture.plan, record),
        story,
        next: notes.get(so_far.len()).map(|note| note.at),
        remedy: reruns.selected.as_ref().map(|search| match &search.fix {
            Some(fix) => FixStatus::Found(fix.clone()),
            None if search.done => FixStatus::NoneFound,
            None => FixStatus::Searching,
        }),
    }
}

pub fn records(input: &SceneInput, List { count, page }: List) -> RecordList {
    let (plan, judgement) = (&input.picture.plan, &input.picture.judgement);
    let all = judgement.records(count, None);
    let page = page.min(all.len().saturating_sub(1) / PAGE);
    let named = |&record| (record, record_label(plan, record), explain::record_name(plan, record));
    let is_behind =
        |cause| judgement.harms.iter().any(|harm| harm.count == count && harm.cause == cause);
    let causes = judgement.report.causes.iter().filter(|(cause, _)| is_behind(*cause));
    RecordList {
        list: List { count, page },
        counts: Count::ALL.map(|count| judgement.report.count(count)),
        causes: causes.map(|(cause, _)| explain::cause(*cause)).collect(),
        records: all.iter().skip(page * PAGE).take(PAGE).map(named).collect(),
        total: all.len(),
    }
}

pub fn events(input: &SceneInput) -> EventLog {
    let (picture, ui, notes) = (input.picture, input.ui, input.timeline.notes());
    let past = &notes[..notes.partition_point(|note| note.at <= picture.now)];
    let search = ui.event_search.trim_ascii().to_ascii_lowercase();
    let mut lines = (past.iter().rev())
        .filter(|note| ui.event_filter.is_none_or(|subject| note.subject() == subject))
        .take(MAX_EVENTS_SEARCHED)
        .map(|note| Step {
            at: note.at,
            text: explain::note(&picture.plan, note),
            tone: if note.subject() == Subject::Fault { Tone::Warning } else { Tone::Neutral },
        })
        .filter(|line| line.text.to_ascii_lowercase().contains(&search));
    let report = &picture.judgement.report;
    EventLog {
        lines: lines.by_ref().take(MAX_EVENTS_SHOWN).collect(),
        has_earlier: lines.next().is_some(),
        errors: report
            .errors
            .iter()
            .map(|(error, times)| format!("{} ×{times}", error.name()))
            .collect(),
        digest: report.digest,
    }
}
