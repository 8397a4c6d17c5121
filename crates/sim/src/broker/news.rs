//! What has changed in a broker's replicas since it last looked at those who wait.

use highwater_scenario::{BrokerId, Partition};

use super::leader::Leader;
use crate::protocol::{BrokerEpoch, BrokerSet, IsrProposal};

#[derive(Clone, Default)]
pub struct News {
    pub appended: bool,
    /// A high watermark or a role.
    pub committed: bool,
    /// The topics in which a follower's parked fetch may now be answered.
    pub for_followers: TopicSet,
    /// Likewise a consumer's.
    pub for_consumers: TopicSet,
    pub proposals: Vec<IsrProposal>,
}

impl News {
    pub fn concern_every_fetch(&mut self) {
        (self.for_followers, self.for_consumers) = (TopicSet::ALL, TopicSet::ALL);
    }

    pub fn propose(
        &mut self,
        partition: Partition,
        leader: &mut Leader,
        isr: BrokerSet,
        adding: Option<(BrokerId, BrokerEpoch)>,
    ) {
        if leader.proposed.is_none() {
            leader.proposed = Some(isr);
            let (leader_epoch, partition_epoch) = (leader.epoch, leader.partition_epoch);
            self.proposals.push(IsrProposal {
                partition,
                leader_epoch,
                partition_epoch,
                isr,
                adding,
            });
        }
    }
}

/// A set of topics in one word. Those 64 apart share a bit, so it may hold too many, never too few.
#[derive(Clone, Copy, Default)]
pub struct TopicSet(u64);

impl TopicSet {
    const ALL: Self = Self(u64::MAX);

    #[inline]
    pub fn add(&mut self, partition: Partition) {
        self.0 |= 1 << (partition.topic.0 % 64);
    }

    #[inline]
    pub fn add_all(&mut self, other: Self) {
        self.0 |= other.0;
    }

    #[inline]
    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}
