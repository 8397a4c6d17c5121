//! Events: what each action may be aimed at, and the order in which they fire.

use std::rc::Rc;

use super::settings::{Subject, Timeline};
use super::{check_time, topics};
use crate::catalogue::{self, Scope};
use crate::error::{Place, refuse};
use crate::plan::{self, Action as Planned};
use crate::resolve::{self, Given};
use crate::{
    Action, ConsumerId, Error, Event, Instant, LinkFault, Node, Overrides, Owner, Partition, Plan,
    ProducerId, Scenario, Setting, Span, Target, TopicId, limits,
};

pub(super) fn plan(
    scenario: &Scenario,
    plan: &Plan,
    timeline: &mut Timeline,
) -> Result<Vec<plan::Event>, Error> {
    // Time, place in the file, and whether this is the end of a `set` with `for`.
    let mut order: Vec<(Instant, usize, bool)> = Vec::new();
    for (index, event) in scenario.events.iter().enumerate() {
        check_shape(event).at("events", index)?;
        let undo = event.lasts.filter(|_| matches!(event.action, Action::Set(_)));
        let undo = undo.map(|lasts| (event.at + lasts, index, true));
        for step in [(event.at, index, false)].into_iter().chain(undo) {
            order.insert(order.partition_point(|earlier| *earlier < step), step);
        }
    }
    let mut events = Vec::new();
    for (at, index, undoes) in order {
        let step = Step { scenario, plan, index, event: &scenario.events[index] };
        events.push(step.plan(at, undoes, timeline).at("events", index)?);
    }
    Ok(events)
}

fn check_shape(event: &Event) -> Result<(), Error> {
    let Event { action, target, peers, lasts, at } = event;
    let name = action.name();
    check_time(Span(at.0), "at")?;
    check_time(lasts.unwrap_or_default(), "for")?;
    if let Action::Link(LinkFault::Slow { by }) = action {
        check_time(*by, "by")?;
    }
    if let Action::Send { count, key } = action {
        refuse(*count == 0, "count", "`send` sends nothing", "Write 1 or more.")?;
        limits::TEXT_BYTES.check_len(key.as_ref().map_or(0, String::len)).under("key")?;
    }
    limits::PEERS.check_len(peers.len()).under("peers")?;
    let cause = format!("`{name}` cannot be undone");
    refuse(lasts.is_some() && !action.can_last(), "for", &cause, "Remove `for`.")?;
    let cause = format!("`{name}` has no other side");
    refuse(
        !peers.is_empty() && !matches!(action, Action::Link(_)),
        "peers",
        &cause,
        "Remove `peers`.",
    )?;
    let (fits, remedy) = match (action, target) {
        (Action::Set(_), target) => (
            !matches!(
                target,
                Some(
                    Target::Controller
                        | Target::Leader { .. }
                        | Target::Coordinator { .. }
                        | Target::TransactionCoordinator { .. }
                )
            ),
            "Name a broker, a rack, a topic or a client, or nothing for every broker.",
        ),
        (Action::AddPartitions { .. } | Action::Elect { .. }, target) => {
            (matches!(target, Some(Target::Topic(_))), "Name a topic, such as `topic:orders`.")
        }
        (Action::Poison, target) => {
            (matches!(target, Some(Target::Consumer(_))), "Name a consumer, as `consumer:NAME`.")
        }
        (Action::Send { .. }, target) => {
            (matches!(target, Some(Target::Producer(_))), "Name a producer, as `producer:NAME`.")
        }
        (Action::Start | Action::Resume | Action::Heal, None) => (true, ""),
        (_, None | Some(Target::Topic(_))) => (false, NAME_A_NODE),
        _ => (true, ""),
    };
    let cause = match target {
        Some(_) => format!("`{name}` does not apply to this target"),
        None => format!("`{name}` needs a `target`"),
    };
    refuse(!fits, "target", &cause, remedy)
}

const NAME_A_NODE: &str =
    "Name a broker, a rack, a leader, a coordinator, the controller or a client.";

struct Step<'a> {
    scenario: &'a Scenario,
    plan: &'a Plan,
    index: usize,
    event: &'a Event,
}

impl Step<'_> {
    fn plan(
        &self,
        at: Instant,
        undoes: bool,
        timeline: &mut Timeline,
    ) -> Result<plan::Event, Error> {
        let event = self.event;
        let (topic, targets) = match &event.target {
            Some(Target::Topic(name)) => {
                (Some(topics::find(&self.plan.topics, name).under("target")?), Vec::new())
            }
            Some(target) => (None, self.nodes(target).under("target")?),
            None => (None, Vec::new()),
        };
        let mut peers = Vec::new();
        for (place, peer) in event.peers.iter().enumerate() {
            peers.extend(self.nodes(peer).at("peers", place)?);
        }
        let mut lasts = event.lasts;
        // `check_shape` saw to it that the actions that need a topic have one.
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
            Action::Set(config) => {
                lasts = None;
                let subjects = subjects(topic, &targets);
                match undoes {
                    true => timeline.undo(self.index, &subjects).under("for")?,
                    false => {
                        let given = self.read(config, subjects[0]).under("config")?;
                        timeline.apply(self.index, &subjects, &given).under("config")?;
                    }
                }
                Planned::Set(Rc::new(timeline.config.clone()))
            }
        };
        Ok(plan::Event { at, source: self.index as u32, action, targets, peers, lasts })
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

    fn read(&self, config: &Overrides, subject: Subject) -> Result<Given, Error> {
        let (scope, owner) = match subject {
            Subject::Client(owner) => (owner.scope(), owner),
            Subject::Topic(_) => (Scope::Topic, Owner::Cluster),
            Subject::Cluster | Subject::Broker(_) => (Scope::Broker, Owner::Cluster),
        };
        refuse(config.is_empty(), "", "`set` changes nothing", "Give the settings in `config`.")?;
        let platform = self.scenario.platform(owner);
        let given = resolve::read(config, scope, platform)?;
        for (name, _) in config.iter() {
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
            Target::Controller => node(Node::Controller),
            Target::Broker(id) => {
                let remedy = format!("Use an id from 1 to {}.", plan.brokers);
                let known = (1..=plan.brokers).contains(&id.0);
                refuse(!known, "", &format!("there is no broker {}", id.0), &remedy)?;
                node(Node::Broker(*id))
            }
            Target::Rack(name) => {
                position("rack", name, plan.racks.iter().collect())?;
                return Ok(plan.brokers_in(name).map(|id| node(Node::Broker(id))).collect());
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
        let mut names: Vec<&str> = names.iter().map(|name| name.as_str()).collect();
        names.dedup();
        Error::unknown(what, name, &names)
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
