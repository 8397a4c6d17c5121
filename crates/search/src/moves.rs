//! The faults that the search can play, each stretched past the timer that it is meant to trip.

use highwater_scenario::{
    Action, BrokerId, ConsumerId, Event, Instant, LinkFault, Node, Outage, Partition, Plan,
    ProducerId, Span, Target,
};

use crate::timers::Timers;

/// A fault that has yet to be given its moment.
#[derive(Clone)]
pub(crate) struct Move {
    pub node: Node,
    pub fault: Event,
    pub role: Role,
}

/// Every move is tried alone. Only some are worth combining: the rest have an equal among those.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Alone,
    /// Also as the first of several: it leaves the system weakened.
    Opens,
    /// Also as a later one: it takes advantage of a weakness.
    Strikes,
    Both,
}

impl Move {
    pub fn at(&self, at: Instant) -> Event {
        Event { at, ..self.fault.clone() }
    }
}

pub(crate) fn is_destructive(fault: &Event) -> bool {
    matches!(fault.action, Action::Down(Outage::PowerOff | Outage::Wipe))
}

/// Those of the clients' topics first, and then those of their coordinators.
pub(crate) fn partitions_in_use(plan: &Plan) -> Vec<Partition> {
    let written = plan.producers.iter().map(|producer| producer.topic);
    let topics = written.chain(plan.consumers.iter().filter_map(|consumer| consumer.output));
    let all =
        |topic| (0..plan.topic(topic).partitions).map(move |index| Partition { topic, index });
    let homes = plan.groups.iter().map(|group| group.home);
    let homes = homes.chain(plan.transactional_ids.iter().map(|id| id.home));
    let can_exist = |it: &Partition| !plan.topic(it.topic).assignment.is_empty();
    topics.flat_map(all).chain(homes).filter(can_exist).collect()
}

/// The brokers that hold a replica of any of those.
pub(crate) fn brokers_in_use(plan: &Plan) -> Vec<BrokerId> {
    let mut brokers = Vec::new();
    for &broker in partitions_in_use(plan).into_iter().flat_map(|it| plan.replicas(it)) {
        if !brokers.contains(&broker) {
            brokers.push(broker);
        }
    }
    brokers
}

/// The most ordinary first, so that the first counterexample found is also the easiest to believe.
pub(crate) fn moves(plan: &Plan, timers: &Timers) -> Vec<Move> {
    let mut list = MoveList { plan, timers, moves: Vec::new() };
    let brokers = brokers_in_use(plan);
    (0..plan.consumers.len() as u16).for_each(|id| list.consumer(ConsumerId(id)));
    brokers.iter().for_each(|&broker| list.broker(broker));
    (0..plan.producers.len() as u16).for_each(|id| list.producer(ProducerId(id)));
    list.controller(&brokers);
    brokers.iter().for_each(|&broker| list.destruction(broker));
    list.moves
}

pub(crate) const CRASH: Action = Action::Down(Outage::Crash);
pub(crate) const STOP: Action = Action::Down(Outage::Stop);
const CUT: Action = Action::Link(LinkFault::Cut);
const DROP_REPLIES: Action = Action::Link(LinkFault::DropReplies);
pub(crate) const RESTART: Option<Span> = Some(Span::seconds(1));

struct MoveList<'a> {
    plan: &'a Plan,
    timers: &'a Timers,
    moves: Vec<Move>,
}

impl MoveList<'_> {
    /// No `lasts` means that the timer is out of reach, and the move is left out.
    fn add(
        &mut self,
        node: Node,
        action: Action,
        peers: &[Target],
        lasts: Option<Span>,
        role: Role,
    ) {
        if lasts.is_some() {
            let fault = Event::new(Instant::ZERO, action, Some(self.plan.target_of(node)));
            let fault = Event { peers: peers.to_vec(), lasts, ..fault };
            self.moves.push(Move { node, fault, role });
        }
    }

    fn targets(&self, wanted: impl Fn(Node) -> bool) -> Vec<Target> {
        self.plan
            .nodes()
            .filter(|&node| wanted(node))
            .map(|node| self.plan.target_of(node))
            .collect()
    }

    fn broker(&mut self, id: BrokerId) {
        use Role::*;
        let (node, timers) = (Node::Broker(id), self.timers);
        let session = Some(timers.broker_session);
        let request = Some(timers.request.max(timers.broker_session));
        let others = self.targets(|it| matches!(it, Node::Broker(_)) && it != node);
        let servers = [&others[..], &[Target::Controller]].concat();
        let producers = self.targets(|it| matches!(it, Node::Producer(_)));
        let consumers = self.targets(|it| matches!(it, Node::Consumer(_)));
        let slow = Action::Link(LinkFault::Slow { by: timers.margin });

        self.add(node, CRASH, &[], session, Both);
        self.add(node, STOP, &[], session, Opens);
        self.add(node, CUT, &servers, session, Both);
        self.add(node, CUT, &[], request, Opens);
        self.add(node, CUT, &[Target::Controller], session, Opens);
        self.add(node, DROP_REPLIES, &producers, request, Both);
        if !others.is_empty() {
            self.add(node, CUT, &others, Some(timers.replica_lag), Both);
            self.add(node, slow, &others, session, Opens);
        }
        if !consumers.is_empty() {
            self.add(node, DROP_REPLIES, &consumers, Some(timers.group_session), Alone);
        }
        self.add(node, Action::Pause, &[], request, Alone);
        self.add(node, CRASH, &[], timers.delivery, Alone);
        self.add(node, CUT, &servers, timers.delivery, Alone);
        self.add(node, DROP_REPLIES, &producers, timers.delivery, Alone);
    }

    fn controller(&mut self, brokers: &[BrokerId]) {
        let (node, timers) = (Node::Controller, self.timers);
        self.add(node, CUT, &[], Some(timers.replica_lag), Role::Opens);
        self.add(node, Action::Pause, &[], Some(timers.replica_lag), Role::Alone);
        // One fault that fences every broker but one, however far behind that one is.
        for &spared in brokers.iter().filter(|_| brokers.len() > 2) {
            let rest = self.targets(|it| matches!(it, Node::Broker(id) if id != spared));
            self.add(node, CUT, &rest, Some(timers.broker_session), Role::Strikes);
        }
    }

    fn destruction(&mut self, id: BrokerId) {
        self.add(Node::Broker(id), Action::Down(Outage::PowerOff), &[], RESTART, Role::Strikes);
        self.add(Node::Broker(id), Action::Down(Outage::Wipe), &[], RESTART, Role::Both);
    }

    fn producer(&mut self, id: ProducerId) {
        let (node, timers) = (Node::Producer(id), self.timers);
        let slow = Action::Link(LinkFault::Slow { by: timers.request / 2 });
        self.add(node, CRASH, &[], RESTART, Role::Strikes);
        self.add(node, STOP, &[], RESTART, Role::Alone);
        self.add(node, CUT, &[], Some(timers.request), Role::Opens);
        self.add(node, Action::Pause, &[], Some(timers.request), Role::Alone);
        self.add(node, slow, &[], Some(timers.request), Role::Alone);
        self.add(node, CUT, &[], timers.delivery, Role::Alone);
    }

    fn consumer(&mut self, id: ConsumerId) {
        let (node, timers) = (Node::Consumer(id), self.timers);
        self.add(node, CRASH, &[], RESTART, Role::Both);
        self.add(node, STOP, &[], RESTART, Role::Alone);
        self.add(node, CUT, &[], Some(timers.group_session), Role::Opens);
        self.add(node, Action::Pause, &[], Some(timers.group_session), Role::Alone);
        self.add(node, Action::Pause, &[], timers.poll_interval, Role::Alone);
        if self.plan.consumers[id.index()].output.is_some() {
            self.add(node, CUT, &[], timers.delivery, Role::Alone);
        }
    }
}
