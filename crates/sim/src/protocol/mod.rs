//! What nodes say to each other. Plain data; the rules live with the nodes.

mod batch;
mod broker_set;
mod group;
mod image;
mod message;
mod partition_map;
mod transaction;

pub use batch::{BATCH_OVERHEAD, Batch, Body, Cleaned, Identity, Placed, Stamp};
pub use broker_set::BrokerSet;
pub use group::{
    Claim, Commit, GroupRecord, GroupReply, GroupRequest, Member, MemberId, Membership, Phase,
    Position, Roster, Subscriber,
};
pub use image::{BrokerEpoch, Image, PartitionState, Registration, Version};
pub use message::{
    Api, Fetch, FetchPart, Fetched, Found, Hint, OffsetQuery, Produce, Produced, Proposal, Request,
    Response, Standing, Verdict,
};
pub use partition_map::PartitionMap;
pub use transaction::{Stage, TransactionRequest, TransactionState};
