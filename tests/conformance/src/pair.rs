//! One run held against one other, record by record and leader by leader.
//!
//! `docs/fidelity.md` states these rules. When the model misses one, mend the model or list a known
//! difference, and leave the numbers here alone.

use std::collections::{BTreeMap, BTreeSet};
use std::iter::Sum;

use highwater_history::RecordId;
use highwater_scenario::{ConsumerId, Instant, Plan, Setting, Span};

use crate::outcome::{Outcome, Succession};

const HARMED_PERCENT: usize = 90;
const FAILOVER_SLACK: Span = Span::millis(500);
const REBALANCE_SLACK: Span = Span::seconds(1);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Measure {
    Harms,
    Leaders,
    FinalIsr,
    Operations,
    StaleKeys,
    Records,
    FailoverTimes,
    RebalanceTimes,
}

impl Measure {
    pub fn name(self) -> &'static str {
        match self {
            Self::Harms => "kinds of harm",
            Self::Leaders => "leaders",
            Self::FinalIsr => "final ISR",
            Self::Operations => "rolls and moves",
            Self::StaleKeys => "stale keys",
            Self::Records => "records",
            Self::FailoverTimes => "failover times",
            Self::RebalanceTimes => "rebalance times",
        }
    }
}

/// Of so many records or runs, so many agree.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Share {
    pub same: usize,
    pub of: usize,
}

impl Share {
    pub fn one(agrees: bool) -> Self {
        Self { same: agrees.into(), of: 1 }
    }

    pub fn reaches(self, percent: usize) -> bool {
        self.same * 100 >= self.of * percent
    }
}

impl Sum for Share {
    fn sum<I: Iterator<Item = Self>>(shares: I) -> Self {
        shares.fold(Self::default(), |a, b| Self { same: a.same + b.same, of: a.of + b.of })
    }
}

pub struct Pair {
    /// Of the records that either run harms.
    pub harmed: Share,
    /// The records that have another fate in the one than in the other.
    pub strays: Vec<RecordId>,
    pub differences: Vec<Measure>,
}

impl Pair {
    pub fn new(plan: &Plan, one: &Outcome, other: &Outcome) -> Self {
        let fates = |record| [one, other].map(|run| run.fates.get(&record));
        let is_stray = |&record: &RecordId| fates(record)[0] != fates(record)[1];
        let is_harmed = |&record: &_| fates(record).iter().flatten().any(|it| !it.harms.is_empty());
        let records = keys(&one.fates, &other.fates);
        let harmed = records.iter().copied().filter(is_harmed);
        let harmed: Share = harmed.map(|record| Share::one(!is_stray(&record))).sum();

        let leaders = on_time(&one.leaders, &other.leaders, |_| failover_slack(plan));
        let owners = on_time(&one.owners, &other.owners, |&id| rebalance_slack(plan, id));
        let measures = [
            (Measure::Harms, one.harms().keys().eq(other.harms().keys())),
            (Measure::Leaders, !leaders.contains(&None)),
            (Measure::FinalIsr, one.final_isr == other.final_isr),
            (Measure::Operations, one.operations() == other.operations()),
            (Measure::StaleKeys, one.stale_keys() == other.stale_keys()),
            (Measure::Records, harmed.reaches(HARMED_PERCENT)),
            (Measure::FailoverTimes, !leaders.contains(&Some(false))),
            (Measure::RebalanceTimes, owners.iter().all(|&verdict| verdict == Some(true))),
        ];
        Self {
            harmed,
            strays: records.into_iter().filter(is_stray).collect(),
            differences: measures.iter().filter(|(_, agrees)| !agrees).map(|it| it.0).collect(),
        }
    }
}

fn keys<K: Ord + Copy, V>(one: &BTreeMap<K, V>, other: &BTreeMap<K, V>) -> BTreeSet<K> {
    one.keys().chain(other.keys()).copied().collect()
}

fn failover_slack(plan: &Plan) -> Span {
    let cluster = plan.config.cluster();
    cluster.span(Setting::BrokerHeartbeatIntervalMs)
        + cluster.span(Setting::BrokerSessionTimeoutMs) / 8
        + FAILOVER_SLACK
}

fn rebalance_slack(plan: &Plan, consumer: ConsumerId) -> Span {
    let settings = plan.config.consumer(consumer);
    REBALANCE_SLACK
        + if settings.uses_consumer_protocol() {
            plan.config.cluster().span(Setting::GroupConsumerHeartbeatIntervalMs)
        } else {
            settings.span(Setting::HeartbeatIntervalMs)
        }
}

/// For each role: `None` if its holders differ, or else whether each change comes at the same time.
fn on_time<K: Ord + Copy, T: PartialEq>(
    one: &BTreeMap<K, Succession<T>>,
    other: &BTreeMap<K, Succession<T>>,
    slack: impl Fn(&T) -> Span,
) -> Vec<Option<bool>> {
    let verdict = |role: K| {
        let (one, other) = (one.get(&role)?, other.get(&role)?);
        let is_close = |((at, holder), (then, _)): (&(Instant, T), &(Instant, T))| {
            (*at - *then).max(*then - *at) <= slack(holder)
        };
        let same_holders = one.iter().map(|it| &it.1).eq(other.iter().map(|it| &it.1));
        same_holders.then(|| one.iter().zip(other).all(is_close))
    };
    keys(one, other).into_iter().map(verdict).collect()
}
