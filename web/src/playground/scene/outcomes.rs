//! How the two runs of a comparison end, and what each pays for that.

use highwater_audit::{Count, Report};
use highwater_explain as explain;
use highwater_scenario::Span;

use super::summary::{DEAD_LETTERED, dead_lettered};
use crate::glossary;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outcome {
    pub label: &'static str,
    pub definition: &'static str,
    /// Of run A, then of run B.
    pub values: [String; 2],
    /// The run that has more of a harm.
    pub worse: Option<usize>,
    /// The counts differ, or the times do by over a fifth, which jitter alone seldom explains.
    pub is_marked: bool,
}

pub fn outcomes(reports: [&Report; 2]) -> Vec<Outcome> {
    let harm = |label, definition, [a, b]: [u64; 2]| Outcome {
        label,
        definition,
        values: [a, b].map(explain::number),
        worse: (a != b).then_some(usize::from(b > a)),
        is_marked: a != b,
    };
    let count = |count: Count| {
        let values = reports.map(|report| report.count(count));
        harm(explain::count_label(count), glossary::count(count), values)
    };
    let time = |label, definition, read: fn(&Report) -> Option<Span>| {
        let values = reports.map(|report| read(report).map_or("none".into(), explain::span));
        let [a, b] = reports.map(|report| read(report).map_or(0, |span| span.0));
        Outcome { label, definition, values, worse: None, is_marked: a.abs_diff(b) > a.max(b) / 5 }
    };
    let groups = || reports.iter().flat_map(|report| &report.groups);
    let lag = groups().any(|group| !group.behind.is_empty()).then(|| {
        let lags = reports.map(|report| report.groups.iter().map(|group| group.lag).sum());
        harm("lag", glossary::definition("lag"), lags)
    });
    let set_aside = reports.map(dead_lettered);
    let set_aside = (set_aside != [0, 0]).then(|| harm("dead-lettered", DEAD_LETTERED, set_aside));
    let price = [
        time("median ack", "Half of the acknowledgements came within this time.", |report| {
            (report.acked > 0).then_some(report.price.ack_median)
        }),
        time("slowest ack", "The longest wait for an acknowledgement.", |report| {
            (report.acked > 0).then_some(report.price.ack_max)
        }),
        time("unavailable", "The time in which a partition could not take writes.", |report| {
            Some(report.price.unavailable)
        }),
        count(Count::Failed),
    ];
    let matters = |count: &Count| {
        *count == Count::Lost
            || *count != Count::Stranded && reports.iter().any(|it| it.count(*count) > 0)
    };
    Count::HARMS
        .into_iter()
        .filter(matters)
        .map(count)
        .chain(set_aside)
        .chain(lag)
        .chain(price)
        .collect()
}
