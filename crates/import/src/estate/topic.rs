//! One topic of the estate.

use highwater_scenario::{BrokerId, Setting};

use super::Cluster;
use crate::Place;
use crate::facts::Section;
use crate::merge::{Given, Merged};

pub struct Topic {
    pub name: String,
    pub sections: Vec<Section>,
    pub partitions: Size,
    pub replicas: Size,
    /// Empty if no file says where its replicas are.
    pub placed: Vec<Placed>,
    pub merged: Merged,
}

pub struct Size {
    pub value: u32,
    /// Unset if no file gives it for this topic.
    pub given: Option<Given>,
}

impl Topic {
    /// Its name in a scenario, which takes only those that Kafka does.
    pub fn legal_name(&self) -> &str {
        if self.name == UNKNOWN_TOPIC { "unknown-topic" } else { &self.name }
    }

    pub fn can_be_created(&self, cluster: &Cluster) -> bool {
        self.partitions.value > 0 && (1..=cluster.brokers).contains(&self.replicas.value)
    }

    pub(super) fn min_isr(&self, cluster: &Cluster) -> Option<u32> {
        let mut owners = [&self.merged, &cluster.merged].into_iter();
        owners.find_map(|it| Some(it.number(Setting::MinInsyncReplicas)?.0))
    }
}

pub const UNKNOWN_TOPIC: &str = "(unknown)";

/// A partition whose replicas are known.
pub struct Placed {
    pub at: Place,
    pub index: u32,
    pub replicas: Vec<BrokerId>,
    /// The most of its replicas that are in one rack.
    pub(super) crowd: usize,
    /// No earlier partition lies on the same kinds of broker.
    pub(super) is_new: bool,
}
