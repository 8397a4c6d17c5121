//! The system under test, ready to take a schedule of faults under each workload.

use std::fmt::Debug;

use highwater_replay::{Change, Nudge};
use highwater_scenario::scenario::{Cluster, Consumer, Producer, Topic};
use highwater_scenario::{
    Action, Error, Event, GroupId, Instant, OnError, Plan, Release, Scenario, Span,
};

use crate::layout;
use crate::memo::Fingerprint;
use crate::scale::Scaled;
use crate::timers::{Timers, whole_seconds};
use crate::workload::{SLOW_HANDLER, Workload};

/// The length of a scenario that is planned only to resolve its settings.
const IDLE: Span = Span::seconds(1);

/// All that one run adds to the system.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Schedule {
    pub workload: Workload,
    /// What is added to the scenario's seed.
    pub reseed: u64,
    /// Faults, `send` events that build a backlog, `set` events that make a burst, and a `start`
    /// for what has exited.
    pub events: Vec<Event>,
}

impl Schedule {
    pub fn calm(workload: Workload, reseed: u64) -> Self {
        Self { workload, reseed, events: Vec::new() }
    }

    pub fn with(&self, events: Vec<Event>) -> Self {
        Self { events, ..*self }
    }

    pub fn reseeded(&self, reseed: u64) -> Self {
        Self { reseed, ..self.clone() }
    }

    pub fn nudged(&self, nudge: Nudge) -> Self {
        let mut nudged = self.clone();
        nudge.apply(&mut nudged.reseed, &mut nudged.events);
        nudged
    }

    pub fn faults(&self) -> usize {
        self.events.iter().filter(|event| is_fault(event)).count()
    }

    /// The records that are sent beside the workload's.
    pub fn backlog(&self) -> u64 {
        let sent = |event: &Event| match event.action {
            Action::Send { count, .. } => count.into(),
            _ => 0,
        };
        self.events.iter().map(sent).sum()
    }
}

pub(crate) fn is_fault(event: &Event) -> bool {
    !matches!(event.action, Action::Send { .. } | Action::Set(_) | Action::Start)
}

/// When the fault is undone.
pub(crate) fn end(fault: &Event) -> Instant {
    fault.at + fault.lasts.unwrap_or_default()
}

#[derive(Clone)]
pub(crate) struct System {
    /// One for each of [`Workload::ALL`].
    plain: Vec<Rig>,
    /// The real layout, with the worst partitions for every exposure.
    layout: Rig,
    /// One for each exposure.
    placed: Vec<Rig>,
}

impl System {
    pub fn new(scaled: &Scaled) -> Result<Self, Error> {
        let plan = scaled.plain.plan()?;
        let steady = Workload::Steady.apply(&mut scaled.plain.clone(), &plan);
        let rig = |scenario: &Scenario, workload: Workload| {
            let mut loaded = scenario.clone();
            let interval = workload.apply(&mut loaded, &plan);
            Rig::new(loaded, interval, steady)
        };
        let plain = Workload::ALL.into_iter().map(|it| rig(&scaled.plain, it));
        Self::of(plain.collect::<Result<_, _>>()?, rig(&scaled.placed, Workload::Steady)?)
    }

    fn of(plain: Vec<Rig>, layout: Rig) -> Result<Self, Error> {
        let rig = |site: Scenario| {
            let identity = Fingerprint::of((layout.identity, &site.topics));
            Rig { topics: site.topics, identity, ..layout.clone() }
        };
        let placed = layout::sites(&layout.idle_scenario())?.into_iter().map(rig).collect();
        Ok(Self { plain, layout, placed })
    }

    /// The workloads stay as they were, and the timers follow the change. An error means that
    /// Kafka would refuse the result.
    pub fn changed(&self, changes: &[Change]) -> Result<Self, Error> {
        let changed = |rig: &Rig| {
            let mut scenario = rig.idle_scenario();
            changes.iter().for_each(|change| change.apply(&mut scenario));
            Rig::new(scenario, rig.interval, self.rig(Workload::Steady).interval)
        };
        Self::of(self.plain.iter().map(changed).collect::<Result<_, _>>()?, changed(&self.layout)?)
    }

    pub fn with_stuck_group(&self, stuck_group: Option<GroupId>) -> Self {
        let plain = self.plain.iter().map(|rig| Rig { stuck_group, ..rig.clone() }).collect();
        Self { plain, ..self.clone() }
    }

    pub fn rig(&self, workload: Workload) -> &Rig {
        match Workload::ALL.iter().position(|&it| it == workload) {
            Some(place) => &self.plain[place],
            None => &self.placed[workload.site()],
        }
    }

    /// With the handlers as the user has them.
    pub fn plan(&self) -> Plan {
        self.rig(Workload::OwnPace).plan()
    }

    pub fn scenario(&self) -> Scenario {
        self.rig(Workload::OwnPace).idle_scenario()
    }

    pub fn has_slow_handler(&self) -> bool {
        self.rig(Workload::OwnPace).consumers.iter().any(|it| it.processing > SLOW_HANDLER)
    }
}

/// The system under one workload. It holds a scenario's parts rather than the scenario, so that
/// threads can share it.
#[derive(Clone)]
pub(crate) struct Rig {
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
    identity: Fingerprint,
    /// Of what the consumers do when a handler throws.
    policies: Fingerprint,
}

impl Rig {
    /// `steady` is the steady workload's interval, by which faults are timed under every workload.
    fn new(mut loaded: Scenario, interval: Span, steady: Span) -> Result<Self, Error> {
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

    /// Equal for two rigs only if the schedule makes the same run on both.
    pub fn run_of<'a>(&self, schedule: &'a Schedule) -> impl Debug + use<'a> {
        let throws = schedule.events.iter().any(|it| it.action == Action::Poison);
        (self.identity, throws.then_some(self.policies), self.stuck_group, schedule)
    }

    fn idle_scenario(&self) -> Scenario {
        self.scenario(&Schedule::calm(Workload::Steady, 0), Instant::ZERO, Instant::ZERO + IDLE)
    }

    pub fn plan(&self) -> Plan {
        let plan = self.idle_scenario().plan();
        plan.expect("a rig is made only of an idle scenario that can be planned")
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
