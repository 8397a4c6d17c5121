//! Handlers that throw, and pipelines.

use super::*;

fn reading(lines: &'static str) -> Setup {
    Setup { consumer: Some(lines), ..CAREFUL }
}

#[test]
fn springs_default_handler_skips_only_on_error() {
    for lines in ["framework = 'spring-kafka'", "framework = 'spring-cloud-stream'"] {
        assert_eq!(reading(lines).verdict(NoSkips, 1, false).outcome, Outcome::NoneFound);
        let verdict = reading(lines).verdict(NoSkipsOnError, 1, true);
        assert_eq!(
            (faults(&verdict), fix(&verdict)),
            (Some(1), vec!["on_error=dead_letter".into()])
        );
        assert!(verdict.sentence.contains("assumes that no code of yours"), "{verdict:?}");
    }
}

#[test]
fn attempts_that_take_minutes_are_outlasted() {
    let lines = "commit = 'sync'\non_error = 'skip'\nattempts = 8\nbackoff = '30s'";
    assert_eq!(faults(&reading(lines).verdict(NoSkipsOnError, 1, false)), Some(1));
}

#[test]
fn a_policy_that_keeps_the_record_is_cleared_and_stated() {
    for (lines, stated) in [
        ("commit = 'sync'\non_error = 'dead_letter'", "does not count as skipped"),
        ("commit = 'sync'\non_error = 'retry'", "goes back to the record"),
        ("on_error = 'crash'", "exits without closing"),
        ("client = 'kafkajs'", "KafkaJS by default"),
        ("framework = 'connect'", "Kafka Connect by default"),
        ("framework = 'quarkus'", "Quarkus by default"),
    ] {
        let verdict = reading(lines).verdict(NoSkipsOnError, 1, false);
        assert!(verdict.holds() && verdict.sentence.contains(stated), "{verdict:?}");
    }
}

#[test]
fn stopping_at_an_error_skips_if_a_commit_passes_the_record() {
    for (lines, cure) in [
        ("on_error = 'close'", "on_error=dead_letter"),
        ("on_error = 'crash'\nclient = 'librdkafka'", "enable.auto.offset.store=false"),
    ] {
        let verdict = reading(lines).verdict(NoSkipsOnError, 1, true);
        assert_eq!(faults(&verdict), Some(1), "{verdict:?}");
        assert_eq!(fix(&verdict), [cure]);
    }
}

#[test]
fn what_nothing_says_of_the_application_is_not_guessed() {
    for guarantee in [NoSkipsOnError, ExactlyOnce] {
        let verdict = reading("commit = 'sync'").verdict(guarantee, 1, true);
        assert!(verdict.outcome == Outcome::NotJudged && verdict.lacks_premise(), "{verdict:?}");
    }
    assert_eq!(CAREFUL.verdict(NoSkipsOnError, 1, true).outcome, Outcome::NotApplicable);
    assert_eq!(CAREFUL.verdict(ExactlyOnce, 1, true).outcome, Outcome::NotJudged);
}

fn pipeline(lines: &'static str) -> Scenario {
    let broker = "default.replication.factor = 3, min.insync.replicas = 2";
    let mut scenario = Setup { broker, ..reading(lines) }.scenario();
    scenario.consumers[0].output = Some("invoices".into());
    scenario
}

#[test]
fn a_pipeline_is_exactly_once_only_with_transactions() {
    for guarantee in [ExactlyOnce, NoDuplicates] {
        let broken = verdict(&pipeline("commit = 'sync'"), guarantee, 1, true);
        assert_eq!((faults(&broken), fix(&broken)), (Some(1), vec!["commit=transaction".into()]));
    }
    let lines = "framework = 'streams'\ncommit = 'transaction'\noutput = 'invoices'";
    assert_eq!(verdict(&pipeline(lines), ExactlyOnce, 1, false).outcome, Outcome::NoneFound);
}

/// Nothing is skipped, lost or stored twice, so no other guarantee sees it.
#[test]
fn an_output_that_is_never_stored_breaks_exactly_once() {
    let lines = "commit = 'sync'\ndeduplicate = true";
    let verdict = verdict(&pipeline(lines), ExactlyOnce, 1, false);
    assert!(verdict.sentence.contains("its output was never stored"), "{verdict:?}");
}

#[test]
fn an_input_that_is_stored_twice_defeats_a_transaction() {
    let mut scenario = pipeline("commit = 'transaction'\noutput = 'invoices'");
    scenario.producers[0].config.set("enable.idempotence", "false");
    assert_eq!(fix(&verdict(&scenario, ExactlyOnce, 1, true)), ["enable.idempotence=true"]);
}
