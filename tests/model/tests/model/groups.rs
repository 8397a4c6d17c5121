//! Sessions, rebalances and the offsets topic.

use crate::case::Case;

const COOPERATIVE: &str =
    "partition.assignment.strategy = 'org.apache.kafka.clients.consumer.CooperativeStickyAssignor'";

fn stream() -> Case {
    Case::new().partitions(2).producer("count = 600;keys = 8", "")
}

#[test]
fn heartbeats_go_on_during_processing_until_the_poll_interval_ends() {
    // One poll takes 20 s, which is more than a session.
    let case = Case::new().producer("rate = 100;count = 100", "");
    let case = case.consumer(
        "start = '5s';processing = '200ms';commit = 'sync'",
        "session.timeout.ms = 6000;#poll",
    );
    case.expect("groups.g = { reprocessed = 0, lag = 0, rebalances = 1 }");
    let impatient = case.with("#poll", "max.poll.interval.ms = 10000;#poll");
    impatient.expect(
        "groups.g.lag = 100;causes.poll_timeout = 100;errors.CommitFailedException = '> 2'",
    );
    impatient
        .with("#poll", "max.poll.records = 40")
        .expect("groups.g = { reprocessed = 0, lag = 0 }");
}

#[test]
fn a_dead_members_partitions_wait_for_its_session_and_a_closed_ones_do_not() {
    let case = stream()
        .consumer("commit = 'sync'", "")
        .consumer("commit = 'sync'", "")
        .at("20s", "crash consumer:c2");
    case.lasting("62s").expect("groups.g = { rebalances = 1, lag = '> 100' }");
    case.lasting("70s").expect("groups.g = { rebalances = 2, lag = 0, processed = 600 }");
    case.with("'crash'", "'stop'")
        .lasting("24s")
        .expect("groups.g = { rebalances = 2, lag = '< 3' }");
}

#[test]
fn a_frozen_member_is_evicted_and_its_work_is_done_twice() {
    // c2 joins once c1 is at work on the only partition.
    let (fields, config) = ("processing = '100ms';commit = 'sync'", "session.timeout.ms = 10000");
    let case = Case::new()
        .producer("rate = 100;count = 100", "")
        .consumer(&format!("start = '5s';{fields}"), config)
        .consumer(&format!("start = '9s';{fields}"), config);
    case.at("12s", "pause consumer:c1;for = '5s'").expect("groups.g.reprocessed = 0");
    let evicted = case.at("12s", "pause consumer:c1;for = '30s'");
    evicted.expect(
        "groups.g.reprocessed = 100;causes.session_timeout = 100;errors.CommitFailedException = 1",
    );
    evicted.with("'sync'", "'external'").expect("groups.g = { reprocessed = 0, processed = 100 }");
}

/// A member that never commits shows which partitions it had to give up: it reads them again.
#[test]
fn an_eager_rebalance_drops_every_position_and_the_others_only_those_that_move() {
    let case = |config| {
        let case = Case::new().partitions(2).producer(
            "count = 100",
            "partitioner.class = 'org.apache.kafka.clients.producer.RoundRobinPartitioner'",
        );
        case.consumer("commit = 'none'", config).consumer("commit = 'none';start = '20s'", config)
    };
    case("").expect("groups.g = { reprocessed = 100, rebalances = 2 }");
    case(COOPERATIVE).expect("groups.g = { reprocessed = 50, rebalances = 3 }");
    case("group.protocol = 'consumer'").expect("groups.g = { reprocessed = 50, rebalances = 2 }");
}

#[test]
fn auto_commit_hands_partitions_over_without_repeats() {
    for config in ["", "group.protocol = 'consumer'"] {
        let case = stream()
            .consumer("", config)
            .consumer("start = '22s'", config)
            .at("41s", "stop consumer:c1");
        case.expect("groups.g = { processed = 600, reprocessed = 0, lag = 0 }");
    }
}

#[test]
fn one_slow_member_holds_up_a_classic_group_but_not_a_kip_848_one() {
    // c1 is in one poll until 100 s. c2 closes at 30 s, and c3 can take its partition.
    let case = |config| {
        Case::new()
            .partitions(2)
            .producer(
                "count = 600",
                "partitioner.class = 'org.apache.kafka.clients.producer.RoundRobinPartitioner'",
            )
            .with("count = 600", "count = 400;start = '20s'")
            .consumer("commit = 'sync';processing = '80s'", config)
            .consumer("commit = 'sync'", config)
            .consumer("commit = 'sync';start = '31s'", config)
            .at("30s", "stop consumer:c2")
            .lasting("90s")
    };
    case("").expect("groups.g.processed = '49..51'");
    case("group.protocol = 'consumer'").expect("groups.g.processed = 200");
}

#[test]
fn a_static_member_restarts_without_a_rebalance() {
    let case = stream()
        .consumer("commit = 'sync'", "")
        .consumer("commit = 'sync'", "#id")
        .at("20s", "stop consumer:c2;for = '10s'");
    case.expect("groups.g.rebalances = 3");
    let fixed = case.with("#id", "group.instance.id = 'two'");
    fixed.expect("groups.g = { rebalances = 1, processed = 600 }");
    fixed.with("'10s'", "'60s'").expect("groups.g = { rebalances = 3, processed = 600 }");
}

#[test]
fn a_second_instance_with_the_same_id_fences_the_first() {
    let id = "group.instance.id = 'one'";
    let case =
        stream().consumer("commit = 'sync'", id).consumer("commit = 'sync';start = '20s'", id);
    case.expect("errors.FENCED_INSTANCE_ID = '> 0';groups.g = { processed = 600, rebalances = 1 }");
}

#[test]
fn the_offsets_topic_has_its_own_replication() {
    let case = Case::new().producer("count = 100", "").consumer("commit = 'sync'", "");
    let case =
        case.at("20s", "wipe coordinator:g;for = '15s'").at("50s", "stop consumer:c1;for = '5s'");
    case.expect("groups.g.reprocessed = 0");
    case.brokers("offsets.topic.replication.factor = 1").expect("causes.offsets_lost = 100");
    case.brokers("offsets.topic.replication.factor = 4")
        .expect("groups.g.processed = 0;errors.COORDINATOR_NOT_AVAILABLE = '> 0'");
}

#[test]
fn commits_fail_below_the_brokers_min_isr() {
    let case = Case::new()
        .topic("min.insync.replicas = 1")
        .producer("count = 300", "")
        .consumer("", "")
        .at("10s", "stop broker:3");
    case.expect("groups.g = { processed = 300, lag = 0 }");
    for release in ["4.3", "3.9"] {
        let strict = case.kafka(release).brokers("min.insync.replicas = 3");
        strict.expect("groups.g = { processed = 300, lag = '> 200' };errors.COORDINATOR_NOT_AVAILABLE = '> 0'");
    }
}

#[test]
fn only_the_internal_partitions_in_use_exist() {
    let report =
        Case::new().producer("count = 1", "").consumer("", "").expect("groups.g.processed = 1");
    assert_eq!(report.partitions.len(), 2);
}

#[test]
fn without_a_coordinator_a_consumer_reads_on_until_its_leader_changes() {
    // The group's one replica is on broker 3, or on broker 1 with the topic's leader.
    let case = Case::new()
        .producer("count = 300", "")
        .consumer("", "")
        .at("10050ms", "crash coordinator:g");
    let case =
        case.brokers("offsets.topic.replication.factor = 1;offsets.topic.num.partitions = 101");
    case.expect("groups.g.processed = 300;partitions.'orders/0'.leader = 1");
    case.with("= 101", "= 1").expect("groups.g.processed = 101;partitions.'orders/0'.leader = 2");
}

#[test]
fn a_new_owner_does_not_believe_a_deposed_leader() {
    // Only c2 can still reach the old leader, whose log ends long before the committed offset.
    let case = Case::new()
        .with("replication_factor = 3", "assignment = [[2, 3, 1]]")
        .producer("count = 800", "");
    let case = case
        .brokers("offsets.topic.num.partitions = 1")
        .consumer("commit = 'sync'", "")
        .consumer("commit = 'sync'", "");
    let peers = "['broker:1', 'broker:3', 'controller', 'producer:p', 'consumer:c1']";
    let case = case
        .at("10s", &format!("cut broker:2;peers = {peers};for = '100s'"))
        .at("90s", "stop consumer:c1");
    case.expect("groups.g = { processed = 800, reprocessed = 0 }");
}

#[test]
fn nothing_is_polled_while_the_commit_before_a_rebalance_is_retried() {
    let case = Case::new()
        .with("replication_factor = 3", "assignment = [[1, 2]]")
        .producer("count = 500", "");
    let case = case
        .brokers("offsets.topic.num.partitions = 1")
        .consumer("", "")
        .consumer("start = '20500ms'", "");
    case.at("20s", "crash broker:3")
        .expect("groups.g.reprocessed = 0;errors.COORDINATOR_NOT_AVAILABLE = '> 0'");
}

#[test]
fn only_librdkafka_commits_when_a_cooperative_round_takes_a_partition() {
    // c1 reads on while the join waits for c2, which is frozen.
    let case = |client: &str, config: &str| {
        let fields = format!("client = '{client}'");
        let case = Case::new().partitions(6).producer("rate = 100;count = 5000;keys = 60", "");
        let case = case.consumer(&fields, config).consumer(&fields, config);
        case.consumer(&format!("{fields};start = '20s'"), config)
            .at("19s", "pause consumer:c2;for = '15s'")
    };
    case("java", COOPERATIVE).expect("causes.rebalance = '> 0'");
    case("librdkafka", "partition.assignment.strategy = 'cooperative-sticky'")
        .expect("groups.g.reprocessed = 0");
}

#[test]
fn a_changed_session_timeout_reaches_the_coordinator() {
    let case = stream().consumer("", "").at("20s", "pause consumer:c1;for = '20s'");
    case.expect("errors.UNKNOWN_MEMBER_ID = 0");
    case.at("10s", "set consumer:c1;config = { session.timeout.ms = 10000 }")
        .expect("errors.UNKNOWN_MEMBER_ID = '> 0'");
}

#[test]
fn an_evicted_member_finishes_what_it_committed_after_its_successor_has_gone_on() {
    // c1 commits the first 50 at about 8.1 s, and freezes with nine or ten of them finished.
    let fields = "processing = '100ms';commit = 'before'";
    let config = "session.timeout.ms = 10000;max.poll.records = 50";
    let case = Case::new()
        .producer("rate = 100;count = 100;keys = 1", "")
        .consumer(&format!("start = '5s';{fields}"), config)
        .consumer(&format!("start = '9s';{fields}"), config)
        .at("9150ms", "pause consumer:c1;for = '30s'");
    case.expect("groups.g = { processed = 100, reprocessed = 0 };causes.late_delivery = '40..41'");
    case.with("'30s'", "'5s'").expect("groups.g = { processed = 100, out_of_order = 0 }");
}

#[test]
fn a_commit_waits_for_a_frozen_follower_up_to_the_commit_timeout() {
    // Broker 3 holds the group's offsets and none of its records.
    let case = Case::new()
        .with("replication_factor = 3", "assignment = [[1, 2]]")
        .producer("count = 200", "")
        .consumer("commit = 'sync'", "")
        .at("10s", "pause broker:3;for = '4s'");
    case.expect("groups.g.lag = 0;errors.COORDINATOR_NOT_AVAILABLE = 0");
    // One attempt times out at 13 s, and the retry is still waiting at 14 s.
    case.brokers("offsets.commit.timeout.ms = 3000")
        .expect("groups.g.lag = 0;errors.COORDINATOR_NOT_AVAILABLE = 1");
}
