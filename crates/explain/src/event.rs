//! A fault, or any other event of a scenario, in words: as a sentence, as a label, and once it has
//! fired. No match on an action has a wildcard, so a new action compiles only when it has words.

use highwater_scenario::plan::{self, Action as Planned};
use highwater_scenario::{Action, Changes, Event, LinkFault, Node, Outage, Plan, RollWait, Target};

use crate::format::{list, plural, span, time};
use crate::names::subject;

/// A step of a counterexample: `At 5.0 s, Broker 1 crashes, and starts again 10 s later.`
pub fn event_sentence(event: &Event) -> String {
    let peers = match event.peers.is_empty() {
        true => "everyone".to_owned(),
        false => list(&event.peers.iter().map(target_name).collect::<Vec<_>>()),
    };
    format!("At {}, {}{}.", time(event.at), clause(event, Some(&peers)), how_long(event))
}

/// Without its time, its length and its peers: `zone a is cut off`.
pub fn event_clause(event: &Event) -> String {
    clause(event, None)
}

fn clause(event: &Event, peers: Option<&str>) -> String {
    let target = event.target.as_ref().map_or("everything".to_owned(), target_name);
    let [from, to] =
        ["from", "to"].map(|word| peers.map(|it| format!(" {word} {it}")).unwrap_or_default());
    match &event.action {
        Action::Down(Outage::Crash) => format!("{target} crashes"),
        Action::Down(Outage::Stop) => format!("{target} shuts down"),
        Action::Down(Outage::PowerOff) => format!("{target} loses power"),
        Action::Down(Outage::Wipe) if matches!(event.target, Some(Target::Rack(_))) => {
            format!("{target} loses power and its disks")
        }
        Action::Down(Outage::Wipe) => format!("{target} loses its disk"),
        Action::Start if event.target.is_none() => "whatever has exited is started again".into(),
        Action::Start => format!("{target} starts"),
        Action::Pause => format!("{target} freezes"),
        Action::Resume => format!("{target} runs again"),
        Action::Link(LinkFault::Cut) => format!("{target} is cut off{from}"),
        Action::Link(LinkFault::DropReplies) => format!("{target} has its replies{to} held"),
        Action::Link(LinkFault::Slow { by }) => format!("{target} is {} further{from}", span(*by)),
        Action::Heal => format!("{target} has its links{to} back"),
        Action::Poison => format!("{target} throws on its next record, and at each new attempt"),
        Action::FillDisk => format!("{target} runs out of disk space"),
        Action::Send { count, .. } => {
            format!("{target} sends {} at once", plural((*count).into(), "record"))
        }
        Action::Set(Changes { rate: Some(rate), .. }) => {
            format!("{target} sends {} in {}", plural(rate.records, "record"), span(rate.per))
        }
        Action::Set(set) if event.target.is_none() => {
            format!("the cluster changes to {}", changes(set, ""))
        }
        Action::Set(set) => format!("{target} changes to {}", changes(set, "")),
        Action::Roll(roll) if event.target.is_none() => format!(
            "a roll begins. Each broker is down for {}, and is {} again before the next one stops",
            span(roll.down),
            match roll.wait {
                RollWait::InSync => "in sync",
                RollWait::Started => "started",
            }
        ),
        Action::Roll(roll) => {
            format!("a roll restarts {target}, which is down for {}", span(roll.down))
        }
        Action::AddPartitions { to } => {
            format!("{target} grows to {}", plural((*to).into(), "partition"))
        }
        Action::Elect { unclean: false } => format!("{target} elects its preferred leaders"),
        Action::Elect { unclean: true } => format!("{target} holds an unclean election"),
        Action::Reassign { .. } => format!("{target} is reassigned"),
        Action::Note => "the scenario has a note".into(),
    }
}

fn how_long(event: &Event) -> String {
    match (&event.action, event.lasts.map(span)) {
        (Action::Down(_), Some(lasts)) => format!(", and starts again {lasts} later"),
        (Action::Down(_), None) => ", and stays down".into(),
        (Action::Poison, Some(lasts)) => format!(" in the next {lasts}"),
        // The search gives a burst of records as a rate whose period is the burst's length.
        (Action::Set(Changes { rate: Some(rate), .. }), _) if Some(rate.per) == event.lasts => {
            String::new()
        }
        (_, Some(lasts)) => format!(" for {lasts}"),
        (_, None) => String::new(),
    }
}

/// What a `set` changes. `whose` goes before a rate or a handler's time.
fn changes(set: &Changes, whose: &str) -> String {
    let rate = set.rate.map(|rate| format!("{whose}rate {rate}"));
    let time = set.processing.map(|it| format!("{whose}{} a record", span(it)));
    let config = set.config.iter().map(|(name, value)| format!("{name}={value}"));
    rate.into_iter().chain(time).chain(config).collect::<Vec<_>>().join(", ")
}

/// As the middle of a sentence has it: `zone a`.
pub fn target_name(target: &Target) -> String {
    match target {
        Target::Rack(name) => zone_name(name),
        Target::Controller => "the controller".into(),
        Target::ActiveController => "the active controller".into(),
        Target::Topic(name) => format!("topic {name}"),
        Target::Leader { topic, partition } => format!("the leader of {topic}/{partition}"),
        Target::Coordinator { group: name } | Target::TransactionCoordinator { id: name } => {
            format!("the coordinator of {name}")
        }
        Target::Broker(_) | Target::Voter(_) | Target::Producer(_) | Target::Consumer(_) => {
            target_label(target)
        }
    }
}

pub fn zone_name(name: &str) -> String {
    if name.starts_with("zone") { name.to_owned() } else { format!("zone {name}") }
}

/// As a heading or a label has it: `Rack a`.
pub fn target_label(target: &Target) -> String {
    match target {
        Target::Broker(id) => format!("Broker {}", id.0),
        Target::Rack(name) => format!("Rack {name}"),
        Target::Controller => "Controller".into(),
        Target::Voter(id) => format!("Controller {}", id.0),
        Target::ActiveController => "Active controller".into(),
        Target::Producer(name) | Target::Consumer(name) | Target::Topic(name) => name.clone(),
        Target::Leader { topic, partition } => format!("Leader of {topic}/{partition}"),
        Target::Coordinator { group: name } | Target::TransactionCoordinator { id: name } => {
            format!("Coordinator of {name}")
        }
    }
}

/// A few words, for a pin or a menu: `Broker 1 crashes`.
pub fn event_label(event: &Event) -> String {
    let subject = event.target.as_ref().map_or("Everything".into(), target_label);
    let verb = match &event.action {
        Action::Down(Outage::Crash) => "crashes",
        Action::Down(Outage::Stop) => "stops",
        Action::Down(Outage::PowerOff) => "loses power",
        Action::Down(Outage::Wipe) => "loses its disk",
        Action::Start => "starts",
        Action::Pause => "pauses",
        Action::Resume => "resumes",
        Action::Link(LinkFault::Cut) => "cut off",
        Action::Link(LinkFault::DropReplies) => "replies held",
        Action::Link(LinkFault::Slow { .. }) => "slowed",
        Action::Heal => "healed",
        Action::FillDisk => "runs out of disk",
        Action::Roll(_) if event.target.is_some() => "is rolled",
        Action::Roll(_) => return "Rolling restart".into(),
        Action::Note => return "Note".into(),
        Action::Reassign { .. } => "is reassigned",
        Action::Poison => "poisoned",
        Action::Elect { unclean: false } => "elects preferred leaders",
        Action::Elect { unclean: true } => "elects uncleanly",
        Action::Send { key: Some(key), tombstone: true, .. } => {
            return format!("{subject} deletes {key}");
        }
        Action::Send { count, .. } => {
            return format!("{subject} sends {}", plural((*count).into(), "record"));
        }
        Action::AddPartitions { to } => return format!("{subject} grows to {to} partitions"),
        Action::Set(settings) => {
            let pairs = changes(settings, &format!("{subject}: "));
            return match event.target {
                Some(Target::Broker(_) | Target::Rack(_)) => {
                    format!("{subject}: {pairs}")
                }
                _ => pairs,
            };
        }
    };
    format!("{subject} {verb}")
}

/// What a run did, or with `undo` undid: `Broker 1 crashed`.
pub(crate) fn fired_label(plan: &Plan, event: &plan::Event, undo: bool) -> String {
    let name = |target: &plan::Target| match *target {
        plan::Target::Node(node) => subject(plan, node),
        plan::Target::LeaderOf(partition) if plan.topic(partition.topic).kind.is_internal() => {
            "Coordinator".to_owned()
        }
        plan::Target::LeaderOf(_) => "Leader".to_owned(),
        plan::Target::ActiveController => "Active controller".to_owned(),
    };
    let targets = list(&event.targets.iter().map(name).collect::<Vec<_>>());
    let what = match (&event.action, undo) {
        (Planned::Set(_), _) => return pace(plan, event).unwrap_or("Settings changed".to_owned()),
        (Planned::Roll { wipe: true, .. }, _) => {
            return "Rolling restart, onto empty disks".to_owned();
        }
        (Planned::Roll { .. }, _) => return "Rolling restart".to_owned(),
        (&Planned::Reassign { topic, .. }, _) => {
            return format!("Topic {} reassigned", plan.topic(topic).name);
        }
        (Planned::Note, _) => return "Note".to_owned(),
        (Planned::FillDisk, false) => "out of disk space",
        (Planned::FillDisk, true) => "given disk space",
        (&Planned::AddPartitions { topic, to }, _) => {
            return format!(
                "Topic {} grown to {}",
                plan.topic(topic).name,
                plural(to.into(), "partition")
            );
        }
        (&Planned::Elect { topic, unclean }, _) => {
            let kind = if unclean { "Unclean" } else { "Preferred" };
            return format!("{kind} election for topic {}", plan.topic(topic).name);
        }
        // It may be down, and send nothing.
        (Planned::Send, _) => {
            let (count, is_tombstone) =
                plan.sent_by(event.source).map_or((0, false), |(id, records)| {
                    (records.len(), plan.producers[id.index()].is_tombstone(records.start))
                });
            let noun = if is_tombstone { "tombstone" } else { "record" };
            return format!("{targets} asked to send {}", plural(count as u64, noun));
        }
        (Planned::Start, _) | (Planned::Down(_), true) => "started",
        (Planned::Resume, _) | (Planned::Pause, true) => "resumed",
        (Planned::Heal, _) | (Planned::Link(_), true) => "healed",
        (Planned::Down(Outage::Stop), _) => "stopped",
        (Planned::Down(Outage::Crash), _) => "crashed",
        (Planned::Down(Outage::PowerOff), _) => "powered off",
        (Planned::Down(Outage::Wipe), _) => "wiped",
        (Planned::Pause, _) => "paused",
        (Planned::Link(LinkFault::Cut), _) => "cut off",
        (Planned::Link(LinkFault::DropReplies), _) => "unheard",
        (Planned::Link(LinkFault::Slow { .. }), _) => "slowed",
        (Planned::Poison, true) => "cured",
        (Planned::Poison, false) => "given a poison record",
    };
    format!("{} {what}", if targets.is_empty() { "Everything" } else { &targets })
}

/// For a `set` that changes how fast a client works, or that changes none of its settings.
fn pace(plan: &Plan, event: &plan::Event) -> Option<String> {
    let earlier = plan.events.iter().take_while(|it| !std::ptr::eq(*it, event));
    let config = |event: &plan::Event| match &event.action {
        Planned::Set(config) => Some(config.clone()),
        _ => None,
    };
    let is_all = config(event) == earlier.filter_map(config).last().or(Some(plan.config.clone()));
    match event.targets[..] {
        [plan::Target::Node(Node::Producer(id))] => {
            let producer = &plan.producers[id.index()];
            let changes = producer.schedule[1..].iter().any(|pace| pace.from == event.at);
            let rate = (changes || is_all).then(|| producer.rate_at(event.at))?;
            let unit = if rate.to_string().contains('/') { "" } else { " a second" };
            Some(format!("The rate of {} is now {rate}{unit}", producer.name))
        }
        [plan::Target::Node(Node::Consumer(id))] => {
            let consumer = &plan.consumers[id.index()];
            let changes = consumer.processing_changes.iter().any(|it| it.0 == event.at);
            let time = (changes || is_all).then(|| consumer.processing_at(event.at))?;
            Some(format!("{} now takes {} a record", consumer.name, span(time)))
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use highwater_scenario::{BrokerId, Instant, Span};

    use super::*;

    fn event(action: Action) -> Event {
        Event::new(Instant(5_000_000), action, Some(Target::Broker(BrokerId(1))))
    }

    #[test]
    fn no_two_actions_have_the_same_words() {
        let events = Action::all().map(event);
        for words in [event_sentence, event_clause, event_label] {
            assert_eq!(BTreeSet::from_iter(events.iter().map(words)).len(), events.len());
        }
    }

    #[test]
    fn only_an_outage_is_said_to_stay_down() {
        let (crash, cut) =
            (event(Action::Down(Outage::Crash)), event(Action::Link(LinkFault::Cut)));
        assert_eq!(event_sentence(&crash), "At 5.0 s, Broker 1 crashes, and stays down.");
        assert_eq!(event_sentence(&cut), "At 5.0 s, Broker 1 is cut off from everyone.");
        let brief = Event { lasts: Some(Span::seconds(2)), ..cut };
        assert_eq!(event_sentence(&brief), "At 5.0 s, Broker 1 is cut off from everyone for 2 s.");
        assert_eq!(event_clause(&brief), "Broker 1 is cut off");
    }
}
