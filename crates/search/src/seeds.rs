//! How far a counterexample depends on chance, and the choice of one that does not.

use highwater_replay::Nudge;
use highwater_scenario::{Event, Instant, Span};

use crate::runner::Runner;
use crate::schedule::Schedule;
use crate::system::System;
use crate::trial::HarmKind;
use crate::workload::Workload;

/// The other seeds that a counterexample is tried on.
pub const OTHER_SEEDS: u8 = 20;
/// On fewer of them than this, it is fragile.
pub(crate) const REPEATABLE: u8 = 18;

/// For one guarantee and one number of faults: how many schedules that break it are measured, and
/// how many of those are varied in the hope of a surer one.
const MOST_MEASURED: usize = 60;
const MOST_VARIED: usize = 3;

/// A schedule that does harm.
#[derive(Clone)]
pub(crate) struct HarmfulSchedule {
    pub schedule: Schedule,
    pub harm: HarmKind,
    /// On how many of the other seeds it does that harm too.
    pub seeds: u8,
    /// By when it has settled on all of those, and on its own.
    pub settled_at: Instant,
}

impl HarmfulSchedule {
    pub fn is_repeatable(&self) -> bool {
        self.seeds >= REPEATABLE
    }
}

pub(crate) fn others(schedule: &Schedule) -> Vec<Schedule> {
    let seeds = (0..).filter(|&reseed| reseed != schedule.reseed).take(OTHER_SEEDS.into());
    seeds.map(|reseed| schedule.reseeded(reseed)).collect()
}

/// `None` unless the schedule does the harm on its own seed, and on at least `least` others.
pub(crate) fn measure(
    runner: &mut Runner,
    system: &System,
    schedule: Schedule,
    harm: HarmKind,
    least: u8,
) -> Option<HarmfulSchedule> {
    let settled_at = runner.trial(system, &schedule).filter(|it| it.shows(harm))?.settled_at;
    let mut finding = HarmfulSchedule { schedule, harm, seeds: OTHER_SEEDS, settled_at };
    for batch in others(&finding.schedule).chunks(4) {
        for trial in runner.trials(system, batch) {
            match trial.filter(|it| it.shows(harm)) {
                Some(trial) => finding.settled_at = finding.settled_at.max(trial.settled_at),
                None => finding.seeds -= 1,
            }
        }
        if finding.seeds < least {
            return None;
        }
    }
    Some(finding)
}

/// Keeps the surest of the schedules that break one guarantee.
#[derive(Default)]
pub(crate) struct SchedulePicker {
    pub best: Option<HarmfulSchedule>,
    /// With the number of faults at hand.
    pub measured: usize,
    /// The fewest faults with which the guarantee broke on any seed.
    pub fewest_faults: Option<usize>,
}

impl SchedulePicker {
    pub fn offer(
        &mut self,
        runner: &mut Runner,
        system: &System,
        schedule: &Schedule,
        harm: HarmKind,
    ) {
        self.fewest_faults.get_or_insert(schedule.faults());
        self.measured += 1;
        let variants = if self.measured <= MOST_VARIED { variants(schedule) } else { Vec::new() };
        for schedule in [schedule.clone()].into_iter().chain(variants) {
            if self.is_sure() || self.measured > MOST_MEASURED {
                return;
            }
            // Only a repeatable one is worth the runs that it takes to beat the first.
            let least = self.best.as_ref().map_or(0, |best| (best.seeds + 1).max(REPEATABLE));
            self.best = measure(runner, system, schedule, harm, least).or(self.best.take());
        }
    }

    /// Nothing could be better.
    pub fn is_sure(&self) -> bool {
        self.best.as_ref().is_some_and(|best| best.seeds == OTHER_SEEDS)
    }
}

/// A fault that is aimed at the start of a window misses it whenever chance opens the window later.
/// Longer faults and more records widen it.
fn variants(schedule: &Schedule) -> Vec<Schedule> {
    if schedule.events.is_empty() {
        return Vec::new();
    }
    let later = |millis| schedule.nudged(Nudge { later: Span::millis(millis), reseed: 0 });
    let longer = |it: &Event| Event { lasts: it.lasts.map(|lasts| lasts * 3 / 2), ..it.clone() };
    let mut variants = vec![
        later(20),
        later(5),
        later(1),
        schedule.with(schedule.events.iter().map(longer).collect()),
    ];
    if schedule.workload == Workload::Steady {
        variants.push(Schedule { workload: Workload::Brisk, ..schedule.clone() });
    }
    variants
}
