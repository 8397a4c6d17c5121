//! What a search tells its caller while it works.

use std::fmt;

use highwater_explain::plural;

use crate::{Counterexample, Guarantee};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// Trying schedules of this many faults.
    Searching {
        faults: u8,
    },
    /// Trying handlers that throw.
    Throwing,
    Drilling(Guarantee),
    Shrinking(Guarantee),
    Fixing(Guarantee),
}

pub enum Progress<'a> {
    /// After each small batch of runs.
    Working { stage: Stage, runs: u64 },
    /// As soon as it is shrunk, before its fix is looked for.
    Found(Guarantee, &'a Counterexample),
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Searching { faults } => write!(f, "Trying {}", plural(faults.into(), "fault")),
            Self::Throwing => f.write_str("Trying handlers that throw"),
            Self::Drilling(it) => write!(f, "Running the drill for {}", it.name()),
            Self::Shrinking(it) => write!(f, "Shrinking the failure of {}", it.name()),
            Self::Fixing(it) => write!(f, "Looking for a fix for {}", it.name()),
        }
    }
}
