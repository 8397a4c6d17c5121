//! What can happen in a run. Facts say what was done, never whether it was harmful.

use highwater_scenario::{
    BrokerId, ConsumerId, GroupId, LinkFault, Node, OffsetReset, Outage, Partition, TopicId,
};

use crate::{Entry, ErrorCode, LeaderEpoch, Offset, RecordId, RecordSource};

// Each fact is matched several times, and a plain tag is the quickest to read.
#[repr(u8)]
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fact {
    // What the scenario does. `event` is a place in `Scenario::events`.
    /// The event fired, or its `for` ran out (`undo`). The facts that it caused follow.
    EventFired {
        event: u32,
        undo: bool,
        nodes: Vec<Node>,
    },
    /// A clean stop has begun; `Down` follows when the process exits.
    Stopping {
        node: Node,
    },
    Down {
        node: Node,
        how: Outage,
    },
    /// A process ended by itself; `Down` follows.
    Exiting {
        node: Node,
        why: Exit,
    },
    /// A client's first start too. Brokers and the controller are up at time zero without one.
    Started {
        node: Node,
    },
    Paused {
        node: Node,
    },
    Resumed {
        node: Node,
    },
    LinksBroken {
        node: Node,
        peers: Vec<Node>,
        fault: LinkFault,
    },
    LinksHealed {
        node: Node,
        peers: Vec<Node>,
    },
    /// A roll turns to this broker, or with `None` has finished.
    RollStep {
        event: u32,
        broker: Option<BrokerId>,
    },
    DiskFilled {
        broker: BrokerId,
    },
    DiskFreed {
        broker: BrokerId,
    },

    // The controller.
    /// The quorum elected the controller in this process, or with `None` has no working one. The
    /// first voter is active at time zero without a fact.
    ControllerChanged {
        active: Option<Node>,
    },
    Fenced {
        broker: BrokerId,
    },
    Unfenced {
        broker: BrokerId,
    },
    /// A partition came to exist (at time zero too), or its leader, ISR or ELR changed.
    PartitionChanged {
        partition: Partition,
        state: Box<Leadership>,
        election: Option<Election>,
    },
    /// A reassignment began, or with nothing to add or remove, ended. `replicas` is in order of
    /// preference, and includes both.
    ReplicasChanged {
        partition: Partition,
        state: Box<Placement>,
    },

    // Replicas, of internal topics too.
    /// The broker acts as leader from now, whatever the controller has since decided.
    BecameLeader {
        broker: BrokerId,
        partition: Partition,
        epoch: LeaderEpoch,
    },
    Resigned {
        broker: BrokerId,
        partition: Partition,
    },
    /// Always at the end of that replica's log. `epoch` is the one that the leader wrote it in.
    Appended {
        broker: BrokerId,
        partition: Partition,
        offset: Offset,
        epoch: LeaderEpoch,
        entry: Entry,
    },
    /// The leader answered a retry with the first copy's offset.
    Deduplicated {
        broker: BrokerId,
        partition: Partition,
        record: RecordId,
    },
    /// The log now ends at `to`. If that is below its start, it is empty and starts there too.
    Truncated {
        broker: BrokerId,
        partition: Partition,
        to: Offset,
        why: Truncation,
    },
    /// Retention moved the log's start. If that is beyond its end, it is empty and ends there too.
    LogStartMoved {
        broker: BrokerId,
        partition: Partition,
        to: Offset,
    },
    /// The cleaner removed the record at this offset from that replica, or the replica copied the
    /// gap from its leader.
    Compacted {
        broker: BrokerId,
        partition: Partition,
        offset: Offset,
    },
    /// From brokers that act as leader: on becoming one, and at each rise.
    HighWatermark {
        broker: BrokerId,
        partition: Partition,
        offset: Offset,
    },

    // Producers.
    /// The application handed a record to its producer. With `resend` it may do so again, whatever
    /// it was told before. `input` is the record that a consumer's handler made it from.
    Sent {
        record: RecordId,
        topic: TopicId,
        key: Option<u32>,
        input: Option<RecordId>,
    },
    /// The producer put it on the wire; `attempt` counts from 1.
    Dispatched {
        record: RecordId,
        partition: Partition,
        broker: BrokerId,
        attempt: u32,
    },
    /// That attempt failed, and the producer will try again.
    Retrying {
        record: RecordId,
        error: ErrorCode,
    },
    /// The application was told of success: with `acks=0` on writing to the socket, and then there
    /// is no offset; in a transaction, on commit.
    Acked {
        record: RecordId,
        partition: Partition,
        offset: Option<Offset>,
    },
    Failed {
        record: RecordId,
        error: ErrorCode,
    },
    /// A client received an error, for one batch, partition or request, retried or not.
    ErrorReceived {
        node: Node,
        error: ErrorCode,
    },
    /// The coordinator decided the transaction that `source` began.
    TransactionEnded {
        source: RecordSource,
        commit: bool,
        timed_out: bool,
    },

    // Consumers.
    Assigned {
        consumer: ConsumerId,
        partition: Partition,
    },
    /// It no longer reads the partition. `Down` implies this.
    Revoked {
        consumer: ConsumerId,
        partition: Partition,
    },
    /// Its position was set, or passed offsets that are not handed out.
    Positioned {
        consumer: ConsumerId,
        partition: Partition,
        offset: Offset,
        why: Move,
    },
    /// `poll()` returned the record, and the position passed it.
    Delivered {
        consumer: ConsumerId,
        partition: Partition,
        offset: Offset,
        record: RecordId,
    },
    /// The handler finished a delivered record.
    Processed {
        consumer: ConsumerId,
        partition: Partition,
        offset: Offset,
        record: RecordId,
    },
    /// The application let go of a delivered record without finishing it.
    Abandoned {
        consumer: ConsumerId,
        record: RecordId,
        why: Abandonment,
    },

    // Groups.
    /// The group's committed offset is now `offset`.
    Committed {
        consumer: ConsumerId,
        partition: Partition,
        offset: Offset,
        kind: CommitKind,
    },
    /// A new coordinator read the group's log; these replace all offsets that Kafka held for it.
    OffsetsLoaded {
        group: GroupId,
        broker: BrokerId,
        offsets: Vec<(Partition, Offset)>,
    },
    OffsetExpired {
        group: GroupId,
        partition: Partition,
    },
    MemberLeft {
        consumer: ConsumerId,
        why: Departure,
    },
    /// A new generation, or under KIP-848 a new target assignment, with at least one member.
    Rebalanced {
        group: GroupId,
        generation: u32,
        members: Vec<ConsumerId>,
    },
}

/// A partition as the controller sees it. The sets are sorted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Leadership {
    pub leader: Option<BrokerId>,
    pub leader_epoch: LeaderEpoch,
    pub isr: Vec<BrokerId>,
    pub elr: Vec<BrokerId>,
}

/// Where a partition's replicas are.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Placement {
    pub replicas: Vec<BrokerId>,
    pub adding: Vec<BrokerId>,
    pub removing: Vec<BrokerId>,
}

/// On what ground a new leader was chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Election {
    /// From the ISR, because the leader was gone.
    InSync,
    /// From the ISR, to return to the first assigned replica.
    Preferred,
    /// From the eligible leader replicas.
    Eligible,
    /// The last known leader, with ISR and ELR empty. Unclean, whatever the setting says.
    LastKnownLeader,
    Unclean,
    /// From the ISR, because a reassignment took the leader's replica away.
    Reassigned,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Truncation {
    /// A follower cut its log to match this leader's.
    Diverged {
        leader: BrokerId,
    },
    PowerLoss,
    DiskLoss,
    /// The broker deleted a replica that had been moved away from it.
    Reassigned,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    HandlerThrew,
    /// The client library raised an error that the application cannot go on from.
    Fatal(ErrorCode),
    /// A broker's only log directory failed.
    DiskFull,
}

/// Why a consumer's position is where it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    /// The committed offset, in Kafka or outside, on being assigned the partition.
    Committed,
    /// `auto.offset.reset`, for want of a committed offset.
    NoOffset(OffsetReset),
    /// `auto.offset.reset`, because the log no longer holds the position.
    OutOfRange(OffsetReset),
    /// Back to where a new leader's log parts from what was read (KIP-320).
    Truncated,
    /// The application went back, to retry a batch or after an abort.
    Seek,
    /// Past transaction markers, gaps that compaction left, or aborted records under `read_committed`.
    PastUnreadable,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Abandonment {
    /// The process ended while holding it.
    ProcessEnded,
    /// The handler threw on it.
    HandlerThrew,
    /// The handler threw on an earlier record of the same poll.
    BatchDropped,
    /// The commit that had to come before processing failed.
    CommitFailed,
    /// A handler that deduplicates had finished it before.
    AlreadyDone,
    /// The handler threw on it, and the application has set it aside for later.
    DeadLettered,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CommitKind {
    /// By `enable.auto.commit`: on its timer, before a rebalance or on close.
    Auto,
    /// By the application.
    Manual,
    Transaction,
    /// Stored with the handler's result, outside Kafka.
    External,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Departure {
    Closed,
    SessionTimeout,
    /// It left by itself, after `max.poll.interval.ms` without a poll.
    PollTimeout,
    /// It did not rejoin, or give up its partitions, within the rebalance timeout.
    RebalanceTimeout,
    /// As `PollTimeout`, for a static member. It only falls silent, and its session has yet to end.
    Lapsed,
}
