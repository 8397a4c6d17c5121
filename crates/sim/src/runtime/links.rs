//! The paths between nodes: how long they take, and which faults lie on them.

use highwater_scenario::{Instant, LinkFault, Node, Plan, Span};

use super::Rng;

/// Even on one machine a message takes time; without that a run could loop at one instant.
const FASTEST: Span = Span(50);

/// Names the event that made a fault, so that its `for` undoes no other.
pub type FaultId = u32;

#[derive(Clone)]
struct Fault {
    id: FaultId,
    kind: LinkFault,
    node: Node,
    /// Sorted.
    peers: Vec<Node>,
}

impl Fault {
    fn runs_from(&self, from: Node, to: Node) -> bool {
        self.node == from && self.peers.binary_search(&to).is_ok()
    }
}

#[derive(Clone, Default)]
pub struct Links {
    faults: Vec<Fault>,
    /// With a quorum: the process that answers as `Node::Controller`, and whose links it has.
    pub seat: Option<Node>,
}

impl Links {
    pub fn add(&mut self, id: FaultId, kind: LinkFault, node: Node, peers: Vec<Node>) {
        self.faults.push(Fault { id, kind, node, peers });
    }

    /// Ends the faults that `ends` picks by id and pair of nodes, and returns the links that are
    /// now sound.
    pub fn heal(&mut self, ends: &dyn Fn(FaultId, Node, Node) -> bool) -> Vec<(Node, Vec<Node>)> {
        let mut healed = Vec::new();
        self.faults.retain_mut(|fault| {
            let (id, node) = (fault.id, fault.node);
            let peers: Vec<_> = fault.peers.extract_if(.., |peer| ends(id, node, *peer)).collect();
            healed.push((node, peers));
            !fault.peers.is_empty()
        });
        healed.retain_mut(|(node, peers)| {
            let lies_on = |it: &Fault, peer| it.runs_from(*node, peer) || it.runs_from(peer, *node);
            peers.retain(|&peer| !self.faults.iter().any(|fault| lies_on(fault, peer)));
            !peers.is_empty()
        });
        healed
    }

    #[inline]
    fn host(&self, node: Node) -> Node {
        self.seat.filter(|_| node == Node::Controller).unwrap_or(node)
    }

    #[inline]
    pub fn is_sound(&self) -> bool {
        self.faults.is_empty()
    }

    pub fn holds(&self, from: Node, to: Node, is_reply: bool) -> bool {
        let (from, to) = (self.host(from), self.host(to));
        self.faults.iter().any(|fault| match fault.kind {
            LinkFault::Cut => fault.runs_from(from, to) || fault.runs_from(to, from),
            LinkFault::DropReplies => is_reply && fault.runs_from(from, to),
            LinkFault::Slow { .. } => false,
        })
    }

    pub fn slowed_by(&self, from: Node, to: Node) -> Span {
        let (from, to) = (self.host(from), self.host(to));
        self.faults.iter().fold(Span::ZERO, |total, fault| match fault.kind {
            LinkFault::Slow { by } if fault.runs_from(from, to) || fault.runs_from(to, from) => {
                total + by
            }
            _ => total,
        })
    }
}

/// One direction between two nodes, with no fault on it.
#[derive(Clone)]
pub struct Route {
    latency: Span,
    /// At time zero.
    rng: Rng,
}

impl Route {
    pub fn new(plan: &Plan, from: Node, to: Node) -> Self {
        let latency = match (from, to) {
            _ if from == to => Span::ZERO,
            (Node::Broker(a), Node::Broker(b))
                if plan.racks.get(a.index()) != plan.racks.get(b.index()) =>
            {
                plan.latency + plan.rack_latency
            }
            _ => plan.latency,
        };
        Self { latency, rng: Rng::for_link(plan.seed, from, to, 0) }
    }

    #[inline]
    pub fn delay(&self, now: Instant) -> Span {
        self.rng.at(now.0).jitter(self.latency).max(FASTEST)
    }
}
