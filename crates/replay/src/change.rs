//! A change to a scenario's settings or applications, and what it bears on.

use highwater_audit::{Cause, Count};
use highwater_scenario::catalogue::Entry;
use highwater_scenario::{Commit, OnError, Owner, Scenario, Setting};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Edit {
    /// The entry is that of the owners' own client library.
    Set(&'static Entry, String),
    ThreeReplicas,
    ThreeBrokers,
    /// To the newest release, for its eligible leader replicas. The producers keep their settings.
    Upgrade,
    /// Turn the feature on, in a release that has it.
    EligibleLeaderReplicas,
    // The applications' own code.
    NoResend,
    /// Java has no value of `partitioner.class` for this: the setting must go.
    DefaultPartitioner,
    Commit(Commit),
    NoThreads,
    OnError(OnError),
    Deduplicate,
}

/// What a change can be a remedy for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symptom {
    /// This harm, whatever its cause.
    Any(Count),
    /// Any harm with this cause.
    By(Cause),
    /// Writes or commits that never get going, or never resume.
    Stall,
    /// Writes that fail while a broker is away, though the cluster gets over it.
    GivesUp,
    /// More time without writes than is allowed.
    SlowFailover,
}

/// One edit, made wherever it is wanting.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Candidate {
    pub edit: Edit,
    /// At least one, and all of one kind.
    pub owners: Vec<Owner>,
    /// Changes without which Kafka would refuse this one, or it would do nothing. They are applied with it.
    pub needs: Vec<Candidate>,
    pub(crate) against: &'static [Symptom],
}

impl Candidate {
    /// Any change shifts a run's timing, and so can spare a record by luck. Only one that bears on
    /// the cause is worth trying.
    pub fn bears_on(&self, symptoms: &[Symptom]) -> bool {
        symptoms.iter().any(|symptom| self.against.contains(symptom))
    }

    /// Kafka's name for it, or else the scenario's.
    pub fn key(&self) -> &'static str {
        self.pair().0
    }

    pub fn value(&self) -> &str {
        self.pair().1
    }

    /// Such as `acks=all`, after what it needs.
    pub fn label(&self) -> String {
        let labels = self.parts().map(|part| format!("{}={}", part.key(), part.value()));
        labels.collect::<Vec<_>>().join(", ")
    }

    /// What it needs, and then itself.
    pub fn parts(&self) -> impl Iterator<Item = &Self> {
        self.needs.iter().chain([self])
    }

    fn pair(&self) -> (&'static str, &str) {
        match &self.edit {
            Edit::Set(entry, value) => (entry.name, value),
            Edit::ThreeReplicas => ("replication.factor", "3"),
            Edit::ThreeBrokers => ("brokers", "3"),
            Edit::Upgrade => ("kafka", UPGRADE),
            Edit::EligibleLeaderReplicas => ("eligible_leader_replicas", "true"),
            Edit::Commit(commit) => ("commit", commit.name()),
            Edit::NoResend => ("resend", "false"),
            Edit::DefaultPartitioner => (Setting::Partitioner.name(), "null"),
            Edit::NoThreads => ("threads", "0"),
            Edit::OnError(policy) => ("on_error", policy.name()),
            Edit::Deduplicate => ("deduplicate", "true"),
        }
    }

    /// A configuration file can say it.
    pub fn is_setting(&self) -> bool {
        matches!(self.edit, Edit::Set(..) | Edit::ThreeReplicas)
    }

    /// It is for the application's authors to make, and is no value to set.
    pub fn is_in_application(&self) -> bool {
        !self.is_setting()
            && !matches!(
                self.edit,
                Edit::ThreeBrokers | Edit::Upgrade | Edit::EligibleLeaderReplicas
            )
    }

    /// `scenario` has the topics and clients of the plan that the change was proposed for.
    pub fn apply(&self, scenario: &mut Scenario) {
        self.needs.iter().for_each(|need| need.apply(scenario));
        for &owner in &self.owners {
            match (&self.edit, owner) {
                (Edit::Set(entry, value), _) => scenario.set(owner, entry.setting, Some(value)),
                (Edit::Upgrade, _) => upgrade(scenario),
                (Edit::EligibleLeaderReplicas, _) => {
                    scenario.cluster.eligible_leader_replicas = Some(true)
                }
                (Edit::DefaultPartitioner, _) => scenario.set(owner, Setting::Partitioner, None),
                (Edit::ThreeBrokers, _) => {
                    let cluster = &mut scenario.cluster;
                    cluster.brokers = 3;
                    cluster.controllers = cluster.combined.then_some(3).or(cluster.controllers);
                    cluster.racks = cluster.racks.iter().cycle().take(3).cloned().collect();
                }
                (Edit::ThreeReplicas, Owner::Topic(index)) => {
                    let topic = &mut scenario.topics[index];
                    let assigned = std::mem::take(&mut topic.assignment).len() as u16;
                    topic.partitions = topic.partitions.or((assigned > 0).then_some(assigned));
                    topic.replication_factor = Some(3);
                }
                (Edit::Commit(commit), Owner::Consumer(index)) => {
                    scenario.consumers[index].commit = Some(*commit);
                }
                (Edit::NoResend, Owner::Producer(index)) => {
                    scenario.producers[index].resend = false
                }
                (Edit::NoThreads, Owner::Consumer(index)) => scenario.consumers[index].threads = 0,
                (Edit::OnError(policy), Owner::Consumer(index)) => {
                    scenario.consumers[index].on_error = Some(*policy);
                }
                (Edit::Deduplicate, Owner::Consumer(index)) => {
                    scenario.consumers[index].deduplicate = true;
                }
                _ => {}
            }
        }
    }
}

const UPGRADE: &str = "4.3";

fn upgrade(scenario: &mut Scenario) {
    let before = scenario.clone();
    scenario.kafka = UPGRADE.parse().unwrap_or(scenario.kafka);
    for owner in (0..scenario.producers.len()).map(Owner::Producer) {
        // Only a client that is released with Kafka gets new defaults with it.
        if scenario.platform(owner).release != before.platform(owner).release {
            for setting in [Setting::Acks, Setting::EnableIdempotence] {
                let kept = before.effective_value(owner, setting).map(|it| it.text);
                scenario.set(owner, setting, kept.as_deref());
            }
        }
    }
    (scenario.cluster.zookeeper, scenario.cluster.eligible_leader_replicas) = (None, None);
}
