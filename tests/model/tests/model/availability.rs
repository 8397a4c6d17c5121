//! When a partition cannot take writes, and why. A broker's session ends 7 to 10.2 s after it
//! falls silent, and a follower that stops fetching leaves the ISR after 30 to 45 s.

use highwater_audit::Obstacle::{self, *};
use highwater_audit::Trouble::*;
use highwater_audit::{Cause, WriteOutage};
use highwater_scenario::{BrokerId, Instant, Span};

use crate::case::Case;

const B1: BrokerId = BrokerId(1);
const B2: BrokerId = BrokerId(2);
const B3: BrokerId = BrokerId(3);
const NEVER: &str = "price.unavailable_us = 0";
const A_SESSION: &str = "price.unavailable_us = '7000000..10200000'";
const TRANSACTIONAL: &str = "transactional.id = 't'";

fn writing(acks: &str) -> Case {
    Case::new().producer("", &format!("acks = '{acks}'"))
}

fn for_seconds(seconds: u64) -> String {
    format!("price.unavailable_us = {}", Span::seconds(seconds).0)
}

/// The obstacle of each outage of the run.
fn obstacles(case: &Case) -> Vec<Obstacle> {
    case.run_to("120s").judge().outages.iter().map(|outage| outage.obstacle).collect()
}

#[test]
fn a_healthy_run_is_never_unavailable_however_slow() {
    for config in ["acks = 0", "acks = 1", "acks = 'all'", "linger.ms = 9000", TRANSACTIONAL] {
        for topics in [Case::new(), Case::without_topic()] {
            let case = topics.cluster("latency = '1s';racks = ['a', 'b', 'c'];rack_latency = '2s'");
            let case = case.producer("rate = 2;start = '3s'", config);
            case.at("60s", "add_partitions topic:orders;to = 3")
                .expect(&format!("{NEVER};acked = '> 0';price.ack_max_us = '> 1000000'"));
        }
    }
}

#[test]
fn a_slow_link_is_latency() {
    for link in ["producer:p", "broker:1;peers = ['producer:p']", "broker:2;peers = ['broker:1']"] {
        let case = writing("all").at("10s", &format!("slow {link};by = '2s';for = '30s'"));
        case.expect(&format!("{NEVER};price.ack_max_us = '> 4000000'"));
    }
}

#[test]
fn a_link_too_slow_for_a_heartbeat_costs_the_leader_its_session() {
    // A round trip takes 4 s. A heartbeat times out after 2 s from 4.0, and after 4.5 s before.
    let case = writing("1").at("10s", "slow broker:1;peers = ['controller'];by = '2s'");
    case.expect("partitions.'orders/0'.leader = 2");
    case.kafka("3.9").expect(&format!("{NEVER};partitions.'orders/0'.leader = 1"));
}

#[test]
fn a_leader_that_is_dead_or_frozen_counts_under_any_acks() {
    let faults = [("crash", Down), ("power_off", Down), ("wipe", Down), ("pause", Paused)];
    for acks in ["0", "1", "all"] {
        for (fault, trouble) in faults {
            let case = writing(acks).at("10s", &format!("{fault} broker:1"));
            case.expect(A_SESSION);
            assert_eq!(obstacles(&case), [Leader(B1, trouble), Leader(B2, Uninformed)]);
        }
    }
    writing("1").at("10s", "pause broker:1;for = '3s'").expect(&for_seconds(3));
}

#[test]
fn a_quick_restart_does_not_end_the_outage() {
    let case = writing("1").at("10s", "crash broker:1;for = '1s'");
    case.expect(A_SESSION);
    assert_eq!(obstacles(&case), [Leader(B1, Down), Leader(B1, Restarted), Leader(B2, Uninformed)]);
}

#[test]
fn a_partition_with_no_leader_counts_until_it_has_one() {
    let case = writing("1").with("replication_factor = 3", "replication_factor = 1");
    case.at("10s", "crash broker:1").expect(&for_seconds(110));
    let back = case.at("10s", "crash broker:1;for = '30s'");
    // A broker takes 0.85 to 1.5 s to start, and then applies metadata twice.
    back.expect("price.unavailable_us = '30900000..31800000'");
    assert_eq!(obstacles(&back), [Leader(B1, Down), NoLeader, Leader(B1, Uninformed)]);
}

#[test]
fn a_handover_lasts_until_the_new_leader_hears_of_it() {
    let case = writing("1").at("10s", "stop broker:1");
    // Metadata takes 33 to 116 ms to apply.
    case.expect("price.unavailable_us = '33000..125000'");
    let case = case.at("5s", "slow broker:2;peers = ['controller'];by = '500ms'");
    case.expect("price.unavailable_us = '533000..625000'");
    assert_eq!(obstacles(&case), [Leader(B2, Uninformed)]);
}

#[test]
fn a_short_isr_keeps_out_only_those_who_ask_for_all() {
    let short = |acks| {
        let case = writing(acks).topic("min.insync.replicas = 2");
        case.at("10s", "stop broker:2").at("20s", "stop broker:3")
    };
    short("1").expect(NEVER);
    short("all").expect("price.unavailable_us = '99990000..100000000'");
    assert_eq!(obstacles(&short("all")), [TooFewInSync { in_sync: 1, minimum: 2, replicas: 3 }]);
    let lower = "set topic:orders;config.'min.insync.replicas' = 1";
    short("all").at("50s", lower).expect("price.unavailable_us = '29990000..30000000'");
    short("1").at("100s", "set producer:p;config.acks = 'all'").expect(&for_seconds(20));
    // The leader learns of a new setting only through the controller.
    let unheard = short("all").at("40s", "crash controller;for = '40s'").at("50s", lower);
    unheard.expect("price.unavailable_us = '59990000..60000000'");
}

#[test]
fn the_minimum_is_capped_at_the_replication_factor_from_3_7() {
    let case = writing("all").topic("min.insync.replicas = 4");
    case.kafka("3.7").expect(&format!("{NEVER};failed = 0"));
    case.kafka("3.6").expect(&format!("{};acked = 0", for_seconds(120)));
}

#[test]
fn a_leader_that_its_producer_cannot_reach_counts() {
    for acks in ["0", "1", "all"] {
        for (fault, obstacle) in [("cut", Leader(B1, CutOff)), ("drop_replies", RepliesHeld(B1))] {
            let fault = format!("{fault} broker:1;peers = ['producer:p'];for = '15s'");
            let case = writing(acks).at("10s", &fault);
            case.expect(&for_seconds(15));
            assert_eq!(obstacles(&case), [obstacle]);
        }
    }
    writing("all").at("10s", "cut producer:p;peers = ['broker:2', 'controller']").expect(NEVER);
    writing("all").at("10s", "drop_replies producer:p").expect(NEVER);
}

#[test]
fn a_cut_counts_until_the_last_fault_that_holds_traffic_ends() {
    let cut = writing("1").at("10s", "cut producer:p;for = '10s'");
    cut.at("5s", "slow producer:p;by = '1ms'").expect(&for_seconds(10));
    cut.at("15s", "cut broker:1;peers = ['producer:p'];for = '10s'").expect(&for_seconds(15));
    cut.at("13s", "heal broker:1").expect(&for_seconds(3));
}

#[test]
fn acks_all_waits_for_a_silent_follower_until_the_isr_shrinks() {
    let a_lag = "price.unavailable_us = '29500000..45100000'";
    for (fault, troubles, length) in [
        ("crash broker:3", &[Down][..], A_SESSION),
        ("crash broker:3;for = '1s'", &[Down, Restarted], A_SESSION),
        ("pause broker:3", &[Paused], A_SESSION),
        ("cut broker:3;peers = ['broker:1']", &[CutOff], a_lag),
        ("drop_replies broker:1;peers = ['broker:3']", &[CutOff], a_lag),
    ] {
        writing("1").at("10s", fault).expect(NEVER);
        let case = writing("all").at("10s", fault);
        case.expect(length);
        let expected: Vec<_> = troubles.iter().map(|&trouble| Follower(B3, trouble)).collect();
        assert_eq!(obstacles(&case), expected, "{fault}");
    }
    writing("all").at("10s", "cut broker:3;peers = ['broker:2']").expect(NEVER);
    writing("all").at("10s", "drop_replies broker:3;peers = ['broker:1']").expect(NEVER);
}

/// Broker 3 is fenced, and is taken back while it is cut off from the leader.
fn taken_back(producer: &Case, away: &str) -> Case {
    let crashed = producer.at("10s", &format!("crash broker:3;for = '{away}'"));
    crashed.at("11s", "cut broker:3;peers = ['broker:1']")
}

#[test]
fn acks_all_waits_for_a_follower_that_is_unfenced_and_still_cannot_fetch() {
    let case = taken_back(&writing("all"), "12s");
    assert_eq!(obstacles(&case), [Follower(B3, Down), Outsider(B3, CutOff)]);
    // The leader looks again when the parked write times out, and the next one is appended.
    let report = case.expect("price.ack_max_us = '30000000..30500000'");
    let length = report.outages[1].length(Instant::NEVER);
    assert!((Span::seconds(30)..Span::millis(30_500)).contains(&length), "{length:?}");

    let healed = case.at("30s", "heal").run_to("120s").report();
    assert_eq!(healed.outages[1].until, Some(Instant(30_000_000)));
    taken_back(&writing("1"), "12s").expect(NEVER);
}

#[test]
fn a_retry_of_the_waiting_write_ends_that_wait_too() {
    let one_at_a_time = Case::new().producer("", "'max.in.flight.requests.per.connection' = 1");
    let case = one_at_a_time.at("10s", "cut broker:3;peers = ['controller'];for = '12s'");
    let case = case.at("10s", "cut broker:3;peers = ['broker:1']");
    let report = case.expect("failed = 0;price.ack_max_us = '< 65000000'");
    assert!(matches!(obstacles(&case).last(), Some(Outsider(B3, CutOff))));
    assert!(report.outages.iter().all(|it| it.until.is_some()), "{:?}", report.outages);
}

#[test]
fn with_no_write_waiting_that_ends_when_the_follower_has_lagged_for_too_long() {
    let idle = taken_back(&Case::new().producer("count = 5", ""), "12s");
    assert_eq!(idle.run_to("120s").report().outages[1].until, Some(Instant(40_000_000)));
}

#[test]
fn a_group_cannot_read_while_the_leader_waits_for_such_a_follower() {
    let report = taken_back(&writing("1").consumer("", ""), "12s").run_to("120s").report();
    let last = report.outages.last().unwrap();
    // The follower last fetched at 10 s, and a record is appended every 100 ms.
    assert!(last.group.is_some() && last.since < Instant(25_000_000), "{last:?}");
    assert!((39_900_000..40_200_000).contains(&last.until.unwrap().0), "{last:?}");
}

#[test]
fn a_leader_does_not_wait_for_a_follower_that_it_has_given_up_on() {
    // It has lagged for too long, or the leader has a new epoch and has forgotten it.
    let late = taken_back(&writing("all"), "35s");
    for case in [late, taken_back(&writing("all"), "12s").kafka("3.5")] {
        case.expect(&format!("{A_SESSION};price.ack_max_us = '< 11000000'"));
        assert!(!obstacles(&case).iter().any(|it| matches!(it, Outsider(..))));
    }
}

#[test]
fn acks_all_waits_for_a_follower_that_the_leader_has_asked_to_add() {
    let case =
        writing("all").lasting("200s").at("10s", "cut broker:3;peers = ['broker:1'];for = '50s'");
    let case = case.at("57s", "crash controller").at("90s", "crash broker:3");
    let report = case.expect("acked = '895..900'");
    let last = report.outages.last().unwrap();
    assert_eq!((last.since, last.until, last.cause), (Instant(90_000_000), None, Cause::NoQuorum));
}

#[test]
fn acks_all_waits_for_a_follower_that_missed_the_election() {
    let case = writing("all").at("10s", "cut broker:3;peers = ['controller']");
    let case = case.at("11s", "stop broker:1");
    case.expect("price.unavailable_us = '6000000..9200000'");
    assert_eq!(obstacles(&case), [Leader(B2, Uninformed), Follower(B3, Uninformed)]);
}

#[test]
fn leaders_go_on_serving_without_the_controller() {
    for fault in ["crash controller", "pause controller", "cut controller"] {
        let case = writing("all").topic("min.insync.replicas = 2").at("10s", fault);
        case.expect(&format!("{NEVER};acked = '> 1190'"));
        // Nobody is left to elect a leader or to shrink the ISR.
        case.at("30s", "crash broker:1").expect(&for_seconds(90));
        case.at("30s", "crash broker:3;for = '5s'").expect(&for_seconds(90));
    }
}

#[test]
fn a_deposed_leader_serves_until_its_producer_hears_that_there_is_none() {
    let case = writing("1").with("replication_factor = 3", "replication_factor = 1");
    let case = case.at("10s", "cut broker:1;peers = ['controller']");
    case.expect(&format!("{NEVER};acked = '> 1190'"));
    let told = case.at("30s", "cut broker:1;peers = ['producer:p'];for = '40s'");
    told.expect(&format!("{};acked = '< 301'", for_seconds(90)));
}

#[test]
fn a_producer_that_waits_for_its_coordinator_is_unavailable() {
    let case = Case::new().producer("", "transactional.id = 't'");
    case.expect("price.unavailable_us = 0");
    case.brokers("transaction.state.log.replication.factor = 5")
        .expect("sent = 0;price.unavailable_us = 120000000");
}

#[test]
fn a_transaction_needs_its_coordinator_as_well_as_its_partition() {
    let case = Case::new()
        .with("brokers = 3", "brokers = 4")
        .with("replication_factor = 3", "assignment = [[4]]")
        .brokers("transaction.state.log.num.partitions = 1")
        .producer("", TRANSACTIONAL);
    let crashed = case.at("10s", "crash transaction_coordinator:t");
    crashed.expect(A_SESSION);
    crashed.with(TRANSACTIONAL, "").with("transaction_coordinator:t", "broker:1").expect(NEVER);
    let apart = case.at("10s", "cut broker:4;peers = ['transaction_coordinator:t']");
    apart.expect(&format!("{};acked = '< 120'", for_seconds(110)));
    assert_eq!(obstacles(&apart), [CoordinatorCutOff { coordinator: B1, leader: BrokerId(4) }]);
}

#[test]
fn a_consumer_with_an_output_is_a_writer() {
    let case = Case::new().topic_named("out").consumer("output = 'out'", "");
    case.at("10s", "crash broker:1").expect(A_SESSION);
    case.with("output = 'out'", "").at("10s", "crash broker:1").expect(NEVER);
    let no_offsets = case.brokers("offsets.topic.replication.factor = 4");
    no_offsets.expect(NEVER);
    no_offsets.with("output =", "commit = 'transaction';output =").expect(&for_seconds(120));
}

#[test]
fn a_topic_counts_while_it_cannot_be_created() {
    let case = Case::without_topic().producer("start = '20s'", "");
    for config in ["auto.create.topics.enable = false", "default.replication.factor = 4"] {
        case.brokers(config).expect(&format!("{};acked = 0", for_seconds(120)));
        assert_eq!(obstacles(&case.brokers(config)), [MissingTopic]);
    }
    case.at("20s", "pause controller;for = '5s'").expect(&for_seconds(5));
    let wide = case.kafka("2.8").brokers("default.replication.factor = 3");
    wide.at("5s", "stop broker:3").expect("price.unavailable_us = '> 114900000';acked = 0");
}

#[test]
fn outages_that_overlap_count_once() {
    let case = Case::new()
        .with("partitions = 1;replication_factor = 3", "assignment = [[1], [2], [3]]")
        .producer("", "")
        .producer("", "acks = 1");
    let two = case.at("10s", "pause broker:1;for = '4s'").at("12s", "pause broker:2;for = '4s'");
    two.expect(&for_seconds(6));
    two.at("50s", "cut producer:q;for = '5s'").expect(&for_seconds(11));
    let outages = two.run_to("120s").judge().outages;
    let seconds = |it: &WriteOutage| [it.since, it.until.unwrap()].map(|at| at.0 / 1_000_000);
    let listed: Vec<_> = outages.iter().map(|it| (it.partition.index, seconds(it))).collect();
    assert_eq!(listed, [(0, [10, 14]), (1, [12, 16])]);
    let all = (1..=3).fold(case, |it, id| it.at("0s", &format!("crash broker:{id}")));
    all.expect(&for_seconds(120));
}

#[test]
fn a_topic_that_nobody_writes_to_does_not_count() {
    let case = writing("1").with("replication_factor = 3", "assignment = [[2]]");
    case.topic_named("idle").at("10s", "crash broker:1").expect(NEVER);
}

#[test]
fn a_partition_is_unavailable_whether_or_not_a_record_is_due() {
    for fields in ["count = 0", "count = 5", "start = '60s'"] {
        Case::new().producer(fields, "").at("10s", "crash broker:1").expect(A_SESSION);
    }
    // A link matters only while there is a process at its end.
    let late = Case::new().producer("start = '60s'", "").at("10s", "cut producer:p");
    late.expect(&for_seconds(60));
    late.at("70s", "crash producer:p").expect(&for_seconds(10));
    writing("all").at("10s", "crash producer:p").expect(NEVER);
}

/// The audit's view of the cluster against what the producer achieves once every timer has run out.
/// The longest is the 300 s that a broker gives its controlled shutdown.
///
/// No single broker is cut from the controller here: its stale answers can mislead a client for
/// ever, while the partition takes writes.
#[test]
fn after_two_lasting_faults_an_outage_is_open_exactly_if_nothing_is_acknowledged() {
    let mut faults = vec!["crash controller".to_owned(), "cut controller".to_owned()];
    for (broker, other) in [(1, "broker:2"), (2, "broker:3"), (3, "broker:1")] {
        faults.extend(["crash", "stop", "pause"].map(|it| format!("{it} broker:{broker}")));
        faults.extend(
            [other, "producer:p"].map(|it| format!("cut broker:{broker};peers = ['{it}']")),
        );
    }
    for (kafka, config) in [("4.3", "acks = 1"), ("4.3", TRANSACTIONAL), ("2.8", "acks = 'all'")] {
        let case = Case::new()
            .kafka(kafka)
            .lasting("450s")
            .brokers("auto.leader.rebalance.enable = false;replica.fetch.wait.max.ms = 5000")
            .topic("min.insync.replicas = 2")
            .producer("rate = '1/5s';transaction_records = 1", config);
        for (place, first) in faults.iter().enumerate() {
            for second in &faults[place + 1..] {
                let mut run = case.at("10s", first).at("25s", second).run_to("350s");
                let before = run.report().acked;
                run.advance(run.plan().end(), &mut { u64::MAX });
                let after = run.judge();
                let open = after.open_outages();
                let is_served = after.report.acked > before;
                assert_eq!(
                    open.is_empty(),
                    is_served,
                    "{kafka} {config}: {first}, {second}: {open:?}"
                );
            }
        }
    }
}
