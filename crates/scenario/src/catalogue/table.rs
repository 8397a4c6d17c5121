//! Every setting that the model obeys, with Java's names, ranges and defaults.

use super::entry::{
    DAY, HOUR, INT, LONG, MIB, MINUTE, SECOND, bytes, choice, count, flag, millis, ratio, text,
    time,
};
use super::{Dialect, Entry, Scope, Setting};
use crate::Release;

macro_rules! settings {
    ($($scopes:tt { $($setting:ident $name:literal = $entry:expr, $help:literal;)* })*) => {
        impl Setting {
            pub const COUNT: usize = [$($($name,)*)*].len();
        }

        pub(super) static ENTRIES: [Entry; Setting::COUNT] = {
            use {Scope::*, Setting::*};
            // This compiles only if every setting has a row.
            match Acks { $($($setting => {})*)* }
            [$($(listed($entry, $setting, $name, &$scopes, $help),)*)*]
        };
    };
}

const _: () = {
    let mut row = 0;
    while row < Setting::COUNT {
        assert!(ENTRIES[row].setting as usize == row, "keep the rows in the order of `Setting`");
        row += 1;
    }
};

/// The start of a library's own entry. A library is released apart from Kafka, so none of the
/// table's history applies to it.
pub(crate) const fn like(setting: Setting) -> Entry {
    Entry {
        absent_from_java: false,
        dialect: Dialect::Plain,
        earlier_default: None,
        since: Release::new(0, 0),
        ..ENTRIES[setting as usize]
    }
}

const fn listed(
    entry: Entry,
    setting: Setting,
    name: &'static str,
    scopes: &'static [Scope],
    help: &'static str,
) -> Entry {
    use Setting::*;
    // A running client keeps its identity and its protocol.
    let fixed = matches!(
        setting,
        TransactionalId
            | GroupId
            | GroupInstanceId
            | GroupProtocol
            | PartitionAssignmentStrategy
            | GroupRemoteAssignor
    );
    let dynamic = entry.dynamic || !(fixed || matches!(scopes, [Scope::Broker]));
    Entry { setting, name, scopes, help, dynamic, ..entry }
}

const SHORT: i64 = i16::MAX as i64;
const CLEANUP: &[(&str, i64)] =
    &[("delete", 1), ("compact", 2), ("compact,delete", 3), ("delete,compact", 3)];
const TIMESTAMP_TYPE: &[(&str, i64)] = &[("CreateTime", 0), ("LogAppendTime", 1)];

settings! {
    [Broker] {
        NumPartitions "num.partitions" = count(1).positive().slide(1, 24),
            "Partitions of a topic that is created without a count.";
        DefaultReplicationFactor "default.replication.factor" = count(1).positive().slide(1, 5),
            "Replicas of a topic that is created without a replication factor.";
        AutoCreateTopicsEnable "auto.create.topics.enable" = flag(true),
            "Create a topic when a client asks for one that does not exist.";
        BrokerRack "broker.rack" = text(),
            "The rack of every broker. The cluster's `racks` gives each its own.";
        AutoLeaderRebalanceEnable "auto.leader.rebalance.enable" = flag(true),
            "Hand leadership back to each partition's first replica from time to time.";
        LeaderImbalanceCheckIntervalSeconds "leader.imbalance.check.interval.seconds" =
            time(SECOND, 300).positive().long().slide(1, 3_600),
            "How often leadership is handed back.";
        LeaderImbalancePerBrokerPercentage "leader.imbalance.per.broker.percentage" =
            count(10).or_negative().zookeeper_only().slide(0, 100),
            "Share of a broker's partitions that may be led elsewhere before it gets them back.";
        UncleanLeaderElectionIntervalMs "unclean.leader.election.interval.ms" =
            millis(5 * MINUTE).positive().long().since(3, 9).kraft_only(),
            "How often the controller looks for offline partitions that allow an unclean election.";
        ReplicaLagTimeMaxMs "replica.lag.time.max.ms" = millis(30_000).long().slide(500, 2 * MINUTE),
            "How long a follower may stay behind before the leader drops it from the ISR.";
        ReplicaFetchWaitMaxMs "replica.fetch.wait.max.ms" = millis(500).or_negative().slide(10, 10_000),
            "How long the leader holds a follower's fetch when there is nothing new.";
        ReplicaFetchMinBytes "replica.fetch.min.bytes" = bytes(1).or_negative(),
            "How much the leader gathers before it answers a follower.";
        ReplicaFetchMaxBytes "replica.fetch.max.bytes" = bytes(MIB),
            "The most that a follower fetches from one partition at a time.";
        ReplicaFetchBackoffMs "replica.fetch.backoff.ms" = millis(1_000),
            "How long a follower waits after a failed fetch.";
        ReplicaSocketTimeoutMs "replica.socket.timeout.ms" = millis(30_000).slide(500, 2 * MINUTE),
            "How long a follower waits for the leader's reply.";
        ReplicaHighWatermarkCheckpointIntervalMs "replica.high.watermark.checkpoint.interval.ms" =
            millis(5_000).long(),
            "How often high watermarks are written to disk.";
        BrokerHeartbeatIntervalMs "broker.heartbeat.interval.ms" =
            millis(2_000).kraft_only().slide(100, 10_000),
            "How often a broker tells the controller that it is alive.";
        BrokerSessionTimeoutMs "broker.session.timeout.ms" =
            millis(9_000).kraft_only().slide(1_000, 2 * MINUTE),
            "How long after its last heartbeat a broker is fenced and its leaders are replaced.";
        ControllerQuorumFetchTimeoutMs "controller.quorum.fetch.timeout.ms" =
            millis(2_000).kraft_only().slide(500, MINUTE),
            "How long the other controllers wait for the active one before they elect another.";
        ControllerQuorumElectionTimeoutMs "controller.quorum.election.timeout.ms" =
            millis(1_000).kraft_only().slide(100, MINUTE),
            "How long a controller waits for votes before it asks again.";
        ZookeeperSessionTimeoutMs "zookeeper.session.timeout.ms" =
            millis(18_000).zookeeper_only().slide(1_000, 2 * MINUTE),
            "How long ZooKeeper waits before it declares a silent broker dead.";
        ControlledShutdownEnable "controlled.shutdown.enable" = flag(true),
            "Move leadership away before a clean stop.";
        MessageMaxBytes "message.max.bytes" = bytes(1_048_588).dynamic(),
            "The default of a topic's `max.message.bytes`.";
        LogFlushIntervalMessages "log.flush.interval.messages" =
            count(LONG).positive().long().unlimited_at(LONG).dynamic().slide(1, 100_000),
            "The default of a topic's `flush.messages`.";
        LogFlushIntervalMs "log.flush.interval.ms" = millis(0).unset().long().dynamic(),
            "The default of a topic's `flush.ms`.";
        LogFlushSchedulerIntervalMs "log.flush.scheduler.interval.ms" =
            millis(LONG).long().unlimited_at(LONG),
            "How often `flush.ms` is checked. By default it never is.";
        LogSegmentBytes "log.segment.bytes" =
            bytes(1 << 30).range(MIB, INT).min_was(14, (4, 0)).dynamic().slide(MIB, 1 << 30),
            "The default of a topic's `segment.bytes`.";
        LogRollMs "log.roll.ms" = millis(0).unset().positive().long().dynamic().slide(SECOND, 7 * DAY),
            "The default of a topic's `segment.ms`.";
        LogRollHours "log.roll.hours" = time(HOUR, 168).positive().slide(1, 720),
            "Used when `log.roll.ms` is unset.";
        LogRetentionMs "log.retention.ms" =
            millis(0).unset().long().unlimited_at(-1).or_negative().dynamic().slide(SECOND, 30 * DAY),
            "The default of a topic's `retention.ms`.";
        LogRetentionMinutes "log.retention.minutes" =
            time(MINUTE, 0).unset().unlimited_at(-1).or_negative().slide(1, 43_200),
            "Used when `log.retention.ms` is unset.";
        LogRetentionHours "log.retention.hours" =
            time(HOUR, 168).unlimited_at(-1).or_negative().slide(1, 720),
            "Used when `log.retention.ms` and `log.retention.minutes` are unset.";
        LogRetentionBytes "log.retention.bytes" =
            bytes(-1).long().unlimited_at(-1).or_negative().dynamic().slide(1_024, 1 << 30),
            "The default of a topic's `retention.bytes`.";
        LogCleanupPolicy "log.cleanup.policy" = choice(1, CLEANUP).dynamic(),
            "The default of a topic's `cleanup.policy`.";
        LogCleanerBackoffMs "log.cleaner.backoff.ms" = millis(15_000).long().dynamic().slide(100, MINUTE),
            "How long the cleaner rests when it has no log to compact.";
        LogCleanerDeleteRetentionMs "log.cleaner.delete.retention.ms" =
            millis(DAY).long().dynamic().slide(SECOND, 7 * DAY),
            "The default of a topic's `delete.retention.ms`.";
        LogCleanerMinCleanableRatio "log.cleaner.min.cleanable.ratio" = ratio(500).dynamic(),
            "The default of a topic's `min.cleanable.dirty.ratio`.";
        LogCleanerMinCompactionLagMs "log.cleaner.min.compaction.lag.ms" =
            millis(0).long().dynamic().slide(0, 7 * DAY),
            "The default of a topic's `min.compaction.lag.ms`.";
        LogCleanerMaxCompactionLagMs "log.cleaner.max.compaction.lag.ms" =
            millis(LONG).positive().long().unlimited_at(LONG).dynamic().slide(SECOND, 7 * DAY),
            "The default of a topic's `max.compaction.lag.ms`.";
        LogMessageTimestampType "log.message.timestamp.type" = choice(0, TIMESTAMP_TYPE).dynamic(),
            "The default of a topic's `message.timestamp.type`.";
        LogMessageTimestampBeforeMaxMs "log.message.timestamp.before.max.ms" =
            millis(LONG).long().unlimited_at(LONG).since(3, 6).dynamic().slide(SECOND, 60 * DAY),
            "The default of a topic's `message.timestamp.before.max.ms`.";
        LogRetentionCheckIntervalMs "log.retention.check.interval.ms" =
            millis(5 * MINUTE).positive().long().slide(SECOND, HOUR),
            "How often old segments are deleted.";
        LogInitialTaskDelayMs "log.initial.task.delay.ms" = millis(30_000).long().since(3, 8),
            "How long after a broker starts its retention and flush checks begin.";
        ProducerIdExpirationMs "producer.id.expiration.ms" =
            millis(DAY).positive().since(3, 4).dynamic().slide(SECOND, 7 * DAY),
            "How long a partition remembers an idle producer's sequence numbers.";
        OffsetsTopicReplicationFactor "offsets.topic.replication.factor" =
            count(3).range(1, SHORT).slide(1, 5),
            "Replicas of `__consumer_offsets`, which holds the committed offsets.";
        OffsetsTopicNumPartitions "offsets.topic.num.partitions" = count(50).positive().slide(1, 50),
            "Partitions of `__consumer_offsets`. A group's name picks one, and so its coordinator.";
        OffsetsCommitTimeoutMs "offsets.commit.timeout.ms" = millis(5_000).positive(),
            "How long the coordinator waits for a commit to be replicated.";
        OffsetsRetentionMinutes "offsets.retention.minutes" =
            time(MINUTE, 10_080).positive().slide(1, 43_200),
            "How long an empty group's committed offsets are kept.";
        OffsetsRetentionCheckIntervalMs "offsets.retention.check.interval.ms" =
            millis(10 * MINUTE).positive().long().slide(SECOND, HOUR),
            "How often expired committed offsets are deleted.";
        GroupInitialRebalanceDelayMs "group.initial.rebalance.delay.ms" = millis(3_000).slide(0, MINUTE),
            "How long an empty group waits for more members before its first assignment.";
        GroupMinSessionTimeoutMs "group.min.session.timeout.ms" = millis(6_000).or_negative(),
            "The shortest `session.timeout.ms` that a consumer may ask for.";
        GroupMaxSessionTimeoutMs "group.max.session.timeout.ms" = millis(30 * MINUTE).slide(6_000, HOUR),
            "The longest `session.timeout.ms` that a consumer may ask for.";
        GroupConsumerSessionTimeoutMs "group.consumer.session.timeout.ms" =
            millis(45_000).positive().since(4, 0).slide(45_000, MINUTE),
            "The session timeout under `group.protocol=consumer`.";
        GroupConsumerMinSessionTimeoutMs "group.consumer.min.session.timeout.ms" =
            millis(45_000).positive().since(4, 0),
            "The least that `group.consumer.session.timeout.ms` may be.";
        GroupConsumerMaxSessionTimeoutMs "group.consumer.max.session.timeout.ms" =
            millis(MINUTE).positive().since(4, 0),
            "The most that `group.consumer.session.timeout.ms` may be.";
        GroupConsumerHeartbeatIntervalMs "group.consumer.heartbeat.interval.ms" =
            millis(5_000).positive().since(4, 0).slide(5_000, 15_000),
            "The heartbeat interval under `group.protocol=consumer`.";
        GroupConsumerMinHeartbeatIntervalMs "group.consumer.min.heartbeat.interval.ms" =
            millis(5_000).positive().since(4, 0),
            "The least that `group.consumer.heartbeat.interval.ms` may be.";
        GroupConsumerMaxHeartbeatIntervalMs "group.consumer.max.heartbeat.interval.ms" =
            millis(15_000).positive().since(4, 0),
            "The most that `group.consumer.heartbeat.interval.ms` may be.";
        TransactionStateLogReplicationFactor "transaction.state.log.replication.factor" =
            count(3).range(1, SHORT).slide(1, 5),
            "Replicas of `__transaction_state`, which holds the state of transactions.";
        TransactionStateLogMinIsr "transaction.state.log.min.isr" = count(2).positive().slide(1, 5),
            "The `min.insync.replicas` of `__transaction_state`.";
        TransactionStateLogNumPartitions "transaction.state.log.num.partitions" =
            count(50).positive().slide(1, 50),
            "Partitions of `__transaction_state`. A transactional id picks one.";
        TransactionMaxTimeoutMs "transaction.max.timeout.ms" =
            millis(15 * MINUTE).positive().slide(MINUTE, DAY),
            "The longest `transaction.timeout.ms` that a producer may ask for.";
        TransactionalIdExpirationMs "transactional.id.expiration.ms" =
            millis(7 * DAY).positive().slide(SECOND, 14 * DAY),
            "Before 3.4, how long a partition remembers an idle producer. Ids never expire in the model.";
        TransactionAbortTimedOutTransactionCleanupIntervalMs
            "transaction.abort.timed.out.transaction.cleanup.interval.ms" = millis(10_000).positive(),
            "How often transactions that have timed out are aborted.";
    }

    [Broker, Topic] {
        MinInsyncReplicas "min.insync.replicas" =
            count(1).positive().inherits(&[MinInsyncReplicas]).slide(1, 5),
            "The smallest ISR that accepts `acks=all` writes. From 3.7 the high watermark also stops below it.";
        UncleanLeaderElectionEnable "unclean.leader.election.enable" =
            flag(false).inherits(&[UncleanLeaderElectionEnable]),
            "With no in-sync replica left, elect one that is behind and lose what it lacks.";
    }

    [Topic] {
        MaxMessageBytes "max.message.bytes" = bytes(1_048_588).inherits(&[MessageMaxBytes]),
            "The largest batch that the leader accepts.";
        FlushMessages "flush.messages" = count(LONG).positive().long().unlimited_at(LONG)
            .min_was(0, (3, 3)).inherits(&[LogFlushIntervalMessages]).slide(1, 100_000),
            "Sync to disk once this many records are unsynced.";
        FlushMs "flush.ms" = millis(LONG).long().unlimited_at(LONG)
            .inherits(&[LogFlushIntervalMs, LogFlushSchedulerIntervalMs]),
            "Sync a log that has gone this long without. It needs `log.flush.scheduler.interval.ms`.";
        SegmentBytes "segment.bytes" = bytes(1 << 30).range(MIB, INT).min_was(14, (4, 0))
            .inherits(&[LogSegmentBytes]).slide(MIB, 1 << 30),
            "Start a new segment at this size. Retention deletes whole segments.";
        SegmentMs "segment.ms" = millis(7 * DAY).positive().long()
            .inherits(&[LogRollMs, LogRollHours]).slide(SECOND, 7 * DAY),
            "Start a new segment at this age.";
        RetentionMs "retention.ms" = millis(7 * DAY).long().unlimited_at(-1)
            .inherits(&[LogRetentionMs, LogRetentionMinutes, LogRetentionHours]).slide(SECOND, 30 * DAY),
            "Delete a segment once its newest record is this old, whether it was read or not.";
        RetentionBytes "retention.bytes" = bytes(-1).long().unlimited_at(-1).or_negative()
            .inherits(&[LogRetentionBytes]).slide(1_024, 1 << 30),
            "Delete a partition's oldest segment while this much would remain.";
        CleanupPolicy "cleanup.policy" = choice(1, CLEANUP).inherits(&[LogCleanupPolicy]),
            "`delete` removes old segments. `compact` keeps each key's last record, and needs keys.";
        DeleteRetentionMs "delete.retention.ms" =
            millis(DAY).long().inherits(&[LogCleanerDeleteRetentionMs]).slide(SECOND, 7 * DAY),
            "How long a tombstone stays after its first compaction, and so how long a reader may be away.";
        MinCleanableDirtyRatio "min.cleanable.dirty.ratio" =
            ratio(500).inherits(&[LogCleanerMinCleanableRatio]),
            "Compact a log once more than this share of it has not been compacted.";
        MinCompactionLagMs "min.compaction.lag.ms" =
            millis(0).long().inherits(&[LogCleanerMinCompactionLagMs]).slide(0, 7 * DAY),
            "Leave a segment uncompacted until its newest record is this old.";
        MaxCompactionLagMs "max.compaction.lag.ms" = millis(LONG).positive().long().unlimited_at(LONG)
            .inherits(&[LogCleanerMaxCompactionLagMs]).slide(SECOND, 7 * DAY),
            "Compact a record once it is this old, whatever the share that is uncompacted.";
        MessageTimestampType "message.timestamp.type" =
            choice(0, TIMESTAMP_TYPE).inherits(&[LogMessageTimestampType]),
            "Whose clock dates a record for retention: the producer's, or the leader's.";
        MessageTimestampBeforeMaxMs "message.timestamp.before.max.ms" =
            millis(LONG).long().unlimited_at(LONG).since(3, 6)
            .inherits(&[LogMessageTimestampBeforeMaxMs]).slide(SECOND, 60 * DAY),
            "Refuse a record whose `CreateTime` is older than this.";
    }

    [Producer] {
        Acks "acks" = choice(-1, &[("0", 0), ("1", 1), ("all", -1), ("-1", -1)]).was(1, (3, 0)),
            "Who must have a record before it counts as sent: nobody, the leader, or the whole ISR.";
        EnableIdempotence "enable.idempotence" = flag(true).was(0, (3, 0)),
            "Number each batch, so that a retry neither duplicates nor reorders it.";
        Retries "retries" = count(INT).slide(0, INT),
            "How many times a failed batch is sent again, within `delivery.timeout.ms`.";
        DeliveryTimeoutMs "delivery.timeout.ms" = millis(2 * MINUTE).slide(SECOND, HOUR),
            "How long a record may wait and be retried before the send fails.";
        MaxInFlightRequestsPerConnection "max.in.flight.requests.per.connection" = count(5).positive(),
            "Unanswered requests to one broker. Above 1, retries can reorder without idempotence.";
        LingerMs "linger.ms" = millis(5).long().was(0, (4, 0)).slide(0, 10_000),
            "How long a batch waits for more records.";
        BatchSize "batch.size" = bytes(16_384).slide(1, MIB),
            "The size at which a batch is sent without waiting.";
        BatchRecords "batch.records" = count(INT).positive().absent_from_java().slide(1, 10_000),
            "The number of records at which a batch is sent without waiting.";
        BufferMemory "buffer.memory" = bytes(32 * MIB).long().slide(16_384, 128 * MIB),
            "Memory for records that are not yet acknowledged.";
        QueueBufferingMaxKbytes "queue.buffering.max.kbytes" =
            count(MIB).positive().absent_from_java().slide(1, MIB),
            "KiB of memory for records that are not yet acknowledged.";
        QueueBufferingMaxMessages "queue.buffering.max.messages" =
            count(100_000).unlimited_at(0).absent_from_java().slide(1, 1_000_000),
            "How many records may be unacknowledged before a send fails.";
        MaxBlockMs "max.block.ms" = millis(MINUTE).long().slide(0, 10 * MINUTE),
            "How long a send waits for metadata or memory.";
        MaxRequestSize "max.request.size" = bytes(MIB),
            "The largest request, and so the largest record.";
        Partitioner "partitioner.class" = choice(0, &[
            ("null", 0),
            ("org.apache.kafka.clients.producer.internals.DefaultPartitioner", 0),
            ("org.apache.kafka.clients.producer.RoundRobinPartitioner", 2),
            ("org.apache.kafka.clients.producer.UniformStickyPartitioner", 4),
        ]),
            "How a record's partition is chosen. By default a key is hashed with murmur2.";
        PartitionerIgnoreKeys "partitioner.ignore.keys" = flag(false).since(3, 3),
            "Place records as if they had no key, so that a key's records spread over the partitions.";
        TransactionalId "transactional.id" = text(),
            "Write in transactions under this name, fencing any earlier producer that used it.";
        TransactionTimeoutMs "transaction.timeout.ms" = millis(MINUTE).positive().slide(SECOND, 15 * MINUTE),
            "How long a transaction may stay open before the coordinator aborts it.";
    }

    [Consumer] {
        GroupId "group.id" = text(),
            "The group whose members share the partitions and the committed offsets.";
        GroupInstanceId "group.instance.id" = text(),
            "Makes the member static: it can restart within its session without a rebalance.";
        GroupProtocol "group.protocol" = choice(0, &[("classic", 0), ("consumer", 1)]).since(3, 7),
            "With `consumer` (KIP-848) the broker assigns partitions, with no group-wide pause.";
        GroupRemoteAssignor "group.remote.assignor" = choice(2, &[("uniform", 2), ("range", 0)]).since(3, 7),
            "How the broker shares out partitions under `group.protocol=consumer`.";
        PartitionAssignmentStrategy "partition.assignment.strategy" = choice(0, &[
            ("org.apache.kafka.clients.consumer.RangeAssignor", 0),
            ("org.apache.kafka.clients.consumer.RoundRobinAssignor", 1),
            ("org.apache.kafka.clients.consumer.StickyAssignor", 2),
            ("org.apache.kafka.clients.consumer.CooperativeStickyAssignor", 3),
        ]),
            "How a classic group shares out partitions. The first of a list is used.";
        EnableAutoCommit "enable.auto.commit" = flag(true),
            "Commit positions on a timer, from inside `poll()`.";
        AutoCommitIntervalMs "auto.commit.interval.ms" = millis(5_000).slide(100, MINUTE),
            "The time between automatic commits.";
        EnableAutoOffsetStore "enable.auto.offset.store" = flag(true).absent_from_java(),
            "Mark a record for commit as it is handed over, before it is processed.";
        AutoOffsetReset "auto.offset.reset" = choice(-1, &[("earliest", -2), ("latest", -1), ("none", -3)]),
            "Where to start with no committed offset, or one out of range. 4.0 adds `by_duration:PT1H`.";
        IsolationLevel "isolation.level" = choice(0, &[("read_uncommitted", 0), ("read_committed", 1)]),
            "Whether records of open and aborted transactions are read.";
        SessionTimeoutMs "session.timeout.ms" = millis(45_000).was(10_000, (3, 0)).slide(6_000, 5 * MINUTE),
            "How long after its last heartbeat a member is evicted.";
        HeartbeatIntervalMs "heartbeat.interval.ms" = millis(3_000).slide(100, 15_000),
            "How often a member tells the coordinator that it is alive.";
        MaxPollIntervalMs "max.poll.interval.ms" = millis(5 * MINUTE).positive().slide(SECOND, HOUR),
            "The longest gap between polls before the member leaves the group.";
        MaxPollRecords "max.poll.records" = count(500).positive().slide(1, 5_000),
            "The most records that one poll returns.";
        FetchMinBytes "fetch.min.bytes" = bytes(1),
            "How much the broker gathers before it answers a fetch.";
        FetchMaxWaitMs "fetch.max.wait.ms" = millis(500).slide(10, 10_000),
            "How long the broker holds a fetch that has too little.";
        MaxPartitionFetchBytes "max.partition.fetch.bytes" = bytes(MIB),
            "The most that is fetched from one partition at a time.";
        DefaultApiTimeoutMs "default.api.timeout.ms" = millis(MINUTE),
            "How long a synchronous commit keeps trying.";
        AllowAutoCreateTopics "allow.auto.create.topics" = flag(true),
            "Let subscribing to a missing topic create it.";
    }

    [Producer, Consumer] {
        RequestTimeoutMs "request.timeout.ms" = millis(30_000).slide(100, 2 * MINUTE),
            "How long the client waits for a reply, and the leader for the ISR under `acks=all`.";
        SocketTimeoutMs "socket.timeout.ms" =
            millis(MINUTE).range(10, 5 * MINUTE).absent_from_java().slide(100, 5 * MINUTE),
            "How long the client waits for a reply.";
        SocketConnectionSetupTimeoutMs "socket.connection.setup.timeout.ms" =
            millis(10_000).long().slide(SECOND, 2 * MINUTE),
            "How long the client waits for a connection to open.";
        SocketConnectionSetupTimeoutMaxMs "socket.connection.setup.timeout.max.ms" =
            millis(30_000).long().was(127_000, (2, 8)),
            "How far that wait grows after repeated failures.";
        ReconnectBackoffMs "reconnect.backoff.ms" = millis(50).long().slide(10, 10_000),
            "The wait before connecting to a broker again.";
        ReconnectBackoffMaxMs "reconnect.backoff.max.ms" = millis(1_000).long().slide(10, MINUTE),
            "How far the wait to reconnect grows after repeated failures.";
        RetryBackoffMs "retry.backoff.ms" = millis(100).long().slide(10, 10_000),
            "The wait before a failed request is sent again.";
        RetryBackoffMaxMs "retry.backoff.max.ms" = millis(1_000).long().since(3, 7).slide(10, MINUTE),
            "How far the wait to retry grows after repeated failures.";
        MetadataMaxAgeMs "metadata.max.age.ms" = millis(5 * MINUTE).long().slide(SECOND, HOUR),
            "How often the client refreshes leaders and partition counts when nothing has failed.";
    }
}
