//! The cluster's metadata. The controller writes it; everyone else holds some older copy.

use std::rc::Rc;

use highwater_history::{LeaderEpoch, Leadership};
use highwater_scenario::{BrokerId, Config, Partition, Rules, Setting, TopicId};

use super::{BrokerSet, PartitionMap};

/// An offset in the metadata log.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct MetadataOffset(pub u64);

/// The version at which a broker process registered.
pub type BrokerEpoch = MetadataOffset;

#[derive(Clone)]
pub struct Image {
    pub version: MetadataOffset,
    pub config: Rc<Config>,
    /// By broker.
    pub brokers: Vec<Registration>,
    pub partitions: PartitionMap<PartitionState>,
    /// The replicas in order of preference. They seldom change, so most images share them.
    pub assignments: Rc<PartitionMap<Rc<[BrokerId]>>>,
    /// By topic; 0 while it does not exist.
    pub partition_counts: Vec<u16>,
}

#[derive(Clone, Copy, Default)]
pub struct Registration {
    pub epoch: BrokerEpoch,
    /// Tells one process of a broker from the next.
    pub incarnation: u32,
    pub fenced: bool,
    pub shutting_down: bool,
}

impl Registration {
    /// It may lead, and may join an ISR.
    pub fn is_active(&self) -> bool {
        !self.fenced && !self.shutting_down
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct PartitionState {
    /// The planned brokers, unless some were down when it was created or it has been reassigned.
    pub replicas: BrokerSet,
    /// During a reassignment: those of `replicas` that are new, and those that are to go.
    pub adding: BrokerSet,
    pub removing: BrokerSet,
    pub leader: Option<BrokerId>,
    pub leader_epoch: LeaderEpoch,
    /// Rises with every change, so that a leader cannot build on a state that it has not seen.
    pub partition_epoch: u32,
    pub isr: BrokerSet,
    pub elr: BrokerSet,
    /// With eligible leader replicas: who led when the ISR emptied.
    pub last_known_leader: Option<BrokerId>,
}

impl PartitionState {
    pub fn leadership(&self) -> Leadership {
        Leadership {
            leader: self.leader,
            leader_epoch: self.leader_epoch,
            isr: self.isr.iter().collect(),
            elr: self.elr.iter().collect(),
        }
    }
}

impl Image {
    pub fn brokers_where(&self, test: fn(&Registration) -> bool) -> BrokerSet {
        let brokers = (1..).map(BrokerId).zip(&self.brokers);
        brokers.filter(|(_, registration)| test(registration)).map(|(id, _)| id).collect()
    }

    pub fn leader(&self, partition: Partition) -> Option<BrokerId> {
        self.partitions.get(partition)?.leader
    }

    /// The replicas in order of preference.
    pub fn assignment(&self, partition: Partition) -> Vec<BrokerId> {
        self.assignments[partition].to_vec()
    }

    pub fn partitions_of(&self, topic: TopicId) -> impl Iterator<Item = Partition> + use<> {
        (0..self.partition_counts[topic.index()]).map(move |index| Partition { topic, index })
    }

    /// `min.insync.replicas` as it takes effect, on one broker or for the controller.
    pub fn min_isr(&self, rules: &Rules, partition: Partition, on: Option<BrokerId>) -> u64 {
        let settings = match on {
            Some(broker) => self.config.replica(partition.topic, broker),
            None => self.config.topic(partition.topic),
        };
        let configured = settings.number(Setting::MinInsyncReplicas);
        if rules.strict_min_isr {
            configured.min(self.partitions[partition].replicas.len())
        } else {
            configured
        }
    }
}
