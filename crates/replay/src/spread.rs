//! One scenario on consecutive seeds, and how far its counts move. The seeds are a sample: one that
//! was not run may fall outside every range.

use std::rc::Rc;

use highwater_audit::{Count, GroupReport, Judgement, Price};
use highwater_history::Fact;
use highwater_scenario::{Instant, Plan, Span};

use crate::{Limits, OverBudget, Run};

pub const MAX_SEEDS: u64 = 10_000;

/// Of one figure, over at least one run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    pub least: u64,
    pub most: u64,
    /// In how many of the runs.
    pub above_zero: u64,
}

impl Range {
    fn of(values: impl Iterator<Item = u64>) -> Option<Self> {
        values.fold(None, Self::widened)
    }

    fn widened(range: Option<Self>, value: u64) -> Option<Self> {
        let range = range.unwrap_or(Self { least: value, most: value, above_zero: 0 });
        Some(Self {
            least: range.least.min(value),
            most: range.most.max(value),
            above_zero: range.above_zero + u64::from(value > 0),
        })
    }
}

/// What is kept of a run that reached its end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ending {
    pub seed: u64,
    pub price: Price,
    pub broke_an_invariant: bool,
    /// By `Count`, as the report has them.
    counts: [u64; Count::ALL.len()],
    stranded_for_long: u64,
    expired_early: u64,
}

impl Ending {
    fn of(plan: &Plan, judgement: &Judgement) -> Self {
        let report = &judgement.report;
        Self {
            seed: plan.seed,
            price: report.price,
            broke_an_invariant: !report.violations.is_empty(),
            counts: Count::ALL.map(|count| report.count(count)),
            stranded_for_long: judgement.notable_harms(plan, Count::Stranded).count() as u64,
            expired_early: judgement.notable_harms(plan, Count::Expired).count() as u64,
        }
    }

    pub fn count(&self, count: Count) -> u64 {
        self.counts[count as usize]
    }

    /// The count, less the records that the end of the run caught on their way to the followers,
    /// and those that expired in their own time.
    pub fn harm(&self, count: Count) -> u64 {
        match count {
            Count::Stranded => self.stranded_for_long,
            Count::Expired => self.expired_early,
            _ => self.count(count),
        }
    }

    pub fn is_harmed(&self) -> bool {
        Count::HARMS.into_iter().chain([Count::Expired]).any(|count| self.harm(count) > 0)
    }

    /// A graver harm outweighs any amount of a lesser one, and the price settles a tie.
    fn badness(&self) -> impl Ord {
        let Price { failed_writes, unavailable, ack_max, .. } = self.price;
        (
            Count::HARMS.map(|count| self.harm(count)),
            self.expired_early,
            failed_writes,
            unavailable,
            ack_max,
        )
    }
}

/// A group's figures are folded in as they come, since there may be many groups and many seeds.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct GroupRanges {
    counts: [Option<Range>; Count::ALL.len()],
    pub lag: Option<Range>,
    pub rebalances: Option<Range>,
}

impl GroupRanges {
    pub fn count(&self, count: Count) -> Option<Range> {
        self.counts[count as usize]
    }

    fn add(&mut self, group: &GroupReport) {
        self.counts = Count::ALL.map(|count| Range::widened(self.count(count), group.count(count)));
        self.lag = Range::widened(self.lag, group.lag);
        self.rebalances = Range::widened(self.rebalances, group.rebalances);
    }
}

/// Ranges are over the runs that ended, and are `None` until one has.
pub struct Spread {
    plan: Rc<Plan>,
    limits: Limits,
    pub ended: Vec<Ending>,
    /// With their seeds. They are neither harmed nor unharmed.
    pub stopped: Vec<(u64, OverBudget)>,
    /// By `GroupId`.
    pub groups: Vec<GroupRanges>,
}

impl Spread {
    /// Runs nothing yet. The limits are for each run.
    pub fn new(plan: Rc<Plan>, limits: Limits) -> Self {
        let groups = vec![GroupRanges::default(); plan.groups.len()];
        Self { plan, limits, ended: Vec::new(), stopped: Vec::new(), groups }
    }

    pub fn runs(&self) -> u64 {
        (self.ended.len() + self.stopped.len()) as u64
    }

    /// Of the run at this place. The first has the plan's own.
    pub fn seed(&self, place: u64) -> u64 {
        self.plan.seed.wrapping_add(place)
    }

    /// Runs the next seed, as [`Run::finish`] does.
    pub fn run_next(
        &mut self,
        progress: &mut dyn FnMut(Instant),
        watch: &mut dyn FnMut(Instant, &Fact),
    ) -> Result<Judgement, OverBudget> {
        let plan = Rc::new(Plan { seed: self.seed(self.runs()), ..Plan::clone(&self.plan) });
        let mut run = Run::within(plan.clone(), self.limits);
        let finished = run.finish(self.limits.events, progress, watch);
        finished.inspect_err(|&over| self.stopped.push((plan.seed, over)))?;
        let judgement = run.judge();
        self.ended.push(Ending::of(&plan, &judgement));
        for (ranges, group) in self.groups.iter_mut().zip(&judgement.report.groups) {
            ranges.add(group);
        }
        Ok(judgement)
    }

    /// A group's count is summed over the groups.
    pub fn count(&self, count: Count) -> Option<Range> {
        Range::of(self.ended.iter().map(|run| run.count(count)))
    }

    /// The range of [`Ending::harm`].
    pub fn harm(&self, count: Count) -> Option<Range> {
        Range::of(self.ended.iter().map(|run| run.harm(count)))
    }

    /// In microseconds. A run that acknowledged nothing has no latency, and is left out.
    pub fn latency(&self, figure: fn(Price) -> Span) -> Option<Range> {
        let runs = self.ended.iter().filter(|run| run.count(Count::Acked) > 0);
        Range::of(runs.map(|run| figure(run.price).0))
    }

    /// In microseconds.
    pub fn unavailable(&self) -> Option<Range> {
        Range::of(self.ended.iter().map(|run| run.price.unavailable.0))
    }

    pub fn harmed(&self) -> u64 {
        self.ended.iter().filter(|run| run.is_harmed()).count() as u64
    }

    /// The seed of the first run that none betters.
    pub fn best(&self) -> Option<u64> {
        self.ended.iter().min_by_key(|run| run.badness()).map(|run| run.seed)
    }

    /// The seed of the first run that none is worse than.
    pub fn worst(&self) -> Option<u64> {
        self.ended.iter().rev().max_by_key(|run| run.badness()).map(|run| run.seed)
    }
}
