//! Spring's durations and sizes, in the units that Kafka takes.

use crate::facts::Entry;
use crate::facts::layers::Property;
use crate::names::letters;

#[derive(Clone, Copy)]
pub enum Unit {
    Text,
    Duration,
    DataSize,
    Boolean,
    Enum,
}

/// A duration's entry, with its value in milliseconds if that can be read.
pub(super) fn milliseconds(property: Property) -> Entry {
    let value = convert(property.value(), Unit::Duration).unwrap_or(property.value().into());
    Entry { value, ..property.entry.clone() }
}

pub fn convert(value: &str, unit: Unit) -> Option<String> {
    let lower = value.to_ascii_lowercase();
    match unit {
        Unit::Text => None,
        Unit::Boolean => match lower.as_str() {
            "on" | "yes" | "1" => Some("true".into()),
            "off" | "no" | "0" => Some("false".into()),
            _ => None,
        },
        Unit::Enum => letters(value).strip_prefix("read").map(|level| format!("read_{level}")),
        Unit::DataSize => {
            let units = [("", 1), ("b", 1), ("kb", 1 << 10), ("mb", 1 << 20), ("gb", 1 << 30)];
            scaled(&lower, &units).map(|bytes| bytes.to_string())
        }
        Unit::Duration => nanoseconds(&lower).map(|nanos| (nanos / 1_000_000).to_string()),
    }
}

/// `5s`, a bare number of milliseconds, or ISO 8601's `PT1M30S`.
fn nanoseconds(text: &str) -> Option<u128> {
    const SECOND: u128 = 1_000_000_000;
    let units = [
        ("ns", 1),
        ("us", 1_000),
        ("", 1_000_000),
        ("ms", 1_000_000),
        ("s", SECOND),
        ("m", 60 * SECOND),
        ("h", 3_600 * SECOND),
        ("d", 86_400 * SECOND),
    ];
    let Some(iso) = text.strip_prefix('p') else { return scaled(text, &units) };
    let iso = iso.replace('t', "");
    let mut terms = iso.split_inclusive(['d', 'h', 'm', 's']);
    terms.try_fold(0u128, |sum, term| sum.checked_add(scaled(term, &units[4..])?))
}

/// A number, perhaps with a fraction, times its unit.
fn scaled(text: &str, units: &[(&str, u128)]) -> Option<u128> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let factor = units.iter().find(|(name, _)| *name == unit)?.1;
    let (whole, fraction) = number.trim().split_once('.').unwrap_or((number.trim(), ""));
    let digits: u64 = format!("{whole}{fraction}").parse().ok()?;
    Some(u128::from(digits) * factor / 10u128.checked_pow(fraction.len() as u32)?)
}
