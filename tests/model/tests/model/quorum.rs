//! Several controllers: the majority, failover and fresh sessions.

use highwater_audit::Cause;

use crate::case::Case;

fn quorum(cluster: &str) -> Case {
    Case::new().cluster(cluster).topic("min.insync.replicas = 2").producer("count = 900", "")
}

const LEADER: &str = "partitions.'orders/0'.leader";

#[test]
fn losing_a_minority_of_the_controllers_costs_nothing() {
    for fault in ["crash", "power_off", "stop", "pause", "cut"] {
        let case = quorum("controllers = 3").at("10s", &format!("{fault} active_controller"));
        case.expect("acked = 900;price.unavailable_us = 0;partitions.'orders/0'.leader_epoch = 0");
        case.at("40s", "crash broker:1").expect(&format!("acked = 900;{LEADER} = 2"));
    }
}

#[test]
fn with_no_majority_leaders_serve_on_and_nothing_else_changes() {
    let lost =
        quorum("controllers = 3").at("10s", "crash controller:2").at("10s", "crash controller:3");
    lost.expect("acked = 900;price.unavailable_us = 0");
    let report = lost
        .at("20s", "crash broker:1")
        .lasting("4m")
        .expect(&format!("acked = 200;{LEADER} = 1;failed = 700;causes.no_quorum = 900"));
    assert_eq!(report.outages.iter().map(|it| it.cause).collect::<Vec<_>>(), [Cause::NoQuorum]);
    let back = lost.at("20s", "crash broker:1").at("50s", "start controller:3");
    back.expect(&format!("acked = 900;{LEADER} = 2"));
}

#[test]
fn with_no_majority_a_dead_follower_blocks_acks_all_and_not_acks_1() {
    let case = |acks| {
        let case = Case::new().cluster("controllers = 2").producer("count = 900", acks);
        case.at("10s", "crash controller:2").at("20s", "crash broker:3")
    };
    case("acks = 'all'").expect("acked = 200;partitions.'orders/0'.isr = [1, 2, 3]");
    case("acks = 1").expect("acked = 900;partitions.'orders/0'.high_watermark = 200");
}

/// The voters' fetch timeout and an election, and then a whole session of 9 s.
#[test]
fn a_new_controller_gives_a_dead_leader_a_fresh_session() {
    let crash = |cluster| quorum(cluster).at("10s", "crash broker:1");
    crash("controllers = 3;combined = true").expect("price.unavailable_us = '11200000..12700000'");
    crash("controllers = 3").expect("price.unavailable_us = '7000000..10400000'");
    crash("controllers = 3;combined = true")
        .brokers("controller.quorum.fetch.timeout.ms = 20000")
        .expect("price.unavailable_us = '29200000..30700000'");
}

#[test]
fn two_combined_voters_can_lose_neither() {
    let crash = |count| quorum(&format!("controllers = {count};combined = true"));
    crash(2).at("10s", "crash broker:2").expect("acked = 100");
    crash(3).at("10s", "crash broker:2").expect("acked = 900");
}

#[test]
fn a_zone_takes_its_controllers_with_it() {
    for fault in ["power_off", "cut"] {
        let outage = |racks| {
            let cluster = format!("racks = ['a', 'b', 'c'];controllers = 3;{racks}");
            quorum(&cluster).at("10s", &format!("{fault} rack:a"))
        };
        outage("").expect(&format!("acked = 900;{LEADER} = 2"));
        outage("controller_racks = ['a', 'a', 'b']").expect("acked = 100");
    }
}

#[test]
fn a_short_pause_leaves_the_active_controller_in_office() {
    let active = |lasts| {
        let case =
            quorum("controllers = 3").at("10s", &format!("pause controller:1;for = '{lasts}'"));
        let quorum = case.run_to("30s").world().snapshot().quorum.unwrap();
        quorum.active.map(|node| format!("{node:?}")).unwrap()
    };
    assert_eq!(active("1s"), "Voter(VoterId(1))");
    assert_ne!(active("10s"), "Voter(VoterId(1))");
}

#[test]
fn a_roll_of_combined_controllers_keeps_a_majority() {
    let case = quorum("controllers = 3;combined = true").at("10s", "roll;down = '5s'");
    case.expect("acked = 900;unfinished = 0;price.unavailable_us = '< 1500000'");
}
