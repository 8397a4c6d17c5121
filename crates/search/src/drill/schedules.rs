//! The runs that make up each drill.

use highwater_scenario::{
    Acks, Action, BrokerId, Changes, Event, Instant, LinkFault, Node, Outage, Plan, ProducerId,
    Rate, Roll, Setting, Span, Target, TopicId,
};

use crate::layout::{self, Exposure};
use crate::moves::{CRASH, STOP, brokers_in_use};
use crate::schedule::Schedule;
use crate::service::Service;
use crate::system::System;
use crate::workload::Workload;

/// How long each broker of a roll is down.
pub(crate) const RESTART: Span = Span::seconds(15);
/// By then a broker that was told to stop has usually gone.
const SHUTDOWN: Span = Span::seconds(3);
/// The records of a burst, and the least time between two of them.
const BURST: u64 = 300;
const BURST_INTERVAL: Span = Span::millis(1);

/// One exposure's testbed.
struct Site {
    exposure: Exposure,
    workload: Workload,
    plan: Plan,
}

fn sites(system: &System) -> Vec<Site> {
    let exposures = layout::exposures(&system.testbed(Workload::Placed(0)).plan());
    let site =
        |(workload, exposure)| Site { exposure, workload, plan: system.testbed(workload).plan() };
    (0..).map(Workload::Placed).zip(exposures).map(site).collect()
}

/// The first of those that have the same partitions and the same key.
fn distinct<K: PartialEq>(all: Vec<Site>, key: impl Fn(&Site) -> K) -> Vec<Site> {
    let mut kept: Vec<Site> = Vec::new();
    for site in all {
        if !kept.iter().any(|it| key(it) == key(&site) && it.plan.topics == site.plan.topics) {
            kept.push(site);
        }
    }
    kept
}

fn zone_sites(system: &System) -> Vec<Site> {
    let mut sites = distinct(sites(system), |it| it.exposure.zone().cloned());
    sites.retain(|it| it.exposure.zone().is_some());
    sites
}

/// Each run has a seed of its own, so that a drill samples the races too.
fn seeded(runs: impl IntoIterator<Item = (Workload, Vec<Event>)>) -> Vec<Schedule> {
    let schedule = |(reseed, (workload, events))| Schedule { workload, reseed, events };
    (0..).zip(runs).map(schedule).collect()
}

/// Each broker that holds a replica in use, and each that votes with a partition that it leads.
pub(crate) fn lone_brokers(system: &System) -> Vec<(Workload, BrokerId)> {
    let sites = sites(system);
    let first = &sites[0];
    let mut all: Vec<_> =
        brokers_in_use(&first.plan).into_iter().map(|id| (first.workload, id)).collect();
    for site in &sites {
        if let Exposure::LedByVoter(id) = site.exposure
            && !(site.plan.topics == first.plan.topics && all.contains(&(first.workload, id)))
        {
            all.push((site.workload, id));
        }
    }
    all
}

pub(super) fn brokers_down(system: &System, service: &Service) -> Vec<Schedule> {
    seeded(lone_brokers(system).into_iter().flat_map(|(workload, id)| {
        [CRASH, STOP].map(|action| {
            let fault = Event::new(service.since(workload), action, Some(Target::Broker(id)));
            (workload, vec![Event { lasts: Some(system.testbed(workload).timers.away), ..fault }])
        })
    }))
}

pub(super) fn zones_lost(system: &System, service: &Service) -> Vec<Schedule> {
    seeded(zone_sites(system).iter().flat_map(|site| {
        site.losses(system, service.since(site.workload)).map(|events| (site.workload, events))
    }))
}

/// The fault that takes something away, if the run has one.
pub(super) fn absence(events: &[Event]) -> Option<&Event> {
    events.iter().rfind(|it| matches!(it.action, Action::Down(_) | Action::Link(_)))
}

fn roll(at: Instant, target: Option<Target>) -> Event {
    Event::new(at, Action::Roll(Roll { down: RESTART, ..Roll::default() }), target)
}

pub(super) fn rolls(system: &System, service: &Service) -> Vec<Schedule> {
    let sites = distinct(sites(system), |_| ());
    let at = service.since(Workload::Steady);
    let mut runs: Vec<_> = sites.iter().map(|it| (it.workload, vec![roll(at, None)])).collect();
    // A handover loses what only the leader has, and at a gentle rate that is nothing.
    let Site { workload, plan, .. } = &sites[0];
    if let Some(topic) = hasty_topics(plan).next() {
        let leader = plan.topic(topic).assignment.first().map(|it| Target::Broker(it[0]));
        let events: Vec<_> =
            bursts(plan, at).chain([roll(at + Span::millis(50), leader)]).collect();
        runs.extend(std::iter::repeat_n((*workload, events), 4));
    }
    seeded(runs)
}

/// Loses the zone while the roll has one of the partition's other replicas down, or a voter. The
/// roll goes no further, since a careful one stops no broker while partitions are short of replicas.
pub(super) fn zones_lost_in_rolls(system: &System, service: &Service) -> Vec<Schedule> {
    let mut runs = Vec::new();
    for site in zone_sites(system) {
        let (plan, at) = (&site.plan, service.since(site.workload));
        let is_outside = |&id: &BrokerId| !site.exposure.covers(plan, id);
        let matters =
            |&id: &BrokerId| layout::votes(plan, id) || written(plan).any(|it| it.contains(&id));
        let mut brokers: Vec<_> = plan.broker_ids().filter(is_outside).filter(matters).collect();
        if brokers.is_empty() {
            brokers.push(plan.broker_ids().find(is_outside).unwrap_or(BrokerId(1)));
        }
        for broker in brokers {
            let during = |loss| [vec![roll(at, Some(Target::Broker(broker)))], loss].concat();
            runs.extend(site.losses(system, at + SHUTDOWN).map(|it| (site.workload, during(it))));
        }
    }
    seeded(runs)
}

/// The replicas of the clients' partitions.
fn written(plan: &Plan) -> impl Iterator<Item = &Vec<BrokerId>> {
    plan.topics.iter().filter(|it| !it.kind.is_internal()).flat_map(|it| &it.assignment)
}

/// Those that a client writes without waiting for the followers.
fn hasty_topics(plan: &Plan) -> impl Iterator<Item = TopicId> {
    plan.writers(&plan.config).filter(|(settings, _)| settings.acks() != Acks::All).map(|it| it.1)
}

/// Each producer hurries for a moment, as far as its buffer has room.
fn bursts(plan: &Plan, at: Instant) -> impl Iterator<Item = Event> {
    (0..).map(ProducerId).zip(&plan.producers).map(move |(id, producer)| {
        let memory = plan.config.producer(id).number(Setting::BufferMemory);
        let records = (memory / 4 / u64::from(producer.record_bytes).max(1)).clamp(1, BURST);
        let lasts = BURST_INTERVAL.max(plan.longest_hop() / 2) * BURST;
        let changes = Changes { rate: Some(Rate { records, per: lasts }), ..Changes::default() };
        let target = plan.target_of(Node::Producer(id));
        Event { lasts: Some(lasts), ..Event::new(at, Action::Set(changes), Some(target)) }
    })
}

impl Site {
    /// Its zone loses power, or is cut off.
    fn losses(&self, system: &System, at: Instant) -> [Vec<Event>; 2] {
        let (testbed, zone) = (system.testbed(self.workload), self.exposure.zone());
        let end = at + testbed.timers.away;
        let fault = |at, action| Event {
            lasts: Some(end - at),
            ..Event::new(at, action, zone.cloned().map(Target::Rack))
        };
        let outage = if testbed.is_ephemeral() { Outage::Wipe } else { Outage::PowerOff };
        let cut = |at| fault(at, Action::Link(LinkFault::Cut));
        let others = layout::zones(&self.plan).into_iter().filter(|&it| Some(it) != zone);
        let peers = others.cloned().map(Target::Rack).chain([Target::Controller]).collect();
        // Clients in or near the zone reach its leaders for a little longer than its followers do.
        let cuts = match hasty_topics(&self.plan).next() {
            Some(_) => vec![Event { peers, ..cut(at) }, cut(at + testbed.timers.margin)],
            None => vec![cut(at)],
        };
        [vec![fault(at, Action::Down(outage))], cuts]
    }
}
