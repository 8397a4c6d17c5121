//! What consumers ask of the group coordinator, and what it writes down.

use std::rc::Rc;

use highwater_history::{CommitKind, LeaderEpoch, Offset};
use highwater_scenario::{Assignor, ConsumerId, Instant, Partition, Span, TopicId};

use super::ProducerIdentity;

/// Clients make up their own ids, as they do under KIP-1082. That saves the classic protocol's
/// MEMBER_ID_REQUIRED round trip and has the same effect: a repeated join adds no second member.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct MemberId {
    pub consumer: ConsumerId,
    pub serial: u32,
    /// Its `group.instance.id`, which every request carries beside the id.
    pub instance: Option<u16>,
}

/// Who a request says it is from. Under KIP-848 the generation is the member's epoch.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Membership {
    pub id: MemberId,
    pub generation: u32,
}

/// The next offset to read, and the leader epoch of the record before it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Position {
    pub offset: Offset,
    pub epoch: Option<LeaderEpoch>,
}

/// What a member says of itself when it joins or, under KIP-848, with each heartbeat.
#[derive(Clone)]
pub struct JoinGroup {
    /// Generation 0 asks to be let in.
    pub member: Membership,
    /// Whether a coordinator has given it that id yet.
    pub has_id: bool,
    pub session_timeout: Span,
    pub rebalance_timeout: Span,
    pub assignor: Assignor,
    pub topics: Rc<[TopicId]>,
    pub owned: Vec<Partition>,
}

#[derive(Clone)]
pub struct Commit {
    pub member: Membership,
    pub kind: CommitKind,
    pub offsets: Vec<(Partition, Position)>,
    pub transaction: Option<ProducerIdentity>,
}

/// A member as an assignor sees it, before and after.
#[derive(Clone)]
pub struct Subscriber {
    pub id: MemberId,
    pub topics: Rc<[TopicId]>,
    pub partitions: Vec<Partition>,
}

#[derive(Clone)]
pub enum GroupRequest {
    Join(Box<JoinGroup>),
    /// The leader's carries the assignment.
    Sync(Membership, Option<Vec<Subscriber>>),
    Heartbeat(Membership),
    ConsumerGroupHeartbeat(Box<JoinGroup>),
    Leave {
        id: MemberId,
        poll_timeout: bool,
    },
    Commit(Rc<Commit>),
    FetchOffsets(Vec<Partition>),
}

#[derive(Clone)]
pub enum GroupReply {
    Done,
    /// Kafka's MEMBER_ID_REQUIRED: a new dynamic member must join again, with the id it is given.
    IdGiven,
    /// The leader gets the members, with what each claims to own.
    Joined {
        generation: u32,
        leads: bool,
        members: Option<Vec<Subscriber>>,
    },
    Assigned(Vec<Partition>),
    Reconciled {
        epoch: u32,
        interval: Span,
        assigned: Vec<Partition>,
    },
    /// Partitions that an open transaction has offsets pending for are left out.
    Offsets(Vec<(Partition, Option<Position>)>),
}

/// An entry of `__consumer_offsets`.
pub enum GroupRecord {
    Commit(Rc<Commit>),
    Expire(Vec<Partition>),
    Roster(Box<Roster>),
}

/// A group's members, as they survive a change of coordinator.
#[derive(Clone, Default)]
pub struct Roster {
    /// The classic generation, or KIP-848's group epoch.
    pub generation: u32,
    pub phase: Phase,
    /// The first is a classic group's leader.
    pub members: Vec<Member>,
    /// Set once a member has joined under KIP-848.
    pub server_assignor: Option<Assignor>,
    pub empty_since: Instant,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Phase {
    /// Stable, or Empty when there are no members.
    #[default]
    Stable,
    /// `gathering` is set while a group that was empty waits for more members, and says whether
    /// one has come.
    PreparingRebalance {
        since: Instant,
        until: Instant,
        gathering: Option<bool>,
    },
    CompletingRebalance,
}

#[derive(Clone)]
pub struct Member {
    pub id: MemberId,
    pub topics: Rc<[TopicId]>,
    pub session_timeout: Span,
    pub rebalance_timeout: Span,
    pub last_heard: Instant,
    pub assigned: Vec<Partition>,
    /// Classic: what it claimed to own at its last join. KIP-848: where it is heading.
    pub wanted: Vec<Partition>,
    /// KIP-848 only, from here on.
    pub epoch: u32,
    pub revoking: Vec<Partition>,
    pub revoke_by: Instant,
    /// A static member that has said it will be back.
    pub away: bool,
}

impl Member {
    pub fn subscriber(&self) -> Subscriber {
        Subscriber { id: self.id, topics: self.topics.clone(), partitions: self.wanted.clone() }
    }
}
