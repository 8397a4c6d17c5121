//! How fast an application with `resend` hands failed records back to its client.
//!
//! With no bound it would resend its whole backlog after every back-off, so that the work would
//! grow with the square of an outage's length. Real outboxes are read a page at a time.

use highwater_scenario::{Instant, Span};

use crate::runtime::{Ctx, Timer};

/// What may be resent at once after a time without failures.
const BURST: u64 = 10_000;
/// What may be resent in each `PERIOD` once that is used up.
const PAGE: u64 = 500;
const PERIOD: Span = Span::millis(100);

/// A token bucket. Each acknowledgement adds a token too, so a backlog drains as fast as the
/// cluster takes it.
#[derive(Clone)]
pub struct ResendPace {
    tokens: u64,
    filled_at: Instant,
}

impl ResendPace {
    pub fn new() -> Self {
        Self { tokens: BURST, filled_at: Instant::ZERO }
    }

    #[inline]
    pub fn acknowledged(&mut self) {
        self.tokens = (self.tokens + 1).min(BURST);
    }

    /// Whether one more record may go now. If not, the application is woken when one may.
    pub fn admits(&mut self, ctx: &mut Ctx) -> bool {
        let periods = (ctx.now - self.filled_at).0 / PERIOD.0;
        self.filled_at = self.filled_at + PERIOD * periods;
        self.tokens = (self.tokens + periods * PAGE).min(BURST);
        if self.tokens == 0 {
            ctx.wake_at(self.filled_at + PERIOD, Timer::Application);
            return false;
        }
        self.tokens -= 1;
        true
    }
}
