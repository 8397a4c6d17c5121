//! Which single change would have saved a record, found by running the same faults again.
//!
//! A change must bear on the cause of the harm, save the record, and do as well when the faults are
//! moved and the seed is another.

use std::rc::Rc;

use highwater_audit::{Cause, Count, Judgement, Outcome, Report};
use highwater_history::RecordId;
use highwater_scenario::{Instant, Scenario, Span};

use crate::change::Symptom;
use crate::{Candidate, Nudge, Run, candidates};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Advice {
    pub change: Candidate,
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
    untried: Vec<Candidate>,
    trial: Option<(Run, Purpose)>,
    /// The scenario as it is, and why the record came to harm in it.
    before: Option<(Judgement, Vec<Cause>)>,
    best: Option<Advice>,
}

/// What the run at hand is for.
enum Purpose {
    Diagnose,
    Try(Candidate, Box<Scenario>),
    /// The change saved the record, and now faces this one of [`Nudge::ALL`].
    Confirm(Box<Advice>, usize),
}

impl Adviser {
    pub fn new(scenario: &Scenario, record: RecordId, count: Count, until: Instant) -> Self {
        Self {
            scenario: scenario.clone(),
            record,
            count,
            until: until + AFTERMATH,
            untried: Vec::new(),
            trial: start(scenario).map(|run| (run, Purpose::Diagnose)),
            before: None,
            best: None,
        }
    }

    pub fn advance(&mut self, mut budget: u64) -> bool {
        while let Some((mut run, purpose)) = self.trial.take() {
            if !run.advance(self.until, &mut budget) {
                if run.over_budget().is_none() {
                    self.trial = Some((run, purpose));
                    return false;
                }
                // A run that stopped at a limit shows neither a harm nor a cure.
                self.trial = self.next_change();
                continue;
            }
            let judgement = run.judge();
            let follow_up = match purpose {
                Purpose::Diagnose => {
                    self.diagnose(&run, judgement);
                    None
                }
                Purpose::Try(change, scenario) => {
                    let advice = self.consider(change, *scenario, judgement);
                    advice.and_then(|advice| self.confirm(Box::new(advice), 0))
                }
                Purpose::Confirm(advice, nudge) if self.bears_out(&advice, &judgement) => {
                    self.confirm(advice, nudge + 1)
                }
                Purpose::Confirm(..) => None,
            };
            self.trial = follow_up.or_else(|| self.next_change());
        }
        true
    }

    /// Of the changes that pass, the first that leaves the least such harm to others.
    pub fn advice(&self) -> Option<&Advice> {
        self.best.as_ref()
    }

    fn diagnose(&mut self, run: &Run, judgement: Judgement) {
        let harms = judgement.harms_of(self.record).filter(|harm| harm.count == self.count);
        let causes: Vec<_> = harms.map(|harm| harm.cause).collect();
        let mut symptoms: Vec<_> = causes.iter().copied().map(Symptom::By).collect();
        symptoms.extend(self.is_harmed(&judgement).then_some(Symptom::Any(self.count)));
        let changes = candidates(&self.scenario, run.plan()).into_iter().rev();
        self.untried = changes.filter(|change| change.bears_on(&symptoms)).collect();
        self.before = Some((judgement, causes));
    }

    /// Skips changes that Kafka would refuse alongside the other settings.
    fn next_change(&mut self) -> Option<(Run, Purpose)> {
        loop {
            let (change, mut scenario) = (self.untried.pop()?, self.scenario.clone());
            change.apply(&mut scenario);
            if let Some(run) = start(&scenario) {
                return Some((run, Purpose::Try(change, Box::new(scenario))));
            }
        }
    }

    fn is_harmed(&self, judgement: &Judgement) -> bool {
        judgement.records(self.count, None).contains(&self.record)
    }

    fn consider(&self, change: Candidate, scenario: Scenario, after: Judgement) -> Option<Advice> {
        let ((before, _), fate) = (self.before.as_ref()?, after.fate(self.record)?);
        let grave = |it: &Judgement| {
            it.harms_of(self.record).any(|harm| matches!(harm.count, Count::Lost | Count::Skipped))
        };
        let to_beat = self.best.as_ref().map_or(&before.report, |best| &best.after);
        let helps = !self.is_harmed(&after)
            && (grave(before) || !grave(&after))
            && after.report.count(self.count) < to_beat.count(self.count)
            && self.is_rid_of_the_cause(&after);
        let (before, outcome) = (before.report.clone(), fate.outcome);
        helps.then_some(Advice { change, scenario, before, after: after.report, outcome })
    }

    /// A run that broke an invariant shows nothing.
    fn is_rid_of_the_cause(&self, judgement: &Judgement) -> bool {
        let causes = self.before.as_ref().map_or(&[][..], |(_, causes)| causes);
        let mut harms = judgement.harms.iter().filter(|harm| harm.count == self.count);
        judgement.report.violations.is_empty() && !harms.any(|harm| causes.contains(&harm.cause))
    }

    /// Advice that leaves no such harm must leave none in the nudged run either.
    fn bears_out(&self, advice: &Advice, nudged: &Judgement) -> bool {
        self.is_rid_of_the_cause(nudged)
            && (advice.after.count(self.count) > 0 || nudged.report.count(self.count) == 0)
    }

    /// Starts the run for the nudge at `index`. With none left, the advice stands.
    fn confirm(&mut self, advice: Box<Advice>, index: usize) -> Option<(Run, Purpose)> {
        let Some(nudge) = Nudge::ALL.get(index) else {
            if advice.after.count(self.count) == 0 {
                self.untried.clear();
            }
            self.best = Some(*advice);
            return None;
        };
        let mut scenario = advice.scenario.clone();
        nudge.apply(&mut scenario.seed, &mut scenario.events);
        scenario.duration = scenario.duration + nudge.later;
        Some((start(&scenario)?, Purpose::Confirm(advice, index)))
    }
}

fn start(scenario: &Scenario) -> Option<Run> {
    Some(Run::new(Rc::new(scenario.plan().ok()?)))
}
