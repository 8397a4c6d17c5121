//! A broker's dealings with the controller about itself: registering, following the metadata
//! log, heartbeats and controlled shutdown. A running broker never fences itself.

use std::rc::Rc;

use highwater_scenario::{Instant, Node, Outage, Rules, Setting, Settings, Span};

use super::Replicas;
use crate::protocol::{BrokerEpoch, Image, Request, Response, Standing, Version};
use crate::runtime::{
    Channel, Common, ConnId, Ctx, Dialing, Heard, Lane, POLL_TIMEOUT, Reply, Timer, Work,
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
    seen: Option<Version>,
    /// Metadata that it has fetched, and when it will have applied it. Until then it acts on the old.
    fetched: Option<(Instant, Rc<Image>)>,
    stage: Stage,
    next_heartbeat: Instant,
    failures: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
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
            let request_timeout = patient(common, timeout);
            Channel::new(Node::Controller, lane, Dialing { request_timeout, ..Dialing::SERVER })
        };
        Self {
            heartbeats: channel(Lane::BrokerHeartbeat, pace(common, settings).1),
            metadata_log: channel(Lane::MetadataLog, POLL_TIMEOUT),
            fetched: None,
            incarnation: 0,
            clean_epoch,
            epoch: None,
            seen: None,
            stage: Stage::Down,
            next_heartbeat: Instant::ZERO,
            failures: 0,
        }
    }

    pub fn assume_running(&mut self, ctx: &mut Ctx, image: &Image, settings: &Settings) {
        self.epoch = Some(BrokerEpoch::default());
        self.seen = Some(image.version);
        self.stage = Stage::Running;
        self.next_heartbeat = ctx.now + ctx.head_start(pace(ctx.common, settings).0);
        // Its session is already running, so it cannot wait until then to connect.
        self.heartbeats.ready(ctx);
    }

    pub fn boot(&mut self, ctx: &mut Ctx) {
        self.incarnation = ctx.outside.unique_id();
        self.stage = Stage::Starting;
        self.next_heartbeat = ctx.done(Work::BrokerStart);
    }

    /// Only a clean stop leaves a marker, so a plain kill counts as unclean though it loses nothing.
    pub fn marker_after(&self, how: Outage) -> Option<BrokerEpoch> {
        match how {
            Outage::Stop => self.epoch,
            Outage::Crash | Outage::PowerOff if self.stage == Stage::Down => self.clean_epoch,
            _ => None,
        }
    }

    pub fn has_caught_up(&self) -> bool {
        self.seen.is_some()
    }

    pub fn has_started(&self) -> bool {
        self.stage == Stage::Running
    }

    pub fn is_starting(&self) -> bool {
        self.stage == Stage::Starting
    }

    pub fn stop(&mut self, ctx: &mut Ctx, replicas: &Replicas) {
        if self.stage != Stage::Running
            || !replicas.settings().flag(Setting::ControlledShutdownEnable)
        {
            ctx.exit = Some(Outage::Stop);
            return;
        }
        self.stage = Stage::Stopping { asked: false };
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
        let timeout = patient(ctx.common, pace(ctx.common, replicas.settings()).1);
        if self.heartbeats.ready(ctx) {
            let stopping = matches!(self.stage, Stage::Stopping { .. });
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
        let (interval, timeout) = pace(ctx.common, replicas.settings());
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
        if self.stage == Stage::Starting {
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
        let interval = pace(ctx.common, replicas.settings()).0;
        match channel.hear(ctx, conn, reply) {
            Heard::Response(_, Response::Image(image)) => {
                self.fetched = Some((ctx.done(Work::Metadata), image));
            }
            Heard::Response(_, Response::Registered(Some(epoch))) => self.epoch = Some(epoch),
            Heard::Response(_, Response::Registered(None)) => self.try_later(ctx, replicas),
            Heard::Response(_, Response::Standing(standing)) => self.heed(ctx, standing, interval),
            Heard::Lost { calls, timed_out: true }
                if lane == Lane::BrokerHeartbeat && !calls.is_empty() =>
            {
                self.try_later(ctx, replicas);
            }
            _ => {}
        }
    }

    fn heed(&mut self, ctx: &mut Ctx, standing: Standing, interval: Span) {
        self.failures = 0;
        let mut wait = interval;
        match (self.stage, standing) {
            (Stage::Stopping { .. }, Standing::MayExit) => ctx.exit = Some(Outage::Stop),
            (Stage::Stopping { asked: false }, _) => {
                self.stage = Stage::Stopping { asked: true };
                wait = wait.min(Span::millis(50));
            }
            (Stage::Starting, Standing::Unfenced) => self.stage = Stage::Running,
            (Stage::Starting, _) => wait = wait.min(EAGER),
            _ => {}
        }
        self.next_heartbeat = ctx.after(wait);
    }
}

/// The heartbeat's interval and its timeout. A ZooKeeper client pings thrice a session.
fn pace(common: Common, settings: &Settings) -> (Span, Span) {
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
fn patient(common: Common, timeout: Span) -> Span {
    timeout.max(common.latency() * 3)
}
