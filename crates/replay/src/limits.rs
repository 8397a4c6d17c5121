//! The limits that are enforced while a run goes on, and what a run says when it stops at one.
//! All are counts, so a run stops at the same event on every machine, however it is sliced.

use std::fmt;

use highwater_scenario::{Instant, limits};

pub const MAX_EVENTS: u64 = 400_000_000;
/// With what the estimate leaves out, this fits in 2 GiB.
pub const MAX_MEGABYTES: u64 = 1_600;
/// A step is a fact, or a partition or a batch that a request goes through.
const STEPS_PER_EVENT: u64 = 5;

/// The limits that whoever runs a scenario may choose.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    pub events: u64,
    /// Of estimated memory.
    pub megabytes: u64,
}

impl Limits {
    /// For a run that has the process to itself.
    pub const ALONE: Self = Self { events: MAX_EVENTS, megabytes: MAX_MEGABYTES };
    /// For runs that are held several at a time. A page has up to five in 4 GiB: two that it
    /// compares, a record's story, and two searches for advice.
    pub const SHARED: Self = Self { events: MAX_EVENTS, megabytes: 500 };

    /// It rises with `events`, so that one option lets any long run go on.
    pub(crate) fn steps(&self) -> u64 {
        self.events.max(MAX_EVENTS).saturating_mul(STEPS_PER_EVENT)
    }
}

/// A run stopped at a limit before its end. It says nothing of what would have happened later.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OverBudget {
    pub excess: Excess,
    pub reached: Instant,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Excess {
    /// `foreseen`: the limit was not reached yet, but the run's pace left no hope.
    Events {
        most: u64,
        foreseen: bool,
    },
    Steps {
        most: u64,
        foreseen: bool,
    },
    /// Planning refuses too many from producers, so handlers wrote some of these.
    Records {
        by_handlers: u64,
    },
    Memory {
        megabytes: u64,
        mostly: Holding,
    },
}

/// What a run's memory is spent on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holding {
    Records,
    Readings,
    InternalLogs,
    Queues,
    Partitions,
}

impl Holding {
    fn explanation(self) -> &'static str {
        match self {
            Self::Records => {
                "records and their copies. Send fewer records, or lower the replication factor."
            }
            Self::Readings => {
                "what each group does with each record. Use fewer groups, or send fewer records."
            }
            Self::InternalLogs => {
                "commits and transactions. Shorten `duration`, or commit less often, as with a \
                 longer `auto.commit.interval.ms`."
            }
            Self::Queues => {
                "requests that wait for an answer. Shorten the fault that holds them, or send or \
                 commit less often."
            }
            Self::Partitions => {
                "the state and history of partitions. Use fewer partitions, replicas or groups, or \
                 shorten `duration`."
            }
        }
    }
}

impl OverBudget {
    /// Which limit it was, and the remedy. It begins with a clause that can follow "because".
    pub fn reason(&self) -> String {
        const BUSY: &str = "Shorten `duration`, lower a rate, or look for a setting that keeps a \
                            node busy, such as `fetch.min.bytes = 0` or a very short timer.";
        let work = |most, unit, foreseen| match foreseen {
            true => format!("at its pace it would pass the limit of {most} {unit}. {BUSY}"),
            false => format!("it reached the limit of {most} {unit}. {BUSY}"),
        };
        match self.excess {
            Excess::Events { most, foreseen } => work(most, "events", foreseen),
            Excess::Steps { most, foreseen } => work(most, "steps of work", foreseen),
            Excess::Records { by_handlers } => format!(
                "it reached the limit of {} records. Handlers wrote {by_handlers} of them. Send \
                 fewer, and see that no consumer's `output` leads back to a topic that it reads.",
                limits::RECORDS.most
            ),
            Excess::Memory { megabytes, mostly } => format!(
                "it reached the limit of {megabytes} MB of estimated memory. The largest part is {}",
                mostly.explanation()
            ),
        }
    }
}

impl fmt::Display for OverBudget {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (seconds, why) = (self.reached.0 / 1_000_000, self.reason());
        write!(f, "the run stopped after {seconds} s of simulated time, because {why}")
    }
}

impl std::error::Error for OverBudget {}
