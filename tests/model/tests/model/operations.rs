//! Rolls, reassignments and full disks.

use highwater_audit::{Cause, Report};

use crate::case::Case;

fn safe() -> Case {
    Case::new().topic("min.insync.replicas = 2").producer("count = 600", "")
}

fn write_outages(report: &Report) -> Vec<Cause> {
    report.outages.iter().filter(|it| it.group.is_none()).map(|it| it.cause).collect()
}

/// A wiped broker needs some seconds to catch up, at one small batch a round trip.
fn slow_to_catch_up() -> Case {
    let case = safe().cluster("latency = '20ms'").brokers("replica.fetch.max.bytes = 1");
    case.with("count = 600", "count = 300").lasting("5m")
}

#[test]
fn a_roll_restarts_each_broker_in_turn_and_costs_only_the_handovers() {
    let report = safe().at("10s", "roll;down = '5s';gap = '2s'").expect(
        "acked = 600;lost = 0;unfinished = 0;price.unavailable_us = '< 1000000';\
         partitions.'orders/0'.isr = [1, 2, 3]",
    );
    let roll = &report.operations[0];
    assert!(roll.until.unwrap() - roll.since > "19s".parse().unwrap());
    assert_eq!(write_outages(&report), [Cause::RollingRestart; 2]);
}

#[test]
fn from_4_0_a_broker_that_stopped_cleanly_waits_out_its_session() {
    let lone = safe().with("replication_factor = 3", "replication_factor = 1");
    let lone = lone.at("10s", "stop broker:1;for = '1s'");
    // Up to two heartbeats to stop, the session, and up to one more to register again.
    lone.expect("price.unavailable_us = '9000000..15500000'");
    lone.kafka("3.9").expect("price.unavailable_us = '< 6000000'");
}

#[test]
fn a_roll_onto_empty_disks_is_safe_only_if_it_waits_for_the_isr() {
    let roll = |wait| {
        let case = slow_to_catch_up().kafka("3.9");
        case.at("40s", &format!("roll;wipe = true;wait = '{wait}'"))
    };
    roll("started").expect("lost = '> 0';causes.wiped_in_roll = '> 0';unfinished = 0");
    roll("in_sync").expect("lost = 0;unfinished = 0");
}

#[test]
fn ephemeral_storage_makes_a_roll_wipe() {
    let lone = safe().with("replication_factor = 3", "replication_factor = 1");
    lone.at("70s", "roll").expect("lost = 0");
    let ephemeral = lone.cluster("ephemeral = true");
    ephemeral.at("70s", "roll").expect("lost = 600;causes.wiped_in_roll = 600");
    ephemeral.at("70s", "roll;wipe = false").expect("lost = 0");
}

#[test]
fn a_roll_fails_writes_where_min_isr_leaves_no_room() {
    let strict = |min_isr| {
        let case = Case::new().topic(&format!("min.insync.replicas = {min_isr}"));
        let producer = "delivery.timeout.ms = 4000;request.timeout.ms = 2000";
        case.producer("count = 600", producer).at("10s", "roll;down = '10s'")
    };
    strict(3).expect("failed = '> 100';causes.rolling_restart = '> 100'");
    strict(2).expect("failed = 0");
}

#[test]
fn a_roll_waits_at_a_broker_that_is_down_and_does_not_revive_it() {
    let case = safe().at("5s", "power_off broker:3").at("20s", "roll");
    let report = case.expect("unfinished = 1;partitions.'orders/0'.isr = [1, 2]");
    assert!(report.operations[0].is_stuck);
    assert_eq!(report.operations[0].waits_for[0].0, 3);
    case.at("80s", "start broker:3").expect("unfinished = 0");
}

fn five_brokers() -> Case {
    safe().with("brokers = 3", "brokers = 5").consumer("", "")
}

#[test]
fn a_move_replaces_replicas_and_the_leader_with_no_loss() {
    five_brokers().at("20s", "reassign topic:orders;assignment = [[5, 4, 2]]").expect(
        "acked = 600;lost = 0;unfinished = 0;groups.g.processed = 600;\
         [expect.partitions.'orders/0'];leader = 5;replicas = [2, 4, 5];isr = [2, 4, 5];\
         log_end.4 = 600",
    );
}

#[test]
fn a_leader_that_stays_keeps_its_role_and_only_a_removal_raises_the_epoch() {
    let moved =
        |to| five_brokers().at("20s", &format!("reassign topic:orders;assignment = [{to}]"));
    let partition = "[expect.partitions.'orders/0'];leader = 1";
    moved("[4, 1, 2, 3]").expect(&format!("{partition};leader_epoch = 0;isr = [1, 2, 3, 4]"));
    moved("[2, 1]").expect(&format!("{partition};leader_epoch = 1;isr = [1, 2]"));
}

#[test]
fn a_move_to_a_dead_broker_waits_and_can_be_called_off() {
    let stuck = five_brokers().at("5s", "crash broker:4");
    let stuck = stuck.at("20s", "reassign topic:orders;assignment = [[4, 2, 3]]");
    stuck.expect(
        "unfinished = 1;acked = 600;[expect.partitions.'orders/0'];adding = [4];removing = [1];leader = 1",
    );
    stuck.at("60s", "start broker:4").expect("unfinished = 0;partitions.'orders/0'.leader = 4");
    stuck
        .at("60s", "reassign topic:orders;assignment = [[1, 2, 3]]")
        .expect("unfinished = 0;partitions.'orders/0'.replicas = [1, 2, 3]");
}

#[test]
fn a_lower_replication_factor_lowers_min_isr_with_it() {
    let shrunk = safe().at("10s", "reassign topic:orders;assignment = [[1]]");
    shrunk.expect("acked = 600;price.unavailable_us = 0");
    shrunk.at("70s", "wipe broker:1;for = '1s'").expect("lost = 600");
    safe().at("70s", "wipe broker:1;for = '1s'").expect("lost = 0");
    // Before 3.7 the minimum is not capped, and so can no longer be met.
    shrunk.kafka("3.5").expect("acked = '100..102'");
}

#[test]
fn removed_replicas_stay_eligible_and_so_keep_a_crashed_leader_out() {
    let shrunk = safe().at("10s", "reassign topic:orders;assignment = [[2]]");
    let crashed = shrunk.at("20s", "crash broker:2;for = '1s'");
    crashed.expect("lost = 0;[expect.partitions.'orders/0'];leader = 'none';elr = [1, 3]");
    crashed.kafka("3.9").expect("acked = 600");
    shrunk.at("20s", "stop broker:2;for = '1s'").expect("acked = 600");
}

#[test]
fn a_move_that_takes_the_leader_away_loses_its_last_writes_under_acks_1() {
    let moved = |acks| {
        let case = Case::new().with("brokers = 3", "brokers = 4").lasting("20s");
        let case = case.producer("rate = 200;count = 2000", &format!("acks = '{acks}'"));
        let case = case.at("4s", "slow broker:1;peers = ['controller'];by = '300ms'");
        case.at("5s", "reassign topic:orders;assignment = [[2, 3, 4]]")
    };
    moved("1").expect("lost = '> 0';causes.replicas_moved = '> 0'");
    moved("all").expect("lost = 0;acked = 2000");
}

#[test]
fn a_full_disk_halts_a_broker_until_it_is_freed() {
    let one = safe().at("10s", "fill_disk broker:1").at("40s", "start broker:1");
    let report = one.expect("acked = 600;partitions.'orders/0'.isr = [2, 3]");
    assert_eq!(write_outages(&report), [Cause::DiskFull]);
    let freed = safe().at("10s", "fill_disk broker:1;for = '30s'");
    freed.expect("acked = 600;partitions.'orders/0'.isr = [1, 2, 3]");
}

#[test]
fn disks_that_fill_together_fail_writes() {
    let both = safe().lasting("4m").at("10s", "fill_disk broker:1").at("10s", "fill_disk broker:2");
    // The last acknowledged record may be stranded too, above the new leader's high watermark.
    both.expect("failed = 500;causes.disk_full = '500..501';lost = 0");
}

#[test]
fn an_idle_broker_finds_its_disk_full_at_its_next_checkpoint() {
    let idle = Case::new().at("10s", "fill_disk broker:1");
    idle.lasting("26s").expect("partitions.'orders/0'.isr = [2, 3]");
}
