//! What nodes say to each other. Plain data; the rules live with the nodes.

mod batch;
mod broker_set;
mod group;
mod image;
mod message;
mod partition_map;
mod transaction;

pub use batch::{BATCH_OVERHEAD, Batch, Body, Cleaned, PlacedBatch, Records, Stamp};
pub use broker_set::BrokerSet;
pub use group::{
    Commit, GroupRecord, GroupReply, GroupRequest, JoinGroup, Member, MemberId, Membership, Phase,
    Position, Roster, Subscriber,
};
pub use image::{BrokerEpoch, Image, MetadataOffset, PartitionState, Registration};
pub use message::{
    AlterPartitionReply, Api, BrokerHeartbeatReply, Fetch, FetchPart, FetchParts, FetchResult,
    Fetched, FetchedBatches, IsrProposal, LeaderHint, OffsetQuery, Produce, Produced, Request,
    Response,
};
pub use partition_map::PartitionMap;
pub use transaction::{ProducerIdentity, Stage, TransactionRequest, TransactionState};
