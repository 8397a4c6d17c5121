//! Which single change would have saved a record, found by running the same faults again.

use std::rc::Rc;

use highwater_audit::{Count, Judgement, Outcome, Report};
use highwater_history::RecordId;
use highwater_scenario::{Instant, Scenario, Span};

use crate::change::candidates;
use crate::{Change, Run};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Advice {
    pub change: Change,
    /// With the change made.
    pub scenario: Scenario,
    /// Both are taken at the same instant.
    pub before: Report,
    pub after: Report,
    /// What the application is told of the record with the change made.
    pub outcome: Outcome,
}

/// A change that merely delays a harm must not pass for a cure, so runs go on for this long past
/// the instant asked about: longer than the default delivery timeout.
const AFTERMATH: Span = Span::seconds(150);

pub struct Adviser {
    scenario: Scenario,
    record: RecordId,
    count: Count,
    until: Instant,
    /// The next to try is last.
    untried: Vec<Change>,
    /// With no change, the scenario as it is.
    trial: Option<(Run, Option<(Change, Scenario)>)>,
    before: Option<Judgement>,
    best: Option<Advice>,
}

impl Adviser {
    pub fn new(scenario: &Scenario, record: RecordId, count: Count, until: Instant) -> Self {
        let plan = scenario.plan().ok().map(Rc::new);
        let changes = plan.iter().flat_map(|plan| candidates(plan).into_iter().rev());
        Self {
            scenario: scenario.clone(),
            record,
            count,
            until: until + AFTERMATH,
            untried: changes.filter(|change| change.against.contains(&count)).collect(),
            trial: plan.map(|plan| (Run::new(plan), None)),
            before: None,
            best: None,
        }
    }

    pub fn advance(&mut self, mut budget: u64) -> bool {
        while let Some((run, changed)) = &mut self.trial {
            if !run.advance(self.until, &mut budget) {
                if run.over_budget().is_none() {
                    return false;
                }
                // A run that stopped at a limit shows neither a harm nor a cure.
                self.trial = self.before.is_some().then(|| self.next_trial()).flatten();
                continue;
            }
            let (judgement, changed) = (run.judge(), changed.take());
            match changed {
                Some((change, scenario)) => self.consider(change, scenario, judgement),
                None if self.is_harmed(&judgement) => self.before = Some(judgement),
                None => self.untried.clear(),
            }
            self.trial = self.next_trial();
        }
        true
    }

    /// Of the changes that save the record, the first that leaves the least such harm to others.
    pub fn advice(&self) -> Option<&Advice> {
        self.best.as_ref()
    }

    /// Skips changes that Kafka would refuse alongside the other settings.
    fn next_trial(&mut self) -> Option<(Run, Option<(Change, Scenario)>)> {
        loop {
            let (change, mut scenario) = (self.untried.pop()?, self.scenario.clone());
            change.apply(&mut scenario);
            if let Ok(plan) = scenario.plan() {
                return Some((Run::new(Rc::new(plan)), Some((change, scenario))));
            }
        }
    }

    fn is_harmed(&self, judgement: &Judgement) -> bool {
        judgement.records(self.count, None).contains(&self.record)
    }

    fn consider(&mut self, change: Change, scenario: Scenario, after: Judgement) {
        let (Some(before), Some(fate)) = (&self.before, after.fate(self.record)) else { return };
        let grave = |it: &Judgement| {
            it.harms_of(self.record).any(|harm| matches!(harm.count, Count::Lost | Count::Skipped))
        };
        let left = after.report.count(self.count);
        let to_beat = self.best.as_ref().map_or(&before.report, |best| &best.after);
        let worse = grave(&after) && !grave(before);
        if self.is_harmed(&after) || worse || left >= to_beat.count(self.count) {
            return;
        }
        let (before, outcome) = (before.report.clone(), fate.outcome);
        self.best = Some(Advice { change, scenario, before, after: after.report, outcome });
        if left == 0 {
            self.untried.clear();
        }
    }
}
