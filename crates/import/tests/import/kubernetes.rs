//! Strimzi's resources, workloads with their ConfigMaps, and Bitnami's chart.

use highwater_import::CaveatKind::{Brokers, CannotStart, Unknown};

use crate::clusters::*;

const SOUND: &str = "config: {default.replication.factor: 3, min.insync.replicas: 2}";

fn kafka(metadata: &str, kafka: &str) -> String {
    format!("kind: Kafka\nmetadata: {{{metadata}}}\nspec:\n  kafka: {{{kafka}}}\n")
}

fn topic(cluster: &str, spec: &str) -> String {
    format!(
        "---\nkind: KafkaTopic\nmetadata: {{name: t, labels: {{strimzi.io/cluster: {cluster}}}}}\nspec: {{partitions: 1, {spec}}}\n"
    )
}

#[test]
fn a_topic_without_replicas_has_one_even_if_the_pools_are_not_given() {
    let estate = one(&(kafka("name: a", "version: 4.1.0") + &topic("a", "")));
    assert_eq!(topics(&estate), ["t: 1 replicas, 1 in sync"]);
}

#[test]
fn strimzi_drops_the_keys_that_it_forbids() {
    let session = |version| {
        let config = "config: {broker.session.timeout.ms: 60000, process.roles: controller}";
        let estate = one(&kafka("name: a", &format!("version: {version}, replicas: 3, {config}")));
        assert_warned(&estate, 4, "Strimzi drops this key");
        simulated(&estate).cluster.config.get("broker.session.timeout.ms").map(String::from)
    };
    assert_eq!(session("3.8.0"), None);
    assert_eq!(session("4.1.0"), Some("60000".into()));
}

#[test]
fn an_old_metadata_version_has_no_eligible_leader_replicas() {
    let eligible = |metadata| {
        let estate =
            one(&kafka("name: a", &format!("version: 4.3.0, metadataVersion: {metadata}")));
        simulated(&estate).cluster.eligible_leader_replicas
    };
    assert_eq!([eligible("3.9-IV0"), eligible("4.3-IV0")], [Some(false), None]);
}

#[test]
fn the_kraft_annotation_beats_a_zookeeper_block() {
    let zookeeper = |state| {
        let metadata = format!("name: a, annotations: {{strimzi.io/kraft: {state}}}");
        let text = kafka(&metadata, "version: 3.6.0") + "  zookeeper: {replicas: 3}";
        simulated(&one(&text)).cluster.zookeeper
    };
    assert_eq!([zookeeper("enabled"), zookeeper("migration")], [None, Some(true)]);
}

#[test]
fn two_clusters_with_one_name_keep_their_own_settings_and_topics() {
    let (dev, prod) = (kafka("name: a", "replicas: 3"), kafka("name: a", SOUND));
    let (narrow, wide) = (topic("a", "replicas: 1"), topic("a", "replicas: 3"));
    let files = [
        ("prod/kafka.yaml", prod.as_str()),
        ("dev/kafka.yaml", &dev),
        ("dev/topics.yaml", &narrow),
        ("prod/topics.yaml", &wide),
    ];
    assert_doubts(&estate(&files, &[]), &[(Brokers, 1, "second cluster")]);
    assert_eq!(topics(&estate(&files, &[("cluster", "a")])), ["t: 3 replicas, 2 in sync"]);
    assert_eq!(topics(&estate(&files, &[("cluster", "a-2")])), ["t: 1 replicas, 1 in sync"]);
}

#[test]
fn a_setting_that_one_of_two_declarations_lacks_is_tried_both_ways() {
    let careful = topic("a", "replicas: 3, config: {min.insync.replicas: 2}");
    let estate = estate(&[("a.yaml", &careful), ("b.yaml", &topic("a", "replicas: 3"))], &[]);
    assert_eq!(tries(&estate), ["topic.min.insync.replicas=2|unset"]);
}

#[test]
fn what_a_template_gives_is_not_taken_as_unset() {
    let one_value = one(&kafka("name: a", "config: {unclean.leader.election.enable: {{ x }} }"));
    assert_eq!(tries(&one_value), ["broker.unclean.leader.election.enable=false|true"]);
    assert_doubts(&one(&kafka("name: a", "config: {{ x }} ")), &[(Unknown, 4, "template")]);
}

#[test]
fn a_cluster_with_no_broker_is_not_cleared() {
    assert_doubts(&one(&kafka("name: a", "replicas: 0")), &[(CannotStart, 4, "no brokers")]);
}

#[test]
fn a_pod_takes_variables_and_its_file_from_config_maps() {
    let pod = |container: &str, rest: &str| {
        format!(
            "kind: StatefulSet\nspec:\n  replicas: 3\n  template:\n    spec:\n      containers: [{{image: 'apache/kafka:4.1.0', {container}}}]\n      {rest}\n"
        )
    };
    let map = |data| {
        format!("---\napiVersion: v1\nkind: ConfigMap\nmetadata: {{name: m}}\ndata:\n  {data}")
    };
    let own = "env: [{name: KAFKA_MIN_INSYNC_REPLICAS, value: '2'}]";
    for (pod, data, key) in [
        (
            pod(&format!("{own}, envFrom: [configMapRef: {{name: m}}]"), ""),
            "KAFKA_DEFAULT_REPLICATION_FACTOR: '3'",
            "envFrom:",
        ),
        (
            pod(
                &format!("{own}, volumeMounts: [{{name: v, mountPath: /mnt/shared/config}}]"),
                "volumes: [{name: v, configMap: {name: m}}]",
            ),
            "server.properties: |\n    log.dirs=/d\n    default.replication.factor=3\n",
            "volumeMounts:",
        ),
    ] {
        let whole = one(&format!("{pod}{}", map(data)));
        assert_eq!(topics(&whole), ["events: 3 replicas, 2 in sync"]);
        assert!(tries(&whole).is_empty());
        assert_doubts(&one(&pod), &[(Unknown, 6, key)]);
    }
}

#[test]
fn a_patch_to_the_brokers_is_not_passed_over() {
    let patch = one("kind: StatefulSet\nmetadata: {name: kafka}\nspec: {replicas: 1}");
    assert_doubts(&patch, &[(Unknown, 1, "kustomize build")]);
}

#[test]
fn the_old_chart_keeps_one_replica_however_many_brokers_it_has() {
    let estate = one("kafka:\n  replicaCount: 3");
    assert_eq!(topics(&estate), ["events: 1 replicas, 1 in sync"]);
    let config = simulated(&estate).cluster.config;
    assert_eq!(config.get("offsets.topic.replication.factor"), Some("1"));
    assert_eq!(config.get("log.retention.bytes"), Some("1073741824"));
}

#[test]
fn values_that_mix_the_charts_versions_are_tried_with_each() {
    let values = [(
        "values.yaml",
        "kafka:\n  defaultReplicationFactor: 3\n  replicaCount: 3\n  controller: {replicaCount: 3}",
    )];
    assert_eq!(tries(&estate(&values, &[])), ["chart=32|23"]);
    let new = estate(&values, &[("chart", "32")]);
    assert_eq!(topics(&new), ["events: 1 replicas, 1 in sync"]);
    assert_warned(&new, 2, "Move it to overrideConfiguration");
    assert_eq!(topics(&estate(&values, &[("chart", "23")])), ["events: 3 replicas, 1 in sync"]);
}

#[test]
fn a_groups_settings_beat_the_top_and_reach_only_its_nodes() {
    let top = "overrideConfiguration: {default.replication.factor: 3, min.insync.replicas: 2}";
    let controller = "controller:\n  {overrideConfiguration: {min.insync.replicas: 1}}";
    let combined = one(&format!("{controller}\n{top}"));
    assert_eq!(topics(&combined), ["events: 3 replicas, 1 in sync"]);
    let mixed = one(&format!("{controller}\nbroker: {{replicaCount: 2}}\n{top}"));
    assert_eq!(tries(&mixed), ["broker.min.insync.replicas=2|1"]);
}

#[test]
fn config_replaces_the_extra_settings_of_version_31() {
    let estate =
        one("config: |\n  default.replication.factor=3\nextraConfig: |\n  min.insync.replicas=2");
    assert_eq!(topics(&estate), ["events: 3 replicas, 1 in sync"]);
    let elsewhere = one("existingConfigmap: mine\nkraft:\n  enabled: true");
    assert_doubts(&elsewhere, &[(Unknown, 1, "existingConfigmap")]);
}

#[test]
fn each_provisioned_topic_has_its_own_settings_and_one_replica_unless_set() {
    let values = |provisioning| {
        one(&format!(
            "overrideConfiguration: {{default.replication.factor: 2}}\nprovisioning:\n  {provisioning}\n  topics:\n  - {{name: a}}\n  - {{name: b, replicationFactor: 3, config: {{min.insync.replicas: 3}}}}"
        ))
    };
    let b = "b: 3 replicas, 3 in sync";
    assert_eq!(topics(&values("enabled: true")), ["a: 1 replicas, 1 in sync", b]);
    let shared = values("enabled: true\n  replicationFactor: 3");
    assert_eq!(topics(&shared), ["a: 3 replicas, 1 in sync", b]);
    assert_eq!(topics(&values("enabled: false")), ["events: 2 replicas, 1 in sync"]);
}
