//! franz-go. The application calls `Produce` with a callback, and loops over `PollFetches`. A
//! setting is an option's name, and an option without an argument is a flag.

use super::definition::{Ignored, Library};
use super::rules::{ClientRules, EpochCheck, Keyless, OutOfRange, Sequences};
use super::shared::{GO_ISOLATION, REBALANCE_WAITS, WAITS_FOR_ISR};
use crate::Setting::*;
use crate::catalogue::Scope::Producer;
use crate::catalogue::entry::{HOUR, INT, MINUTE, SECOND};
use crate::catalogue::like;
use crate::error::refuse;
use crate::resolve::Resolved;
use crate::{Error, Release};

/// An option that turns the setting off.
const DISABLES: &[(&str, i64)] = &[("true", 0), ("false", 1)];

pub(super) static LIBRARY: Library = Library {
    title: "franz-go",
    newest: Release::new(1, 22),
    earlier: &[Release::new(1, 19)],
    settings: Some(&[
        like(Acks).called("RequiredAcks").among(&[
            ("NoAck", 0),
            ("LeaderAck", 1),
            ("AllISRAcks", -1),
            ("0", 0),
            ("1", 1),
            ("-1", -1),
            ("all", -1),
        ]),
        like(EnableIdempotence)
            .named("DisableIdempotentWrite")
            .among(DISABLES)
            .help("Do not number batches, so that a retry can duplicate one."),
        like(Retries).called("RecordRetries").long(),
        like(DeliveryTimeoutMs).called("RecordDeliveryTimeout").starts_at(0).long().unlimited_at(0),
        like(MaxInFlightRequestsPerConnection)
            .called("MaxProduceRequestsInflightPerBroker")
            .starts_at(1),
        like(LingerMs).called("ProducerLinger").starts_at(10).was(0, (1, 20)).range(0, MINUTE),
        like(MaxRequestSize).named("ProducerBatchMaxBytes").starts_at(1_000_012).range(512, INT),
        like(QueueBufferingMaxMessages)
            .named("MaxBufferedRecords")
            .starts_at(50_000)
            .was(10_000, (1, 22))
            .positive()
            .help("How many records may be unacknowledged before `Produce` blocks."),
        like(Partitioner).named("RecordPartitioner").among(&[
            ("UniformBytesPartitioner", 0),
            ("StickyKeyPartitioner", 0),
            ("RoundRobinPartitioner", 2),
            ("StickyPartitioner", 4),
        ]),
        like(RequestTimeoutMs)
            .named("ProduceRequestTimeout")
            .of(&[Producer])
            .starts_at(10 * SECOND)
            .range(100, INT)
            .help(WAITS_FOR_ISR),
        like(TransactionalId).called("TransactionalID"),
        like(TransactionTimeoutMs).called("TransactionTimeout").starts_at(40 * SECOND),
        like(GroupId).called("ConsumerGroup"),
        like(GroupInstanceId).called("InstanceID"),
        like(PartitionAssignmentStrategy)
            .called("Balancers")
            .among(&[
                ("RangeBalancer", 0),
                ("RoundRobinBalancer", 1),
                ("StickyBalancer", 2),
                ("CooperativeStickyBalancer", 3),
            ])
            .starts_at(3),
        like(EnableAutoCommit)
            .named("DisableAutoCommit")
            .among(DISABLES)
            .help("Do not commit, on a timer, what earlier polls returned."),
        like(AutoCommitIntervalMs).called("AutoCommitInterval").range(100, INT),
        like(EnableAutoOffsetStore)
            .named("GreedyAutoCommit")
            .starts_at(0)
            .help("Let auto-commit cover the latest poll too, before it is processed."),
        like(AutoOffsetReset)
            .called("ConsumeStartOffset")
            .also(&["ConsumeResetOffset"])
            .among(&[("AtStart", -2), ("AtEnd", -1), ("earliest", -2), ("latest", -1)])
            .starts_at(-2)
            .help("Where to start with no committed offset."),
        like(IsolationLevel).called("FetchIsolationLevel").among(GO_ISOLATION),
        like(SessionTimeoutMs).called("SessionTimeout").range(100, INT),
        like(HeartbeatIntervalMs).called("HeartbeatInterval"),
        like(MaxPollIntervalMs)
            .named("RebalanceTimeout")
            .starts_at(MINUTE)
            .range(100, INT)
            .help(REBALANCE_WAITS),
        like(MaxPollRecords).called("PollRecords").starts_at(INT).slide(1, INT),
        like(FetchMinBytes).called("FetchMinBytes"),
        like(FetchMaxWaitMs).called("FetchMaxWait").starts_at(5 * SECOND).range(10, INT),
        like(MaxPartitionFetchBytes).called("FetchMaxPartitionBytes"),
        like(AllowAutoCreateTopics).called("AllowAutoTopicCreation").starts_at(0),
        like(SocketConnectionSetupTimeoutMs).called("DialTimeout"),
        like(MetadataMaxAgeMs).called("MetadataMaxAge").range(10, HOUR),
    ]),
    ignored: Ignored {
        both: &["SeedBrokers ClientID SoftwareNameAndVersion With* Dialer DialTLS* SASL Rack \
            MaxVersions MinVersions ConnIdleTimeout RequestTimeoutOverhead RequestRetries \
            RetryBackoffFn RetryTimeout* BrokerMax* MetadataMinAge DisableClientMetrics \
            ConcurrentTransactionsBackoff ConsiderMissingTopicDeletedAfter AlwaysRetryEOF"],
        producer: "DefaultProduceTopic* ProducerBatchCompression MaxBufferedBytes ManualFlushing \
            UnknownTopicRetries StopProducerOnDataLossDetected ProducerOnDataLossDetected \
            AllowIdempotentProduceCancellation AllowAutoTopicCreation",
        consumer: "ConsumeTopics ConsumeRegex ConsumeExcludeTopics FetchMaxBytes On* \
            MaxConcurrentFetches KeepControlRecords KeepRetryableFetchErrors DisableFetch* \
            RequireStableFetchOffsets BlockRebalanceOnPoll AutoCommitMarks AutoCommitCallback \
            AdjustFetchOffsetsFn GroupProtocol",
    },
    rules: |_| ClientRules {
        exponential_backoff: true,
        follows_leader_hints: true,
        hurries_to_new_leader: true,
        keyless: Keyless::StickyByBytes,
        sequences: Sequences::NeverInDoubt,
        fails_partition_together: true,
        stores_at_next_poll: true,
        restarts_commit_timer: false,
        rebalances_in_background: true,
        epoch_check: EpochCheck::OnNextFetch,
        out_of_range: OutOfRange::Nearest,
        ..ClientRules::USUAL
    },
    producer,
    consumer,
};

/// What the client adds to the time that a request may take on the broker.
const REQUEST_OVERHEAD: i64 = 10 * SECOND;

fn producer(it: &mut Resolved) -> Result<(), Error> {
    let in_flight = MaxInFlightRequestsPerConnection;
    if it.get(EnableIdempotence) == 0 {
        refuse(
            it.is_explicit(TransactionalId),
            it.name(EnableIdempotence),
            "transactions need idempotence",
            "Remove DisableIdempotentWrite, or TransactionalID.",
        )?;
    } else {
        for (setting, conflicts) in [(Acks, it.get(Acks) != -1), (in_flight, it.get(in_flight) > 1)]
        {
            let name = it.name(setting);
            let cause = format!("franz-go refuses this {name} while writes are idempotent");
            refuse(conflicts, name, &cause, "Remove it, or add DisableIdempotentWrite.")?;
        }
        it.overrule(in_flight, 5, "Five, because writes are idempotent.");
    }
    let timeout = it.get(DeliveryTimeoutMs);
    refuse(
        (1..SECOND).contains(&timeout),
        it.name(DeliveryTimeoutMs),
        "franz-go refuses a timeout below a second",
        "Write 1000 or more, or 0 for no limit.",
    )?;
    it.mirror(BatchSize, MaxRequestSize);
    it.lift(BufferMemory);
    connections(it, it.get(RequestTimeoutMs));
    Ok(())
}

fn consumer(it: &mut Resolved) -> Result<(), Error> {
    refuse(
        it.get(EnableAutoOffsetStore) != 0 && it.get(EnableAutoCommit) == 0,
        it.name(EnableAutoOffsetStore),
        "franz-go refuses GreedyAutoCommit when auto-commit is off",
        "Remove one of them.",
    )?;
    connections(it, it.get(FetchMaxWaitMs));
    it.require_at_most(HeartbeatIntervalMs, SessionTimeoutMs)
}

fn connections(it: &mut Resolved, longest_wait: i64) {
    it.fix(&[
        (SocketTimeoutMs, longest_wait + REQUEST_OVERHEAD),
        (RetryBackoffMs, 250),
        (RetryBackoffMaxMs, 5 * SECOND),
        (ReconnectBackoffMs, 250),
        (ReconnectBackoffMaxMs, 5 * SECOND),
    ]);
    it.mirror(SocketConnectionSetupTimeoutMaxMs, SocketConnectionSetupTimeoutMs);
}
