//! One setting to change, and whose it is.

use crate::flow::ClientId;

/// A setting to change. The cluster's key may also be `brokers`, `controllers`, `kafka` or
/// `eligible_leader_replicas`, a topic's `replication.factor`, and a consumer's `commit` or `on_error`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct SettingChange {
    pub(super) party: SettingOwner,
    pub key: String,
    pub value: String,
}

/// Whose setting. An edit can move a topic in the estate's list, so it goes by its name.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SettingOwner {
    Cluster,
    Topic(String),
    Client(ClientId),
}

impl SettingChange {
    pub(super) fn new(party: SettingOwner, key: &str, value: &str) -> Self {
        Self { party, key: key.into(), value: value.into() }
    }

    /// Whether both are about one setting of one owner.
    pub fn has_same_target(&self, other: &Self) -> bool {
        (&self.party, &self.key) == (&other.party, &other.key)
    }
}
