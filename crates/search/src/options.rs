//! What a check is asked to do.

use highwater_scenario::Span;

use crate::Guarantee;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options {
    /// The most faults in one schedule.
    pub faults: u8,
    /// The most of those that destroy data.
    pub destructive: u8,
    /// Changes the speed and nothing else. A browser has no threads, and uses a
    /// [`Share`](crate::Share) instead.
    pub threads: usize,
    /// The guarantees to check.
    pub guarantees: Vec<Guarantee>,
    /// Whether to look for fixes.
    pub fixes: bool,
    /// More downtime than this breaks a drill.
    pub max_outage: Option<Span>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            faults: 2,
            destructive: 1,
            threads: 1,
            guarantees: Guarantee::ALL.to_vec(),
            fixes: true,
            max_outage: None,
        }
    }
}
