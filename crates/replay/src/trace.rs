//! One record's own facts, with the faults and elections around them. They are found by running
//! the scenario again, so that no run has to keep its whole history.

use std::rc::Rc;

use highwater_history::{Entry, Fact, Move, Offset, RecordId, RecordSource};
use highwater_scenario::{BrokerId, GroupId, Instant, Node, Partition, Plan};

use crate::{Note, Run};

/// A record that is retried or reprocessed without end still has a story of bounded length.
const MAX_NOTES: usize = 2_000;

pub struct Trace {
    run: Run,
    until: Instant,
    follower: Follower,
}

impl Trace {
    pub fn new(plan: Rc<Plan>, record: RecordId, until: Instant) -> Self {
        let follower = Follower {
            plan: plan.clone(),
            record,
            notes: Vec::new(),
            sent: false,
            troubled: Vec::new(),
            partition: None,
            copies: Vec::new(),
            offset: None,
            readable: false,
            expired: false,
            passed_by: Vec::new(),
        };
        Self { run: Run::new(plan), until, follower }
    }

    /// The story ends where the run stops at a limit, as a timeline's does.
    pub fn advance(&mut self, mut budget: u64) -> bool {
        self.run.watch(self.until, &mut budget, &mut |at, fact| self.follower.observe(at, fact))
            || self.run.over_budget().is_some()
    }

    pub fn notes(&self) -> &[Note] {
        &self.follower.notes
    }
}

struct Follower {
    plan: Rc<Plan>,
    record: RecordId,
    notes: Vec<Note>,
    sent: bool,
    /// Until it is sent: the nodes under a fault.
    troubled: Vec<Node>,
    partition: Option<Partition>,
    copies: Vec<(BrokerId, Offset)>,
    /// Of its newest copy.
    offset: Option<Offset>,
    readable: bool,
    expired: bool,
    /// The groups whose committed offset has passed it.
    passed_by: Vec<GroupId>,
}

impl Follower {
    fn observe(&mut self, at: Instant, fact: &Fact) {
        let matters = self.is_own(fact) || self.touches_copy(fact) || self.is_background(fact);
        if matters && self.notes.len() < MAX_NOTES {
            self.notes.push(Note { at, fact: fact.clone() });
        }
        // Faults that were over before it was sent are no part of its story.
        if !self.sent && self.troubled.is_empty() {
            self.notes.clear();
        }
    }

    fn is_own(&mut self, fact: &Fact) -> bool {
        use Fact::*;
        match *fact {
            Sent { record, .. } if record == self.record => self.sent = true,
            Dispatched { record, partition, .. } if record == self.record => self.place(partition),
            Appended { broker, partition, offset, entry: Entry::Record { record, .. }, .. }
                if record == self.record =>
            {
                self.place(partition);
                if self.copies.iter().all(|&(_, held)| held != offset) {
                    (self.offset, self.readable) = (Some(offset), false);
                }
                self.copies.push((broker, offset));
            }
            Deduplicated { record, .. }
            | Retrying { record, .. }
            | Acked { record, .. }
            | Failed { record, .. }
            | Delivered { record, .. }
            | Processed { record, .. }
            | Abandoned { record, .. } => return record == self.record,
            _ => return false,
        }
        true
    }

    /// Elections elsewhere were kept only for want of knowing its partition.
    fn place(&mut self, own: Partition) {
        self.partition = Some(own);
        self.notes.retain(|note| match note.fact {
            Fact::PartitionChanged { partition, .. } => partition == own,
            _ => true,
        });
    }

    fn touches_copy(&mut self, fact: &Fact) -> bool {
        let (Some(own), Some(offset)) = (self.partition, self.offset) else { return false };
        let held_by = |broker| self.copies.contains(&(broker, offset));
        match *fact {
            Fact::HighWatermark { broker, partition, offset: mark } if partition == own => {
                mark > offset && held_by(broker) && !std::mem::replace(&mut self.readable, true)
            }
            Fact::LogStartMoved { broker, partition, to } if partition == own => {
                to > offset && held_by(broker) && !std::mem::replace(&mut self.expired, true)
            }
            Fact::Compacted { broker, partition, offset: gap } if partition == own => {
                gap == offset && held_by(broker) && !std::mem::replace(&mut self.expired, true)
            }
            Fact::Truncated { broker, partition, to, .. } if partition == own => {
                let before = self.copies.len();
                self.copies.retain(|&(holder, held)| holder != broker || held < to);
                self.copies.len() < before
            }
            Fact::Committed { consumer, partition, offset: next, .. } if partition == own => {
                let group = self.plan.consumers[consumer.index()].group;
                let passes = next > offset && self.readable && !self.passed_by.contains(&group);
                self.passed_by.extend(passes.then_some(group));
                passes
            }
            _ => false,
        }
    }

    fn is_background(&mut self, fact: &Fact) -> bool {
        use Fact::*;
        let own = |partition| self.partition.is_none_or(|own| own == partition);
        match *fact {
            PartitionChanged { partition, ref state, election } => {
                let internal = self.plan.topic(partition.topic).kind.is_internal();
                !internal && own(partition) && (election.is_some() || state.leader.is_none())
            }
            Positioned { partition, why, .. } => {
                self.partition == Some(partition) && why != Move::PastUnreadable
            }
            OffsetExpired { partition, .. } => own(partition),
            TransactionEnded { source, commit, .. } => source == self.record.source && !commit,
            MemberLeft { .. } | ControllerChanged { .. } => self.sent,
            ReplicasChanged { partition, .. } => self.sent && own(partition),
            Stopping { node }
            | Exiting { node, .. }
            | Down { node, .. }
            | Paused { node }
            | LinksBroken { node, .. } => {
                self.troubled.extend((!self.sent).then_some(node));
                self.involves(node)
            }
            Started { node } | Resumed { node } | LinksHealed { node, .. } => {
                self.troubled.retain(|&troubled| troubled != node);
                self.involves(node) && !self.notes.is_empty()
            }
            _ => false,
        }
    }

    fn involves(&self, node: Node) -> bool {
        !matches!(node, Node::Producer(other) if RecordSource::Producer(other) != self.record.source)
    }
}
