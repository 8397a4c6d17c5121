//! What every node may know without being told.
//!
//! It hides the plan, so that no node can read another's settings, the placement of replicas or
//! what the scenario will do next.

use highwater_history::RecordId;
use highwater_scenario::{BrokerId, GroupId, Partition, Plan, Rules, Span, TopicId};

use super::Rng;

#[derive(Clone, Copy)]
pub struct Common<'a> {
    pub(super) plan: &'a Plan,
}

impl<'a> Common<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        Self { plan }
    }

    /// How the cluster's release behaves.
    #[inline]
    pub fn rules(self) -> &'a Rules {
        &self.plan.rules
    }

    /// The bootstrap list.
    pub fn broker_ids(self) -> impl Iterator<Item = BrokerId> + use<> {
        self.plan.broker_ids()
    }

    pub fn broker_count(self) -> u16 {
        self.plan.brokers
    }

    /// The usual one-way delay of the network.
    pub fn latency(self) -> Span {
        self.plan.latency
    }

    /// How long the operating system keeps an unsynced write in its page cache.
    pub fn writeback(self) -> Span {
        self.plan.writeback
    }

    // Names travel as numbers. What follows stands for reading or hashing one.

    pub fn topic_count(self) -> usize {
        self.plan.topics.len()
    }

    #[inline]
    pub fn is_internal(self, topic: TopicId) -> bool {
        self.plan.topic(topic).kind.is_internal()
    }

    /// The partition of `__consumer_offsets` that a group's name hashes to.
    pub fn group_home(self, group: GroupId) -> Partition {
        self.plan.groups[group.index()].home
    }

    pub fn group_homes(self) -> impl ExactSizeIterator<Item = Partition> + use<'a> {
        self.plan.groups.iter().map(|group| group.home)
    }

    /// The partition of `__transaction_state` that a transactional id hashes to.
    pub fn transaction_home(self, id: u16) -> Partition {
        self.plan.transactional_ids[usize::from(id)].home
    }

    pub fn transaction_homes(self) -> impl ExactSizeIterator<Item = Partition> + use<'a> {
        self.plan.transactional_ids.iter().map(|id| id.home)
    }

    pub fn key_name(self, key: u32) -> String {
        self.plan.key_name(key)
    }

    #[inline]
    pub fn key_bytes(self, key: u32) -> u32 {
        self.plan.key_bytes(key)
    }

    pub fn is_tombstone(self, record: RecordId) -> bool {
        record.is_tombstone(self.plan)
    }

    /// Where a unique id sorts among others, as a UUID would.
    pub fn sort_key(self, id: u32) -> u32 {
        Rng::for_id(self.plan.seed, id).below(u32::MAX)
    }
}
