//! Writes that fail or hang. Neither loses anything silently, yet both are news.

use highwater_history::{ErrorCode, RecordId, RecordSource};
use highwater_scenario::{Instant, Setting, Span};

use crate::{Audit, Cause, Outcome};

/// A sound cluster answers a write within this many one-way trips.
pub const HOPS_TO_ANSWER: u64 = 12;
/// A write is overdue once it has waited this much longer.
const SLACK: Span = Span::seconds(5);

impl Audit {
    /// Worked out as the application is told, while the cluster is still as the write found it.
    pub(crate) fn why_failed(&self, id: RecordId, error: ErrorCode) -> Cause {
        use ErrorCode::*;
        let record = self.ledger.get(id);
        let (retried, topic) = record.map_or((None, None), |it| (it.retried_after, it.topic));
        let books = || topic.into_iter().flat_map(|topic| self.books_of(topic));
        let is_leaderless = || match record.and_then(|record| record.partition) {
            Some(partition) => self.served(partition).is_none(),
            // It never left the producer, and may have been bound for any of them.
            None => books().any(|book| self.served(book.partition).is_none()),
        };
        let cause = match (error, retried) {
            (RecordTooLarge | MessageTooLarge | RecordListTooLarge, _) => Cause::TooLarge,
            (InvalidRecord, _) => Cause::InvalidRecord,
            (InvalidTimestamp, _) => Cause::TimestampRefused,
            (BufferExhausted, _) => Cause::BufferFull,
            (OutOfOrderSequenceNumber, _) if record.is_some_and(|it| !it.transactional) => {
                Cause::SequenceGap
            }
            (IllegalArgument, _) => Cause::BatchAboveBuffer,
            (
                TransactionAborted
                | ProducerFenced
                | InvalidProducerEpoch
                | InvalidProducerIdMapping
                | InvalidTxnState,
                _,
            ) => Cause::TransactionFailed,
            (NotEnoughReplicas | NotEnoughReplicasAfterAppend, _) => Cause::TooFewInSync,
            _ if books().next().is_none() => Cause::MissingTopic,
            _ if is_leaderless() => Cause::NoLeader,
            (Timeout, Some(NotEnoughReplicas | NotEnoughReplicasAfterAppend)) => {
                Cause::TooFewInSync
            }
            (Timeout, _) => Cause::TimedOut,
            _ => Cause::RetriesExhausted,
        };
        if !matches!(cause, Cause::TooFewInSync | Cause::NoLeader | Cause::TimedOut) {
            return cause;
        }
        let root = match record.and_then(|record| record.partition) {
            Some(partition) => self.availability.root_cause(partition),
            None => books().find_map(|book| self.availability.root_cause(book.partition)),
        };
        root.unwrap_or(cause)
    }

    /// How many writes a live sender has awaited for too long, and when the oldest was sent.
    pub(crate) fn overdue_writes(&self) -> Option<(u64, Instant)> {
        let usual = self.plan.longest_hop() * HOPS_TO_ANSWER + SLACK;
        let overdue = self.ledger.iter().filter_map(|(id, record)| {
            // A stored record of a transaction waits for the application to commit.
            if record.sends == 0 || record.outcome != Outcome::Unsettled || record.transactional {
                return None;
            }
            let settings = match id.source {
                RecordSource::Producer(id) => self.config.producer(id),
                RecordSource::Consumer(id) => self.config.output(id),
            };
            let since = record.sent_at.max(record.settled_at);
            let is_late = self.now - since > usual + settings.span(Setting::LingerMs);
            (is_late && self.exit_after(id.source, since).is_none()).then_some((1, since))
        });
        overdue.reduce(|one, other| (one.0 + other.0, one.1.min(other.1)))
    }
}
