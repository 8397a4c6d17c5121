//! The smallest change of settings under which the same search finds nothing, and its price.
//!
//! Sets of changes are tried from the smallest up. Each must first survive the counterexamples
//! known so far, which is cheap, and only then faces the whole search.

use std::rc::Rc;

use highwater_audit::{Count, Price};
use highwater_replay::change::{Edit, candidates};
use highwater_replay::{Change, Run};
use highwater_scenario::{Event, Instant, Owner, Scenario, Setting};

use crate::availability::outage;
use crate::explore::Explorer;
use crate::lab::Lab;
use crate::rig::Rig;
use crate::{Guarantee, wording};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    pub settings: Vec<FixSetting>,
    /// The counterexample with the fix applied.
    pub scenario: Scenario,
    /// The runs in which the search then found nothing.
    pub runs: u64,
    /// Before and after, with no fault. A run that could not be finished has no price.
    pub calm: [Option<Price>; 2],
    /// Before and after, under the counterexample's faults.
    pub under_faults: [Option<Price>; 2],
    /// Before and after: whether the `available` guarantee holds, if that could be judged.
    pub available: [Option<bool>; 2],
    /// The changes in a phrase, and the price in sentences.
    pub summary: String,
    pub price: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FixSetting {
    /// A place in the counterexample's lists. `brokers` and `kafka` belong to the cluster.
    pub owner: Owner,
    /// The topic's or client's.
    pub name: Option<String>,
    pub key: &'static str,
    pub value: String,
    /// False for `brokers` and `kafka`, which no configuration file sets.
    pub is_setting: bool,
}

/// Changes under which the search found nothing.
#[derive(Clone)]
pub(crate) struct Remedy {
    pub changes: Vec<Change>,
    pub rig: Rig,
    pub runs: u64,
}

/// Why there is no remedy.
pub(crate) struct Exhausted {
    /// The sets of changes that failed.
    pub tried: u64,
    /// Others were left untried, to keep within the limits.
    pub cut_short: bool,
}

/// The most runs and events spent on one guarantee's fix, and the most changes considered.
const MAX_RUNS: u64 = 40_000;
const MAX_EVENTS: u64 = 400_000_000;
const MAX_CHANGES: usize = 12;

pub(crate) struct Fixer<'a> {
    pub rig: &'a Rig,
    pub steady: Instant,
    /// Each whole search so far: the changes, the guarantees that held, and the runs.
    pub searched: Vec<(Vec<Change>, Vec<Guarantee>, u64)>,
}

impl Fixer<'_> {
    pub fn remedy(
        &mut self,
        lab: &mut Lab,
        goal: Guarantee,
        faults: &[Event],
    ) -> Result<Remedy, Exhausted> {
        let mut changes = self.candidates(goal);
        changes.retain(|change| !change.is_in_application());
        let cut_short = changes.len() > MAX_CHANGES;
        changes.truncate(MAX_CHANGES);
        let (mut known, mut tried) = (vec![faults.to_vec()], 0);
        let (most_runs, most_events) = (lab.runs + MAX_RUNS, lab.events + MAX_EVENTS);
        for set in sets(&changes) {
            if lab.runs >= most_runs || lab.events >= most_events {
                return Err(Exhausted { tried, cut_short: true });
            }
            let Some(rig) = self.changed(&set) else { continue };
            if let Some(runs) = self.holds(lab, &rig, &set, goal, &mut known) {
                return Ok(Remedy { changes: set, rig, runs });
            }
            tried += 1;
        }
        Err(Exhausted { tried, cut_short })
    }

    /// The first change to the application's code that makes this counterexample harmless.
    pub fn rewrite(&self, lab: &mut Lab, goal: Guarantee, faults: &[Event]) -> Option<Change> {
        let changes = self.candidates(goal).into_iter().filter(Change::is_in_application);
        changes.filter(|_| goal != Guarantee::Available).find(|change| {
            let trial =
                self.changed(std::slice::from_ref(change)).map(|rig| lab.trial(&rig, faults));
            trial.is_some_and(|trial| trial.report.is_some() && !trial.breaks(goal))
        })
    }

    fn candidates(&self, goal: Guarantee) -> Vec<Change> {
        let counts = if goal == Guarantee::Available { &[Count::Unsettled] } else { goal.counts() };
        let mut all = self.rig.without_faults().plan().map_or(Vec::new(), |plan| candidates(&plan));
        all.retain(|change| counts.iter().any(|count| change.against.contains(count)));
        all
    }

    /// `None` if Kafka would refuse the result.
    fn changed(&self, changes: &[Change]) -> Option<Rig> {
        let mut scenario = self.rig.without_faults();
        changes.iter().for_each(|change| change.apply(&mut scenario));
        Rig::new(scenario, self.rig.interval).ok()
    }

    /// The runs of a search that found nothing. A counterexample that it finds joins `known`.
    fn holds(
        &mut self,
        lab: &mut Lab,
        rig: &Rig,
        changes: &[Change],
        goal: Guarantee,
        known: &mut Vec<Vec<Event>>,
    ) -> Option<u64> {
        if goal == Guarantee::Available {
            let (outage, runs) = outage(lab, rig, self.steady, lab.options.faults);
            return outage.is_none().then_some(runs);
        }
        if let Some((_, held, runs)) = self.searched.iter().find(|(it, ..)| it == changes) {
            return held.contains(&goal).then_some(*runs);
        }
        if known.iter().rev().any(|faults| lab.trial(rig, faults).breaks(goal)) {
            return None;
        }
        // Settings under which nothing happens any more lose nothing, and are no fix.
        let [before, after] = [self.rig, rig].map(|rig| outage(lab, rig, self.steady, 0).0);
        if after.is_some() && after != before {
            return None;
        }
        let mut explorer = Explorer::new(rig, lab.options.clone())?;
        let mut held = Guarantee::ALL.to_vec();
        while let Some(found) = explorer.step(lab, &held) {
            for (guarantee, faults) in found {
                if guarantee == goal {
                    known.push(faults);
                    return None;
                }
                held.retain(|&other| other != guarantee);
            }
        }
        self.searched.push((changes.to_vec(), held, explorer.runs));
        Some(explorer.runs)
    }

    /// Measures the remedy against the counterexample.
    pub fn priced(&self, lab: &mut Lab, remedy: &Remedy, broken: &Scenario) -> Fix {
        let mut scenario = broken.clone();
        remedy.changes.iter().for_each(|change| change.apply(&mut scenario));
        scenario.expect.clear();
        let rigs = [self.rig, &remedy.rig];
        // Long enough for ordinary writes to outnumber the first, which waits for a connection.
        let end = self.steady + self.rig.interval * 200;
        let calm = rigs.map(|rig| price(&rig.scenario(&[], end, end + rig.timers.margin)));
        let under_faults = [price(broken), price(&scenario)];
        let available = rigs.map(|rig| Some(outage(lab, rig, self.steady, 1).0.is_none()));
        let settings = remedy.changes.iter().flat_map(|it| settings(it, &scenario)).collect();
        let mut fix = Fix {
            settings,
            scenario,
            runs: remedy.runs,
            calm,
            under_faults,
            available,
            summary: wording::changes(&remedy.changes),
            price: String::new(),
        };
        fix.price = wording::price(&fix);
        fix
    }
}

fn price(scenario: &Scenario) -> Option<Price> {
    let run = scenario.plan().ok().and_then(|plan| Run::complete(Rc::new(plan)).ok());
    run.map(|run| run.report().price)
}

fn settings(change: &Change, scenario: &Scenario) -> Vec<FixSetting> {
    let setting = |&owner: &Owner| FixSetting {
        owner,
        name: match owner {
            Owner::Cluster => None,
            Owner::Topic(index) => Some(scenario.topics[index].name.clone()),
            Owner::Producer(index) => Some(scenario.producers[index].name.clone()),
            Owner::Consumer(index) | Owner::Output(index) => {
                Some(scenario.consumers[index].name.clone())
            }
        },
        key: change.key(),
        value: change.value().to_owned(),
        is_setting: !matches!(change.edit, Edit::ThreeBrokers | Edit::Upgrade),
    };
    change.owners.iter().map(setting).collect()
}

/// Every set of changes that do not contradict each other, the least costly first.
fn sets(changes: &[Change]) -> Vec<Vec<Change>> {
    let members = |set: u32| changes.iter().enumerate().filter(move |(bit, _)| set >> bit & 1 == 1);
    let mut sets: Vec<u32> = (1..1 << changes.len()).collect();
    sets.retain(|&set| {
        let clash = |a: &Change, b: &Change| a.key() == b.key() && a.owners[0] == b.owners[0];
        !members(set).any(|(i, a)| members(set).any(|(j, b)| i < j && clash(a, b)))
    });
    sets.sort_by_key(|&set| members(set).map(|(_, change)| cost(change)).sum::<u32>());
    sets.into_iter().map(|set| members(set).map(|(_, it)| it.clone()).collect()).collect()
}

/// Fewest changes first; but new machines or a new release count as several, and a change with a
/// heavy price of its own as a little more than one.
fn cost(change: &Change) -> u32 {
    match change.edit {
        Edit::ThreeBrokers | Edit::Upgrade => 30,
        Edit::Set(Setting::FlushMessages, _) | Edit::Set(Setting::MinInsyncReplicas, "3") => 13,
        _ => 10,
    }
}
