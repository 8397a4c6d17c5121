//! Record batches. One allocation serves the producer, every replica and every consumer.

use std::rc::Rc;

use highwater_history::{Entry, LeaderEpoch, Offset, Pid, RecordId};
use highwater_scenario::{GroupId, Instant, Timestamp};
use smallvec::SmallVec;

use super::{GroupRecord, ProducerIdentity, TransactionState};
use crate::runtime::tally::{BATCH_BYTES, POSITION_BYTES};

/// The size of a batch's header in Kafka's format.
pub const BATCH_OVERHEAD: u64 = 61;

#[derive(Clone, Copy)]
pub struct Stamp {
    pub producer: ProducerIdentity,
    /// Of the first record. A coordinator's writes have none.
    pub sequence: Option<u32>,
    pub transactional: bool,
}

pub struct Batch {
    pub body: Body,
    pub bytes: u64,
    /// When its newest record was made.
    pub made: Instant,
    /// What that record bears, which is what retention goes by.
    pub timestamp: Timestamp,
    pub stamp: Option<Stamp>,
    pub cleaned: Option<Box<Cleaned>>,
}

/// What compaction has done to a batch. It keeps its offsets, and followers copy it as it is.
#[derive(Clone, PartialEq, Eq)]
pub struct Cleaned {
    /// By record: it has been removed.
    pub gaps: Vec<bool>,
    /// From this time a pass removes its tombstones.
    pub horizon: Option<Instant>,
}

pub type Records = SmallVec<[RecordId; 2]>;

pub enum Body {
    Records(Records),
    /// The coordinator's epoch lets a partition refuse a deposed coordinator.
    Marker {
        commit: bool,
        coordinator_epoch: LeaderEpoch,
    },
    Group(GroupId, GroupRecord),
    Transaction(u16, Box<TransactionState>),
}

impl Batch {
    /// A coordinator's write. Its size matters only to fetch limits, so it is nominal.
    pub fn control(body: Body, stamp: Option<Stamp>, now: Instant) -> Rc<Self> {
        let (bytes, timestamp) = (BATCH_OVERHEAD + 17, now.into());
        Rc::new(Self { body, bytes, made: now, timestamp, stamp, cleaned: None })
    }

    /// A batch of records, as a leader with `LogAppendTime` stores it.
    pub fn dated(&self, now: Instant) -> Rc<Self> {
        let body = Body::Records(self.records().into());
        Rc::new(Self { body, timestamp: now.into(), cleaned: None, ..*self })
    }

    #[inline]
    pub fn is_gap(&self, index: u64) -> bool {
        self.cleaned.as_ref().is_some_and(|cleaned| cleaned.gaps[index as usize])
    }

    #[inline]
    pub fn records(&self) -> &[RecordId] {
        match &self.body {
            Body::Records(records) => records,
            _ => &[],
        }
    }

    /// An estimate of the memory that it takes here, which has nothing to do with its `bytes`.
    pub fn footprint(&self) -> u64 {
        const ID_BYTES: u64 = 8;
        let ids = |count: usize| count as u64 * ID_BYTES;
        BATCH_BYTES
            + match &self.body {
                Body::Records(records) => ids(records.len()),
                Body::Marker { .. } => 0,
                Body::Group(_, GroupRecord::Commit(commit)) => {
                    BATCH_BYTES / 2 + commit.offsets.len() as u64 * POSITION_BYTES
                }
                Body::Group(_, GroupRecord::Expire(partitions)) => ids(partitions.len()),
                Body::Group(_, GroupRecord::Roster(roster)) => (roster.members.iter())
                    .map(|it| BATCH_BYTES + ids(it.assigned.len() + it.wanted.len()))
                    .sum(),
                Body::Transaction(_, state) => ids(state.partitions.len()),
            }
    }

    /// How many offsets it takes.
    #[inline]
    pub fn len(&self) -> u64 {
        self.records().len().max(1) as u64
    }

    #[inline]
    pub fn transaction(&self) -> Option<Pid> {
        self.stamp.filter(|stamp| stamp.transactional).map(|stamp| stamp.producer.pid)
    }

    #[inline]
    pub fn entry(&self, index: u64) -> Entry {
        match (&self.body, self.transaction()) {
            (Body::Records(records), transaction) => {
                Entry::Record { record: records[index as usize], transaction }
            }
            (&Body::Marker { commit, .. }, Some(pid)) => Entry::Marker { pid, commit },
            _ => Entry::Internal,
        }
    }
}

/// A batch at the place that a leader gave it.
#[derive(Clone)]
pub struct PlacedBatch {
    pub base: Offset,
    pub epoch: LeaderEpoch,
    /// Set in a `read_committed` fetch, in place of Kafka's list of aborted transactions.
    pub aborted: bool,
    pub batch: Rc<Batch>,
}

impl PlacedBatch {
    /// The records that compaction has left.
    pub fn kept(&self) -> impl Iterator<Item = (Offset, RecordId)> {
        self.kept_from(self.base)
    }

    #[inline]
    pub fn kept_from(&self, from: Offset) -> impl Iterator<Item = (Offset, RecordId)> {
        let records = self.batch.records();
        let kept = (from - self.base..records.len() as u64).filter(|&it| !self.batch.is_gap(it));
        kept.map(|index| (self.base + index, records[index as usize]))
    }

    #[inline]
    pub fn end(&self) -> Offset {
        self.base + self.batch.len()
    }
}
