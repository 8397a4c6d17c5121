//! How many records came to harm, and what harmed most of them.

use std::cmp::Reverse;

use highwater_audit::{Cause, Count, Judgement};
use highwater_scenario::Plan;

use super::{Tone, Verdict};
use crate::cause::{cause, cause_of};
use crate::format::{number, plural};
use crate::names::count_label;

/// The verdict on one kind of harm, if there was any.
pub fn verdict_on(plan: &Plan, judgement: &Judgement, count: Count) -> Option<Verdict> {
    weigh(plan, judgement, count).map(|(_, verdict)| verdict)
}

/// The harms that leave no record silently gone, with the one that touched most records first.
/// Of the harms to copies and order only the gravest competes, since the others often follow from it.
pub(super) fn lesser(plan: &Plan, judgement: &Judgement) -> Vec<Verdict> {
    use Count::*;
    let weigh = |count| {
        let (records, verdict) = weigh(plan, judgement, count)?;
        let is_plain_failure = count == Failed && judgement.report.failed_but_written == 0;
        Some((
            records,
            verdict.and(if is_plain_failure { "The application was told." } else { "" }),
        ))
    };
    let disorder = [Duplicated, Reordered, OutOfOrder, Reprocessed].into_iter().find_map(weigh);
    // When every failed write is in the log, that says it all.
    let is_all_written = judgement.report.failed == judgement.report.failed_but_written;
    let others = [Failed, FailedButWritten, Stranded, Unsettled, Expired].into_iter();
    let others = others.filter(|&count| count != Failed || !is_all_written).filter_map(weigh);
    let mut harms: Vec<_> = disorder.into_iter().chain(others).collect();
    harms.sort_by_key(|it| Reverse(it.0));
    harms.into_iter().map(|it| it.1).collect()
}

/// The verdict, and the number of records behind it.
fn weigh(plan: &Plan, judgement: &Judgement, count: Count) -> Option<(usize, Verdict)> {
    let harms: Vec<_> = judgement.notable_harms(plan, count).collect();
    let mut by_cause = [0; Cause::ALL.len()];
    for harm in &harms {
        by_cause[harm.cause as usize] += u64::from(harm.times);
    }
    let most = *by_cause.iter().max()?;
    let example = harms.iter().find(|harm| by_cause[harm.cause as usize] == most)?;
    let records = |cause: Option<Cause>| {
        let harms = harms.iter().filter(|harm| cause.is_none_or(|cause| cause == harm.cause));
        judgement.distinct(harms.map(|harm| harm.record))
    };
    let (total, explained) = match count {
        // Two groups that skip one record have not skipped two.
        Count::Skipped | Count::Phantom | Count::OutOfOrder => {
            (records(None) as u64, records(Some(example.cause)) as u64)
        }
        _ => (by_cause.iter().sum(), most),
    };
    // A name is given only if it is the same for all that the cause explains.
    let mut alike = harms.iter().filter(|harm| harm.cause == example.cause);
    let is_one_story = alike.all(|harm| (harm.node, harm.heir) == (example.node, example.heir));
    let mut detail = if is_one_story { cause_of(plan, example) } else { cause(example.cause) };
    if explained < total {
        detail += &format!(" That explains {} of them.", number(explained));
    }
    Some((records(None), Verdict { tone: tone(count), headline: headline(count, total), detail }))
}

pub(crate) fn tone(count: Count) -> Tone {
    match count {
        Count::Lost | Count::Skipped | Count::Phantom => Tone::Bad,
        _ => Tone::Warning,
    }
}

fn headline(count: Count, total: u64) -> String {
    let (is, was) = if total == 1 { ("is", "was") } else { ("are", "were") };
    let records = plural(total, "record");
    match count {
        Count::Lost => format!("{} {is} gone.", plural(total, "acknowledged record")),
        Count::Skipped => format!("{records} {was} never processed."),
        Count::Phantom => format!("{} {was} aborted or lost.", plural(total, "processed record")),
        Count::Duplicated => format!("The log holds {}.", plural(total, "duplicate")),
        Count::Reordered => format!("{records} {was} stored out of order."),
        Count::OutOfOrder => format!("{records} {was} processed out of order."),
        Count::Reprocessed => format!("Processing was repeated {}.", plural(total, "time")),
        Count::FailedButWritten => format!("{records} failed, yet {is} in the log."),
        Count::Failed => format!("{} failed.", plural(total, "write")),
        Count::Expired => format!("{records} expired early."),
        Count::Unsettled => format!("{records} {was} never acknowledged."),
        Count::Stranded => format!("{} cannot be read.", plural(total, "acknowledged record")),
        Count::BeforeStart => format!("{records} lay before where a group started."),
        Count::Sent | Count::Acked | Count::Processed | Count::Compacted => {
            format!("{records} {was} {}.", count_label(count))
        }
    }
}
