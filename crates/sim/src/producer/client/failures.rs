//! What a producer does with a batch that is refused, unanswered, overdue or cannot be sent.

use highwater_history::{ErrorCode, Fact};
use highwater_scenario::library::{Expiry, RetryOrder, Sequences, Unreachable};
use highwater_scenario::{BrokerId, Setting};

use super::ProducerClient;
use super::queue::ProducerBatch;
use crate::protocol::{BATCH_OVERHEAD, Records};
use crate::runtime::{Ctx, Timer};

impl ProducerClient {
    /// In a transaction every library aborts at a failure, and gets its new epoch from the
    /// coordinator.
    #[inline]
    pub(super) fn sequences(&self) -> Sequences {
        match self.transaction {
            Some(_) => Sequences::NewEpochAtGap,
            None => self.cluster.rules.sequences,
        }
    }

    /// Applies `delivery.timeout.ms`.
    #[inline]
    pub(super) fn expire_batches(&mut self, ctx: &mut Ctx) {
        let mut has_emptied = false;
        for place in 0..self.active.len() {
            let index = usize::from(self.active[place]);
            while let Some(batch) = self.take_overdue(ctx, index) {
                self.expire(ctx, index, batch);
            }
            if self.queues[index].take_gap() {
                self.new_epoch(index);
            }
            has_emptied |= self.queues[index].is_empty();
        }
        if has_emptied {
            self.active.retain(|&index| !self.queues[usize::from(index)].is_empty());
        }
    }

    #[inline]
    fn take_overdue(&mut self, ctx: &mut Ctx, index: usize) -> Option<ProducerBatch> {
        let timeout = self.cluster.settings.span(Setting::DeliveryTimeoutMs);
        let (sequences, expiry) = (self.sequences(), self.cluster.rules.expiry);
        let on_the_wire = matches!(expiry, Expiry::InFlight | Expiry::EachRecord);
        let mut is_overdue = |batch: &ProducerBatch| {
            expiry != Expiry::AtFailure
                && !(sequences == Sequences::NeverInDoubt && batch.sequence.is_some())
                && ctx.reached(batch.created + timeout, Timer::Delivery)
        };
        let queue = &mut self.queues[index];
        if on_the_wire && queue.in_flight.front().is_some_and(&mut is_overdue) {
            queue.in_flight.pop_front()
        } else if queue.waiting.front().is_some_and(is_overdue) {
            queue.waiting.pop_front()
        } else {
            None
        }
    }

    #[cold]
    fn expire(&mut self, ctx: &mut Ctx, index: usize, batch: ProducerBatch) {
        if self.sequences() == Sequences::NewEpochForAll {
            self.new_epoch(index);
        } else if batch.backoff.is_some() {
            let queue = &mut self.queues[index];
            queue.unresolved = queue.unresolved.max(batch.next_sequence());
        }
        ctx.note_error(ErrorCode::Timeout);
        self.give_up(ctx, index, batch, ErrorCode::Timeout);
        self.woken = true;
    }

    /// The connection to a broker has failed, with batches ready for it.
    pub(super) fn miss_leader(&mut self, ctx: &mut Ctx, broker: BrokerId) {
        self.fail_ready(ctx, Some(broker), ErrorCode::NetworkException);
    }

    #[inline]
    pub(super) fn miss_absent_leaders(&mut self, ctx: &mut Ctx) {
        if self.cluster.rules.unreachable != Unreachable::Waits {
            self.fail_ready(ctx, None, ErrorCode::LeaderNotAvailable);
        }
    }

    /// Counts an attempt against the batches that are ready for this leader, where the library does.
    fn fail_ready(&mut self, ctx: &mut Ctx, leader: Option<BrokerId>, error: ErrorCode) {
        let most = match self.cluster.rules.unreachable {
            Unreachable::Waits => return,
            Unreachable::FirstBatchRetries => 1,
            Unreachable::EveryBatchRetries => usize::MAX,
        };
        let linger = self.cluster.settings.span(Setting::LingerMs);
        for place in 0..self.active.len() {
            let index = usize::from(self.active[place]);
            let queue = &mut self.queues[index];
            if self.cluster.leader(queue.partition).map(|known| known.0) != leader {
                continue;
            }
            // The first batch's back-off is everyone's.
            let is_ready = queue.waiting.front().is_some_and(|first| {
                ctx.reached(first.backoff.unwrap_or(first.created + linger), Timer::Backoff)
            });
            let ready = if is_ready { queue.waiting.len().min(most) } else { 0 };
            let batches: Vec<_> = queue.waiting.drain(..ready).collect();
            for mut batch in batches {
                (batch.attempts, batch.capacity) = (batch.attempts.saturating_add(1), 0);
                self.retry_or_fail(ctx, index, batch, error);
            }
        }
    }

    #[cold]
    pub(super) fn retry_or_fail(
        &mut self,
        ctx: &mut Ctx,
        index: usize,
        mut batch: ProducerBatch,
        error: ErrorCode,
    ) {
        use ErrorCode::*;
        ctx.note_error(error);
        let (rules, sequences) = (self.cluster.rules, self.sequences());
        if error == MessageTooLarge && batch.records.len() > 1 && rules.splits_batches {
            return self.split(index, batch);
        }
        if sequences == Sequences::WindBack {
            self.queues[index].wind_back(&mut batch);
        }
        let is_free = match error {
            NotLeaderOrFollower | UnknownTopicOrPartition => rules.leader_change_is_free,
            NetworkException | RequestTimedOut | NotEnoughReplicasAfterAppend => {
                sequences == Sequences::NeverInDoubt && batch.sequence.is_some()
            }
            _ => false,
        };
        batch.free_attempts += u32::from(is_free && batch.free_attempts < batch.attempts);
        let spent = batch.attempts - batch.free_attempts;
        let settings = &self.cluster.settings;
        let is_too_old = rules.expiry == Expiry::AtFailure
            && ctx.now >= batch.created + settings.span(Setting::DeliveryTimeoutMs);
        let has_retries =
            !is_too_old && (is_free || u64::from(spent) <= settings.number(Setting::Retries));
        let is_gap = error == OutOfOrderSequenceNumber && self.is_gap(index, &batch);
        if is_gap && sequences == Sequences::NewEpochForAll {
            self.give_up(ctx, index, batch, error);
            return self.break_down(ctx, error);
        }
        let is_retriable = match error {
            OutOfOrderSequenceNumber => {
                sequences != Sequences::WindBack && !(is_gap && self.transaction.is_some())
            }
            LeaderNotAvailable => !rules.fails_without_leader,
            NotLeaderOrFollower | UnknownTopicOrPartition | NetworkException | RequestTimedOut => {
                true
            }
            NotEnoughReplicas | NotEnoughReplicasAfterAppend => true,
            _ => false,
        };
        let leaves_gap = if has_retries && is_retriable {
            batch.records.iter().for_each(|&record| ctx.note(Fact::Retrying { record, error }));
            let until = *batch.backoff.insert(self.cluster.backoff(ctx, batch.attempts - 1));
            if rules.unreachable != Unreachable::Waits {
                ctx.wake_at(until, Timer::Backoff);
            }
            batch.renumbered = false;
            self.queues[index].requeue(batch, rules.retry_order);
            is_gap
        } else {
            let was_numbered = batch.sequence.is_some();
            self.give_up(ctx, index, batch, error);
            let is_sure = has_retries || error == OutOfOrderSequenceNumber;
            was_numbered && (is_sure || sequences != Sequences::NewEpochAtGap)
        };
        if leaves_gap {
            self.new_epoch(index);
        }
    }

    /// A batch that is out of order right after the last acknowledged one shows that the broker has
    /// lost records. Most producers start a new epoch, and the application never hears of it.
    fn is_gap(&self, index: usize, batch: &ProducerBatch) -> bool {
        let queue = &self.queues[index];
        match queue.unresolved {
            Some(unresolved) => batch.sequence == Some(unresolved),
            None => !batch.renumbered && batch.sequence == Some(queue.acknowledged),
        }
    }

    fn give_up(&mut self, ctx: &mut Ctx, index: usize, batch: ProducerBatch, error: ErrorCode) {
        let partition = self.queues[index].partition;
        self.settle(ctx, partition, batch, Err(error));
        if self.cluster.rules.fails_partition_together {
            let waiting = &mut self.queues[index].waiting;
            let unsent =
                waiting.split_off(waiting.partition_point(|batch| batch.sequence.is_some()));
            unsent.into_iter().for_each(|batch| self.settle(ctx, partition, batch, Err(error)));
        }
    }

    /// Fails everything that is queued, and takes no more.
    fn break_down(&mut self, ctx: &mut Ctx, error: ErrorCode) {
        self.broken = Some(error);
        for index in 0..self.queues.len() {
            while let Some(batch) = self.queues[index]
                .in_flight
                .pop_front()
                .or_else(|| self.queues[index].waiting.pop_front())
            {
                self.give_up(ctx, index, batch, error);
            }
        }
    }

    /// Halves a batch that the broker finds too large. That uses up no retry.
    fn split(&mut self, index: usize, mut first: ProducerBatch) {
        let records = first.records.drain(first.records.len() / 2..).collect::<Records>();
        let per_record =
            (first.bytes - BATCH_OVERHEAD) / (first.records.len() + records.len()) as u64;
        let size = |count: usize| BATCH_OVERHEAD + per_record * count as u64;
        (first.bytes, first.attempts) = (size(first.records.len()), 0);
        self.batches_made += 1;
        let (id, bytes, sequence) = (self.batches_made, size(records.len()), first.next_sequence());
        let second = ProducerBatch { id, records, bytes, sequence, reserved: 0, ..first.clone() };
        self.queues[index].requeue(second, RetryOrder::Front);
        self.queues[index].requeue(first, RetryOrder::Front);
    }

    fn new_epoch(&mut self, index: usize) {
        let for_all = self.sequences() == Sequences::NewEpochForAll;
        let (Some(identity), None) = (&mut self.identity, &self.transaction) else { return };
        if !for_all {
            identity.epoch += 1;
            self.queues[index].renumber(*identity);
        } else if self.queues.iter().any(|queue| queue.identity == Some(*identity)) {
            identity.epoch += 1;
        }
    }
}
