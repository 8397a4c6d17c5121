//! Outages as the report gives them: how long, where, and for what cause.

use highwater_scenario::{BrokerId, GroupId, Instant, Node, Partition, Span};

use super::cluster::Cluster;
use super::{Obstacle, Trouble};
use crate::Cause;

/// A time in which one partition could not be written, or read by one group, for one cause.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Downtime {
    /// `None` for writes.
    pub group: Option<GroupId>,
    pub partition: Partition,
    pub cause: Cause,
    pub since: Instant,
    /// `None` while it lasts.
    pub until: Option<Instant>,
}

impl Downtime {
    pub fn length(&self, now: Instant) -> Span {
        self.until.unwrap_or(now) - self.since
    }

    /// The time that these cover together. They must be in order of their starts.
    pub fn total<'a>(outages: impl Iterator<Item = &'a Self>, now: Instant) -> Span {
        let (mut total, mut covered) = (Span::ZERO, Instant::ZERO);
        for outage in outages {
            let until = outage.until.unwrap_or(now);
            total = total + (until - covered.max(outage.since));
            covered = covered.max(until);
        }
        total
    }
}

/// In order of their starts, with those that follow on for one cause made into one. The change of
/// leader that ends an outage is a part of it.
pub(super) fn merge(mut outages: Vec<Downtime>) -> Vec<Downtime> {
    outages.sort_by_key(|it| (it.group, it.partition, it.since));
    outages.dedup_by(|next, last| {
        let cause = if next.cause == Cause::LeaderChange { last.cause } else { next.cause };
        let joined = Downtime { cause, since: last.since, until: last.until, ..*next };
        let follows_on = joined == *last && last.until == Some(next.since);
        if follows_on {
            last.until = next.until;
        }
        follows_on
    });
    outages.sort_by_key(|it| it.since);
    outages
}

impl Cluster {
    /// What lies behind the obstacle, where the history shows that, and else the obstacle itself.
    pub(super) fn cause_of(&self, partition: Partition, obstacle: Obstacle) -> Cause {
        let (cause, culprit) = match obstacle {
            Obstacle::MissingTopic => return Cause::MissingTopic,
            Obstacle::Leader(_, Trouble::CutOff)
            | Obstacle::RepliesHeld(_)
            | Obstacle::CoordinatorCutOff { .. } => return Cause::CutOff,
            Obstacle::NoLeader => (Cause::NoLeader, None),
            Obstacle::Leader(_, Trouble::Uninformed)
            | Obstacle::Follower(_, Trouble::Uninformed)
                if self.is_awake(Node::Controller) =>
            {
                let by_roll = self
                    .absent_replicas(partition)
                    .map(|it| self.host(Node::Broker(it)))
                    .any(|host| host.taken_down_by == Some(Cause::RollingRestart));
                return if by_roll { Cause::RollingRestart } else { Cause::LeaderChange };
            }
            Obstacle::Leader(broker, _) => (Cause::NoLeader, Some(broker)),
            Obstacle::TooFewInSync { .. } => (Cause::TooFewInSync, None),
            Obstacle::Follower(broker, _) | Obstacle::Outsider(broker, _) => {
                (Cause::AwaitingReplication, Some(broker))
            }
        };
        let reason = |broker: BrokerId| self.host(Node::Broker(broker)).taken_down_by;
        let absent = || self.absent_replicas(partition).filter_map(reason).min();
        match self.is_awake(Node::Controller) {
            true => culprit.map_or_else(absent, reason).unwrap_or(cause),
            false => Cause::NoQuorum,
        }
    }
}
