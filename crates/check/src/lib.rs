//! A verdict on each application and topic, and the changes to make.
//!
//! A [`System`] is cut into flows, and equal flows are searched once. What the files leave in doubt
//! is tried each way. The fixes are then made in the user's own files, which are checked again.
//! A [`Gate`] says which findings count. `docs/check.md` describes the outcomes.

mod ahead;
mod environment;
mod findings;
mod flow;
mod gate;
mod headline;
mod judge;
mod queues;
mod remedy;
mod report;
mod scenario;
mod searches;
mod settle;
mod shape;
mod size;
mod system;
mod table;
mod variants;
mod wording;

use highwater_search::{Options, Stage};

pub use environment::{Edit, Home};
pub use gate::{Baseline, Ending, Exception, Gate, Status, Waiver};
pub use queues::{ProducerQueue, QUEUES};
pub use report::{Finding, FlowReport, Remedy, Report, rank};
pub use system::{Files, System};
pub use table::Row;
pub use wording::{heading, label, name};

use crate::judge::Judge;

pub enum Progress<'a> {
    /// After each small batch of runs. `flow` counts from 0 to `flows`, and is unset once the fixes
    /// are checked.
    Working { flow: Option<usize>, flows: usize, stage: Stage, runs: u64 },
    /// The flows, as far as they are judged. No fix has been checked against the files yet.
    Partial(&'a Report),
}

/// Blocks until done.
pub fn check(
    system: &System,
    options: &Options,
    gate: &Gate,
    progress: &mut dyn FnMut(Progress),
) -> Report {
    let mut judge = Judge::new(options, gate, progress);
    let mut report = judge.all(system);
    report.remedy = remedy::find(system, gate, &mut report, &mut judge);
    report.runs = judge.runs();
    report.stale = gate.stale(&report);
    settle::finish(&mut report);
    report.measure_sizes(gate);
    report
}
