//! Runs that give no verdict, and the one way in which the search simulates, so that none of them
//! is taken for a run that found nothing.

use std::rc::Rc;

use highwater_audit::{Invariant, Judgement};
use highwater_history::Fact;
use highwater_replay::{OverBudget, Run};
use highwater_scenario::{Error, Instant, Plan, Scenario, Span};

/// A run that takes more events than this is abandoned.
pub(crate) const RUN_EVENTS: u64 = 3_000_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Doubt {
    Refused(Error),
    /// At the search's own limit of events.
    Abandoned,
    /// At a limit that every run has.
    Stopped(OverBudget),
    Unsound(Invariant),
    /// A roll was still under way after this long.
    Unfinished(Span),
}

/// What one kind of run gives.
pub(crate) trait RunResult: Clone + Send + 'static {
    /// How far the run went.
    fn until(&self) -> Instant;
}

/// A run within the search's limit of events.
#[derive(Clone)]
pub(crate) struct BoundedRun {
    pub run: Run,
    pub plan: Rc<Plan>,
    budget: u64,
}

impl BoundedRun {
    pub fn new(scenario: &Scenario) -> Result<Self, Doubt> {
        let plan = Rc::new(scenario.plan().map_err(Doubt::Refused)?);
        Ok(Self { run: Run::new(plan.clone()), plan, budget: RUN_EVENTS })
    }

    /// See [`Run::branch`]. The scenario must have this run's cluster, topics and settings.
    pub fn branch(&self, scenario: &Scenario) -> Option<Self> {
        let plan = Rc::new(scenario.plan_like(&self.plan).ok()?);
        debug_assert_eq!(scenario.plan().as_ref(), Ok(&*plan));
        Some(Self { run: self.run.branch(&plan)?, plan, budget: self.budget })
    }

    /// Runs the scenario to its end.
    pub fn complete(scenario: &Scenario) -> Result<(Rc<Plan>, Judgement), Doubt> {
        let mut run = Self::new(scenario)?;
        run.watch(run.plan.end(), &mut |_, _| {})?;
        Ok((run.plan.clone(), run.judge()?))
    }

    pub fn watch(
        &mut self,
        until: Instant,
        watch: &mut dyn FnMut(Instant, &Fact),
    ) -> Result<(), Doubt> {
        let arrived = self.run.watch(until, &mut self.budget, watch);
        match self.run.over_budget() {
            Some(over) => Err(Doubt::Stopped(over)),
            None => arrived.then_some(()).ok_or(Doubt::Abandoned),
        }
    }

    pub fn now(&self) -> Instant {
        self.run.now()
    }

    pub fn is_over(&self) -> bool {
        self.now() >= self.plan.end()
    }

    pub fn judge(&self) -> Result<Judgement, Doubt> {
        let judgement = self.run.judge();
        match judgement.report.violations.first() {
            Some(violation) => Err(Doubt::Unsound(violation.invariant)),
            None => Ok(judgement),
        }
    }
}
