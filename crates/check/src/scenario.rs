//! A scenario's flows: each producer on its topic, each group on its topics, and unused topics.

use std::collections::BTreeSet;

use highwater_scenario::scenario::{Cluster, Consumer, Producer, Topic};
pub use highwater_scenario::teaching::ScenarioChange;
use highwater_scenario::{Owner, Scenario, Setting, catalogue};
use highwater_search::{EVENTS_LEFT_OUT, FixSetting};

use crate::flow::{Flow, Origin, Role};

pub fn flows(whole: &Scenario) -> Vec<Flow> {
    let whole = with_writers(whole);
    let groups: BTreeSet<&str> = whole.consumers.iter().map(group).collect();
    let readers: Vec<Vec<Flow>> = groups.into_iter().map(|name| of_group(&whole, name)).collect();
    let mut flows = Vec::new();
    for producer in &whole.producers {
        let topic = &producer.topic;
        let mut alone = bare(&whole, |name| name == topic);
        alone.producers.push(producer.clone());
        // One search serves both a producer and a group that reads nothing but its records.
        let scenarios = readers.iter().filter_map(|flows| flows.first()?.scenario.as_ref());
        let is_its = |it: &&Scenario| {
            it.producers == alone.producers && it.consumers.iter().all(|it| it.output.is_none())
        };
        let shared = scenarios.into_iter().find(is_its).cloned();
        let application = Some(producer.name.clone()).filter(|name| !name.starts_with(STAND_IN));
        flows.push(Flow {
            environment: 0,
            library: producer.client.name().into(),
            topic: topic.clone(),
            scenario: Some(shared.unwrap_or(alone)),
            role: Role::OnlyWrites,
            is_beside_pipeline: false,
            producers: Vec::from_iter(application.clone()),
            application,
            caveats: Vec::new(),
            assumptions: Vec::new(),
            origin: Origin::Scenario(Vec::new()),
        });
    }
    flows.extend(readers.into_iter().flatten());
    flows.sort_by_key(|flow| flow.application.is_none());
    flows
}

pub fn notes(scenario: &Scenario) -> Vec<String> {
    let has_stand_ins = with_writers(scenario).producers.len() > scenario.producers.len();
    let notes = [
        (!scenario.events.is_empty(), EVENTS_LEFT_OUT),
        (has_stand_ins, "A default Java producer writes to each topic that has no writer."),
    ];
    notes.into_iter().filter(|it| it.0).map(|it| it.1.to_owned()).collect()
}

const STAND_IN: &str = "assumed-writer-";

fn group(consumer: &Consumer) -> &str {
    let entry = Setting::GroupId.entry(consumer.client);
    let given = consumer.config.iter().filter(|it| entry.is_called(it.0)).last();
    given.map_or(&consumer.name, |it| it.1)
}

/// Gives a default producer to each topic that nothing writes to.
fn with_writers(scenario: &Scenario) -> Scenario {
    let mut whole = scenario.clone();
    let read = scenario.consumers.iter().flat_map(|it| &it.topics);
    let mut topics: BTreeSet<&str> =
        scenario.topics.iter().map(|it| &it.name).chain(read).map(String::as_str).collect();
    if topics.is_empty() && scenario.producers.is_empty() {
        topics.insert("records");
    }
    for topic in scenario
        .producers
        .iter()
        .map(|it| &it.topic)
        .chain(scenario.consumers.iter().flat_map(|it| &it.output))
    {
        topics.remove(topic.as_str());
    }
    let writer = |(topic, number)| Producer::new(&format!("{STAND_IN}{number}"), topic);
    whole.producers.extend(topics.into_iter().zip(1..).map(writer));
    // A compacted topic takes only records with keys.
    if let Ok(plan) = whole.plan() {
        let added = whole.producers.iter_mut().zip(&plan.producers).skip(scenario.producers.len());
        added
            .for_each(|(it, planned)| it.keys = plan.config.topic(planned.topic).compacts().into());
    }
    whole
}

/// The cluster and some topics, with no client.
fn bare(whole: &Scenario, keeps: impl Fn(&String) -> bool) -> Scenario {
    let topics = whole.topics.iter().filter(|topic| keeps(&topic.name)).cloned().collect();
    let Scenario { kafka, seed, .. } = *whole;
    Scenario { kafka, seed, cluster: whole.cluster.clone(), topics, ..Scenario::default() }
}

/// A group is searched with its whole subscription, its output, and whoever writes what it reads.
fn of_group(whole: &Scenario, name: &str) -> Vec<Flow> {
    let members: Vec<&Consumer> = whole.consumers.iter().filter(|it| group(it) == name).collect();
    let subscribed: BTreeSet<&String> = members.iter().flat_map(|it| &it.topics).collect();
    let mut groups = BTreeSet::from([name]);
    let consumers = loop {
        let consumers: Vec<&Consumer> =
            whole.consumers.iter().filter(|it| groups.contains(group(it))).collect();
        let feeds = |it: &&Consumer| {
            consumers
                .iter()
                .any(|reader| it.output.as_ref().is_some_and(|topic| reader.topics.contains(topic)))
        };
        let before = groups.len();
        groups.extend(whole.consumers.iter().filter(feeds).map(group));
        if groups.len() == before {
            break consumers;
        }
    };
    let alike = alike_topics(whole, &consumers);
    let is_kept = |topic: &String| alike.iter().any(|class| class[0] == *topic);
    let mut scenario = bare(whole, is_kept);
    let is_read =
        |topic: &String| is_kept(topic) && consumers.iter().any(|it| it.topics.contains(topic));
    scenario.producers = whole.producers.iter().filter(|it| is_read(&it.topic)).cloned().collect();
    scenario.consumers = consumers.iter().copied().cloned().collect();
    scenario.consumers.iter_mut().for_each(|it| it.topics.retain(is_kept));

    let libraries: BTreeSet<&str> = members.iter().map(|it| it.client.name()).collect();
    let flow = |topic: &String| Flow {
        environment: 0,
        application: Some(name.into()),
        library: Vec::from_iter(libraries.iter().copied()).join(", "),
        topic: topic.clone(),
        scenario: Some(scenario.clone()),
        role: if members.iter().any(|it| it.output.is_some()) {
            Role::Whole
        } else {
            Role::OnlyReads
        },
        is_beside_pipeline: false,
        producers: Vec::new(),
        caveats: Vec::new(),
        assumptions: Vec::new(),
        origin: Origin::Scenario(alike.clone()),
    };
    subscribed.into_iter().map(flow).collect()
}

/// The consumers' topics, in classes that differ only by name.
fn alike_topics(whole: &Scenario, consumers: &[&Consumer]) -> Vec<Vec<String>> {
    let traits = |name: &String| {
        let topic = whole.topics.iter().find(|it| it.name == *name);
        let writers = whole.producers.iter().filter(|it| it.topic == *name);
        let writers =
            writers.map(|it| Producer { name: String::new(), topic: String::new(), ..it.clone() });
        let uses =
            consumers.iter().map(|it| (it.topics.contains(name), it.output.as_ref() == Some(name)));
        (
            topic.map(|it| Topic { name: String::new(), ..it.clone() }),
            Vec::from_iter(writers),
            Vec::from_iter(uses),
        )
    };
    let names: BTreeSet<&String> =
        consumers.iter().flat_map(|it| it.topics.iter().chain(&it.output)).collect();
    let mut classes: Vec<(_, Vec<String>)> = Vec::new();
    for name in names {
        let traits = traits(name);
        match classes.iter_mut().find(|class| class.0 == traits) {
            Some(class) => class.1.push(name.clone()),
            None => classes.push((traits, vec![name.clone()])),
        }
    }
    classes.into_iter().map(|class| class.1).collect()
}

/// The setting, for each topic or client that the one in the flow's scenario stands for.
pub fn changes(
    whole: &Scenario,
    alike: &[Vec<String>],
    setting: &FixSetting,
) -> Vec<ScenarioChange> {
    let change = |owner: &str, key: &str, value: &str| ScenarioChange {
        owner: owner.into(),
        key: key.into(),
        value: value.into(),
    };
    let (name, key, value) = (setting.name.as_ref(), setting.key, setting.value.as_str());
    let class = |topic: &String| {
        alike.iter().find(|class| class[0] == *topic).cloned().unwrap_or(vec![topic.clone()])
    };
    match setting.owner {
        Owner::Cluster if key == "kafka" => vec![
            change("cluster", "zookeeper", ScenarioChange::UNSET),
            change("cluster", "eligible_leader_replicas", ScenarioChange::UNSET),
            change("scenario", key, value),
        ],
        Owner::Cluster if key == "brokers" => {
            let Cluster { racks, combined, .. } = &whole.cluster;
            let racks = racks.iter().cycle().take(value.parse().unwrap_or(0)).cloned();
            let racks = Vec::from_iter(racks).join(",");
            let changes = [
                Some(change("cluster", key, value)),
                combined.then(|| change("cluster", "controllers", value)),
                (!racks.is_empty()).then(|| change("cluster", "racks", &racks)),
            ];
            changes.into_iter().flatten().collect()
        }
        Owner::Cluster => vec![change("cluster", key, value)],
        Owner::Topic(_) => {
            let names = name.map(class).unwrap_or_default();
            let topics = whole.topics.iter().filter(|topic| names.contains(&topic.name));
            let change_topic = |topic: &Topic| {
                let change = |key, value| change(&format!("topic:{}", topic.name), key, value);
                match (key, topic.assignment.len()) {
                    ("replication.factor", 0) => vec![change("replication_factor", value)],
                    ("replication.factor", partitions) => vec![
                        change("assignment", ScenarioChange::UNSET),
                        change("partitions", &partitions.to_string()),
                        change("replication_factor", value),
                    ],
                    _ => vec![change(key, value)],
                }
            };
            topics.flat_map(change_topic).collect()
        }
        Owner::Producer(_) => {
            let Some(named) = whole.producers.iter().position(|it| Some(&it.name) == name) else {
                return Vec::new();
            };
            let traits =
                |index| (whole.platform(Owner::Producer(index)), &whole.producers[index].config);
            let topics = class(&whole.producers[named].topic);
            let is_alike = |&index: &usize| {
                topics.contains(&whole.producers[index].topic) && traits(index) == traits(named)
            };
            let owners = (0..whole.producers.len()).filter(is_alike).map(Owner::Producer);
            owners.flat_map(|owner| of_client(whole, owner, key, value)).collect()
        }
        Owner::Consumer(_) | Owner::Output(_) => {
            let Some(named) = whole.consumers.iter().position(|it| Some(&it.name) == name) else {
                return Vec::new();
            };
            let owner = match setting.owner {
                Owner::Output(_) => Owner::Output,
                _ => Owner::Consumer,
            };
            let traits = |index| (whole.platform(owner(index)), group(&whole.consumers[index]));
            let alike = (0..whole.consumers.len()).filter(|&index| traits(index) == traits(named));
            alike.flat_map(|index| of_client(whole, owner(index), key, value)).collect()
        }
    }
}

/// Sets the key, and takes out the setting's other names, under which an old value would stay.
fn of_client(whole: &Scenario, owner: Owner, key: &str, value: &str) -> Vec<ScenarioChange> {
    let (kind, table) = match owner {
        Owner::Producer(_) => ("producer", ""),
        Owner::Output(_) => ("consumer", "output_config."),
        _ => ("consumer", ""),
    };
    let change = |key: &str, value: &str| ScenarioChange {
        owner: format!("{kind}:{}", whole.name_of(owner).map_or("", String::as_str)),
        key: format!("{table}{key}"),
        value: value.into(),
    };
    let entry = catalogue::find(key, owner.scope(), whole.platform(owner).client);
    let names = whole.config(owner).iter().map(|it| it.0);
    let others = names.filter(|name| *name != key && entry.is_some_and(|it| it.is_called(name)));
    others.map(|name| change(name, ScenarioChange::UNSET)).chain([change(key, value)]).collect()
}
