//! The cheapest set of changes under which the same search finds nothing.
//!
//! A set grows one change at a time, and only by a change that bears on the cause of whatever
//! defeated it. Each set must first survive the counterexamples known so far, which is cheap, and
//! only then faces the whole search.

use highwater_replay::change::{Edit, Symptom};
use highwater_replay::{Candidate, Nudge, candidates};
use highwater_scenario::{Commit, OnError, Setting};

use crate::Guarantee;
use crate::availability::outages;
use crate::explore::Explorer;
use crate::runner::Runner;
use crate::schedule::Schedule;
use crate::service::Service;
use crate::system::System;
use crate::trial::Trial;
use crate::workload::Workload;
use crate::{drill, handler_errors};

/// The most runs and events spent on one guarantee's fix, and the most sets tried.
const MAX_RUNS: u64 = 40_000;
const MAX_EVENTS: u64 = 400_000_000;
const MAX_SETS: u64 = 1_000;
/// A drill's runs are long, and what can fix one is a change or two.
const MAX_DRILL_SETS: u64 = 40;

/// Changes under which the search found nothing.
#[derive(Clone)]
pub(crate) struct Remedy {
    pub changes: Vec<Candidate>,
    pub system: System,
    /// Of that search.
    pub runs: u64,
    pub faults: u8,
}

/// Why there is no remedy.
#[derive(Default)]
pub(crate) struct NoFix {
    /// The sets of changes that failed.
    pub tried: u64,
    /// Those that could not be judged.
    pub in_doubt: u64,
    /// Others were left untried, to keep within the limits.
    pub cut_short: bool,
    /// The first set that cured the counterexample, and the schedule that then defeated it.
    pub partial: Option<(Vec<Candidate>, Schedule)>,
}

/// What became of one set of changes.
enum SetResult {
    Held {
        runs: u64,
    },
    Failed(Vec<Symptom>),
    /// It survived what was known, and the search found this.
    Outdone(Schedule, Vec<Symptom>),
    InDoubt,
}

/// A whole search that found nothing against the guarantee that it was for.
struct Searched {
    changes: Vec<Candidate>,
    runs: u64,
    /// What it found against the others.
    broken: Vec<(Guarantee, Schedule, Vec<Symptom>)>,
}

pub(crate) struct Fixer<'a> {
    system: &'a System,
    searched: Vec<Searched>,
}

impl<'a> Fixer<'a> {
    pub fn new(system: &'a System) -> Self {
        Self { system, searched: Vec::new() }
    }

    /// `broken` breaks `goal`, and a remedy must hold with up to `faults`.
    pub fn remedy(
        &mut self,
        runner: &mut Runner,
        goal: Guarantee,
        broken: &Schedule,
        faults: u8,
    ) -> Result<Remedy, NoFix> {
        let (most_runs, most_events) = (runner.runs + MAX_RUNS, runner.events + MAX_EVENTS);
        let (mut known, most_sets) = match goal.is_drill() {
            true => (vec![broken.clone()], MAX_DRILL_SETS),
            false => (variations(broken), MAX_SETS),
        };
        let mut no_fix = NoFix::default();
        let (mut untried, mut seen) = (vec![Vec::new()], Vec::new());
        while let Some(cheapest) =
            (0..untried.len()).min_by_key(|&index| self.further_cost(&untried[index]))
        {
            if runner.runs >= most_runs || runner.events >= most_events || no_fix.tried >= most_sets
            {
                return Err(NoFix { cut_short: true, ..no_fix });
            }
            let changes = untried.remove(cheapest);
            let Ok(system) = self.system.changed(&changes) else { continue };
            let doubts = runner.doubts.len();
            let result = match goal {
                Guarantee::Available if changes.is_empty() => {
                    Some(SetResult::Failed(vec![Symptom::Stall]))
                }
                Guarantee::Available => stays_available(runner, &system, faults),
                Guarantee::NoSkipsOnError => survives_errors(runner, &system, &known),
                _ if goal.is_drill() => passes_drill(runner, &system, goal, &known),
                _ => self.keeps(runner, &system, &changes, goal, &mut known, faults),
            };
            let symptoms = match result.unwrap_or(SetResult::InDoubt) {
                SetResult::Held { runs } if runner.doubts.len() == doubts => {
                    return Ok(Remedy { changes, system, runs, faults });
                }
                SetResult::Held { .. } | SetResult::InDoubt => {
                    no_fix.in_doubt += 1;
                    continue;
                }
                SetResult::Failed(symptoms) => symptoms,
                SetResult::Outdone(schedule, symptoms) => {
                    no_fix.partial.get_or_insert((changes.clone(), schedule.clone()));
                    known.insert(0, schedule);
                    symptoms
                }
            };
            no_fix.tried += u64::from(!changes.is_empty());
            for change in candidates(&system.scenario(), &system.plan()) {
                let is_new = change.parts().all(|part| !parts(&changes).any(|it| clash(it, part)));
                if is_new && change.bears_on(&symptoms) && can_fix(&change, goal) {
                    let grown = [&changes[..], &[change]].concat();
                    if !seen.iter().any(|it: &Vec<_>| are_alike(it, &grown)) {
                        seen.push(grown.clone());
                        untried.push(grown);
                    }
                }
            }
        }
        Err(no_fix)
    }

    /// Changes that are already the fix for another guarantee cost nothing more.
    fn further_cost(&self, changes: &[Candidate]) -> u32 {
        if self.searched.iter().any(|it| are_alike(&it.changes, changes)) {
            0
        } else {
            cost(changes)
        }
    }

    /// The first change to the application that, beside `changes`, makes `broken` harmless however
    /// it is varied.
    pub fn rewrite(
        &self,
        runner: &mut Runner,
        goal: Guarantee,
        changes: &[Candidate],
        broken: &Schedule,
    ) -> Option<Candidate> {
        let system = self.system.changed(changes).ok()?;
        let symptoms = runner.trial(&system, broken)?.symptoms(goal);
        let rewrites = candidates(&system.scenario(), &system.plan()).into_iter();
        rewrites.filter(|it| it.is_in_application() && it.bears_on(&symptoms)).find(|change| {
            system.changed(std::slice::from_ref(change)).is_ok_and(|system| {
                let trials = runner.trials(&system, &variations(broken));
                trials
                    .iter()
                    .all(|trial| trial.as_ref().is_some_and(|it| it.breach(goal).is_none()))
            })
        })
    }

    /// `None` if a run gave no verdict.
    fn keeps(
        &mut self,
        runner: &mut Runner,
        system: &System,
        changes: &[Candidate],
        goal: Guarantee,
        known: &mut [Schedule],
        faults: u8,
    ) -> Option<SetResult> {
        for index in 0..known.len() {
            let symptoms = runner.trial(system, &known[index])?.symptoms(goal);
            if !symptoms.is_empty() {
                // What defeats one set is likely to defeat the next.
                known[..=index].rotate_right(1);
                return Some(SetResult::Failed(symptoms));
            }
        }
        if let Some(searched) = self.searched.iter().find(|it| are_alike(&it.changes, changes)) {
            return Some(match searched.broken.iter().find(|it| it.0 == goal) {
                Some((_, schedule, symptoms)) => {
                    SetResult::Outdone(schedule.clone(), symptoms.clone())
                }
                None => SetResult::Held { runs: searched.runs },
            });
        }
        // Settings under which nothing happens lose nothing, and are no fix.
        let (doubts, service) = (runner.doubts.len(), Service::of(runner, system)?);
        if service.stall.is_some() {
            return Some(SetResult::Failed(vec![Symptom::Stall]));
        }
        let mut explorer = Explorer::new(system, &service, faults);
        let mut broken: Vec<(Guarantee, Schedule, Vec<Symptom>)> = Vec::new();
        loop {
            while let Some(batch) = explorer.step(runner) {
                for (schedule, trial) in batch {
                    if !trial.symptoms(goal).is_empty() {
                        return Some(SetResult::Outdone(schedule, trial.symptoms(goal)));
                    }
                    let explored = Guarantee::ALL.into_iter().filter(|it| it.is_explored());
                    for other in explored.filter(|&it| !trial.symptoms(it).is_empty()) {
                        if broken.iter().all(|it| it.0 != other) {
                            broken.push((other, schedule.clone(), trial.symptoms(other)));
                        }
                    }
                }
                if runner.doubts.len() > doubts {
                    return None;
                }
            }
            if explorer.cut_short_at.is_some() || runner.doubts.len() > doubts {
                return None;
            }
            if explorer.is_at_its_depth() {
                self.searched.push(Searched {
                    changes: changes.to_vec(),
                    runs: explorer.runs,
                    broken,
                });
                return Some(SetResult::Held { runs: explorer.runs });
            }
            explorer.deepen(runner);
        }
    }
}

/// A fix may change when the application commits and what it does with an error, where that is
/// what the guarantee is about. Any other change of code is only advice.
fn can_fix(change: &Candidate, goal: Guarantee) -> bool {
    match change.edit {
        Edit::Commit(Commit::Transaction) => {
            matches!(goal, Guarantee::NoDuplicates | Guarantee::ExactlyOnce)
        }
        Edit::Commit(_) => goal == Guarantee::NoSkips || goal.needs_application(),
        Edit::OnError(_) => goal == Guarantee::NoSkipsOnError,
        _ => !change.is_in_application(),
    }
}

fn survives_errors(runner: &mut Runner, system: &System, known: &[Schedule]) -> Option<SetResult> {
    let symptoms = |trial: Option<Trial>| Some(trial?.symptoms(Guarantee::NoSkipsOnError));
    for schedule in known {
        let symptoms = symptoms(runner.trial(system, schedule))?;
        if !symptoms.is_empty() {
            return Some(SetResult::Failed(symptoms));
        }
    }
    let service = Service::of(runner, system)?;
    if service.stall.is_some() {
        return Some(SetResult::Failed(vec![Symptom::Stall]));
    }
    let schedules = handler_errors::schedules(runner, system, &service);
    for (schedule, trial) in schedules.iter().zip(runner.trials(system, &schedules)) {
        let symptoms = symptoms(trial)?;
        if !symptoms.is_empty() {
            return Some(SetResult::Outdone(schedule.clone(), symptoms));
        }
    }
    Some(SetResult::Held { runs: schedules.len() as u64 })
}

fn stays_available(runner: &mut Runner, system: &System, faults: u8) -> Option<SetResult> {
    let service = Service::of(runner, system)?;
    let (outages, runs) = outages(runner, system, &service, faults);
    Some(if outages.is_empty() {
        SetResult::Held { runs }
    } else {
        SetResult::Failed(vec![Symptom::Stall])
    })
}

fn passes_drill(
    runner: &mut Runner,
    system: &System,
    goal: Guarantee,
    known: &[Schedule],
) -> Option<SetResult> {
    for schedule in known {
        let (_, run) = drill::run_schedules(runner, system, goal, vec![schedule.clone()]).pop()?;
        if run.failure.is_some() {
            return Some(SetResult::Failed(run.symptoms));
        }
    }
    let service = Service::of(runner, system)?;
    if service.stall.is_some() {
        return Some(SetResult::Failed(vec![Symptom::Stall]));
    }
    let runs = drill::run(runner, system, &service, goal);
    Some(match drill::hardest(&runs) {
        Some((schedule, run)) => SetResult::Outdone(schedule.clone(), run.symptoms.clone()),
        None => SetResult::Held { runs: runs.len() as u64 },
    })
}

/// The schedule, and the same with its faults moved, on other seeds and at another rate.
fn variations(schedule: &Schedule) -> Vec<Schedule> {
    let mut all = vec![schedule.clone()];
    all.extend(Nudge::ALL.map(|nudge| schedule.nudged(nudge)));
    match schedule.workload {
        Workload::Steady => all.push(Schedule { workload: Workload::Brisk, ..schedule.clone() }),
        Workload::Brisk => all.push(Schedule { workload: Workload::Steady, ..schedule.clone() }),
        _ => {}
    }
    all
}

/// Each edit on its own, with what the changes need.
pub(crate) fn parts(changes: &[Candidate]) -> impl Iterator<Item = &Candidate> {
    changes.iter().flat_map(Candidate::parts)
}

fn clash(a: &Candidate, b: &Candidate) -> bool {
    a.key() == b.key() && a.owners.iter().any(|owner| b.owners.contains(owner))
}

/// They make the same edits, in whatever order.
fn are_alike(a: &[Candidate], b: &[Candidate]) -> bool {
    let within =
        |a, b| parts(a).all(|x| parts(b).any(|y| (&x.edit, &x.owners) == (&y.edit, &y.owners)));
    within(a, b) && within(b, a)
}

/// Fewest changes first; but new machines or a new release count as several, and a change of code,
/// or with a heavy price of its own, as a little more than one.
fn cost(changes: &[Candidate]) -> u32 {
    let cost = |change: &Candidate| match &change.edit {
        Edit::ThreeBrokers | Edit::Upgrade => 30,
        Edit::OnError(OnError::Crash) => 17,
        Edit::Commit(_) | Edit::OnError(_) => 15,
        Edit::Set(entry, _) if entry.setting == Setting::FlushMessages => 13,
        Edit::Set(entry, value) if entry.setting == Setting::MinInsyncReplicas && value == "3" => {
            13
        }
        _ => 10,
    };
    parts(changes).map(cost).sum()
}
