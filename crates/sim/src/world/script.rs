//! What the scenario has yet to do, in order of time.

use std::collections::VecDeque;

use highwater_scenario::{Instant, Node, Plan};

#[derive(Clone)]
pub enum Cue {
    /// A client's first start.
    Launch(Node),
    /// By place in `Plan::events`, with the nodes that it acted on.
    Undo(usize, Vec<Node>),
    /// One of these may have something to do. Both look for themselves after every cue.
    Quorum,
    Roll,
}

#[derive(Clone)]
pub struct Script {
    /// The place and time of the next of the plan's events.
    next: (usize, Instant),
    /// By time. At one instant these go before the plan's events, which can then act on them.
    cues: VecDeque<(Instant, Cue)>,
}

impl Script {
    pub fn new(plan: &Plan) -> Self {
        let mut script = Self { next: event_at(plan, 0), cues: VecDeque::new() };
        for node in plan.nodes() {
            match node {
                Node::Producer(id) => {
                    script.cue(plan.producers[id.index()].start, Cue::Launch(node))
                }
                Node::Consumer(id) => {
                    script.cue(plan.consumers[id.index()].start, Cue::Launch(node))
                }
                Node::Controller | Node::Broker(_) | Node::Voter(_) => {}
            }
        }
        script
    }

    pub fn follow(&mut self, plan: &Plan) {
        self.next = event_at(plan, self.next.0);
    }

    #[inline]
    pub fn next_at(&self) -> Instant {
        self.cues.front().map_or(self.next.1, |cue| cue.0.min(self.next.1))
    }

    /// The first cue, if it is due.
    pub fn take_cue(&mut self, now: Instant) -> Option<Cue> {
        self.cues.front().filter(|cue| cue.0 <= now)?;
        self.cues.pop_front().map(|(_, cue)| cue)
    }

    /// The place in `Plan::events` of the next event.
    pub fn take_event(&mut self, plan: &Plan) -> usize {
        let place = self.next.0;
        self.next = event_at(plan, place + 1);
        place
    }

    pub fn cue(&mut self, at: Instant, cue: Cue) {
        self.cues.insert(self.cues.partition_point(|other| other.0 <= at), (at, cue));
    }
}

fn event_at(plan: &Plan, place: usize) -> (usize, Instant) {
    (place, plan.events.get(place).map_or(Instant::NEVER, |event| event.at))
}
