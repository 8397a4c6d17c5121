//! A file, with its own fix applied to it, passes a second check.

mod support;

use std::collections::BTreeMap;

use highwater_check::{Remedy, System};
use highwater_search::{Guarantee, Options};

const SAMPLES: &str = "../../tests/config-samples";

/// Every guarantee must hold: with the remedy, or as it is if there is none.
#[track_caller]
fn remedy(name: &str, system: &System) -> Option<Remedy> {
    // No setting keeps a consumer that crashes from reading a record again, or adds a zone.
    let guarantees = Guarantee::ALL
        .into_iter()
        .filter(|it| *it != Guarantee::NoReprocessing && !it.needs_zones());
    let options =
        Options { faults: 1, threads: 2, guarantees: guarantees.collect(), ..Options::default() };
    let report = support::run(system, &options);
    let flows =
        report.remedy.as_ref().map_or(&report.flows, |it| &it.after.as_ref().unwrap().flows);
    assert_eq!(flows.len(), report.flows.len(), "{name}");
    for verdict in flows.iter().flat_map(|flow| &flow.verdicts) {
        // Nor does one bring back a replica that is out of sync today.
        let is_degraded = verdict.sentence.contains("replicas in sync now");
        assert!(
            verdict.holds() || is_degraded || verdict.lacks_premise(),
            "{name}: {}",
            verdict.sentence
        );
    }
    for finding in &report.findings {
        let checked = flows[finding.flows[0]].verdict(finding.verdict.guarantee);
        assert!(checked.is_some(), "{name} has no fix: {}", finding.verdict.sentence);
    }
    report.remedy
}

/// Without the two lines that name the file.
fn hunks(remedy: &Remedy) -> String {
    remedy.diffs.iter().flat_map(|diff| diff.text.split_inclusive('\n').skip(2)).collect()
}

#[test]
fn every_sample_passes_with_its_fix() {
    let mut remedies = BTreeMap::new();
    for file in std::fs::read_dir(SAMPLES).unwrap() {
        let name = file.unwrap().file_name().into_string().unwrap();
        if !["expected.json", "shop"].contains(&name.as_str()) && !name.starts_with('.') {
            let system = support::read([format!("{SAMPLES}/{name}")], &[]);
            remedies.extend(remedy(&name, &system).map(|remedy| (name, remedy)));
        }
    }
    for (name, wanted) in [
        (
            "compose-confluent.yml",
            "@@ -6 +6 @@\n-  KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1\n+  KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 3\n",
        ),
        (
            "consumer.properties",
            "@@ -6 +6 @@\n-auto.offset.reset=latest \r\n+auto.offset.reset=earliest \r\n",
        ),
        (
            "msk.tf",
            "@@ -7 +7 @@\n-default.replication.factor = 2\n+default.replication.factor = 3\n",
        ),
        (
            "producer.properties",
            "@@ -8 +8 @@\n-enable.idempotence=false\n+enable.idempotence=true\n",
        ),
        ("topics-describe.txt", ""),
    ] {
        assert_eq!(hunks(&remedies[name]), wanted, "{name}");
    }
    assert!(remedies["compose-bitnami.yml"].steps[0].starts_with("Run 3 brokers in place of 1"));
    for remedy in remedies.values() {
        let told = hunks(remedy) + &remedy.steps.concat();
        assert!(!told.contains("hunter2") && !told.contains(".example"), "{told}");
    }
}

#[test]
fn a_spring_fix_goes_in_the_active_profile() {
    let text = std::fs::read_to_string(format!("{SAMPLES}/application.yml")).unwrap();
    let careless =
        text.replace("acks: all", "acks: 1").replace("idempotence: true", "idempotence: false");
    let remedy = remedy("Spring", &support::files(&[("application.yml", &careless)], &[])).unwrap();
    // The base document has `acks: 1` too, on line 7.
    let hunks = hunks(&remedy);
    assert!(
        hunks.starts_with("@@ -33 +33 @@\n-      acks: 1\n+      acks: all\n@@ -35 "),
        "{hunks}"
    );
    assert!(hunks.contains("\n+        enable.idempotence: true\n"), "{hunks}");
    // Only the error handler takes code.
    assert!(remedy.steps[0].contains("DeadLetterPublishingRecoverer"));
    assert_eq!(remedy.steps.len(), 1, "the diff does not need that step");
}

#[test]
fn the_second_check_says_what_it_confirms_and_what_the_changes_break() {
    let files = ["sound-broker.properties", "clients/aiokafka.py"];
    let system = support::read(files.map(|it| format!("tests/cases/{it}")), &[]);
    let guarantees =
        vec![Guarantee::NoLoss, Guarantee::NoDuplicates, Guarantee::SurvivesRollingRestart];
    let report = support::run(&system, &Options { faults: 1, guarantees, ..Options::default() });
    let proof = report.findings[0].proof().unwrap();
    assert!(proof.ends_with("none for loss, and could not judge rolling restart."), "{proof}");
    let summary = report.remedy.unwrap().summary();
    assert!(summary.contains("That is new for duplicates"), "{summary}");
}
