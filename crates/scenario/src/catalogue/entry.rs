//! What the catalogue knows of one setting, and the words that its tables are written in.

use super::{Platform, Scope, Setting};
use crate::Release;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    pub setting: Setting,
    pub name: &'static str,
    /// Other names that mean the same.
    pub aliases: &'static [&'static str],
    /// Its Java name means the same too.
    pub takes_java_name: bool,
    pub scopes: &'static [Scope],
    /// The table has it only for other libraries to name.
    pub absent_from_java: bool,
    pub dialect: Dialect,
    /// It counts attempts, where Java counts retries.
    pub counts_first_attempt: bool,
    pub kind: Kind,
    /// The range of a number in the newest release; see [`Entry::min_in`].
    pub min: i64,
    pub max: i64,
    /// Kafka takes any negative number, and it acts as `min` does.
    pub takes_negatives: bool,
    /// In the newest release; see [`Entry::default_in`]. `None` is unset.
    pub default: Option<i64>,
    /// The release that changed the default, and the default before it.
    pub earlier_default: Option<(Release, i64)>,
    /// The release that changed the minimum, and the minimum before it.
    pub earlier_min: Option<(Release, i64)>,
    pub since: Release,
    /// `Some(true)`: only with ZooKeeper. `Some(false)`: only with KRaft.
    pub zookeeper: Option<bool>,
    /// A `set` event may change it.
    pub dynamic: bool,
    /// For a topic: the broker settings that it falls back on, the first that is set winning.
    pub inherits: &'static [Setting],
    /// The value that means "never" or "no limit".
    pub unlimited: Option<i64>,
    pub slider: Option<Slider>,
    pub help: &'static str,
}

/// Whose spellings of values an entry reads, beside those that it lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// The servers' too.
    Java,
    Librdkafka,
    Plain,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Flag,
    Count,
    Bytes,
    /// From 0 to 1, held in thousandths.
    Ratio,
    /// Written in units of this many milliseconds.
    Time {
        unit_millis: u32,
    },
    /// Spellings and their values. The first spelling of a value is the usual one.
    Choice(&'static [(&'static str, i64)]),
    /// A name, such as `group.id`.
    Text,
}

/// The part of a number's range that is worth dragging over, in the setting's own unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slider {
    pub min: i64,
    pub max: i64,
    pub logarithmic: bool,
}

impl Entry {
    pub fn is_called(&self, name: &str) -> bool {
        self.name == name
            || self.aliases.contains(&name)
            || (self.takes_java_name && self.setting.name() == name)
    }

    pub fn default_in(&self, release: Release) -> Option<i64> {
        before(self.earlier_default, release).or(self.default)
    }

    pub fn min_in(&self, release: Release) -> i64 {
        before(self.earlier_min, release).unwrap_or(self.min)
    }

    /// Where it does not exist, Kafka ignores the name and behaves as the default says.
    pub fn exists_on(&self, platform: Platform) -> bool {
        platform.release >= self.since && self.zookeeper.is_none_or(|it| it == platform.zookeeper)
    }

    /// Milliseconds in one unit of a time, and otherwise 1.
    pub fn scale(&self) -> i64 {
        match self.kind {
            Kind::Time { unit_millis } => unit_millis.into(),
            _ => 1,
        }
    }
}

fn before(change: Option<(Release, i64)>, release: Release) -> Option<i64> {
    change.filter(|(changed, _)| release < *changed).map(|(_, value)| value)
}

pub(crate) const INT: i64 = i32::MAX as i64;
pub(crate) const LONG: i64 = i64::MAX;
pub(crate) const SECOND: i64 = 1_000;
pub(crate) const MINUTE: i64 = 60 * SECOND;
pub(crate) const HOUR: i64 = 60 * MINUTE;
pub(crate) const DAY: i64 = 24 * HOUR;
pub(crate) const MIB: i64 = 1 << 20;

const fn of_kind(kind: Kind, default: i64) -> Entry {
    Entry {
        setting: Setting::Acks,
        name: "",
        aliases: &[],
        scopes: &[],
        takes_java_name: false,
        absent_from_java: false,
        dialect: Dialect::Java,
        counts_first_attempt: false,
        kind,
        min: 0,
        max: INT,
        takes_negatives: false,
        default: Some(default),
        earlier_default: None,
        earlier_min: None,
        since: Release::OLDEST,
        zookeeper: None,
        dynamic: false,
        inherits: &[],
        unlimited: None,
        slider: None,
        help: "",
    }
}

pub(crate) const fn flag(default: bool) -> Entry {
    of_kind(Kind::Flag, default as i64)
}

pub(crate) const fn count(default: i64) -> Entry {
    of_kind(Kind::Count, default).slide(1, 10)
}

pub(crate) const fn bytes(default: i64) -> Entry {
    of_kind(Kind::Bytes, default).slide(1, 16 * MIB)
}

pub(crate) const fn ratio(thousandths: i64) -> Entry {
    of_kind(Kind::Ratio, thousandths).range(0, 1_000)
}

pub(crate) const fn millis(default: i64) -> Entry {
    time(1, default).slide(10, 10 * MINUTE)
}

pub(crate) const fn time(unit_millis: i64, default: i64) -> Entry {
    of_kind(Kind::Time { unit_millis: unit_millis as u32 }, default)
}

pub(crate) const fn choice(default: i64, choices: &'static [(&'static str, i64)]) -> Entry {
    of_kind(Kind::Choice(choices), default)
}

pub(crate) const fn text() -> Entry {
    of_kind(Kind::Text, 0).unset()
}

impl Entry {
    /// A name that takes the place of Java's, which would mean something else.
    pub(crate) const fn named(self, name: &'static str) -> Self {
        Self { name, ..self }
    }

    /// A name beside Java's.
    pub(crate) const fn called(self, name: &'static str) -> Self {
        Self { name, takes_java_name: true, ..self }
    }

    pub(crate) const fn also(self, aliases: &'static [&'static str]) -> Self {
        Self { aliases, ..self }
    }

    pub(crate) const fn of(self, scopes: &'static [Scope]) -> Self {
        Self { scopes, ..self }
    }

    pub(crate) const fn help(self, help: &'static str) -> Self {
        Self { help, ..self }
    }

    pub(crate) const fn starts_at(self, default: i64) -> Self {
        Self { default: Some(default), ..self }
    }

    pub(crate) const fn among(self, choices: &'static [(&'static str, i64)]) -> Self {
        Self { kind: Kind::Choice(choices), ..self }
    }

    pub(crate) const fn range(self, min: i64, max: i64) -> Self {
        Self { min, max, ..self }
    }

    pub(crate) const fn positive(self) -> Self {
        Self { min: 1, ..self }
    }

    pub(crate) const fn or_negative(self) -> Self {
        Self { takes_negatives: true, ..self }
    }

    pub(crate) const fn long(self) -> Self {
        Self { max: LONG, ..self }
    }

    pub(crate) const fn unset(self) -> Self {
        Self { default: None, ..self }
    }

    pub(crate) const fn was(self, default: i64, until: (u8, u8)) -> Self {
        Self { earlier_default: Some((Release::new(until.0, until.1), default)), ..self }
    }

    pub(crate) const fn min_was(self, min: i64, until: (u8, u8)) -> Self {
        Self { earlier_min: Some((Release::new(until.0, until.1), min)), ..self }
    }

    pub(crate) const fn since(self, major: u8, minor: u8) -> Self {
        Self { since: Release::new(major, minor), ..self }
    }

    pub(crate) const fn kraft_only(self) -> Self {
        Self { zookeeper: Some(false), ..self }
    }

    pub(crate) const fn zookeeper_only(self) -> Self {
        Self { zookeeper: Some(true), ..self }
    }

    pub(crate) const fn absent_from_java(self) -> Self {
        Self { absent_from_java: true, ..self }
    }

    pub(crate) const fn dynamic(self) -> Self {
        Self { dynamic: true, ..self }
    }

    pub(crate) const fn inherits(self, inherits: &'static [Setting]) -> Self {
        Self { inherits, ..self }
    }

    pub(crate) const fn unlimited_at(self, value: i64) -> Self {
        let min = if value < self.min { value } else { self.min };
        Self { unlimited: Some(value), min, ..self }
    }

    pub(crate) const fn slide(self, min: i64, max: i64) -> Self {
        Self { slider: Some(Slider { min, max, logarithmic: max - min > 100 }), ..self }
    }
}
