//! The settings under test with the search's own light, steady workload, ready to take faults.

use highwater_scenario::scenario::{Cluster, Consumer, Producer, Topic};
use highwater_scenario::{
    ConsumerId, Error, Event, Instant, Plan, Rate, Release, Scenario, Setting, Span,
};

use crate::timers::{Timers, whole_seconds};

/// 2.13 a second: few enough to be cheap, and out of step with every round timer, so that sooner
/// or later a timer fires at each stage of a record's way.
const RATE: Rate = Rate { records: 213, per: Span::seconds(100) };
const INTERVAL: Span = Span::millis(470);
/// A handler must take some time for a fault to catch it at work.
const PROCESSING: Span = Span::millis(150);
const KEYS: u32 = 3;

/// Gives the clients the workload, slowed as far as the network and the handlers need.
pub(crate) fn load(scenario: &mut Scenario, plan: &Plan) -> Span {
    let mut slowest = plan.longest_hop() * 10;
    let least = slowest.max(PROCESSING);
    for (id, consumer) in (0..).map(ConsumerId).zip(&mut scenario.consumers) {
        // The workload itself must never make a full batch overrun the poll interval.
        let settings = plan.config.consumer(id);
        let batch = settings.number(Setting::MaxPollRecords).max(1).saturating_mul(2);
        let affordable = settings.span(Setting::MaxPollIntervalMs) / batch;
        consumer.processing = consumer.processing.max(least.min(affordable));
        consumer.start = Instant::ZERO;
        let writers = scenario.producers.iter().filter(|it| consumer.topics.contains(&it.topic));
        slowest = slowest.max(consumer.processing * writers.count().max(1) as u64);
    }
    let slowdown = (slowest * 3).0.div_ceil(INTERVAL.0).max(1);
    for producer in &mut scenario.producers {
        producer.rate = Rate { per: RATE.per * slowdown, ..RATE };
        (producer.start, producer.count, producer.keys) = (Instant::ZERO, Some(1), KEYS);
        producer.transaction_records = producer.transaction_records.map(|records| records.min(5));
    }
    INTERVAL * slowdown
}

/// Holds a scenario's parts rather than the scenario, so that threads can share it.
#[derive(Clone)]
pub(crate) struct Rig {
    kafka: Release,
    seed: u64,
    cluster: Cluster,
    topics: Vec<Topic>,
    producers: Vec<Producer>,
    consumers: Vec<Consumer>,
    /// Between two records of one producer.
    pub interval: Span,
    pub timers: Timers,
}

impl Rig {
    /// `loaded` has been through [`load`], which gave `interval`.
    pub fn new(loaded: Scenario, interval: Span) -> Result<Self, Error> {
        let timers = Timers::of(&loaded.plan()?, interval)?;
        let Scenario { kafka, seed, cluster, topics, producers, consumers, .. } = loaded;
        Ok(Self { kafka, seed, cluster, topics, producers, consumers, interval, timers })
    }

    pub fn without_faults(&self) -> Scenario {
        self.scenario(&[], Instant::ZERO + self.interval, Instant::ZERO + self.interval)
    }

    /// When the producers stop: soon after the last fault is undone.
    pub fn last_write(&self, faults: &[Event]) -> Instant {
        let calm_run = Instant::ZERO + self.timers.margin * 6;
        faults.iter().map(end).fold(calm_run, Instant::max) + self.timers.margin * 2
    }

    pub fn scenario(&self, faults: &[Event], last_write: Instant, end: Instant) -> Scenario {
        let mut producers = self.producers.clone();
        for producer in &mut producers {
            let due = producer.rate.due_before(last_write - Instant::ZERO).max(1);
            producer.count = u32::try_from(due).ok();
        }
        Scenario {
            title: String::new(),
            kafka: self.kafka,
            seed: self.seed,
            duration: whole_seconds(end - Instant::ZERO),
            cluster: self.cluster.clone(),
            topics: self.topics.clone(),
            producers,
            consumers: self.consumers.clone(),
            events: faults.to_vec(),
            ..Scenario::default()
        }
    }
}

/// When the fault is undone.
pub(crate) fn end(fault: &Event) -> Instant {
    fault.at + fault.lasts.unwrap_or_default()
}
