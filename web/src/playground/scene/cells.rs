//! One row of one partition in the picture, and the cells in it.

use highwater_audit::Storage;
use highwater_explain::{self as explain, Tone};
use highwater_history::{Entry, RecordId, RecordSource};
use highwater_scenario::{BrokerId, Plan};
use highwater_sim::view::{Cell as Stored, Internal, PartitionView};

use super::input::SceneInput;
use crate::playground::model::labels::{commit_label, key_label, record_label};

/// How many colours the style sheet has for epochs and keys.
const HUES: u32 = 6;
/// In characters, for a cell of an internal topic.
const LONGEST_COMMIT: usize = 16;

/// One node's part of one partition: a broker's log, or a consumer's way through it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Strip {
    pub is_open: bool,
    /// Empty if the node has no part in the partition.
    pub slots: Vec<Slot>,
    /// Above a consumer's cells.
    pub caption: Vec<(Tone, String)>,
    /// Stars the row, where a card cannot say which of several partitions it leads.
    pub leads: bool,
    pub change: Option<ReplicaMove>,
}

/// What a reassignment is doing to a replica.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReplicaMove {
    Adding,
    Removing,
}

impl ReplicaMove {
    pub fn of(view: &PartitionView, broker: BrokerId) -> Option<Self> {
        let adding = view.adding.contains(&broker).then_some(Self::Adding);
        adding.or(view.removing.contains(&broker).then_some(Self::Removing))
    }
}

/// One column of a strip.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Slot {
    /// `None` in a gap.
    pub offset: Option<u64>,
    pub cell: Option<Cell>,
    /// The line that runs down its left edge.
    pub line: Option<Line>,
    pub label: Option<Label>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Line {
    HighWatermark,
    LastStable,
    LogStart,
}

/// Words that start at a slot and may run over its neighbours.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    pub kind: LabelKind,
    pub text: String,
    /// It ends at the slot's left edge instead, for want of room to the right.
    pub runs_left: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LabelKind {
    HighWatermark,
    Committed,
    /// The offset that a consumer reads next, where commits are left out.
    Next,
    Lost,
    Remark,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cell {
    pub text: String,
    /// A second line: the record's key, age or place, or the group that commits.
    pub note: Option<String>,
    pub look: CellLook,
    /// Clicking the cell opens this record's story.
    pub record: Option<RecordId>,
    /// What it holds, where a story does not tell.
    pub contents: Option<String>,
    /// Above the high watermark.
    pub is_above: bool,
    pub is_unflushed: bool,
    /// Set where the picture is about disks.
    pub medium: Option<Medium>,
    /// It is older than `retention.ms`, and waits for its segment to be deleted.
    pub is_overdue: bool,
    /// A key that goes to another partition than it did.
    pub has_moved: bool,
    pub starts_segment: bool,
    pub is_duplicate: bool,
    /// It lies behind a record that was sent after it.
    pub is_reordered: bool,
    pub is_selected: bool,
    pub is_tombstone: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Medium {
    Disk,
    PageCache,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CellLook {
    /// In a log, coloured by its epoch or its key.
    Stored(u32),
    /// In a log, with no key to colour it by.
    Keyless,
    Lost,
    /// Aborted, or cut away before it was acknowledged.
    Void,
    Marker,
    /// An offset below the log start.
    Deleted,
    /// An offset whose record compaction has removed.
    Compacted,
    // The rest are in a consumer's row.
    Unread,
    Fetched,
    /// Processed and committed.
    Done,
    /// Processed, and a crash now would repeat it.
    Uncommitted,
    /// Committed, and a crash now would skip it.
    Unfinished,
    Skipped,
    /// The handler failed on it, and it was set aside.
    DeadLettered,
    Repeated,
}

impl Cell {
    pub fn new(text: String, look: CellLook) -> Self {
        Self {
            text,
            note: None,
            look,
            record: None,
            contents: None,
            is_above: false,
            is_unflushed: false,
            medium: None,
            is_overdue: false,
            has_moved: false,
            starts_segment: false,
            is_duplicate: false,
            is_reordered: false,
            is_selected: false,
            is_tombstone: false,
        }
    }

    pub fn of_record(input: &SceneInput, record: RecordId, look: CellLook) -> Self {
        let key = input.audit().key(record).filter(|_| input.ui.display.colours_keys);
        let deletion = deletion(&input.picture.plan, record);
        let gap = "Compaction has removed this record. Its offset stays unused.";
        Self {
            is_tombstone: deletion.is_some(),
            contents: if look == CellLook::Compacted { Some(gap.into()) } else { deletion },
            note: key.map(|key| key_label(&input.picture.plan, key)),
            record: Some(record),
            is_selected: input.ui.selected_record() == Some(record),
            ..Self::new(record_label(&input.picture.plan, record), look)
        }
    }

    pub fn stored(input: &SceneInput, stored: &Stored) -> Self {
        let display = input.ui.display;
        let by_epoch = CellLook::Stored(if display.is_plain { 0 } else { stored.epoch.0 % HUES });
        let cell = match (stored.entry, &stored.internal) {
            (Entry::Record { record, .. }, _) => {
                let fate = input.picture.judgement.fate(record);
                let look = match fate {
                    Some(fate) if fate.is_lost() => CellLook::Lost,
                    _ if stored.compacted => CellLook::Compacted,
                    Some(fate) if fate.storage == Storage::Aborted => CellLook::Void,
                    _ if display.colours_keys => key_look(input.audit().key(record)),
                    _ => by_epoch,
                };
                let is_duplicate = fate.is_some_and(|fate| fate.copies > 1);
                Self { is_duplicate, ..Self::of_record(input, record, look) }
            }
            (Entry::Marker { commit, .. }, _) => {
                let (text, outcome) = if commit { ("C", "commits") } else { ("A", "aborts") };
                let contents = Some(format!("This marker {outcome} a transaction."));
                Self { contents, ..Self::new(text.into(), CellLook::Marker) }
            }
            (_, Some(internal)) => Self::internal(input, internal, by_epoch),
            (_, None) => Self::new(String::new(), by_epoch),
        };
        let has_segments = !display.is_plain || display.shows_ages;
        Self {
            starts_segment: has_segments && stored.starts_segment && stored.offset.0 > 0,
            ..cell
        }
    }

    fn internal(input: &SceneInput, internal: &Internal, look: CellLook) -> Self {
        let plan = &input.picture.plan;
        let contents = explain::internal(plan, internal);
        let (group, offsets) = match internal {
            Internal::Commit { group, offsets, .. } => (Some(group), &offsets[..]),
            Internal::Members { group, .. } | Internal::Expired { group, .. } => {
                (Some(group), &[][..])
            }
            Internal::Transaction { .. } => (None, &[][..]),
        };
        let commit = offsets.split_first().map(|(first, more)| match more.len() {
            0 => commit_label(plan, *first),
            more => format!("{} +{more}", commit_label(plan, *first)),
        });
        let commit = commit.filter(|text| text.chars().count() <= LONGEST_COMMIT);
        Self {
            note: group.map(|group| plan.groups[group.index()].name.clone()),
            contents: Some(contents.sentence),
            ..Self::new(commit.unwrap_or(contents.label), look)
        }
    }
}

/// What the record deletes, in a sentence, if it is a tombstone.
pub fn deletion(plan: &Plan, record: RecordId) -> Option<String> {
    let RecordSource::Producer(id) = record.source else { return None };
    let send = plan.producers[id.index()].send_of(record.index).filter(|send| send.tombstone)?;
    Some(format!("It is a tombstone, which deletes the key {}.", plan.key_name(send.key?)))
}

pub fn key_look(key: Option<u32>) -> CellLook {
    key.map_or(CellLook::Keyless, |key| CellLook::Stored(key % HUES))
}

pub fn record_in(stored: &Stored) -> Option<RecordId> {
    match stored.entry {
        Entry::Record { record, .. } => Some(record),
        _ => None,
    }
}
