//! Help texts and choices that several libraries share.

pub(super) const WAITS_FOR_ISR: &str = "How long the leader waits for the ISR under `acks=all`.";
pub(super) const REBALANCE_WAITS: &str =
    "How long a rebalance waits for this member to join again.";
pub(super) const WHERE_TO_START: &str =
    "Where to start with no committed offset, or one out of range.";
pub(super) const GO_ISOLATION: &[(&str, i64)] =
    &[("ReadUncommitted", 0), ("ReadCommitted", 1), ("read_uncommitted", 0), ("read_committed", 1)];
pub(super) const PYTHON_ASSIGNORS: &[(&str, i64)] = &[
    ("RangePartitionAssignor", 0),
    ("RoundRobinPartitionAssignor", 1),
    ("StickyPartitionAssignor", 2),
];
pub(super) const PYTHON_CONNECTIONS: &str = "api_version bootstrap_servers client_id \
    connections_max_idle_ms sasl_* security_protocol ssl_*";
