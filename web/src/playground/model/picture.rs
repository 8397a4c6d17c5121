//! One run at the playhead, as the plain data that the panels draw.

use std::rc::Rc;

use highwater_audit::Judgement;
use highwater_history::Offset;
use highwater_replay::{OverBudget, Run};
use highwater_scenario::{BrokerId, Config, Instant, Node, Partition, Plan};
use highwater_sim::view::{PartitionView, ReplicaView, Snapshot, Status};

pub struct Picture {
    pub plan: Rc<Plan>,
    pub now: Instant,
    pub config: Rc<Config>,
    pub snapshot: Snapshot,
    pub judgement: Judgement,
    /// Set in the last picture of a run that stopped at a limit.
    pub over_budget: Option<OverBudget>,
}

/// By identity: a run has one picture of each moment.
impl PartialEq for Picture {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Picture {
    pub fn of(run: &Run) -> Self {
        let world = run.world();
        Self {
            plan: world.plan().clone(),
            now: run.now(),
            config: world.config().clone(),
            snapshot: world.snapshot(),
            judgement: run.judge(),
            over_budget: run.over_budget(),
        }
    }

    pub fn is_down(&self, broker: BrokerId) -> bool {
        matches!(self.snapshot.status(Node::Broker(broker)), Status::Down(_))
    }

    /// The controller's choice, once it has heard of that and for as long as it is up.
    pub fn acting_leader<'a>(&self, view: &'a PartitionView) -> Option<&'a ReplicaView> {
        let leader = view.state.leader.filter(|leader| !self.is_down(*leader))?;
        view.replicas.iter().find(|replica| replica.broker == leader && replica.leads)
    }

    /// The leader's or, while none acts, the last that one reached. What a broker that is down
    /// holds is only its last checkpoint.
    pub fn high_watermark(&self, view: &PartitionView) -> Offset {
        let reported =
            || self.judgement.report.partitions.iter().find(|it| it.partition == view.partition);
        let known = self.acting_leader(view).map(|leader| leader.high_watermark);
        let known = known.or_else(|| Some(reported()?.high_watermark));
        known.or_else(|| view.replicas.iter().map(|it| it.high_watermark).max()).unwrap_or_default()
    }

    pub fn is_internal(&self, partition: Partition) -> bool {
        self.plan.topic(partition.topic).kind.is_internal()
    }

    pub fn user_partitions(&self) -> impl Iterator<Item = &PartitionView> {
        self.snapshot.partitions.iter().filter(|view| !self.is_internal(view.partition))
    }

    pub fn partition(&self, partition: Partition) -> Option<&PartitionView> {
        let partitions = &self.snapshot.partitions;
        let place = partitions.binary_search_by_key(&partition, |view| view.partition).ok()?;
        Some(&partitions[place])
    }
}
