//! What the controller keeps in memory about one broker. A new controller starts it afresh.

use highwater_scenario::Instant;

use crate::protocol::MetadataOffset;

#[derive(Clone, Copy)]
pub struct Session {
    pub last_heard: Instant,
    /// The metadata that the broker has seen.
    pub seen: Option<MetadataOffset>,
    /// In a controlled shutdown: the metadata that moved its leaderships.
    pub handed_over: Option<MetadataOffset>,
    /// The broker has stopped cleanly, and no successor may register before this time.
    pub lingers_until: Instant,
    /// Under ZooKeeper: the session is over, and the elections will be done at this time.
    pub failing_over: Option<Instant>,
}

impl Session {
    pub fn new(now: Instant) -> Self {
        Self {
            last_heard: now,
            seen: None,
            handed_over: None,
            lingers_until: Instant::ZERO,
            failing_over: None,
        }
    }
}
