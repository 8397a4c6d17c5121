//! Counts a run's records a second time, without the audit: from what the applications were told,
//! and from the logs that the brokers hold at the end.

use std::collections::{BTreeMap, BTreeSet};

use highwater_audit::{Count, Judgement};
use highwater_history::{Entry, Fact, Offset, RecordId, RecordSource};
use highwater_replay::Run;
use highwater_scenario::{BrokerId, GroupId, Partition};

/// What has been seen of the run so far.
#[derive(Default)]
pub struct Recount {
    /// The last thing that each record's sender was told: `Acked`, `Failed` or `Unsettled`.
    told: BTreeMap<RecordId, Count>,
    /// For each record that a handler wrote, the one that it was handling.
    inputs: BTreeMap<RecordId, RecordId>,
    retention_has_deleted: bool,
}

/// What the leaders hold, leaving out aborted transactions.
#[derive(Default)]
struct Logs {
    /// How many committed copies each record has. It is 0 while its transaction is open.
    copies: BTreeMap<RecordId, usize>,
    /// Compaction has left a gap where a copy of these was.
    gaps: BTreeSet<RecordId>,
    reordered: BTreeSet<RecordId>,
}

impl Recount {
    pub fn observe(&mut self, fact: &Fact) {
        match *fact {
            Fact::Sent { record, input, .. } => {
                self.told.insert(record, Count::Unsettled);
                self.inputs.extend(input.map(|input| (record, input)));
            }
            Fact::Acked { record, .. } => drop(self.told.insert(record, Count::Acked)),
            Fact::Failed { record, .. } => drop(self.told.insert(record, Count::Failed)),
            Fact::LogStartMoved { .. } => self.retention_has_deleted = true,
            _ => {}
        }
    }

    /// Says where the audit counts otherwise. The cluster must have caught up.
    pub fn compare(&self, run: &Run, judgement: &Judgement) -> Result<(), String> {
        let logs = Logs::read(run, judgement)?;
        let told = |count| self.told.iter().filter(move |it| *it.1 == count).map(|it| it.0);
        let is_written = |record: &&RecordId| logs.copies.get(record).is_some_and(|it| *it > 0);

        // The logs cannot say why a record is absent, so the audit's excuses are checked first.
        let [expired, compacted] = [Count::Expired, Count::Compacted]
            .map(|count| BTreeSet::from_iter(judgement.records(count, None)));
        let is_absent = |record: &&RecordId| !logs.copies.contains_key(record);
        let valid_expired = expired.iter().filter(is_absent).filter(|_| self.retention_has_deleted);
        // Retention deletes the gaps too.
        let has_gap = |record: &&RecordId| logs.gaps.contains(record) || self.retention_has_deleted;
        let valid_compacted = compacted.iter().filter(is_absent).filter(has_gap);
        let lost = told(Count::Acked)
            .filter(is_absent)
            .filter(|record| !expired.contains(record) && !compacted.contains(record));

        let extra_copies: usize = logs.copies.values().map(|it| it.saturating_sub(1)).sum();
        let outputs = self.inputs.iter().filter(|(output, _)| is_written(output));
        let answers: Vec<_> =
            outputs.map(|(output, input)| (group_of(run, output), input)).collect();
        let extra_outputs = answers.len() - BTreeSet::from_iter(&answers).len();

        let mut counts = vec![
            (Count::Sent, self.told.len()),
            (Count::Acked, told(Count::Acked).count()),
            (Count::Failed, told(Count::Failed).count()),
            (Count::Unsettled, told(Count::Unsettled).count()),
            (Count::Expired, valid_expired.count()),
            (Count::Compacted, valid_compacted.count()),
            (Count::Lost, lost.count()),
            (Count::FailedButWritten, told(Count::Failed).filter(is_written).count()),
            (Count::Duplicated, extra_copies + extra_outputs),
        ];
        // The audit remembers the order of what retention has deleted, and the logs do not.
        if !self.retention_has_deleted {
            counts.push((Count::Reordered, logs.reordered.len()));
        }
        for (count, recounted) in counts {
            let reported = judgement.report.count(count);
            if reported != recounted as u64 {
                return Err(format!("{count:?} is {reported}, but a recount gives {recounted}"));
            }
        }
        Ok(())
    }
}

fn group_of(run: &Run, output: &RecordId) -> Option<GroupId> {
    let RecordSource::Consumer(consumer) = output.source else { return None };
    Some(run.plan().consumers[consumer.index()].group)
}

impl Logs {
    fn read(run: &Run, judgement: &Judgement) -> Result<Self, String> {
        let mut logs = Self::default();
        for view in run.world().snapshot().partitions {
            let name = run.plan().partition_name(view.partition);
            let leader = view.replicas.iter().find(|it| Some(it.broker) == view.state.leader);
            let leader = leader.ok_or(format!("{name} has no leader"))?;
            let held = (leader.log_start, leader.high_watermark);
            let mut reports = judgement.report.partitions.iter();
            let report = reports.find(|it| it.partition == view.partition);
            let reported = report.map(|it| (it.log_start, it.high_watermark));
            if reported != Some(held) {
                return Err(format!("{name} is said to span {reported:?}, but spans {held:?}"));
            }
            logs.add(run, leader.broker, view.partition, leader.log_end);
        }
        Ok(logs)
    }

    fn add(&mut self, run: &Run, leader: BrokerId, partition: Partition, end: Offset) {
        // A transaction's marker follows its records, so the log is read backwards.
        let (mut commits, mut kept) = (BTreeMap::new(), Vec::new());
        for cell in run.world().cells(leader, partition, Offset(0)..end).into_iter().rev() {
            match cell.entry {
                Entry::Marker { pid, commit } => drop(commits.insert(pid, commit)),
                Entry::Record { record, transaction } => {
                    let commit = transaction.map_or(Some(true), |pid| commits.get(&pid).copied());
                    if commit == Some(false) {
                        continue;
                    }
                    kept.push(record);
                    if cell.compacted {
                        self.gaps.insert(record);
                    } else {
                        *self.copies.entry(record).or_default() += usize::from(commit.is_some());
                    }
                }
                Entry::Internal => {}
            }
        }
        let (mut seen, mut latest) = (BTreeSet::new(), BTreeMap::new());
        for record in kept.into_iter().rev().filter(|record| seen.insert(*record)) {
            let latest = latest.entry(record.source).or_insert(record.index);
            self.reordered.extend((record.index < *latest).then_some(record));
            *latest = record.index.max(*latest);
        }
    }
}
