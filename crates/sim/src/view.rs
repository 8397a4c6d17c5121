//! The world as plain data, for drawing. Nothing here feeds back into the simulation.

use highwater_history::{Entry, LeaderEpoch, Leadership, Offset, RecordId, RecordSource};
use highwater_scenario::{
    BrokerId, ConsumerId, GroupId, Instant, Node, Outage, Partition, Span, Timestamp,
};

/// Lists are in the plan's order, so an id indexes them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Snapshot {
    /// With a quorum it is down while no voter is elected, and paused while that one is stalled.
    pub controller: Status,
    /// `None` with one controller in a process of its own.
    pub quorum: Option<QuorumView>,
    /// Those that have begun and not ended.
    pub rolls: Vec<RollView>,
    pub brokers: Vec<BrokerView>,
    /// Every partition that exists, by topic and index; of the internal topics, those in use.
    pub partitions: Vec<PartitionView>,
    pub producers: Vec<ProducerView>,
    pub consumers: Vec<ConsumerView>,
    pub groups: Vec<GroupView>,
    /// The directions in which traffic is held or slowed, sorted.
    pub faulty_links: Vec<LinkView>,
}

impl Snapshot {
    pub fn status(&self, node: Node) -> Status {
        match node {
            Node::Controller => self.controller,
            Node::Voter(id) => {
                self.quorum.as_ref().map_or(Status::Running, |it| it.voters[id.index()])
            }
            Node::Broker(id) => self.brokers[id.index()].status,
            Node::Producer(id) => self.producers[id.index()].status,
            Node::Consumer(id) => self.consumers[id.index()].status,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// A client before its `start`.
    NotStarted,
    Running,
    Paused,
    /// Shutting down cleanly.
    Stopping,
    Down(Outage),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct QuorumView {
    /// In the order of `Plan::voters`.
    pub voters: Vec<Status>,
    /// The process of the working controller.
    pub active: Option<Node>,
    /// Some voter can reach a majority, so with none active, an election is on its way.
    pub has_majority: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RollView {
    /// Its place in `Scenario::events`.
    pub event: u32,
    /// Those that it has yet to finish. The first has its turn.
    pub brokers: Vec<BrokerId>,
    pub stage: RollStage,
}

/// What a roll waits for, in the order in which each broker goes through them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RollStage {
    /// The `gap` before this broker.
    Gap,
    /// Something else has taken it down, so it cannot be restarted yet.
    Absent,
    Stopping,
    /// The roll's `down` time.
    Down,
    Starting,
    /// It has started, and is not yet in every ISR.
    CatchingUp,
}

/// A timer that is running.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Countdown {
    pub since: Instant,
    pub until: Instant,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BrokerView {
    pub status: Status,
    /// In the controller's view.
    pub fenced: bool,
    /// A new process opens its port only once the controller has let it register.
    pub listening: bool,
    pub disk_full: bool,
    /// From its last heartbeat to when the controller gives it up.
    pub session: Option<Countdown>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PartitionView {
    pub partition: Partition,
    /// The controller's view.
    pub state: Leadership,
    /// `min.insync.replicas` as it takes effect.
    pub min_isr: u16,
    /// In assignment order.
    pub replicas: Vec<ReplicaView>,
    /// During a reassignment: those of `replicas` that are new, and those that are to go.
    pub adding: Vec<BrokerId>,
    pub removing: Vec<BrokerId>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReplicaView {
    pub broker: BrokerId,
    /// It acts as leader. A deposed leader that has not heard goes on doing so.
    pub leads: bool,
    pub log_start: Offset,
    pub log_end: Offset,
    pub high_watermark: Offset,
    pub last_stable: Offset,
    /// Offsets from here on are only in the page cache.
    pub on_disk: Offset,
    /// It has closed a segment and begun another.
    pub has_rolled: bool,
    /// For a follower in the ISR that is behind: until the leader may drop it.
    pub lag: Option<Countdown>,
}

/// The segment that retention would delete next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OldestSegment {
    /// It still takes appends.
    pub active: bool,
    pub end: Offset,
    pub first_timestamp: Timestamp,
    pub largest_timestamp: Timestamp,
    pub bytes: u64,
    /// Of the segments after it.
    pub later_bytes: u64,
}

/// One offset of one replica's log.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cell {
    pub offset: Offset,
    pub epoch: LeaderEpoch,
    pub entry: Entry,
    /// Its batch's, by which retention goes.
    pub timestamp: Timestamp,
    /// A segment begins here. Retention deletes whole segments only.
    pub starts_segment: bool,
    /// Compaction has removed the record, and left a gap in the offsets.
    pub compacted: bool,
    /// Set exactly when `entry` is [`Entry::Internal`].
    pub internal: Option<Internal>,
}

/// What a coordinator wrote to `__consumer_offsets` or `__transaction_state`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Internal {
    /// Made in a transaction, it counts only once that commits.
    Commit {
        group: GroupId,
        offsets: Vec<(Partition, Offset)>,
        in_transaction: bool,
    },
    Members {
        group: GroupId,
        generation: u32,
        members: Vec<ConsumerId>,
    },
    Expired {
        group: GroupId,
        partitions: Vec<Partition>,
    },
    /// `id` is a place in `Plan::transactional_ids`.
    Transaction {
        id: u16,
        stage: TransactionStage,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TransactionStage {
    /// A producer has taken the id, and has no transaction yet.
    Empty,
    /// With the partitions enrolled so far.
    Ongoing(Vec<Partition>),
    /// Decided, with the markers still to write.
    Prepared {
        commit: bool,
        timed_out: bool,
    },
    Complete {
        commit: bool,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ProducerView {
    pub status: Status,
    /// Records waiting in its buffer.
    pub buffered: u32,
    /// The partition for which most of them wait, and how many.
    pub longest_queue: Option<(Partition, u32)>,
    /// Requests awaiting a reply.
    pub in_flight: u32,
    /// `send()` is waiting for metadata or memory.
    pub blocked: bool,
    pub in_transaction: bool,
    /// Where the oldest request awaiting a reply went, and its timeout.
    pub oldest_request: Option<(Node, Countdown)>,
    /// Of the oldest batch not yet settled.
    pub delivery_timeout: Option<Countdown>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ConsumerView {
    pub status: Status,
    pub activity: Activity,
    /// The partitions that it believes it owns, and its position in each once known.
    pub positions: Vec<(Partition, Option<Offset>)>,
    /// Records that `poll()` returned and the handler has not finished.
    pub in_hand: u32,
    pub auto_commit: Option<Countdown>,
    /// From its last poll to `max.poll.interval.ms`, while it is away from `poll()`.
    pub poll_timeout: Option<Countdown>,
    /// From its last heartbeat to its eviction, in the coordinator's view.
    pub session: Option<Countdown>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    /// The process is not running.
    Off,
    FindingCoordinator,
    Joining,
    Polling,
    Processing(RecordId),
    Committing,
    Closing,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GroupView {
    pub coordinator: Option<BrokerId>,
    pub rebalancing: bool,
    /// It was empty, and waits for more members before its first assignment.
    pub gathering: bool,
    pub generation: u32,
    pub members: Vec<ConsumerId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OpenTransaction {
    pub source: RecordSource,
    pub coordinator: BrokerId,
    pub timeout: Countdown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LinkView {
    pub from: Node,
    pub to: Node,
    pub holds_requests: bool,
    pub holds_replies: bool,
    pub slowed_by: Span,
}

/// A message on its way.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Flight {
    /// Stays the same while it travels.
    pub id: u64,
    pub from: Node,
    pub to: Node,
    pub travel: Countdown,
    pub cargo: Cargo,
    /// The records that a produce request or a fetch response carries.
    pub records: Vec<RecordId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cargo {
    Produce,
    /// A produce response with no error.
    Ack,
    /// A produce response with an error.
    Refusal,
    FetchRequest,
    FetchResponse,
    Commit,
    Heartbeat,
    /// A client's request for metadata, or a broker's for the metadata log.
    Metadata,
    /// A request to find a group's coordinator, to join, sync or leave, or for committed offsets.
    Group,
    /// A request to find or to ask a transaction's coordinator, or that coordinator's markers.
    Transaction,
    Other,
}
