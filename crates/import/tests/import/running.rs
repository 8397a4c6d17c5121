//! What a running cluster and its clients report, and how far that reaches.

use highwater_import::CaveatKind::Outage;

use crate::clusters::{assert_doubts, assert_warned, estate, one, tries};
use crate::*;

const BROKER: (&str, &str) =
    ("server.properties", "process.roles=broker\nnode.id=1\nmin.insync.replicas=2");

#[test]
fn an_outage_that_describe_shows_is_not_cleared() {
    let described = |name, state| {
        let text = format!(
            "Topic: {name} PartitionCount: 1 ReplicationFactor: 3 Configs:\n Topic: {name} Partition: 0 {state}"
        );
        estate(&[BROKER, ("d.txt", &text)], &[])
    };
    for (name, state, phrase) in [
        ("a", "Leader: none Replicas: 1,2,3 Isr: 1,2", "no leader"),
        ("a", "Leader: 1 Replicas: 1,2,3 Isr: 1", "in sync (1)"),
        ("__consumer_offsets", "Leader: -1 Replicas: 1,2,3 Isr:", "no leader"),
    ] {
        assert_doubts(&described(name, state), &[(Outage, 2, phrase)]);
        assert_warned(&described(name, state), 2, phrase);
    }
    assert_doubts(
        &described("a", "Leader: 1 Replicas: 1,2,3 Isr: 1,2"),
        &[(Outage, 2, "one more broker")],
    );
    assert_doubts(&described("a", "Leader: 1 Replicas: 1,2,3 Isr: 1,2,3"), &[]);
}

#[test]
fn one_brokers_dynamic_setting_is_not_the_others() {
    let own = |kind, id| {
        format!(
            "{kind} configs for broker {id} are:\n  min.insync.replicas=3 sensitive=false synonyms={{DYNAMIC_BROKER_CONFIG:min.insync.replicas=3}}\n"
        )
    };
    for text in [own("Dynamic", 1), own("All", 1)] {
        assert_eq!(tries(&one(&text)), ["broker.min.insync.replicas=3|1"]);
        assert_eq!(
            tries(&estate(&[BROKER, ("c.txt", &text)], &[])),
            ["broker.min.insync.replicas=3|2"]
        );
    }
    assert!(tries(&one(&[1, 2, 3].map(|id| own("Dynamic", id)).concat())).is_empty());
}

#[test]
fn a_clients_release_does_not_contradict_the_brokers_files() {
    let beside = |release| {
        let log =
            format!("INFO ProducerConfig values: \n\tacks = 1\n\nINFO Kafka version: {release}");
        estate(&[BROKER, ("app.log", &log)], &[])
    };
    assert_eq!(beside("2.8.1").kafka(), estate(&[BROKER], &[]).kafka());
    assert_doubts(&beside("2.8.1"), &[]);
    assert_eq!(beside("3.6.1").kafka().to_string(), "3.6");
    let log = "INFO ConsumerConfig values: \n\tgroup.id = g\n\nINFO Kafka version: 2.8.1";
    let old = estate(&[BROKER, ("app.log", log), ("producer.properties", "linger.ms=5")], &[]);
    let mut caveats = old.flows().into_iter().flat_map(|it| it.caveats);
    assert!(caveats.any(|it| it.message.contains("default is acks=1")));
}

#[test]
fn a_services_defaults_are_explained_as_its_own() {
    let text = "resource \"aws_msk_cluster\" \"m\" {\n  kafka_version = \"3.6.0\"\n  number_of_broker_nodes = 2\n}";
    let toml = files(&[("main.tf", text)]).toml;
    assert!(toml.contains("the default that comes with main.tf:1"), "{toml}");
    assert!(toml.contains("taken to fit the number of brokers"), "{toml}");
}
