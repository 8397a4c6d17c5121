//! The report: the counts of a run and the state that it ended in. `docs/report.md` defines them.

use highwater_history::{ErrorCode, Leadership, Offset, RecordId};
use highwater_scenario::{BrokerId, GroupId, Partition, Span};

use crate::judge::Judge;
use crate::ledger::PerRecord;
use crate::partition::PartitionBook;
use crate::{Backlog, Cause, Count, Downtime, Invariant, Operation, Price, Violation};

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

impl Judge<'_> {
    pub(crate) fn report(
        &self,
        before_start: &[Vec<RecordId>],
        backlogs: &[Backlog],
        outages: Vec<Downtime>,
        unavailable: Span,
    ) -> Report {
        let audit = self.audit;
        use Count::{Acked, Compacted, Expired, Failed, Sent, Unsettled};
        let kinds = [Sent, Acked, Failed, Unsettled, Expired, Compacted];
        let mut totals = [0; 6];
        for (_, fate) in self.fates.iter() {
            for (total, count) in totals.iter_mut().zip(kinds) {
                *total += u64::from(fate.counts_as(count));
            }
        }
        let [sent, acked, failed, unsettled, expired, compacted] = totals;
        let mut violations = audit.violations.clone();
        if let Some(harm) = self.harms.iter().find(|harm| harm.cause == Cause::Unexplained) {
            let partition = harm.place.map(|(partition, _)| partition);
            violations.require(false, Invariant::HarmHasCause, harm.at, partition);
        }
        let groups = (0..).map(GroupId).zip(before_start);
        Report {
            digest: audit.digest(),
            events: 0,
            sent,
            acked,
            failed,
            unsettled,
            lost: self.harmed(Count::Lost, None),
            stranded: self.harmed(Count::Stranded, None),
            expired,
            compacted,
            failed_but_written: self.harmed(Count::FailedButWritten, None),
            duplicated: self.harmed(Count::Duplicated, None),
            reordered: self.harmed(Count::Reordered, None),
            errors: occurred(ErrorCode::ALL, &audit.errors),
            causes: self.causes(),
            groups: groups
                .map(|(group, early)| self.group_report(group, early.len(), backlogs, &outages))
                .collect(),
            partitions: audit.books().map(partition_report).collect(),
            outages,
            operations: audit.list_operations(),
            price: audit.price(failed, unavailable),
            violations: violations.0,
        }
    }

    fn harmed(&self, count: Count, group: Option<GroupId>) -> u64 {
        let from = self.harms.partition_point(|harm| harm.group < group);
        let of_group = self.harms[from..].iter().take_while(|harm| harm.group == group);
        let harms = of_group.filter(|harm| harm.count == count);
        harms.map(|harm| u64::from(harm.times)).sum()
    }

    /// A record that one cause harmed in two ways, or in two groups, counts once.
    fn causes(&self) -> Vec<(Cause, u64)> {
        const _: () = assert!(Cause::ALL.len() <= u128::BITS as usize);
        let mut counted = PerRecord::<u128>::like(&self.fates);
        let mut records = [0; Cause::ALL.len()];
        for harm in &self.harms {
            let (counted, bit) = (counted.entry(harm.record), 1 << harm.cause as u32);
            records[harm.cause as usize] += u64::from(*counted & bit == 0);
            *counted |= bit;
        }
        occurred(Cause::ALL, &records)
    }

    fn group_report(
        &self,
        id: GroupId,
        before_start: usize,
        backlogs: &[Backlog],
        outages: &[Downtime],
    ) -> GroupReport {
        let audit = self.audit;
        let group = &audit.groups[id.index()];
        let committed = |book: &PartitionBook| {
            audit.committed(id, book.partition).map(|offset| (book.partition, offset))
        };
        let mut behind = [0; Cause::ALL.len()];
        for backlog in backlogs.iter().filter(|it| it.group == id && it.is_overdue) {
            behind[backlog.cause as usize] += backlog.lag;
        }
        GroupReport {
            processed: group.handled.iter().filter(|(_, it)| it.finished > 0).count() as u64,
            reprocessed: self.harmed(Count::Reprocessed, Some(id)),
            skipped: self.harmed(Count::Skipped, Some(id)),
            before_start: before_start as u64,
            phantom: self.harmed(Count::Phantom, Some(id)),
            out_of_order: self.harmed(Count::OutOfOrder, Some(id)),
            stale_keys: self.stale_keys[id.index()],
            dead_lettered: self.dead_lettered[id.index()],
            unavailable: Downtime::total(
                outages.iter().filter(|it| it.group == Some(id)),
                audit.now,
            ),
            lag: audit.lag(id),
            behind: occurred(Cause::ALL, &behind),
            rebalances: group.rebalances,
            committed: audit.user_books().filter_map(committed).collect(),
        }
    }
}

fn occurred<T: Copy>(kinds: &[T], times: &[u64]) -> Vec<(T, u64)> {
    kinds.iter().copied().zip(times.iter().copied()).filter(|&(_, times)| times > 0).collect()
}

fn partition_report(book: &PartitionBook) -> PartitionReport {
    PartitionReport {
        partition: book.partition,
        state: book.state.clone(),
        adding: book.adding.clone(),
        removing: book.removing.clone(),
        high_watermark: book.high_watermark,
        log_start: book.log_start(),
        log_end: book.members().map(|replica| (replica.broker, replica.log.end())).collect(),
    }
}
