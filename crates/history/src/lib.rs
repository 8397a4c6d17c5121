//! The facts that make up a run. The simulation emits them, a recording of real Kafka is turned
//! into them, and the audit reads nothing else.

mod chunks;
mod error;
mod fact;
mod record;

pub use chunks::Chunks;
pub use error::ErrorCode;
pub use fact::{
    Abandonment, CommitKind, Departure, Election, Exit, Fact, Leadership, Move, Placement,
    Truncation,
};
pub use record::{Entry, LeaderEpoch, Offset, Pid, RecordId, RecordSource};
