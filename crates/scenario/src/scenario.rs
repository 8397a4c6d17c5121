//! The scenario as people write and edit it. Names are still text and defaults still unset.

use std::rc::Rc;

use crate::teaching::{Challenge, Lesson};
use crate::{BrokerId, Clock, Event, Framework, Instant, Rate, Release, Span};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Scenario {
    pub title: String,
    pub kafka: Release,
    pub seed: u64,
    pub duration: Span,
    /// The clock time of the run's first instant.
    pub starts_at: Option<Clock>,
    pub cluster: Cluster,
    pub topics: Vec<Topic>,
    pub producers: Vec<Producer>,
    pub consumers: Vec<Consumer>,
    pub events: Vec<Event>,
    pub expect: Vec<Expectation>,
    pub lesson: Option<Rc<Lesson>>,
    pub challenge: Option<Rc<Challenge>>,
}

/// Kafka settings by name, in the order written. Values are text, as they are to Kafka.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Overrides(pub Vec<(String, String)>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cluster {
    pub brokers: u16,
    /// By broker; empty when the cluster has no racks.
    pub racks: Vec<String>,
    /// The voters of the quorum, or ZooKeeper's servers. Unset: one, in no rack.
    pub controllers: Option<u16>,
    /// Controller N runs in the process of broker N.
    pub combined: bool,
    /// By controller. Empty: the brokers' racks in turn, if `controllers` is given.
    pub controller_racks: Vec<String>,
    /// A broker that a `roll` replaces comes back with an empty disk.
    pub ephemeral: bool,
    /// One way, between any two nodes.
    pub latency: Span,
    /// Added, one way, between brokers in different racks.
    pub rack_latency: Span,
    /// How long an unsynced write stays only in the page cache.
    pub writeback: Span,
    pub timing: Timing,
    /// Unset: ZooKeeper before 3.3, KRaft from then on.
    pub zookeeper: Option<bool>,
    /// Unset: on from 4.1.
    pub eligible_leader_replicas: Option<bool>,
    pub config: Overrides,
}

/// How long nodes take over their own work, such as handling a request or syncing a disk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Timing {
    /// As long as on real Kafka, drawn by the seed.
    Measured,
    Instant,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Topic {
    pub name: String,
    /// Unset: the assignment's length, or the brokers' `num.partitions`.
    pub partitions: Option<u16>,
    /// Unset: the assignment's width, or the brokers' `default.replication.factor`.
    pub replication_factor: Option<u16>,
    /// Empty: round robin from broker 1, across racks.
    pub assignment: Vec<Vec<BrokerId>>,
    pub config: Overrides,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Client {
    #[default]
    Java,
    Librdkafka,
    KafkaJs,
    Sarama,
    FranzGo,
    KafkaGo,
    KafkaPython,
    Aiokafka,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Producer {
    pub name: String,
    /// A topic that the scenario does not declare is left to auto-creation.
    pub topic: String,
    pub client: Client,
    /// Unset: the newest, or for Java the cluster's release.
    pub client_version: Option<Release>,
    pub start: Instant,
    pub rate: Rate,
    /// Unset: until the end.
    pub count: Option<u32>,
    /// Distinct keys, used in turn; 0 for null keys.
    pub keys: u32,
    pub record_bytes: u32,
    /// How old its records' timestamps are when they are sent.
    pub timestamp_age: Span,
    /// With `transactional.id`: commit after this many.
    pub transaction_records: Option<u32>,
    /// The application sends a record again when told that it failed, and after a restart sends
    /// again those that it had heard nothing of.
    pub resend: bool,
    pub config: Overrides,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Consumer {
    pub name: String,
    /// The file's `topic`, or `topics` for several.
    pub topics: Vec<String>,
    pub client: Client,
    /// Unset: the newest, or for Java the cluster's release.
    pub client_version: Option<Release>,
    /// What runs the poll loop. It supplies whatever is unset below; see [`Consumer::driver`].
    pub framework: Option<Framework>,
    pub start: Instant,
    /// Per record.
    pub processing: Span,
    /// Unset: the application leaves commits to `enable.auto.commit`.
    pub commit: Option<Commit>,
    /// The time between periodic commits, or the least that a transaction stays open.
    pub commit_interval: Option<Span>,
    /// Commit a position as soon as `auto.offset.reset=latest` picks it, as Spring Kafka does.
    pub commit_first_position: bool,
    /// Worker threads that the polling thread hands records to without waiting; 0 for none.
    pub threads: u16,
    /// How often the handler is tried on one record before `on_error` applies.
    pub attempts: Option<u32>,
    /// The wait between attempts.
    pub backoff: Option<Span>,
    pub on_error: Option<OnError>,
    /// The handler remembers the records it has finished and passes over them.
    pub deduplicate: bool,
    /// The handler writes one record to this topic for each that it finishes.
    pub output: Option<String>,
    /// Settings of the producer that writes to `output`. With `commit = "transaction"` its
    /// `transactional.id` defaults to the consumer's name.
    pub output_config: Overrides,
    pub config: Overrides,
}

/// When the application commits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Commit {
    Sync,
    Async,
    Each,
    Before,
    None,
    External,
    Transaction,
    /// What the handler has finished: on a timer, and before giving up partitions.
    Periodic,
}

/// What the application does when its handler throws.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum OnError {
    /// The process dies without closing the consumer.
    #[default]
    Crash,
    /// The process exits through a `finally` that closes the consumer.
    Close,
    /// It goes on with the next record.
    Skip,
    /// It catches the exception outside the loop over the poll's records, and polls again.
    SkipBatch,
    /// It seeks back to the first record of the poll, and polls again.
    Retry,
    /// It sets the record aside for later, and goes on with the next.
    DeadLetter,
}

/// One line of `[expect]`: a path into the report, and what must be found there.
#[derive(Clone, Debug, Eq)]
pub struct Expectation {
    /// Such as `["groups", "billing", "skipped"]`.
    pub path: Vec<String>,
    pub expected: Expected,
    /// Where the file says so, if it came from one.
    pub line: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Expected {
    Exactly(u64),
    Above(u64),
    Below(u64),
    /// Both ends included.
    Between(u64, u64),
    Brokers(Vec<BrokerId>),
    /// `"none"`: the report has null there.
    Nothing,
}

/// The line is not part of what is expected, so a saved scenario equals its original.
impl PartialEq for Expectation {
    fn eq(&self, other: &Self) -> bool {
        self.path == other.path && self.expected == other.expected
    }
}

/// Three idle brokers for a minute.
impl Default for Scenario {
    fn default() -> Self {
        Self {
            title: String::new(),
            kafka: Release::DEFAULT,
            seed: 1,
            duration: Span::seconds(60),
            starts_at: None,
            cluster: Cluster::default(),
            topics: Vec::new(),
            producers: Vec::new(),
            consumers: Vec::new(),
            events: Vec::new(),
            expect: Vec::new(),
            lesson: None,
            challenge: None,
        }
    }
}

impl Default for Cluster {
    fn default() -> Self {
        Self {
            brokers: 3,
            racks: Vec::new(),
            controllers: None,
            combined: false,
            controller_racks: Vec::new(),
            ephemeral: false,
            latency: Span::millis(2),
            rack_latency: Span::ZERO,
            writeback: Span::seconds(30),
            timing: Timing::Measured,
            zookeeper: None,
            eligible_leader_replicas: None,
            config: Overrides::default(),
        }
    }
}

impl Topic {
    pub fn new(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            partitions: None,
            replication_factor: None,
            assignment: Vec::new(),
            config: Overrides::default(),
        }
    }
}

impl Producer {
    pub const DEFAULT_TRANSACTION_RECORDS: u32 = 10;

    pub fn new(name: &str, topic: &str) -> Self {
        Self {
            name: name.to_owned(),
            topic: topic.to_owned(),
            client: Client::Java,
            client_version: None,
            start: Instant::ZERO,
            rate: Rate::per_second(10),
            count: None,
            keys: 0,
            record_bytes: 100,
            timestamp_age: Span::ZERO,
            transaction_records: None,
            resend: false,
            config: Overrides::default(),
        }
    }
}

impl Consumer {
    /// In a group of its own name, until `group.id` is changed.
    pub fn new(name: &str, topic: &str) -> Self {
        Self {
            name: name.to_owned(),
            topics: vec![topic.to_owned()],
            client: Client::Java,
            client_version: None,
            start: Instant::ZERO,
            processing: Span::millis(1),
            framework: None,
            commit: None,
            commit_interval: None,
            commit_first_position: false,
            threads: 0,
            attempts: None,
            backoff: None,
            on_error: None,
            deduplicate: false,
            output: None,
            output_config: Overrides::default(),
            config: Overrides(vec![("group.id".to_owned(), name.to_owned())]),
        }
    }
}

impl Overrides {
    /// The last value given under exactly this name.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.iter().rfind(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    /// Replaces the value in its place, or adds it at the end.
    pub fn set(&mut self, name: &str, value: &str) {
        match self.0.iter_mut().rfind(|(key, _)| key == name) {
            Some((_, old)) => value.clone_into(old),
            None => self.0.push((name.to_owned(), value.to_owned())),
        }
    }

    pub fn remove(&mut self, name: &str) {
        self.0.retain(|(key, _)| key != name);
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
