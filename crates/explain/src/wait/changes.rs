//! Changes that take effect only when a client comes across them.

use highwater_history::{Abandonment, Exit, Fact, Offset};
use highwater_replay::Notebook;
use highwater_scenario::plan::{Action, Event, Target};
use highwater_scenario::{Instant, Node, OnError, ProducerId, Setting, Span, TopicId};
use highwater_sim::view::Status;

use super::Wait;
use super::run_view::{RunView, earlier};
use super::timer::Timer;

impl RunView<'_> {
    /// The latest first.
    fn fired(&self) -> impl Iterator<Item = &Event> {
        self.plan.events.iter().rev().filter(|event| event.at <= self.now)
    }
}

pub(super) fn poison(run: &RunView) -> Option<Wait> {
    let event = run.fired().find(|event| event.action == Action::Poison)?;
    let [Target::Node(node @ Node::Consumer(id))] = event.targets[..] else { return None };
    let planned = &run.plan.consumers[id.index()];
    let throws = |fact: &Fact| match *fact {
        Fact::Abandoned { consumer, why, .. } => {
            consumer == id && matches!(why, Abandonment::HandlerThrew | Abandonment::DeadLettered)
        }
        _ => *fact == Fact::Exiting { node, why: Exit::HandlerThrew },
    };
    let unnoted =
        if planned.driver.on_error == OnError::Retry { Notebook::UNREPEATED } else { Span::ZERO };
    let has_thrown = run.last(&throws).is_some_and(|at| at + unnoted >= event.at);
    let cured = event.lasts.map_or(Instant::NEVER, |lasts| event.at + lasts);
    let until = earlier(run.next(&throws), Some(cured).filter(|&at| at <= run.known));
    let is_prompt = until.is_some_and(|at| at - event.at < Span::seconds(1));
    if has_thrown || is_prompt || cured <= run.now || run.known < run.now {
        return None;
    }
    let name = &planned.name;
    let sentence = match planned.driver.attempts {
        1 => format!(
            "The poison waits for the next record that {name} handles. Only then does its handler throw."
        ),
        most => format!(
            "The poison strikes one record, and {name} tries its handler on that record up to {most} times."
        ),
    };
    Some(Wait { sentence, until })
}

pub(super) fn added_partitions(run: &RunView) -> Option<Wait> {
    let mut growths = run.fired().filter_map(|event| match event.action {
        Action::AddPartitions { topic, .. } => Some((topic, event.at)),
        _ => None,
    });
    let (topic, at) = growths.next()?;
    unaware_group(run, topic).or_else(|| unaware_producer(run, topic, at))
}

/// A classic group goes by its first member's metadata. Under KIP-848 the broker assigns.
fn unaware_group(run: &RunView, topic: TopicId) -> Option<Wait> {
    let (plan, count) = (run.plan, run.partitions_of(topic).len() as u16);
    run.snapshot.groups.iter().find_map(|view| {
        let leader = *view.members.first()?;
        let (planned, settings) = (&plan.consumers[leader.index()], run.config.consumer(leader));
        let known = run.world.known_partitions(leader, topic);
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
        let until = run.next(&|fact| {
            matches!(*fact, Fact::Positioned { consumer, partition, .. }
                if plan.consumers[consumer.index()].group == planned.group
                    && partition.topic == topic && partition.index >= known)
        });
        Some(Wait { sentence, until })
    })
}

/// No note tells of a producer's refresh, so this goes by the logs and has no end to skip to.
fn unaware_producer(run: &RunView, topic: TopicId, added: Instant) -> Option<Wait> {
    let before = run.fired().filter_map(|event| match event.action {
        Action::AddPartitions { topic: grown, to } if grown == topic && event.at < added => {
            Some(to)
        }
        _ => None,
    });
    let before = before.max().unwrap_or(run.plan.topic(topic).partitions);
    let new = run.partitions_of(topic).get(before.into()..).filter(|new| !new.is_empty())?;
    if new.iter().flat_map(|view| &view.replicas).any(|replica| replica.log_end > Offset(0)) {
        return None;
    }
    (0..).map(ProducerId).zip(&run.plan.producers).find_map(|(id, planned)| {
        let timer = Timer::of_client(run.config.producer(id), Setting::MetadataMaxAgeMs, planned.client);
        let may_be_unaware = planned.topic == topic
            && run.now < added + timer.length
            && run.snapshot.status(Node::Producer(id)) == Status::Running
            && run.has_records(id)
            && !run.started_since(Node::Producer(id), added);
        may_be_unaware.then(|| {
            let sentence = format!(
                "{} has not used the new partitions of {} yet. It asks for metadata only every {timer}, or after an error.",
                planned.name,
                run.plan.topic(topic).name,
            );
            Wait { sentence, until: None }
        })
    })
}
