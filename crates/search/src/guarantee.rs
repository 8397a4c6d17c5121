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
    /// While any one broker crashes or stops.
    NoFailedWrites,
    SurvivesZoneOutage,
    SurvivesRollingRestart,
    SurvivesZoneOutageInRoll,
}

impl Guarantee {
    pub const ALL: [Self; 10] = [
        Self::NoLoss,
        Self::NoSkips,
        Self::NoDuplicates,
        Self::InOrder,
        Self::NoReprocessing,
        Self::Available,
        Self::NoFailedWrites,
        Self::SurvivesZoneOutage,
        Self::SurvivesRollingRestart,
        Self::SurvivesZoneOutageInRoll,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::NoLoss => "no_loss",
            Self::NoSkips => "no_skips",
            Self::NoDuplicates => "no_duplicates",
            Self::InOrder => "in_order",
            Self::NoReprocessing => "no_reprocessing",
            Self::Available => "available",
            Self::NoFailedWrites => "no_failed_writes",
            Self::SurvivesZoneOutage => "survives_zone_outage",
            Self::SurvivesRollingRestart => "survives_rolling_restart",
            Self::SurvivesZoneOutageInRoll => "survives_zone_outage_in_roll",
        }
    }

    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|guarantee| guarantee.name() == name)
    }

    /// It is judged by a fixed set of runs, which also measure downtime, and not by a search.
    pub fn is_drill(self) -> bool {
        self > Self::Available
    }

    pub fn needs_zones(self) -> bool {
        matches!(self, Self::SurvivesZoneOutage | Self::SurvivesZoneOutageInRoll)
    }

    /// Its verdict depends on the racks, the controllers, the storage and the replicas' places.
    pub fn depends_on_layout(self) -> bool {
        self >= Self::Available
    }

    /// The counts that must stay at zero. The others are judged by what happens over time.
    pub(crate) fn counts(self) -> &'static [Count] {
        match self {
            Self::NoLoss => &[Count::Lost],
            Self::NoSkips => &[Count::Skipped],
            Self::NoDuplicates => &[Count::Duplicated],
            Self::InOrder => &[Count::Reordered, Count::OutOfOrder],
            Self::NoReprocessing => &[Count::Reprocessed],
            _ => &[],
        }
    }

    /// Only consumers can break it.
    pub(crate) fn needs_consumer(self) -> bool {
        matches!(self, Self::NoSkips | Self::NoReprocessing)
    }
}
