//! Numbers on controls: where a slider stops, how a value is shown, and how a typed one is read.

use highwater_scenario::catalogue::Slider;
use highwater_scenario::{Rate, Span};

const SECOND: i64 = 1_000;
const MINUTE: i64 = 60 * SECOND;
const HOUR: i64 = 60 * MINUTE;
const DAY: i64 = 24 * HOUR;
const TIME_UNITS: &[(&str, i64)] =
    &[("d", DAY), ("h", HOUR), ("min", MINUTE), ("s", SECOND), ("ms", 1)];
const BYTE_UNITS: &[(&str, i64)] =
    &[("GiB", 1 << 30), ("MiB", 1 << 20), ("KiB", 1 << 10), ("B", 1)];
const NO_LIMIT: &str = "no limit";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Count,
    Bytes,
    /// A Kafka setting, written as a bare number of this many milliseconds.
    Time(i64),
    /// A field of the scenario, written with its unit. Held in milliseconds.
    Span,
    /// Held in thousandths of a record a second.
    Rate,
    /// From 0 to 1, held in thousandths.
    Ratio,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scale {
    pub unit: Unit,
    pub range: Slider,
    pub unlimited: Option<i64>,
}

impl Scale {
    /// The values that the slider can take, in its order.
    pub fn stops(&self) -> Vec<i64> {
        let Slider { min, max, logarithmic } = self.range;
        if !logarithmic {
            return (min..=max).collect();
        }
        let mut stops = vec![min];
        stops.extend(self.round_numbers().into_iter().filter(|stop| min < *stop && *stop < max));
        stops.push(max);
        stops.extend(self.unlimited.filter(|unlimited| !stops.contains(unlimited)));
        stops
    }

    fn round_numbers(&self) -> Vec<i64> {
        let times = |unit: i64| {
            let steps: [(i64, &[i64]); 5] = [
                (1, &[1, 2, 3, 5, 10, 20, 30, 50, 100, 150, 200, 300, 400, 500, 750]),
                (SECOND, &[1, 2, 3, 5, 7, 9, 10, 15, 18, 20, 30, 45]),
                (MINUTE, &[1, 2, 3, 5, 10, 15, 30]),
                (HOUR, &[1, 2, 6, 12]),
                (DAY, &[1, 2, 3, 7, 14, 30]),
            ];
            let millis =
                steps.into_iter().flat_map(|(size, counts)| counts.iter().map(move |n| n * size));
            millis.filter(|millis| millis % unit == 0).map(|millis| millis / unit).collect()
        };
        let decimal = |step: usize| [1, 2, 3, 5][step % 4] * 10_i64.pow(step as u32 / 4);
        match self.unit {
            Unit::Time(unit) => times(unit),
            Unit::Span => times(1),
            Unit::Bytes => (0..40).map(|power| 1 << power).collect(),
            Unit::Count => (0..28).map(decimal).collect(),
            Unit::Ratio => [10, 50].into_iter().chain((100..1_000).step_by(100)).collect(),
            // From a record in ten seconds.
            Unit::Rate => (8..28).map(decimal).collect(),
        }
    }

    /// The place among `stops` that stands for `value`.
    pub fn place(&self, stops: &[i64], value: i64) -> usize {
        let exact = stops.iter().position(|stop| *stop == value);
        let below =
            || stops.iter().rposition(|stop| *stop <= value && Some(*stop) != self.unlimited);
        exact.or_else(below).unwrap_or(0)
    }

    /// As the scenario holds it.
    pub fn write(&self, value: i64) -> String {
        match self.unit {
            Unit::Span => Span::millis(value.unsigned_abs()).to_string(),
            Unit::Rate if value > 0 => format!("{}.{:03}", value / 1000, value % 1000),
            Unit::Ratio if value % 1000 > 0 => format!("0.{value:03}").trim_end_matches('0').into(),
            Unit::Ratio => (value / 1000).to_string(),
            _ => value.to_string(),
        }
    }

    /// The number behind what the scenario holds, to the slider's precision.
    pub fn number(&self, written: &str) -> Option<i64> {
        match self.unit {
            Unit::Span => i64::try_from(written.parse::<Span>().ok()?.0 / 1000).ok(),
            Unit::Rate if written != "0" => {
                i64::try_from(written.parse::<Rate>().ok()?.due_before(Span::seconds(1000))).ok()
            }
            Unit::Ratio => {
                let (whole, fraction) = written.split_once('.').unwrap_or((written, ""));
                format!("{whole}{fraction:0<3.3}").parse().ok()
            }
            _ => written.parse().ok(),
        }
    }

    /// For people, and exact: `2 min`, `16 KiB`. [`Scale::read`] reads it back.
    pub fn show(&self, written: &str) -> String {
        let Some(value) = self.number(written) else { return written.into() };
        let (units, amount) = match self.unit {
            _ if Some(value) == self.unlimited => return NO_LIMIT.into(),
            Unit::Span if written.ends_with("us") => return written.into(),
            Unit::Span => (TIME_UNITS, Some(value)),
            Unit::Time(unit) => (TIME_UNITS, value.checked_mul(unit)),
            Unit::Bytes => (BYTE_UNITS, Some(value)),
            Unit::Count | Unit::Rate | Unit::Ratio => return written.into(),
        };
        let Some(amount) = amount.filter(|amount| *amount >= 0) else { return written.into() };
        let fits = |(_, size): &&(&str, i64)| amount % size == 0 && (amount > 0 || *size == 1);
        units
            .iter()
            .find(fits)
            .map_or(written.into(), |(name, size)| format!("{} {name}", amount / size))
    }

    /// What the scenario should hold for something typed. A bare number is in the setting's own
    /// unit. What is not understood passes through, for the scenario to refuse in its own words.
    pub fn read(&self, typed: &str) -> String {
        let compact = typed.to_ascii_lowercase().replace(' ', "");
        if let Some(unlimited) = self.unlimited.filter(|_| compact == "nolimit") {
            return unlimited.to_string();
        }
        let span = || compact.replace("min", "m").parse::<Span>().ok();
        let read = match self.unit {
            Unit::Time(unit) => span()
                .filter(|span| span.0 % (unit.unsigned_abs() * 1000) == 0)
                .map(|span| (span.0 / 1000 / unit.unsigned_abs()).to_string()),
            Unit::Span => {
                span().or_else(|| format!("{compact}ms").parse().ok()).map(|span| span.to_string())
            }
            Unit::Bytes => BYTE_UNITS.iter().find_map(|(name, size)| {
                let count: i64 = compact.strip_suffix(&name.to_ascii_lowercase())?.parse().ok()?;
                Some(count.checked_mul(*size)?.to_string())
            }),
            Unit::Count | Unit::Rate | Unit::Ratio => None,
        };
        read.unwrap_or_else(|| typed.trim_ascii().into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn scale(unit: Unit, max: i64) -> Scale {
        Scale { unit, range: Slider { min: 1, max, logarithmic: true }, unlimited: Some(-1) }
    }

    #[test]
    fn every_stop_reads_back_from_how_it_is_shown() {
        for unit in
            [Unit::Count, Unit::Bytes, Unit::Time(1), Unit::Time(HOUR), Unit::Span, Unit::Rate]
        {
            let is_field = matches!(unit, Unit::Span | Unit::Rate);
            let scale = Scale { unlimited: (!is_field).then_some(-1), ..scale(unit, 30 * DAY) };
            let stops = scale.stops();
            for (place, &stop) in stops.iter().enumerate() {
                let shown = scale.show(&scale.write(stop));
                assert_eq!(scale.number(&scale.read(&shown)), Some(stop), "{shown}");
                assert_eq!(scale.place(&stops, stop), place);
            }
        }
    }

    #[test]
    fn a_time_is_typed_with_a_unit_or_in_the_settings_own() {
        let millis = scale(Unit::Time(1), DAY);
        let read = ["1.5s", "2 MIN", "250", "No limit", "soon"].map(|typed| millis.read(typed));
        assert_eq!(read, ["1500", "120000", "250", "-1", "soon"]);
        assert_eq!(scale(Unit::Time(HOUR), 720).read("2d"), "48");
        assert_eq!(scale(Unit::Time(HOUR), 720).read("90m"), "90m", "not a whole number of hours");
    }
}
