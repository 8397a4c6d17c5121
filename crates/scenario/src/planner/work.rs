//! A rough count of the steps that a plan takes, so that a hopeless one is refused at once.

use crate::error::ErrorPath;
use crate::{ConsumerId, Error, Plan, Setting, Span, TopicId, limits};

/// Sending, acknowledging and auditing a record, apart from copying it.
const STEPS_PER_RECORD: u64 = 4;

pub(super) fn check(plan: &Plan) -> Result<(), Error> {
    let steps = idle_steps(plan).saturating_add(record_steps(plan));
    limits::WORK.check(steps).under("duration")
}

/// Fetches and heartbeats, which go on with no records at all.
fn idle_steps(plan: &Plan) -> u64 {
    let rounds = |wait: Span| plan.duration.0 / (wait + plan.latency * 2).max(Span::millis(1)).0;
    let cluster = plan.config.cluster();
    let replicas =
        plan.topics.iter().filter(|topic| !topic.kind.is_internal()).flat_map(|it| &it.assignment);
    let followers: u64 = replicas.map(|replicas| replicas.len() as u64 - 1).sum();
    let mut steps = followers * rounds(cluster.span(Setting::ReplicaFetchWaitMaxMs))
        + u64::from(plan.brokers) * rounds(cluster.span(Setting::BrokerHeartbeatIntervalMs));
    for (index, consumer) in plan.consumers.iter().enumerate() {
        let settings = plan.config.consumer(ConsumerId(index as u16));
        let members = plan.consumers.iter().filter(|other| other.group == consumer.group).count();
        let partitions: usize =
            consumer.topics.iter().map(|id| plan.topic(*id).assignment.len()).sum();
        steps += partitions.div_ceil(members) as u64
            * rounds(settings.span(Setting::FetchMaxWaitMs))
            + rounds(settings.span(Setting::HeartbeatIntervalMs));
    }
    steps
}

/// Each record is copied to every replica and read by every group.
fn record_steps(plan: &Plan) -> u64 {
    let steps = |topic: TopicId| {
        let replicas = plan.topic(topic).assignment.first().map_or(0, Vec::len);
        let mut groups = vec![false; plan.groups.len()];
        for consumer in plan.consumers.iter().filter(|consumer| consumer.topics.contains(&topic)) {
            groups[consumer.group.index()] = true;
        }
        STEPS_PER_RECORD + (replicas + groups.iter().filter(|reads| **reads).count()) as u64
    };
    plan.producers
        .iter()
        .map(|producer| u64::from(producer.records()) * steps(producer.topic))
        .sum()
}
