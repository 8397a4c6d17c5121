//! The traffic that the search puts through a system. The scenario's own plays no part, except
//! for its records' size, its handlers' time, and a rate above the heavy one.

use highwater_scenario::{
    ConsumerId, Instant, Plan, ProducerId, Rate, Scenario, Setting, Span, TopicId,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Workload {
    /// About two records a second. Most schedules use it, because it is the cheapest.
    Steady,
    /// Ten times that, so that several batches are on their way when a fault strikes.
    Brisk,
    /// Each handler takes its own time, and records come no faster than it finishes them.
    OwnPace,
    /// Steady, until the producers fall silent soon after the first fault. Even the newest segment
    /// of a log can then expire.
    Quiet,
    /// Megabytes a second, in large records, so that segments fill and roll.
    Heavy,
    /// Steady, on the real layout, with the worst partitions for the exposure at this place.
    Placed(usize),
}

/// Between two records: out of step with every round timer, so that sooner or later a timer fires
/// at each stage of a record's way.
const INTERVAL: Span = Span(469_483);
/// A handler must take some time for a fault to catch it at work.
pub(crate) const PROCESSING: Span = Span::millis(150);
/// A slower handler would stretch every run, so only [`Workload::OwnPace`] keeps it.
pub(crate) const SLOW_HANDLER: Span = Span::seconds(1);
pub(crate) const KEYS: u32 = 3;
const HEAVY_BYTES_PER_SECOND: u64 = 2_000_000;

impl Workload {
    pub const ALL: [Self; 5] = [Self::Steady, Self::Brisk, Self::OwnPace, Self::Quiet, Self::Heavy];

    pub fn site(self) -> usize {
        if let Self::Placed(site) = self { site } else { 0 }
    }

    /// Gives the scenario's clients this workload, slowed as far as the network and the handlers
    /// need. Returns the time between two records of one producer.
    pub fn apply(self, scenario: &mut Scenario, plan: &Plan) -> Span {
        let trip = plan.longest_hop() * 10;
        let writers = |topics: &[String]| {
            scenario.producers.iter().filter(|it| topics.contains(&it.topic)).count().max(1) as u64
        };
        let writers: Vec<_> = scenario.consumers.iter().map(|it| writers(&it.topics)).collect();
        let mut busiest = Span::ZERO;
        for ((id, consumer), writers) in
            (0..).map(ConsumerId).zip(&mut scenario.consumers).zip(&writers)
        {
            if self != Self::OwnPace {
                // The workload itself must never make a full poll overrun.
                let records = plan.config.consumer(id).number(Setting::MaxPollRecords).max(1);
                let affordable = plan.time_for_a_poll(id) / records.saturating_mul(2);
                let kept = Some(consumer.processing).filter(|&own| own <= SLOW_HANDLER);
                consumer.processing =
                    kept.unwrap_or_default().max(trip.max(PROCESSING).min(affordable));
            }
            consumer.start = Instant::ZERO;
            busiest = busiest.max(consumer.processing * *writers);
        }

        let in_steps = |least: Span| INTERVAL * least.0.div_ceil(INTERVAL.0).max(1);
        let interval = match self {
            Self::Steady | Self::Quiet | Self::Placed(_) => in_steps(busiest.max(trip) * 3),
            Self::OwnPace => in_steps((busiest * 3 / 2).max(trip * 3)),
            Self::Brisk => (INTERVAL / 10).max(trip),
            Self::Heavy => enlarge_records(scenario, plan).max(trip),
        };
        if matches!(self, Self::Brisk | Self::Heavy) {
            for (consumer, writers) in scenario.consumers.iter_mut().zip(writers) {
                consumer.processing = consumer.processing.min(interval / (3 * writers));
            }
        }
        for ((id, producer), planned) in
            (0..).map(ProducerId).zip(&mut scenario.producers).zip(&plan.producers)
        {
            producer.rate = readable_rate(interval);
            (producer.start, producer.count) = (Instant::ZERO, Some(1));
            // A backlog must reach every partition that scaling down has kept for it.
            let partitions =
                if self == Self::OwnPace { plan.topic(planned.topic).partitions } else { 1 };
            producer.keys *= u32::from(partitions);
            // Nor must the wait for records make a transaction time out.
            let fitting =
                plan.config.producer(id).span(Setting::TransactionTimeoutMs).0 / (interval * 2).0;
            let most = if interval > SLOW_HANDLER { 1 } else { fitting.clamp(1, 5) as u32 };
            producer.transaction_records =
                planned.transactional_id.map(|_| planned.transaction_records.min(most));
        }
        interval
    }
}

/// One record in about this time. People read a counterexample, so its rate is such as 2.13.
fn readable_rate(interval: Span) -> Rate {
    let hundredths = (Span::seconds(100).0 + interval.0 / 2) / interval.0;
    let decimal = format!("{}.{:02}", hundredths / 100, hundredths % 100).parse().ok();
    decimal.filter(|_| hundredths >= 50).unwrap_or(Rate { records: 1, per: interval })
}

/// Makes records as large as the settings allow, since a large one costs no more to simulate.
/// Returns the time between two of them.
fn enlarge_records(scenario: &mut Scenario, plan: &Plan) -> Span {
    let mut interval = INTERVAL;
    for (id, producer) in (0..).map(ProducerId).zip(&mut scenario.producers) {
        let (own, topic) =
            (plan.config.producer(id), plan.config.topic(plan.producers[id.index()].topic));
        let limits = [
            own.number(Setting::MaxRequestSize),
            own.number(Setting::BufferMemory) / 8,
            topic.number(Setting::MaxMessageBytes),
            topic.number(Setting::SegmentBytes),
        ];
        let largest = limits.into_iter().fold(1_000_000, u64::min) * 9 / 10;
        let own_rate =
            producer.rate.due_before(Span::seconds(1)).saturating_mul(producer.record_bytes.into());
        producer.record_bytes = producer.record_bytes.max(largest as u32);
        let each =
            Span::seconds(producer.record_bytes.into()) / own_rate.max(HEAVY_BYTES_PER_SECOND);
        interval = interval.min(each);
    }
    interval.max(INTERVAL / 20)
}

/// Those written to with a partitioner that ignores keys.
pub(crate) fn spread_topics(plan: &Plan) -> Vec<TopicId> {
    plan.writers(&plan.config)
        .filter(|(settings, _)| settings.partitioner().ignores_keys())
        .map(|it| it.1)
        .collect()
}
