//! Opening a connection: TCP's handshake, and then Kafka's ApiVersions request.

use std::collections::VecDeque;

use highwater_scenario::{Instant, Node, Span};

use super::{Connection, End, Route, Side, Socket, Wire};
use crate::runtime::{ConnId, Lane, Payload};

impl Wire<'_> {
    pub fn connect(
        &mut self,
        client: Node,
        server: Node,
        lane: Lane,
        timeout: Span,
        greeting_timeout: Span,
    ) -> ConnId {
        let plan = self.common.plan;
        let end = |node, peer, socket| End {
            node,
            host: plan.node_index(node) as u16,
            route: Route::new(plan, node, peer),
            socket,
            held: Vec::new(),
            last_arrival: self.now,
        };
        let connection = Connection {
            lane,
            ends: [end(client, server, Socket::Open), end(server, client, Socket::Unborn)],
            deadlines: VecDeque::new(),
            alarm: Instant::NEVER,
            opened: self.now,
            greeting_timeout,
            polls: false,
            serving: false,
            free_at: self.now,
            backlog: VecDeque::new(),
            hung_up: false,
        };
        let network = &mut *self.network;
        let slot = network.free.pop().unwrap_or_else(|| {
            network.slots.push((0, None));
            network.slots.len() as u32 - 1
        });
        let generation = network.slots[slot as usize].0.wrapping_add(1);
        network.slots[slot as usize] = (generation, Some(connection));
        let conn = ConnId { slot, generation };
        self.await_reply(conn, timeout);
        self.send(conn, Side::Client, Payload::Connect);
        conn
    }

    /// A host's kernel completes the handshake even for a frozen process. From then on the client
    /// waits for ApiVersions as it does for any request.
    #[cold]
    pub fn shake_hands(&mut self, conn: ConnId, from: Node, to: Node) {
        if self.network.powered_off.contains(&to) || self.network.links.holds(to, from, true) {
            return;
        }
        let back = Route::new(self.common.plan, to, from).delay(self.now)
            + self.network.links.slowed_by(to, from);
        let Some(connection) = self.network.get(conn) else { return };
        if connection.deadlines.pop_front().is_some() {
            let timeout = back + connection.greeting_timeout;
            self.await_reply(conn, timeout);
        }
    }

    /// Answers a connect, as a listening process or as a host with none.
    pub(super) fn answer(&mut self, conn: ConnId, listening: bool) {
        let Some(connection) = self.network.get(conn) else { return };
        connection.ends[Side::Server as usize].socket = Socket::Open;
        if listening {
            self.send(conn, Side::Server, Payload::Accept);
        } else {
            self.close(conn, Side::Server);
        }
    }

    /// Sends what got no answer again, when TCP next would.
    pub(super) fn retransmit(&mut self, conn: ConnId, side: Side, payload: Payload) {
        let Some(opened) = self.network.get(conn).map(|it| it.opened) else { return };
        let leaves = match payload {
            Payload::Connect | Payload::Accept => opened + next_syn(self.now - opened),
            _ => self.now,
        };
        self.send_at(leaves, conn, side, payload);
    }
}

/// When Linux sends the first SYN after `waited`: each second five times, then ever more rarely.
fn next_syn(waited: Span) -> Span {
    let (mut at, mut gap) = (Span::ZERO, Span::seconds(1));
    while at <= waited {
        if at >= Span::seconds(5) {
            gap = gap * 2;
        }
        at = at + gap;
    }
    at
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn syns_go_when_linux_sends_them() {
        let mut at = Span::ZERO;
        for second in [1, 2, 3, 4, 5, 7, 11, 19, 35, 67] {
            at = next_syn(at);
            assert_eq!(at, Span::seconds(second));
        }
    }
}
