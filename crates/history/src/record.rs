//! Records and their places in a log.

use std::ops::{Add, Sub};

use highwater_scenario::{ConsumerId, Plan, ProducerId};

/// Who sends a record: a producer, or a consumer whose handler writes to an `output`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum RecordSource {
    Producer(ProducerId),
    Consumer(ConsumerId),
}

/// A producer's records are numbered in the order in which they fall due, so each keeps its
/// identity when settings change. One that falls due while the producer is down is never sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct RecordId {
    pub source: RecordSource,
    pub index: u32,
}

impl RecordId {
    /// It has no value, and so deletes its key from a compacted topic.
    pub fn is_tombstone(self, plan: &Plan) -> bool {
        matches!(self.source, RecordSource::Producer(id)
            if plan.producers[id.index()].is_tombstone(self.index))
    }
}

/// Ranges of offsets are half-open: the high watermark is the first offset not committed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Offset(pub u64);

impl Add<u64> for Offset {
    type Output = Offset;
    #[inline]
    fn add(self, count: u64) -> Offset {
        Offset(self.0 + count)
    }
}

impl Sub for Offset {
    type Output = u64;
    /// How far `self` is ahead, or 0.
    #[inline]
    fn sub(self, other: Offset) -> u64 {
        self.0.saturating_sub(other.0)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct LeaderEpoch(pub u32);

/// The id that Kafka gives an idempotent or transactional producer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pid(pub u32);

/// What one offset of a log holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry {
    /// With `transaction`, the next marker of that producer in this log decides its fate.
    Record {
        record: RecordId,
        transaction: Option<Pid>,
    },
    Marker {
        pid: Pid,
        commit: bool,
    },
    /// A coordinator's own record, in an internal topic.
    Internal,
}
