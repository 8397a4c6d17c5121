//! One partition's batches in a producer, and the sequence numbers that make them idempotent.

use std::collections::{BTreeMap, VecDeque};

use highwater_history::LeaderEpoch;
use highwater_scenario::library::RetryOrder;
use highwater_scenario::{Instant, Partition, Span};

use crate::protocol::{ProducerIdentity, Records};
use crate::runtime::{Ctx, Timer};

#[derive(Clone)]
pub struct ProducerBatch {
    /// Rises with age.
    pub id: u64,
    /// Rises with each batch that goes on the wire, and ties a response to its batch.
    pub dispatch: u64,
    pub records: Records,
    pub bytes: u64,
    /// How large it may grow; 0 once it has been sent.
    pub capacity: u64,
    /// What it holds of `buffer.memory`.
    pub reserved: u64,
    pub created: Instant,
    pub newest: Instant,
    pub timestamp_age: Span,
    pub attempts: u32,
    /// Those that used up no retry.
    pub free_attempts: u32,
    /// At its last attempt.
    pub leader_epoch: LeaderEpoch,
    /// Once an attempt has failed: when it may go again.
    pub backoff: Option<Instant>,
    /// Given at the first attempt, and kept through retries.
    pub sequence: Option<u32>,
    pub renumbered: bool,
}

impl ProducerBatch {
    pub fn next_sequence(&self) -> Option<u32> {
        Some(self.sequence? + self.records.len() as u32)
    }
}

#[derive(Clone)]
pub struct Queue {
    pub partition: Partition,
    pub waiting: VecDeque<ProducerBatch>,
    /// Batches that retry on their own timers, by when that ends and by age.
    pub resting: BTreeMap<(Instant, u64), ProducerBatch>,
    /// In order of `dispatch`.
    pub in_flight: VecDeque<ProducerBatch>,
    /// What the sequences here count under.
    pub identity: Option<ProducerIdentity>,
    next_sequence: u32,
    /// The sequence after the last that was acknowledged.
    pub acknowledged: u32,
    /// The sequence after a batch that expired while retrying, and so may or may not be written.
    pub unresolved: Option<u32>,
}

impl Queue {
    pub fn new(partition: Partition) -> Self {
        let (waiting, resting, in_flight) = Default::default();
        Self {
            partition,
            waiting,
            resting,
            in_flight,
            identity: None,
            next_sequence: 0,
            acknowledged: 0,
            unresolved: None,
        }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty() && self.in_flight.is_empty() && self.resting.is_empty()
    }

    #[inline]
    pub fn has_room(&self, bytes: u64) -> bool {
        self.waiting.back().is_some_and(|last| last.bytes + bytes <= last.capacity)
    }

    #[inline]
    pub fn take_in_flight(&mut self, dispatch: u64) -> Option<ProducerBatch> {
        // Answers mostly come in order.
        if self.in_flight.front()?.dispatch == dispatch {
            return self.in_flight.pop_front();
        }
        let place = self.in_flight.binary_search_by_key(&dispatch, |batch| batch.dispatch);
        self.in_flight.remove(place.ok()?)
    }

    fn has_numbered(&self) -> bool {
        self.in_flight.iter().chain(self.waiting.front()).any(|batch| batch.sequence.is_some())
    }

    /// Numbers the first waiting batch if it may go now. A retry goes only as the oldest batch
    /// unsettled, and a new batch not while older ones are in doubt.
    pub fn number_next(&mut self, identity: ProducerIdentity) -> bool {
        if let Some(sequence) = self.waiting[0].sequence {
            return !self
                .in_flight
                .iter()
                .any(|batch| batch.sequence.is_some_and(|other| other < sequence));
        }
        if self.identity != Some(identity) {
            if self.has_numbered() {
                return false;
            }
            self.renumber(identity);
        }
        if self.unresolved.is_some() {
            return false;
        }
        self.waiting[0].sequence = Some(self.next_sequence);
        self.next_sequence += self.waiting[0].records.len() as u32;
        true
    }

    /// Takes up a new epoch once nothing is in flight, so that a retry goes under a new number.
    /// Returns whether it has.
    pub fn renumber_when_drained(&mut self, identity: ProducerIdentity) -> bool {
        if self.identity != Some(identity) && self.in_flight.is_empty() {
            self.renumber(identity);
        }
        self.identity == Some(identity)
    }

    /// Gives a failed batch's numbers to whichever batch goes next.
    pub fn wind_back(&mut self, batch: &mut ProducerBatch) {
        if batch.sequence.take().is_some() {
            self.next_sequence = self.next_sequence.saturating_sub(batch.records.len() as u32);
        }
    }

    /// Starts again from 0 under a new epoch, unsettled batches first.
    pub fn renumber(&mut self, identity: ProducerIdentity) {
        let batches = self.in_flight.iter_mut().chain(&mut self.waiting);
        let mut numbered: Vec<&mut ProducerBatch> = Vec::new();
        for batch in batches.filter(|batch| batch.sequence.is_some()) {
            numbered
                .insert(numbered.partition_point(|other| other.sequence < batch.sequence), batch);
        }
        (self.identity, self.next_sequence, self.acknowledged, self.unresolved) =
            (Some(identity), 0, 0, None);
        for batch in numbered {
            (batch.sequence, batch.renumbered) = (Some(self.next_sequence), true);
            self.next_sequence += batch.records.len() as u32;
        }
    }

    /// Once all batches around an expired one have settled: whether it left a gap.
    #[inline]
    pub fn take_gap(&mut self) -> bool {
        if self.unresolved.is_none() || self.has_numbered() {
            return false;
        }
        self.unresolved = None;
        self.acknowledged != self.next_sequence
    }

    pub fn requeue(&mut self, batch: ProducerBatch, order: RetryOrder) {
        if let (RetryOrder::Independent, None, Some(until)) = (order, batch.sequence, batch.backoff)
        {
            self.resting.insert((until, batch.id), batch);
            return;
        }
        let is_older = |other: &ProducerBatch| match (other.sequence, batch.sequence) {
            (Some(other), Some(own)) => other < own,
            _ => order == RetryOrder::Kept && other.id < batch.id,
        };
        self.waiting.insert(self.waiting.partition_point(is_older), batch);
    }

    /// Puts the batches whose rest is over at the end of the line.
    #[inline]
    pub fn wake_resting(&mut self, ctx: &mut Ctx) {
        while let Some(first) = self.resting.first_entry()
            && ctx.reached(first.key().0, Timer::Backoff)
        {
            self.waiting.push_back(first.remove());
        }
    }

    /// Every batch that is not in flight.
    pub fn unsent(&self) -> impl Iterator<Item = &ProducerBatch> {
        self.waiting.iter().chain(self.resting.values())
    }
}
