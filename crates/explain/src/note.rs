//! A line for each fact, as the event log shows it.

use highwater_history::{
    Abandonment, CommitKind, Departure, Election, Exit, Fact, Leadership, Move, Placement,
    RecordId, Truncation,
};
use highwater_replay::{Note, Pin, PinKind, is_its_own_news};
use highwater_scenario::plan::Event;
use highwater_scenario::{
    BrokerId, GroupId, Instant, LinkFault, Node, OffsetReset, Outage, Partition, Plan,
};

use crate::event::fired_label;
use crate::format::{list, number, plural, span};
use crate::names::{broker, consumer, count_label, node_name, record_name, source, subject};

pub fn note(plan: &Plan, note: &Note) -> String {
    line(plan, note) + "."
}

/// The match has no wildcard, so a new fact compiles only when it has words.
fn line(plan: &Plan, &Note { at, ref fact }: &Note) -> String {
    let of_node = |node, what: &str| format!("{} {what}", subject(plan, node));
    let of_consumer = |id, what: &str| format!("{} {what}", consumer(plan, id));
    let of_sender = |record: RecordId, what: &str| {
        format!("{} {what} record {}", source(plan, record.source), record.index)
    };
    let on = |id: BrokerId, partition: Partition| (broker(id), plan.partition_name(partition));
    let group_name = |group: GroupId| &plan.groups[group.index()].name;
    match *fact {
        // The scenario's events, and what they do to nodes.
        Fact::EventFired { event, undo, .. } => {
            planned(plan, event, at).map(|event| fired(plan, event, undo)).unwrap_or_default()
        }
        Fact::RollStep { broker: Some(id), .. } => {
            format!("The rolling restart turns to {}", broker(id))
        }
        Fact::RollStep { broker: None, .. } => "The rolling restart has finished".to_owned(),
        Fact::DiskFilled { broker } => of_node(Node::Broker(broker), "runs out of disk space"),
        Fact::DiskFreed { broker } => of_node(Node::Broker(broker), "has disk space again"),
        Fact::LinksBroken { node, ref peers, fault } => {
            let peers = peer_names(plan, node, peers);
            let what = match fault {
                LinkFault::Cut => format!("is cut off from {peers}"),
                LinkFault::DropReplies => format!("can hear {peers}, but its replies are held"),
                LinkFault::Slow { by } => format!("is {} slower to reach from {peers}", span(by)),
            };
            of_node(node, &what)
        }
        Fact::LinksHealed { node, ref peers } => {
            of_node(node, &format!("has its links to {} back", peer_names(plan, node, peers)))
        }
        Fact::Exiting { node, why } => match why {
            Exit::DiskFull => of_node(node, "halts, because its disk is full"),
            Exit::Fatal(error) => of_node(node, &format!("cannot go on after {}", error.name())),
            Exit::HandlerThrew => of_node(node, "exits, because its handler threw"),
        },
        Fact::Stopping { node } => of_node(node, "begins to shut down"),
        Fact::Down { node, how: Outage::Stop } => of_node(node, "has shut down"),
        Fact::Down { node, how: Outage::Crash } => of_node(node, "crashes"),
        Fact::Down { node, how: Outage::PowerOff } => of_node(node, "loses power"),
        Fact::Down { node, how: Outage::Wipe } => of_node(node, "dies and loses its disk"),
        Fact::Started { node } => of_node(node, "starts"),
        Fact::Paused { node } => of_node(node, "freezes"),
        Fact::Resumed { node } => of_node(node, "runs again"),
        Fact::ErrorReceived { node, error } => of_node(node, &format!("gets {}", error.name())),

        // The servers.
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

        // Producers.
        Fact::TransactionEnded { source: sender, commit, timed_out } => {
            let how = match (commit, timed_out) {
                (true, _) => "commits",
                (false, true) => "times out and is aborted",
                (false, false) => "is aborted",
            };
            format!("The transaction of {} {how}", source(plan, sender))
        }
        Fact::Sent { record, .. } => of_sender(record, "sends"),
        Fact::Dispatched { record, broker: id, .. } => {
            of_sender(record, &format!("sends {}", broker(id)))
        }
        Fact::Retrying { record, .. } => of_sender(record, "will retry"),
        Fact::Acked { record, .. } => of_sender(record, "is told of success for"),
        Fact::Failed { record, error } => of_sender(record, &format!("gets {} for", error.name())),

        // Consumers and their groups.
        Fact::Assigned { consumer, partition } => {
            of_consumer(consumer, &format!("gets {}", plan.partition_name(partition)))
        }
        Fact::Revoked { consumer, partition } => {
            of_consumer(consumer, &format!("gives up {}", plan.partition_name(partition)))
        }
        Fact::Positioned { consumer, partition, offset, why } => of_consumer(
            consumer,
            &format!(
                "reads {} from offset {}{}",
                plan.partition_name(partition),
                offset.0,
                moved(why)
            ),
        ),
        Fact::Delivered { consumer, record, .. } => {
            of_consumer(consumer, &format!("polls {}", record_name(plan, record)))
        }
        Fact::Processed { consumer, record, .. } => {
            of_consumer(consumer, &format!("finishes {}", record_name(plan, record)))
        }
        Fact::Abandoned { consumer, record, why } => {
            of_consumer(consumer, &abandoned(&record_name(plan, record), why))
        }
        Fact::Committed { consumer, offset, kind, .. } => {
            let verb = if kind == CommitKind::Auto { "auto-commits" } else { "commits" };
            of_consumer(consumer, &format!("{verb} offset {}", offset.0))
        }
        Fact::MemberLeft { consumer, why } => of_consumer(consumer, departed(why)),
        Fact::OffsetsLoaded { group, broker: id, .. } => {
            format!("{} becomes the coordinator of group {}", broker(id), group_name(group))
        }
        Fact::OffsetExpired { group, partition } => {
            let partition = plan.partition_name(partition);
            format!("The offset of group {} in {partition} expires", group_name(group))
        }
        Fact::Rebalanced { group, ref members, .. } => {
            format!(
                "Group {} rebalances, with {}",
                group_name(group),
                plural(members.len() as u64, "member")
            )
        }
    }
}

fn fired(plan: &Plan, event: &Event, undo: bool) -> String {
    let note = event.note.as_ref().filter(|_| !undo);
    let note = note.map(|note| format!(": “{}”", note.trim_end_matches('.')));
    // The facts that follow tell what the other actions did, which may be nothing.
    let label = match is_its_own_news(&event.action) {
        true => fired_label(plan, event, undo),
        false => "Note".to_owned(),
    };
    label + &note.unwrap_or_default()
}

/// A label of a few words.
pub fn pin(plan: &Plan, pin: &Pin) -> String {
    match pin.kind {
        PinKind::Fault { event, undo } => {
            let planned = planned(plan, event, pin.at);
            planned.map(|event| fired_label(plan, event, undo)).unwrap_or_default()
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
