//! Chooses what a verdict leads with, among all that the other files put into words.

use highwater_audit::{Count, Judgement, Price};
use highwater_scenario::{Plan, Span};

use super::harm::{self, tone, verdict_on};
use super::{Tone, Verdict, clients, groups, hasty_roll, outage};
use crate::format::{number, span};

/// Leads with records that are gone, then with what has stopped and still stands, then with other
/// harms, and then with delays. The next in that order gets a sentence too. An outage is never
/// left out, whether it lasts or has ended, and nor is an operation that has yet to end. A roll
/// that does not wait for the ISR takes the place of good news.
pub fn verdict(plan: &Plan, judgement: &Judgement) -> Verdict {
    let found = rank(plan, judgement);
    let verdict = match (hasty_roll(plan, judgement.at), found.tone) {
        (None, _) | (_, Tone::Bad) => found,
        (Some(roll), Tone::Warning) => found.and(&roll.headline),
        (Some(roll), Tone::Good | Tone::Neutral) => {
            roll.and("This run lost nothing.").and(&downtime(judgement.report.price))
        }
    };
    let is_told = |it: &String| verdict.headline == *it || verdict.detail.contains(it);
    let unfinished = outage::unfinished(plan, judgement).filter(|it| !is_told(it));
    verdict.and(&unfinished.unwrap_or_default())
}

fn rank(plan: &Plan, judgement: &Judgement) -> Verdict {
    let (price, outages) = (judgement.report.price, outage::notable(plan, judgement));
    let outage = outages
        .first()
        .map(|it| Verdict::warning(outage::headline(plan, it), outage::reason(plan, it)));
    let mut stopped =
        groups::overtaken(plan, judgement).into_iter().chain(groups::stuck(plan, judgement));
    let downtime = if outage.is_none() { downtime(price) } else { String::new() };
    let headline = |it: Option<Verdict>| it.map(|it| it.headline).unwrap_or_default();

    let mut grave = Count::HARMS.into_iter().filter(|&count| tone(count) == Tone::Bad);
    if let Some(gone) = grave.find_map(|count| verdict_on(plan, judgement, count)) {
        return match outage {
            Some(outage) => gone.and(&outage.headline).and(&outage.detail),
            None => gone.and(&headline(stopped.next())).and(&downtime),
        };
    }
    let harms = harm::lesser(plan, judgement);
    let mut findings = stopped
        .chain(clients::exited(plan, judgement))
        .chain(harms)
        .chain(outage::stuck(plan, judgement))
        .chain(outage::no_controller(plan, judgement));
    if let Some(outage) = outage {
        return outage.and(&outage::others(plan, &outages[1..])).and(&headline(findings.next()));
    }
    let delays = clients::waiting(judgement).into_iter().chain(groups::delayed(plan, judgement));
    let mut findings = findings.chain(delays);
    match findings.next() {
        Some(worst) => worst.and(&headline(findings.next())).and(&downtime),
        None => match harmless(plan, judgement).and(&downtime) {
            verdict if verdict.tone == Tone::Good => verdict.and(&latency(price)),
            verdict => verdict,
        },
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

fn harmless(plan: &Plan, judgement: &Judgement) -> Verdict {
    let report = &judgement.report;
    let acked = format!("{} of {} acknowledged", number(report.acked), number(report.sent));
    let (tone, headline, detail) = if report.sent == 0 {
        (Tone::Neutral, "Nothing has been sent yet.", clients::why_silent(plan, judgement))
    } else if report.acked == 0 {
        (Tone::Neutral, "Nothing has been acknowledged yet.", format!("{acked}."))
    } else {
        (Tone::Good, "Nothing is lost.", format!("{acked}, with no duplicates."))
    };
    Verdict { tone, headline: headline.to_owned(), detail }
}
