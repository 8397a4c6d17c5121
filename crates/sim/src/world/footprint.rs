//! An estimate of the memory that a world holds.

use super::{Process, World};
use crate::runtime::tally::{ALARM_BYTES, MESSAGE_BYTES};

/// In bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Footprint {
    /// The logs of the scenario's topics.
    pub logs: u64,
    /// The logs of commits, groups and transactions, which are never compacted.
    pub internal_logs: u64,
    /// What waits to be sent, delivered or served. Unlike the logs, a clone does not share it.
    pub queues: u64,
}

impl World {
    /// Takes time in proportion to the nodes and their connections.
    pub fn footprint(&self) -> Footprint {
        let missed: usize = self.hosts.iter().flat_map(|host| &host.frozen).map(Vec::len).sum();
        let entries = self.agenda.load() + self.thawed.len() + missed;
        let messages = self.network.load();
        let mut total = Footprint {
            logs: self.tally.record_bytes,
            internal_logs: self.tally.internal_bytes,
            queues: entries as u64 * ALARM_BYTES + messages as u64 * MESSAGE_BYTES,
        };
        for host in &self.hosts {
            match &host.process {
                Process::Controller(_) | Process::Broker(_) | Process::Voter => {}
                Process::Producer(producer) => total.queues += producer.queued_bytes(),
                Process::Consumer(consumer) => total.queues += consumer.queued_bytes(),
            }
        }
        total
    }
}
