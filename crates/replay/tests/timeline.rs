//! Time travel must never change what happens.

use std::rc::Rc;

use highwater_audit::Count;
use highwater_replay::{PinKind, Run, Timeline};
use highwater_scenario::{Instant, Plan, Scenario, Span};

const BUSY: &str = r#"
version = 1
duration = "60s"
[[topics]]
name = "orders"
partitions = 3
replication_factor = 3
[[producers]]
name = "checkout"
topic = "orders"
rate = 20
keys = 7
config = { acks = 1 }
[[consumers]]
name = "billing-1"
topic = "orders"
config = { "group.id" = "billing", "auto.offset.reset" = "earliest" }
[[events]]
at = "10s"
do = "cut"
target = "broker:1"
peers = ["broker:2", "broker:3", "controller"]
for = "20s"
"#;

fn plan(edit: impl FnOnce(&mut Scenario)) -> Rc<Plan> {
    let mut scenario = Scenario::parse(BUSY).unwrap();
    edit(&mut scenario);
    Rc::new(scenario.plan().unwrap())
}

#[test]
fn seeking_equals_running_straight_through() {
    for seed in 1..=3 {
        let plan = plan(|scenario| scenario.seed = seed);
        let mut timeline = Timeline::new(plan.clone());
        let micros =
            [20_000_000, 10_000_000, 0, 9_999_999, 45_123_456, 30_000_000, 60_000_000, 200_000];
        for (step, to) in micros.map(Instant).into_iter().enumerate() {
            while !timeline.seek(to, 777) {}
            timeline.survey(step as u64 * 500);
            let mut straight = Run::new(plan.clone());
            assert!(straight.advance(to, &mut { u64::MAX }));
            assert_eq!(timeline.current().now(), to);
            assert_eq!(timeline.current().report(), straight.report(), "seed {seed} at {to:?}");
            assert_eq!(timeline.current().world().snapshot(), straight.world().snapshot());
        }
    }
}

#[test]
fn a_slice_keeps_to_its_budget() {
    let mut timeline = Timeline::new(plan(|_| {}));
    assert!(!timeline.seek(Instant::NEVER, 100));
    assert_eq!(timeline.current().events(), 100);
    assert!(!timeline.survey(0));
}

#[test]
fn the_survey_is_the_same_however_it_is_sliced() {
    let plan = plan(|_| {});
    let (mut whole, mut sliced) = (Timeline::new(plan.clone()), Timeline::new(plan.clone()));
    assert!(whole.survey(u64::MAX));
    while !sliced.seek(Instant(12_345_678), 91) {}
    while !sliced.survey(91) {}
    assert_eq!(whole.notes(), sliced.notes());
    assert_eq!((whole.pins(), whole.series()), (sliced.pins(), sliced.series()));

    let report = Run::complete(plan).unwrap().report();
    assert_eq!(whole.outcome().unwrap().report, report);
    let lost = whole.pins().iter().map(|pin| match pin.kind {
        PinKind::Harm { count: Count::Lost, records } => records,
        _ => 0,
    });
    assert!(report.lost > 0 && lost.sum::<u64>() == report.lost);
    assert!(whole.pins().is_sorted_by_key(|pin| pin.at));
    assert_eq!(whole.series().len(), 300);
    assert_eq!(
        whole.series().iter().filter_map(|it| it.ack_latency).max(),
        Some(report.price.ack_max)
    );
    assert_eq!(whole.series().iter().map(|sample| sample.isr).min(), Some(2));
}

#[test]
fn checkpoints_are_thinned() {
    let mut timeline = Timeline::new(plan(|scenario| scenario.duration = Span::seconds(1_500)));
    assert!(timeline.survey(u64::MAX));
    let events = timeline.outcome().unwrap().report.events;
    assert!(events > 4_096 * 64, "{events} events would fit without thinning");
    assert!((24..=48).contains(&timeline.checkpoints()));
    assert!(timeline.seek(Instant::ZERO + Span::seconds(1_000), events / 12));
}

#[test]
fn a_lull_lies_between_one_record_and_the_next() {
    let mut timeline = Timeline::new(plan(|scenario| {
        scenario.events.clear();
        scenario.producers[0].rate = "0.1".parse().unwrap();
    }));
    while !timeline.survey(u64::MAX) {}
    let at = |millis| Instant::ZERO + Span::millis(millis);
    assert_eq!(timeline.lull_at(at(20_015)), None);
    let lull = timeline.lull_at(at(25_000)).unwrap();
    assert!((at(20_000)..at(20_100)).contains(&lull.start), "{lull:?}");
    assert!((at(29_900)..at(30_010)).contains(&lull.end), "{lull:?}");
}
