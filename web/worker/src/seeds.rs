//! Runs the playground's scenario on several seeds.

use std::rc::Rc;

use highwater_explain::{Verdict, spread_harms, spread_verdict};
use highwater_messages::{Ranges, SeedsRequest};
use highwater_replay::{Limits, Spread};
use highwater_scenario::{Error, Scenario};

/// `progress` is told how many runs are over.
pub fn ranges(request: &SeedsRequest, mut progress: impl FnMut(u64)) -> Result<Ranges, Error> {
    let plan = Rc::new(Scenario::parse(&request.scenario)?.plan()?);
    // The page's own limits, so that a run which ends here can be opened there.
    let mut spread = Spread::new(plan.clone(), Limits::SHARED);
    for done in 0..request.runs {
        progress(done);
        // The spread keeps note of a run that stops.
        _ = spread.run_next(&mut |_| {}, &mut |_, _| {});
    }
    let Verdict { headline, detail, .. } = spread_verdict(&plan, &spread);
    let seeds = (0..request.runs).map(|place| spread.seed(place));
    Ok(Ranges {
        headline,
        detail,
        is_harmed: spread.harmed() > 0,
        harms: seeds.map(|seed| (seed, spread_harms(&spread, seed))).collect(),
        best_and_worst: spread.best().zip(spread.worst()).filter(|(best, worst)| best != worst),
    })
}
