//! Edits to a scenario. Every click that changes a run is one of these.

use std::rc::Rc;

use highwater_scenario::scenario::{Consumer, Producer, Topic};
use highwater_scenario::{
    Action, Commit, Error, Event, Instant, Node, Owner, Rate, Scenario, Setting, Span,
};

use super::edited::Edited;
use super::event_form::{self, EventPart};
use super::fields::Field;
use super::knob::{self, Key};
use super::labels::clock;
use super::{conflicts, groups, library, racks};

/// A fault at the very end gets this long to play out: enough for a session or an ISR to lapse.
pub const AFTERMATH: Span = Span::seconds(60);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Edit {
    /// An empty value unsets it.
    Set {
        owner: Owner,
        reach: Reach,
        key: Key,
        value: String,
    },
    AddEvent(Event),
    /// By its place in `Scenario::events`.
    MoveEvent(usize, Instant),
    ChangeEvent(usize, EventPart, String),
    RemoveEvent(usize),
    ClearEvents,
    /// Puts a broker or a separate controller in this rack.
    Rack(Node, String),
    AddTopic,
    AddProducer {
        topic: String,
    },
    /// In a new group.
    AddConsumer {
        topic: String,
    },
    Remove(Owner),
    Lengthen(Span),
    /// Another run. The file keeps its own lesson or challenge.
    Replace(Rc<Scenario>),
    /// The whole file, as the user typed it.
    Write(Rc<str>),
}

impl Edit {
    /// Whether the two are moves of one slider, switch or pin.
    pub fn has_control_of(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Set { owner, reach, key, .. }, Self::Set { owner: o, reach: r, key: k, .. }) => {
                (owner, reach, key) == (o, r, k)
            }
            (Self::MoveEvent(one, _), Self::MoveEvent(other, _)) => one == other,
            _ => false,
        }
    }
}

/// Whom a consumer's setting is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    Owner,
    WholeGroup,
}

/// The result may still be one that Kafka refuses; planning it tells.
pub fn apply(origin: &Scenario, edit: &Edit) -> Result<Edited, Error> {
    let mut edited = Edited { scenario: origin.clone(), remarks: Vec::new() };
    let scenario = &mut edited.scenario;
    let is_stale = match edit {
        Edit::Set { owner, .. } | Edit::Remove(owner) => !knob::exists(origin, *owner),
        Edit::MoveEvent(index, _) | Edit::ChangeEvent(index, ..) | Edit::RemoveEvent(index) => {
            *index >= origin.events.len()
        }
        _ => false,
    };
    match edit {
        _ if is_stale => {}
        Edit::Set { owner, reach, key, value } => set(&mut edited, *owner, *reach, *key, value)?,
        Edit::AddEvent(event) => add_event(&mut edited, event.clone()),
        Edit::MoveEvent(index, to) => {
            scenario.events[*index].at = *to;
            make_room(&mut edited, *to);
        }
        Edit::ChangeEvent(index, part, text) => {
            let event = &mut scenario.events[*index];
            event_form::change(origin, event, *part, text)?;
            let end = expected_end(origin, event);
            make_room(&mut edited, end);
        }
        Edit::RemoveEvent(index) => drop(scenario.events.remove(*index)),
        Edit::ClearEvents => scenario.events.clear(),
        Edit::Rack(node, rack) => {
            racks::place(scenario, *node, rack)?;
            conflicts::repair(&mut edited, &[], None);
        }
        Edit::AddTopic => add_topic(scenario),
        Edit::AddProducer { topic } => {
            let rate = scenario.producers.first().map_or(Rate::per_second(1), |first| first.rate);
            let name = groups::unused_name(scenario, "producer");
            scenario.producers.push(Producer { rate, ..Producer::new(&name, topic) });
        }
        Edit::AddConsumer { topic } => {
            let name = groups::unused_name(scenario, "reader");
            scenario.consumers.push(Consumer::new(&name, topic));
        }
        Edit::Remove(owner) => remove(&mut edited, *owner),
        Edit::Lengthen(duration) => scenario.duration = *duration,
        Edit::Replace(other) => {
            let (lesson, challenge) = (scenario.lesson.take(), scenario.challenge.take());
            *scenario = Scenario { lesson, challenge, ..Scenario::clone(other) };
        }
        Edit::Write(text) => *scenario = Scenario::parse(text)?,
    }
    Ok(edited)
}

fn set(
    edited: &mut Edited,
    owner: Owner,
    reach: Reach,
    key: Key,
    value: &str,
) -> Result<(), Error> {
    let scenario = &mut edited.scenario;
    let must_agree = matches!(
        key,
        Key::Setting(
            Setting::GroupProtocol
                | Setting::PartitionAssignmentStrategy
                | Setting::GroupRemoteAssignor
        )
        // Libraries differ in their assignors.
        | Key::Field(Field::ConsumerClient)
    );
    let is_personal =
        matches!(key, Key::Field(Field::Members) | Key::Setting(Setting::GroupInstanceId));
    let owners = match owner {
        Owner::Consumer(index) if must_agree || reach == Reach::WholeGroup && !is_personal => {
            groups::members(scenario, index).into_iter().map(Owner::Consumer).collect()
        }
        _ => vec![owner],
    };
    if matches!(key, Key::Field(field) if field.is_library()) {
        let before = scenario.clone();
        library::switch(edited, &owners, value.parse()?);
        conflicts::after_setting(edited, &owners, key);
        edited.remarks.extend(library::carried_over(&before, &edited.scenario, owner));
        edited.remarks.extend(library::hidden_auto_commit(&edited.scenario, owner));
        if reach == Reach::Owner && owners.len() > 1 {
            edited.remarks.push("The library is the whole group's.".into());
        }
        return Ok(());
    }
    // A file may give the members of a group different libraries.
    let spelling = scenario.platform(owner).client;
    for &member in &owners {
        let client = scenario.platform(member).client;
        match key {
            Key::Setting(setting) if value.is_empty() => scenario.set(member, setting, None),
            Key::Setting(setting) => {
                let value = library::respelt(setting, value, spelling, client);
                if value.is_some()
                    && (client == spelling || library::has(scenario, member, setting))
                {
                    scenario.set(member, setting, value.as_deref());
                }
            }
            Key::Field(Field::ConsumerVersion | Field::Framework) if client != spelling => {}
            Key::Field(field) => {
                field.set(scenario, member, value).map_err(|why| why.under(field.label()))?
            }
        }
    }
    if key == Key::Field(Field::Framework) {
        leave_commits_to_framework(edited, &owners);
    }
    conflicts::after_setting(edited, &owners, key);
    Ok(())
}

/// A `commit` would beat the framework's own, and so hide most of what choosing it does.
fn leave_commits_to_framework(Edited { scenario, remarks }: &mut Edited, owners: &[Owner]) {
    let mut chosen = None;
    for owner in owners {
        let Owner::Consumer(index) = *owner else { continue };
        let it = &mut scenario.consumers[index];
        if it.framework.is_some() && it.commit.take_if(|way| *way != Commit::Transaction).is_some()
        {
            chosen = it.framework;
        }
    }
    remarks.extend(chosen.map(|it| format!("Left the commits to {}.", it.title())));
}

/// Lengthens a run that would end before `at`.
fn make_room(Edited { scenario, remarks }: &mut Edited, at: Instant) {
    if at >= Instant::ZERO + scenario.duration {
        scenario.duration = at - Instant::ZERO + AFTERMATH;
        let end = clock(scenario.starts_at, at + AFTERMATH);
        remarks.push(format!("The run now ends at {end}, to show what follows."));
    }
}

/// About when a roll that meets no trouble is over. Any other event is over at once.
fn expected_end(scenario: &Scenario, event: &Event) -> Instant {
    /// A broker waits out its old session, of 9 s by default, before it can rejoin.
    const RESTART: Span = Span::seconds(15);
    let Action::Roll(roll) = event.action else { return event.at };
    event.at + (roll.down + roll.gap + RESTART) * scenario.cluster.brokers.into()
}

fn add_event(edited: &mut Edited, event: Event) {
    make_room(edited, expected_end(&edited.scenario, &event));
    let events = &mut edited.scenario.events;
    let is_same_occasion = |last: &&mut Event| {
        (last.at, &last.target, last.lasts) == (event.at, &event.target, event.lasts)
    };
    match (events.last_mut().filter(is_same_occasion).map(|last| &mut last.action), &event.action) {
        (Some(Action::Set(earlier)), Action::Set(later)) => {
            later.config.iter().for_each(|(name, value)| earlier.config.set(name, value));
            earlier.rate = later.rate.or(earlier.rate);
            earlier.processing = later.processing.or(earlier.processing);
        }
        (
            Some(Action::Send { count, key: None, .. }),
            Action::Send { count: more, key: None, .. },
        ) => {
            *count = count.saturating_add(*more);
        }
        _ => events.push(event),
    }
}

fn add_topic(scenario: &mut Scenario) {
    let name = groups::unused_name(scenario, "topic");
    let replication_factor = Some(scenario.cluster.brokers.min(3));
    scenario.topics.push(Topic { partitions: Some(1), replication_factor, ..Topic::new(&name) });
}

fn remove(edited: &mut Edited, owner: Owner) {
    let scenario = &mut edited.scenario;
    match owner {
        Owner::Producer(index) => drop(scenario.producers.remove(index)),
        Owner::Consumer(index) => drop(scenario.consumers.remove(index)),
        Owner::Topic(index) => {
            let name = scenario.topics.remove(index).name;
            let clients = scenario.producers.len() + scenario.consumers.len();
            scenario.producers.retain(|producer| producer.topic != name);
            scenario.consumers.retain_mut(|consumer| {
                consumer.topics.retain(|topic| *topic != name);
                !consumer.topics.is_empty() && consumer.output.as_ref() != Some(&name)
            });
            if scenario.producers.len() + scenario.consumers.len() < clients {
                edited.remarks.push(format!("The clients of {name} were removed with it."));
            }
        }
        Owner::Cluster | Owner::Output(_) => {}
    }
    conflicts::repair(edited, &[], None);
}
