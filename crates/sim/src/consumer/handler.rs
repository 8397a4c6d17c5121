//! The application's handler: the time that a record takes, what finishing it writes, and what
//! happens when it throws. None of this moves the consumer's position unless it seeks.

use highwater_history::{Abandonment, CommitKind, Exit, Fact};
use highwater_scenario::{Commit, Instant, OnError, Setting, Span, plan};

use super::client::Delivery;
use super::{Job, Process, Step};
use crate::producer::Outgoing;
use crate::protocol::Position;
use crate::runtime::{Ctx, Timer};

/// Records carry no payload, so an output is given the default size.
const OUTPUT_BYTES: u32 = 100;
/// An application that has retried a poll without a break for this long rests between attempts.
/// Otherwise a bad record would cost as much as 100,000 good ones for each second of the run.
const RETRIES_AT_ONCE_FOR: Span = Span::seconds(60);
const REST: Span = Span::millis(250);

/// However short its back-off, an attempt waits this long, as for a round trip.
const LEAST_BACKOFF: Span = Span::millis(1);

impl Process {
    pub(super) fn handle_batch(
        &mut self,
        ctx: &mut Ctx,
        planned: &plan::Consumer,
        until: Option<Instant>,
    ) -> Option<Step> {
        if planned.threads > 0 {
            self.backlog.append(&mut self.batch);
        }
        if self.batch.is_empty() {
            return Some(match planned.driver.commit {
                Commit::Sync | Commit::Async => Step::Flush(None),
                _ => self.commit_if_due(ctx, planned).unwrap_or(Step::Poll),
            });
        }
        let Some(until) = until else {
            return Some(Step::Handle(Some(ctx.now + planned.processing_at(ctx.now))));
        };
        if let Some(output) = self.output.as_ref().filter(|output| !output.can_send()) {
            return output.is_aborted().then_some(Step::EndTransaction);
        }
        if !ctx.reached(until, Timer::Application) {
            return None;
        }
        if let Some(until) = self.next_attempt(ctx, planned, self.batch[0], self.failures) {
            self.failures += 1;
            return Some(Step::Handle(Some(until)));
        }
        self.failures = 0;
        let delivery = self.batch.pop_front()?;
        Some(match self.finish(ctx, planned, delivery) {
            true if planned.driver.commit == Commit::Each => {
                Step::Flush(Some((delivery.partition, delivery.next())))
            }
            true if planned.driver.works_in_slices => {
                self.client.stay_in_group(ctx);
                self.commit_if_due(ctx, planned).unwrap_or(Step::Handle(None))
            }
            true => Step::Handle(None),
            false => self.catch(ctx, planned),
        })
    }

    /// Workers take records in order, but each takes its own time over one. Returns whether any finished.
    #[inline]
    pub(super) fn run_workers(&mut self, ctx: &mut Ctx, planned: &plan::Consumer) -> bool {
        while self.working.len() < planned.threads.into()
            && let Some(delivery) = self.backlog.pop_front()
        {
            let until = ctx.now + ctx.rng.jitter(planned.processing_at(ctx.now));
            self.working.push(Job { delivery, until, failures: 0 });
        }
        // A commit covers no output that has not been flushed.
        let is_committing = matches!(self.step, Step::Flush(_) | Step::Commit);
        if self.output.as_ref().is_some_and(|output| is_committing || !output.can_send()) {
            return false;
        }
        let done = self.working.iter().position(|job| ctx.reached(job.until, Timer::Application));
        let Some(place) = done else { return false };
        let Job { delivery, failures, .. } = self.working.remove(place);
        if let Some(until) = self.next_attempt(ctx, planned, delivery, failures) {
            self.working.push(Job { delivery, until, failures: failures + 1 });
        } else if !self.finish(ctx, planned, delivery)
            && matches!(planned.driver.on_error, OnError::Crash | OnError::Close)
        {
            self.step = self.catch(ctx, planned);
        }
        true
    }

    /// If the handler throws and has attempts left, when the next will be over.
    #[inline]
    fn next_attempt(
        &mut self,
        ctx: &mut Ctx,
        planned: &plan::Consumer,
        delivery: Delivery,
        failures: u32,
    ) -> Option<Instant> {
        if failures + 1 >= planned.driver.attempts
            || !ctx.outside.handler_throws(ctx.common, self.id, delivery.record)
        {
            return None;
        }
        if planned.driver.polls_between_attempts {
            self.client.stay_in_group(ctx);
        }
        let backoff =
            (planned.driver.backoff * (1 << failures.min(32))).min(planned.driver.backoff_max);
        Some(ctx.now + backoff.max(LEAST_BACKOFF) + planned.processing_at(ctx.now))
    }

    /// Returns false if the handler throws, and the record is not set aside.
    fn finish(&mut self, ctx: &mut Ctx, planned: &plan::Consumer, delivery: Delivery) -> bool {
        let Delivery { partition, offset, record, .. } = delivery;
        let consumer = self.id;
        let throws = ctx.outside.handler_throws(ctx.common, consumer, record);
        if throws && planned.driver.on_error != OnError::DeadLetter {
            self.abandon(ctx, delivery, Abandonment::HandlerThrew);
            return false;
        }
        if planned.driver.commit == Commit::External && !self.store_offset(ctx, planned, delivery) {
            return true;
        }
        self.client.mark(partition, delivery.next());
        if planned.driver.commit == Commit::Periodic {
            self.commit_due.get_or_insert(ctx.now + planned.driver.commit_interval);
        }
        if throws {
            self.abandon(ctx, delivery, Abandonment::DeadLettered);
            return true;
        }
        if planned.deduplicate && !ctx.outside.finish_once(ctx.common, planned.group, record) {
            self.abandon(ctx, delivery, Abandonment::AlreadyDone);
            return true;
        }
        ctx.note(Fact::Processed { consumer, partition, offset, record });
        if let Some(output) = &mut self.output {
            let made = ctx.outside.make_output(ctx.common, consumer, record);
            let key = ctx.outside.key(ctx.common, made);
            output.send(
                ctx,
                Outgoing {
                    record: made,
                    key,
                    bytes: OUTPUT_BYTES,
                    input: Some(record),
                    timestamp_age: Span::ZERO,
                },
            );
        }
        true
    }

    /// The database transaction checks that the stored offset is the one this consumer last saw.
    /// If another member has moved it, this one rolls back and follows.
    fn store_offset(
        &mut self,
        ctx: &mut Ctx,
        planned: &plan::Consumer,
        delivery: Delivery,
    ) -> bool {
        let (partition, offset) = (delivery.partition, delivery.next().offset);
        let stored = ctx.outside.stored_offset(planned.group, partition);
        if let Some(offset) = stored.filter(|_| stored != self.client.marked(partition)) {
            self.abandon(ctx, delivery, Abandonment::AlreadyDone);
            while let Some(next) =
                self.batch.front().copied().filter(|next| next.partition == partition)
            {
                self.batch.pop_front();
                self.abandon(ctx, next, Abandonment::BatchDropped);
            }
            self.client.seek(ctx, partition, Position { offset, epoch: None });
            self.client.mark(partition, Position { offset, epoch: None });
            return false;
        }
        ctx.outside.store_offset(planned.group, partition, offset);
        ctx.note(Fact::Committed {
            consumer: self.id,
            partition,
            offset,
            kind: CommitKind::External,
        });
        true
    }

    fn catch(&mut self, ctx: &mut Ctx, planned: &plan::Consumer) -> Step {
        if planned.driver.on_error == OnError::Retry {
            self.pace_retries(ctx.now);
        }
        match (planned.driver.on_error, &mut self.output) {
            (OnError::Skip | OnError::DeadLetter, _) => Step::Handle(None),
            (OnError::Crash | OnError::Close, _) => {
                self.fail(ctx, Exit::HandlerThrew, planned.driver.on_error == OnError::Close);
                Step::Close
            }
            (OnError::Retry, Some(output)) if planned.driver.commit == Commit::Transaction => {
                output.abort_transaction();
                Step::EndTransaction
            }
            (OnError::Retry, _) => {
                self.rewind(ctx, planned);
                Step::Poll
            }
            (OnError::SkipBatch, _) => {
                self.abandon_batch(ctx, Abandonment::BatchDropped);
                // The exception passes over the commit too, but a transaction must still end.
                if planned.driver.commit == Commit::Transaction {
                    Step::Handle(None)
                } else {
                    Step::Poll
                }
            }
        }
    }

    fn pace_retries(&mut self, now: Instant) {
        // Attempts that take longer than a rest need none.
        if now - self.rests_until > REST {
            self.retrying_since = now;
        }
        self.rests_until = now;
        if now - self.retrying_since >= RETRIES_AT_ONCE_FOR {
            let patience = self.client.settings().span(Setting::MaxPollIntervalMs);
            self.rests_until = now + REST.min(patience / 2);
        }
    }

    /// Seeks back to where the last poll began, or to what the application's own store says is next.
    pub(super) fn rewind(&mut self, ctx: &mut Ctx, planned: &plan::Consumer) {
        let is_external = planned.driver.commit == Commit::External;
        for &(partition, start) in &self.batch_start {
            let stored = self.client.marked(partition).filter(|_| is_external);
            let offset = stored.unwrap_or_default().max(start.offset);
            self.client.seek(ctx, partition, Position { offset, ..start });
        }
        self.abandon_batch(ctx, Abandonment::BatchDropped);
    }

    fn abandon(&self, ctx: &mut Ctx, delivery: Delivery, why: Abandonment) {
        ctx.note(Fact::Abandoned { consumer: self.id, record: delivery.record, why });
    }

    pub(super) fn abandon_batch(&mut self, ctx: &mut Ctx, why: Abandonment) {
        self.failures = 0;
        while let Some(delivery) = self.batch.pop_front() {
            self.abandon(ctx, delivery, why);
        }
    }

    pub(super) fn abandon_all(&mut self, ctx: &mut Ctx, why: Abandonment) {
        self.batch.extend(self.working.drain(..).map(|job| job.delivery));
        self.batch.append(&mut self.backlog);
        self.abandon_batch(ctx, why);
    }
}
