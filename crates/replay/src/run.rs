//! A world and the audit that watches it.

use std::rc::Rc;

use highwater_audit::{Audit, Judgement, Report};
use highwater_history::Fact;
use highwater_scenario::{Instant, Plan};
use highwater_sim::World;

use crate::limits::{Limits, OverBudget};
use crate::meter::Meter;

/// A clone is a checkpoint.
#[derive(Clone)]
pub struct Run {
    world: World,
    audit: Audit,
    meter: Meter,
    over_budget: Option<OverBudget>,
    /// Empty between steps; kept for its allocation.
    facts: Vec<Fact>,
}

impl Run {
    /// Within [`Limits::SHARED`].
    pub fn new(plan: Rc<Plan>) -> Self {
        Self::within(plan, Limits::SHARED)
    }

    pub fn within(plan: Rc<Plan>, limits: Limits) -> Self {
        let (audit, meter) = (Audit::new(plan.clone()), Meter::new(&plan, limits));
        Self { world: World::new(plan), audit, meter, over_budget: None, facts: Vec::new() }
    }

    /// The run that `plan` would have made by now, if that is the same as this one.
    pub fn branch(&self, plan: &Rc<Plan>) -> Option<Self> {
        self.plan().agrees_until(plan, self.now()).then(|| {
            let mut run = self.clone();
            run.world.follow(plan.clone());
            run.audit.follow(plan.clone());
            run
        })
    }

    /// Runs the plan to its end, within [`Limits::ALONE`].
    pub fn complete(plan: Rc<Plan>) -> Result<Self, OverBudget> {
        let mut run = Self::within(plan, Limits::ALONE);
        run.finish(Limits::ALONE.events, &mut |_| {}, &mut |_, _| {})?;
        Ok(run)
    }

    /// Runs to the end within `max_events` and its other limits, calling `progress` now and then.
    pub fn finish(
        &mut self,
        max_events: u64,
        progress: &mut dyn FnMut(Instant),
        watch: &mut dyn FnMut(Instant, &Fact),
    ) -> Result<(), OverBudget> {
        const SLICE: u64 = 200_000;
        self.meter.limits.events = max_events;
        while !self.watch(self.plan().end(), &mut { SLICE }, watch) {
            self.over_budget.map_or(Ok(()), Err)?;
            progress(self.now());
        }
        Ok(())
    }

    /// Runs what is due up to `until`, paying from `budget`. Returns whether it got there. A run
    /// that has stopped at a limit never does, so a loop must also ask [`Run::over_budget`].
    pub fn advance(&mut self, until: Instant, budget: &mut u64) -> bool {
        self.watch(until, budget, &mut |_, _| {})
    }

    /// Like [`Run::advance`], showing each fact to `watch`.
    pub fn watch(
        &mut self,
        until: Instant,
        budget: &mut u64,
        watch: &mut dyn FnMut(Instant, &Fact),
    ) -> bool {
        let until = until.min(self.plan().end()).max(self.now());
        let mut more = true;
        while more && *budget > 0 && self.over_budget.is_none() {
            more = self.world.step(until, &mut self.facts);
            *budget -= u64::from(more);
            let now = self.world.now();
            for fact in &self.facts {
                self.audit.observe(now, fact);
                self.meter.observe(self.world.plan(), fact);
                watch(now, fact);
            }
            self.facts.clear();
            if more && let Some(excess) = self.meter.check(&self.world, &self.audit) {
                self.over_budget = Some(OverBudget { excess, reached: now });
            }
        }
        self.audit.advance(self.world.now());
        !more
    }

    /// Set once the run has stopped at a limit. Its judgement then covers only the time up to there.
    pub fn over_budget(&self) -> Option<OverBudget> {
        self.over_budget
    }

    /// The estimate, in bytes, that the limit on memory applies to.
    pub fn memory(&self) -> u64 {
        self.meter.memory(&self.world, &self.audit)
    }

    /// The part of it that keeping this run as a checkpoint may cost.
    pub(crate) fn unshared_memory(&self) -> u64 {
        self.meter.unshared_memory(&self.world, &self.audit)
    }

    pub fn judge(&self) -> Judgement {
        let mut judgement = self.audit.judge();
        judgement.report.events = self.events();
        judgement
    }

    pub fn report(&self) -> Report {
        self.judge().report
    }

    pub fn now(&self) -> Instant {
        self.world.now()
    }

    pub fn events(&self) -> u64 {
        self.world.events()
    }

    pub fn plan(&self) -> &Rc<Plan> {
        self.world.plan()
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    pub fn audit(&self) -> &Audit {
        &self.audit
    }
}
