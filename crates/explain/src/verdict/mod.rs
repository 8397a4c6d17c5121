//! What happened, in one sentence and its reason.

mod outage;

use highwater_audit::{Cause, Count, Harm, Judgement, Price};
use highwater_scenario::{Plan, Span};

use crate::cause::{cause, cause_of};
use crate::words::{number, plural, span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Good,
    Neutral,
    Warning,
    Bad,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdict {
    pub tone: Tone,
    pub headline: String,
    pub detail: String,
}

/// Leads with records that are gone, then with a partition that cannot take writes now, then with
/// the gravest other harm. An outage is never left out, whether it lasts or has ended.
pub fn verdict(plan: &Plan, judgement: &Judgement) -> Verdict {
    let harm = Count::HARMS.into_iter().find_map(|count| verdict_on(plan, judgement, count));
    let price = judgement.report.price;
    let Some((first, rest)) = judgement.open_outages().split_first() else {
        let verdict = harm.unwrap_or_else(|| harmless(plan, judgement)).and(&downtime(price));
        return if verdict.tone == Tone::Good { verdict.and(&latency(price)) } else { verdict };
    };
    let (headline, detail) = (outage::headline(plan, first), outage::reason(plan, first));
    match harm.or_else(|| verdict_on(plan, judgement, Count::Failed)) {
        Some(harm) if harm.tone == Tone::Bad => harm.and(&headline).and(&detail),
        harm => Verdict { tone: Tone::Warning, headline, detail }
            .and(&outage::others(plan, rest))
            .and(&harm.map(|it| it.headline).unwrap_or_default()),
    }
}

impl Verdict {
    /// Adds a sentence, which may be empty, to the detail.
    fn and(self, sentence: &str) -> Self {
        Self { detail: format!("{} {sentence}", self.detail).trim_ascii().to_owned(), ..self }
    }
}

fn downtime(price: Price) -> String {
    match price.unavailable {
        Span::ZERO => String::new(),
        time => format!("Writes were unavailable for {}.", span(time)),
    }
}

/// A shorter wait for an acknowledgement is not worth the room.
const NOTABLE_LATENCY: Span = Span::seconds(1);

fn latency(Price { ack_median, ack_max, .. }: Price) -> String {
    if ack_max < NOTABLE_LATENCY {
        return String::new();
    }
    format!("Latency is typically {}, and {} at worst.", span(ack_median), span(ack_max))
}

/// The verdict on one kind of harm, if there was any.
pub fn verdict_on(plan: &Plan, judgement: &Judgement, count: Count) -> Option<Verdict> {
    // Waiting a moment for the followers is how acks=1 works, not news.
    let moment = Span::seconds(5) + plan.longest_hop() * 4;
    let is_awaited = |harm: &Harm| harm.cause == Cause::AwaitingReplication;
    let is_held_up = count == Count::Stranded
        && judgement.harms.iter().any(|it| is_awaited(it) && judgement.at - it.at > moment);
    let matters = |harm: &&Harm| harm.count == count && (is_held_up || !is_awaited(harm));
    let mut by_cause = [0; Cause::ALL.len()];
    for harm in judgement.harms.iter().filter(matters) {
        by_cause[harm.cause as usize] += u64::from(harm.times);
    }
    let most = by_cause.iter().max()?;
    let mut harms = judgement.harms.iter().filter(matters);
    let example = harms.find(|harm| by_cause[harm.cause as usize] == *most)?;
    let total = match count {
        // Two groups that skip one record have not skipped two.
        Count::Skipped | Count::Phantom | Count::OutOfOrder => {
            judgement.records(count, None).len() as u64
        }
        _ => by_cause.iter().sum(),
    };
    Some(Verdict {
        tone: tone(count),
        headline: headline(count, total),
        detail: cause_of(plan, example),
    })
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
        Count::Unsettled => format!("{records} {was} never acknowledged."),
        _ => format!("{} cannot be read.", plural(total, "acknowledged record")),
    }
}

/// A lag of a quarter of what was acknowledged is news, once it is this many records.
const NOTABLE_LAG: u64 = 100;
/// With these causes a group does not move at all, so any lag is news.
const STANDSTILLS: [Cause; 3] = [Cause::NoCoordinator, Cause::NoOwner, Cause::NoProgress];

fn harmless(plan: &Plan, judgement: &Judgement) -> Verdict {
    let report = &judgement.report;
    let verdict =
        |tone, headline: &str, detail| Verdict { tone, headline: headline.into(), detail };
    let early = report.groups.iter().map(|group| group.before_start).max().unwrap_or(0);
    let acked = format!("{} of {} acknowledged", number(report.acked), number(report.sent));
    let mut groups = plan.groups.iter().zip(&report.groups);
    let behind = groups.find(|(_, group)| {
        let is_stuck = group.behind.iter().any(|it| STANDSTILLS.contains(&it.0));
        is_stuck || group.lag >= NOTABLE_LAG.max(report.acked / 4)
    });
    let overtaken = plan.groups.iter().zip(&report.groups).find_map(|(spec, group)| {
        let &(_, records) = group.behind.iter().find(|it| it.0 == Cause::Retention)?;
        let records = plural(records, "record");
        Some(format!("It has deleted {records} that group {} never committed.", spec.name))
    });
    if report.sent == 0 {
        let commonest = report.errors.iter().max_by_key(|&&(_, times)| times);
        let error = commonest.map(|(error, _)| format!("Clients get {}.", error.name()));
        verdict(Tone::Neutral, "Nothing has been sent yet.", error.unwrap_or_default())
    } else if let Some(detail) = overtaken {
        verdict(Tone::Warning, "Retention has overtaken a group.", detail)
    } else if let Some(mut failed) = verdict_on(plan, judgement, Count::Failed) {
        failed.detail += " The application was told, and nothing is lost.";
        failed
    } else if early > 0 {
        let detail =
            format!("But a group began after {}, and never reads back.", plural(early, "record"));
        verdict(Tone::Warning, "Nothing is lost.", detail)
    } else if let Some((spec, group)) = behind {
        let lag = plural(group.lag, "record");
        let mut detail = format!("But the commits of group {} are {lag} behind.", spec.name);
        if let Some(&(why, _)) = group.behind.iter().max_by_key(|(_, records)| records) {
            detail = format!("{detail} {}", cause(why));
        }
        verdict(Tone::Warning, "Nothing is lost.", detail)
    } else if let Some(it) = verdict_on(plan, judgement, Count::Unsettled) {
        verdict(Tone::Warning, "Nothing is lost.", format!("But {} {}", it.headline, it.detail))
    } else if report.acked == 0 {
        verdict(Tone::Neutral, "Nothing has been acknowledged yet.", format!("{acked}."))
    } else {
        verdict(Tone::Good, "Nothing is lost.", format!("{acked}, with no duplicates."))
    }
}
