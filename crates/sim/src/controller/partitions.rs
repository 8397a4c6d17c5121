//! Every occasion on which the controller creates or changes a partition.

use std::rc::Rc;

use highwater_history::{Election, Fact};
use highwater_scenario::{BrokerId, Config, Partition, Setting, TopicId};

use super::Controller;
use super::election::Ballot;
use crate::protocol::{
    AlterPartitionReply, BrokerEpoch, BrokerSet, IsrProposal, PartitionState, Registration,
};
use crate::runtime::Ctx;

impl Controller {
    /// Creates the topic's partitions up to `to`, each with its active replicas in sync.
    pub(super) fn grow_topic(&mut self, ctx: &mut Ctx, topic: TopicId, to: u16) {
        let (common, topics) = (ctx.common, self.topics.clone());
        let active = self.image.brokers_where(Registration::is_active);
        let from = self.image.partition_counts[topic.index()];
        let Some(assignment) = topics[topic.index()].assignment.get(from.into()..to.into()) else {
            return;
        };
        // KRaft places replicas on fenced brokers too; ZooKeeper knows only the live ones.
        let needed = assignment.first().filter(|_| common.rules().zookeeper).map_or(1, Vec::len);
        if assignment.is_empty() || active.len() < needed as u64 {
            return;
        }
        self.edit().partition_counts[topic.index()] = to;
        for (index, planned) in (from..).zip(assignment) {
            let partition = Partition { topic, index };
            // The rest of an internal topic never holds a record, so it is left out.
            let in_use = !common.is_internal(topic)
                || common
                    .group_homes()
                    .chain(common.transaction_homes())
                    .any(|home| home == partition);
            if in_use {
                let replicas = place(planned, active);
                let mut state =
                    PartitionState { replicas, isr: replicas & active, ..Default::default() };
                // The planned ones first, then any stand-ins.
                let stand_ins = replicas - planned.iter().copied().collect();
                let kept = planned.iter().copied().filter(|&broker| replicas.contains(broker));
                let assignment: Rc<[_]> = kept.chain(stand_ins.iter()).collect();
                Rc::make_mut(&mut self.edit().assignments).insert(partition, assignment.clone());
                state.leader = assignment.iter().copied().find(|&broker| active.contains(broker));
                if state.leader.is_none() {
                    // Its brokers are all down, so it waits for the first.
                    state.isr = BrokerSet::only(assignment[0]);
                    state.last_known_leader = Some(assignment[0]);
                }
                self.write(ctx, partition, state, None);
            }
        }
    }

    /// Takes the broker out of every ISR, and elects in its place.
    pub(super) fn remove_from_isrs(&mut self, ctx: &mut Ctx, broker: BrokerId, distrust: bool) {
        let gone = BrokerSet::only(broker);
        for partition in self.all_partitions() {
            let state = self.image.partitions[partition];
            if state.isr.contains(broker) || (distrust && state.elr.contains(broker)) {
                self.vote(ctx, partition, &|ballot| {
                    ballot.isr = ballot.isr - gone;
                    ballot.distrusted = if distrust { gone } else { BrokerSet::EMPTY };
                });
            }
        }
    }

    pub(super) fn elect_leaderless(&mut self, ctx: &mut Ctx) {
        for partition in self.all_partitions() {
            if self.image.leader(partition).is_none() {
                self.vote(ctx, partition, &|_| {});
            }
        }
    }

    pub(super) fn elect_by_hand(&mut self, ctx: &mut Ctx, topic: TopicId, unclean: bool) {
        for partition in self.all_partitions().into_iter().filter(|p| p.topic == topic) {
            self.vote(ctx, partition, &|ballot| {
                ballot.unclean = unclean;
                ballot.preferred = !unclean;
            });
        }
    }

    /// `auto.leader.rebalance.enable`: leadership goes back to each first replica.
    pub(super) fn balance_leaders(&mut self, ctx: &mut Ctx) {
        let (common, settings) = (ctx.common, self.image.config.cluster().clone());
        if !settings.flag(Setting::AutoLeaderRebalanceEnable) {
            return;
        }
        // KRaft has no threshold.
        let tolerated = match common.rules().zookeeper {
            true => settings.number(Setting::LeaderImbalancePerBrokerPercentage),
            false => 0,
        };
        for broker in common.broker_ids() {
            let mut own = self.all_partitions();
            own.retain(|&partition| self.image.assignment(partition)[0] == broker);
            let total = own.len() as u64;
            own.retain(|&partition| self.image.leader(partition) != Some(broker));
            if own.len() as u64 * 100 > total.saturating_mul(tolerated) {
                for partition in own {
                    self.vote(ctx, partition, &|ballot| {
                        ballot.unclean = false;
                        ballot.preferred = true;
                    });
                }
            }
        }
    }

    pub(super) fn alter_partition(
        &mut self,
        ctx: &mut Ctx,
        leader: BrokerId,
        epoch: BrokerEpoch,
        proposal: IsrProposal,
    ) -> AlterPartitionReply {
        let brokers = &self.image.brokers;
        let state = self.image.partitions[proposal.partition];
        if brokers[leader.index()].epoch != epoch
            || state.leader != Some(leader)
            || state.leader_epoch != proposal.leader_epoch
            || state.partition_epoch != proposal.partition_epoch
        {
            return AlterPartitionReply::Stale;
        }
        let inactive = proposal.isr - self.image.brokers_where(Registration::is_active);
        let restarted =
            proposal.adding.is_some_and(|(id, epoch)| brokers[id.index()].epoch != epoch);
        if !ctx.common.rules().zookeeper && (restarted || !inactive.is_empty()) {
            return AlterPartitionReply::Ineligible;
        }
        self.vote(ctx, proposal.partition, &|ballot| ballot.isr = proposal.isr);
        AlterPartitionReply::Accepted(self.image.partitions[proposal.partition])
    }

    pub(super) fn reconfigure(&mut self, ctx: &mut Ctx, config: Rc<Config>) {
        let old = std::mem::replace(&mut self.edit().config, config.clone());
        for partition in self.all_partitions() {
            let min_isr =
                |config: &Config| config.topic(partition.topic).number(Setting::MinInsyncReplicas);
            let mut state = self.image.partitions[partition];
            // Eligibility was earned under the old minimum.
            if min_isr(&old) != min_isr(&config) && !state.elr.is_empty() {
                state.elr = BrokerSet::EMPTY;
                state.partition_epoch += 1;
                self.write(ctx, partition, state, None);
            }
        }
        // KRaft waits for its timer to act on a newly allowed unclean election.
        if ctx.common.rules().zookeeper {
            self.elect_leaderless(ctx);
        }
    }

    /// Decides the partition anew, on the usual ballot as `amend` changes it.
    pub(super) fn vote(
        &mut self,
        ctx: &mut Ctx,
        partition: Partition,
        amend: &dyn Fn(&mut Ballot),
    ) {
        let (common, old) = (ctx.common, self.image.partitions[partition]);
        let settings = self.image.config.topic(partition.topic);
        let mut ballot = Ballot {
            rules: common.rules(),
            replicas: self.image.assignment(partition),
            active: self.image.brokers_where(Registration::is_active),
            min_isr: self.image.min_isr(common.rules(), partition, None),
            isr: old.isr,
            distrusted: BrokerSet::EMPTY,
            unclean: common.rules().honours_unclean_setting
                && settings.flag(Setting::UncleanLeaderElectionEnable),
            preferred: false,
        };
        amend(&mut ballot);
        let leavers = self.finish_move(ctx, partition, ballot.isr);
        if let Some(leavers) = leavers {
            ballot.replicas = self.image.assignment(partition);
            // Kafka keeps the old minimum for this change, and can make leavers eligible to lead.
            ballot.isr = ballot.isr - leavers;
        }
        let (mut new, mut election) = ballot.decide(self.image.partitions[partition]);
        if let Some(leavers) = leavers {
            new.partition_epoch = old.partition_epoch + 1;
            if !leavers.is_empty() {
                new.leader_epoch.0 = old.leader_epoch.0 + 1;
            }
            if old.leader.is_some_and(|it| (leavers & ballot.active).contains(it)) {
                election = election.and(Some(Election::Reassigned));
            }
        }
        if new != old {
            self.write(ctx, partition, new, election);
        }
    }

    pub(super) fn write(
        &mut self,
        ctx: &mut Ctx,
        partition: Partition,
        state: PartitionState,
        election: Option<Election>,
    ) {
        self.edit().partitions.insert(partition, state);
        ctx.note(Fact::PartitionChanged {
            partition,
            state: Box::new(state.leadership()),
            election,
        });
    }
}

/// While there are enough live brokers, the next of them stands in for each planned one that is down.
fn place(planned: &[BrokerId], active: BrokerSet) -> BrokerSet {
    let mut replicas: BrokerSet = planned.iter().copied().collect();
    if active.len() >= replicas.len() {
        for down in (replicas - active).iter() {
            let spare = active - replicas;
            let stand_in = spare.iter().find(|&broker| broker > down).or(spare.iter().next());
            replicas = (replicas - BrokerSet::only(down)) | stand_in.into_iter().collect();
        }
    }
    replicas
}
