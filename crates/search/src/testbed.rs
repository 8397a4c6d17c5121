//! The system under one workload, ready to turn any schedule into a scenario.

use std::fmt::Debug;

use highwater_replay::Nudge;
use highwater_scenario::scenario::{Cluster, Consumer, Producer, Topic};
use highwater_scenario::{Action, Error, GroupId, Instant, OnError, Plan, Release, Scenario, Span};

use crate::memo::Fingerprint;
use crate::schedule::Schedule;
use crate::timers::{Timers, whole_seconds};
use crate::workload::Workload;

/// The length of a scenario that is planned only to resolve its settings.
const IDLE: Span = Span::seconds(1);

/// It holds a scenario's parts rather than the scenario, so that threads can share it.
#[derive(Clone)]
pub(crate) struct Testbed {
    kafka: Release,
    seed: u64,
    cluster: Cluster,
    pub topics: Vec<Topic>,
    producers: Vec<Producer>,
    pub consumers: Vec<Consumer>,
    /// Between two records of one producer.
    pub interval: Span,
    pub timers: Timers,
    /// It gets nowhere even with no fault, so no trial waits for it.
    pub stuck_group: Option<GroupId>,
    /// Of the parts above as they are planned, so however their settings are spelt. It leaves out
    /// the stuck group and the policies.
    pub identity: Fingerprint,
    /// Of what the consumers do when a handler throws.
    policies: Fingerprint,
}

impl Testbed {
    /// `steady` is the steady workload's interval, by which faults are timed under every workload.
    pub fn new(mut loaded: Scenario, interval: Span, steady: Span) -> Result<Self, Error> {
        loaded.duration = IDLE;
        let mut plan = loaded.plan()?;
        let timers = Timers::of(&plan, steady)?;
        let policies = Fingerprint::of(&plan.consumers);
        for it in plan.consumers.iter_mut().map(|it| &mut it.driver) {
            (it.attempts, it.backoff, it.backoff_max) = (1, Span::ZERO, Span::ZERO);
            // The audit takes a consumer that closes after an error to close whenever it ends.
            it.on_error = if it.on_error == OnError::Close { it.on_error } else { OnError::Crash };
        }
        let identity = Fingerprint::of((plan, loaded.cluster.ephemeral, interval, &timers));
        let Scenario { kafka, seed, cluster, topics, producers, consumers, .. } = loaded;
        Ok(Self {
            kafka,
            seed,
            cluster,
            topics,
            producers,
            consumers,
            interval,
            timers,
            stuck_group: None,
            identity,
            policies,
        })
    }

    pub fn with_topics(&self, topics: Vec<Topic>) -> Self {
        Self { identity: Fingerprint::of((self.identity, &topics)), topics, ..self.clone() }
    }

    /// Equal for two testbeds only if the schedule makes the same run on both.
    pub fn run_of<'a>(&self, schedule: &'a Schedule) -> impl Debug + use<'a> {
        let throws = schedule.events.iter().any(|it| it.action == Action::Poison);
        (self.identity, throws.then_some(self.policies), self.stuck_group, schedule)
    }

    pub fn idle_scenario(&self) -> Scenario {
        self.scenario(&Schedule::calm(Workload::Steady, 0), Instant::ZERO, Instant::ZERO + IDLE)
    }

    pub fn plan(&self) -> Plan {
        let plan = self.idle_scenario().plan();
        plan.expect("a testbed is made only of an idle scenario that can be planned")
    }

    pub fn brokers(&self) -> u16 {
        self.cluster.brokers
    }

    pub fn is_ephemeral(&self) -> bool {
        self.cluster.ephemeral
    }

    /// The unit of waiting: a margin, or half the time between records that are further apart.
    pub fn beat(&self) -> Span {
        self.timers.margin.max(whole_seconds(self.interval / 2))
    }

    /// The longest wait for the system to recover from the schedule, and to work off what piled up.
    pub fn patience(&self, schedule: &Schedule) -> Span {
        let handlers = self.consumers.iter().fold(Span::ZERO, |sum, it| sum + it.processing);
        let each = handlers + (self.cluster.latency + self.cluster.rack_latency) * 20;
        let outage = schedule.events.iter().filter_map(|fault| fault.lasts).max();
        self.timers.settling
            + self.beat() * 8
            + outage.unwrap_or_default() * 2
            + each * (schedule.backlog() * 3 + 2)
    }

    pub fn scenario(&self, schedule: &Schedule, last_write: Instant, end: Instant) -> Scenario {
        let mut producers = self.producers.clone();
        for producer in &mut producers {
            let due = producer.rate.due_before(last_write - Instant::ZERO).max(1);
            producer.count = u32::try_from(due).ok();
        }
        Scenario {
            title: String::new(),
            kafka: self.kafka,
            seed: Nudge::seed_after(self.seed, schedule.reseed),
            duration: whole_seconds(end - Instant::ZERO),
            cluster: self.cluster.clone(),
            topics: self.topics.clone(),
            producers,
            consumers: self.consumers.clone(),
            events: schedule.events.clone(),
            ..Scenario::default()
        }
    }
}
