//! The model's name for each error that a real client reports in its own words.

use anyhow::{Context, Result};
use highwater_history::ErrorCode;

/// The exceptions in which the Java client wraps protocol errors.
const EXCEPTIONS: [(&str, ErrorCode); 19] = [
    ("NetworkException", ErrorCode::NetworkException),
    ("NotLeaderOrFollowerException", ErrorCode::NotLeaderOrFollower),
    ("NotEnoughReplicasException", ErrorCode::NotEnoughReplicas),
    ("NotEnoughReplicasAfterAppendException", ErrorCode::NotEnoughReplicasAfterAppend),
    ("UnknownTopicOrPartitionException", ErrorCode::UnknownTopicOrPartition),
    ("OutOfOrderSequenceException", ErrorCode::OutOfOrderSequenceNumber),
    ("InvalidProducerEpochException", ErrorCode::InvalidProducerEpoch),
    ("InvalidPidMappingException", ErrorCode::InvalidProducerIdMapping),
    ("InvalidTxnStateException", ErrorCode::InvalidTxnState),
    ("ProducerFencedException", ErrorCode::ProducerFenced),
    ("RebalanceInProgressException", ErrorCode::RebalanceInProgress),
    ("FencedInstanceIdException", ErrorCode::FencedInstanceId),
    ("OffsetOutOfRangeException", ErrorCode::OffsetOutOfRange),
    ("InvalidRecordException", ErrorCode::InvalidRecord),
    ("InvalidTimestampException", ErrorCode::InvalidTimestamp),
    // The model has no code for a group that is gone. Its member is as unknown.
    ("GroupIdNotFoundException", ErrorCode::UnknownMemberId),
    // Nor for the answer that a broker may still give as it halts. A client treats the two alike.
    ("KAFKA_STORAGE_ERROR", ErrorCode::NotLeaderOrFollower),
    // What a transaction that must be aborted throws.
    ("KafkaException", ErrorCode::TransactionAborted),
    ("TransactionAbortableException", ErrorCode::TransactionAborted),
];

/// The other libraries' own errors, by the nearest that the model has. No rule compares them.
const OF_LIBRARIES: &[(&str, ErrorCode)] = &[
    ("_MSG_TIMED_OUT", ErrorCode::Timeout),
    ("_TIMED_OUT", ErrorCode::RequestTimedOut),
    ("_TRANSPORT", ErrorCode::NetworkException),
    ("_QUEUE_FULL", ErrorCode::BufferExhausted),
    // What befalls librdkafka's queue, and any later send, once a gap in sequences has stopped it.
    ("_PURGE_QUEUE", ErrorCode::OutOfOrderSequenceNumber),
    ("_FATAL", ErrorCode::OutOfOrderSequenceNumber),
    ("KafkaJSRequestTimeoutError", ErrorCode::RequestTimedOut),
    ("KafkaJSConnectionError", ErrorCode::NetworkException),
    ("KafkaJSConnectionClosedError", ErrorCode::NetworkException),
    ("net.Error", ErrorCode::NetworkException),
    ("kafka:_broker_not_connected", ErrorCode::NetworkException),
    ("DeadlineExceeded", ErrorCode::RequestTimedOut),
    ("KafkaConnectionError", ErrorCode::NetworkException),
    ("NodeNotReadyError", ErrorCode::NetworkException),
    ("KafkaTimeoutError", ErrorCode::Timeout),
    ("RequestTimedOutError", ErrorCode::RequestTimedOut),
    ("CommitFailedError", ErrorCode::CommitFailed),
];

pub fn error(name: &str) -> Result<ErrorCode> {
    let own = || EXCEPTIONS.iter().chain(OF_LIBRARIES).find(|it| it.0 == name).map(|it| it.1);
    ErrorCode::from_name(name).or_else(own).with_context(|| {
        format!("`{name}` is unknown here; add it to tests/conformance/src/errors.rs")
    })
}
