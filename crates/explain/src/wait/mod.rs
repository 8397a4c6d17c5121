//! What a run is waiting for, when a fault or a change seems to do nothing.
//!
//! The snapshot says what is pending, and the timeline's notes say when it ends. No end is
//! worked out from a timer: Kafka checks most of them late, and other events get in between.

mod brokers;
mod changes;
mod consumers;
mod faults;
mod obstacle;
mod operations;
mod producers;
mod rank;
mod retention;
mod run_view;
mod timer;

use highwater_scenario::{Instant, Span};

pub use rank::waiting;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Wait {
    /// Settings are in backticks.
    pub sentence: String,
    /// When it ends, if that is within the surveyed part of the run.
    pub until: Option<Instant>,
}

/// How long something that has happened is still news.
const RECENT: Span = Span::seconds(10);
