//! The counts of records that a report holds.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Count {
    Sent,
    Acked,
    Failed,
    Unsettled,
    Lost,
    Stranded,
    Expired,
    Compacted,
    FailedButWritten,
    Duplicated,
    Reordered,
    Processed,
    Reprocessed,
    Skipped,
    BeforeStart,
    Phantom,
    OutOfOrder,
}

impl Count {
    pub const ALL: [Self; 17] = [
        Self::Sent,
        Self::Acked,
        Self::Failed,
        Self::Unsettled,
        Self::Lost,
        Self::Stranded,
        Self::Expired,
        Self::Compacted,
        Self::FailedButWritten,
        Self::Duplicated,
        Self::Reordered,
        Self::Processed,
        Self::Reprocessed,
        Self::Skipped,
        Self::BeforeStart,
        Self::Phantom,
        Self::OutOfOrder,
    ];

    /// The counts that break a delivery guarantee, gravest first.
    pub const HARMS: [Self; 9] = [
        Self::Lost,
        Self::Skipped,
        Self::Phantom,
        Self::Duplicated,
        Self::Reordered,
        Self::OutOfOrder,
        Self::Reprocessed,
        Self::FailedButWritten,
        Self::Stranded,
    ];

    /// Its name in the report.
    pub fn field(self) -> &'static str {
        match self {
            Self::Sent => "sent",
            Self::Acked => "acked",
            Self::Failed => "failed",
            Self::Unsettled => "unsettled",
            Self::Lost => "lost",
            Self::Stranded => "stranded",
            Self::Expired => "expired",
            Self::Compacted => "compacted",
            Self::FailedButWritten => "failed_but_written",
            Self::Duplicated => "duplicated",
            Self::Reordered => "reordered",
            Self::Processed => "processed",
            Self::Reprocessed => "reprocessed",
            Self::Skipped => "skipped",
            Self::BeforeStart => "before_start",
            Self::Phantom => "phantom",
            Self::OutOfOrder => "out_of_order",
        }
    }

    pub fn from_field(field: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|count| count.field() == field)
    }

    pub fn is_harm(self) -> bool {
        Self::HARMS.contains(&self)
    }

    /// Counted for each consumer group, not for the run.
    pub fn is_per_group(self) -> bool {
        self >= Self::Processed
    }
}
