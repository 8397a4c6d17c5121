//! aiokafka. The application awaits `send()` but not its result, reads with `async for`, and has a
//! handler that awaits, so that the library's own tasks run meanwhile.

use super::definition::{Ignored, Library};
use super::rules::{ClientRules, Expiry, Unreachable};
use super::shared::{PYTHON_ASSIGNORS, PYTHON_CONNECTIONS, WHERE_TO_START};
use crate::Setting::*;
use crate::catalogue::entry::SECOND;
use crate::catalogue::like;
use crate::resolve::Resolved;
use crate::resolve::client::Conflict;
use crate::{Error, Release};

pub(super) static LIBRARY: Library = Library {
    title: "aiokafka",
    newest: Release::new(0, 15),
    earlier: &[],
    settings: Some(&[
        like(Acks).starts_at(1),
        like(EnableIdempotence).called("enable_idempotence").starts_at(0),
        like(LingerMs).called("linger_ms").starts_at(0),
        like(BatchSize).called("max_batch_size"),
        like(MaxRequestSize).called("max_request_size"),
        like(TransactionalId).called("transactional_id"),
        like(TransactionTimeoutMs).called("transaction_timeout_ms"),
        like(GroupId).called("group_id"),
        like(GroupInstanceId).called("group_instance_id"),
        like(PartitionAssignmentStrategy)
            .called("partition_assignment_strategy")
            .among(PYTHON_ASSIGNORS)
            .starts_at(1),
        like(EnableAutoCommit)
            .called("enable_auto_commit")
            .help("Commit positions from a background task, even while the handler has a record."),
        like(AutoCommitIntervalMs).called("auto_commit_interval_ms"),
        like(AutoOffsetReset).called("auto_offset_reset").help(WHERE_TO_START),
        like(IsolationLevel).called("isolation_level"),
        like(SessionTimeoutMs).called("session_timeout_ms").starts_at(10 * SECOND),
        like(HeartbeatIntervalMs).called("heartbeat_interval_ms"),
        like(MaxPollIntervalMs).called("max_poll_interval_ms"),
        like(MaxPollRecords)
            .called("max_poll_records")
            .starts_at(1)
            .help("The most records that `getmany()` returns. `async for` takes one at a time."),
        like(FetchMinBytes).called("fetch_min_bytes"),
        like(FetchMaxWaitMs).called("fetch_max_wait_ms"),
        like(MaxPartitionFetchBytes).called("max_partition_fetch_bytes"),
        like(RequestTimeoutMs).called("request_timeout_ms").starts_at(40 * SECOND).help(
            "How long the client waits for a reply, and how long a batch is retried without \
            idempotence.",
        ),
        like(RetryBackoffMs).called("retry_backoff_ms"),
        like(MetadataMaxAgeMs).called("metadata_max_age_ms"),
    ]),
    ignored: Ignored {
        both: &[PYTHON_CONNECTIONS, "loop"],
        producer: "compression_type key_serializer value_serializer partitioner metrics_collector",
        consumer: "check_crcs client_rack consumer_timeout_ms exclude_internal_topics \
            fetch_max_bytes key_deserializer value_deserializer rebalance_timeout_ms",
    },
    rules: |_| ClientRules {
        one_batch_per_partition: true,
        unreachable: Unreachable::FirstBatchRetries,
        expiry: Expiry::AtFailure,
        restarts_commit_timer: false,
        commits_unread_positions: true,
        has_poll_interval: true,
        rebalances_in_background: true,
        ..ClientRules::USUAL
    },
    producer,
    consumer: |it| {
        connections(it);
        Ok(())
    },
};

fn producer(it: &mut Resolved) -> Result<(), Error> {
    it.fix(&[(MaxInFlightRequestsPerConnection, 1)]);
    it.fit_idempotence(1, Conflict::Refused)?;
    match it.get(EnableIdempotence) {
        0 => it.mirror(DeliveryTimeoutMs, RequestTimeoutMs),
        _ => it.lift(DeliveryTimeoutMs),
    }
    it.lift(BufferMemory);
    it.lift(QueueBufferingMaxMessages);
    connections(it);
    Ok(())
}

fn connections(it: &mut Resolved) {
    it.mirror(SocketTimeoutMs, RequestTimeoutMs);
    it.mirror(SocketConnectionSetupTimeoutMs, RequestTimeoutMs);
    it.mirror(SocketConnectionSetupTimeoutMaxMs, RequestTimeoutMs);
    it.mirror(ReconnectBackoffMs, RetryBackoffMs);
    it.mirror(ReconnectBackoffMaxMs, RetryBackoffMs);
}
