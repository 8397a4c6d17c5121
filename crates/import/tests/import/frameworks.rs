//! Frameworks that run the Java clients with defaults and names of their own.

use highwater_import::CaveatKind::*;
use highwater_scenario::{Commit, Framework};
use serde_json::json;

use crate::flows::*;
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
    assert_warns(&import, &[(3, "", "sends with acks=1")]);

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
        "spring.cloud.stream:\n  default.group: g\n  default.consumer.concurrency: 2\n  kafka:\n    binder: {replication-factor: 2, required-acks: all}\n    bindings.a-in-0.consumer: {ack-mode: record, start-offset: earliest}\n",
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
    let base = "kafka.bootstrap.servers=a:1\nmp.messaging.incoming.a.connector=smallrye-kafka\n";
    let commit = |text: &str| paste(text).scenario.consumers[0].commit;
    assert_eq!(commit(base), Some(Commit::Periodic));
    // SmallRye alone makes up a group at each start.
    assert_eq!(commit("mp.messaging.incoming.a.connector=smallrye-kafka"), Some(Commit::None));
    assert_eq!(commit(&format!("{base}mp.messaging.incoming.a.enable.auto.commit=true")), None);
}

const STREAM: &str = "spring.cloud.stream";

#[test]
fn each_binding_is_a_client_of_its_own() {
    let flows = pasted(&format!(
        "{STREAM}:
  default.group: all
  bindings:
    safe-out-0.destination: safe
    fast-out-0.destination: fast
    read-in-0: {{destination: 'fast,safe', group: readers}}
    audit-in-0.destination: audit
  kafka.bindings.safe-out-0.producer.configuration.acks: all"
    ));
    assert_eq!(written(&flows, "acks"), ["audit=default", "fast=1", "safe=all"]);
    assert_eq!(read(&flows, "group.id"), ["audit=all", "fast=readers", "safe=readers"]);
}

#[test]
fn bindings_are_kafkas_unless_the_file_names_another_broker() {
    let binding = format!("{STREAM}.bindings.a-out-0.destination=a\n");
    assert_warns(&paste(&binding), &[(1, "", "taken to be Kafka's"), (1, "", "acks=1")]);
    assert_eq!(doubts(&pasted(&format!("{binding}spring.rabbitmq.port=1"))[0]), [(Unknown, 1)]);
}

#[test]
fn variables_override_one_binding() {
    let flows = of(&[
        (
            "application.yml",
            "spring.cloud.stream:\n  bindings.orderProducer-out-0.destination: a\n  kafka.binder.brokers: b",
        ),
        (
            ".env",
            "SPRING_CLOUD_STREAM_KAFKA_BINDINGS_ORDER_PRODUCER_OUT_0_PRODUCER_CONFIGURATION_ACKS=0",
        ),
    ]);
    assert_eq!(written(&flows, "acks"), ["a=0"]);
}

#[test]
fn a_bindings_topic_settings_beat_the_binders_for_its_topic_alone() {
    let flows = pasted(&format!(
        "{STREAM}:
  bindings: {{a-out-0.destination: a, b-out-0.destination: b}}
  kafka:
    binder: {{replication-factor: 3, required-acks: all}}
    bindings.a-out-0.producer.topic: {{replication-factor: 1, properties.retention.ms: 5000}}"
    ));
    let topics: Vec<_> = flows.iter().map(|it| &it.scenario.as_ref().unwrap().topics[0]).collect();
    let sizes: Vec<_> =
        topics.iter().map(|it| (it.replication_factor, it.config.get("retention.ms"))).collect();
    assert_eq!(sizes, [(Some(1), Some("5000")), (Some(3), None)]);
    assert!(flows.iter().all(|it| tries(it).is_empty()));
}

#[test]
fn the_binder_drops_boots_auto_commit_and_group() {
    let base = format!(
        "spring.kafka.consumer.enable-auto-commit=true\nspring.kafka.consumer.group-id=boot\n{STREAM}.bindings.a-in-0.destination=a\n"
    );
    let flows = pasted(&base);
    assert_eq!(read(&flows, "group.id"), ["a=unnamed"]);
    assert_eq!(flows[0].scenario.as_ref().unwrap().consumers[0].commit, Some(Commit::None));
    assert_eq!(read(&flows, "auto.offset.reset"), ["a=latest"]);
    assert_eq!(doubts(&flows[0]), []);

    let own = format!(
        "{base}{STREAM}.bindings.a-in-0.group=g\n{STREAM}.kafka.bindings.a-in-0.consumer.configuration.enable.auto.commit=true"
    );
    assert_eq!(read(&pasted(&own), "auto.commit.interval.ms"), ["a=100"]);
}

#[test]
fn a_binding_that_resets_its_offsets_is_not_cleared() {
    let binding = |line: &str| {
        pasted(&format!(
            "{STREAM}.bindings.a-in-0.group=g\n{STREAM}.kafka.bindings.a-in-0.consumer.{line}"
        ))
    };
    assert_eq!(doubts(&binding("resetOffsets=true")[0]), [(Consumer, 2)]);
    assert_eq!(doubts(&binding("resetOffsets=false")[0]), []);
}

#[test]
fn each_binder_has_its_own_environment() {
    let flows = pasted(&format!(
        "{STREAM}:
  binders:
    safe: {{type: kafka, environment.{BINDER}.required-acks: all}}
    fast: {{type: kafka, environment.spring.kafka.producer.acks: 0}}
    queue.type: rabbit
  default-binder: fast
  bindings:
    a-out-0: {{destination: a, binder: safe}}
    b-out-0.destination: b
    c-out-0: {{destination: c, binder: queue}}"
    ));
    assert_eq!(written(&flows, "acks"), ["a=all", "b=0"]);
}

#[test]
fn kafka_streams_is_an_application_of_its_own() {
    let flows = pasted(&format!(
        "spring.application.name=shop\n{STREAM}.kafka.streams.binder.application-id=tally\n{STREAM}.bindings.count-in-0.destination=b\n{STREAM}.bindings.a-out-0.destination=a\n{STREAM}.bindings.a-out-0.binder=kafka"
    ));
    assert_eq!(names(&flows), ["shop on a", "shop-streams on a"]);
    assert_eq!((doubts(&flows[0]), doubts(&flows[1])), (vec![], vec![]));

    for text in [
        "spring.kafka.bootstrap-servers=a:1\nspring.kafka.streams.application-id=a",
        "kafka.bootstrap.servers=a:1\nquarkus.kafka-streams.topics=a",
        "replication.factor=3\napplication.id=a\nbootstrap.servers=a:1",
        "INFO StreamsConfig values:\nProducerConfig values:",
    ] {
        let flows = pasted(text);
        assert_eq!((flows.len(), &*flows[0].library), (1, "kafka-streams"), "{text}");
        assert_eq!(consumer(&flows).framework, Some(Framework::Streams), "{text}");
        assert_eq!(doubts(&flows[0]), [], "{text}");
    }
}

#[test]
fn each_quarkus_channel_is_a_client_of_its_own() {
    let channels = "mp.messaging.outgoing.safe.acks=all\nmp.messaging.outgoing.\"a.b\".topic=fast\nmp.messaging.outgoing.queue.connector=smallrye-amqp\nmp.messaging.outgoing.off.enabled=false\n";
    assert_eq!(written(&pasted(channels), "acks"), ["fast=1", "safe=all"]);
    assert_eq!(
        written(&pasted(&format!("{channels}kafka.acks=0")), "acks"),
        ["fast=0", "safe=all"]
    );
}

#[test]
fn quarkus_has_profile_files_and_variables() {
    let base = ("application.properties", "mp.messaging.outgoing.orders-out.topic=a");
    let prod = ("application-prod.properties", "mp.messaging.outgoing.orders-out.acks=all");
    let dev = ("application-dev.properties", "mp.messaging.outgoing.orders-out.acks=0");
    let variables = (".env", "MP_MESSAGING_OUTGOING_ORDERS_OUT_ACKS=0");
    assert_eq!(written(&of(&[base, dev]), "acks"), ["a=1"]);
    let located = format!("{}\nquarkus.config.locations=more.properties", base.1);
    assert_eq!(doubts(&pasted(&located)[0]), [(Unread, 2)]);
    assert_eq!(written(&of(&[prod, base, dev]), "acks"), ["a=all"]);
    assert_eq!(written(&of(&[base, prod, variables]), "acks"), ["a=0"]);
    assert_eq!(written(&of(&[(prod.0, base.1)]), "acks"), ["a=1"]);
}

#[test]
fn smallryes_strategies_that_are_not_modelled_are_caveats() {
    for (line, expected) in [
        ("commit-strategy=throttled", None),
        ("commit-strategy=checkpoint", Some(Consumer)),
        ("enable.auto.commit=true", None),
        ("failure-strategy=dead-letter-queue", None),
        ("failure-strategy=mine", Some(Errors)),
        ("group.id=${quarkus.uuid}", Some(Skips)),
        ("kafka-configuration=mine", Some(Unread)),
    ] {
        let flows = pasted(&format!("kafka.bootstrap.servers=a:1\nmp.messaging.incoming.a.{line}"));
        assert_eq!(doubts(&flows[0]), Vec::from_iter(expected.map(|kind| (kind, 2))), "{line}");
    }
}
