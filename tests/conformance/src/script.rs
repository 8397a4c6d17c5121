//! Turns a scenario into the JSON that the harness plays (`Plan.java`), or says why it cannot.
//!
//! Only the settings that the scenario states are passed on, so a wrong default in the catalogue
//! shows up as a difference. A field that few scenarios need is left out of the others, so that
//! their recordings stay current.

use std::collections::BTreeMap;

use anyhow::{Result, bail, ensure};
use highwater_scenario::catalogue::Scope;
use highwater_scenario::plan::{self, TopicKind};
use highwater_scenario::scenario::Overrides;
use highwater_scenario::{
    Action, BrokerId, Changes, Client, Commit, ConsumerId, Event, LinkFault, Node, OnError, Outage,
    Partition, Plan, ProducerId, RollWait, Scenario, Setting, Span, Target,
};
use serde_json::{Value, json};

use crate::{libraries, names};

type Settings = BTreeMap<String, String>;

pub fn script(scenario: &Scenario, plan: &Plan) -> Result<Value> {
    if let Some(feature) = unplayable(scenario, plan) {
        bail!("the harness cannot play {feature}; take that out of the scenario");
    }
    libraries::script::require_playable(scenario, plan)?;
    let mut config = settings(&scenario.cluster.config);
    let mut topics: Vec<Value> = (scenario.topics.iter().zip(plan.topics.iter()))
        .map(|(it, planned)| {
            let assignment = planned.assignment.iter().map(Vec::as_slice);
            topic(&it.name, planned.partitions.into(), assignment, settings(&it.config))
        })
        .collect();
    let internal = Internal::all(plan);
    topics.extend(internal.iter().map(|it| it.topic(plan, &mut config)));

    let feature = |on| format!("eligible.leader.replicas.version={}", u8::from(on));
    let brokers =
        plan.broker_ids().map(|id| json!({"id": id.0, "rack": plan.racks.get(id.index())}));
    let producers = (0..).map(ProducerId).take(plan.producers.len());
    let consumers = (0..).map(ConsumerId).take(plan.consumers.len());
    let events = plan
        .events
        .iter()
        .map(|planned| event(&scenario.events[planned.source as usize], planned, plan, &internal));
    let mut script = json!({
        "duration_ms": millis(plan.duration.0),
        "latency_us": plan.latency.0,
        "writeback_ms": millis(plan.writeback.0),
        "features": Vec::from_iter(scenario.cluster.eligible_leader_replicas.map(feature)),
        "brokers": Vec::from_iter(brokers),
        "config": config,
        "topics": topics,
        "producers": producers.map(|id| producer(scenario, plan, id)).collect::<Result<Vec<_>>>()?,
        "consumers": consumers.map(|id| consumer(scenario, plan, id)).collect::<Result<Vec<_>>>()?,
        "events": events.collect::<Result<Vec<_>>>()?,
    });
    if plan.has_quorum() {
        script["voters"] = plan.voters.iter().copied().map(names::node).collect();
    }
    Ok(script)
}

fn unplayable(scenario: &Scenario, plan: &Plan) -> Option<&'static str> {
    let any_consumer = |test: fn(&plan::Consumer) -> bool| plan.consumers.iter().any(test);
    let homes = plan.groups.iter().map(|it| it.home);
    let mut homes = homes.chain(plan.transactional_ids.iter().map(|it| it.home));
    let may_vote = |target: &plan::Target| match *target {
        plan::Target::Node(node) => plan.voters.contains(&node),
        plan::Target::LeaderOf(_) => matches!(plan.voters[0], Node::Broker(_)),
        plan::Target::ActiveController => true,
    };
    let wipes_controller = |event: &plan::Event| {
        use plan::Action::{Down, Roll};
        matches!(event.action, Down(Outage::Wipe) | Roll { wipe: true, .. })
            && event.targets.iter().any(may_vote)
    };
    let rolls = plan.events.iter().filter(|it| matches!(it.action, plan::Action::Roll { .. }));
    let sends_tombstones = plan.producers.iter().flat_map(|it| &it.sends).any(|it| it.tombstone);
    let versions = scenario.producers.iter().map(|it| (it.client, it.client_version));
    let mut versions =
        versions.chain(scenario.consumers.iter().map(|it| (it.client, it.client_version)));
    let features = [
        (
            versions.any(|(client, version)| client == Client::Java && version.is_some()),
            "`client_version` for the Java client",
        ),
        (scenario.consumers.iter().any(|it| it.commit_interval.is_some()), "`commit_interval`"),
        (plan.rules.zookeeper, "ZooKeeper mode"),
        (plan.rack_latency != Span::ZERO, "`rack_latency`"),
        (plan.topics.iter().any(|it| it.kind == TopicKind::AutoCreated), "undeclared topics"),
        (
            homes.any(|home| plan.topic(home.topic).assignment.is_empty()),
            "an internal topic with more replicas than there are brokers",
        ),
        (plan.events.iter().any(wipes_controller), "a wipe that may strike a controller"),
        (
            plan.producers.iter().any(|it| !it.sends.is_empty() && it.transactional_id.is_some()),
            "`send` on a transactional producer",
        ),
        (
            sends_tombstones && any_consumer(|it| it.output.is_some()),
            "tombstones beside a consumer's `output`",
        ),
        (rolls.count() > 1, "more than one `roll`"),
        (any_consumer(|it| it.driver.commit == Commit::External), "`commit = \"external\"`"),
        (any_consumer(|it| it.framework.is_some()), "`framework`"),
        (any_consumer(|it| it.driver.commit == Commit::Periodic), "`commit = \"periodic\"`"),
        (any_consumer(|it| it.driver.attempts > 1), "`attempts`"),
        (
            any_consumer(|it| it.driver.on_error == OnError::DeadLetter),
            "`on_error = \"dead_letter\"`",
        ),
        (any_consumer(|it| it.deduplicate), "`deduplicate`"),
        (any_consumer(|it| it.driver.commit_first_position), "`commit_first_position`"),
        (
            any_consumer(|it| it.threads > 0 && it.driver.on_error == OnError::Close),
            "`on_error = \"close\"` with `threads`",
        ),
    ];
    features.into_iter().find(|&(used, _)| used).map(|(_, feature)| feature)
}

fn millis(micros: u64) -> u64 {
    micros / 1000
}

fn settings(overrides: &Overrides) -> Settings {
    overrides.0.iter().cloned().collect()
}

fn ids(replicas: &[BrokerId]) -> Vec<u16> {
    replicas.iter().map(|id| id.0).collect()
}

fn topic<'a>(
    name: &str,
    partitions: usize,
    assignment: impl Iterator<Item = &'a [BrokerId]>,
    config: Settings,
) -> Value {
    let assignment = Vec::from_iter(assignment.map(ids));
    json!({"name": name, "partitions": partitions, "assignment": assignment, "config": config})
}

/// An internal topic, cut down to the fewest partitions that keep its users as they are in the
/// plan: on the same replicas, and apart or together. Idle partitions only slow the start.
struct Internal {
    /// For each partition that is played, the plan's that it stands for.
    stands_for: Vec<Partition>,
    used: BTreeMap<Partition, usize>,
}

/// The plan's partition that a played one of an internal topic stands for, if any client uses it.
pub fn internal_partition(plan: &Plan, played: &str) -> Option<Partition> {
    let mut used = Internal::all(plan).into_iter().flat_map(|topic| topic.used);
    let name = |home, slot| plan.partition_name(Partition { index: slot as u16, ..home });
    used.find(|&(home, slot)| name(home, slot) == played).map(|(home, _)| home)
}

impl Internal {
    fn all(plan: &Plan) -> Vec<Self> {
        let groups = plan.groups.iter().map(|group| (group.name.as_str(), group.home));
        let ids = plan.transactional_ids.iter().map(|id| (id.name.as_str(), id.home));
        [Self::new(groups.collect()), Self::new(ids.collect())].into_iter().flatten().collect()
    }

    fn new(users: Vec<(&str, Partition)>) -> Option<Self> {
        let topic = users.first()?.1.topic;
        (1..=u16::MAX).find_map(|count| {
            let slot = |name: &str| (java_hash(name) % u32::from(count)) as usize;
            let alike = |&(name, home): &(&str, Partition)| {
                users.iter().all(|&(other, its)| (slot(name) == slot(other)) == (home == its))
            };
            users.iter().all(alike).then(|| {
                let used: BTreeMap<_, _> =
                    users.iter().map(|&(it, home)| (home, slot(it))).collect();
                let mut stands_for =
                    Vec::from_iter((0..count).map(|index| Partition { topic, index }));
                used.iter().for_each(|(&home, &slot)| stands_for[slot] = home);
                Self { stands_for, used }
            })
        })
    }

    fn topic(&self, plan: &Plan, cluster: &mut Settings) -> Value {
        let id = self.stands_for[0].topic;
        let mut config = Settings::from([("cleanup.policy".into(), "compact".into())]);
        let count_setting = if plan.topic(id).kind == TopicKind::Offsets {
            "offsets.topic.num.partitions"
        } else {
            let min_isr = plan.config.topic(id).number(Setting::MinInsyncReplicas);
            config.insert("min.insync.replicas".into(), min_isr.to_string());
            config.insert("unclean.leader.election.enable".into(), "false".into());
            "transaction.state.log.num.partitions"
        };
        cluster.insert(count_setting.into(), self.stands_for.len().to_string());
        let assignment = self.stands_for.iter().map(|&partition| plan.replicas(partition));
        topic(&plan.topic(id).name, self.stands_for.len(), assignment, config)
    }
}

/// `Utils.abs(name.hashCode())`, by which Kafka picks a coordinator.
fn java_hash(name: &str) -> u32 {
    let step = |hash: i32, unit| hash.wrapping_mul(31).wrapping_add(i32::from(unit));
    name.encode_utf16().fold(0, step).checked_abs().unwrap_or(0).unsigned_abs()
}

fn producer(scenario: &Scenario, plan: &Plan, id: ProducerId) -> Result<Value> {
    let (written, it) = (&scenario.producers[id.index()], &plan.producers[id.index()]);
    let rate = it.schedule[0].rate;
    let mut producer = json!({
        "node": names::node(Node::Producer(id)),
        "topic": plan.topic(it.topic).name,
        "start_ms": millis(it.start.0),
        "rate_records": rate.records,
        "rate_per_us": rate.per.0,
        "count": it.records(),
        "keys": it.keys,
        "record_bytes": it.record_bytes,
        "transaction_records": it.transactional_id.map_or(1, |_| it.transaction_records),
        "resend": it.resend,
        "config": settings(&written.config),
    });
    if it.schedule.len() > 1 || !it.sends.is_empty() {
        let record = |index| {
            let key = it.key(index).map(|key| plan.key_name(key));
            let at = millis(it.due(index).0);
            json!({"at_ms": at, "key": key, "tombstone": it.is_tombstone(index)})
        };
        producer["records"] = (0..it.records()).map(record).collect();
    }
    if it.timestamp_age != Span::ZERO {
        producer["timestamp_age_ms"] = millis(it.timestamp_age.0).into();
    }
    if it.client != Client::Java {
        let library = (it.client, written.client_version);
        libraries::script::describe(&mut producer, Scope::Producer, library, &written.config)?;
    }
    Ok(producer)
}

fn consumer(scenario: &Scenario, plan: &Plan, id: ConsumerId) -> Result<Value> {
    let (written, it) = (&scenario.consumers[id.index()], &plan.consumers[id.index()]);
    let mut config = settings(&written.config);
    config.insert("group.id".into(), plan.groups[it.group.index()].name.clone());
    if written.commit.is_some() {
        config.entry("enable.auto.commit".into()).or_insert("false".into());
    }
    let mut output_config = settings(&written.output_config);
    if let Some(index) = it.transactional_id {
        let name = plan.transactional_ids[usize::from(index)].name.clone();
        output_config.insert("transactional.id".into(), name);
    }
    let mut consumer = json!({
        "node": names::node(Node::Consumer(id)),
        "topics": written.topics,
        "start_ms": millis(it.start.0),
        "processing_us": it.processing.0,
        "commit": format!("{:?}", it.driver.commit).to_lowercase(),
        "threads": it.threads,
        "on_error": format!("{:?}", it.driver.on_error).to_lowercase(),
        "output": written.output,
        "output_config": output_config,
        "config": config,
    });
    if !it.processing_changes.is_empty() {
        let changes = it.processing_changes.iter();
        consumer["paces"] = changes
            .map(|(from, takes)| json!({"from_ms": millis(from.0), "processing_us": takes.0}))
            .collect();
    }
    if it.client != Client::Java {
        let library = (it.client, written.client_version);
        libraries::script::describe(&mut consumer, Scope::Consumer, library, &written.config)?;
    }
    Ok(consumer)
}

fn event(it: &Event, planned: &plan::Event, plan: &Plan, internal: &[Internal]) -> Result<Value> {
    let target = |target: &plan::Target| match *target {
        plan::Target::Node(node) => names::node(node),
        plan::Target::ActiveController => "active".into(),
        plan::Target::LeaderOf(partition) => {
            let slot = internal.iter().find_map(|topic| topic.used.get(&partition));
            let index = slot.map_or(partition.index, |&slot| slot as u16);
            plan.partition_name(Partition { index, ..partition })
        }
    };
    let topic = match &it.target {
        Some(Target::Topic(name)) => Some(name),
        _ => None,
    };
    let mut event = json!({
        "at_ms": millis(planned.at.0),
        "source": planned.source,
        "action": it.action.name(),
        "targets": Vec::from_iter(planned.targets.iter().map(target)),
        "peers": Vec::from_iter(planned.peers.iter().map(target)),
        "for_ms": planned.lasts.map(|span| millis(span.0)),
        "topic": topic,
        "by_us": 0, "to": 0, "unclean": false, "config": {},
    });
    match &it.action {
        Action::Link(LinkFault::Slow { by }) => event["by_us"] = by.0.into(),
        Action::AddPartitions { to } => event["to"] = (*to).into(),
        Action::Elect { unclean } => event["unclean"] = (*unclean).into(),
        Action::Reassign { assignment } => {
            event["assignment"] = assignment.iter().map(|replicas| ids(replicas)).collect();
        }
        Action::Set(Changes { config, .. }) if !config.is_empty() => {
            ensure!(
                it.lasts.is_none() && (topic.is_some() || it.target.is_none()),
                "the harness cannot play `set` with `config` on a client, on one broker or with \
                 `for`; aim it at a topic or the whole cluster"
            );
            event["config"] = json!(settings(config));
        }
        _ => {}
    }
    if let plan::Action::Roll { wait, gap, down, wipe } = planned.action {
        let (in_sync, gap, down) = (wait == RollWait::InSync, millis(gap.0), millis(down.0));
        event["roll"] = json!({"in_sync": in_sync, "gap_ms": gap, "down_ms": down, "wipe": wipe});
    }
    Ok(event)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hashes_as_java_does() {
        assert_eq!(java_hash("billing"), 109_829_509);
        // Its hash code is the one integer with no absolute value.
        assert_eq!(java_hash("polygenelubricants"), 0);
    }
}
