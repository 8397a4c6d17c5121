//! The promises that a check tries to break.

use highwater_audit::Count;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Guarantee {
    NoLoss,
    NoSkips,
    NoDuplicates,
    InOrder,
    NoReprocessing,
    /// While a handler throws, and afterwards.
    NoSkipsOnError,
    /// Each input of a pipeline has one output.
    ExactlyOnce,
    /// Writes and commits resume with any one broker down.
    Available,
    /// While any one broker crashes or stops.
    NoFailedWrites,
    SurvivesZoneOutage,
    SurvivesRollingRestart,
    SurvivesZoneOutageInRoll,
}

impl Guarantee {
    pub const ALL: [Self; 12] = [
        Self::NoLoss,
        Self::NoSkips,
        Self::NoDuplicates,
        Self::InOrder,
        Self::NoReprocessing,
        Self::NoSkipsOnError,
        Self::ExactlyOnce,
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
            Self::NoSkipsOnError => "no_skips_on_error",
            Self::ExactlyOnce => "exactly_once",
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

    /// It can be judged only where something says what the application does: how it handles an
    /// error, or what it writes for each record.
    pub fn needs_application(self) -> bool {
        matches!(self, Self::NoSkipsOnError | Self::ExactlyOnce)
    }

    pub fn needs_zones(self) -> bool {
        matches!(self, Self::SurvivesZoneOutage | Self::SurvivesZoneOutageInRoll)
    }

    /// Its verdict depends on the racks, the controllers, the storage and the replicas' places.
    pub fn depends_on_layout(self) -> bool {
        self >= Self::Available
    }

    /// The search of schedules of faults judges it.
    pub(crate) fn is_explored(self) -> bool {
        self < Self::Available && self != Self::NoSkipsOnError
    }

    /// The counts that can show it broken. The others are judged by what happens over time.
    pub(crate) fn counts(self) -> &'static [Count] {
        match self {
            Self::NoLoss => &[Count::Lost],
            Self::NoSkips | Self::NoSkipsOnError => &[Count::Skipped],
            Self::NoDuplicates => &[Count::Duplicated],
            Self::InOrder => &[Count::Reordered, Count::OutOfOrder],
            Self::NoReprocessing => &[Count::Reprocessed],
            Self::ExactlyOnce => &[
                Count::Duplicated,
                Count::Skipped,
                Count::Lost,
                Count::Phantom,
                Count::Failed,
                Count::Unsettled,
            ],
            _ => &[],
        }
    }

    /// Only consumers can break it.
    pub(crate) fn needs_consumer(self) -> bool {
        matches!(self, Self::NoSkips | Self::NoReprocessing | Self::NoSkipsOnError)
    }
}
