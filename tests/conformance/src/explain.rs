//! One scenario in detail, for finding out why the model differs.

use std::collections::BTreeMap;

use highwater_audit::expect;
use highwater_history::{Fact, Move, RecordId};
use highwater_scenario::{BrokerId, Instant, Node, Partition, Plan};

use crate::case::Case;
use crate::compare::{Comparison, Ranges, SEEDS, Verdict, verdict};
use crate::outcome::{Outcome, Succession};
use crate::{names, table};

const COLUMN: usize = 56;

/// The real run that is furthest from the model, beside the simulated run that is most like it.
pub fn explain(case: &Case, comparison: &Comparison) -> String {
    let plan = &*case.plan;
    let mut lines = vec![format!("{}: {}", case.name, verdict(comparison))];
    lines.push(format!("Over {SEEDS} seeds: {}", table::harms(plan, &comparison.ranges)));
    let verdicts = comparison.verdicts.iter().enumerate().rev();
    let furthest = verdicts.max_by_key(|(_, it)| (!it.in_range, it.closest.1.differences.len()));
    let (run, Verdict { closest: (step, pair), .. }) = furthest.expect("a recording has runs");
    let (real, simulated) = (&comparison.real[run], &comparison.simulated[*step]);
    let seed = format!("Simulated with seed {}", plan.seed.wrapping_add(*step as u64));
    let runs = (1..).zip(&comparison.real).map(|(run, it)| (format!("Real run {run}"), it));
    for (title, outcome) in runs.chain([(seed.clone(), simulated)]) {
        let harms = Ranges::of(std::slice::from_ref(outcome));
        lines.push(format!("\n{title}: {}", table::harms(plan, &harms)));
        lines.extend(roles(plan, outcome));
        let misses = expect::check(plan, &outcome.report, &case.scenario.expect);
        lines.extend(misses.iter().map(|miss| format!("  against [expect]: {miss}")));
    }
    lines.push(format!("\nRecords with another fate: {}", pair.strays.len()));
    lines.extend(strays(plan, &pair.strays, real, simulated));
    lines.push(format!("\n{:>8}  {:COLUMN$}{seed}", "Seconds", format!("Real run {}", run + 1)));
    lines.extend(side_by_side(plan, real, simulated));
    lines.join("\n")
}

fn seconds(at: Instant) -> String {
    format!("{}.{:03}", at.0 / 1_000_000, at.0 / 1000 % 1000)
}

fn brokers(set: &[BrokerId]) -> String {
    format!("{:?}", set.iter().map(|id| id.0).collect::<Vec<_>>())
}

fn leader(leader: Option<BrokerId>) -> String {
    leader.map_or("none".into(), |id| names::node(Node::Broker(id)))
}

fn succession<T: Copy>(holders: &Succession<T>, name: impl Fn(T) -> String) -> String {
    let step = |&(at, holder): &(Instant, T)| format!("{} at {}", name(holder), seconds(at));
    holders.iter().map(step).collect::<Vec<_>>().join(", ")
}

fn roles(plan: &Plan, outcome: &Outcome) -> Vec<String> {
    let leaders = outcome.leaders.iter().map(|(partition, holders)| {
        let (name, isr) = (plan.partition_name(*partition), brokers(&outcome.final_isr[partition]));
        format!("  {name} led by {}; final ISR {isr}", succession(holders, leader))
    });
    let owners = outcome.owners.iter().map(|(&(_, partition), holders)| {
        let holders = succession(holders, |id| names::node(Node::Consumer(id)));
        format!("  {} read by {holders}", plan.partition_name(partition))
    });
    let (unfinished, stale) = (outcome.operations().0, outcome.stale_keys().iter().sum::<u64>());
    let counts = [("compacted", outcome.report.compacted), ("stale keys", stale)];
    let counts = counts.into_iter().chain([("unfinished", unfinished as u64)]);
    let counts = counts.filter(|it| it.1 > 0).map(|(name, count)| format!("  {name}: {count}"));
    leaders.chain(owners).chain(counts).collect()
}

fn fate(plan: &Plan, outcome: &Outcome, record: RecordId) -> String {
    let Some(fate) = outcome.fates.get(&record) else { return "not sent".into() };
    let harms = fate.harms.iter().map(|&kind| table::kind_name(plan, kind));
    let words: Vec<_> = fate.acked.then(|| "acked".into()).into_iter().chain(harms).collect();
    if words.is_empty() { "unsettled".into() } else { words.join("+") }
}

fn strays(plan: &Plan, records: &[RecordId], real: &Outcome, simulated: &Outcome) -> Vec<String> {
    let mut by_fates: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for &record in records {
        let [real, simulated] = [real, simulated].map(|run| fate(plan, run, record));
        let fates = format!("real {real}; simulated {simulated}");
        by_fates.entry(fates).or_default().push(names::record(record));
    }
    by_fates.iter().map(|(fates, records)| format!("  {fates}: {}", records.join(" "))).collect()
}

fn side_by_side(plan: &Plan, real: &Outcome, simulated: &Outcome) -> Vec<String> {
    let mut rows = Vec::new();
    for (outcome, indent) in [(real, 0), (simulated, COLUMN)] {
        rows.extend(milestones(plan, outcome).into_iter().map(|(at, text)| (at, indent, text)));
    }
    rows.sort_by_key(|&(at, ..)| at);
    rows.iter()
        .map(|(at, indent, text)| format!("{:>8}  {:indent$}{text}", seconds(*at), ""))
        .collect()
}

/// The facts worth a line. One that comes once a record is shown only when it resumes after a gap.
fn milestones(plan: &Plan, outcome: &Outcome) -> Vec<(Instant, String)> {
    let mut last_seen: BTreeMap<String, Instant> = BTreeMap::new();
    let mut lines = Vec::new();
    for &(at, ref fact) in outcome.history.iter().filter(|(at, _)| *at > Instant::ZERO) {
        if let Some((stream, detail)) = routine(fact) {
            if last_seen.insert(stream.clone(), at).is_none_or(|last| (at - last).0 > 900_000) {
                lines.push((at, format!("{stream} {detail}...")));
            }
        } else {
            lines.extend(notable(plan, fact).map(|text| (at, text)));
        }
    }
    lines
}

fn routine(fact: &Fact) -> Option<(String, String)> {
    let consumer = |id| names::node(Node::Consumer(id));
    Some(match *fact {
        Fact::Acked { record, .. } => ("acked".into(), names::record(record)),
        Fact::Failed { record, error } => {
            (format!("failed, {}", error.name()), names::record(record))
        }
        Fact::ErrorReceived { node, error } => {
            (format!("{} gets {}", names::node(node), error.name()), String::new())
        }
        Fact::Processed { consumer: id, record, .. } => {
            (format!("{} processes", consumer(id)), names::record(record))
        }
        Fact::Compacted { broker, offset, .. } => {
            (format!("b{} compacts", broker.0), offset.0.to_string())
        }
        Fact::Committed { consumer: id, offset, .. } => {
            (format!("{} commits", consumer(id)), offset.0.to_string())
        }
        _ => return None,
    })
}

fn notable(plan: &Plan, fact: &Fact) -> Option<String> {
    let name = |partition: Partition| {
        let is_internal = plan.topic(partition.topic).kind.is_internal();
        (!is_internal).then(|| plan.partition_name(partition))
    };
    Some(match *fact {
        Fact::Started { node } => format!("{} starts", names::node(node)),
        Fact::Stopping { node } => format!("{} is stopping", names::node(node)),
        Fact::Down { node, how } => format!("{} is down: {how:?}", names::node(node)),
        Fact::Exiting { node, why } => format!("{} exits: {why:?}", names::node(node)),
        Fact::Paused { node } => format!("{} is paused", names::node(node)),
        Fact::Resumed { node } => format!("{} resumes", names::node(node)),
        Fact::LinksBroken { node, fault, .. } => format!("{}: {fault:?}", names::node(node)),
        Fact::LinksHealed { node, .. } => format!("{} is healed", names::node(node)),
        Fact::RollStep { broker: Some(broker), .. } => format!("the roll turns to b{}", broker.0),
        Fact::RollStep { broker: None, .. } => "the roll has finished".into(),
        Fact::DiskFilled { broker } => format!("b{}'s disk is full", broker.0),
        Fact::DiskFreed { broker } => format!("b{}'s disk is freed", broker.0),
        Fact::ControllerChanged { active } => {
            format!("the active controller is {}", active.map_or("none".into(), names::node))
        }
        Fact::ReplicasChanged { partition, ref state } => {
            let [replicas, adding, removing] =
                [&state.replicas, &state.adding, &state.removing].map(|set| brokers(set));
            format!("{} on {replicas} +{adding} -{removing}", name(partition)?)
        }
        Fact::Fenced { broker } => format!("b{} is fenced", broker.0),
        Fact::Unfenced { broker } => format!("b{} is unfenced", broker.0),
        Fact::PartitionChanged { partition, ref state, .. } => {
            let (isr, elr, epoch) =
                (brokers(&state.isr), brokers(&state.elr), state.leader_epoch.0);
            format!(
                "{} {} epoch {epoch} ISR {isr} ELR {elr}",
                name(partition)?,
                leader(state.leader)
            )
        }
        Fact::BecameLeader { broker, partition, .. } => {
            format!("b{} leads {}", broker.0, name(partition)?)
        }
        Fact::Resigned { broker, partition } => {
            format!("b{} resigns {}", broker.0, name(partition)?)
        }
        Fact::Truncated { broker, partition, to, .. } => {
            format!("b{} cuts {} to {}", broker.0, name(partition)?, to.0)
        }
        Fact::LogStartMoved { broker, partition, to } => {
            format!("b{} starts {} at {}", broker.0, name(partition)?, to.0)
        }
        Fact::TransactionEnded { commit, .. } => {
            format!("transaction {}", if commit { "commits" } else { "aborts" })
        }
        Fact::Rebalanced { generation, ref members, .. } => {
            format!("generation {generation}, of {}", members.len())
        }
        Fact::MemberLeft { consumer, why } => format!("c{} leaves: {why:?}", consumer.0),
        Fact::Positioned { why: Move::PastUnreadable, .. } => return None,
        Fact::Positioned { consumer, partition, offset, why } => {
            format!("c{} at {} of {}: {why:?}", consumer.0, offset.0, name(partition)?)
        }
        _ => return None,
    })
}
