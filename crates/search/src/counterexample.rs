//! A schedule that breaks a guarantee, as a scenario that anyone can replay.

use highwater_audit::{Count, Report};
use highwater_scenario::scenario::{Expectation, Expected};
use highwater_scenario::{Plan, Scenario, Span};

use crate::availability::Outage;
use crate::bounded::{BoundedRun, Doubt};
use crate::drill::{self, DrillRun, Failure};
use crate::seeds::HarmfulSchedule;
use crate::service::Stall;
use crate::system::System;
use crate::trial::HarmKind;
use crate::{Counterexample, Guarantee, handler_errors, pipeline, wording};

impl Counterexample {
    pub(crate) fn of_harm(system: &System, finding: &HarmfulSchedule) -> Result<Self, Doubt> {
        let HarmfulSchedule {
            ref schedule,
            harm: HarmKind { guarantee, count },
            seeds,
            settled_at,
        } = *finding;
        let scenario = system.testbed(schedule.workload).trial_scenario(schedule, Some(settled_at));
        let (plan, judgement) = BoundedRun::complete(&scenario)?;
        let verdict = highwater_explain::verdict_on(&plan, &judgement, count);
        let said = verdict.into_iter().flat_map(|it| [it.headline, it.detail]);
        let mut sentences: Vec<_> =
            said.chain(wording::workload(schedule.workload, &scenario)).collect();
        match guarantee {
            Guarantee::ExactlyOnce => sentences.insert(0, pipeline::consequence(count).to_owned()),
            Guarantee::NoSkipsOnError => sentences.push(handler_errors::policies(&scenario, &plan)),
            _ => {}
        }
        let mut groups = plan.groups.iter().zip(&judgement.report.groups);
        let path = match groups.find(|(_, group)| group.count(count) > 0) {
            Some((group, _)) => vec!["groups", &group.name, count.field()],
            None => vec![count.field()],
        };
        Ok(Self::new(
            guarantee,
            scenario,
            sentences.join(" "),
            (path, Expected::Above(0)),
            Some(seeds),
        ))
    }

    pub(crate) fn of_outage(system: &System, outage: &Outage, seeds: u8) -> Result<Self, Doubt> {
        let testbed = system.testbed(outage.schedule.workload);
        let scenario = testbed.service_scenario(&outage.schedule, outage.since);
        let (plan, judgement) = BoundedRun::complete(&scenario)?;
        let sentence = wording::stalled(&plan, outage, &judgement);
        let evidence = evidence(&plan, &judgement.report, outage.stall);
        Ok(Self::new(Guarantee::Available, scenario, sentence, evidence, Some(seeds)))
    }

    pub(crate) fn of_drill(
        goal: Guarantee,
        scenario: Scenario,
        run: &DrillRun,
    ) -> Result<Self, Doubt> {
        let (plan, judgement) = BoundedRun::complete(&scenario)?;
        let sentence = drill::wording::failure(&scenario, &plan, &judgement, run);
        let down_for = |least: Span| (vec!["price", "unavailable_us"], Expected::Above(least.0));
        let evidence = match run.failure {
            Some(Failure::Lost) => (vec![Count::Lost.field()], Expected::Above(0)),
            Some(Failure::Unwritable) => down_for(run.downtime / 2),
            Some(Failure::Stalled(stall)) => evidence(&plan, &judgement.report, stall),
            Some(Failure::TooLong(limit)) => down_for(limit),
            Some(Failure::Failed) | None => (vec![Count::Failed.field()], Expected::Above(0)),
        };
        Ok(Self::new(goal, scenario, sentence, evidence, None))
    }

    fn new(
        guarantee: Guarantee,
        mut scenario: Scenario,
        sentence: String,
        (path, expected): (Vec<&str>, Expected),
        seeds: Option<u8>,
    ) -> Self {
        scenario.title = format!("A counterexample to {}", guarantee.name());
        let path = path.into_iter().map(str::to_owned).collect();
        scenario.expect = vec![Expectation { path, expected, line: None }];
        Self {
            steps: scenario.events.iter().map(highwater_explain::event_sentence).collect(),
            sentence,
            scenario,
            seeds,
        }
    }
}

/// The count that shows the stall best, with room for other seeds.
fn evidence<'a>(plan: &'a Plan, report: &Report, stall: Stall) -> (Vec<&'a str>, Expected) {
    let unwritten = [Count::Failed, Count::Unsettled, Count::Lost, Count::Stranded];
    let mut counts = unwritten.map(|count| (vec![count.field()], report.count(count))).to_vec();
    let mut otherwise = (vec![Count::Acked.field()], Expected::Below(report.acked * 5 / 4 + 1));
    if let Stall::Group(id) = stall {
        let path = |field| vec!["groups", plan.groups[id.index()].name.as_str(), field];
        let group = &report.groups[id.index()];
        // A group that never commits lags even when all is well.
        counts.extend((group.processed > 0).then(|| (path("lag"), group.lag)));
        otherwise = (path(Count::Processed.field()), Expected::Below(group.processed * 5 / 4 + 1));
    }
    // A record or two are on their way at the end of any run.
    let greatest =
        counts.into_iter().filter(|&(_, found)| found > 2).max_by_key(|&(_, found)| found);
    greatest.map_or(otherwise, |(path, found)| (path, Expected::Above(found / 2)))
}
