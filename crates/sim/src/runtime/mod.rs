//! What nodes run on: time, timers, randomness and connections. It knows no rule of Kafka's.

mod agenda;
mod channel;
mod common;
mod context;
mod links;
mod network;
mod outside;
mod rng;
pub mod tally;
mod work;

pub use agenda::{Agenda, Due, Timer};
pub use channel::{Channel, Dialing, Heard};
pub use common::Common;
pub use context::{Ctx, Input, Reply};
pub use links::FaultId;
pub use network::{Arrival, ConnId, Lane, Network, POLL_TIMEOUT, Packet, Payload, Wire};
pub use outside::Outside;
pub use rng::Rng;
pub use tally::Tally;
pub use work::{Load, Work};

use highwater_scenario::Span;

/// Periods and backoffs are at least this long, so that a setting of zero cannot spin the model.
pub const TICK: Span = Span::millis(1);
