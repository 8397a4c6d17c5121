//! The producer's sender thread: when batches go, and which batch each answer is for.

use std::rc::Rc;

use highwater_history::{ErrorCode, Fact, Offset};
use highwater_scenario::library::{Sequences, Timeouts};
use highwater_scenario::{Acks, BrokerId, Setting, Timestamp};
use smallvec::SmallVec;

use super::ProducerClient;
use super::queue::ProducerBatch;
use crate::cluster_client::ClusterClient;
use crate::protocol::{Api, Batch, Body, BrokerSet, Produce, Request, Response, Stamp};
use crate::runtime::{ConnId, Ctx, Heard, Reply, Timer};

impl ProducerClient {
    pub fn wake(&mut self, timer: Timer) {
        self.woken |=
            matches!(timer, Timer::Linger | Timer::Backoff | Timer::Reconnect | Timer::Metadata);
    }

    /// With `flush`, nothing lingers.
    pub fn drive(&mut self, ctx: &mut Ctx, flush: bool) {
        self.notice_timeouts(ctx);
        self.expire_batches(ctx);
        for &index in &self.active {
            self.queues[usize::from(index)].wake_resting(ctx);
        }
        self.place_records(ctx);
        self.miss_absent_leaders(ctx);
        if self.transaction.is_some() {
            self.drive_transaction(ctx);
        } else if self.identity.is_none()
            && self.cluster.settings.flag(Setting::EnableIdempotence)
            && !self.cluster.awaits(Api::Transaction)
            && let Some(broker) = self.cluster.least_loaded(ctx)
        {
            self.cluster.call(ctx, broker, Request::InitProducerId);
        }
        let flush =
            flush || self.transaction.as_ref().is_some_and(|transaction| transaction.is_ending());
        while self.send_ready(ctx, flush || self.is_blocked()) {
            self.place_records(ctx);
        }
        self.cluster.drive(ctx);
        // Failures above may have doomed a transaction, or been the last batches it waited for.
        if self.transaction.is_some() {
            self.drive_transaction(ctx);
        }
        self.await_timeouts(ctx);
    }

    /// One request to each broker that has a batch ready. Returns whether any went.
    fn send_ready(&mut self, ctx: &mut Ctx, flush: bool) -> bool {
        let linger = self.cluster.settings.span(Setting::LingerMs);
        let mut ready = BrokerSet::EMPTY;
        for place in 0..self.active.len() {
            let index = usize::from(self.active[place]);
            let Some(leader) = self.destination(ctx, index) else { continue };
            let waiting = &self.queues[index].waiting;
            let is_full = waiting.len() > 1 || waiting[0].bytes >= waiting[0].capacity;
            if flush || is_full || ctx.reached(waiting[0].created + linger, Timer::Linger) {
                ready = ready | BrokerSet::only(leader);
            }
        }
        let mut sent = false;
        for broker in ready.iter() {
            sent |= self.cluster.ready(ctx, broker) && self.send_request(ctx, broker);
        }
        sent
    }

    /// Where the partition's first batch could go now, lingering aside.
    #[inline]
    fn destination(&mut self, ctx: &mut Ctx, index: usize) -> Option<BrokerId> {
        let queue = &self.queues[index];
        let batch = queue.waiting.front()?;
        let (leader, epoch) = self.cluster.leader(queue.partition)?;
        // With one request in flight the partition waits for it, even if the leader has moved.
        let ClusterClient { rules, settings, .. } = &self.cluster;
        if !queue.in_flight.is_empty()
            && (rules.one_batch_per_partition
                || settings.number(Setting::MaxInFlightRequestsPerConnection) == 1)
        {
            return None;
        }
        let rested = batch.backoff.is_none_or(|until| {
            (rules.hurries_to_new_leader && epoch > batch.leader_epoch)
                || ctx.reached(until, Timer::Backoff)
        });
        rested.then_some(leader)
    }

    /// Takes one batch from every partition that the broker leads, even those still lingering.
    #[inline(never)]
    fn send_request(&mut self, ctx: &mut Ctx, broker: BrokerId) -> bool {
        let settings = self.cluster.settings.clone();
        let (acks, mut room) = (settings.acks(), settings.number(Setting::MaxRequestSize));
        let mut batches = SmallVec::new();
        for place in 0..self.active.len() {
            let index = usize::from(self.active[place]);
            if self.destination(ctx, index) != Some(broker) {
                continue;
            }
            // A request that times out alone is one call of `send()`.
            let is_alone = self.cluster.rules.timeouts == Timeouts::OneByOne;
            if (is_alone || self.queues[index].waiting[0].bytes > room) && !batches.is_empty() {
                // The next request starts here, so that no partition starves.
                self.active.rotate_left(place);
                break;
            }
            let Some((mut batch, on_wire)) = self.take_batch(ctx, index, broker) else { continue };
            let partition = self.queues[index].partition;
            room = room.saturating_sub(batch.bytes);
            batches.push((partition, on_wire));
            if acks == Acks::Zero {
                // Success means only that the socket took it.
                self.settle(ctx, partition, batch, Ok(None));
            } else {
                self.dispatches += 1;
                (batch.capacity, batch.dispatch) = (0, self.dispatches);
                self.sent[broker.index()].push_back((partition.index, batch.dispatch));
                self.queues[index].in_flight.push_back(batch);
            }
        }
        if batches.is_empty() {
            return false;
        }
        let request = Request::Produce(Produce {
            acks,
            timeout: settings.span(Setting::RequestTimeoutMs),
            batches,
        });
        if acks == Acks::Zero {
            self.cluster.channels[broker.index()].cast(ctx, request);
        } else {
            self.cluster.call(ctx, broker, request);
        }
        true
    }

    fn take_batch(
        &mut self,
        ctx: &mut Ctx,
        index: usize,
        broker: BrokerId,
    ) -> Option<(ProducerBatch, Rc<Batch>)> {
        let sequences = self.sequences();
        let queue = &mut self.queues[index];
        let partition = queue.partition;
        if self.transaction.as_ref().is_some_and(|transaction| !transaction.may_write(partition)) {
            return None;
        }
        if self.cluster.settings.flag(Setting::EnableIdempotence) {
            let identity = self.identity?;
            let is_draining =
                sequences == Sequences::NewEpochForAll && !queue.renumber_when_drained(identity);
            if is_draining || !queue.number_next(identity) {
                return None;
            }
        }
        let mut batch = queue.waiting.pop_front()?;
        batch.attempts = batch.attempts.saturating_add(1);
        if let Some((_, epoch)) = self.cluster.known_leader(partition) {
            batch.leader_epoch = epoch;
        }
        for &record in &batch.records {
            ctx.note(Fact::Dispatched { record, partition, broker, attempt: batch.attempts });
        }
        let transactional = self.transaction.is_some();
        let stamp = batch.sequence.and(queue.identity).map(|producer| Stamp {
            producer,
            sequence: batch.sequence,
            transactional,
        });
        let body = Body::Records(batch.records[..].into());
        let (bytes, made) = (batch.bytes, batch.newest);
        let timestamp = Timestamp::aged(batch.timestamp_age, made);
        let on_wire = Rc::new(Batch { body, bytes, made, timestamp, stamp, cleaned: None });
        Some((batch, on_wire))
    }

    pub fn hear(&mut self, ctx: &mut Ctx, broker: BrokerId, conn: ConnId, reply: Reply) {
        self.woken = true;
        match self.cluster.hear(ctx, broker, conn, reply) {
            Heard::Response(_, Response::Produced(results)) => {
                for part in results {
                    if let Err(error) = part.result {
                        self.cluster.learn(part.partition, error, part.hint);
                    }
                    self.complete_next(ctx, broker, part.result.map(|(base, _)| base));
                }
            }
            Heard::Response(_, Response::Producer(result)) if self.transaction.is_none() => {
                self.identity = result.ok()
            }
            Heard::Response(_, response) => self.hear_coordinator(ctx, broker, response),
            Heard::Lost { calls, timed_out } => {
                let error = if timed_out {
                    ErrorCode::RequestTimedOut
                } else {
                    ErrorCode::NetworkException
                };
                while !self.sent[broker.index()].is_empty() {
                    self.complete_next(ctx, broker, Err(error));
                }
                self.miss_leader(ctx, broker);
                self.lose_coordinator(ctx, broker, &calls);
            }
            Heard::Nothing => {}
        }
    }

    pub(super) fn complete_next(
        &mut self,
        ctx: &mut Ctx,
        broker: BrokerId,
        result: Result<Offset, ErrorCode>,
    ) {
        let Some((index, dispatch)) = self.sent[broker.index()].pop_front() else { return };
        let queue = &mut self.queues[usize::from(index)];
        // It may have expired meanwhile.
        let Some(batch) = queue.take_in_flight(dispatch) else { return };
        let partition = queue.partition;
        match result {
            Ok(base) => {
                queue.acknowledged = queue.acknowledged.max(batch.next_sequence().unwrap_or(0));
                self.settle(ctx, partition, batch, Ok(Some(base)));
            }
            Err(error) => self.retry_or_fail(ctx, usize::from(index), batch, error),
        }
    }
}
