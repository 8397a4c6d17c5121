//! Harms that take long timers, backlogs, slow handlers, heavy traffic or a new group.

use super::*;

#[test]
fn the_last_replica_standing_loses_on_3_9_with_at_most_three() {
    let verdict = Setup { kafka: "3.9", ..CAREFUL }.verdict(NoLoss, 3, false);
    assert!(matches!(faults(&verdict), Some(2..=3)), "{verdict:?}");
}

#[test]
fn faults_outlast_the_configurations_own_timers() {
    let broker = r#""replica.lag.time.max.ms" = 200000"#;
    let verdict = Setup { broker, topic: "", ..CAREFUL }.verdict(NoLoss, 2, false);
    assert_eq!(faults(&verdict), Some(2));

    let broker = r#""log.retention.check.interval.ms" = 10000"#;
    let topic = r#""min.insync.replicas" = 2, "retention.ms" = 400000, "segment.ms" = 30000"#;
    let verdict = Setup { broker, topic, consumer: Some(""), ..CAREFUL }.verdict(NoSkips, 1, false);
    assert!(verdict.sentence.contains("Retention deleted"), "{verdict:?}");
}

fn reading(lines: &'static str) -> Setup {
    Setup { consumer: Some(lines), ..CAREFUL }
}

#[test]
fn a_backlog_overruns_a_poll_that_a_steady_trickle_never_fills() {
    let verdict = reading("commit = 'sync'\nprocessing = '700ms'").verdict(Available, 1, true);
    assert!(verdict.sentence.starts_with("Broken by a backlog"), "{verdict:?}");
    assert_eq!(fix(&verdict), ["max.poll.records=214"]);
    let fits = reading("commit = 'sync'\nprocessing = '590ms'").verdict(Available, 1, false);
    assert_eq!(fits.outcome, Outcome::NoneFound);
}

#[test]
fn a_poll_that_only_several_partitions_can_fill_keeps_them() {
    let large = Setup {
        producer_lines: "record_bytes = 10000",
        ..reading("commit = 'sync'\nprocessing = '1s'")
    };
    assert_eq!(large.verdict(NoReprocessing, 0, false).outcome, Outcome::NoneFound);
    assert_eq!(
        faults(&Setup { topic_lines: "partitions = 12", ..large }.verdict(
            NoReprocessing,
            0,
            false
        )),
        Some(0)
    );
}

#[test]
fn a_slow_handler_is_caught_at_work() {
    for lines in [
        "commit = 'before'\nprocessing = '20s'\nconfig.max.poll.records = 1",
        "client = 'librdkafka'\nprocessing = '4m'",
    ] {
        let verdict = reading(lines).verdict(NoSkips, 1, false);
        let scenario = &verdict.counterexample().unwrap().scenario;
        assert_eq!(
            scenario.consumers[0].processing,
            reading(lines).scenario().consumers[0].processing
        );
    }
    let sound = reading("commit = 'sync'\nprocessing = '2m'\nconfig.max.poll.records = 1");
    assert_eq!(sound.verdict(NoSkips, 1, false).outcome, Outcome::NoneFound);
}

#[test]
fn retention_reaches_records_in_segments_of_the_default_size() {
    for (topic, cure) in [
        ("retention.ms = 60000", "retention.ms=604800000"),
        ("retention.bytes = 10000000", "retention.bytes=-1"),
    ] {
        let verdict = Setup { topic, ..reading("commit = 'sync'") }.verdict(NoSkips, 1, true);
        assert!(verdict.sentence.contains("Retention deleted"), "{verdict:?}");
        assert_eq!(fix(&verdict), [cure]);
    }
}

#[test]
fn a_new_group_at_latest_skips_unless_it_commits_its_first_position() {
    let verdict =
        reading("commit = 'sync'\nconfig.auto.offset.reset = 'latest'").verdict(NoSkips, 1, true);
    assert_eq!(
        (faults(&verdict), fix(&verdict)),
        (Some(1), vec!["auto.offset.reset=earliest".to_owned()])
    );
    let like_spring = reading(
        "commit = 'sync'\ncommit_first_position = true\nconfig.auto.offset.reset = 'latest'",
    );
    assert_eq!(like_spring.verdict(NoSkips, 1, false).outcome, Outcome::NoneFound);
}

#[test]
fn partitioners_that_ignore_keys_break_order_even_with_no_consumer_named() {
    for (producer_lines, producer, cure) in [
        (
            "client = 'librdkafka'",
            "enable.idempotence = true, partitioner = 'random'",
            "partitioner=consistent_random",
        ),
        ("", "partitioner.ignore.keys = true", "partitioner.ignore.keys=false"),
    ] {
        let setup = Setup { producer_lines, producer, topic_lines: "partitions = 3", ..CAREFUL };
        assert_eq!(fix(&setup.verdict(InOrder, 1, true)), [cure]);
        assert_eq!(
            Setup { topic_lines: "", ..setup }.verdict(InOrder, 0, false).outcome,
            Outcome::NoneFound
        );
    }
}
