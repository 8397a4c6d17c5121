//! A verdict on each application and topic, and the changes to make.
//!
//! A [`System`] is cut into flows, and equal flows are searched once. What the files leave in doubt
//! is tried each way. The fixes are then made in the user's own files, which are checked again.
//! A [`Gate`] says which findings count. `docs/check.md` describes the outcomes.

mod ahead;
mod change;
mod environment;
mod finding_text;
mod findings;
mod flow;
mod gate;
mod headline;
mod judge;
mod progress;
mod queue_text;
mod queues;
mod remedy;
mod report;
mod rounds;
mod scenario;
mod searches;
mod settle;
mod shape;
mod size;
mod system;
mod table;
mod variants;
mod wording;

use highwater_search::{Options, Share};

pub use environment::{Edit, EnvironmentSummary};
pub use gate::{Baseline, Exception, Gate, GateResult, Status};
pub use progress::Progress;
pub use queue_text::QUEUES;
pub use report::{Finding, FlowReport, ProducerQueue, Remedy, Report, Waiver, rank};
pub use rounds::{RoundEnd, Teammate};
pub use system::{Files, System};
pub use table::Row;
pub use wording::{heading, label, name};

use crate::judge::Judge;
use crate::searches::Searches;

/// Blocks until done.
pub fn check(
    system: &System,
    options: &Options,
    gate: &Gate,
    progress: &mut dyn FnMut(Progress),
) -> Report {
    let whole = Share::whole();
    let searches = Searches::new(options, Default::default(), &whole, usize::MAX);
    check_with(Judge::new(options, gate, searches, progress), system, gate)
}

fn check_with(mut judge: Judge, system: &System, gate: &Gate) -> Report {
    let mut report = judge.all(system);
    report.remedy = remedy::find(system, gate, &mut report, &mut judge);
    report.runs = judge.runs();
    report.stale = gate.stale(&report);
    settle::finish(&mut report);
    report.measure_sizes(gate);
    report
}
