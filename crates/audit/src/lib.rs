//! What it means: each record's fate and its cause, the report, invariants.
//!
//! An [`Audit`] reads facts and nothing else, so it can judge a history recorded from real Kafka
//! as well as a simulated one. Observing is cheap and only keeps the books; [`Audit::judge`] goes
//! through them.

mod audit;
mod availability;
mod backlog;
mod blame;
mod cause;
mod clients;
mod count;
mod digest;
pub mod expect;
mod failures;
mod group;
mod judge;
mod judgement;
mod keys;
mod ledger;
mod log;
mod members;
mod operations;
mod partition;
mod price;
mod queries;
mod reading;
mod report;
mod skips;
mod totals;
pub mod tree;
mod violation;

pub use audit::Audit;
pub use availability::{Downtime, Obstacle, Trouble, WriteOutage};
pub use backlog::{Backlog, Hindrance};
pub use cause::Cause;
pub use clients::Absence;
pub use count::Count;
pub use failures::HOPS_TO_ANSWER;
pub use judgement::{Fate, Harm, Judgement, Storage};
pub use ledger::Outcome;
pub use operations::{Operation, Task};
pub use partition::Truncated;
pub use price::Price;
pub use report::{GroupReport, PartitionReport, Report};
pub use violation::{Invariant, Violation};
