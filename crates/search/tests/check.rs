//! What the search finds, unaided, in well-known configurations.

use std::rc::Rc;

use highwater_audit::{Report, expect};
use highwater_replay::Run;
use highwater_scenario::Scenario;
use highwater_search::Guarantee::{self, *};
use highwater_search::{Check, Options, Outcome, Verdict, check};

/// Three brokers, and a topic with three replicas. Each part is the inside of a `config` table.
#[derive(Clone, Copy)]
struct Setup {
    kafka: &'static str,
    broker: &'static str,
    topic: &'static str,
    producer: &'static str,
    /// Lines of a consumer's table.
    consumer: Option<&'static str>,
}

const CAREFUL: Setup = Setup {
    kafka: "4.3",
    broker: "",
    topic: r#""min.insync.replicas" = 2"#,
    producer: r#"acks = "all""#,
    consumer: None,
};

impl Setup {
    fn scenario(self) -> Scenario {
        let Self { kafka, broker, topic, producer, .. } = self;
        let consumer = self.consumer.map_or(String::new(), |lines| {
            let config = r#"{ "group.id" = "billing", "auto.offset.reset" = "earliest" }"#;
            format!(
                "[[consumers]]\nname = 'billing-1'\ntopic = 'orders'\nconfig = {config}\n{lines}"
            )
        });
        let text = format!(
            "version = 1\nkafka = '{kafka}'\n[cluster]\nbrokers = 3\nconfig = {{ {broker} }}\n\
             [[topics]]\nname = 'orders'\nreplication_factor = 3\nconfig = {{ {topic} }}\n\
             [[producers]]\nname = 'checkout'\ntopic = 'orders'\nconfig = {{ {producer} }}\n{consumer}"
        );
        Scenario::parse(&text).unwrap()
    }

    /// Also replays the counterexample from its text, and its fix.
    fn verdict(self, guarantee: &'static [Guarantee; 1], faults: u8, fixes: bool) -> Verdict {
        let options =
            Options { faults, fixes, guarantees: guarantee.to_vec(), ..Options::default() };
        let verdict = run(&self.scenario(), options).verdicts.remove(0);
        if let Some(counterexample) = verdict.counterexample() {
            let scenario = Scenario::parse(&counterexample.scenario.to_toml()).unwrap();
            assert!(shows_harm(&scenario, &scenario), "{}", scenario.to_toml());
            assert!(verdict.fix.iter().all(|fix| !shows_harm(&fix.scenario, &scenario)));
        }
        verdict
    }
}

fn run(scenario: &Scenario, options: Options) -> Check {
    check(scenario, options, &mut |_| {})
}

fn report(scenario: &Scenario) -> Report {
    Run::complete(Rc::new(scenario.plan().unwrap())).unwrap().report()
}

fn shows_harm(scenario: &Scenario, counterexample: &Scenario) -> bool {
    assert!(!counterexample.expect.is_empty());
    expect::check(&scenario.plan().unwrap(), &report(scenario), &counterexample.expect).is_empty()
}

fn faults(verdict: &Verdict) -> Option<usize> {
    verdict.counterexample().map(|counterexample| counterexample.faults())
}

fn fix(verdict: &Verdict) -> Vec<String> {
    let settings = verdict.fix.iter().flat_map(|fix| &fix.settings);
    settings.map(|setting| format!("{}={}", setting.key, setting.value)).collect()
}

#[test]
fn acks_1_loses_with_one_fault_and_the_fix_has_a_price() {
    let verdict = Setup { producer: "acks = 1", ..CAREFUL }.verdict(&[NoLoss], 1, true);
    assert_eq!((faults(&verdict), fix(&verdict)), (Some(1), vec!["acks=all".to_owned()]));
    let [before, after] = verdict.fix.unwrap().calm.map(Option::unwrap);
    assert!(after.ack_median > before.ack_median);
}

#[test]
fn acks_all_with_min_isr_1_loses_with_two() {
    let verdict = Setup { topic: "", ..CAREFUL }.verdict(&[NoLoss], 2, true);
    assert_eq!(faults(&verdict), Some(2));
    assert_eq!(fix(&verdict), ["min.insync.replicas=2"]);
}

#[test]
fn nothing_can_be_removed_from_a_counterexample() {
    let verdict = Setup { topic: "", ..CAREFUL }.verdict(&[NoLoss], 3, false);
    let scenario = verdict.counterexample().unwrap().scenario.clone();
    assert_eq!(scenario.events.len(), 2);
    for index in 0..2 {
        let mut smaller = scenario.clone();
        smaller.events.remove(index);
        assert_eq!(report(&smaller).lost, 0);
    }
}

#[test]
fn the_last_replica_standing_loses_on_3_9_with_at_most_three() {
    let verdict = Setup { kafka: "3.9", ..CAREFUL }.verdict(&[NoLoss], 3, false);
    assert!(matches!(faults(&verdict), Some(2..=3)), "{verdict:?}");
}

#[test]
fn the_same_settings_hold_on_4_3_with_two() {
    let verdict = CAREFUL.verdict(&[NoLoss], 2, false);
    assert!(verdict.holds(), "{verdict:?}");
    assert!(verdict.sentence.starts_with("None found in "));
    assert!(verdict.sentence.ends_with(" runs with up to 2 faults."));
}

#[test]
fn without_destructive_faults_min_isr_1_holds() {
    let options = Options { destructive: 0, guarantees: vec![NoLoss], ..Options::default() };
    assert!(run(&Setup { topic: "", ..CAREFUL }.scenario(), options).verdicts[0].holds());
}

#[test]
fn a_one_replica_offsets_topic_is_unavailable_with_one() {
    let setup = Setup { consumer: Some(""), ..CAREFUL };
    assert!(setup.verdict(&[Available], 1, false).holds());
    let broker = r#""offsets.topic.replication.factor" = 1"#;
    let verdict = Setup { broker, ..setup }.verdict(&[Available], 1, true);
    assert_eq!(faults(&verdict), Some(1));
    assert_eq!(fix(&verdict), ["offsets.topic.replication.factor=3"]);
}

#[test]
fn a_min_isr_of_every_replica_is_unavailable_with_one() {
    let topic = r#""min.insync.replicas" = 3"#;
    let verdict = Setup { topic, ..CAREFUL }.verdict(&[Available], 1, true);
    assert_eq!(
        (faults(&verdict), fix(&verdict)),
        (Some(1), vec!["min.insync.replicas=2".to_owned()])
    );
}

#[test]
fn retries_without_idempotence_duplicate_and_reorder_with_one() {
    let setup = Setup { producer: r#""enable.idempotence" = false"#, ..CAREFUL };
    for guarantee in [&[NoDuplicates], &[InOrder]] {
        let verdict = setup.verdict(guarantee, 1, true);
        assert_eq!(faults(&verdict), Some(1));
        assert_eq!(fix(&verdict), ["enable.idempotence=true"]);
    }
}

#[test]
fn librdkafkas_auto_commit_skips_with_one_and_javas_does_not() {
    let consumer = Some("client = 'librdkafka'");
    let verdict = Setup { consumer, ..CAREFUL }.verdict(&[NoSkips], 1, true);
    assert_eq!(faults(&verdict), Some(1));
    assert_eq!(fix(&verdict), ["enable.auto.offset.store=false"]);
    assert!(verdict.fix.unwrap().price.contains("must then store each offset"));
    assert!(Setup { consumer: Some(""), ..CAREFUL }.verdict(&[NoSkips], 1, false).holds());
}

#[test]
fn where_no_setting_helps_the_application_is_told_what_to_do() {
    for (lines, guarantee, advice) in [
        ("commit = 'sync'", &[NoReprocessing], "make its handler idempotent"),
        ("commit = 'before'", &[NoSkips], "commit by itself, after processing"),
    ] {
        let verdict = Setup { consumer: Some(lines), ..CAREFUL }.verdict(guarantee, 1, true);
        assert_eq!((faults(&verdict), &verdict.fix), (Some(1), &None));
        assert!(verdict.advice.as_ref().is_some_and(|it| it.contains(advice)), "{verdict:?}");
    }
}

#[test]
fn faults_outlast_the_configurations_own_timers() {
    let broker = r#""replica.lag.time.max.ms" = 200000"#;
    let verdict = Setup { broker, topic: "", ..CAREFUL }.verdict(&[NoLoss], 2, false);
    assert_eq!(faults(&verdict), Some(2));

    let broker = r#""log.retention.check.interval.ms" = 10000"#;
    let topic = r#""min.insync.replicas" = 2, "retention.ms" = 400000, "segment.ms" = 30000"#;
    let verdict =
        Setup { broker, topic, consumer: Some(""), ..CAREFUL }.verdict(&[NoSkips], 1, false);
    assert!(verdict.sentence.contains("Retention deleted"), "{verdict:?}");
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let scenario = Setup { producer: "acks = 1", ..CAREFUL }.scenario();
    let with = |threads| run(&scenario, Options { faults: 1, threads, ..Options::default() });
    assert_eq!(with(1), with(3));
}

#[test]
fn a_large_cluster_is_scaled_down_and_says_so() {
    let mut scenario = Setup { producer: "acks = 1", ..CAREFUL }.scenario();
    (scenario.cluster.brokers, scenario.topics[0].partitions) = (30, Some(500));
    let check =
        run(&scenario, Options { fixes: false, guarantees: vec![NoLoss], ..Options::default() });
    assert_eq!(check.verdicts[0].counterexample().unwrap().scenario.cluster.brokers, 3);
    let notes = check.notes.join(" ");
    assert!(notes.contains("from 30 brokers to 3") && notes.contains("1 partition"), "{notes}");
}

#[test]
fn settings_under_which_nothing_works_are_called_out() {
    let setup = Setup { kafka: "3.5", topic: r#""min.insync.replicas" = 4"#, ..CAREFUL };
    let check = run(&setup.scenario(), Options { faults: 0, ..Options::default() });
    assert_eq!(faults(&check.verdicts[5]), Some(0));
    assert!(check.notes.iter().any(|note| note.contains("only because nothing happens")));
    assert!(!check.in_service && check.verdicts[0].sentence.contains("do not work"));
}

#[test]
fn a_slow_handler_is_caught_at_work_or_else_refused() {
    let slow = Setup { consumer: Some("commit = 'before'\nprocessing = '20s'"), ..CAREFUL };
    assert_eq!(faults(&slow.verdict(&[NoSkips], 1, false)), Some(1));
    let notes = run(&slow.scenario(), Options { faults: 0, ..Options::default() }).notes;
    assert!(notes.iter().any(|note| note.contains("max.poll.records")), "{notes:?}");

    let slower = Setup { consumer: Some("processing = '30m'"), ..CAREFUL }.scenario();
    let verdict = run(&slower, Options::default()).verdicts.remove(0);
    assert_eq!(verdict.outcome, Outcome::NotJudged);
    assert!(verdict.sentence.contains("shorter processing time"), "{verdict:?}");
}

#[test]
fn an_unclean_election_loses_with_two_faults_that_destroy_nothing() {
    let topic = r#""min.insync.replicas" = 2, "unclean.leader.election.enable" = true"#;
    let options = Options { destructive: 0, guarantees: vec![NoLoss], ..Options::default() };
    let verdict = run(&Setup { topic, ..CAREFUL }.scenario(), options).verdicts.remove(0);
    assert_eq!(faults(&verdict), Some(2));
    assert_eq!(fix(&verdict), ["unclean.leader.election.enable=false"]);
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

#[test]
fn records_sent_by_hand_do_not_change_a_check() {
    let plain = Setup { producer: "acks = 1", ..CAREFUL }.scenario();
    let send = "[[events]]\nat = '1s'\ndo = 'send'\ntarget = 'producer:checkout'\nkey = 'a'";
    let mut by_hand = Scenario::parse(&format!("{}{send}", plain.to_toml())).unwrap();
    by_hand.producers[0].count = Some(0);
    let guarantees = vec![NoLoss, Available];
    let options = Options { faults: 1, fixes: false, guarantees, ..Options::default() };
    let [plain, by_hand] = [plain, by_hand].map(|scenario| run(&scenario, options.clone()));
    assert!(by_hand.in_service && !by_hand.verdicts[0].holds());
    assert_eq!(by_hand.verdicts, plain.verdicts);
}
