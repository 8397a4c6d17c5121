//! All that an estate means for a check, without the places, to tell what an edit changed.

use std::collections::{BTreeMap, BTreeSet};

use highwater_scenario::Client;

use super::goals::{BROKERS, ELIGIBLE, KAFKA, REPLICAS};
use super::{SettingChange, SettingOwner};
use crate::Estate;
use crate::estate::Handler;
use crate::merge::{Given, Merged};

/// The number is a node's. The cluster's own values, which are those in force, have none.
type Key = (SettingOwner, Option<usize>, &'static str);

#[derive(Default)]
pub struct Snapshot {
    values: BTreeMap<Key, String>,
    caveats: usize,
    not_modelled: BTreeSet<String>,
}

impl Snapshot {
    pub fn of(estate: &Estate) -> Self {
        let mut it = Self { not_modelled: estate.not_modelled.clone(), ..Self::default() };
        let cluster = &estate.cluster;
        let shape = [
            (BROKERS, cluster.brokers.to_string()),
            (KAFKA, cluster.platform.release.to_string()),
            (ELIGIBLE, cluster.eligible_leader_replicas.to_string()),
            ("zookeeper", cluster.platform.zookeeper.to_string()),
        ];
        it.add(SettingOwner::Cluster, None, &cluster.merged, shape);
        for (index, node) in cluster.nodes.iter().enumerate() {
            let roles = format!("{:?}", (node.is_broker, node.is_controller));
            it.add(SettingOwner::Cluster, Some(index), &node.merged, [("roles", roles)]);
        }
        for topic in &estate.topics {
            let shape = [
                ("partitions", topic.partitions.value.to_string()),
                (REPLICAS, topic.replicas.given.as_ref().map(values).unwrap_or_default()),
            ];
            it.add(SettingOwner::Topic(topic.name.clone()), None, &topic.merged, shape);
        }
        for id in estate.client_ids() {
            let (client, name) = (estate.client(id), &estate.application(id).name);
            // A framework takes over the commits when auto-commit goes off. Other code must change.
            let commit = |it: &Handler| it.commit.filter(|_| it.framework.is_none());
            let handler = client.handler.as_ref().map(|it| (it.members, commit(it), it.on_error));
            let kind = format!("{:?}", (name, client.topics().collect::<Vec<_>>(), handler));
            let shape = [("kind", kind), ("library", client.library.name().into())];
            it.add(SettingOwner::Client(id), None, &client.merged, shape);
        }
        it
    }

    fn add<const N: usize>(
        &mut self,
        party: SettingOwner,
        node: Option<usize>,
        merged: &Merged,
        shape: [(&'static str, String); N],
    ) {
        let settings = merged.settings.iter().map(|(it, given)| (it.name(), values(given)));
        let all = settings.chain(shape).map(|(key, value)| ((party.clone(), node, key), value));
        self.values.extend(all);
        self.caveats += merged.caveats.len();
    }

    /// Whether `after` differs only in `goal`, and in other `goals` that share its line.
    pub fn leads_to(&self, after: &Self, goal: &SettingChange, goals: &[SettingChange]) -> bool {
        let is_wanted = |key @ (party, node, name): &Key| {
            let value = after.values.get(key);
            // Until the last node has the value, the nodes disagree.
            let is_under_way = (party, *name) == (&goal.party, &goal.key) && node.is_none();
            let is_met = |it: &SettingChange| {
                (&it.party, &*it.key, Some(&it.value)) == (party, *name, value)
            };
            self.values.get(key) == value
                || value.is_none() && self.is_supposed_producer(party, goals)
                || is_under_way
                || goal.key == KAFKA && *name == ELIGIBLE
                || goals.iter().any(is_met)
        };
        self.values.keys().chain(after.values.keys()).all(is_wanted)
            && after.caveats <= self.caveats
            && after.not_modelled == self.not_modelled
    }

    /// Files that give only the brokers' address may be for both kinds of client. A consumer's
    /// setting ends that doubt, and the default producer that then stands in is the same one.
    fn is_supposed_producer(&self, party: &SettingOwner, goals: &[SettingChange]) -> bool {
        let mut own = self.values.iter().filter(|(key, _)| key.0 == *party);
        matches!(party, SettingOwner::Client(id) if id.is_producer)
            && goals.iter().all(|goal| goal.party != *party)
            && own.all(|(key, value)| {
                key.2 == "kind" || key.2 == "library" && value == Client::Java.name()
            })
    }
}

/// Every value that may be the one in force.
fn values(given: &Given) -> String {
    let all = [given].into_iter().chain(&given.rivals);
    let all: BTreeSet<&str> = all.map(|it| it.value.as_deref().unwrap_or("?")).collect();
    Vec::from_iter(all).join(" or ")
}
