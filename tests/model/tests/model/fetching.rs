//! What passes between a leader and those who fetch from it: leader epochs, long polls, and the
//! leader's account of each follower.

use highwater_history::{Fact, Offset};
use highwater_replay::Run;
use highwater_scenario::{BrokerId, Span};

use crate::case::Case;

/// The high watermark of each replica of `orders`, and where its log ends.
fn replicas(run: &Run) -> Vec<(u64, u64)> {
    let replicas = run.world().snapshot().partitions.remove(0).replicas;
    replicas.iter().map(|it| (it.high_watermark.0, it.log_end.0)).collect()
}

fn facts(case: &Case) -> Vec<Fact> {
    let (mut run, mut facts) = (Run::new(case.scenario().plan().unwrap().into()), Vec::new());
    run.finish(u64::MAX, &mut |_| {}, &mut |_, fact| facts.push(fact.clone())).unwrap();
    facts
}

/// With ZooKeeper, the removal of a follower raises the leader epoch and keeps the leader.
fn new_epoch_at_10s() -> Case {
    Case::new().kafka("2.8").lasting("18s").producer("", "acks = 1").at("10s", "stop broker:3")
}

#[test]
fn a_consumer_with_an_old_leader_epoch_is_fenced() {
    new_epoch_at_10s().consumer("", "").expect(
        "errors.FENCED_LEADER_EPOCH = 1;errors.UNKNOWN_LEADER_EPOCH = 0;groups.g.processed = '> 170'",
    );
}

#[test]
fn a_broker_that_has_not_heard_of_its_election_does_not_know_the_epoch() {
    Case::new()
        .lasting("20s")
        .producer("count = 150", "")
        .consumer("", "")
        .at("9s", "cut broker:2;peers = ['controller'];for = '5s'")
        .at("10s", "stop broker:1")
        .expect("errors.UNKNOWN_LEADER_EPOCH = '> 0';groups.g.processed = 150");
}

#[test]
fn a_follower_copies_nothing_while_it_and_its_leader_differ_on_the_epoch() {
    for uninformed in [1, 2] {
        let cut = format!("cut broker:{uninformed};peers = ['controller'];for = '10s'");
        let case = new_epoch_at_10s().at("9s", &cut);
        case.expect("partitions.'orders/0'.log_end = { 1 = 180, 2 = '100..102' }");
        case.with("'18s'", "'30s'").expect("partitions.'orders/0'.log_end.2 = 300");
    }
}

#[test]
fn a_broker_that_has_not_heard_of_a_partition_calls_it_unknown() {
    Case::new()
        .lasting("25s")
        .producer("start = '11s';keys = 10;count = 100", "metadata.max.age.ms = 500")
        .at("9s", "cut broker:2;peers = ['controller'];for = '6s'")
        .at("10s", "add_partitions topic:orders;to = 2")
        .expect(
            "acked = 100;errors.UNKNOWN_TOPIC_OR_PARTITION = '> 0';errors.NOT_LEADER_OR_FOLLOWER = 0",
        );
}

/// KIP-951.
#[test]
fn from_3_7_an_old_leader_names_its_successor_and_the_producer_does_not_back_off() {
    // The slow link ensures that the successor hears of its election before the old leader does.
    let case = Case::new()
        .lasting("17s")
        .producer("start = '9s';rate = 200;count = 400", "retry.backoff.ms = 5000")
        .at("9s", "slow broker:1;peers = ['controller'];by = '100ms'")
        .at("10s", "stop broker:1");
    let hinted = case.with("retry.backoff.ms", "retry.backoff.max.ms = 5000;retry.backoff.ms");
    // A follower that asks the new leader too early holds the write up for its own 1 s back-off.
    hinted.expect("acked = 400;price.ack_max_us = '< 1500000'");
    case.kafka("3.6").expect("acked = 400;price.ack_max_us = '> 5000000'");
}

#[test]
fn a_fetch_waits_until_it_has_its_minimum_of_bytes() {
    let case = Case::new()
        .brokers("replica.fetch.min.bytes = 2500;replica.fetch.wait.max.ms = 20000")
        .producer("rate = 1;record_bytes = 1000", "acks = 1");
    case.lasting("1900ms").expect("partitions.'orders/0'.log_end = { 1 = 2, 2 = 0, 3 = 0 }");
    case.lasting("2900ms").expect("partitions.'orders/0'.log_end = { 1 = 3, 2 = 3, 3 = 3 }");
}

#[test]
fn an_idle_follower_learns_the_high_watermark_only_when_its_fetch_times_out() {
    let case = Case::new()
        .brokers("replica.fetch.wait.max.ms = 5000")
        .producer("start = '1s';count = 1", "");
    assert_eq!(replicas(&case.run_to("5900ms")), [(1, 1), (0, 1), (0, 1)]);
    assert_eq!(replicas(&case.run_to("6500ms")), [(1, 1), (1, 1), (1, 1)]);
}

#[test]
fn a_follower_that_fetches_stays_in_the_isr_only_if_it_keeps_up() {
    let case = Case::new()
        .lasting("50s")
        .producer("", "acks = 1")
        .at("1s", "slow broker:3;peers = ['broker:1'];by = '200ms'");
    // It is never level with the leader, but each fetch reaches where the log ended at the last.
    case.expect("partitions.'orders/0'.isr = [1, 2, 3]");
    // With one batch to each round trip, it falls ever further behind.
    case.brokers("replica.fetch.max.bytes = 1").expect("partitions.'orders/0'.isr = [1, 2]");
}

#[test]
fn only_a_member_of_the_isr_that_is_behind_has_a_lag_timer() {
    let case = Case::new()
        .producer("count = 100", "acks = 1")
        .at("5s", "cut broker:3;peers = ['broker:1']");
    let timers = |time| {
        let replicas = case.run_to(time).world().snapshot().partitions.remove(0).replicas;
        Vec::from_iter(replicas.iter().map(|it| it.lag))
    };
    let [None, None, Some(timer)] = timers("20s")[..] else { panic!("{:?}", timers("20s")) };
    assert!((4_800_000..=5_000_000).contains(&timer.since.0), "{timer:?}");
    assert_eq!(timer.until - timer.since, Span::seconds(30));
    assert_eq!(timers("55s"), [None; 3]);
}

#[test]
fn a_new_leader_gives_no_latest_offset_until_its_high_watermark_has_caught_up() {
    // Broker 2 takes over with 110 records, and broker 3 holds its high watermark at about 90.
    Case::new()
        .lasting("70s")
        .brokers("offsets.topic.replication.factor = 2;offsets.topic.num.partitions = 1")
        .producer("count = 110", "acks = 1")
        .consumer("start = '13s'", "")
        .with("'earliest'", "'latest'")
        .at("9s", "cut broker:3;peers = ['broker:1', 'broker:2']")
        .at("12s", "stop broker:1")
        .expect(
            "errors.OFFSET_NOT_AVAILABLE = '> 0';groups.g = { before_start = 110, processed = 0 }",
        );
}

#[test]
fn a_leader_stops_waiting_for_a_follower_that_the_controller_calls_ineligible() {
    // Broker 3 catches up at 10 s, and stops while the request to add it is on its way.
    Case::new()
        .lasting("40s")
        .brokers("replica.lag.time.max.ms = 4000")
        .producer("count = 300", "")
        .at("1s", "cut broker:3;peers = ['broker:1'];for = '9s'")
        .at("9s", "slow broker:1;peers = ['controller'];by = '700ms';for = '8s'")
        .at("10500ms", "stop broker:3")
        .expect("acked = 300;partitions.'orders/0' = { leader = 1, isr = [1, 2] }");
}

#[test]
fn a_broker_takes_office_once_in_each_epoch_and_resigns_when_it_hears_of_the_next() {
    // Each of these changes the metadata, and only the last changes the leader.
    let case =
        Case::new().lasting("20s").at("2s", "stop broker:3;for = '3s'").at("12s", "stop broker:1");
    let mut offices: Vec<_> = (facts(&case).into_iter())
        .filter_map(|fact| match fact {
            Fact::BecameLeader { broker, epoch, .. } => Some((broker.0, Some(epoch.0))),
            Fact::Resigned { broker, .. } => Some((broker.0, None)),
            _ => None,
        })
        .collect();
    offices.sort();
    assert_eq!(offices, [(1, None), (1, Some(0)), (2, Some(1))]);
}

#[test]
fn a_healthy_leader_announces_each_high_watermark_once_and_no_log_is_cut() {
    let mut announced = Vec::new();
    for fact in facts(&Case::new().lasting("5s").producer("rate = 1;count = 3", "")) {
        assert!(!matches!(fact, Fact::Truncated { .. } | Fact::LogStartMoved { .. }), "{fact:?}");
        if let Fact::HighWatermark { offset, .. } = fact {
            announced.push(offset);
        }
    }
    assert_eq!(announced, [0, 1, 2, 3].map(Offset));
}

#[test]
fn a_follower_backs_off_after_its_connection_is_lost() {
    // The fetch of 5 s times out at 7 s, and the link is back soon after.
    let case = Case::new()
        .brokers("replica.socket.timeout.ms = 2000;replica.fetch.backoff.ms = 6000")
        .producer("count = 100", "acks = 1")
        .at("5s", "cut broker:3;peers = ['broker:1'];for = '2500ms'");
    case.lasting("12s").expect("partitions.'orders/0'.log_end.3 = '49..51'");
    case.lasting("14s").expect("partitions.'orders/0'.log_end.3 = 100");
}

#[test]
fn a_fetch_takes_all_the_batches_that_fit_its_limit() {
    // Each batch holds one record and a header, so two fit and three do not.
    let case = Case::new()
        .brokers("replica.fetch.max.bytes = 2500")
        .producer("start = '2s';rate = 1;count = 6;record_bytes = 1000", "acks = 1")
        .at("1s", "stop broker:3;for = '9s'")
        .at("9s", "slow broker:3;peers = ['broker:1'];by = '500ms'");
    let mut ends =
        Vec::from_iter((10..=25).map(|at| replicas(&case.run_to(&format!("{at}s")))[2].1));
    ends.dedup();
    assert_eq!(ends, [0, 2, 4, 6]);
}

#[test]
fn a_follower_that_is_shutting_down_stops_fetching_once_it_is_out_of_the_isr() {
    // Broker 3 leads another topic, so it cannot exit until broker 2 has heard of the handover.
    Case::new()
        .topic_named("other")
        .with("'other';partitions = 1;replication_factor = 3", "'other';assignment = [[3, 1]]")
        .lasting("14s")
        .producer("", "acks = 1")
        .at("9s", "cut broker:2;peers = ['controller']")
        .at("10050ms", "stop broker:3")
        .expect("partitions.'orders/0'.log_end = { 1 = 140, 3 = '101..102' }");
}

#[test]
fn a_former_leader_closes_the_connection_of_a_producer_that_asks_for_no_answer() {
    // Nothing else would make it ask who leads now.
    let case = Case::new()
        .lasting("40s")
        .producer("start = '10s';count = 300", "acks = 0")
        .at("1s", "stop broker:1;for = '3s'")
        .at("20s", "elect topic:orders");
    case.expect("acked = 300;lost = '1..5';partitions.'orders/0'.leader = 1");
}

/// KIP-279.
#[test]
fn a_follower_drops_an_epoch_that_its_leader_never_had_although_its_log_is_the_shorter() {
    // Broker 1 has 100 records of epoch 0. Broker 2 has 50 of them, and then 10 of its own epoch.
    let run = Case::new()
        .kafka("3.9")
        .with("partitions = 1;replication_factor = 3", "assignment = [[1, 2]]")
        .topic("unclean.leader.election.enable = true")
        .producer("count = 100", "")
        .producer("start = '25s';count = 10", "")
        .at("4950ms", "stop broker:2")
        .at("15s", "stop broker:1")
        .at("20s", "start broker:2")
        .at("30s", "stop broker:2")
        .at("35s", "start broker:1")
        .at("40s", "start broker:2")
        .run_to("50s");
    let report = run.report();
    let log = |id| {
        run.world().cells(BrokerId(id), report.partitions[0].partition, Offset(0)..Offset(200))
    };
    assert_eq!((report.acked, report.lost, log(1).len()), (110, 10, 100));
    assert_eq!(log(1), log(2));
}
