//! A spread says what single runs of its seeds say, and nothing of a run that did not end.

use std::rc::Rc;

use highwater_audit::{Count, Report};
use highwater_replay::{Limits, Range, Run, Spread};
use highwater_scenario::Scenario;

const RUNS: u64 = 8;
const CRASH: &str = "events = [{ at = '8s', do = 'crash', target = 'leader:t/0' }]";

fn scenario(top: &str) -> Scenario {
    let text = format!(
        "seed = 5;duration = '25s';{top};cluster.latency = '40ms';\
         [[topics]];name = 't';replication_factor = 3;\
         [[producers]];name = 'p';topic = 't';rate = 100;config.acks = 1;\
         [[consumers]];name = 'a';topic = 't';config.group.id = 'quick';\
         [[consumers]];name = 'b';topic = 't';processing = '50ms';config.group.id = 'slow'"
    );
    Scenario::parse(&text.replace(';', "\n")).unwrap()
}

fn spread(scenario: &Scenario, limits: Limits) -> Spread {
    let mut spread = Spread::new(Rc::new(scenario.plan().unwrap()), limits);
    (0..RUNS).for_each(|_| _ = spread.run_next(&mut |_| {}, &mut |_, _| {}));
    spread
}

fn single(scenario: &Scenario, seed: u64) -> Report {
    let plan = Scenario { seed, ..scenario.clone() }.plan().unwrap();
    Run::complete(Rc::new(plan)).unwrap().report()
}

fn singles(scenario: &Scenario) -> Vec<Report> {
    (0..RUNS).map(|place| single(scenario, scenario.seed + place)).collect()
}

fn range(reports: &[Report], figure: impl Fn(&Report) -> u64) -> Option<Range> {
    let values = || reports.iter().map(&figure);
    let above_zero = values().filter(|&value| value > 0).count() as u64;
    Some(Range { least: values().min()?, most: values().max()?, above_zero })
}

#[test]
fn ranges_and_extremes_are_those_of_single_runs() {
    let scenario = scenario(CRASH);
    let (spread, reports) = (spread(&scenario, Limits::ALONE), singles(&scenario));
    assert!(!spread.groups.is_empty());
    for count in Count::ALL {
        assert_eq!(spread.count(count), range(&reports, |it| it.count(count)), "{count:?}");
        for (id, group) in spread.groups.iter().enumerate() {
            assert_eq!(group.count(count), range(&reports, |it| it.groups[id].count(count)));
            assert_eq!(group.lag, range(&reports, |it| it.groups[id].lag));
        }
    }
    assert_eq!(spread.latency(|it| it.ack_p99), range(&reports, |it| it.price.ack_p99.0));
    assert_eq!(spread.unavailable(), range(&reports, |it| it.price.unavailable.0));

    let lost = spread.count(Count::Lost).unwrap();
    assert!(lost.least < lost.most, "the scenario must vary with its seed");
    assert_eq!(single(&scenario, spread.best().unwrap()).lost, lost.least);
    assert_eq!(single(&scenario, spread.worst().unwrap()).lost, lost.most);
    assert!(spread.harmed() >= lost.above_zero);
}

#[test]
fn records_on_their_way_to_the_followers_at_the_end_are_no_harm() {
    let spread = spread(&scenario(""), Limits::ALONE);
    assert!(spread.count(Count::Stranded).unwrap().most > 0);
    assert_eq!(spread.harmed(), 0);
}

#[test]
fn a_run_that_stops_is_in_no_range() {
    let scenario = scenario(CRASH);
    let mut reports = singles(&scenario);
    let events = range(&reports, |it| it.events).unwrap().most - 1;
    reports.retain(|it| it.events <= events);
    let some = spread(&scenario, Limits { events, ..Limits::ALONE });
    assert_eq!((some.runs(), some.ended.len()), (RUNS, reports.len()));
    assert_eq!(some.count(Count::Sent), range(&reports, |it| it.sent));

    let none = spread(&scenario, Limits { events: 10, ..Limits::ALONE });
    assert_eq!((none.runs(), none.count(Count::Lost), none.best()), (RUNS, None, None));
}

#[test]
fn the_seed_after_the_last_is_zero() {
    let spread = spread(
        &Scenario { seed: u64::MAX, ..Scenario::parse("version = 1").unwrap() },
        Limits::ALONE,
    );
    assert_eq!([spread.ended[0].seed, spread.ended[1].seed], [u64::MAX, 0]);
    assert_eq!(spread.latency(|it| it.ack_max), None, "nothing was acknowledged");
}
