//! The report: the counts of a run and the state that it ended in. `docs/report.md` defines them.

use highwater_history::{ErrorCode, Leadership, Offset};
use highwater_scenario::{BrokerId, Partition, Span};

use crate::{Cause, Count, Downtime, Operation, Price, Violation};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Report {
    pub digest: u64,
    /// Events simulated, filled in by whoever ran the simulation.
    pub events: u64,
    pub sent: u64,
    pub acked: u64,
    pub failed: u64,
    pub unsettled: u64,
    pub lost: u64,
    pub stranded: u64,
    pub expired: u64,
    pub compacted: u64,
    pub failed_but_written: u64,
    pub duplicated: u64,
    pub reordered: u64,
    /// Those that occurred, and how often.
    pub errors: Vec<(ErrorCode, u64)>,
    /// Those that occurred, and how many records each harmed.
    pub causes: Vec<(Cause, u64)>,
    /// By `GroupId`.
    pub groups: Vec<GroupReport>,
    pub partitions: Vec<PartitionReport>,
    /// In order of their starts.
    pub outages: Vec<Downtime>,
    /// Those that have ended, and then those that last.
    pub operations: Vec<Operation>,
    pub price: Price,
    pub violations: Vec<Violation>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct GroupReport {
    pub processed: u64,
    pub reprocessed: u64,
    pub skipped: u64,
    pub before_start: u64,
    pub phantom: u64,
    pub out_of_order: u64,
    /// Keys of compacted topics whose last record it has skipped, and which it so has wrong.
    pub stale_keys: u64,
    /// Records that it set aside after its handler threw, and never processed.
    pub dead_lettered: u64,
    /// The time in which it could not read at least one of its partitions.
    pub unavailable: Span,
    pub lag: u64,
    /// The part of `lag` that is overdue, by cause.
    pub behind: Vec<(Cause, u64)>,
    pub rebalances: u64,
    pub committed: Vec<(Partition, Offset)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PartitionReport {
    pub partition: Partition,
    /// The controller's view.
    pub state: Leadership,
    /// During a reassignment: the replicas that are new, and those that are to go.
    pub adding: Vec<BrokerId>,
    pub removing: Vec<BrokerId>,
    pub high_watermark: Offset,
    pub log_start: Offset,
    pub log_end: Vec<(BrokerId, Offset)>,
}

impl Report {
    /// Of the report's format.
    pub const VERSION: u64 = 1;

    /// A group's count is summed over the groups.
    pub fn count(&self, count: Count) -> u64 {
        match count {
            Count::Sent => self.sent,
            Count::Acked => self.acked,
            Count::Failed => self.failed,
            Count::Unsettled => self.unsettled,
            Count::Lost => self.lost,
            Count::Stranded => self.stranded,
            Count::Expired => self.expired,
            Count::Compacted => self.compacted,
            Count::FailedButWritten => self.failed_but_written,
            Count::Duplicated => self.duplicated,
            Count::Reordered => self.reordered,
            _ => self.groups.iter().map(|group| group.count(count)).sum(),
        }
    }
}

impl GroupReport {
    /// 0 for a count that is not kept per group.
    pub fn count(&self, count: Count) -> u64 {
        match count {
            Count::Processed => self.processed,
            Count::Reprocessed => self.reprocessed,
            Count::Skipped => self.skipped,
            Count::BeforeStart => self.before_start,
            Count::Phantom => self.phantom,
            Count::OutOfOrder => self.out_of_order,
            _ => 0,
        }
    }
}
