//! A whole check: search, shrink, fix.

use std::rc::Rc;

use highwater_audit::{Count, Judgement, Report};
use highwater_replay::Run;
use highwater_scenario::scenario::{Expectation, Expected};
use highwater_scenario::{Error, Event, Instant, Plan, Scenario};

use crate::availability::{Stall, outage};
use crate::explore::Explorer;
use crate::fix::Fixer;
use crate::lab::Lab;
use crate::rig::{self, Rig};
use crate::scale::scale_down;
use crate::shrink::shrink;
use crate::{Fix, Guarantee, Progress, Stage, wording};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options {
    /// The most faults in one schedule.
    pub faults: u8,
    /// The most of those that destroy data.
    pub destructive: u8,
    /// Changes the speed and nothing else. Ignored in a browser.
    pub threads: usize,
    /// The guarantees to check.
    pub guarantees: Vec<Guarantee>,
    /// Whether to look for fixes.
    pub fixes: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            faults: 2,
            destructive: 1,
            threads: 1,
            guarantees: Guarantee::ALL.to_vec(),
            fixes: true,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Check {
    /// Of searching, shrinking and fixing together.
    pub runs: u64,
    pub verdicts: Vec<Verdict>,
    /// How the scenario was scaled down, and what the search could not reach.
    pub notes: Vec<String>,
    /// False if a client gets nothing done even with no fault. Nothing is then `NoneFound`.
    pub in_service: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdict {
    pub guarantee: Guarantee,
    pub outcome: Outcome,
    /// The harm; or the bounds of a search that found none; or why nothing was judged, and what
    /// the user can do about it.
    pub sentence: String,
    pub fix: Option<Fix>,
    /// Where no setting helps, what else would.
    pub advice: Option<String>,
}

impl Verdict {
    pub fn holds(&self) -> bool {
        matches!(self.outcome, Outcome::NoneFound | Outcome::NotApplicable)
    }

    pub fn counterexample(&self) -> Option<&Counterexample> {
        match &self.outcome {
            Outcome::Broken(counterexample) => Some(counterexample),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    Broken(Box<Counterexample>),
    /// The whole search ran and found nothing, which is no proof.
    NoneFound,
    /// Nothing in the scenario could break it.
    NotApplicable,
    NotJudged,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Counterexample {
    /// Its events are the faults, and its `[expect]` states the harm.
    pub scenario: Scenario,
    /// The harm and its cause.
    pub sentence: String,
    /// Each fault in a sentence.
    pub steps: Vec<String>,
}

impl Counterexample {
    pub fn faults(&self) -> usize {
        self.scenario.events.len()
    }
}

/// Checks the scenario's settings; its own events and workload play no part. Blocks until done.
pub fn check(scenario: &Scenario, options: Options, progress: &mut dyn FnMut(Progress)) -> Check {
    let guarantees = options.guarantees.clone();
    try_check(scenario, options, progress).unwrap_or_else(|error| {
        let verdict = |guarantee| Verdict {
            guarantee,
            outcome: Outcome::NotJudged,
            sentence: error.to_string(),
            fix: None,
            advice: None,
        };
        let verdicts = guarantees.into_iter().map(verdict).collect();
        Check { runs: 0, verdicts, notes: Vec::new(), in_service: true }
    })
}

fn try_check(
    scenario: &Scenario,
    options: Options,
    progress: &mut dyn FnMut(Progress),
) -> Result<Check, Error> {
    let (mut scaled, mut notes) = scale_down(scenario);
    let plan = scaled.plan()?;
    let interval = rig::load(&mut scaled, &plan);
    let rig = Rig::new(scaled, interval)?;
    let mut explorer = Explorer::new(&rig, options.clone()).ok_or_else(|| {
        Error::new(
            "a run with no faults takes too many events to search with",
            "Check fewer clients at once, or lengthen the shortest timers.",
        )
    })?;
    let (stage, fixes) = (Stage::Searching { faults: 0 }, options.fixes);
    let mut lab = Lab { options, stage, runs: 0, events: 0, given_up: 0, unsound: 0, progress };

    let mut verdicts = search(&mut lab, &mut explorer, &rig, &plan)?;
    let mut fixer = Fixer { rig: &rig, steady: explorer.moments.steady, searched: Vec::new() };
    for verdict in verdicts.iter_mut().filter(|_| fixes) {
        repair(&mut lab, &mut fixer, verdict);
    }
    let in_service = explorer.moments.in_service;
    notes.extend((!in_service).then(|| wording::NO_SERVICE.to_owned()));
    notes.extend(rig.timers.notes.iter().cloned());
    notes.extend(wording::limits(explorer.cut_short, lab.given_up, lab.unsound));
    Ok(Check { runs: lab.runs, verdicts, notes, in_service })
}

fn search(
    lab: &mut Lab,
    explorer: &mut Explorer,
    rig: &Rig,
    plan: &Plan,
) -> Result<Vec<Verdict>, Error> {
    let Options { faults: most, guarantees, .. } = lab.options.clone();
    let applies = |it: &Guarantee| !(it.needs_consumer() && plan.consumers.is_empty());
    let mut sought: Vec<_> = guarantees.iter().copied().filter(applies).collect();
    sought.retain(|&guarantee| guarantee != Guarantee::Available);
    let mut found = Vec::new();
    let mut announce = |lab: &mut Lab, guarantee, counterexample| {
        (lab.progress)(Progress::Found(guarantee, &counterexample));
        found.push((guarantee, counterexample));
    };

    while !sought.is_empty() {
        lab.stage = Stage::Searching { faults: explorer.faults.max(1).min(most) };
        let Some(broken) = explorer.step(lab, &sought) else { break };
        for (guarantee, faults) in broken {
            sought.retain(|&other| other != guarantee);
            lab.stage = Stage::Shrinking(guarantee);
            let faults = shrink(lab, rig, guarantee, faults);
            let settled_at = lab.trial(rig, &faults).settled_at;
            let scenario = rig.trial_scenario(&faults, Some(settled_at));
            announce(lab, guarantee, harmful(guarantee, scenario)?);
        }
    }
    let mut outage_runs = 0;
    if guarantees.contains(&Guarantee::Available) {
        let steady = explorer.moments.steady;
        let stalled;
        (stalled, outage_runs) = outage(lab, rig, steady, most);
        if let Some((faults, stall)) = stalled {
            announce(lab, Guarantee::Available, unavailable(rig, &faults, steady, stall)?);
        }
    }

    let verdict = |&guarantee: &Guarantee| {
        let counterexample = found.iter().find(|(it, _)| *it == guarantee).map(|it| it.1.clone());
        let sentence = match &counterexample {
            Some(counterexample) => wording::broken(counterexample),
            None if !applies(&guarantee) => wording::NO_CONSUMER.to_owned(),
            None if guarantee == Guarantee::Available => {
                wording::none_found(outage_runs, most.min(1))
            }
            None if explorer.moments.in_service => wording::none_found(explorer.runs, most),
            None => format!("{} {}", wording::none_found(explorer.runs, most), wording::IDLE),
        };
        let outcome = match counterexample {
            Some(counterexample) => Outcome::Broken(Box::new(counterexample)),
            None if !applies(&guarantee) => Outcome::NotApplicable,
            None if explorer.moments.in_service && lab.given_up + lab.unsound == 0 => {
                Outcome::NoneFound
            }
            None => Outcome::NotJudged,
        };
        Verdict { guarantee, outcome, sentence, fix: None, advice: None }
    };
    Ok(guarantees.iter().map(verdict).collect())
}

fn repair(lab: &mut Lab, fixer: &mut Fixer, verdict: &mut Verdict) {
    let Outcome::Broken(counterexample) = &mut verdict.outcome else { return };
    let (goal, broken) = (verdict.guarantee, &mut counterexample.scenario);
    lab.stage = Stage::Fixing(goal);
    match fixer.remedy(lab, goal, &broken.events) {
        Ok(remedy) => {
            // The two are compared on one clock, so both get the time that the slower one needs.
            if goal != Guarantee::Available {
                let settled_at = lab.trial(&remedy.rig, &broken.events).settled_at;
                broken.duration = broken.duration.max(settled_at - Instant::ZERO);
            }
            verdict.fix = Some(fixer.priced(lab, &remedy, broken));
        }
        Err(exhausted) => {
            let rewrite = fixer.rewrite(lab, goal, &broken.events);
            verdict.advice = Some(wording::advice(&exhausted, rewrite.as_ref()));
        }
    }
}

fn replay(scenario: &Scenario) -> Result<(Rc<Plan>, Judgement), Error> {
    let plan = Rc::new(scenario.plan()?);
    let run = Run::complete(plan.clone()).map_err(|over| Error::new(over.to_string(), ""))?;
    Ok((plan, run.judge()))
}

fn harmful(guarantee: Guarantee, scenario: Scenario) -> Result<Counterexample, Error> {
    let (plan, judgement) = replay(&scenario)?;
    let count = guarantee.broken_count(&judgement.report).unwrap_or(guarantee.counts()[0]);
    let verdict = highwater_explain::verdict_on(&plan, &judgement, count);
    let sentence = verdict.map(|it| format!("{} {}", it.headline, it.detail)).unwrap_or_default();
    let path = path_of(count, &plan, &judgement.report);
    Ok(counterexample(guarantee, scenario, sentence, &path, 0))
}

fn path_of<'a>(count: Count, plan: &'a Plan, report: &Report) -> Vec<&'a str> {
    match plan.groups.iter().zip(&report.groups).find(|(_, group)| group.count(count) > 0) {
        Some((group, _)) => vec!["groups", &group.name, count.field()],
        None => vec![count.field()],
    }
}

fn unavailable(
    rig: &Rig,
    faults: &[Event],
    steady: Instant,
    stall: Stall,
) -> Result<Counterexample, Error> {
    let scenario = rig.outage_scenario(faults, steady);
    let (plan, Judgement { report, .. }) = replay(&scenario)?;
    let unwritten = [Count::Failed, Count::Unsettled, Count::Lost, Count::Stranded].into_iter();
    let unwritten = unwritten.max_by_key(|&count| report.count(count)).unwrap_or(Count::Failed);
    let (mut group, mut path, mut found) = (None, vec![unwritten.field()], report.count(unwritten));
    if let Stall::Commits(id) = stall {
        let (name, lag) = (plan.groups[id.index()].name.as_str(), report.groups[id.index()].lag);
        group = Some(name);
        if lag > found {
            (path, found) = (vec!["groups", name, "lag"], lag);
        }
    }
    let sentence = wording::stalled(group, rig.timers.settling, &report);
    Ok(counterexample(Guarantee::Available, scenario, sentence, &path, found / 2))
}

fn counterexample(
    guarantee: Guarantee,
    mut scenario: Scenario,
    sentence: String,
    path: &[&str],
    above: u64,
) -> Counterexample {
    scenario.title = format!("A counterexample to {}", guarantee.name());
    let path = path.iter().map(|&key| key.to_owned()).collect();
    scenario.expect = vec![Expectation { path, expected: Expected::Above(above), line: None }];
    Counterexample {
        steps: scenario.events.iter().map(wording::fault).collect(),
        sentence,
        scenario,
    }
}
