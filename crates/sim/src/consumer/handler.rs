//! The application's handler: the time that a record takes, what finishing it writes, and what
//! happens when it throws. None of this moves the consumer's position unless it seeks.

use highwater_history::{Abandonment, CommitKind, Exit, Fact};
use highwater_scenario::{Commit, Instant, OnError, Setting, Span, plan};

use super::fetcher::Delivery;
use super::{Process, Step};
use crate::producer::Outgoing;
use crate::protocol::Position;
use crate::runtime::{Ctx, Timer};

/// Records carry no payload, so an output is given the default size.
const OUTPUT_BYTES: u32 = 100;
/// An application that has retried a poll without a break for this long rests between attempts.
/// Otherwise a bad record would cost as much as 100,000 good ones for each second of the run.
const RETRIES_AT_ONCE_FOR: Span = Span::seconds(60);
const REST: Span = Span::millis(250);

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
            return Some(self.finish_batch(planned));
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
        let delivery = self.batch.pop_front()?;
        Some(match self.finish(ctx, planned, delivery) {
            true if planned.commit == Commit::Each => {
                Step::Flush(Some((delivery.partition, delivery.next())))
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
            self.working.push((ctx.now + ctx.rng.jitter(planned.processing_at(ctx.now)), delivery));
        }
        let done =
            self.working.iter().position(|(until, _)| ctx.reached(*until, Timer::Application));
        let Some(place) = done else { return false };
        let (_, delivery) = self.working.remove(place);
        if !self.finish(ctx, planned, delivery)
            && matches!(planned.on_error, OnError::Crash | OnError::Close)
        {
            self.step = self.catch(ctx, planned);
        }
        true
    }

    /// Returns false if the handler throws.
    fn finish(&mut self, ctx: &mut Ctx, planned: &plan::Consumer, delivery: Delivery) -> bool {
        let Delivery { partition, offset, record, .. } = delivery;
        let consumer = self.id;
        if ctx.outside.handler_throws(ctx.plan, consumer, record) {
            self.abandon(ctx, delivery, Abandonment::HandlerThrew);
            return false;
        }
        if planned.commit == Commit::External && !self.store_offset(ctx, planned, delivery) {
            return true;
        }
        self.client.fetcher.store(partition, delivery.next());
        if planned.deduplicate && !ctx.outside.finish_once(ctx.plan, planned.group, record) {
            self.abandon(ctx, delivery, Abandonment::AlreadyDone);
            return true;
        }
        ctx.note(Fact::Processed { consumer, partition, offset, record });
        if let Some(output) = &mut self.output {
            let made = ctx.outside.make_output(ctx.plan, consumer, record);
            let key = ctx.outside.key(ctx.plan, made);
            output.send(
                ctx,
                Outgoing { record: made, key, bytes: OUTPUT_BYTES, input: Some(record) },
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
        if let Some(offset) = stored.filter(|_| stored != self.client.fetcher.stored(partition)) {
            self.abandon(ctx, delivery, Abandonment::AlreadyDone);
            while let Some(next) =
                self.batch.front().copied().filter(|next| next.partition == partition)
            {
                self.batch.pop_front();
                self.abandon(ctx, next, Abandonment::BatchDropped);
            }
            self.client.fetcher.seek(ctx, partition, Position { offset, epoch: None });
            self.client.fetcher.store(partition, Position { offset, epoch: None });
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
        if planned.on_error == OnError::Retry {
            self.pace_retries(ctx.now);
        }
        match (planned.on_error, &mut self.output) {
            (OnError::Skip, _) => Step::Handle(None),
            (OnError::Crash | OnError::Close, _) => {
                self.fail(ctx, Exit::HandlerThrew, planned.on_error == OnError::Close);
                Step::Close
            }
            (OnError::Retry, Some(output)) if planned.commit == Commit::Transaction => {
                output.abort_transaction();
                Step::EndTransaction
            }
            (OnError::Retry, _) => {
                self.rewind(ctx);
                Step::Poll
            }
            (OnError::SkipBatch, _) => {
                self.abandon_batch(ctx, Abandonment::BatchDropped);
                // The exception passes over the commit too, but a transaction must still end.
                if planned.commit == Commit::Transaction { Step::Handle(None) } else { Step::Poll }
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
            let patience = self.client.cluster.settings.span(Setting::MaxPollIntervalMs);
            self.rests_until = now + REST.min(patience / 2);
        }
    }

    /// Seeks back to where the last poll began, or to what the application's own store says is next.
    pub(super) fn rewind(&mut self, ctx: &mut Ctx) {
        let is_external = ctx.plan.consumers[self.id.index()].commit == Commit::External;
        for &(partition, start) in &self.batch_start {
            let stored = self.client.fetcher.stored(partition).filter(|_| is_external);
            let offset = stored.unwrap_or_default().max(start.offset);
            self.client.fetcher.seek(ctx, partition, Position { offset, ..start });
        }
        self.abandon_batch(ctx, Abandonment::BatchDropped);
    }

    fn abandon(&self, ctx: &mut Ctx, delivery: Delivery, why: Abandonment) {
        ctx.note(Fact::Abandoned { consumer: self.id, record: delivery.record, why });
    }

    pub(super) fn abandon_batch(&mut self, ctx: &mut Ctx, why: Abandonment) {
        while let Some(delivery) = self.batch.pop_front() {
            self.abandon(ctx, delivery, why);
        }
    }

    pub(super) fn abandon_all(&mut self, ctx: &mut Ctx, why: Abandonment) {
        self.batch.extend(self.working.drain(..).map(|(_, delivery)| delivery));
        self.batch.append(&mut self.backlog);
        self.abandon_batch(ctx, why);
    }
}
