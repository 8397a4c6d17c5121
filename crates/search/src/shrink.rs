//! Makes a counterexample as small and as plain as it can be while it does the same harm, on as
//! many seeds.

use highwater_scenario::{Action, Event, Instant, Outage, Span};

use crate::runner::Runner;
use crate::schedule::Schedule;
use crate::seeds::{self, HarmfulSchedule};
use crate::system::System;
use crate::workload::Workload;

/// Each step is tried on this many other seeds. Only the result is tried on all of them.
const SEEDS_A_STEP: usize = 3;

pub(crate) fn shrink(
    runner: &mut Runner,
    system: &System,
    found: HarmfulSchedule,
) -> HarmfulSchedule {
    let sampled = if found.is_repeatable() { SEEDS_A_STEP } else { 0 };
    let mut does_harm = |schedules: &[Schedule]| {
        runner.trials(system, schedules).iter().flatten().filter(|it| it.shows(found.harm)).count()
            == schedules.len()
    };
    // Every step makes the schedule strictly simpler, so this ends.
    let mut path: Vec<Schedule> = Vec::new();
    while let Some(next) = simpler(path.last().unwrap_or(&found.schedule))
        .into_iter()
        .find(|it| does_harm(std::slice::from_ref(it)) && does_harm(&seeds::others(it)[..sampled]))
    {
        path.push(next);
    }
    // The last steps lead to the very edge of the harm, where chance decides.
    let least = if found.is_repeatable() { found.seeds } else { 0 };
    let mut back = path.into_iter().rev();
    back.find_map(|it| seeds::measure(runner, system, it, found.harm, least)).unwrap_or(found)
}

/// The schedules one step simpler, the biggest steps first.
fn simpler(schedule: &Schedule) -> Vec<Schedule> {
    let (events, mut schedules) = (&schedule.events, Vec::new());
    for index in 0..events.len() {
        schedules.push(schedule.with([&events[..index], &events[index + 1..]].concat()));
    }
    if !matches!(schedule.workload, Workload::Steady | Workload::OwnPace) {
        schedules.push(Schedule { workload: Workload::Steady, ..schedule.clone() });
    }
    type Step = fn(&Event) -> Vec<Event>;
    for step in [milder as Step, shorter, fewer_peers, rounder] {
        for (index, fault) in events.iter().enumerate() {
            let with = |it| schedule.with([&events[..index], &[it], &events[index + 1..]].concat());
            schedules.extend(step(fault).into_iter().map(with));
        }
    }
    schedules
}

fn milder(fault: &Event) -> Vec<Event> {
    let outages: &[Outage] = match fault.action {
        Action::Down(Outage::Wipe) => &[Outage::Crash, Outage::PowerOff],
        Action::Down(Outage::PowerOff) => &[Outage::Crash],
        _ => &[],
    };
    outages.iter().map(|&outage| Event { action: Action::Down(outage), ..fault.clone() }).collect()
}

/// In whole seconds: to one, by half, by a quarter, and so on down to by a sixteenth.
fn shorter(fault: &Event) -> Vec<Event> {
    let seconds = fault.lasts.unwrap_or_default().0.div_ceil(Span::seconds(1).0);
    let cuts = std::iter::successors(Some(seconds.saturating_sub(1)), |cut| Some(cut / 2));
    let lengths = cuts.take_while(|&cut| cut > 0).take(5).map(|cut| Span::seconds(seconds - cut));
    lengths.map(|length| Event { lasts: Some(length), ..fault.clone() }).collect()
}

/// No peers means everyone, so the last one stays.
fn fewer_peers(fault: &Event) -> Vec<Event> {
    let peers = &fault.peers;
    let without = |index: usize| [&peers[..index], &peers[index + 1..]].concat();
    let indexes = (0..peers.len()).filter(|_| peers.len() > 1);
    indexes.map(|index| Event { peers: without(index), ..fault.clone() }).collect()
}

fn rounder(fault: &Event) -> Vec<Event> {
    let units = [1_000_000, 100_000, 10_000, 1_000];
    let coarser = units.into_iter().take_while(|&unit| !fault.at.0.is_multiple_of(unit));
    let times = coarser.map(|unit| Instant(fault.at.0.next_multiple_of(unit)));
    times.map(|at| Event { at, ..fault.clone() }).collect()
}
