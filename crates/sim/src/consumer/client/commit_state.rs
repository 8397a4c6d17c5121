//! The commits that a consumer has yet to send or to hear of, and its auto-commit timer.

use std::collections::VecDeque;

use highwater_history::{CommitKind, ErrorCode};
use highwater_scenario::{Instant, Partition, Setting, Settings};

use crate::protocol::{Membership, Position};
use crate::runtime::Ctx;
use crate::runtime::tally::POSITION_BYTES;
use crate::view::Countdown;

pub type Offsets = Vec<(Partition, Position)>;

/// A commit that the application's thread waits for.
#[derive(Clone)]
pub struct Awaited {
    pub kind: CommitKind,
    pub offsets: Offsets,
    pub deadline: Instant,
    /// Unset while it is in flight.
    pub send_at: Option<Instant>,
}

#[derive(Clone, Copy)]
pub struct InFlight {
    pub member: Membership,
    pub kind: CommitKind,
    pub awaited: bool,
    pub partitions: u64,
}

#[derive(Clone)]
pub struct Commits {
    pub awaited: Option<Awaited>,
    pub outcome: Option<Result<(), ErrorCode>>,
    /// The application waits for it, and not the client itself.
    pub is_for_application: bool,
    /// An asynchronous commit that waits for the coordinator to be found. A later one joins it.
    pub unsent: Option<(CommitKind, Offsets)>,
    pub in_flight: VecDeque<InFlight>,
    /// Summed over `in_flight`.
    pub partitions_in_flight: u64,
    pub has_sent: bool,
    pub timer: Countdown,
    /// Outside a poll, no library commits the same offsets twice.
    pub last_automatic: Offsets,
}

impl Commits {
    pub fn new(ctx: &Ctx, settings: &Settings) -> Self {
        let (in_flight, last_automatic) = Default::default();
        Self {
            awaited: None,
            outcome: None,
            is_for_application: false,
            unsent: None,
            in_flight,
            partitions_in_flight: 0,
            has_sent: false,
            timer: interval(ctx, settings),
            last_automatic,
        }
    }

    pub fn is_awaiting(&self) -> bool {
        self.awaited.is_some() || self.outcome.is_some()
    }

    pub fn queued_bytes(&self) -> u64 {
        self.partitions_in_flight * POSITION_BYTES
    }

    pub fn restart_timer(&mut self, ctx: &Ctx, settings: &Settings) {
        self.timer = interval(ctx, settings);
    }
}

fn interval(ctx: &Ctx, settings: &Settings) -> Countdown {
    Countdown { since: ctx.now, until: ctx.after(settings.span(Setting::AutoCommitIntervalMs)) }
}
