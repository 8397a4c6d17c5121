//! The controller: one logical node that stands for whichever voter of the quorum is active, or
//! for ZooKeeper and the controller that it elects. It alone writes the cluster's metadata.

mod election;
mod liveness;
mod partitions;
mod reassignment;
mod session;

use std::rc::Rc;

use highwater_scenario::{
    BrokerId, Config, Instant, Node, Outage, Partition, Plan, Setting, TopicId,
    plan::{Topic, TopicKind},
};

use crate::protocol::{Image, MetadataOffset, PartitionMap, Registration, Request, Response};
use crate::runtime::{ConnId, Ctx, Input, Timer, Work};
use session::Session;

/// What an administrator asks for.
#[derive(Clone)]
pub enum Admin {
    Reconfigure(Rc<Config>),
    AddPartitions { topic: TopicId, to: u16 },
    Elect { topic: TopicId, unclean: bool },
    Reassign { topic: TopicId, assignment: Rc<[Vec<BrokerId>]> },
}

#[derive(Clone)]
pub struct Controller {
    /// The metadata log is replicated, so it survives whatever happens to this node.
    image: Rc<Image>,
    /// By topic: the placement that it gives, or is asked for, when it creates partitions.
    topics: Rc<[Topic]>,
    /// When its process has started and won the quorum's election.
    ready_at: Instant,
    /// By broker.
    sessions: Vec<Session>,
    /// By broker: a fetch of the metadata log that waits for news, and what it has seen.
    followers: Vec<Option<(ConnId, Option<MetadataOffset>)>>,
}

impl Controller {
    pub fn new(plan: &Plan) -> Self {
        let brokers = usize::from(plan.brokers);
        let image = Image {
            version: MetadataOffset(0),
            config: plan.config.clone(),
            brokers: vec![Registration::default(); brokers],
            partitions: PartitionMap::default(),
            assignments: Rc::default(),
            partition_counts: vec![0; plan.topics.len()],
        };
        Self {
            image: Rc::new(image),
            topics: plan.topics[..].into(),
            ready_at: Instant::ZERO,
            sessions: Vec::new(),
            followers: Vec::new(),
        }
    }

    pub fn image(&self) -> &Rc<Image> {
        &self.image
    }

    /// Time zero: every topic exists but those left to auto-creation.
    pub fn found_cluster(&mut self, ctx: &mut Ctx) {
        for (topic, planned) in (0..).map(TopicId).zip(&*self.topics.clone()) {
            if planned.kind != TopicKind::AutoCreated {
                self.grow_topic(ctx, topic, planned.partitions);
            }
        }
        self.take_over(ctx, ctx.now);
    }

    pub fn boot(&mut self, ctx: &mut Ctx) {
        self.take_over(ctx, ctx.done(Work::ControllerStart));
    }

    /// Its checks of sessions count from now, so it fences a dead broker after just one session.
    pub fn win_election(&mut self, ctx: &mut Ctx) {
        self.take_over(ctx, ctx.now);
        ctx.wake_at(ctx.now, Timer::Session);
    }

    pub fn is_listening(&self, now: Instant) -> bool {
        self.ready_at <= now
    }

    /// A controller that takes over gives every broker a whole session.
    fn take_over(&mut self, ctx: &mut Ctx, ready_at: Instant) {
        self.ready_at = ready_at;
        self.sessions = vec![Session::new(self.ready_at); self.image.brokers.len()];
        self.followers = vec![None; self.image.brokers.len()];
        self.begin_watching_sessions(ctx);
        self.wake_after(
            ctx,
            Setting::LeaderImbalanceCheckIntervalSeconds,
            Timer::PreferredElection,
        );
        self.wake_after(ctx, Setting::UncleanLeaderElectionIntervalMs, Timer::UncleanElection);
    }

    pub fn handle(&mut self, ctx: &mut Ctx, input: Input) {
        match input {
            Input::Request { conn, from: Node::Broker(broker), request } => {
                self.serve(ctx, conn, broker, request);
            }
            Input::Timer(timer) => self.wake(ctx, timer),
            Input::Stop => ctx.exit = Some(Outage::Stop),
            Input::Request { .. } | Input::Reply { .. } => {}
        }
        self.publish(ctx);
    }

    pub fn administer(&mut self, ctx: &mut Ctx, admin: Admin) {
        match admin {
            Admin::Reconfigure(config) => self.reconfigure(ctx, config),
            Admin::AddPartitions { topic, to }
                if self.image.partition_counts[topic.index()] > 0 =>
            {
                self.grow_topic(ctx, topic, to);
            }
            Admin::AddPartitions { .. } => {}
            Admin::Elect { topic, unclean } => self.elect_by_hand(ctx, topic, unclean),
            Admin::Reassign { topic, assignment } => self.reassign(ctx, topic, &assignment),
        }
        self.publish(ctx);
    }

    fn serve(&mut self, ctx: &mut Ctx, conn: ConnId, broker: BrokerId, request: Request) {
        let response = match request {
            Request::Register { incarnation, clean_epoch } => {
                Response::Registered(self.register(ctx, broker, incarnation, clean_epoch))
            }
            Request::BrokerHeartbeat { epoch, seen, stopping } => {
                Response::BrokerHeartbeat(self.heartbeat(ctx, broker, epoch, seen, stopping))
            }
            Request::FetchImage { seen } => {
                if let Some((old, _)) = self.followers[broker.index()].replace((conn, seen)) {
                    ctx.wire.drop_client(old);
                }
                return;
            }
            Request::AlterPartition { epoch, proposals } => {
                let judge =
                    |proposal| (proposal, self.alter_partition(ctx, broker, epoch, proposal));
                Response::Altered(proposals.into_iter().map(judge).collect())
            }
            Request::CreateTopics(topics) => {
                for topic in topics {
                    self.grow_topic(ctx, topic, self.topics[topic.index()].partitions);
                }
                Response::Done
            }
            _ => return,
        };
        ctx.respond(conn, response);
    }

    fn wake(&mut self, ctx: &mut Ctx, timer: Timer) {
        match timer {
            Timer::Session => self.expire_sessions(ctx),
            Timer::Failover => self.finish_failovers(ctx),
            Timer::PreferredElection => {
                self.balance_leaders(ctx);
                self.wake_after(ctx, Setting::LeaderImbalanceCheckIntervalSeconds, timer);
            }
            Timer::UncleanElection if !ctx.common.rules().zookeeper => {
                self.elect_leaderless(ctx);
                self.wake_after(ctx, Setting::UncleanLeaderElectionIntervalMs, timer);
            }
            _ => {}
        }
    }

    fn wake_after(&self, ctx: &mut Ctx, period: Setting, timer: Timer) {
        ctx.wake_after(self.image.config.cluster().span(period), timer);
    }

    /// Appends to the metadata log.
    fn edit(&mut self) -> &mut Image {
        let image = Rc::make_mut(&mut self.image);
        image.version.0 += 1;
        image
    }

    fn publish(&mut self, ctx: &mut Ctx) {
        let version = Some(self.image.version);
        for follower in &mut self.followers {
            if let Some((conn, _)) = follower.take_if(|(_, seen)| *seen < version) {
                ctx.respond(conn, Response::Image(self.image.clone()));
            }
        }
    }

    fn all_partitions(&self) -> Vec<Partition> {
        self.image.partitions.iter().map(|(partition, _)| partition).collect()
    }
}
