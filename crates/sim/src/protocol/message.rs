//! Requests and responses, with only the fields that bear on delivery.

use std::rc::Rc;

use highwater_history::{ErrorCode, LeaderEpoch, Offset};
use highwater_scenario::{Acks, BrokerId, GroupId, Partition, Span, Timestamp, TopicId};
use smallvec::SmallVec;

use super::{
    Batch, BrokerEpoch, BrokerSet, GroupReply, GroupRequest, Image, MetadataOffset, PartitionState,
    PlacedBatch, ProducerIdentity, TransactionRequest,
};

#[derive(Clone)]
pub enum Request {
    // To the controller.
    /// `clean_epoch` is from the marker that a clean stop leaves on disk.
    Register {
        incarnation: u32,
        clean_epoch: Option<BrokerEpoch>,
    },
    BrokerHeartbeat {
        epoch: BrokerEpoch,
        seen: Option<MetadataOffset>,
        stopping: bool,
    },
    /// Answered once there is a newer image.
    FetchImage {
        seen: Option<MetadataOffset>,
    },
    AlterPartition {
        epoch: BrokerEpoch,
        proposals: Vec<IsrProposal>,
    },
    CreateTopics(Vec<TopicId>),

    // To brokers.
    /// `create` lists the topics that the client does not know, if it allows their creation.
    Metadata {
        create: Vec<TopicId>,
    },
    /// Also WriteTxnMarkers, which a leader treats as an `acks=all` write.
    Produce(Produce),
    Fetch(Box<Fetch>),
    ListOffsets {
        read_committed: bool,
        queries: Vec<(Partition, LeaderEpoch, OffsetQuery)>,
    },
    FindCoordinator(Partition),
    InitProducerId,
    Group(GroupId, GroupRequest),
    /// By place in `Plan::transactional_ids`.
    Transaction(u16, TransactionRequest),
}

#[derive(Clone)]
pub enum Response {
    /// None while an earlier process still holds the session.
    Registered(Option<BrokerEpoch>),
    BrokerHeartbeat(BrokerHeartbeatReply),
    /// The metadata log, and also a broker's answer to a client's Metadata request.
    Image(Rc<Image>),
    Altered(Vec<(IsrProposal, AlterPartitionReply)>),
    Done,
    Produced(Vec<Produced>),
    Fetched(Vec<Fetched>),
    Offsets(Vec<(Partition, Result<Offset, ErrorCode>)>),
    Coordinator(Partition, Option<BrokerId>),
    Group(Result<GroupReply, ErrorCode>),
    /// From the transaction coordinator, or from any broker for plain idempotence.
    Producer(Result<ProducerIdentity, ErrorCode>),
}

/// The kind of a request, which is all that a client need remember of most.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Api {
    Controller,
    Metadata,
    Produce,
    Fetch,
    ListOffsets,
    FindCoordinator,
    Transaction,
    JoinGroup,
    SyncGroup,
    Heartbeat,
    LeaveGroup,
    OffsetCommit,
    OffsetFetch,
}

impl Api {
    pub const COUNT: usize = Self::OffsetFetch as usize + 1;
}

impl Request {
    #[inline]
    pub fn api(&self) -> Api {
        match self {
            Self::Register { .. }
            | Self::BrokerHeartbeat { .. }
            | Self::FetchImage { .. }
            | Self::AlterPartition { .. }
            | Self::CreateTopics(_) => Api::Controller,
            Self::Metadata { .. } => Api::Metadata,
            Self::Produce(_) => Api::Produce,
            Self::Fetch(_) => Api::Fetch,
            Self::ListOffsets { .. } => Api::ListOffsets,
            Self::FindCoordinator(_) => Api::FindCoordinator,
            Self::InitProducerId | Self::Transaction(..) => Api::Transaction,
            Self::Group(_, request) => match request {
                GroupRequest::Join(_) => Api::JoinGroup,
                GroupRequest::Sync(..) => Api::SyncGroup,
                GroupRequest::Heartbeat(_) | GroupRequest::ConsumerGroupHeartbeat(_) => {
                    Api::Heartbeat
                }
                GroupRequest::Leave { .. } => Api::LeaveGroup,
                GroupRequest::Commit(_) => Api::OffsetCommit,
                GroupRequest::FetchOffsets(_) => Api::OffsetFetch,
            },
        }
    }
}

/// The controller's answer to a heartbeat.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BrokerHeartbeatReply {
    Fenced,
    Unfenced,
    MayExit,
}

/// A leader's request to change an ISR.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct IsrProposal {
    pub partition: Partition,
    pub leader_epoch: LeaderEpoch,
    pub partition_epoch: u32,
    pub isr: BrokerSet,
    /// The follower being added, with the epoch that its fetch carried.
    pub adding: Option<(BrokerId, BrokerEpoch)>,
}

/// The controller's answer to a proposal.
#[derive(Clone, Copy)]
pub enum AlterPartitionReply {
    Accepted(PartitionState),
    /// A member may not be in an ISR. The leader takes the proposal back.
    Ineligible,
    /// An epoch is old. The proposal stays pending until the leader hears the new state.
    Stale,
}

#[derive(Clone)]
pub struct Produce {
    pub acks: Acks,
    pub timeout: Span,
    pub batches: SmallVec<[(Partition, Rc<Batch>); 1]>,
}

/// The leader that a broker which does not lead knows of (KIP-951).
pub type LeaderHint = Option<(BrokerId, LeaderEpoch)>;

/// In the order of the request's batches.
#[derive(Clone, Copy)]
pub struct Produced {
    pub partition: Partition,
    /// The offsets that the batch has.
    pub result: Result<(Offset, Offset), ErrorCode>,
    pub hint: LeaderHint,
    /// False only while the leader holds the response back for this batch.
    pub is_final: bool,
}

#[derive(Clone)]
pub struct Fetch {
    /// Set by a follower.
    pub replica: Option<(BrokerId, BrokerEpoch)>,
    pub read_committed: bool,
    pub max_wait: Span,
    pub min_bytes: u64,
    pub partition_max_bytes: u64,
    pub parts: FetchParts,
}

/// Most messages carry little, and allocating for each of their lists would slow a search by a tenth.
pub type FetchParts = SmallVec<[FetchPart; 2]>;
pub type FetchedBatches = SmallVec<[PlacedBatch; 1]>;

#[derive(Clone, Copy)]
pub struct FetchPart {
    pub partition: Partition,
    pub leader_epoch: LeaderEpoch,
    pub offset: Offset,
    /// Of the last batch that the fetcher holds, for the leader to compare with its own log.
    pub last_epoch: Option<LeaderEpoch>,
    /// A follower's own high watermark and log start. As in a fetch session, a partition with
    /// nothing new is left out of the response.
    pub known: (Offset, Offset),
}

#[derive(Clone)]
pub struct Fetched {
    pub asked: FetchPart,
    pub found: FetchResult,
}

#[derive(Clone)]
pub enum FetchResult {
    Data {
        batches: FetchedBatches,
        high_watermark: Offset,
        log_start: Offset,
    },
    /// The leader's nearest epoch at or before the fetcher's, and where that ends.
    Diverged {
        epoch: LeaderEpoch,
        end: Offset,
    },
    OutOfRange {
        log_start: Offset,
        log_end: Offset,
    },
    Refused(ErrorCode, LeaderHint),
}

#[derive(Clone, Copy)]
pub enum OffsetQuery {
    Earliest,
    Latest,
    Since(Timestamp),
}
