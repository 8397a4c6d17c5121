//! A broker. This file routes its inputs and settles what they set off; each rule has its own.

mod cleaner;
mod disk;
mod fetch;
mod fetcher;
mod leader;
mod lifecycle;
mod log;
mod news;
mod parked_fetches;
mod produce;
mod producers;
mod proposals;
mod replica;
mod replicas;
mod storage;
mod validation;

use std::rc::Rc;

use highwater_history::Pid;
use highwater_scenario::{BrokerId, Instant, Node, Outage, Setting, Span};

use crate::coordinator::{GroupCoordinator, TransactionCoordinator};
use crate::protocol::{BrokerEpoch, Image, ProducerIdentity, Request, Response};
use crate::runtime::{Common, ConnId, Ctx, Input, Lane, Timer};
pub use disk::Disk;
use fetcher::Fetcher;
use lifecycle::Lifecycle;
use parked_fetches::ParkedFetches;
use produce::ParkedWrites;
use proposals::ControllerRequests;
pub use replica::Replica;
pub use replicas::Replicas;

#[derive(Clone)]
pub struct Broker {
    pub replicas: Replicas,
    pub groups: GroupCoordinator,
    pub transactions: TransactionCoordinator,
    lifecycle: Lifecycle,
    controller: ControllerRequests,
    /// By leader.
    fetchers: Vec<Fetcher>,
    fetches: ParkedFetches,
    writes: ParkedWrites,
}

impl Broker {
    pub fn new(common: Common, id: BrokerId, image: Rc<Image>) -> Self {
        Self::with_disk(common, Replicas::new(id, image), None)
    }

    /// A broker with nothing in memory but what its disk holds.
    fn with_disk(common: Common, replicas: Replicas, clean_epoch: Option<BrokerEpoch>) -> Self {
        Self {
            groups: GroupCoordinator::new(common),
            transactions: TransactionCoordinator::new(common),
            lifecycle: Lifecycle::new(common, replicas.settings(), clean_epoch),
            controller: ControllerRequests::new(),
            fetchers: common.broker_ids().map(Fetcher::new).collect(),
            fetches: ParkedFetches::default(),
            writes: ParkedWrites::default(),
            replicas,
        }
    }

    /// Time zero: already registered, and in step with the controller.
    pub fn found_cluster(&mut self, ctx: &mut Ctx, image: Rc<Image>) {
        self.lifecycle.assume_running(ctx, &image, self.replicas.settings());
        self.start_timers(ctx);
        self.apply(ctx, image);
        self.settle(ctx);
        self.lifecycle.drive(ctx, &self.replicas);
    }

    pub fn start(&mut self, ctx: &mut Ctx) {
        if self.replicas.disk == Disk::Failed {
            self.replicas.disk = Disk::Full;
        }
        self.lifecycle.boot(ctx);
        self.start_timers(ctx);
        self.lifecycle.drive(ctx, &self.replicas);
    }

    /// Also for a broker that is down already: its page cache and disk can still be lost.
    pub fn go_down(&mut self, ctx: &mut Ctx, how: Outage) {
        let clean_epoch = self.lifecycle.marker_after(how);
        let mut replicas = self.replicas.clone();
        replicas.go_down(ctx, how);
        *self = Self::with_disk(ctx.common, replicas, clean_epoch);
    }

    /// It opens its port once it has caught up with the metadata log.
    pub fn is_listening(&self) -> bool {
        self.lifecycle.has_caught_up()
    }

    /// The controller has taken this process back, and it is not stopping.
    pub fn has_started(&self) -> bool {
        self.lifecycle.has_started()
    }

    pub fn handle(&mut self, ctx: &mut Ctx, input: Input) {
        match input {
            Input::Request { conn, request, .. } => self.serve(ctx, conn, request),
            Input::Reply { conn, from: Node::Broker(peer), lane: Lane::ReplicaFetch, reply } => {
                let fetcher = &mut self.fetchers[peer.index()];
                fetcher.hear(ctx, &mut self.replicas, conn, reply);
                fetcher.drive(ctx, &self.replicas);
            }
            Input::Reply { conn, from: Node::Broker(peer), reply, .. } => {
                self.transactions.hear(ctx, &mut self.replicas, peer, conn, reply);
            }
            Input::Reply { conn, lane: Lane::ControllerRequests, reply, .. } => {
                self.controller.hear(ctx, &mut self.replicas, conn, reply);
            }
            Input::Reply { conn, lane, reply, .. } => {
                self.lifecycle.hear(ctx, &self.replicas, lane, conn, reply);
                self.follow_controller(ctx);
            }
            Input::Timer(Timer::ParkedFetch) => self.fetches.complete(ctx, &mut self.replicas),
            Input::Timer(timer) => self.wake(ctx, timer),
            Input::Stop => self.lifecycle.stop(ctx, &self.replicas),
        }
        self.settle(ctx);
    }

    fn serve(&mut self, ctx: &mut Ctx, conn: ConnId, request: Request) {
        let replicas = &mut self.replicas;
        let response = match request {
            Request::Fetch(fetch) => return self.fetches.serve(ctx, replicas, conn, fetch),
            Request::Produce(produce) => return self.writes.serve(ctx, replicas, conn, produce),
            Request::Group(group, request) => {
                return self.groups.serve(ctx, replicas, conn, group, request);
            }
            Request::Transaction(id, request) => {
                return self.transactions.serve(ctx, replicas, conn, id, request);
            }
            Request::ListOffsets { read_committed, queries } => {
                fetch::list_offsets(replicas, read_committed, &queries)
            }
            Request::Metadata { create } => {
                if replicas.settings().flag(Setting::AutoCreateTopicsEnable) {
                    self.controller.create_topics(&replicas.image, create);
                }
                Response::Image(replicas.image.clone())
            }
            Request::FindCoordinator(home) => {
                Response::Coordinator(home, replicas.image.leader(home))
            }
            Request::InitProducerId => Response::Producer(Ok(ProducerIdentity {
                pid: Pid(ctx.outside.unique_id()),
                epoch: 0,
            })),
            _ => return,
        };
        ctx.respond(conn, response);
    }

    #[inline(never)]
    fn wake(&mut self, ctx: &mut Ctx, timer: Timer) {
        let replicas = &mut self.replicas;
        match timer {
            Timer::ParkedWrite => replicas.news.committed = true,
            // It writes as it loads its logs, before it registers.
            Timer::Heartbeat if self.lifecycle.is_starting() && !replicas.disk.write(ctx) => {}
            Timer::Heartbeat => self.lifecycle.drive(ctx, replicas),
            Timer::Metadata => self.follow_controller(ctx),
            Timer::CoordinatorLoad => {
                self.load_coordinators(ctx);
                // So that `settle` finishes what the old coordinator had begun.
                self.replicas.news.committed = true;
            }
            Timer::Shutdown => ctx.exit = Some(Outage::Stop),
            Timer::Session => self.groups.expire_members(ctx, replicas),
            Timer::Reconnect | Timer::Backoff => {
                self.lifecycle.drive(ctx, replicas);
                self.transactions.drive(ctx, replicas);
                self.fetchers.iter_mut().for_each(|fetcher| fetcher.drive(ctx, replicas));
            }
            Timer::IsrShrink => replicas.shrink_isrs(ctx),
            Timer::Checkpoint => replicas.checkpoint_high_watermarks(ctx),
            Timer::Cleaner => replicas.compact_logs(ctx),
            Timer::Flush => replicas.flush_dirty_logs(ctx),
            Timer::Retention => replicas.delete_old_segments(ctx),
            Timer::OffsetsExpiry => self.groups.expire_offsets(ctx, replicas),
            Timer::TransactionTimeout => self.transactions.abort_timed_out(ctx, replicas),
            _ => {}
        }
        if let Some((_, period)) = PERIODIC.into_iter().find(|periodic| periodic.0 == timer) {
            let halves = if timer == Timer::IsrShrink { 2 } else { 1 };
            ctx.wake_after(self.replicas.settings().span(period) / halves, timer);
        }
    }

    fn start_timers(&self, ctx: &mut Ctx) {
        let settings = self.replicas.settings();
        for (timer, period) in PERIODIC {
            let first = match timer {
                Timer::Flush | Timer::Retention => settings.span(Setting::LogInitialTaskDelayMs),
                Timer::IsrShrink => settings.span(period) / 2,
                _ => settings.span(period),
            };
            // These run from the broker's own start, which the scenario cannot know for the founders.
            let is_free = ctx.now == Instant::ZERO
                && matches!(
                    timer,
                    Timer::IsrShrink | Timer::Checkpoint | Timer::TransactionTimeout
                );
            let head_start = if is_free { ctx.head_start(first) } else { Span::ZERO };
            ctx.wake_at(ctx.after(first) - head_start, timer);
        }
    }

    fn follow_controller(&mut self, ctx: &mut Ctx) {
        if let Some(image) = self.lifecycle.take_metadata(ctx) {
            self.apply(ctx, image);
        }
        self.lifecycle.drive(ctx, &self.replicas);
    }

    /// Takes up the roles that new metadata gives this broker.
    fn apply(&mut self, ctx: &mut Ctx, image: Rc<Image>) {
        self.replicas.apply(ctx, image);
        self.replicas.schedule_cleaner(ctx);
        self.load_coordinators(ctx);
        for fetcher in &mut self.fetchers {
            fetcher.reassign(ctx, &self.replicas);
        }
    }

    fn load_coordinators(&mut self, ctx: &mut Ctx) {
        self.groups.follow_leadership(ctx, &self.replicas);
        self.transactions.follow_leadership(ctx, &self.replicas);
    }

    /// Answers whoever was waiting for a log to grow or a high watermark to rise.
    #[inline]
    fn settle(&mut self, ctx: &mut Ctx) {
        let replicas = &mut self.replicas;
        let mut readable = false;
        while std::mem::take(&mut replicas.news.committed) {
            readable = true;
            self.writes.complete(ctx, replicas);
            self.groups.catch_up(ctx, replicas);
            self.transactions.drive(ctx, replicas);
        }
        if std::mem::take(&mut replicas.news.appended) || readable {
            self.fetches.complete(ctx, replicas);
        }
        self.controller.drive(ctx, replicas);
    }
}

/// The broker's scheduled tasks. The ISR check runs twice in each lag time.
const PERIODIC: [(Timer, Setting); 6] = [
    (Timer::IsrShrink, Setting::ReplicaLagTimeMaxMs),
    (Timer::Checkpoint, Setting::ReplicaHighWatermarkCheckpointIntervalMs),
    (Timer::Flush, Setting::LogFlushSchedulerIntervalMs),
    (Timer::Retention, Setting::LogRetentionCheckIntervalMs),
    (Timer::OffsetsExpiry, Setting::OffsetsRetentionCheckIntervalMs),
    (Timer::TransactionTimeout, Setting::TransactionAbortTimedOutTransactionCleanupIntervalMs),
];
