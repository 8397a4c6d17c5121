//! SplitMix64: integer only, so that every target draws the same numbers.

use std::ops::Range;

use highwater_scenario::{Node, Plan, Span, Timing};

#[derive(Clone)]
pub struct Rng(u64);

impl Rng {
    /// A node's own stream, keyed by identity so that other nodes' draws leave it alone.
    pub fn for_node(seed: u64, node: Node) -> Self {
        Self(mix(seed) ^ mix(key(node)))
    }

    /// A link's stream at one instant. It keeps no state, so extra traffic changes no other delay.
    #[inline]
    pub fn for_link(seed: u64, from: Node, to: Node, micros: u64) -> Self {
        Self(mix(seed.rotate_left(40) ^ (key(from) << 20) ^ key(to))).at(micros)
    }

    /// Moves a link's stream from time zero to another instant.
    #[inline]
    pub fn at(&self, micros: u64) -> Self {
        Self(self.0 ^ micros)
    }

    /// Where a member id sorts. Kafka's end in a UUID.
    pub fn for_id(seed: u64, id: u32) -> Self {
        Self(mix(seed) ^ mix(4 << 32 | u64::from(id)))
    }

    #[inline]
    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        mix(self.0)
    }

    /// A number from 0 up to but not including `bound`.
    #[inline]
    pub fn below(&mut self, bound: u32) -> u32 {
        (((self.next() >> 32) * u64::from(bound)) >> 32) as u32
    }

    /// From nothing up to but not including `span`.
    #[inline]
    pub fn within(&mut self, span: Span) -> Span {
        Span(((u128::from(self.next()) * u128::from(span.0)) >> 64) as u64)
    }

    /// A time that was measured to lie in `range`, or none if nodes take no time.
    pub fn measured(&mut self, plan: &Plan, range: Range<Span>) -> Span {
        match plan.timing {
            Timing::Measured => range.start + self.within(Span(range.end.0 - range.start.0)),
            Timing::Instant => Span::ZERO,
        }
    }

    /// Between 0.8 and 1.2 times `span`, the spread that Kafka gives its own backoffs.
    #[inline]
    pub fn jitter(&mut self, span: Span) -> Span {
        span * u64::from(820 + self.below(409)) / 1024
    }

    /// `base` doubled for each earlier failure, up to `max`, with jitter.
    pub fn backoff(&mut self, base: Span, max: Span, failures: u32) -> Span {
        let doubled = base * (1 << failures.min(32));
        self.jitter(doubled.min(max)).min(max).max(super::TICK)
    }
}

#[inline]
fn key(node: Node) -> u64 {
    match node {
        Node::Controller => 0,
        Node::Broker(id) => 1 << 16 | u64::from(id.0),
        Node::Producer(id) => 2 << 16 | u64::from(id.0),
        Node::Consumer(id) => 3 << 16 | u64::from(id.0),
        Node::Voter(id) => 4 << 16 | u64::from(id.0),
    }
}

#[inline]
fn mix(mut bits: u64) -> u64 {
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn matches_the_splitmix64_test_vector() {
        let mut rng = Rng(1_234_567);
        assert_eq!(rng.next(), 6_457_827_717_110_365_317);
        assert_eq!(rng.next(), 3_203_168_211_198_807_973);
    }

    #[test]
    fn backoff_doubles_up_to_its_maximum() {
        let mut rng = Rng(1);
        for (failures, low, high) in [(0, 80, 120), (2, 320, 480), (60, 800, 1000)] {
            for _ in 0..100 {
                let wait = rng.backoff(Span::millis(100), Span::seconds(1), failures);
                assert!((Span::millis(low)..=Span::millis(high)).contains(&wait));
            }
        }
    }
}
