//! The `[cluster]` table.

use super::Overrides;
use crate::Span;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cluster {
    pub brokers: u16,
    /// By broker; empty when the cluster has no racks.
    pub racks: Vec<String>,
    /// The voters of the quorum, or ZooKeeper's servers. Unset: one, in no rack.
    pub controllers: Option<u16>,
    /// Controller N runs in the process of broker N.
    pub combined: bool,
    /// By controller. Empty: the brokers' racks in turn, if `controllers` is given.
    pub controller_racks: Vec<String>,
    /// A broker that a `roll` replaces comes back with an empty disk.
    pub ephemeral: bool,
    /// One way, between any two nodes.
    pub latency: Span,
    /// Added, one way, between brokers in different racks.
    pub rack_latency: Span,
    /// How long an unsynced write stays only in the page cache.
    pub writeback: Span,
    pub timing: Timing,
    /// Unset: ZooKeeper before 3.3, KRaft from then on.
    pub zookeeper: Option<bool>,
    /// Unset: on from 4.1.
    pub eligible_leader_replicas: Option<bool>,
    pub config: Overrides,
}

/// How long nodes take over their own work, such as handling a request or syncing a disk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Timing {
    /// As long as on real Kafka, drawn by the seed.
    Measured,
    Instant,
}

impl Default for Cluster {
    fn default() -> Self {
        Self {
            brokers: 3,
            racks: Vec::new(),
            controllers: None,
            combined: false,
            controller_racks: Vec::new(),
            ephemeral: false,
            latency: Span::millis(2),
            rack_latency: Span::ZERO,
            writeback: Span::seconds(30),
            timing: Timing::Measured,
            zookeeper: None,
            eligible_leader_replicas: None,
            config: Overrides::default(),
        }
    }
}
