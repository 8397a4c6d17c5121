//! Events: their targets and arguments resolved, in the order in which they fire.

use std::rc::Rc;

use super::settings::{self, SettingsHistory, Subject};
use super::shape::{self, NAME_A_NODE};
use super::topics;
use crate::catalogue::{self, Scope};
use crate::error::{ErrorPath, refuse};
use crate::plan::{self, Action as Planned};
use crate::resolve::{self, Given};
use crate::{
    Action, BrokerId, ConsumerId, Error, Event, Instant, Node, Overrides, Owner, Partition, Plan,
    ProducerId, Roll, Scenario, Setting, Target, TopicId,
};

pub(super) fn plan(scenario: &Scenario, plan: &Plan) -> Result<Vec<plan::Event>, Error> {
    // Time, place in the file, and whether this is the end of a `set` with `for`.
    let mut order: Vec<(Instant, usize, bool)> = Vec::new();
    for (index, event) in scenario.events.iter().enumerate() {
        shape::check(event).at("events", index)?;
        let undo = event.lasts.filter(|_| matches!(event.action, Action::Set(_)));
        let undo = undo.map(|lasts| (event.at + lasts, index, true));
        for step in [(event.at, index, false)].into_iter().chain(undo) {
            order.insert(order.partition_point(|earlier| *earlier < step), step);
        }
    }
    // Most scenarios change no setting, and so need no history.
    let (mut events, mut history) = (Vec::new(), None);
    for (at, index, undoes) in order {
        let step = Step { scenario, plan, index, event: &scenario.events[index] };
        events.push(step.plan(at, undoes, &mut history).at("events", index)?);
    }
    Ok(events)
}

struct Step<'a> {
    scenario: &'a Scenario,
    plan: &'a Plan,
    index: usize,
    event: &'a Event,
}

impl<'a> Step<'a> {
    fn plan(
        &self,
        at: Instant,
        undoes: bool,
        history: &mut Option<SettingsHistory<'a>>,
    ) -> Result<plan::Event, Error> {
        let event = self.event;
        let (topic, mut targets) = match &event.target {
            Some(Target::Topic(name)) => {
                (Some(topics::find(&self.plan.topics, name).under("target")?), Vec::new())
            }
            Some(target) => (None, self.nodes(target).under("target")?),
            None => (None, Vec::new()),
        };
        if matches!(event.action, Action::Roll(_)) && targets.is_empty() {
            targets = self.plan.broker_ids().map(Node::Broker).map(plan::Target::Node).collect();
        }
        if matches!(event.action, Action::Roll(_) | Action::FillDisk | Action::Set(_)) {
            // A rack's separate controllers have no part in these.
            targets
                .retain(|it| !matches!(it, plan::Target::Node(Node::Controller | Node::Voter(_))));
            let is_empty = targets.is_empty() && matches!(event.target, Some(Target::Rack(_)));
            refuse(is_empty, "target", "this rack has no brokers", "Name another.")?;
        }
        let mut peers = Vec::new();
        for (place, peer) in event.peers.iter().enumerate() {
            peers.extend(self.nodes(peer).at("peers", place)?);
        }
        let mut lasts = event.lasts;
        // `shape::check` saw to it that the actions that need a topic have one.
        let named = topic.unwrap_or(TopicId(0));
        let action = match &event.action {
            Action::Down(outage) => Planned::Down(*outage),
            Action::Start => Planned::Start,
            Action::Pause => Planned::Pause,
            Action::Resume => Planned::Resume,
            Action::Link(fault) => Planned::Link(*fault),
            Action::Heal => Planned::Heal,
            Action::Poison => Planned::Poison,
            Action::Send { .. } => Planned::Send,
            Action::Elect { unclean } => Planned::Elect { topic: named, unclean: *unclean },
            Action::AddPartitions { to } => self.add_partitions(named, *to)?,
            &Action::Roll(Roll { wait, gap, down, wipe }) => {
                let wipe = wipe.unwrap_or(self.scenario.cluster.ephemeral);
                Planned::Roll { wait, gap, down, wipe }
            }
            Action::Reassign { assignment } => self.reassign(named, assignment)?,
            Action::FillDisk => Planned::FillDisk,
            Action::Note => Planned::Note,
            Action::Set(set) => {
                lasts = None;
                let history = match history {
                    Some(history) => history,
                    None => history.insert(SettingsHistory::new(
                        self.scenario,
                        settings::cluster(self.scenario)?,
                        &self.plan.topics,
                    )?),
                };
                let subjects = subjects(topic, &targets);
                match undoes {
                    true => history.undo(self.index, &subjects).under("for")?,
                    false => {
                        let given = self.read(&set.config, subjects[0]).under("config")?;
                        history.apply(self.index, &subjects, &given).under("config")?;
                    }
                }
                Planned::Set(Rc::new(history.config.clone()))
            }
        };
        let note = event.note.clone().filter(|_| !undoes);
        Ok(plan::Event { at, source: self.index as u32, action, targets, peers, lasts, note })
    }

    fn add_partitions(&self, topic: TopicId, to: u16) -> Result<Planned, Error> {
        let planned = self.plan.topic(topic);
        refuse(
            planned.kind.is_internal(),
            "target",
            "an internal topic cannot grow",
            "Name another.",
        )?;
        refuse(
            planned.assignment.is_empty(),
            "target",
            "the brokers cannot create this topic",
            "Declare it, or lower default.replication.factor.",
        )?;
        let cause =
            format!("the topic starts with {} partitions, and can only grow", planned.partitions);
        refuse(to < planned.partitions, "to", &cause, "Write the new total.")?;
        Ok(Planned::AddPartitions { topic, to })
    }

    fn reassign(&self, topic: TopicId, assignment: &[Vec<BrokerId>]) -> Result<Planned, Error> {
        let (planned, brokers) = (self.plan.topic(topic), self.plan.brokers);
        let grown = self.scenario.events.iter().filter_map(|other| match other.action {
            Action::AddPartitions { to } if other.target == self.event.target => {
                (other.at <= self.event.at).then_some(to)
            }
            _ => None,
        });
        let count = grown.fold(planned.partitions, u16::max);
        refuse(
            assignment.len() != count.into(),
            "assignment",
            &format!("it lists {} partitions of {count}", assignment.len()),
            "List the replicas of each, as in [[2, 3, 4]]. Repeat those that are not to move.",
        )?;
        for (index, replicas) in assignment.iter().enumerate() {
            let path = format!("assignment[{index}]");
            let cause = format!("partition {index} would have no replica");
            refuse(replicas.is_empty(), &path, &cause, "List at least one broker.")?;
            for (place, id) in replicas.iter().enumerate() {
                let remedy = format!("Use ids from 1 to {brokers}, or raise `cluster.brokers`.");
                let cause = format!("there is no broker {}", id.0);
                refuse(!(1..=brokers).contains(&id.0), &path, &cause, &remedy)?;
                let cause = format!("broker {} is listed twice", id.0);
                refuse(replicas[..place].contains(id), &path, &cause, "List it once.")?;
            }
        }
        Ok(Planned::Reassign { topic, assignment: assignment.into() })
    }

    fn read(&self, config: &Overrides, subject: Subject) -> Result<Given, Error> {
        let (scope, owner) = match subject {
            Subject::Client(owner) => (owner.scope(), owner),
            Subject::Topic(_) => (Scope::Topic, Owner::Cluster),
            Subject::Cluster | Subject::Broker(_) => (Scope::Broker, Owner::Cluster),
        };
        for field in ["rate", "processing"] {
            let (cause, remedy) =
                ("it is not one of Kafka's settings", "Write it beside `config`.");
            refuse(config.get(field).is_some(), field, cause, remedy)?;
        }
        let platform = self.scenario.platform(owner);
        let given = resolve::read(config, scope, platform)?;
        for (name, _) in config.iter().filter(|(_, value)| *value != catalogue::NOT_KEPT) {
            let Some(entry) = catalogue::find(name, scope, platform.client) else { continue };
            let cause = format!("a running {} cannot change it", scope.name());
            refuse(!entry.dynamic, name, &cause, "Set it from the start, in `config`.")?;
            refuse(
                entry.setting == Setting::MinInsyncReplicas
                    && matches!(subject, Subject::Broker(_))
                    && self.plan.rules.eligible_leader_replicas,
                name,
                "with eligible leader replicas, Kafka refuses it for one broker",
                "Remove `target` to set it for the cluster, or aim at a topic.",
            )?;
        }
        Ok(given)
    }

    fn nodes(&self, target: &Target) -> Result<Vec<plan::Target>, Error> {
        let plan = self.plan;
        let node = plan::Target::Node;
        let one = match target {
            Target::Controller => return Ok(plan.voters.iter().copied().map(node).collect()),
            Target::ActiveController => plan::Target::ActiveController,
            Target::Voter(id) => {
                let count = plan.voters.len();
                let remedy = format!("Use 1 to {count}, or raise `cluster.controllers`.");
                let known = (1..=count).contains(&id.0.into());
                refuse(!known, "", &format!("there is no controller {}", id.0), &remedy)?;
                node(plan.voters[id.index()])
            }
            Target::Broker(id) => {
                let remedy = format!("Use an id from 1 to {}.", plan.brokers);
                let known = (1..=plan.brokers).contains(&id.0);
                refuse(!known, "", &format!("there is no broker {}", id.0), &remedy)?;
                node(Node::Broker(*id))
            }
            Target::Rack(name) => {
                position("rack", name, plan.racks.iter().chain(&plan.voter_racks).collect())?;
                let within = plan.processes().filter(|&it| plan.rack_of(it) == Some(name));
                return Ok(within.map(node).collect());
            }
            Target::Producer(name) => {
                let names = plan.producers.iter().map(|it| &it.name).collect();
                node(Node::Producer(ProducerId(position("producer", name, names)? as u16)))
            }
            Target::Consumer(name) => {
                let names = plan.consumers.iter().map(|it| &it.name).collect();
                node(Node::Consumer(ConsumerId(position("consumer", name, names)? as u16)))
            }
            Target::Topic(_) => {
                return Err(Error::new("a topic is not on the network", NAME_A_NODE));
            }
            Target::Leader { topic, partition } => {
                let topic = topics::find(&plan.topics, topic)?;
                let count =
                    plan.topic(topic).assignment.len().max(plan.topic(topic).partitions.into());
                let cause = format!("the topic has no partition {partition}");
                refuse(
                    usize::from(*partition) >= count,
                    "",
                    &cause,
                    &format!("Use 0 to {}.", count - 1),
                )?;
                plan::Target::LeaderOf(Partition { topic, index: *partition })
            }
            Target::Coordinator { group } => {
                let names = plan.groups.iter().map(|it| &it.name).collect();
                plan::Target::LeaderOf(plan.groups[position("group", group, names)?].home)
            }
            Target::TransactionCoordinator { id } => {
                let ids = &plan.transactional_ids;
                let names = ids.iter().map(|it| &it.name).collect();
                plan::Target::LeaderOf(ids[position("transactional id", id, names)?].home)
            }
        };
        Ok(vec![one])
    }
}

fn position(what: &str, name: &str, names: Vec<&String>) -> Result<usize, Error> {
    names.iter().position(|known| *known == name).ok_or_else(|| {
        let firsts = names.iter().enumerate().filter(|(place, it)| !names[..*place].contains(it));
        Error::unknown(what, name, &firsts.map(|(_, it)| it.as_str()).collect::<Vec<_>>())
    })
}

/// Whose settings a `set` with these targets changes. Never empty.
fn subjects(topic: Option<TopicId>, targets: &[plan::Target]) -> Vec<Subject> {
    let subject = |target: &plan::Target| match target {
        plan::Target::Node(Node::Broker(id)) => Subject::Broker(*id),
        plan::Target::Node(Node::Producer(id)) => Subject::Client(Owner::Producer(id.index())),
        plan::Target::Node(Node::Consumer(id)) => Subject::Client(Owner::Consumer(id.index())),
        _ => Subject::Cluster,
    };
    match targets {
        [] => vec![topic.map_or(Subject::Cluster, Subject::Topic)],
        _ => targets.iter().map(subject).collect(),
    }
}
