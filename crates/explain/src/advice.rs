//! What a change buys, and what it costs.

use highwater_audit::{Count, Outcome, Price, Report};
use highwater_replay::Advice;

use crate::format::{number, plural, span};
use crate::names::count_label;

/// What follows the heading "With acks=all".
pub fn advice(advice: &Advice, count: Count) -> String {
    let Advice { before, after, .. } = advice;
    let gain = match (after.count(count), count) {
        (0, Count::Lost) => "The same faults lose nothing.".to_owned(),
        (0, _) => format!("Under the same faults nothing is {}.", state(count)),
        (left, _) => format!(
            "This record is not {}; the count falls from {} to {}.",
            state(count),
            number(before.count(count)),
            number(left)
        ),
    };
    let mut sentences = vec![gain];
    if matches!(advice.outcome, Outcome::Failed(_)) {
        sentences.push("This write fails instead, and the application is told.".to_owned());
    } else if after.failed > before.failed {
        sentences.push(format!("The price is {}.", plural(after.failed, "failed write")));
    }
    if after.price.ack_max > before.price.ack_max * 5 / 4 {
        sentences.push(format!("The slowest write waits {}.", span(after.price.ack_max)));
    }
    let repeats = after.count(Count::Reprocessed);
    if repeats > before.count(Count::Reprocessed) {
        sentences.push(format!("Processing is repeated {}.", plural(repeats, "time")));
    }
    sentences.join(" ")
}

fn state(count: Count) -> &'static str {
    match count {
        Count::Phantom => "processed in vain",
        Count::BeforeStart => "left before the start",
        _ => count_label(count),
    }
}

pub fn price(report: &Report) -> String {
    let Price { ack_median, ack_p99, ack_max, failed_writes, unavailable } = report.price;
    let downtime = match unavailable.0 {
        0 => "writes are never unavailable".to_owned(),
        _ => format!("writes are unavailable for {}", span(unavailable)),
    };
    let [median, p99, slowest] = [ack_median, ack_p99, ack_max].map(span);
    let latency = match report.count(Count::Acked) {
        0 => "Nothing is acknowledged".to_owned(),
        _ => format!("Acknowledgement takes {median} (p99 {p99}, slowest {slowest})"),
    };
    format!("{latency}; {}; {downtime}.", plural(failed_writes, "failed write"))
}
