//! The replicas that a broker hosts, in the roles that its own copy of the metadata gives them.

use std::rc::Rc;

use highwater_history::{ErrorCode, Fact, LeaderEpoch, Offset, Truncation};
use highwater_scenario::{BrokerId, Instant, Partition, Setting, Settings};

use super::leader::Leader;
use super::log::Log;
use super::produce;
use super::storage::Disk;
use crate::protocol::{
    Batch, BrokerEpoch, BrokerSet, Hint, Image, PartitionMap, PartitionState, Placed, Proposal,
    Registration, Verdict,
};
use crate::runtime::tally::STORED_BYTES;
use crate::runtime::{Ctx, Work};

#[derive(Clone)]
pub struct Replica {
    pub broker: BrokerId,
    pub partition: Partition,
    pub log: Log,
    pub high_watermark: Offset,
    /// What a restart takes for the high watermark.
    pub checkpoint: Offset,
    pub role: Role,
    pub settings: Rc<Settings>,
    pub min_isr: u64,
}

#[derive(Clone)]
pub enum Role {
    Offline,
    Leader(Leader),
    /// It leaves the partition out of its fetches until `resume`.
    Follower {
        leader: BrokerId,
        epoch: LeaderEpoch,
        resume: Instant,
    },
}

/// What has changed since the broker last looked at those who wait.
#[derive(Clone, Default)]
pub struct News {
    pub appended: bool,
    /// A high watermark or a role.
    pub committed: bool,
    /// Those in which a parked fetch may now be answered.
    pub topics: Topics,
    pub proposals: Vec<Proposal>,
}

/// A set of topics in one word. Those 64 apart share a bit, so it may hold too many, never too few.
#[derive(Clone, Copy, Default)]
pub struct Topics(u64);

impl Topics {
    pub const ALL: Self = Self(u64::MAX);

    #[inline]
    pub fn add(&mut self, partition: Partition) {
        self.0 |= 1 << (partition.topic.0 % 64);
    }

    #[inline]
    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

#[derive(Clone)]
pub struct Replicas {
    pub id: BrokerId,
    pub image: Rc<Image>,
    pub hosted: PartitionMap<Replica>,
    pub news: News,
    pub disk: Disk,
    /// Who may join an ISR, as far as this broker knows.
    eligible: BrokerSet,
}

impl Replica {
    #[inline]
    pub fn leader(&self) -> Option<&Leader> {
        match &self.role {
            Role::Leader(leader) => Some(leader),
            _ => None,
        }
    }

    pub fn last_stable(&self) -> Offset {
        self.log.producers.last_stable(self.high_watermark).max(self.log.start())
    }

    #[inline]
    pub fn append(&mut self, ctx: &mut Ctx, placed: Placed) {
        let (broker, partition, epoch) = (self.broker, self.partition, placed.epoch);
        for index in 0..placed.batch.len() {
            let (offset, entry) = (placed.base + index, placed.batch.entry(index));
            ctx.note(Fact::Appended { broker, partition, offset, epoch, entry });
            if placed.batch.is_gap(index) {
                ctx.note(Fact::Compacted { broker, partition, offset });
            }
        }
        ctx.tally.store(ctx.common, partition, STORED_BYTES);
        self.log.append(placed, ctx.now, &self.settings);
    }

    /// `flush.messages`: the thread that appended waits for the disk before it goes on.
    #[inline]
    pub fn sync_if_due(&mut self, ctx: &mut Ctx) {
        if self.log.unsynced() >= self.settings.number(Setting::FlushMessages) {
            self.log.sync(ctx.now);
            ctx.spend(Work::Sync);
        }
    }

    pub fn truncate(&mut self, ctx: &mut Ctx, to: Offset, why: Truncation) {
        if to < self.log.end() {
            self.log.truncate(to);
            let (broker, partition, to) = (self.broker, self.partition, self.log.end());
            self.high_watermark = self.high_watermark.min(to);
            self.checkpoint = self.checkpoint.min(to);
            ctx.note(Fact::Truncated { broker, partition, to, why });
        }
    }

    /// Tells of a log start that has moved on from `old`.
    pub fn note_start(&mut self, ctx: &mut Ctx, old: Offset) {
        let (broker, partition, to) = (self.broker, self.partition, self.log.start());
        if to > old {
            self.high_watermark = self.high_watermark.max(to);
            ctx.note(Fact::LogStartMoved { broker, partition, to });
        }
    }

    /// For a replica that has been moved away. It stays in the table, offline and empty.
    fn delete(&mut self, ctx: &mut Ctx) {
        if self.leader().is_some() {
            ctx.note(Fact::Resigned { broker: self.broker, partition: self.partition });
        }
        self.role = Role::Offline;
        self.erase(ctx, Truncation::Reassigned);
    }

    pub fn erase(&mut self, ctx: &mut Ctx, why: Truncation) {
        self.truncate(ctx, Offset(0), why);
        self.log = Log::starting_at(Offset(0), ctx.now);
    }

    fn note_high_watermark(&self, ctx: &mut Ctx) {
        let (broker, partition, offset) = (self.broker, self.partition, self.high_watermark);
        ctx.note(Fact::HighWatermark { broker, partition, offset });
    }

    /// A new leader keeps its whole log and its own, trailing, high watermark.
    fn take_role(&mut self, ctx: &mut Ctx, state: &PartitionState, stopping: bool) {
        let (broker, partition, epoch) = (self.broker, self.partition, state.leader_epoch);
        let role = match (state.leader, &mut self.role) {
            (Some(id), Role::Leader(leader)) if id == broker && leader.epoch == epoch => {
                return leader.confirm(state);
            }
            (Some(id), _) if id == broker => {
                ctx.note(Fact::BecameLeader { broker, partition, epoch });
                self.note_high_watermark(ctx);
                self.role = Role::Leader(Leader::new(broker, state, self.log.end(), ctx.now));
                return;
            }
            (None, _) => Role::Offline,
            _ if stopping && !state.isr.contains(broker) => Role::Offline,
            (_, Role::Follower { epoch: followed, .. }) if *followed == epoch => return,
            (Some(leader), _) => Role::Follower { leader, epoch, resume: ctx.now },
        };
        if self.leader().is_some() {
            ctx.note(Fact::Resigned { broker, partition });
        }
        self.role = role;
    }
}

impl Replicas {
    pub fn new(id: BrokerId, image: Rc<Image>) -> Self {
        let (hosted, news) = Default::default();
        Self { id, image, hosted, news, disk: Disk::Sound, eligible: BrokerSet::EMPTY }
    }

    #[inline]
    pub fn settings(&self) -> &Settings {
        self.image.config.broker(self.id)
    }

    pub fn broker_epoch(&self) -> BrokerEpoch {
        self.image.brokers[self.id.index()].epoch
    }

    pub fn apply(&mut self, ctx: &mut Ctx, image: Rc<Image>) {
        let (common, broker) = (ctx.common, self.id);
        // ZooKeeper's leaders make no test of liveness.
        self.eligible = image.brokers_where(if common.rules().zookeeper {
            |_| true
        } else {
            Registration::is_active
        });
        self.image = image.clone();
        (self.news.committed, self.news.topics) = (true, Topics::ALL);
        let stopping = image.brokers[broker.index()].shutting_down;
        for (partition, state) in image.partitions.iter() {
            if !state.replicas.contains(broker) {
                self.hosted.get_mut(partition).into_iter().for_each(|moved| moved.delete(ctx));
                continue;
            }
            let settings = image.config.replica(partition.topic, broker).clone();
            let min_isr = image.min_isr(common.rules(), partition, Some(broker));
            if let Some(replica) = self.hosted.get_mut(partition) {
                (replica.settings, replica.min_isr) = (settings, min_isr);
            } else {
                let (log, zero) = (Log::starting_at(Offset(0), ctx.now), Offset(0));
                let replica = Replica {
                    broker,
                    partition,
                    log,
                    high_watermark: zero,
                    checkpoint: zero,
                    role: Role::Offline,
                    settings,
                    min_isr,
                };
                self.hosted.insert(partition, replica);
            }
            self.hosted[partition].take_role(ctx, state, stopping);
            self.raise_high_watermark(ctx, partition);
        }
    }

    /// The replica, if this broker believes that it leads.
    #[inline]
    pub fn led(&self, partition: Partition) -> Result<(&Replica, &Leader), ErrorCode> {
        match self.hosted.get(partition) {
            Some(replica @ Replica { role: Role::Leader(leader), .. }) => Ok((replica, leader)),
            None if self.image.partitions.get(partition).is_none() => {
                Err(ErrorCode::UnknownTopicOrPartition)
            }
            _ => Err(ErrorCode::NotLeaderOrFollower),
        }
    }

    /// As `led`, for a request that names the leader epoch it expects.
    #[inline]
    pub fn led_in(
        &self,
        partition: Partition,
        epoch: LeaderEpoch,
    ) -> Result<(&Replica, &Leader), ErrorCode> {
        match self.led(partition) {
            Ok(found) if found.1.epoch == epoch => Ok(found),
            found => {
                Err(match self.hosted.get(partition).and(self.image.partitions.get(partition)) {
                    Some(state) if epoch < state.leader_epoch => ErrorCode::FencedLeaderEpoch,
                    Some(state) if epoch > state.leader_epoch => ErrorCode::UnknownLeaderEpoch,
                    _ => found.err().unwrap_or(ErrorCode::NotLeaderOrFollower),
                })
            }
        }
    }

    pub fn hint(&self, ctx: &Ctx, partition: Partition, error: ErrorCode) -> Hint {
        let moved = matches!(error, ErrorCode::NotLeaderOrFollower | ErrorCode::FencedLeaderEpoch);
        let state = self
            .image
            .partitions
            .get(partition)
            .filter(|_| moved && ctx.common.rules().leader_hints)?;
        Some((state.leader?, state.leader_epoch))
    }

    /// Appends as leader, and returns the batch's offsets. A retry gets those of the first copy.
    pub fn append(
        &mut self,
        ctx: &mut Ctx,
        partition: Partition,
        batch: Rc<Batch>,
        needs_min_isr: bool,
    ) -> Result<(Offset, Offset), ErrorCode> {
        if self.disk != Disk::Sound && self.led(partition).is_ok() {
            self.disk.write(ctx);
            return Err(ErrorCode::NotLeaderOrFollower);
        }
        let (replica, leader) = self.led(partition)?;
        if needs_min_isr && leader.isr.len() < replica.min_isr {
            return Err(ErrorCode::NotEnoughReplicas);
        }
        let batch = produce::validate(ctx, batch, &replica.settings)?;
        let expiry = self.settings().span(Setting::ProducerIdExpirationMs);
        if let Some(base) = replica.log.producers.check(&batch, ctx.now, expiry)? {
            for &record in batch.records() {
                ctx.note(Fact::Deduplicated { broker: self.id, partition, record });
            }
            return Ok((base, base + batch.len()));
        }
        ctx.tally.store(ctx.common, partition, batch.footprint());
        let placed = Placed { base: replica.log.end(), epoch: leader.epoch, aborted: false, batch };
        let offsets = (placed.base, placed.end());
        self.hosted[partition].append(ctx, placed);
        self.hosted[partition].sync_if_due(ctx);
        self.news.appended = true;
        self.news.topics.add(partition);
        self.raise_high_watermark(ctx, partition);
        Ok(offsets)
    }

    /// Counts a follower's fetch, which may let it into the ISR or raise the high watermark.
    #[inline]
    pub fn record_fetch(
        &mut self,
        ctx: &mut Ctx,
        partition: Partition,
        follower: (BrokerId, BrokerEpoch),
        offset: Offset,
    ) {
        let (id, broker_epoch) = follower;
        let replica = &mut self.hosted[partition];
        let Role::Leader(leader) = &mut replica.role else { return };
        let moved = leader.record_fetch(id, offset, replica.log.end(), ctx.now);
        let joins = !leader.isr.contains(id)
            && offset >= replica.high_watermark.max(leader.epoch_start)
            && self.eligible.contains(id)
            && leader.knows(id)
            && (ctx.common.rules().zookeeper
                || self.image.brokers[id.index()].epoch == broker_epoch);
        if joins {
            let isr = leader.isr | BrokerSet::only(id);
            self.news.propose(partition, leader, isr, Some(follower));
        }
        if moved {
            self.raise_high_watermark(ctx, partition);
        }
    }

    pub fn shrink_isrs(&mut self, ctx: &Ctx) {
        let max_lag = self.settings().span(Setting::ReplicaLagTimeMaxMs);
        for replica in self.hosted.values_mut() {
            let Role::Leader(leader) = &mut replica.role else { continue };
            let isr = leader.isr - leader.laggards(replica.log.end(), ctx.now, max_lag);
            if isr != leader.isr {
                self.news.propose(replica.partition, leader, isr, None);
            }
        }
    }

    pub fn hear_verdict(&mut self, ctx: &mut Ctx, proposal: Proposal, verdict: Verdict) {
        let Role::Leader(leader) = &mut self.hosted[proposal.partition].role else { return };
        if leader.partition_epoch == proposal.partition_epoch {
            match verdict {
                Verdict::Accepted(state) => leader.confirm(&state),
                Verdict::Ineligible => leader.proposed = None,
                Verdict::Stale => {}
            }
            self.raise_high_watermark(ctx, proposal.partition);
        }
    }

    #[inline]
    fn raise_high_watermark(&mut self, ctx: &mut Ctx, partition: Partition) {
        let max_lag = self.settings().span(Setting::ReplicaLagTimeMaxMs);
        let replica = &mut self.hosted[partition];
        let Role::Leader(leader) = &replica.role else { return };
        if ctx.common.rules().strict_min_isr && leader.isr.len() < replica.min_isr {
            return;
        }
        let replicated = leader.replicated(replica.log.end(), self.eligible, ctx.now, max_lag);
        if replicated > replica.high_watermark {
            replica.high_watermark = replicated;
            replica.note_high_watermark(ctx);
            self.news.committed = true;
            self.news.topics.add(partition);
        }
    }
}

impl News {
    fn propose(
        &mut self,
        partition: Partition,
        leader: &mut Leader,
        isr: BrokerSet,
        adding: Option<(BrokerId, BrokerEpoch)>,
    ) {
        if leader.proposed.is_none() {
            leader.proposed = Some(isr);
            let (leader_epoch, partition_epoch) = (leader.epoch, leader.partition_epoch);
            self.proposals.push(Proposal { partition, leader_epoch, partition_epoch, isr, adding });
        }
    }
}
