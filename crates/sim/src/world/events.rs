//! Playing the scenario: clients' starts, events, and the undoing of those that last a while.
//! An event that finds nothing to do does nothing, so any list of events is valid.

use std::rc::Rc;

use highwater_history::Fact;
use highwater_scenario::plan::{Action, Event, Target};
use highwater_scenario::{Config, Node};

use super::script::Cue;
use super::{Process, World};
use crate::controller::Admin;
use crate::runtime::FaultId;
use crate::view::Status;

impl World {
    pub(super) fn play_next(&mut self, facts: &mut Vec<Fact>) {
        let plan = self.plan.clone();
        match self.script.take_cue(self.now) {
            Some(Cue::Launch(node)) => {
                let host = plan.node_index(node);
                if self.hosts[host].status == Status::NotStarted {
                    self.bring_up(host, facts);
                }
            }
            Some(Cue::Undo(place, nodes)) => {
                self.undo(place as FaultId, &plan.events[place], nodes, facts)
            }
            Some(Cue::Quorum | Cue::Roll) => {}
            None => {
                let place = self.script.take_event(&plan);
                let event = &plan.events[place];
                let nodes = self.fire(place as FaultId, event, facts);
                if let Some(lasts) = event.lasts.filter(|_| !nodes.is_empty()) {
                    self.script.cue(self.now + lasts, Cue::Undo(place, nodes));
                }
            }
        }
        self.review_quorum(facts);
        self.with(0, facts, |_, ctx| ctx.wire.time_polls());
        self.administer(facts);
    }

    /// Returns the nodes that it changed.
    fn fire(&mut self, id: FaultId, event: &Event, facts: &mut Vec<Fact>) -> Vec<Node> {
        let mut nodes = self.resolve(&event.targets);
        facts.push(Fact::EventFired { event: event.source, undo: false, nodes: nodes.clone() });
        let everyone = || self.plan.processes().collect::<Vec<_>>();
        let peers = if event.peers.is_empty() { everyone() } else { self.resolve(&event.peers) };
        let untargeted = event.targets.is_empty();
        match event.action {
            Action::Down(how) => nodes.retain(|&node| self.bring_down(node, how, facts)),
            Action::Start if untargeted => {
                for node in everyone() {
                    if self.hosts[self.plan.node_index(node)].status != Status::NotStarted {
                        self.start(node, facts);
                    }
                }
            }
            Action::Start => nodes.iter().for_each(|&node| self.start(node, facts)),
            Action::Pause => nodes.retain(|&node| self.pause(node, facts)),
            Action::Resume if untargeted => {
                everyone().into_iter().for_each(|node| self.resume(node, facts))
            }
            Action::Resume => nodes.iter().for_each(|&node| self.resume(node, facts)),
            Action::Link(fault) => {
                for &node in &nodes {
                    // A rack that is cut off stays connected within itself.
                    let far: Vec<_> =
                        peers.iter().copied().filter(|peer| !nodes.contains(peer)).collect();
                    if !far.is_empty() {
                        facts.push(Fact::LinksBroken { node, peers: far.clone(), fault });
                        self.network.links.add(id, fault, node, far);
                    }
                }
            }
            Action::Heal => {
                let runs = |a, b| nodes.contains(&a) && peers.contains(&b);
                self.heal(&|_, a, b| untargeted || runs(a, b) || runs(b, a), facts);
            }
            Action::Set(ref config) => self.reconfigure(config, facts),
            Action::AddPartitions { topic, to } => {
                self.admin.push(Admin::AddPartitions { topic, to })
            }
            Action::Elect { topic, unclean } => self.admin.push(Admin::Elect { topic, unclean }),
            Action::Poison => {
                for &node in &nodes {
                    if let Node::Consumer(consumer) = node {
                        self.outside.poison(id, consumer);
                    }
                }
            }
            Action::Send => nodes.iter().for_each(|&node| self.send(node, facts)),
            Action::Roll { .. } => self.begin_roll(id as usize, &nodes, facts),
            Action::Reassign { topic, ref assignment } => {
                self.admin.push(Admin::Reassign { topic, assignment: assignment.clone() })
            }
            Action::Note => {}
            Action::FillDisk => nodes.retain(|&node| self.fill_disk(node, facts)),
        }
        nodes
    }

    fn undo(&mut self, id: FaultId, event: &Event, nodes: Vec<Node>, facts: &mut Vec<Fact>) {
        facts.push(Fact::EventFired { event: event.source, undo: true, nodes: nodes.clone() });
        match event.action {
            Action::Down(_) => nodes.into_iter().for_each(|node| self.start(node, facts)),
            Action::Pause => nodes.into_iter().for_each(|node| self.resume(node, facts)),
            Action::Link(_) => self.heal(&|fault, _, _| fault == id, facts),
            Action::Poison => self.outside.cure(id),
            Action::FillDisk => nodes.into_iter().for_each(|node| self.free_disk(node, facts)),
            _ => {}
        }
    }

    /// Sorted. A leader is whoever the controller says it is.
    fn resolve(&self, targets: &[Target]) -> Vec<Node> {
        let named = |node| {
            targets.iter().any(|target| match *target {
                Target::Node(named) => named == node,
                Target::LeaderOf(partition) => {
                    self.controller().image().leader(partition).map(Node::Broker) == Some(node)
                }
                Target::ActiveController => self.quorum.leader() == Some(node),
            })
        };
        self.plan.nodes().filter(|&node| named(node)).collect()
    }

    fn send(&mut self, node: Node, facts: &mut Vec<Fact>) {
        let index = self.plan.node_index(node);
        let is_frozen = self.hosts[index].frozen.is_some();
        self.with(index, facts, |process, ctx| {
            if let Process::Producer(producer) = process {
                producer.send_by_hand(ctx, is_frozen);
            }
        });
    }

    fn heal(&mut self, ends: &dyn Fn(FaultId, Node, Node) -> bool, facts: &mut Vec<Fact>) {
        let healed = self.network.links.heal(ends);
        facts.extend(healed.into_iter().map(|(node, peers)| Fact::LinksHealed { node, peers }));
        self.with(0, facts, |_, ctx| ctx.wire.release_held());
    }

    /// Brokers learn of new settings through the metadata log; clients take theirs at once.
    fn reconfigure(&mut self, config: &Rc<Config>, facts: &mut Vec<Fact>) {
        let old = std::mem::replace(&mut self.config, config.clone());
        self.admin.push(Admin::Reconfigure(config.clone()));
        for host in 0..self.hosts.len() {
            self.with(host, facts, |process, ctx| match (process, ctx.me) {
                (Process::Producer(producer), Node::Producer(id))
                    if old.producer(id) != config.producer(id) =>
                {
                    producer.reconfigure(ctx, config);
                }
                (Process::Consumer(consumer), Node::Consumer(id))
                    if old.consumer(id) != config.consumer(id) =>
                {
                    consumer.reconfigure(ctx, config);
                }
                _ => {}
            });
        }
    }

    /// The administrator is not on the network, and waits for a controller that is not at work.
    pub(super) fn administer(&mut self, facts: &mut Vec<Fact>) {
        let host = &self.hosts[0];
        if host.status == Status::Running
            && host.frozen.is_none()
            && host.process.is_listening(self.now)
        {
            for admin in std::mem::take(&mut self.admin) {
                self.with(0, facts, |process, ctx| {
                    if let Process::Controller(controller) = process {
                        controller.administer(ctx, admin);
                    }
                });
            }
        }
    }
}
