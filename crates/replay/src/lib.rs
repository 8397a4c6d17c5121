//! Running a scenario with the audit on: to the end, to any instant, or again with a change.
//!
//! Long work is done in slices. A method that takes a `budget` simulates at most that many events
//! and returns whether it has finished, so that a page never blocks a frame.

mod advice;
mod candidates;
pub mod change;
mod limits;
mod lulls;
mod meter;
mod note;
mod nudge;
mod pin;
mod run;
mod spread;
mod timeline;
mod trace;

pub use advice::{Advice, Adviser};
pub use candidates::candidates;
pub use change::Candidate;
pub use limits::{Excess, Holding, Limits, MAX_EVENTS, MAX_MEGABYTES, OverBudget};
pub use note::{Note, Notebook, Subject, is_its_own_news};
pub use nudge::Nudge;
pub use pin::{Pin, PinKind};
pub use run::Run;
pub use spread::{Ending, GroupRanges, MAX_SEEDS, Range, Spread};
pub use timeline::{Sample, Timeline};
pub use trace::Trace;
