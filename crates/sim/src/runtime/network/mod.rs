//! Connections, as TCP makes them: ordered, stalled by a fault, and ended by a reset.
//!
//! It also keeps two habits that every Kafka node shares. A server takes one request of a
//! connection at a time, and a client closes a connection on which it has waited too long.

mod arrival;
mod polls;
mod setup;

use std::collections::VecDeque;

use highwater_scenario::{Instant, Node, Span};

pub use polls::POLL_TIMEOUT;

use super::links::{Links, Route};
use super::packet::{Packets, Side};
use super::{Agenda, Common, ConnId, Due, Lane, Packet, Payload};
use crate::protocol::{Request, Response};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Socket {
    /// The server has not seen the connect.
    Unborn,
    Open,
    /// Its host lost power. The peer learns so by sending to it once the host is back.
    Forgotten {
        probed: bool,
    },
    Closed,
}

#[derive(Clone)]
struct End {
    node: Node,
    /// The node's place in `Plan::nodes`.
    host: u16,
    /// To the other end.
    route: Route,
    socket: Socket,
    /// What this end has sent into a fault.
    held: Vec<Payload>,
    /// When the last packet that it sent arrives; the next may not overtake it.
    last_arrival: Instant,
}

#[derive(Clone)]
struct Connection {
    lane: Lane,
    /// By `Side`.
    ends: [End; 2],
    /// When the client gives up on each reply that it awaits.
    deadlines: VecDeque<Instant>,
    alarm: Instant,
    /// When its first SYN was sent.
    opened: Instant,
    /// How long the client waits for ApiVersions, once the server's kernel has accepted it.
    greeting_timeout: Span,
    /// Its requests are the long polls of `polls.rs`.
    polls: bool,
    serving: bool,
    /// When the server's last answer leaves, and it can take another request.
    free_at: Instant,
    backlog: VecDeque<Request>,
    /// The server has seen the client's reset, but still has requests to read.
    hung_up: bool,
}

#[derive(Clone, Default)]
pub struct Network {
    pub links: Links,
    pub packets: Packets,
    slots: Vec<(u32, Option<Connection>)>,
    free: Vec<u32>,
    powered_off: Vec<Node>,
    pub paused: Vec<Node>,
}

/// The network at one instant, with all it needs to send.
pub struct Wire<'a> {
    pub network: &'a mut Network,
    pub agenda: &'a mut Agenda,
    pub common: Common<'a>,
    pub now: Instant,
    /// When what is sent now leaves, after the work that its sender has done in this step.
    pub departure: Instant,
}

impl Network {
    #[inline]
    fn get(&mut self, conn: ConnId) -> Option<&mut Connection> {
        let (generation, connection) = &mut self.slots[conn.slot as usize];
        connection.as_mut().filter(|_| *generation == conn.generation)
    }

    /// The host that something is due for, unless its connection is gone.
    #[inline]
    pub fn recipient(&mut self, due: Due) -> Option<u16> {
        match due {
            Due::Packet { host, .. } | Due::Wake { host, .. } => Some(host),
            Due::Serve(conn) => Some(self.get(conn)?.ends[Side::Server as usize].host),
            Due::Overdue(conn) => Some(self.get(conn)?.ends[Side::Client as usize].host),
        }
    }

    /// Connections, packets, and the messages that are held up by a fault or a busy server.
    pub fn load(&self) -> usize {
        let connections = self.slots.iter().filter_map(|slot| slot.1.as_ref());
        let held =
            |it: &Connection| it.backlog.len() + it.ends[0].held.len() + it.ends[1].held.len();
        self.packets.count() + connections.map(|it| 1 + held(it)).sum::<usize>()
    }

    /// Both ends of every connection.
    fn ends(&self) -> Vec<(ConnId, Side, Node)> {
        let mut ends = Vec::new();
        for (slot, (generation, connection)) in self.slots.iter().enumerate() {
            let Some(connection) = connection else { continue };
            let conn = ConnId { slot: slot as u32, generation: *generation };
            for side in [Side::Client, Side::Server] {
                ends.push((conn, side, connection.ends[side as usize].node));
            }
        }
        ends
    }
}

impl Wire<'_> {
    /// With no timeout, no reply is expected.
    #[inline]
    pub fn request(&mut self, conn: ConnId, request: Request, timeout: Option<Span>) {
        if let Some(timeout) = timeout {
            self.await_reply(conn, timeout);
        }
        self.send(conn, Side::Client, Payload::Request(request));
    }

    /// Finishes the request being served, and lets the next one through.
    #[inline(always)]
    pub fn finish(&mut self, conn: ConnId, response: Option<Response>) {
        let Some(connection) = self.network.get(conn) else { return };
        if connection.hung_up && (response.is_some() || connection.backlog.is_empty()) {
            // Writing to a closed socket is how a server notices, and it drops the rest unread.
            return self.close(conn, Side::Server);
        }
        // Sockets never fill here, so nothing would slow a sender that awaits no answers.
        connection.free_at = if response.is_some() { self.departure } else { self.now };
        connection.serving = !connection.backlog.is_empty();
        if connection.serving {
            self.agenda.schedule(connection.free_at, Due::Serve(conn));
        }
        if let Some(response) = response {
            self.send(conn, Side::Server, Payload::Response(response));
        }
    }

    pub fn hang_up(&mut self, conn: ConnId) {
        self.close(conn, Side::Client);
    }

    pub fn drop_client(&mut self, conn: ConnId) {
        self.close(conn, Side::Server);
    }

    #[inline]
    fn await_reply(&mut self, conn: ConnId, timeout: Span) {
        let Some(connection) = self.network.get(conn) else { return };
        let deadline = self.departure + timeout.max(super::TICK);
        connection.deadlines.push_back(deadline);
        if deadline < connection.alarm {
            connection.alarm = deadline;
            self.agenda.schedule(deadline, Due::Overdue(conn));
        }
    }

    #[inline]
    fn send(&mut self, conn: ConnId, side: Side, payload: Payload) {
        self.send_at(self.departure, conn, side, payload);
    }

    fn send_at(&mut self, sent: Instant, conn: ConnId, side: Side, payload: Payload) {
        let Network { links, slots, packets, .. } = &mut *self.network;
        let (generation, Some(connection)) = &mut slots[conn.slot as usize] else { return };
        if *generation != conn.generation {
            return;
        }
        let End { node: to, host, socket: far_socket, .. } = connection.ends[side.other() as usize];
        let end = &mut connection.ends[side as usize];
        if end.socket != Socket::Open && !matches!(payload, Payload::Reset) {
            return;
        }
        let (from, mut delay) = (end.node, end.route.delay(self.now));
        if !links.is_sound() {
            if links.holds(from, to, side == Side::Server) {
                if far_socket != Socket::Closed {
                    end.held.push(payload);
                }
                return;
            }
            delay = delay + links.slowed_by(from, to);
        }
        if matches!(payload, Payload::Accept) {
            delay = delay * 3;
        }
        end.last_arrival = end.last_arrival.max(sent + delay);
        let packet =
            packets.insert(Packet { conn, towards: side.other(), from, to, sent, payload });
        self.agenda.schedule(end.last_arrival, Due::Packet { host, packet });
    }

    fn close(&mut self, conn: ConnId, side: Side) {
        if self.shut(conn, side, Socket::Closed) {
            self.send(conn, side, Payload::Reset);
        }
    }

    /// Ends one side and discards held traffic. Returns whether the other side needs telling.
    fn shut(&mut self, conn: ConnId, side: Side, socket: Socket) -> bool {
        let Some(connection) = self.network.get(conn) else { return false };
        if matches!(connection.ends[side as usize].socket, Socket::Closed | Socket::Unborn) {
            return false;
        }
        connection.ends[side as usize].socket = socket;
        if connection.ends[side.other() as usize].socket != Socket::Open {
            self.network.slots[conn.slot as usize].1 = None;
            self.network.free.push(conn.slot);
            return false;
        }
        connection.ends.iter_mut().for_each(|end| end.held.clear());
        match side {
            Side::Client => connection.deadlines.clear(),
            Side::Server => connection.backlog.clear(),
        }
        true
    }

    /// The node's process is gone. Its host resets the connections, if it still has power.
    pub fn kill(&mut self, node: Node, power_off: bool) {
        if self.network.powered_off.contains(&node) {
            return;
        }
        for (conn, side, _) in self.network.ends().into_iter().filter(|end| end.2 == node) {
            if power_off {
                let probed = self.network.polls(conn);
                self.shut(conn, side, Socket::Forgotten { probed });
            } else {
                self.close(conn, side);
            }
        }
        if power_off {
            self.network.powered_off.push(node);
        }
    }

    /// Peers keep retransmitting, so those that sent to the dark host now get their reset.
    pub fn power_on(&mut self, node: Node) {
        self.network.powered_off.retain(|other| *other != node);
        for (conn, side, _) in self.network.ends().into_iter().filter(|end| end.2 == node) {
            let socket = self.network.get(conn).map(|c| c.ends[side as usize].socket);
            if socket == Some(Socket::Forgotten { probed: true }) {
                self.close(conn, side);
            }
        }
    }

    /// Sends what was held, in order; what is still cut off goes back on hold.
    pub fn release_held(&mut self) {
        for (conn, side, _) in self.network.ends() {
            let Some(connection) = self.network.get(conn) else { continue };
            for payload in std::mem::take(&mut connection.ends[side as usize].held) {
                self.retransmit(conn, side, payload);
            }
        }
    }
}
