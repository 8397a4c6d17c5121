//! A broker polls the metadata log twice a second. While all is well those polls change nothing,
//! so one poll that waits for ever stands for them. It gets a deadline only while a fault would
//! stall a real one.

use highwater_scenario::{Instant, Span};

use super::{ConnId, Network, Side, Wire};
use crate::protocol::Request;
use crate::runtime::Rng;

/// How long the controller holds a real poll that finds no news.
const POLL_WAIT: Span = Span::millis(500);
/// The default of `controller.quorum.request.timeout.ms`.
pub const POLL_TIMEOUT: Span = Span::seconds(2);

impl Network {
    pub fn polls(&mut self, conn: ConnId) -> bool {
        self.get(conn).is_some_and(|connection| connection.polls)
    }
}

impl Wire<'_> {
    pub fn poll(&mut self, conn: ConnId, request: Request) {
        self.network.get(conn).into_iter().for_each(|connection| connection.polls = true);
        self.request(conn, request, Some(Span::FOREVER));
        self.time_poll(conn);
    }

    /// To be called when a fault begins or ends.
    pub fn time_polls(&mut self) {
        for (conn, ..) in self.network.ends().into_iter().filter(|end| end.1 == Side::Client) {
            self.time_poll(conn);
        }
    }

    fn time_poll(&mut self, conn: ConnId) {
        let Some(connection) = self.network.get(conn).filter(|it| it.polls) else { return };
        let Some(&deadline) = connection.deadlines.front() else { return };
        let [broker, controller] = connection.ends.each_ref().map(|end| end.node);
        let Network { links, paused, powered_off, .. } = &*self.network;
        let is_frozen = paused.contains(&broker);
        let is_stalled = is_frozen
            || paused.contains(&controller)
            || powered_off.contains(&controller)
            || links.holds(controller, broker, true)
            || links.slowed_by(broker, controller) * 2 + POLL_WAIT > POLL_TIMEOUT;
        if deadline <= self.now || is_stalled != (deadline == Instant::NEVER) {
            return;
        }
        // The real poll began a moment ago. Its thread sleeps for one timeout at a time, so it
        // notices at the first or at the second waking.
        let mut rng = Rng::for_link(self.common.plan.seed, broker, controller, self.now.0);
        let wakings = if is_frozen { 1 } else { 1 + rng.below(2) };
        let left = Span((POLL_TIMEOUT * wakings.into()).0 - rng.within(POLL_WAIT).0);
        self.network.get(conn).into_iter().for_each(|connection| connection.deadlines.clear());
        self.await_reply(conn, if is_stalled { left } else { Span::FOREVER });
    }
}
