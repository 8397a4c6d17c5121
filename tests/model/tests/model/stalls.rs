//! Why writes fail, and why groups fall behind.

use crate::case::Case;

const IMPATIENT: &str = "delivery.timeout.ms = 6000;request.timeout.ms = 3000";

#[test]
fn a_timeout_is_put_down_to_what_kept_the_write_out() {
    let case = Case::new().topic("min.insync.replicas = 2").producer("count = 600", IMPATIENT);
    case.expect("failed = 0");
    let short = case.at("10s", "stop broker:2").at("12s", "stop broker:3");
    short.expect("failed = '> 400';causes.too_few_in_sync = '> 400';causes.timed_out = 0");
    let leaderless = short.at("13s", "crash broker:1");
    leaderless.expect("causes.no_leader = '> 400';causes.too_few_in_sync = 0");
    let cut = case.at("10s", "cut producer:p");
    cut.expect("causes.timed_out = '> 400';causes.no_leader = 0");
}

#[test]
fn a_write_with_no_retries_left_says_so() {
    let config = "enable.idempotence = false;retries = 0;request.timeout.ms = 2000";
    let case = Case::new().producer("count = 300", config).at("10s", "cut producer:p;for = '5s'");
    case.expect("failed = '> 0';causes.retries_exhausted = '> 0';causes.timed_out = 0");
    case.with("retries = 0", "retries = 9").expect("failed = 0;causes.retries_exhausted = 0");
}

#[test]
fn the_producer_refuses_what_is_too_large_or_finds_no_room() {
    Case::new().producer("count = 5", "max.request.size = 50").expect("causes.too_large = 5");
    let small = Case::new().producer("count = 600", "buffer.memory = 16384;max.block.ms = 100");
    small.expect("failed = 0");
    small.at("10s", "cut producer:p").expect("causes.buffer_full = '> 0'");
}

#[test]
fn a_topic_that_nobody_creates_fails_every_write() {
    let case = Case::without_topic().producer("count = 5", "max.block.ms = 2000");
    case.expect("acked = 5");
    case.brokers("auto.create.topics.enable = false").expect("causes.missing_topic = 5");
}

#[test]
fn buffered_records_die_with_their_producer() {
    let case = Case::new().producer("count = 100", "linger.ms = 5000");
    case.expect("unsettled = 0");
    let crashed = case.at("3s", "crash producer:p");
    crashed.expect("unsettled = '> 20';causes.sender_exited = '> 20';lost = 0");
}

fn reading(fields: &str, config: &str) -> Case {
    Case::new().producer("", "").consumer(fields, config)
}

#[test]
fn a_healthy_group_has_lag_but_is_not_behind() {
    let report = reading("", "").expect("groups.g.lag = '> 0'");
    assert_eq!(report.groups[0].behind, []);
}

#[test]
fn a_group_that_is_behind_has_a_cause() {
    let all_down =
        (1..=3).fold(reading("", ""), |it, id| it.at("20s", &format!("crash broker:{id}")));
    let slow = "processing = '200ms';commit = 'sync'";
    for (case, cause) in [
        (reading("", "").at("20s", "crash consumer:c1"), "no_owner"),
        (reading("", "enable.auto.commit = false"), "never_commits"),
        (reading(slow, "max.poll.records = 5"), "not_keeping_up"),
        (reading(slow, "max.poll.interval.ms = 3000"), "poll_timeout"),
        (all_down, "no_coordinator"),
        (reading("", "").brokers("offsets.topic.replication.factor = 4"), "no_coordinator"),
    ] {
        let report = case.expect(&format!("groups.g.behind.{cause} = '> 0'"));
        assert_eq!(report.groups[0].behind.len(), 1, "{cause}");
    }
}

#[test]
fn an_open_transaction_holds_back_only_readers_of_committed_data() {
    let case = Case::new()
        .producer(
            "transaction_records = 1000",
            "transactional.id = 't';transaction.timeout.ms = 600000",
        )
        .consumer("", "isolation.level = 'read_committed'")
        .at("20s", "crash producer:p");
    case.expect("groups.g.behind.open_transaction = '> 100'");
    case.with("read_committed", "read_uncommitted").expect("groups.g.lag = 0");
    case.with("600000", "30000").expect("groups.g.behind.open_transaction = 0");
}

#[test]
fn the_records_of_an_aborted_transaction_fail_with_it() {
    let case = Case::new().producer(
        "count = 600;transaction_records = 200",
        "transactional.id = 't';transaction.timeout.ms = 5000",
    );
    case.expect("causes.transaction_failed = '> 0';lost = 0");
    case.with("5000", "60000").expect("failed = 0");
}

#[test]
fn a_member_that_finishes_nothing_is_not_called_slow() {
    for (fields, fault) in [
        ("commit = 'sync';on_error = 'retry'", "poison consumer:c1"),
        ("commit = 'sync'", "cut consumer:c1;peers = ['leader:orders/0']"),
    ] {
        let case = Case::new().with("replication_factor = 3", "assignment = [[2]]");
        case.producer("", "")
            .consumer(fields, "")
            .at("20s", fault)
            .expect("groups.g.behind = { no_progress = '> 900', not_keeping_up = 0 }");
    }
}

#[test]
fn a_member_with_nothing_to_process_is_neither_slow_nor_without_progress() {
    let idle = Case::new().producer("count = 15", "").consumer("commit = 'sync'", "");
    let report = idle.with("'earliest'", "'latest'").expect("groups.g.lag = 15");
    assert_eq!(report.groups[0].behind, []);

    let case = Case::new().with("replication_factor = 3", "assignment = [[2]]");
    let case = case.producer("count = 100", "");
    case.brokers("offsets.topic.replication.factor = 1;offsets.topic.num.partitions = 1")
        .consumer("commit = 'async'", "")
        .at("8s", "crash coordinator:g;for = '12s'")
        .expect("groups.g = { processed = 100, lag = 20, behind.last_commit_failed = 20 }");
    case.consumer("commit = 'sync';on_error = 'skip_batch'", "")
        .at("9850ms", "poison consumer:c1")
        .expect("groups.g = { lag = 1, behind.not_committed = 1 }");
}

#[test]
fn what_retention_took_from_an_absent_group_is_put_down_to_retention() {
    let case = Case::new()
        .brokers("log.retention.check.interval.ms = 1000")
        .topic("retention.ms = 10000;segment.ms = 5000")
        .producer("count = 900", "")
        .consumer("commit = 'sync'", "");
    case.expect("groups.g.behind.retention = 0");
    case.at("9950ms", "stop consumer:c1")
        .expect("groups.g.behind = { retention = 800, no_owner = 0 }");
}

#[test]
fn a_static_member_that_outlasts_its_poll_interval_is_blamed_for_that() {
    let config = "group.instance.id = 'i';max.poll.interval.ms = 10000";
    reading("start = '10s';processing = '200ms';commit = 'sync'", config)
        .expect("causes.poll_timeout = '> 0';causes.failed_commit = 0");
}

#[test]
fn a_twin_of_a_static_member_takes_over_without_a_rebalance() {
    reading("", "group.instance.id = 'i'")
        .consumer("start = '10s'", "group.instance.id = 'i'")
        .expect(
            "causes.static_takeover = '> 0';causes.rebalance = 0;errors.FENCED_INSTANCE_ID = 1",
        );
}

#[test]
fn java_sends_nothing_if_a_batch_is_larger_than_its_buffer() {
    let case = Case::new().producer("count = 5", "batch.size = 100000;buffer.memory = 50000");
    case.expect("acked = 0;causes.batch_above_buffer = 5");
    case.with("= 50000", "= 100000").expect("acked = 5");
}
