//! What files say of where nodes run, which of them vote, and where replicas lie.

use std::collections::{BTreeMap, BTreeSet};

use super::Located;
use crate::Place;

/// Stands for a label's value that the files do not give, such as the name of a Helm release.
pub const ANY: &str = "*";

#[derive(Clone, Default)]
pub struct Layout {
    /// By the name of their pool, which is also that of their sections' `member`.
    pub groups: BTreeMap<String, Group>,
    /// Strimzi's template for the pools that have none.
    pub shared_pod: Option<Pod>,
    /// The label of a Kubernetes node from which each broker gets its `broker.rack`.
    pub rack_label: Option<Located<String>>,
    /// Every broker of a running cluster, with its rack if it has one.
    pub listed: BTreeMap<u32, Located<Option<String>>>,
    /// The voters of a running quorum.
    pub voters: Option<Located<BTreeSet<u32>>>,
    /// The partitions of Kafka's internal topics.
    pub internal: Vec<Partition>,
}

/// Nodes that are set up alike.
#[derive(Clone, Default)]
pub struct Group {
    pub at: Place,
    /// Unset where a variable gives it.
    pub size: Option<u32>,
    pub is_broker: bool,
    /// They are KRaft's controllers or ZooKeeper's servers.
    pub votes: bool,
    pub ids: Vec<u32>,
    /// The id of the first, where they are numbered in order.
    pub first_id: Option<u32>,
    /// Set where the format gives it apart from the nodes' settings.
    pub rack: Option<Located<String>>,
    /// Those of its pods, beside any that its template adds.
    pub labels: BTreeMap<String, String>,
    pub pod: Option<Pod>,
    pub storage: Option<Located<Storage>>,
}

/// In the order of how much they lose.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Storage {
    Persistent,
    /// In a Compose container, with no volume of its own.
    Container,
    /// Some of a node's log directories go with its pod.
    PartlyEphemeral,
    Ephemeral,
}

/// What the scheduler must obey when it puts a pod in a zone. Its preferences are left out.
#[derive(Clone, Default)]
pub struct Pod {
    pub labels: BTreeMap<String, String>,
    /// The only zones that it may run in.
    pub zones: Option<Located<Vec<String>>>,
    pub spreads: Vec<Spread>,
}

/// A rule that keeps the pods that it selects evenly over the zones.
#[derive(Clone)]
pub struct Spread {
    pub at: Place,
    /// The fewest zones. `u32::MAX` puts each pod in one of its own.
    pub zones: Option<u32>,
    /// Each label, with the values that it may have. With none, it has the pod's own.
    pub selector: Vec<(String, Vec<String>)>,
}

/// A line of `kafka-topics --describe`.
#[derive(Clone)]
pub struct Partition {
    pub at: Place,
    pub index: u32,
    /// By the user's ids. During a reassignment, those that it will end with.
    pub replicas: Vec<u32>,
}

impl Layout {
    pub fn absorb(&mut self, new: Self) {
        for (name, mut group) in new.groups {
            if let Some(known) = self.groups.remove(&name) {
                group.size = group.size.filter(|_| group.size == known.size);
                group.storage =
                    group.storage.into_iter().chain(known.storage).max_by_key(|it| it.value);
            }
            self.groups.insert(name, group);
        }
        self.shared_pod = new.shared_pod.or(self.shared_pod.take());
        self.rack_label = new.rack_label.or(self.rack_label.take());
        self.listed.extend(new.listed);
        self.voters = new.voters.or(self.voters.take());
        self.internal.extend(new.internal);
    }
}

/// Whether a label of Kubernetes' nodes names their zone.
pub fn is_zone_label(label: &str) -> bool {
    label.to_ascii_lowercase().contains("zone")
}

pub fn labels(pairs: &[(&str, &str)]) -> BTreeMap<String, String> {
    pairs.iter().map(|(key, value)| (key.to_string(), value.to_string())).collect()
}
