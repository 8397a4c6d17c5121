//! Rules that no history of Kafka breaks, whatever the settings and faults. A broken one means a
//! fault in the simulation or in the recording, never in the user's configuration.

use highwater_scenario::{Instant, Partition};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Invariant {
    LogsAreContiguous,
    LogsMatch,
    IsrHoldsCommitted,
    CommittedSurvives,
    HighWatermarkWithinLog,
    HighWatermarkRises,
    LeadershipIsConsistent,
    ReadsBelowHighWatermark,
    CountsAddUp,
    ProcessesWhatWasDelivered,
    HarmHasCause,
}

impl Invariant {
    pub fn rule(self) -> &'static str {
        match self {
            Self::LogsAreContiguous => "a replica appends at the end of its log",
            Self::LogsMatch => "replicas hold the same entry at the same offset and epoch",
            Self::IsrHoldsCommitted => "the ISR holds everything below the high watermark",
            Self::CommittedSurvives => {
                "only an unclean election or a disk loses what is below the high watermark"
            }
            Self::HighWatermarkWithinLog => "the high watermark is within the leader's log",
            Self::HighWatermarkRises => "a leader never lowers its high watermark",
            Self::LeadershipIsConsistent => {
                "the leader is in the ISR, the ELR is outside it, and a new leader has a new epoch"
            }
            Self::ReadsBelowHighWatermark => "consumers read below the high watermark",
            Self::CountsAddUp => "a record is sent before it is stored, and settled once a send",
            Self::ProcessesWhatWasDelivered => "a handler finishes only what was delivered to it",
            Self::HarmHasCause => "every harm has a cause in the history",
        }
    }
}

/// The first time that an invariant was broken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Violation {
    pub invariant: Invariant,
    pub at: Instant,
    pub partition: Option<Partition>,
}

#[derive(Clone, Default)]
pub(crate) struct Violations(pub Vec<Violation>);

impl Violations {
    #[inline]
    pub fn require(
        &mut self,
        holds: bool,
        invariant: Invariant,
        at: Instant,
        partition: Option<Partition>,
    ) {
        if !holds {
            self.add(Violation { invariant, at, partition });
        }
    }

    #[cold]
    fn add(&mut self, violation: Violation) {
        if self.0.iter().all(|known| known.invariant != violation.invariant) {
            self.0.push(violation);
        }
    }
}
