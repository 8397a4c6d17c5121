//! The replicas that `kafka-topics --describe` shows, and the state that they are in.

use highwater_import::CaveatKind::Zones;

use crate::clusters::{assert_doubts, assert_warned, estate, one, simulated};
use crate::*;

#[track_caller]
fn assignment(scenario: &Scenario) -> Vec<Vec<u16>> {
    scenario.plan().unwrap();
    scenario.topics[0].assignment.iter().map(|it| it.iter().map(|id| id.0).collect()).collect()
}

fn running() -> String {
    String::from_utf8(sample("running-cluster.txt")).unwrap()
}

/// A topic whose partitions are all in sync.
fn described(name: &str, partitions: &[&str]) -> String {
    let line = |(index, ids): (usize, &&str)| {
        format!("\tTopic: {name}\tPartition: {index}\tLeader: 1\tReplicas: {ids}\tIsr: {ids}\n")
    };
    let (count, width) = (partitions.len(), partitions[0].split(',').count());
    format!("Topic: {name}\tPartitionCount: {count}\tReplicationFactor: {width}\tConfigs:\n")
        + &partitions.iter().enumerate().map(line).collect::<String>()
}

/// Brokers from 1 on, of which the first three vote.
fn brokers(racks: impl IntoIterator<Item = char>) -> String {
    let line = |(id, rack)| format!("h:9092 (id: {id} rack: {rack}) -> (\n)\n");
    (1..).zip(racks).map(line).collect::<String>() + "CurrentVoters: [1,2,3]\n"
}

#[test]
fn ids_racks_voters_and_replicas_are_renumbered_together() {
    let import = paste(&running());
    assert_warns(&import, &[]);
    assert_doubts(&import, &[]);
    assert_eq!(import.json["broker_ids"], serde_json::json!([102, 103, 104, 101]));
    for scenario in [&import.scenario, &simulated(&import)] {
        assert_eq!(scenario.cluster.racks, ["east-a", "east-b", "east-c", "east-a"]);
        assert_eq!((scenario.cluster.controllers, scenario.cluster.combined), (Some(3), true));
        // Partition 4 is the worst placed, and partition 5 lies as 0 does.
        assert_eq!(assignment(scenario), [[4, 2, 3], [2, 3, 4], [3, 1, 2], [1, 2, 3], [4, 1, 2]]);
    }
    assert!(import.toml.contains("broker 4: your broker 101, rack east-a (pasted:7)"));
    assert!(!import.toml.contains("example"));
}

#[test]
fn a_late_skewed_partition_is_kept_and_named() {
    let mut partitions = vec!["1,2,3"; 700];
    partitions[650] = "1,4,2";
    let import = paste(&(brokers("abca".chars()) + &described("t", &partitions)));
    assert_eq!(assignment(&simulated(&import)), [[1, 4, 2], [1, 2, 3]]);
    assert!(import.renumbering()[0].ends_with("your partitions 650, 0."));
    assert!(import.scaling.iter().any(|it| it.ends_with("your partitions 650, 0.")));
}

#[test]
fn a_cluster_too_large_to_simulate_keeps_its_racks() {
    let racks = "abc".chars().flat_map(|it| [it; 40]);
    let scenario = simulated(&one(&(brokers(racks) + &described("t", &["118,119,70"]))));
    let of = |id: &u16| scenario.cluster.racks[usize::from(*id) - 1].as_str();
    assert_eq!(assignment(&scenario)[0].iter().map(of).collect::<Vec<_>>(), ["c", "c", "b"]);
}

#[test]
fn another_replication_factor_is_placed_anew() {
    let changed = estate(&[("d.txt", &running())], &[("replication-factor", "2")]);
    assert!(assignment(&simulated(&changed)).is_empty());
}

#[test]
fn what_cannot_be_simulated_as_it_lies_is_not_cleared() {
    let cluster = brokers("abca".chars());
    let cut = described("t", &["1,2,3", "1,2,3"]).replace("Count: 2", "Count: 9");
    let internal = described("t", &["1,2,3"]) + &described("__consumer_offsets", &["1,4,2"]);
    for (topics, line, phrase) in [
        (cut, 10, "Only 2 of this topic's 9"),
        (internal, 13, "an internal topic"),
        (described("t", &["1,2", "1,4,2"]), 12, "least replicated"),
        (described("t", &["1,1,2"]), 11, "not different brokers"),
    ] {
        assert_doubts(&one(&(cluster.clone() + &topics)), &[(Zones, line, phrase)]);
    }
}

#[test]
fn ids_are_not_dealt_to_zones_by_guesswork() {
    let zones = String::from_utf8(sample("strimzi-three-zones.yaml")).unwrap();
    let estate = estate(&[("k.yaml", &zones), ("d.txt", &described("t", &["0,1,2"]))], &[]);
    assert!(simulated(&estate).cluster.racks.is_empty());
    assert_doubts(&estate, &[(Zones, 35, "which id is in which zone")]);
}

#[test]
fn trouble_that_is_there_already_is_said() {
    let state = |rest: &str| {
        paste(&format!(
            "Topic: t PartitionCount: 1 ReplicationFactor: 3 Configs:\n Topic: t Partition: 0 {rest}"
        ))
    };
    assert_warns(
        &state("Leader: 1 Replicas: 1,2,3 Isr: 1,2"),
        &[(2, "", "Partition 0 of t is under-replicated already")],
    );
    assert_warned(&state("Leader: none Replicas: 1,2,3 Isr: "), 2, "is offline already");
    let moving =
        state("Leader: 1 Replicas: 4,2,3,1 Isr: 1,2,3 Adding Replicas: 4 Removing Replicas: 1");
    assert_warns(&moving, &[(2, "", "in the middle of a reassignment")]);
    assert_eq!(assignment(&moving.scenario), [[4, 2, 3]]);
    assert_warns(
        &state("Leader: 1 Replicas: 1, 2, 3 Isr: 3, 2, 1 Adding Replicas: Removing Replicas:"),
        &[],
    );
    let many = paste(&described("t", &["1,2,3"; 9]).replace("Isr: 1,", "Isr: "));
    assert_warns(
        &many,
        &[(2, "", "Partitions 0, 1, 2, 3, 4 and 4 more of t are under-replicated")],
    );
}

#[test]
fn a_compacted_topic_is_modelled_and_gets_keys() {
    let import = paste(
        "Topic: t PartitionCount: 1 ReplicationFactor: 3 Configs: cleanup.policy=compact,delete.retention.ms=5000",
    );
    assert_doubts(&import, &[]);
    assert_reads(&import, serde_json::json!({"not_modelled": []}));
    for scenario in [&import.scenario, &simulated(&import)] {
        assert_eq!(scenario.topics[0].config.get("delete.retention.ms").unwrap(), "5000");
        assert!(!scenario.producers.is_empty() && scenario.producers.iter().all(|it| it.keys > 0));
    }
    assert!(highwater_import::caveats_of(&import.scenario, "mine.toml").is_empty());
}
