//! What the settings cost the producing application: waiting, failed writes, time without service.

use highwater_scenario::Span;

use crate::Audit;
use crate::ledger::Outcome;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Price {
    /// From the first send to the acknowledgement, over acknowledged records.
    pub ack_median: Span,
    pub ack_p99: Span,
    pub ack_max: Span,
    pub failed_writes: u64,
    /// The time in which at least one partition could not take writes. Latency is no part of it.
    pub unavailable: Span,
}

impl Audit {
    pub(crate) fn price(&self, failed_writes: u64, unavailable: Span) -> Price {
        let acked = self.ledger.iter().filter(|(_, record)| record.outcome == Outcome::Acked);
        let waits: Vec<u64> = acked.map(|(_, it)| (it.settled_at - it.sent_at).0).collect();
        Price {
            ack_median: percentile(&waits, 50),
            ack_p99: percentile(&waits, 99),
            ack_max: Span(waits.iter().copied().max().unwrap_or(0)),
            failed_writes,
            unavailable,
        }
    }
}

/// The nearest-rank percentile, found one byte at a time: linear, and far less code than a sort.
fn percentile(values: &[u64], percent: usize) -> Span {
    let Some(mut rank) = (values.len() * percent).div_ceil(100).checked_sub(1) else {
        return Span::ZERO;
    };
    let bits = values.iter().fold(0, |all, value| all | value).checked_ilog2().unwrap_or(0);
    let mut found = 0;
    for shift in (0..=bits / 8).rev().map(|byte| byte * 8) {
        let mut buckets = [0; 256];
        for value in values.iter().map(|value| value >> shift).filter(|top| top >> 8 == found) {
            buckets[(value & 0xff) as usize] += 1;
        }
        let mut byte = 0;
        while rank >= buckets[byte] {
            rank -= buckets[byte];
            byte += 1;
        }
        found = found << 8 | byte as u64;
    }
    Span(found)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_equal_those_of_a_sorted_list() {
        let values: Vec<u64> =
            (1..=777u64).map(|n| n.wrapping_mul(0x9e37_79b9) % (n * n)).collect();
        let mut sorted = values.clone();
        sorted.sort_unstable();
        assert_eq!(percentile(&values, 50).0, sorted[388]);
        assert_eq!(percentile(&values, 99).0, sorted[769]);
        assert_eq!(percentile(&[u64::MAX], 50), Span::FOREVER);
        assert_eq!(percentile(&[], 50), Span::ZERO);
    }
}
