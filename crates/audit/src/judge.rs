//! Goes through the books: where each record is now, and which ones came to harm in the log.

use highwater_history::{ErrorCode, Offset, RecordId, RecordSource};
use highwater_scenario::{GroupId, Node, Partition, Setting};

use crate::availability::required_isr;
use crate::keys::KeyHistory;
use crate::ledger::{Blame, Expiry, Outcome, PerRecord, Record};
use crate::log::{Log, TransactionStatus};
use crate::partition::{PartitionBook, Replica};
use crate::{Audit, Cause, Count, Downtime, Fate, Harm, Judgement, Report, Storage};

/// A judgement in the making.
pub(crate) struct Judge<'a> {
    pub audit: &'a Audit,
    pub fates: PerRecord<Fate>,
    /// Those of no group, and then each group's in turn.
    pub harms: Vec<Harm>,
    /// Of the compacted topics.
    pub keys: Vec<(Partition, &'a Log, KeyHistory)>,
    /// By group.
    pub stale_keys: Vec<u64>,
    pub dead_lettered: Vec<u64>,
}

impl Audit {
    pub fn report(&self) -> Report {
        self.judge().report
    }

    /// Takes time in proportion to the records sent.
    pub fn judge(&self) -> Judgement {
        let mut judge = Judge {
            audit: self,
            fates: PerRecord::new(&self.plan),
            harms: Vec::new(),
            keys: self.key_histories(),
            stale_keys: Vec::new(),
            dead_lettered: Vec::new(),
        };
        self.user_books().for_each(|book| judge.read_partition(book));
        judge.find_returned_keys();
        for (id, record) in self.ledger.iter().filter(|(_, record)| record.sends > 0) {
            judge.settle(id, record);
        }
        judge.repeated_outputs();
        let groups = (0..self.groups.len() as u16).map(GroupId);
        let before_start: Vec<_> = groups.clone().map(|group| judge.group(group)).collect();
        let backlogs: Vec<_> = groups.flat_map(|group| self.backlogs(group)).collect();
        let (outages, downtimes) = self.availability.outages();
        let writes = downtimes.iter().filter(|outage| outage.group.is_none());
        let unavailable = Downtime::total(writes, self.now);
        Judgement {
            at: self.now,
            report: judge.report(&before_start, &backlogs, downtimes, unavailable),
            harms: judge.harms,
            outages,
            backlogs,
            has_controller: self.availability.has_controller(),
            absences: self.absences.0.clone(),
            overdue_writes: self.overdue_writes(),
            fates: judge.fates,
            handled: self.groups.iter().map(|group| group.handled.clone()).collect(),
            before_start,
        }
    }
}

impl Judge<'_> {
    /// The leader's log counts. With no leader the best that is left does, and what any other adds.
    fn read_partition(&mut self, book: &PartitionBook) {
        let serving = book.serving(&self.audit.processes);
        if let Some(main) = book.reference(&self.audit.processes) {
            self.read_log(book, main, serving.map_or(Offset(0), |_| book.high_watermark));
        }
        for other in book.members().filter(|_| serving.is_none()) {
            for (offset, record, status) in other.log.records(other.log.start..other.log.end()) {
                let fate = self.fates.entry(record);
                if fate.storage == Storage::Nowhere && !other.log.is_gap(offset) {
                    fate.found(book.partition, offset, status, Storage::Unreadable);
                }
            }
        }
    }

    fn read_log(&mut self, book: &PartitionBook, replica: &Replica, readable_below: Offset) {
        // By source: the latest of its records met so far.
        let mut latest = PerRecord::<u32>::new(&self.audit.plan);
        for (offset, id, status) in replica.log.records(replica.log.remembered()) {
            let fate = self.fates.entry(id);
            if replica.log.is_gap(offset) {
                let has_key = self.audit.key(id).is_some();
                fate.compacted(book.partition, offset, status, has_key);
            } else if offset >= replica.log.start {
                let storage =
                    if offset < readable_below { Storage::Readable } else { Storage::Unreadable };
                fate.found(book.partition, offset, status, storage);
            }
            if status == TransactionStatus::Aborted
                || fate.ordered_in.replace(book.partition) == Some(book.partition)
            {
                continue;
            }
            fate.first.get_or_insert(offset);
            let latest = latest.entry(RecordId { index: 0, ..id });
            if id.index >= *latest {
                *latest = id.index;
            } else if let Some(record) = self.audit.ledger.get(id).filter(|_| !fate.is_reordered) {
                fate.is_reordered = true;
                let resent = record.sends > 1;
                let cause = if resent { Cause::ResendOvertaken } else { Cause::RetryOvertaken };
                let harm = harm(id, record, Count::Reordered, cause);
                self.harms.push(Harm { place: Some((book.partition, offset)), ..harm });
            }
        }
    }

    /// A tombstone counts as lost when the log has the key's old value in its place.
    fn find_returned_keys(&mut self) {
        for (_, _, key) in
            self.keys.iter().filter(|(_, log, key)| key.has_come_back(self.audit, log))
        {
            self.fates.entry(key.last().1).storage = Storage::Nowhere;
        }
    }

    fn settle(&mut self, id: RecordId, record: &Record) {
        let audit = self.audit;
        let fate = self.fates.entry(id);
        (fate.sent, fate.outcome) = (true, record.outcome);
        fate.place = fate.place.or(record.place());
        fate.storage = fate.storage.max(match record.expired {
            Some(Expiry::Live) => Storage::Expired,
            Some(Expiry::Aborted) => Storage::Aborted,
            None if audit.on_the_wire(record) => Storage::OnTheWire,
            None => Storage::Nowhere,
        });
        let fate = *fate;
        let mut add = |count, cause, times| {
            self.harms.push(Harm { times, place: fate.place, ..harm(id, record, count, cause) });
        };
        if fate.copies > 1 {
            let resent = record.sends > 1;
            let cause = if resent { Cause::ApplicationResend } else { Cause::ProducerRetry };
            add(Count::Duplicated, cause, fate.copies - 1);
        }
        if record.expired_early && fate.storage == Storage::Expired {
            add(Count::Expired, Cause::OldTimestamps, 1);
        }
        match (record.outcome, fate.place) {
            (Outcome::Acked, Some((partition, _))) if fate.storage == Storage::Unreadable => {
                add(Count::Stranded, audit.why_unreadable(partition), 1);
            }
            (Outcome::Failed(error), _) if fate.copies > 0 => {
                use ErrorCode::{NetworkException, RequestTimedOut, Timeout};
                let unanswered = matches!(error, Timeout | RequestTimedOut | NetworkException);
                let cause =
                    if unanswered { Cause::UnansweredWrite } else { Cause::ErrorAfterAppend };
                add(Count::FailedButWritten, cause, 1);
            }
            _ if fate.is_lost() => {
                let Blame { cause, broker, at } = audit.why_missing(record, fate.storage);
                let node = broker.map(Node::Broker);
                let book = record.partition.and_then(|partition| audit.book(partition));
                let heir = book.and_then(|book| book.succession_from(at)).map(|it| it.heir);
                let heir = heir.filter(|&heir| cause == Cause::LeaderDied && Some(heir) != broker);
                self.harms.push(Harm { at, node, heir, ..harm(id, record, Count::Lost, cause) });
            }
            _ => {}
        }
        let unacked = match record.outcome {
            Outcome::Acked => None,
            Outcome::Failed(_) => record.failure.map(|it| (Count::Failed, it, record.settled_at)),
            Outcome::Unsettled => (audit
                .exit_after(id.source, record.sent_at.max(record.settled_at)))
            .map(|at| (Count::Unsettled, Cause::SenderExited, at)),
        };
        if let Some((count, cause, at)) = unacked {
            self.harms.push(Harm { at, ..harm(id, record, count, cause) });
        }
    }

    /// A group's second output of one input is a duplicate, though it is a record of its own.
    fn repeated_outputs(&mut self) {
        let Audit { plan, ledger, .. } = self.audit;
        let mut answered = vec![PerRecord::<bool>::new(plan); plan.groups.len()];
        for (source, records) in ledger.sources() {
            let RecordSource::Consumer(consumer) = source else { continue };
            let answered = &mut answered[plan.consumers[consumer.index()].group.index()];
            for (id, record) in (0..).map(|index| RecordId { source, index }).zip(records.iter()) {
                let written = self.fates.get(id).is_some_and(|fate| fate.copies > 0);
                if let Some(input) = record.input.filter(|_| written)
                    && std::mem::replace(answered.entry(input), true)
                {
                    let harm = harm(id, record, Count::Duplicated, Cause::ReprocessedInput);
                    self.harms.push(Harm { node: Some(Node::Consumer(consumer)), ..harm });
                }
            }
        }
    }
}

impl Fate {
    /// Nothing supersedes a record with no key, so the cleaner that drops one loses it.
    fn compacted(
        &mut self,
        partition: Partition,
        offset: Offset,
        status: TransactionStatus,
        has_key: bool,
    ) {
        let storage = match status {
            TransactionStatus::Aborted => Storage::Aborted,
            _ if has_key => Storage::Compacted,
            _ => Storage::Nowhere,
        };
        if storage >= self.storage {
            (self.storage, self.place) = (storage, Some((partition, offset)));
        }
    }

    fn found(
        &mut self,
        partition: Partition,
        offset: Offset,
        status: TransactionStatus,
        at: Storage,
    ) {
        let aborted = status == TransactionStatus::Aborted;
        if !aborted || self.storage <= Storage::Aborted {
            self.place = Some((partition, offset));
        }
        self.storage = self.storage.max(if aborted { Storage::Aborted } else { at });
        self.copies += u32::from(status == TransactionStatus::Live);
    }
}

/// A harm that dates from when the record was last written, by the broker that wrote it.
fn harm(id: RecordId, record: &Record, count: Count, cause: Cause) -> Harm {
    let at = record.written_at();
    let (node, place) = (record.broker.map(Node::Broker), record.place());
    Harm { record: id, count, cause, group: None, times: 1, at, node, heir: None, place }
}

impl Audit {
    fn on_the_wire(&self, record: &Record) -> bool {
        // Twice the latency is above any jitter.
        let usually = record.settled_at + self.plan.latency * 2;
        let arrives_by = || self.slowed.iter().fold(usually, |at, &(_, by)| at + by);
        record.acked_blind && record.stored.is_none() && self.now < arrives_by()
    }

    fn why_unreadable(&self, partition: Partition) -> Cause {
        let cause = match self.served(partition) {
            None => Cause::NoLeader,
            Some(book) if self.is_short(book) && self.plan.rules.strict_min_isr => {
                Cause::BelowMinIsr
            }
            Some(_) => return Cause::AwaitingReplication,
        };
        self.availability.root_cause(partition).unwrap_or(cause)
    }

    /// The partition's book, if it has a working leader.
    pub(crate) fn served(&self, partition: Partition) -> Option<&PartitionBook> {
        self.book(partition).filter(|book| book.serving(&self.processes).is_some())
    }

    pub(crate) fn is_short(&self, book: &PartitionBook) -> bool {
        let min_isr = self.config.topic(book.partition.topic).number(Setting::MinInsyncReplicas);
        (book.state.isr.len() as u64) < required_isr(&self.plan, book.members().count(), min_isr)
    }

    pub(crate) fn why_missing(&self, record: &Record, storage: Storage) -> Blame {
        let plain = |cause| Blame { cause, broker: record.broker, at: record.settled_at };
        if let Some(blame) = record.blame {
            blame
        } else if storage == Storage::Aborted {
            plain(Cause::CommitUndone)
        } else if record.compacted && record.key.is_none() {
            plain(Cause::CompactedWithoutKey)
        } else if record.compacted {
            plain(Cause::DeletedKeyReturned)
        } else if record.acked_blind && record.stored.is_none() {
            plain(Cause::NeverStored)
        } else if record.acked_as_repeat {
            plain(Cause::SequenceReused)
        } else {
            let book = record.partition.and_then(|partition| self.book(partition));
            let succession = book.and_then(|book| book.succession_around(record.sent_at));
            succession.unwrap_or(plain(Cause::Unexplained))
        }
    }
}
