//! What a consumer believes about its own place in its group.

use highwater_history::ErrorCode;
use highwater_scenario::{ConsumerId, Instant, Partition, TopicId};

use crate::protocol::{MemberId, Membership};
use crate::runtime::Ctx;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum State {
    /// Not a member, whatever partitions it still thinks it has.
    Outside,
    /// It has let go of what it must, and is about to join.
    Prepared,
    Joining,
    Stable,
    /// Still a member, and due to rejoin at the next poll.
    Summoned,
    Closed,
}

#[derive(Clone)]
pub struct Member {
    pub id: MemberId,
    pub has_id: bool,
    pub generation: u32,
    pub state: State,
    /// An assignment for the next poll to take up.
    pub incoming: Option<Vec<Partition>>,
    /// The last one, which a sticky assignor tries to keep.
    pub previous: Vec<Partition>,
    /// For a group's leader: the partition counts that it assigned from.
    pub assigned_from: Option<Vec<u16>>,
    /// And the topics that it was told the members read.
    pub group_topics: Vec<TopicId>,
    pub next_call: Instant,
    /// When the coordinator last answered a heartbeat; unset while there is none.
    pub last_heard: Option<Instant>,
}

impl Member {
    pub fn new(ctx: &mut Ctx, consumer: ConsumerId, instance: Option<u16>) -> Self {
        Self {
            id: MemberId { consumer, serial: ctx.outside.unique_id(), instance },
            has_id: instance.is_some(),
            generation: 0,
            state: State::Outside,
            incoming: None,
            previous: Vec::new(),
            assigned_from: None,
            group_topics: Vec::new(),
            next_call: ctx.now,
            last_heard: None,
        }
    }

    /// The same consumer, with a new id and no place in the group.
    pub fn anew(&self, ctx: &mut Ctx) -> Self {
        Self::new(ctx, self.id.consumer, self.id.instance)
    }

    pub fn consumer(&self) -> ConsumerId {
        self.id.consumer
    }

    pub fn membership(&self) -> Membership {
        Membership { id: self.id, generation: self.generation }
    }

    #[inline]
    pub fn is_stable(&self) -> bool {
        matches!(self.state, State::Stable | State::Summoned)
    }

    pub fn summon(&mut self) {
        if self.state == State::Stable {
            self.state = State::Summoned;
        }
    }

    pub fn has_closed(&self) -> bool {
        self.state == State::Closed
    }

    /// Why a commit would fail without being sent.
    pub fn refusal(&self) -> Option<ErrorCode> {
        match self.state {
            State::Stable | State::Summoned => None,
            State::Prepared | State::Joining => Some(ErrorCode::RebalanceInProgress),
            State::Outside | State::Closed => Some(ErrorCode::CommitFailed),
        }
    }
}
