//! Segment's kafka-go. The producer is a `Writer` literal that many goroutines write to. The
//! consumer is a `Reader` in a group.

use super::definition::{Ignored, Library};
use super::rules::{AutoCommit, ClientRules, Keyless, OutOfRange, Unreachable};
use super::shared::{GO_ISOLATION, REBALANCE_WAITS};
use crate::Setting::*;
use crate::catalogue::Scope::Producer;
use crate::catalogue::entry::{INT, MIB, SECOND};
use crate::catalogue::{Entry, like};
use crate::resolve::Resolved;
use crate::{Error, Release};

pub(super) static LIBRARY: Library = Library {
    title: "kafka-go",
    newest: Release::new(0, 4),
    earlier: &[],
    settings: Some(&[
        like(Acks)
            .called("RequiredAcks")
            .among(&[
                ("RequireNone", 0),
                ("RequireOne", 1),
                ("RequireAll", -1),
                ("0", 0),
                ("1", 1),
                ("-1", -1),
                ("all", -1),
            ])
            .starts_at(0),
        Entry {
            counts_first_attempt: true,
            ..like(Retries)
                .named("MaxAttempts")
                .starts_at(10)
                .positive()
                .long()
                .slide(1, INT)
                .help("How many times a batch is tried in all. Nothing else limits its time.")
        },
        like(LingerMs).called("BatchTimeout").starts_at(SECOND).positive().slide(1, 10 * SECOND),
        like(BatchRecords).named("BatchSize").starts_at(100),
        like(MaxRequestSize).named("BatchBytes").starts_at(MIB).positive(),
        like(Partitioner)
            .named("Balancer")
            .among(&[
                ("RoundRobin", 2),
                ("LeastBytes", 2),
                ("Hash", 5),
                ("Murmur2Balancer", 0),
                ("CRC32Balancer", 1),
            ])
            .starts_at(2)
            .help("How a record's partition is chosen. By default the key is ignored."),
        like(RequestTimeoutMs)
            .called("WriteTimeout")
            .of(&[Producer])
            .starts_at(10 * SECOND)
            .positive(),
        like(RetryBackoffMs).called("WriteBackoffMin").of(&[Producer]).positive(),
        like(RetryBackoffMaxMs).called("WriteBackoffMax").of(&[Producer]).positive(),
        like(GroupId).called("GroupID"),
        like(PartitionAssignmentStrategy)
            .called("GroupBalancers")
            .among(&[("RangeGroupBalancer", 0), ("RoundRobinGroupBalancer", 1)]),
        like(EnableAutoCommit).called("ReadMessage").help(
            "Read with `ReadMessage`, which commits a record before it returns it. Otherwise the \
            application uses `FetchMessage`, and commits for itself.",
        ),
        like(AutoCommitIntervalMs)
            .called("CommitInterval")
            .starts_at(0)
            .slide(0, 60 * SECOND)
            .help("Commit on this timer. With 0, `ReadMessage` waits for each commit."),
        like(AutoOffsetReset)
            .called("StartOffset")
            .among(&[("FirstOffset", -2), ("LastOffset", -1), ("earliest", -2), ("latest", -1)])
            .starts_at(-2)
            .help("Where to start with no committed offset."),
        like(IsolationLevel).called("IsolationLevel").among(GO_ISOLATION),
        like(SessionTimeoutMs).called("SessionTimeout").starts_at(30 * SECOND),
        like(HeartbeatIntervalMs).called("HeartbeatInterval"),
        like(MaxPollIntervalMs)
            .named("RebalanceTimeout")
            .starts_at(30 * SECOND)
            .help(REBALANCE_WAITS),
        like(FetchMinBytes).called("MinBytes"),
        like(FetchMaxWaitMs).called("MaxWait").starts_at(10 * SECOND),
        like(MaxPartitionFetchBytes).called("MaxBytes").starts_at(1_000_000),
    ]),
    ignored: Ignored {
        both: &["Brokers Topic Dialer Logger ErrorLogger QueueCapacity"],
        producer: "Addr Async Completion Compression CompressionCodec Transport ReadTimeout \
            AllowAutoTopicCreation RebalanceInterval IdleConnTimeout",
        consumer: "GroupTopics ReadBatchTimeout ReadLagInterval PartitionWatchInterval \
            WatchPartitionChanges JoinGroupBackoff RetentionTime ReadBackoffMin ReadBackoffMax \
            MaxAttempts OffsetOutOfRangeError",
    },
    rules: |_| ClientRules {
        exponential_backoff: true,
        keyless: Keyless::RoundRobin,
        one_batch_per_partition: true,
        unreachable: Unreachable::FirstBatchRetries,
        refreshes_on_timer_only: true,
        auto_commit: AutoCommit::BeforeHandler,
        rebalances_in_background: true,
        out_of_range: OutOfRange::StartOrWait,
        ..ClientRules::USUAL
    },
    producer,
    consumer,
};

fn producer(it: &mut Resolved) -> Result<(), Error> {
    it.fix(&[
        (EnableIdempotence, 0),
        (MaxInFlightRequestsPerConnection, INT),
        (MetadataMaxAgeMs, 6 * SECOND),
        (SocketConnectionSetupTimeoutMs, 3 * SECOND),
    ]);
    it.mirror(BatchSize, MaxRequestSize);
    it.mirror(SocketTimeoutMs, RequestTimeoutMs);
    it.limit_by_retries_alone();
    Ok(())
}

fn consumer(it: &mut Resolved) -> Result<(), Error> {
    it.fix(&[
        (MaxPollRecords, 1),
        (AllowAutoCreateTopics, 0),
        (SocketTimeoutMs, it.get(FetchMaxWaitMs) + 5 * SECOND),
    ]);
    it.require_at_most(FetchMinBytes, MaxPartitionFetchBytes)
}
