//! Time travel. A scout runs through the scenario once, leaving checkpoints and taking notes; the
//! playhead reaches any instant by replaying from the checkpoint before it.

use std::ops::Range;
use std::rc::Rc;

use highwater_audit::Judgement;
use highwater_history::{Fact, RecordId};
use highwater_scenario::{GroupId, Instant, Plan, Span};

use crate::lulls::Activity;
use crate::{Limits, Note, Notebook, OverBudget, Pin, Run, pin};

/// One point of the charts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sample {
    pub at: Instant,
    /// By group.
    pub lag: Vec<u64>,
    /// The size of the smallest ISR.
    pub isr: u16,
    /// Of the slowest acknowledgement since the last sample.
    pub ack_latency: Option<Span>,
}

const SAMPLES: u64 = 300;
const MAX_CHECKPOINTS: u64 = 48;
/// Checkpoints that share little with each other are kept in smaller numbers, to fit in this.
const CHECKPOINT_BYTES: u64 = 400_000_000;
const FIRST_CHECKPOINT_GAP: u64 = 4_096;

pub struct Timeline {
    plan: Rc<Plan>,
    current: Run,
    scout: Run,
    /// In order of time, from time zero.
    checkpoints: Vec<Run>,
    /// Events between checkpoints. It doubles each time that they are thinned.
    gap: u64,
    notebook: Notebook,
    pins: Vec<Pin>,
    activity: Activity,
    series: Vec<Sample>,
    slowest_ack: Option<Span>,
    outcome: Option<Judgement>,
}

impl Timeline {
    pub fn new(plan: Rc<Plan>) -> Self {
        Self::within(plan, Limits::SHARED)
    }

    pub fn within(plan: Rc<Plan>, limits: Limits) -> Self {
        let run = Run::within(plan.clone(), limits);
        Self {
            plan,
            current: run.clone(),
            scout: run.clone(),
            checkpoints: vec![run],
            gap: FIRST_CHECKPOINT_GAP,
            notebook: Notebook::default(),
            pins: Vec::new(),
            activity: Activity::default(),
            series: Vec::new(),
            slowest_ack: None,
            outcome: None,
        }
    }

    /// Moves the playhead towards `to`, or as near as the run's end and its limits allow.
    pub fn seek(&mut self, to: Instant, mut budget: u64) -> bool {
        let to = to.min(self.plan.end());
        if to >= self.scout.now() {
            let arrived = self.scout_to(to, &mut budget);
            self.current = self.scout.clone();
            return arrived;
        }
        let nearest = &self.checkpoints[self.checkpoints.partition_point(|it| it.now() <= to) - 1];
        if self.current.now() > to || self.current.events() < nearest.events() {
            self.current = nearest.clone();
        }
        self.current.advance(to, &mut budget)
    }

    /// Goes on towards the end, for the notes, pins, series and outcome.
    pub fn survey(&mut self, mut budget: u64) -> bool {
        if self.outcome.is_none() && self.scout_to(self.plan.end(), &mut budget) {
            let outcome = self.scout.judge();
            pin::add_harms(&mut self.pins, &outcome.harms, self.plan.duration);
            self.outcome = Some(outcome);
        }
        self.outcome.is_some()
    }

    fn scout_to(&mut self, to: Instant, budget: &mut u64) -> bool {
        while *budget > 0 && self.over_budget().is_none() {
            let next_sample = self.sample_time(self.series.len() as u64 + 1);
            let reached = self.scout_slice(to.min(next_sample), budget);
            if reached && next_sample <= to {
                self.take_sample();
            }
            if reached
                && self.scout.now() >= to
                && self.sample_time(self.series.len() as u64 + 1) > to
            {
                return true;
            }
        }
        self.over_budget().is_some()
    }

    /// Runs the scout no further than the next checkpoint.
    fn scout_slice(&mut self, until: Instant, budget: &mut u64) -> bool {
        let Self { plan, scout, notebook, pins, activity, .. } = self;
        let due = self.checkpoints.last().map_or(0, Run::events) + self.gap;
        let allowance = due.saturating_sub(scout.events()).clamp(1, *budget);
        let mut left = allowance;
        let mut acked: Vec<(RecordId, Instant)> = Vec::new();
        let reached = scout.watch(until, &mut left, &mut |at, fact| {
            notebook.observe(plan, at, fact);
            pin::observe(pins, plan, at, fact);
            activity.observe(plan, at, fact);
            if let Fact::Acked { record, .. } = *fact {
                acked.push((record, at));
            }
        });
        *budget -= allowance - left;
        let waits = acked.iter().filter_map(|&(it, at)| Some(at - scout.audit().sent_at(it)?));
        self.slowest_ack = self.slowest_ack.max(waits.max());
        if scout.events() >= due && scout.over_budget().is_none() {
            self.leave_checkpoint();
        }
        reached
    }

    fn leave_checkpoint(&mut self) {
        let room =
            (CHECKPOINT_BYTES / self.scout.unshared_memory().max(1)).clamp(2, MAX_CHECKPOINTS);
        while self.checkpoints.len() as u64 >= room {
            let mut keep = false;
            self.checkpoints.retain(|_| {
                keep = !keep;
                keep
            });
            self.gap *= 2;
        }
        self.checkpoints.push(self.scout.clone());
    }

    fn sample_time(&self, number: u64) -> Instant {
        match number {
            SAMPLES => self.plan.end(),
            ..SAMPLES => Instant::ZERO + self.plan.duration / SAMPLES * number,
            _ => Instant::NEVER,
        }
    }

    fn take_sample(&mut self) {
        let audit = self.scout.audit();
        let groups = (0..self.plan.groups.len() as u16).map(GroupId);
        self.series.push(Sample {
            at: self.scout.now(),
            lag: groups.map(|group| audit.lag(group)).collect(),
            isr: audit.smallest_isr(),
            ack_latency: self.slowest_ack.take(),
        });
    }

    pub fn plan(&self) -> &Rc<Plan> {
        &self.plan
    }

    /// The run at the playhead.
    pub fn current(&self) -> &Run {
        &self.current
    }

    /// How far the notes, pins and series reach.
    pub fn surveyed(&self) -> Instant {
        self.scout.now()
    }

    /// Set once the survey has stopped at a limit. All that came before can still be played.
    pub fn over_budget(&self) -> Option<OverBudget> {
        self.scout.over_budget()
    }

    pub fn notes(&self) -> &[Note] {
        &self.notebook.notes
    }

    pub fn next_note(&self, after: Instant) -> Option<Instant> {
        self.notes().get(self.notes().partition_point(|note| note.at <= after)).map(|note| note.at)
    }

    pub fn previous_note(&self, before: Instant) -> Option<Instant> {
        let earlier = &self.notes()[..self.notes().partition_point(|note| note.at < before)];
        earlier.last().map(|note| note.at)
    }

    /// In order of time. Harms are added once the survey has finished.
    pub fn pins(&self) -> &[Pin] {
        &self.pins
    }

    /// The stretch around `at` in which no record moves and the cluster does not change, as far as
    /// the run has been surveyed.
    pub fn lull_at(&self, at: Instant) -> Option<Range<Instant>> {
        self.activity.lull_at(at)
    }

    pub fn series(&self) -> &[Sample] {
        &self.series
    }

    /// The judgement at the end, or at the limit where the run stopped, once the survey has finished.
    pub fn outcome(&self) -> Option<&Judgement> {
        self.outcome.as_ref()
    }

    pub fn checkpoints(&self) -> usize {
        self.checkpoints.len()
    }
}
