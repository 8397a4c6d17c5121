//! From merged files to a scenario: assumptions, provenance and scaling down.

use highwater_import::is_scenario;
use highwater_scenario::{Commit, Scenario};
use serde_json::json;

use crate::*;

fn samples(names: &[&str], choices: &[(&str, &str)]) -> Result<Import, Error> {
    let texts: Vec<_> = names.iter().map(|name| sample(name)).collect();
    try_files(
        &names.iter().zip(&texts).map(|(name, text)| (*name, &text[..])).collect::<Vec<_>>(),
        choices,
    )
}

#[test]
fn every_value_says_where_it_came_from() {
    let import =
        samples(&["server-kraft.properties", "producer.properties", "topics-describe.txt"], &[])
            .unwrap();
    let explanation = &import.toml;
    for line in [
        "broker: min.insync.replicas=1 (server-kraft.properties:27)",
        "topic orders: min.insync.replicas=2 (topics-describe.txt:2)",
        "topic page.views: min.insync.replicas=1 (server-kraft.properties:27, the brokers' min.insync.replicas)",
        "producer: acks=all (producer.properties:6)",
        "consumer: enable.auto.commit=true (default in Kafka 4.3)",
        "sasl.*",
    ] {
        assert!(explanation.contains(line), "{line} is not in {explanation}");
    }
    assert_eq!(Scenario::parse(&import.toml).unwrap(), import.scenario);
}

#[test]
fn scales_down_and_says_how() {
    let import = samples(&["strimzi-node-pools.yaml"], &[]).unwrap();
    let topic = &import.scenario.topics[0];
    assert_eq!((import.brokers(), import.scenario.cluster.brokers), (4, 3));
    assert_eq!((topic.partitions, topic.replication_factor), (Some(3), Some(2)));
    assert!(import.scaling[0].starts_with("3 of the 12 partitions of berth-events"));
    assert!(import.scaling[1].starts_with("3 of the 4 brokers"));
}

#[test]
fn of_thousands_of_topics_the_weakest_are_kept() {
    let line = |index| {
        format!(
            "Topic: t{index} PartitionCount: 90 ReplicationFactor: {} Configs:\n",
            if index == 1_234 { 1 } else { 5 }
        )
    };
    let import = paste(&(0..3_000).map(line).collect::<String>());
    let names: Vec<_> = import.scenario.topics.iter().map(|topic| topic.name.as_str()).collect();
    assert_eq!((names, import.scenario.cluster.brokers), (vec!["t1234", "t0"], 5));
}

#[test]
fn choices_override_assumptions() {
    let choices = [
        ("kafka", "3.7"),
        ("mode", "zookeeper"),
        ("brokers", "9"),
        ("topic", "orders"),
        ("partitions", "2"),
        ("replication-factor", "5"),
        ("min.insync.replicas", "4"),
        ("producer-client", "librdkafka"),
        ("consumers", "2"),
        ("commit", "before"),
        ("processing", "1s"),
    ];
    let import = samples(&["topics-describe.txt"], &choices).unwrap();
    let toml = import.scenario.to_toml();
    for text in [
        "kafka = \"3.7\"",
        "zookeeper = true",
        "brokers = 5",
        "partitions = 2",
        "replication_factor = 5",
        "\"min.insync.replicas\" = 4",
        "librdkafka",
        "consumer-2",
        "processing = \"1s\"",
    ] {
        assert!(toml.contains(text), "{text} is not in {toml}");
    }
    assert_eq!(import.scenario.consumers[0].commit, Some(Commit::Before));
    let error = samples(&["topics-describe.txt"], &[("broker", "1")]).err().unwrap();
    assert!(error.message.contains("Did you mean brokers?"));
}

#[test]
fn zookeeper_rules_out_the_newest_releases() {
    let import = samples(&["server-zookeeper.properties"], &[]).unwrap();
    assert_reads(&import, json!({"kafka": "3.9"}));
    assert_eq!(import.scenario.cluster.zookeeper, Some(true));
}

#[test]
fn a_release_that_is_too_old_is_replaced_with_a_warning() {
    let import = paste("services:\n  k:\n    image: wurstmeister/kafka:2.12-2.3.0\n    scale: 3\n");
    assert_reads(&import, json!({"kafka": "2.7"}));
    assert_warns(&import, &[(3, "", "Kafka 2.3 is not modelled")]);
}

#[test]
fn tells_scenarios_from_configuration() {
    assert!(is_scenario(paste("acks=all").toml.as_bytes()));
    assert!(is_scenario(br#"{"version": 1, "cluster": {"brokers": 3}}"#));
    assert!(!is_scenario(&sample("librdkafka-producer.json")));
    assert!(!is_scenario(&sample("msk.tf")));
    assert!(is_scenario(b"producers = [\n  { name = 'p', topic = 't' },\n]"));
    assert!(is_scenario(b"producers = [\n  { name = 'p', topci = 't' },\n]"));
    assert!(!is_scenario(br#"{"version": 1, "producer": {"acks": "1"}}"#));
    assert!(!is_scenario(b"[cluster]\nbrokers = 'a.example:9092'\n[producer]\nacks = 1"));
}

#[test]
fn settings_that_only_new_releases_refuse_mean_an_older_one() {
    let text = "max.in.flight.requests.per.connection=10";
    let import = paste(text);
    assert_reads(&import, json!({"kafka": "3.9"}));
    assert_warns(&import, &[(1, "", "Kafka 4.3 refuses this"), (1, &text[..37], "silently")]);
    assert!(try_files(&[("pasted", text.as_bytes())], &[("kafka", "4.0")]).is_err());
}
