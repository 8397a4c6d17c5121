//! What keeps a writer from writing to a partition, in a given state of the cluster.

use highwater_history::{Leadership, RecordSource};
use highwater_scenario::plan::TopicKind;
use highwater_scenario::{Acks, BrokerId, Node, Partition, Plan, Setting, TopicId};

use super::cluster::Cluster;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// The topic does not exist, and cannot be created as things stand.
    MissingTopic,
    NoLeader,
    Leader(BrokerId, Trouble),
    /// The leader stores writes, but its replies do not reach the writer.
    RepliesHeld(BrokerId),
    /// The leader refuses `acks=all`. `minimum` is `min.insync.replicas` as it is set.
    TooFewInSync {
        in_sync: u64,
        minimum: u64,
        replicas: u64,
    },
    /// `acks=all` waits for a member of the ISR that cannot fetch.
    Follower(BrokerId, Trouble),
    /// `acks=all` waits for a follower outside the ISR, which the leader expects back.
    Outsider(BrokerId, Trouble),
    /// No transaction can end, because its markers cannot reach the leader.
    CoordinatorCutOff {
        coordinator: BrokerId,
        leader: BrokerId,
    },
}

/// What is wrong with a broker that a write depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trouble {
    Down,
    Paused,
    /// It runs again, and the controller has yet to take it back.
    Restarted,
    /// A leader is not yet in office, or a follower and its leader differ on the leader epoch.
    Uninformed,
    /// A leader from the writer, or a follower from its leader.
    CutOff,
}

pub(super) struct Writer {
    pub source: RecordSource,
    /// With transactions: the partition whose leader coordinates them.
    pub coordinator: Option<Partition>,
}

impl Writer {
    fn node(&self) -> Node {
        match self.source {
            RecordSource::Producer(id) => Node::Producer(id),
            RecordSource::Consumer(id) => Node::Consumer(id),
        }
    }
}

/// The smallest ISR that takes `acks=all`. Only from 3.7 is it capped at the replication factor.
pub(crate) fn required_isr(plan: &Plan, replicas: usize, minimum: u64) -> u64 {
    if plan.rules.strict_min_isr && replicas > 0 { minimum.min(replicas as u64) } else { minimum }
}

fn unless(wrong: bool, obstacle: Obstacle) -> Result<(), Obstacle> {
    if wrong { Err(obstacle) } else { Ok(()) }
}

impl Cluster {
    /// Whether a write could be stored and acknowledged, if nothing changed and it waited long enough.
    pub(super) fn admit(&self, writer: &Writer, partition: Partition) -> Result<(), Obstacle> {
        if self.metadata.partition(partition).is_none() {
            return unless(!self.can_exist(writer, partition.topic), Obstacle::MissingTopic);
        }
        let (leader, state) = self.acting_leader(Some(writer.node()), partition)?;
        let (client, server) = (writer.node(), Node::Broker(leader));
        if self.host(client).running {
            unless(self.links.is_cut(client, server), Obstacle::Leader(leader, Trouble::CutOff))?;
            unless(!self.links.carries(client, server), Obstacle::RepliesHeld(leader))?;
        }
        let settings = match writer.source {
            RecordSource::Producer(id) => self.metadata.config.producer(id),
            RecordSource::Consumer(id) => self.metadata.config.output(id),
        };
        if settings.acks() == Acks::All {
            self.replicate(partition, leader, state)?;
        }
        match writer.coordinator.and_then(|home| self.in_office(home)) {
            Some(coordinator) if !self.links.carries(Node::Broker(coordinator), server) => {
                Err(Obstacle::CoordinatorCutOff { coordinator, leader })
            }
            _ => Ok(()),
        }
    }

    /// The broker that takes the partition's writes, and the partition as that broker knows it.
    pub(super) fn acting_leader(
        &self,
        client: Option<Node>,
        partition: Partition,
    ) -> Result<(BrokerId, &Leadership), Obstacle> {
        let chosen = self.metadata.partition(partition).and_then(|state| state.leader);
        let view = |broker| self.known_to(broker).partition(partition);
        let names_chosen = |broker| view(broker).is_some_and(|state| state.leader == chosen);
        let acting = self.in_office(partition).and_then(|holder| {
            let state = view(holder).filter(|state| state.leader == Some(holder))?;
            // A leader that has not heard that it is deposed serves on, until clients can be sent
            // to a successor or have been told that there is none.
            let serves = match chosen {
                Some(chosen) => chosen == holder || !self.plan.broker_ids().any(names_chosen),
                None => client.is_none_or(|client| !self.host(client).told_of_no_leader),
            };
            serves.then_some((holder, state))
        });
        match (acting, chosen) {
            (Some((leader, _)), _) if self.host(Node::Broker(leader)).paused => {
                Err(Obstacle::Leader(leader, Trouble::Paused))
            }
            (Some(acting), _) => Ok(acting),
            (None, Some(chosen)) => {
                Err(Obstacle::Leader(chosen, self.trouble(chosen).unwrap_or(Trouble::Uninformed)))
            }
            (None, None) => Err(Obstacle::NoLeader),
        }
    }

    /// What `acks=all` needs: a large enough ISR, and every member of it fetching.
    fn replicate(
        &self,
        partition: Partition,
        leader: BrokerId,
        state: &Leadership,
    ) -> Result<(), Obstacle> {
        let settings = self.known_to(leader).config.replica(partition.topic, leader);
        let (in_sync, minimum) =
            (state.isr.len() as u64, settings.number(Setting::MinInsyncReplicas));
        let replicas = self.known_to(leader).replicas(&self.plan, partition).len();
        let is_short = in_sync < required_isr(&self.plan, replicas, minimum);
        unless(is_short, Obstacle::TooFewInSync { in_sync, minimum, replicas: replicas as u64 })?;
        self.fetch(partition, leader, state)
    }

    /// What the high watermark needs in order to rise.
    pub(super) fn commit(
        &self,
        partition: Partition,
        leader: BrokerId,
        state: &Leadership,
    ) -> Result<(), Obstacle> {
        match self.plan.rules.strict_min_isr {
            true => self.replicate(partition, leader, state),
            false => self.fetch(partition, leader, state),
        }
    }

    fn fetch(
        &self,
        partition: Partition,
        leader: BrokerId,
        state: &Leadership,
    ) -> Result<(), Obstacle> {
        for &follower in state.isr.iter().filter(|&&member| member != leader) {
            if let Some(trouble) = self.keeps_from_fetching(partition, follower, leader, state) {
                return Err(Obstacle::Follower(follower, trouble));
            }
        }
        let Some(&outsider) = self.awaited.get(&partition) else { return Ok(()) };
        let trouble = self.keeps_from_fetching(partition, outsider, leader, state);
        trouble.map_or(Ok(()), |trouble| Err(Obstacle::Outsider(outsider, trouble)))
    }

    pub(super) fn keeps_from_fetching(
        &self,
        partition: Partition,
        follower: BrokerId,
        leader: BrokerId,
        state: &Leadership,
    ) -> Option<Trouble> {
        let is_cut = !self.links.carries(Node::Broker(follower), Node::Broker(leader));
        let epoch = self.known_to(follower).partition(partition).map(|it| it.leader_epoch);
        self.trouble(follower)
            .or(is_cut.then_some(Trouble::CutOff))
            .or((epoch != Some(state.leader_epoch)).then_some(Trouble::Uninformed))
    }

    pub(super) fn trouble(&self, broker: BrokerId) -> Option<Trouble> {
        match self.host(Node::Broker(broker)) {
            host if !host.running => Some(Trouble::Down),
            host if host.paused => Some(Trouble::Paused),
            host => host.rejoining.then_some(Trouble::Restarted),
        }
    }

    /// For a topic that no fact has named. The time that creating one takes is latency.
    fn can_exist(&self, writer: &Writer, topic: TopicId) -> bool {
        let planned = self.plan.topic(topic);
        let Some(replicas) = planned.assignment.first() else { return false };
        if planned.kind != TopicKind::AutoCreated {
            return true;
        }
        let client = writer.node();
        let asks_controller = |broker| {
            let server = Node::Broker(broker);
            self.known_to(broker).config.broker(broker).flag(Setting::AutoCreateTopicsEnable)
                && self.can_call(server, Node::Controller)
                && (!self.host(client).running || self.links.carries(client, server))
        };
        // ZooKeeper places replicas only on live brokers.
        let needed = if self.plan.rules.zookeeper { replicas.len() } else { 1 };
        let live = self.plan.broker_ids().filter(|&id| !self.host(Node::Broker(id)).fenced);
        live.count() >= needed && self.plan.broker_ids().any(asks_controller)
    }
}
