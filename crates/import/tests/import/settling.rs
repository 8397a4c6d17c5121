//! A caveat that names an assumption is lifted by the example that it gives.

use std::collections::BTreeSet;

use highwater_import::{Caveat, Choices, Input, import};

use crate::flows::repository;

const YAML: &str = "till/src/main/resources/application.yml";
const POLL: &str =
    "from confluent_kafka import Consumer\nc = Consumer({'bootstrap.servers': a, 'group.id': 'a'";

fn caveats(inputs: &[Input], choices: &Choices) -> Vec<Caveat> {
    import(inputs, choices).unwrap().flows().into_iter().flat_map(|it| it.caveats).collect()
}

/// Returns the names of the assumptions that were offered.
#[track_caller]
fn assert_lifted(inputs: &[Input], choices: &Choices) -> BTreeSet<String> {
    let mut offered = BTreeSet::new();
    let mut all = caveats(inputs, choices);
    all.dedup();
    for caveat in all {
        let Some((name, example)) = &caveat.settled_by else { continue };
        let mut choices = choices.clone();
        choices.set(name, example);
        assert!(!caveats(inputs, &choices).contains(&caveat), "{name}={example} leaves {caveat}");
        offered.insert(name.clone());
    }
    offered
}

fn compose(image: &str, variables: &str) -> String {
    format!(
        "services:\n  kafka:\n    image: {image}\n    environment:\n      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://a:9092\n{variables}"
    )
}

#[test]
fn each_offer_lifts_its_caveat() {
    let strimzi = "apiVersion: kafka.strimzi.io/v1beta2\nkind: Kafka\nspec:\n  kafka:\n    version: 4.1.0\n    replicas: 6\n    rack: {topologyKey: topology.kubernetes.io/zone}";
    let zookeeper = "      KAFKA_ZOOKEEPER_CONNECT: a:2181\n";
    for (name, text, expected) in [
        ("till/app.py", "import faust".to_owned(), "till/library"),
        ("till/app.ts", "create({ transport: Transport.KAFKA })".into(), "till/library"),
        (
            "till/go.mod",
            "module till\nrequire github.com/IBM/sarama v1.45.0".into(),
            "till/library",
        ),
        (
            "till/app.py",
            format!("{POLL}, 'enable.auto.commit': False}})\nwhile True:\n    save(c.poll())"),
            "till/commit",
        ),
        (
            "till/app.py",
            format!(
                "{POLL}}})\nwhile True:\n    m = c.poll()\n    try:\n        save(m)\n    except E:\n        pass"
            ),
            "till/on-error",
        ),
        (YAML, "spring.kafka.listener: {ack-mode: count, ack-count: 5}".into(), "till/commit"),
        (
            YAML,
            "spring.kafka.producer.acks: 1\nspring.profiles.active: prod".into(),
            "till/profile",
        ),
        (
            YAML,
            "spring.kafka.producer.properties.partitioner.class: a.Own".into(),
            "till/producer.partitioner.class",
        ),
        (
            YAML,
            "spring.cloud.stream.bindings.a-in-0: {group: a, consumer.max-attempts: '${N}'}".into(),
            "till/on-error",
        ),
        (
            "client.properties",
            "acks=1\nbootstrap.servers=a.servicebus.windows.net:9093".into(),
            "service",
        ),
        ("compose.yml", compose("own/kafka:1", ""), "image"),
        ("compose.yml", compose("apache/kafka:9.1.0", ""), "kafka"),
        ("compose.yml", compose("apache/kafka:4.1.0", zookeeper), "mode"),
        ("kafka.yaml", strimzi.into(), "racks"),
    ] {
        let offered = assert_lifted(&[Input::new(name, text.clone().into())], &Choices::default());
        assert!(offered.contains(expected), "{text}: {offered:?}");
    }
    let weak =
        ("topics.sh", "kafka-topics --create --topic a --partitions 1 --replication-factor 1");
    let found = repository(&[weak, (YAML, "spring.kafka.bootstrap-servers: a:9092")], &[]);
    let offered = assert_lifted(&found.inputs, &found.choices);
    assert!(offered.contains("till/reads") && offered.contains("till/writes"), "{offered:?}");
}
