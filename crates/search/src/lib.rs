//! What could go wrong: fault search, shrinking and fixes.
//!
//! [`check`] puts a scenario's settings on a test rig, and tries schedules of faults against each
//! guarantee, fewest faults first. Every verdict comes from simulation, and the result is the same
//! whatever the number of threads. `docs/check.md` describes the method.

mod availability;
mod check;
mod explore;
mod fix;
mod guarantee;
mod lab;
mod moments;
mod moves;
mod rig;
mod scale;
mod shrink;
mod timers;
mod trial;
mod wording;

pub use check::{Check, Counterexample, Options, Outcome, Verdict, check};
pub use fix::{Fix, FixSetting};
pub use guarantee::Guarantee;
pub use lab::{Progress, Stage};
pub use scale::scale_down;
