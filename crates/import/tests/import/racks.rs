//! Racks and zones, and the files that seem to give them and do not.

use highwater_import::CaveatKind::Zones;

use crate::clusters::{assert_doubts, estate, one, simulated};
use crate::*;

/// The brokers' racks, and the controllers'.
#[track_caller]
fn racks(estate: &Estate) -> [String; 2] {
    let scenario = simulated(estate);
    scenario.plan().unwrap();
    [scenario.cluster.racks.join(" "), scenario.cluster.controller_racks.join(" ")]
}

#[track_caller]
fn assert_open(estate: &Estate, phrase: &str) {
    let caveats = &estate.flows()[0].caveats;
    let is_it = |it: &highwater_import::Caveat| it.kind == Zones && it.message.contains(phrase);
    assert!(caveats.iter().any(is_it), "{caveats:#?}");
}

fn three_zones() -> String {
    String::from_utf8(sample("strimzi-three-zones.yaml")).unwrap()
}

const THREE: &str = "zone-1 zone-2 zone-3";

/// One file for each combined node.
fn nodes(racks: &[&str], choices: &[(&str, &str)]) -> Estate {
    let file = |(id, rack): (u32, &&str)| {
        let text = format!(
            "process.roles=broker,controller\nnode.id={id}\ncontroller.quorum.voters=1@a:1,2@b:1,3@c:1\nbroker.rack={rack}"
        );
        (format!("{id}/server.properties"), text)
    };
    let files: Vec<_> = (1..).zip(racks).map(file).collect();
    estate(&files.iter().map(|it| (&*it.0, &*it.1)).collect::<Vec<_>>(), choices)
}

#[test]
fn each_node_has_its_own_rack() {
    let estate = nodes(&["a", "a", "b"], &[]);
    assert_eq!(racks(&estate), ["a a b", ""]);
    assert_doubts(&estate, &[]);
    assert!(estate.not_modelled.iter().all(|it| !it.contains("rack")));
    let explanation = estate.explanation(&[], &[]);
    assert!(
        explanation.contains("broker 3: a controller too, rack b (3/server.properties:4)"),
        "{explanation}"
    );
}

#[test]
fn some_racks_are_as_good_as_none() {
    for (given, phrase) in
        [(&["a"][..], "only 1 of the 3"), (&["a", "b", "${AZ}"], "cannot be read")]
    {
        let estate = nodes(given, &[]);
        assert_eq!(racks(&estate), ["", ""]);
        assert_open(&estate, phrase);
    }
    for (answer, expected) in [("x, y", "x y x"), ("3", THREE), ("none", "")] {
        let told = nodes(&["a"], &[("racks", answer)]);
        assert_eq!(racks(&told)[0], expected);
        assert_doubts(&told, &[]);
    }
    for bad in ["0", "65", "a,,b", ""] {
        assert!(try_estate(&[("s", b"log.dirs=/a")], &[("racks", bad)]).is_err(), "{bad}");
    }
}

#[test]
fn a_rack_that_may_be_a_hosts_name_is_not_repeated() {
    let estate = nodes(&["db1.corp.example", "b", "db1.corp.example"], &[]);
    assert_eq!(racks(&estate)[0], "unnamed-rack-1 b unnamed-rack-1");
    assert!(!estate.explanation(&[], &[]).contains("corp"));
}

#[test]
fn strimzi_in_three_zones() {
    let import = paste(&three_zones());
    assert_eq!(racks(&import), [THREE, THREE]);
    let cluster = &import.scenario.cluster;
    assert_eq!((cluster.controllers, cluster.combined, cluster.ephemeral), (Some(3), false, false));
    assert_doubts(&import, &[]);
    let two = one(&three_zones().replace("minDomains: 3", "minDomains: 2"));
    assert_eq!(racks(&two), ["zone-1 zone-2 zone-1 zone-2", "zone-1 zone-2 zone-1"]);
}

#[test]
fn a_spread_that_promises_nothing_gives_no_zones() {
    for (from, to, phrase) in [
        ("minDomains: 3", "", "how many zones"),
        ("DoNotSchedule", "ScheduleAnyway", "how many zones"),
        ("maxSkew: 1", "maxSkew: 4", "how many zones"),
        ("pool-name: brokers", "pool-name: typo", "how many zones"),
        ("strimzi.io/pool-name: brokers", "strimzi.io/cluster: prod", "how many zones"),
        ("rack:\n      topologyKey", "rock:\n      topologyKey", "Kafka is not told"),
        (
            "rack:\n      topologyKey: topology.kubernetes.io/zone",
            "rack:\n      topologyKey: kubernetes.io/hostname",
            "does not name a zone",
        ),
    ] {
        let estate = one(&three_zones().replace(from, to));
        assert_eq!(racks(&estate), ["", ""], "{to}");
        assert_open(&estate, phrase);
    }
}

#[test]
fn one_broker_in_each_zone_needs_no_rack_awareness() {
    let text = three_zones().replace("rack:", "rock:").replace("replicas: 6", "replicas: 3");
    assert_eq!(racks(&one(&text)), [THREE, THREE]);
}

#[test]
fn controllers_in_unknown_zones_are_not_cleared() {
    let text = three_zones().replace("pool-name: controllers", "pool-name: typo");
    let import = paste(&text);
    assert_eq!(racks(&import), [THREE, "unknown-zone-1 unknown-zone-2 unknown-zone-3"]);
    assert_doubts(&import, &[(Zones, 7, "controller-racks=3")]);
    assert_eq!(highwater_import::caveats_of(&import.scenario, "mine.toml")[0].kind, Zones);
    let told = estate(&[("k.yaml", &text)], &[("controller-racks", "3")]);
    assert_eq!(racks(&told), [THREE, THREE]);
    assert_doubts(&told, &[]);
    // A quorum that no file gives is an assumption, which the drill's verdict states.
    assert_doubts(&estate(&[("k.yaml", &text)], &[("controllers", "unknown")]), &[]);
}

#[test]
fn controllers_that_cannot_be_counted_are_not_cleared() {
    assert_open(
        &one(&three_zones().replace("replicas: 3", "replicas: ${N}")),
        "cannot be read here",
    );
}

#[test]
fn pools_that_are_pinned_to_zones() {
    let pool = |name, roles, zone| {
        format!(
            "apiVersion: kafka.strimzi.io/v1\nkind: KafkaNodePool\nmetadata: {{name: {name}}}\nspec:\n  replicas: 1\n  roles: [{roles}]\n  template: {{pod: {{affinity: {{nodeAffinity: {{requiredDuringSchedulingIgnoredDuringExecution: {{nodeSelectorTerms: [{{matchExpressions: [{{key: topology.kubernetes.io/zone, operator: In, values: [{zone}]}}]}}]}}}}}}}}}}\n---\n"
        )
    };
    let brokers =
        |last| pool("a", "broker", "x") + &pool("b", "broker", "y") + &pool("c", "broker", last);
    assert_eq!(racks(&one(&(brokers("z") + &pool("d", "controller", "y")))), ["x y z", "y"]);
    // It may land in either.
    assert_eq!(racks(&one(&brokers("'y', z")))[0], "");
    assert_open(
        &one(&(brokers("z") + &pool("d", "controller", "w"))),
        "no broker's rack has its name",
    );
}

#[test]
fn workloads_and_charts_that_keep_pods_apart() {
    let apart = |labels| {
        format!(
            "affinity: {{podAntiAffinity: {{requiredDuringSchedulingIgnoredDuringExecution: [{{topologyKey: topology.kubernetes.io/zone, labelSelector: {{matchLabels: {{{labels}}}}}}}]}}}}"
        )
    };
    let set = format!(
        "apiVersion: apps/v1\nkind: StatefulSet\nmetadata: {{name: kafka}}\nspec:\n  replicas: 3\n  template:\n    metadata: {{labels: {{app: bus}}}}\n    spec:\n      {}\n      containers: [{{image: 'apache/kafka:4.1.0'}}]",
        apart("app: bus")
    );
    let labels =
        "app.kubernetes.io/component: controller-eligible, app.kubernetes.io/instance: bus";
    let chart =
        format!("overrideConfiguration: {{num.partitions: 3}}\ncontroller:\n  {}", apart(labels));
    for text in [set, chart] {
        assert_eq!(racks(&one(&text))[0], THREE, "{text}");
    }
}

#[test]
fn msk_has_a_zone_for_each_subnet() {
    let msk = |brokers, subnets| {
        one(&format!(
            "resource \"aws_msk_cluster\" \"m\" {{\n  kafka_version = \"3.6.0\"\n  number_of_broker_nodes = {brokers}\n  broker_node_group_info {{\n    client_subnets = {subnets}\n  }}\n}}"
        ))
    };
    assert_eq!(racks(&msk(6, "[a.id, b.id, c.id]")), [THREE, ""]);
    assert_doubts(&msk(6, "[a.id, b.id, c.id]"), &[]);
    assert_eq!(racks(&msk(6, "[a.id, b.id]"))[0], "zone-1 zone-2 zone-1 zone-2");
    assert_eq!(racks(&msk(3, "var.subnets"))[0], THREE);
    assert_eq!(racks(&msk(6, "var.subnets"))[0], "");
    assert_eq!(
        racks(&one("bootstrap.servers=b-1.x.kafka.eu-west-1.amazonaws.com:9092\nacks=all"))[0],
        ""
    );
}

#[test]
fn an_ansible_inventory() {
    let estate = one("
kafka_controller:
  hosts: {h1: , h2: , h4: }
kafka_broker:
  hosts:
    h1: {broker_id: 1, kafka_broker_custom_properties: {broker.rack: a}}
    h2: {broker_id: 2, kafka_broker_custom_properties: {broker.rack: a}}
    h3: {broker_id: 3, kafka_broker_custom_properties: {broker.rack: b}}
    h4: {broker_id: 4, kafka_broker_custom_properties: {broker.rack: c}}");
    assert_eq!(racks(&estate), ["a a b c", "a a c"]);
}

#[test]
fn a_list_of_endpoints() {
    let table = "ID  HOST  PORT  RACK  STATE  ENDPOINT_TYPE\n1  a.example  9092  r1  unfenced  broker\n2  b.example  9092  r2  unfenced  broker";
    assert_eq!(racks(&one(table))[0], "r1 r2");
    assert_eq!(racks(&one(&table.replace("r1", "null").replace("r2", "")))[0], "");
}

#[test]
fn running_brokers_report_their_racks() {
    let all = |(id, rack)| {
        format!(
            "All configs for broker {id} are:\n  broker.id={id} sensitive=false synonyms={{}}\n  broker.rack={rack} sensitive=false synonyms={{}}\n"
        )
    };
    assert_eq!(racks(&one(&[(5, "b"), (4, "a"), (6, "b")].map(all).concat()))[0], "a b b");
}

#[test]
fn cloudformation_and_confluent_cloud_give_their_zones() {
    let stack = "Resources:\n  Bus:\n    Type: AWS::MSK::Cluster\n    Properties:\n      KafkaVersion: 3.6.0\n      NumberOfBrokerNodes: 6\n      BrokerNodeGroupInfo:\n        ClientSubnets: [a, b, c]\n---\nkind: KafkaTopic\nspec: {replicas: 3}";
    assert_eq!(racks(&one(stack))[0], THREE);
    let cloud = |zones| {
        one(&format!(
            "resource \"confluent_kafka_cluster\" \"c\" {{\n  availability = \"{zones}\"\n}}"
        ))
    };
    assert_eq!(racks(&cloud("MULTI_ZONE"))[0], THREE);
    assert_eq!(racks(&cloud("SINGLE_ZONE"))[0], "zone-1 zone-1 zone-1");
}
