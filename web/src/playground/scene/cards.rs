//! What each node's card says: its state in words, and the timer that matters most.

use highwater_explain as explain;
use highwater_scenario::{
    Acks, BrokerId, Client, ConsumerId, Framework, Instant, Node, Outage, Plan, ProducerId,
    Setting, Span, Target,
};
use highwater_sim::view::{Activity, Countdown, PartitionView, Status};

use super::cells::ReplicaMove;
use super::geometry::{WHOLE, share};
use crate::playground::model::labels::record_label;
use crate::playground::model::picture::Picture;

/// A shorter queue comes and goes with every batch, and naming it would only flicker.
const LONG_QUEUE: u32 = 5;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Card {
    pub node: Node,
    /// Its place in `Plan::nodes`, by which wires find it.
    pub index: usize,
    pub target: Target,
    /// Such as "Broker 1" or "Producer".
    pub title: String,
    /// As it reads after a verb: "broker 1", or a client's own name.
    pub name: String,
    /// A client's framework, or else its library unless that is Java.
    pub library: Option<&'static str>,
    pub status: Status,
    pub look: CardLook,
    pub leads: bool,
    pub role: String,
    /// A second line, for clients.
    pub detail: String,
    pub timer: Option<Timer>,
    pub tag: Option<Tag>,
    /// A rolling restart has come to it.
    pub has_turn: bool,
}

/// A word or two beside the role.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tag {
    pub text: String,
    pub help: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CardLook {
    Plain,
    Leader,
    Troubled,
    Down,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Timer {
    /// Such as "fenced in 6.2 s".
    pub text: String,
    /// Thousandths gone.
    pub elapsed: i32,
    /// Something goes wrong when it runs out.
    pub ominous: bool,
}

impl Card {
    pub fn is_down(&self) -> bool {
        self.look == CardLook::Down
    }
}

impl Timer {
    fn new(what: &str, countdown: Countdown, now: Instant, ominous: bool) -> Self {
        let left = (countdown.until - now).0;
        let step = if left < 10_000_000 { 100_000 } else { 1_000_000 };
        let rounded = Span(left.div_ceil(step).saturating_mul(step));
        let elapsed = share((now - countdown.since).0, (countdown.until - countdown.since).0);
        Self { text: format!("{what} in {}", explain::span(rounded)), elapsed, ominous }
    }
}

pub fn card(picture: &Picture, node: Node) -> Card {
    let (plan, status) = (&picture.plan, picture.snapshot.status(node));
    let (title, name) = match node {
        Node::Controller => ("Controller".into(), "controller".into()),
        Node::Voter(id) => (format!("Controller {}", id.0), format!("controller {}", id.0)),
        Node::Broker(id) => (format!("Broker {}", id.0), format!("broker {}", id.0)),
        Node::Producer(_) => ("Producer".into(), explain::node_name(plan, node)),
        Node::Consumer(_) => ("Consumer".into(), explain::node_name(plan, node)),
    };
    let mut card = Card {
        node,
        index: plan.node_index(node),
        target: plan.target_of(node),
        title,
        name,
        library: library(plan, node),
        status,
        look: CardLook::Plain,
        leads: false,
        role: String::new(),
        detail: String::new(),
        timer: None,
        tag: plan.rack_of(node).map(|rack| Tag {
            text: format!("rack {rack}"),
            help: "A rack is a zone or region. Kafka spreads a partition's replicas over racks."
                .into(),
        }),
        has_turn: false,
    };
    match node {
        Node::Controller | Node::Voter(_) => controller(picture, &mut card),
        Node::Broker(id) => broker(picture, id, &mut card),
        Node::Producer(id) => producer(picture, id, &mut card),
        Node::Consumer(id) => consumer(picture, id, &mut card),
    }
    if let Some((look, words)) = out_of_action(status) {
        card.look = look;
        card.role = words.into();
        card.leads = false;
    }
    if matches!(node, Node::Broker(id) if picture.snapshot.brokers[id.index()].disk_full) {
        card.look = if card.is_down() { CardLook::Down } else { CardLook::Troubled };
        card.role = "disk full".into();
    }
    card
}

fn library(plan: &Plan, node: Node) -> Option<&'static str> {
    let (client, framework) = match node {
        Node::Producer(id) => (plan.producers[id.index()].client, None),
        Node::Consumer(id) => {
            let spec = &plan.consumers[id.index()];
            (spec.client, spec.framework)
        }
        _ => return None,
    };
    framework.map(Framework::title).or((client != Client::Java).then(|| client.title()))
}

fn out_of_action(status: Status) -> Option<(CardLook, &'static str)> {
    Some(match status {
        Status::Running => return None,
        Status::NotStarted => (CardLook::Plain, "not started"),
        Status::Paused => (CardLook::Troubled, "paused"),
        Status::Stopping => (CardLook::Troubled, "stopping"),
        Status::Down(Outage::Stop) => (CardLook::Down, "stopped"),
        Status::Down(Outage::Crash) => (CardLook::Down, "crashed"),
        Status::Down(Outage::PowerOff) => (CardLook::Down, "no power"),
        Status::Down(Outage::Wipe) => (CardLook::Down, "disk lost"),
    })
}

/// The timer, once it has run for longer than it does when all is well.
fn overdue(
    picture: &Picture,
    what: &str,
    countdown: Option<Countdown>,
    usual: Span,
) -> Option<Timer> {
    let round_trip = picture.plan.latency * 3;
    let countdown = countdown.filter(|timer| picture.now - timer.since > usual + round_trip)?;
    Some(Timer::new(what, countdown, picture.now, true))
}

fn controller(picture: &Picture, card: &mut Card) {
    let brokers = &picture.snapshot.brokers;
    let alive = brokers.iter().filter(|broker| !broker.fenced).count();
    card.role = format!("sees {alive} of {} brokers", brokers.len());
}

fn broker(picture: &Picture, id: BrokerId, card: &mut Card) {
    let view = &picture.snapshot.brokers[id.index()];
    let (mut leading, mut deposed, mut following, mut outside) = (Vec::new(), 0, 0, 0);
    let mut lag: Option<Countdown> = None;
    for partition in picture.user_partitions() {
        let Some(replica) = partition.replicas.iter().find(|replica| replica.broker == id) else {
            continue;
        };
        match (replica.leads, partition.state.leader == Some(id)) {
            (true, true) => leading.push(partition),
            (true, false) => deposed += 1,
            _ if partition.state.isr.contains(&id) => following += 1,
            _ => outside += 1,
        }
        if replica.lag.is_some_and(|new| lag.is_none_or(|old| new.until < old.until)) {
            lag = replica.lag;
        }
    }
    card.has_turn = picture.snapshot.rolls.iter().any(|roll| roll.brokers.first() == Some(&id));
    let change = picture.user_partitions().find_map(|it| ReplicaMove::of(it, id));
    card.leads = !leading.is_empty();
    (card.look, card.role) = if deposed > 0 {
        (CardLook::Troubled, "deposed, still leading".into())
    } else if view.fenced {
        (CardLook::Troubled, "fenced".into())
    } else if card.leads {
        (CardLook::Leader, leads(picture, &leading, following + outside))
    } else if change == Some(ReplicaMove::Adding) {
        (CardLook::Troubled, "new replica, copying".into())
    } else if outside > 0 {
        (CardLook::Troubled, "follower, out of sync".into())
    } else {
        (CardLook::Plain, if following > 0 { "follower, in sync" } else { "no partitions" }.into())
    };

    let settings = picture.config.broker(id);
    let heartbeat = if picture.plan.rules.zookeeper {
        settings.span(Setting::ZookeeperSessionTimeoutMs) / 3
    } else {
        settings.span(Setting::BrokerHeartbeatIntervalMs)
    };
    let fetch = picture.plan.longest_hop() * 2;
    // With no controller active, nobody is fenced and no ISR changes.
    if picture.snapshot.quorum.as_ref().is_some_and(|quorum| quorum.active.is_none()) {
        return;
    }
    let session = view.session.filter(|_| !view.fenced);
    card.timer = match session.filter(|_| card.status != Status::Running) {
        // The controller may take seconds to act on it, or be down itself.
        Some(session) if session.until <= picture.now => {
            Some(Timer { text: "session over".into(), elapsed: WHOLE, ominous: true })
        }
        Some(session) => Some(Timer::new("fenced", session, picture.now, true)),
        None => overdue(picture, "fenced", session, heartbeat + Span::millis(300))
            .or_else(|| overdue(picture, "leaves ISR", lag, Span::seconds(1) + fetch * 2)),
    };
    if card.timer.is_some() && card.look == CardLook::Plain && following > 0 {
        card.role = "follower".into();
    }
}

fn leads(picture: &Picture, leading: &[&PartitionView], others: usize) -> String {
    match leading {
        [_] if picture.user_partitions().nth(1).is_none() => "leader".into(),
        [only] if others < 3 => format!("leads {}", picture.plan.partition_name(only.partition)),
        _ => format!("leads {} of {} partitions", leading.len(), leading.len() + others),
    }
}

fn producer(picture: &Picture, id: ProducerId, card: &mut Card) {
    let view = &picture.snapshot.producers[id.index()];
    let settings = picture.config.producer(id);
    let acks = match settings.acks() {
        Acks::Zero => "0",
        Acks::One => "1",
        Acks::All => "all",
    };
    card.role = format!("acks={acks}");
    let spec = &picture.plan.producers[id.index()];
    let is_partitioned = picture.plan.topic(spec.topic).assignment.len() > 1;
    card.detail = match view.longest_queue {
        Some((partition, records @ LONG_QUEUE..)) if is_partitioned => {
            format!("{} buffered, {records} for /{}", view.buffered, partition.index)
        }
        _ if view.buffered >= LONG_QUEUE => format!("{} buffered", view.buffered),
        _ => format!("{} in flight", view.in_flight),
    };
    card.tag = spec.transactional_id.and_then(|id| transaction_coordinator(picture, id));
    if view.blocked {
        card.look = CardLook::Troubled;
        card.detail = "send() blocks".into();
    } else if view.in_transaction {
        card.detail = "transaction open".into();
    }
    let usual = Span::seconds(1) + settings.span(Setting::LingerMs);
    card.timer = overdue(picture, "times out", view.oldest_request.map(|it| it.1), usual)
        .or_else(|| overdue(picture, "gives up", view.delivery_timeout, usual));
}

fn transaction_coordinator(picture: &Picture, id: u16) -> Option<Tag> {
    let id = &picture.plan.transactional_ids[usize::from(id)];
    let broker = picture.partition(id.home)?.state.leader?.0;
    let help = format!("Broker {broker} coordinates the transactions of {}", id.name);
    Some(Tag { text: format!("txn on {broker}"), help })
}

fn consumer(picture: &Picture, id: ConsumerId, card: &mut Card) {
    let view = &picture.snapshot.consumers[id.index()];
    let spec = &picture.plan.consumers[id.index()];
    let group_index = spec.group.index();
    card.tag = match &spec.instance_id {
        Some(name) => {
            Some(Tag { text: "static".into(), help: format!("group.instance.id is {name}") })
        }
        None => spec.transactional_id.and_then(|id| transaction_coordinator(picture, id)),
    };
    let group = &picture.snapshot.groups[group_index];
    card.role = match (view.activity, view.positions.as_slice()) {
        (Activity::FindingCoordinator, _) => "seeks its coordinator".into(),
        (Activity::Joining, _) => "joining the group".into(),
        (Activity::Closing, _) => "closing".into(),
        (_, []) => "idle: no partitions".into(),
        _ if group.rebalancing => "rebalancing".into(),
        _ => format!("group {}", picture.plan.groups[group_index].name),
    };
    card.detail = match view.activity {
        Activity::Processing(record) => {
            format!("processing {}", record_label(&picture.plan, record))
        }
        Activity::Committing => "committing".into(),
        Activity::Polling if view.in_hand > 0 => format!("polling, holds {}", view.in_hand),
        Activity::Polling => "polling".into(),
        _ => String::new(),
    };
    // Only a coordinator that is at work knows who the members are.
    let home = picture.partition(picture.plan.groups[group_index].home);
    let is_coordinated = home.is_some_and(|home| picture.acting_leader(home).is_some());
    if is_coordinated && !view.positions.is_empty() && !group.members.contains(&id) {
        card.look = CardLook::Troubled;
        card.role = "evicted, and unaware".into();
    }

    let settings = picture.config.consumer(id);
    let heartbeat = if settings.uses_consumer_protocol() {
        picture.config.cluster().span(Setting::GroupConsumerHeartbeatIntervalMs)
    } else {
        settings.span(Setting::HeartbeatIntervalMs)
    };
    let away = (settings.span(Setting::MaxPollIntervalMs) / 10).min(Span::seconds(10));
    let timer = |what, countdown, ominous| Timer::new(what, countdown, picture.now, ominous);
    card.timer = match view.session.filter(|_| card.status != Status::Running) {
        Some(session) => Some(timer("evicted", session, true)),
        None => overdue(picture, "evicted", view.session, heartbeat + Span::seconds(1))
            .or_else(|| overdue(picture, "must poll", view.poll_timeout, away))
            .or_else(|| view.auto_commit.map(|due| auto_commit(timer("commits", due, false)))),
    };
}

/// Some libraries commit inside `poll()`, so a lapsed interval only makes the commit due.
fn auto_commit(timer: Timer) -> Timer {
    if timer.elapsed < WHOLE {
        return timer;
    }
    Timer { text: "commit is due".into(), ..timer }
}
