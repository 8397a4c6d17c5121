//! Drills: a broker down, a zone lost, a rolling restart, and the last two at once. Each is a few
//! fixed runs on the real layout, which also measure how long writes stop.

mod drill_run;
pub(crate) mod judge;
mod schedules;
pub(crate) mod wording;

use std::cmp::Reverse;

use highwater_replay::change::Symptom;

pub(crate) use self::drill_run::{DrillRun, Failure};
pub(crate) use self::schedules::lone_brokers;
use crate::Guarantee;
use crate::runner::Runner;
use crate::schedule::Schedule;
use crate::service::Service;
use crate::system::System;
use crate::testbed::Testbed;

pub(crate) type ScheduledRun = (Schedule, DrillRun);

/// Those of the drill's runs that gave a verdict. The others are left among the runner's doubts.
pub(crate) fn run(
    runner: &mut Runner,
    system: &System,
    service: &Service,
    drill: Guarantee,
) -> Vec<ScheduledRun> {
    let schedules = match drill {
        Guarantee::NoFailedWrites => schedules::brokers_down(system, service),
        Guarantee::SurvivesZoneOutage => schedules::zones_lost(system, service),
        Guarantee::SurvivesRollingRestart => schedules::rolls(system, service),
        _ => schedules::zones_lost_in_rolls(system, service),
    };
    run_schedules(runner, system, drill, schedules)
}

pub(crate) fn run_schedules(
    runner: &mut Runner,
    system: &System,
    drill: Guarantee,
    schedules: Vec<Schedule>,
) -> Vec<ScheduledRun> {
    let terms = (runner.options.max_outage, drill != Guarantee::NoFailedWrites);
    let runs = runner.map(system, &schedules, |_| terms, Testbed::run_drill);
    schedules.into_iter().zip(runs).filter_map(|(it, run)| Some((it, run?))).collect()
}

/// The first run with the gravest failure, or else the one with the most downtime.
fn worst(runs: &[ScheduledRun]) -> Option<&ScheduledRun> {
    runs.iter().min_by_key(|(_, run)| {
        let is_close = matches!(run.failure, None | Some(Failure::TooLong(_)));
        Reverse((run.failure.map(Failure::gravity), is_close.then_some(run.downtime)))
    })
}

/// The failed run to try a fix on first. Few changes bear on a stall, and every fix must cure it.
pub(crate) fn hardest(runs: &[ScheduledRun]) -> Option<&ScheduledRun> {
    let stalled = runs.iter().find(|(_, run)| run.symptoms == [Symptom::Stall]);
    stalled.or(worst(runs)).filter(|(_, run)| run.failure.is_some())
}
