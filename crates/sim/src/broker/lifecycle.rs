//! A broker's dealings with the controller about itself: registering, following the metadata
//! log, heartbeats and controlled shutdown. A running broker never fences itself.

use std::rc::Rc;

use highwater_scenario::{Instant, Node, Outage, Rules, Setting, Settings, Span};

use super::Replicas;
use crate::protocol::{
    BrokerEpoch, BrokerHeartbeatReply, Image, MetadataOffset, Request, Response,
};
use crate::runtime::{
    Channel, Common, ConnId, ConnectPolicy, Ctx, Heard, Lane, POLL_TIMEOUT, Reply, Timer, Work,
};

const CONTROLLED_SHUTDOWN_LIMIT: Span = Span::seconds(300);
/// The first wait before registering again, and between heartbeats while starting.
const EAGER: Span = Span::millis(100);
/// The longest that a ZooKeeper client waits before it connects again.
const ZOOKEEPER_RETRY: Span = Span::seconds(1);

#[derive(Clone)]
pub struct Lifecycle {
    heartbeats: Channel,
    metadata_log: Channel,
    incarnation: u32,
    /// The clean-shutdown marker that was on disk.
    clean_epoch: Option<BrokerEpoch>,
    epoch: Option<BrokerEpoch>,
    /// It follows the metadata log only once registered, so this is never older than `epoch`.
    seen: Option<MetadataOffset>,
    /// Metadata that it has fetched, and when it will have applied it. Until then it acts on the old.
    fetched: Option<(Instant, Rc<Image>)>,
    stage: BrokerState,
    next_heartbeat: Instant,
    failures: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum BrokerState {
    Down,
    Starting,
    Running,
    /// `asked` once the controller has answered a heartbeat that says so.
    Stopping {
        asked: bool,
    },
}

impl Lifecycle {
    pub fn new(common: Common, settings: &Settings, clean_epoch: Option<BrokerEpoch>) -> Self {
        let channel = |lane, timeout| {
            let request_timeout = at_least_a_round_trip(common, timeout);
            Channel::new(
                Node::Controller,
                lane,
                ConnectPolicy { request_timeout, ..ConnectPolicy::SERVER },
            )
        };
        Self {
            heartbeats: channel(Lane::BrokerHeartbeat, heartbeat_timing(common, settings).1),
            metadata_log: channel(Lane::MetadataLog, POLL_TIMEOUT),
            fetched: None,
            incarnation: 0,
            clean_epoch,
            epoch: None,
            seen: None,
            stage: BrokerState::Down,
            next_heartbeat: Instant::ZERO,
            failures: 0,
        }
    }

    pub fn assume_running(&mut self, ctx: &mut Ctx, image: &Image, settings: &Settings) {
        self.epoch = Some(BrokerEpoch::default());
        self.seen = Some(image.version);
        self.stage = BrokerState::Running;
        self.next_heartbeat = ctx.now + ctx.head_start(heartbeat_timing(ctx.common, settings).0);
        // Its session is already running, so it cannot wait until then to connect.
        self.heartbeats.ready(ctx);
    }

    pub fn boot(&mut self, ctx: &mut Ctx) {
        self.incarnation = ctx.outside.unique_id();
        self.stage = BrokerState::Starting;
        self.next_heartbeat = ctx.done(Work::BrokerStart);
    }

    /// Only a clean stop leaves a marker, so a plain kill counts as unclean though it loses nothing.
    pub fn marker_after(&self, how: Outage) -> Option<BrokerEpoch> {
        match how {
            Outage::Stop => self.epoch,
            Outage::Crash | Outage::PowerOff if self.stage == BrokerState::Down => self.clean_epoch,
            _ => None,
        }
    }

    pub fn has_caught_up(&self) -> bool {
        self.seen.is_some()
    }

    pub fn has_started(&self) -> bool {
        self.stage == BrokerState::Running
    }

    pub fn is_starting(&self) -> bool {
        self.stage == BrokerState::Starting
    }

    pub fn stop(&mut self, ctx: &mut Ctx, replicas: &Replicas) {
        if self.stage != BrokerState::Running
            || !replicas.settings().flag(Setting::ControlledShutdownEnable)
        {
            ctx.exit = Some(Outage::Stop);
            return;
        }
        self.stage = BrokerState::Stopping { asked: false };
        self.next_heartbeat = ctx.now;
        ctx.wake_after(CONTROLLED_SHUTDOWN_LIMIT, Timer::Shutdown);
        self.drive(ctx, replicas);
    }

    pub fn drive(&mut self, ctx: &mut Ctx, replicas: &Replicas) {
        if self.epoch.is_some() && self.fetched.is_none() && self.metadata_log.ready_and_idle(ctx) {
            self.metadata_log.poll(ctx, Request::FetchImage { seen: self.seen });
        }
        if !ctx.reached(self.next_heartbeat, Timer::Heartbeat) || self.heartbeats.in_flight() > 0 {
            return;
        }
        let timeout =
            at_least_a_round_trip(ctx.common, heartbeat_timing(ctx.common, replicas.settings()).1);
        if self.heartbeats.ready(ctx) {
            let stopping = matches!(self.stage, BrokerState::Stopping { .. });
            let request = match self.epoch {
                Some(epoch) => Request::BrokerHeartbeat { epoch, seen: self.seen, stopping },
                None => Request::Register {
                    incarnation: self.incarnation,
                    clean_epoch: self.clean_epoch,
                },
            };
            self.heartbeats.call(ctx, request, timeout);
        } else if ctx.reached(self.next_heartbeat + timeout, Timer::Heartbeat) {
            self.try_later(ctx, replicas);
        }
    }

    /// After a heartbeat that timed out or could not be sent, or a registration that was refused.
    fn try_later(&mut self, ctx: &mut Ctx, replicas: &Replicas) {
        let (interval, timeout) = heartbeat_timing(ctx.common, replicas.settings());
        let wait = match ctx.common.rules() {
            Rules { zookeeper: true, .. } => ctx.rng.backoff(EAGER, ZOOKEEPER_RETRY, self.failures),
            Rules { heartbeat_times_out_in_interval: true, .. } => interval,
            _ => ctx.rng.backoff(EAGER, timeout, self.failures),
        };
        self.failures = self.failures.saturating_add(1);
        self.next_heartbeat = ctx.after(wait);
        ctx.wake_at(self.next_heartbeat, Timer::Heartbeat);
    }

    /// New metadata, once the time that applying it takes is over.
    pub fn take_metadata(&mut self, ctx: &mut Ctx) -> Option<Rc<Image>> {
        let (_, image) = self.fetched.take_if(|(done, _)| ctx.reached(*done, Timer::Metadata))?;
        self.seen = Some(image.version);
        if self.stage == BrokerState::Starting {
            self.next_heartbeat = ctx.now;
        }
        Some(image)
    }

    pub fn hear(
        &mut self,
        ctx: &mut Ctx,
        replicas: &Replicas,
        lane: Lane,
        conn: ConnId,
        reply: Reply,
    ) {
        let channel =
            if lane == Lane::MetadataLog { &mut self.metadata_log } else { &mut self.heartbeats };
        let interval = heartbeat_timing(ctx.common, replicas.settings()).0;
        match channel.hear(ctx, conn, reply) {
            Heard::Response(_, Response::Image(image)) => {
                self.fetched = Some((ctx.done(Work::Metadata), image));
            }
            Heard::Response(_, Response::Registered(Some(epoch))) => self.epoch = Some(epoch),
            Heard::Response(_, Response::Registered(None)) => self.try_later(ctx, replicas),
            Heard::Response(_, Response::BrokerHeartbeat(reply)) => self.heed(ctx, reply, interval),
            Heard::Lost { calls, timed_out: true }
                if lane == Lane::BrokerHeartbeat && !calls.is_empty() =>
            {
                self.try_later(ctx, replicas);
            }
            _ => {}
        }
    }

    fn heed(&mut self, ctx: &mut Ctx, reply: BrokerHeartbeatReply, interval: Span) {
        self.failures = 0;
        let mut wait = interval;
        match (self.stage, reply) {
            (BrokerState::Stopping { .. }, BrokerHeartbeatReply::MayExit) => {
                ctx.exit = Some(Outage::Stop)
            }
            (BrokerState::Stopping { asked: false }, _) => {
                self.stage = BrokerState::Stopping { asked: true };
                wait = wait.min(Span::millis(50));
            }
            (BrokerState::Starting, BrokerHeartbeatReply::Unfenced) => {
                self.stage = BrokerState::Running
            }
            (BrokerState::Starting, _) => wait = wait.min(EAGER),
            _ => {}
        }
        self.next_heartbeat = ctx.after(wait);
    }
}

/// The heartbeat's interval and its timeout. A ZooKeeper client pings thrice a session.
fn heartbeat_timing(common: Common, settings: &Settings) -> (Span, Span) {
    if common.rules().zookeeper {
        let session = settings.span(Setting::ZookeeperSessionTimeoutMs);
        return (session / 3, session / 2);
    }
    let interval = settings.span(Setting::BrokerHeartbeatIntervalMs);
    match common.rules().heartbeat_times_out_in_interval {
        true => (interval, interval),
        false => (interval, settings.span(Setting::BrokerSessionTimeoutMs) / 2),
    }
}

/// Never shorter than a round trip on a slow network, where Kafka would need tuning too.
fn at_least_a_round_trip(common: Common, timeout: Span) -> Span {
    timeout.max(common.latency() * 3)
}
