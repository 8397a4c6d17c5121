//! The parts of a scenario that are not Kafka settings, described so that they can be controls too.

use std::str::FromStr;

use highwater_scenario::catalogue::{Scope, Slider};
use highwater_scenario::scenario::{Cluster, Consumer, Producer};
use highwater_scenario::{
    Client, Commit, Error, Framework, OnError, Owner, Plan, Release, Scenario, Setting, Timing,
};

use super::groups::{members, resize_group};
use super::scale::{Scale, Unit};
use super::shape::Shape;
use super::{library, racks};

macro_rules! fields {
    ($([$scope:ident] { $($field:ident $name:literal $label:literal $help:literal;)* })*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Field { $($($field,)*)* }

        const FIELDS: &[(Field, Scope, &str, &str, &str)] =
            &[$($((Field::$field, Scope::$scope, $name, $label, $help),)*)*];
    };
}

fields! {
    [Broker] {
        Kafka "kafka" "Kafka release" "Picks the defaults and the rules.";
        Brokers "brokers" "brokers" "How many brokers the cluster has.";
        Racks "racks" "racks" "Brokers are dealt out over this many racks, and replicas across them.";
        Controllers "controllers" "controllers" "How many controllers vote for the active one. Without a majority, no leader is elected. They are dealt out over the racks.";
        Combined "combined" "controllers in brokers" "Controller N runs in the process of broker N, and goes down with it. KRaft only.";
        ControllerRacks "controller_racks" "racks of controllers" "Each controller's rack, separated by commas. Unset: the brokers' racks in turn.";
        Ephemeral "ephemeral" "ephemeral disks" "A broker that a rolling restart replaces comes back with an empty disk.";
        Latency "latency" "network delay" "One way, between any two nodes.";
        Timing "timing" "node timing" "Measured: nodes take as long over their work as on real Kafka. Instant: they take no time, which is easier to follow but hides some races.";
        RackLatency "rack_latency" "delay between racks" "Added, one way, between brokers in different racks.";
        Writeback "writeback" "writeback" "How long an unsynced write stays only in the page cache.";
        Zookeeper "zookeeper" "ZooKeeper" "Run with ZooKeeper, not KRaft. Up to Kafka 3.9.";
        Elr "eligible_leader_replicas" "eligible leader replicas" "Remember which replicas outside the ISR are still complete. From Kafka 4.0.";
        Duration "duration" "length of the run" "Simulated time.";
        StartsAt "starts_at" "clock at the start" "Such as 14:02:00, or 2026-03-01 14:02:00. Times are then shown, and can be typed, as clock times.";
        Seed "seed" "seed" "Varies the network's jitter, the time that nodes take, and which member gets which partition.";
    }
    [Topic] {
        Partitions "partitions" "partitions" "How many logs the topic is split into. Each has its own leader, and one consumer of a group reads it.";
        ReplicationFactor "replication_factor" "replication factor" "How many brokers keep a copy of each partition.";
    }
    [Producer] {
        Rate "rate" "records per second" "How often the application sends a record. At 0 it sends only those that you send by hand.";
        Count "count" "records in all" "Unset: it sends until the end.";
        Keys "keys" "keys" "Distinct keys, used in turn. 0 sends records without a key.";
        RecordBytes "record_bytes" "record size" "It counts towards batches, buffers and retention.";
        TimestampAge "timestamp_age" "age of timestamps" "How old its records' timestamps are when they are sent, as in a backfill. Retention goes by them.";
        Resend "resend" "application resends" "Send a record again after a failure, or after a restart that left it unanswered.";
        TransactionRecords "transaction_records" "records per transaction" "With transactional.id: commit after this many.";
        Topic "topic" "topic" "One that the scenario does not declare is left to auto-creation.";
        ProducerClient "client" "producer library" "Each client library has its own defaults, its own names for settings, and its own way to retry.";
        ProducerVersion "client_version" "producer version" "Each version on offer stands for a span of releases that behave alike.";
        ProducerStart "start" "starts at" "When the process starts.";
    }
    [Consumer] {
        Members "members" "members" "How many consumers the group has.";
        Processing "processing" "time per record" "How long the consumer's handler takes to process one record.";
        Commit "commit" "commits" "When the application tells Kafka how far it has got. After a crash, the group goes on from there. If it is left to the client, the library's auto-commit decides.";
        CommitInterval "commit_interval" "time between commits" "For commits on a timer. For transactions, the least time that one stays open.";
        CommitFirstPosition "commit_first_position" "commit first position" "Commit as soon as auto.offset.reset=latest picks a position, as Spring Kafka does.";
        Threads "threads" "worker threads" "The polling thread hands records to these without waiting.";
        Attempts "attempts" "attempts per record" "How often a handler that throws is tried on one record. Poison, in the consumer's menu, makes it throw.";
        Backoff "backoff" "wait between attempts" "How long the consumer waits before it tries a record again.";
        OnError "on_error" "when the handler throws" "After the last attempt: die, close and exit, skip the record, skip the rest of the poll, retry the poll, or set the record aside as a dead letter.";
        Deduplicate "deduplicate" "handler deduplicates" "It remembers the records that it has finished and passes over them.";
        Output "output" "output topic" "The handler writes a record there for each that it finishes.";
        Topics "topics" "topics" "What it subscribes to, separated by commas.";
        ConsumerClient "client" "consumer library" "Each client library has its own defaults, its own names for settings, and its own way to commit.";
        ConsumerVersion "client_version" "consumer version" "Each version on offer stands for a span of releases that behave alike.";
        Framework "framework" "framework" "It runs the Java consumer for the application, and decides when to commit and what follows an error.";
        ConsumerStart "start" "starts at" "When the process starts.";
    }
}

/// The choice that stands for a field left out.
pub const UNSET: &str = "unset";

impl Field {
    /// Those that the owner has with its library.
    pub fn of(scenario: &Scenario, owner: Owner) -> impl Iterator<Item = Self> {
        let names = highwater_lesson::fields(scenario, owner);
        let is_own =
            move |it: &Self| FIELDS[*it as usize].1 == owner.scope() && names.contains(&it.name());
        FIELDS.iter().map(|row| row.0).filter(is_own)
    }

    /// As a scenario file spells it.
    pub fn name(self) -> &'static str {
        FIELDS[self as usize].2
    }

    pub fn label(self) -> &'static str {
        FIELDS[self as usize].3
    }

    pub fn help(self) -> &'static str {
        FIELDS[self as usize].4
    }

    /// Whether a `set` event can change it.
    pub fn is_dynamic(self) -> bool {
        matches!(self, Self::Rate | Self::Processing)
    }

    pub fn is_library(self) -> bool {
        matches!(self, Self::ProducerClient | Self::ConsumerClient)
    }

    /// Whether choosing it replaces the defaults of other controls.
    pub fn brings_defaults(self) -> bool {
        self.is_library() || self == Self::Framework
    }

    /// For a field whose default comes from the library or the framework: whether the scenario
    /// has its own value.
    pub fn is_written(self, scenario: &Scenario, owner: Owner) -> Option<bool> {
        let consumer = || &scenario.consumers[index_of(owner)];
        Some(match self {
            Self::ProducerVersion => scenario.producers[index_of(owner)].client_version.is_some(),
            Self::ConsumerVersion => consumer().client_version.is_some(),
            Self::CommitInterval => consumer().commit_interval.is_some(),
            Self::Attempts => consumer().attempts.is_some(),
            Self::Backoff => consumer().backoff.is_some(),
            Self::OnError => consumer().on_error.is_some(),
            _ => return None,
        })
    }

    pub fn shape(self, scenario: &Scenario, owner: Owner) -> Shape {
        let slider = |unit, min, max| {
            let range = Slider { min, max, logarithmic: max - min > 100 };
            Shape::Slider(Scale { unit, range, unlimited: None })
        };
        let brokers = scenario.cluster.brokers.into();
        let mut choices = Vec::new();
        let mut offer = |choice: &dyn ToString| choices.push(choice.to_string());
        match self {
            Self::Brokers => return slider(Unit::Count, 1, 12),
            Self::Racks => return slider(Unit::Count, 0, brokers),
            Self::ReplicationFactor => return slider(Unit::Count, 1, brokers),
            Self::Partitions | Self::Keys => {
                return slider(Unit::Count, (self != Self::Keys).into(), 24);
            }
            Self::Members => return slider(Unit::Count, 1, 8),
            Self::Attempts => return slider(Unit::Count, 1, 20),
            Self::Threads => return slider(Unit::Count, 0, 16),
            Self::Seed | Self::TransactionRecords => return slider(Unit::Count, 1, 50),
            Self::Count => return slider(Unit::Count, 1, 100_000),
            Self::RecordBytes => return slider(Unit::Bytes, 1, 2 << 20),
            Self::Rate => return slider(Unit::Rate, 0, 500_000),
            Self::Latency => return slider(Unit::Span, 1, 2_000),
            Self::RackLatency | Self::Processing => return slider(Unit::Span, 0, 10_000),
            Self::Writeback
            | Self::ProducerStart
            | Self::ConsumerStart
            | Self::CommitInterval
            | Self::Backoff => {
                return slider(Unit::Span, 0, 120_000);
            }
            Self::Duration => return slider(Unit::Span, 10_000, 3_600_000),
            Self::TimestampAge => return slider(Unit::Span, 0, 30 * 86_400_000),
            Self::Topic | Self::Topics | Self::Output | Self::ControllerRacks | Self::StartsAt => {
                return Shape::Text;
            }
            Self::Controllers => [UNSET, "1", "2", "3", "4", "5"].iter().for_each(|it| offer(it)),
            Self::Kafka => Release::ALL.iter().rev().for_each(|it| offer(it)),
            Self::ProducerClient | Self::ConsumerClient => {
                Client::ALL.iter().for_each(|it| offer(it))
            }
            Self::ProducerVersion | Self::ConsumerVersion => {
                let client = scenario.platform(owner).client;
                if client == Client::Java {
                    offer(&UNSET);
                }
                client.versions().iter().for_each(|it| offer(it));
            }
            Self::Framework => {
                offer(&UNSET);
                Framework::ALL.iter().for_each(|it| offer(it));
            }
            Self::Timing => Timing::ALL.iter().for_each(|it| offer(it)),
            Self::OnError => OnError::ALL.iter().for_each(|it| offer(it)),
            Self::Commit => {
                offer(&UNSET);
                let output = Owner::Output(index_of(owner));
                let transacts = library::has(scenario, output, Setting::TransactionalId);
                let ways = Commit::ALL.iter().filter(|it| transacts || **it != Commit::Transaction);
                ways.for_each(|it| offer(it));
            }
            Self::Zookeeper
            | Self::Elr
            | Self::Combined
            | Self::Ephemeral
            | Self::Resend
            | Self::CommitFirstPosition
            | Self::Deduplicate => {
                return Shape::Switch;
            }
        }
        Shape::Choice(choices)
    }

    /// The value in effect, as [`Field::set`] reads it. `plan` is the scenario's.
    pub fn get(self, scenario: &Scenario, plan: &Plan, owner: Owner) -> String {
        let index = index_of(owner);
        let producer = || &scenario.producers[index];
        let consumer = || &scenario.consumers[index];
        let value: &dyn ToString = match self {
            Self::Kafka => &scenario.kafka,
            Self::Brokers => &scenario.cluster.brokers,
            Self::Racks => &racks::distinct(&scenario.cluster.racks).len(),
            Self::Controllers => {
                &scenario.cluster.controllers.map_or(UNSET.into(), |count| count.to_string())
            }
            Self::Combined => &scenario.cluster.combined,
            Self::ControllerRacks => &scenario.cluster.controller_racks.join(", "),
            Self::Ephemeral => &scenario.cluster.ephemeral,
            Self::StartsAt => &scenario.starts_at.map(|it| it.to_string()).unwrap_or_default(),
            Self::TimestampAge => &producer().timestamp_age,
            Self::Latency => &scenario.cluster.latency,
            Self::Timing => &scenario.cluster.timing,
            Self::RackLatency => &scenario.cluster.rack_latency,
            Self::Writeback => &scenario.cluster.writeback,
            Self::Zookeeper => &plan.rules.zookeeper,
            Self::Elr => &plan.rules.eligible_leader_replicas,
            Self::Duration => &scenario.duration,
            Self::Seed => &scenario.seed,
            Self::Partitions => &plan.topics[index].partitions,
            Self::ReplicationFactor => &plan.topics[index].assignment.first().map_or(0, Vec::len),
            Self::Rate if producer().count == Some(0) => &0,
            Self::Rate => &producer().rate,
            Self::Count => &producer().count.map_or(String::new(), |count| count.to_string()),
            Self::Keys => &producer().keys,
            Self::RecordBytes => &producer().record_bytes,
            Self::Resend => &producer().resend,
            Self::TransactionRecords => {
                &producer().transaction_records.unwrap_or(Producer::DEFAULT_TRANSACTION_RECORDS)
            }
            Self::Topic => &producer().topic,
            Self::ProducerClient => &producer().client,
            Self::ProducerVersion | Self::ConsumerVersion => {
                let platform = scenario.platform(owner);
                let follows_cluster =
                    platform.client == Client::Java && !self.is_unusual(scenario, owner);
                &if follows_cluster { UNSET.into() } else { platform.release.to_string() }
            }
            Self::ProducerStart => &producer().start,
            Self::Members => &members(scenario, index).len(),
            Self::Processing => &consumer().processing,
            Self::Commit => &consumer().commit.map_or(UNSET, Commit::name),
            Self::CommitInterval => &plan.consumers[index].driver.commit_interval,
            Self::CommitFirstPosition => &plan.consumers[index].driver.commit_first_position,
            Self::Attempts => &plan.consumers[index].driver.attempts,
            Self::Backoff => &plan.consumers[index].driver.backoff,
            Self::Framework => &consumer().framework.map_or(UNSET, Framework::name),
            Self::Threads => &consumer().threads,
            Self::OnError => &plan.consumers[index].driver.on_error,
            Self::Deduplicate => &consumer().deduplicate,
            Self::Output => &consumer().output.clone().unwrap_or_default(),
            Self::Topics => &consumer().topics.join(", "),
            Self::ConsumerClient => &consumer().client,
            Self::ConsumerStart => &consumer().start,
        };
        value.to_string()
    }

    /// Whether the scenario departs from the default in a field that most scenarios leave alone.
    pub fn is_unusual(self, scenario: &Scenario, owner: Owner) -> bool {
        let index = index_of(owner);
        let producer = || &scenario.producers[index];
        let consumer = || &scenario.consumers[index];
        match self {
            Self::Kafka => scenario.kafka != Release::DEFAULT,
            Self::Timing => scenario.cluster.timing != Cluster::default().timing,
            Self::Writeback => scenario.cluster.writeback != Cluster::default().writeback,
            Self::Zookeeper => scenario.cluster.zookeeper.is_some(),
            Self::Elr => scenario.cluster.eligible_leader_replicas.is_some(),
            Self::Controllers => scenario.cluster.controllers.is_some(),
            Self::Combined => scenario.cluster.combined,
            Self::ControllerRacks => !scenario.cluster.controller_racks.is_empty(),
            Self::Ephemeral => scenario.cluster.ephemeral,
            Self::StartsAt => scenario.starts_at.is_some(),
            Self::TimestampAge => producer().timestamp_age.0 > 0,
            Self::Resend => producer().resend,
            Self::TransactionRecords => producer().transaction_records.is_some(),
            Self::Members => members(scenario, index).len() > 1,
            Self::Partitions => scenario.topics[index].partitions > Some(1),
            Self::CommitFirstPosition => consumer().commit_first_position,
            Self::Threads => consumer().threads > 0,
            Self::Deduplicate => consumer().deduplicate,
            Self::Output => consumer().output.is_some(),
            Self::Framework => consumer().framework.is_some(),
            _ => self.is_written(scenario, owner) == Some(true),
        }
    }

    /// Changes only the field; what that breaks elsewhere is for `conflicts`. A library is chosen
    /// with [`library::switch`].
    pub fn set(self, scenario: &mut Scenario, owner: Owner, text: &str) -> Result<(), Error> {
        let index = index_of(owner);
        let (cluster, is_on) = (&mut scenario.cluster, text == "true");
        match (self, owner) {
            (Self::Kafka, _) => scenario.kafka = text.parse()?,
            (Self::Brokers, _) => cluster.brokers = whole(text)?,
            (Self::Racks, _) => cluster.racks = racks::spread(whole(text)?, cluster.brokers),
            (Self::Controllers, _) if text == UNSET || text.is_empty() => {
                cluster.controllers = None
            }
            (Self::Controllers, _) => cluster.controllers = Some(whole(text)?),
            (Self::Combined, _) => cluster.combined = is_on,
            (Self::ControllerRacks, _) => cluster.controller_racks = names(text),
            (Self::Ephemeral, _) => cluster.ephemeral = is_on,
            (Self::StartsAt, _) if text.is_empty() => scenario.starts_at = None,
            (Self::StartsAt, _) => scenario.starts_at = Some(text.parse()?),
            (Self::Latency, _) => cluster.latency = text.parse()?,
            (Self::Timing, _) => cluster.timing = text.parse()?,
            (Self::RackLatency, _) => cluster.rack_latency = text.parse()?,
            (Self::Writeback, _) => cluster.writeback = text.parse()?,
            (Self::Zookeeper, _) => cluster.zookeeper = Some(is_on),
            (Self::Elr, _) => cluster.eligible_leader_replicas = Some(is_on),
            (Self::Duration, _) => scenario.duration = text.parse()?,
            (Self::Seed, _) => scenario.seed = whole(text)?,
            (Self::Partitions, _) => scenario.topics[index].partitions = Some(whole(text)?),
            (Self::ReplicationFactor, _) => {
                scenario.topics[index].replication_factor = Some(whole(text)?);
            }
            (Self::Members, _) => resize_group(scenario, index, whole::<u8>(text)?.into())?,
            (_, Owner::Producer(_)) => self.set_producer(&mut scenario.producers[index], text)?,
            _ => self.set_consumer(&mut scenario.consumers[index], text)?,
        }
        Ok(())
    }

    fn set_producer(self, producer: &mut Producer, text: &str) -> Result<(), Error> {
        match self {
            // A scenario has no rate of 0, so that is a count of 0.
            Self::Rate if text == "0" => producer.count = Some(0),
            Self::Rate => {
                producer.rate = text.parse()?;
                producer.count.take_if(|count| *count == 0);
            }
            Self::Count if text.is_empty() => producer.count = None,
            Self::Count => producer.count = Some(whole(text)?),
            Self::Keys => producer.keys = whole(text)?,
            Self::RecordBytes => producer.record_bytes = whole(text)?,
            Self::TimestampAge => producer.timestamp_age = text.parse()?,
            Self::Resend => producer.resend = text == "true",
            Self::TransactionRecords => producer.transaction_records = Some(whole(text)?),
            Self::Topic => producer.topic = text.into(),
            Self::ProducerVersion => {
                producer.client_version = optional(text, |it| producer.client.version(it))?
            }
            _ => producer.start = text.parse()?,
        }
        Ok(())
    }

    fn set_consumer(self, consumer: &mut Consumer, text: &str) -> Result<(), Error> {
        match self {
            Self::Processing => consumer.processing = text.parse()?,
            Self::Commit => consumer.commit = optional(text, str::parse)?,
            Self::CommitInterval => consumer.commit_interval = optional(text, str::parse)?,
            Self::Attempts => consumer.attempts = optional(text, whole)?,
            Self::Backoff => consumer.backoff = optional(text, str::parse)?,
            Self::Framework => consumer.framework = optional(text, str::parse)?,
            Self::CommitFirstPosition => consumer.commit_first_position = text == "true",
            Self::Threads => consumer.threads = whole(text)?,
            Self::OnError => consumer.on_error = optional(text, str::parse)?,
            Self::Deduplicate => consumer.deduplicate = text == "true",
            Self::Output => consumer.output = (!text.is_empty()).then(|| text.into()),
            Self::Topics => consumer.topics = names(text),
            Self::ConsumerVersion => {
                consumer.client_version = optional(text, |it| consumer.client.version(it))?
            }
            _ => consumer.start = text.parse()?,
        }
        Ok(())
    }
}

fn optional<T>(text: &str, read: impl Fn(&str) -> Result<T, Error>) -> Result<Option<T>, Error> {
    (!text.is_empty() && text != UNSET).then(|| read(text)).transpose()
}

fn index_of(owner: Owner) -> usize {
    match owner {
        Owner::Cluster => 0,
        Owner::Topic(index) | Owner::Producer(index) => index,
        Owner::Consumer(index) | Owner::Output(index) => index,
    }
}

pub fn whole<T: TryFrom<u64>>(text: &str) -> Result<T, Error> {
    let remedy = "Write a whole number, nearer to the slider's range.";
    let number = u64::from_str(text).ok().and_then(|number| T::try_from(number).ok());
    number.ok_or_else(|| Error::new("this is not a number that it can take", remedy))
}

fn names(text: &str) -> Vec<String> {
    text.split_terminator(',').map(|name| name.trim_ascii().into()).collect()
}
