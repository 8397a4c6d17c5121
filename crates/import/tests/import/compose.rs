//! Compose projects of several files, and what images make of their variables.

use highwater_import::CaveatKind::{Brokers, CannotStart, Unknown};

use crate::clusters::*;

/// Three brokers, with this added to the service.
fn three(image: &str, rest: &str) -> String {
    format!("services:\n  kafka:\n    image: {image}\n    scale: 3\n    {rest}\n")
}

const APACHE: &str = "apache/kafka:4.1.0";
const SOUND: &str =
    "environment: {KAFKA_DEFAULT_REPLICATION_FACTOR: 3, KAFKA_MIN_INSYNC_REPLICAS: 2}";

#[test]
fn a_profiles_brokers_start_only_when_it_is_chosen() {
    let text = "services:\n  a: {image: apache/kafka}\n  b: {image: apache/kafka, profiles: [big]}";
    let compose = ("compose.yml", text);
    let plain = estate(&[compose], &[]);
    assert_eq!(plain.brokers(), 1);
    assert_warned(&plain, 3, "assume compose-profiles=big");
    assert_eq!(estate(&[compose], &[("compose-profiles", "big")]).brokers(), 2);
    assert_eq!(estate(&[compose, (".env", "COMPOSE_PROFILES=big")], &[]).brokers(), 2);
}

#[test]
fn where_every_broker_needs_a_profile_each_is_tried() {
    let text = "services:\n  a: {image: apache/kafka, profiles: [x]}\n  b: {image: apache/kafka, profiles: [y]}";
    assert_eq!(tries(&one(text)), ["compose-profiles=x|y"]);
    let none = estate(&[("compose.yml", text)], &[("compose-profiles", "none")]);
    assert_doubts(&none, &[(Unknown, 2, "No broker starts")]);
}

#[test]
fn a_base_in_another_file_is_no_broker_and_must_be_given() {
    let heirs = "services:\n  a: {extends: {file: ../common.yml, service: kafka}, scale: 2}\n  b: {extends: {file: ../common.yml, service: kafka}, scale: 1, environment: {KAFKA_NODE_ID: 7}}";
    let (heirs, base) = (("dev/compose.yml", heirs), three(APACHE, SOUND));
    for files in [[heirs, ("common.yml", &base)], [("common.yml", &base), heirs]] {
        let whole = estate(&files, &[]);
        assert_eq!(whole.brokers(), 3);
        assert_eq!(topics(&whole), ["events: 3 replicas, 2 in sync"]);
        assert_doubts(&whole, &[]);
    }
    let caveats = estate(&[heirs], &[]).flows().remove(0).caveats;
    assert!(caveats.iter().any(|it| it.kind == Unknown && it.message.starts_with("extends:")));
}

#[test]
fn an_included_files_services_are_part_of_the_project() {
    let main = ("compose.yml", "include: [kafka/nodes.yml]\nservices:\n  db: {image: postgres}");
    let whole = estate(&[main, ("kafka/nodes.yml", &three(APACHE, SOUND))], &[]);
    assert_eq!(topics(&whole), ["events: 3 replicas, 2 in sync"]);
    assert_doubts(&whole, &[]);
    assert_doubts(&estate(&[main], &[]), &[(Unknown, 1, "include:")]);
}

#[test]
fn files_that_name_each_other_are_still_read() {
    let file = |other| format!("include: [{other}]\n{}", three(APACHE, "extends: kafka"));
    let looped = estate(&[("a.yml", &file("b.yml")), ("b.yml", &file("a.yml"))], &[]);
    assert!(looped.flows()[0].caveats.iter().any(|it| it.kind == Unknown));
}

#[test]
fn an_override_changes_its_base_and_a_whole_file_does_not() {
    let base = three(APACHE, SOUND);
    let beside = |name, text: &str| estate(&[(name, text), ("compose.yml", &base)], &[]);
    let change = "services:\n  kafka:\n    environment: [KAFKA_MIN_INSYNC_REPLICAS=1]";
    for name in ["compose.override.yml", "compose.prod.yml"] {
        assert_eq!(topics(&beside(name, change)), ["events: 3 replicas, 1 in sync"]);
        assert_doubts(&beside(name, change), &[]);
    }
    let replaced = beside("compose.override.yml", &change.replace('[', "!override ["));
    assert_eq!(topics(&replaced), ["events: 1 replicas, 1 in sync"]);
    let unrelated = beside("test.yml", &three(APACHE, ""));
    assert_eq!(topics(&unrelated), ["events: 1 replicas, 1 in sync"]);
    assert_doubts(&unrelated, &[(Brokers, 2, "second cluster")]);
}

#[test]
fn nodes_that_join_different_quorums_are_different_clusters() {
    let node = |name, keeper| {
        format!(
            "  {name}:\n    image: wurstmeister/kafka\n    environment: {{KAFKA_ZOOKEEPER_CONNECT: '{keeper}'}}\n"
        )
    };
    let nodes = [node("a", "z1:2181,z2:2181"), node("b", "z2:2181"), node("c", "z2:2181/other")];
    let estate = one(&format!("services:\n{}", nodes.concat()));
    assert_eq!((estate.brokers(), estate.kafka().to_string()), (2, "2.8".into()));
    assert_doubts(&estate, &[(Brokers, 8, "second cluster")]);
}

#[test]
fn dot_env_only_fills_in_and_an_env_file_only_reaches_the_container() {
    let compose = three(
        APACHE,
        "env_file: kafka.env\n    environment: {KAFKA_DEFAULT_REPLICATION_FACTOR: '${COPIES:-2}'}",
    );
    let files = [
        ("compose.yml", compose.as_str()),
        ("kafka.env", "COPIES=3\nKAFKA_UNCLEAN_LEADER_ELECTION_ENABLE=true"),
        (".env", "KAFKA_MIN_INSYNC_REPLICAS=2"),
        ("other/.env", "COPIES=1"),
    ];
    let whole = estate(&files, &[]);
    assert_eq!(topics(&whole), ["events: 2 replicas, 1 in sync, unclean"]);
    assert_warned(&whole, 1, "reaches no container");
    assert_doubts(&estate(&files[..1], &[]), &[(Unknown, 5, "env_file:")]);
}

#[test]
fn a_mounted_file_is_the_nodes_own_and_must_be_given() {
    let file = ("conf/k.properties", "log.dirs=/d\ndefault.replication.factor=2");
    let mount = |image, target: &str| {
        let volumes = format!("volumes: ['./conf/k.properties:{target}/server.properties:ro']");
        three(
            image,
            &format!("{volumes}\n    environment: {{KAFKA_DEFAULT_REPLICATION_FACTOR: 3}}"),
        )
    };
    let apache = mount(APACHE, "/mnt/shared/config");
    let appended = estate(&[("compose.yml", &apache), file], &[]);
    assert_eq!(topics(&appended), ["events: 3 replicas, 1 in sync"]);
    assert!(tries(&appended).is_empty());
    assert_doubts(&one(&apache), &[(Unknown, 5, "volumes:")]);
    let bitnami = mount("bitnami/kafka:3.9", "/bitnami/kafka/config");
    let replaced = estate(&[("compose.yml", &bitnami), file], &[]);
    assert_eq!(topics(&replaced), ["events: 2 replicas, 1 in sync"]);
    assert_warned(&replaced, 6, "ignores its variables");
}

#[test]
fn a_command_that_skips_the_images_script_passes_on_only_its_overrides() {
    let command = "command: sh -c 'bin/kafka-server-start.sh config/server.properties --override default.replication.factor=$${KAFKA_DEFAULT_REPLICATION_FACTOR}'";
    let estate =
        one(&three("quay.io/strimzi/kafka:0.45.0-kafka-3.9.0", &format!("{command}\n    {SOUND}")));
    assert_eq!(topics(&estate), ["events: 3 replicas, 1 in sync"]);
    assert_warned(&estate, 6, "--override");
}

#[test]
fn tools_are_no_brokers() {
    for tool in [
        "{image: 'confluentinc/cp-kafka-connect:7.8.0', command: [bash, -c, /etc/confluent/docker/run]}",
        "{image: 'apache/kafka:4.1.0', command: connect-distributed.sh c.properties}",
        "{image: provectuslabs/kafka-ui, environment: {KAFKA_LISTENERS: x}}",
        "{image: redpandadata/console}",
    ] {
        let estate = one(&format!("{}  tool: {tool}", three(APACHE, SOUND)));
        assert_eq!(estate.brokers(), 3, "{tool}");
        assert_doubts(&estate, &[]);
    }
}

#[test]
fn brackets_need_no_indentation() {
    let check = "healthcheck:\n      test: [\n      CMD,\n   'true',\n      ]";
    let estate = one(&three(APACHE, &format!("{check}\n    {SOUND}")));
    assert_eq!(topics(&estate), ["events: 3 replicas, 2 in sync"]);
}

#[test]
fn replicas_cannot_share_an_id() {
    let shared = one(&three(APACHE, "environment: {KAFKA_NODE_ID: 1}"));
    assert_doubts(&shared, &[(CannotStart, 5, "KAFKA_NODE_ID: All 3 replicas")]);
    assert_doubts(&one(&three("wurstmeister/kafka", "environment: {KAFKA_BROKER_ID: -1}")), &[]);
}

#[test]
fn bitnamis_alias_beats_the_name_that_it_stands_for() {
    let variables = "environment:\n      KAFKA_DEFAULT_REPLICATION_FACTOR: 1\n      KAFKA_CFG_DEFAULT_REPLICATION_FACTOR: 3";
    let estate = one(&three("bitnami/kafka:3.9", variables));
    assert_eq!(topics(&estate), ["events: 1 replicas, 1 in sync"]);
    assert_warned(&estate, 7, "overwrites");
}

#[test]
fn an_image_with_no_fixed_tag_has_no_zookeeper_mode() {
    let zookeeper = "environment: {KAFKA_ZOOKEEPER_CONNECT: 'keeper:2181'}";
    for image in ["confluentinc/cp-kafka", "bitnami/kafka:latest"] {
        let text = three(image, zookeeper);
        assert_doubts(&one(&text), &[(CannotStart, 3, "no fixed tag")]);
        assert_doubts(&estate(&[("pasted", &text)], &[("kafka", "3.9")]), &[]);
    }
    let pinned = one(&three("confluentinc/cp-kafka:8.0.0", zookeeper));
    assert_doubts(&pinned, &[(CannotStart, 5, "no ZooKeeper mode")]);
}

#[test]
fn each_release_that_may_run_is_tried() {
    let mixed = format!("{}  old: {{image: 'apache/kafka:3.8.0'}}", three(APACHE, ""));
    assert_eq!(tries(&one(&mixed)), ["kafka=4.1|3.8"]);
    assert_eq!(tries(&one(&three("apache/kafka:${TAG}", ""))), ["kafka=4.3|3.9|2.8"]);
}

#[test]
fn a_server_that_is_not_kafka_is_not_judged() {
    let estate = one(&three("redpandadata/redpanda:v24.1.1", "command: redpanda start"));
    assert_doubts(&estate, &[(Unknown, 3, "Redpanda is not Kafka")]);
}

#[test]
fn settings_that_a_script_writes_are_read_and_doubted_beside_a_variable() {
    let script = "command: |\n      sed -i s/default.replication.factor=1/default.replication.factor=2/ a\n      export KAFKA_MIN_INSYNC_REPLICAS=1\n      /etc/kafka/docker/run";
    let alone = one(&three(APACHE, script));
    assert_eq!(topics(&alone), ["events: 2 replicas, 1 in sync"]);
    let beside = one(&three(APACHE, &format!("{script}\n    {SOUND}")));
    assert!(tries(&beside).contains(&"broker.min.insync.replicas=2|1".into()));
}

#[test]
fn a_topic_that_a_job_creates_takes_the_controllers_default() {
    let controller =
        "  c: {image: 'apache/kafka:3.9.0', environment: {KAFKA_PROCESS_ROLES: controller}}\n";
    let job = "  job: {image: a, command: kafka-topics --create --topic t --partitions 1}";
    let brokers =
        three("apache/kafka:3.9.0", &SOUND.replace('{', "{KAFKA_PROCESS_ROLES: broker, "));
    assert_eq!(topics(&one(&format!("{brokers}{controller}"))), ["events: 3 replicas, 2 in sync"]);
    assert_eq!(topics(&one(&format!("{brokers}{controller}{job}"))), ["t: 1 replicas, 2 in sync"]);
}

#[test]
fn an_unknown_image_is_told_by_its_variables_and_warned_of() {
    let estate = one(&three("ours/bus:7", "environment: {KAFKA_ADVERTISED_HOST_NAME: a}"));
    assert_eq!(
        simulated(&estate).cluster.config.get("offsets.topic.replication.factor"),
        Some("1")
    );
    assert_warned(&estate, 3, "does not know this image");
}
