//! Leaders, the ISR, the high watermark, and how releases differ in them.

use crate::case::Case;

#[test]
fn a_crashed_leader_is_replaced_when_its_session_ends() {
    let case = Case::new().producer("count = 50", "").at("10s", "crash broker:1");
    case.lasting("16s").expect("partitions.'orders/0'.leader = 1");
    case.lasting("21s")
        .expect("partitions.'orders/0' = { leader = 2, isr = [2, 3], leader_epoch = 1 }");
    // ZooKeeper's session is 18 s.
    case.kafka("2.7").lasting("21s").expect("partitions.'orders/0'.leader = 1");
    case.kafka("2.7").lasting("29s").expect("partitions.'orders/0'.leader = 2");
}

#[test]
fn a_quick_restart_does_not_avoid_the_failover() {
    let case = Case::new().producer("count = 300", "").at("10s", "crash broker:1;for = '1s'");
    case.expect("acked = 300;lost = 0;partitions.'orders/0' = { leader = 2, isr = [1, 2, 3] }");
}

#[test]
fn elections_follow_the_assignment() {
    let case = Case::new()
        .with("replication_factor = 3", "assignment = [[1, 3, 2]]")
        .at("10s", "stop broker:1");
    case.lasting("11s").expect("partitions.'orders/0'.leader = 3");
    let abrupt = case.brokers("controlled.shutdown.enable = false");
    abrupt.lasting("11s").expect("partitions.'orders/0'.leader = 1");
}

#[test]
fn a_lagging_follower_leaves_the_isr_only_if_there_are_writes() {
    let idle = Case::new().at("5s", "cut broker:3;peers = ['broker:1']");
    idle.expect("partitions.'orders/0'.isr = [1, 2, 3]");
    let busy = idle.producer("", "");
    // The check runs every 15 s, and 35 s is the earliest with 30 s of lag behind it.
    busy.lasting("34s").expect("partitions.'orders/0'.isr = [1, 2, 3];acked = '49..51'");
    busy.lasting("51s").expect("partitions.'orders/0'.isr = [1, 2]");
}

#[test]
fn a_leader_without_the_controller_cannot_shrink_its_isr() {
    let case = Case::new().producer("", "").at("1s", "crash controller").at("5s", "crash broker:3");
    case.expect("partitions.'orders/0'.isr = [1, 2, 3];acked = '49..51'");
    case.at("60s", "start controller")
        .expect("partitions.'orders/0'.isr = [1, 2];acked = '> 1190'");
}

#[test]
fn below_min_isr_the_high_watermark_stands_still_from_3_7() {
    let case = Case::new()
        .topic("min.insync.replicas = 3")
        .producer("count = 100", "acks = 1")
        .at("5s", "stop broker:3");
    case.expect("acked = 100;stranded = '49..51';causes.below_min_isr = '49..51'");
    case.kafka("3.6").expect("acked = 100;stranded = 0");
}

#[test]
fn min_isr_above_the_replication_factor_is_capped_from_3_7() {
    let case =
        Case::new().topic("min.insync.replicas = 4").producer("count = 10", "").lasting("130s");
    case.expect("acked = 10");
    case.kafka("3.6").expect("acked = 0;failed = 10;errors.NOT_ENOUGH_REPLICAS = '> 0'");
}

#[test]
fn a_write_that_outlasts_its_isr_is_exposed_before_3_7() {
    let case = Case::new()
        .topic("min.insync.replicas = 3")
        .producer("count = 1;start = '6s'", "retries = 0")
        .at("5s", "crash broker:3");
    case.kafka("3.6").expect("failed_but_written = 1;errors.NOT_ENOUGH_REPLICAS_AFTER_APPEND = 1;partitions.'orders/0'.high_watermark = 1");
    case.expect("failed = 1;errors.REQUEST_TIMED_OUT = 1;partitions.'orders/0'.high_watermark = 0");
}

#[test]
fn the_default_acks_changed_in_3_0() {
    let case = Case::new()
        .producer("count = 400", "")
        .at("10s", "cut broker:1;peers = ['broker:2', 'broker:3', 'controller'];for = '25s'");
    // The cut takes 250, and the rest too if the old leader is slow to reconnect.
    case.kafka("2.7").expect("causes.deposed_leader = '250..300'");
    case.kafka("3.0.1").expect("acked = 400;lost = 0");
}

#[test]
fn acks_0_loses_what_it_writes_to_a_silent_host() {
    let case = Case::new().producer("count = 100", "acks = 0").at("5s", "power_off broker:1");
    case.expect("acked = 100;causes.never_stored = 50");
    case.with("acks = 0", "acks = 'all'").expect("acked = 100;lost = 0");
}

#[test]
fn an_unclean_election_can_be_forced_or_allowed_later() {
    let offline = Case::new()
        .kafka("3.9")
        .producer("count = 100", "")
        .at("5s", "stop broker:3")
        .at("15s", "crash broker:1")
        .at("15s", "crash broker:2")
        .at("30s", "start broker:3");
    offline
        .at("50s", "elect topic:orders")
        .expect("partitions.'orders/0'.leader = 'none';stranded = 100");
    offline
        .at("50s", "elect topic:orders;unclean = true")
        .expect("causes.unclean_election = '49..51'");
    let allowed =
        offline.at("50s", "set topic:orders;config = { unclean.leader.election.enable = true }");
    allowed.lasting("299s").expect("partitions.'orders/0'.leader = 'none'");
    allowed.lasting("301s").expect("partitions.'orders/0'.leader = 3");
    let eager = allowed.brokers("unclean.leader.election.interval.ms = 60000");
    eager.lasting("59s").expect("partitions.'orders/0'.leader = 'none'");
    eager.lasting("61s").expect("partitions.'orders/0'.leader = 3");
    allowed.with("'3.9'", "'2.8'").lasting("51s").expect("partitions.'orders/0'.leader = 3");
    allowed.with("'3.9'", "'3.8'").lasting("301s").expect("partitions.'orders/0'.leader = 'none'");
}

#[test]
fn leadership_returns_to_the_preferred_replica_and_can_cost_acks_1_records() {
    let case = Case::new()
        .brokers("leader.imbalance.check.interval.seconds = 60")
        .producer("start = '6s';count = 640", "acks = 1")
        .at("5s", "stop broker:1;for = '10s'")
        .at("58s", "slow broker:2;peers = ['broker:1', 'broker:3'];by = '1s';for = '5s'");
    case.expect("partitions.'orders/0'.leader = 1;causes.preferred_election = '10..21'");
    case.brokers("auto.leader.rebalance.enable = false")
        .expect("partitions.'orders/0'.leader = 2;lost = 0");
}

#[test]
fn replicas_in_other_racks_slow_acks_all_only() {
    let case = Case::new()
        .cluster("racks = ['a', 'b', 'c'];rack_latency = '40ms'")
        .producer("rate = 1;count = 30", "acks = 'all'");
    let all = case.expect("acked = 30").price;
    let one = case.with("acks = 'all'", "acks = 1").expect("acked = 30").price;
    // The record goes to the followers, and their next fetch comes back.
    assert!((75_000..115_000).contains(&all.ack_median.0), "{all:?}");
    assert!(one.ack_median.0 < 17_000, "{one:?}");
}

#[test]
fn a_follower_rejoins_the_isr_only_once_it_has_caught_up() {
    // It has 300 batches to copy, one to each round trip of 40 ms.
    let case = Case::new()
        .cluster("latency = '20ms'")
        .brokers("replica.fetch.max.bytes = 1")
        .producer("start = '2s';count = 300", "")
        .at("1s", "stop broker:3;for = '39s'");
    case.lasting("50s").expect("partitions.'orders/0'.isr = [1, 2]");
    case.lasting("56s").expect("partitions.'orders/0'.isr = [1, 2, 3]");
}

#[test]
fn a_controlled_shutdown_does_not_wait_for_the_followers() {
    // They get the record of 8 s a second late, and their next fetch is answered too late.
    let case = Case::new()
        .producer("count = 200", "acks = 1")
        .at("7950ms", "slow broker:1;peers = ['broker:2', 'broker:3'];by = '1s'")
        .at("10050ms", "stop broker:1");
    // The leader may take one more record before it has applied the handover.
    case.expect("acked = 200;lost = '20..21';causes.leader_handover = '20..21'");
    case.with("acks = 1", "acks = 'all'").expect("acked = 200;lost = 0");
}

#[test]
fn records_are_stranded_while_their_only_replica_is_down() {
    let replicated = Case::new().producer("count = 100", "").at("15s", "crash broker:1");
    replicated.expect("acked = 100;stranded = 0");
    let single = replicated.with("replication_factor = 3", "replication_factor = 1");
    single.expect("lost = 0;stranded = 100;causes.no_leader = 100");
    single.at("60s", "start").expect("lost = 0;stranded = 0");
}

#[test]
fn acks_1_records_are_unreadable_until_a_silent_follower_leaves_the_isr() {
    let case = Case::new()
        .producer("count = 100", "acks = 1")
        .at("4950ms", "cut broker:3;peers = ['broker:1']");
    case.lasting("34s").expect("acked = 100;stranded = 50;causes.awaiting_replication = 50");
    case.lasting("51s").expect("acked = 100;stranded = 0");
}

#[test]
fn a_restarted_leader_starts_from_its_checkpointed_high_watermark() {
    // It comes back alone, and below min ISR the high watermark cannot rise again.
    let case = Case::new()
        .kafka("3.9")
        .with("replication_factor = 3", "assignment = [[1, 2]]")
        .topic("min.insync.replicas = 2")
        .producer("count = 100", "")
        .at("20s", "stop broker:2")
        .at("22s", "crash broker:1;for = '1s'");
    case.expect("stranded = 0;partitions.'orders/0'.high_watermark = 100");
    let stale = case.brokers("replica.high.watermark.checkpoint.interval.ms = 86400000");
    stale.expect("lost = 0;stranded = 100;partitions.'orders/0'.high_watermark = 0");
    // A clean stop writes a checkpoint of its own.
    stale.with("'crash'", "'stop'").expect("stranded = 0");
}

#[test]
fn a_preferred_election_moves_the_leader_only_to_a_replica_in_sync() {
    let case = Case::new().producer("count = 400", "").at("5s", "stop broker:1;for = '10s'");
    case.at("10s", "elect topic:orders")
        .expect("partitions.'orders/0' = { leader = 2, leader_epoch = 1 }");
    case.at("30s", "elect topic:orders")
        .expect("acked = 400;lost = 0;partitions.'orders/0' = { leader = 1, leader_epoch = 2 }");
}

#[test]
fn only_zookeeper_tolerates_a_share_of_misplaced_leaders() {
    // Broker 1 is preferred for both partitions, and comes back to lead one of them.
    let case = Case::new()
        .with("partitions = 1;replication_factor = 3", "assignment = [[1, 2], [1, 3]]")
        .brokers("leader.imbalance.check.interval.seconds = 60")
        .brokers("leader.imbalance.per.broker.percentage = 50")
        .at("5s", "stop broker:3")
        .at("10s", "stop broker:1;for = '10s'");
    case.kafka("2.7").expect("partitions.'orders/0'.leader = 2");
    case.kafka("2.7").with("= 50", "= 49").expect("partitions.'orders/0'.leader = 1");
    case.kafka("3.9").expect("partitions.'orders/0'.leader = 1");
}

#[test]
fn a_stop_that_never_reaches_the_controller_is_no_handover() {
    Case::new()
        .producer("count = 200", "acks = 1")
        .at("5s", "cut broker:1;peers = ['broker:2', 'broker:3', 'controller']")
        .at("6s", "stop broker:1")
        .expect("causes.deposed_leader = '> 100';causes.leader_handover = 0");
}

#[test]
fn an_unanswered_write_on_a_slow_link_is_not_lost_yet() {
    Case::new()
        .producer("", "acks = 0")
        .at("5s", "slow producer:p;by = '500ms'")
        .expect("lost = 0");
}
