//! Terraform's managed clusters and topics, and its variables.

use highwater_import::CaveatKind::{Brokers, Unknown};

use crate::clusters::*;

fn msk(version: &str, brokers: u32, rest: &str) -> String {
    format!(
        "resource \"aws_msk_cluster\" \"main\" {{\n  kafka_version = \"{version}\"\n  number_of_broker_nodes = {brokers}\n  {rest}\n}}\n"
    )
}

const LINK: &str = "configuration_info { arn = aws_msk_configuration.c.arn }";
const CONFIGURATION: &str = "resource \"aws_msk_configuration\" \"c\" {\n  server_properties = <<-END\n    unclean.leader.election.enable = false\n    min.insync.replicas = ${local.least}\n  END\n}\nlocals { least = var.least }\n";

#[test]
fn msks_defaults_follow_its_zones_and_its_kind_of_broker() {
    let nodes = |setting| format!("broker_node_group_info {{ {setting} }}");
    for (brokers, rest, topic) in [
        (3, String::new(), "3 replicas, 2 in sync, unclean"),
        (4, String::new(), "2 replicas, 1 in sync, unclean"),
        (6, nodes("client_subnets = [a.b.id, a.c.id]"), "2 replicas, 1 in sync, unclean"),
        (6, nodes("instance_type = \"express.m7g.large\""), "3 replicas, 2 in sync"),
        (3, "storage_mode = \"TIERED\"".into(), "3 replicas, 2 in sync"),
    ] {
        let estate = one(&msk("3.6.0", brokers, &rest));
        assert_eq!(topics(&estate), [format!("events: {topic}")], "{brokers} {rest}");
        assert!(tries(&estate).is_empty());
    }
    assert_eq!(tries(&one(&msk("3.6.0", 6, ""))), ["service=msk|msk-two-zones"]);
}

#[test]
fn the_name_of_msks_release_tells_its_mode() {
    let zookeeper = |version| simulated(&one(&msk(version, 3, ""))).cluster.zookeeper;
    assert_eq!(["3.7.x", "3.7.x.kraft", "4.0.x.kraft"].map(zookeeper), [Some(true), None, None]);
    let template = one(
        "Resources:\n  C:\n    Type: AWS::MSK::Cluster\n    Properties: {KafkaVersion: 3.6.0, NumberOfBrokerNodes: 2}",
    );
    assert_eq!(simulated(&template).cluster.zookeeper, Some(true));
    assert_eq!(topics(&template), ["events: 2 replicas, 1 in sync, unclean"]);
}

#[test]
fn a_variable_has_its_default_unless_something_sets_it() {
    let main = msk("3.6.0", 3, LINK) + CONFIGURATION;
    let (main, variables) = (
        ("msk/main.tf", main.as_str()),
        ("msk/variables.tf", "variable \"least\" { default = 3 }"),
    );
    let in_sync = |files: &[_]| topics(&estate(files, &[])).concat();
    assert_eq!(in_sync(&[variables, main]), "events: 3 replicas, 3 in sync");
    let values = ("msk/prod.tfvars", "least = 1");
    assert_eq!(in_sync(&[main, variables, values]), "events: 3 replicas, 1 in sync");
    let caller = ("main.tf", "module \"m\" {\n source = \"./msk\"\n least = 2\n}");
    assert_eq!(in_sync(&[caller, main, variables]), "events: 3 replicas, 2 in sync");
    for files in [&[main][..], &[main, variables, values, caller]] {
        assert_eq!(tries(&estate(files, &[])), ["broker.min.insync.replicas=1|2|3"]);
    }
}

#[test]
fn a_configuration_counts_only_for_the_cluster_that_names_it() {
    let unused = one(&(msk("3.6.0", 3, "") + CONFIGURATION));
    assert_eq!(topics(&unused), ["events: 3 replicas, 2 in sync, unclean"]);
    assert_warned(&unused, 6, "No cluster uses this");
    assert_doubts(&one(&msk("3.6.0", 3, LINK)), &[(Unknown, 4, "Add the file")]);
    let two = one(&msk("3.6.0", 3, "").repeat(2));
    assert_doubts(&two, &[(Brokers, 6, "second cluster")]);
}

#[test]
fn a_public_module_is_read_and_one_of_your_own_must_be_given() {
    let module = |source| {
        one(&format!(
            "module \"m\" {{\n source = \"{source}\"\n number_of_broker_nodes = 3\n configuration_server_properties = {{ \"min.insync.replicas\" = 1 }}\n}}"
        ))
    };
    let public = module("terraform-aws-modules/msk-kafka-cluster/aws");
    assert_eq!(topics(&public), ["events: 3 replicas, 1 in sync, unclean"]);
    assert_doubts(&public, &[]);
    assert_doubts(&module("../kafka"), &[(Unknown, 1, "module's own files")]);
}

#[test]
fn for_each_makes_a_topic_of_each_member() {
    let estate = one(r#"
locals {
  usual  = { "min.insync.replicas" = "2" }
  topics = {
    a = { copies = 2, config = {} } # A "note".
    b = { copies = 3, config = { "min.insync.replicas" = 1 } }
  }
}
resource "kafka_topic" "all" {
  for_each           = local.topics
  name               = "shop.${each.key}"
  partitions         = 1
  replication_factor = each.value["copies"]
  config             = merge(local.usual, each.value.config)
}"#);
    assert_eq!(topics(&estate), ["shop.a: 2 replicas, 2 in sync", "shop.b: 3 replicas, 1 in sync"]);
}

#[test]
fn a_providers_topic_has_its_services_defaults() {
    let topic = |kind, rest| {
        one(&format!("resource \"{kind}\" \"t\" {{\n topic_name = \"a\"\n {rest}\n}}"))
    };
    assert_eq!(topics(&topic("confluent_kafka_topic", "")), ["a: 3 replicas, 2 in sync"]);
    assert_eq!(
        topics(&topic("aiven_kafka_topic", "replication = 2")),
        ["a: 2 replicas, 1 in sync"]
    );
    let set = topic("aiven_kafka_topic", "config {\n min_insync_replicas = 2\n }");
    assert_eq!(topics(&set), ["a: 3 replicas, 2 in sync"]);
    assert_doubts(&topic("confluent_kafka_topic", "config = var.c"), &[(Unknown, 3, "expression")]);
}

#[test]
fn loops_and_deep_nesting_end() {
    let topic = "resource \"kafka_topic\" \"t\" {\n replication_factor = local.a\n}\n";
    let deep = format!("{}{}", "[".repeat(20_000), "]".repeat(20_000));
    for value in ["local.a", "\"${local.a}\"", &deep] {
        let estate = one(&format!("{topic}locals {{ a = {value} }}"));
        assert_eq!(tries(&estate), ["replication-factor=3|2|1"]);
    }
    let doubling =
        crate::refusal(&format!("{topic}locals {{ a = [local.a, local.a, local.a, local.a] }}"));
    assert!(doubling.contains("which is the limit"), "{doubling}");
}
