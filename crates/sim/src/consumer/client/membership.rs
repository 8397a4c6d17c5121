//! A consumer's place in its group. In most libraries a background thread keeps it alive and hears
//! of rebalances, but partitions change hands only inside `poll()`.

use highwater_history::{Departure, ErrorCode, Fact};
use highwater_scenario::library::Heartbeats;
use highwater_scenario::{Assignor, Instant, Partition, Setting, Span};

use super::ConsumerClient;
use super::member::{Member, State};
use crate::assignor;
use crate::protocol::{Api, GroupReply, GroupRequest, JoinGroup, Subscriber};
use crate::runtime::{Channel, Ctx, Timer};

/// On one connection of a Java consumer.
const MAX_IN_FLIGHT: usize = 100;

impl ConsumerClient {
    /// The part of `poll()` that rebalances. Returns whether it may go on to hand out records.
    #[inline]
    pub(super) fn follow_group(&mut self, ctx: &mut Ctx) -> bool {
        if self.member.incoming.is_some() && !self.take_up_assignment(ctx) {
            return false;
        }
        let member = &mut self.member;
        if member.state == State::Stable
            && member
                .assigned_from
                .as_ref()
                .is_some_and(|counts| *counts != self.cluster.partition_counts)
        {
            self.rejoin_if_subscribed_topics_grew();
        }
        if matches!(self.member.state, State::Outside | State::Summoned)
            && (self.commits.is_awaiting() || self.coordinator(ctx).is_some())
            && !self.prepare_to_join(ctx)
        {
            return false;
        }
        if self.member.state == State::Prepared
            && self.cluster.has_metadata()
            && !self.is_overdue(ctx)
            && ctx.reached(self.member.next_call, Timer::Backoff)
            && self.ask(ctx, GroupRequest::Join(self.join_group()))
        {
            self.member.state = State::Joining;
        }
        true
    }

    /// A library that rebalances in the background does not join again while its handler is past
    /// `max.poll.interval.ms`.
    fn is_overdue(&self, ctx: &Ctx) -> bool {
        let limit = self.cluster.settings.span(Setting::MaxPollIntervalMs);
        self.cluster.rules.has_poll_interval
            && self.left_poll.is_some_and(|since| ctx.now >= since + limit)
    }

    /// Whether the next poll may take partitions away.
    pub fn is_rebalancing(&self) -> bool {
        let Member { state, incoming, assigned_from, .. } = &self.member;
        *state != State::Stable
            || incoming.is_some()
            || assigned_from.as_ref().is_some_and(|counts| *counts != self.cluster.partition_counts)
    }

    /// Where heartbeats go between records, a poll waits for the answer to one that is due.
    #[inline]
    pub(super) fn has_beaten(&mut self, ctx: &mut Ctx) -> bool {
        if self.cluster.rules.heartbeats != Heartbeats::BetweenRecords || !self.member.is_stable() {
            return true;
        }
        self.keep_alive(ctx);
        ctx.now < self.member.next_call
            && !self.coordinators.iter().any(|channel| channel.awaits(Api::Heartbeat))
    }

    #[cold]
    fn rejoin_if_subscribed_topics_grew(&mut self) {
        let (before, now) =
            (self.member.assigned_from.take().unwrap_or_default(), &self.cluster.partition_counts);
        let mut topics = self.member.group_topics.iter().chain(&*self.cluster.topics);
        if topics.any(|topic| before[topic.index()] != now[topic.index()]) {
            self.member.state = State::Summoned;
        }
        self.member.assigned_from = Some(now.clone());
    }

    fn is_cooperative(&self) -> bool {
        self.cluster.settings.assignor() == Assignor::CooperativeSticky
    }

    fn rebalance_deadline(&self, ctx: &Ctx) -> Instant {
        ctx.after(self.cluster.settings.span(Setting::MaxPollIntervalMs))
    }

    /// An eager member drops every partition and position, even those that it will get back.
    #[cold]
    fn prepare_to_join(&mut self, ctx: &mut Ctx) -> bool {
        if !self.commit_before_letting_go(ctx, self.rebalance_deadline(ctx)) {
            return false;
        }
        if self.member.state == State::Outside || !self.is_cooperative() {
            self.fetcher.assign(ctx, &[]);
        }
        let by_heartbeat = self.cluster.settings.uses_consumer_protocol();
        self.member.state = if by_heartbeat { State::Stable } else { State::Prepared };
        self.member.next_call = ctx.now;
        true
    }

    #[cold]
    fn take_up_assignment(&mut self, ctx: &mut Ctx) -> bool {
        let by_heartbeat = self.cluster.settings.uses_consumer_protocol();
        let keeps = |partition: &Partition| {
            self.member.incoming.iter().any(|next| next.contains(partition))
        };
        let revokes = !self.fetcher.partitions().iter().all(keeps);
        // Java's cooperative protocol has no such commit, so what it polled since its join can repeat.
        if (by_heartbeat || self.cluster.rules.commits_on_revoke || self.listener.commits_marked)
            && (revokes || self.commits.is_awaiting())
            && !self.commit_before_letting_go(ctx, self.rebalance_deadline(ctx))
        {
            return false;
        }
        let Some(assigned) = self.member.incoming.take() else { return true };
        self.fetcher.assign(ctx, &assigned);
        if self.cluster.rules.restarts_commit_timer {
            self.commits.restart_timer(ctx, &self.cluster.settings);
        }
        self.member.previous = assigned;
        // Either way the group must hear that the partitions are free.
        if by_heartbeat {
            self.member.next_call = ctx.now;
        } else if revokes {
            self.member.state = State::Summoned;
        }
        true
    }

    fn join_group(&self) -> Box<JoinGroup> {
        let settings = &self.cluster.settings;
        Box::new(JoinGroup {
            member: self.member.membership(),
            has_id: self.member.has_id,
            session_timeout: settings.span(Setting::SessionTimeoutMs),
            rebalance_timeout: settings.span(Setting::MaxPollIntervalMs),
            assignor: settings.assignor(),
            topics: self.cluster.topics.clone(),
            owned: self
                .member
                .previous
                .iter()
                .chain(self.member.incoming.iter().flatten())
                .copied()
                .collect(),
        })
    }

    /// The heartbeat thread, if there is one. It runs while the handler does, and leaves the group if that takes
    /// longer than `max.poll.interval.ms`.
    #[inline]
    pub(super) fn keep_alive(&mut self, ctx: &mut Ctx) {
        let has_thread = self.cluster.rules.heartbeats != Heartbeats::BetweenRecords;
        if !self.member.is_stable() || !(has_thread || self.can_beat_without_thread(ctx)) {
            return;
        }
        if self.poll_timer().is_some_and(|timer| ctx.reached(timer.until, Timer::PollTimeout)) {
            return self.leave_group(ctx, true);
        }
        if self.cluster.coordinator(ctx, self.home).is_none() {
            self.member.last_heard = None;
            return;
        }
        let settings = &self.cluster.settings;
        let by_heartbeat = settings.uses_consumer_protocol();
        let lapses = *self.member.last_heard.get_or_insert(ctx.now)
            + settings.span(Setting::SessionTimeoutMs);
        if has_thread && !by_heartbeat && ctx.reached(lapses, Timer::Session) {
            self.lose_coordinator(ctx);
            return self.keep_alive(ctx);
        }
        if ctx.reached(self.member.next_call, Timer::Heartbeat) {
            self.send_heartbeat(ctx);
        }
    }

    #[inline(never)]
    fn send_heartbeat(&mut self, ctx: &mut Ctx) {
        let by_heartbeat = self.cluster.settings.uses_consumer_protocol();
        let interval = self.cluster.settings.span(Setting::HeartbeatIntervalMs);
        let overlaps = self.cluster.rules.heartbeats == Heartbeats::Overlapping && !by_heartbeat;
        let has_room = |channel: &mut Channel| {
            !channel.awaits(Api::Heartbeat) || (overlaps && channel.in_flight() < MAX_IN_FLIGHT)
        };
        if self.coordinator(ctx).is_some_and(has_room) {
            let request = match by_heartbeat {
                true => GroupRequest::ConsumerGroupHeartbeat(self.join_group()),
                false => GroupRequest::Heartbeat(self.member.membership()),
            };
            self.ask(ctx, request);
            self.member.next_call = if by_heartbeat { Instant::NEVER } else { ctx.after(interval) };
            ctx.wake_at(self.member.next_call, Timer::Heartbeat);
        }
    }

    /// While the handler runs, only the fetcher of a broker that leads none of its partitions is
    /// free to send a heartbeat, each time that it has slept for `fetch.max.wait.ms`.
    fn can_beat_without_thread(&self, ctx: &mut Ctx) -> bool {
        if self.left_poll.is_none() {
            return true;
        }
        let settings = &self.cluster.settings;
        let [sleep, interval] =
            [Setting::FetchMaxWaitMs, Setting::HeartbeatIntervalMs].map(|it| settings.span(it));
        ctx.reached(
            self.member.next_call + Span(sleep.0.saturating_sub(interval.0)),
            Timer::Heartbeat,
        ) && self.cluster.has_broker_beside(&self.fetcher.partitions())
    }

    /// A classic static member goes without a word, so its partitions wait for its session to end.
    #[cold]
    pub(super) fn leave_group(&mut self, ctx: &mut Ctx, poll_timeout: bool) {
        let is_static = self.member.id.instance.is_some();
        if is_static && poll_timeout {
            ctx.note(Fact::MemberLeft { consumer: self.member.consumer(), why: Departure::Lapsed });
        }
        if self.member.state != State::Outside
            && (!is_static || self.cluster.settings.uses_consumer_protocol())
        {
            self.ask(ctx, GroupRequest::Leave { id: self.member.id, poll_timeout });
        }
        self.member = self.member.anew(ctx);
        if !poll_timeout {
            self.member.state = State::Closed;
            self.fetcher.assign(ctx, &[]);
        }
    }

    pub(super) fn hear_membership(
        &mut self,
        ctx: &mut Ctx,
        api: Api,
        result: Result<GroupReply, ErrorCode>,
    ) {
        let is_expected = if api == Api::Heartbeat {
            self.member.is_stable()
        } else {
            self.member.state == State::Joining
        };
        if !is_expected {
            return;
        }
        let member = &mut self.member;
        match result {
            Ok(GroupReply::IdGiven) => (member.has_id, member.state) = (true, State::Prepared),
            Ok(GroupReply::Joined { generation, leads, members }) => {
                member.generation = generation;
                member.assigned_from = leads.then(|| self.cluster.partition_counts.clone());
                member.group_topics =
                    members.iter().flatten().flat_map(|it| it.topics.iter().copied()).collect();
                let assignment = members.map(|members| self.assign(ctx, &members));
                self.ask(ctx, GroupRequest::Sync(self.member.membership(), assignment));
            }
            Ok(GroupReply::Assigned(assigned)) => {
                (member.state, member.incoming, member.last_heard) =
                    (State::Stable, Some(assigned), Some(ctx.now));
                member.next_call =
                    ctx.after(self.cluster.settings.span(Setting::HeartbeatIntervalMs));
            }
            Ok(GroupReply::Reconciled { epoch, interval, assigned }) => {
                member.generation = epoch;
                member.next_call = member.next_call.min(ctx.after(interval));
                member.incoming = (assigned != member.previous).then_some(assigned);
            }
            Ok(_) => member.last_heard = Some(ctx.now),
            Err(error) => {
                if error != ErrorCode::RebalanceInProgress {
                    member.next_call = self.cluster.backoff(ctx, 0);
                } else if api == Api::Heartbeat {
                    member.last_heard = Some(ctx.now);
                }
                if member.state == State::Joining {
                    member.state = State::Prepared;
                }
                self.heed(ctx, error);
            }
        }
    }

    /// Acts on an error that is about this member's standing.
    pub(super) fn heed(&mut self, ctx: &mut Ctx, error: ErrorCode) {
        use ErrorCode::*;
        match error {
            RebalanceInProgress => self.member.summon(),

            UnknownMemberId => self.member = self.member.anew(ctx),
            IllegalGeneration | FencedMemberEpoch => {
                self.member = Member { id: self.member.id, ..self.member.anew(ctx) };
            }
            FencedInstanceId | UnreleasedInstanceId => {
                self.member.state = State::Closed;
                self.fatal = Some(error);
            }
            _ => {}
        }
    }

    fn assign(&self, ctx: &Ctx, members: &[Subscriber]) -> Vec<Subscriber> {
        let mut shares = assignor::assign(
            ctx.common,
            self.cluster.settings.assignor(),
            &self.cluster.partition_counts,
            members,
        );
        if self.is_cooperative() {
            assignor::withhold_moves(members, &mut shares);
        }
        shares
    }
}
