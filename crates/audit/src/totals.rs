//! Adds up a judgement's fates and harms into the report.

use highwater_history::{ErrorCode, RecordId};
use highwater_scenario::{GroupId, Span};

use crate::judge::Judge;
use crate::ledger::PerRecord;
use crate::partition::PartitionBook;
use crate::{Backlog, Cause, Count, Downtime, GroupReport, Invariant, PartitionReport, Report};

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
            operations: audit.operations.list(&audit.plan, audit.now, |it| audit.book(it)),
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
