//! Fixes bear on the cause, and advice names what the application must do.

use super::*;

#[test]
fn acks_1_loses_with_one_fault_and_the_fix_has_a_price() {
    let verdict = Setup { producer: "acks = 1", ..CAREFUL }.verdict(NoLoss, 1, true);
    assert_eq!((faults(&verdict), fix(&verdict)), (Some(1), vec!["acks=all".to_owned()]));
    let [before, after] = verdict.fix.unwrap().calm.map(Option::unwrap);
    assert!(after.ack_median > before.ack_median);
}

#[test]
fn acks_all_with_min_isr_1_loses_with_two() {
    let verdict = Setup { topic: "", ..CAREFUL }.verdict(NoLoss, 2, true);
    assert_eq!(faults(&verdict), Some(2));
    assert_eq!(fix(&verdict), ["min.insync.replicas=2"]);
}

#[test]
fn a_one_replica_offsets_topic_is_unavailable_with_one() {
    let setup = Setup { consumer: Some(""), ..CAREFUL };
    assert!(setup.verdict(Available, 1, false).holds());
    let broker = r#""offsets.topic.replication.factor" = 1"#;
    let verdict = Setup { broker, ..setup }.verdict(Available, 1, true);
    assert_eq!(faults(&verdict), Some(1));
    assert_eq!(fix(&verdict), ["offsets.topic.replication.factor=3"]);
}

#[test]
fn a_min_isr_of_every_replica_is_unavailable_with_one() {
    let topic = r#""min.insync.replicas" = 3"#;
    let verdict = Setup { topic, ..CAREFUL }.verdict(Available, 1, true);
    assert_eq!(
        (faults(&verdict), fix(&verdict)),
        (Some(1), vec!["min.insync.replicas=2".to_owned()])
    );
}

#[test]
fn retries_without_idempotence_duplicate_and_reorder_with_one() {
    let setup = Setup { producer: r#""enable.idempotence" = false"#, ..CAREFUL };
    for guarantee in [NoDuplicates, InOrder] {
        let verdict = setup.verdict(guarantee, 1, true);
        assert_eq!(faults(&verdict), Some(1));
        assert_eq!(fix(&verdict), ["enable.idempotence=true"]);
    }
}

#[test]
fn librdkafkas_auto_commit_skips_with_one_and_javas_does_not() {
    let consumer = Some("client = 'librdkafka'");
    let verdict = Setup { consumer, ..CAREFUL }.verdict(NoSkips, 1, true);
    assert_eq!(faults(&verdict), Some(1));
    assert_eq!(fix(&verdict), ["enable.auto.offset.store=false"]);
    assert!(verdict.fix.unwrap().price.contains("must then store each offset"));
    assert!(Setup { consumer: Some(""), ..CAREFUL }.verdict(NoSkips, 1, false).holds());
}

#[test]
fn where_no_setting_helps_the_application_is_told_what_to_do() {
    for (lines, guarantee, advice) in [
        ("commit = 'sync'", NoReprocessing, "make its handler idempotent"),
        ("commit = 'sync'\nthreads = 4", NoSkips, "process records on the polling thread"),
    ] {
        let verdict = Setup { consumer: Some(lines), ..CAREFUL }.verdict(guarantee, 1, true);
        assert_eq!((faults(&verdict), &verdict.fix), (Some(1), &None));
        assert!(verdict.advice.as_ref().is_some_and(|it| it.contains(advice)), "{verdict:?}");
    }
}

#[test]
fn an_unclean_election_loses_with_two_faults_that_destroy_nothing() {
    let topic = r#""min.insync.replicas" = 2, "unclean.leader.election.enable" = true"#;
    let options = Options { destructive: 0, guarantees: vec![NoLoss], ..Options::default() };
    let verdict = run(&Setup { topic, ..CAREFUL }.scenario(), options).verdicts.remove(0);
    assert_eq!(faults(&verdict), Some(2));
    assert_eq!(fix(&verdict), ["unclean.leader.election.enable=false"]);
}

#[test]
fn duplicates_are_cured_by_idempotence_and_what_it_needs() {
    let producer =
        "acks = 1, retries = 10, message.timeout.ms = 30000, max.in.flight = 100, linger.ms = 50";
    let setup = Setup { producer, producer_lines: "client = 'librdkafka'", topic: "", ..CAREFUL };
    let expected =
        ["acks=all", "max.in.flight.requests.per.connection=5", "enable.idempotence=true"];
    assert_eq!(fix(&setup.verdict(NoDuplicates, 1, true)), expected);
}

#[test]
fn a_release_that_has_eligible_leader_replicas_needs_only_the_feature() {
    let mut scenario = CAREFUL.scenario();
    scenario.cluster.eligible_leader_replicas = Some(false);
    let verdict = verdict(&scenario, NoLoss, 2, true);
    assert_eq!(fix(&verdict), ["eligible_leader_replicas=true"]);
    assert!(!verdict.fix.unwrap().settings[0].is_setting);
}

#[test]
fn a_single_broker_is_first_made_to_work_as_it_is() {
    let broker = "offsets.topic.replication.factor = 3";
    let mut scenario = Setup { broker, topic: "", consumer: Some(""), ..CAREFUL }.scenario();
    (scenario.cluster.brokers, scenario.topics[0].replication_factor) = (1, Some(1));
    let verdict = verdict(&scenario, Available, 1, true);
    assert_eq!(fix(&verdict), ["offsets.topic.replication.factor=1"]);
    assert!(verdict.advice.unwrap().contains("three brokers"));
    let fix = verdict.fix.unwrap();
    assert_eq!((fix.faults, fix.available), (0, [Some(false); 2]));
}
