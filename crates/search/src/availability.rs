//! Whether writes and commits go on with no fault, after a backlog, and while a broker or a
//! voter stays down.

use highwater_scenario::{Event, Instant, Node, Plan, Target};

use crate::drill;
use crate::moves::{CRASH, brokers_in_use};
use crate::probes;
use crate::runner::Runner;
use crate::schedule::Schedule;
use crate::seeds::{self, OTHER_SEEDS, REPEATABLE};
use crate::service::{Served, Service, Stall};
use crate::system::System;
use crate::testbed::Testbed;
use crate::workload::Workload;

/// Something that the system does not ride out.
#[derive(Clone)]
pub(crate) struct Outage {
    pub schedule: Schedule,
    /// No record that is sent from then on gets all the way through.
    pub since: Instant,
    pub stall: Stall,
}

/// The outages, those with the fewest faults first, and the number of runs that it took to know.
/// Runs that gave no verdict are left among the runner's doubts.
pub(crate) fn outages(
    runner: &mut Runner,
    system: &System,
    service: &Service,
    faults: u8,
) -> (Vec<Outage>, u64) {
    if let Some((schedule, stall)) = service.stall.clone() {
        return (vec![Outage { schedule, since: Instant::ZERO, stall }], 1);
    }
    let plan = system.plan();
    let mut schedules = vec![Schedule::calm(Workload::OwnPace, 0)];
    schedules.extend(probes::backlogs(&plan, service));
    let crash = |(reseed, (workload, target))| {
        let crash = Event::new(service.since(workload), CRASH, Some(target));
        Schedule::calm(workload, reseed).with(vec![crash])
    };
    schedules.extend((0..).zip(victims(system, &plan)).filter(|_| faults > 0).map(crash));
    let since =
        |it: &Schedule| service.since(it.workload) + system.testbed(it.workload).timers.margin;
    let served = runner.map(system, &schedules, since, Testbed::serve);
    let runs = schedules.len() as u64;
    let outage = |(schedule, served): (Schedule, Option<Served>)| {
        Some(Outage { since: since(&schedule), stall: served?.stall?, schedule })
    };
    (schedules.into_iter().zip(served).filter_map(outage).collect(), runs)
}

/// Where there is a quorum, its voters are among them, and the runs have the real layout.
fn victims(system: &System, plan: &Plan) -> Vec<(Workload, Target)> {
    let real = system.testbed(Workload::Placed(0)).plan();
    let brokers = match real.has_quorum() {
        true => drill::lone_brokers(system),
        false => brokers_in_use(plan).into_iter().map(|id| (Workload::Steady, id)).collect(),
    };
    // Separate voters fail alike, but for the first, which is the active one.
    let voter = real.voters.first().filter(|it| matches!(it, Node::Voter(_)));
    let brokers = brokers.into_iter().map(|(workload, id)| (workload, Target::Broker(id)));
    brokers.chain(voter.map(|&it| (Workload::Placed(0), real.target_of(it)))).collect()
}

/// The first outage that is repeatable, or else the most nearly so, and on how many other seeds.
pub(crate) fn surest(
    runner: &mut Runner,
    system: &System,
    outages: Vec<Outage>,
) -> Option<(Outage, u8)> {
    let mut best: Option<(Outage, u8)> = None;
    for outage in outages {
        let others = seeds::others(&outage.schedule);
        let served = runner.map(system, &others, |_| outage.since, Testbed::serve);
        let spared = served.iter().filter(|it| it.as_ref().is_none_or(|it| it.stall.is_none()));
        let seeds = OTHER_SEEDS - spared.count() as u8;
        if best.as_ref().is_none_or(|best| seeds > best.1) {
            best = Some((outage, seeds));
        }
        if seeds >= REPEATABLE {
            break;
        }
    }
    best
}
