//! Where librdkafka's names, ranges and defaults differ from Java's.
//!
//! Java's name is accepted too wherever it means the same, so that a scenario can switch client.
//! What librdkafka counts as a topic's setting may also have the prefix `topic.`.

use super::Setting::{self, *};
use super::entry::{DAY, HOUR, INT, MINUTE};
use super::{Entry, Kind, Scope, table};
use crate::{Client, Release};

/// librdkafka is released apart from Kafka, so nothing in it depends on the scenario's release.
const fn like(setting: Setting) -> Entry {
    Entry {
        dialect: Client::Librdkafka,
        earlier_default: None,
        since: Release::OLDEST,
        ..table::ENTRIES[setting as usize]
    }
}

impl Entry {
    const fn named(self, name: &'static str) -> Self {
        Self { name, ..self }
    }

    const fn also(self, aliases: &'static [&'static str]) -> Self {
        Self { aliases, ..self }
    }

    const fn starts_at(self, default: i64) -> Self {
        Self { default: Some(default), ..self }
    }

    const fn among(self, choices: &'static [(&'static str, i64)]) -> Self {
        Self { kind: Kind::Choice(choices), ..self }
    }
}

pub(super) static DIFFERENCES: &[Entry] = &[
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
    like(EnableAutoCommit),
    like(AutoCommitIntervalMs).range(0, DAY).unlimited_at(0),
    Entry {
        help: "Where to start with no committed offset, or one out of range.",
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
        help: "How long the leader waits for the ISR under `acks=all`.",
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
