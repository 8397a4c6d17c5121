//! Kafka Connect's workers and connectors, and MirrorMaker.

use highwater_import::CaveatKind::*;
use highwater_scenario::OnError;
use serde_json::json;

use crate::flows::*;
use crate::*;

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
    for extra in
        [",", ",\n// a note\n", " // a note\n", " /* a\nnote */,", r#", "name": "\ud83d\udc69""#]
    {
        assert_eq!(connector(extra).scenario, clean, "{extra}");
    }
    let broken = connector(" oops\n");
    assert_eq!(broken.warnings[0].key, "connector.class");
    assert_eq!(doubts(&broken.flows()[0]), [(Unknown, 1)]);
}

#[test]
fn a_worker_in_any_form_has_connects_defaults_and_no_group() {
    for text in [
        "group.id=workers\nkey.converter=a.B\nproducer.acks=1",
        "CONNECT_BOOTSTRAP_SERVERS=a:1\nCONNECT_GROUP_ID=workers\nCONNECT_PRODUCER_ACKS=1",
        "kind: KafkaConnect\nmetadata: {name: c}\nspec:\n  config: {group.id: workers, producer.acks: 1}",
    ] {
        let flows = pasted(text);
        assert_eq!(written(&flows, "acks"), ["events=1"], "{text}");
        assert_eq!(written(&flows, "enable.idempotence"), ["events=false"]);
        assert_eq!(read(&flows, "auto.offset.reset"), ["events=earliest"]);
        assert_eq!(read(&flows, "group.id"), ["events=unnamed"]);
    }
}

#[test]
fn each_connector_is_an_application_on_its_own_worker() {
    let worker = |name, acks| {
        format!(
            "kind: KafkaConnect\nmetadata: {{name: {name}}}\nspec:\n  config: {{producer.acks: {acks}}}\n---\n"
        )
    };
    let connector = |name, worker, config| {
        format!(
            "kind: KafkaConnector\nmetadata: {{name: {name}, labels: {{strimzi.io/cluster: {worker}}}}}\nspec:\n  class: a.Source\n  config: {{{config}}}\n---\n"
        )
    };
    let resources = [
        connector("a", "fast", ""),
        connector("b", "fast", "producer.override.acks: all"),
        connector("c", "careless", ""),
        worker("fast", 1),
        worker("careless", 0),
    ];
    let flows = pasted(&resources.concat());
    assert_eq!(names(&flows), ["a on events", "b on events", "c on events"]);
    assert_eq!(written(&flows, "acks"), ["events=1", "events=all", "events=0"]);
}

#[test]
fn a_connector_that_tolerates_errors_is_not_cleared() {
    let connector = |class: &str| pasted(&format!("connector.class={class}\nerrors.tolerance=all"));
    assert_eq!(doubts(&connector("FileSource")[0]), [(Producer, 2)]);
    assert_eq!(consumer(&connector("FileSink")).on_error, Some(OnError::Skip));
    let kept = connector("FileSink\nerrors.deadletterqueue.topic.name=failed");
    assert_eq!(consumer(&kept).on_error, Some(OnError::DeadLetter));
}

#[test]
fn mirror_maker_is_not_judged() {
    for text in [
        "clusters = a, b\na->b.enabled = true\nreplication.factor=1",
        "connector.class=org.apache.kafka.connect.mirror.MirrorSourceConnector",
        "spec: {replicas: 1}\nkind: KafkaMirrorMaker2",
    ] {
        let flows = pasted(text);
        assert_eq!((flows.len(), &*flows[0].library), (1, "mirror-maker"), "{text}");
        assert_eq!(doubts(&flows[0]), [(Unknown, 1)]);
    }
}
