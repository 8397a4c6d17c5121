//! One replica on one broker: its log, its high watermark and its role.

use std::rc::Rc;

use highwater_history::{Fact, LeaderEpoch, Offset, Truncation};
use highwater_scenario::{BrokerId, Instant, Partition, Setting, Settings};

use super::leader::Leader;
use super::log::Log;
use crate::protocol::{PartitionState, PlacedBatch};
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
    pub fn append(&mut self, ctx: &mut Ctx, placed: PlacedBatch) {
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
    pub fn delete(&mut self, ctx: &mut Ctx) {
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

    pub fn note_high_watermark(&self, ctx: &mut Ctx) {
        let (broker, partition, offset) = (self.broker, self.partition, self.high_watermark);
        ctx.note(Fact::HighWatermark { broker, partition, offset });
    }

    /// A new leader keeps its whole log and its own, trailing, high watermark.
    pub fn take_role(&mut self, ctx: &mut Ctx, state: &PartitionState, stopping: bool) {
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
