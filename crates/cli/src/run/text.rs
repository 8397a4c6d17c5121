//! A run's report, as text for people.

use highwater_audit::{Count, Judgement, PartitionReport, Report};
use highwater_explain as explain;
use highwater_history::Fact;
use highwater_replay::{Note, Notebook};
use highwater_scenario::text::one_line;
use highwater_scenario::{BrokerId, Plan, Scenario};

/// Of partitions, outages and operations.
const LINES_SHOWN: usize = 24;
/// These are shown even when they are zero.
pub const HEADLINE_COUNTS: [Count; 9] = {
    use Count::*;
    [Sent, Acked, Failed, Lost, Duplicated, Reordered, Processed, Reprocessed, Skipped]
};

pub fn report(
    scenario: &Scenario,
    plan: &Plan,
    judgement: &Judgement,
    notebook: &Notebook,
    shown: usize,
) -> String {
    let report = &judgement.report;
    let verdict = explain::verdict(plan, judgement);
    let (length, release) = (explain::span(plan.duration), plan.release);
    let heading =
        format!("{}\nKafka {release}, seed {}, {length}", one_line(&scenario.title), plan.seed);
    let causes = report.causes.iter().map(|&(cause, records)| {
        format!(
            "{} ({}): {}",
            cause.id(),
            explain::plural(records, "record"),
            explain::cause(cause)
        )
    });
    let errors = report.errors.iter().map(|(error, times)| format!("{} x{times}", error.name()));
    [
        heading.trim_start().to_owned(),
        one_line(&format!("{} {}", verdict.headline, verdict.detail)),
        section(
            "Records",
            vec![counts(false, |count| report.count(count)), explain::price(report)],
        ),
        section("Why", causes.collect()),
        section(
            "Outages",
            first_few(&report.outages, |it| explain::downtime(plan, it, judgement.at)),
        ),
        section(
            "Operations",
            first_few(&report.operations, |it| explain::operation(plan, it, judgement.at)),
        ),
        section("Groups", groups(plan, report)),
        section("Partitions", partitions(plan, report)),
        section("Errors that clients received", errors.collect()),
        section("What happened", events(plan, notebook, shown)),
    ]
    .iter()
    .filter(|part| !part.is_empty())
    .map(|part| format!("{}\n\n", part.trim_end()))
    .collect()
}

pub fn section(title: &str, lines: Vec<String>) -> String {
    let lines: Vec<_> = lines.iter().map(|line| one_line(line)).collect();
    if lines.is_empty() {
        String::new()
    } else {
        format!("{}\n  {}", one_line(title), lines.join("\n  "))
    }
}

/// The headline counts, and the others if they are not zero.
fn counts(per_group: bool, value: impl Fn(Count) -> u64) -> String {
    let shown = Count::ALL.into_iter().filter(|&count| {
        count.is_per_group() == per_group && (HEADLINE_COUNTS.contains(&count) || value(count) > 0)
    });
    let phrase =
        |count| format!("{} {}", explain::number(value(count)), explain::count_label(count));
    shown.map(phrase).collect::<Vec<_>>().join(", ")
}

fn groups(plan: &Plan, report: &Report) -> Vec<String> {
    let groups = plan.groups.iter().zip(&report.groups);
    groups
        .map(|(spec, group)| {
            let counts = counts(true, |count| group.count(count));
            let rebalances = explain::plural(group.rebalances, "rebalance");
            let lag = explain::number(group.lag);
            let behind = group
                .behind
                .iter()
                .map(|&(cause, _)| format!(". {}", explain::cause(cause).trim_end_matches('.')));
            let counts = match group.stale_keys {
                0 => counts,
                keys => format!("{counts}; {}", explain::plural(keys, "stale key")),
            };
            format!("{}: {counts}; lag {lag}; {rebalances}{}", spec.name, String::from_iter(behind))
        })
        .collect()
}

fn partitions(plan: &Plan, report: &Report) -> Vec<String> {
    let ids = |set: &[BrokerId]| format!("{:?}", set.iter().map(|id| id.0).collect::<Vec<_>>());
    let line = |it: &PartitionReport| {
        let leader = it.state.leader.map_or("no leader".into(), |id| format!("leader {}", id.0));
        let elr = Some(&it.state.elr).filter(|elr| !elr.is_empty());
        format!(
            "{}: {leader}, epoch {}, ISR {}{}, log start {}, high watermark {}",
            plan.partition_name(it.partition),
            it.state.leader_epoch.0,
            ids(&it.state.isr),
            elr.map_or(String::new(), |elr| format!(", ELR {}", ids(elr))),
            it.log_start.0,
            it.high_watermark.0,
        )
    };
    first_few(&report.partitions, line)
}

fn first_few<T>(items: &[T], line: impl Fn(&T) -> String) -> Vec<String> {
    let mut lines: Vec<_> = items.iter().take(LINES_SHOWN).map(line).collect();
    if let Some(more @ 1..) = items.len().checked_sub(LINES_SHOWN) {
        lines.push(format!("and {more} more; --json lists them all"));
    }
    lines
}

fn is_annotated(plan: &Plan, note: &Note) -> bool {
    let has_note = |event| plan.events.iter().any(|it| it.source == event && it.note.is_some());
    matches!(note.fact, Fact::EventFired { event, undo: false, .. } if has_note(event))
}

fn events(plan: &Plan, notebook: &Notebook, shown: usize) -> Vec<String> {
    let width = if plan.starts_at.is_some() { "00:00:00.0".len() } else { 8 };
    // The author's notes are never left out.
    let is_kept = |&(place, note): &(usize, &Note)| place < shown || is_annotated(plan, note);
    let notes = notebook.notes.iter().enumerate().filter(is_kept).map(|(_, note)| note);
    let mut lines: Vec<_> = notes
        .map(|note| {
            format!("{:>width$}  {}", explain::moment(plan, note.at), explain::note(plan, note))
        })
        .collect();
    let unshown = (notebook.notes.len() - lines.len()) as u64;
    match (unshown, notebook.left_out) {
        (0, 0) => {}
        (0, left_out) => lines.push(format!("and {left_out} more, too many to keep")),
        (_, left_out) => lines.push(format!("and {} more; see --all-events", unshown + left_out)),
    }
    lines
}
