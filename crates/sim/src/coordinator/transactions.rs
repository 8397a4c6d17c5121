//! The transaction coordinator: epochs that fence, a decision written to its log, and then a
//! marker in every partition of the transaction.

use highwater_history::{ErrorCode, Fact, Offset, Pid, RecordSource};
use highwater_scenario::{Acks, BrokerId, Instant, Node, Partition, Span};
use smallvec::SmallVec;

use super::{Wait, has_loaded, refusal};
use crate::broker::Replicas;
use crate::protocol::{
    Batch, Body, Produce, ProducerIdentity, Request, Response, Stage, Stamp, TransactionRequest,
    TransactionState,
};
use crate::runtime::{Channel, Common, ConnId, ConnectPolicy, Ctx, Heard, Lane, Reply, Timer};
use crate::view::Countdown;

/// The default of a broker's `request.timeout.ms`.
const TIMEOUT: Span = Span::seconds(30);
const MARKER_BACKOFF: Span = Span::millis(100);

#[derive(Clone)]
struct Transaction {
    id: u16,
    home: Partition,
    state: Option<TransactionState>,
    /// The state counts once the log is replicated to here. Until then it cannot change again.
    written: Offset,
    waiting: Vec<(Wait, Result<ProducerIdentity, ErrorCode>)>,
    /// Set once a decision is replicated: the partitions that still lack its marker.
    unmarked: Option<Vec<Partition>>,
}

#[derive(Clone)]
struct MarkerChannel {
    channel: Channel,
    /// The transaction whose markers are on their way, and the write that decided it.
    carrying: Option<(u16, Offset)>,
    resume: Instant,
}

#[derive(Clone)]
pub struct TransactionCoordinator {
    /// By transactional id; set for those whose partition this broker leads.
    transactions: Vec<Option<Transaction>>,
    /// By broker.
    markers: Vec<MarkerChannel>,
}

impl TransactionCoordinator {
    pub fn new(common: Common) -> Self {
        let count = common.transaction_homes().len();
        let markers = common.broker_ids().filter(|_| count > 0).map(|broker| {
            let channel = Channel::new(Node::Broker(broker), Lane::Markers, ConnectPolicy::SERVER);
            MarkerChannel { channel, carrying: None, resume: Instant::ZERO }
        });
        Self { transactions: vec![None; count], markers: markers.collect() }
    }

    /// Who began the transaction that the id has open, and how long it may run.
    pub fn open(&self, id: usize) -> Option<(RecordSource, Countdown)> {
        let state = self.transactions[id].as_ref()?.state.as_ref()?;
        let Stage::Ongoing { since } = state.stage else { return None };
        Some((state.source, Countdown { since, until: since + state.timeout }))
    }

    /// A new coordinator finishes what the old one had decided.
    pub fn follow_leadership(&mut self, ctx: &mut Ctx, replicas: &Replicas) {
        for ((id, home), slot) in
            (0..).zip(ctx.common.transaction_homes()).zip(&mut self.transactions)
        {
            if replicas.led(home).is_ok() {
                if slot.is_none() && has_loaded(ctx, replicas, home) {
                    *slot = Some(Transaction::load(replicas, id, home));
                }
            } else if let Some(mut transaction) = slot.take() {
                transaction.answer(ctx, replicas);
            }
        }
    }

    pub fn serve(
        &mut self,
        ctx: &mut Ctx,
        replicas: &mut Replicas,
        conn: ConnId,
        id: u16,
        request: TransactionRequest,
    ) {
        let Some(transaction) = &mut self.transactions[usize::from(id)] else {
            let error = refusal(replicas, ctx.common.transaction_home(id));
            return ctx.respond(conn, Response::Producer(Err(error)));
        };
        let before = transaction.written;
        let result = transaction.serve(ctx, replicas, request);
        if transaction.written == before {
            return ctx.respond(conn, Response::Producer(result));
        }
        let wait = Wait { conn, end: transaction.written, deadline: ctx.after(TIMEOUT) };
        transaction.waiting.push((wait, result));
        transaction.answer(ctx, replicas);
    }

    /// The timeout counts from the transaction's start, however busy its producer has been.
    pub fn abort_timed_out(&mut self, ctx: &mut Ctx, replicas: &mut Replicas) {
        for transaction in self.transactions.iter_mut().flatten() {
            if let Some(state @ TransactionState { stage: Stage::Ongoing { since }, .. }) =
                &transaction.state
                && ctx.now - *since > state.timeout
                && transaction.is_replicated(replicas)
            {
                let mut aborted =
                    bumped(state.clone(), Stage::Prepared { commit: false, timed_out: true });
                aborted.previous_epoch =
                    aborted.previous_epoch.filter(|_| ctx.common.rules().epoch_per_transaction);
                // If the log refuses, the next check tries again.
                let _ = transaction.write(ctx, replicas, aborted);
            }
        }
    }

    pub fn drive(&mut self, ctx: &mut Ctx, replicas: &mut Replicas) {
        for transaction in self.transactions.iter_mut().flatten() {
            transaction.answer(ctx, replicas);
            transaction.finish(ctx, replicas, &mut self.markers);
        }
    }

    pub fn hear(
        &mut self,
        ctx: &mut Ctx,
        replicas: &mut Replicas,
        from: BrokerId,
        conn: ConnId,
        reply: Reply,
    ) {
        let markers = &mut self.markers[from.index()];
        match markers.channel.hear(ctx, conn, reply) {
            Heard::Response(_, Response::Produced(results)) => {
                let mut unmarked = markers.carrying.take().and_then(|(id, decision)| {
                    let transaction = self.transactions[usize::from(id)].as_mut()?;
                    transaction.unmarked.as_mut().filter(|_| transaction.written == decision)
                });
                for part in results {
                    // A newer epoch in the partition means that the transaction is over there.
                    if !matches!(part.result, Ok(_) | Err(ErrorCode::InvalidProducerEpoch)) {
                        markers.resume = ctx.after(MARKER_BACKOFF);
                    } else if let Some(unmarked) = &mut unmarked {
                        unmarked.retain(|&partition| partition != part.partition);
                    }
                }
            }
            Heard::Lost { .. } => markers.carrying = None,
            _ => {}
        }
        self.drive(ctx, replicas);
    }
}

impl Transaction {
    fn load(replicas: &Replicas, id: u16, home: Partition) -> Self {
        let log = &replicas.hosted[home].log;
        let states = log.read(log.start()).filter_map(|placed| match &placed.batch.body {
            Body::Transaction(owner, state) if *owner == id => Some((&**state, placed.end())),
            _ => None,
        });
        let (state, written) = states.last().unzip();
        let written = written.unwrap_or_default();
        Self { id, home, state: state.cloned(), written, waiting: Vec::new(), unmarked: None }
    }

    fn is_replicated(&self, replicas: &Replicas) -> bool {
        replicas.hosted[self.home].high_watermark >= self.written
    }

    fn serve(
        &mut self,
        ctx: &mut Ctx,
        replicas: &mut Replicas,
        request: TransactionRequest,
    ) -> Result<ProducerIdentity, ErrorCode> {
        if !self.is_replicated(replicas) {
            return Err(ErrorCode::ConcurrentTransactions);
        }
        let (mut state, sender) = match (self.state.clone(), &request) {
            (state, &TransactionRequest::InitProducerId { source, timeout, current }) => {
                return self.init_producer_id(ctx, replicas, state, source, timeout, current);
            }
            (
                Some(state),
                TransactionRequest::AddPartitions { producer, .. }
                | TransactionRequest::End { producer, .. },
            ) if state.producer.pid == producer.pid => (state, *producer),
            _ => return Err(ErrorCode::InvalidProducerIdMapping),
        };
        let is_current = sender == state.producer;
        let is_retry = state.previous_epoch == Some(sender.epoch);
        match (request, state.stage) {
            (TransactionRequest::AddPartitions { .. }, _) if !is_current => {
                Err(ErrorCode::ProducerFenced)
            }
            _ if !is_current && !is_retry => Err(ErrorCode::ProducerFenced),
            (_, Stage::Prepared { .. }) => Err(ErrorCode::ConcurrentTransactions),
            (TransactionRequest::AddPartitions { mut partitions, .. }, stage) => {
                if !matches!(stage, Stage::Ongoing { .. }) {
                    (state.stage, state.previous_epoch) = (Stage::Ongoing { since: ctx.now }, None);
                    state.partitions.clear();
                }
                partitions.retain(|partition| !state.partitions.contains(partition));
                state.partitions.append(&mut partitions);
                self.write(ctx, replicas, state)
            }
            (TransactionRequest::End { commit, .. }, Stage::Ongoing { .. }) => {
                let (rules, stage) =
                    (ctx.common.rules(), Stage::Prepared { commit, timed_out: false });
                // From 3.6 a leader asks the coordinator before a transaction's first write, so
                // none that comes late outlives an abort. A new epoch refuses the same writes.
                let bumps = rules.epoch_per_transaction || (rules.verifies_transactions && !commit);
                let decided =
                    if bumps { bumped(state, stage) } else { TransactionState { stage, ..state } };
                self.write(ctx, replicas, decided)
            }
            (TransactionRequest::End { commit, .. }, Stage::Complete { commit: was })
                if commit == was =>
            {
                Ok(state.producer)
            }
            (TransactionRequest::End { commit: false, .. }, _) if is_current => Ok(state.producer),
            _ if is_current => Err(ErrorCode::InvalidTxnState),
            _ => Err(ErrorCode::ProducerFenced),
        }
    }

    /// Raises the epoch, which fences any earlier instance, after aborting what that left open.
    fn init_producer_id(
        &mut self,
        ctx: &mut Ctx,
        replicas: &mut Replicas,
        state: Option<TransactionState>,
        source: RecordSource,
        timeout: Span,
        current: Option<ProducerIdentity>,
    ) -> Result<ProducerIdentity, ErrorCode> {
        let Some(state) = state else {
            let producer = ProducerIdentity { pid: Pid(ctx.outside.unique_id()), epoch: 0 };
            let first = TransactionState {
                producer,
                previous_epoch: None,
                source,
                timeout,
                stage: Stage::Empty,
                partitions: Vec::new(),
            };
            return self.write(ctx, replicas, first);
        };
        let is_retry = current.is_some_and(|current| state.previous_epoch == Some(current.epoch));
        if current.is_some_and(|current| current != state.producer) && !is_retry {
            return Err(ErrorCode::ProducerFenced);
        }
        let previous_epoch = current.map(|current| current.epoch);
        match state.stage {
            Stage::Prepared { .. } => Err(ErrorCode::ConcurrentTransactions),
            Stage::Ongoing { .. } => {
                let aborted = bumped(state, Stage::Prepared { commit: false, timed_out: false });
                self.write(ctx, replicas, TransactionState { previous_epoch, ..aborted })?;
                Err(ErrorCode::ConcurrentTransactions)
            }
            Stage::Empty | Stage::Complete { .. } => {
                let next = TransactionState {
                    previous_epoch,
                    source,
                    timeout,
                    ..bumped(state, Stage::Empty)
                };
                self.write(ctx, replicas, next)
            }
        }
    }

    /// The log has its own min ISR; below it no transaction can begin or end.
    fn write(
        &mut self,
        ctx: &mut Ctx,
        replicas: &mut Replicas,
        state: TransactionState,
    ) -> Result<ProducerIdentity, ErrorCode> {
        let batch = Batch::control(Body::Transaction(self.id, state.clone().into()), None, ctx.now);
        let appended = replicas.append(ctx, self.home, batch, true);
        self.written = appended.map_err(|_| ErrorCode::CoordinatorNotAvailable)?.1;
        Ok(self.state.insert(state).producer)
    }

    fn answer(&mut self, ctx: &mut Ctx, replicas: &Replicas) {
        self.waiting.retain(|(wait, result)| {
            let outcome = wait.outcome(ctx, replicas, self.home);
            outcome
                .map(|outcome| ctx.respond(wait.conn, Response::Producer(outcome.and(*result))))
                .is_none()
        });
    }

    /// The second phase: markers until every partition has one, then the closing record.
    fn finish(&mut self, ctx: &mut Ctx, replicas: &mut Replicas, channels: &mut [MarkerChannel]) {
        let Some(state @ TransactionState { stage: Stage::Prepared { commit, timed_out }, .. }) =
            &self.state
        else {
            return;
        };
        let (commit, timed_out) = (*commit, *timed_out);
        if !self.is_replicated(replicas) {
            return;
        }
        let unmarked = self.unmarked.get_or_insert_with(|| {
            ctx.note(Fact::TransactionEnded { source: state.source, commit, timed_out });
            state.partitions.clone()
        });
        if unmarked.is_empty() {
            let complete = TransactionState { stage: Stage::Complete { commit }, ..state.clone() };
            if self.write(ctx, replicas, complete).is_ok() {
                self.unmarked = None;
            } else {
                ctx.wake_after(MARKER_BACKOFF, Timer::Backoff);
            }
            return;
        }
        let coordinator_epoch = replicas.image.partitions[self.home].leader_epoch;
        let stamp = Stamp { producer: state.producer, sequence: None, transactional: true };
        let marker =
            Batch::control(Body::Marker { commit, coordinator_epoch }, Some(stamp), ctx.now);
        for (broker, markers) in ctx.common.broker_ids().zip(channels) {
            let led = unmarked
                .iter()
                .filter(|&&partition| replicas.image.leader(partition) == Some(broker));
            let batches: SmallVec<_> = led.map(|&partition| (partition, marker.clone())).collect();
            if !batches.is_empty()
                && ctx.reached(markers.resume, Timer::Backoff)
                && markers.channel.ready_and_idle(ctx)
            {
                markers.carrying = Some((self.id, self.written));
                let produce = Produce { acks: Acks::All, timeout: TIMEOUT, batches };
                markers.channel.call(ctx, Request::Produce(produce), TIMEOUT);
            }
        }
    }
}

fn bumped(state: TransactionState, stage: Stage) -> TransactionState {
    let producer = ProducerIdentity { epoch: state.producer.epoch + 1, ..state.producer };
    TransactionState { producer, previous_epoch: Some(state.producer.epoch), stage, ..state }
}
