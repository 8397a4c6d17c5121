//! kafka-python, which is built like an older Java client. Its defaults changed in 2.2 and in 3.0.

use super::definition::{Ignored, Library};
use super::java;
use super::rules::{AutoCommit, Buffer, ClientRules, EpochCheck, Expiry, RetryOrder, Sequences};
use super::shared::{PYTHON_ASSIGNORS, PYTHON_CONNECTIONS, WHERE_TO_START};
use crate::Setting::*;
use crate::catalogue::Scope::{Consumer, Producer};
use crate::catalogue::entry::{INT, SECOND};
use crate::catalogue::like;
use crate::resolve::Resolved;
use crate::resolve::client::Conflict;
use crate::{Error, Release};

pub(super) static LIBRARY: Library = Library {
    title: "kafka-python",
    newest: Release::new(3, 0),
    earlier: &[Release::new(2, 3), Release::new(2, 0)],
    settings: Some(&[
        like(Acks).was(1, (3, 0)),
        like(EnableIdempotence).called("enable_idempotence").was(0, (3, 0)).since(2, 2),
        like(Retries).was(0, (2, 2)).long(),
        like(DeliveryTimeoutMs).called("delivery_timeout_ms").since(2, 2),
        like(MaxInFlightRequestsPerConnection).called("max_in_flight_requests_per_connection"),
        like(LingerMs).called("linger_ms").starts_at(0),
        like(BatchSize).called("batch_size"),
        like(MaxBlockMs).called("max_block_ms"),
        like(MaxRequestSize).called("max_request_size"),
        like(RequestTimeoutMs).called("request_timeout_ms").of(&[Producer]),
        like(TransactionalId).called("transactional_id").since(2, 2),
        like(TransactionTimeoutMs).called("transaction_timeout_ms").since(2, 2),
        like(GroupId).called("group_id"),
        like(GroupInstanceId).called("group_instance_id").since(2, 3),
        like(PartitionAssignmentStrategy)
            .called("partition_assignment_strategy")
            .among(PYTHON_ASSIGNORS),
        like(EnableAutoCommit)
            .called("enable_auto_commit")
            .help("Commit positions on a timer, from inside the poll."),
        like(AutoCommitIntervalMs).called("auto_commit_interval_ms"),
        like(AutoOffsetReset)
            .called("auto_offset_reset")
            .among(&[
                ("earliest", -2),
                ("latest", -1),
                ("none", -3),
                ("smallest", -2),
                ("largest", -1),
            ])
            .help(WHERE_TO_START),
        like(IsolationLevel).called("isolation_level").since(2, 2),
        like(SessionTimeoutMs).called("session_timeout_ms").was(10 * SECOND, (3, 0)),
        like(HeartbeatIntervalMs).called("heartbeat_interval_ms"),
        like(MaxPollIntervalMs).called("max_poll_interval_ms"),
        like(MaxPollRecords).called("max_poll_records"),
        like(FetchMinBytes).called("fetch_min_bytes"),
        like(FetchMaxWaitMs).called("fetch_max_wait_ms"),
        like(MaxPartitionFetchBytes).called("max_partition_fetch_bytes"),
        like(AllowAutoCreateTopics).called("allow_auto_create_topics").since(2, 1),
        // The consumer's has another default than the producer's.
        like(SocketTimeoutMs)
            .named("request_timeout_ms")
            .also(&["request.timeout.ms"])
            .of(&[Consumer])
            .starts_at(30 * SECOND)
            .was(305 * SECOND, (3, 0))
            .range(1, INT),
        like(ReconnectBackoffMs).called("reconnect_backoff_ms"),
        like(ReconnectBackoffMaxMs)
            .called("reconnect_backoff_max_ms")
            .starts_at(30 * SECOND)
            .was(SECOND, (2, 1)),
        like(RetryBackoffMs).called("retry_backoff_ms"),
        like(MetadataMaxAgeMs).called("metadata_max_age_ms"),
    ]),
    ignored: Ignored {
        both: &[
            PYTHON_CONNECTIONS,
            "api_version_auto_timeout_ms bootstrap_timeout_ms client_dns_lookup kafka_client \
            metric* proxy_url receive_buffer_bytes receive_message_max_bytes selector \
            send_buffer_bytes sock*",
        ],
        producer: "allow_auto_create_topics bootstrap_topics_filter buffer_memory \
            compression_type key_serializer value_serializer partitioner",
        consumer: "check_crcs client_rack consumer_timeout_ms default_offset_commit_callback \
            enable_incremental_fetch_sessions exclude_internal_topics fetch_max_bytes \
            key_deserializer value_deserializer legacy_iterator \
            max_in_flight_requests_per_connection",
    },
    rules: |version| ClientRules {
        buffer: Buffer::Pooled,
        retry_order: RetryOrder::Front,
        sequences: Sequences::NewEpochAtGap,
        expiry: if version.is_at_least(2, 2) { Expiry::InFlight } else { Expiry::Queued },
        auto_commit: AutoCommit::InPoll,
        commits_unread_positions: true,
        keeps_unsent_commit: false,
        has_poll_interval: true,
        positions_wait_for_group: true,
        epoch_check: match version.is_at_least(3, 0) {
            true => EpochCheck::OnNextFetch,
            false => EpochCheck::Never,
        },
        ..ClientRules::USUAL
    },
    producer,
    consumer,
};

fn producer(it: &mut Resolved) -> Result<(), Error> {
    if it.version().is_at_least(3, 0) {
        it.fit_idempotence(5, Conflict::TurnsItOff)?;
    } else {
        it.fit_idempotence(1, Conflict::Refused)?;
    }
    if it.has(DeliveryTimeoutMs) {
        it.lift(BufferMemory);
        java::delivery_timeout(it)?;
    } else {
        // A batch that cannot be sent expires after a request's time.
        it.fix(&[(DeliveryTimeoutMs, it.get(RequestTimeoutMs).saturating_add(it.get(LingerMs)))]);
    }
    it.lift(QueueBufferingMaxMessages);
    it.mirror(SocketTimeoutMs, RequestTimeoutMs);
    Ok(())
}

fn consumer(it: &mut Resolved) -> Result<(), Error> {
    it.require_below(FetchMaxWaitMs, SocketTimeoutMs)?;
    if !it.version().is_at_least(3, 0) {
        it.require_below(SessionTimeoutMs, SocketTimeoutMs)?;
    }
    it.require_at_most(HeartbeatIntervalMs, SessionTimeoutMs)
}
