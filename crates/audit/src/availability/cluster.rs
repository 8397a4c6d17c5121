//! The state that decides whether a write can succeed: which processes run, who is in office, and
//! what each broker knows of the controller's decisions.

use std::collections::BTreeMap;
use std::rc::Rc;

use highwater_history::{ErrorCode, Fact, LeaderEpoch, Leadership};
use highwater_scenario::{BrokerId, Config, Node, Partition, Plan, TopicId};

use super::links::Links;
use crate::Cause;
use crate::partition::BrokerProcess;

#[derive(Clone, Copy, Default)]
pub(super) struct Host {
    pub running: bool,
    pub paused: bool,
    pub stopping: bool,
    /// A broker that has been down, and that the controller has yet to take back.
    pub rejoining: bool,
    pub fenced: bool,
    /// A client that has heard of a partition with no leader, since the controller's last change.
    pub told_of_no_leader: bool,
    /// A roll or a full disk took this broker down, and it has yet to be in sync everywhere.
    pub taken_down_by: Option<Cause>,
}

/// What the controller has decided.
#[derive(Clone)]
pub(super) struct Metadata {
    pub config: Rc<Config>,
    /// By topic and index.
    partitions: Vec<Vec<Option<Rc<Leadership>>>>,
    /// The same way: the replicas of those that have been reassigned.
    reassigned: Vec<Vec<Option<Rc<[BrokerId]>>>>,
}

/// The latest leader to have taken up a partition.
#[derive(Clone, Copy, Default)]
struct Office {
    /// `None` once it has resigned or gone down.
    holder: Option<BrokerId>,
    epoch: LeaderEpoch,
    /// A broker has been seen to take office. Until then the controller's choice is taken to hold
    /// it at once: a new partition is no outage, and some histories leave these facts out.
    witnessed: bool,
}

#[derive(Clone)]
pub(super) struct Cluster {
    pub plan: Rc<Plan>,
    pub links: Links,
    pub metadata: Rc<Metadata>,
    /// A follower outside the ISR for which the partition's leader waits.
    pub awaited: BTreeMap<Partition, BrokerId>,
    /// In the order of `Plan::nodes`.
    hosts: Vec<Host>,
    /// By broker: for one that cannot hear the controller, the metadata when it last could.
    stale: Vec<Option<Rc<Metadata>>>,
    /// By topic and index.
    offices: Vec<Vec<Office>>,
}

impl Metadata {
    pub fn partition(&self, partition: Partition) -> Option<&Leadership> {
        self.partitions[partition.topic.index()].get(usize::from(partition.index))?.as_deref()
    }

    pub fn replicas<'a>(&'a self, plan: &'a Plan, partition: Partition) -> &'a [BrokerId] {
        let index = usize::from(partition.index);
        let moved = self.reassigned[partition.topic.index()].get(index).and_then(Option::as_deref);
        let planned = plan.topic(partition.topic).assignment.get(index);
        moved.or(planned.map(Vec::as_slice)).unwrap_or_default()
    }
}

impl Cluster {
    pub fn new(plan: Rc<Plan>) -> Self {
        let host = |node| Host {
            running: matches!(node, Node::Controller | Node::Broker(_) | Node::Voter(_)),
            ..Host::default()
        };
        let partitions = vec![Vec::new(); plan.topics.len()];
        let reassigned = vec![Vec::new(); plan.topics.len()];
        let mut links = Links::default();
        links.seat = plan.has_quorum().then_some(plan.voters[0]);
        Self {
            links,
            metadata: Rc::new(Metadata { config: plan.config.clone(), partitions, reassigned }),
            awaited: BTreeMap::new(),
            hosts: plan.nodes().map(host).collect(),
            stale: vec![None; plan.brokers.into()],
            offices: vec![Vec::new(); plan.topics.len()],
            plan,
        }
    }

    #[inline]
    pub fn is_changed_by(&self, fact: &Fact) -> bool {
        use Fact::*;
        match *fact {
            EventFired { .. }
            | Stopping { .. }
            | Down { .. }
            | Started { .. }
            | Paused { .. }
            | Resumed { .. }
            | LinksBroken { .. }
            | LinksHealed { .. }
            | ControllerChanged { .. }
            | ReplicasChanged { .. }
            | Fenced { .. }
            | Unfenced { .. }
            | PartitionChanged { .. }
            | BecameLeader { .. }
            | Resigned { .. } => true,
            ErrorReceived { node, error: ErrorCode::LeaderNotAvailable } => {
                !self.host(node).told_of_no_leader
            }
            _ => false,
        }
    }

    /// Takes the facts that pass [`Cluster::is_changed_by`].
    pub fn observe(&mut self, fact: &Fact, config: &Rc<Config>, processes: &[BrokerProcess]) {
        if let Fact::Stopping { node } | Fact::Down { node, .. } = *fact
            && let Node::Broker(id) = node
        {
            let (host, process) = (self.host_mut(node), processes[id.index()]);
            (host.stopping, host.taken_down_by) = (process.stopping, process.taken_down_by);
        }
        match *fact {
            Fact::ReplicasChanged { partition, ref state } => {
                let reassigned = &mut Rc::make_mut(&mut self.metadata).reassigned;
                *entry(reassigned, partition) = Some(state.replicas[..].into());
            }
            Fact::PartitionChanged { partition, ref state, .. } => self.decide(partition, state),
            Fact::BecameLeader { broker, partition, epoch } => {
                let office = entry(&mut self.offices, partition);
                if epoch >= office.epoch {
                    *office = Office { holder: Some(broker), epoch, witnessed: true };
                }
            }
            Fact::Resigned { broker, partition } => {
                entry(&mut self.offices, partition).holder.take_if(|holder| *holder == broker);
            }
            Fact::Fenced { broker } => self.host_mut(Node::Broker(broker)).fenced = true,
            Fact::Unfenced { broker } => {
                let host = self.host_mut(Node::Broker(broker));
                (host.fenced, host.rejoining) = (false, !host.running);
            }
            Fact::ErrorReceived { node, .. } => self.host_mut(node).told_of_no_leader = true,
            _ => self.observe_fault(fact, config),
        }
    }

    fn observe_fault(&mut self, fact: &Fact, config: &Rc<Config>) {
        match *fact {
            Fact::Down { node, .. } => {
                let host = self.host_mut(node);
                (host.running, host.paused, host.rejoining) = (false, false, true);
                for office in self.offices.iter_mut().flatten() {
                    office.holder.take_if(|holder| Node::Broker(*holder) == node);
                }
            }
            Fact::ControllerChanged { active } => {
                self.host_mut(Node::Controller).running = active.is_some();
                self.links.seat = active;
            }
            Fact::Started { node } => self.host_mut(node).running = true,
            Fact::Paused { node } => self.host_mut(node).paused = true,
            Fact::Resumed { node } => self.host_mut(node).paused = false,
            _ => self.links.observe(fact),
        }
        if !Rc::ptr_eq(config, &self.metadata.config) {
            Rc::make_mut(&mut self.metadata).config = config.clone();
        }
        for broker in self.plan.broker_ids() {
            let hears = self.can_call(Node::Broker(broker), Node::Controller);
            let stale = &mut self.stale[broker.index()];
            *stale = (!hears).then(|| stale.take().unwrap_or_else(|| self.metadata.clone()));
        }
    }

    fn decide(&mut self, partition: Partition, state: &Leadership) {
        let partitions = &mut Rc::make_mut(&mut self.metadata).partitions;
        let old = entry(partitions, partition).replace(Rc::new(state.clone()));
        // Joining an ISR shows that a broker is back, in a history that leaves fencing out too.
        for &broker in &state.isr {
            if old.as_ref().is_some_and(|old| !old.isr.contains(&broker)) {
                let host = self.host_mut(Node::Broker(broker));
                host.rejoining = !host.running;
            }
        }
        self.hosts.iter_mut().for_each(|host| host.told_of_no_leader = false);
        let holder = state.leader.filter(|&leader| self.host(Node::Broker(leader)).running);
        let office = entry(&mut self.offices, partition);
        if !office.witnessed && old.is_none_or(|old| old.leader != state.leader) {
            *office = Office { holder, epoch: state.leader_epoch, witnessed: false };
        }
    }

    /// A broker that is back in every ISR is no longer to blame for an outage.
    pub fn forgive_the_recovered(&mut self) {
        for broker in self.plan.broker_ids() {
            let host = self.host(Node::Broker(broker));
            if host.taken_down_by.is_some() && host.running && !host.stopping && !host.rejoining {
                let topics = (0..self.plan.topics.len() as u16).map(TopicId);
                let mut partitions = topics.flat_map(|topic| {
                    (0..self.partition_count(topic)).map(move |index| Partition { topic, index })
                });
                if !partitions.any(|it| self.absent_replicas(it).any(|absent| absent == broker)) {
                    self.host_mut(Node::Broker(broker)).taken_down_by = None;
                }
            }
        }
    }

    /// The replicas that are out of the ISR, or in it and not at work.
    pub fn absent_replicas(&self, partition: Partition) -> impl Iterator<Item = BrokerId> {
        let state = self.metadata.partition(partition);
        let replicas = self.metadata.replicas(&self.plan, partition).iter().copied();
        replicas.filter(move |&broker| {
            state.is_some_and(|it| !it.isr.contains(&broker) || self.trouble(broker).is_some())
        })
    }

    pub fn host(&self, node: Node) -> Host {
        self.hosts[self.plan.node_index(node)]
    }

    fn host_mut(&mut self, node: Node) -> &mut Host {
        &mut self.hosts[self.plan.node_index(node)]
    }

    pub fn is_awake(&self, node: Node) -> bool {
        self.host(node).running && !self.host(node).paused
    }

    pub fn can_call(&self, client: Node, server: Node) -> bool {
        self.is_awake(client) && self.is_awake(server) && self.links.carries(client, server)
    }

    /// A broker that can hear the controller is taken to know its decisions at once.
    pub fn known_to(&self, broker: BrokerId) -> &Metadata {
        self.stale[broker.index()].as_ref().unwrap_or(&self.metadata)
    }

    pub fn in_office(&self, partition: Partition) -> Option<BrokerId> {
        self.offices[partition.topic.index()].get(usize::from(partition.index))?.holder
    }

    pub fn partition_count(&self, topic: TopicId) -> u16 {
        self.metadata.partitions[topic.index()].len() as u16
    }
}

/// The partition's place in a table by topic and index, which grows to hold it.
fn entry<T: Clone + Default>(table: &mut [Vec<T>], partition: Partition) -> &mut T {
    let (topic, index) = (&mut table[partition.topic.index()], usize::from(partition.index));
    if topic.len() <= index {
        topic.resize(index + 1, T::default());
    }
    &mut topic[index]
}
