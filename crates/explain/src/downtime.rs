//! An outage or an operation in a line: where, how long, and why.

use highwater_audit::{Cause, Downtime, Operation, Task};
use highwater_scenario::{Instant, Plan};

use crate::format::{list, moment, span};
use crate::names::broker;

/// `orders/0 took no writes for 9.2 s, from 10.0 s to 19.2 s: no working leader.`
pub fn downtime(plan: &Plan, outage: &Downtime, now: Instant) -> String {
    let partition = plan.partition_name(outage.partition);
    let group = outage.group.map(|group| &plan.groups[group.index()].name);
    let cause = outage_cause(outage.cause);
    if outage.since == now {
        let what = match group {
            None => format!("{partition} has just stopped taking writes"),
            Some(group) => format!("Group {group} has just become unable to read {partition}"),
        };
        return format!("{what}, at {}: {cause}.", moment(plan, now));
    }
    let what = match (group, outage.until) {
        (None, Some(_)) => format!("{partition} took no writes"),
        (None, None) => format!("{partition} has taken no writes"),
        (Some(group), Some(_)) => format!("Group {group} could not read {partition}"),
        (Some(group), None) => format!("Group {group} has been unable to read {partition}"),
    };
    let when = interval(plan, outage.since, outage.until, now);
    format!("{what} {when}: {cause}.")
}

/// A few words for a cause that an outage can have.
fn outage_cause(cause: Cause) -> &'static str {
    match cause {
        Cause::NoLeader => "no working leader",
        Cause::TooFewInSync => "too few replicas in sync",
        Cause::AwaitingReplication => "a follower not fetching",
        Cause::MissingTopic => "no such topic",
        Cause::CutOff => "a network fault",
        Cause::LeaderChange => "a change of leader",
        Cause::NoQuorum => "no active controller",
        Cause::DiskFull => "a full disk",
        Cause::RollingRestart => "the rolling restart",
        Cause::NoOwner => "no running member holding it",
        Cause::NoCoordinator => "no group coordinator",
        other => other.id(),
    }
}

/// `The rolling restart ran for 12 s, from 10.0 s to 22.0 s.`
pub fn operation(plan: &Plan, operation: &Operation, now: Instant) -> String {
    let (name, when) =
        (name(plan, operation), interval(plan, operation.since, operation.until, now));
    match operation.until {
        Some(_) => format!("{name} ran {when}."),
        None => format!("{name} has run {when}, and waits for {}.", awaited(operation)),
    }
}

pub(crate) fn name(plan: &Plan, operation: &Operation) -> String {
    match operation.task {
        Task::Roll(_) => "The rolling restart".to_owned(),
        Task::Move(partition) => format!("The move of {}", plan.partition_name(partition)),
    }
}

pub(crate) fn awaited(operation: &Operation) -> String {
    list(&operation.waits_for.iter().copied().map(broker).collect::<Vec<_>>())
}

fn interval(plan: &Plan, since: Instant, until: Option<Instant>, now: Instant) -> String {
    let (length, from) = (span(until.unwrap_or(now) - since), moment(plan, since));
    match until {
        Some(until) => format!("for {length}, from {from} to {}", moment(plan, until)),
        None => format!("for {length}, since {from}"),
    }
}
