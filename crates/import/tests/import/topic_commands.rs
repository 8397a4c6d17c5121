//! Topics that scripts, jobs and playbooks create.

use crate::clusters::{estate, topics, tries};
use crate::*;

const BROKER: &str =
    "process.roles=broker\nnode.id=1\ndefault.replication.factor=3\nmin.insync.replicas=2";

fn beside_brokers(name: &str, text: &str) -> Estate {
    estate(&[("server.properties", BROKER), (name, text)], &[])
}

#[test]
fn each_way_to_create_a_topic_declares_it() {
    for (name, text, replicas) in [
        ("t.sh", "kafka-topics.sh --create --topic a --replica-assignment 1,2,3", 1),
        ("t.sh", "kafka-topics.sh --create --replica-assignment '1:2,2:3' --topic a", 2),
        ("t.sh", "kafka-topics.sh --create --topic a", 3),
        ("t.sh", "rpk topic create a -p 3 -r 1 --brokers k:9092", 1),
        ("t.sh", "rpk topic create -r 1 --partitions=3 a", 1),
        ("t.sh", "sh -c 'rpk topic create a -r2'", 2),
        (
            "compose.yml",
            "services:\n  init:\n    image: redpandadata/redpanda\n    entrypoint: rpk topic create a -r 1",
            1,
        ),
        ("t.yaml", "- tasks:\n  - kafka_topic: {name: a, partitions: 3, replica_factor: 1}", 1),
        ("t.yaml", "- tasks:\n  - kafka_topic: {name: a, replica_factor: 1}", 1),
    ] {
        let expected = format!("a: {replicas} replicas, 2 in sync");
        assert_eq!(topics(&beside_brokers(name, text)), [expected], "{text}");
    }
    assert_eq!(topics(&beside_brokers("t.sh", "rpk topic create a b -r 1")).len(), 2);
}

#[test]
fn flags_may_stand_anywhere_and_their_values_are_no_names() {
    for text in [
        "rpk topic create --brokers k:9092 -r 2 -c min.insync.replicas=1 a b",
        "rpk topic create a -X pass=hunter2 --password hunter2 b -r=2 -cmin.insync.replicas=1",
        "rpk --unheard-of topic -X brokers=k:9092 create --if-not-exists a --replicas 2 b --topic-config=min.insync.replicas=1",
        "rpk topic create --brokers $(cat hosts | head -1) -p -1 a b --unheard-of -r 2 -c min.insync.replicas=1 2>&1",
        "rpk topic create a b -r 2\nrpk topic alter-config --set min.insync.replicas=1 a b > log",
        "for it in 1; do confluent kafka topic create --url http://k:8082 a --replication-factor 2 --config min.insync.replicas=1; done\n\
         confluent kafka topic create b --replication-factor 2\nconfluent kafka topic update b --config min.insync.replicas=1",
    ] {
        let expected = ["a: 2 replicas, 1 in sync", "b: 2 replicas, 1 in sync"];
        assert_eq!(topics(&beside_brokers("t.sh", text)), expected, "{text}");
    }
    let deleted = "rpk topic create a -c min.insync.replicas=3\nrpk topic alter-config -d min.insync.replicas a";
    assert_eq!(topics(&beside_brokers("t.sh", deleted)), ["a: 3 replicas, 2 in sync"]);
}

#[test]
fn a_tool_is_known_by_its_arguments_however_it_is_run() {
    let flags = "--topic a --replication-factor 1 --create";
    for text in [
        format!("\"${{KAFKA_HOME}}/bin/kafka-topics.sh\" {flags}"),
        format!("KT=\"/opt/bin/kafka-topics.sh --bootstrap-server k:9092\"\n$KT {flags}"),
        format!("KT=$KAFKA_HOME/bin/kafka-topics.sh\nsleep 1 && docker exec k \"$KT\" {flags}"),
        format!("kt() {{ kafka-topics.sh --bootstrap-server k:9092 \"$@\"; }}\nkt {flags}"),
        "OPTS='--partitions 3 --replication-factor 1' # small\nkafka-topics.sh --create --topic a $OPTS".into(),
        "RPK=\"rpk -X brokers=$HOST\"\n$RPK topic create a -r 1\necho topic create done".into(),
    ] {
        let estate = beside_brokers("t.sh", &format!("#!/bin/bash\n{text}"));
        assert_eq!(topics(&estate), ["a: 1 replicas, 2 in sync"], "{text}");
        assert!(tries(&estate).is_empty(), "{text}");
    }
}

#[test]
fn what_a_variable_full_of_flags_may_set_is_tried_each_way() {
    for (text, open) in [
        ("ARGS=(--replication-factor 1)\nkafka-topics.sh --create --topic a \"${ARGS[@]}\"", 3),
        ("kafka-topics.sh --create $MORE --topic a --replication-factor 3", 2),
        (
            "kafka-topics.sh $MORE --create --topic a --replication-factor 3 --config min.insync.replicas=2",
            1,
        ),
        ("kafka-topics.sh --bootstrap-server $HOST --create --topic a > $LOG", 0),
        ("rpk topic create $TOPIC", 0),
        ("rpk topic create a $MORE", 6),
        ("kafka-topics.sh --create --replication-factor 3 --topic \"$@\"", 2),
        ("kafka-topics.sh --create --replication-factor 3 --topic $@", 2),
        ("kafka-topics.sh --create --topic a --replication-factor 3 --config \"$c\"", 2),
        ("kafka-topics.sh --create --topic a --replication-factor \"${2:-3}\"", 1),
        ("args=(\n--create\n--topic a\n)\nkafka-topics.sh \"${args[@]}\"", 3),
        ("A=(--create --replication-factor 1)\nkafka-topics.sh \"${A[@]}\" --topic a", 2),
        ("C=\"kafka-topics.sh --create\"\nC+=\" --topic a\"\neval $C", 3),
    ] {
        assert_eq!(tries(&beside_brokers("t.sh", text)).len(), open, "{text}");
    }
}

#[test]
fn a_command_ends_at_a_pipe_or_at_the_next_command() {
    let create = "kafka-topics.sh --bootstrap-server $(cat hosts | head -1) 2>&1 --create --topic a --replication-factor 1";
    for next in ["&& kafka-console-consumer.sh --topic b", "| report --replicas 3"] {
        let estate = beside_brokers("t.sh", &format!("{create} {next}"));
        assert_eq!(topics(&estate), ["a: 1 replicas, 2 in sync"], "{next}");
    }
}

#[test]
fn a_name_with_a_variable_in_it_is_not_known() {
    for text in [
        "rpk topic create -r 1 $TOPIC",
        "rpk topic create -r 1 {{ topic }}",
        "rpk topic create -r 1 café",
        "kafka-topics.sh --create --topic a-$STAGE --replication-factor 1",
    ] {
        let expected = ["topic-on-line-1: 1 replicas, 2 in sync"];
        assert_eq!(topics(&beside_brokers("t.sh", text)), expected, "{text}");
    }
}

#[test]
fn a_scripts_variable_counts_if_nothing_else_may_set_it() {
    let create = "kafka-topics.sh --create --topic a --partitions 1 --replication-factor $RF";
    let script = |start| beside_brokers("t.sh", &format!("#!/bin/bash\n{start}\n{create}"));
    assert_eq!(topics(&script("RF=1")), ["a: 1 replicas, 2 in sync"]);
    assert!(tries(&script("export RF=\"1\" # few")).is_empty());
    for start in [
        "RF=3\n[ -n \"$DEV\" ] && RF=1",
        "RF=3\nread RF",
        "RF=$1",
        "RF=3\nsource ./prod.env",
        "RF=3\n[ -f env ] && . ./env",
    ] {
        assert_eq!(tries(&script(start)).len(), 1, "{start}");
    }
}

#[test]
fn an_alteration_beats_the_creation() {
    for (change, least) in
        [("--add-config min.insync.replicas=1", 1), ("--delete-config min.insync.replicas", 2)]
    {
        let script = format!(
            "kafka-topics.sh --create --topic a --config min.insync.replicas=3\nkafka-configs.sh --alter --entity-type topics --entity-name a {change}"
        );
        let estate = beside_brokers("t.sh", &script);
        assert_eq!(topics(&estate), [format!("a: 3 replicas, {least} in sync")]);
        assert!(tries(&estate).is_empty());
    }
}
