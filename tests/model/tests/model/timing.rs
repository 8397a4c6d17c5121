//! The times that nodes and TCP take, and the outcomes that depend on them.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::rc::Rc;

use highwater_history::{ErrorCode, Fact};
use highwater_replay::Run;
use highwater_scenario::Scenario;

use crate::case::Case;

/// What `pick` makes of the first fact that it accepts and of its millisecond, on each of 12 seeds.
fn firsts<T>(case: &Case, pick: impl Fn(u64, &Fact) -> Option<T>) -> Vec<T> {
    let first = |seed| {
        let plan = Scenario { seed, ..case.scenario() }.plan().unwrap();
        let (end, mut found) = (plan.end(), None);
        assert!(Run::new(Rc::new(plan)).watch(end, &mut { u64::MAX }, &mut |at, fact| {
            found = found.take().or_else(|| pick(at.0 / 1_000, fact));
        }));
        found
    };
    (1..=12).filter_map(first).collect()
}

/// On every seed, the first such fact comes within those milliseconds.
#[track_caller]
fn assert_first(case: &Case, is_it: impl Fn(&Fact) -> bool, within: RangeInclusive<u64>) {
    let times = firsts(case, |at, fact| is_it(fact).then_some(at));
    assert!(times.len() == 12 && times.iter().all(|at| within.contains(at)), "{times:?}");
}

#[test]
fn a_resumed_leader_acknowledges_what_waited_for_it_before_it_hears_that_it_is_deposed() {
    // The 150 records of the pause wait: five in the leader's socket, and the rest in the producer.
    let case = Case::new()
        .producer("count = 200", "acks = 1")
        .at("4950ms", "pause broker:1;for = '15s'")
        .lasting("40s");
    case.expect("acked = 200;lost = 150;causes.deposed_leader = 150");
    case.with("acks = 1", "acks = 'all'").expect("acked = 200;lost = 0");
    // Within its session it is still the leader.
    case.with("'15s'", "'5s'").expect("acked = 200;lost = 0");
}

#[test]
fn a_connect_that_a_cut_held_completes_at_the_next_syn() {
    // The connect begins at 1 s. Its SYN goes again 5, 7 and 11 s later.
    let case = Case::new()
        .lasting("15s")
        .producer("start = '1s';count = 1", "socket.connection.setup.timeout.ms = 30000");
    let healed_at = |time| case.at("0s", "cut producer:p").at(time, "heal");
    let is_ack = |fact: &Fact| matches!(fact, Fact::Acked { .. });
    assert_first(&healed_at("7900ms"), is_ack, 8_000..=8_250);
    assert_first(&healed_at("8200ms"), is_ack, 12_000..=12_250);
}

#[test]
fn which_member_gets_a_partition_is_chance_unless_the_members_are_static() {
    let owners = |first, second| {
        let case = Case::new().lasting("10s").consumer("", first).consumer("", second);
        let owners = firsts(&case, |_, fact| match fact {
            Fact::Assigned { consumer, .. } => Some(consumer.index()),
            _ => None,
        });
        Vec::from_iter(BTreeSet::from_iter(owners))
    };
    assert_eq!(owners("", ""), [0, 1]);
    assert_eq!(owners("group.instance.id = 'a'", "group.instance.id = 'b'"), [0]);
    assert_eq!(owners("group.instance.id = 'b'", "group.instance.id = 'a'"), [1]);
}

#[test]
fn syncing_every_record_delays_its_acknowledgement() {
    let price = |case: Case| {
        let median = |case: &Case| case.expect("acked = 200").price.ack_median.0;
        median(&case.topic("flush.messages = 1")) - median(&case)
    };
    // The leader syncs and then its followers do, for 0.75 to 5.3 ms each.
    let case = Case::new().lasting("25s").producer("count = 200", "");
    let measured = price(case.clone());
    assert!((1_500..10_600).contains(&measured), "{measured}");
    assert_eq!(price(case.instant()), 0);
}

#[test]
fn a_restarted_broker_is_away_until_it_has_started() {
    // It takes 0.85 to 1.5 s to start, and then must apply the metadata of its registration.
    let case = Case::new().lasting("25s").at("1s", "crash broker:1;for = '19s'");
    let is_back = |fact: &Fact| matches!(fact, Fact::Unfenced { .. });
    assert_first(&case, is_back, 20_855..=21_750);
    assert_first(&case.instant(), is_back, 20_000..=20_050);
}

#[test]
fn a_restarted_controller_is_away_until_it_has_started() {
    // It takes 0.7 to 2.3 s. Broker 1 asks to hand over with each heartbeat, so those are frequent.
    let case = Case::new().lasting("25s").at("1s", "crash controller;for = '19s'");
    let case = case.brokers("broker.heartbeat.interval.ms = 100").at("10s", "stop broker:1");
    let is_handover = |fact: &Fact| matches!(fact, Fact::BecameLeader { epoch, .. } if epoch.0 > 0);
    assert_first(&case, is_handover, 20_707..=22_700);
    assert_first(&case.instant(), is_handover, 20_000..=20_250);
}

#[test]
fn a_new_coordinator_refuses_requests_while_it_loads() {
    // Loading takes 17 to 68 ms. Even with no backoff, the consumer finds the new coordinator in
    // that time only on some seeds.
    let case = Case::new()
        .lasting("30s")
        .with("replication_factor = 3", "assignment = [[3]]")
        .brokers("offsets.topic.num.partitions = 1")
        .producer("rate = 100;count = 1200", "")
        .consumer(
            "commit = 'each';processing = '0s'",
            "retry.backoff.ms = 0;reconnect.backoff.ms = 0",
        )
        .at("10s", "stop coordinator:g");
    let is_refusal = |fact: &Fact| {
        matches!(fact, Fact::ErrorReceived { error: ErrorCode::CoordinatorLoadInProgress, .. })
    };
    let refusals = |case: &Case| firsts(case, |at, fact| is_refusal(fact).then_some(at));
    let times = refusals(&case);
    assert!(!times.is_empty() && times.iter().all(|at| (10_033..10_200).contains(at)), "{times:?}");
    assert_eq!(refusals(&case.instant()), []);
    case.expect("groups.g = { processed = 1200, reprocessed = 0, lag = 0 }");
}

#[test]
fn brokers_hear_from_a_controller_that_lost_power_only_briefly() {
    // It is back before their polls time out, and has forgotten their connections.
    let case = Case::new()
        .lasting("40s")
        .producer("count = 300", "")
        .at("5s", "power_off controller;for = '1s'")
        .at("12s", "stop broker:1");
    let is_handover = |fact: &Fact| matches!(fact, Fact::BecameLeader { epoch, .. } if epoch.0 > 0);
    assert_first(&case, is_handover, 12_000..=12_200);
}

#[test]
fn no_broker_is_fenced_for_the_time_that_its_first_connect_takes() {
    let case = Case::new().lasting("20s").cluster("latency = '300ms'");
    let case = case.brokers("broker.session.timeout.ms = 3000");
    let fencings = firsts(&case, |at, fact| matches!(fact, Fact::Fenced { .. }).then_some(at));
    assert_eq!(fencings, []);
}

#[test]
fn a_member_that_waits_for_its_commit_goes_on_sending_heartbeats() {
    // The commit at 10 s gets no answer. The member gives its coordinator up at about 16 s, so its
    // session lasts until about 21 s. With one heartbeat only, it would end at 17 s.
    let case = Case::new()
        .lasting("30s")
        .producer("count = 200", "")
        .consumer("commit = 'sync'", "session.timeout.ms = 6000;heartbeat.interval.ms = 1000")
        .at("10s", "drop_replies coordinator:g;peers = ['consumer:c1']");
    assert_first(&case, |fact| matches!(fact, Fact::MemberLeft { .. }), 20_000..=22_500);
}

#[test]
fn the_time_of_a_request_makes_no_bottleneck_in_a_busy_cluster() {
    for producer in ["client = 'librdkafka';rate = 300", "rate = 20000"] {
        let price = Case::new().lasting("5s").producer(producer, "").expect("failed = 0").price;
        assert!(price.ack_median.0 < 20_000, "{producer}: {:?}", price.ack_median);
    }
}
