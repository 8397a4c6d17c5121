//! How much a dying producer can drop: the records that it has taken and not had acknowledged.

use std::collections::BTreeMap;

use highwater_audit::{Cause, Count};
use highwater_explain::{plural, span};
use highwater_history::Fact;
use highwater_scenario::{
    Action, Event, Instant, LinkFault, Node, Owner, Plan, ProducerId, Rate, Scenario, Setting,
    Span, Target,
};

use crate::bounded::{BoundedRun, Doubt};
use crate::moves::CRASH;
use crate::timers::{LONGEST, Timers};
use crate::{Scaled, wording};

/// A producer keeps its own rate within these. Faster traffic only fills a buffer sooner.
const SLOWEST: Rate = Rate::per_second(2);
const FASTEST: Rate = Rate::per_second(50);

/// In each figure, the most of the producer's traffic that was in its hands at once.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Queue {
    pub healthy: Span,
    /// While it is cut off, or every broker is down.
    pub in_outage: Span,
    /// It was still growing when the outage's run ended, so a longer outage costs more.
    pub grows: bool,
    pub rate: Rate,
    outage: Span,
    /// As a [`Check`](crate::Check) has.
    pub horizon: Span,
    /// What limits the queue, and what else the reader must know.
    remarks: String,
}

impl Queue {
    pub fn summary(&self) -> String {
        format!(
            "Up to {} of records with a healthy cluster, and {} in an outage of {}, at {} records a second.{}",
            span(self.healthy),
            span(self.in_outage),
            span(self.outage),
            self.rate,
            self.remarks
        )
    }

    /// The worse of each figure.
    pub fn or_worse(self, other: Self) -> Self {
        let healthy = self.healthy.max(other.healthy);
        let is_worse = (other.grows, other.in_outage) > (self.grows, self.in_outage);
        Self { healthy, ..if is_worse { other } else { self } }
    }
}

/// Measures the first producer, and counts the runs in `runs`. An error says why it could not.
pub fn queue(scaled: &Scaled, runs: &mut u64) -> Result<Queue, String> {
    let mut scenario = Scenario { consumers: Vec::new(), ..scaled.plain.clone() };
    scenario.producers.truncate(1);
    let producer = scenario.producers.first_mut().ok_or("There is no producer.")?;
    let resends = std::mem::take(&mut producer.resend);
    let rate = match producer.rate.time_of(1) {
        interval if interval > SLOWEST.time_of(1) => SLOWEST,
        interval if interval < FASTEST.time_of(1) => FASTEST,
        _ => producer.rate,
    };
    (producer.rate, producer.start, producer.count) = (rate, Instant::ZERO, None);
    scenario.duration = Span::seconds(1);
    let plan = scenario.plan().map_err(|error| wording::refused(&error))?;
    let trip = plan.longest_hop() * 10;
    let timers =
        Timers::of(&plan, rate.time_of(1).max(trip)).map_err(|it| wording::refused(&it))?;
    let mut measure = |events: Vec<Event>, duration: Span| {
        *runs += 1;
        Measure::of(&Scenario { events, duration, ..scenario.clone() })
            .map_err(|doubt| wording::in_doubt(&[doubt]).unwrap_or_default())
    };

    let planned = &plan.producers[0];
    let transaction = planned.transactional_id.map(|_| u64::from(planned.transaction_records));
    let cycle = timers.margin + rate.time_of(transaction.unwrap_or(0)).min(LONGEST);
    let calm = Span::seconds(10) + cycle * 4;
    let healthy = measure(Vec::new(), calm)?;
    if healthy.peaks.is_empty() {
        return Err("It gets too little acknowledged to measure, even with no fault.".to_owned());
    }

    let (at, length) = (Instant::ZERO + calm, timers.delivery.map_or(LONGEST, |it| it * 3));
    let length = length.min(LONGEST);
    let own = plan.target_of(Node::Producer(ProducerId(0)));
    let cut = vec![Event::new(at, Action::Link(LinkFault::Cut), Some(own))];
    let down = plan.broker_ids().map(|id| Event::new(at, CRASH, Some(Target::Broker(id))));
    let outages = [measure(cut, calm + length)?, measure(down.collect(), calm + length)?];
    let [cut, down] = &outages;
    let worst = if cut.peak() >= down.peak() { cut } else { down };
    let grows = worst.peak() > worst.peak_by(at + length * 3 / 4) * 11 / 10;

    let mut remarks = match worst.failure {
        _ if grows => " More queues up if the outage is longer.".to_owned(),
        failure => limit(&scenario, &plan, failure),
    };
    if let Some(records) = transaction {
        remarks += &format!(" That includes an open transaction of {}.", plural(records, "record"));
    }
    if resends {
        remarks += " The application sends them again when it restarts.";
    }
    Ok(Queue {
        healthy: healthy.peak(),
        in_outage: worst.peak(),
        grows,
        rate,
        outage: length,
        horizon: scaled.horizon(at + length),
        remarks,
    })
}

/// Why no more was queued.
fn limit(scenario: &Scenario, plan: &Plan, failure: Option<Cause>) -> String {
    let name = |setting| {
        scenario
            .effective_value(Owner::Producer(0), setting)
            .map(|it| format!(" ({})", it.entry.name))
    };
    let has_timeout =
        plan.config.producer(ProducerId(0)).span(Setting::DeliveryTimeoutMs) < Span::FOREVER;
    match failure {
        Some(Cause::BufferFull) => " Its buffer is then full.".to_owned(),
        Some(Cause::TimedOut) if has_timeout => {
            format!(
                " Older ones have timed out{}.",
                name(Setting::DeliveryTimeoutMs)
                    .or(name(Setting::RequestTimeoutMs))
                    .unwrap_or_default()
            )
        }
        Some(Cause::RetriesExhausted) => {
            format!(
                " Older ones have used up their retries{}.",
                name(Setting::Retries).unwrap_or_default()
            )
        }
        Some(_) => " Older ones have failed.".to_owned(),
        None => " It then takes no more.".to_owned(),
    }
}

/// Of the records that are sent once the first has been acknowledged.
struct Measure {
    /// Each new longest stretch, and when it was reached.
    peaks: Vec<(Instant, Span)>,
    /// Why most writes failed. A full buffer goes first, since it ends the queue soonest.
    failure: Option<Cause>,
}

impl Measure {
    fn of(scenario: &Scenario) -> Result<Self, Doubt> {
        let mut run = BoundedRun::new(scenario)?;
        let (interval, end) = (scenario.producers[0].rate.time_of(1), run.plan.end());
        let (mut held, mut has_begun) = (BTreeMap::<u32, Instant>::new(), false);
        let mut peaks: Vec<(Instant, Span)> = Vec::new();
        run.watch(end, &mut |now, fact| {
            if let Some(&oldest) = held.values().next() {
                // A full buffer leaves gaps among the records that it holds.
                let stretch = (now - oldest).min(interval * held.len() as u64);
                if peaks.last().is_none_or(|peak| stretch > peak.1) {
                    peaks.push((now, stretch));
                }
            }
            match *fact {
                Fact::Sent { record, .. } if has_begun => _ = held.insert(record.index, now),
                Fact::Acked { record, .. } => (has_begun, _) = (true, held.remove(&record.index)),
                Fact::Failed { record, .. } => _ = held.remove(&record.index),
                Fact::Down { node: Node::Producer(_), .. } => held.clear(),
                _ => {}
            }
        })?;
        let mut failures = BTreeMap::<Cause, u64>::new();
        for harm in run.judge()?.harms.iter().filter(|it| it.count == Count::Failed) {
            *failures.entry(harm.cause).or_default() += 1;
        }
        let failure = failures.into_iter().max_by_key(|it| (it.0 == Cause::BufferFull, it.1));
        Ok(Self { peaks, failure: failure.map(|it| it.0) })
    }

    fn peak(&self) -> Span {
        self.peak_by(Instant::NEVER)
    }

    fn peak_by(&self, time: Instant) -> Span {
        self.peaks.iter().rfind(|it| it.0 <= time).map_or(Span::ZERO, |it| it.1)
    }
}
