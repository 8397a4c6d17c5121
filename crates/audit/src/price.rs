//! What the settings cost the producing application: waiting, failed writes, time without service.

use highwater_history::{Chunks, Source};
use highwater_scenario::{Instant, Setting, Span};

use crate::Audit;
use crate::ledger::{Outcome, Record};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Price {
    /// From the first send to the acknowledgement, over acknowledged records.
    pub ack_median: Span,
    pub ack_p99: Span,
    pub ack_max: Span,
    pub failed_writes: u64,
    /// For the worst-served producer: the time during which a write was stalled or failing.
    pub unavailable: Span,
}

impl Audit {
    pub(crate) fn price(&self, failed_writes: u64) -> Price {
        let acked = self.ledger.iter().filter(|(_, record)| record.outcome == Outcome::Acked);
        let waits: Vec<u64> = acked.map(|(_, it)| (it.settled_at - it.sent_at).0).collect();
        let stalls = self.ledger.sources().map(|(source, records)| self.stalled(source, records));
        Price {
            ack_median: percentile(&waits, 50),
            ack_p99: percentile(&waits, 99),
            ack_max: Span(waits.iter().copied().max().unwrap_or(0)),
            failed_writes,
            unavailable: stalls.max().unwrap_or_default(),
        }
    }

    /// A write is stalled once it has waited a second longer than lingering and the network
    /// explain, with room for a first connection. A failure lasts until the next write.
    fn stalled(&self, source: Source, records: &Chunks<Record>) -> Span {
        let settings = match source {
            Source::Producer(producer) => self.config.producer(producer),
            Source::Consumer(consumer) => self.config.output(consumer),
        };
        let network = (self.plan.latency + self.plan.rack_latency) * 16;
        let patience = Span::seconds(1) + network + settings.span(Setting::LingerMs);

        let (mut total, mut counted_to) = (Span::ZERO, Instant::ZERO);
        let mut sent = (0..).zip(records.iter()).filter(|(_, it)| it.sends > 0).peekable();
        let mut last = None;
        while let Some((index, record)) = sent.next() {
            let since = self.due_in_transaction(source, index).unwrap_or(record.sent_at);
            last = Some((index, record.sent_at));
            let until = match (record.outcome, record.stored) {
                // The rest of a transaction's wait is for the application to commit.
                (_, Some(stored)) if record.transactional && record.once_readable => stored.at,
                (Outcome::Acked, _) => record.settled_at,
                (Outcome::Failed(_), _) => sent
                    .peek()
                    .map_or(record.settled_at, |(_, next)| next.sent_at.max(record.settled_at)),
                // Nobody waits for a record once the process that sent it has ended.
                (Outcome::Unsettled, _) => {
                    self.exit_after(source, record.sent_at).unwrap_or(self.now)
                }
            };
            if until - since > patience || matches!(record.outcome, Outcome::Failed(_)) {
                total = total + (until - since.max(counted_to));
                counted_to = counted_to.max(until);
            }
        }
        let (next, last_sent) = last.map_or((0, Instant::ZERO), |(index, at)| (index + 1, at));
        match self.due_in_transaction(source, next) {
            Some(due)
                if self.now - due > patience && self.exit_after(source, last_sent).is_none() =>
            {
                total + (self.now - due.max(counted_to))
            }
            _ => total,
        }
    }

    /// When a transactional producer meant to send the record. It sends late, or not at all, while
    /// it is blocked in a call to its coordinator.
    fn due_in_transaction(&self, source: Source, index: u32) -> Option<Instant> {
        let Source::Producer(id) = source else { return None };
        let spec = &self.plan.producers[id.index()];
        (spec.transactional_id.is_some() && index < spec.records()).then(|| spec.due(index))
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
