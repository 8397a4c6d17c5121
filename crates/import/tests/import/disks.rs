//! Nodes whose log directory does not last.

use highwater_import::CaveatKind::Brokers;

use crate::clusters::{assert_doubts, assert_warned, estate, one, simulated};
use crate::paste;

#[test]
fn a_log_directory_on_tmpfs_is_not_cleared() {
    let node = |mounts| {
        one(&format!(
            "services:\n  k:\n    image: apache/kafka:4.1.0\n    environment: {{KAFKA_LOG_DIRS: /data/logs, KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1}}\n    {mounts}"
        ))
    };
    for mounts in
        ["tmpfs: /data", "tmpfs: ['/data/logs:size=1g']", "volumes: [{type: tmpfs, target: /data}]"]
    {
        assert_doubts(&node(mounts), &[(Brokers, 5, "loses its disk")]);
        assert!(simulated(&node(mounts)).cluster.ephemeral);
    }
    for mounts in ["tmpfs: [/tmp, /dat]", "tmpfs: /data\n    volumes: ['logs:/data/logs']"] {
        assert_doubts(&node(mounts), &[]);
    }
}

#[test]
fn a_log_directory_on_an_empty_dir_or_on_no_volume_is_ephemeral() {
    let pod = |volume, path| {
        one(&format!(
            "apiVersion: apps/v1
kind: StatefulSet
metadata: {{name: kafka}}
spec:
  replicas: 3
  template:
    spec:
      volumes: [{{name: data, {volume}: {{}}}}]
      containers:
      - image: bitnami/kafka:3.9
        volumeMounts: [{{name: data, mountPath: {path}}}]"
        ))
    };
    assert_warned(&pod("emptyDir", "/bitnami/kafka"), 8, "loses its disk");
    for (volume, path, is_ephemeral) in [
        ("emptyDir", "/bitnami/kafka", true),
        ("persistentVolumeClaim", "/tmp", true),
        ("persistentVolumeClaim", "/bitnami/kafka", false),
    ] {
        assert_eq!(
            simulated(&pod(volume, path)).cluster.ephemeral,
            is_ephemeral,
            "{volume} {path}"
        );
    }
}

#[test]
fn a_compose_service_with_no_volume_is_taken_to_be_restarted() {
    let text = "services:\n  k: {image: 'apache/kafka:4.1.0'}";
    let import = paste(text);
    assert!(!import.scenario.cluster.ephemeral);
    assert!(
        import.toml.contains("storage=persistent (assumed: the logs of pasted:2 are on no volume")
    );
    assert!(simulated(&estate(&[("c.yml", text)], &[("storage", "ephemeral")])).cluster.ephemeral);
}

#[test]
fn operators_and_charts_say_whether_disks_last() {
    let kafka = |storage| {
        format!(
            "apiVersion: kafka.strimzi.io/v1beta2\nkind: Kafka\nspec:\n  kafka:\n    replicas: 3\n    storage: {storage}"
        )
    };
    let chart = |enabled| {
        format!("controller:\n  persistence: {{enabled: {enabled}}}\nkraft: {{enabled: true}}")
    };
    for (text, stated) in [
        (kafka("{type: ephemeral}"), "ephemeral (pasted:6)"),
        (kafka("{type: jbod, volumes: [{type: persistent-claim}]}"), "persistent (pasted:6)"),
        (
            kafka("{type: jbod, volumes: [{type: persistent-claim}, {type: ephemeral}]}"),
            "ephemeral (assumed: some disks",
        ),
        (chart(false), "ephemeral (pasted:2)"),
        (chart(true), "persistent (pasted:2)"),
    ] {
        let import = paste(&text);
        assert!(import.toml.contains(&format!("storage={stated}")), "{}", import.toml);
        assert_eq!(simulated(&import).cluster.ephemeral, stated.starts_with("ephemeral"));
        assert_doubts(&import, &[]);
    }
}

#[test]
fn a_lone_voter_that_loses_its_disk_is_not_cleared() {
    let text = "apiVersion: kafka.strimzi.io/v1beta2\nkind: Kafka\nspec:\n  kafka: {replicas: 3}\n  zookeeper: {replicas: 1, storage: {type: ephemeral}}";
    assert_doubts(&one(text), &[(Brokers, 5, "cluster's metadata")]);
    assert!(!simulated(&one(text)).cluster.ephemeral);
}
