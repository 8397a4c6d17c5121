//! The replicas that a broker hosts, in the roles that its own copy of the metadata gives them.

use std::rc::Rc;

use highwater_history::{ErrorCode, Fact, LeaderEpoch, Offset};
use highwater_scenario::{BrokerId, Partition, Setting, Settings, Span};

use super::disk::Disk;
use super::leader::Leader;
use super::log::Log;
use super::news::News;
use super::replica::{Replica, Role};
use super::validation::validate;
use crate::protocol::{
    AlterPartitionReply, Batch, BrokerEpoch, BrokerSet, Image, IsrProposal, LeaderHint,
    PartitionMap, PlacedBatch, Registration,
};
use crate::runtime::Ctx;

#[derive(Clone)]
pub struct Replicas {
    pub id: BrokerId,
    pub image: Rc<Image>,
    pub hosted: PartitionMap<Replica>,
    pub news: News,
    pub disk: Disk,
    /// Who may join an ISR, as far as this broker knows.
    eligible: BrokerSet,
    /// `replica.lag.time.max.ms`, which nearly every fetch needs.
    max_lag: Span,
}

impl Replicas {
    pub fn new(id: BrokerId, image: Rc<Image>) -> Self {
        let (hosted, news) = Default::default();
        let max_lag = image.config.broker(id).span(Setting::ReplicaLagTimeMaxMs);
        Self { id, image, hosted, news, disk: Disk::Sound, eligible: BrokerSet::EMPTY, max_lag }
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
        self.max_lag = self.settings().span(Setting::ReplicaLagTimeMaxMs);
        self.news.committed = true;
        self.news.concern_every_fetch();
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
        match self.hosted.get(partition) {
            Some(replica @ Replica { role: Role::Leader(leader), .. }) if leader.epoch == epoch => {
                Ok((replica, leader))
            }
            _ => Err(self.why_not_led_in(partition, epoch)),
        }
    }

    #[cold]
    fn why_not_led_in(&self, partition: Partition, epoch: LeaderEpoch) -> ErrorCode {
        match self.hosted.get(partition).and(self.image.partitions.get(partition)) {
            Some(state) if epoch < state.leader_epoch => ErrorCode::FencedLeaderEpoch,
            Some(state) if epoch > state.leader_epoch => ErrorCode::UnknownLeaderEpoch,
            _ => self.led(partition).err().unwrap_or(ErrorCode::NotLeaderOrFollower),
        }
    }

    #[cold]
    pub fn hint(&self, ctx: &Ctx, partition: Partition, error: ErrorCode) -> LeaderHint {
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
        if needs_min_isr && !leader.isr.has_at_least(replica.min_isr) {
            return Err(ErrorCode::NotEnoughReplicas);
        }
        let batch = validate(ctx, batch, &replica.settings)?;
        let expiry = self.settings().span(Setting::ProducerIdExpirationMs);
        if let Some(base) = replica.log.producers.check(&batch, ctx.now, expiry)? {
            for &record in batch.records() {
                ctx.note(Fact::Deduplicated { broker: self.id, partition, record });
            }
            // A follower that held it back may have lagged for too long by now.
            self.raise_high_watermark(ctx, partition);
            return Ok((base, base + batch.len()));
        }
        ctx.tally.store(ctx.common, partition, batch.footprint());
        let placed =
            PlacedBatch { base: replica.log.end(), epoch: leader.epoch, aborted: false, batch };
        let offsets = (placed.base, placed.end());
        let replica = &mut self.hosted[partition];
        replica.append(ctx, placed);
        replica.sync_if_due(ctx);
        self.news.appended = true;
        self.news.for_followers.add(partition);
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
        for replica in self.hosted.values_mut() {
            let Role::Leader(leader) = &mut replica.role else { continue };
            let isr = leader.isr - leader.laggards(replica.log.end(), ctx.now, self.max_lag);
            if isr != leader.isr {
                self.news.propose(replica.partition, leader, isr, None);
            }
        }
    }

    pub fn hear_verdict(
        &mut self,
        ctx: &mut Ctx,
        proposal: IsrProposal,
        verdict: AlterPartitionReply,
    ) {
        let Role::Leader(leader) = &mut self.hosted[proposal.partition].role else { return };
        if leader.partition_epoch == proposal.partition_epoch {
            match verdict {
                AlterPartitionReply::Accepted(state) => leader.confirm(&state),
                AlterPartitionReply::Ineligible => leader.proposed = None,
                AlterPartitionReply::Stale => {}
            }
            self.raise_high_watermark(ctx, proposal.partition);
        }
    }

    #[inline]
    fn raise_high_watermark(&mut self, ctx: &mut Ctx, partition: Partition) {
        let replica = &mut self.hosted[partition];
        let Role::Leader(leader) = &replica.role else { return };
        if ctx.common.rules().strict_min_isr && !leader.isr.has_at_least(replica.min_isr) {
            return;
        }
        let replicated = leader.replicated(replica.log.end(), self.eligible, ctx.now, self.max_lag);
        if replicated > replica.high_watermark {
            replica.high_watermark = replicated;
            replica.note_high_watermark(ctx);
            self.news.committed = true;
            self.news.for_consumers.add(partition);
        }
    }
}
