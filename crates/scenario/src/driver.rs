//! How an application runs its poll loop: when it commits, and what follows a handler's error.

use crate::Span;

/// A framework supplies one, and a `[[consumers]]` table may override its fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Driver {
    /// `Commit::None` when nothing names one; `enable.auto.commit` is a separate matter.
    pub commit: Commit,
    /// Read with `Commit::Periodic` and `Commit::Transaction`.
    pub commit_interval: Span,
    pub commit_first_position: bool,
    /// How often the handler is tried on one record before `on_error` applies. At least 1.
    pub attempts: u32,
    pub backoff: Span,
    /// Each wait is twice the last, up to this.
    pub backoff_max: Span,
    /// Retries do not count against `max.poll.interval.ms`.
    pub polls_between_attempts: bool,
    /// It commits, and stays in its group, between the records of one poll.
    pub works_in_slices: bool,
    pub on_error: OnError,
    /// It polls ahead of the handler, into a queue of this many times `max.poll.records`. With 0,
    /// the queue of any worker threads has no limit.
    pub read_ahead: u16,
}

/// A loop with no framework.
pub(crate) const PLAIN: Driver = Driver {
    commit: Commit::None,
    commit_interval: Span::seconds(5),
    commit_first_position: false,
    attempts: 1,
    backoff: Span::ZERO,
    backoff_max: Span::ZERO,
    polls_between_attempts: false,
    works_in_slices: false,
    on_error: OnError::Crash,
    read_ahead: 0,
};

/// When the application commits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Commit {
    Sync,
    Async,
    Each,
    Before,
    None,
    External,
    Transaction,
    /// What the handler has finished: on a timer, and before giving up partitions.
    Periodic,
}

/// What the application does when its handler throws.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum OnError {
    /// The process dies without closing the consumer.
    #[default]
    Crash,
    /// The process exits through a `finally` that closes the consumer.
    Close,
    /// It goes on with the next record.
    Skip,
    /// It catches the exception outside the loop over the poll's records, and polls again.
    SkipBatch,
    /// It seeks back to the first record of the poll, and polls again.
    Retry,
    /// It sets the record aside for later, and goes on with the next.
    DeadLetter,
}
