//! One run of a drill: through the fault and the roll, until the system has recovered.

use std::collections::{BTreeMap, BTreeSet};

use highwater_audit::{Count, Judgement};
use highwater_history::{Fact, RecordId};
use highwater_replay::change::Symptom;
use highwater_scenario::{Instant, Partition, Scenario, Span, TopicId};

use super::schedules::{RESTART, absence};
use crate::bounded::{BoundedRun, Doubt, RunResult};
use crate::schedule::{self, Schedule};
use crate::service::{ServiceWatch, Stall};
use crate::testbed::Testbed;

const STEP: Span = Span::seconds(1);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Failure {
    Lost,
    /// A partition takes no writes until the fault is undone.
    Unwritable,
    Failed,
    /// A client gets nowhere during the fault, or after it.
    Stalled(Stall),
    /// There was more downtime than this limit.
    TooLong(Span),
}

impl Failure {
    pub fn gravity(self) -> u8 {
        match self {
            Self::TooLong(_) => 0,
            Self::Stalled(_) => 1,
            Self::Failed => 2,
            Self::Unwritable => 3,
            Self::Lost => 4,
        }
    }
}

#[derive(Clone)]
pub(crate) struct DrillRun {
    /// The gravest.
    pub failure: Option<Failure>,
    /// What a fix must bear on.
    pub symptoms: Vec<Symptom>,
    pub is_unwritable: bool,
    /// Of the partition that had the most, and its topic.
    pub downtime: Span,
    pub topic: TopicId,
    pub slowest_write: Span,
    /// When the failure shows, or else when all has recovered.
    pub ended_at: Instant,
    until: Instant,
}

impl RunResult for DrillRun {
    fn until(&self) -> Instant {
        self.until
    }
}

/// What must end before the system counts as recovered.
#[derive(Default)]
struct Pending {
    is_rolling: bool,
    /// The writes that await their answer, of those that were sent before the drill was over.
    awaited: BTreeSet<RecordId>,
    is_over: bool,
}

impl Pending {
    fn observe(&mut self, fact: &Fact) {
        match *fact {
            Fact::RollStep { broker, .. } => self.is_rolling = broker.is_some(),
            Fact::Sent { record, .. } if !self.is_over => _ = self.awaited.insert(record),
            Fact::Acked { record, .. } | Fact::Failed { record, .. } => {
                _ = self.awaited.remove(&record)
            }
            _ => {}
        }
    }
}

impl Testbed {
    /// The producers write to the end.
    pub(crate) fn drill_scenario(&self, schedule: &Schedule, end: Instant) -> Scenario {
        let mut scenario = self.scenario(schedule, end, end);
        scenario.producers.iter_mut().for_each(|it| it.count = None);
        scenario
    }

    pub(crate) fn run_drill(
        &self,
        schedule: &Schedule,
        (limit, minds_groups): (Option<Span>, bool),
    ) -> Result<DrillRun, Doubt> {
        let events = &schedule.events;
        let began = events.first().map_or(Instant::ZERO, |it| it.at);
        let undone = events.iter().map(schedule::end).fold(began, Instant::max);
        let turn = RESTART + self.timers.broker_session + self.timers.replica_lag;
        let deadline = undone + turn * self.brokers().into() + self.patience(schedule);
        let mut run = BoundedRun::new(&self.drill_scenario(schedule, deadline))?;
        let (plan, mut pending) = (run.plan.clone(), Pending::default());
        let minded = |stall: Option<Stall>| {
            stall.filter(|it| minds_groups || !matches!(it, Stall::Group(_)))
        };

        // What works in the second half of the absence has got over it.
        let halfway = absence(events).map(|it| it.at + (undone - it.at) / 2);
        let mut during = ServiceWatch::new(&plan, halfway.unwrap_or(Instant::NEVER), 1);
        run.watch(undone, &mut |at, fact| {
            pending.observe(fact);
            during.observe(at, fact);
        })?;
        let stalled = halfway.and(minded(during.stall())).map(|stall| (stall, undone));
        loop {
            run.watch(run.now() + STEP, &mut |_, fact| pending.observe(fact))?;
            if !pending.is_rolling || run.is_over() {
                break;
            }
        }
        pending.is_over = true;
        let (was_rolling, mut after) = (pending.is_rolling, ServiceWatch::new(&plan, run.now(), 1));
        let mut has_recovered = false;
        while !has_recovered && !run.is_over() {
            run.watch(run.now() + STEP, &mut |at, fact| {
                pending.observe(fact);
                after.observe(at, fact);
            })?;
            has_recovered = minded(after.stall()).is_none()
                && pending.awaited.is_empty()
                && run.run.audit().cluster_caught_up();
        }
        let stalled =
            stalled.or(minded(after.stall()).filter(|_| !was_rolling).map(|it| (it, run.now())));

        let judgement = run.judge()?;
        let (report, end) = (&judgement.report, run.now());
        let is_unwritable = halfway.is_some_and(|from| {
            downtime(&judgement, from, undone).is_some_and(|it| it.1 == undone - from)
        });
        let (partition, downtime) = downtime(&judgement, began, end).unzip();
        let downtime = downtime.unwrap_or_default();
        let failures = [
            (report.lost > 0).then_some(Failure::Lost),
            is_unwritable.then_some(Failure::Unwritable),
            (report.failed > 0).then_some(Failure::Failed),
            stalled.map(|it| Failure::Stalled(it.0)),
            limit.filter(|&limit| downtime > limit).map(Failure::TooLong),
        ];
        let failure = failures.into_iter().flatten().next();
        if was_rolling && failure.is_none_or(|it| matches!(it, Failure::TooLong(_))) {
            return Err(Doubt::Unfinished(end - began));
        }
        let symptoms = match failure {
            None => Vec::new(),
            Some(Failure::Lost) if !is_unwritable => {
                let losses = judgement.harms.iter().filter(|it| it.count == Count::Lost);
                let causes: BTreeSet<_> = losses.map(|it| it.cause).collect();
                causes.into_iter().map(Symptom::By).chain([Symptom::Any(Count::Lost)]).collect()
            }
            Some(Failure::Failed) => vec![Symptom::GivesUp, Symptom::Stall],
            Some(Failure::TooLong(_)) => vec![Symptom::SlowFailover, Symptom::Stall],
            Some(_) => vec![Symptom::Stall],
        };
        Ok(DrillRun {
            failure,
            symptoms,
            is_unwritable,
            downtime,
            topic: partition
                .map(|it| it.topic)
                .or(plan.producers.first().map(|it| it.topic))
                .unwrap_or(TopicId(0)),
            slowest_write: report.price.ack_max,
            ended_at: match (failure, stalled) {
                (Some(Failure::Stalled(_)), Some((_, at))) => at,
                _ => end,
            },
            until: end,
        })
    }
}

/// The partition that could not take writes for the most time between the two, and that time.
fn downtime(judgement: &Judgement, from: Instant, until: Instant) -> Option<(Partition, Span)> {
    let mut totals = BTreeMap::<Partition, Span>::new();
    for outage in &judgement.outages {
        let total = totals.entry(outage.partition).or_default();
        *total = *total + (outage.until.unwrap_or(until).min(until) - outage.since.max(from));
    }
    totals.into_iter().rev().max_by_key(|it| it.1)
}
