//! A run that would not fit stops at a limit, says which, and is never taken for one that ended.

use std::rc::Rc;

use highwater_audit::{Count, Harm};
use highwater_history::{RecordId, RecordSource};
use highwater_replay::{Adviser, Excess, Holding, Limits, OverBudget, Run, Timeline, Trace};
use highwater_scenario::{Instant, Plan, ProducerId, Scenario};

const SMALL: Limits = Limits { megabytes: 10, ..Limits::ALONE };

/// One producer and some groups of one member, on a topic `t`. `;` separates lines.
fn scenario(top: &str, topic: &str, producer: &str, groups: u32, consumer: &str) -> Scenario {
    let mut text = format!(
        "{top};[[topics]];name = 't';{topic};[[producers]];name = 'p';topic = 't';{producer}"
    );
    for n in 0..groups {
        text += &format!(
            ";[[consumers]];name = 'c{n}';topic = 't';{consumer};\
             config.group.id = 'g{n}';config.auto.offset.reset = 'earliest'"
        );
    }
    Scenario::parse(&text.replace(';', "\n")).unwrap()
}

fn many_groups() -> Scenario {
    scenario("duration = '20s'", "", "rate = 50000;count = 500000", 100, "processing = '0s'")
}

fn plan(scenario: &Scenario) -> Rc<Plan> {
    Rc::new(scenario.plan().unwrap())
}

fn finish(scenario: &Scenario, limits: Limits) -> Result<(), OverBudget> {
    Run::within(plan(scenario), limits).finish(limits.events, &mut |_| {}, &mut |_, _| {})
}

#[track_caller]
fn assert_fills_memory(scenario: &Scenario, mostly: Holding, remedy: &str) {
    let over = finish(scenario, SMALL).unwrap_err();
    assert_eq!(over.excess, Excess::Memory { megabytes: 10, mostly });
    let message = over.to_string();
    assert!(message.contains("the limit of 10 MB") && message.contains(remedy), "{message}");
}

#[test]
fn each_way_of_filling_memory_is_named_with_its_remedy() {
    assert_fills_memory(&many_groups(), Holding::Readings, "Use fewer groups");
    let copies = scenario("cluster.brokers = 9", "replication_factor = 9", "rate = 9000", 0, "");
    assert_fills_memory(&copies, Holding::Records, "replication factor");
    let often = "config.auto.commit.interval.ms = 100";
    let commits = scenario("duration = '7d'", "", "count = 10", 1, often);
    assert_fills_memory(&commits, Holding::InternalLogs, "auto.commit.interval.ms");
    let pause = "events = [{ at = '1s', do = 'pause', target = 'broker:1' }]";
    let blind = scenario(pause, "", "rate = 2000;config = { acks = 0, linger.ms = 0 }", 0, "");
    assert_fills_memory(&blind, Holding::Queues, "Shorten the fault");
    let wide = scenario("duration = '1s'", "partitions = 5000", "count = 1", 5, "");
    assert_fills_memory(&wide, Holding::Partitions, "Use fewer partitions");
}

#[test]
fn records_that_are_processed_again_add_to_the_estimate() {
    let memory = |commit: &str| {
        let restart = "events = [{ at = '30s', do = 'stop', target = 'consumer:c0', for = '1s' }]";
        let consumer = format!("commit = '{commit}';config.enable.auto.commit = false");
        let restarted = scenario(restart, "", "rate = 100000;count = 10000", 1, &consumer);
        Run::complete(plan(&restarted)).unwrap().memory()
    };
    let harms = 10_000 * size_of::<Harm>() as u64;
    assert!(memory("none") > memory("sync") + harms);
}

#[test]
fn a_handler_that_takes_no_time_cannot_outrun_the_limit_within_one_event() {
    let consumer = "start = '5s';commit = 'async';processing = '0s';config.max.poll.records = 1";
    let eager = scenario("", "partitions = 1000", "rate = 5000;count = 20000", 1, consumer);
    let mut run = Run::within(plan(&eager), Limits { megabytes: 20, ..Limits::ALONE });
    assert!(!run.advance(Instant::NEVER, &mut { u64::MAX }));
    assert!(run.memory() < 50_000_000, "{}", run.memory());
}

#[test]
fn records_that_handlers_write_count_towards_the_limit() {
    let feedback = "output = 't';processing = '0s'";
    let looping = scenario("duration = '10m'", "", "count = 1000;rate = 1000", 2, feedback);
    let over = finish(&looping, Limits::ALONE).unwrap_err();
    let Excess::Records { by_handlers } = over.excess else { panic!("{over}") };
    assert!((1_999_001..2_020_000).contains(&by_handlers), "{over}");
    assert!(over.to_string().contains("limit of 2000000 records"), "{over}");
}

#[test]
fn a_busy_loop_is_stopped_long_before_the_limit_unless_the_scenario_ends_it() {
    let busy = "config.fetch.min.bytes = 0";
    let endless = scenario("duration = '30d'", "", "count = 10", 1, busy);
    let mut run = Run::new(plan(&endless));
    assert!(!run.advance(Instant::NEVER, &mut 11_000_000));
    let over = run.over_budget().unwrap();
    assert_eq!(over.excess, Excess::Events { most: 400_000_000, foreseen: true });
    assert!(over.to_string().contains("`fetch.min.bytes = 0`"), "{over}");

    let top = "duration = '30d';events = [{ at = '1d', do = 'crash', target = 'consumer:c0' }]";
    let mut run = Run::new(plan(&scenario(top, "", "count = 10", 1, busy)));
    assert!(!run.advance(Instant::NEVER, &mut 11_000_000));
    assert_eq!(run.over_budget(), None);
}

#[test]
fn the_limit_of_events_is_exact() {
    let short = scenario("duration = '5s'", "", "", 1, "");
    let events = Run::complete(plan(&short)).unwrap().events();
    assert_eq!(finish(&short, Limits { events, ..Limits::ALONE }), Ok(()));
    let over = finish(&short, Limits { events: events - 1, ..Limits::ALONE }).unwrap_err();
    assert!(over.to_string().contains(&format!("the limit of {} events", events - 1)), "{over}");
}

#[test]
fn a_run_stops_at_the_same_event_however_it_is_sliced_and_never_arrives() {
    let stop = |slice: u64| {
        let mut run = Run::within(plan(&many_groups()), SMALL);
        while run.over_budget().is_none() {
            assert!(!run.advance(Instant::NEVER, &mut { slice }));
        }
        assert!(!run.advance(run.now(), &mut { u64::MAX }));
        (run.over_budget(), run.events(), run.audit().digest())
    };
    assert_eq!(stop(7), stop(u64::MAX));
}

#[test]
fn a_timeline_can_be_played_up_to_where_it_stopped() {
    let plan = plan(&scenario("", "", "rate = 5000", 1, ""));
    let mut timeline = Timeline::within(plan.clone(), SMALL);
    while !timeline.survey(1_000) {}
    let over = timeline.over_budget().unwrap();
    let halfway = Instant(over.reached.0 / 2);
    assert!(timeline.seek(halfway, u64::MAX));
    let mut straight = Run::new(plan.clone());
    assert!(straight.advance(halfway, &mut { u64::MAX }));
    assert_eq!(timeline.current().report(), straight.report());
    assert!(timeline.seek(plan.end(), u64::MAX));
    assert_eq!(timeline.current().over_budget(), Some(over));
}

#[test]
fn a_story_and_a_search_for_advice_end_with_a_run_that_stops() {
    let (scenario, source) = (many_groups(), RecordSource::Producer(ProducerId(0)));
    let (record, end) = (RecordId { source, index: 0 }, plan(&scenario).end());
    let mut trace = Trace::new(plan(&scenario), record, end);
    assert!(trace.advance(u64::MAX) && !trace.notes().is_empty());
    let mut adviser = Adviser::new(&scenario, record, Count::Lost, end);
    assert!(adviser.advance(u64::MAX));
    assert_eq!(adviser.advice(), None);
}
