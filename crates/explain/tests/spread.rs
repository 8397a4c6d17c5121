//! What is said of several seeds.

use std::rc::Rc;

use highwater_audit::Count;
use highwater_explain::{Tone, seeds, spread_harms, spread_verdict};
use highwater_replay::{Limits, Range, Spread};
use highwater_scenario::{Plan, Scenario};

const HEALTHY: &str = include_str!("../../../tests/scenarios/core/healthy.toml");
/// Records are sparse enough that a crash may or may not catch one before the followers have it.
const RACE: &str = "duration = '20s';cluster.latency = '100ms';\
    events = [{ at = 'WHEN', do = 'crash', target = 'leader:t/0' }];\
    [[topics]];name = 't';replication_factor = 3;\
    [[producers]];name = 'p';topic = 't';rate = 10;config.acks = 1";

fn plan(text: &str) -> Plan {
    Scenario::parse(text).unwrap().plan().unwrap()
}

fn spread(text: &str, runs: u64, events: u64) -> Spread {
    let mut spread = Spread::new(Rc::new(plan(text)), Limits { events, ..Limits::ALONE });
    (0..runs).for_each(|_| _ = spread.run_next(&mut |_| {}, &mut |_, _| {}));
    spread
}

#[test]
fn a_harm_in_some_runs_gives_its_range_and_how_many() {
    let crashed_at = |millis| RACE.replace(';', "\n").replace("WHEN", &format!("{millis}ms"));
    let mut spreads = (3000..4000).step_by(30).map(|at| spread(&crashed_at(at), 10, u64::MAX));
    let is_mixed = |it: &Spread| (1..10).contains(&it.count(Count::Lost).unwrap().above_zero);
    let spread = spreads.find(is_mixed).expect("a crash whose outcome depends on the seed");
    let Range { most, above_zero, .. } = spread.count(Count::Lost).unwrap();
    let range = format!("0 to {most} over 10 runs, and some in {above_zero} of them.");
    assert_eq!(
        spread_harms(&spread, spread.worst().unwrap())[0],
        format!("Lost {most} here; {range}")
    );
    assert_eq!(spread_harms(&spread, spread.best().unwrap())[0], format!("Lost 0 here; {range}"));
    assert_eq!(spread_harms(&spread, 99)[0], format!("Lost {range}"));
    assert_eq!(spread_verdict(&plan(&crashed_at(3000)), &spread).tone, Tone::Bad);
}

#[test]
fn records_that_expire_early_are_a_harm() {
    let backfill = include_str!("../../../tests/scenarios/full/old-timestamps.toml");
    let spread = spread(backfill, 2, u64::MAX);
    assert_eq!(
        spread_verdict(&plan(backfill), &spread).headline,
        "Records came to harm in 2 of 2 runs."
    );
    assert_eq!(spread_harms(&spread, 1), ["Expired early 20 here; 20 in each of 2 runs."]);
}

#[test]
fn finding_nothing_is_no_promise() {
    let spread = spread(HEALTHY, 3, u64::MAX);
    let verdict = spread_verdict(&plan(HEALTHY), &spread);
    assert_eq!(
        (verdict.tone, &*verdict.headline, &*verdict.detail),
        (
            Tone::Neutral,
            "No record came to harm in 3 runs.",
            "Another seed may still do harm, and records that only wait are not counted."
        )
    );
    assert!(spread_harms(&spread, 1).is_empty());
}

#[test]
fn no_number_of_seeds_clears_a_roll_that_does_not_wait_for_the_isr() {
    let roll = include_str!("../../../docs/examples/roll-started.toml");
    let verdict = spread_verdict(&plan(roll), &spread(roll, 2, u64::MAX));
    assert_eq!(
        (verdict.tone, &*verdict.headline),
        (Tone::Warning, "No record came to harm in 2 runs.")
    );
    assert!(verdict.detail.starts_with("On a real cluster, this roll can lose records."));
}

#[test]
fn runs_that_stop_are_not_called_unharmed() {
    let verdict = spread_verdict(&plan(HEALTHY), &spread(HEALTHY, 2, 10));
    assert_eq!((verdict.tone, &*verdict.headline), (Tone::Warning, "No run reached its end."));
    assert_eq!(verdict.detail, "2 runs stopped at a limit and are not counted (seeds 1 and 2).");
}

#[test]
fn a_long_list_of_seeds_is_cut_short() {
    assert_eq!(seeds(&[1000]), "seed 1000");
    assert_eq!(seeds(&[1, 2, 3, 4, 5, 6, 7]), "seeds 1, 2, 3, 4, 5 and 2 more");
}
