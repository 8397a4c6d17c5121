//! A verdict on each application and topic, and the changes to make.
//!
//! A [`System`] is cut into flows, and equal flows are searched once. What the files leave in doubt
//! is tried each way. The fixes are then made in the user's own files, which are checked again.
//! `docs/check.md` describes the outcomes.

mod findings;
mod flow;
mod judge;
mod queues;
mod report;
mod scenario;
mod searches;
mod system;
mod variants;
mod wording;

use highwater_search::{Options, Stage};

pub use queues::{ProducerQueue, QUEUES};
pub use report::{Finding, FlowReport, Remedy, Report, rank};
pub use system::System;
pub use wording::{heading, label, name};

use crate::judge::Judge;

pub enum Progress<'a> {
    /// After each small batch of runs. `flow` counts from 0, and is unset once the fixes are checked.
    Working { flow: Option<usize>, stage: Stage, runs: u64 },
    /// The flows, as far as they are judged. No fix has been checked against the files yet.
    Partial(&'a Report),
}

/// Blocks until done.
pub fn check(system: &System, options: &Options, progress: &mut dyn FnMut(Progress)) -> Report {
    let mut judge = Judge::new(options, progress);
    let mut report = judge.all(system);
    report.remedy = findings::remedy(system, &mut report, &mut judge);
    report.runs = judge.runs();
    report
}
