//! Short labels that only the page needs. Sentences about a run come from `highwater_explain`.

use highwater_explain::time;
use highwater_history::{Offset, RecordId, RecordSource};
use highwater_scenario::{BrokerId, Clock, Commit, Instant, Partition, Plan, Span};

pub fn broker_list(brokers: &[BrokerId]) -> String {
    let ids: Vec<String> = brokers.iter().map(|broker| broker.0.to_string()).collect();
    if ids.is_empty() { "empty".into() } else { ids.join(", ") }
}

/// What fits in a cell: the record's number, after a letter for its sender if there are several.
pub fn record_label(plan: &Plan, record: RecordId) -> String {
    let number = record.index;
    let sender = match record.source {
        RecordSource::Producer(_) if plan.producers.len() == 1 => return number.to_string(),
        RecordSource::Producer(id) => id.index(),
        RecordSource::Consumer(id) => plan.producers.len() + id.index(),
    };
    format!("{}{number}", char::from(b'a' + (sender % 26) as u8))
}

/// What fits in a cell of a key's name.
pub fn key_label(plan: &Plan, key: u32) -> String {
    const LONGEST: usize = 10;
    let name = plan.key_name(key);
    match name.chars().count() {
        ..=LONGEST => name,
        _ => name.chars().take(LONGEST - 1).chain(['…']).collect(),
    }
}

/// `orders/0 → 26`.
pub fn commit_label(plan: &Plan, (partition, offset): (Partition, Offset)) -> String {
    format!("{} → {}", plan.partition_name(partition), offset.0)
}

/// `12 s`, `59 min`, `23 h` or `6.9 d`. It is rounded down, so it reaches no limit early.
pub fn age_label(age: Span) -> String {
    match age.0 / 1_000_000 {
        seconds @ ..120 => format!("{seconds} s"),
        seconds @ ..3_600 => format!("{} min", seconds / 60),
        seconds @ ..86_400 => format!("{} h", seconds / 3_600),
        seconds => format!("{}.{} d", seconds / 86_400, seconds / 8_640 % 10),
    }
}

/// On the clock of a scenario that says when it starts: `14:05:30.2`, to so many decimals, or with
/// its day once that is not the first.
fn on_clock(start: Clock, at: Instant, decimals: usize) -> String {
    let then = start.after(at);
    let time = then.time_of_day().to_string();
    let (seconds, fraction) = time.split_once('.').unwrap_or((&time, ""));
    let (days, minutes) = (at.0 / Span::seconds(86_400).0, &seconds[..5]);
    match then.to_string().split_once(' ').and_then(|(date, _)| date.split_once('-')) {
        _ if days == 0 => format!("{seconds}.{fraction:0<decimals$.decimals$}"),
        Some((_year, day)) => format!("{day} {minutes}"),
        None => format!("+{days} d {minutes}"),
    }
}

/// With no `start`, as a stopwatch shows it: `01:02.5`, `1:02:05`, or `3 d 04:05` in a run of days.
pub fn clock(start: Option<Clock>, at: Instant) -> String {
    if let Some(start) = start {
        return on_clock(start, at, 1);
    }
    let seconds = at.0 / 1_000_000;
    let (minutes, hours) = (seconds / 60, seconds / 3600);
    match hours {
        0 => format!("{minutes:02}:{:02}.{}", seconds % 60, at.0 / 100_000 % 10),
        1..24 => format!("{hours}:{:02}:{:02}", minutes % 60, seconds % 60),
        _ => format!("{} d {:02}:{:02}", hours / 24, hours % 24, minutes % 60),
    }
}

/// To the millisecond, for a picture that is slowed down: `01:02.590`.
pub fn fine_clock(start: Option<Clock>, at: Instant) -> String {
    match (start, at.0 / 1_000_000) {
        (Some(start), _) => on_clock(start, at, 3),
        (None, ..3_600) => format!("{}{:02}", clock(None, at), at.0 / 1_000 % 100),
        _ => time(at),
    }
}

/// When the application commits, in words that follow the label "commits".
pub fn commit_in_words(commit: Commit) -> &'static str {
    match commit {
        Commit::Sync => "after processing",
        Commit::Async => "after, no waiting",
        Commit::Each => "after each record",
        Commit::Before => "before processing",
        Commit::None => "never",
        Commit::External => "with the result",
        Commit::Periodic => "on a timer",
        Commit::Transaction => "in a transaction",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_clock_drops_detail_as_a_run_gets_long() {
        let shown =
            [62_590_000, 3_725_000_000, 273_900_000_000].map(|micros| clock(None, Instant(micros)));
        assert_eq!(shown, ["01:02.5", "1:02:05", "3 d 04:05"]);
        assert_eq!(fine_clock(None, Instant(62_509_000)), "01:02.509");
        assert_eq!(fine_clock(None, Instant(273_906_000_000)), "3 d 04:05:06");
    }

    #[test]
    fn a_scenario_that_says_when_it_starts_has_clock_times() {
        let [timed, dated] = ["23:59:58", "2026-12-24 23:59:58"].map(|it| it.parse().ok());
        assert_eq!(clock(timed, Instant::ZERO), "23:59:58.0");
        assert_eq!(fine_clock(dated, Instant(2_509_900)), "00:00:00.509");
        let later = [timed, dated].map(|it| clock(it, Instant(86_460_000_000)));
        assert_eq!(later, ["+1 d 00:00", "12-26 00:00"]);
    }

    #[test]
    fn an_age_is_never_rounded_up() {
        let shown = [119, 3_599, 86_399, 604_799, 604_800].map(|it| age_label(Span::seconds(it)));
        assert_eq!(shown, ["119 s", "59 min", "23 h", "6.9 d", "7.0 d"]);
    }
}
