//! Nodes whose log directory does not last.

use highwater_import::CaveatKind::Brokers;

use crate::clusters::{assert_doubts, one};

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
    }
    for mounts in ["tmpfs: [/tmp, /dat]", "tmpfs: /data\n    volumes: ['logs:/data/logs']"] {
        assert_doubts(&node(mounts), &[]);
    }
}

#[test]
fn a_log_directory_on_an_empty_dir_is_not_cleared() {
    let pod = |path| {
        one(&format!(
            "apiVersion: apps/v1
kind: StatefulSet
metadata: {{name: kafka}}
spec:
  replicas: 3
  template:
    spec:
      volumes: [{{name: data, emptyDir: {{}}}}]
      containers:
      - image: bitnami/kafka:3.9
        volumeMounts: [{{name: data, mountPath: {path}}}]"
        ))
    };
    assert_doubts(&pod("/bitnami/kafka"), &[(Brokers, 8, "emptyDir: ")]);
    assert_doubts(&pod("/tmp"), &[]);
}
