//! Which brokers the controller counts as alive: registration, heartbeats, fencing and
//! controlled shutdown.

use highwater_history::Fact;
use highwater_scenario::{BrokerId, Instant, Setting, Span};

use super::Controller;
use super::session::Session;
use crate::protocol::{BrokerEpoch, BrokerHeartbeatReply, MetadataOffset, Registration};
use crate::runtime::{Common, Ctx, Timer};
use crate::view::Countdown;

/// What one election costs the ZooKeeper controller: the often quoted 5 s for 1,000 partitions.
/// KRaft decides them all in one pass.
const ZOOKEEPER_ELECTION: Span = Span::millis(5);
/// How soon KRaft's controller runs a periodic task again that has more to do.
const BETWEEN_FENCINGS: Span = Span::millis(10);

impl Controller {
    pub fn session(&self, common: Common, broker: BrokerId) -> Option<Countdown> {
        let since = self.sessions.get(broker.index())?.last_heard;
        let until = since + self.session_timeout(common);
        (!self.image.brokers[broker.index()].fenced).then_some(Countdown { since, until })
    }

    fn session_timeout(&self, common: Common) -> Span {
        self.image.config.cluster().span(match common.rules().zookeeper {
            true => Setting::ZookeeperSessionTimeoutMs,
            false => Setting::BrokerSessionTimeoutMs,
        })
    }

    pub(super) fn register(
        &mut self,
        ctx: &mut Ctx,
        broker: BrokerId,
        incarnation: u32,
        clean_epoch: Option<BrokerEpoch>,
    ) -> Option<BrokerEpoch> {
        let old = self.image.brokers[broker.index()];
        if old.incarnation == incarnation {
            return Some(old.epoch);
        }
        // So a quick restart does not avoid a failover. A lower incarnation is a dead process's.
        let lingers = ctx.now < self.sessions[broker.index()].lingers_until;
        if !old.fenced || lingers || incarnation < old.incarnation {
            return None;
        }
        if ctx.common.rules().eligible_leader_replicas && clean_epoch != Some(old.epoch) {
            self.remove_from_isrs(ctx, broker, true);
        }
        let image = self.edit();
        let epoch = image.version;
        image.brokers[broker.index()] =
            Registration { epoch, incarnation, fenced: true, shutting_down: false };
        self.sessions[broker.index()] = Session::new(ctx.now);
        Some(epoch)
    }

    pub(super) fn heartbeat(
        &mut self,
        ctx: &mut Ctx,
        broker: BrokerId,
        epoch: BrokerEpoch,
        seen: Option<MetadataOffset>,
        stopping: bool,
    ) -> BrokerHeartbeatReply {
        let registration = self.image.brokers[broker.index()];
        let session = &mut self.sessions[broker.index()];
        if registration.epoch != epoch || session.failing_over.is_some() {
            return BrokerHeartbeatReply::Fenced;
        }
        session.last_heard = ctx.now;
        session.seen = seen;
        if stopping {
            return self.shut_down(ctx, broker);
        }
        if registration.fenced {
            if seen < Some(epoch) {
                return BrokerHeartbeatReply::Fenced;
            }
            self.edit().brokers[broker.index()].fenced = false;
            ctx.note(Fact::Unfenced { broker });
            self.elect_leaderless(ctx);
            self.watch_sessions(ctx);
        }
        BrokerHeartbeatReply::Unfenced
    }

    /// Leadership moves at once, without waiting for followers to catch up. The broker may exit
    /// when every active broker has heard.
    fn shut_down(&mut self, ctx: &mut Ctx, broker: BrokerId) -> BrokerHeartbeatReply {
        let registration = self.image.brokers[broker.index()];
        if registration.fenced {
            return BrokerHeartbeatReply::MayExit;
        }
        if !registration.shutting_down && self.leaderships(broker) > 0 {
            self.edit().brokers[broker.index()].shutting_down = true;
            self.remove_from_isrs(ctx, broker, false);
            self.sessions[broker.index()].handed_over = Some(self.image.version);
            return BrokerHeartbeatReply::Unfenced;
        }
        let handed_over = self.sessions[broker.index()].handed_over;
        let mut active = self.image.brokers_where(Registration::is_active).iter();
        let all_heard = active.all(|other| self.sessions[other.index()].seen >= handed_over);
        if !all_heard && !ctx.common.rules().zookeeper {
            return BrokerHeartbeatReply::Unfenced;
        }
        self.fence(ctx, broker);
        if ctx.common.rules().session_outlives_stop {
            self.sessions[broker.index()].lingers_until =
                ctx.now + self.session_timeout(ctx.common);
        }
        BrokerHeartbeatReply::MayExit
    }

    /// The first look comes at a random moment. In step with the heartbeats it would always just
    /// miss a lapse, and make every failover the slowest possible.
    pub(super) fn begin_watching_sessions(&self, ctx: &mut Ctx) {
        let first = self.check_period(ctx.common) / 64 * ctx.rng.below(64).into();
        ctx.wake_after(first, Timer::Session);
    }

    fn check_period(&self, common: Common) -> Span {
        self.session_timeout(common) / 8
    }

    fn watch_sessions(&self, ctx: &mut Ctx) {
        if ctx.common.rules().periodic_session_check {
            ctx.wake_after(self.check_period(ctx.common), Timer::Session);
        } else if let Some((_, until)) = self.next_to_lapse(ctx.common) {
            ctx.wake_at(until, Timer::Session);
        }
    }

    /// One at a time, so leadership may pass through a broker that is dead too. A periodic
    /// check pauses after each, in which a heartbeat may save the next.
    pub(super) fn expire_sessions(&mut self, ctx: &mut Ctx) {
        while let Some((broker, _)) =
            self.next_to_lapse(ctx.common).filter(|next| next.1 <= ctx.now)
        {
            if ctx.common.rules().zookeeper {
                let busy_until = self.sessions.iter().filter_map(|other| other.failing_over).max();
                let done =
                    busy_until.unwrap_or(ctx.now) + ZOOKEEPER_ELECTION * self.leaderships(broker);
                self.sessions[broker.index()].failing_over = Some(done);
                ctx.wake_at(done, Timer::Failover);
            } else {
                self.fence(ctx, broker);
                if ctx.common.rules().periodic_session_check {
                    return ctx.wake_after(BETWEEN_FENCINGS, Timer::Session);
                }
            }
        }
        self.watch_sessions(ctx);
    }

    pub(super) fn finish_failovers(&mut self, ctx: &mut Ctx) {
        for broker in ctx.common.broker_ids() {
            let failing_over = &mut self.sessions[broker.index()].failing_over;
            if failing_over.take_if(|done| ctx.reached(*done, Timer::Failover)).is_some() {
                self.fence(ctx, broker);
            }
        }
    }

    fn next_to_lapse(&self, common: Common) -> Option<(BrokerId, Instant)> {
        let watched =
            common.broker_ids().filter(|id| self.sessions[id.index()].failing_over.is_none());
        let deadlines = watched.filter_map(|id| Some((id, self.session(common, id)?.until)));
        deadlines.min_by_key(|(_, until)| *until)
    }

    fn fence(&mut self, ctx: &mut Ctx, broker: BrokerId) {
        self.edit().brokers[broker.index()].fenced = true;
        ctx.note(Fact::Fenced { broker });
        self.remove_from_isrs(ctx, broker, false);
    }

    fn leaderships(&self, broker: BrokerId) -> u64 {
        self.image.partitions.iter().filter(|(_, state)| state.leader == Some(broker)).count()
            as u64
    }
}
