//! What the search keeps of a trial, which is one schedule run until everything has settled.

use highwater_audit::{Cause, Count};
use highwater_history::{Fact, Move};
use highwater_replay::change::Symptom;
use highwater_scenario::{BrokerId, Instant, Partition};

use crate::Guarantee;
use crate::bounded::RunResult;

/// The count by which a guarantee is seen to be broken.
#[derive(Clone, Copy)]
pub(crate) struct HarmKind {
    pub guarantee: Guarantee,
    pub count: Count,
}

#[derive(Clone, Default)]
pub(crate) struct Trial {
    /// Each kind once.
    pub harms: Vec<(Count, Cause)>,
    /// Those of them that break [`Guarantee::ExactlyOnce`].
    pub unpaired: Vec<(Count, Cause)>,
    pub events: u64,
    pub settled_at: Instant,
    /// The last change of leadership or membership before any fault was undone.
    pub last_turn: Option<Instant>,
    /// Equal for runs in which the cluster and the groups go through the same states.
    pub signature: u64,
    pub smallest_isr: usize,
}

impl RunResult for Trial {
    fn until(&self) -> Instant {
        self.settled_at
    }
}

impl Trial {
    fn against(&self, guarantee: Guarantee) -> impl Iterator<Item = (Count, Cause)> {
        let harms = if guarantee == Guarantee::ExactlyOnce { &self.unpaired } else { &self.harms };
        harms.iter().copied().filter(move |harm| guarantee.counts().contains(&harm.0))
    }

    pub fn shows(&self, kind: HarmKind) -> bool {
        self.against(kind.guarantee).any(|harm| harm.0 == kind.count)
    }

    /// The first of the guarantee's counts that shows it broken.
    pub fn breach(&self, guarantee: Guarantee) -> Option<HarmKind> {
        guarantee
            .counts()
            .iter()
            .map(|&count| HarmKind { guarantee, count })
            .find(|&it| self.shows(it))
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

    pub fn observe(&mut self, at: Instant, fact: &Fact, first_undo: Instant) {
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
