//! The cluster's processes one by one: the id of each, its roles, and the rack that it is given.

use std::collections::{BTreeMap, BTreeSet};

use super::nodes::{Node, set};
use crate::facts::{ClusterFacts, Entry, Located, Section};

/// Twice as many as the most brokers that can be assumed.
const MOST: usize = 20_000;

/// A broker, a controller, one that is both, or a server of ZooKeeper.
#[derive(Clone, Default)]
pub struct NodeProcess {
    pub id: Option<u32>,
    /// The files have a node with this id, but do not say that it is in this group.
    pub id_is_guessed: bool,
    pub is_broker: bool,
    pub votes: bool,
    /// As written, so it may be a variable.
    pub rack: Option<Located<String>>,
    /// Its group's name, and how many of that group come before it.
    pub group: Option<(String, u32)>,
}

/// Where the files give nodes' settings.
#[derive(Clone, Copy)]
pub struct NodeSettings<'a> {
    pub facts: &'a ClusterFacts,
    pub nodes: &'a [Node],
    /// What all nodes share, and what running ones printed.
    pub shared: &'a [Section],
}

fn stated(entry: &Entry) -> Located<String> {
    Located { value: entry.value.trim().into(), at: entry.at.clone() }
}

fn id<'a>(get: impl Fn(&str) -> Option<&'a Entry>) -> Option<u32> {
    ["node.id", "broker.id"].into_iter().find_map(|key| get(key)?.value.trim().parse().ok())
}

impl<'a> NodeSettings<'a> {
    /// Each value that a node has for the key.
    pub fn all(self, key: &'a str) -> impl Iterator<Item = &'a Entry> {
        let shared = self.shared.iter().filter_map(move |it| set(it, key));
        self.nodes.iter().filter_map(move |it| it.get(key)).chain(shared)
    }

    /// The ids of KRaft's voters. Of lists that disagree, the shortest counts.
    pub fn voters(self) -> Option<Located<BTreeSet<u32>>> {
        let ids = |entry: &Entry| {
            let voters = entry.value.trim().trim_matches(['"', '\'', ',', '[', ']']).split(',');
            let ids = voters.map(|it| it.split_once('@')?.0.trim().parse().ok());
            Some(Located { value: ids.collect::<Option<BTreeSet<_>>>()?, at: entry.at.clone() })
        };
        let written = self.all("controller.quorum.voters").filter_map(ids);
        self.facts.layout.voters.clone().or(written.min_by_key(|it| it.value.len()))
    }

    /// Whether a voter that no file shows as a broker is known not to be one.
    pub fn show_all_roles(self) -> bool {
        let ClusterFacts { pools, layout, .. } = self.facts;
        !pools.is_empty() || !layout.listed.is_empty() || self.nodes.iter().any(|it| !it.is_broker)
    }

    /// Exactly `brokers` of them are brokers. They are in the order of their ids.
    pub fn processes(self, brokers: u32, voters: Option<&BTreeSet<u32>>) -> Vec<NodeProcess> {
        let mut processes = self.of_groups(brokers);
        self.add_files(&mut processes);
        self.add_ids(&mut processes, voters);
        let mut racks: BTreeMap<u32, Option<Located<String>>> = BTreeMap::new();
        for node in self.nodes {
            let rack = node.get("broker.rack").map(|it| Some(stated(it)));
            racks.extend(id(|key| node.get(key)).zip(rack));
        }
        for section in self.shared.iter().filter(|it| it.precedence.is_printed()) {
            let rack = section.get("broker.rack").map(|_| set(section, "broker.rack").map(stated));
            racks.extend(id(|key| set(section, key)).zip(rack));
        }
        for (id, Located { value, at }) in &self.facts.layout.listed {
            racks.insert(*id, value.clone().map(|value| Located { value, at: at.clone() }));
        }
        for process in &mut processes {
            if let Some(rack) = process.id.and_then(|id| racks.get(&id)) {
                process.rack = rack.clone();
            }
        }
        // Where fewer brokers are chosen than the files have, the voters stay.
        processes.sort_by_key(|it| (!it.votes, it.group.is_none(), it.id.is_none(), it.id));
        let mut missing = brokers;
        for process in processes.iter_mut().filter(|it| it.is_broker) {
            process.is_broker = missing > 0;
            missing = missing.saturating_sub(1);
        }
        processes.retain(|it| it.is_broker || it.votes);
        processes.extend(
            (0..missing).map(|_| NodeProcess { is_broker: true, ..NodeProcess::default() }),
        );
        processes.sort_by_key(|it| (it.id.is_none(), it.id));
        processes
    }

    fn of_groups(self, brokers: u32) -> Vec<NodeProcess> {
        let groups = &self.facts.layout.groups;
        let by_name: BTreeMap<&str, &Node> =
            self.nodes.iter().filter_map(|it| Some((it.name()?, it))).collect();
        let has_one_pool = groups.values().filter(|it| it.is_broker).count() == 1;
        let mut processes = Vec::new();
        for (name, group) in groups {
            // The settings that all nodes share are a group's own only if it is the whole cluster.
            let shared = self.shared.iter().rev().filter(|it| !it.precedence.is_printed());
            let get = |key: &str| match by_name.get(name.as_str()) {
                Some(node) => node.get(key),
                None if name.is_empty() => shared.clone().find_map(|it| set(it, key)),
                None => None,
            };
            let (own_id, rack) = (id(get), group.rack.clone().or(get("broker.rack").map(stated)));
            let grows = has_one_pool && group.is_broker && group.pod.is_some();
            let size = if grows { Some(brokers) } else { group.size };
            let process = |rank: u32| NodeProcess {
                id: (group.ids.get(rank as usize).copied())
                    .or(group.first_id.and_then(|it| it.checked_add(rank)))
                    .or(own_id.filter(|_| size == Some(1))),
                id_is_guessed: false,
                is_broker: group.is_broker,
                votes: group.votes && group.size.is_none_or(|size| rank < size),
                rack: rack.clone(),
                group: Some((name.clone(), rank)),
            };
            let room = MOST - processes.len();
            processes.extend((0..size.unwrap_or(1)).take(room).map(process));
        }
        processes
    }

    /// Adds the nodes that have a file of their own, unless a group already counts them.
    fn add_files(self, processes: &mut Vec<NodeProcess>) {
        let groups = &self.facts.layout.groups;
        let (has_brokers, has_voters) =
            (processes.iter().any(|it| it.is_broker), processes.iter().any(|it| it.votes));
        let mut ids: BTreeSet<u32> = processes.iter().filter_map(|it| it.id).collect();
        for node in
            self.nodes.iter().filter(|it| it.name().is_some_and(|n| !groups.contains_key(n)))
        {
            let id = id(|key| node.get(key));
            let is_counted = if node.is_broker { has_brokers } else { has_voters };
            if !is_counted && id.is_none_or(|id| ids.insert(id)) {
                processes.push(NodeProcess {
                    id,
                    is_broker: node.is_broker,
                    votes: node
                        .get("process.roles")
                        .is_some_and(|it| it.value.contains("controller")),
                    rack: node.get("broker.rack").map(stated),
                    ..NodeProcess::default()
                });
            }
        }
    }

    /// Gives each id that the files mention to a node that has none, or else to a new one.
    fn add_ids(self, processes: &mut Vec<NodeProcess>, voters: Option<&BTreeSet<u32>>) {
        let taken: BTreeSet<u32> = processes.iter().filter_map(|it| it.id).collect();
        let brokers = &self.facts.broker_ids;
        // By whether they are brokers and whether they vote, with the first on top.
        let mut free: BTreeMap<(bool, bool), Vec<usize>> = BTreeMap::new();
        for (index, process) in processes.iter().enumerate().rev().filter(|it| it.1.id.is_none()) {
            free.entry((process.is_broker, process.votes)).or_default().push(index);
        }
        let all: BTreeSet<u32> =
            brokers.keys().chain(voters.into_iter().flatten()).copied().collect();
        for &id in all.difference(&taken).take(MOST) {
            let is_broker = brokers.contains_key(&id);
            let roles = match (is_broker, voters.is_none_or(|it| it.contains(&id))) {
                (true, true) => [(true, true), (true, false)],
                (true, false) => [(true, false), (true, true)],
                (false, _) => [(false, true), (true, true)],
            };
            match roles.iter().find_map(|it| free.get_mut(it)?.pop()) {
                Some(index) => {
                    (processes[index].id, processes[index].id_is_guessed) = (Some(id), true)
                }
                None => processes.push(NodeProcess {
                    id: Some(id),
                    is_broker,
                    ..NodeProcess::default()
                }),
            }
        }
        for process in processes {
            if let Some(voters) = voters {
                process.votes = process.id.is_some_and(|id| voters.contains(&id));
            }
        }
    }
}
