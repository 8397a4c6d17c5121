//! Each node's own settings, and whose value of a setting is the one that counts.

use std::collections::{BTreeMap, BTreeSet};

use highwater_scenario::catalogue::Scope;
use highwater_scenario::{Client, Setting};

use super::Builder;
use crate::choices::{self, UNSET};
use crate::facts::{ClusterFacts, Entry, Located, Precedence, Section};
use crate::merge::{Given, Merged};
use crate::{Error, Place};

/// Under KRaft only the controllers read these.
const CONTROLLERS_OWN: &[Setting] = &[
    Setting::AutoLeaderRebalanceEnable,
    Setting::BrokerSessionTimeoutMs,
    Setting::ControllerQuorumElectionTimeoutMs,
    Setting::ControllerQuorumFetchTimeoutMs,
    Setting::LeaderImbalanceCheckIntervalSeconds,
    Setting::UncleanLeaderElectionEnable,
    Setting::UncleanLeaderElectionIntervalMs,
];

/// A broker or a controller, or several that are set up alike.
pub struct Node {
    pub at: Place,
    /// Its own, without those that all nodes share.
    pub sections: Vec<Section>,
    pub is_broker: bool,
    pub is_controller: bool,
    pub merged: Merged,
}

impl Node {
    /// Its service's or its group's, or its file's path.
    pub fn name(&self) -> Option<&str> {
        self.sections.first()?.member.as_deref()
    }

    pub fn get(&self, key: &str) -> Option<&Entry> {
        self.sections.iter().rev().find_map(|section| set(section, key))
    }
}

pub fn set<'a>(section: &'a Section, key: &str) -> Option<&'a Entry> {
    section.get(key).filter(|entry| !matches!(entry.value.trim(), "" | "null"))
}

/// What brokers' own files say of the cluster: their ids, and ZooKeeper or KRaft.
pub fn note(sections: &[Section], facts: &mut ClusterFacts) {
    for section in sections {
        let roles = set(section, "process.roles");
        let timeout = set(section, "zookeeper.session.timeout.ms");
        let zookeeper = set(section, "zookeeper.connect")
            .or(timeout.filter(|_| !section.precedence.is_printed()));
        if let Some(entry) = roles.or(zookeeper) {
            facts.zookeeper.get_or_insert(Located { value: roles.is_none(), at: entry.at.clone() });
        }
        if section.is_controllers() {
            continue;
        }
        // Where brokers are their own controllers, the voters are brokers too.
        let voters = set(section, "controller.quorum.voters")
            .filter(|_| roles.is_some_and(|it| it.value.contains("controller")));
        for entry in
            [set(section, "node.id"), set(section, "broker.id"), voters].into_iter().flatten()
        {
            let ids = entry.value.split(',');
            let ids = ids.filter_map(|node| node.split('@').next()?.trim().parse::<u32>().ok());
            facts.broker_ids.extend(ids.map(|id| (id, entry.at.clone())));
        }
    }
    let controllers = sections.iter().filter(|it| it.is_controllers());
    for id in controllers.filter_map(|it| set(it, "node.id")?.value.trim().parse::<u32>().ok()) {
        facts.broker_ids.remove(&id);
    }
}

impl Builder<'_> {
    /// `shared` is what every node gets. With no file of a node's own, one node stands for all.
    pub(super) fn nodes(
        &mut self,
        own: Vec<Section>,
        shared: &[Section],
    ) -> Result<Vec<Node>, Error> {
        let mut by_name: BTreeMap<Option<String>, Vec<Section>> = BTreeMap::new();
        own.into_iter().for_each(|it| by_name.entry(it.member.clone()).or_default().push(it));
        if by_name.is_empty() {
            by_name.insert(None, Vec::new());
        }
        let node = |sections: Vec<Section>| {
            let all: Vec<&Section> = shared.iter().chain(&sections).collect();
            let merged = self.merger.merge(&all, Scope::Broker, self.platform)?;
            let roles = sections.iter().rev().find_map(|section| set(section, "process.roles"));
            let has = |role| {
                roles.is_none_or(|it| it.value.contains(role) || it.value.contains(['$', '{']))
            };
            let (is_broker, is_controller) = (has("broker"), has("controller"));
            let at = all.last().map(|section| section.at.clone()).unwrap_or_default();
            Ok(Node { at, sections, is_broker, is_controller, merged })
        };
        by_name.into_values().map(node).collect()
    }

    /// The settings in force. Where the nodes that read one disagree, each value is kept.
    pub(super) fn agreed(&mut self, nodes: &[Node], has_eligible_replicas: bool) -> Merged {
        let mut agreed = Merged::default();
        for node in nodes {
            node.merged.caveats.iter().for_each(|caveat| agreed.add_caveat(caveat.clone()));
        }
        let settings: BTreeSet<Setting> =
            nodes.iter().flat_map(|node| node.merged.settings.keys().copied()).collect();
        for setting in settings {
            // The controller stores its own value as a default for the cluster, which beats files.
            let is_stored = has_eligible_replicas && setting == Setting::MinInsyncReplicas;
            let is_controllers =
                !self.platform.zookeeper && (is_stored || CONTROLLERS_OWN.contains(&setting));
            let reads =
                |node: &&Node| if is_controllers { node.is_controller } else { node.is_broker };
            let mut readers: Vec<&Node> = nodes.iter().filter(reads).collect();
            let mut set_anywhere = nodes.iter().filter_map(|node| node.merged.get(setting));
            let Some(first) = set_anywhere.next() else { continue };
            let role = if is_controllers { "controllers" } else { "brokers" };
            if readers.is_empty() {
                readers = nodes.iter().collect();
                let why = format!(
                    "only the {role}' value counts, and they are taken to match {}",
                    first.at
                );
                agreed.presumed.insert(setting, why);
            }
            match self.value_among(&readers, setting) {
                Some(given) => drop(agreed.settings.insert(setting, given)),
                None if first.precedence == Precedence::Preset => {}
                None => {
                    let message = format!(
                        "Only the {role}' value of this counts, and they leave it at its default. Set it on them too."
                    );
                    self.merger.warnings.add(&first.at, &first.spelt, message);
                }
            }
        }
        agreed
    }

    fn value_among(&self, nodes: &[&Node], setting: Setting) -> Option<Given> {
        let mut values = nodes.iter().filter_map(|node| node.merged.get(setting).cloned());
        let mut given = values.next()?;
        values.for_each(|other| given.add_rival(other));
        if let Some(node) = nodes.iter().find(|node| node.merged.get(setting).is_none()) {
            given.add_rival(self.left_unset(setting, &given, &node.at));
        }
        Some(given)
    }

    /// What the node at `at` has in place of `given`.
    fn left_unset(&self, setting: Setting, given: &Given, at: &Place) -> Given {
        let entry = setting.entry(Client::Java);
        let default = entry.default_in(self.platform.release).map(|value| entry.format(value));
        let (value, at) = (default.or(Some(UNSET.into())), at.clone());
        Given { value, at, precedence: Precedence::Preset, rivals: Vec::new(), ..given.clone() }
    }

    /// Adds what was set on single brokers as they ran. The others keep what `merged` has.
    pub(super) fn add_dynamic(
        &mut self,
        sections: &[&Section],
        facts: &ClusterFacts,
        merged: &mut Merged,
    ) -> Result<(), Error> {
        let chosen = self.assumptions.answer(choices::BROKERS.0).and_then(|it| it.parse().ok());
        let counted = facts.pools.values().try_fold(0, |sum: u32, it| sum.checked_add(it.value?));
        let brokers = chosen.or(counted.filter(|it| *it > 0)).unwrap_or(USUAL_SIZE);
        let brokers = facts.broker_ids.len().max(brokers as usize);
        for (setting, mut given) in
            self.merger.merge(sections, Scope::Broker, self.platform)?.settings
        {
            let setters = sections.iter().filter(|it| set(it, setting.name()).is_some());
            if setters.map(|it| &it.member).collect::<BTreeSet<_>>().len() < brokers {
                let others = merged.settings.remove(&setting);
                given.add_rival(
                    others.unwrap_or_else(|| self.left_unset(setting, &given, &given.at)),
                );
            }
            merged.presumed.remove(&setting);
            merged.settings.insert(setting, given);
        }
        Ok(())
    }

    pub(super) fn check_ids(&mut self, nodes: &[Node], merged: &mut Merged) {
        let mut seen: BTreeMap<u32, &Place> = BTreeMap::new();
        for entry in nodes.iter().filter_map(|node| node.get("node.id").or(node.get("broker.id"))) {
            let Ok(id) = entry.value.trim().parse() else { continue };
            if let Some(other) = seen.insert(id, &entry.at) {
                let message = format!(
                    "Another node has the id {id} too ({other}), so only one of them can start. Give each its own, or check different clusters apart."
                );
                merged.add_caveat(self.cannot_start(&entry.at, &entry.spelt, &message));
            }
        }
    }
}

/// What is assumed of a cluster and of a topic's replicas, and Kafka's default for internal topics.
pub const USUAL_SIZE: u32 = 3;
