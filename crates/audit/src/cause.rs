//! Why a record came to harm. The ids are part of the report's format.

macro_rules! causes {
    ($($variant:ident = $id:literal,)*) => {
        /// Each is described, in a sentence, by the `explain` crate.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Cause {
            $($variant,)*
        }

        impl Cause {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// As the report spells it.
            pub fn id(self) -> &'static str {
                match self {
                    $(Self::$variant => $id,)*
                }
            }
        }
    };
}

causes! {
    // Lost.
    NeverStored = "never_stored",
    SequenceReused = "sequence_reused",
    LeaderDied = "leader_died",
    DeposedLeader = "deposed_leader",
    LeaderHandover = "leader_handover",
    PreferredElection = "preferred_election",
    UncleanElection = "unclean_election",
    LastReplicaStanding = "last_replica_standing",
    PowerLoss = "power_loss",
    DiskLoss = "disk_loss",
    CommitUndone = "commit_undone",
    WipedInRoll = "wiped_in_roll",
    ReplicasMoved = "replicas_moved",
    DeletedKeyReturned = "deleted_key_returned",
    CompactedWithoutKey = "compacted_without_key",
    // Unavailable, and so stranded or failed.
    DiskFull = "disk_full",
    RollingRestart = "rolling_restart",
    NoQuorum = "no_quorum",
    CutOff = "cut_off",
    LeaderChange = "leader_change",
    // Stranded.
    NoLeader = "no_leader",
    BelowMinIsr = "below_min_isr",
    AwaitingReplication = "awaiting_replication",
    // Failed.
    TooFewInSync = "too_few_in_sync",
    TooLarge = "too_large",
    InvalidRecord = "invalid_record",
    TimestampRefused = "timestamp_refused",
    BufferFull = "buffer_full",
    BatchAboveBuffer = "batch_above_buffer",
    MissingTopic = "missing_topic",
    TransactionFailed = "transaction_failed",
    SequenceGap = "sequence_gap",
    TimedOut = "timed_out",
    RetriesExhausted = "retries_exhausted",
    // Unsettled.
    SenderExited = "sender_exited",
    // Failed but written.
    UnansweredWrite = "unanswered_write",
    ErrorAfterAppend = "error_after_append",
    // Duplicated.
    ProducerRetry = "producer_retry",
    ApplicationResend = "application_resend",
    ReprocessedInput = "reprocessed_input",
    // Reordered, and processed out of order.
    RetryOvertaken = "retry_overtaken",
    ResendOvertaken = "resend_overtaken",
    AddedPartitions = "added_partitions",
    KeyAcrossPartitions = "key_across_partitions",
    WorkerThreads = "worker_threads",
    LateDelivery = "late_delivery",
    // Skipped.
    CommitBeforeProcessing = "commit_before_processing",
    CommitAheadOfThreads = "commit_ahead_of_threads",
    OffsetStoredEarly = "offset_stored_early",
    SwallowedException = "swallowed_exception",
    ClosedMidBatch = "closed_mid_batch",
    ResetToLatest = "reset_to_latest",
    LatestOnNewPartition = "latest_on_new_partition",
    Retention = "retention",
    OldTimestamps = "old_timestamps",
    TombstoneExpired = "tombstone_expired",
    OffsetsReused = "offsets_reused",
    // Skipped or reprocessed.
    OffsetsExpired = "offsets_expired",
    OffsetsLost = "offsets_lost",
    // Reprocessed.
    CrashBeforeCommit = "crash_before_commit",
    ClosedBeforeCommit = "closed_before_commit",
    Rebalance = "rebalance",
    StaticTakeover = "static_takeover",
    PollTimeout = "poll_timeout",
    SessionTimeout = "session_timeout",
    SilentHandler = "handler_outlasted_session",
    FailedCommit = "failed_commit",
    NeverCommits = "never_commits",
    RetriedBatch = "retried_batch",
    AbortedTransaction = "aborted_transaction",
    ResetToEarliest = "reset_to_earliest",
    DuplicateInLog = "duplicate_in_log",
    // Phantom.
    ReadUncommitted = "read_uncommitted",
    ReadThenLost = "read_then_lost",
    // Behind.
    NoCoordinator = "no_coordinator",
    NoOwner = "no_owner",
    OpenTransaction = "open_transaction",
    NoProgress = "no_progress",
    NotKeepingUp = "not_keeping_up",
    LastCommitFailed = "last_commit_failed",
    NotCommitted = "not_committed",
    // The history shows the harm and no reason for it, which breaks an invariant.
    Unexplained = "unexplained",
}
