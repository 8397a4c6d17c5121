//! What a partition remembers of idempotent and transactional producers. It is derived from the
//! log alone, so it survives a failover exactly as far as the records do.

use std::collections::VecDeque;

use highwater_history::{Chunks, ErrorCode, LeaderEpoch, Offset, Pid};
use highwater_scenario::{Instant, Span};

use crate::protocol::{Batch, Body, PlacedBatch, ProducerIdentity};

/// How many of a producer's batches a retry can be matched against.
const REMEMBERED: usize = 5;

#[derive(Clone)]
struct Producer {
    identity: ProducerIdentity,
    coordinator_epoch: LeaderEpoch,
    /// First sequence, length and offset of its latest batches in this epoch.
    recent: VecDeque<(u32, u32, Offset)>,
    /// Where its open transaction begins.
    open: Option<Offset>,
    last_write: Instant,
}

#[derive(Clone, Copy)]
struct Decided {
    pid: Pid,
    first: Offset,
    marker: Offset,
    commit: bool,
}

#[derive(Clone, Default)]
pub struct Producers {
    producers: Vec<Producer>,
    /// In the order of their markers.
    decided: Chunks<Decided>,
}

impl Producers {
    /// Whether a leader may append the batch. `Some` is the offset of the copy that it already has.
    pub fn check(
        &self,
        batch: &Batch,
        now: Instant,
        expiry: Span,
    ) -> Result<Option<Offset>, ErrorCode> {
        let Some(stamp) = batch.stamp else { return Ok(None) };
        let known = self.producers.iter().rfind(|known| known.identity.pid == stamp.producer.pid);
        // An unknown producer may start at any sequence.
        let Some(known) = known.filter(|p| p.open.is_some() || now - p.last_write < expiry) else {
            return Ok(None);
        };
        if stamp.producer.epoch < known.identity.epoch {
            return Err(ErrorCode::InvalidProducerEpoch);
        }
        if let Body::Marker { coordinator_epoch, .. } = batch.body
            && coordinator_epoch < known.coordinator_epoch
        {
            return Err(ErrorCode::TransactionCoordinatorFenced);
        }
        let Some(sequence) = stamp.sequence else { return Ok(None) };
        let same_epoch = stamp.producer.epoch == known.identity.epoch;
        let mut recent = known.recent.iter().rev().filter(|_| same_epoch).peekable();
        let next = recent.peek().map_or(0, |(first, len, _)| first + len);
        if sequence == next {
            return Ok(None);
        }
        let copy =
            recent.find(|(first, len, _)| (*first, u64::from(*len)) == (sequence, batch.len()));
        copy.map(|(.., offset)| Some(*offset)).ok_or(ErrorCode::OutOfOrderSequenceNumber)
    }

    #[inline]
    pub fn record(&mut self, placed: &PlacedBatch) {
        let batch = &*placed.batch;
        let Some(stamp) = batch.stamp else { return };
        let pid = stamp.producer.pid;
        let place = self.producers.iter().rposition(|known| known.identity.pid == pid);
        let place = place.unwrap_or_else(|| {
            self.producers.push(Producer {
                identity: stamp.producer,
                coordinator_epoch: LeaderEpoch(0),
                recent: VecDeque::new(),
                open: None,
                last_write: batch.made,
            });
            self.producers.len() - 1
        });
        let producer = &mut self.producers[place];
        if producer.identity != stamp.producer {
            producer.identity = stamp.producer;
            producer.recent.clear();
        }
        producer.last_write = batch.made;
        if let Some(sequence) = stamp.sequence {
            if producer.recent.len() == REMEMBERED {
                producer.recent.pop_front();
            }
            producer.recent.push_back((sequence, batch.len() as u32, placed.base));
        }
        if let Body::Marker { commit, coordinator_epoch } = batch.body {
            producer.coordinator_epoch = coordinator_epoch;
            if let Some(first) = producer.open.take() {
                self.decided.push(Decided { pid, first, marker: placed.base, commit });
            }
        } else if stamp.transactional {
            producer.open.get_or_insert(placed.base);
        }
    }

    /// The first offset of any transaction that is open, or whose marker is not yet replicated.
    pub fn last_stable(&self, high_watermark: Offset) -> Offset {
        let open = self.producers.iter().filter_map(|producer| producer.open);
        let undecided = self.decided.iter().rev().take_while(|done| done.marker >= high_watermark);
        open.chain(undecided.map(|done| done.first)).fold(high_watermark, Offset::min)
    }

    pub fn is_aborted(&self, placed: &PlacedBatch) -> bool {
        let Some(pid) = placed.batch.transaction() else { return false };
        let next = self.decided.partition_point(|done| done.marker < placed.base);
        let mut later = (next..self.decided.len()).map(|place| self.decided[place]);
        later.find(|done| done.pid == pid).is_some_and(|done| !done.commit)
    }
}
