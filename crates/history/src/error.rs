//! The errors that clients receive: Kafka's protocol errors and the clients' own.

macro_rules! error_codes {
    ($($(#[$doc:meta])* $variant:ident = $name:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum ErrorCode {
            $($(#[$doc])* $variant,)*
        }

        impl ErrorCode {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// As Kafka and the report spell it.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

error_codes! {
    NotLeaderOrFollower = "NOT_LEADER_OR_FOLLOWER",
    LeaderNotAvailable = "LEADER_NOT_AVAILABLE",
    UnknownTopicOrPartition = "UNKNOWN_TOPIC_OR_PARTITION",
    FencedLeaderEpoch = "FENCED_LEADER_EPOCH",
    UnknownLeaderEpoch = "UNKNOWN_LEADER_EPOCH",
    NetworkException = "NETWORK_EXCEPTION",
    RequestTimedOut = "REQUEST_TIMED_OUT",
    NotEnoughReplicas = "NOT_ENOUGH_REPLICAS",
    NotEnoughReplicasAfterAppend = "NOT_ENOUGH_REPLICAS_AFTER_APPEND",
    MessageTooLarge = "MESSAGE_TOO_LARGE",
    RecordListTooLarge = "RECORD_LIST_TOO_LARGE",
    OffsetOutOfRange = "OFFSET_OUT_OF_RANGE",
    OffsetNotAvailable = "OFFSET_NOT_AVAILABLE",
    InvalidReplicationFactor = "INVALID_REPLICATION_FACTOR",
    OutOfOrderSequenceNumber = "OUT_OF_ORDER_SEQUENCE_NUMBER",
    InvalidProducerEpoch = "INVALID_PRODUCER_EPOCH",
    InvalidProducerIdMapping = "INVALID_PRODUCER_ID_MAPPING",
    ProducerFenced = "PRODUCER_FENCED",
    ConcurrentTransactions = "CONCURRENT_TRANSACTIONS",
    InvalidTxnState = "INVALID_TXN_STATE",
    TransactionCoordinatorFenced = "TRANSACTION_COORDINATOR_FENCED",
    CoordinatorNotAvailable = "COORDINATOR_NOT_AVAILABLE",
    CoordinatorLoadInProgress = "COORDINATOR_LOAD_IN_PROGRESS",
    NotCoordinator = "NOT_COORDINATOR",
    UnknownMemberId = "UNKNOWN_MEMBER_ID",
    IllegalGeneration = "ILLEGAL_GENERATION",
    RebalanceInProgress = "REBALANCE_IN_PROGRESS",
    FencedInstanceId = "FENCED_INSTANCE_ID",
    UnreleasedInstanceId = "UNRELEASED_INSTANCE_ID",
    FencedMemberEpoch = "FENCED_MEMBER_EPOCH",
    StaleMemberEpoch = "STALE_MEMBER_EPOCH",
    UnstableOffsetCommit = "UNSTABLE_OFFSET_COMMIT",
    /// A client's own `TimeoutException`: `delivery.timeout.ms`, `max.block.ms` or an API timeout.
    Timeout = "TimeoutException",
    /// No room in the producer's buffer; librdkafka calls it `QUEUE_FULL`.
    BufferExhausted = "BufferExhaustedException",
    /// Above the producer's own `max.request.size` or `buffer.memory`.
    RecordTooLarge = "RecordTooLargeException",
    /// Java cannot allocate a batch, because `batch.size` is above `buffer.memory`.
    IllegalArgument = "IllegalArgumentException",
    TransactionAborted = "TransactionAbortedException",
    CommitFailed = "CommitFailedException",
    /// What the callback of an asynchronous commit gets when the coordinator is out of reach.
    RetriableCommitFailed = "RetriableCommitFailedException",
    NoOffsetForPartition = "NoOffsetForPartitionException",
    LogTruncation = "LogTruncationException",
    /// A record with no key, for a compacted topic.
    InvalidRecord = "INVALID_RECORD",
    InvalidTimestamp = "INVALID_TIMESTAMP",
}

impl ErrorCode {
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|code| code.name() == name)
    }
}
