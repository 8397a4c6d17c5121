//! Drills: a broker down, a zone lost, a rolling restart, and the last two at once. Each is a few
//! fixed runs on the real layout, which also measure how long writes stop.

mod rehearsal;
mod schedules;
pub(crate) mod wording;

use std::cmp::Reverse;

use highwater_replay::change::Symptom;
use highwater_scenario::{Scenario, Span, TopicId};

pub(crate) use self::rehearsal::{Failure, Rehearsal};
pub(crate) use self::schedules::lone_brokers;
use crate::remedy::{Exhausted, Fixer};
use crate::rig::{Rig, Schedule, System};
use crate::runner::Runner;
use crate::service::Service;
use crate::workload::Workload;
use crate::{Counterexample, Fix, Guarantee, Outcome, Progress, Stage, Verdict, layout};

/// Each zone costs several runs, and adds brokers to all of them.
const MOST_ZONES: usize = 12;

/// What a drill measured.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Drill {
    /// The most time in which one partition could not take writes, in any one run.
    pub downtime: Span,
    /// In some run a partition was out until the fault was undone, so a longer one costs more.
    pub lasts_with_fault: bool,
    /// The longest that any write waited for its acknowledgement.
    pub slowest_write: Span,
    /// The gravest in any run.
    pub harm: DrillHarm,
    /// The counterexample, or else the run with the most downtime.
    pub scenario: Scenario,
    /// The user's own partition that the one in that run stands for, as in `orders/3`.
    pub partition: Option<String>,
    /// The place of that run's exposure, and the topic that suffered most in it.
    pub(crate) subject: (usize, TopicId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DrillHarm {
    None,
    /// More than is allowed.
    Downtime,
    FailedWrites,
    /// A partition or a client gets nowhere for as long as the fault lasts.
    Stop,
    Loss,
}

pub(crate) type Rehearsed = (Schedule, Rehearsal);

/// Fills in the verdict, which starts as not judged, on a system that works.
pub(crate) fn judge(
    runner: &mut Runner,
    system: &System,
    service: &Service,
    fixer: &mut Fixer,
    verdict: &mut Verdict,
) {
    let (goal, rig) = (verdict.guarantee, system.rig(Workload::Placed(0)));
    let zones = layout::zones(&rig.plan()).len();
    if zones > MOST_ZONES && goal != Guarantee::NoFailedWrites {
        verdict.sentence = wording::too_many_zones(zones);
        return;
    }
    runner.stage = Stage::Drilling(goal);
    let doubts = runner.doubts.len();
    let runs = run(runner, system, service, goal);
    let worst = worst(&runs).map(|it| (it, Drill::of(system, &runs, it)));
    let failed = worst.as_ref().filter(|it| it.0.1.failure.is_some());
    let found = failed.and_then(|((_, run), drill)| {
        runner.count(Counterexample::of_drill(goal, drill.scenario.clone(), run))
    });
    let doubt = crate::wording::in_doubt(&runner.doubts[doubts..]);
    let Some(((schedule, _), mut drill)) = worst.filter(|_| found.is_some() || doubt.is_none())
    else {
        verdict.sentence = doubt.unwrap_or_default();
        return;
    };
    if let Some(counterexample) = found {
        (runner.progress)(Progress::Found(goal, &counterexample));
        verdict.sentence = wording::broken(goal, &drill, &counterexample.sentence);
        if let Some((hardest, run)) = hardest(&runs).filter(|_| runner.options.fixes) {
            runner.stage = Stage::Fixing(goal);
            match fixer.remedy(runner, goal, hardest, 1) {
                Ok(remedy) => {
                    let broken = &counterexample.scenario;
                    verdict.fix =
                        Some(Fix::priced(runner, system, &remedy, broken, schedule.workload));
                }
                Err(exhausted) => verdict.advice = Some(advice(system, &exhausted, hardest, run)),
            }
        }
        verdict.outcome = Outcome::Broken(Box::new(counterexample));
    } else {
        let limit = runner.options.max_outage;
        drill.scenario.title = format!("The worst run of the drill for {}", goal.name());
        verdict.sentence = wording::none_found(goal, &drill, runs.len(), rig.timers.away, limit);
        verdict.outcome = Outcome::NoneFound;
    }
    verdict.drill = Some(Box::new(drill));
}

/// About the failure that is left when settings have done what they can.
fn advice(system: &System, exhausted: &Exhausted, failed: &Schedule, run: &Rehearsal) -> String {
    let changed =
        exhausted.partial.as_ref().and_then(|it| Some((system.changed(&it.0).ok()?, &it.1)));
    let (system, schedule) = changed.as_ref().map_or((system, failed), |it| (&it.0, it.1));
    let rig = system.rig(schedule.workload);
    let scenario = rig.drill_scenario(schedule, run.ended_at);
    let layout = run.failure.and_then(|failure| wording::advice(&scenario, &rig.plan(), failure));
    crate::wording::advice(exhausted, None, None, layout)
}

/// Those of the drill's runs that gave a verdict. The others are left among the runner's doubts.
pub(crate) fn run(
    runner: &mut Runner,
    system: &System,
    service: &Service,
    drill: Guarantee,
) -> Vec<Rehearsed> {
    let schedules = match drill {
        Guarantee::NoFailedWrites => schedules::brokers_down(system, service),
        Guarantee::SurvivesZoneOutage => schedules::zones_lost(system, service),
        Guarantee::SurvivesRollingRestart => schedules::rolls(system, service),
        _ => schedules::zones_lost_in_rolls(system, service),
    };
    rehearse(runner, system, drill, schedules)
}

pub(crate) fn rehearse(
    runner: &mut Runner,
    system: &System,
    drill: Guarantee,
    schedules: Vec<Schedule>,
) -> Vec<Rehearsed> {
    let terms = (runner.options.max_outage, drill != Guarantee::NoFailedWrites);
    let runs = runner.map(system, &schedules, |_| terms, Rig::rehearse);
    schedules.into_iter().zip(runs).filter_map(|(it, run)| Some((it, run?))).collect()
}

/// The first run with the gravest failure, or else the one with the most downtime.
fn worst(runs: &[Rehearsed]) -> Option<&Rehearsed> {
    runs.iter().min_by_key(|(_, run)| {
        let is_close = matches!(run.failure, None | Some(Failure::TooLong(_)));
        Reverse((run.failure.map(Failure::gravity), is_close.then_some(run.downtime)))
    })
}

/// The failed run to try a fix on first. Few changes bear on a stall, and every fix must cure it.
pub(crate) fn hardest(runs: &[Rehearsed]) -> Option<&Rehearsed> {
    let stalled = runs.iter().find(|(_, run)| run.symptoms == [Symptom::Stall]);
    stalled.or(worst(runs)).filter(|(_, run)| run.failure.is_some())
}

impl Drill {
    pub(crate) fn of(system: &System, runs: &[Rehearsed], (schedule, shown): &Rehearsed) -> Self {
        let runs = || runs.iter().map(|it| &it.1);
        Self {
            downtime: runs().map(|it| it.downtime).max().unwrap_or_default(),
            lasts_with_fault: runs().any(|it| it.is_unwritable),
            slowest_write: runs().map(|it| it.slowest_write).max().unwrap_or_default(),
            harm: match shown.failure {
                None => DrillHarm::None,
                Some(Failure::Lost) => DrillHarm::Loss,
                Some(Failure::Failed) => DrillHarm::FailedWrites,
                Some(Failure::Unwritable | Failure::Stalled(_)) => DrillHarm::Stop,
                Some(Failure::TooLong(_)) => DrillHarm::Downtime,
            },
            scenario: system.rig(schedule.workload).drill_scenario(schedule, shown.ended_at),
            partition: None,
            subject: (schedule.workload.site(), shown.topic),
        }
    }
}
