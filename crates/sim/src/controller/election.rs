//! Who leads a partition after a change, and what becomes of its ISR and eligible leader
//! replicas. The controller never sees a log, so no choice here depends on one's length.

use highwater_history::Election;
use highwater_scenario::{BrokerId, Rules};

use crate::protocol::{BrokerSet, PartitionState};

pub struct Ballot<'a> {
    pub rules: &'a Rules,
    /// In assignment order, which is the order of preference.
    pub replicas: Vec<BrokerId>,
    pub active: BrokerSet,
    pub min_isr: u64,
    /// The ISR that the change asks for.
    pub isr: BrokerSet,
    /// Back from an unclean stop, and so perhaps short of records that they once had.
    pub distrusted: BrokerSet,
    pub unclean: bool,
    /// Move leadership to the first replica if it can take it.
    pub preferred: bool,
}

impl Ballot<'_> {
    /// The partition's next state, and the ground on which its leader is new, if it is.
    pub fn decide(&self, old: PartitionState) -> (PartitionState, Option<Election>) {
        let mut new = PartitionState { isr: self.isr, elr: self.eligible(old), ..old };
        let winner = self.winner(&new);
        new.leader = winner.map(|(leader, _)| leader);
        match winner {
            Some((leader, Election::Eligible)) => {
                new.isr = BrokerSet::only(leader);
                new.elr = new.elr - new.isr;
            }
            Some((leader, Election::Unclean | Election::LastKnownLeader)) => {
                new.isr = BrokerSet::only(leader);
                new.elr = BrokerSet::EMPTY;
            }
            Some(_) => {}
            // The last member stays listed, and the partition waits for it.
            None if !self.rules.eligible_leader_replicas && new.isr.is_empty() => new.isr = old.isr,
            None => {}
        }
        if self.rules.eligible_leader_replicas {
            let last = old.leader.or(old.last_known_leader);
            new.last_known_leader = last.filter(|_| new.leader.is_none());
        }
        let is_new_leader = new.leader != old.leader;
        let shrank = !(old.isr - new.isr).is_empty();
        // Under ZooKeeper only the controller's own removals count, and those are of the inactive.
        let by_leader = self.rules.zookeeper && ((old.isr - new.isr) - self.active).is_empty();
        if is_new_leader || (shrank && self.rules.shrink_bumps_leader_epoch && !by_leader) {
            new.leader_epoch.0 += 1;
        }
        if new != old {
            new.partition_epoch += 1;
        }
        (new, winner.filter(|_| is_new_leader).map(|(_, election)| election))
    }

    /// Below min ISR the high watermark stands still, so whoever leaves the ISR from then on
    /// still has every committed record (KIP-966).
    fn eligible(&self, old: PartitionState) -> BrokerSet {
        if !self.rules.eligible_leader_replicas || self.isr.len() >= self.min_isr {
            return BrokerSet::EMPTY;
        }
        (old.elr | old.isr) - self.isr - self.distrusted
    }

    fn winner(&self, state: &PartitionState) -> Option<(BrokerId, Election)> {
        let first_of = |set: BrokerSet| {
            self.replicas.iter().copied().find(|&replica| (set & self.active).contains(replica))
        };
        let in_sync = first_of(state.isr);
        if self.preferred && in_sync == self.replicas.first().copied() {
            return in_sync.map(|leader| (leader, Election::Preferred));
        }
        let sitting = state.leader.filter(|&leader| (state.isr & self.active).contains(leader));
        if let Some(leader) = sitting.or(in_sync) {
            return Some((leader, Election::InSync));
        }
        if state.isr.is_empty() {
            if let Some(leader) = first_of(state.elr) {
                return Some((leader, Election::Eligible));
            }
            let last = state.last_known_leader.filter(|&leader| self.active.contains(leader));
            if let Some(leader) = last.filter(|_| state.elr.is_empty()) {
                return Some((leader, Election::LastKnownLeader));
            }
        }
        first_of(self.active).filter(|_| self.unclean).map(|leader| (leader, Election::Unclean))
    }
}
