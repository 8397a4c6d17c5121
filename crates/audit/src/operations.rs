//! Rolls and reassignments: when each began and ended, and whom an unfinished one waits for.

use highwater_history::{Chunks, Fact};
use highwater_scenario::plan::Action;
use highwater_scenario::{BrokerId, Instant, Partition, Plan, Span};

use crate::partition::PartitionBook;

/// A healthy broker stops, starts and catches up well within this, in the model.
const PATIENCE: Span = Span::seconds(30);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Operation {
    pub task: Task,
    pub since: Instant,
    /// `None` while it lasts.
    pub until: Option<Instant>,
    /// The broker that has its turn in a roll, or the new replicas that are not in sync.
    pub waits_for: Vec<BrokerId>,
    /// It has not moved on for far longer than that takes.
    pub is_stuck: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    /// By its place in `Scenario::events`.
    Roll(u32),
    Move(Partition),
}

#[derive(Clone, Copy)]
struct Open {
    task: Task,
    since: Instant,
    /// When it last moved on, and in a roll to which broker.
    step: (Instant, Option<BrokerId>),
}

#[derive(Clone, Default)]
pub(crate) struct Operations {
    open: Vec<Open>,
    ended: Chunks<Operation>,
}

impl Operations {
    #[inline]
    pub fn observe(&mut self, now: Instant, fact: &Fact) {
        match *fact {
            Fact::RollStep { event, broker } => {
                self.step(Task::Roll(event), (now, broker), broker.is_none());
            }
            Fact::ReplicasChanged { partition, ref state } => {
                let is_over = state.adding.is_empty() && state.removing.is_empty();
                self.step(Task::Move(partition), (now, None), is_over);
            }
            _ => {}
        }
    }

    pub fn is_rolling(&self, broker: BrokerId) -> bool {
        self.open.iter().any(|open| open.step.1 == Some(broker))
    }

    /// Those that have ended, and then those that last.
    pub fn list<'a>(
        &self,
        plan: &Plan,
        now: Instant,
        book: impl Fn(Partition) -> Option<&'a PartitionBook>,
    ) -> Vec<Operation> {
        let open = self.open.iter().map(|&Open { task, since, step }| {
            let (waits_for, pauses) = match task {
                Task::Roll(event) => (step.1.into_iter().collect(), pauses_of_roll(plan, event)),
                Task::Move(partition) => {
                    (book(partition).map(awaited_replicas).unwrap_or_default(), Span::ZERO)
                }
            };
            let is_stuck = now - step.0 > pauses + PATIENCE;
            Operation { task, since, until: None, waits_for, is_stuck }
        });
        self.ended.iter().cloned().chain(open).collect()
    }

    fn step(&mut self, task: Task, step: (Instant, Option<BrokerId>), is_over: bool) {
        let place = self.open.iter().position(|open| open.task == task);
        let since = place.map_or(step.0, |place| self.open.remove(place).since);
        if is_over {
            let (until, waits_for) = (Some(step.0), Vec::new());
            self.ended.push(Operation { task, since, until, waits_for, is_stuck: false });
        } else {
            self.open.push(Open { task, since, step });
        }
    }
}

fn pauses_of_roll(plan: &Plan, event: u32) -> Span {
    match plan.events.iter().find(|it| it.source == event).map(|it| &it.action) {
        Some(&Action::Roll { gap, down, .. }) => gap + down,
        _ => Span::ZERO,
    }
}

fn awaited_replicas(book: &PartitionBook) -> Vec<BrokerId> {
    let brokers = book.members().map(|replica| replica.broker);
    brokers.filter(|it| !book.state.isr.contains(it) && !book.removing.contains(it)).collect()
}
