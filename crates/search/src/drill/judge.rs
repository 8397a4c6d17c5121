//! The verdict on one drill, with its fix or its advice.

use super::{DrillRun, Failure, ScheduledRun, hardest, run, wording, worst};
use crate::fix_search::{Fixer, NoFix};
use crate::runner::Runner;
use crate::schedule::Schedule;
use crate::service::Service;
use crate::system::System;
use crate::workload::Workload;
use crate::{
    Counterexample, Drill, DrillHarm, Fix, Guarantee, Outcome, Progress, Stage, Verdict, layout,
};

/// Each zone costs several runs, and adds brokers to all of them.
const MOST_ZONES: usize = 12;

/// Fills in the verdict, which starts as not judged, on a system that works.
pub(crate) fn judge(
    runner: &mut Runner,
    system: &System,
    service: &Service,
    fixer: &mut Fixer,
    verdict: &mut Verdict,
) {
    let (goal, testbed) = (verdict.guarantee, system.testbed(Workload::Placed(0)));
    let zones = layout::zones(&testbed.plan()).len();
    if zones > MOST_ZONES && goal != Guarantee::NoFailedWrites {
        verdict.sentence = wording::too_many_zones(zones, MOST_ZONES);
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
                Err(no_fix) => verdict.advice = Some(advice(system, &no_fix, hardest, run)),
            }
        }
        verdict.outcome = Outcome::Broken(Box::new(counterexample));
    } else {
        let limit = runner.options.max_outage;
        drill.scenario.title = format!("The worst run of the drill for {}", goal.name());
        verdict.sentence =
            wording::none_found(goal, &drill, runs.len(), testbed.timers.away, limit);
        verdict.outcome = Outcome::NoneFound;
    }
    verdict.drill = Some(Box::new(drill));
}

/// About the failure that is left when settings have done what they can.
fn advice(system: &System, no_fix: &NoFix, failed: &Schedule, run: &DrillRun) -> String {
    let changed = no_fix.partial.as_ref().and_then(|it| Some((system.changed(&it.0).ok()?, &it.1)));
    let (system, schedule) = changed.as_ref().map_or((system, failed), |it| (&it.0, it.1));
    let testbed = system.testbed(schedule.workload);
    let scenario = testbed.drill_scenario(schedule, run.ended_at);
    let layout =
        run.failure.and_then(|failure| wording::advice(&scenario, &testbed.plan(), failure));
    crate::wording::advice(no_fix, None, None, layout)
}

impl Drill {
    fn of(system: &System, runs: &[ScheduledRun], (schedule, shown): &ScheduledRun) -> Self {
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
            scenario: system.testbed(schedule.workload).drill_scenario(schedule, shown.ended_at),
            partition: None,
            subject: (schedule.workload.site(), shown.topic),
        }
    }
}
