//! What several seeds came to. Each sentence speaks of the runs that were made, and of no others.

use highwater_audit::Count;
use highwater_replay::{Range, Spread};
use highwater_scenario::Plan;

use crate::format::{list, number, plural};
use crate::names::count_label;
use crate::verdict::{Tone, Verdict, hasty_roll, tone};

/// How many runs were harmed, and what the reader must know to weigh that.
pub fn spread_verdict(plan: &Plan, spread: &Spread) -> Verdict {
    let (ended, harmed) = (spread.ended.len() as u64, spread.harmed());
    let runs = plural(ended, if spread.stopped.is_empty() { "run" } else { "finished run" });
    let headline = match (ended, harmed) {
        (0, _) => "No run reached its end.".to_owned(),
        (_, 0) => format!("No record came to harm in {runs}."),
        _ => format!("Records came to harm in {} of {runs}.", number(harmed)),
    };
    let roll = hasty_roll(plan, plan.end()).map(|it| format!("{} {}", it.headline, it.detail));
    let doubts: Vec<_> = [roll, stopped(spread), faulty(spread)].into_iter().flatten().collect();
    let (tone, detail) = match occurring(spread).next() {
        Some((gravest, _)) if harmed > 0 => (tone(gravest), doubts.join(" ")),
        _ if !doubts.is_empty() => (Tone::Warning, doubts.join(" ")),
        _ => (
            Tone::Neutral,
            "Another seed may still do harm, and records that only wait are not counted."
                .to_owned(),
        ),
    };
    Verdict { tone, headline, detail }
}

/// A sentence for each harm that any run had, and for failed writes. `here` is the seed on show.
pub fn spread_harms(spread: &Spread, here: u64) -> Vec<String> {
    let (ended, here) = (spread.ended.len() as u64, spread.ended.iter().find(|it| it.seed == here));
    let sentence = |(count, Range { least, most, above_zero })| {
        let (initial, rest) =
            if count == Count::Expired { "expired early" } else { count_label(count) }.split_at(1);
        let here = here.map_or(String::new(), |run| format!(" {} here;", number(run.harm(count))));
        let (runs, [low, high, some]) =
            (plural(ended, "run"), [least, most, above_zero].map(number));
        let range = match least {
            _ if ended == 1 && spread.stopped.is_empty() => format!("{high} in the only run"),
            _ if ended == 1 => format!("{high} in the only run that ended"),
            _ if least == most => format!("{high} in each of {runs}"),
            0 => format!("0 to {high} over {runs}, and some in {some} of them"),
            _ => format!("{low} to {high} over {runs}"),
        };
        format!("{}{rest}{here} {range}.", initial.to_ascii_uppercase())
    };
    occurring(spread).map(sentence).collect()
}

/// `seed 4`, `seeds 4 and 7`, `seeds 4, 7, 8, 9, 12 and 3 more`.
pub fn seeds(seeds: &[u64]) -> String {
    const MOST_NAMED: usize = 5;
    // With no commas, so that one can be pasted.
    let mut names: Vec<_> = seeds.iter().take(MOST_NAMED).map(u64::to_string).collect();
    if seeds.len() > MOST_NAMED {
        names.push(format!("{} more", number((seeds.len() - MOST_NAMED) as u64)));
    }
    format!("{} {}", if seeds.len() == 1 { "seed" } else { "seeds" }, list(&names))
}

/// Gravest first.
fn occurring(spread: &Spread) -> impl Iterator<Item = (Count, Range)> {
    let counts = Count::HARMS.into_iter().chain([Count::Expired, Count::Failed]);
    counts.filter_map(|count| Some((count, spread.harm(count).filter(|range| range.most > 0)?)))
}

fn stopped(spread: &Spread) -> Option<String> {
    let stopped: Vec<_> = spread.stopped.iter().map(|&(seed, _)| seed).collect();
    let (runs, is) = match stopped.len() {
        0 => return None,
        1 => ("1 run".to_owned(), "is"),
        several => (plural(several as u64, "run"), "are"),
    };
    Some(format!("{runs} stopped at a limit and {is} not counted ({}).", seeds(&stopped)))
}

fn faulty(spread: &Spread) -> Option<String> {
    let faulty = spread.ended.iter().filter(|run| run.broke_an_invariant);
    let faulty: Vec<_> = faulty.map(|run| run.seed).collect();
    (!faulty.is_empty()).then(|| {
        format!(
            "Highwater broke its own rules with {}, so the counts may be wrong.",
            seeds(&faulty)
        )
    })
}
