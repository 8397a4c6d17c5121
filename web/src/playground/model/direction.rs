//! Which way to move: through time, a lesson or the history of edits.

use highwater_scenario::{Instant, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Back,
    Forward,
}

impl Direction {
    pub fn step(self, from: Instant, by: Span) -> Instant {
        match self {
            Self::Back => from - by,
            Self::Forward => from + by,
        }
    }
}
