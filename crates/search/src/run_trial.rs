//! Runs one schedule until everything has settled, from a checkpoint where there is one.

use std::cell::RefCell;

use highwater_audit::Count;
use highwater_replay::Run;
use highwater_scenario::{GroupId, Instant, Scenario, Span};

use crate::bounded::{BoundedRun, Doubt};
use crate::memo::Fingerprint;
use crate::pipeline::Outputs;
use crate::schedule::{self, Schedule};
use crate::testbed::Testbed;
use crate::trial::Trial;
use crate::workload::Workload;

/// Enough for the start of a counterexample on each of its seeds, and for a few steps of shrinking.
const MOST_CHECKPOINTS: usize = 48;
const CHECKPOINT_BYTES: u64 = 4_000_000;

thread_local! {
    /// The most recently used is first. A run cannot move between threads.
    static CHECKPOINTS: RefCell<Vec<Checkpoint>> = const { RefCell::new(Vec::new()) };
}

/// A trial as it stood just before `time`. Most schedules differ from their neighbours only in
/// their last event, and all on one seed start alike.
struct Checkpoint {
    testbed: Fingerprint,
    time: Instant,
    /// The events that had begun by then.
    past: Schedule,
    running: RunningTrial,
}

#[derive(Clone)]
struct RunningTrial {
    run: BoundedRun,
    trial: Trial,
    outputs: Outputs,
}

impl RunningTrial {
    fn advance(&mut self, schedule: &Schedule, until: Instant) -> Result<(), Doubt> {
        let first_undo = schedule.events.iter().map(schedule::end).min().unwrap_or_default();
        self.run.watch(until, &mut |at, fact| {
            self.trial.observe(at, fact, first_undo);
            self.outputs.observe(fact);
        })
    }
}

impl Testbed {
    /// Soon after the last fault is undone.
    fn aftermath(&self, schedule: &Schedule) -> Instant {
        let calm_run = Instant::ZERO + self.beat() * 6;
        schedule.events.iter().map(schedule::end).fold(calm_run, Instant::max) + self.beat() * 2
    }

    /// The scenario of a trial, ending at `end` or else when the trial would give up waiting.
    pub(crate) fn trial_scenario(&self, schedule: &Schedule, end: Option<Instant>) -> Scenario {
        let aftermath = self.aftermath(schedule);
        let last_write = match (schedule.workload, schedule.events.first()) {
            (Workload::Quiet, Some(first)) => first.at + self.beat() * 2,
            _ => aftermath,
        };
        self.scenario(schedule, last_write, end.unwrap_or(aftermath + self.patience(schedule)))
    }

    /// The trial up to its last event, from the latest checkpoint that it has in common with another.
    fn begin(&self, schedule: &Schedule) -> Result<RunningTrial, Doubt> {
        let scenario = self.trial_scenario(schedule, None);
        let times = || schedule.events.iter().map(|it| it.at);
        let (first, last) = (times().min().unwrap_or_default(), times().max().unwrap_or_default());
        let (mut reached, mut running) = match self.resume(schedule, &scenario, last) {
            Some(resumed) => resumed,
            None => {
                let trial = Trial { smallest_isr: usize::MAX, ..Trial::default() };
                let run = BoundedRun::new(&scenario)?;
                (Instant::ZERO, RunningTrial { run, trial, outputs: Outputs::default() })
            }
        };
        for time in [first, last] {
            if time > reached {
                running.advance(schedule, time - Span(1))?;
                self.keep_checkpoint(schedule, time, &running);
                reached = time;
            }
        }
        Ok(running)
    }

    fn resume(
        &self,
        schedule: &Schedule,
        scenario: &Scenario,
        last: Instant,
    ) -> Option<(Instant, RunningTrial)> {
        CHECKPOINTS.with_borrow_mut(|all| {
            let fits = |it: &Checkpoint| {
                it.testbed == self.identity
                    && it.time <= last
                    && schedule.begins_as(&it.past, it.time)
            };
            let place =
                (0..all.len()).rev().filter(|&it| fits(&all[it])).max_by_key(|&it| all[it].time)?;
            all[..=place].rotate_right(1);
            let Checkpoint { time, running: RunningTrial { run, trial, outputs }, .. } = &all[0];
            Some((
                *time,
                RunningTrial {
                    run: run.branch(scenario)?,
                    trial: trial.clone(),
                    outputs: outputs.clone(),
                },
            ))
        })
    }

    fn keep_checkpoint(&self, schedule: &Schedule, time: Instant, running: &RunningTrial) {
        if running.run.run.memory() <= CHECKPOINT_BYTES {
            let (past, running) = (schedule.before(time), running.clone());
            CHECKPOINTS.with_borrow_mut(|all| {
                all.truncate(MOST_CHECKPOINTS - 1);
                all.insert(0, Checkpoint { testbed: self.identity, time, past, running });
            });
        }
    }

    pub(crate) fn trial(&self, schedule: &Schedule) -> Result<Trial, Doubt> {
        let mut running = self.begin(schedule)?;
        let (mut until, mut confirming) = (self.aftermath(schedule), false);
        loop {
            running.advance(schedule, until)?;
            let RunningTrial { run, trial, outputs } = &mut running;
            let mut wait = self.beat();
            if run.is_over() || has_settled(&run.run, self.stuck_group) {
                let judgement = run.judge()?;
                if run.is_over() || confirming || judgement.report.count(Count::Skipped) == 0 {
                    for harm in judgement.harms.iter().map(|harm| (harm.count, harm.cause)) {
                        if !trial.harms.contains(&harm) {
                            trial.harms.push(harm);
                        }
                    }
                    trial.unpaired = outputs.unpaired(&run.plan, &judgement);
                    (trial.events, trial.settled_at) = (run.run.events(), run.now());
                    return Ok(running.trial);
                }
                // A consumer may have yet to learn that the log was cut, and go back.
                (confirming, wait) = (true, self.timers.request);
            }
            until = until + wait;
        }
    }
}

fn has_settled(run: &Run, stuck: Option<GroupId>) -> bool {
    let audit = run.audit();
    let mut groups = (0..run.plan().groups.len() as u16).map(GroupId);
    audit.cluster_caught_up()
        && groups.all(|group| Some(group) == stuck || audit.group_caught_up(group))
        && run.world().snapshot().producers.iter().all(|producer| {
            producer.buffered + producer.in_flight == 0
                && producer.delivery_timeout.is_none()
                && !(producer.blocked || producer.in_transaction)
        })
}
