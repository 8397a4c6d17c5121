//! The verdict on one run, and its counts.

use highwater_audit::{Count, Downtime, Report};
use highwater_explain::{self as explain, Tone, Verdict};
use highwater_scenario::{Acks, ProducerId, Span};

use super::limit;
use crate::playground::model::picture::Picture;
use crate::playground::model::ui::Selection;

#[derive(Debug, PartialEq, Eq)]
pub struct Summary {
    pub verdict: Verdict,
    /// The counts that always show, and any other that has something to say.
    pub counts: Vec<(Count, u64)>,
    /// Shown on request.
    pub folded: Vec<(Count, u64)>,
    /// Records have expired before their time, which makes that count a harm.
    pub has_expired_early: bool,
    /// Those that are above zero.
    pub totals: Vec<Total>,
}

/// A figure beside the counts that is not a number of records.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Total {
    pub name: &'static str,
    pub value: String,
    pub label: &'static str,
    pub definition: &'static str,
    /// What a click on it shows.
    pub details: Selection,
}

pub const DEAD_LETTERED: &str = "Records on which the handler failed, and which were set aside for someone to deal with later. They are neither processed nor skipped.";

pub fn dead_lettered(report: &Report) -> u64 {
    report.groups.iter().map(|group| group.dead_lettered).sum()
}

fn totals(Picture { judgement, now, .. }: &Picture) -> Vec<Total> {
    let report = &judgement.report;
    let down = |name, label, definition, of_writes: bool| {
        let outages = report.outages.iter().filter(|it| it.group.is_none() == of_writes);
        let length = Some(Downtime::total(outages, *now)).filter(|it| *it > Span::ZERO)?;
        let value = explain::span(length);
        Some(Total { name, value, label, definition, details: Selection::Outages })
    };
    let writes = "The time so far in which a partition could not take writes.";
    let reads = "The time so far in which a group could not read one of its partitions.";
    let stale: u64 = report.groups.iter().map(|group| group.stale_keys).sum();
    let stale = (stale > 0).then(|| Total {
        name: "stale_keys",
        value: explain::number(stale),
        label: if stale == 1 { "stale key" } else { "stale keys" },
        definition: "Keys of a compacted topic whose last record a group missed, and so has wrong.",
        details: Selection::count(Count::Skipped),
    });
    let set_aside = dead_lettered(report);
    let set_aside = (set_aside > 0).then(|| Total {
        name: "dead_lettered",
        value: explain::number(set_aside),
        label: "dead-lettered",
        definition: DEAD_LETTERED,
        details: Selection::Events,
    });
    let outage = down("writes", "no writes", writes, true)
        .or_else(|| down("consumption", "no reads", reads, false));
    stale.into_iter().chain(set_aside).chain(outage).collect()
}

pub fn summary(picture: &Picture) -> Summary {
    let has_ended = picture.now >= picture.plan.end();
    let has_groups = !picture.plan.groups.is_empty();
    let counts = Count::ALL.into_iter().filter(|count| has_groups || !count.is_per_group());
    let counts = counts.map(|count| (count, picture.judgement.report.count(count)));
    let (counts, folded) = counts.partition(|&(count, value)| match count {
        Count::Sent | Count::Acked | Count::Lost | Count::Processed => true,
        // These come and go with every request, even the last; the verdict tells when they matter.
        Count::Unsettled => false,
        Count::Stranded => {
            has_ended && explain::verdict_on(&picture.plan, &picture.judgement, count).is_some()
        }
        _ => value > 0,
    });
    let mut verdict = explain::verdict(&picture.plan, &picture.judgement);
    let mut producers = (0..picture.plan.producers.len() as u16).map(ProducerId);
    if verdict.tone == Tone::Good
        && producers.any(|id| picture.config.producer(id).acks() == Acks::Zero)
    {
        verdict.detail += " With acks=0 a record counts as acknowledged once it is sent.";
    }
    if let Some(over) = picture.over_budget {
        verdict = limit::verdict(&picture.plan, over, &verdict);
    }
    let has_expired_early = picture.judgement.harms.iter().any(|it| it.count == Count::Expired);
    Summary { verdict, counts, folded, has_expired_early, totals: totals(picture) }
}

impl Summary {
    pub fn is_harm(&self, count: Count) -> bool {
        count.is_harm() || count == Count::Expired && self.has_expired_early
    }

    /// What the folded counts come to. Beside a harm of any kind, that would read as an all-clear.
    pub fn fold_label(&self) -> &'static str {
        let harmless =
            [Count::Sent, Count::Acked, Count::Processed, Count::Expired, Count::Compacted];
        let is_harmless = |count: &Count| harmless.contains(count) && !self.is_harm(*count);
        let has_failures = self.totals.iter().any(|it| it.definition == DEAD_LETTERED);
        match has_failures
            || self.counts.iter().any(|(count, value)| *value > 0 && !is_harmless(count))
        {
            true => "More counts",
            false => "No duplicates, failures or skips",
        }
    }
}
