//! Producers and consumers that have stopped, or that wait.

use highwater_audit::{Absence, Judgement};
use highwater_history::Exit;
use highwater_scenario::{Node, Outage, Plan};

use super::Verdict;
use crate::format::{plural, span};
use crate::names::node_name;

pub(super) fn absence(plan: &Plan, node: Node, absence: Absence) -> String {
    let state = match absence {
        Absence::NotStarted => "has not started",
        Absence::Paused => "is frozen",
        Absence::Down(Outage::Stop) => "has shut down",
        Absence::Down(_) => "is down",
        Absence::Exited(Exit::HandlerThrew) => "has exited, because its handler threw",
        Absence::Exited(Exit::DiskFull) => "has halted, because its disk is full",
        Absence::Exited(Exit::Fatal(error)) => &format!("has exited after {}", error.name()),
    };
    format!("{} {state}.", node_name(plan, node))
}

/// A producer that has given up by itself. A consumer that does shows in its group's backlog.
pub(super) fn exited(plan: &Plan, judgement: &Judgement) -> Option<Verdict> {
    judgement.absences.iter().find_map(|it| {
        let &(node @ Node::Producer(_), Absence::Exited(Exit::Fatal(error))) = it else {
            return None;
        };
        let headline = format!("{} has stopped sending.", node_name(plan, node));
        Some(Verdict::warning(headline, format!("It cannot go on after {}.", error.name())))
    })
}

pub(super) fn waiting(judgement: &Judgement) -> Option<Verdict> {
    let (writes, since) = judgement.overdue_writes?;
    let is = if writes == 1 { "is" } else { "are" };
    Some(Verdict::warning(
        format!("{} {is} overdue.", plural(writes, "write")),
        format!("The oldest has waited {} for its acknowledgement.", span(judgement.at - since)),
    ))
}

/// Why no record has been sent. It is empty while the producers are only getting ready.
pub(super) fn why_silent(plan: &Plan, judgement: &Judgement) -> String {
    let absent = || judgement.absences.iter().filter(|it| matches!(it.0, Node::Producer(_)));
    let commonest = judgement.report.errors.iter().max_by_key(|&&(_, times)| times);
    if plan.producers.is_empty() {
        "There is no producer.".to_owned()
    } else if let Some(&(node, why)) = absent().next()
        && absent().count() == plan.producers.len()
    {
        absence(plan, node, why)
    } else if plan.producers.iter().all(|it| it.count == 0 && it.sends.is_empty()) {
        "No producer has a record to send.".to_owned()
    } else {
        commonest.map(|(error, _)| format!("Clients get {}.", error.name())).unwrap_or_default()
    }
}
