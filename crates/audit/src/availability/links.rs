//! The network faults that hold traffic. A slow link holds none.

use highwater_history::Fact;
use highwater_scenario::{LinkFault, Node};

#[derive(Clone)]
struct Fault {
    /// The event that made it.
    event: Option<u32>,
    kind: LinkFault,
    node: Node,
    peers: Vec<Node>,
}

#[derive(Clone, Default)]
pub(super) struct Links {
    faults: Vec<Fault>,
    last_event: Option<u32>,
    /// With a quorum: the process that answers as `Node::Controller`, and whose links it has.
    pub seat: Option<Node>,
}

impl Links {
    pub fn observe(&mut self, fact: &Fact) {
        match *fact {
            Fact::EventFired { event, undo: false, .. } => self.last_event = Some(event),
            // No `LinksHealed` follows while another fault, even a slow one, lies on the link.
            Fact::EventFired { event, undo: true, .. } => {
                self.faults.retain(|fault| fault.event != Some(event));
            }
            Fact::LinksBroken { fault: LinkFault::Slow { .. }, .. } => {}
            Fact::LinksBroken { node, ref peers, fault: kind } => {
                self.faults.push(Fault {
                    event: self.last_event,
                    kind,
                    node,
                    peers: peers.clone(),
                });
            }
            Fact::LinksHealed { node, ref peers } => self.faults.retain_mut(|fault| {
                fault.peers.retain(|peer| fault.node != node || !peers.contains(peer));
                !fault.peers.is_empty()
            }),
            _ => {}
        }
    }

    pub fn is_cut(&self, one: Node, other: Node) -> bool {
        self.has(LinkFault::Cut, one, other) || self.has(LinkFault::Cut, other, one)
    }

    /// Whether the client's requests arrive, and the server's replies come back.
    pub fn carries(&self, client: Node, server: Node) -> bool {
        !self.is_cut(client, server) && !self.has(LinkFault::DropReplies, server, client)
    }

    fn has(&self, kind: LinkFault, node: Node, peer: Node) -> bool {
        let [node, peer] =
            [node, peer].map(|it| self.seat.filter(|_| it == Node::Controller).unwrap_or(it));
        self.faults.iter().any(|it| (it.kind, it.node) == (kind, node) && it.peers.contains(&peer))
    }
}
