//! What `highwater.toml` says, and which findings then count.

use highwater_check::{Baseline, Gate, Report, Status, System, Waiver, check};
use highwater_import::Input;
use highwater_search::{Guarantee, Options};

const CLUSTER: &str = "\
apiVersion: kafka.strimzi.io/v1
kind: Kafka
metadata: {name: prod}
spec:
  kafka:
    version: 4.3.0
    replicas: 3
    config:
      default.replication.factor: 3
      offsets.topic.replication.factor: 3
      min.insync.replicas: 2
";

fn topic(name: &str, config: &str) -> String {
    format!(
        "---\napiVersion: kafka.strimzi.io/v1\nkind: KafkaTopic\nmetadata:\n  name: {name}\n  \
         labels: {{strimzi.io/cluster: prod}}\nspec:\n  partitions: 1\n  replicas: 3\n{config}"
    )
}

fn service(name: &str, topic: &str, acks: &str) -> (String, String) {
    let text = format!(
        "spring:\n  application:\n    name: {name}\n  kafka:\n    template:\n      \
         default-topic: {topic}\n    producer:\n      acks: {acks}\n"
    );
    (format!("services/{name}/src/main/resources/application.yml"), text)
}

fn repository(services: &[(&str, &str, &str)]) -> Vec<(String, String)> {
    let topics = services.iter().map(|it| topic(it.1, "")).collect();
    let cluster =
        [("kafka/cluster.yaml".into(), CLUSTER.into()), ("kafka/topics.yaml".into(), topics)];
    cluster.into_iter().chain(services.iter().map(|it| service(it.0, it.1, it.2))).collect()
}

fn gate(text: &str) -> Gate {
    Gate::parse(Gate::FILE, format!("faults = 1\n{text}").as_bytes()).unwrap()
}

fn run(files: &[(String, String)], gate: &Gate) -> Report {
    let inputs = files.iter().map(|(name, text)| Input::new(name, text.clone().into()));
    let system = System::of_repository(inputs.collect(), gate).unwrap();
    let guarantees = vec![Guarantee::NoLoss];
    check(&system, &Options { guarantees, threads: 2, ..gate.options() }, gate, &mut |_| {})
}

fn failing(report: &Report) -> Vec<String> {
    let findings = report.findings.iter().filter(|it| it.fails_gate());
    findings.map(|it| it.title(report)).collect()
}

#[test]
fn an_assumption_clears_nothing_that_the_files_own_value_would_fail() {
    const ASSUMED: &str = "[applications.till]\nproducer.acks = 'all'\n";
    let report = |acks, text: &str| run(&repository(&[("till", "orders", acks)]), &gate(text));
    let status = |acks, text: &str| report(acks, text).gate_result().status;
    assert_eq!([status("all", ASSUMED), status("${ACKS}", ASSUMED)], [Status::Passes; 2]);
    assert_eq!(status("all", &ASSUMED.replace("'all'", "'0'")), Status::NotJudged);

    let regressed = report("0", ASSUMED);
    assert_eq!(regressed.gate_result().status, Status::NotJudged);
    let finding = &regressed.findings[0];
    assert!(
        finding.verdict.sentence.contains("application.yml:8 disagree"),
        "{}",
        finding.verdict.sentence
    );
    assert_eq!(finding.settle[0], "[override]");
    assert_eq!(status("0", &format!("{ASSUMED}{}", finding.settle.join("\n"))), Status::Passes);
}

#[test]
fn an_exception_passes_only_what_it_names_and_is_reported_when_stale() {
    let files = repository(&[("meter", "metrics.cpu", "1"), ("till", "orders", "1")]);
    let exception = |topic: &str| {
        format!("[[exceptions]]\ntopic = '{topic}'\nguarantee = 'no_loss'\nreason = 'Samples.'\n")
    };
    let report = run(&files, &gate(&(exception("metrics.*") + &exception("gone"))));
    assert_eq!(failing(&report), ["Application till can lose acknowledged records"]);
    assert_eq!(report.findings[1].waiver, Some(Waiver::Exception("Samples.".into())));
    assert_eq!(report.gate_result().status, Status::Broken);
    assert!(!report.headline().0.contains("meter"), "{:?}", report.headline());
    let edited: Vec<_> = report.remedy.unwrap().edits.into_iter().map(|it| it.file).collect();
    assert_eq!(edited, [files[3].0.clone()]);
    let stale: Vec<_> = report.stale.iter().map(|it| it.at.to_string()).collect();
    assert_eq!(stale, ["highwater.toml:6"]);

    let report = run(&repository(&[("meter", "metrics.cpu", "1")]), &gate(&exception("metrics.*")));
    assert_eq!(report.gate_result().status, Status::Passes);
    assert!(!report.verdicts().next().unwrap().holds(), "the verdict itself stands");
    assert!(!report.headline().0.starts_with("We found no"), "{:?}", report.headline());

    let report =
        run(&repository(&[("meter", "metrics.cpu", "all")]), &gate(&exception("metrics.*")));
    assert!(report.stale[0].message.contains("nothing that it names breaks"));
}

#[test]
fn a_baseline_outlives_edits_and_hides_no_new_flow_or_cause() {
    let mut files = repository(&[("till", "orders", "1")]);
    let saved = Baseline::of(&run(&files, &gate(""))).to_toml();
    let mut gate = gate("baseline = 'known.toml'");
    gate.baseline = Baseline::parse(saved.as_bytes()).unwrap();
    files[2].1.insert_str(0, "# Every line has moved.\n");
    let report = run(&files, &gate);
    assert_eq!((report.gate_result().status, report.stale.len()), (Status::Passes, 0), "{saved}");
    assert_eq!(Baseline::of(&report).to_toml(), saved);

    let report = run(&repository(&[("till", "orders", "1"), ("stock", "moves", "1")]), &gate);
    assert_eq!(failing(&report), ["Application stock can lose acknowledged records"]);

    let worse = run(&repository(&[("till", "orders", "0")]), &gate);
    assert_eq!(worse.gate_result().status, Status::Broken, "{saved}");

    files[1].1 = topic(
        "orders",
        "  config: {min.insync.replicas: 1, unclean.leader.election.enable: true}\n",
    );
    let two_faults = Gate { faults: 2, ..gate.clone() };
    assert_eq!(run(&files, &two_faults).gate_result().status, Status::Broken);

    let report = run(&repository(&[("till", "orders", "all")]), &gate);
    assert_eq!(report.stale[0].at.file, "known.toml");
}

#[test]
fn only_a_failure_that_needs_nothing_but_an_upgrade_is_a_release_limit() {
    let status = |acks, gate: &str| {
        let mut files = repository(&[("till", "orders", acks)]);
        files[0].1 = CLUSTER.replace("4.3.0", "3.9.0");
        let report = run(&files, &Gate::parse(Gate::FILE, gate.as_bytes()).unwrap());
        (report.gate_result().status, report.findings[0].waiver.clone())
    };
    let accept = "accept = ['release-limits']";
    assert_eq!(status("all", accept), (Status::Passes, Some(Waiver::ReleaseLimit)));
    assert_eq!(status("all", ""), (Status::Broken, None));
    assert_eq!(status("1", accept), (Status::Broken, None));
}

#[test]
fn the_line_that_a_doubt_prints_settles_it() {
    let files = repository(&[("till", "orders", "${ACKS}")]);
    let report = run(&files, &gate(""));
    assert_eq!(report.gate_result().status, Status::NotJudged);
    let lines = report.findings[0].settle.join("\n");
    assert_ne!(run(&files, &gate(&lines)).gate_result().status, Status::NotJudged, "{lines}");
    let table = "[applications.till]\nproducer.acks = 'all'";
    assert_eq!(run(&files, &gate(table)).gate_result().status, Status::Passes);
}

#[test]
fn the_exception_that_a_doubt_prints_accepts_no_other_application_or_environment() {
    let in_doubt = |names: &[&str]| {
        let mut files = repository(&Vec::from_iter(names.iter().map(|it| (*it, *it, "all"))));
        files[2..]
            .iter_mut()
            .for_each(|it| it.1 += "      properties: {interceptor.classes: a.Audit}\n");
        files
    };
    let mut files = in_doubt(&["a", "b", "c", "d", "e"]);
    let report = run(&files, &gate(""));
    assert_eq!(report.gate_result().status, Status::NotJudged);
    let lines = report.findings[0].settle.join("\n").replace("reason = \"\"", "reason = 'Known.'");
    let gate = gate(&lines);
    let report = run(&files, &gate);
    assert_eq!((report.gate_result().status, report.stale.len()), (Status::Passes, 0), "{lines}");

    let report = run(&in_doubt(&["a", "b", "c", "d", "new"]), &gate);
    assert_eq!(failing(&report), ["Application new could not be judged for loss"], "{lines}");
    assert!(report.stale[0].message.contains("not needed for e."), "{:?}", report.stale);

    files.push(("staging/cluster.yaml".into(), files[0].1.replace("prod", "staging")));
    assert_ne!(run(&files, &gate).gate_result().status, Status::Passes, "{lines}");
}

#[test]
fn one_wrong_default_is_one_finding_and_one_row_however_many_topics_have_it() {
    let topics = (0..40).map(|it| topic(&format!("t{it}"), "")).collect();
    let cluster = format!("{CLUSTER}      unclean.leader.election.enable: true\n");
    let files = [("cluster.yaml".into(), cluster), ("topics.yaml".into(), topics)];
    let report = run(&files, &Gate::default());
    assert_eq!(failing(&report), ["40 topics can lose acknowledged records"]);
    let finding = &report.findings[0];
    assert_eq!(Vec::from_iter(finding.places.iter().map(ToString::to_string)), ["cluster.yaml:12"]);
    assert_eq!(finding.diffs[0].text.lines().filter(|it| it.starts_with("+ ")).count(), 1);
    assert_eq!(report.rows(&report.columns()).len(), 1);
}

#[test]
fn environments_are_judged_apart_and_share_a_finding_about_their_application() {
    let compose = "services:\n  kafka:\n    image: apache/kafka:4.3.0\n";
    let mut files = repository(&[("till", "orders", "all")]);
    files.push(("docker-compose.yml".into(), compose.into()));
    let report = run(&files, &gate(""));
    let holds =
        report.flows.iter().map(|it| (it.environment.is_development, it.verdicts[0].holds()));
    assert_eq!(Vec::from_iter(holds), [(false, true), (true, false)]);
    assert!(report.headline().0.starts_with("In docker-compose.yml, "), "{:?}", report.headline());
    let report = run(&files, &gate(&report.settle_development().unwrap()));
    assert_eq!(report.gate_result().status, Status::Passes);
    assert!(report.gate_result().sentence.contains("docker-compose.yml"));

    let mut files = repository(&[("till", "orders", "1")]);
    files.push(("staging/cluster.yaml".into(), CLUSTER.replace("prod", "staging")));
    let report = run(&files, &gate(""));
    assert_eq!((report.findings.len(), report.findings[0].flows.len()), (1, 2));
    assert_eq!(report.remedy.unwrap().diffs[0].text.matches("acks: all").count(), 1);
}

#[test]
fn a_file_that_cannot_be_read_stops_nothing_and_clears_nothing() {
    let mut files = repository(&[("till", "orders", "all")]);
    files.push(("kafka/more.yaml".into(), topic("refunds", "  config: {min.insync.replicas: [\n")));
    let report = run(&files, &gate(""));
    assert!(report.flows[0].verdicts[0].holds() && !report.verdicts().next().unwrap().holds());
    assert_eq!(report.gate_result().status, Status::NotJudged);
    let excluding = gate(&report.settle_unread().unwrap());
    assert!(
        excluding.excludes("kafka/more.yaml", false)
            && !excluding.excludes("kafka/topics.yaml", false)
    );
    let known = Gate { baseline: Baseline::of(&report), ..gate("") };
    assert_eq!(run(&files, &known).gate_result().status, Status::Passes);
}

#[test]
fn the_size_of_a_failure_is_measured_at_the_rate_that_is_given() {
    let mut report = run(&repository(&[("till", "orders", "1")]), &gate(""));
    assert_eq!(report.findings[0].size, None);
    let mut most_lost = |text: &str| {
        report.measure_sizes(&gate(text));
        let size = report.findings[0].size.clone().unwrap().replace(',', "");
        let after_verb = size.split_once(" lost ").unwrap().1.split([' ', '.']);
        after_verb.filter_map(|it| it.parse::<u64>().ok()).max().unwrap()
    };
    let slow = most_lost("[assume]\nrate = 100");
    let fast = most_lost("[assume]\nrate = 100\n[topics.orders]\nrate = 1000");
    assert!(slow > 30 && (slow * 8..slow * 12).contains(&fast), "{slow} and {fast}");
}

#[test]
fn a_mistake_in_the_file_is_named_with_its_line_and_remedy() {
    for (text, line, words) in [
        ("require = ['no_los']", 1, "Did you mean `no_loss`"),
        ("\nrequired = []", 2, "unknown field `required`"),
        ("[assume]\nrequire = ['all']", 2, "no assumption called `require`"),
        ("[assume]\nkafka = 3.10", 2, "quotes"),
        ("[assume]\nrate = '5k'", 2, "whole number"),
        ("[applications.till]\nlibary = 'java'", 2, "Did you mean library"),
        ("faults = 9", 1, "0 to 6"),
        ("max_outage = '30'", 1, "30"),
        ("paths = ['../other']", 1, "out of this folder"),
        ("exclude = [1]", 1, "not text"),
        ("exclude = ['a/{b']", 1, ".gitignore"),
        ("accept = 'all'", 1, "release-limits"),
        ("\n[[exceptions]]\ntopic = 'a'\nguarantee = 'no_loss'", 2, "no reason"),
        ("[[exceptions]]\nguarantee = 'no_loss'\nreason = 'x'", 1, "names nothing"),
        ("[[exceptions]]\ntopic = []\nguarantee = 'no_loss'\nreason = 'x'", 1, "empty list"),
        ("[[exceptions]]\ntopic = 'a'\nguarantee = []\nreason = 'x'", 3, "no guarantee"),
        ("[[exceptions]]\ntopic = 'a'\nguarantee = 'loss'\nreason = 'x'", 3, "no_loss"),
    ] {
        let error = Gate::parse(Gate::FILE, text.as_bytes()).unwrap_err();
        assert!(error.line == Some(line) && error.to_string().contains(words), "{text}: {error}");
    }
}

#[test]
fn the_manuals_gate_is_read_whole() {
    let manual = include_str!("../../../docs/gate.md");
    let blocks = manual.split("```toml\n").skip(1).map(|it| it.split("```").next().unwrap());
    let gates: Vec<Gate> =
        blocks.map(|it| Gate::parse(Gate::FILE, it.as_bytes()).unwrap()).collect();
    assert_eq!((gates[0].required.len(), gates[0].exceptions.len()), (3, 2));
}
