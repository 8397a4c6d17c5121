//! KafkaJS. The application calls `send()` once for each record, without awaiting the last, and
//! consumes with `eachMessage`.

use super::definition::{Ignored, Library};
use super::rules::{
    AutoCommit, ClientRules, Heartbeats, Keyless, RetryOrder, Sequences, Timeouts, Unreachable,
};
use super::shared::{REBALANCE_WAITS, WAITS_FOR_ISR};
use crate::Setting::*;
use crate::catalogue::Scope::Producer;
use crate::catalogue::entry::{INT, MINUTE, SECOND};
use crate::catalogue::like;
use crate::resolve::Resolved;
use crate::resolve::client::Conflict;
use crate::{Error, OnError, Release};

pub(super) static LIBRARY: Library = Library {
    title: "KafkaJS",
    newest: Release::new(2, 2),
    earlier: &[],
    settings: Some(&[
        like(Acks).among(&[("0", 0), ("1", 1), ("-1", -1), ("all", -1)]),
        like(EnableIdempotence).called("idempotent").starts_at(0),
        like(Retries)
            .called("retry.retries")
            .starts_at(5)
            .long()
            .help("How many times a failed send is tried again. Nothing else limits its time."),
        like(MaxInFlightRequestsPerConnection)
            .called("maxInFlightRequests")
            .starts_at(INT)
            .slide(1, INT),
        like(RequestTimeoutMs).named("timeout").of(&[Producer]).help(WAITS_FOR_ISR),
        like(TransactionalId).called("transactionalId"),
        like(TransactionTimeoutMs).called("transactionTimeout"),
        like(GroupId).called("groupId"),
        like(EnableAutoCommit)
            .called("autoCommit")
            .help("Commit what the handler has finished, at the end of each fetched batch."),
        like(AutoCommitIntervalMs)
            .called("autoCommitInterval")
            .unset()
            .help("Also commit this often within a batch."),
        like(AutoOffsetReset)
            .called("fromBeginning")
            .among(&[("true", -2), ("false", -1), ("earliest", -2), ("latest", -1)])
            .help("Start at the log's beginning with no committed offset, or one out of range."),
        like(IsolationLevel)
            .called("readUncommitted")
            .among(&[("true", 0), ("false", 1), ("read_uncommitted", 0), ("read_committed", 1)])
            .starts_at(1),
        like(SessionTimeoutMs).called("sessionTimeout").starts_at(30 * SECOND).help(
            "How long after its last heartbeat a member is evicted. If every broker leads one of \
            its partitions, none is sent while the handler runs.",
        ),
        like(HeartbeatIntervalMs).called("heartbeatInterval"),
        like(MaxPollIntervalMs).named("rebalanceTimeout").starts_at(MINUTE).help(REBALANCE_WAITS),
        like(FetchMinBytes).called("minBytes"),
        like(FetchMaxWaitMs).called("maxWaitTimeInMs").starts_at(5 * SECOND),
        like(MaxPartitionFetchBytes).called("maxBytesPerPartition"),
        like(AllowAutoCreateTopics).called("allowAutoTopicCreation"),
        like(SocketTimeoutMs).named("requestTimeout").starts_at(30 * SECOND).range(1, INT),
        like(SocketConnectionSetupTimeoutMs).called("connectionTimeout").starts_at(SECOND),
        like(RetryBackoffMs).called("retry.initialRetryTime").starts_at(300),
        like(RetryBackoffMaxMs).called("retry.maxRetryTime").starts_at(30 * SECOND),
        like(MetadataMaxAgeMs).called("metadataMaxAge"),
    ]),
    ignored: Ignored {
        both: &["brokers clientId ssl ssl.* sasl sasl.* logLevel logCreator socketFactory \
            authenticationTimeout reauthenticationThreshold enforceRequestTimeout retry.factor \
            retry.multiplier retry.restartOnFailure"],
        producer: "compression createPartitioner allowAutoTopicCreation",
        consumer: "maxBytes rackId partitionAssigners partitionsConsumedConcurrently \
            autoCommitThreshold eachBatchAutoResolve maxInFlightRequests retry.retries",
    },
    rules: |_| ClientRules {
        exponential_backoff: true,
        keyless: Keyless::RoundRobin,
        retry_order: RetryOrder::Independent,
        sequences: Sequences::WindBack,
        timeouts: Timeouts::OneByOne,
        unreachable: Unreachable::EveryBatchRetries,
        auto_commit: AutoCommit::AfterFetch,
        heartbeats: Heartbeats::BetweenRecords,
        on_error: OnError::Retry,
        ..ClientRules::USUAL
    },
    producer,
    consumer,
};

fn producer(it: &mut Resolved) -> Result<(), Error> {
    it.fit_idempotence(i64::MAX, Conflict::Refused)?;
    if it.get(EnableIdempotence) != 0 {
        let why = "One, because an idempotent producer sends one request at a time.";
        it.overrule(MaxInFlightRequestsPerConnection, 1, why);
    }
    // A call is a request.
    it.fix(&[(LingerMs, 0), (BatchSize, 0)]);
    it.lift(MaxRequestSize);
    it.limit_by_retries_alone();
    Ok(())
}

fn consumer(it: &mut Resolved) -> Result<(), Error> {
    it.fix(&[(MaxPollRecords, 1), (EnableAutoOffsetStore, 0), (PartitionAssignmentStrategy, 1)]);
    it.mirror(SocketConnectionSetupTimeoutMaxMs, SocketConnectionSetupTimeoutMs);
    it.require_below(HeartbeatIntervalMs, SessionTimeoutMs)
}
