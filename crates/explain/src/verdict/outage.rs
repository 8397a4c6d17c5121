//! Which partition cannot take writes, and why.

use std::collections::BTreeSet;

use highwater_audit::{Cause, Downtime, Judgement, Obstacle, Operation, Trouble, WriteOutage};
use highwater_scenario::plan::TopicKind;
use highwater_scenario::{BrokerId, Plan, Span};

use super::Verdict;
use crate::downtime;
use crate::format::{number, span};
use crate::names::{broker, source};

/// The outages that last, but for a change of leader that is taking its usual moment. A healthy
/// cluster has those too, and Kafka's first return to preferred leaders is at exactly 5 minutes.
pub(super) fn notable(plan: &Plan, judgement: &Judgement) -> Vec<WriteOutage> {
    let moment = Span::seconds(1) + plan.longest_hop() * 2;
    // The report's outage goes back to the fault, if the change of leader is the end of one.
    let is_young = |it: &&Downtime| {
        it.group.is_none() && it.until.is_none() && it.length(judgement.at) < moment
    };
    let young = judgement.report.outages.iter().filter(is_young);
    let young: BTreeSet<_> = young.map(|it| (it.partition, it.since)).collect();
    let is_handover = |it: &&WriteOutage| {
        use {Obstacle::*, Trouble::Uninformed};
        matches!(it.obstacle, Leader(_, Uninformed) | Follower(_, Uninformed))
            && young.contains(&(it.partition, it.since))
    };
    judgement.open_outages().iter().filter(|it| !is_handover(it)).copied().collect()
}

pub(super) fn headline(plan: &Plan, outage: &WriteOutage) -> String {
    let (topic, writer) = (plan.topic(outage.partition.topic), source(plan, outage.writer));
    let partition = plan.partition_name(outage.partition);
    match outage.obstacle {
        _ if topic.kind.is_internal() => format!("{writer} cannot write without its coordinator."),
        Obstacle::MissingTopic => format!("{} cannot take writes.", topic.name),
        Obstacle::TooFewInSync { .. } => format!("{partition} refuses writes."),
        Obstacle::Leader(_, Trouble::CutOff) => {
            format!("{partition} cannot take writes from {writer}.")
        }
        Obstacle::NoLeader | Obstacle::Leader(..) => format!("{partition} cannot take writes."),
        Obstacle::RepliesHeld(_) | Obstacle::Follower(..) | Obstacle::Outsider(..) => {
            format!("{partition} cannot acknowledge writes.")
        }
        Obstacle::CoordinatorCutOff { .. } => {
            format!("{partition} cannot take transactions from {writer}.")
        }
    }
}

pub(super) fn reason(plan: &Plan, outage: &WriteOutage) -> String {
    let behind = match outage.cause {
        Cause::NoQuorum if plan.has_quorum() => " No controller is active to change that.",
        Cause::DiskFull => " A full disk is the reason.",
        Cause::RollingRestart => " The rolling restart is the reason.",
        _ => "",
    };
    obstacle(plan, outage) + behind
}

fn obstacle(plan: &Plan, outage: &WriteOutage) -> String {
    let (topic, writer) = (plan.topic(outage.partition.topic), source(plan, outage.writer));
    // The headline names a user's partition, but not a coordinator's.
    let (it, leader) = match topic.kind {
        TopicKind::Declared | TopicKind::AutoCreated => ("It", "Its leader"),
        TopicKind::TransactionState => (topic.name.as_str(), "The transaction coordinator"),
        TopicKind::Offsets => (topic.name.as_str(), "The group coordinator"),
    };
    let of_topic = if topic.kind.is_internal() { format!(" of {it}") } else { String::new() };
    match outage.obstacle {
        Obstacle::MissingTopic if topic.assignment.is_empty() => {
            format!("{it} cannot be created with more replicas than there are brokers.")
        }
        Obstacle::MissingTopic => format!("{it} does not exist, and no broker can create it."),
        Obstacle::NoLeader => format!("{it} has no leader."),
        Obstacle::Leader(id, trouble) => {
            let state = match trouble {
                Trouble::Down => "is down",
                Trouble::Paused => "is frozen",
                Trouble::Restarted => "has restarted and is not yet elected again",
                Trouble::Uninformed => "is elected but not yet in office",
                Trouble::CutOff => &format!("is cut off from {writer}"),
            };
            format!("{leader}, {}, {state}.", broker(id))
        }
        Obstacle::RepliesHeld(id) => {
            format!("{leader}, {}, has its replies to {writer} held.", broker(id))
        }
        Obstacle::TooFewInSync { in_sync, minimum, replicas: cap } => {
            let (replicas, are) =
                if in_sync == 1 { ("replica", "is") } else { ("replicas", "are") };
            let cap = match plan.rules.strict_min_isr && cap < minimum {
                true => format!(", which Kafka caps at {cap}"),
                false => String::new(),
            };
            format!(
                "Only {in_sync} {replicas}{of_topic} {are} in sync, and min.insync.replicas is {minimum}{cap}."
            )
        }
        Obstacle::Follower(id, trouble) => {
            format!(
                "{}, and acks=all waits until it leaves the ISR{of_topic}.",
                follower(id, trouble)
            )
        }
        Obstacle::Outsider(id, trouble) => {
            format!(
                "{}, and acks=all waits for it to rejoin the ISR{of_topic}.",
                follower(id, trouble)
            )
        }
        Obstacle::CoordinatorCutOff { coordinator, leader } => {
            let (coordinator, leader) = (broker(coordinator), broker(leader));
            format!(
                "The coordinator, {coordinator}, is cut off from the leader{of_topic}, {leader}."
            )
        }
    }
}

fn follower(id: BrokerId, trouble: Trouble) -> String {
    let state = match trouble {
        Trouble::Down => "is down",
        Trouble::Paused => "is frozen",
        Trouble::Restarted => "is restarting",
        Trouble::Uninformed => "disagrees about who leads",
        Trouble::CutOff => "is cut off from the leader",
    };
    format!("{} {state}", broker(id))
}

pub(super) fn unfinished(plan: &Plan, judgement: &Judgement) -> Option<String> {
    let open = judgement.report.operations.iter().filter(|operation| operation.until.is_none());
    open.min_by_key(|operation| !operation.is_stuck).map(|it| has_not_finished(plan, it))
}

fn has_not_finished(plan: &Plan, operation: &Operation) -> String {
    format!("{} has not finished.", downtime::name(plan, operation))
}

pub(super) fn no_controller(plan: &Plan, judgement: &Judgement) -> Option<Verdict> {
    let detail = "Leaders go on serving, but none can be replaced, and no ISR can change.";
    (plan.has_quorum() && !judgement.has_controller)
        .then(|| Verdict::warning("No controller is active.".to_owned(), detail.to_owned()))
}

/// A roll or a reassignment that has stopped short of its end.
pub(super) fn stuck(plan: &Plan, judgement: &Judgement) -> Option<Verdict> {
    let operation = judgement.report.operations.iter().find(|operation| operation.is_stuck)?;
    let headline = has_not_finished(plan, operation);
    let (length, awaited) = (span(judgement.at - operation.since), downtime::awaited(operation));
    Some(Verdict::warning(headline, format!("It began {length} ago, and waits for {awaited}.")))
}

/// Counts the outages that there is no room to explain.
pub(super) fn others(plan: &Plan, outages: &[WriteOutage]) -> String {
    let is_shown = |it: &&WriteOutage| !plan.topic(it.partition.topic).kind.is_internal();
    match outages.iter().filter(is_shown).count() as u64 {
        0 => String::new(),
        1 => "1 other partition is unavailable too.".to_owned(),
        count => format!("{} other partitions are unavailable too.", number(count)),
    }
}
