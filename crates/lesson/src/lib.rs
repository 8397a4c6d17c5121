//! Lessons narrated from their own runs, and challenges that the audit judges.
//!
//! A lesson's file says what to wait for and what to say then. Every time and every number in the
//! narration is taken from the run, so the text cannot drift away from the model.

mod challenge;
mod cue;
mod focus;
mod goal;
pub mod index;
mod lesson;
mod narrator;
mod placeholder;
pub mod recorded;
mod review;

pub use challenge::{AttemptStatus, Ruling, is_shown_solution, judge, solution};
pub use focus::Focus;
pub use lesson::{Telling, Variant, fix_labels, shortened_timers};
pub use narrator::Line;
pub use placeholder::WORDS;
pub use review::{Findings, Review, controls, fields, review};

/// Lessons and challenges are short, and the page runs them to their end within a frame or two.
const MAX_EVENTS: u64 = 2_000_000;
/// Each step copies the run. A file with more still opens, as a scenario.
const MAX_STEPS: usize = 500;
