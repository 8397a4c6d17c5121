//! A checked scenario with every name and default resolved: all that the simulation reads.

use std::ops::Range;
use std::rc::Rc;

use crate::{
    BrokerId, Client, ClientRules, Clock, Commit, Config, ConsumerId, Driver, Framework, GroupId,
    Instant, LinkFault, Node, Outage, Partition, ProducerId, Rate, Release, RollWait, Rules,
    Settings, Span, Timing, TopicId, VoterId,
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Plan {
    pub release: Release,
    pub rules: Rules,
    pub seed: u64,
    pub duration: Span,
    /// For showing times. It changes nothing in a run.
    pub starts_at: Option<Clock>,
    pub brokers: u16,
    /// By broker; empty when the cluster has no racks.
    pub racks: Vec<String>,
    /// The process of each controller: a broker, a `Node::Voter`, or `Node::Controller` alone.
    pub voters: Vec<Node>,
    /// By voter; empty when they are in no rack.
    pub voter_racks: Vec<String>,
    pub latency: Span,
    pub rack_latency: Span,
    pub writeback: Span,
    pub timing: Timing,
    /// The declared topics in file order, then those that only clients name, then
    /// `__consumer_offsets` and `__transaction_state`, which are always there.
    pub topics: Rc<[Topic]>,
    pub producers: Vec<Producer>,
    pub consumers: Vec<Consumer>,
    pub groups: Vec<Group>,
    /// The distinct values of `transactional.id`.
    pub transactional_ids: Vec<TransactionalId>,
    /// The keys that `send` events give, with their numbers, sorted by number.
    pub given_keys: Vec<(u32, String)>,
    /// The settings at time zero.
    pub config: Rc<Config>,
    /// By time, and in file order at one instant.
    pub events: Vec<Event>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Topic {
    pub name: String,
    pub kind: TopicKind,
    /// How many it is created with.
    pub partitions: u16,
    /// The replicas of every partition that it can come to have, `add_partitions` included.
    /// Empty if it is not declared and Kafka would refuse to create it, because its replication
    /// factor is above the number of brokers.
    pub assignment: Vec<Vec<BrokerId>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TopicKind {
    Declared,
    /// Exists once a client asks for it, if auto-creation allows.
    AutoCreated,
    Offsets,
    TransactionState,
}

impl TopicKind {
    pub fn is_internal(self) -> bool {
        matches!(self, Self::Offsets | Self::TransactionState)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Producer {
    pub name: String,
    pub topic: TopicId,
    /// For its names. What it does is in `rules`.
    pub client: Client,
    pub rules: ClientRules,
    pub start: Instant,
    /// Its rate from its start, and then from each change. Never empty.
    pub schedule: Vec<Pace>,
    /// The records on its schedule; with no `count` in the file, all that are due before the end.
    pub count: u32,
    /// Its `send` events, in the order in which they fire.
    pub sends: Vec<Send>,
    pub keys: u32,
    pub record_bytes: u32,
    pub timestamp_age: Span,
    /// A place in `Plan::transactional_ids`.
    pub transactional_id: Option<u16>,
    /// At least 1.
    pub transaction_records: u32,
    pub resend: bool,
}

/// A stretch of a producer's schedule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pace {
    pub from: Instant,
    /// How many records of the schedule fall due before `from`.
    pub first: u64,
    pub rate: Rate,
}

/// The records of one `send` event.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Send {
    /// Its place in `Scenario::events`.
    pub event: u32,
    pub at: Instant,
    /// Their indexes. A producer's records are numbered in the order in which they fall due.
    pub records: Range<u32>,
    /// How many records of the schedule fall due before these.
    pub after_scheduled: u32,
    pub key: Option<u32>,
    pub tombstone: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Consumer {
    pub name: String,
    pub topics: Vec<TopicId>,
    pub group: GroupId,
    /// `group.instance.id`.
    pub instance_id: Option<String>,
    /// For its names. What it does is in `rules`.
    pub client: Client,
    pub rules: ClientRules,
    pub start: Instant,
    /// Until the first of `processing_changes`.
    pub processing: Span,
    /// By time.
    pub processing_changes: Vec<(Instant, Span)>,
    /// For its name. What it does is in `driver`.
    pub framework: Option<Framework>,
    pub driver: Driver,
    /// Never with `Commit::Each`, `External` or `Transaction`, or `OnError::Retry`.
    pub threads: u16,
    pub deduplicate: bool,
    pub output: Option<TopicId>,
    /// A place in `Plan::transactional_ids`; set exactly when `commit` is `Transaction`.
    pub transactional_id: Option<u16>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Group {
    pub name: String,
    /// The partition of `__consumer_offsets` whose leader coordinates it.
    pub home: Partition,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TransactionalId {
    pub name: String,
    /// The partition of `__transaction_state` whose leader coordinates it.
    pub home: Partition,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Event {
    pub at: Instant,
    /// Its place in `Scenario::events`.
    pub source: u32,
    pub action: Action,
    /// A rack is already its brokers. Empty: no target, or a topic that the action names.
    pub targets: Vec<Target>,
    /// Empty means everyone.
    pub peers: Vec<Target>,
    pub lasts: Option<Span>,
    /// The author's words. The end of a `set` has none.
    pub note: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    Down(Outage),
    Start,
    Pause,
    Resume,
    Link(LinkFault),
    Heal,
    /// Every setting as it stands from now on. A `set` with `for` is planned as two events.
    Set(Rc<Config>),
    AddPartitions {
        topic: TopicId,
        to: u16,
    },
    Elect {
        topic: TopicId,
        unclean: bool,
    },
    Poison,
    /// The next of the target's `Producer::sends`.
    Send,
    /// Its targets are the brokers.
    Roll {
        wait: RollWait,
        gap: Span,
        down: Span,
        wipe: bool,
    },
    Reassign {
        topic: TopicId,
        assignment: Rc<[Vec<BrokerId>]>,
    },
    FillDisk,
    Note,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Node(Node),
    /// Resolved when the event fires. A coordinator is the leader of its `home`.
    LeaderOf(Partition),
    /// Resolved when the event fires.
    ActiveController,
}

impl Consumer {
    /// The longest that the handler ever takes over a record.
    pub fn slowest(&self) -> Span {
        self.processing_changes.iter().fold(self.processing, |most, change| most.max(change.1))
    }

    /// The handler's time for a record that it begins at `now`.
    #[inline]
    pub fn processing_at(&self, now: Instant) -> Span {
        let changes = &self.processing_changes;
        let past = &changes[..changes.partition_point(|change| change.0 <= now)];
        past.last().map_or(self.processing, |change| change.1)
    }
}

impl Plan {
    pub fn end(&self) -> Instant {
        Instant::ZERO + self.duration
    }

    /// Whether the two plans make the same run up to `now`. They may differ in later events, in
    /// their end, and in how long their producers go on.
    pub fn agrees_until(&self, other: &Self, now: Instant) -> bool {
        let so_far = |plan: &Self| {
            let mut plan = Self { duration: Span::ZERO, ..plan.clone() };
            plan.events.retain(|it| it.at <= now);
            for producer in &mut plan.producers {
                // It acts on being at its last record only once that has fallen due.
                producer.count = producer.count.min(producer.scheduled_before(now + Span(1)) + 1);
            }
            plan
        };
        now < self.end().min(other.end()) && so_far(self) == so_far(other)
    }

    /// The one-way delay between brokers in different racks, with no fault or jitter.
    pub fn longest_hop(&self) -> Span {
        self.latency + self.rack_latency
    }

    /// What writes to each topic: the settings in `config` of every producer and consumer's output.
    pub fn writers<'a>(&self, config: &'a Config) -> impl Iterator<Item = (&'a Settings, TopicId)> {
        let producers = (0..).map(ProducerId).zip(&self.producers);
        let outputs = (0..).map(ConsumerId).zip(&self.consumers);
        producers
            .map(|(id, it)| (&**config.producer(id), it.topic))
            .chain(outputs.filter_map(|(id, it)| Some((&**config.output(id), it.output?))))
    }

    pub fn broker_ids(&self) -> impl Iterator<Item = BrokerId> + use<> {
        (1..=self.brokers).map(BrokerId)
    }

    pub fn brokers_in(&self, rack: &str) -> impl Iterator<Item = BrokerId> {
        self.broker_ids().zip(&self.racks).filter(move |(_, name)| *name == rack).map(|(id, _)| id)
    }

    /// Whether the controller is elected among voters, and is not simply one process.
    pub fn has_quorum(&self) -> bool {
        self.voters != [Node::Controller]
    }

    /// How many voters it takes to elect a controller, or to change any metadata.
    pub fn majority(&self) -> usize {
        self.voters.len() / 2 + 1
    }

    /// Which controller the process runs, if any.
    pub fn voter_of(&self, node: Node) -> Option<VoterId> {
        self.voters.iter().position(|voter| *voter == node).map(|place| VoterId(place as u16 + 1))
    }

    pub fn rack_of(&self, node: Node) -> Option<&str> {
        let rack = match node {
            Node::Broker(id) => self.racks.get(id.index()),
            _ => self.voter_racks.get(self.voter_of(node)?.index()),
        };
        rack.map(String::as_str)
    }

    /// The nodes that a fault can strike: all but the address of a quorum's active controller.
    pub fn processes(&self) -> impl Iterator<Item = Node> + use<> {
        self.nodes().skip(self.has_quorum().into())
    }

    /// The controller, the brokers, the producers, the consumers and the voters, in that order.
    pub fn nodes(&self) -> impl Iterator<Item = Node> + use<> {
        let producers = (0..self.producers.len() as u16).map(ProducerId).map(Node::Producer);
        let consumers = (0..self.consumers.len() as u16).map(ConsumerId).map(Node::Consumer);
        let brokers = self.broker_ids().map(Node::Broker);
        let separate = self.voters.iter().filter(|it| matches!(it, Node::Voter(_))).count();
        let voters = (1..=separate as u16).map(VoterId).map(Node::Voter);
        let others = brokers.chain(producers).chain(consumers).chain(voters);
        [Node::Controller].into_iter().chain(others)
    }

    /// The node's place in [`Plan::nodes`].
    #[inline]
    pub fn node_index(&self, node: Node) -> usize {
        let first_producer = 1 + usize::from(self.brokers);
        match node {
            Node::Controller => 0,
            Node::Broker(id) => id.0.into(),
            Node::Producer(id) => first_producer + id.index(),
            Node::Consumer(id) => first_producer + self.producers.len() + id.index(),
            Node::Voter(id) => {
                first_producer + self.producers.len() + self.consumers.len() + id.index()
            }
        }
    }

    #[inline]
    pub fn topic(&self, id: TopicId) -> &Topic {
        &self.topics[id.index()]
    }

    #[inline]
    pub fn replicas(&self, partition: Partition) -> &[BrokerId] {
        &self.topic(partition.topic).assignment[usize::from(partition.index)]
    }

    /// How an event names the node.
    pub fn target_of(&self, node: Node) -> crate::Target {
        match node {
            Node::Controller => crate::Target::Controller,
            Node::Voter(id) => crate::Target::Voter(id),
            Node::Broker(id) => crate::Target::Broker(id),
            Node::Producer(id) => crate::Target::Producer(self.producers[id.index()].name.clone()),
            Node::Consumer(id) => crate::Target::Consumer(self.consumers[id.index()].name.clone()),
        }
    }

    /// A number for the consumer's `group.instance.id`. Numbers compare as the names do.
    pub fn instance_of(&self, consumer: ConsumerId) -> Option<u16> {
        let own = self.consumers[consumer.index()].instance_id.as_ref()?;
        let names = self.consumers.iter().filter_map(|it| it.instance_id.as_ref());
        Some(names.filter(|name| *name < own).count() as u16)
    }

    /// Whether the consumer ever commits, by hand or automatically.
    pub fn commits(&self, consumer: ConsumerId, config: &Config) -> bool {
        self.consumers[consumer.index()].driver.commit != Commit::None
            || config.consumer(consumer).flag(crate::Setting::EnableAutoCommit)
    }

    /// How long the consumer may take over one poll's records before it loses its place in the
    /// group, or its transaction.
    pub fn time_for_a_poll(&self, consumer: ConsumerId) -> Span {
        let limit = self.consumers[consumer.index()].rules.poll_limit();
        let interval = limit.map_or(Span::FOREVER, |it| self.config.consumer(consumer).span(it));
        let timeout = self.config.output(consumer).span(crate::Setting::TransactionTimeoutMs);
        let transacts = self.consumers[consumer.index()].transactional_id.is_some();
        if transacts { interval.min(timeout) } else { interval }
    }

    /// As reports spell it: `orders/0`.
    pub fn partition_name(&self, partition: Partition) -> String {
        format!("{}/{}", self.topic(partition.topic).name, partition.index)
    }
}
