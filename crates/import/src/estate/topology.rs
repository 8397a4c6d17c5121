//! The brokers as a scenario numbers them, with their racks, their quorum and their disks.

use std::collections::{BTreeMap, BTreeSet};

use highwater_scenario::{BrokerId, limits, scenario};

use super::Builder;
use super::processes::NodeSettings;
use super::quorum::Quorum;
use crate::choices::{self, assumed};
use crate::facts::Located;
use crate::facts::layout::{Layout, Storage};
use crate::managed::Service;
use crate::merge::Merged;
use crate::{Caveat, CaveatKind, Error, ValueSource};

pub const MOST_BROKERS: usize = limits::BROKERS.most as usize;

pub struct Topology {
    /// The first is the scenario's broker 1. A scenario has as many of them as it needs.
    pub brokers: Vec<Broker>,
    pub quorum: Option<Quorum>,
    controller_racks: Vec<String>,
    ephemeral: bool,
    /// How many brokers each rack has.
    sizes: Vec<usize>,
    /// Each broker's place in the list, by the user's id.
    places: BTreeMap<u32, usize>,
}

pub struct Broker {
    /// The user's own.
    pub id: Option<u32>,
    pub rack: Option<Located<String>>,
    /// It is a controller too, and is simulated as one.
    pub votes: bool,
}

impl Broker {
    /// Brokers of one kind fail in the same ways.
    pub fn kind(&self) -> (Option<&str>, bool) {
        (self.rack.as_ref().map(|it| it.value.as_str()), self.votes)
    }
}

impl Builder<'_> {
    pub(super) fn topology(
        &mut self,
        sources: NodeSettings,
        brokers: u32,
        service: Option<&Located<Service>>,
        is_described: bool,
        merged: &mut Merged,
    ) -> Result<Topology, Error> {
        let voters = sources.voters().filter(|_| !self.platform.zookeeper);
        // A pool's size can be any number that its file says.
        let mut processes =
            sources.processes(brokers.min(10_000), voters.as_ref().map(|it| &it.value));
        let quorum = self.quorum(sources, &mut processes, service.is_some(), merged)?;
        let racks =
            self.racks(sources, &processes, (quorum.as_ref(), service), is_described, merged)?;
        if quorum.is_none() && service.is_none() && !racks.brokers.is_empty() {
            self.doubt_unreadable_quorum(sources, merged);
        }
        let ephemeral = self.is_ephemeral(&sources.facts.layout)?;
        self.review_voters_disks(&sources.facts.layout, quorum.as_ref(), merged);

        let combined = quorum.as_ref().is_some_and(|it| it.combined);
        let mut of_brokers = racks.brokers.into_iter();
        let processes = processes.iter().filter(|it| it.is_broker);
        let processes = processes.map(|it| Broker {
            id: it.id,
            rack: of_brokers.next(),
            votes: combined && it.votes,
        });
        // Of more brokers than a scenario can have, the first must stand for every rack.
        let is_large = brokers as usize > MOST_BROKERS;
        let mut ranks: BTreeMap<Option<String>, usize> = BTreeMap::new();
        let mut ranked = Vec::new();
        for broker in processes {
            let rank = ranks.entry(broker.kind().0.map(String::from)).or_default();
            *rank += 1;
            ranked.push((if is_large { *rank } else { 0 }, broker));
        }
        ranked.sort_by_key(|(rank, broker)| (!broker.votes, *rank));
        let brokers: Vec<Broker> = ranked.into_iter().map(|it| it.1).collect();
        let places = brokers.iter().enumerate().filter_map(|(place, it)| Some((it.id?, place)));
        let (places, controller_racks) = (places.collect(), racks.controllers);
        Ok(Topology {
            brokers,
            quorum,
            controller_racks,
            ephemeral,
            sizes: ranks.into_values().collect(),
            places,
        })
    }

    fn is_ephemeral(&mut self, layout: &Layout) -> Result<bool, Error> {
        let (lasting, fleeting) = ("persistent", "ephemeral");
        let groups = || layout.groups.values().filter(|it| it.is_broker);
        // Of equals, the first.
        let worst = groups().rev().filter_map(|it| it.storage.as_ref()).max_by_key(|it| it.value);
        let are_all =
            |kind| groups().all(|it| it.storage.as_ref().is_some_and(|it| it.value == kind));
        let fallback = match worst.map(|it| (it.value, &it.at)) {
            Some((kind @ Storage::Persistent, at)) if are_all(kind) => {
                (lasting, ValueSource::File(at.clone()))
            }
            Some((kind @ Storage::Ephemeral, at)) if are_all(kind) => {
                (fleeting, ValueSource::File(at.clone()))
            }
            Some((Storage::Ephemeral | Storage::PartlyEphemeral, at)) => {
                assumed(fleeting, &format!("some disks are, as at {at}, so all are taken to be"))
            }
            Some((Storage::Container, at)) => assumed(
                lasting,
                &format!(
                    "the logs of {at} are on no volume, so they outlast `docker compose restart` but not `down`"
                ),
            ),
            _ => assumed(lasting, "no file says that a broker loses its disk when it is replaced"),
        };
        let is_ephemeral =
            self.assumptions.pick(choices::STORAGE, fallback, &[lasting, fleeting])? == fleeting;
        if let Some(disk) = worst.filter(|it| is_ephemeral && it.value > Storage::Container) {
            let message = "With no lasting volume for its logs, a broker loses its disk whenever its pod or container is replaced, as in a rolling restart. Give it a persistent volume.";
            self.merger.warnings.add(&disk.at, "", message);
        }
        Ok(is_ephemeral)
    }

    /// Simulated controllers never lose the metadata.
    fn review_voters_disks(
        &mut self,
        layout: &Layout,
        quorum: Option<&Quorum>,
        merged: &mut Merged,
    ) {
        let is_chosen = self.assumptions.is_answered(choices::STORAGE.0);
        let groups = layout.groups.values().filter(|it| it.votes && !(it.is_broker && is_chosen));
        let mut disks = groups.filter_map(|it| it.storage.as_ref());
        if let Some(disk) = disks.find(|it| it.value > Storage::Container) {
            let message = "A controller or a ZooKeeper server that is replaced loses its copy of the cluster's metadata here, which is not simulated. Give it a persistent volume.";
            self.merger.warnings.add(&disk.at, "", message);
            // Of three or more, the others give it back.
            if quorum.is_none_or(|it| it.size < 3) {
                merged.add_caveat(Caveat::new(CaveatKind::Brokers, &disk.at, message));
            }
        }
    }
}

impl Topology {
    pub fn broker(&self, id: u32) -> Option<&Broker> {
        self.places.get(&id).map(|place| &self.brokers[*place])
    }

    /// The scenario's numbers for a partition's replicas. One that is beyond the most that a
    /// scenario can have is replaced by another of its kind.
    pub fn numbers(&self, ids: &[u32]) -> Option<Vec<BrokerId>> {
        let mut places: Vec<usize> =
            ids.iter().map(|id| self.places.get(id).copied()).collect::<Option<_>>()?;
        let mut used = BTreeSet::new();
        places.iter().all(|it| used.insert(*it)).then_some(())?;
        for place in places.iter_mut().filter(|it| **it >= MOST_BROKERS) {
            let kind = self.brokers[*place].kind();
            *place = (0..MOST_BROKERS)
                .find(|it| self.brokers[*it].kind() == kind && used.insert(*it))?;
        }
        Some(places.into_iter().map(|place| BrokerId(place as u16 + 1)).collect())
    }

    /// The most of `width` replicas that Kafka's own placement puts in one rack.
    pub fn fair_share(&self, width: usize) -> usize {
        let room =
            |share: usize| self.sizes.iter().take(width).map(|it| share.min(*it)).sum::<usize>();
        (1..width.min(MOST_BROKERS)).find(|share| room(*share) >= width).unwrap_or(width)
    }

    /// Gives the cluster the first `least` brokers, and as many more as it takes to have the voters
    /// and to place `width` replicas over the racks as the real cluster does.
    pub fn describe(&self, cluster: &mut scenario::Cluster, width: usize, least: usize) {
        let share = self.fair_share(width);
        let mut counts: BTreeMap<Option<&str>, usize> = BTreeMap::new();
        let mut needed = least.max(width.min(self.brokers.len()));
        for (place, broker) in self.brokers.iter().enumerate().take(MOST_BROKERS) {
            let count = counts.entry(broker.kind().0).or_default();
            *count += 1;
            if broker.votes || *count <= share {
                needed = needed.max(place + 1);
            }
        }
        cluster.brokers = u16::try_from(needed).unwrap_or(u16::MAX);
        let racks = self.brokers.iter().take(needed).filter_map(|it| it.rack.as_ref());
        cluster.racks = racks.map(|it| it.value.clone()).collect();
        cluster.controllers = self.quorum.as_ref().map(|it| it.size);
        cluster.combined = self.quorum.as_ref().is_some_and(|it| it.combined);
        cluster.controller_racks = self.controller_racks.clone();
        cluster.ephemeral = self.ephemeral;
    }
}
