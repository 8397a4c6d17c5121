//! What a set of scenarios comes to.

use highwater_audit::{Count, expect};

use crate::case::Case;
use crate::compare::{Comparison, Ranges};
use crate::outcome::Kind;
use crate::pair::{Pair, Share};

/// Later runs count in no figure, since nobody adds runs to a scenario that agrees.
const RUNS_COUNTED: usize = 2;

pub struct Figures {
    pub scenarios: usize,
    /// Real runs within the model's ranges, and the same for those that harmed some record.
    pub in_range: Share,
    pub harmful_in_range: Share,
    /// The widths of the model's ranges, of each kind of harm that the model shows.
    pub widths: Vec<usize>,
    /// Real runs with exactly the kinds of harm of some simulated run.
    pub same_harms: Share,
    /// Real runs that one simulated run matches on every measure.
    pub matched: Share,
    /// Harmed records with the same fate in a real run as under the scenario's own seed.
    pub fates: Share,
    /// Real runs within the leeway of the run with the scenario's own seed.
    pub near_own_seed: Share,
    /// Second real runs within the leeway of the first, and harmed records with one fate in both.
    pub real_in_range: Share,
    pub real_fates: Share,
    /// Real runs of which the scenario's `[expect]` is true.
    pub as_expected: Share,
}

impl Figures {
    pub fn of(results: &[&(Case, Comparison)]) -> Self {
        let runs = || {
            results.iter().flat_map(|(case, it)| {
                it.real.iter().zip(&it.verdicts).take(RUNS_COUNTED).map(move |run| (case, run))
            })
        };
        let verdicts = || runs().map(|(_, (_, verdict))| verdict);
        // A group that starts at `latest` misses records with no fault at all.
        let is_harm = |&(name, _): &Kind| name != Count::BeforeStart.field();
        let harmful = runs().filter(|(_, (run, _))| run.harms().keys().any(is_harm));
        let twice = || results.iter().filter(|(_, it)| it.real.len() >= 2);
        let ranges = results.iter().flat_map(|(_, it)| it.ranges.0.values());
        let expectations = runs().map(|(case, (run, _))| {
            Share::one(expect::check(&case.plan, &run.report, &case.scenario.expect).is_empty())
        });
        Self {
            scenarios: results.len(),
            in_range: verdicts().map(|it| Share::one(it.in_range)).sum(),
            harmful_in_range: harmful.map(|(_, (_, it))| Share::one(it.in_range)).sum(),
            widths: ranges.map(|range| range.end() - range.start()).collect(),
            same_harms: verdicts().map(|it| Share::one(it.same_harms)).sum(),
            matched: verdicts().map(|it| Share::one(it.closest.1.differences.is_empty())).sum(),
            fates: verdicts().map(|it| it.own_seed.harmed).sum(),
            near_own_seed: verdicts().map(|it| Share::one(it.near_own_seed)).sum(),
            real_in_range: twice()
                .map(|(_, it)| Share::one(Ranges::of(&it.real[..1]).hold(&it.real[1])))
                .sum(),
            real_fates: twice()
                .map(|(case, it)| Pair::new(&case.plan, &it.real[0], &it.real[1]).harmed)
                .sum(),
            as_expected: expectations.sum(),
        }
    }

    /// In tenths of a record, rounded up, so that it never looks narrower than it is.
    pub fn mean_width(&self) -> usize {
        (self.widths.iter().sum::<usize>() * 10).div_ceil(self.widths.len().max(1))
    }
}
