//! Nothing is "none found" unless it was searched.

use super::*;

#[test]
fn the_same_settings_hold_on_4_3_with_two() {
    let verdict = CAREFUL.verdict(NoLoss, 2, false);
    assert_eq!(verdict.outcome, Outcome::NoneFound, "{}", verdict.sentence);
    assert!(
        verdict.sentence.contains(" runs with up to 2 faults. At most 1 fault in a run destroyed")
    );
    // A search that gave up on its runs would find nothing either. This one does find the loss
    // once the minimum ISR is 1.
    assert_eq!(faults(&Setup { topic: "", ..CAREFUL }.verdict(NoLoss, 2, false)), Some(2));
}

#[test]
fn without_destructive_faults_min_isr_1_holds() {
    let options = Options { destructive: 0, guarantees: vec![NoLoss], ..Options::default() };
    assert!(run(&Setup { topic: "", ..CAREFUL }.scenario(), options).verdicts[0].holds());
}

/// For a moment its position is beyond the new records, which is no verdict yet.
#[test]
fn a_consumer_that_goes_back_after_a_power_loss_skips_nothing() {
    let mut scenario = Setup { topic: "", consumer: Some(""), ..CAREFUL }.scenario();
    (scenario.cluster.brokers, scenario.topics[0].replication_factor) = (1, Some(1));
    let guarantees = vec![NoLoss, NoSkips];
    let options = Options { faults: 1, fixes: false, guarantees, ..Options::default() };
    let verdicts = run(&scenario, options).verdicts;
    assert_eq!((faults(&verdicts[0]), faults(&verdicts[1])), (Some(1), None));
}

fn outcomes(check: &Check) -> Vec<&Outcome> {
    check.verdicts.iter().map(|verdict| &verdict.outcome).collect()
}

#[test]
fn a_sound_configuration_passes_with_two_faults() {
    let scenario = Setup { consumer: Some("commit = 'sync'"), ..CAREFUL }.scenario();
    let guarantees = vec![NoLoss, NoSkips, NoDuplicates, InOrder, Available];
    let check = run(&scenario, Options { guarantees, ..Options::default() });
    assert_eq!(outcomes(&check), [&Outcome::NoneFound; 5]);
}

#[test]
fn with_no_consumer_nothing_can_be_skipped() {
    assert_eq!(CAREFUL.verdict(NoSkips, 1, true).outcome, Outcome::NotApplicable);
}

#[test]
fn a_system_that_does_not_work_is_not_judged_and_the_setting_is_named() {
    let reading = |lines| Setup { consumer: Some(lines), ..CAREFUL };
    let slow = "commit = 'sync'\nprocessing = '15s'\nconfig.max.poll.records = 1\nconfig.max.poll.interval.ms = 10000";
    for (setup, cure) in [
        (
            Setup { kafka: "3.5", topic: "min.insync.replicas = 4", ..CAREFUL },
            "min.insync.replicas=2",
        ),
        (
            Setup { producer: "batch.size = 200000, buffer.memory = 100000", ..CAREFUL },
            "batch.size=16384",
        ),
        (
            Setup {
                producer_lines: "record_bytes = 5000",
                producer: "max.request.size = 2000",
                ..CAREFUL
            },
            "max.request.size=6024",
        ),
        (
            Setup { broker: "offsets.topic.replication.factor = 5", ..reading("") },
            "offsets.topic.replication.factor=3",
        ),
        (reading("config.auto.offset.reset = 'none'"), "auto.offset.reset=earliest"),
        (
            reading("config.auto.offset.reset = 'none'\nconfig.enable.auto.commit = false"),
            "auto.offset.reset=earliest",
        ),
        (reading(slow), "max.poll.interval.ms=30000"),
    ] {
        let options = Options { faults: 0, guarantees: vec![NoLoss], ..Options::default() };
        let check = run(&setup.scenario(), options);
        let no_loss = &check.verdicts[0];
        assert!(!check.in_service && no_loss.outcome == Outcome::NotJudged, "{no_loss:?}");
        assert!(no_loss.sentence.contains(cure), "{no_loss:?}");
        let available = setup.verdict(Available, 1, true);
        assert_eq!((faults(&available), fix(&available)), (Some(0), vec![cure.to_owned()]));
    }
}

#[test]
fn a_pipeline_whose_output_fails_does_not_work() {
    let consumer = Some(
        "commit = 'sync'\noutput = 'out'\noutput_config = { batch.size = 9000, buffer.memory = 8000 }",
    );
    let verdict = Setup { consumer, ..CAREFUL }.verdict(NoLoss, 0, false);
    assert_eq!(verdict.outcome, Outcome::NotJudged);
    assert!(verdict.sentence.contains("batch.size=4000"), "{verdict:?}");
}

#[test]
fn what_kafka_refuses_is_not_judged() {
    let mut scenario = Setup { consumer: Some(""), ..CAREFUL }.scenario();
    scenario.cluster.brokers = 2;
    let check = run(&scenario, Options::default());
    assert_eq!(outcomes(&check), [&Outcome::NotJudged; 12]);
    assert!(!check.in_service && check.verdicts[0].sentence.contains("replication factor of 3"));
}

#[test]
fn a_run_that_is_abandoned_leaves_the_guarantee_unjudged() {
    let consumer = Some("processing = '3d'\nclient = 'librdkafka'");
    let verdict = Setup { consumer, ..CAREFUL }.verdict(NoLoss, 1, false);
    assert_eq!(verdict.outcome, Outcome::NotJudged);
    assert!(verdict.sentence.contains("limit of work"), "{verdict:?}");
}

/// The system works, and only the backlog that would overrun a poll is too large to simulate.
#[test]
fn one_run_that_cannot_be_set_up_is_enough_to_leave_it_unjudged() {
    let consumer = Some(
        "config.max.poll.records = 9000000\nconfig.max.partition.fetch.bytes = 900000000\nconfig.max.poll.interval.ms = 900000",
    );
    let check =
        run(&Setup { consumer, ..CAREFUL }.scenario(), Options { faults: 0, ..Options::default() });
    assert_eq!(outcomes(&check)[..6], [&Outcome::NotJudged; 6]);
    assert!(check.in_service && check.verdicts[0].sentence.contains("could not be set up"));
}
