//! Frameworks: when they commit, and what they do with a handler that throws.

use crate::case::Case;

fn case(fields: &str, config: &str) -> Case {
    Case::new().lasting("200s").producer("count = 400", "").consumer(fields, config)
}

fn throwing(fields: &str, length: &str) -> Case {
    case(fields, "").at("10s", &format!("poison consumer:c1;for = '{length}'"))
}

#[test]
fn spring_skips_a_record_after_ten_quick_attempts() {
    let spring = "framework = 'spring-kafka'";
    throwing(spring, "1s").expect("groups.g.skipped = 1;groups.g.lag = 0");
    throwing(&format!("{spring};backoff = '1s'"), "5s").expect("groups.g.skipped = 0");
    throwing(&format!("{spring};on_error = 'dead_letter'"), "1s").expect(
        "groups.g.skipped = 0;groups.g.dead_lettered = 1;groups.g.processed = 399;groups.g.lag = 0",
    );
}

#[test]
fn cloud_stream_waits_one_second_and_then_two() {
    let stream = "framework = 'spring-cloud-stream'";
    throwing(stream, "2.5s").expect("groups.g.skipped = 0");
    throwing(stream, "3.5s").expect("groups.g.skipped = 1");
}

#[test]
fn only_spring_kafka_stays_in_its_group_between_attempts() {
    let patient = |framework: &str| {
        let fields = format!("framework = '{framework}';attempts = 100;backoff = '1s'");
        case(&fields, "max.poll.interval.ms = 15000").at("10s", "poison consumer:c1;for = '30s'")
    };
    patient("spring-kafka").expect("groups.g.rebalances = 1");
    patient("spring-cloud-stream").expect("groups.g.rebalances = '> 1'");
}

#[test]
fn the_frameworks_that_stop_on_an_error_commit_only_what_was_finished() {
    for framework in ["quarkus", "connect", "streams"] {
        throwing(&format!("framework = '{framework}'"), "1s")
            .at("20s", "start consumer:c1")
            .expect("groups.g.skipped = 0;groups.g.reprocessed = 0;groups.g.processed = 400");
    }
}

#[test]
fn quarkus_with_auto_commit_commits_its_queue() {
    let crash = |config| {
        case("framework = 'quarkus';processing = '200ms'", config)
            .at("30s", "crash consumer:c1;for = '1s'")
    };
    crash("").expect("groups.g.skipped = 0;groups.g.reprocessed = '< 27'");
    crash("enable.auto.commit = true").expect("groups.g.skipped = '> 80'");
    // The queue holds twice max.poll.records, and one more poll can be in hand.
    crash("enable.auto.commit = true;max.poll.records = 10").expect("groups.g.skipped = '< 32'");
}

#[test]
fn a_crash_repeats_what_was_done_since_the_last_periodic_commit() {
    let crash = |fields| case(fields, "").at("39s", "crash consumer:c1;for = '1s'");
    crash("framework = 'connect'").expect("groups.g.reprocessed = '380..390';groups.g.lag = 0");
    crash("framework = 'streams'").expect("groups.g.reprocessed = '40..70'");
    crash("commit = 'periodic';commit_interval = '1s'").expect("groups.g.reprocessed = '< 12'");
    case("framework = 'connect'", "")
        .consumer("framework = 'connect';start = '20s'", "")
        .expect("groups.g.reprocessed = 0;groups.g.rebalances = 2");
}

#[test]
fn streams_writes_each_output_once_only_in_transactions() {
    let pipeline = |commit: &str| {
        case(&format!("framework = 'streams';output = 'out';{commit}"), "")
            .topic_named("out")
            .at("25.05s", "crash consumer:c1;for = '1s'")
    };
    pipeline("").expect("duplicated = '> 0';groups.g.skipped = 0");
    pipeline("commit = 'transaction'")
        .expect("duplicated = 0;groups.g.skipped = 0;groups.g.lag = 0");
    pipeline("commit = 'transaction';commit_interval = '8s'")
        .expect("duplicated = 0;groups.g.reprocessed = '> 20';groups.g.lag = 0");
}

#[test]
fn streams_commits_within_a_poll_that_would_outlast_its_transaction() {
    let behind = |fields: &str| {
        let fields = format!(
            "{fields};start = '40s';processing = '50ms';commit = 'transaction';output = 'out'"
        );
        case(&fields, "").topic_named("out").at("48s", "crash consumer:c1;for = '1s'")
    };
    behind("framework = 'streams'").expect("duplicated = 0;groups.g.skipped = 0;groups.g.lag = 0");
    behind("output_config.'transaction.timeout.ms' = 10000").expect("groups.g.lag = 400");
}
