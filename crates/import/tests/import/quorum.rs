//! Who votes: the controllers or ZooKeeper's servers, and whether they are brokers too.

use highwater_import::CaveatKind::{Brokers, Outage};
use highwater_scenario::Owner;

use crate::clusters::{assert_doubts, estate, one, simulated};
use crate::*;

/// The brokers, the voters, and whether they are combined.
#[track_caller]
fn quorum(estate: &Estate) -> (u16, Option<u16>, bool) {
    let scenario = simulated(estate);
    scenario.plan().unwrap();
    (scenario.cluster.brokers, scenario.cluster.controllers, scenario.cluster.combined)
}

/// A Compose project with these nodes' ids and roles.
fn compose(voters: &str, nodes: &[(u32, &str)]) -> String {
    let service = |(id, roles): &(u32, &str)| {
        format!(
            "  n{id}:\n    image: apache/kafka:4.1.0\n    environment: {{KAFKA_NODE_ID: {id}, KAFKA_PROCESS_ROLES: '{roles}', KAFKA_CONTROLLER_QUORUM_VOTERS: '{voters}', KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1}}\n"
        )
    };
    format!("services:\n{}", nodes.iter().map(service).collect::<String>())
}

const BOTH: &str = "broker,controller";

#[test]
fn two_brokers_that_are_the_only_voters() {
    let estate = one(&compose("1@a:9093,2@b:9093", &[(1, BOTH), (2, BOTH)]));
    assert_eq!(quorum(&estate), (2, Some(2), true));
    assert_doubts(&estate, &[]);
}

#[test]
fn combined_voters_are_numbered_first() {
    let nodes = [(1, "broker"), (2, "broker"), (7, BOTH)];
    let estate = one(&compose("7@n7:9093", &nodes));
    assert_eq!(quorum(&estate), (3, Some(1), true));
    assert!(estate.renumbering()[0].contains("1 is your 7, 2 is your 1, 3 is your 2"));
}

#[test]
fn scaling_down_keeps_every_combined_voter() {
    let nodes: Vec<_> = (1..=8).map(|id| (id, if id <= 5 { BOTH } else { "broker" })).collect();
    let estate = one(&compose("1@a:1,2@b:1,3@c:1,4@d:1,5@e:1", &nodes));
    assert_eq!(quorum(&estate), (5, Some(5), true));
}

#[test]
fn a_mixed_quorum_is_a_stated_assumption() {
    let import = paste(&compose("1@a:1,2@b:1,3@c:1", &[(1, BOTH), (2, BOTH), (3, "controller")]));
    assert_eq!(quorum(&import), (2, Some(3), false));
    assert!(import.toml.contains("combined=no (assumed: only 2 of the 3 are brokers"));
    let pair = one(&compose("1@a:1,2@b:1", &[(1, BOTH), (2, "controller")]));
    assert_doubts(&pair, &[(Outage, 4, "mixed quorum")]);
}

#[test]
fn one_nodes_file_gives_the_whole_quorum() {
    for (text, expected) in [
        (
            "process.roles=broker\nnode.id=1\ncontroller.quorum.voters=8@a:1,9@b:1,10@c:1",
            (Some(3), false),
        ),
        (
            "process.roles=broker,controller\nnode.id=0\ncontroller.quorum.voters=0@a:1, 1@${B}:1, 2@c:1",
            (Some(3), true),
        ),
        (
            "process.roles=controller,broker\nnode.id=1\ncontroller.quorum.bootstrap.servers=a:1,b:1,c:1",
            (Some(3), true),
        ),
        (
            "broker.id=1\nzookeeper.connect=a:2181,b:2181,c:2181,d:2181,e:2181/kafka",
            (Some(5), false),
        ),
        ("broker.id=1\nzookeeper.connect=${ZOOKEEPER}", (None, false)),
        ("min.insync.replicas=2\nlog.dirs=/data", (None, false)),
    ] {
        let (_, voters, combined) = quorum(&estate(&[("server.properties", text)], &[]));
        assert_eq!((voters, combined), expected, "{text}");
    }
}

#[test]
fn combined_nodes_with_unreadable_voters_are_not_cleared_until_told() {
    let file = [(
        "server.properties",
        "process.roles=broker,controller\nnode.id=1\ncontroller.quorum.voters=${VOTERS}",
    )];
    assert_doubts(&estate(&file, &[]), &[(Outage, 1, "how many vote")]);
    let told = estate(&file, &[("controllers", "3")]);
    assert_eq!(quorum(&told), (3, Some(3), true));
    assert_doubts(&told, &[]);
    for bad in ["0", "10", "many"] {
        let error = try_estate(&[("s", b"log.dirs=/a")], &[("controllers", bad)]).err().unwrap();
        assert!(error.message.contains("from 1 to 9"), "{error}");
    }
}

#[test]
fn operators_and_charts_give_their_controllers() {
    let pool = |name, replicas, roles| {
        format!(
            "apiVersion: kafka.strimzi.io/v1\nkind: KafkaNodePool\nmetadata: {{name: {name}}}\nspec: {{replicas: {replicas}, roles: [{roles}]}}\n---\n"
        )
    };
    let kafka = |api, spec| {
        format!("apiVersion: {api}\nkind: Kafka\nmetadata: {{name: k}}\nspec: {spec}\n---\n")
    };
    let strimzi = "kafka.strimzi.io/v1beta2";
    let confluents = kafka("platform.confluent.io/v1beta1", "{replicas: 3}")
        + "apiVersion: platform.confluent.io/v1beta1\nkind: KRaftController\nspec: {replicas: 5}";
    for (text, expected) in [
        (pool("a", 3, BOTH) + &pool("b", 4, "broker"), (3, Some(3), true)),
        (pool("a", 1, "controller") + &pool("b", 4, "broker"), (3, Some(1), false)),
        (kafka(strimzi, "{kafka: {replicas: 3}, zookeeper: {replicas: 5}}"), (3, Some(5), false)),
        (kafka(strimzi, "{kafka: {replicas: 3}}"), (3, None, false)),
        (confluents, (3, Some(5), false)),
        ("overrideConfiguration: {min.insync.replicas: 2}".into(), (3, Some(3), true)),
        (
            "controller: {replicaCount: 1, controllerOnly: true}\nbroker: {replicaCount: 3}".into(),
            (3, Some(1), false),
        ),
        ("replicaCount: 3\nzookeeper: {replicaCount: 3}".into(), (3, Some(3), false)),
    ] {
        assert_eq!(quorum(&estate(&[("a.yaml", &text)], &[])), expected, "{text}");
    }
}

#[test]
fn a_running_quorum_beats_the_files() {
    let file =
        ("server.properties", "process.roles=broker\nnode.id=1\ncontroller.quorum.voters=9@a:1");
    for printed in [
        "LeaderId: 7\nCurrentVoters:          [7,8,9]\nCurrentObservers:       [1,2,3]",
        "NodeId\tLogEndOffset\tLag\tStatus\n7\t10\t0\tLeader\n8\t10\t0\tFollower\n9\t10\t0\tFollower\n1\t10\t0\tObserver",
    ] {
        assert_eq!(quorum(&estate(&[file, ("quorum.txt", printed)], &[])), (3, Some(3), false));
    }
}

#[test]
fn a_fix_that_adds_brokers_to_a_small_quorum_adds_voters() {
    let inputs = [Input::new("compose.yml", compose("1@n1:9093", &[(1, BOTH)]).into())];
    let choices = Choices::default();
    let before = import(&inputs, &choices).unwrap();
    let change = before.flows()[0].change(Owner::Cluster, "", "brokers", "3").unwrap();
    let patch = before.patch(&inputs, &choices, &[change], highwater_import::Purpose::Show);
    assert!(patch.steps.iter().any(|it| it.starts_with("Run 3 controllers")), "{:?}", patch.steps);
    assert_eq!(quorum(&import(&patch.inputs, &patch.choices).unwrap()), (3, Some(3), true));
}

#[test]
fn what_gives_the_quorum_is_not_called_unmodelled() {
    assert!(one(&compose("1@n1:9093", &[(1, BOTH)])).not_modelled.is_empty());
    let cleaner = one("broker.id=1\nlog.cleaner.threads=2\nlog.cleaner.backoff.ms=5");
    assert_eq!(Vec::from_iter(cleaner.not_modelled), ["other log.cleaner.*"]);
    let strimzi = "apiVersion: kafka.strimzi.io/v1\nkind: Kafka\nspec:\n  kafka:\n    config: {controller.quorum.fetch.timeout.ms: 9000}";
    let config = simulated(&one(strimzi)).cluster.config;
    assert_eq!(config.get("controller.quorum.fetch.timeout.ms").unwrap(), "9000");
}

#[test]
fn voters_that_may_be_brokers_are_only_assumed_not_to_be() {
    let import = paste("process.roles=broker\nnode.id=2\ncontroller.quorum.voters=1@a:1");
    assert!(import.toml.contains("combined=no (assumed: no file says"), "{}", import.toml);
}

#[test]
fn a_brokers_log_gives_its_quorum() {
    let log = "INFO KafkaConfig values: \n\tbroker.rack = null\n\tcontroller.quorum.voters = [1@a:9093, 2@b:9093]\n\tnode.id = 1\n\tprocess.roles = [broker, controller]\n";
    assert_eq!(quorum(&one(log)), (3, Some(2), true));
}

#[test]
fn a_pool_with_unreadable_roles_is_not_dropped_in_silence() {
    for roles in ["[Controller]", "[broker, '{{ role }}']", "controller"] {
        let text = format!(
            "apiVersion: kafka.strimzi.io/v1\nkind: KafkaNodePool\nspec: {{replicas: 3, roles: {roles}}}"
        );
        let files = [("pool.yaml", text.as_str()), ("server.properties", "num.partitions=3")];
        assert_doubts(&estate(&files, &[]), &[(Brokers, 3, "roles cannot be read")]);
    }
}
