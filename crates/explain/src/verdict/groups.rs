//! Consumer groups that are stuck, behind, or missing records.

use highwater_audit::{Absence, Backlog, Cause, Hindrance, Judgement};
use highwater_scenario::{GroupId, Node, Plan};

use super::clients::absence;
use super::{Tone, Verdict};
use crate::cause::cause;
use crate::format::plural;
use crate::names::consumer;

/// A group that moves is worth a word once its lag is this many records, and a quarter of what
/// was acknowledged.
const NOTABLE_LAG: u64 = 100;

/// The backlogs of one group that are alike in some way.
struct Sum<'a> {
    /// The largest of them.
    example: &'a Backlog,
    name: &'a str,
    partitions: usize,
    lag: u64,
    waiting: u64,
}

/// Adds up the backlogs that pass the test, in the group that has the largest.
fn sum<'a>(
    plan: &'a Plan,
    judgement: &'a Judgement,
    test: &dyn Fn(&Backlog) -> bool,
) -> Option<Sum<'a>> {
    let backlogs = || judgement.backlogs.iter().filter(|it| test(it));
    let example = backlogs().rev().max_by_key(|it| (it.waiting, it.lag))?;
    let own = || backlogs().filter(|it| it.group == example.group);
    Some(Sum {
        example,
        name: name(plan, example.group),
        partitions: own().count(),
        lag: own().map(|it| it.lag).sum(),
        waiting: own().map(|it| it.waiting).sum(),
    })
}

fn name(plan: &Plan, group: GroupId) -> &str {
    &plan.groups[group.index()].name
}

pub(super) fn overtaken(plan: &Plan, judgement: &Judgement) -> Option<Verdict> {
    let Sum { name, lag, .. } = sum(plan, judgement, &|it| it.cause == Cause::Retention)?;
    let detail =
        format!("It has deleted {} that group {name} never committed.", plural(lag, "record"));
    Some(Verdict::warning("Retention has overtaken a group.".to_owned(), detail))
}

pub(super) fn stuck(plan: &Plan, judgement: &Judgement) -> Option<Verdict> {
    // With no leader it is the partition that is stuck, and its records are counted as unreadable.
    let is_stuck = |it: &Backlog| it.is_stuck && it.cause != Cause::NoLeader && !is_unstarted(it);
    let Sum { example, name, partitions, waiting, .. } = sum(plan, judgement, &is_stuck)?;
    let extent = match subscribed(plan, judgement, example.group) {
        all if all > partitions => format!(" on {partitions} of {all} partitions"),
        _ => String::new(),
    };
    let headline =
        format!("Group {name} is stuck{extent}, with {} waiting.", plural(waiting, "record"));
    Some(Verdict::warning(headline, reason(plan, example)))
}

fn subscribed(plan: &Plan, judgement: &Judgement, group: GroupId) -> usize {
    let members: Vec<_> = plan.consumers.iter().filter(|it| it.group == group).collect();
    let reads = |topic| members.iter().any(|member| member.topics.contains(&topic));
    judgement.report.partitions.iter().filter(|it| reads(it.partition.topic)).count()
}

/// What is amiss with groups that are not stuck, gravest first.
pub(super) fn delayed(plan: &Plan, judgement: &Judgement) -> impl Iterator<Item = Verdict> {
    let moving = held_up(plan, judgement).or_else(|| behind(plan, judgement));
    [missed(plan, judgement), moving, unstarted(plan, judgement)].into_iter().flatten()
}

fn missed(plan: &Plan, judgement: &Judgement) -> Option<Verdict> {
    let groups = plan.groups.iter().zip(&judgement.report.groups);
    let early = groups.map(|(spec, group)| (&spec.name, group.before_start));
    let (name, records) = early.rev().max_by_key(|it| it.1).filter(|it| it.1 > 0)?;
    Some(Verdict::warning(
        format!("Group {name} missed the first {}.", plural(records, "record")),
        "It had no committed offset, and auto.offset.reset started it further on.".to_owned(),
    ))
}

/// Something keeps the group from reading or from committing, so any lag is news.
fn held_up(plan: &Plan, judgement: &Judgement) -> Option<Verdict> {
    use Cause::*;
    let is_held = |it: &Backlog| {
        !matches!(it.cause, Retention | NotKeepingUp | NeverCommits)
            && (it.is_overdue || it.waiting > 0 || it.cause == NoCoordinator)
            && !it.is_stuck
            && !is_unstarted(it)
    };
    let Sum { example, name, lag, waiting, .. } = sum(plan, judgement, &is_held)?;
    let is_reading = matches!(example.cause, LastCommitFailed | OffsetsLost | NotCommitted);
    let headline = match example.cause {
        NoCoordinator => format!("Group {name} cannot commit."),
        _ if is_reading || waiting == 0 => uncommitted(name, lag),
        _ => format!("Group {name} is held up, with {} waiting.", plural(waiting, "record")),
    };
    Some(Verdict::warning(headline, reason(plan, example)))
}

fn behind(plan: &Plan, judgement: &Judgement) -> Option<Verdict> {
    let moves = |it: &Backlog| {
        it.is_overdue && matches!(it.cause, Cause::NotKeepingUp | Cause::NeverCommits)
    };
    let Sum { example, name, lag, .. } = sum(plan, judgement, &moves)?;
    let is_notable = lag >= NOTABLE_LAG.max(judgement.report.acked / 4);
    is_notable.then(|| Verdict::warning(uncommitted(name, lag), cause(example.cause)))
}

fn unstarted(plan: &Plan, judgement: &Judgement) -> Option<Verdict> {
    let Sum { name, waiting, .. } = sum(plan, judgement, &|it| it.is_overdue && is_unstarted(it))?;
    let headline = format!("Group {name} has not started.");
    let detail = format!("It has yet to read {}.", plural(waiting, "record"));
    Some(Verdict { tone: Tone::Neutral, headline, detail })
}

fn uncommitted(group: &str, lag: u64) -> String {
    format!("The commits of group {group} are {} behind.", plural(lag, "record"))
}

fn is_unstarted(backlog: &Backlog) -> bool {
    matches!(backlog.hindrance, Some((_, Hindrance::Absent(Absence::NotStarted))))
}

/// What is wrong with the consumer, where the cause says only that nobody reads.
fn reason(plan: &Plan, backlog: &Backlog) -> String {
    let general = cause(backlog.cause);
    let is_vague = matches!(backlog.cause, Cause::NoOwner | Cause::NoProgress);
    let Some((id, hindrance)) = backlog.hindrance.filter(|_| is_vague) else { return general };
    let name = consumer(plan, id);
    let own = match hindrance {
        Hindrance::Absent(why) => absence(plan, Node::Consumer(id), why),
        Hindrance::CutOff => format!("{name} is cut off from the partition's leader."),
        Hindrance::Throwing => format!("The handler of {name} throws, and it gets no further."),
    };
    if backlog.cause == Cause::NoOwner { format!("{own} {general}") } else { own }
}
