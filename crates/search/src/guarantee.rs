//! The promises that a check tries to break.

use highwater_audit::Count;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Guarantee {
    NoLoss,
    NoSkips,
    NoDuplicates,
    InOrder,
    NoReprocessing,
    /// Writes and commits resume with any one broker down.
    Available,
}

impl Guarantee {
    pub const ALL: [Self; 6] = [
        Self::NoLoss,
        Self::NoSkips,
        Self::NoDuplicates,
        Self::InOrder,
        Self::NoReprocessing,
        Self::Available,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::NoLoss => "no_loss",
            Self::NoSkips => "no_skips",
            Self::NoDuplicates => "no_duplicates",
            Self::InOrder => "in_order",
            Self::NoReprocessing => "no_reprocessing",
            Self::Available => "available",
        }
    }

    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|guarantee| guarantee.name() == name)
    }

    /// The counts that must stay at zero. Availability is judged by what happens over time.
    pub(crate) fn counts(self) -> &'static [Count] {
        match self {
            Self::NoLoss => &[Count::Lost],
            Self::NoSkips => &[Count::Skipped],
            Self::NoDuplicates => &[Count::Duplicated],
            Self::InOrder => &[Count::Reordered, Count::OutOfOrder],
            Self::NoReprocessing => &[Count::Reprocessed],
            Self::Available => &[],
        }
    }

    /// Only consumers can break it.
    pub(crate) fn needs_consumer(self) -> bool {
        matches!(self, Self::NoSkips | Self::NoReprocessing)
    }
}
