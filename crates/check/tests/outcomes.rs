//! When a check may say "none found", and what it says when it may not.

mod support;

use highwater_check::{Report, System, name};
use highwater_scenario::Scenario;
use highwater_search::Guarantee::{self, *};
use highwater_search::Options;

const BROKER: (&str, &str) =
    ("server.properties", "node.id=1\ndefault.replication.factor=3\nmin.insync.replicas=2\n");

fn options(guarantees: &[Guarantee]) -> Options {
    Options { faults: 1, fixes: false, guarantees: guarantees.to_vec(), ..Options::default() }
}

fn check(files: &[(&str, &str)], choices: &[(&str, &str)], guarantees: &[Guarantee]) -> Report {
    support::run(&support::files(files, choices), &options(guarantees))
}

fn scenario(text: &str) -> System {
    let scenario = Box::new(Scenario::parse(text).unwrap());
    System::Scenario { file: "ours.toml".into(), text: text.into(), scenario }
}

/// Each flow as its application, its topic and its outcomes.
fn table(report: &Report) -> Vec<String> {
    let row = |flow: &highwater_check::FlowReport| {
        let outcomes: Vec<_> = flow.verdicts.iter().map(|it| name(&it.outcome)).collect();
        format!(
            "{} {} {}",
            flow.application.as_deref().unwrap_or("-"),
            flow.topic,
            outcomes.join(" ")
        )
    };
    report.flows.iter().map(row).collect()
}

#[test]
fn each_application_answers_for_what_it_does() {
    let files = [
        BROKER,
        ("till/producer.properties", "acks=1"),
        ("stock/producer.properties", "acks=all"),
        ("audit/consumer.properties", "group.id=audit\nauto.offset.reset=earliest"),
    ];
    let report = check(&files, &[], &[NoLoss, NoReprocessing]);
    let expected = [
        "till events broken not_applicable",
        "stock events none_found not_applicable",
        "audit events not_applicable broken",
    ];
    assert_eq!(table(&report), expected);
    assert_eq!(report.headline().0, "Application till can lose acknowledged records.");
}

#[test]
fn two_producers_of_one_application_are_both_judged() {
    let files = [
        BROKER,
        ("src/main/resources/metrics.properties", "acks=1"),
        ("src/main/resources/orders.properties", "acks=all"),
    ];
    assert_eq!(table(&check(&files, &[], &[NoLoss])), ["application events broken"]);
}

#[test]
fn an_unreadable_value_is_tried_each_way_until_the_user_gives_it() {
    let files = [BROKER, ("producer.properties", "acks=${ACKS}")];
    let report = check(&files, &[], &[NoLoss]);
    assert_eq!(table(&report), ["application events not_judged"]);
    let finding = &report.findings[0];
    assert_eq!(finding.questions[0].name, "producer.acks");
    assert!(finding.verdict.sentence.contains("producer.properties:1"));
    for (acks, outcome) in [("all", "none_found"), ("1", "broken")] {
        let answered = check(&files, &[("producer.acks", acks)], &[NoLoss]);
        assert_eq!(table(&answered), [format!("application events {outcome}")]);
    }
}

#[test]
fn an_unreadable_value_that_decides_nothing_leaves_the_verdict() {
    for (acks, outcome) in [("all", "none_found"), ("1", "broken")] {
        let producer = format!("acks={acks}\nretry.backoff.ms=${{PAUSE}}");
        let report = check(&[BROKER, ("producer.properties", &producer)], &[], &[NoLoss]);
        assert_eq!(table(&report), [format!("application events {outcome}")]);
        assert!(report.flows[0].verdicts[0].sentence.contains("each value tried"));
    }
}

#[test]
fn too_many_unreadable_values_are_not_judged() {
    let producer = "acks=all\nlinger.ms=${A}\nbatch.size=${B}\nretry.backoff.ms=${C}";
    let report = check(&[BROKER, ("producer.properties", producer)], &[], &[NoLoss]);
    assert_eq!(table(&report), ["application events not_judged"]);
    assert!(report.findings[0].verdict.sentence.contains("combinations"));
}

#[test]
fn a_library_that_is_not_modelled_is_never_cleared() {
    let code = |acks| {
        format!(
            "from pykafka import KafkaClient\nproducer = topic.get_producer(required_acks={acks})\n"
        )
    };
    let outcomes =
        |acks| table(&check(&[BROKER, ("main.py", &code(acks))], &[], &[NoLoss, NoDuplicates]));
    assert_eq!(outcomes("-1"), ["application any-topic not_judged not_judged"]);
    assert_eq!(outcomes("1"), ["application any-topic broken not_judged"]);
}

#[test]
fn a_topic_that_cannot_be_created_does_not_stop_the_others() {
    let topic = |name, replicas| {
        format!(
            "kind: KafkaTopic\nmetadata: {{name: {name}}}\nspec: {{partitions: 1, replicas: {replicas}}}\n---\n"
        )
    };
    let topics = topic("wide", 4) + &topic("usual", 3);
    let report = check(&[BROKER, ("topics.yaml", &topics)], &[("brokers", "3")], &[NoLoss]);
    assert_eq!(table(&report), ["- usual none_found", "- wide not_judged"]);
    assert!(!report.in_service);
    assert!(
        report.findings[0]
            .verdict
            .sentence
            .starts_with("topics.yaml:3: replicas: Kafka cannot create")
    );
}

fn topics(count: usize) -> String {
    let names: Vec<String> = (0..count).map(|index| format!("t{index}")).collect();
    let topic = |name| {
        format!(
            "[[topics]]\nname = '{name}'\nreplication_factor = 3\nconfig = {{ 'min.insync.replicas' = 2 }}\n"
        )
    };
    let clients = format!(
        "[[producers]]\nname = 'p'\ntopic = 't0'\n[[consumers]]\nname = 'c'\ntopics = {names:?}\nconfig = {{ 'group.id' = 'g', 'auto.offset.reset' = 'earliest' }}\n"
    );
    names.iter().map(topic).collect::<String>() + &clients
}

#[test]
fn equal_flows_are_searched_once() {
    let [one, thirty] =
        [1, 30].map(|count| support::run(&scenario(&topics(count)), &options(&[NoLoss, NoSkips])));
    assert_eq!((one.flows.len(), thirty.flows.len()), (2, 60));
    assert_eq!(Vec::from_iter(thirty.verdicts().map(|it| it.holds())), [true, true]);
    assert!(thirty.runs <= one.runs * 2, "{} against {}", thirty.runs, one.runs);
}

#[test]
fn one_weak_topic_among_many_is_found_and_mended_in_the_scenarios_file() {
    let weak = "[[topics]]\nname = 'weak' # Ours.\nreplication_factor = 1\nconfig = { 'min.insync.replicas' = 2 }\n";
    let system = scenario(&(topics(3) + weak));
    let report = support::run(&system, &Options { fixes: true, ..options(&[NoLoss]) });
    let broken: Vec<String> =
        table(&report).into_iter().filter(|row| row.ends_with("broken")).collect();
    assert_eq!(broken, ["- weak broken"]);
    let finding = &report.findings[0];
    assert!(finding.diffs[0].text.contains("-replication_factor = 1\n+replication_factor = 3"));
    assert_eq!(finding.after.as_ref().map(name), Some("none_found"));
}

#[test]
fn a_scenarios_setting_that_is_not_modelled_is_a_doubt_too() {
    let own = topics(1).replace(
        "topic = 't0'",
        "topic = 't0'\nconfig = { 'partitioner.class' = 'com.example.Ours' }",
    );
    let report = support::run(&scenario(&own), &options(&[NoLoss, InOrder]));
    assert_eq!(table(&report)[0], "p t0 none_found not_judged");
}

fn compose(image: &str, scale: u8, more: &str) -> String {
    format!(
        "services:\n  k:\n    image: {image}\n    scale: {scale}\n    environment:\n      KAFKA_PROCESS_ROLES: broker,controller\n      KAFKA_DEFAULT_REPLICATION_FACTOR: {scale}\n      KAFKA_MIN_INSYNC_REPLICAS: 2\n      {more}\n"
    )
}

#[test]
fn an_unknown_image_is_not_cleared_until_the_user_vouches_for_it() {
    let file = [("compose.yml", &*compose("ours/bus:7", 3, ""))];
    assert_eq!(table(&check(&file, &[], &[NoLoss])), ["- events not_judged"]);
    assert_eq!(table(&check(&file, &[("image", "plain")], &[NoLoss])), ["- events none_found"]);
}

#[test]
fn a_quorum_of_two_is_not_called_available() {
    let outcome = |voters| {
        let text =
            compose("apache/kafka:4.3.0", 3, &format!("KAFKA_CONTROLLER_QUORUM_VOTERS: {voters}"));
        table(&check(&[("compose.yml", &text)], &[], &[Available]))
    };
    assert_eq!(outcome("1@a:1,2@b:1"), ["- events broken"]);
    assert_eq!(outcome("1@a:1,2@b:1,3@c:1"), ["- events none_found"]);
}

#[test]
fn an_unreadable_size_of_the_offsets_topic_is_not_blamed_on_its_default() {
    let text = compose("apache/kafka:4.3.0", 1, "KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: ${WIDTH}");
    let report = check(&[("compose.yml", &text)], &[], &[NoDuplicates]);
    assert!(report.in_service);
    assert_eq!(report.findings[0].questions[0].name, "broker.offsets.topic.replication.factor");
}

#[test]
fn one_change_that_cures_two_guarantees_is_one_finding() {
    let system = support::files(
        &[BROKER, ("producer.properties", "acks=all\nenable.idempotence=false")],
        &[],
    );
    let report =
        support::run(&system, &Options { fixes: true, ..options(&[NoDuplicates, InOrder]) });
    let guarantees: Vec<Vec<_>> =
        report.findings.iter().map(|it| it.guarantees().collect()).collect();
    assert_eq!(guarantees, [[NoDuplicates, InOrder]]);
}

#[test]
fn librdkafkas_order_is_cleared_only_with_idempotence() {
    // With no fault nothing is retried, so that search finds nothing.
    for (idempotent, faults, outcome) in
        [(false, 0, "not_judged"), (false, 1, "broken"), (true, 1, "none_found")]
    {
        let text =
            format!(r#"{{"queue.buffering.max.ms": 5, "enable.idempotence": {idempotent}}}"#);
        let files = support::files(&[BROKER, ("producer.json", &text)], &[]);
        let report = support::run(&files, &Options { faults, ..options(&[InOrder]) });
        assert_eq!(table(&report), [format!("application events {outcome}")]);
    }
}

#[test]
fn a_finding_names_only_those_that_it_is_true_of_in_any_order_of_files() {
    let writer = ("till/producer.properties", "acks=1");
    let reader = ("audit/consumer.properties", "group.id=audit\nauto.offset.reset=earliest");
    for files in [[BROKER, writer, reader], [reader, writer, BROKER]] {
        let options = Options { fixes: true, ..options(&[NoLoss, InOrder]) };
        let report = support::run(&support::files(&files, &[]), &options);
        let titles: Vec<_> = report.findings.iter().map(|it| it.title(&report)).collect();
        assert_eq!(titles, ["Application till can lose acknowledged records"]);
    }
}

#[test]
fn a_brokers_setting_in_what_may_be_a_list_is_not_dropped() {
    let text = "group.id=billing\noffsets.topic.replication.factor=1";
    let outcome = |name| table(&check(&[(name, text)], &[], &[Available])).remove(0);
    assert!(outcome("pasted text").ends_with("not_judged"));
    assert!(outcome("app.properties").ends_with("none_found"));
}

#[test]
fn a_scenarios_fix_does_not_repeat_the_secret_beside_it() {
    let config = "topic = 't0'\nconfig = { acks = 1, 'ssl.key.password' = 'swordfish' }";
    let system = scenario(&topics(1).replace("topic = 't0'", config));
    let report = support::run(&system, &Options { fixes: true, ..options(&[NoLoss]) });
    assert!(!format!("{report:?}").contains("swordfish"));
    assert_eq!(report.findings[0].steps, ["Set acks=all for producer p."]);
    assert_eq!(report.findings[0].after.as_ref().map(name), Some("none_found"));
}

#[test]
fn a_check_says_what_it_leaves_out_of_a_scenario_and_what_it_adds() {
    let text = topics(2) + "[[events]]\nat = '1s'\ndo = 'crash'\ntarget = 'broker:1'\n";
    let notes = support::run(&scenario(&text), &options(&[Available])).notes.concat();
    assert!(notes.contains("events are left out") && notes.contains("no writer"), "{notes}");
}

const PIPELINE: &str = "[cluster]\nconfig = { 'default.replication.factor' = 3, 'min.insync.replicas' = 2 }\n\
    [[producers]]\nname = 'till'\ntopic = 'orders'\n\
    [[consumers]]\nname = 'mail'\ntopic = 'invoices'\nconfig = { 'group.id' = 'mail', 'auto.offset.reset' = 'earliest' }\n\
    [[consumers]]\nname = 'billing'\ntopic = 'orders'\nconfig = { 'group.id' = 'billing', 'auto.offset.reset' = 'earliest' }\n";

#[test]
fn exactly_once_is_not_applicable_only_beside_a_pipeline() {
    let outcomes = |more: &str| {
        let report =
            support::run(&scenario(&format!("{PIPELINE}{more}")), &options(&[ExactlyOnce]));
        (table(&report), report.findings.len())
    };
    let (rows, findings) = outcomes("");
    assert!(findings == 0 && rows.iter().all(|it| it.ends_with("not_judged")), "{rows:?}");
    let expected =
        ["till orders not_applicable", "billing orders broken", "mail invoices not_applicable"];
    assert_eq!(outcomes("output = 'invoices'"), (expected.map(String::from).to_vec(), 1));
}

#[test]
fn a_fix_reaches_a_pipelines_output_and_replaces_a_setting_under_its_java_name() {
    let text = format!(
        "{PIPELINE}client = 'sarama'\noutput = 'invoices'\noutput_config = {{ acks = 1 }}\n"
    );
    let report = support::run(&scenario(&text), &Options { fixes: true, ..options(&[NoLoss]) });
    let finding = &report.findings[0];
    let added = finding.diffs[0].text.lines().find(|it| it.starts_with("+output_config")).unwrap();
    assert!(added.contains("WaitForAll") && !added.contains("acks"), "{added}");
    assert_eq!(finding.after.as_ref().map(name), Some("none_found"));
}

#[test]
fn a_queue_is_the_worst_for_any_value_tried_and_only_of_the_applications_own_producer() {
    let writer = ("till/producer.properties", "delivery.timeout.ms=60000\nacks=${ACKS}");
    let reader = ("audit/consumer.properties", "group.id=audit");
    let report = check(&[BROKER, writer, reader], &[], &[]);
    let sizes: Vec<_> = report.flows.iter().map(|it| it.queues.len()).collect();
    assert_eq!(sizes, [1, 0]);
    let healthy = |report: &Report| report.flows[0].queues[0].queue.as_ref().unwrap().healthy;
    let with = |acks| healthy(&check(&[BROKER, writer], &[("producer.acks", acks)], &[]));
    assert!(with("0") < with("all") && with("all") == healthy(&report));
}
