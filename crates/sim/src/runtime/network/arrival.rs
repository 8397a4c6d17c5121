//! Turning what falls due on a connection into an input for the node at its end.

use highwater_scenario::{Instant, Node};

use super::{Side, Socket, Wire};
use crate::runtime::{ConnId, Due, Input, Packet, PacketId, Payload, Reply};

impl Wire<'_> {
    /// `is_listening` says whether the node would accept a new connection.
    #[inline]
    pub fn arrive(
        &mut self,
        packet: PacketId,
        is_listening: impl FnOnce() -> bool,
    ) -> Option<Input> {
        let Packet { conn, towards, from, to, payload, .. } = self.network.packets.remove(packet);
        if matches!(payload, Payload::Connect) {
            self.shake_hands(conn, from, to);
        }
        let connection = self.network.get(conn)?;
        if connection.ends[towards as usize].socket != Socket::Open {
            self.arrive_unexpected(conn, towards, to, payload, is_listening());
            return None;
        }
        let lane = connection.lane;
        let reply = match payload {
            Payload::Request(request) if !connection.serving && connection.free_at <= self.now => {
                connection.serving = true;
                return Some(Input::Request { conn, from, request });
            }
            Payload::Request(request) => {
                connection.backlog.push_back(request);
                if !std::mem::replace(&mut connection.serving, true) {
                    self.agenda.schedule(connection.free_at, Due::Serve(conn));
                }
                return None;
            }
            Payload::Connect => return None,
            Payload::Reset if towards == Side::Server => {
                connection.hung_up = true;
                if !connection.serving {
                    self.close(conn, towards);
                }
                return None;
            }
            Payload::Reset => {
                self.close(conn, towards);
                Reply::Closed { timed_out: false }
            }
            Payload::Accept => {
                connection.deadlines.pop_front();
                Reply::Connected
            }
            Payload::Response(response) => {
                connection.deadlines.pop_front();
                Reply::Response(response)
            }
        };
        Some(Input::Reply { conn, from, lane, reply })
    }

    /// At an end whose socket is not open.
    #[cold]
    fn arrive_unexpected(
        &mut self,
        conn: ConnId,
        side: Side,
        node: Node,
        payload: Payload,
        is_listening: bool,
    ) {
        let is_dark = self.network.powered_off.contains(&node);
        let Some(connection) = self.network.get(conn) else { return };
        match &mut connection.ends[side as usize].socket {
            Socket::Open | Socket::Closed => {}
            Socket::Unborn if is_dark => self.retransmit(conn, Side::Client, payload),
            Socket::Unborn => self.answer(conn, is_listening),
            Socket::Forgotten { probed } if is_dark => *probed = true,
            Socket::Forgotten { .. } => self.close(conn, side),
        }
    }

    pub fn serve_next(&mut self, conn: ConnId) -> Option<Input> {
        let connection = self.network.get(conn)?;
        let request = connection.backlog.pop_front()?;
        Some(Input::Request { conn, from: connection.ends[Side::Client as usize].node, request })
    }

    pub fn check_deadline(&mut self, conn: ConnId) -> Option<Input> {
        let connection = self.network.get(conn).filter(|c| c.alarm <= self.now)?;
        connection.alarm = connection.deadlines.iter().copied().min().unwrap_or(Instant::NEVER);
        if connection.alarm == Instant::NEVER {
            return None;
        }
        if connection.alarm > self.now {
            self.agenda.schedule(connection.alarm, Due::Overdue(conn));
            return None;
        }
        let (from, lane) = (connection.ends[Side::Server as usize].node, connection.lane);
        self.close(conn, Side::Client);
        Some(Input::Reply { conn, from, lane, reply: Reply::Closed { timed_out: true } })
    }
}
