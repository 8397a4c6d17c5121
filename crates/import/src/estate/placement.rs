//! Where a topic's replicas really are, and which of its partitions a scenario needs to show that.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::topic::Placed;
use super::topology::{MOST_BROKERS, Topology};
use super::{Builder, Topic};
use crate::facts::layout::Partition;
use crate::merge::Merged;
use crate::scenario::MOST_PARTITIONS;
use crate::{Caveat, CaveatKind, Place, choices};

impl Topology {
    fn crowd(&self, partition: &Partition) -> usize {
        let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
        let racks = partition.replicas.iter().filter_map(|id| self.broker(*id)?.kind().0);
        racks.for_each(|rack| *counts.entry(rack).or_default() += 1);
        counts.into_values().max().unwrap_or(0)
    }

    /// Doubts the first of these partitions that lies worse than Kafka itself would place it.
    pub(super) fn doubt_crowded<'a>(
        &self,
        partitions: impl IntoIterator<Item = &'a Partition>,
        why: &str,
        merged: &mut Merged,
    ) {
        let mut shares = BTreeMap::new();
        let is_crowded = |it: &&Partition| {
            let width = it.replicas.len();
            self.crowd(it) > *shares.entry(width).or_insert_with(|| self.fair_share(width))
        };
        if let Some(partition) = partitions.into_iter().find(is_crowded) {
            let message = format!(
                "This partition has {} of its {} replicas in one rack, and {why}. Reassign it.",
                self.crowd(partition),
                partition.replicas.len()
            );
            merged.add_caveat(Caveat::new(CaveatKind::Zones, &partition.at, message));
        }
    }
}

impl Builder<'_> {
    /// Gives the topic the placement that the last description of it shows.
    pub(super) fn place(&mut self, topic: &mut Topic, topology: &Topology) {
        let Some(section) = topic.sections.iter().rfind(|it| !it.placed.is_empty()) else { return };
        let width = topic.replicas.value as usize;
        let listed = section.placed.iter().filter(|it| it.index < topic.partitions.value);
        let (fitting, others): (Vec<_>, Vec<_>) = listed.partition(|it| it.replicas.len() == width);
        // With another replication factor, Kafka places the replicas anew.
        if fitting.is_empty() || width > MOST_BROKERS {
            return;
        }
        let has_racks = topology.brokers.iter().any(|it| it.rack.is_some());
        let mut doubt = |at: &Place, message: &str| {
            if has_racks {
                topic.merged.add_caveat(Caveat::new(CaveatKind::Zones, at, message));
            }
        };
        let (mut placed, mut seen) = (Vec::new(), BTreeSet::new());
        for partition in &fitting {
            let Some(replicas) = topology.numbers(&partition.replicas) else {
                let message = "These replicas are not different brokers of the cluster that is checked, so this topic's are placed as Kafka would place them. Describe the topic on that cluster.";
                if !self.assumptions.is_answered(choices::BROKERS.0) {
                    self.merger.warnings.add(&partition.at, "", message);
                }
                return doubt(&partition.at, message);
            };
            let mut kinds: Vec<_> =
                replicas.iter().map(|it| topology.brokers[it.index()].kind()).collect();
            kinds.sort();
            let (at, index, crowd) =
                (partition.at.clone(), partition.index, topology.crowd(partition));
            placed.push(Placed { at, index, replicas, crowd, is_new: seen.insert(kinds) });
        }
        let (known, all) = (fitting.len() + others.len(), topic.partitions.value);
        if known < all as usize {
            doubt(
                &section.at,
                &format!(
                    "Only {known} of this topic's {all} partitions are described, and another may lie worse. Give the whole output of kafka-topics --describe."
                ),
            );
        }
        let why = "only the topic's least replicated partitions are simulated";
        topology.doubt_crowded(others, why, &mut topic.merged);
        topic.placed = placed;
    }
}

impl Topic {
    /// The partitions to simulate, if their replicas are known. Every way in which one lies is among
    /// them. They keep their numbers if that takes no more than `most`; else the worst come first.
    pub fn kept(&self, most: usize) -> Vec<&Placed> {
        let last = self.placed.iter().rposition(|it| it.is_new).map_or(0, |it| it + 1);
        if last <= most {
            return self.placed.iter().take(last.max(MOST_PARTITIONS as usize)).collect();
        }
        let mut kept: Vec<&Placed> = self.placed.iter().filter(|it| it.is_new).collect();
        kept.sort_by_key(|it| Reverse(it.crowd));
        kept.truncate(most);
        kept
    }

    /// Says which real partitions the simulated ones are, if their numbers differ.
    pub fn renumbering(&self, most: usize) -> Option<String> {
        let kept = self.kept(most);
        let is_same = (0..).zip(&kept).all(|(number, it)| it.index == number);
        let real: Vec<String> = kept.iter().map(|it| it.index.to_string()).collect();
        (!is_same).then(|| {
            format!(
                "The simulated partitions of {}, from 0 on, are your partitions {}.",
                self.name,
                real.join(", ")
            )
        })
    }

    /// The most replicas of one partition that are in one rack, if that is known.
    pub fn crowd(&self) -> usize {
        self.placed.iter().map(|it| it.crowd).max().unwrap_or(0)
    }
}
