//! Kafka releases, and how they differ, as named rules that are resolved once.

use std::fmt;
use std::str::FromStr;

use crate::Error;
use crate::error::{quote, refuse};
use crate::scenario::Cluster;

/// A release of Kafka, or a version of a client library.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Release {
    pub major: u8,
    pub minor: u8,
    /// Matters only for 3.0.0 and 3.1.0, which ignore the default of `enable.idempotence`.
    pub patch: Option<u8>,
}

/// What the simulation asks instead of comparing versions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rules {
    /// ZooKeeper sessions and its controller, not KRaft.
    pub zookeeper: bool,
    /// From 3.7: the high watermark stands still below min ISR, which is capped at the
    /// replication factor.
    pub strict_min_isr: bool,
    /// KIP-966: opt-in in 4.0, the default from 4.1.
    pub eligible_leader_replicas: bool,
    /// KRaft ignores `unclean.leader.election.enable` before 3.9.
    pub honours_unclean_setting: bool,
    /// From 4.0 the controller looks for lapsed sessions on a period, not at each deadline.
    pub periodic_session_check: bool,
    /// A broker that stops cleanly is fenced at once, yet cannot register again until its session
    /// has run out. Seen on 4.3 and not on 3.9, and taken to have come with 4.0's session checks.
    pub session_outlives_stop: bool,
    /// A broker gives up on a heartbeat after one interval, not after half a session.
    pub heartbeat_times_out_in_interval: bool,
    /// Under ZooKeeper, and under KRaft before 3.6, the controller starts a new leader epoch
    /// when it drops a follower from the ISR.
    pub shrink_bumps_leader_epoch: bool,
    /// From 3.7 a not-leader reply names the new leader (KIP-951).
    pub leader_hints: bool,
    /// From 3.6 a leader asks the coordinator before a transaction's first write (KIP-890).
    pub verifies_transactions: bool,
    /// From 4.0 every transaction has its own producer epoch (KIP-890).
    pub epoch_per_transaction: bool,
    /// From 4.0 the group coordinator appends a commit without checking min ISR, then waits.
    pub coordinator_appends_first: bool,
    /// Before 4.3 a reassignment ends only with every new replica in sync, not just those added.
    pub move_waits_for_every_replica: bool,
}

impl Release {
    pub const OLDEST: Self = Self::new(2, 7);
    pub const DEFAULT: Self = Self::new(4, 3);
    /// Every minor release that the catalogue covers, oldest first.
    pub const ALL: [Self; 17] = {
        let mut all = [Self::OLDEST; 17];
        let mut index = 0;
        while index < all.len() {
            all[index] = match index as u8 {
                place @ 0..2 => Self::new(2, 7 + place),
                place @ 2..12 => Self::new(3, place - 2),
                place => Self::new(4, place - 12),
            };
            index += 1;
        }
        all
    };

    pub const fn new(major: u8, minor: u8) -> Self {
        Self { major, minor, patch: None }
    }

    /// Reads `3.9` or `3.9.1`, whatever it is a release of.
    pub(crate) fn from_numbers(text: &str) -> Option<Self> {
        let parts: Vec<_> = text.trim_ascii().split('.').map(|part| part.parse().ok()).collect();
        match parts[..] {
            [Some(major), Some(minor)] => Some(Self::new(major, minor)),
            [Some(major), Some(minor), patch @ Some(_)] => Some(Self { major, minor, patch }),
            _ => None,
        }
    }

    /// Whether this is `major.minor` or later.
    pub fn is_at_least(self, major: u8, minor: u8) -> bool {
        (self.major, self.minor) >= (major, minor)
    }

    /// 3.0.0 and 3.1.0 document `enable.idempotence=true` and ignore it (KAFKA-13598).
    pub(crate) fn ignores_idempotence_default(self) -> bool {
        matches!(self, Self { major: 3, minor: 0 | 1, patch: Some(0) })
    }

    pub(crate) fn check(self) -> Result<Self, Error> {
        if Self::ALL.contains(&Self::new(self.major, self.minor)) {
            return Ok(self);
        }
        Err(Self::unknown(&self.to_string()))
    }

    fn unknown(text: &str) -> Error {
        let [oldest, .., newest] = Self::ALL;
        let remedy = format!("Name a release from \"{oldest}\" to \"{newest}\".");
        Error::new(format!("{} is not a Kafka release that Highwater knows", quote(text)), remedy)
    }
}

impl Default for Release {
    fn default() -> Self {
        Self::DEFAULT
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)?;
        self.patch.map_or(Ok(()), |patch| write!(f, ".{patch}"))
    }
}

impl FromStr for Release {
    type Err = Error;
    fn from_str(text: &str) -> Result<Self, Error> {
        Self::from_numbers(text).ok_or_else(|| Self::unknown(text))?.check()
    }
}

impl Cluster {
    pub fn uses_zookeeper(&self, release: Release) -> bool {
        self.zookeeper.unwrap_or(!release.is_at_least(3, 3))
    }
}

impl Rules {
    /// Fails if the release cannot run the way that the cluster asks.
    pub fn new(release: Release, cluster: &Cluster) -> Result<Self, Error> {
        release.check().map_err(|error| error.under("kafka"))?;
        let from = |major, minor| release.is_at_least(major, minor);
        let zookeeper = cluster.uses_zookeeper(release);
        let eligible_leader_replicas = cluster.eligible_leader_replicas.unwrap_or(from(4, 1));
        refuse(
            zookeeper && from(4, 0),
            "cluster.zookeeper",
            "Kafka 4.0 removed ZooKeeper",
            "Remove `zookeeper`, or name a release up to 3.9.",
        )?;
        refuse(
            !zookeeper && !from(2, 8),
            "cluster.zookeeper",
            "Kafka 2.7 has no KRaft mode",
            "Remove `zookeeper`, or name a later release.",
        )?;
        refuse(
            eligible_leader_replicas && !from(4, 0),
            "cluster.eligible_leader_replicas",
            "eligible leader replicas arrived in Kafka 4.0",
            "Remove `eligible_leader_replicas`, or name a later release.",
        )?;
        Ok(Self {
            zookeeper,
            strict_min_isr: from(3, 7),
            eligible_leader_replicas,
            honours_unclean_setting: zookeeper || from(3, 9),
            periodic_session_check: from(4, 0),
            session_outlives_stop: from(4, 0),
            heartbeat_times_out_in_interval: from(4, 0),
            shrink_bumps_leader_epoch: zookeeper || !from(3, 6),
            leader_hints: from(3, 7),
            verifies_transactions: from(3, 6),
            epoch_per_transaction: from(4, 0),
            coordinator_appends_first: from(4, 0),
            move_waits_for_every_replica: !from(4, 3),
        })
    }
}
