//! What the cells of the internal topics, and the messages in flight, are said to hold.

use std::collections::BTreeSet;
use std::rc::Rc;

use highwater_explain::{Contents, internal};
use highwater_history::{Entry, Offset};
use highwater_replay::Run;
use highwater_scenario::{Instant, Node, Scenario};
use highwater_sim::view::Cargo;

const PLAIN: &str = r#"
duration = "80s"
cluster.config = { "offsets.retention.minutes" = 1, "offsets.retention.check.interval.ms" = 1000 }
topics = [{ name = "orders", replication_factor = 3 }]
producers = [{ name = "checkout", topic = "orders", count = 25, start = "4s" }]
consumers = [{ name = "billing-1", topic = "orders", config = { "group.id" = "billing" } }]
events = [{ at = "10s", do = "stop", target = "consumer:billing-1" }]
"#;

const TRANSACTIONAL: &str = r#"
duration = "25s"
topics = [{ name = "orders", partitions = 6, replication_factor = 3 }]
events = [{ at = "5500ms", do = "crash", target = "producer:checkout" }]

[[producers]]
name = "checkout"
topic = "orders"
keys = 20
config = { "transactional.id" = "tx", "transaction.timeout.ms" = 5000 }

[[consumers]]
name = "billing-1"
topic = "orders"
config = { "group.id" = "billing", "auto.offset.reset" = "earliest" }
"#;

fn start(text: &str) -> Run {
    Run::new(Rc::new(Scenario::parse(text).unwrap().plan().unwrap()))
}

/// As `label: sentence`.
fn contents(text: &str) -> Vec<String> {
    let run = Run::complete(start(text).plan().clone()).unwrap();
    let mut said = Vec::new();
    for view in run.world().snapshot().partitions {
        let replica = &view.replicas[0];
        for cell in run.world().cells(replica.broker, view.partition, Offset(0)..replica.log_end) {
            assert_eq!(cell.internal.is_some(), cell.entry == Entry::Internal);
            let Some(held) = cell.internal else { continue };
            let Contents { label, sentence } = internal(run.plan(), &held);
            assert!(label.len() <= 11, "{label}");
            said.push(format!("{label}: {sentence}"));
        }
    }
    said
}

/// Each kind of cargo seen, with the kind of node that sent it, and whether it had records.
fn cargoes(text: &str) -> BTreeSet<String> {
    let (mut run, mut seen) = (start(text), BTreeSet::new());
    while !run.advance(Instant(7_000_000), &mut 1) {
        for flight in run.world().flights().into_iter().filter(|it| it.cargo != Cargo::Other) {
            let kind = |node| match node {
                Node::Controller | Node::Voter(_) => "controller",
                Node::Broker(_) => "broker",
                Node::Producer(_) => "producer",
                Node::Consumer(_) => "consumer",
            };
            let records = if flight.records.is_empty() { "" } else { " with records" };
            seen.insert(format!(
                "{}>{} {:?}{records}",
                kind(flight.from),
                kind(flight.to),
                flight.cargo
            ));
        }
    }
    seen
}

#[test]
fn a_groups_log_tells_of_its_members_commits_and_expiry() {
    let said = contents(PLAIN);
    for line in [
        "1 member: In generation 1, group billing has 1 member: billing-1.",
        "commit 25: Group billing commits offset 25 of orders/0, the next record that it will read.",
        "0 members: In generation 2, group billing has no members.",
        "expired: What group billing committed for orders/0 has expired, and Kafka forgets it.",
    ] {
        assert!(said.iter().any(|it| it == line), "{line}\n{said:#?}");
    }
}

#[test]
fn the_transaction_log_tells_each_stage_and_long_lists_are_cut() {
    let said = contents(TRANSACTIONAL);
    for label in ["ready", "ongoing", "committing", "committed", "timed out", "aborted"] {
        let start = format!("{label}: Transactional id tx ");
        assert!(said.iter().any(|it| it.starts_with(&start)), "{label}\n{said:#?}");
    }
    assert!(said.iter().any(|it| it.starts_with("6 commits: ") && it.contains(" and 3 more, ")));
}

#[test]
fn requests_are_named_by_their_purpose() {
    let seen = cargoes(PLAIN);
    for kind in ["producer>broker Metadata", "broker>controller Metadata", "consumer>broker Group"]
    {
        assert!(seen.contains(kind), "{kind}\n{seen:#?}");
    }
    assert!(!seen.iter().any(|it| it.contains("Transaction")), "idempotence is no transaction");
}

#[test]
fn a_marker_is_no_produce_request_and_gets_no_ack() {
    let seen = cargoes(TRANSACTIONAL);
    let between_brokers: Vec<_> =
        seen.iter().filter_map(|it| it.strip_prefix("broker>broker ")).collect();
    let expected = ["FetchRequest", "FetchResponse", "FetchResponse with records", "Transaction"];
    assert_eq!(between_brokers, expected);
    assert!(
        seen.contains("producer>broker Transaction") && !seen.contains("producer>broker Group")
    );
}
