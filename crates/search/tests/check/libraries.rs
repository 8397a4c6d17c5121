//! Each library is outlasted by its own timers, and mended with what it has.

use super::*;

fn writing(producer_lines: &'static str, producer: &'static str) -> Setup {
    Setup { producer, producer_lines, ..CAREFUL }
}

#[test]
fn idempotence_comes_with_all_that_the_library_needs() {
    for (lines, config, expected) in [
        (
            "client = 'sarama'",
            "",
            "Producer.RequiredAcks=WaitForAll Net.MaxOpenRequests=1 Producer.Idempotent=true",
        ),
        ("client = 'franz-go'", "DisableIdempotentWrite = true", "DisableIdempotentWrite=false"),
        ("client = 'aiokafka'", "acks = 'all'", "enable_idempotence=true"),
    ] {
        let verdict = writing(lines, config).verdict(NoDuplicates, 1, true);
        assert_eq!(fix(&verdict).join(" "), expected, "{:?}", verdict.advice);
    }
}

#[test]
fn a_library_with_no_sound_idempotence_is_told_so() {
    for (lines, config, advice) in [
        ("client = 'kafka-go'", "RequiredAcks = 'RequireAll'", "kafka-go has no idempotent"),
        ("client = 'kafka-python'\nclient_version = '2.0.2'", "retries = 5", "upgrade to 2.2"),
        ("client = 'kafkajs'", "", "idempotent is no cure"),
    ] {
        let verdict = writing(lines, config).verdict(NoDuplicates, 1, true);
        assert!(verdict.fix.is_none(), "{verdict:?}");
        assert!(verdict.advice.as_ref().is_some_and(|it| it.contains(advice)), "{verdict:?}");
    }
}

#[test]
fn idempotence_that_loses_records_is_turned_off() {
    let verdict = writing("client = 'kafkajs'", "idempotent = true").verdict(NoLoss, 1, true);
    assert_eq!(fix(&verdict), ["idempotent=false"]);
}

#[test]
fn a_writer_that_ignores_keys_gets_its_own_hash_and_no_verdict_on_skips() {
    let mut setup = writing("client = 'kafka-go'", "RequiredAcks = 'RequireAll'");
    setup.topic_lines = "partitions = 3";
    assert_eq!(fix(&setup.verdict(InOrder, 1, true)), ["Balancer=Hash"]);
    assert_eq!(setup.verdict(NoSkips, 1, true).outcome, Outcome::NotApplicable);
}

#[test]
fn each_early_commit_has_its_own_cure() {
    for (lines, expected) in [
        ("client = 'aiokafka'", "enable_auto_commit=false commit=sync"),
        ("client = 'kafka-go'", "ReadMessage=false commit=sync"),
        ("client = 'franz-go'\nconfig.GreedyAutoCommit = true", "GreedyAutoCommit=false"),
        ("framework = 'quarkus'\nconfig.enable.auto.commit = true", "enable.auto.commit=false"),
        ("commit = 'before'", "commit=sync"),
    ] {
        let verdict = Setup { consumer: Some(lines), ..CAREFUL }.verdict(NoSkips, 1, true);
        assert_eq!(fix(&verdict).join(" "), expected, "{verdict:?}");
        assert!(!verdict.sentence.contains("unlucky"), "{lines}: {}", verdict.sentence);
    }
}

#[test]
fn libraries_that_commit_after_the_handler_skip_nothing() {
    for lines in [
        "client = 'kafkajs'",
        "client = 'sarama'",
        "client = 'franz-go'",
        "client = 'kafka-python'",
        "framework = 'connect'",
        "framework = 'quarkus'",
    ] {
        let verdict = Setup { consumer: Some(lines), ..CAREFUL }.verdict(NoSkips, 1, false);
        assert_eq!(verdict.outcome, Outcome::NoneFound, "{lines}: {verdict:?}");
    }
}

#[test]
fn a_consumer_that_never_commits_and_starts_at_the_end_skips() {
    for client in highwater_scenario::Client::ALL {
        let lines =
            format!("client = '{client}'\ncommit = 'none'\nconfig.auto.offset.reset = 'latest'");
        let verdict = Setup { consumer: Some(lines.leak()), ..CAREFUL }.verdict(NoSkips, 1, false);
        assert_eq!(faults(&verdict), Some(1), "{client}: {verdict:?}");
    }
}

#[test]
fn a_handler_that_outlasts_kafkajss_session_needs_a_longer_one() {
    let consumer = Some("client = 'kafkajs'\nprocessing = '40s'");
    // With fewer partitions than brokers, an idle fetcher sends the heartbeats.
    assert!(Setup { consumer, ..CAREFUL }.verdict(Available, 0, false).holds());
    let setup = Setup { consumer, topic_lines: "partitions = 12", ..CAREFUL };
    let verdict = setup.verdict(Available, 0, true);
    assert_eq!(fix(&verdict), ["sessionTimeout=80000"], "{verdict:?}");
}

#[test]
fn no_note_speaks_of_a_timer_that_the_library_lacks() {
    for lines in ["client = 'sarama'", "client = 'franz-go'", "client = 'kafkajs'"] {
        let options = Options { faults: 0, guarantees: vec![NoLoss], ..Options::default() };
        let setup = Setup { consumer: Some(lines), ..writing(lines, "") };
        let notes = run(&setup.scenario(), options).notes.concat();
        assert!(!notes.contains("No fault outlasts"), "{notes}");
    }
}

#[test]
fn retries_without_idempotence_are_never_cleared_of_duplicates() {
    let verdict = writing("client = 'aiokafka'", "").verdict(NoDuplicates, 1, false);
    assert_eq!(verdict.outcome, Outcome::NotJudged, "{verdict:?}");
    let verdict = writing("client = 'kafka-go'", "").verdict(NoDuplicates, 1, false);
    assert_eq!(verdict.outcome, Outcome::NoneFound, "{verdict:?}");
}

#[test]
fn sarama_is_given_no_more_retries_than_it_can_allocate() {
    let verdict = writing("client = 'sarama'", "acks = 'all'").verdict(NoFailedWrites, 1, true);
    assert_eq!(fix(&verdict), ["Producer.Retry.Max=6000"]);
}
