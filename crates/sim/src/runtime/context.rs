//! All that a node is given, and all that it can do.

use highwater_history::{ErrorCode, Fact};
use highwater_scenario::{Instant, Node, Outage, Span, Timing};

use super::{Common, ConnId, Outside, Rng, TICK, Tally, Timer, Wire, Work};
use crate::protocol::Response;

pub struct Ctx<'a> {
    pub now: Instant,
    pub me: Node,
    pub host: u16,
    pub common: Common<'a>,
    pub wire: Wire<'a>,
    pub rng: &'a mut Rng,
    pub outside: &'a mut Outside,
    pub facts: &'a mut Vec<Fact>,
    pub tally: &'a mut Tally,
    /// Set by a process that ends itself.
    pub exit: Option<Outage>,
}

impl Ctx<'_> {
    #[inline]
    pub fn note(&mut self, fact: Fact) {
        self.facts.push(fact);
    }

    pub fn note_error(&mut self, error: ErrorCode) {
        self.note(Fact::ErrorReceived { node: self.me, error });
    }

    #[inline]
    pub fn wake_at(&mut self, at: Instant, timer: Timer) {
        self.wire.agenda.set_alarm(self.host, timer, at.max(self.now));
    }

    pub fn wake_after(&mut self, span: Span, timer: Timer) {
        self.wake_at(self.after(span), timer);
    }

    /// The end of a period or a backoff that starts now.
    #[inline]
    pub fn after(&self, span: Span) -> Instant {
        self.now + span.max(TICK)
    }

    /// When work that begins now will be done.
    pub fn done(&self, work: Work) -> Instant {
        self.done_from(self.now, work)
    }

    pub fn done_from(&self, start: Instant, work: Work) -> Instant {
        start + work.draw(self.common.plan, self.me, start)
    }

    /// Does the work on the spot: whatever the node sends in this step leaves that much later.
    #[inline]
    pub fn spend(&mut self, work: Work) {
        self.wire.departure = self.done_from(self.wire.departure, work);
    }

    /// How far into a period a server is at time zero, having been started at some earlier time.
    pub fn head_start(&mut self, period: Span) -> Span {
        match self.common.plan.timing {
            Timing::Measured => self.rng.within(period),
            Timing::Instant => Span::ZERO,
        }
    }

    /// Decides a race between threads. With no time taken there is none.
    #[inline]
    pub fn toss(&mut self) -> bool {
        self.common.plan.timing == Timing::Measured && self.rng.below(2) == 0
    }

    /// Whether `at` has come. If not, `timer` wakes the node then.
    #[inline]
    pub fn reached(&mut self, at: Instant, timer: Timer) -> bool {
        if at > self.now {
            self.wire.agenda.set_alarm(self.host, timer, at);
        }
        at <= self.now
    }

    #[inline(always)]
    pub fn respond(&mut self, conn: ConnId, response: Response) {
        self.wire.finish(conn, Some(response));
    }
}
