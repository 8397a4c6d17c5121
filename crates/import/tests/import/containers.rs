//! Compose files and Kubernetes resources.

use serde_json::json;

use crate::*;

#[test]
fn counts_brokers_and_not_controllers_jobs_or_tools() {
    let import = paste("
services:
  controller:
    image: apache/kafka:3.9.1
    environment: {KAFKA_NODE_ID: 9, KAFKA_PROCESS_ROLES: controller, KAFKA_BROKER_SESSION_TIMEOUT_MS: 6000}
  one:
    image: apache/kafka:3.9.1
    environment: {KAFKA_PROCESS_ROLES: broker, KAFKA_MIN_INSYNC_REPLICAS: 2}
  more:
    extends: {service: one}
    deploy: {replicas: 3}
  topics:
    image: apache/kafka:3.9.1
    command: create-topics.sh
  connect:
    image: confluentinc/cp-kafka-connect:7.5.0
    environment: {CONNECT_PRODUCER_ACKS: all}
    healthcheck: {retries: 5}
");
    assert_reads(
        &import,
        json!({
            "brokers": 4, "kafka": "3.9",
            "broker": {"min.insync.replicas": "2", "broker.session.timeout.ms": "6000"},
        }),
    );
    assert_eq!(import.json["producer"]["acks"], "all");
    assert_warns(&import, &[(8, "KAFKA_MIN_INSYNC_REPLICAS", "replication factor of events (1)")]);
}

#[test]
fn interpolates_from_an_env_file() {
    let compose = "services:\n  k:\n    image: confluentinc/cp-kafka:${TAG}\n    environment:\n      - KAFKA_NUM_PARTITIONS=${EMPTY:-${COUNT}}\n      - KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR=${TAG:+1}\n      - KAFKA_LOG_RETENTION_HOURS=$HOURS\n      - KAFKA_MIN_INSYNC_REPLICAS\n";
    let import =
        files(&[("compose.yml", compose), (".env", "TAG=6.2.1\nEMPTY=\nexport COUNT='8' # busy")]);
    assert_reads(
        &import,
        json!({"kafka": "2.8", "broker": {"num.partitions": "8", "offsets.topic.replication.factor": "1"}}),
    );
    assert_warns(
        &import,
        &[
            (7, "KAFKA_LOG_RETENTION_HOURS", "variable"),
            (8, "KAFKA_MIN_INSYNC_REPLICAS", "variable"),
        ],
    );
}

#[test]
fn each_image_has_its_own_prefix() {
    let compose = |image: &str| {
        paste(&format!(
            "services:\n  k:\n    image: {image}\n    scale: 3\n    environment:\n      KAFKA_MIN_INSYNC_REPLICAS: 2\n      KAFKA_CFG_LOG_RETENTION_HOURS: 5\n      KAFKA_NUM_PARTITIONS: 7\n      KAFKA_LOG__RETENTION_MS: 1\n"
        ))
    };
    let bitnami = compose("docker.io/bitnamilegacy/kafka:3.7.1-debian-12");
    assert_eq!(bitnami.json["broker"]["num.partitions"], "7");
    assert_eq!(bitnami.json["broker"]["log.retention.hours"], "5");
    assert_warns(&bitnami, &[(6, "KAFKA_MIN_INSYNC_REPLICAS", "KAFKA_CFG_MIN_INSYNC_REPLICAS")]);
    let confluent = compose("confluentinc/cp-server:8.0.0");
    assert_reads(
        &confluent,
        json!({"kafka": "4.0", "broker": {"min.insync.replicas": "2", "num.partitions": "7"}}),
    );
    assert_warns(
        &confluent,
        &[
            (6, "KAFKA_MIN_INSYNC_REPLICAS", "replication factor of events (1)"),
            (7, "KAFKA_CFG_LOG_RETENTION_HOURS", "Name it KAFKA_LOG_RETENTION_HOURS"),
            (9, "KAFKA_LOG__RETENTION_MS", "log.retention.ms"),
        ],
    );
}

#[test]
fn one_broker_keeps_kafkas_default_of_three_offsets_replicas() {
    let import = paste(
        "services:\n  k:\n    image: confluentinc/cp-kafka\n    environment: {KAFKA_BROKER_ID: 1}\n",
    );
    assert_eq!(import.scenario.cluster.config.get("offsets.topic.replication.factor"), Some("3"));
    assert_warns(
        &import,
        &[(2, "offsets.topic.replication.factor", "no consumer group can start")],
    );
}

#[test]
fn a_maps_own_keys_beat_merged_ones_and_earlier_merges_beat_later() {
    let import = paste(
        "x-a: &a {KAFKA_NUM_PARTITIONS: 1, KAFKA_LOG_RETENTION_HOURS: 1}\nx-b: &b {KAFKA_LOG_RETENTION_HOURS: 2, KAFKA_NODE_ID: 1}\nservices:\n  k:\n    environment:\n      KAFKA_NUM_PARTITIONS: 3\n      <<: [*a, *b]\n",
    );
    assert_reads(&import, json!({"broker": {"num.partitions": "3", "log.retention.hours": "1"}}));
}

#[test]
fn reads_a_kubernetes_list() {
    let import = paste(
        "
apiVersion: v1
kind: List
items:
- apiVersion: kafka.strimzi.io/v1beta2
  kind: Kafka
  metadata: {name: a}
  spec:
    kafka: {version: 3.6.1, replicas: 5, config: {min.insync.replicas: 2}}
    zookeeper: {replicas: 3}
- kind: KafkaTopic
  metadata: {name: order-events, labels: {strimzi.io/cluster: a}}
  spec: {topicName: Order_Events, partitions: 2, replicas: 3}
- kind: KafkaTopic
  metadata: {name: other, labels: {strimzi.io/cluster: b}}
  spec: {partitions: 1, replicas: 1}
- kind: ConfigMap
  data:
    consumer.properties: |
      group.id=billing
      max.poll.record=5
- kind: Deployment
  spec:
    template:
      spec:
        containers:
        - env: [{name: SPRING_KAFKA_PRODUCER_ACKS, value: all}]
",
    );
    assert_reads(
        &import,
        json!({
            "brokers": 5, "kafka": "3.6", "producer": {"acks": "all"}, "consumer": {"group.id": "billing"},
            "topics": {"Order_Events": {"partitions": 2, "replication_factor": 3, "config": {}}},
        }),
    );
    assert_eq!(import.scenario.cluster.zookeeper, Some(true));
    assert_warns(
        &import,
        &[(14, "", "second cluster"), (21, "max.poll.record", "max.poll.records")],
    );
}

#[test]
fn reads_strimzi_as_json() {
    let import = paste(
        r#"{"apiVersion":"kafka.strimzi.io/v1","kind":"KafkaTopic","metadata":{"name":"t"},"spec":{"partitions":4,"replicas":3,"config":{"flush.messages":1}}}"#,
    );
    assert_reads(
        &import,
        json!({"topics": {"t": {"partitions": 4, "replication_factor": 3, "config": {"flush.messages": "1"}}}}),
    );
}

#[test]
fn reads_helm_values() {
    let import = paste(
        "kafka:\n  extraConfig: |\n    min.insync.replicas=2\n    num.partitions=4\n  extraConfigYaml: {log.retention.hours: 12}\n  provisioning:\n    enabled: true\n    topics:\n      - {name: a, partitions: 2, replicationFactor: 3, config: {flush.messages: 1}}\n",
    );
    assert_reads(
        &import,
        json!({
            "broker": {"min.insync.replicas": "2", "num.partitions": "4", "log.retention.hours": "12"},
            "topics": {"a": {"partitions": 2, "replication_factor": 3, "config": {"flush.messages": "1"}}},
        }),
    );
}

#[test]
fn reads_commands_and_does_not_count_a_job_that_borrows_a_brokers_variables() {
    let import = paste("
services:
  kafka:
    image: confluentinc/cp-kafka:7.5.0
    scale: 2
    environment: &node {KAFKA_BROKER_ID: 1, KAFKA_MIN_INSYNC_REPLICAS: 2, KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 2}
    command:
      - kafka-server-start
      - --override
      - min.insync.replicas=1
  setup:
    image: confluentinc/cp-kafka:7.5.0
    environment: *node
    command: bash -c 'kafka-topics --create --topic a --partitions 2 --replication-factor ${RF:-1} || true'
  alter:
    image: confluentinc/cp-kafka:7.5.0
    entrypoint: [sh, -c]
    command: |
      kafka-topics --create --topic b --replication-factor 2 --partitions 1
      kafka-configs --alter --entity-name b --entity-type topics --add-config flush.messages=1
  wait:
    image: confluentinc/cp-kafka:7.5.0
    environment: {KAFKA_BROKER_ID: ignored}
    command: /scripts/setup.sh
");
    assert_reads(
        &import,
        json!({
            "brokers": 2,
            "broker": {"min.insync.replicas": "1", "offsets.topic.replication.factor": "2"},
            "topics": {
                "a": {"partitions": 2, "replication_factor": 1, "config": {}},
                "b": {"partitions": 1, "replication_factor": 2, "config": {"flush.messages": "1"}},
            },
        }),
    );
    assert_warns(&import, &[(10, "min.insync.replicas", "which wins")]);
}

#[test]
fn a_list_of_topics_counts_only_where_the_image_reads_it() {
    let compose = |image| {
        paste(&format!(
            "services:\n  k:\n    image: {image}\n    scale: 3\n    environment: {{KAFKA_CREATE_TOPICS: 'a:4:1,b:1:2:compact'}}"
        ))
    };
    assert_reads(
        &compose("wurstmeister/kafka"),
        json!({"topics": {
            "a": {"partitions": 4, "replication_factor": 1, "config": {}},
            "b": {"partitions": 1, "replication_factor": 2, "config": {"cleanup.policy": "compact"}},
        }}),
    );
    assert_warns(&compose("apache/kafka"), &[(5, "KAFKA_CREATE_TOPICS", "ignores it")]);
}

#[test]
fn confluents_local_image_suits_one_broker() {
    let import = paste("services:\n  k:\n    image: confluentinc/confluent-local:7.5.0\n");
    assert_eq!(import.json["broker"]["offsets.topic.replication.factor"], "1");
    assert_warns(&import, &[]);
}

#[test]
fn a_services_variables_beat_its_env_file_and_a_missing_one_is_named() {
    let compose = (
        "compose.yml",
        "services:\n  k:\n    image: apache/kafka\n    scale: 3\n    env_file: [./kafka.env]\n    environment: {KAFKA_NUM_PARTITIONS: 2}",
    );
    assert_warns(&files(&[compose]), &[(5, "env_file", "Add it")]);
    let import = files(&[
        compose,
        (
            "kafka.env",
            "KAFKA_DEFAULT_REPLICATION_FACTOR=3\nKAFKA_NUM_PARTITIONS=5\nKAFKA_MIN_INSYNC_REPLICAS=2",
        ),
    ]);
    assert_reads(
        &import,
        json!({"broker": {"num.partitions": "2", "min.insync.replicas": "2", "default.replication.factor": "3"}}),
    );
    assert_warns(&import, &[]);
}

#[test]
fn a_stateful_set_with_a_command_of_its_own_is_still_brokers() {
    let import = paste(
        "kind: StatefulSet\nspec:\n  replicas: 5\n  template:\n    spec:\n      containers:\n      - {image: 'confluentinc/cp-kafka:7.4.0', command: [/scripts/start.sh]}",
    );
    assert_reads(&import, json!({"brokers": 5, "kafka": "3.4"}));
}

#[test]
fn reads_the_size_and_release_of_bitnamis_chart_and_of_no_other() {
    let settings = "extraConfig: |\n  min.insync.replicas=2\n  num.partitions=2\n";
    for (values, brokers) in [
        ("controller: {replicaCount: 5}", 5),
        ("broker: {replicaCount: 2}", 5),
        ("broker: {replicaCount: 4}\ncontroller: {controllerOnly: true}", 4),
    ] {
        let import = paste(&format!("image:\n  tag: 3.6.1-debian-11\n{values}\n{settings}"));
        assert_reads(&import, json!({"brokers": brokers, "kafka": "3.6"}));
    }
    let old = paste("image:\n  tag: 3.4.1-debian-11\nreplicaCount: 6\nnumPartitions: 2");
    assert_reads(&old, json!({"brokers": 6, "kafka": "3.4"}));
    let application = paste("replicaCount: 6\nimage:\n  tag: 3.6.1\nkafka:\n  producer: {acks: 1}");
    assert_reads(&application, json!({"brokers": 3, "kafka": "4.3"}));
}
