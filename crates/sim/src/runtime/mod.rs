//! What nodes run on: time, timers, randomness and connections. It knows no rule of Kafka's.

mod agenda;
mod channel;
mod common;
mod context;
mod input;
mod links;
mod network;
mod outside;
mod packet;
mod rng;
pub mod tally;
mod work;

pub use agenda::{Agenda, Due, Timer};
pub use channel::{Channel, ConnectPolicy, Heard};
pub use common::Common;
pub use context::Ctx;
pub use input::{Input, Reply};
pub use links::FaultId;
pub use network::{Network, POLL_TIMEOUT, Wire};
pub use outside::Outside;
pub use packet::{ConnId, Lane, Packet, PacketId, Payload};
pub use rng::Rng;
pub use tally::Tally;
pub use work::{Load, Work};

use highwater_scenario::Span;

/// Periods and backoffs are at least this long, so that a setting of zero cannot spin the model.
pub const TICK: Span = Span::millis(1);
