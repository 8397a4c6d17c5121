//! A group's committed offsets: what replaying its log gives.

use std::rc::Rc;

use highwater_history::{Fact, Offset, Pid};
use highwater_scenario::{GroupId, Instant, Partition};

use crate::protocol::{Batch, Body, Commit, GroupRecord, PartitionMap, Position};

#[derive(Clone, Default)]
pub struct Offsets {
    /// With the time of each commit.
    committed: PartitionMap<Option<(Position, Instant)>>,
    /// Written in a transaction that has no marker yet.
    pending: Vec<(Pid, Rc<Commit>)>,
}

impl Offsets {
    /// The coordinator checks who commits but not what: a lower offset overwrites a higher one.
    pub fn replay(&mut self, group: GroupId, batch: &Batch, facts: &mut Vec<Fact>) {
        match (&batch.body, batch.transaction()) {
            (Body::Group(id, _), _) if *id != group => {}
            (Body::Group(_, GroupRecord::Commit(commit)), None) => {
                self.store(commit, batch.made, facts)
            }
            (Body::Group(_, GroupRecord::Commit(commit)), Some(pid)) => {
                self.pending.push((pid, commit.clone()))
            }
            (Body::Group(_, GroupRecord::Expire(partitions)), _) => {
                for &partition in partitions {
                    self.committed.insert(partition, None);
                    facts.push(Fact::OffsetExpired { group, partition });
                }
            }
            (&Body::Marker { commit, .. }, Some(pid)) => {
                let decided: Vec<_> =
                    self.pending.extract_if(.., |pending| pending.0 == pid).collect();
                for (_, offsets) in decided.iter().filter(|_| commit) {
                    self.store(offsets, batch.made, facts);
                }
            }
            _ => {}
        }
    }

    fn store(&mut self, commit: &Commit, at: Instant, facts: &mut Vec<Fact>) {
        let (consumer, kind) = (commit.member.id.consumer, commit.kind);
        for &(partition, position) in &commit.offsets {
            self.committed.insert(partition, Some((position, at)));
            facts.push(Fact::Committed { consumer, partition, offset: position.offset, kind });
        }
    }

    /// Leaves out those that a transaction may be about to move.
    pub fn stable(&self, partitions: &[Partition]) -> Vec<(Partition, Option<Position>)> {
        let is_pending = |partition| {
            self.pending
                .iter()
                .any(|(_, commit)| commit.offsets.iter().any(|entry| entry.0 == partition))
        };
        let stable = partitions.iter().filter(|&&partition| !is_pending(partition));
        stable.map(|&p| (p, self.committed.get(p).and_then(|entry| Some((*entry)?.0)))).collect()
    }

    /// Each with the time of its commit.
    pub fn iter(&self) -> impl Iterator<Item = (Partition, Offset, Instant)> {
        self.committed
            .iter()
            .filter_map(|(p, entry)| entry.map(|(position, at)| (p, position.offset, at)))
    }
}
