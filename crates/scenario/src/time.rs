//! Simulated time in whole microseconds. Arithmetic saturates, so "never" stays never.

use std::ops::{Add, Div, Mul, Sub};

/// A moment, counted from the start of the run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Instant(pub u64);

/// A length of time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Span(pub u64);

impl Instant {
    pub const ZERO: Self = Self(0);
    pub const NEVER: Self = Self(u64::MAX);
}

impl Span {
    pub const ZERO: Self = Self(0);
    pub const FOREVER: Self = Self(u64::MAX);

    pub const fn millis(millis: u64) -> Self {
        Self(millis.saturating_mul(1_000))
    }

    pub const fn seconds(seconds: u64) -> Self {
        Self(seconds.saturating_mul(1_000_000))
    }
}

impl Add<Span> for Instant {
    type Output = Instant;
    #[inline]
    fn add(self, span: Span) -> Instant {
        Instant(self.0.saturating_add(span.0))
    }
}

/// Stops at the start of the run.
impl Sub<Span> for Instant {
    type Output = Instant;
    #[inline]
    fn sub(self, span: Span) -> Instant {
        Instant(self.0.saturating_sub(span.0))
    }
}

impl Sub for Instant {
    type Output = Span;
    #[inline]
    fn sub(self, earlier: Instant) -> Span {
        Span(self.0.saturating_sub(earlier.0))
    }
}

impl Add for Span {
    type Output = Span;
    #[inline]
    fn add(self, other: Span) -> Span {
        Span(self.0.saturating_add(other.0))
    }
}

impl Mul<u64> for Span {
    type Output = Span;
    #[inline]
    fn mul(self, times: u64) -> Span {
        Span(self.0.saturating_mul(times))
    }
}

impl Div<u64> for Span {
    type Output = Span;
    #[inline]
    fn div(self, parts: u64) -> Span {
        Span(self.0 / parts)
    }
}

/// The time that a record bears, from the start of the run. It may lie before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Timestamp(i64);

impl Timestamp {
    /// One that has that age at `now`.
    #[inline]
    pub fn aged(age: Span, now: Instant) -> Self {
        Self(0_i64.saturating_add_unsigned(now.0).saturating_sub_unsigned(age.0))
    }

    #[inline]
    pub fn age_at(self, now: Instant) -> Span {
        Self::from(now) - self
    }

    /// When it comes to have that age, or the start of the run if it is older already.
    pub fn reaches(self, age: Span) -> Instant {
        Instant(age.0.saturating_add_signed(self.0))
    }
}

impl From<Instant> for Timestamp {
    #[inline]
    fn from(now: Instant) -> Self {
        Self::aged(Span::ZERO, now)
    }
}

/// Stops at zero.
impl Sub for Timestamp {
    type Output = Span;
    #[inline]
    fn sub(self, earlier: Timestamp) -> Span {
        Span(self.0.saturating_sub(earlier.0).max(0).unsigned_abs())
    }
}

/// How fast a producer sends, as a fraction, so that 0.25 a second needs no float.
/// Both parts are above zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rate {
    pub records: u64,
    pub per: Span,
}

impl Rate {
    pub const fn per_second(records: u64) -> Self {
        Self { records, per: Span::seconds(1) }
    }

    /// How long after the producer's start record `index` is due.
    pub fn time_of(self, index: u64) -> Span {
        let micros = u128::from(index) * u128::from(self.per.0) / u128::from(self.records);
        Span(u64::try_from(micros).unwrap_or(u64::MAX))
    }

    /// How many records are due strictly before `elapsed` has passed.
    pub fn due_before(self, elapsed: Span) -> u64 {
        let count = (u128::from(elapsed.0) * u128::from(self.records)).div_ceil(self.per.0.into());
        u64::try_from(count).unwrap_or(u64::MAX)
    }
}
