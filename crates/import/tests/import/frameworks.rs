//! Frameworks that run the Java clients with defaults and names of their own.

use highwater_scenario::Commit;
use serde_json::json;

use crate::*;

const BINDER: &str = "spring.cloud.stream.kafka.binder";

#[test]
fn spring_cloud_streams_binder_has_defaults_of_its_own() {
    let import = paste(&format!(
        "{BINDER}.brokers=a:1\nspring.cloud.stream.bindings.a-in-0.group=billing\nspring.cloud.stream.bindings.a-out-0.destination=b"
    ));
    assert_reads(
        &import,
        json!({
            "producer": {"acks": "1"},
            "consumer": {"group.id": "billing", "auto.offset.reset": "earliest", "enable.auto.commit": "false"},
        }),
    );
    assert_warns(&import, &[(1, "", "sends with acks=1")]);

    let reads_only =
        paste(&format!("{BINDER}.brokers=a:1\nspring.cloud.stream.bindings.a-in-0.destination=b"));
    assert_reads(&reads_only, json!({"producer": {}}));
}

#[test]
fn a_binding_beats_the_binder_which_beats_boot_which_beats_required_acks() {
    let lines = [
        format!("{BINDER}.requiredAcks=0\n"),
        "spring.kafka.producer.acks=all\n".into(),
        format!("{BINDER}.configuration.acks=0\n"),
        format!("{BINDER}.producer-properties.acks=1\n"),
        "spring.cloud.stream.kafka.bindings.a-out-0.producer.configuration.acks=all\n".into(),
    ];
    for (index, acks) in ["0", "all", "0", "1", "all"].into_iter().enumerate() {
        let text: String = lines[..=index].iter().rev().cloned().collect();
        assert_reads(&paste(&text), json!({"producer": {"acks": acks}}));
    }
}

#[test]
fn reads_a_bindings_container_and_the_binders_topics() {
    let import = paste(
        "spring.cloud.stream:\n  default.consumer.concurrency: 2\n  kafka:\n    binder: {replication-factor: 2, required-acks: all}\n    bindings.a-in-0.consumer: {ack-mode: record, start-offset: earliest}\n",
    );
    let consumers = &import.scenario.consumers;
    assert_eq!((consumers.len(), consumers[0].commit), (2, Some(Commit::Each)));
    assert_eq!(consumers[0].config.get("auto.offset.reset"), Some("earliest"));
    assert_eq!(import.scenario.topics[0].replication_factor, Some(2));
    assert_warns(&import, &[]);
}

#[test]
fn quarkus_is_read_as_it_runs_in_production() {
    let channel = "mp.messaging.outgoing.orders";
    let base = format!("{channel}.connector=smallrye-kafka\n");
    let import = paste(&base);
    assert_reads(&import, json!({"producer": {"acks": "1"}}));
    assert_warns(&import, &[(1, "", "sends with acks=1")]);
    let profiles = [
        format!("{base}%prod.{channel}.acks=all\n{channel}.acks=1\n%test.{channel}.acks=0\n"),
        format!(
            "'%prod':\n  {channel}.acks: all\nmp.messaging.outgoing:\n  orders: {{connector: smallrye-kafka}}\n'%test':\n  {channel}.acks: 0\n"
        ),
    ];
    for text in profiles {
        assert_reads(&paste(&text), json!({"producer": {"acks": "all"}}));
    }
}

#[test]
fn quarkus_commits_after_processing_unless_auto_commit_is_asked_for() {
    let base = "mp.messaging.incoming.a.connector=smallrye-kafka\n";
    let commit = |text: &str| paste(text).scenario.consumers[0].commit;
    assert_eq!(commit(base), Some(Commit::Sync));
    assert_eq!(commit(&format!("{base}mp.messaging.incoming.a.enable.auto.commit=true")), None);
}

#[test]
fn a_connector_overrides_the_workers_java_client() {
    let source = paste(
        r#"{"name": "db", "config": {"connector.class": "io.debezium.Connector", "group.id": "x", "max.batch.size": 1,
        "producer.override.acks": "1", "topic.creation.default.replication.factor": 2,
        "topic.creation.default.partitions": -1, "topic.creation.default.min.insync.replicas": 2}}"#,
    );
    let json = &source.json;
    assert_eq!(json["producer"]["acks"], "1");
    assert_eq!(json["producer"]["max.in.flight.requests.per.connection"], "1");
    assert_eq!(json["consumer"], json!({}));
    assert_eq!(assumption(&source, "producer-client"), "java");
    let topic = &source.scenario.topics[0];
    assert_eq!(
        (topic.replication_factor, topic.config.get("min.insync.replicas")),
        (Some(2), Some("2"))
    );
    assert_warns(&source, &[]);

    let sink =
        paste("connector.class=FileStreamSink\ntopics=a\nconsumer.override.max.poll.records=7\n");
    assert_reads(
        &sink,
        json!({"producer": {}, "consumer": {"max.poll.records": "7", "enable.auto.commit": "false", "auto.offset.reset": "earliest"}}),
    );
}

#[test]
fn a_connector_as_people_save_it_reads_the_same_or_says_why_not() {
    let connector = |extra| {
        paste(&format!(
            "{{\"connector.class\": \"Source\",\n\"producer.override.acks\": \"1\"{extra}}}"
        ))
    };
    let clean = connector("").scenario;
    for extra in [",", ",\n// a note\n", r#", "name": "\ud83d\udc69""#] {
        assert_eq!(connector(extra).scenario, clean, "{extra}");
    }
    assert_eq!(connector(" // a note\n").warnings[0].key, "connector.class");
}
