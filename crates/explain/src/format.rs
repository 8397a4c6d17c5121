//! Numbers, lists and times as they appear in sentences.

use highwater_scenario::{Instant, Plan, Span};

/// `12,345`.
pub fn number(value: u64) -> String {
    match value {
        0..1_000 => value.to_string(),
        _ => format!("{},{:03}", number(value / 1_000), value % 1_000),
    }
}

/// `1 record`, `2 records`.
pub fn plural(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", number(count), if count == 1 { "" } else { "s" })
}

/// `a`, `a and b`, `a, b and c`.
pub fn list(items: &[String]) -> String {
    match items {
        [] => String::new(),
        [only] => only.clone(),
        [rest @ .., last] => format!("{} and {last}", rest.join(", ")),
    }
}

/// A moment of the run: `21.0 s`, from the first hour on `1:02:03`, and from the first day on
/// `8 d 02:00`, with seconds if it has any.
pub fn time(at: Instant) -> String {
    let (seconds, tenths) = (at.0 / 1_000_000, at.0 / 100_000 % 10);
    let (days, hours, minutes) = (seconds / 86_400, seconds / 3_600 % 24, seconds / 60 % 60);
    match (days, seconds % 60) {
        _ if seconds < 3_600 => format!("{seconds}.{tenths} s"),
        (0, seconds) => format!("{hours}:{minutes:02}:{seconds:02}"),
        (_, 0) => format!("{days} d {hours:02}:{minutes:02}"),
        (_, seconds) => format!("{days} d {hours:02}:{minutes:02}:{seconds:02}"),
    }
}

/// As [`time`], or on the clock of a scenario that states when it starts: `14:05:30.2`.
pub fn moment(plan: &Plan, at: Instant) -> String {
    let Some(start) = plan.starts_at else { return time(at) };
    let clock = start.after(at);
    let is_long = at.0 >= Span::seconds(86_400).0;
    let mut text = if is_long { clock } else { clock.time_of_day() }.to_string();
    match text.find('.') {
        Some(point) => text.truncate(point + 2),
        None => text.push_str(".0"),
    }
    text
}

/// A length of time, to about two figures: `4.2 ms`, `15 s`, `2.5 min`.
pub fn span(span: Span) -> String {
    const SECOND: u64 = 1_000_000;
    const MINUTE: u64 = 60 * SECOND;
    const HOUR: u64 = 60 * MINUTE;
    let (unit, name) = match span.0 {
        // Rounding would make it no time at all.
        1..50 => return "under 0.1 ms".to_owned(),
        0..SECOND => (1_000, "ms"),
        length if length < 2 * MINUTE => (SECOND, "s"),
        length if length < 2 * HOUR => (MINUTE, "min"),
        length if length < 48 * HOUR => (HOUR, "h"),
        _ => (24 * HOUR, "days"),
    };
    let tenths = span.0.saturating_add(unit / 20) / (unit / 10);
    match (tenths / 10, tenths % 10) {
        (whole @ 0..10, tenth @ 1..) => format!("{whole}.{tenth} {name}"),
        _ => format!("{} {name}", (tenths + 5) / 10),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_and_times_read_well() {
        assert_eq!(number(1_002_030), "1,002,030");
        assert_eq!([plural(1, "record"), plural(0, "record")], ["1 record", "0 records"]);
        assert_eq!(
            [time(Instant(21_049_000)), time(Instant(3_723_000_000))],
            ["21.0 s", "1:02:03"]
        );
        let long = [86_399, 698_400, 698_407].map(|seconds| time(Instant(seconds * 1_000_000)));
        assert_eq!(long, ["23:59:59", "8 d 02:00", "8 d 02:00:07"]);
        let spans = [0, 4_240, 999_000, 2_000_000, 14_600_000, 150_000_000, 604_800_000_000];
        let expected = ["0 ms", "4.2 ms", "999 ms", "2 s", "15 s", "2.5 min", "7 days"];
        assert_eq!(spans.map(Span).map(span), expected);
        assert_eq!([49, 50].map(Span).map(span), ["under 0.1 ms", "0.1 ms"]);
    }
}
