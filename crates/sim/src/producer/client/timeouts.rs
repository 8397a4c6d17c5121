//! When a producer finds that a reply is overdue, in the libraries that do not find it on time.

use highwater_history::ErrorCode;
use highwater_scenario::library::Timeouts;
use highwater_scenario::{BrokerId, Instant};

use super::{ProducerClient, SCAN};
use crate::protocol::Api;
use crate::runtime::{Ctx, TICK, Timer};

impl ProducerClient {
    #[inline]
    pub(super) fn notice_timeouts(&mut self, ctx: &mut Ctx) {
        match self.cluster.rules.timeouts {
            Timeouts::OnTime => {}
            Timeouts::WhenWoken => self.look_if_woken(ctx),
            Timeouts::EachSecond => self.scan(ctx),
            Timeouts::OneByOne => self.abandon_overdue(ctx),
        }
    }

    /// A request that has just been sent needs its wake-up too.
    #[inline]
    pub(super) fn await_timeouts(&mut self, ctx: &mut Ctx) {
        let rule = self.cluster.rules.timeouts;
        if matches!(rule, Timeouts::EachSecond | Timeouts::OneByOne)
            && let Some(due) = self.first_due()
        {
            let at = if rule == Timeouts::EachSecond { self.scan_after(due) } else { due };
            ctx.wake_at(at, Timer::Session);
        }
    }

    /// Java looks at `request.timeout.ms` only when its sender wakes, and sleeps up to that long.
    /// Behind a full connection records join one open batch and wake nobody, so it can be late.
    fn look_if_woken(&mut self, ctx: &mut Ctx) {
        // One tick more, so that the first waking sees even a call that `Channel::call` made late.
        let timeout = self.cluster.timeout() + TICK;
        if std::mem::take(&mut self.woken) || ctx.now >= self.last_woken + timeout {
            self.last_woken = ctx.now;
            if self.cluster.channels.iter().any(|channel| channel.is_overdue(ctx.now)) {
                self.close_overdue(ctx);
            }
        }
        ctx.wake_at(self.last_woken + timeout, Timer::Session);
    }

    fn scan(&mut self, ctx: &mut Ctx) {
        self.started.get_or_insert(ctx.now);
        if self.first_due().is_some_and(|due| self.scan_after(due) <= ctx.now) {
            self.close_overdue(ctx);
        }
    }

    fn scan_after(&self, due: Instant) -> Instant {
        let started = self.started.unwrap_or(Instant::ZERO);
        started + SCAN * (due - started).0.div_ceil(SCAN.0)
    }

    fn first_due(&self) -> Option<Instant> {
        self.cluster.channels.iter().filter_map(|it| Some(it.oldest_call()?.until)).min()
    }

    #[cold]
    fn close_overdue(&mut self, ctx: &mut Ctx) {
        for broker in ctx.common.broker_ids() {
            if let Some((conn, reply)) = self.cluster.channels[broker.index()].time_out(ctx) {
                self.hear(ctx, broker, conn, reply);
            }
        }
    }

    fn abandon_overdue(&mut self, ctx: &mut Ctx) {
        for broker in ctx.common.broker_ids() {
            while let Some(api) = self.cluster.channels[broker.index()].abandon_overdue(ctx) {
                self.fail_call(ctx, broker, api);
            }
        }
    }

    fn fail_call(&mut self, ctx: &mut Ctx, broker: BrokerId, api: Api) {
        match api {
            Api::Produce => self.complete_next(ctx, broker, Err(ErrorCode::RequestTimedOut)),
            _ => self.lose_coordinator(ctx, broker, &[api]),
        }
    }
}
