//! Whether a broker's disk takes writes.

use highwater_history::{Exit, Fact};
use highwater_scenario::Outage;

use crate::runtime::Ctx;

/// The broker's only log directory.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Disk {
    Sound,
    Full,
    /// It is full, and the broker has halted on that.
    Failed,
}

impl Disk {
    /// Whether a write succeeds. Kafka has no read-only mode, so if not, the broker halts.
    #[inline]
    pub fn write(&mut self, ctx: &mut Ctx) -> bool {
        if *self == Self::Full {
            *self = Self::Failed;
            ctx.note(Fact::Exiting { node: ctx.me, why: Exit::DiskFull });
            ctx.exit = Some(Outage::Crash);
        }
        *self == Self::Sound
    }
}
