//! A consumer as its application sees it: what `poll()` and `close()` do, in which order, and
//! what goes on between polls.

mod commit_state;
mod commits;
mod fetcher;
mod member;
mod membership;

use std::collections::VecDeque;
use std::rc::Rc;

use highwater_history::{CommitKind, ErrorCode, Offset};
use highwater_scenario::library::{AutoCommit, EpochCheck};
use highwater_scenario::{
    BrokerId, ClientRules, ConsumerId, GroupId, Instant, Node, Partition, Setting, Settings, Span,
    TopicId,
};

use crate::cluster_client::ClusterClient;
use crate::protocol::{Api, GroupReply, GroupRequest, Position, Request, Response};
use crate::runtime::{Channel, ConnId, ConnectPolicy, Ctx, Heard, Lane, Reply, Timer};
use crate::view::{Activity, Countdown};
use commit_state::Commits;
pub use fetcher::Delivery;
use fetcher::Fetcher;
use member::Member;

const CLOSE_TIMEOUT: Span = Span::seconds(30);

/// Who a consumer is, and what it reads.
pub struct Subscription {
    pub consumer: ConsumerId,
    pub group: GroupId,
    pub instance: Option<u16>,
    pub topics: Rc<[TopicId]>,
}

/// What the application's rebalance listener does.
#[derive(Clone, Copy)]
pub struct Listener {
    /// It commits a position that `latest` has just picked.
    pub commits_first_position: bool,
    /// It commits what has been marked before partitions are given up.
    pub commits_marked: bool,
    /// It seeks to the offsets in the application's own database.
    pub seeks_to_stored: bool,
}

#[derive(Clone)]
pub struct ConsumerClient {
    listener: Listener,
    group: GroupId,
    home: Partition,
    cluster: ClusterClient,
    /// By broker. The coordinator has its own connection, so no parked fetch delays a heartbeat.
    coordinators: Vec<Channel>,
    fetcher: Fetcher,
    member: Member,
    commits: Commits,
    /// When `poll()` last returned; unset while the application is inside it.
    left_poll: Option<Instant>,
    close_by: Option<Instant>,
    /// For the next `poll()` to throw.
    fatal: Option<ErrorCode>,
}

impl ConsumerClient {
    pub fn new(
        ctx: &mut Ctx,
        subscription: Subscription,
        rules: ClientRules,
        settings: Rc<Settings>,
        listener: Listener,
    ) -> Self {
        let Subscription { consumer, group, instance, topics } = subscription;
        let policy = ConnectPolicy::of_client(&settings, false);
        let channel = |broker| Channel::new(Node::Broker(broker), Lane::GroupCoordinator, policy);
        Self {
            listener,
            group,
            home: ctx.common.group_home(group),
            commits: Commits::new(ctx, &settings),
            cluster: ClusterClient::new(ctx.common, settings, topics, Lane::Consumer, rules),
            coordinators: ctx.common.broker_ids().map(channel).collect(),
            fetcher: Fetcher::new(consumer, listener.seeks_to_stored.then_some(group)),
            member: Member::new(ctx, consumer, instance),
            left_poll: None,
            close_by: None,
            fatal: None,
        }
    }

    pub fn reconfigure(&mut self, ctx: &Ctx, settings: Rc<Settings>) {
        self.coordinators.iter_mut().for_each(|channel| channel.reconfigure(&settings));
        self.commits.restart_timer(ctx, &settings);
        // The coordinator hears of these only in a join.
        let differs = |setting| settings.span(setting) != self.cluster.settings.span(setting);
        if differs(Setting::SessionTimeoutMs) || differs(Setting::MaxPollIntervalMs) {
            self.member.summon();
        }
        self.cluster.reconfigure(settings);
    }

    /// Leaves `records` empty while `poll()` has nothing to return yet, or if it `is_paused`.
    pub fn poll(
        &mut self,
        ctx: &mut Ctx,
        records: &mut VecDeque<Delivery>,
        is_paused: bool,
    ) -> Result<(), ErrorCode> {
        self.left_poll = None;
        if self.cluster.rules.epoch_check == EpochCheck::AtOnce {
            self.fetcher.follow_leaders(&self.cluster);
        }
        if self.cluster.rules.stores_at_next_poll {
            self.fetcher.note_polled();
        }
        // The commit comes before this poll's records are taken, so it covers only earlier ones.
        if self.has_beaten(ctx) && self.follow_group(ctx) && self.commit_in_poll(ctx) {
            let is_settled = !self.cluster.rules.positions_wait_for_group
                || self.cluster.settings.uses_consumer_protocol()
                || (self.member.is_stable() && self.coordinator(ctx).is_some());
            if is_settled {
                self.find_positions(ctx);
            }
            if self.fatal.is_none() && !is_paused {
                self.fetcher.take(ctx, &self.cluster.settings, records);
            }
            self.fetcher.fetch(ctx, &mut self.cluster, is_settled);
        }
        self.drive(ctx);
        if !records.is_empty() {
            self.leave_poll(ctx);
            return Ok(());
        }
        self.fatal.take().map_or(Ok(()), Err)
    }

    pub fn leave_poll(&mut self, ctx: &Ctx) {
        self.left_poll.get_or_insert(ctx.now);
    }

    /// As a poll with every partition paused, which restarts `max.poll.interval.ms`.
    pub fn stay_in_group(&mut self, ctx: &Ctx) {
        self.left_poll = self.left_poll.and(Some(ctx.now));
    }

    /// Notes that the handler has finished a record, as `store_offsets` and `MarkMessage` do.
    #[inline]
    pub fn mark(&mut self, partition: Partition, position: Position) {
        self.fetcher.store(partition, position);
    }

    pub fn marked(&self, partition: Partition) -> Option<Offset> {
        self.fetcher.stored(partition)
    }

    pub fn all_marked(&self) -> Vec<(Partition, Position)> {
        self.fetcher.all_stored()
    }

    /// They are past everything that `poll()` has returned, handled or not.
    pub fn positions(&self) -> Vec<(Partition, Position)> {
        self.fetcher.positions()
    }

    pub fn seek(&mut self, ctx: &mut Ctx, partition: Partition, position: Position) {
        self.fetcher.seek(ctx, partition, position);
    }

    pub fn settings(&self) -> &Settings {
        &self.cluster.settings
    }

    /// The last thing in a step, once the application has to wait.
    #[inline]
    pub fn refresh_metadata(&mut self, ctx: &mut Ctx) {
        self.cluster.drive(ctx);
    }

    /// The background thread, and calls that are waiting for a connection.
    #[inline]
    pub fn drive(&mut self, ctx: &mut Ctx) {
        if self.auto_commits() == Some(AutoCommit::Background) {
            self.commit_on_timer(ctx);
        }
        let is_busy = self.left_poll.is_some() && self.close_by.is_none();
        if self.cluster.rules.rebalances_in_background
            && is_busy
            && !self.commits.is_for_application
        {
            self.follow_group(ctx);
        }
        self.send_commits(ctx);
        self.keep_alive(ctx);
    }

    fn find_positions(&mut self, ctx: &mut Ctx) {
        if self.fetcher.has_positions() {
            return;
        }
        let unknown = self.fetcher.wanting_committed(ctx);
        if !unknown.is_empty()
            && self.coordinator(ctx).is_some_and(|channel| !channel.awaits(Api::OffsetFetch))
        {
            self.ask(ctx, GroupRequest::FetchOffsets(unknown));
        }
        if let Err(error) = self.fetcher.reset(ctx, &mut self.cluster) {
            self.fatal = Some(error);
        }
    }

    /// Commits if auto-commit is on, then leaves the group. Returns true once that is over.
    pub fn close(&mut self, ctx: &mut Ctx) -> bool {
        let close_by = *self.close_by.get_or_insert(ctx.now + CLOSE_TIMEOUT);
        if ctx.reached(close_by, Timer::Blocked) {
            return true;
        }
        if !self.member.has_closed() {
            if !self.commit_before_letting_go(ctx, close_by) {
                return false;
            }
            self.leave_group(ctx, false);
        }
        self.coordinators.iter().all(|channel| channel.in_flight() == 0)
    }

    /// The connection to the coordinator, if it is ready. If not, this works towards it.
    #[inline]
    fn coordinator(&mut self, ctx: &mut Ctx) -> Option<&mut Channel> {
        let channel = &mut self.coordinators[self.cluster.coordinator(ctx, self.home)?.index()];
        channel.ready(ctx).then_some(channel)
    }

    /// Returns false if the coordinator is not ready.
    fn ask(&mut self, ctx: &mut Ctx, request: GroupRequest) -> bool {
        let (group, mut timeout) = (self.group, self.cluster.timeout());
        if matches!(request, GroupRequest::Join(_)) {
            // The coordinator may hold a join for as long as the slowest member takes.
            timeout = timeout
                .max(self.cluster.settings.span(Setting::MaxPollIntervalMs) + Span::seconds(5));
        }
        self.coordinator(ctx)
            .map(|channel| channel.call(ctx, Request::Group(group, request), timeout))
            .is_some()
    }

    pub fn hear(
        &mut self,
        ctx: &mut Ctx,
        broker: BrokerId,
        lane: Lane,
        conn: ConnId,
        reply: Reply,
    ) {
        if lane == Lane::Consumer {
            let heard = self.cluster.hear(ctx, broker, conn, reply);
            if matches!(heard, Heard::Response(Api::FindCoordinator, _)) {
                self.give_up_unsent(ctx);
            }
            if let Err(error) = self.fetcher.hear(ctx, &mut self.cluster, broker, heard) {
                self.fatal = Some(error);
            }
            let first = self.fetcher.take_first_positions();
            if self.listener.commits_first_position {
                self.commit_async(CommitKind::Manual, first);
            }
            return;
        }
        match self.coordinators[broker.index()].hear(ctx, conn, reply) {
            Heard::Response(api, Response::Group(result)) => {
                if let Err(error) = result {
                    ctx.note_error(error);
                }
                let moved = matches!(
                    result,
                    Err(ErrorCode::NotCoordinator | ErrorCode::CoordinatorNotAvailable)
                );
                self.answered(ctx, api, result);
                if moved {
                    self.lose_coordinator(ctx);
                }
            }
            Heard::Lost { calls, .. } => {
                self.fail_calls(ctx, calls);
                self.lose_coordinator(ctx);
            }
            _ => {}
        }
    }

    /// The consumer keeps its partitions, and keeps reading them, while it looks for another.
    #[cold]
    fn lose_coordinator(&mut self, ctx: &mut Ctx) {
        if let Some(broker) = self.cluster.known_coordinator(self.home) {
            self.cluster.forget_coordinator(ctx, broker);
            self.give_up_unsent(ctx);
            let calls = self.coordinators[broker.index()].close(ctx);
            self.fail_calls(ctx, calls);
        }
    }

    fn fail_calls(&mut self, ctx: &mut Ctx, calls: Vec<Api>) {
        calls.into_iter().for_each(|api| self.answered(ctx, api, Err(ErrorCode::NetworkException)));
    }

    fn answered(&mut self, ctx: &mut Ctx, api: Api, result: Result<GroupReply, ErrorCode>) {
        match (api, result) {
            (Api::LeaveGroup, _) => {}
            (Api::OffsetCommit, result) => self.hear_commit(ctx, result.map(|_| ())),
            (Api::OffsetFetch, Ok(GroupReply::Offsets(offsets))) => {
                self.fetcher.resume_from(ctx, &self.cluster, &offsets)
            }
            (Api::OffsetFetch, _) => self.fetcher.look_up_later(self.cluster.backoff(ctx, 0)),
            (api, result) => self.hear_membership(ctx, api, result),
        }
    }

    pub fn poll_timer(&self) -> Option<Countdown> {
        let since = self
            .left_poll
            .filter(|_| self.cluster.rules.has_poll_interval && self.member.is_stable())?;
        Some(Countdown {
            since,
            until: since + self.cluster.settings.span(Setting::MaxPollIntervalMs),
        })
    }

    pub fn known_partitions(&self, topic: TopicId) -> u16 {
        self.cluster.partition_counts[topic.index()]
    }

    pub fn queued_bytes(&self) -> u64 {
        self.commits.queued_bytes()
    }

    pub fn view(&self) -> Vec<(Partition, Option<Offset>)> {
        self.fetcher.view()
    }

    pub fn activity(&self) -> Activity {
        match self.cluster.known_coordinator(self.home) {
            None => Activity::FindingCoordinator,
            Some(_) if self.member.is_stable() => Activity::Polling,
            Some(_) => Activity::Joining,
        }
    }
}
