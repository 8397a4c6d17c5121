//! Sarama. The application feeds an `AsyncProducer`, and its group handler marks each message once
//! it has processed it. A setting is the path of its field in `Config`.

use super::definition::{Ignored, Library};
use super::rules::{ClientRules, Unreachable};
use super::shared::{GO_ISOLATION, REBALANCE_WAITS, WAITS_FOR_ISR, WHERE_TO_START};
use crate::Setting::*;
use crate::catalogue::Scope::Producer;
use crate::catalogue::entry::{INT, MINUTE, SECOND};
use crate::catalogue::like;
use crate::error::refuse;
use crate::resolve::Resolved;
use crate::{Error, Release};

pub(super) static LIBRARY: Library = Library {
    title: "Sarama",
    newest: Release::new(1, 62),
    earlier: &[Release::new(1, 47)],
    settings: Some(&[
        like(Acks)
            .called("Producer.RequiredAcks")
            .among(&[
                ("NoResponse", 0),
                ("WaitForLocal", 1),
                ("WaitForAll", -1),
                ("0", 0),
                ("1", 1),
                ("-1", -1),
                ("all", -1),
            ])
            .starts_at(1),
        like(EnableIdempotence).called("Producer.Idempotent").starts_at(0),
        like(Retries)
            .called("Producer.Retry.Max")
            .starts_at(3)
            .long()
            .help("How many times a failed record is sent again. Nothing else limits its time."),
        like(MaxInFlightRequestsPerConnection).called("Net.MaxOpenRequests"),
        like(LingerMs).called("Producer.Flush.Frequency").starts_at(0),
        like(MaxRequestSize).called("Producer.MaxMessageBytes").positive(),
        like(Partitioner)
            .named("Producer.Partitioner")
            .among(&[
                ("NewHashPartitioner", 5),
                ("NewRoundRobinPartitioner", 2),
                ("NewRandomPartitioner", 3),
            ])
            .starts_at(5)
            .help("How a record's partition is chosen. By default a key is hashed with FNV-1a."),
        like(RequestTimeoutMs)
            .named("Producer.Timeout")
            .of(&[Producer])
            .starts_at(10 * SECOND)
            .positive()
            .help(WAITS_FOR_ISR),
        like(RetryBackoffMs).called("Producer.Retry.Backoff").of(&[Producer]),
        like(TransactionalId).called("Producer.Transaction.ID"),
        like(TransactionTimeoutMs).called("Producer.Transaction.Timeout"),
        like(GroupId),
        like(GroupInstanceId).called("Consumer.Group.InstanceId"),
        like(PartitionAssignmentStrategy).called("Consumer.Group.Rebalance.GroupStrategies").among(
            &[
                ("NewBalanceStrategyRange", 0),
                ("NewBalanceStrategyRoundRobin", 1),
                ("NewBalanceStrategySticky", 2),
                ("range", 0),
                ("roundrobin", 1),
                ("sticky", 2),
            ],
        ),
        like(EnableAutoCommit)
            .called("Consumer.Offsets.AutoCommit.Enable")
            .help("Commit what the application has marked, on a timer."),
        like(AutoCommitIntervalMs)
            .called("Consumer.Offsets.AutoCommit.Interval")
            .starts_at(SECOND)
            .positive(),
        like(AutoOffsetReset)
            .called("Consumer.Offsets.Initial")
            .among(&[("OffsetOldest", -2), ("OffsetNewest", -1), ("earliest", -2), ("latest", -1)])
            .help(WHERE_TO_START),
        like(IsolationLevel).called("Consumer.IsolationLevel").among(GO_ISOLATION),
        like(SessionTimeoutMs).called("Consumer.Group.Session.Timeout").starts_at(10 * SECOND),
        like(HeartbeatIntervalMs).called("Consumer.Group.Heartbeat.Interval").positive(),
        like(MaxPollIntervalMs)
            .named("Consumer.Group.Rebalance.Timeout")
            .starts_at(MINUTE)
            .help(REBALANCE_WAITS),
        like(FetchMinBytes).called("Consumer.Fetch.Min").positive(),
        like(FetchMaxWaitMs).called("Consumer.MaxWaitTime").positive(),
        like(MaxPartitionFetchBytes).called("Consumer.Fetch.Default").positive(),
        like(AllowAutoCreateTopics).called("Metadata.AllowAutoTopicCreation"),
        like(SocketTimeoutMs).named("Net.ReadTimeout").starts_at(30 * SECOND).range(1, INT),
        like(SocketConnectionSetupTimeoutMs)
            .called("Net.DialTimeout")
            .starts_at(30 * SECOND)
            .positive(),
        like(MetadataMaxAgeMs)
            .called("Metadata.RefreshFrequency")
            .starts_at(10 * MINUTE)
            .unlimited_at(0),
    ]),
    ignored: Ignored {
        both: &["Version ClientID RackID ChannelBufferSize ApiVersionsRequest MetricRegistry \
            Admin.* Net.TLS.* Net.SASL.* Net.Proxy.* Net.KeepAlive Net.WriteTimeout Net.LocalAddr \
            Net.ResolveCanonicalBootstrapServers Metadata.Retry.* Metadata.Full Metadata.Timeout \
            Metadata.SingleFlight"],
        producer: "Producer.Return.* Producer.Compression* Producer.Flush.* Producer.Interceptors \
            Producer.Retry.BackoffFunc Producer.Retry.MaxBuffer* Producer.Transaction.Retry.* \
            Metadata.AllowAutoTopicCreation",
        consumer: "Consumer.Return.* Consumer.Retry.* Consumer.Fetch.Max* Consumer.Interceptors \
            Consumer.MaxProcessingTime Consumer.Offsets.Retry.* Consumer.Offsets.Retention \
            Consumer.Offsets.CommitInterval Consumer.Group.Rebalance.Retry.* \
            Consumer.Group.Rebalance.Strategy Consumer.Group.Member.* \
            Consumer.Group.ResetInvalidOffsets Net.MaxOpenRequests",
    },
    rules: |version| ClientRules {
        one_batch_per_partition: version.is_at_least(1, 48),
        unreachable: Unreachable::EveryBatchRetries,
        fails_without_leader: true,
        ..ClientRules::USUAL
    },
    producer,
    consumer,
};

fn producer(it: &mut Resolved) -> Result<(), Error> {
    // Sarama adjusts nothing to suit idempotence, so each need must be met by hand.
    let is_idempotent = it.get(EnableIdempotence) != 0;
    for (setting, is_unmet, need) in [
        (Acks, it.get(Acks) != -1, "WaitForAll"),
        (MaxInFlightRequestsPerConnection, it.get(MaxInFlightRequestsPerConnection) > 1, "1"),
        (Retries, it.get(Retries) == 0, "1 or more"),
    ] {
        let name = it.name(setting);
        refuse(
            is_idempotent && is_unmet,
            if it.is_explicit(setting) { name } else { it.name(EnableIdempotence) },
            &format!("Sarama refuses Producer.Idempotent unless {name} is {need}"),
            &format!("Set {name} to {need}."),
        )?;
    }
    refuse(
        it.is_explicit(TransactionalId) && !is_idempotent,
        it.name(TransactionalId),
        "Sarama refuses transactions without idempotence",
        "Set Producer.Idempotent to true.",
    )?;
    it.mirror(BatchSize, MaxRequestSize);
    it.limit_by_retries_alone();
    Ok(())
}

fn consumer(it: &mut Resolved) -> Result<(), Error> {
    it.fix(&[(MaxPollRecords, 1), (EnableAutoOffsetStore, 0), (RetryBackoffMs, 250)]);
    it.mirror(SocketConnectionSetupTimeoutMaxMs, SocketConnectionSetupTimeoutMs);
    it.require_below(HeartbeatIntervalMs, SessionTimeoutMs)
}
