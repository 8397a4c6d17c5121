//! A set of brokers in one word.

use std::ops::{BitAnd, BitOr, Sub};

use highwater_scenario::BrokerId;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct BrokerSet(u64);

impl BrokerSet {
    pub const EMPTY: Self = Self(0);

    #[inline]
    pub fn only(broker: BrokerId) -> Self {
        Self(1 << broker.index())
    }

    #[inline]
    pub fn contains(self, broker: BrokerId) -> bool {
        self.0 >> broker.index() & 1 == 1
    }

    #[inline]
    pub fn len(self) -> u64 {
        self.0.count_ones().into()
    }

    /// Quicker than `len` for a small count, since not every processor counts bits.
    #[inline]
    pub fn has_at_least(self, count: u64) -> bool {
        count == 0 || self.iter().nth(count.min(65) as usize - 1).is_some()
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// In order of id.
    pub fn iter(self) -> impl Iterator<Item = BrokerId> {
        let mut rest = self.0;
        std::iter::from_fn(move || {
            let lowest = (rest != 0).then(|| rest.trailing_zeros())?;
            rest &= rest - 1;
            Some(BrokerId(lowest as u16 + 1))
        })
    }
}

impl FromIterator<BrokerId> for BrokerSet {
    fn from_iter<I: IntoIterator<Item = BrokerId>>(brokers: I) -> Self {
        brokers.into_iter().fold(Self::EMPTY, |set, broker| set | Self::only(broker))
    }
}

impl BitOr for BrokerSet {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for BrokerSet {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for BrokerSet {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn has_at_least_agrees_with_len() {
        for set in [0, 1, 0b1010, 1 << 63, u64::MAX].map(BrokerSet) {
            for count in [0, 1, 2, 3, 64, 65, u64::MAX] {
                assert_eq!(set.has_at_least(count), set.len() >= count);
            }
        }
    }
}
