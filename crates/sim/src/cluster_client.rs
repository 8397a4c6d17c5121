//! The cluster as a client knows it: a connection to each broker, and metadata that is only as
//! fresh as the broker that it last asked. Nobody tells a client that a leader has changed.

use std::rc::Rc;

use highwater_history::{ErrorCode, LeaderEpoch};
use highwater_scenario::library::Timeouts;
use highwater_scenario::{
    BrokerId, ClientRules, Instant, Node, Partition, Setting, Settings, Span, TopicId,
};

use crate::protocol::{Api, BrokerSet, Image, LeaderHint, PartitionMap, Request, Response};
use crate::runtime::{Channel, Common, ConnId, ConnectPolicy, Ctx, Heard, Lane, Reply, Timer};

#[derive(Clone)]
pub struct ClusterClient {
    pub settings: Rc<Settings>,
    pub rules: ClientRules,
    /// By broker.
    pub channels: Vec<Channel>,
    /// By topic; 0 while unknown.
    pub partition_counts: Vec<u16>,
    pub topics: Rc<[TopicId]>,
    lane: Lane,
    leaders: PartitionMap<(Option<BrokerId>, LeaderEpoch)>,
    /// By the partition that they lead.
    coordinators: Vec<(Partition, BrokerId)>,
    /// Unset until the first answer.
    live: Option<BrokerSet>,
    expires: Instant,
    next_refresh: Instant,
    next_lookup: Instant,
    /// Refreshes in a row that brought nothing new.
    fruitless: u32,
}

impl ClusterClient {
    pub fn new(
        common: Common,
        settings: Rc<Settings>,
        topics: Rc<[TopicId]>,
        lane: Lane,
        rules: ClientRules,
    ) -> Self {
        let times_itself = lane == Lane::Producer && rules.timeouts != Timeouts::OnTime;
        let policy = ConnectPolicy::of_client(&settings, times_itself);
        Self {
            channels: common
                .broker_ids()
                .map(|id| Channel::new(Node::Broker(id), lane, policy))
                .collect(),
            partition_counts: vec![0; common.topic_count()],
            settings,
            topics,
            lane,
            rules,
            leaders: PartitionMap::default(),
            coordinators: Vec::new(),
            live: None,
            expires: Instant::ZERO,
            next_refresh: Instant::ZERO,
            next_lookup: Instant::ZERO,
            fruitless: 0,
        }
    }

    pub fn reconfigure(&mut self, settings: Rc<Settings>) {
        self.channels.iter_mut().for_each(|channel| channel.reconfigure(&settings));
        self.settings = settings;
        self.refresh();
    }

    pub fn has_metadata(&self) -> bool {
        self.live.is_some()
    }

    #[inline]
    pub fn known_leader(&self, partition: Partition) -> Option<(BrokerId, LeaderEpoch)> {
        let (leader, epoch) = *self.leaders.get(partition)?;
        Some((leader?, epoch))
    }

    /// Whether some live broker leads none of these.
    pub fn has_broker_beside(&self, partitions: &[Partition]) -> bool {
        let leaders =
            partitions.iter().filter_map(|&partition| Some(self.known_leader(partition)?.0));
        self.live.is_some_and(|live| !(live - leaders.collect()).is_empty())
    }

    /// As `known_leader`, but asks for metadata if there is none.
    #[inline]
    pub fn leader(&mut self, partition: Partition) -> Option<(BrokerId, LeaderEpoch)> {
        let leader = self.known_leader(partition);
        if leader.is_none() {
            self.refresh();
        }
        leader
    }

    pub fn refresh(&mut self) {
        if !self.refreshes_on_timer_only() {
            self.expires = Instant::ZERO;
        }
    }

    fn refreshes_on_timer_only(&self) -> bool {
        self.rules.refreshes_on_timer_only && self.lane == Lane::Producer
    }

    /// Takes in an error about a partition.
    pub fn learn(&mut self, partition: Partition, error: ErrorCode, hint: LeaderHint) {
        use ErrorCode::*;
        if matches!(
            error,
            NotLeaderOrFollower | FencedLeaderEpoch | UnknownTopicOrPartition | LeaderNotAvailable
        ) {
            self.refresh();
        }
        if let (Some((leader, epoch)), Some(known)) = (hint, self.leaders.get_mut(partition))
            && epoch > known.1
            && self.rules.follows_leader_hints
        {
            *known = (Some(leader), epoch);
        }
    }

    /// The wait before trying again, after `failures` earlier ones.
    pub fn backoff(&self, ctx: &mut Ctx, failures: u32) -> Instant {
        let base = self.settings.span(Setting::RetryBackoffMs);
        if !self.rules.exponential_backoff {
            return ctx.after(base);
        }
        ctx.now + ctx.rng.backoff(base, self.settings.span(Setting::RetryBackoffMaxMs), failures)
    }

    #[inline]
    pub fn timeout(&self) -> Span {
        self.settings.span(Setting::SocketTimeoutMs)
    }

    /// Connects if need be, and says whether the broker can take another request.
    #[inline]
    pub fn ready(&mut self, ctx: &mut Ctx, broker: BrokerId) -> bool {
        self.channels[broker.index()].ready(ctx) && self.has_room(broker)
    }

    #[inline]
    fn has_room(&self, broker: BrokerId) -> bool {
        self.lane != Lane::Producer
            || (self.channels[broker.index()].in_flight() as u64)
                < self.settings.number(Setting::MaxInFlightRequestsPerConnection)
    }

    #[inline]
    pub fn call(&mut self, ctx: &mut Ctx, broker: BrokerId, request: Request) {
        let timeout = self.timeout();
        self.channels[broker.index()].call(ctx, request, timeout);
    }

    pub fn awaits(&self, api: Api) -> bool {
        self.channels.iter().any(|channel| channel.awaits(api))
    }

    /// For a request that any broker can answer. An open connection wins, even a stalled one, and
    /// one that is being opened is waited for.
    pub fn least_loaded(&mut self, ctx: &mut Ctx) -> Option<BrokerId> {
        let count = u32::from(ctx.common.broker_count());
        let first = ctx.rng.below(count);
        let brokers = (0..count).map(|step| BrokerId(((first + step) % count + 1) as u16));
        let channel = |id: &BrokerId| &self.channels[id.index()];
        let open = brokers.clone().filter(|id| channel(id).is_open() && self.has_room(*id));
        if let Some(broker) = open.min_by_key(|id| channel(id).in_flight()) {
            return Some(broker);
        }
        if self.channels.iter().any(Channel::is_connecting) {
            return None;
        }
        // When no broker of the last answer can be tried, it goes back to its bootstrap list.
        let is_live = |id| self.live.is_none_or(|live| live.contains(id));
        let closed = brokers.filter_map(|id| Some((id, channel(&id).retry_at()?)));
        let (broker, _) = closed.min_by_key(|&(id, at)| (at.max(ctx.now), !is_live(id), at))?;
        self.channels[broker.index()].ready(ctx);
        None
    }

    #[inline]
    pub fn drive(&mut self, ctx: &mut Ctx) {
        if ctx.reached(self.expires.max(self.next_refresh), Timer::Metadata) {
            self.ask_for_metadata(ctx);
        }
    }

    #[cold]
    fn ask_for_metadata(&mut self, ctx: &mut Ctx) {
        if !self.awaits(Api::Metadata)
            && let Some(broker) = self.least_loaded(ctx)
        {
            let may_create =
                self.lane == Lane::Producer || self.settings.flag(Setting::AllowAutoCreateTopics);
            let unknown = self
                .topics
                .iter()
                .filter(|topic| may_create && self.partition_counts[topic.index()] == 0);
            self.call(ctx, broker, Request::Metadata { create: unknown.copied().collect() });
        }
    }

    /// The leader of an internal partition, looked up if it is not known.
    #[inline]
    pub fn coordinator(&mut self, ctx: &mut Ctx, home: Partition) -> Option<BrokerId> {
        let known = self.known_coordinator(home);
        if known.is_none() {
            self.find_coordinator(ctx, home);
        }
        known
    }

    #[cold]
    fn find_coordinator(&mut self, ctx: &mut Ctx, home: Partition) {
        if ctx.reached(self.next_lookup, Timer::Backoff)
            && !self.awaits(Api::FindCoordinator)
            && let Some(broker) = self.least_loaded(ctx)
        {
            self.call(ctx, broker, Request::FindCoordinator(home));
        }
    }

    #[inline]
    pub fn known_coordinator(&self, home: Partition) -> Option<BrokerId> {
        self.coordinators.iter().find(|known| known.0 == home).map(|known| known.1)
    }

    pub fn forget_coordinator(&mut self, ctx: &mut Ctx, broker: BrokerId) {
        self.coordinators.retain(|known| known.1 != broker);
        self.next_lookup = self.backoff(ctx, 0);
    }

    /// Deals with metadata and look-ups. It passes on the rest, and a look-up that found nobody.
    #[inline]
    pub fn hear(&mut self, ctx: &mut Ctx, broker: BrokerId, conn: ConnId, reply: Reply) -> Heard {
        match self.channels[broker.index()].hear(ctx, conn, reply) {
            Heard::Response(_, Response::Image(image)) => self.update(ctx, broker, &image),
            Heard::Response(_, Response::Coordinator(home, Some(found))) => {
                self.coordinators.push((home, found))
            }
            failed @ Heard::Response(_, Response::Coordinator(_, None)) => {
                ctx.note_error(ErrorCode::CoordinatorNotAvailable);
                self.next_lookup = self.backoff(ctx, u32::MAX);
                return failed;
            }
            Heard::Lost { calls, timed_out } => {
                // Any disconnect fails a refresh that is due, so the next one waits.
                let was_due = self.expires.max(self.next_refresh) <= ctx.now;
                if was_due && !self.awaits(Api::Metadata) {
                    self.next_refresh = self.backoff(ctx, self.fruitless);
                    self.fruitless = self.fruitless.saturating_add(1);
                }
                self.refresh();
                return Heard::Lost { calls, timed_out };
            }
            other => return other,
        }
        Heard::Nothing
    }

    #[cold]
    fn update(&mut self, ctx: &mut Ctx, from: BrokerId, image: &Image) {
        let was_asked_for = self.expires == Instant::ZERO;
        let mut age = self.settings.span(Setting::MetadataMaxAgeMs);
        if self.refreshes_on_timer_only() {
            age = ctx.rng.within(age);
        }
        self.expires = ctx.after(age);
        for (known, &count) in self.partition_counts.iter_mut().zip(&image.partition_counts) {
            *known = count.max(*known);
        }
        let mut learned = false;
        for &topic in &*self.topics.clone() {
            if self.partition_counts[topic.index()] == 0 {
                ctx.note_error(ErrorCode::UnknownTopicOrPartition);
                self.refresh();
            }
            for partition in image.partitions_of(topic) {
                let Some(state) = image.partitions.get(partition) else { continue };
                if state.leader.is_none() {
                    ctx.note_error(ErrorCode::LeaderNotAvailable);
                }
                if self.leaders.get(partition).is_none_or(|known| known.1 < state.leader_epoch) {
                    self.leaders.insert(partition, (state.leader, state.leader_epoch));
                    learned = true;
                }
            }
        }
        self.fruitless =
            if learned || !was_asked_for { 0 } else { self.fruitless.saturating_add(1) };
        self.next_refresh = self.backoff(ctx, self.fruitless);
        // The bootstrap connection serves once, even if it happens to lead to the right broker.
        if self.live.is_none() && self.channels[from.index()].in_flight() == 0 {
            self.channels[from.index()].close(ctx);
        }
        self.live = Some(image.brokers_where(|broker| !broker.fenced));
    }
}
