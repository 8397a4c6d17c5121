//! What producers ask of the transaction coordinator, and what it writes down.

use highwater_history::{Pid, RecordSource};
use highwater_scenario::{Instant, Partition, Span};

/// A producer as brokers know it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct ProducerIdentity {
    pub pid: Pid,
    pub epoch: u32,
}

#[derive(Clone)]
pub enum TransactionRequest {
    /// `current` is set by a running producer that needs a new epoch after an abort.
    InitProducerId {
        source: RecordSource,
        timeout: Span,
        current: Option<ProducerIdentity>,
    },
    /// Also AddOffsetsToTxn, which enrols the group's partition of `__consumer_offsets`.
    AddPartitions {
        producer: ProducerIdentity,
        partitions: Vec<Partition>,
    },
    End {
        producer: ProducerIdentity,
        commit: bool,
    },
}

#[derive(Clone)]
pub struct TransactionState {
    pub producer: ProducerIdentity,
    /// The epoch before the last bump, if its owner may still be retrying the request that did it.
    pub previous_epoch: Option<u32>,
    pub source: RecordSource,
    pub timeout: Span,
    pub stage: Stage,
    pub partitions: Vec<Partition>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    Empty,
    Ongoing { since: Instant },
    Prepared { commit: bool, timed_out: bool },
    Complete { commit: bool },
}
