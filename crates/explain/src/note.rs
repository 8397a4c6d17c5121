//! A line for each fact, as the event log shows it.

use highwater_history::{
    Abandonment, CommitKind, Departure, Election, Exit, Fact, Leadership, Move, Placement,
    Truncation,
};
use highwater_replay::{Note, Pin, PinKind, is_its_own_news};
use highwater_scenario::plan::{Action, Event, Target};
use highwater_scenario::{
    BrokerId, GroupId, Instant, LinkFault, Node, OffsetReset, Outage, Partition, Plan,
};

use crate::words::{
    broker, consumer, count_label, list, node_name, number, plural, record_name, source, span,
    subject,
};

pub fn note(plan: &Plan, note: &Note) -> String {
    fault_line(plan, note)
        .or_else(|| cluster_line(plan, &note.fact))
        .or_else(|| producer_line(plan, &note.fact))
        .or_else(|| consumer_line(plan, &note.fact))
        .unwrap_or_default()
        + "."
}

/// A label of a few words.
pub fn pin(plan: &Plan, pin: &Pin) -> String {
    match pin.kind {
        PinKind::Fault { event, undo } => {
            let planned = planned(plan, event, pin.at);
            planned.map(|event| event_label(plan, event, undo)).unwrap_or_default()
        }
        PinKind::Election { leader, .. } => format!("{} elected", broker(leader)),
        PinKind::Offline { partition } => format!("{} offline", plan.partition_name(partition)),
        PinKind::Rebalance { group } => format!("{} rebalances", plan.groups[group.index()].name),
        PinKind::Harm { count, records } => format!("{} {}", number(records), count_label(count)),
    }
}

/// A `set` with `for` is planned twice, so the time matters.
fn planned(plan: &Plan, source: u32, at: Instant) -> Option<&Event> {
    let planned = plan.events.iter().filter(|event| event.source == source);
    planned.min_by_key(|event| event.at != at)
}

fn event_label(plan: &Plan, event: &Event, undo: bool) -> String {
    let name = |target: &Target| match *target {
        Target::Node(node) => subject(plan, node),
        Target::LeaderOf(partition) if plan.topic(partition.topic).kind.is_internal() => {
            "Coordinator".to_owned()
        }
        Target::LeaderOf(_) => "Leader".to_owned(),
        Target::ActiveController => "Active controller".to_owned(),
    };
    let targets = list(&event.targets.iter().map(name).collect::<Vec<_>>());
    let what = match (&event.action, undo) {
        (Action::Set(_), _) => return pace(plan, event).unwrap_or("Settings changed".to_owned()),
        (Action::Roll { wipe: true, .. }, _) => {
            return "Rolling restart, onto empty disks".to_owned();
        }
        (Action::Roll { .. }, _) => return "Rolling restart".to_owned(),
        (&Action::Reassign { topic, .. }, _) => {
            return format!("Topic {} reassigned", plan.topic(topic).name);
        }
        (Action::Note, _) => return "Note".to_owned(),
        (Action::FillDisk, false) => "out of disk space",
        (Action::FillDisk, true) => "given disk space",
        (&Action::AddPartitions { topic, to }, _) => {
            return format!(
                "Topic {} grown to {}",
                plan.topic(topic).name,
                plural(to.into(), "partition")
            );
        }
        (&Action::Elect { topic, unclean }, _) => {
            let kind = if unclean { "Unclean" } else { "Preferred" };
            return format!("{kind} election for topic {}", plan.topic(topic).name);
        }
        // It may be down, and send nothing.
        (Action::Send, _) => {
            let (count, is_tombstone) =
                plan.sent_by(event.source).map_or((0, false), |(id, records)| {
                    (records.len(), plan.producers[id.index()].is_tombstone(records.start))
                });
            let noun = if is_tombstone { "tombstone" } else { "record" };
            return format!("{targets} asked to send {}", plural(count as u64, noun));
        }
        (Action::Start, _) | (Action::Down(_), true) => "started",
        (Action::Resume, _) | (Action::Pause, true) => "resumed",
        (Action::Heal, _) | (Action::Link(_), true) => "healed",
        (Action::Down(Outage::Stop), _) => "stopped",
        (Action::Down(Outage::Crash), _) => "crashed",
        (Action::Down(Outage::PowerOff), _) => "powered off",
        (Action::Down(Outage::Wipe), _) => "wiped",
        (Action::Pause, _) => "paused",
        (Action::Link(LinkFault::Cut), _) => "cut off",
        (Action::Link(LinkFault::DropReplies), _) => "unheard",
        (Action::Link(LinkFault::Slow { .. }), _) => "slowed",
        (Action::Poison, true) => "cured",
        (Action::Poison, false) => "given a poison record",
    };
    format!("{} {what}", if targets.is_empty() { "Everything" } else { &targets })
}

/// For a `set` that changes how fast a client works, or that changes none of its settings.
fn pace(plan: &Plan, event: &Event) -> Option<String> {
    let earlier = plan.events.iter().take_while(|it| !std::ptr::eq(*it, event));
    let config = |event: &Event| match &event.action {
        Action::Set(config) => Some(config.clone()),
        _ => None,
    };
    let is_all = config(event) == earlier.filter_map(config).last().or(Some(plan.config.clone()));
    match event.targets[..] {
        [Target::Node(Node::Producer(id))] => {
            let producer = &plan.producers[id.index()];
            let changes = producer.schedule[1..].iter().any(|pace| pace.from == event.at);
            let rate = (changes || is_all).then(|| producer.rate_at(event.at))?;
            let unit = if rate.to_string().contains('/') { "" } else { " a second" };
            Some(format!("The rate of {} is now {rate}{unit}", producer.name))
        }
        [Target::Node(Node::Consumer(id))] => {
            let consumer = &plan.consumers[id.index()];
            let changes = consumer.processing_changes.iter().any(|it| it.0 == event.at);
            let time = (changes || is_all).then(|| consumer.processing_at(event.at))?;
            Some(format!("{} now takes {} a record", consumer.name, span(time)))
        }
        _ => None,
    }
}

fn fault_line(plan: &Plan, &Note { at, ref fact }: &Note) -> Option<String> {
    let (node, what) = match *fact {
        Fact::EventFired { event, undo, .. } => {
            let event = planned(plan, event, at)?;
            let note = event.note.as_ref().filter(|_| !undo);
            let note = note.map(|note| format!(": “{}”", note.trim_end_matches('.')));
            // The facts that follow tell what the other actions did, which may be nothing.
            let label = if is_its_own_news(&event.action) {
                event_label(plan, event, undo)
            } else {
                "Note".to_owned()
            };
            return Some(label + &note.unwrap_or_default());
        }
        Fact::RollStep { broker: Some(id), .. } => {
            return Some(format!("The rolling restart turns to {}", broker(id)));
        }
        Fact::RollStep { .. } => return Some("The rolling restart has finished".to_owned()),
        Fact::DiskFilled { broker } => (Node::Broker(broker), "runs out of disk space".into()),
        Fact::DiskFreed { broker } => (Node::Broker(broker), "has disk space again".into()),
        Fact::Exiting { node, why: Exit::DiskFull } => {
            (node, "halts, because its disk is full".into())
        }
        Fact::LinksBroken { node, ref peers, fault } => {
            let peers = peer_names(plan, node, peers);
            let what = match fault {
                LinkFault::Cut => format!("is cut off from {peers}"),
                LinkFault::DropReplies => format!("can hear {peers}, but its replies are held"),
                LinkFault::Slow { by } => format!("is {} slower to reach from {peers}", span(by)),
            };
            (node, what)
        }
        Fact::Exiting { node, why: Exit::Fatal(error) } => {
            (node, format!("cannot go on after {}", error.name()))
        }
        Fact::Exiting { node, .. } => (node, "exits, because its handler threw".into()),
        Fact::LinksHealed { node, ref peers } => {
            (node, format!("has its links to {} back", peer_names(plan, node, peers)))
        }
        Fact::Stopping { node } => (node, "begins to shut down".into()),
        Fact::Down { node, how: Outage::Stop } => (node, "has shut down".into()),
        Fact::Down { node, how: Outage::Crash } => (node, "crashes".into()),
        Fact::Down { node, how: Outage::PowerOff } => (node, "loses power".into()),
        Fact::Down { node, how: Outage::Wipe } => (node, "dies and loses its disk".into()),
        Fact::Started { node } => (node, "starts".into()),
        Fact::Paused { node } => (node, "freezes".into()),
        Fact::Resumed { node } => (node, "runs again".into()),
        Fact::ErrorReceived { node, error } => (node, format!("gets {}", error.name())),
        _ => return None,
    };
    Some(format!("{} {what}", subject(plan, node)))
}

fn peer_names(plan: &Plan, node: Node, peers: &[Node]) -> String {
    if peers.is_empty() || peers.len() + 1 >= plan.processes().count() {
        return "everyone".to_owned();
    }
    let is_broker = |node: &&Node| matches!(node, Node::Broker(_));
    let brokers = peers.iter().filter(is_broker).count();
    let all_others = is_broker(&&node) && brokers > 1 && brokers + 1 == usize::from(plan.brokers);
    let named = peers.iter().filter(|node| !(all_others && is_broker(node)));
    let names = all_others.then(|| "the other brokers".to_owned()).into_iter();
    list(&names.chain(named.map(|&node| node_name(plan, node))).collect::<Vec<_>>())
}

fn cluster_line(plan: &Plan, fact: &Fact) -> Option<String> {
    let on = |id: BrokerId, partition: Partition| (broker(id), plan.partition_name(partition));
    Some(match *fact {
        Fact::Fenced { broker: id } if plan.rules.zookeeper => {
            format!("The ZooKeeper session of {} ends", broker(id))
        }
        Fact::Fenced { broker: id } => format!("The controller fences {}", broker(id)),
        Fact::Unfenced { broker: id } => format!("The controller takes {} back", broker(id)),
        Fact::PartitionChanged { partition, ref state, election } => {
            leadership(&plan.partition_name(partition), state, election)
        }
        Fact::ControllerChanged { active: Some(node) } => {
            format!("{} is the active controller", node_name(plan, node))
        }
        Fact::ControllerChanged { .. } => "No controller is active".to_owned(),
        Fact::ReplicasChanged { partition, ref state } => {
            placement(&plan.partition_name(partition), state)
        }
        Fact::Compacted { broker, partition, .. } => {
            let (broker, partition) = on(broker, partition);
            format!("{broker} compacts {partition}")
        }
        Fact::BecameLeader { broker, partition, epoch } => {
            let (broker, partition) = on(broker, partition);
            format!("{broker} leads {partition} in epoch {}", epoch.0)
        }
        Fact::Resigned { broker, partition } => {
            let (broker, partition) = on(broker, partition);
            format!("{broker} stops leading {partition}")
        }
        Fact::Appended { broker, partition, offset, .. } => {
            let (broker, partition) = on(broker, partition);
            format!("{broker} appends to {partition} at offset {}", offset.0)
        }
        Fact::Deduplicated { broker: id, .. } => {
            format!("{} knows the retry by its sequence number, and stores no copy", broker(id))
        }
        Fact::Truncated { broker: id, partition, to, why } => {
            let ((name, partition), to) = (on(id, partition), to.0);
            match why {
                Truncation::Diverged { leader } => {
                    format!("{name} truncates {partition} to {to}, to follow {}", broker(leader))
                }
                Truncation::PowerLoss => {
                    format!("{name} loses {partition} from offset {to}, which was not on disk")
                }
                Truncation::DiskLoss => format!("{name} loses all of {partition}"),
                Truncation::Reassigned => format!("{name} deletes its replica of {partition}"),
            }
        }
        Fact::LogStartMoved { partition, to, .. } => {
            format!("Retention deletes {} below offset {}", plan.partition_name(partition), to.0)
        }
        Fact::HighWatermark { partition, offset, .. } => {
            format!("The high watermark of {} is {}", plan.partition_name(partition), offset.0)
        }
        _ => return None,
    })
}

fn ids(set: &[BrokerId]) -> String {
    set.iter().map(|id| id.0.to_string()).collect::<Vec<_>>().join(", ")
}

fn placement(partition: &str, Placement { replicas, adding, removing }: &Placement) -> String {
    let changes = [("adding", adding), ("removing", removing)].into_iter();
    let changes =
        changes.filter(|it| !it.1.is_empty()).map(|(verb, set)| format!("{verb} {}", ids(set)));
    match &changes.collect::<Vec<_>>()[..] {
        [] => format!("The replicas of {partition} are now {}", ids(replicas)),
        changes => format!("The move of {partition} begins, {}", list(changes)),
    }
}

fn leadership(partition: &str, state: &Leadership, election: Option<Election>) -> String {
    let eligible = if state.elr.is_empty() {
        String::new()
    } else {
        format!("; eligible: {}", ids(&state.elr))
    };
    let Some(leader) = state.leader else { return format!("{partition} has no leader{eligible}") };
    let ground = match election {
        None => return format!("The ISR of {partition} is now {}{eligible}", ids(&state.isr)),
        Some(Election::InSync) => "",
        Some(Election::Preferred) => ", as its preferred leader",
        Some(Election::Reassigned) => ", because the leader's replica has been moved away",
        Some(Election::Eligible) => ", from the eligible leader replicas",
        Some(Election::LastKnownLeader) => ", as its last known leader: an unclean election",
        Some(Election::Unclean) => ", from outside the ISR: an unclean election",
    };
    format!("The controller elects {} for {partition}{ground}", broker(leader))
}

fn producer_line(plan: &Plan, fact: &Fact) -> Option<String> {
    let (record, what) = match *fact {
        Fact::TransactionEnded { source: sender, commit, timed_out } => {
            let how = match (commit, timed_out) {
                (true, _) => "commits",
                (_, true) => "times out and is aborted",
                _ => "is aborted",
            };
            return Some(format!("The transaction of {} {how}", source(plan, sender)));
        }
        Fact::Sent { record, .. } => (record, "sends".to_owned()),
        Fact::Dispatched { record, broker: id, .. } => (record, format!("sends {}", broker(id))),
        Fact::Retrying { record, .. } => (record, "will retry".to_owned()),
        Fact::Acked { record, .. } => (record, "is told of success for".to_owned()),
        Fact::Failed { record, error } => (record, format!("gets {} for", error.name())),
        _ => return None,
    };
    Some(format!("{} {what} record {}", source(plan, record.source), record.index))
}

fn consumer_line(plan: &Plan, fact: &Fact) -> Option<String> {
    let name = |partition| plan.partition_name(partition);
    let (who, what) = match *fact {
        Fact::Assigned { consumer, partition } => (consumer, format!("gets {}", name(partition))),
        Fact::Revoked { consumer, partition } => {
            (consumer, format!("gives up {}", name(partition)))
        }
        Fact::Positioned { consumer, partition, offset, why } => {
            (consumer, format!("reads {} from offset {}{}", name(partition), offset.0, moved(why)))
        }
        Fact::Delivered { consumer, record, .. } => {
            (consumer, format!("polls {}", record_name(plan, record)))
        }
        Fact::Processed { consumer, record, .. } => {
            (consumer, format!("finishes {}", record_name(plan, record)))
        }
        Fact::Abandoned { consumer, record, why } => {
            (consumer, abandoned(&record_name(plan, record), why))
        }
        Fact::Committed { consumer, offset, kind, .. } => {
            let verb = if kind == CommitKind::Auto { "auto-commits" } else { "commits" };
            (consumer, format!("{verb} offset {}", offset.0))
        }
        Fact::MemberLeft { consumer, why } => (consumer, departed(why).to_owned()),
        _ => return group_line(plan, fact),
    };
    Some(format!("{} {what}", consumer(plan, who)))
}

fn group_line(plan: &Plan, fact: &Fact) -> Option<String> {
    let name = |group: GroupId| &plan.groups[group.index()].name;
    Some(match *fact {
        Fact::OffsetsLoaded { group, broker: id, .. } => {
            format!("{} becomes the coordinator of group {}", broker(id), name(group))
        }
        Fact::OffsetExpired { group, partition } => {
            let partition = plan.partition_name(partition);
            format!("The offset of group {} in {partition} expires", name(group))
        }
        Fact::Rebalanced { group, ref members, .. } => {
            format!(
                "Group {} rebalances, with {}",
                name(group),
                plural(members.len() as u64, "member")
            )
        }
        _ => return None,
    })
}

fn moved(why: Move) -> String {
    let reset = |reset| match reset {
        OffsetReset::Earliest => "earliest",
        OffsetReset::Latest => "latest",
        OffsetReset::ByDuration(_) => "by_duration",
        OffsetReset::None => "none",
    };
    match why {
        Move::Committed => ", the committed offset".to_owned(),
        Move::NoOffset(to) => format!(": no committed offset, so it resets to {}", reset(to)),
        Move::OutOfRange(to) => format!(": it was out of range, so it resets to {}", reset(to)),
        Move::Truncated => ", because the log was truncated".to_owned(),
        Move::Seek => " again".to_owned(),
        Move::PastUnreadable => String::new(),
    }
}

pub(crate) fn abandoned(record: &str, why: Abandonment) -> String {
    match why {
        Abandonment::ProcessEnded => format!("ends without finishing {record}"),
        Abandonment::HandlerThrew => format!("throws on {record}"),
        Abandonment::BatchDropped => format!("drops {record} with the rest of a failed batch"),
        Abandonment::CommitFailed => format!("drops {record}, because the commit before it failed"),
        Abandonment::AlreadyDone => format!("has finished {record} before, and passes over it"),
        Abandonment::DeadLettered => {
            format!("throws on {record}, and sends it to the dead-letter topic")
        }
    }
}

fn departed(why: Departure) -> &'static str {
    match why {
        Departure::Closed => "leaves its group",
        Departure::SessionTimeout => "is evicted: no heartbeat for a whole session",
        Departure::PollTimeout => "leaves its group: no poll for max.poll.interval.ms",
        Departure::Lapsed => "stops its heartbeats: no poll for max.poll.interval.ms",
        Departure::RebalanceTimeout => "is evicted: it did not rejoin in time",
    }
}
