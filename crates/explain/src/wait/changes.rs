//! Changes that take effect only when a client comes across them.

use highwater_history::{Abandonment, Exit, Fact, Offset};
use highwater_replay::Notebook;
use highwater_scenario::plan::{Action, Event, Target};
use highwater_scenario::{Instant, Node, OnError, ProducerId, Setting, Span, TopicId};
use highwater_sim::view::Status;

use super::{Scene, Timer, Wait, earlier};

impl Scene<'_> {
    /// The latest first.
    fn fired(&self) -> impl Iterator<Item = &Event> {
        self.plan.events.iter().rev().filter(|event| event.at <= self.now)
    }
}

pub(super) fn poison(scene: &Scene) -> Option<Wait> {
    let event = scene.fired().find(|event| event.action == Action::Poison)?;
    let [Target::Node(node @ Node::Consumer(id))] = event.targets[..] else { return None };
    let planned = &scene.plan.consumers[id.index()];
    let throws = |fact: &Fact| match *fact {
        Fact::Abandoned { consumer, why, .. } => {
            consumer == id && matches!(why, Abandonment::HandlerThrew | Abandonment::DeadLettered)
        }
        _ => *fact == Fact::Exiting { node, why: Exit::HandlerThrew },
    };
    let unnoted =
        if planned.on_error == OnError::Retry { Notebook::UNREPEATED } else { Span::ZERO };
    let has_thrown = scene.last(&throws).is_some_and(|at| at + unnoted >= event.at);
    let cured = event.lasts.map_or(Instant::NEVER, |lasts| event.at + lasts);
    let until = earlier(scene.next(&throws), Some(cured).filter(|&at| at <= scene.known));
    let is_prompt = until.is_some_and(|at| at - event.at < Span::seconds(1));
    if has_thrown || is_prompt || cured <= scene.now || scene.known < scene.now {
        return None;
    }
    let name = &planned.name;
    let sentence = match planned.attempts {
        1 => format!(
            "The poison waits for the next record that {name} handles. Only then does its handler throw."
        ),
        most => format!(
            "The poison strikes one record, and {name} tries its handler on that record up to {most} times."
        ),
    };
    Some(Wait { sentence, until })
}

pub(super) fn added_partitions(scene: &Scene) -> Option<Wait> {
    let mut growths = scene.fired().filter_map(|event| match event.action {
        Action::AddPartitions { topic, .. } => Some((topic, event.at)),
        _ => None,
    });
    let (topic, at) = growths.next()?;
    unaware_group(scene, topic).or_else(|| unaware_producer(scene, topic, at))
}

/// A classic group goes by its first member's metadata. Under KIP-848 the broker assigns.
fn unaware_group(scene: &Scene, topic: TopicId) -> Option<Wait> {
    let (plan, count) = (scene.plan, scene.partitions_of(topic).len() as u16);
    scene.snapshot.groups.iter().find_map(|view| {
        let leader = *view.members.first()?;
        let (planned, settings) = (&plan.consumers[leader.index()], scene.config.consumer(leader));
        let known = scene.world.known_partitions(leader, topic);
        let reads = view.members.iter().any(|id| plan.consumers[id.index()].topics.contains(&topic));
        if !reads || !(1..count).contains(&known) || settings.uses_consumer_protocol() {
            return None;
        }
        let sentence = format!(
            "Group {} does not know of the new partitions of {}. It asks for metadata only every {}, or after an error.",
            plan.groups[planned.group.index()].name,
            plan.topic(topic).name,
            Timer::of_client(settings, Setting::MetadataMaxAgeMs, planned.client),
        );
        let until = scene.next(&|fact| {
            matches!(*fact, Fact::Positioned { consumer, partition, .. }
                if plan.consumers[consumer.index()].group == planned.group
                    && partition.topic == topic && partition.index >= known)
        });
        Some(Wait { sentence, until })
    })
}

/// No note tells of a producer's refresh, so this goes by the logs and has no end to skip to.
fn unaware_producer(scene: &Scene, topic: TopicId, added: Instant) -> Option<Wait> {
    let before = scene.fired().filter_map(|event| match event.action {
        Action::AddPartitions { topic: grown, to } if grown == topic && event.at < added => {
            Some(to)
        }
        _ => None,
    });
    let before = before.max().unwrap_or(scene.plan.topic(topic).partitions);
    let new = scene.partitions_of(topic).get(before.into()..).filter(|new| !new.is_empty())?;
    if new.iter().flat_map(|view| &view.replicas).any(|replica| replica.log_end > Offset(0)) {
        return None;
    }
    (0..).map(ProducerId).zip(&scene.plan.producers).find_map(|(id, planned)| {
        let timer = Timer::of_client(scene.config.producer(id), Setting::MetadataMaxAgeMs, planned.client);
        let may_be_unaware = planned.topic == topic
            && scene.now < added + timer.length
            && scene.status(Node::Producer(id)) == Status::Running
            && scene.has_records(id)
            && !scene.started_since(Node::Producer(id), added);
        may_be_unaware.then(|| {
            let sentence = format!(
                "{} has not used the new partitions of {} yet. It asks for metadata only every {timer}, or after an error.",
                planned.name,
                scene.plan.topic(topic).name,
            );
            Wait { sentence, until: None }
        })
    })
}
