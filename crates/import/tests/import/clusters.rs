//! What the tests of clusters' files ask of an estate, and the rules that hold for every format.

use highwater_import::CaveatKind::{self, Brokers, CannotStart, Unknown};
use highwater_scenario::{Owner, Setting};

use crate::*;

#[track_caller]
pub fn estate(files: &[(&str, &str)], choices: &[(&str, &str)]) -> Estate {
    let files: Vec<_> = files.iter().map(|(name, text)| (*name, text.as_bytes())).collect();
    try_estate(&files, choices).unwrap()
}

#[track_caller]
pub fn one(text: &str) -> Estate {
    estate(&[("pasted", text)], &[])
}

/// The first flow's caveats must be exactly these: a kind, a line and a phrase of the message.
#[track_caller]
pub fn assert_doubts(estate: &Estate, expected: &[(CaveatKind, u32, &str)]) {
    let caveats = &estate.flows()[0].caveats;
    assert_eq!(caveats.len(), expected.len(), "{caveats:#?}");
    for (caveat, (kind, line, phrase)) in caveats.iter().zip(expected) {
        assert_eq!((caveat.kind, caveat.at.line), (*kind, *line), "{caveat}");
        assert!(caveat.message.contains(phrase), "{caveat}");
    }
}

#[track_caller]
pub fn assert_warned(estate: &Estate, line: u32, phrase: &str) {
    let is_it = |it: &highwater_import::Warning| it.at.line == line && it.message.contains(phrase);
    assert!(estate.warnings.iter().any(is_it), "{:#?}", estate.warnings);
}

#[track_caller]
pub fn simulated(estate: &Estate) -> Scenario {
    estate.flows().remove(0).scenario.unwrap()
}

/// Each flow's topic as it is simulated, such as `orders: 3 replicas, 2 in sync, unclean`.
#[track_caller]
pub fn topics(estate: &Estate) -> Vec<String> {
    let describe = |flow: highwater_import::Flow| {
        let scenario = flow.scenario.unwrap();
        let value = |it| scenario.effective_value(Owner::Topic(0), it).unwrap().value.unwrap();
        format!(
            "{}: {} replicas, {} in sync{}",
            flow.topic,
            scenario.topics[0].replication_factor.unwrap(),
            value(Setting::MinInsyncReplicas),
            if value(Setting::UncleanLeaderElectionEnable) == 1 { ", unclean" } else { "" }
        )
    };
    estate.flows().into_iter().map(describe).collect()
}

/// The values that a check must try, for every assumption that has some.
pub fn tries(estate: &Estate) -> Vec<String> {
    let open = estate.assumptions.iter().filter(|it| !it.tries.is_empty());
    open.map(|it| format!("{}={}", it.name, it.tries.join("|"))).collect()
}

const SOUND: &str = "process.roles=broker,controller\nnode.id=1\ndefault.replication.factor=3\nmin.insync.replicas=2\nlog.retention.hours=24";

#[test]
fn what_describe_leaves_out_is_at_its_default_in_the_layouts_that_print_everything() {
    let described = |heading| estate(&[("server.properties", SOUND), ("topics.txt", heading)], &[]);
    let new = described("Topic: a TopicId: x PartitionCount: 1 ReplicationFactor: 3 Configs: ");
    assert_eq!(topics(&new), ["a: 3 replicas, 1 in sync"]);
    assert_warned(&new, 1, "whatever server.properties:4 says");
    // The tool does not print a retention that the brokers give in hours.
    assert_eq!(simulated(&new).topics[0].config.get("retention.ms"), None);
    let old = described("Topic:a PartitionCount:1 ReplicationFactor:3 Configs:");
    assert_eq!(topics(&old), ["a: 3 replicas, 2 in sync"]);
}

#[test]
fn a_cluster_that_shows_an_earlier_release_has_no_eligible_leader_replicas() {
    let strimzi = |spec| {
        format!(
            "apiVersion: kafka.strimzi.io/v1\nkind: Kafka\nspec:\n  kafka: {{replicas: 3, {spec}}}\n"
        )
    };
    let compose = |more| format!("services:\n  k:\n    image: apache/kafka:3.9.0\n{more}");
    for (text, is_off) in [
        (strimzi("version: 4.3.0"), false),
        (strimzi("version: 3.9.0"), true),
        (strimzi("version: 4.3.0, config: {inter.broker.protocol.version: '3.9'}"), true),
        (SOUND.into(), false),
        (format!("{SOUND}\nzookeeper.metadata.migration.enable=false"), true),
        (compose(""), false),
        (compose("    environment: {KAFKA_LOG_DIRS: /data}\n    volumes: ['data:/data']\n"), true),
    ] {
        let cluster = simulated(&estate(&[("pasted", &text)], &[("kafka", "4.3")])).cluster;
        assert_eq!(cluster.eligible_leader_replicas, is_off.then_some(false), "{text}");
    }
}

#[test]
fn the_feature_level_says_whether_there_are_eligible_leader_replicas() {
    let line = "Feature: eligible.leader.replicas.version SupportedMinVersion: 0 SupportedMaxVersion: 1 FinalizedVersionLevel: 0 Epoch: 7";
    let estate = estate(&[("server.properties", SOUND), ("features.txt", line)], &[]);
    assert_eq!(simulated(&estate).cluster.eligible_leader_replicas, Some(false));
}

#[test]
fn a_playbooks_release_counts_only_beside_brokers_settings() {
    let brokers = "kafka_default_replication_factor: 3\nkafka_zookeeper_connect: keeper:2181\n";
    let release = |line: &str| one(&format!("{line}\n{brokers}"));
    assert_eq!(release("kafka_version: 2.8.2").kafka().to_string(), "2.8");
    assert_eq!(release("confluent_package_version: 7.2.1").kafka().to_string(), "3.2");
    assert_eq!(tries(&release("kafka_version: '{{ wanted }}'")), ["kafka=3.9|2.8"]);
    assert_eq!(one("kafka:\n  version: 2.1.0\n  producer: {acks: 1}").kafka().to_string(), "4.3");
}

#[test]
fn a_clients_address_brings_its_services_defaults_and_is_never_repeated() {
    for (host, topic) in [
        ("hunter2.eu-west-1.aws.confluent.cloud:9092", "3 replicas, 2 in sync"),
        ("b-1.hunter2.c2.kafka.eu-west-1.amazonaws.com:9094", "3 replicas, 2 in sync, unclean"),
        ("hunter2.c1.kafka-serverless.us-east-1.amazonaws.com:9098", "3 replicas, 2 in sync"),
        ("hunter2.aivencloud.com:12693", "3 replicas, 1 in sync"),
    ] {
        let import = paste(&format!("bootstrap.servers={host}\nacks=all"));
        assert_eq!(topics(&import), [format!("events: {topic}")], "{host}");
        assert!(!format!("{}{}", import.json, import.toml).contains("hunter2"));
    }
    let hubs = one("bootstrap.servers=a.servicebus.windows.net:9093\nacks=all");
    assert_doubts(&hubs, &[(Unknown, 1, "not Kafka")]);
}

#[test]
fn an_address_that_may_not_be_in_use_earns_no_defaults() {
    let cloud = "bootstrap.servers=a.confluent.cloud:9092\nacks=all";
    assert_eq!(topics(&one(&format!("# {cloud}"))), ["events: 3 replicas, 1 in sync"]);
    let local = ("b/producer.properties", "bootstrap.servers=localhost:9092\nacks=all");
    let both = estate(&[("a/producer.properties", cloud), local], &[]);
    assert_eq!(tries(&both), ["service=confluent-cloud|none"]);
    let own = estate(&[("producer.properties", cloud), ("server.properties", "node.id=1")], &[]);
    assert_eq!(topics(&own), ["events: 1 replicas, 1 in sync"]);
    assert_warned(&own, 1, "those in the files");
}

#[test]
fn a_service_refuses_a_setting_that_it_fixes() {
    let list = [("pasted", "default.replication.factor=3\nmin.insync.replicas=3")];
    let express = estate(&list, &[("service", "msk-express")]);
    assert_doubts(&express, &[(CannotStart, 2, "min.insync.replicas: The brokers of msk-express")]);
}

#[test]
fn clusters_of_different_kinds_are_not_merged() {
    let files = [
        ("compose.yml", "services:\n  k: {image: 'bitnami/kafka:3.9'}"),
        ("values.yaml", "overrideConfiguration: {default.replication.factor: 3}"),
    ];
    assert_doubts(&estate(&files, &[]), &[(Brokers, 1, "then cluster=values.yaml")]);
    let chart = estate(&files, &[("cluster", "values.yaml")]);
    assert_eq!((chart.brokers(), chart.kafka().to_string()), (3, "4.0".into()));
    assert_doubts(&chart, &[]);
}

#[test]
fn a_file_with_no_setting_is_refused() {
    for text in [
        "service:\n  port: 8080\nkafka:\n  enabled: true\n  listeners:\n    client: {protocol: PLAINTEXT}",
        "[2026-12-22 02:16:40,551] INFO [Partition payments-0 broker=1] Shrinking ISR. Out of sync replicas: (brokerId: 3, endOffset: 881). (kafka.cluster.Partition)",
    ] {
        assert!(refusal(text).contains("No Kafka settings"), "{text}");
    }
}
