//! How the two runs of a comparison end, and what each pays for that.

use highwater_audit::{Count, Report};
use highwater_explain as explain;
use highwater_scenario::Span;

use crate::glossary;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outcome {
    pub label: &'static str,
    pub definition: &'static str,
    /// Of run A, then of run B.
    pub values: [String; 2],
    /// The run that has more of a harm.
    pub worse: Option<usize>,
}

pub fn outcomes(reports: [&Report; 2]) -> Vec<Outcome> {
    let count = |count: Count| {
        let [a, b] = reports.map(|report| report.count(count));
        Outcome {
            label: explain::count_label(count),
            definition: glossary::count(count),
            values: [a, b].map(explain::number),
            worse: (a != b).then_some(usize::from(b > a)),
        }
    };
    let time = |label, definition, read: fn(&Report) -> Option<Span>| {
        let values = reports.map(|report| read(report).map_or("none".into(), explain::span));
        Outcome { label, definition, values, worse: None }
    };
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
    Count::HARMS.into_iter().filter(matters).map(count).chain(price).collect()
}
