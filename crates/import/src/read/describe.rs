//! What `kafka-topics`, `kafka-configs` and `kafka-features` describe, in old and new releases.

use std::collections::{BTreeMap, BTreeSet};

use super::{Part, Reader, version};
use crate::facts::layout::Partition;
use crate::facts::{Audience, Entry, Located, Precedence, Section, is_topic_name};
use crate::syntax::Syntax;
use crate::{Place, caveats};

/// The word after `label`, which older releases follow with no space.
fn field<'a>(line: &'a str, label: &str) -> Option<&'a str> {
    line.split_once(label)?.1.split_whitespace().next()
}

/// A line of `kafka-features describe`: the feature and the level in force.
fn feature(line: &str) -> Option<(&str, &str)> {
    field(line, "Feature:").zip(field(line, "FinalizedVersionLevel:"))
}

/// `a=1,b=x,y,c=2`: a piece without `=` goes on the list before it.
fn pairs(list: &str, at: &Place) -> Vec<Entry> {
    let mut entries: Vec<Entry> = Vec::new();
    for piece in list.split(',').map(str::trim) {
        match (piece.split_once('='), entries.last_mut()) {
            (Some((key, value)), _) => entries.push(Entry::new(key, value, at.clone())),
            (None, Some(last)) => last.value.extend([",", piece]),
            (None, None) => {}
        }
    }
    entries
}

/// A line under a heading of `kafka-configs`.
fn listed(line: &str, at: Place) -> Option<Entry> {
    let (key, value) = line.split_once("sensitive=")?.0.trim().split_once('=')?;
    Some(Entry::new(key, value, at))
}

fn ids(line: &str, label: &str) -> Vec<u32> {
    let mut ids = Vec::new();
    // People and some tools put a space after each comma.
    for word in line.split_once(label).unwrap_or_default().1.split_whitespace() {
        ids.extend(word.split(',').filter_map(|id| id.parse::<u32>().ok()));
        if !word.ends_with(',') {
            break;
        }
    }
    ids
}

/// What can be wrong with a partition now.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum PartitionProblem {
    Offline,
    UnderReplicated,
    Moving,
}

impl PartitionProblem {
    fn of(line: &str) -> impl Iterator<Item = Self> {
        let (adding, removing) = (ids(line, "Adding Replicas:"), ids(line, "Removing Replicas:"));
        // As in Kafka's own count, a replica that is being added is not missed.
        let due = ids(line, "Replicas:").len().saturating_sub(adding.len());
        let state = match in_sync(line) {
            Some(0) => Some(Self::Offline),
            count => count.filter(|it| (*it as usize) < due).map(|_| Self::UnderReplicated),
        };
        state.into_iter().chain((adding.len() + removing.len() > 0).then_some(Self::Moving))
    }

    fn message(self, topic: &str, partitions: &[(u32, Place)]) -> String {
        let topic = if is_topic_name(topic) { topic } else { "this topic" };
        let first: Vec<String> = partitions.iter().take(5).map(|it| it.0.to_string()).collect();
        let subject = match (first.join(", "), partitions.len()) {
            (first, 1) => format!("Partition {first} of {topic} is"),
            (first, ..=5) => format!("Partitions {first} of {topic} are"),
            (first, all) => format!("Partitions {first} and {} more of {topic} are", all - 5),
        };
        let rest = match self {
            Self::Offline => {
                "offline already, with no leader. Bring back a replica that was in sync."
            }
            Self::UnderReplicated => {
                "under-replicated already. A simulation starts with every replica in sync, so the real cluster can take less than a verdict says. Let the replicas catch up before you stop a broker."
            }
            Self::Moving => {
                "in the middle of a reassignment. A simulation starts from the replicas that the move will end with, so let it finish before you rely on a verdict."
            }
        };
        format!("{subject} {rest}")
    }
}

/// How many replicas of a partition are in sync. With no leader, none is.
fn in_sync(line: &str) -> Option<u32> {
    if matches!(field(line, "Leader:"), Some("none" | "-1")) {
        return Some(0);
    }
    Some(ids(line, "Isr:").len() as u32).filter(|count| *count > 0)
}

/// A topic as `kafka-topics` prints it.
#[derive(Default)]
struct Described {
    at: Place,
    partitions: Option<Located<u32>>,
    replicas: Option<Located<u32>>,
    in_sync: Option<Located<u32>>,
    entries: Vec<Entry>,
    is_exhaustive: bool,
    placed: BTreeMap<u32, Partition>,
    troubles: BTreeMap<PartitionProblem, Vec<(u32, Place)>>,
}

impl Described {
    fn heading(line: &str, at: Place) -> Self {
        let count =
            |label| Some(Located { value: field(line, label)?.parse().ok()?, at: at.clone() });
        let configs = line.split_once("Configs:").map_or("", |(_, configs)| configs);
        let configs = configs.split("MarkedForDeletion").next().unwrap_or_default();
        let (partitions, replicas) = (count("PartitionCount:"), count("ReplicationFactor:"));
        // Older layouts, which have no id, may hold only the topic's own settings.
        let is_exhaustive = line.contains("TopicId:") && line.contains("Configs:");
        let entries = pairs(configs, &at);
        Self { partitions, replicas, entries, at, is_exhaustive, ..Self::default() }
    }
}

impl Reader<'_> {
    /// Reads the lines that the tools printed, and returns the text with those lines blank.
    pub(super) fn describe(&mut self, part: Part) -> String {
        let mut rest = String::new();
        let mut section = Some(live(Audience::Unknown));
        let mut broker: Option<String> = None;
        let mut topics: BTreeMap<&str, Described> = BTreeMap::new();
        for (index, line) in part.text.lines().enumerate() {
            let at = part.place(index);
            if let Some(name) = field(line, "Topic:").filter(|_| line.contains("PartitionCount:")) {
                topics.insert(name, Described::heading(line, at));
            } else if let Some(name) = field(line, "Topic:").filter(|_| line.contains("Replicas:"))
            {
                let topic = topics
                    .entry(name)
                    .or_insert_with(|| Described { at: at.clone(), ..Described::default() });
                self.partition(line, at, topic);
            } else if let Some((feature, level)) = feature(line) {
                self.feature(feature, level, line, at);
            } else if let Some((kind, subject, inline)) = heading(line) {
                let mut next = self.configs_heading(kind, subject, &at);
                // `--all` also lists what the broker has in common with the others.
                broker = next
                    .as_mut()
                    .and_then(|it| it.member.take_if(|_| line.contains("All configs")));
                if let Some(done) = std::mem::replace(&mut section, next) {
                    self.facts.add(done);
                }
                section.iter_mut().for_each(|section| section.entries = pairs(inline, &at));
            } else if let Some(entry) = listed(line, at) {
                match broker.as_ref().filter(|_| line.contains("DYNAMIC_BROKER_CONFIG:")) {
                    Some(id) => self.facts.add(Section {
                        entries: vec![entry],
                        ..live(Audience::Broker).of_member(id)
                    }),
                    None => section.iter_mut().for_each(|it| it.entries.push(entry.clone())),
                }
            } else {
                rest += line;
            }
            rest.push('\n');
        }
        if let Some(done) = section {
            self.facts.add(done);
        }
        for (name, described) in topics {
            for (trouble, partitions) in &described.troubles {
                self.facts.warnings.add(&partitions[0].1, "", trouble.message(name, partitions));
            }
            if matches!(name, "__consumer_offsets" | "__transaction_state") {
                self.internal_outage(&described);
                self.facts.cluster.layout.internal.extend(described.placed.values().cloned());
            }
            let topic = self.facts.topic(name, &described.at, Precedence::Live, Syntax::Commands);
            let entry = |it: Located<u32>| Entry::new("", &it.value.to_string(), it.at);
            (topic.partitions, topic.replicas) =
                (described.partitions.map(entry), described.replicas.map(entry));
            (topic.entries, topic.is_exhaustive) = (described.entries, described.is_exhaustive);
            topic.in_sync = described.in_sync;
            topic.placed = described.placed.into_values().collect();
        }
        rest
    }

    fn feature(&mut self, name: &str, level: &str, line: &str, at: Place) {
        let cluster = &mut self.facts.cluster;
        match name {
            "eligible.leader.replicas.version" => {
                cluster.eligible_leader_replicas = Some(Located { value: level != "0", at });
            }
            // After an upgrade the level in force lags behind the release that is running.
            "metadata.version" => {
                if let Some(value) = field(line, "SupportedMaxVersion:").and_then(version::parse) {
                    cluster.note_release(Located { value, at });
                }
            }
            _ => {}
        }
    }

    /// The clients of every topic depend on an internal one.
    fn internal_outage(&mut self, topic: &Described) {
        let least = topic.entries.iter().find(|it| it.key == "min.insync.replicas");
        let least = least.and_then(|it| it.value.parse().ok()).unwrap_or(1);
        let replicas = topic.replicas.as_ref().map_or(1, |it| it.value);
        let (least, Some(in_sync)) = (least.min(replicas), &topic.in_sync) else { return };
        let outage = caveats::outage(in_sync, least);
        if let Some(it) = outage.or_else(|| caveats::under_replication(in_sync, least, replicas)) {
            self.facts.doubt_cluster(it.kind, &it.at, "", &it.message);
        }
    }

    /// Names brokers, and is all that there is of a topic under `--under-replicated-partitions`.
    fn partition(&mut self, line: &str, at: Place, topic: &mut Described) {
        let (all, removing) = (ids(line, "Replicas:"), ids(line, "Removing Replicas:"));
        let removing = BTreeSet::from_iter(removing);
        let replicas: Vec<u32> = all.iter().copied().filter(|id| !removing.contains(id)).collect();
        if replicas.is_empty() {
            return;
        }
        let index = field(line, "Partition:").and_then(|it| it.parse::<u32>().ok()).unwrap_or(0);
        for trouble in PartitionProblem::of(line) {
            topic.troubles.entry(trouble).or_default().push((index, at.clone()));
        }
        if let Some(value) = in_sync(line)
            && topic.in_sync.as_ref().is_none_or(|it| value < it.value)
        {
            topic.in_sync = Some(Located { value, at: at.clone() });
        }
        // The heading counts only the first partition's replicas.
        let own = Located { value: replicas.len() as u32, at: at.clone() };
        let least = topic.replicas.get_or_insert(own.clone());
        if own.value < least.value {
            *least = own;
            let message = "This partition has fewer replicas than others of its topic, and the topic is simulated with this many. Reassign it.";
            self.facts.warnings.add(&at, "", message);
        }
        for id in all {
            self.facts.cluster.broker_ids.entry(id).or_insert_with(|| at.clone());
        }
        topic.placed.insert(index, Partition { at: at.clone(), index, replicas });
        let count = topic.partitions.get_or_insert(Located { value: 1, at });
        count.value = count.value.max(index.saturating_add(1));
    }

    /// The section that a heading opens; nothing for users' and clients' quotas.
    fn configs_heading(&mut self, kind: &str, subject: &str, at: &Place) -> Option<Section> {
        let subject = subject.trim_matches(['\'', '"']);
        match kind {
            "topic" | "topics" => {
                let topic = self.facts.topic(subject, at, Precedence::Live, Syntax::Commands);
                Some(live(topic.audience.clone()))
            }
            "broker" | "brokers" => Some(match subject.parse::<u32>() {
                Ok(id) => {
                    self.facts.cluster.broker_ids.entry(id).or_insert_with(|| at.clone());
                    live(Audience::Broker).of_member(&id.to_string())
                }
                Err(_) => Section { precedence: Precedence::ClusterWide, ..live(Audience::Broker) },
            }),
            _ => None,
        }
    }
}

fn live(audience: Audience) -> Section {
    Section::new(audience, Precedence::Live, Syntax::Commands, Vec::new())
}

/// `Dynamic configs for topic orders are:` or `Configs for topic 'orders' are a=1,b=2`, as the
/// kind of entity, its name and the settings on the same line.
fn heading(line: &str) -> Option<(&str, &str, &str)> {
    let (start, rest) = line.trim_start().split_once("onfigs for ")?;
    let starts = ["C", "All c", "Dynamic c", "Default c"];
    let (entity, inline) = rest.split_once(" are").filter(|_| starts.contains(&start))?;
    let (kind, subject) = entity.split_once([' ', ':']).unwrap_or((entity, ""));
    Some((kind, subject, inline.trim_start_matches(':')))
}
