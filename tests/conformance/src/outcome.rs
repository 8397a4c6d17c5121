//! What a history comes to, in the terms that are compared. Real and simulated ones pass here alike.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use highwater_audit::{Audit, Count, Judgement, Report};
use highwater_history::{Fact, RecordId};
use highwater_scenario::{BrokerId, ConsumerId, GroupId, Instant, Node, Partition, Plan};
use highwater_sim::World;

use crate::facts::History;

const HARMS: [Count; 7] = [
    Count::Failed,
    Count::Lost,
    Count::Stranded,
    Count::Expired,
    Count::FailedButWritten,
    Count::Duplicated,
    Count::Reordered,
];
const GROUP_HARMS: [Count; 5] =
    [Count::Skipped, Count::Reprocessed, Count::Phantom, Count::OutOfOrder, Count::BeforeStart];

/// A kind of harm: its name in the report, and the group that it befell, if any.
pub type Kind = (&'static str, Option<GroupId>);

/// What became of a record that was sent. One that is neither acknowledged nor failed is unsettled.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Fate {
    pub acked: bool,
    pub harms: BTreeSet<Kind>,
}

/// Who held a role, and since when.
pub type Succession<T> = Vec<(Instant, T)>;

pub struct Outcome {
    pub history: History,
    pub report: Report,
    pub fates: BTreeMap<RecordId, Fate>,
    pub leaders: BTreeMap<Partition, Succession<Option<BrokerId>>>,
    pub final_isr: BTreeMap<Partition, Vec<BrokerId>>,
    /// A consumer that restarts counts as a new owner.
    pub owners: BTreeMap<(GroupId, Partition), Succession<ConsumerId>>,
}

impl Outcome {
    pub fn simulate(plan: &Rc<Plan>) -> Self {
        let mut world = World::new(plan.clone());
        let (mut history, mut facts) = (Vec::new(), Vec::new());
        while world.step(plan.end(), &mut facts) {
            history.extend(facts.drain(..).map(|fact| (world.now(), fact)));
        }
        Self::judge(plan, history)
    }

    pub fn judge(plan: &Rc<Plan>, history: History) -> Self {
        let mut audit = Audit::new(plan.clone());
        history.iter().for_each(|(now, fact)| audit.observe(*now, fact));
        audit.advance(plan.end());
        let judgement = audit.judge();
        let mut outcome = Self {
            history: Vec::new(),
            fates: fates(plan, &judgement),
            report: judgement.report,
            leaders: BTreeMap::new(),
            final_isr: BTreeMap::new(),
            owners: BTreeMap::new(),
        };
        outcome.follow_roles(plan, &history);
        Self { history, ..outcome }
    }

    fn follow_roles(&mut self, plan: &Plan, history: &History) {
        let mut started = BTreeMap::new();
        for &(now, ref fact) in history {
            match *fact {
                Fact::Started { node: Node::Consumer(consumer) } => {
                    started.insert(consumer, now);
                }
                Fact::PartitionChanged { partition, ref state, .. }
                    if !plan.topic(partition.topic).kind.is_internal() =>
                {
                    self.final_isr.insert(partition, state.isr.clone());
                    let leaders = self.leaders.entry(partition).or_default();
                    if leaders.last().is_none_or(|&(_, leader)| leader != state.leader) {
                        leaders.push((now, state.leader));
                    }
                }
                Fact::Assigned { consumer, partition } => {
                    let group = plan.consumers[consumer.index()].group;
                    let owners = self.owners.entry((group, partition)).or_default();
                    let is_new = |&(since, owner): &(Instant, ConsumerId)| {
                        owner != consumer || started.get(&consumer) > Some(&since)
                    };
                    if owners.last().is_none_or(is_new) {
                        owners.push((now, consumer));
                    }
                }
                _ => {}
            }
        }
    }

    /// How many rolls and moves have not ended, and the last replicas of each moved partition.
    pub fn operations(&self) -> (usize, BTreeMap<Partition, &[BrokerId]>) {
        let unfinished = self.report.operations.iter().filter(|it| it.until.is_none());
        let replicas = self.history.iter().filter_map(|(_, fact)| match fact {
            Fact::ReplicasChanged { partition, state } => Some((*partition, &state.replicas[..])),
            _ => None,
        });
        (unfinished.count(), replicas.collect())
    }

    /// By group.
    pub fn stale_keys(&self) -> Vec<u64> {
        self.report.groups.iter().map(|group| group.stale_keys).collect()
    }

    /// How many records each kind of harm befell.
    pub fn harms(&self) -> BTreeMap<Kind, usize> {
        let mut harms = BTreeMap::new();
        for &kind in self.fates.values().flat_map(|fate| &fate.harms) {
            *harms.entry(kind).or_default() += 1;
        }
        harms
    }
}

fn fates(plan: &Plan, judgement: &Judgement) -> BTreeMap<RecordId, Fate> {
    let sent = judgement.records(Count::Sent, None);
    let mut fates: BTreeMap<_, _> = sent.into_iter().map(|id| (id, Fate::default())).collect();
    for record in judgement.records(Count::Acked, None) {
        fates.entry(record).or_default().acked = true;
    }
    let groups = (0..).map(GroupId).take(plan.groups.len());
    let in_groups = groups.flat_map(|group| GROUP_HARMS.map(|count| (count, Some(group))));
    for (count, group) in HARMS.map(|count| (count, None)).into_iter().chain(in_groups) {
        for record in judgement.records(count, group) {
            fates.entry(record).or_default().harms.insert((count.field(), group));
        }
    }
    fates
}
