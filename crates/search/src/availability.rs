//! Whether writes and commits go on with no fault, after a backlog, and while a broker stays down.

use highwater_scenario::{Event, Instant, Target};

use crate::moves::{CRASH, brokers_in_use};
use crate::probes;
use crate::rig::{Schedule, System};
use crate::runner::Runner;
use crate::seeds::{self, OTHER_SEEDS, REPEATABLE};
use crate::service::{Served, Service, Stall};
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
    for (reseed, id) in (0..).zip(brokers_in_use(&plan)).filter(|_| faults > 0) {
        let crash = Event::new(service.since(Workload::Steady), CRASH, Some(Target::Broker(id)));
        schedules.push(Schedule::calm(Workload::Steady, reseed).with(vec![crash]));
    }
    let since = |it: &Schedule| service.since(it.workload) + system.rig(it.workload).timers.margin;
    let served = runner.map(&schedules, &|it| system.rig(it.workload).serve(it, since(it)));
    let runs = schedules.len() as u64;
    let outage = |(schedule, served): (Schedule, Option<Served>)| {
        Some(Outage { since: since(&schedule), stall: served?.stall?, schedule })
    };
    (schedules.into_iter().zip(served).filter_map(outage).collect(), runs)
}

/// The first outage that is repeatable, or else the most nearly so, and on how many other seeds.
pub(crate) fn surest(
    runner: &mut Runner,
    system: &System,
    outages: Vec<Outage>,
) -> Option<(Outage, u8)> {
    let mut best: Option<(Outage, u8)> = None;
    for outage in outages {
        let (rig, since) = (system.rig(outage.schedule.workload), outage.since);
        let served = runner.map(&seeds::others(&outage.schedule), &|it| rig.serve(it, since));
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
