//! The times in which a group could not read a partition, from when it was first given it.

use std::collections::BTreeMap;

use highwater_history::{Chunks, Fact};
use highwater_scenario::{Acks, ConsumerId, GroupId, Instant, Node, Partition, Plan, TopicId};

use super::Downtime;
use super::cluster::Cluster;
use crate::Cause;

#[derive(Clone, Default)]
struct Seat {
    /// There are two while an evicted member has yet to hear of that.
    holders: Vec<ConsumerId>,
    outage: Option<(Cause, Instant)>,
}

#[derive(Clone, Default)]
pub(super) struct Readers {
    seats: BTreeMap<(GroupId, Partition), Seat>,
    /// Those that have changed hands since the last review.
    changed: Vec<(GroupId, Partition)>,
    ended: Chunks<Downtime>,
}

impl Readers {
    #[inline]
    pub fn is_changed_by(fact: &Fact) -> bool {
        matches!(fact, Fact::Assigned { .. } | Fact::Revoked { .. })
    }

    pub fn observe(&mut self, plan: &Plan, fact: &Fact) {
        match *fact {
            Fact::Assigned { consumer, partition } => {
                self.seat(plan, consumer, partition).holders.push(consumer);
            }
            Fact::Revoked { consumer, partition } => {
                self.seat(plan, consumer, partition).holders.retain(|it| *it != consumer);
            }
            Fact::Down { node: Node::Consumer(consumer), .. } => {
                for seat in self.seats.values_mut() {
                    seat.holders.retain(|it| *it != consumer);
                }
            }
            _ => {}
        }
    }

    fn seat(&mut self, plan: &Plan, consumer: ConsumerId, partition: Partition) -> &mut Seat {
        let key = (plan.consumers[consumer.index()].group, partition);
        self.changed.push(key);
        self.seats.entry(key).or_default()
    }

    pub fn review(&mut self, cluster: &Cluster, has_cluster_changed: bool, at: Instant) {
        let changed = std::mem::take(&mut self.changed);
        let keys = if has_cluster_changed { self.seats.keys().copied().collect() } else { changed };
        for key @ (group, partition) in keys {
            let seat = self.seats.entry(key).or_default();
            let cause_for = |holder| cluster.keeps_from_reading(group, holder, partition);
            let causes = seat.holders.iter().map(|&holder| cause_for(Some(holder)));
            // `None` is the least, so one holder that can read is enough.
            let cause = causes.min().unwrap_or_else(|| cause_for(None));
            if let Some(old) = seat.outage.take_if(|old| Some(old.0) != cause) {
                self.ended.push(downtime(key, old, Some(at)));
            }
            seat.outage = seat.outage.or(cause.map(|cause| (cause, at)));
        }
    }

    pub fn outages(&self) -> impl Iterator<Item = Downtime> {
        let open = self.seats.iter().filter_map(|(&key, it)| Some(downtime(key, it.outage?, None)));
        self.ended.iter().copied().chain(open)
    }
}

fn downtime(
    (group, partition): (GroupId, Partition),
    (cause, since): (Cause, Instant),
    until: Option<Instant>,
) -> Downtime {
    Downtime { group: Some(group), partition, cause, since, until }
}

impl Cluster {
    /// Whether records can be acknowledged that have yet to pass the high watermark.
    fn has_hasty_writer(&self, topic: TopicId) -> bool {
        let mut writers = self.plan.writers(&self.metadata.config);
        writers.any(|(settings, to)| to == topic && settings.acks() != Acks::All)
    }

    fn keeps_from_reading(
        &self,
        group: GroupId,
        holder: Option<ConsumerId>,
        partition: Partition,
    ) -> Option<Cause> {
        let reader = holder.map(Node::Consumer);
        let serving = self.acting_leader(reader, partition).and_then(|(leader, state)| {
            let stall = self.commit(partition, leader, state).err();
            stall.filter(|_| self.has_hasty_writer(partition.topic)).map_or(Ok(leader), Err)
        });
        let leader = match serving {
            Ok(leader) => Node::Broker(leader),
            Err(obstacle) => return Some(self.cause_of(partition, obstacle)),
        };
        let home = self.plan.groups[group.index()].home;
        match reader {
            None if self.acting_leader(None, home).is_err() => Some(Cause::NoCoordinator),
            Some(reader) if self.is_awake(reader) => {
                (!self.links.carries(reader, leader)).then_some(Cause::CutOff)
            }
            _ => Some(Cause::NoOwner),
        }
    }
}
