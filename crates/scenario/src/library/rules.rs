//! How client libraries differ, by name. The simulation and the audit ask these, and never which
//! library they have.

use crate::{OnError, Setting, Settings, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ClientRules {
    /// Each wait to retry is twice the last, with jitter.
    pub exponential_backoff: bool,
    /// It believes a not-leader reply that names the new leader (KIP-951).
    pub follows_leader_hints: bool,

    // The producer.
    pub buffer: Buffer,
    pub keyless: Keyless,
    pub retry_order: RetryOrder,
    pub sequences: Sequences,
    /// A partition sends its next batch only once the last has been answered.
    pub one_batch_per_partition: bool,
    pub timeouts: Timeouts,
    /// It halves a batch that the broker finds too large.
    pub splits_batches: bool,
    /// A retry to a new leader goes without its back-off.
    pub hurries_to_new_leader: bool,
    /// A not-leader or unknown-partition reply uses up no retry.
    pub leader_change_is_free: bool,
    pub unreachable: Unreachable,
    /// A record for a partition that has no leader fails, whatever retries it has left.
    pub fails_without_leader: bool,
    /// When a batch fails, so does everything behind it in its partition.
    pub fails_partition_together: bool,
    pub expiry: Expiry,
    /// The producer asks for metadata at random moments within `metadata.max.age.ms`, and never
    /// because of an error.
    pub refreshes_on_timer_only: bool,

    // The consumer.
    pub auto_commit: AutoCommit,
    /// A record that is not stored for commit as it is handed over is stored by the next poll, and
    /// not by the application.
    pub stores_at_next_poll: bool,
    /// The auto-commit timer starts again with each assignment.
    pub restarts_commit_timer: bool,
    /// Auto-commit covers a partition of which it has handed over nothing yet.
    pub commits_unread_positions: bool,
    /// A commit that finds no coordinator waits for one. Java's fails, and says so.
    pub keeps_unsent_commit: bool,
    /// It commits before it gives up partitions in a cooperative rebalance.
    pub commits_on_revoke: bool,
    pub heartbeats: Heartbeats,
    /// It leaves its group after `max.poll.interval.ms` without a poll. Without this, that setting
    /// is only how long a rebalance waits for it.
    pub has_poll_interval: bool,
    /// It follows a rebalance while the handler runs, and not only inside a poll.
    pub rebalances_in_background: bool,
    /// It looks up positions only once it has joined its group and knows the coordinator.
    pub positions_wait_for_group: bool,
    pub epoch_check: EpochCheck,
    pub out_of_range: OutOfRange,
    /// What follows when a handler throws and the application does not catch it.
    pub on_error: OnError,
}

/// What `send()` does when the producer cannot take a record yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Buffer {
    /// Each batch reserves `batch.size` of `buffer.memory`. A send blocks for memory or metadata,
    /// up to `max.block.ms`.
    Pooled,
    /// A send fails at once when the queue is full.
    Refuses,
    /// A send blocks while the queue is full.
    Blocks,
}

/// Where records without a key go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keyless {
    /// To one partition until its batch is closed.
    StickyByBatch,
    /// To one partition until it has had `batch.size` bytes (KIP-794).
    StickyByBytes,
    /// To one partition for twice `linger.ms`.
    StickyByTime,
    RoundRobin,
    Random,
}

/// Where a batch that has failed goes, when it has no sequence number to go by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RetryOrder {
    /// To the very front, so several that fail together go out again in reverse.
    Front,
    /// To its old place in the queue.
    Kept,
    /// Nowhere: each send retries on its own timer, and later sends pass it.
    Independent,
}

/// What it costs a batch that its leader cannot be connected to, or that there is none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unreachable {
    /// Only time.
    Waits,
    /// The partition's first batch uses up a retry, and those behind it wait their turn.
    FirstBatchRetries,
    /// Every batch that was ready uses up a retry.
    EveryBatchRetries,
}

/// How a producer deals with a reply that is overdue. All but the last close the connection.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Timeouts {
    OnTime,
    /// It looks only when something wakes its sender, and so can be late.
    WhenWoken,
    /// It looks once a second.
    EachSecond,
    /// It fails that request alone. It keeps the connection, and asks for no metadata.
    OneByOne,
}

/// What the delivery timeout ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expiry {
    /// A batch that is waiting to be sent.
    Queued,
    /// Even a batch that awaits its reply.
    InFlight,
    /// As `InFlight`, but each record has its own time, to within a second.
    EachRecord,
    /// A batch whose attempt has just failed. One that is waiting gets its turn, however old it is.
    AtFailure,
}

/// What an idempotent producer does when a failure leaves its sequence numbers in doubt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sequences {
    /// It starts a new epoch once it is sure of a gap. Other partitions take that up when their
    /// batches have settled.
    NewEpochAtGap,
    /// The same, and as soon as any numbered batch fails.
    NewEpochAtFailure,
    /// The same, but it never gives up on a batch that may have been written.
    NeverInDoubt,
    /// It starts a new epoch for every partition at once, retries included. If the broker has lost
    /// acknowledged records, the producer stops for good.
    NewEpochForAll,
    /// It takes a failed request's numbers back, and gives them to the next.
    WindBack,
}

/// When the library commits by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AutoCommit {
    /// Inside a poll, once the interval has passed.
    InPoll,
    /// On a timer, whatever the handler is doing.
    Background,
    /// When the handler is through with what one fetch brought for a partition.
    AfterFetch,
    /// Before it hands each record over. With an interval, it is as `Background`.
    BeforeHandler,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Heartbeats {
    /// From a thread that does not wait for the last one to be answered.
    Overlapping,
    /// From a thread, one at a time.
    Background,
    /// From no thread of their own. If every broker leads one of its partitions, they go only
    /// between records, so one slow record can outlast the session.
    BetweenRecords,
}

/// How a consumer learns that a new leader lacks records that it has read (KIP-320).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EpochCheck {
    /// On news of the leader it drops what it had fetched ahead, and checks at once.
    AtOnce,
    OnNextFetch,
    Never,
}

/// What a consumer does when the log does not hold its position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OutOfRange {
    /// It applies `auto.offset.reset`.
    Reset,
    /// It goes to the nearer end of the log.
    Nearest,
    /// Below the log's start it goes there. Past the end it waits for the log to grow.
    StartOrWait,
}

impl ClientRules {
    /// What most libraries outside the JVM do. Each overrides what it does otherwise.
    pub(super) const USUAL: Self = Self {
        exponential_backoff: false,
        follows_leader_hints: false,
        buffer: Buffer::Blocks,
        keyless: Keyless::Random,
        retry_order: RetryOrder::Kept,
        sequences: Sequences::NewEpochAtFailure,
        one_batch_per_partition: false,
        timeouts: Timeouts::OnTime,
        splits_batches: false,
        hurries_to_new_leader: false,
        leader_change_is_free: false,
        unreachable: Unreachable::Waits,
        fails_without_leader: false,
        fails_partition_together: false,
        expiry: Expiry::Queued,
        refreshes_on_timer_only: false,
        auto_commit: AutoCommit::Background,
        stores_at_next_poll: false,
        restarts_commit_timer: true,
        commits_unread_positions: false,
        keeps_unsent_commit: true,
        commits_on_revoke: true,
        heartbeats: Heartbeats::Background,
        has_poll_interval: false,
        rebalances_in_background: false,
        positions_wait_for_group: false,
        epoch_check: EpochCheck::Never,
        out_of_range: OutOfRange::Reset,
        on_error: OnError::Crash,
    };

    /// When a consumer with these settings commits by itself. `None` if it never does.
    #[inline]
    pub fn auto_commit_with(&self, settings: &Settings) -> Option<AutoCommit> {
        let has_interval = || settings.span(Setting::AutoCommitIntervalMs) > Span::ZERO;
        settings.flag(Setting::EnableAutoCommit).then(|| match self.auto_commit {
            AutoCommit::BeforeHandler if has_interval() => AutoCommit::Background,
            when => when,
        })
    }

    /// Whether a timer can commit a record that the handler has been given and has not finished.
    pub fn commits_records_in_hand(&self, settings: &Settings) -> bool {
        self.auto_commit_with(settings) == Some(AutoCommit::Background)
            && settings.flag(Setting::EnableAutoOffsetStore)
    }

    /// The setting that limits the time for one poll's records, past which the member loses its
    /// place, or can. `None` if a stuck handler keeps its partitions.
    pub fn poll_limit(&self) -> Option<Setting> {
        match self.heartbeats {
            Heartbeats::BetweenRecords => Some(Setting::SessionTimeoutMs),
            _ => self.has_poll_interval.then_some(Setting::MaxPollIntervalMs),
        }
    }
}
