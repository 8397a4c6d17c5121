//! What could go wrong: fault search, shrinking and fixes.
//!
//! [`check`] puts a scenario's settings on a test rig, and tries schedules of faults against each
//! guarantee, fewest faults first. Every verdict comes from simulation, and the result is the same
//! whatever the number of threads. `docs/search.md` describes the method.

mod availability;
mod bounded;
mod check;
mod counterexample;
mod drill;
mod errors;
mod explore;
mod fix;
mod guarantee;
mod layout;
mod memo;
mod moments;
mod moves;
mod pipeline;
mod probes;
mod queue;
mod remedy;
mod repair;
mod rig;
mod runner;
mod scale;
mod seeds;
mod service;
mod shrink;
mod timers;
mod trial;
mod wording;
mod workload;

pub use check::{Check, Options, Outcome, Verdict, check, check_scaled};
pub use counterexample::Counterexample;
pub use drill::{Drill, DrillHarm};
pub use fix::{Fix, FixSetting};
pub use guarantee::Guarantee;
pub use memo::Memo;
pub use queue::{Queue, queue};
pub use runner::{Progress, Stage};
pub use scale::{EVENTS_LEFT_OUT, Scaled, scale_down};
pub use seeds::OTHER_SEEDS;
