//! Why consumers repeat, drop and reorder records, worked out as each thing happens.

use highwater_history::{Abandonment, Move, Offset, RecordId, RecordSource};
use highwater_scenario::library::AutoCommit;
use highwater_scenario::{Commit, ConsumerId, GroupId, OnError, Outage, Partition};

use crate::group::{Finish, GroupBook, Jump, Mishap, Newest};
use crate::log::TransactionStatus;
use crate::members::Member;
use crate::{Audit, Cause, Invariant};

impl Audit {
    /// The records that the group's members have been given and have yet to finish.
    pub fn in_hand(&self, group: GroupId) -> impl Iterator<Item = RecordId> {
        self.groups[group.index()].members.iter().flat_map(|member| member.in_hand.iter().copied())
    }

    /// The records finished again or out of order, over all groups. Each will be a harm.
    pub fn misreadings(&self) -> u64 {
        self.groups.iter().map(|group| group.repeated + group.out_of_order.len() as u64).sum()
    }

    pub(crate) fn consumer_exits(&mut self, consumer: ConsumerId) {
        if self.plan.consumers[consumer.index()].driver.on_error == OnError::Close {
            self.group_of(consumer).stopping(consumer);
        }
    }

    pub(crate) fn consumer_down(&mut self, consumer: ConsumerId, how: Outage) {
        self.exits.push((self.now, RecordSource::Consumer(consumer)));
        let mishap = self.mishap(consumer, self.committed_early(consumer));
        let group = self.group_of(consumer);
        let cause = match how {
            Outage::Stop => group.blame_commit_or(consumer, Cause::ClosedBeforeCommit),
            _ => Cause::CrashBeforeCommit,
        };
        group.release_all(consumer, cause);
        let Member { in_hand, .. } = std::mem::take(&mut group.members[consumer]);
        for record in in_hand {
            group.drop_unfinished(record, mishap);
        }
    }

    pub(crate) fn positioned(
        &mut self,
        consumer: ConsumerId,
        partition: Partition,
        offset: Offset,
        why: Move,
    ) {
        let at = self.now;
        let book = self.book(partition);
        let log_start = book.map_or(Offset(0), |book| book.log_start());
        let created_at = book.map(|book| book.created_at);
        // It seeks only after an abort, which the coordinator may never have heard of.
        let aborted = self.plan.consumers[consumer.index()].driver.commit == Commit::Transaction;
        let group = self.group_of(consumer);
        let tenure = group.tenure(consumer, partition) as usize;
        group.move_position(consumer, partition, offset);
        let is_new = created_at > Some(*group.joined_at.get_or_insert(at));
        let cursor = group.cursor_mut(partition);
        let is_first = cursor.first_position.is_none();
        cursor.first_position.get_or_insert((offset, at));

        let (skips, repeats) = match why {
            Move::Committed => (None, cursor.forgotten),
            Move::NoOffset(_) if is_first && is_new => (Some(Cause::LatestOnNewPartition), None),
            Move::NoOffset(_) => {
                (cursor.forgotten.or(Some(Cause::ResetToLatest)), cursor.forgotten)
            }
            Move::OutOfRange(_) => (Some(Cause::ResetToLatest), Some(Cause::ResetToEarliest)),
            Move::Seek if aborted => (None, Some(Cause::AbortedTransaction)),
            Move::Seek => (None, Some(Cause::RetriedBatch)),
            Move::Truncated | Move::PastUnreadable => return,
        };
        if let Some(cause) = skips {
            cursor.jumps.push(Jump {
                to: offset,
                log_start,
                committed: cursor.furthest_commit,
                mishap: Mishap { cause, consumer, at },
            });
        }
        group.tenures[tenure].rewound = repeats;
    }

    pub(crate) fn abandoned(&mut self, consumer: ConsumerId, record: RecordId, why: Abandonment) {
        let swallows = matches!(
            self.plan.consumers[consumer.index()].driver.on_error,
            OnError::Skip | OnError::SkipBatch
        );
        let has_thrown = self.group_of(consumer).members[consumer].throwing;
        let cause = match why {
            Abandonment::HandlerThrew if swallows => Cause::SwallowedException,
            Abandonment::BatchDropped if swallows && has_thrown => Cause::SwallowedException,
            Abandonment::CommitFailed => Cause::CommitBeforeProcessing,
            _ => self.committed_early(consumer),
        };
        let mishap = self.mishap(consumer, cause);
        let (now, partition) = (self.now, self.ledger.get(record).and_then(|it| it.partition));
        let group = self.group_of(consumer);
        let is_over = matches!(why, Abandonment::AlreadyDone | Abandonment::DeadLettered);
        group.handled.entry(record).is_set_aside |= why == Abandonment::DeadLettered;
        if let Some(partition) = partition.filter(|_| is_over) {
            group.went_over(consumer, partition, now);
        }
        group.members[consumer].throwing |= why == Abandonment::HandlerThrew;
        group.let_go(consumer, record);
        group.drop_unfinished(record, mishap);
    }

    #[inline]
    pub(crate) fn processed(
        &mut self,
        consumer: ConsumerId,
        partition: Partition,
        offset: Offset,
        record: RecordId,
    ) {
        let now = self.now;
        let group = self.group_of(consumer);
        let finish = Finish { offset, tenure: group.tenure(consumer, partition) };
        let was_in_hand = group.let_go(consumer, record);
        let had_delivery = group.members[consumer].had_delivery;
        if !had_delivery {
            group.move_position(consumer, partition, offset + 1);
        }
        let handling = group.handled.entry(record);
        handling.finished += 1;
        group.repeated += u64::from(handling.finished == 2);
        handling.mishap = None;
        match handling.last.replace(finish) {
            None => {
                group.progress(consumer, partition, now);
                group.members[consumer].throwing = false;
                self.check_order(consumer, record, partition, offset);
            }
            Some(earlier) => {
                group.went_over(consumer, partition, now);
                let cause = match earlier.offset != offset
                    && self.is_aborted(partition, earlier.offset, record)
                {
                    true => Cause::ReadUncommitted,
                    false => self.repeated(consumer, earlier, finish),
                };
                let mishap = self.mishap(consumer, cause);
                self.group_of(consumer).handled.entry(record).mishap = Some(mishap);
            }
        }
        let (holds, invariant) =
            (was_in_hand || !had_delivery, Invariant::ProcessesWhatWasDelivered);
        self.violations.require(holds, invariant, self.now, Some(partition));
    }

    fn repeated(&self, consumer: ConsumerId, earlier: Finish, again: Finish) -> Cause {
        let spec = &self.plan.consumers[consumer.index()];
        let tenures = &self.groups[spec.group.index()].tenures;
        // An evicted member can finish a record after its successor did.
        let older = tenures[earlier.tenure.min(again.tenure) as usize];
        let newer = tenures[earlier.tenure.max(again.tenure) as usize];
        match newer.rewound {
            _ if earlier.offset != again.offset => Cause::DuplicateInLog,
            Some(cause) if earlier.tenure == again.tenure => cause,
            Some(cause @ (Cause::OffsetsLost | Cause::OffsetsExpired | Cause::ResetToEarliest)) => {
                cause
            }
            _ if !self.plan.commits(consumer, &self.config) => Cause::NeverCommits,
            _ => older.ended.unwrap_or_else(|| {
                let [old, new] = [older, newer]
                    .map(|it| self.plan.consumers[it.consumer.index()].instance_id.as_ref());
                let is_twin = older.consumer != newer.consumer && old.is_some() && old == new;
                if is_twin { Cause::StaticTakeover } else { Cause::Rebalance }
            }),
        }
    }

    fn is_aborted(&self, partition: Partition, offset: Offset, record: RecordId) -> bool {
        let leader = self.book(partition).and_then(|book| book.reference(&self.processes));
        let copy = leader.and_then(|leader| leader.log.records(offset..offset + 1).next());
        copy == Some((offset, record, TransactionStatus::Aborted))
    }

    #[inline]
    fn check_order(&mut self, by: ConsumerId, id: RecordId, partition: Partition, offset: Offset) {
        let Some(record) = self.ledger.get(id) else { return };
        let (Some(key), resent) = (record.key, record.sends > 1) else { return };
        let slot = RecordId { source: id.source, index: self.plan.key_slot(key) };
        let newest = self.group_of(by).newest.entry(slot);
        let Some(later) = newest.filter(|newest| newest.index > id.index) else {
            *newest = Some(Newest { index: id.index, partition, offset });
            return;
        };
        let first_count = self.plan.topic(partition.topic).partitions;
        let grew = self.book(Partition { index: first_count, ..partition }).is_some();
        let cause = match later.partition == partition {
            false if grew => Cause::AddedPartitions,
            false => Cause::KeyAcrossPartitions,
            true if later.offset < offset && resent => Cause::ResendOvertaken,
            true if later.offset < offset => Cause::RetryOvertaken,
            true if self.plan.consumers[by.index()].threads > 1 => Cause::WorkerThreads,
            true => Cause::LateDelivery,
        };
        let mishap = self.mishap(by, cause);
        self.group_of(by).out_of_order.push((id, mishap));
    }

    /// How this consumer's way of committing can pass a record that it never finishes.
    pub(crate) fn committed_early(&self, consumer: ConsumerId) -> Cause {
        let spec = &self.plan.consumers[consumer.index()];
        let settings = self.config.consumer(consumer);
        let reads_and_commits =
            spec.rules.auto_commit_with(settings) == Some(AutoCommit::BeforeHandler);
        if spec.driver.commit == Commit::Before || reads_and_commits {
            Cause::CommitBeforeProcessing
        } else if spec.threads > 0 {
            Cause::CommitAheadOfThreads
        } else if spec.rules.commits_records_in_hand(settings) {
            Cause::OffsetStoredEarly
        } else if self.groups[spec.group.index()].members[consumer].closing
            || spec.driver.on_error == OnError::Close
        {
            Cause::ClosedMidBatch
        } else {
            Cause::Unexplained
        }
    }

    fn mishap(&self, consumer: ConsumerId, cause: Cause) -> Mishap {
        Mishap { cause, consumer, at: self.now }
    }
}

impl GroupBook {
    fn drop_unfinished(&mut self, record: RecordId, mishap: Mishap) {
        let handling = self.handled.entry(record);
        // A member that dies holding a record is harmless by itself; keep any better reason.
        if handling.finished == 0 && mishap.cause != Cause::Unexplained {
            handling.mishap = Some(mishap);
        }
    }
}
