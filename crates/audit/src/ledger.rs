//! What is known of each record on the producing side, in dense tables by source and index.

use highwater_history::{Chunks, ErrorCode, Offset, RecordId, RecordSource};
use highwater_scenario::{BrokerId, ConsumerId, Instant, Partition, Plan, ProducerId, TopicId};

use crate::Cause;

/// A value for every record, with the default for those never touched.
#[derive(Clone)]
pub(crate) struct PerRecord<T> {
    /// The producers', then the consumers', as far as the last that has a value. Each group has
    /// tables of its own, and most consumers send nothing.
    by_source: Vec<Chunks<T>>,
    producers: usize,
}

impl<T: Clone + Default> PerRecord<T> {
    pub fn new(plan: &Plan) -> Self {
        Self { by_source: Vec::new(), producers: plan.producers.len() }
    }

    /// An empty table for the same sources as `other`.
    pub fn like<U>(other: &PerRecord<U>) -> Self {
        Self { by_source: Vec::new(), producers: other.producers }
    }

    #[inline]
    fn slot(&self, source: RecordSource) -> usize {
        match source {
            RecordSource::Producer(id) => id.index(),
            RecordSource::Consumer(id) => self.producers + id.index(),
        }
    }

    #[inline]
    pub fn get(&self, record: RecordId) -> Option<&T> {
        self.by_source.get(self.slot(record.source))?.get(record.index as usize)
    }

    #[inline(always)]
    pub fn entry(&mut self, record: RecordId) -> &mut T {
        let slot = self.slot(record.source);
        if slot >= self.by_source.len() {
            self.add_sources(slot + 1);
        }
        self.by_source[slot].entry(record.index as usize)
    }

    #[cold]
    fn add_sources(&mut self, count: usize) {
        self.by_source.resize(count, Chunks::default());
    }

    pub fn sources(&self) -> impl Iterator<Item = (RecordSource, &Chunks<T>)> {
        self.by_source.iter().enumerate().map(|(slot, values)| {
            let source = match slot.checked_sub(self.producers) {
                None => RecordSource::Producer(ProducerId(slot as u16)),
                Some(consumer) => RecordSource::Consumer(ConsumerId(consumer as u16)),
            };
            (source, values)
        })
    }

    /// By source, then by index.
    pub fn iter(&self) -> impl Iterator<Item = (RecordId, &T)> {
        self.sources().flat_map(|(source, values)| {
            (0..).map(move |index| RecordId { source, index }).zip(values.iter())
        })
    }
}

/// What the producing application was last told.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Outcome {
    #[default]
    Unsettled,
    Acked,
    Failed(ErrorCode),
}

#[derive(Clone, Default)]
pub(crate) struct Record {
    /// Times that the application handed it over; 0 for a record that was never sent.
    pub sends: u16,
    pub settlements: u16,
    pub outcome: Outcome,
    /// Acknowledged on writing to the socket, as `acks=0` does.
    pub acked_blind: bool,
    /// No broker had stored it when it was acknowledged, and its producer uses numbers twice.
    pub acked_as_repeat: bool,
    /// What its last attempt ended in, if the producer went on trying.
    pub retried_after: Option<ErrorCode>,
    /// Why the application was last told of failure.
    pub failure: Option<Cause>,
    pub topic: Option<TopicId>,
    pub key: Option<u32>,
    pub input: Option<RecordId>,
    pub sent_at: Instant,
    pub settled_at: Instant,
    /// Where it was last sent or stored.
    pub partition: Option<Partition>,
    pub broker: Option<BrokerId>,
    /// Its newest copy, as the leader wrote it.
    pub stored: Option<Stored>,
    pub transactional: bool,
    /// A copy has been below a high watermark.
    pub once_readable: bool,
    /// Retention removed a copy.
    pub expired: Option<Expiry>,
    /// It did so by the record's timestamp, before the record had been stored that long.
    pub expired_early: bool,
    /// Compaction removed a copy.
    pub compacted: bool,
    /// What to blame if it turns out to be missing.
    pub blame: Option<Blame>,
}

#[derive(Clone, Copy)]
pub(crate) struct Stored {
    pub offset: Offset,
    pub at: Instant,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Expiry {
    Aborted,
    Live,
}

#[derive(Clone, Copy)]
pub(crate) struct Blame {
    pub cause: Cause,
    pub broker: Option<BrokerId>,
    pub at: Instant,
}

impl Record {
    /// When its newest copy was stored, or with none, when it was first sent.
    pub fn written_at(&self) -> Instant {
        self.stored.map_or(self.sent_at, |stored| stored.at)
    }

    pub fn place(&self) -> Option<(Partition, Offset)> {
        Some((self.partition?, self.stored?.offset))
    }
}

pub(crate) type Ledger = PerRecord<Record>;
