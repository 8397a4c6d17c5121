//! A setting's value as text and as a number.

use super::{Dialect, Entry, Kind, Setting};
use crate::error::{quote, refuse};
use crate::number::{self, Decimal};
use crate::{Error, Release};

const BY_DURATION: &str = "by_duration:";
const STICKY: i64 = 2;
const COOPERATIVE_STICKY: i64 = 3;

impl Entry {
    /// Reads a value in the setting's own unit. `None` is a value that Kafka accepts and the
    /// model ignores, such as a custom partitioner. A name counts as 1.
    pub fn parse(&self, text: &str, release: Release) -> Result<Option<i64>, Error> {
        let text = text.trim_ascii();
        match self.kind {
            Kind::Flag if self.is_librdkafkas() && matches!(text, "t" | "T" | "1") => Ok(Some(1)),
            Kind::Flag if self.is_librdkafkas() && matches!(text, "f" | "F" | "0") => Ok(Some(0)),
            Kind::Flag => number::flag(text).map(|flag| Some(flag.into())),
            Kind::Text => {
                refuse(text.is_empty(), "", "the name is empty", "Give a name, or remove it.")?;
                crate::limits::TEXT_BYTES.check_len(text.len()).map(|()| Some(1))
            }
            Kind::Ratio => {
                let ratio = Decimal::parse(text).filter(|it| it.digits <= it.divisor);
                let thousandths =
                    |it: Decimal| u128::from(it.digits) * 1_000 / u128::from(it.divisor);
                ratio.map(|it| Some(thousandths(it) as i64)).ok_or_else(|| {
                    let remedy = "Write a number from 0 to 1, such as 0.5.";
                    Error::new(format!("{} is not a ratio", quote(text)), remedy)
                })
            }
            Kind::Choice(choices) => self.parse_choice(text, choices, release),
            Kind::Count | Kind::Bytes | Kind::Time { .. } => self.parse_number(text, release),
        }
    }

    /// Spells a value so that [`Entry::parse`] reads it back.
    pub fn format(&self, value: i64) -> String {
        match self.kind {
            Kind::Flag => (value != 0).to_string(),
            Kind::Choice(choices) => match choices.iter().find(|choice| choice.1 == value) {
                Some((name, _)) => (*name).to_owned(),
                None => format!("{BY_DURATION}PT{}S", number::thousandths(value.unsigned_abs())),
            },
            Kind::Ratio => number::thousandths(value.unsigned_abs()),
            _ => value.to_string(),
        }
    }

    /// Spells here what `text` means in `other`, the same setting's entry in another library.
    /// `None` if this one has no such value.
    pub fn translate(&self, text: &str, other: &Entry) -> Option<String> {
        if self.kind == Kind::Text {
            return Some(text.to_owned());
        }
        let value = other.parse(text, Release::DEFAULT).ok()??;
        let value = match self.kind {
            Kind::Choice(choices) => choices.iter().find(|choice| choice.1 == value)?.1,
            Kind::Flag => value,
            _ if Some(value) == other.unlimited => self.unlimited.unwrap_or(self.max),
            _ => {
                let shift =
                    i64::from(self.counts_first_attempt) - i64::from(other.counts_first_attempt);
                Some(value.saturating_add(shift)).filter(|it| (self.min..=self.max).contains(it))?
            }
        };
        Some(self.format(value))
    }

    /// The usual spelling of each value of a choice.
    pub fn choices(&self) -> Vec<&'static str> {
        let Kind::Choice(choices) = self.kind else { return Vec::new() };
        let usual = |(name, value): &&(&str, i64)| self.format(*value) == *name;
        choices.iter().filter(usual).map(|choice| choice.0).collect()
    }

    fn is_librdkafkas(&self) -> bool {
        self.dialect == Dialect::Librdkafka
    }

    fn parse_number(&self, text: &str, release: Release) -> Result<Option<i64>, Error> {
        let range = self.min_in(release)..=self.max;
        // librdkafka takes a fraction of a millisecond here, which the model rounds up.
        let fractional = self.setting == Setting::LingerMs && self.is_librdkafkas();
        let value = match Decimal::parse(text) {
            Some(it) if fractional => i64::try_from(it.digits.div_ceil(it.divisor)).ok(),
            _ => number::signed(text),
        };
        let cause = match value {
            Some(value) if range.contains(&value) => return Ok(Some(value)),
            Some(value) if self.takes_negatives && (-self.max - 1..0).contains(&value) => {
                return Ok(Some(self.min));
            }
            Some(value) => format!("{value} is out of range"),
            None => format!("{} is not a whole number", quote(text)),
        };
        let remedy =
            format!("Write a number from {} to {}, with no unit.", range.start(), self.max);
        Err(Error::new(cause, remedy))
    }

    fn parse_choice(
        &self,
        text: &str,
        choices: &[(&str, i64)],
        release: Release,
    ) -> Result<Option<i64>, Error> {
        let lower = text.to_ascii_lowercase().replace(' ', "");
        let find = |word: &str| {
            let is = |name: &str| name.eq_ignore_ascii_case(word);
            let found =
                choices.iter().find(|(name, _)| is(name) || name.rsplit('.').take(1).any(is));
            found
                .map(|choice| choice.1)
                .ok_or_else(|| Error::unknown("value", text, &self.choices()))
        };
        match self.setting {
            Setting::AutoOffsetReset
                if lower.starts_with(BY_DURATION) && self.dialect == Dialect::Java =>
            {
                let remedy = "Use earliest or latest, or name a later release.";
                refuse(!release.is_at_least(4, 0), "", "`by_duration` arrived in 4.0", remedy)?;
                iso_duration_millis(&lower[BY_DURATION.len()..]).map(Some).ok_or_else(|| {
                    let cause = format!("{} has no ISO 8601 duration", quote(text));
                    Error::new(cause, "Write it like `by_duration:PT1H30M`.")
                })
            }
            Setting::Partitioner => {
                let others = ["consistent", "murmur2", "fnv1a", "fnv1a_random"];
                let real = match self.dialect {
                    Dialect::Librdkafka => others.contains(&lower.as_str()),
                    Dialect::Java | Dialect::Plain => lower.contains('.'),
                };
                find(&lower).map(Some).or_else(|error| if real { Ok(None) } else { Err(error) })
            }
            Setting::PartitionAssignmentStrategy => {
                let custom =
                    |name: &str| name.contains('.') && !name.starts_with("org.apache.kafka.");
                if lower.split(',').any(custom) {
                    return Ok(None);
                }
                let listed = lower.split(',').map(find).collect::<Result<Vec<_>, _>>()?;
                self.first_assignor(&listed).map(Some)
            }
            _ => find(&lower).map(Some),
        }
    }

    /// A group rebalances cooperatively only if every listed assignor can.
    fn first_assignor(&self, listed: &[i64]) -> Result<i64, Error> {
        let cooperative = listed.iter().filter(|it| **it == COOPERATIVE_STICKY).count();
        let mixed = cooperative > 0 && cooperative < listed.len();
        refuse(
            mixed && self.is_librdkafkas(),
            "",
            "librdkafka refuses to mix cooperative and eager assignors",
            "List `cooperative-sticky` alone, or leave it out.",
        )?;
        Ok(if mixed { listed[0].min(STICKY) } else { listed[0] })
    }
}

/// Reads a lower-case `PnDTnHnMn.nS`.
fn iso_duration_millis(text: &str) -> Option<i64> {
    let rest = text.strip_prefix('p')?;
    let (days, mut clock) = rest.split_once('t').unwrap_or((rest, ""));
    let mut total = match days {
        "" if !clock.is_empty() => 0,
        _ => Decimal::parse(days.strip_suffix('d')?)?.times(86_400_000)?,
    };
    for (unit, millis) in [('h', 3_600_000), ('m', 60_000), ('s', 1_000)] {
        if let Some((count, rest)) = clock.split_once(unit) {
            total = total.checked_add(Decimal::parse(count)?.times(millis)?)?;
            clock = rest;
        }
    }
    i64::try_from(total).ok().filter(|_| clock.is_empty())
}
