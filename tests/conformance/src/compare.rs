//! A scenario's real runs against the model's runs over many seeds.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::rc::Rc;

use highwater_scenario::Plan;

use crate::outcome::{Kind, Outcome};
use crate::pair::{Measure, Pair};

pub const SEEDS: u64 = 30;
/// A count may lie this many records outside a range.
pub const LEEWAY: usize = 2;

/// The least and the most records that each kind of harm befell, over some runs.
pub struct Ranges(pub BTreeMap<Kind, RangeInclusive<usize>>);

impl Ranges {
    pub fn of(runs: &[Outcome]) -> Self {
        let runs: Vec<_> = runs.iter().map(Outcome::harms).collect();
        let range = |&kind: &Kind| {
            let counts = || runs.iter().map(|run| run.get(&kind).copied().unwrap_or(0));
            (kind, counts().min().unwrap_or(0)..=counts().max().unwrap_or(0))
        };
        Self(runs.iter().flat_map(BTreeMap::keys).map(range).collect())
    }

    /// Whether every kind of harm lies within its range, those that either side lacks included.
    pub fn hold(&self, run: &Outcome) -> bool {
        let harms = run.harms();
        self.0.keys().chain(harms.keys()).all(|kind| {
            let range = self.0.get(kind).cloned().unwrap_or(0..=0);
            let count = harms.get(kind).copied().unwrap_or(0);
            count + LEEWAY >= *range.start() && count <= range.end() + LEEWAY
        })
    }
}

/// How one real run stands against the model.
pub struct Verdict {
    pub in_range: bool,
    /// Some simulated run shows the same kinds of harm, and no other.
    pub same_harms: bool,
    /// Against the run with the scenario's own seed, which is what a user sees first.
    pub own_seed: Pair,
    pub near_own_seed: bool,
    /// The place of the simulated run that is most like it, and how the two compare.
    pub closest: (usize, Pair),
}

pub struct Comparison {
    /// By seed, from the scenario's own.
    pub simulated: Vec<Outcome>,
    pub ranges: Ranges,
    pub real: Vec<Outcome>,
    /// By real run.
    pub verdicts: Vec<Verdict>,
}

impl Comparison {
    pub fn new(plan: &Plan, real: Vec<Outcome>) -> Self {
        let seeds = (0..SEEDS).map(|step| plan.seed.wrapping_add(step));
        let simulated: Vec<_> =
            seeds.map(|seed| Outcome::simulate(&Rc::new(Plan { seed, ..plan.clone() }))).collect();
        let ranges = Ranges::of(&simulated);
        let verdict = |run: &Outcome| {
            let pairs = simulated.iter().map(|it| Pair::new(plan, run, it)).enumerate();
            let closest = pairs.min_by_key(|(_, pair)| (pair.differences.len(), pair.strays.len()));
            Verdict {
                in_range: ranges.hold(run),
                same_harms: simulated.iter().any(|it| it.harms().keys().eq(run.harms().keys())),
                own_seed: Pair::new(plan, run, &simulated[0]),
                near_own_seed: Ranges::of(&simulated[..1]).hold(run),
                closest: closest.expect("there are seeds"),
            }
        };
        let verdicts = real.iter().map(verdict).collect();
        Self { simulated, ranges, real, verdicts }
    }

    pub fn in_range(&self) -> bool {
        self.verdicts.iter().all(|verdict| verdict.in_range)
    }

    /// The measures on which some real run differs from the simulated run that is most like it.
    pub fn differences(&self) -> Vec<Measure> {
        let all = self.verdicts.iter().flat_map(|it| it.closest.1.differences.iter().copied());
        Vec::from_iter(BTreeSet::from_iter(all))
    }
}

/// As the table of recordings gives it.
pub fn verdict(comparison: &Comparison) -> String {
    let outside = comparison.verdicts.iter().filter(|verdict| !verdict.in_range).count();
    let measures: Vec<_> = comparison.differences().iter().map(|it| it.name()).collect();
    match (outside, measures.is_empty()) {
        (0, true) => "agrees".into(),
        (0, false) => format!("in range; differs in {}", measures.join(", ")),
        _ => format!("{outside} of {} out of range", comparison.verdicts.len()),
    }
}
