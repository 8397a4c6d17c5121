//! What judging gives: each record's fate, the harms, and the report.

use highwater_history::{Offset, RecordId};
use highwater_scenario::{BrokerId, GroupId, Instant, Node, Partition, Plan, Span};

use crate::group::Handling;
use crate::ledger::{Outcome, PerRecord};
use crate::{Absence, Backlog, Cause, Count, Report, WriteOutage};

/// Where a record is, from worst to best; with several copies, the best.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Storage {
    #[default]
    Nowhere,
    /// Written to the socket under `acks=0` too recently to have arrived.
    OnTheWire,
    Aborted,
    Expired,
    /// Removed by compaction.
    Compacted,
    /// In a log, but with no leader or above the high watermark.
    Unreadable,
    Readable,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Fate {
    pub outcome: Outcome,
    pub storage: Storage,
    /// Its last copy in the log, or with none, where it was last written.
    pub place: Option<(Partition, Offset)>,
    /// In the log, leaving out those in open and aborted transactions.
    pub copies: u32,
    pub(crate) sent: bool,
    /// The offset of the first copy that is not aborted.
    pub first: Option<Offset>,
    /// The partition in which its order was last judged. A resend can put it in several.
    pub(crate) ordered_in: Option<Partition>,
    pub(crate) is_reordered: bool,
}

impl Fate {
    pub fn is_lost(&self) -> bool {
        self.outcome == Outcome::Acked
            && matches!(self.storage, Storage::Nowhere | Storage::Aborted)
    }
}

/// One record's part in one of [`Count::HARMS`], or its failure, or its sender's exit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Harm {
    pub record: RecordId,
    pub count: Count,
    pub cause: Cause,
    pub group: Option<GroupId>,
    /// What it adds to the count: extra copies, extra finishes, or else 1.
    pub times: u32,
    pub at: Instant,
    /// The broker or consumer that the cause speaks of.
    pub node: Option<Node>,
    /// For a record lost with its leader: another broker that has been elected without it.
    pub heir: Option<BrokerId>,
    pub place: Option<(Partition, Offset)>,
}

/// The report, with the records behind it.
#[derive(Clone)]
pub struct Judgement {
    pub at: Instant,
    pub report: Report,
    pub harms: Vec<Harm>,
    /// Those that have ended, by their ends, and then those that last, by partition.
    pub outages: Vec<WriteOutage>,
    /// By group, then by partition.
    pub backlogs: Vec<Backlog>,
    /// A controller is at work.
    pub has_controller: bool,
    /// The producers and consumers that are not running.
    pub absences: Vec<(Node, Absence)>,
    /// How many writes have waited far too long for an answer, and when the oldest was sent.
    pub overdue_writes: Option<(u64, Instant)>,
    pub(crate) fates: PerRecord<Fate>,
    /// By group.
    pub(crate) handled: Vec<PerRecord<Handling>>,
    pub(crate) before_start: Vec<Vec<RecordId>>,
}

impl Judgement {
    /// `None` for a record that has not been sent.
    pub fn fate(&self, record: RecordId) -> Option<Fate> {
        self.fates.get(record).copied().filter(|fate| fate.sent)
    }

    /// The outages that last at the judged instant, by partition.
    pub fn open_outages(&self) -> &[WriteOutage] {
        &self.outages[self.outages.partition_point(|outage| outage.until.is_some())..]
    }

    pub fn harms_of(&self, record: RecordId) -> impl Iterator<Item = &Harm> {
        self.harms.iter().filter(move |harm| harm.record == record)
    }

    /// The harms behind a count. Records that have only just begun to wait for the followers are
    /// left out, since that is how `acks=1` works.
    pub fn notable_harms(&self, plan: &Plan, count: Count) -> impl Iterator<Item = &Harm> {
        let moment = Span::seconds(5) + plan.longest_hop() * 4;
        let is_awaited = |harm: &Harm| harm.cause == Cause::AwaitingReplication;
        let is_held_up = count == Count::Stranded
            && self.harms.iter().any(|harm| is_awaited(harm) && self.at - harm.at > moment);
        self.harms.iter().filter(move |it| it.count == count && (is_held_up || !is_awaited(it)))
    }

    pub fn times_processed(&self, group: GroupId, record: RecordId) -> u32 {
        self.handled[group.index()].get(record).map_or(0, |handling| handling.finished)
    }

    /// Whether the group set the record aside, and never processed it.
    pub fn is_dead_lettered(&self, group: GroupId, record: RecordId) -> bool {
        self.handled[group.index()]
            .get(record)
            .is_some_and(|it| it.is_set_aside && it.finished == 0)
    }

    /// How many different records there are among these.
    pub fn distinct(&self, records: impl Iterator<Item = RecordId>) -> usize {
        let mut seen = PerRecord::<bool>::like(&self.fates);
        records.filter(|&record| !std::mem::replace(seen.entry(record), true)).count()
    }

    /// The distinct records behind a count, in order. No `group` means any group.
    pub fn records(&self, count: Count, group: Option<GroupId>) -> Vec<RecordId> {
        let wanted = |other: GroupId| group.is_none_or(|group| group == other);
        let groups = || (0..self.handled.len() as u16).map(GroupId).filter(|&id| wanted(id));
        let mut listed = PerRecord::<bool>::like(&self.fates);
        let harms = self.harms.iter().filter(|harm| harm.count == count);
        for harm in harms.filter(|harm| harm.group.is_none_or(wanted)) {
            *listed.entry(harm.record) = true;
        }
        if count == Count::BeforeStart {
            let records = groups().flat_map(|group| &self.before_start[group.index()]);
            records.for_each(|&record| *listed.entry(record) = true);
        }
        let counts = |&(record, fate): &(RecordId, &Fate)| match count {
            Count::Processed => groups().any(|group| self.times_processed(group, record) > 0),
            _ => fate.counts_as(count) || listed.get(record) == Some(&true),
        };
        self.fates.iter().filter(counts).map(|(record, _)| record).collect()
    }
}

impl Fate {
    /// For the counts that a fate alone decides, harms aside.
    pub(crate) fn counts_as(&self, count: Count) -> bool {
        self.sent
            && match count {
                Count::Sent => true,
                Count::Acked => self.outcome == Outcome::Acked,
                Count::Failed => matches!(self.outcome, Outcome::Failed(_)),
                Count::Unsettled => self.outcome == Outcome::Unsettled,
                Count::Expired => self.storage == Storage::Expired,
                Count::Compacted => self.storage == Storage::Compacted,
                _ => false,
            }
    }
}
