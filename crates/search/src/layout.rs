//! Where things are: the zones and voters that can fail, the partition that is worst placed for
//! each, and the smallest cluster that has them all.

use std::cmp::Reverse;

use highwater_scenario::scenario::Topic;
use highwater_scenario::{BrokerId, Error, Node, Plan, Scenario};

use crate::workload::spread_topics;

/// What a partition can be badly placed for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Exposure {
    /// To have its replicas in this zone.
    HeldIn(String),
    LedFrom(String),
    /// To lose its leader and a voter at once.
    LedByVoter(BrokerId),
    /// The cluster has neither zones nor voters among its brokers, so partitions fail alike.
    Any,
}

/// Those of the brokers, and then any that have only controllers.
pub(crate) fn zones(plan: &Plan) -> Vec<&String> {
    let mut zones = Vec::new();
    for rack in plan.racks.iter().chain(&plan.voter_racks).filter(|_| !plan.racks.is_empty()) {
        if !zones.contains(&rack) {
            zones.push(rack);
        }
    }
    zones
}

/// Never empty. Scaling down keeps the list as it is, and a fix only adds to its end.
pub(crate) fn exposures(plan: &Plan) -> Vec<Exposure> {
    let of_zone = |zone: &String| [Exposure::HeldIn(zone.clone()), Exposure::LedFrom(zone.clone())];
    let mut all: Vec<_> = zones(plan).into_iter().flat_map(of_zone).collect();
    all.extend(plan.broker_ids().filter(|&id| votes(plan, id)).map(Exposure::LedByVoter));
    if all.is_empty() { vec![Exposure::Any] } else { all }
}

pub(crate) fn votes(plan: &Plan, broker: BrokerId) -> bool {
    plan.voter_of(Node::Broker(broker)).is_some()
}

impl Exposure {
    pub fn zone(&self) -> Option<&String> {
        match self {
            Self::HeldIn(zone) | Self::LedFrom(zone) => Some(zone),
            _ => None,
        }
    }

    pub fn covers(&self, plan: &Plan, broker: BrokerId) -> bool {
        match self {
            Self::HeldIn(zone) | Self::LedFrom(zone) => plan.racks[broker.index()] == *zone,
            Self::LedByVoter(voter) => *voter == broker,
            Self::Any => false,
        }
    }

    pub fn count(&self, plan: &Plan, replicas: &[BrokerId]) -> usize {
        replicas.iter().filter(|&&it| self.covers(plan, it)).count()
    }

    /// The number of the first of the worst-placed partitions.
    pub fn worst(&self, plan: &Plan, assignment: &[Vec<BrokerId>]) -> Option<usize> {
        (0..assignment.len()).min_by_key(|&index| {
            let replicas = &assignment[index];
            let (held, led) = (self.count(plan, replicas), self.count(plan, &replicas[..1]));
            Reverse(if matches!(self, Self::HeldIn(_)) { (held, led) } else { (led, held) })
        })
    }
}

/// Keeps the worst partition for each exposure, on no more brokers than those need. `plan` is the
/// scenario's.
pub(crate) fn condense(scenario: &mut Scenario, plan: &Plan) {
    let exposures = exposures(plan);
    for topic in &mut scenario.topics {
        let worst = exposures.iter().filter_map(|it| it.worst(plan, &topic.assignment));
        let mut kept: Vec<_> = worst.map(|index| topic.assignment[index].clone()).collect();
        kept.iter_mut().for_each(|replicas| replicas[1..].sort_unstable());
        topic.assignment = kept;
    }
    let brokers = brokers_needed(scenario, plan);
    let is_cut = brokers.len() < plan.brokers.into();
    for (topic, planned) in scenario.topics.iter_mut().zip(plan.topics.iter()) {
        for replicas in topic.assignment.iter_mut().filter(|_| is_cut) {
            // Brokers of one zone fail alike, unless they vote.
            let mut free: Vec<_> = (1..).map(BrokerId).zip(&brokers).collect();
            for replica in replicas.iter_mut() {
                let alike = free.iter().position(|it| are_alike(plan, *it.1, *replica));
                *replica = alike.map_or(*replica, |place| free.remove(place).0);
            }
            replicas[1..].sort_unstable();
        }
        topic.assignment.sort_unstable();
        topic.assignment.dedup();
        topic.partitions = Some(match topic.assignment.len() {
            0 => planned.partitions.min(2),
            kept => kept as u16,
        });
    }
    let cluster = &mut scenario.cluster;
    cluster.brokers = brokers.len() as u16;
    cluster.racks = brokers.iter().filter_map(|id| plan.racks.get(id.index())).cloned().collect();
}

fn are_alike(plan: &Plan, a: BrokerId, b: BrokerId) -> bool {
    a == b || is_same_zone(plan, a, b) && !votes(plan, a) && !votes(plan, b)
}

fn is_same_zone(plan: &Plan, a: BrokerId, b: BrokerId) -> bool {
    plan.racks.get(a.index()) == plan.racks.get(b.index())
}

/// Every voter, enough for each assigned partition, and as many in each zone as Kafka would use for
/// the widest topic.
fn brokers_needed(scenario: &Scenario, plan: &Plan) -> Vec<BrokerId> {
    let before = |id: BrokerId| (1..id.0).map(BrokerId);
    let rank = |id| before(id).filter(|&it| is_same_zone(plan, it, id)).count();
    let depth = (1..plan.brokers.into())
        .find(|&depth| plan.broker_ids().filter(|&id| rank(id) < depth).count() >= width(plan))
        .unwrap_or(usize::MAX);
    let is_needed = |&id: &BrokerId| {
        let earlier = before(id).filter(|&it| are_alike(plan, it, id)).count();
        let mut partitions = scenario.topics.iter().flat_map(|topic| &topic.assignment);
        votes(plan, id)
            || rank(id) < depth
            || partitions
                .any(|it| it.iter().filter(|&&it| are_alike(plan, it, id)).count() > earlier)
    };
    plan.broker_ids().filter(is_needed).collect()
}

/// The brokers that the widest topic needs, internal ones included, and at least three.
pub(crate) fn width(plan: &Plan) -> usize {
    plan.topics.iter().filter_map(|it| it.assignment.first()).map(Vec::len).fold(3, usize::max)
}

/// Whether the topic has several partitions, and records are sure to reach the first of two.
fn has_several(plan: &Plan, name: &str) -> bool {
    let is_spread = spread_topics(plan).into_iter().any(|id| plan.topic(id).name == name);
    !is_spread && plan.topics.iter().any(|topic| topic.name == name && topic.partitions > 1)
}

/// For each exposure, the scenario with the worst partition of each topic as its first. Where it does not
/// say where replicas are, any broker may lead, and the rest are where Kafka would put them.
pub(crate) fn sites(scenario: &Scenario) -> Result<Vec<Scenario>, Error> {
    let (mut every, given) = (scenario.clone(), scenario.plan()?);
    for topic in given.topics.iter().skip(scenario.topics.len()) {
        if !topic.kind.is_internal() && !topic.assignment.is_empty() {
            every.topics.push(Topic::new(&topic.name));
        }
    }
    for topic in every.topics.iter_mut().filter(|it| it.assignment.is_empty()) {
        topic.partitions = Some(scenario.cluster.brokers);
    }
    let plan = every.plan()?;
    let site = |exposure: Exposure| {
        let mut site = every.clone();
        for (topic, planned) in site.topics.iter_mut().zip(plan.topics.iter()) {
            let worst = exposure.worst(&plan, &planned.assignment).unwrap_or(0);
            topic.assignment = vec![planned.assignment[worst].clone()];
            // With one partition a client would have no live connection over which to learn of the
            // new leader, and could stall where the real one does not.
            let is_led_elsewhere = |replicas: &&Vec<BrokerId>| {
                exposure.zone().is_some()
                    && exposure.covers(&plan, planned.assignment[worst][0])
                    && !exposure.covers(&plan, replicas[0])
            };
            if has_several(&given, &topic.name) {
                topic.assignment.extend(planned.assignment.iter().find(is_led_elsewhere).cloned());
            }
            topic.partitions = Some(topic.assignment.len() as u16);
        }
        site
    };
    Ok(exposures(&plan).into_iter().map(site).collect())
}
