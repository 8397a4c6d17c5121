//! Small differences of timing and chance, which a true remedy survives and a lucky one does not.

use highwater_scenario::{Event, Instant, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Nudge {
    /// How much later the events come.
    pub later: Span,
    /// What is added to the seed.
    pub reseed: u64,
}

impl Nudge {
    /// Out of step with round timers, and spread over the five seconds between automatic commits.
    pub const ALL: [Self; 6] = [
        Self { later: Span::millis(500), reseed: 0 },
        Self { later: Span::ZERO, reseed: 1 },
        Self { later: Span::millis(3), reseed: 2 },
        Self { later: Span::millis(1_137), reseed: 3 },
        Self { later: Span::millis(2_771), reseed: 4 },
        Self { later: Span::millis(4_309), reseed: 5 },
    ];

    /// Events at time zero set the scene, and stay where they are.
    pub fn apply(self, seed: &mut u64, events: &mut [Event]) {
        *seed = Self::seed_after(*seed, self.reseed);
        for event in events.iter_mut().filter(|event| event.at > Instant::ZERO) {
            event.at = event.at + self.later;
        }
    }

    /// Wraps within what a scenario file can hold.
    pub fn seed_after(seed: u64, steps: u64) -> u64 {
        seed.wrapping_add(steps) & (u64::MAX >> 1)
    }
}
