//! How long nodes take over their own work. `docs/model.md` says how that was measured.

use highwater_scenario::{Instant, Node, Plan, Span, Timing};

use super::Rng;

/// The names are also the keys of `tests/conformance/times.json`.
#[derive(Clone, Copy, Debug)]
pub enum Work {
    Request,
    Sync,
    /// From the controller's decision until a broker acts on it, the network aside.
    Metadata,
    CoordinatorLoad,
    /// What a client's first commit takes beyond its later ones.
    FirstCommit,
    ClientStart,
    BrokerStart,
    ControllerStart,
}

impl Work {
    pub const ALL: [Self; 8] = [
        Self::Request,
        Self::Sync,
        Self::Metadata,
        Self::CoordinatorLoad,
        Self::FirstCommit,
        Self::ClientStart,
        Self::BrokerStart,
        Self::ControllerStart,
    ];

    /// The 5th, 50th and 95th percentiles on real Kafka. A test holds them to the measurements.
    #[inline]
    pub fn micros(self) -> [u64; 3] {
        match self {
            Self::Request => [1091, 1852, 6499],
            Self::Sync => [752, 1172, 5259],
            Self::Metadata => [33_000, 58_000, 116_000],
            Self::CoordinatorLoad => [17_000, 41_000, 68_000],
            Self::FirstCommit => [0, 0, 26_349],
            Self::ClientStart => [26_000, 43_000, 98_000],
            Self::BrokerStart => [855_000, 1_161_000, 1_468_000],
            Self::ControllerStart => [707_000, 1_268_000, 2_309_000],
        }
    }

    /// Half of all draws lie evenly below the median, and half above it.
    #[inline]
    pub fn draw(self, plan: &Plan, node: Node, at: Instant) -> Span {
        if plan.timing == Timing::Instant {
            return Span::ZERO;
        }
        let mut rng = Rng::for_link(plan.seed ^ (self as u64 + 1) << 32, node, node, at.0);
        let (micros, half) = (self.micros(), rng.below(2) as usize);
        Span(micros[half]) + rng.within(Span(micros[half + 1] - micros[half]))
    }
}

/// Requests a second, above which a server counts as busy.
const BUSY: u32 = 120;

/// How many requests have reached a server lately. A request's time was measured on a nearly idle
/// server. Charged to a busy one, it would make a bottleneck that nobody has measured.
#[derive(Clone, Copy, Default)]
pub struct Load {
    second: u64,
    requests: u32,
    in_last_second: u32,
}

impl Load {
    #[inline]
    pub fn count(&mut self, now: Instant) {
        let second = now.0 / Span::seconds(1).0;
        if second != self.second {
            let in_last_second = if second == self.second + 1 { self.requests } else { 0 };
            *self = Self { second, requests: 0, in_last_second };
        }
        self.requests = self.requests.saturating_add(1);
    }

    #[inline]
    pub fn is_busy(self) -> bool {
        self.requests.max(self.in_last_second) > BUSY
    }
}
