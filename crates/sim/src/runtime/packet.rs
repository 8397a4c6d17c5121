//! What travels on a connection, and where it waits until it arrives.

use highwater_scenario::{Instant, Node};

use crate::protocol::{Request, Response};

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct ConnId {
    pub(super) slot: u32,
    pub(super) generation: u32,
}

/// What a client uses a connection for. It keeps one to each peer for each use.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lane {
    BrokerHeartbeat,
    MetadataLog,
    ControllerRequests,
    ReplicaFetch,
    Markers,
    Producer,
    Consumer,
    GroupCoordinator,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Side {
    Client,
    Server,
}

impl Side {
    pub fn other(self) -> Self {
        match self {
            Self::Client => Self::Server,
            Self::Server => Self::Client,
        }
    }
}

#[derive(Clone)]
pub struct Packet {
    pub conn: ConnId,
    pub(super) towards: Side,
    pub from: Node,
    pub to: Node,
    pub sent: Instant,
    pub payload: Payload,
}

#[derive(Clone)]
pub enum Payload {
    /// Stands for the TCP handshake and ApiVersions together, so only a live process accepts it.
    Connect,
    /// Takes the time of the second round trip as well.
    Accept,
    Request(Request),
    Response(Response),
    Reset,
}

#[derive(Clone, Copy)]
pub struct PacketId(u32);

/// The packets on their way. Queues hold only their ids, which keeps their entries small.
#[derive(Clone, Default)]
pub struct Packets {
    slots: Vec<Option<Packet>>,
    free: Vec<PacketId>,
}

impl Packets {
    #[inline]
    pub fn insert(&mut self, packet: Packet) -> PacketId {
        let id = self.free.pop().unwrap_or_else(|| self.add_slot());
        self.slots[id.0 as usize] = Some(packet);
        id
    }

    #[cold]
    fn add_slot(&mut self) -> PacketId {
        self.slots.push(None);
        PacketId(self.slots.len() as u32 - 1)
    }

    #[inline]
    pub fn get(&self, id: PacketId) -> &Packet {
        self.slots[id.0 as usize].as_ref().expect("a packet is kept until it arrives")
    }

    #[inline]
    pub fn remove(&mut self, id: PacketId) -> Packet {
        self.free.push(id);
        self.slots[id.0 as usize].take().expect("a packet arrives once")
    }

    pub fn count(&self) -> usize {
        self.slots.len() - self.free.len()
    }
}
