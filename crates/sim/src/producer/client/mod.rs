//! A producer as its application sees it: `send()`, the buffer behind it, and the callbacks.

mod failures;
mod partitioner;
mod queue;
mod resend;
mod sender;
mod timeouts;
mod transaction;
mod transaction_manager;

use std::collections::VecDeque;
use std::rc::Rc;

use highwater_history::{ErrorCode, Fact, LeaderEpoch, Offset, RecordId, RecordSource};
use highwater_scenario::library::{Buffer, Expiry, Unreachable};
use highwater_scenario::{ClientRules, Instant, Partition, Setting, Settings, Span, TopicId};

use crate::cluster_client::ClusterClient;
use crate::protocol::{BATCH_OVERHEAD, ProducerIdentity, Records};
use crate::runtime::tally::MESSAGE_BYTES;
use crate::runtime::{Common, Ctx, Lane, TICK, Timer};
use crate::view::{Countdown, ProducerView, Status};
use partitioner::PartitionChooser;
use queue::{ProducerBatch, Queue};
use resend::ResendPace;
use transaction::Transaction;

/// Lengths, deltas and attributes around each record in a batch.
const RECORD_OVERHEAD: u64 = 9;

/// Between librdkafka's looks for overdue replies and records.
const SCAN: Span = Span::seconds(1);

pub struct Outgoing {
    pub record: RecordId,
    pub key: Option<u32>,
    pub bytes: u32,
    pub input: Option<RecordId>,
    /// How old its timestamp is.
    pub timestamp_age: Span,
}

/// A record that is in no batch yet, for want of metadata or memory.
#[derive(Clone, Copy)]
struct Unplaced {
    record: RecordId,
    key: Option<u32>,
    bytes: u64,
    since: Instant,
    timestamp_age: Span,
    partition: Option<u16>,
}

#[derive(Clone)]
pub struct ProducerClient {
    topic: TopicId,
    cluster: ClusterClient,
    chooser: PartitionChooser,
    unplaced: VecDeque<Unplaced>,
    /// By partition.
    queues: Vec<Queue>,
    /// The partitions that may have batches, so that idle ones cost nothing.
    active: Vec<u16>,
    /// By broker: the batches of its produce requests in flight, in order, as partition and dispatch.
    sent: Vec<VecDeque<(u16, u64)>>,
    batches_made: u64,
    dispatches: u64,
    reserved_bytes: u64,
    buffered_records: u64,
    identity: Option<ProducerIdentity>,
    transaction: Option<Box<Transaction>>,
    /// Whether something has woken the sender thread, and when it last was.
    woken: bool,
    last_woken: Instant,
    /// When its sender first ran.
    started: Option<Instant>,
    /// Why it takes no more records, outside transactions.
    broken: Option<ErrorCode>,
    failed: VecDeque<(RecordId, Instant)>,
    resend_pace: ResendPace,
}

impl ProducerClient {
    pub fn new(
        common: Common,
        source: RecordSource,
        rules: ClientRules,
        topic: TopicId,
        transactional_id: Option<u16>,
        settings: Rc<Settings>,
    ) -> Self {
        Self {
            topic,
            cluster: ClusterClient::new(common, settings, Rc::new([topic]), Lane::Producer, rules),
            chooser: PartitionChooser::default(),
            unplaced: VecDeque::new(),
            queues: Vec::new(),
            active: Vec::new(),
            sent: vec![VecDeque::new(); common.broker_count().into()],
            batches_made: 0,
            dispatches: 0,
            reserved_bytes: 0,
            buffered_records: 0,
            identity: None,
            transaction: transactional_id.map(|id| Box::new(Transaction::new(id, source))),
            woken: true,
            last_woken: Instant::ZERO,
            started: None,
            broken: None,
            failed: VecDeque::new(),
            resend_pace: ResendPace::new(),
        }
    }

    pub fn reconfigure(&mut self, settings: Rc<Settings>) {
        self.cluster.reconfigure(settings);
    }

    /// False while the application's thread is held in `send()` or in a transaction call.
    #[inline]
    pub fn can_send(&self) -> bool {
        !self.is_blocked()
            && self.transaction.as_ref().is_none_or(|transaction| transaction.takes_records())
    }

    #[inline]
    fn is_blocked(&self) -> bool {
        match self.cluster.rules.buffer {
            Buffer::Pooled => !self.unplaced.is_empty(),
            Buffer::Refuses => false,
            Buffer::Blocks => self.has_most_records(),
        }
    }

    fn has_most_records(&self) -> bool {
        self.buffered_records >= self.cluster.settings.number(Setting::QueueBufferingMaxMessages)
    }

    /// Every record has had its callback.
    pub fn is_idle(&self) -> bool {
        self.is_flushed()
            && self.transaction.as_ref().is_none_or(|transaction| transaction.is_idle())
    }

    fn is_flushed(&self) -> bool {
        self.buffered_records == 0
    }

    pub fn send(
        &mut self,
        ctx: &mut Ctx,
        Outgoing { record, key, bytes, input, timestamp_age }: Outgoing,
    ) {
        ctx.note(Fact::Sent { record, topic: self.topic, key, input });
        let key_bytes = key.map_or(0, |key| ctx.common.key_bytes(key));
        let bytes = u64::from(bytes) + u64::from(key_bytes) + RECORD_OVERHEAD;
        let settings = &self.cluster.settings;
        let (buffer, memory) = (self.cluster.rules.buffer, settings.number(Setting::BufferMemory));
        let is_full = buffer == Buffer::Refuses
            && (self.reserved_bytes + bytes > memory || self.has_most_records());
        if bytes + BATCH_OVERHEAD > settings.number(Setting::MaxRequestSize).min(memory) {
            return self.refuse(ctx, record, ErrorCode::RecordTooLarge);
        }
        if buffer == Buffer::Pooled && settings.number(Setting::BatchSize) > memory {
            return self.refuse(ctx, record, ErrorCode::IllegalArgument);
        }
        if is_full {
            return self.refuse(ctx, record, ErrorCode::BufferExhausted);
        }
        self.buffered_records += 1;
        self.unplaced.push_back(Unplaced {
            record,
            key,
            bytes,
            since: ctx.now,
            timestamp_age,
            partition: None,
        });
        self.place_records(ctx);
    }

    /// Waits for metadata and for memory share one limit.
    #[inline]
    fn place_records(&mut self, ctx: &mut Ctx) {
        if !self.unplaced.is_empty() {
            self.place_each(ctx);
        }
    }

    fn place_each(&mut self, ctx: &mut Ctx) {
        while let Some(mut next) = self.unplaced.pop_front() {
            let Err(error) = self.place(ctx, &mut next) else { continue };
            if !ctx.reached(next.since + self.patience(), Timer::Blocked) {
                return self.unplaced.push_front(next);
            }
            self.buffered_records -= 1;
            self.refuse(ctx, next.record, error);
        }
    }

    fn patience(&self) -> Span {
        self.cluster.settings.span(match self.cluster.rules {
            ClientRules { buffer: Buffer::Pooled, .. } => Setting::MaxBlockMs,
            ClientRules { unreachable: Unreachable::Waits, .. } => Setting::DeliveryTimeoutMs,
            _ => Setting::SocketTimeoutMs,
        })
    }

    fn place(&mut self, ctx: &mut Ctx, next: &mut Unplaced) -> Result<(), ErrorCode> {
        let (topic, bytes) = (self.topic, next.bytes);
        for index in self.queues.len() as u16..self.cluster.partition_counts[topic.index()] {
            self.queues.push(Queue::new(Partition { topic, index }));
        }
        if self.queues.is_empty() {
            return Err(ErrorCode::Timeout);
        }
        let choose = || self.chooser.choose(ctx, &self.cluster, &self.queues, next.key, bytes);
        let index = *next.partition.get_or_insert_with(choose);
        if !self.queues[usize::from(index)].has_room(bytes) || self.is_too_old(index, next.since) {
            self.open_batch(ctx, index, next)?;
        }
        let waiting = &mut self.queues[usize::from(index)].waiting;
        let batch = waiting.back_mut().expect("a batch has room");
        batch.records.push(next.record);
        (batch.bytes, batch.newest) = (batch.bytes + bytes, next.since);
        let ClusterClient { rules, settings, .. } = &self.cluster;
        if rules.buffer != Buffer::Pooled {
            batch.reserved += bytes;
            self.reserved_bytes += bytes;
        }
        if batch.records.len() as u64 >= settings.number(Setting::BatchRecords) {
            batch.capacity = 0;
        }
        self.woken |= waiting.len() > 1;
        Ok(())
    }

    /// A batch expires as one, so where each record has its own time it spans at most one scan.
    #[inline]
    fn is_too_old(&self, index: u16, now: Instant) -> bool {
        let ClusterClient { rules, settings, .. } = &self.cluster;
        rules.expiry == Expiry::EachRecord
            && self.queues[usize::from(index)]
                .waiting
                .back()
                .is_some_and(|last| now - last.created > SCAN.max(settings.span(Setting::LingerMs)))
    }

    /// A pool reserves a whole `batch.size` for each batch, however little goes into it.
    fn open_batch(&mut self, ctx: &Ctx, index: u16, first: &Unplaced) -> Result<(), ErrorCode> {
        let settings = &self.cluster.settings;
        let (batch_size, memory) =
            (settings.number(Setting::BatchSize), settings.number(Setting::BufferMemory));
        let (capacity, reserved, created) = match self.cluster.rules.buffer {
            Buffer::Pooled => (batch_size, batch_size.max(first.bytes + BATCH_OVERHEAD), ctx.now),
            Buffer::Refuses | Buffer::Blocks => {
                (batch_size.min(settings.number(Setting::MaxRequestSize)), 0, first.since)
            }
        };
        if reserved > 0 && self.reserved_bytes + reserved > memory {
            return Err(ErrorCode::BufferExhausted);
        }
        self.reserved_bytes += reserved;
        self.batches_made += 1;
        self.woken = true;
        if !self.active.contains(&index) {
            self.active.push(index);
        }
        self.queues[usize::from(index)].waiting.push_back(ProducerBatch {
            id: self.batches_made,
            dispatch: 0,
            records: Records::new(),
            bytes: BATCH_OVERHEAD,
            capacity,
            reserved,
            created,
            newest: created,
            timestamp_age: first.timestamp_age,
            attempts: 0,
            free_attempts: 0,
            leader_epoch: LeaderEpoch(0),
            backoff: None,
            sequence: None,
            renumbered: false,
        });
        Ok(())
    }

    fn refuse(&mut self, ctx: &mut Ctx, record: RecordId, error: ErrorCode) {
        ctx.note_error(error);
        self.tell(ctx, record, Err(error));
    }

    /// Frees a batch and runs its callbacks.
    fn settle(
        &mut self,
        ctx: &mut Ctx,
        partition: Partition,
        batch: ProducerBatch,
        result: Result<Option<Offset>, ErrorCode>,
    ) {
        self.reserved_bytes -= batch.reserved;
        self.buffered_records -= batch.records.len() as u64;
        for (index, record) in (0..).zip(batch.records) {
            self.tell(ctx, record, result.map(|base| (partition, base.map(|base| base + index))));
        }
    }

    /// In a transaction, success waits for the commit and one failure dooms them all.
    #[inline]
    fn tell(
        &mut self,
        ctx: &mut Ctx,
        record: RecordId,
        result: Result<(Partition, Option<Offset>), ErrorCode>,
    ) {
        match (result, &mut self.transaction) {
            (Ok((partition, offset)), None) => self.report_success(ctx, record, partition, offset),
            (Ok((partition, offset)), Some(transaction)) => {
                transaction.hold(record, partition, offset)
            }
            (Err(error), transaction) => {
                if let Some(transaction) = transaction {
                    transaction.abort();
                }
                self.report_failure(ctx, record, error);
            }
        }
    }

    #[inline]
    fn report_success(
        &mut self,
        ctx: &mut Ctx,
        record: RecordId,
        partition: Partition,
        offset: Option<Offset>,
    ) {
        ctx.note(Fact::Acked { record, partition, offset });
        self.resend_pace.acknowledged();
    }

    fn report_failure(&mut self, ctx: &mut Ctx, record: RecordId, error: ErrorCode) {
        ctx.note(Fact::Failed { record, error });
        // No application sends a record a second time that is too large or invalid.
        use ErrorCode::*;
        if !matches!(
            error,
            RecordTooLarge
                | MessageTooLarge
                | RecordListTooLarge
                | InvalidRecord
                | InvalidTimestamp
        ) {
            let pause = self.cluster.settings.span(Setting::RetryBackoffMs).max(TICK);
            self.failed.push_back((record, ctx.now + pause));
        }
    }

    /// The failed records that an application which resends is ready to try again, after a pause
    /// of `retry.backoff.ms`.
    pub fn take_failed(&mut self, ctx: &mut Ctx) -> impl Iterator<Item = RecordId> {
        let may_go = |at| ctx.reached(at, Timer::Application) && self.resend_pace.admits(ctx);
        let ready = self.failed.iter().map(|(_, at)| *at).map(may_go).take_while(|go| *go).count();
        self.failed.drain(..ready).map(|(record, _)| record)
    }

    /// For an application that does not resend.
    #[inline]
    pub fn forget_failed(&mut self) {
        self.failed.clear();
    }

    /// The records that the application has not been told were written.
    pub fn unsettled(&self) -> Vec<RecordId> {
        let batches =
            self.queues.iter().flat_map(|queue| queue.in_flight.iter().chain(queue.unsent()));
        let mut records: Vec<_> = batches.flat_map(|batch| batch.records.iter().copied()).collect();
        records.extend(self.unplaced.iter().map(|unplaced| unplaced.record));
        records.extend(self.failed.iter().map(|(record, _)| *record));
        records.extend(self.transaction.iter().flat_map(|transaction| transaction.held()));
        records
    }

    pub fn queued_bytes(&self) -> u64 {
        let queues = self.active.iter().map(|&index| &self.queues[usize::from(index)]);
        let batches: usize = queues
            .map(|queue| queue.waiting.len() + queue.resting.len() + queue.in_flight.len())
            .sum();
        batches as u64 * MESSAGE_BYTES
    }

    pub fn view(&self, status: Status) -> ProducerView {
        let queues = self.active.iter().map(|&index| &self.queues[usize::from(index)]);
        let in_flight = queues.clone().flat_map(|queue| &queue.in_flight);
        let oldest = queues
            .flat_map(|queue| queue.in_flight.front().into_iter().chain(queue.unsent().next()));
        let timeout = self.cluster.settings.span(Setting::DeliveryTimeoutMs);
        let channels = self.cluster.channels.iter();
        let waiting = self.active.iter().map(|&index| {
            let batches = self.queues[usize::from(index)].unsent();
            let records: usize = batches.map(|batch| batch.records.len()).sum();
            (Partition { topic: self.topic, index }, records as u32)
        });
        ProducerView {
            longest_queue: waiting.max_by_key(|&(_, records)| records),
            status,
            buffered: self.buffered_records as u32
                - in_flight.map(|batch| batch.records.len() as u32).sum::<u32>(),
            in_flight: channels.clone().map(|channel| channel.in_flight() as u32).sum(),
            blocked: self.is_blocked(),
            in_transaction: self.transaction.is_some() && !self.is_idle(),
            oldest_request: channels
                .filter_map(|channel| Some((channel.peer(), channel.oldest_call()?)))
                .min_by_key(|(_, call)| call.since),
            delivery_timeout: oldest
                .map(|batch| batch.created)
                .min()
                .map(|since| Countdown { since, until: since + timeout }),
        }
    }
}
