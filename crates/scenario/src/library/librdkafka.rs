//! librdkafka, and so its Python, .NET, Go and JavaScript bindings.
//!
//! Java's name is accepted too wherever it means the same, so that a scenario can switch client.
//! What librdkafka counts as a topic's setting may also have the prefix `topic.`.

use super::definition::{Ignored, Library};
use super::rules::{Buffer, ClientRules, EpochCheck, Expiry, Keyless, Sequences, Timeouts};
use super::shared::{WAITS_FOR_ISR, WHERE_TO_START};
use crate::Setting::*;
use crate::catalogue::entry::{DAY, Dialect, HOUR, INT, MINUTE};
use crate::catalogue::ignored::{CLIENT, SECURITY};
use crate::catalogue::{self, Entry, Scope};
use crate::error::refuse;
use crate::resolve::Resolved;
use crate::resolve::client::Conflict;
use crate::{Error, Release};

pub(super) static LIBRARY: Library = Library {
    title: "librdkafka",
    newest: Release::new(2, 16),
    earlier: &[],
    settings: Some(SETTINGS),
    ignored: Ignored {
        both: &[SECURITY, CLIENT, IGNORED],
        producer: "compression.type",
        // Only share consumers obey it.
        consumer: "max.poll.records",
    },
    rules: |_| ClientRules {
        exponential_backoff: true,
        follows_leader_hints: true,
        hurries_to_new_leader: true,
        buffer: Buffer::Refuses,
        keyless: Keyless::StickyByTime,
        sequences: Sequences::NewEpochForAll,
        leader_change_is_free: true,
        timeouts: Timeouts::EachSecond,
        expiry: Expiry::EachRecord,
        restarts_commit_timer: false,
        has_poll_interval: true,
        epoch_check: EpochCheck::OnNextFetch,
        ..ClientRules::USUAL
    },
    producer,
    consumer,
};

const fn like(setting: crate::Setting) -> Entry {
    Entry { dialect: Dialect::Librdkafka, ..catalogue::like(setting) }
}

static SETTINGS: &[Entry] = &[
    like(QueueBufferingMaxKbytes),
    like(QueueBufferingMaxMessages),
    like(TransactionalId),
    like(GroupId),
    like(GroupInstanceId),
    like(EnableAutoOffsetStore),
    like(SocketTimeoutMs),
    like(Acks).also(&["request.required.acks", "topic.acks", "topic.request.required.acks"]),
    like(EnableIdempotence).starts_at(0),
    like(Retries).also(&["message.send.max.retries"]),
    like(DeliveryTimeoutMs)
        .also(&["message.timeout.ms", "topic.delivery.timeout.ms", "topic.message.timeout.ms"])
        .starts_at(5 * MINUTE)
        .unlimited_at(0),
    like(MaxInFlightRequestsPerConnection)
        .also(&["max.in.flight"])
        .starts_at(1_000_000)
        .range(1, 1_000_000)
        .slide(1, 1_000_000),
    like(LingerMs).also(&["queue.buffering.max.ms"]).range(0, 15 * MINUTE),
    like(BatchSize).starts_at(1_000_000).positive(),
    like(MaxRequestSize)
        .named("message.max.bytes")
        .also(&["max.request.size"])
        .starts_at(1_000_000)
        .range(1_000, 1_000_000_000)
        .slide(1_000, 16_000_000),
    Entry {
        help: "How a record's partition is chosen. By default a key is hashed with CRC32, unlike Java.",
        ..like(Partitioner)
            .named("partitioner")
            .also(&["topic.partitioner"])
            .among(&[("consistent_random", 1), ("murmur2_random", 0), ("random", 3)])
            .starts_at(1)
    },
    like(TransactionTimeoutMs).range(1_000, INT),
    like(GroupProtocol),
    like(GroupRemoteAssignor),
    like(PartitionAssignmentStrategy).among(&[
        ("range", 0),
        ("roundrobin", 1),
        ("cooperative-sticky", 3),
    ]),
    like(EnableAutoCommit).help("Commit stored offsets on a timer, in the background."),
    like(AutoCommitIntervalMs).range(0, DAY).unlimited_at(0),
    Entry {
        help: WHERE_TO_START,
        ..like(AutoOffsetReset).also(&["topic.auto.offset.reset"]).among(&[
            ("earliest", -2),
            ("latest", -1),
            ("error", -3),
            ("smallest", -2),
            ("beginning", -2),
            ("largest", -1),
            ("end", -1),
            ("none", -3),
        ])
    },
    like(IsolationLevel).starts_at(1),
    like(SessionTimeoutMs).range(1, HOUR),
    like(HeartbeatIntervalMs).range(1, HOUR),
    like(MaxPollIntervalMs).range(1, DAY),
    like(FetchMinBytes).range(1, 100_000_000),
    like(FetchMaxWaitMs)
        .named("fetch.wait.max.ms")
        .also(&["fetch.max.wait.ms"])
        .range(0, 5 * MINUTE),
    like(MaxPartitionFetchBytes).also(&["fetch.message.max.bytes"]).range(1, 1_000_000_000),
    like(AllowAutoCreateTopics).starts_at(0),
    Entry {
        scopes: &[Scope::Producer],
        help: WAITS_FOR_ISR,
        ..like(RequestTimeoutMs).also(&["topic.request.timeout.ms"]).range(1, 15 * MINUTE)
    },
    like(SocketConnectionSetupTimeoutMs).starts_at(30_000).range(1_000, INT),
    like(ReconnectBackoffMs).starts_at(100).range(0, HOUR),
    like(ReconnectBackoffMaxMs).starts_at(10_000).range(0, HOUR),
    like(RetryBackoffMs).range(1, 5 * MINUTE),
    like(RetryBackoffMaxMs).range(1, 5 * MINUTE),
    // librdkafka's own `metadata.max.age.ms` is another matter: when its cache expires.
    like(MetadataMaxAgeMs)
        .named("topic.metadata.refresh.interval.ms")
        .range(0, HOUR)
        .unlimited_at(-1),
];

const IGNORED: &str = "allow.auto.create.topics api.version.* batch.num.messages broker.* \
    builtin.features check.crcs compression.* coordinator.query.interval.ms debug \
    delivery.report.only.error enable.gapless.guarantee enable.partition.eof enable.random.seed \
    enable.sasl.* enable.ssl.* fetch.error.backoff.ms fetch.max.bytes fetch.queue.backoff.ms \
    group.protocol.type internal.* log.* log_level max.in.flight \
    max.in.flight.requests.per.connection message.copy.max.bytes message.max.bytes \
    metadata.broker.list metadata.max.age.ms offset.store.* plugin.library.paths \
    queue.buffering.backpressure.threshold queued.* receive.message.max.bytes request.timeout.ms \
    socket.keepalive.enable socket.max.fails socket.nagle.disable socket.receive.buffer.bytes \
    socket.send.buffer.bytes statistics.interval.ms sticky.partitioning.linger.ms \
    topic.blacklist topic.metadata.propagation.max.ms topic.metadata.refresh.fast.* \
    topic.metadata.refresh.sparse topic.compression.* topic.offset.store.* topic.request.timeout.ms";

fn producer(it: &mut Resolved) -> Result<(), Error> {
    it.fit_idempotence(5, Conflict::Refused)?;
    if it.is_explicit(TransactionalId) {
        let (timeout, why) = (it.get(TransactionTimeoutMs), "Fitted to transaction.timeout.ms.");
        it.adjust(DeliveryTimeoutMs, timeout, why);
        it.adjust(SocketTimeoutMs, (timeout - 100).max(900), why);
        it.require_at_most(DeliveryTimeoutMs, TransactionTimeoutMs)?;
        refuse(
            it.get(SocketTimeoutMs) > timeout + 100,
            SocketTimeoutMs.name(),
            &format!("it must be at most transaction.timeout.ms + 100 ({})", timeout + 100),
            "Lower socket.timeout.ms, or raise transaction.timeout.ms.",
        )?;
    }
    let timeout = it.get(DeliveryTimeoutMs);
    if timeout != 0 {
        let linger = it.get(LingerMs).min(timeout - 1);
        it.adjust(LingerMs, linger, "Lowered below delivery.timeout.ms.");
        it.require_below(LingerMs, DeliveryTimeoutMs)?;
    }
    it.fix(&[(BufferMemory, it.get(QueueBufferingMaxKbytes) * 1024)]);
    connections(it)
}

fn consumer(it: &mut Resolved) -> Result<(), Error> {
    if it.get(GroupProtocol) == 0 {
        it.require_at_most(SessionTimeoutMs, MaxPollIntervalMs)?;
    }
    it.mirror(RequestTimeoutMs, SocketTimeoutMs);
    it.fix(&[(MaxPollRecords, 1)]);
    connections(it)
}

fn connections(it: &mut Resolved) -> Result<(), Error> {
    it.mirror(SocketConnectionSetupTimeoutMaxMs, SocketConnectionSetupTimeoutMs);
    it.require_at_most(ReconnectBackoffMs, ReconnectBackoffMaxMs)
}
