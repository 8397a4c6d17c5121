//! The state of the controllers' quorum.

use highwater_scenario::{Instant, Node, Plan};

use crate::runtime::Rng;

#[derive(Clone)]
pub struct Quorum {
    pub state: State,
    /// By voter: when its process has started, and can vote.
    pub ready_at: Vec<Instant>,
    pub rng: Rng,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum State {
    Led(Node),
    /// It can commit nothing, but keeps its office if a majority hears from it again in time.
    Stalled {
        leader: Node,
        until: Instant,
    },
    Electing {
        done: Instant,
    },
    /// `noticed` is when the voters give up on the last leader.
    NoMajority {
        noticed: Instant,
    },
}

impl Quorum {
    pub fn new(plan: &Plan) -> Self {
        Self {
            state: State::Led(plan.voters[0]),
            ready_at: vec![Instant::ZERO; plan.voters.len()],
            rng: Rng::for_node(!plan.seed, Node::Controller),
        }
    }

    pub fn leader(&self) -> Option<Node> {
        match self.state {
            State::Led(leader) | State::Stalled { leader, .. } => Some(leader),
            State::Electing { .. } | State::NoMajority { .. } => None,
        }
    }
}
