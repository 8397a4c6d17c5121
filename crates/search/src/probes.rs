//! Schedules that are each aimed at one weakness, which faults in a system at its ease would miss.

use highwater_scenario::plan::Consumer;
use highwater_scenario::{
    Action, ConsumerId, Event, GroupId, Instant, Node, Plan, ProducerId, Setting, Span, Target,
};

use crate::moves::{CRASH, RESTART, STOP};
use crate::schedule::Schedule;
use crate::service::Service;
use crate::timers::{LONGEST, Timers};
use crate::workload::{PROCESSING, Workload, spread_topics};

pub(crate) fn all(plan: &Plan, timers: &Timers, service: &Service) -> Vec<Schedule> {
    let mut probes = backlogs(plan, service);
    let mut queued = Vec::new();
    let ignores_keys = !spread_topics(plan).is_empty();
    for (group, first_record) in (0..).map(GroupId).zip(&service.first_records) {
        let members =
            (0..).map(ConsumerId).zip(&plan.consumers).filter(|(_, it)| it.group == group);
        let members: Vec<_> = members.map(|(id, _)| plan.target_of(Node::Consumer(id))).collect();
        // Each member alone, and then all at once, as in a deployment.
        let alone = members.chunks(1).filter(|_| members.len() > 1);
        for struck in alone.chain([&members[..]]) {
            let mut add = |workload, action: Action, at: Instant, lasts: Option<Span>| {
                let fault = |target: &_| Event {
                    lasts,
                    ..Event::new(at, action.clone(), Some(Clone::clone(target)))
                };
                probes.push(Schedule::calm(workload, 0).with(struck.iter().map(fault).collect()));
            };
            // A new group restarts before its first commit.
            if let &Some(at) = first_record {
                add(Workload::Steady, CRASH, at + Span(1), RESTART);
                add(Workload::Steady, STOP, at + Span(1), Some(timers.margin));
            }
            // The cluster deletes what a group has yet to read, or forgets where it was.
            let since = service.since(Workload::Steady);
            if timers.absence.is_some() {
                add(Workload::Quiet, STOP, since, timers.absence);
                add(Workload::Heavy, STOP, since, timers.absence);
            }
            // A commit timer fires while records queue for the handler.
            if let Some(backlog) = queued_for_threads(plan, group, timers, since) {
                let at = since + timers.auto_commit + timers.margin;
                let crash = |it: &Target| Event {
                    lasts: RESTART,
                    ..Event::new(at, CRASH, Some(it.clone()))
                };
                let events = [backlog].into_iter().chain(struck.iter().map(crash));
                queued.push(Schedule::calm(Workload::Steady, 0).with(events.collect()));
            }
            // A partitioner that sticks to one partition moves on only when batches fill.
            if ignores_keys {
                add(Workload::Heavy, CRASH, since, Some(timers.group_session));
            }
        }
    }
    probes.extend(queued);
    probes
}

/// Enough records to keep a group's worker threads busy for several commits, if it has any.
fn queued_for_threads(plan: &Plan, group: GroupId, timers: &Timers, at: Instant) -> Option<Event> {
    let member = plan.consumers.iter().find(|it| it.group == group && it.threads > 0)?;
    let feeder = plan.producers.iter().position(|it| member.topics.contains(&it.topic))?;
    let busy = (timers.auto_commit + timers.margin) * 2 * member.threads.into();
    let count = (busy.0 / PROCESSING.0).min(5_000) as u32;
    let target = plan.target_of(Node::Producer(ProducerId(feeder as u16)));
    Some(Event::new(at, Action::Send { count, key: None, tombstone: false }, Some(target)))
}

/// A producer hands over so many records at once that a poll comes back full. That is no fault.
pub(crate) fn backlogs(plan: &Plan, service: &Service) -> Vec<Schedule> {
    let mut schedules = Vec::new();
    for (id, producer) in (0..).map(ProducerId).zip(&plan.producers) {
        let is_fed = |it: &Consumer| it.topics.contains(&producer.topic);
        let is_downstream = |it: &Consumer| {
            plan.consumers
                .iter()
                .any(|up| up.output.is_some_and(|topic| it.topics.contains(&topic)))
        };
        let readers = (0..)
            .map(ConsumerId)
            .zip(&plan.consumers)
            .filter(|(_, it)| is_fed(it) || is_downstream(it));
        let polls: Vec<_> =
            readers.map(|(id, _)| FullPoll::of(plan, id, producer.record_bytes)).collect();
        // The first fetches come back while the records are still arriving, so several polls'
        // worth are needed. Where no poll can overrun, a backlog need not take long to clear.
        let mut counts: Vec<_> = polls
            .iter()
            .filter_map(|it| it.overruns_at)
            .map(|records| records.saturating_mul(4))
            .collect();
        let mild = |it: &FullPoll| {
            it.records.saturating_mul(2).min(LONGEST.0 / it.processing.0.max(1)).clamp(2, 1_000)
        };
        if counts.is_empty() {
            counts.extend(polls.iter().map(mild).min());
        }
        counts.sort_unstable();
        counts.dedup();
        schedules.extend(counts.into_iter().map(|count| {
            let send = Action::Send {
                count: u32::try_from(count).unwrap_or(u32::MAX),
                key: None,
                tombstone: false,
            };
            let (at, target) =
                (service.since(Workload::OwnPace), plan.target_of(Node::Producer(id)));
            Schedule::calm(Workload::OwnPace, 0).with(vec![Event::new(at, send, Some(target))])
        }));
    }
    schedules
}

/// The most that one poll can return.
pub(crate) struct FullPoll {
    records: u64,
    processing: Span,
    /// How many of them it takes to overrun, or to come so near that only a run can tell.
    pub overruns_at: Option<u64>,
}

impl FullPoll {
    pub fn of(plan: &Plan, id: ConsumerId, record_bytes: u32) -> Self {
        let Consumer { ref topics, processing, .. } = plan.consumers[id.index()];
        let partitions: u64 = topics.iter().map(|&it| u64::from(plan.topic(it).partitions)).sum();
        let fetched = Self::per_partition(plan, id, record_bytes).saturating_mul(partitions);
        let records = plan.config.consumer(id).number(Setting::MaxPollRecords).min(fetched);
        let allowed = plan.time_for_a_poll(id);
        let overruns = processing * records > allowed * 9 / 10;
        let overruns_at = overruns.then(|| records.min(allowed.0 / processing.0 + 2));
        Self { records, processing, overruns_at }
    }

    /// The most records that one fetch brings from one partition.
    pub fn per_partition(plan: &Plan, id: ConsumerId, record_bytes: u32) -> u64 {
        let bytes = plan.config.consumer(id).number(Setting::MaxPartitionFetchBytes);
        // A batch is never split, however small the limit is.
        let producers = (0..plan.producers.len() as u16).map(ProducerId);
        let batch = producers.map(|id| plan.config.producer(id).number(Setting::BatchSize)).max();
        (bytes.max(batch.unwrap_or(0)) / u64::from(record_bytes).max(1)).max(1)
    }
}
