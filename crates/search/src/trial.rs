//! One schedule of faults, run until everything has settled.

use std::cell::RefCell;
use std::rc::Rc;

use highwater_audit::{Cause, Count};
use highwater_history::{Fact, Move};
use highwater_replay::Run;
use highwater_replay::change::Symptom;
use highwater_scenario::{BrokerId, GroupId, Instant, Partition, Scenario, Span};

use crate::Guarantee;
use crate::bounded::{BoundedRun, Doubt};
use crate::memo::Fingerprint;
use crate::pipeline::Outputs;
use crate::rig::{self, Rig, Schedule};
use crate::runner::Ran;
use crate::workload::Workload;

/// Single faults take turns among a few seeds and moments, and this many checkpoints cover them.
const CHECKPOINTS: usize = 32;
const CHECKPOINT_BYTES: u64 = 4_000_000;

thread_local! {
    /// Trials as they stood just before their last event, the latest first. Most schedules differ
    /// from their neighbours only in that event. A run cannot move between threads.
    static BEGUN: RefCell<Vec<(Fingerprint, Underway)>> = const { RefCell::new(Vec::new()) };
}

/// The count by which a guarantee is seen to be broken.
#[derive(Clone, Copy)]
pub(crate) struct Sign {
    pub guarantee: Guarantee,
    pub count: Count,
}

#[derive(Clone, Default)]
pub(crate) struct Trial {
    /// Each kind once.
    harms: Vec<(Count, Cause)>,
    /// Those of them that break [`Guarantee::ExactlyOnce`].
    unpaired: Vec<(Count, Cause)>,
    pub events: u64,
    pub settled_at: Instant,
    /// The last change of leadership or membership before any fault was undone.
    pub last_turn: Option<Instant>,
    /// Equal for runs in which the cluster and the groups go through the same states.
    pub signature: u64,
    pub smallest_isr: usize,
}

impl Ran for Trial {
    fn until(&self) -> Instant {
        self.settled_at
    }
}

impl Trial {
    fn against(&self, guarantee: Guarantee) -> impl Iterator<Item = (Count, Cause)> {
        let harms = if guarantee == Guarantee::ExactlyOnce { &self.unpaired } else { &self.harms };
        harms.iter().copied().filter(move |harm| guarantee.counts().contains(&harm.0))
    }

    pub fn shows(&self, sign: Sign) -> bool {
        self.against(sign.guarantee).any(|harm| harm.0 == sign.count)
    }

    /// The first of the guarantee's counts that shows it broken.
    pub fn breach(&self, guarantee: Guarantee) -> Option<Sign> {
        guarantee.counts().iter().map(|&count| Sign { guarantee, count }).find(|&it| self.shows(it))
    }

    /// What a fix must bear on. Empty if the run leaves it nothing to do.
    pub fn symptoms(&self, guarantee: Guarantee) -> Vec<Symptom> {
        let mut harms: Vec<_> = self.against(guarantee).collect();
        if matches!(guarantee, Guarantee::NoDuplicates | Guarantee::InOrder) {
            // Idempotence that drops a record as a repeat is no cure for repeats.
            harms.extend(self.harms.iter().filter(|it| it.1 == Cause::SequenceReused));
        }
        if harms.is_empty() {
            return Vec::new();
        }
        if guarantee == Guarantee::ExactlyOnce {
            // A transaction bears on a missing output as on a repeated one, and an input that is
            // stored twice is answered twice.
            harms.push((Count::Duplicated, Cause::ReprocessedInput));
            harms.extend(self.against(Guarantee::NoDuplicates));
        }
        let symptoms = harms.into_iter().flat_map(|it| [Symptom::Any(it.0), Symptom::By(it.1)]);
        // A log that loses records upsets order and offsets too, under causes of their own.
        let loss = self.breach(Guarantee::NoLoss).map(|it| Symptom::Any(it.count));
        symptoms.chain(loss).collect()
    }

    fn observe(&mut self, at: Instant, fact: &Fact, first_undo: Instant) {
        let set = |brokers: &[BrokerId]| brokers.iter().fold(0, |set, id| set | 1 << (id.0 % 64));
        let place = |it: Partition| u64::from(it.topic.0) << 16 | u64::from(it.index);
        let words = match *fact {
            Fact::PartitionChanged { partition, ref state, .. } => {
                self.smallest_isr = self.smallest_isr.min(state.isr.len());
                let leader = state.leader.map_or(0, |id| id.0.into());
                [place(partition), leader, set(&state.isr), set(&state.elr)]
            }
            Fact::MemberLeft { consumer, why } => [1 << 32, consumer.0.into(), why as u64, 0],
            Fact::Truncated { broker, partition, .. } => {
                [2 << 32, broker.0.into(), place(partition), 0]
            }
            Fact::Positioned { consumer, why, .. } if why != Move::PastUnreadable => {
                [3 << 32, consumer.0.into(), (why == Move::Committed).into(), 0]
            }
            _ => return,
        };
        for word in words {
            self.signature =
                (self.signature.rotate_left(23) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        }
        if at < first_undo && !matches!(fact, Fact::Positioned { .. }) {
            self.last_turn = Some(at);
        }
    }
}

#[derive(Clone)]
struct Underway {
    run: BoundedRun,
    trial: Trial,
    outputs: Outputs,
}

impl Underway {
    fn advance(&mut self, schedule: &Schedule, until: Instant) -> Result<(), Doubt> {
        let first_undo = schedule.events.iter().map(rig::end).min().unwrap_or_default();
        self.run.watch(until, &mut |at, fact| {
            self.trial.observe(at, fact, first_undo);
            self.outputs.observe(fact);
        })
    }
}

impl Rig {
    /// Soon after the last fault is undone.
    fn aftermath(&self, schedule: &Schedule) -> Instant {
        let calm_run = Instant::ZERO + self.beat() * 6;
        schedule.events.iter().map(rig::end).fold(calm_run, Instant::max) + self.beat() * 2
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

    /// The trial up to its last event, from a checkpoint if this thread has one.
    fn begin(&self, schedule: &Schedule) -> Result<Underway, Doubt> {
        let plan = Rc::new(self.trial_scenario(schedule, None).plan().map_err(Doubt::Refused)?);
        let last = schedule.events.iter().map(|it| it.at).max().unwrap_or_default();
        let earlier = schedule.events.iter().filter(|it| it.at < last).cloned().collect();
        let key = Fingerprint::of((self.run_of(&schedule.with(earlier)), last));
        let resumed = BEGUN.with_borrow(|begun| {
            let (_, Underway { run, trial, outputs }) = begun.iter().find(|it| it.0 == key)?;
            let run = run.branch(&plan)?;
            Some(Underway { run, trial: trial.clone(), outputs: outputs.clone() })
        });
        if let Some(resumed) = resumed {
            return Ok(resumed);
        }
        let trial = Trial { smallest_isr: usize::MAX, ..Trial::default() };
        let mut fresh = Underway { run: BoundedRun::of(plan), trial, outputs: Outputs::default() };
        if last > Instant::ZERO {
            fresh.advance(schedule, Instant::ZERO + Span(last.0 - 1))?;
            BEGUN.with_borrow_mut(|begun| {
                if fresh.run.run.memory() <= CHECKPOINT_BYTES {
                    begun.truncate(CHECKPOINTS - 1);
                    begun.insert(0, (key, fresh.clone()));
                }
            });
        }
        Ok(fresh)
    }

    pub(crate) fn trial(&self, schedule: &Schedule) -> Result<Trial, Doubt> {
        let mut underway = self.begin(schedule)?;
        let (mut until, mut confirming) = (self.aftermath(schedule), false);
        loop {
            underway.advance(schedule, until)?;
            let Underway { run, trial, outputs } = &mut underway;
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
                    return Ok(underway.trial);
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
