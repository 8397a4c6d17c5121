//! What import makes of real clusters, as the manual's commands describe them.

use std::collections::BTreeSet;
use std::fs;

use highwater_conformance::described::{self, CLUSTERS, PASSWORD};
use highwater_import::{Choices, Estate, Input, ValueSource, concerns_kafka, import, survey};
use highwater_scenario::Scenario;
use serde_json::{Value, json};

const SEPARATE: &str = CLUSTERS[0];
const COMBINED: &str = CLUSTERS[1];

fn files(cluster: &str) -> Vec<Input> {
    let mut files = Vec::new();
    for entry in fs::read_dir(described::folder(cluster)).unwrap().map(Result::unwrap) {
        let name = format!("cluster/{}", entry.file_name().display());
        files.push(Input::new(&name, fs::read(entry.path()).unwrap()));
    }
    files.sort_by(|one, other| one.name.cmp(&other.name));
    files
}

fn read(files: &[Input]) -> Estate {
    import(files, &Choices::default()).unwrap()
}

/// With the first `from` in one tool's output replaced.
fn edited(cluster: &str, tool: &str, from: &str, to: &str) -> Vec<Input> {
    let mut files = files(cluster);
    let file = files.iter_mut().find(|it| it.name.contains(tool)).unwrap();
    let text = String::from_utf8_lossy(&file.bytes);
    assert!(text.contains(from));
    file.bytes = text.replacen(from, to, 1).into_bytes();
    files
}

fn json(estate: &Estate) -> Value {
    estate.to_json(&estate.overview().unwrap())
}

/// The value, and the tool that gave it.
#[track_caller]
fn assert_gives(estate: &Estate, name: &str, value: &str, tool: &str) {
    let it = estate.assumptions.iter().find(|it| it.name == name).unwrap();
    assert_eq!(it.value, value, "{name}");
    assert!(matches!(&it.source, ValueSource::File(at) if at.file.contains(tool)), "{it}");
}

#[test]
fn the_manuals_commands_are_those_that_were_run() {
    let run = fs::read_to_string(described::commands_file()).unwrap();
    assert_eq!(described::recipe().unwrap(), run, "run `cargo xtask conformance describe`");
}

#[test]
fn each_flow_has_the_cluster_and_the_replicas_that_were_started() {
    for cluster in CLUSTERS {
        let started = fs::read(described::folder(cluster).with_extension("toml")).unwrap();
        let started = Scenario::from_bytes(&started).unwrap();
        let flows = read(&files(cluster)).flows();
        // One more was created with the tools.
        assert_eq!(flows.len(), started.topics.len() + 1);
        for topic in &started.topics {
            let flow = flows.iter().find(|it| it.topic == topic.name).unwrap();
            let found = flow.scenario.as_ref().unwrap();
            let shape = |it: &Scenario| {
                let cluster = &it.cluster;
                (it.kafka, cluster.brokers, cluster.racks.clone(), cluster.controllers)
            };
            assert_eq!(shape(found), shape(&started));
            assert_eq!(found.cluster.combined, started.cluster.combined);
            assert_eq!(found.topics[0].assignment, topic.assignment, "{}", topic.name);
            for setting in &topic.config.0 {
                assert!(found.topics[0].config.0.contains(setting), "{}: {setting:?}", topic.name);
            }
            for setting in &started.cluster.config.0 {
                assert!(found.cluster.config.0.contains(setting), "{cluster}: {setting:?}");
            }
        }
    }
}

#[test]
fn the_cluster_is_read_and_not_assumed() {
    let separate = read(&files(SEPARATE));
    assert_gives(&separate, "kafka", "4.3", "features");
    assert_gives(&separate, "eligible-leader-replicas", "on", "features");
    assert_gives(&separate, "racks", "east,east,west,north", "api-versions");
    assert_gives(&separate, "controllers", "3", "quorum");
    assert_gives(&separate, "combined", "no", "quorum");
    let combined = read(&files(COMBINED));
    assert_gives(&combined, "kafka", "3.9", "features");
    assert_gives(&combined, "combined", "yes", "quorum");
}

#[test]
fn in_a_repository_each_folder_is_one_environment() {
    let files = CLUSTERS.iter().flat_map(|cluster| {
        files(cluster)
            .into_iter()
            .map(move |it| Input::new(&format!("{cluster}/{}", it.name), it.bytes))
    });
    let survey = survey(files.filter(concerns_kafka).collect(), &Choices::default()).unwrap();
    assert!(survey.unread.is_empty(), "{:?}", survey.unread);
    let found = survey.environments.iter();
    let found =
        found.map(|it| (it.estate.kafka().to_string(), it.estate.brokers(), it.inputs.len()));
    assert_eq!(BTreeSet::from_iter(found), [("3.9".into(), 3, 5), ("4.3".into(), 4, 5)].into());
}

#[test]
fn an_upgraded_cluster_runs_the_release_that_it_supports() {
    let level = |it| format!("FinalizedVersionLevel: {it}");
    let upgraded = read(&edited(SEPARATE, "features", &level("4.3-IV0"), &level("3.9-IV0")));
    assert_gives(&upgraded, "kafka", "4.3", "features");
}

#[test]
fn what_an_operator_changed_is_read() {
    for cluster in CLUSTERS {
        let estate = read(&files(cluster));
        let json = json(&estate);
        assert_eq!(json["broker"]["log.retention.ms"], "172800000");
        let audit = &json["topics"]["audit.log"];
        assert_eq!([&audit["partitions"], &audit["replication_factor"]], [&json!(4), &json!(3)]);
        assert_eq!(audit["config"]["cleanup.policy"], "compact,delete");
        assert_eq!(audit["config"]["flush.messages"], "1");
        let open: Vec<_> = estate.assumptions.iter().filter(|it| !it.tries.is_empty()).collect();
        assert_eq!(Vec::from_iter(open.iter().map(|it| &it.name)), ["broker.log.segment.bytes"]);
        assert_eq!(open[0].tries, ["536870912", "1073741824"]);
    }
}

#[test]
fn a_topic_is_not_cleared_by_the_one_broker_that_described_it() {
    let line = |it| format!("  min.insync.replicas={it} ");
    let files = edited(SEPARATE, "configs", &line(2), &line(1));
    for least in ["1", "2"] {
        let mut choices = Choices::default();
        choices.set("broker.min.insync.replicas", least);
        let values = import(&files, &choices).unwrap().overview().unwrap().values;
        let it =
            values.iter().find(|it| it.owner == "topic orders" && it.key.starts_with("min.in"));
        assert_eq!(it.unwrap().value, least);
    }
    let estate = read(&files);
    assert!(estate.assumptions.iter().any(|it| it.name.contains("insync") && it.tries.len() == 2));
    assert!(estate.warnings.is_empty(), "{:#?}", estate.warnings);
}

#[test]
fn a_separate_controllers_elections_are_a_stated_assumption() {
    let is_assumed = |cluster| {
        let assumptions = read(&files(cluster)).assumptions;
        assumptions.iter().any(|it| it.name == "broker.unclean.leader.election.enable")
    };
    assert!(is_assumed(SEPARATE) && !is_assumed(COMBINED));
}

#[test]
fn kafka_prints_no_password_and_import_no_host() {
    for cluster in CLUSTERS {
        let files = files(cluster);
        let printed: String = files.iter().map(|it| String::from_utf8_lossy(&it.bytes)).collect();
        assert!(printed.contains("ssl.truststore.password=null") && !printed.contains(PASSWORD));
        let shown = json(&read(&files)).to_string();
        for private in [":19092", ":19093", "127.1", "/var/lib/kafka"] {
            assert!(printed.contains(private) && !shown.contains(private), "{private}");
        }
    }
}
