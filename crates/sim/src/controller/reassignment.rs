//! Moving a partition's replicas. The newcomers are added first and fetch like any follower, and
//! the leavers go in one change once enough of the new set is in sync.

use std::rc::Rc;

use highwater_history::{Fact, Placement};
use highwater_scenario::{BrokerId, Partition, Rules, TopicId};

use super::Controller;
use crate::protocol::{BrokerSet, PartitionState};
use crate::runtime::Ctx;

impl Controller {
    /// A move that is under way is replaced, so naming the old replicas again calls it off.
    pub(super) fn reassign(&mut self, ctx: &mut Ctx, topic: TopicId, targets: &[Vec<BrokerId>]) {
        for (index, target) in (0..).zip(targets) {
            let partition = Partition { topic, index };
            let Some(&old) = self.image.partitions.get(partition) else { continue };
            if self.image.assignment(partition) == *target && old.removing.is_empty() {
                continue;
            }
            let wanted: BrokerSet = target.iter().copied().collect();
            let mut state = PartitionState {
                replicas: old.replicas | wanted,
                adding: (wanted - old.replicas) | (old.adding & wanted),
                removing: old.replicas - wanted,
                partition_epoch: old.partition_epoch + 1,
                ..old
            };
            let order = target.iter().copied().chain(state.removing.iter()).collect();
            self.place(ctx, partition, state, order);
            if ctx.common.rules().zookeeper {
                state.leader_epoch.0 += 1;
                self.write(ctx, partition, state, None);
            }
            // It may be complete already, as when replicas only leave.
            self.vote(ctx, partition, &|ballot| ballot.unclean = false);
        }
    }

    /// Ends the partition's move if it can end with this ISR, and returns the leavers if it did.
    pub(super) fn finish_move(
        &mut self,
        ctx: &mut Ctx,
        partition: Partition,
        isr: BrokerSet,
    ) -> Option<BrokerSet> {
        let old = self.image.partitions[partition];
        if !can_finish(ctx.common.rules(), &old, isr) {
            return None;
        }
        let (replicas, none) = (old.replicas - old.removing, BrokerSet::EMPTY);
        let mut order = self.image.assignment(partition);
        order.retain(|&broker| replicas.contains(broker));
        let state = PartitionState { replicas, adding: none, removing: none, ..old };
        self.place(ctx, partition, state, order);
        Some(old.removing)
    }

    fn place(
        &mut self,
        ctx: &mut Ctx,
        partition: Partition,
        state: PartitionState,
        replicas: Vec<BrokerId>,
    ) {
        let image = self.edit();
        image.partitions.insert(partition, state);
        Rc::make_mut(&mut image.assignments).insert(partition, Rc::from(&replicas[..]));
        let (adding, removing) = (state.adding.iter().collect(), state.removing.iter().collect());
        let state = Box::new(Placement { replicas, adding, removing });
        ctx.note(Fact::ReplicasChanged { partition, state });
    }
}

/// `min.insync.replicas` plays no part in it.
fn can_finish(rules: &Rules, state: &PartitionState, isr: BrokerSet) -> bool {
    let target = state.replicas - state.removing;
    let needs_all = rules.move_waits_for_every_replica || state.adding.len() < state.removing.len();
    let needed = if needs_all { target } else { state.adding };
    !(state.adding | state.removing).is_empty()
        && (needed - isr).is_empty()
        && !(target & isr).is_empty()
}
