//! The page cache, the disk, and what each outage leaves of them.

use crate::case::Case;

/// All three brokers go down at 40 s, after 40 s of acknowledged writes.
fn outage(how: &str) -> Case {
    let case = Case::new().cluster("racks = ['a', 'a', 'a']").producer("count = 399", "");
    case.at("40s", &format!("{how} rack:a;for = '20s'"))
}

#[test]
fn a_follower_that_copies_a_dead_leaders_last_write_is_not_blamed_for_it() {
    let case = Case::new().cluster("latency = '200ms'").producer("count = 150", "acks = 1");
    let case = case.at("9s", "slow broker:2;peers = ['broker:1'];by = '1s'");
    case.at("10s", "power_off broker:1").expect("lost = '> 0';causes.deposed_leader = 0");
}

#[test]
fn a_kill_keeps_the_page_cache_and_a_power_loss_does_not() {
    outage("crash").expect("acked = 399;lost = 0;stranded = 0");
    outage("stop").expect("acked = 399;lost = 0;stranded = 0");
    outage("power_off").expect("acked = 399;causes.power_loss = '298..300'");
    outage("power_off").cluster("writeback = '5s'").expect("lost = '48..50'");
    outage("wipe").expect("causes.disk_loss = 399");
}

#[test]
fn writeback_goes_on_after_a_kill() {
    let killed = outage("crash").with("for = '20s'", "").at("100s", "start");
    killed.at("50s", "power_off rack:a").expect("lost = '198..200'");
    killed.at("71s", "power_off rack:a").expect("lost = 0");
}

#[test]
fn flush_messages_bounds_the_loss() {
    outage("power_off").topic("flush.messages = 100").expect("lost = 99");
    outage("power_off").topic("flush.messages = 1").expect("lost = 0");
}

#[test]
fn flush_ms_needs_its_scheduler() {
    // Without it the one check at 30 s is all there is.
    let case = outage("power_off").topic("flush.ms = 100");
    case.expect("lost = '98..100'");
    case.brokers("log.flush.scheduler.interval.ms = 1500").expect("lost = '8..10'");
}

#[test]
fn a_roll_syncs_the_closed_segment() {
    outage("power_off").topic("segment.ms = 7000").expect("lost = '40..50'");
}

#[test]
fn a_wiped_follower_refills() {
    let case = Case::new().producer("count = 300", "").at("10s", "wipe broker:2;for = '5s'");
    case.expect(
        "lost = 0;partitions.'orders/0'.log_end.2 = 300;partitions.'orders/0'.isr = [1, 2, 3]",
    );
}

#[test]
fn the_last_replica_standing_erases_the_others_unless_they_are_eligible() {
    let case = Case::new()
        .topic("min.insync.replicas = 2")
        .producer("count = 100", "")
        .at("12s", "stop broker:3")
        .at("14s", "stop broker:2")
        .at("20s", "power_off broker:1")
        .at("35s", "start broker:1")
        .at("45s", "start");
    case.kafka("3.9")
        .expect("acked = 100;causes.last_replica_standing = 100;partitions.'orders/0'.leader = 1");
    case.kafka("4.0").expect("lost = 100");
    case.kafka("4.0").cluster("eligible_leader_replicas = true").expect("lost = 0");
    case.expect("lost = 0;stranded = 0;partitions.'orders/0'.leader = 2");
    case.lasting("44s").expect("partitions.'orders/0' = { leader = 'none', isr = [], elr = [2] }");
}

#[test]
fn a_power_loss_takes_every_replica_only_if_they_share_a_rack() {
    let case = Case::new().producer("count = 100", "").at("15s", "power_off rack:a;for = '20s'");
    case.brokers("broker.rack = 'a'").expect("acked = 100;causes.power_loss = 100");
    case.cluster("racks = ['a', 'b', 'c']").expect("acked = 100;lost = 0");
}
