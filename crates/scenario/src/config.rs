//! Effective settings: what each broker, topic and client really runs with.

use std::rc::Rc;

use crate::{BrokerId, ConsumerId, ProducerId, Setting, Span, TopicId};

/// The value of every setting of one scope, after defaults, aliases and Kafka's own adjustments
/// (such as switching idempotence off). Reading is an array look-up.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Settings {
    pub(crate) values: Box<[i64; Setting::COUNT]>,
}

impl Settings {
    /// A count or a size. "No limit" (-1, or librdkafka's 0 where it means that) is `u64::MAX`.
    #[inline]
    pub fn number(&self, setting: Setting) -> u64 {
        u64::try_from(self.values[setting as usize]).unwrap_or(u64::MAX)
    }

    /// A time, whatever unit the setting is written in. "Never" is [`Span::FOREVER`].
    #[inline]
    pub fn span(&self, setting: Setting) -> Span {
        Span::millis(self.number(setting))
    }

    #[inline]
    pub fn flag(&self, setting: Setting) -> bool {
        self.values[setting as usize] != 0
    }

    #[inline]
    pub fn acks(&self) -> Acks {
        match self.values[Setting::Acks as usize] {
            0 => Acks::Zero,
            1 => Acks::One,
            _ => Acks::All,
        }
    }

    pub fn offset_reset(&self) -> OffsetReset {
        match self.values[Setting::AutoOffsetReset as usize] {
            -1 => OffsetReset::Latest,
            -2 => OffsetReset::Earliest,
            -3 => OffsetReset::None,
            millis => OffsetReset::ByDuration(Span::millis(millis.unsigned_abs())),
        }
    }

    /// The first of `partition.assignment.strategy`, or `group.remote.assignor` under KIP-848.
    /// `CooperativeSticky` only if every listed assignor is cooperative.
    pub fn assignor(&self) -> Assignor {
        match self.values[Setting::PartitionAssignmentStrategy as usize] {
            0 => Assignor::Range,
            1 => Assignor::RoundRobin,
            2 => Assignor::Sticky,
            _ => Assignor::CooperativeSticky,
        }
    }

    pub fn partitioner(&self) -> Partitioner {
        match self.values[Setting::Partitioner as usize] {
            0 if self.number(Setting::PartitionerIgnoreKeys) == 1 => Partitioner::Sticky,
            0 => Partitioner::Murmur2,
            1 => Partitioner::Crc32,
            2 => Partitioner::RoundRobin,
            3 => Partitioner::Random,
            5 => Partitioner::Fnv1a,
            _ => Partitioner::Sticky,
        }
    }

    /// `cleanup.policy` has `compact`.
    #[inline]
    pub fn compacts(&self) -> bool {
        self.values[Setting::CleanupPolicy as usize] & 2 != 0
    }

    /// `message.timestamp.type=LogAppendTime`.
    #[inline]
    pub fn dates_on_append(&self) -> bool {
        self.flag(Setting::MessageTimestampType)
    }

    /// `isolation.level=read_committed`.
    pub fn reads_committed(&self) -> bool {
        self.flag(Setting::IsolationLevel)
    }

    /// `group.protocol=consumer`: the broker assigns partitions (KIP-848).
    pub fn uses_consumer_protocol(&self) -> bool {
        self.flag(Setting::GroupProtocol)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Acks {
    Zero,
    One,
    All,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OffsetReset {
    Earliest,
    Latest,
    ByDuration(Span),
    None,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Assignor {
    Range,
    RoundRobin,
    /// Also KIP-848's `uniform`.
    Sticky,
    CooperativeSticky,
}

/// How a key picks its partition. With the hashes, the library's rules place records without a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Partitioner {
    Murmur2,
    /// librdkafka's `consistent_random`.
    Crc32,
    /// Sarama's default, and kafka-go's `Hash`.
    Fnv1a,
    RoundRobin,
    Random,
    /// Java's `partitioner.ignore.keys`: every record is placed as if it had no key.
    Sticky,
}

impl Partitioner {
    /// One key's records can then land in different partitions.
    pub fn ignores_keys(self) -> bool {
        !matches!(self, Self::Murmur2 | Self::Crc32 | Self::Fnv1a)
    }
}

/// Everyone's settings at one moment. Equal settings share one allocation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Config {
    /// The controller's, then each broker's.
    pub(crate) servers: Vec<Rc<Settings>>,
    /// By topic: as the controller sees it, then as each broker does.
    pub(crate) topics: Vec<Rc<[Rc<Settings>]>>,
    pub(crate) producers: Vec<Rc<Settings>>,
    pub(crate) consumers: Vec<Rc<Settings>>,
    /// By consumer: the producer that writes its `output`.
    pub(crate) outputs: Vec<Rc<Settings>>,
}

impl Config {
    /// The cluster-wide broker settings, which the controller runs with.
    #[inline]
    pub fn cluster(&self) -> &Rc<Settings> {
        &self.servers[0]
    }

    #[inline]
    pub fn broker(&self, broker: BrokerId) -> &Rc<Settings> {
        &self.servers[usize::from(broker.0)]
    }

    /// A topic's settings over the cluster-wide defaults.
    #[inline]
    pub fn topic(&self, topic: TopicId) -> &Rc<Settings> {
        &self.topics[topic.index()][0]
    }

    /// A topic's settings over one broker's defaults.
    #[inline]
    pub fn replica(&self, topic: TopicId, broker: BrokerId) -> &Rc<Settings> {
        &self.topics[topic.index()][usize::from(broker.0)]
    }

    pub fn producer(&self, producer: ProducerId) -> &Rc<Settings> {
        &self.producers[producer.index()]
    }

    pub fn consumer(&self, consumer: ConsumerId) -> &Rc<Settings> {
        &self.consumers[consumer.index()]
    }

    pub fn output(&self, consumer: ConsumerId) -> &Rc<Settings> {
        &self.outputs[consumer.index()]
    }
}
