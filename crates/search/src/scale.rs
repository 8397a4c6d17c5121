//! Cuts a scenario down to what the search needs, and says how. No Kafka setting is changed.

use highwater_explain::plural;
use highwater_scenario::scenario::{Consumer, Producer};
use highwater_scenario::{ConsumerId, Owner, Plan, ProducerId, Scenario, Setting, TopicId};

use crate::probes::FullPoll;

pub const EVENTS_LEFT_OUT: &str =
    "The scenario's own events are left out; the search makes its own.";

/// Two members are enough for a rebalance to move a partition between them.
const MEMBERS: usize = 2;

/// The scenario that [`check`](crate::check) searches, and notes on how it differs from `original`.
/// Scenarios that come out equal get equal verdicts. One that cannot be planned is left as it is.
pub fn scale_down(original: &Scenario) -> (Scenario, Vec<String>) {
    let (mut scenario, mut notes) = (original.clone(), Vec::new());
    let Ok(plan) = &original.plan() else { return (scenario, notes) };
    if !scenario.events.is_empty() {
        notes.push(EVENTS_LEFT_OUT.to_owned());
    }
    (scenario.events, scenario.expect) = (Vec::new(), Vec::new());
    type Step = fn(&mut Scenario, &Plan) -> Option<String>;
    for step in [fewer_clients as Step, add_producers, add_readers, fewer_partitions, fewer_brokers]
    {
        let mut smaller = scenario.clone();
        if let Some(note) = step(&mut smaller, plan).filter(|_| smaller.plan().is_ok()) {
            scenario = smaller;
            notes.push(note);
        }
    }
    (scenario, notes)
}

fn fewer_clients(scenario: &mut Scenario, _: &Plan) -> Option<String> {
    let before = scenario.producers.len() + scenario.consumers.len();
    let mut producers: Vec<Producer> = Vec::new();
    for it in scenario.producers.drain(..) {
        let alike = |kept: &&mut Producer| {
            (&kept.topic, kept.client, kept.resend, kept.record_bytes, &kept.config)
                == (&it.topic, it.client, it.resend, it.record_bytes, &it.config)
        };
        match producers.iter_mut().find(alike) {
            Some(kept) if it.rate.time_of(1) < kept.rate.time_of(1) => kept.rate = it.rate,
            Some(_) => {}
            None => producers.push(it),
        }
    }
    let mut consumers: Vec<Consumer> = Vec::new();
    for it in scenario.consumers.drain(..) {
        let alike = |kept: &&Consumer| {
            Consumer { name: it.name.clone(), start: it.start, ..(*kept).clone() } == it
        };
        if consumers.iter().filter(alike).count() < MEMBERS {
            consumers.push(it);
        }
    }
    let dropped = before - producers.len() - consumers.len();
    (scenario.producers, scenario.consumers) = (producers, consumers);
    (dropped > 0).then(|| format!("{} alike to others left out.", plural(dropped as u64, "client")))
}

/// Something must write to what is read, and with no client at all, to the first topic.
fn add_producers(scenario: &mut Scenario, _: &Plan) -> Option<String> {
    let mut topics: Vec<_> = scenario.consumers.iter().flat_map(|it| it.topics.clone()).collect();
    if topics.is_empty() && scenario.producers.is_empty() {
        topics.push(scenario.topics.first().map_or("records".to_owned(), |it| it.name.clone()));
    }
    let mut added = Vec::new();
    for topic in topics {
        let written = scenario.producers.iter().any(|it| it.topic == topic)
            || scenario.consumers.iter().any(|it| it.output.as_ref() == Some(&topic));
        if !written {
            let name = free_name(scenario, "writer")?;
            scenario.producers.push(Producer::new(&name, &topic));
            added.push(topic);
        }
    }
    let topics = highwater_explain::list(&added);
    (!added.is_empty())
        .then(|| format!("A Java producer with default settings writes to {topics}."))
}

/// A key's order across partitions shows only to someone who reads them.
fn add_readers(scenario: &mut Scenario, _: &Plan) -> Option<String> {
    let plan = scenario.plan().ok()?;
    let mut added = Vec::new();
    for topic in spread_topics(&plan).into_iter().map(|id| plan.topic(id)) {
        if topic.partitions > 1
            && scenario.consumers.iter().all(|it| !it.topics.contains(&topic.name))
        {
            let mut reader = Consumer::new(&free_name(scenario, "reader")?, &topic.name);
            reader.config.set(Setting::AutoOffsetReset.name(), "earliest");
            scenario.consumers.push(Consumer { deduplicate: true, ..reader });
            added.push(topic.name.clone());
        }
    }
    let topics = highwater_explain::list(&added);
    (!added.is_empty()).then(|| {
        format!("A Java consumer reads {topics}, to see whether each key keeps its order.")
    })
}

fn free_name(scenario: &Scenario, stem: &str) -> Option<String> {
    let is_free = |name: &String| {
        let in_group = |it: &Consumer| it.config.get(Setting::GroupId.name()) == Some(name);
        scenario.producers.iter().all(|it| it.name != *name)
            && scenario.consumers.iter().all(|it| it.name != *name && !in_group(it))
    };
    (1..).map(|number| format!("{stem}-{number}")).find(is_free)
}

/// Those written to with a partitioner that ignores keys.
pub(crate) fn spread_topics(plan: &Plan) -> Vec<TopicId> {
    let producers = (0..)
        .map(ProducerId)
        .zip(&plan.producers)
        .map(|(id, it)| (plan.config.producer(id), it.topic));
    let outputs = (0..)
        .map(ConsumerId)
        .zip(&plan.consumers)
        .filter_map(|(id, it)| Some((plan.config.output(id), it.output?)));
    producers
        .chain(outputs)
        .filter(|(settings, _)| settings.partitioner().ignores_keys())
        .map(|it| it.1)
        .collect()
}

/// How many partitions it takes to fill a poll that overruns, where one partition's fetch is too
/// small for that.
fn partitions_to_overrun(plan: &Plan) -> u16 {
    let bytes = plan.producers.iter().map(|it| it.record_bytes).min().unwrap_or(0);
    let needed = |id| {
        Some(
            FullPoll::of(plan, id, bytes)
                .overruns_at?
                .div_ceil(FullPoll::per_partition(plan, id, bytes)),
        )
    };
    let most = (0..plan.consumers.len() as u16).map(ConsumerId).filter_map(needed).max();
    // Keys fill partitions unevenly, and brokers answer one by one.
    let ample = most.filter(|&most| most > 1).map_or(1, |most| most.saturating_mul(2));
    u16::try_from(ample).unwrap_or(u16::MAX)
}

/// Partitions fail alike, so one is enough, unless a key's records are dealt out among several, or
/// it takes several to fill a poll.
fn fewer_partitions(scenario: &mut Scenario, plan: &Plan) -> Option<String> {
    let kept = partitions_to_overrun(plan).max(if spread_topics(plan).is_empty() { 1 } else { 2 });
    for (topic, planned) in scenario.topics.iter_mut().zip(&plan.topics) {
        topic.partitions = Some(planned.partitions.min(kept));
        topic.assignment.truncate(kept.into());
    }
    if plan.topics.iter().skip(scenario.topics.len()).any(|it| !it.kind.is_internal()) {
        let default = plan.config.cluster().number(Setting::NumPartitions).min(kept.into());
        scenario.set(Owner::Cluster, Setting::NumPartitions, Some(&default.to_string()));
    }
    let cut = plan.topics.iter().any(|it| !it.kind.is_internal() && it.partitions > kept);
    cut.then(|| format!("Each topic is cut to {}.", plural(kept.into(), "partition")))
}

fn fewer_brokers(scenario: &mut Scenario, plan: &Plan) -> Option<String> {
    let widest =
        plan.topics.iter().filter_map(|topic| topic.assignment.first()).map(Vec::len).max();
    let kept = (widest.unwrap_or(0) as u16).max(3);
    if plan.brokers <= kept {
        return None;
    }
    scenario.cluster.brokers = kept;
    scenario.cluster.racks.truncate(kept.into());
    for (topic, planned) in scenario.topics.iter_mut().zip(&plan.topics) {
        if let Some(replicas) = std::mem::take(&mut topic.assignment).first() {
            topic.replication_factor = Some(replicas.len() as u16);
            topic.partitions.get_or_insert(planned.partitions);
        }
    }
    Some(format!(
        "The cluster is cut from {} brokers to {kept}, enough for every replica.",
        plan.brokers
    ))
}
