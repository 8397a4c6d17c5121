//! What can be done to one process: stopping, starting, freezing, and filling its disk.

use highwater_history::Fact;
use highwater_scenario::{BrokerId, Node, Outage};

use super::{Process, World};
use crate::broker::Disk;
use crate::runtime::{Due, Input};
use crate::view::Status;

impl World {
    /// Returns whether anything happened.
    pub(super) fn bring_down(&mut self, node: Node, how: Outage, facts: &mut Vec<Fact>) -> bool {
        let index = self.plan.node_index(node);
        let host = &mut self.hosts[index];
        let was_restarting = std::mem::take(&mut host.start_pending);
        match (host.status, how) {
            (Status::NotStarted, _) | (Status::Down(_), Outage::Stop | Outage::Crash) => {
                return false;
            }
            (Status::Down(was), _) if was == how => return false,
            (Status::Stopping, Outage::Stop) => return was_restarting,
            (_, Outage::Stop) => {
                (host.status, host.stop_pending) = (Status::Stopping, true);
                facts.push(Fact::Stopping { node });
                self.signal_stop(index, facts);
            }
            _ => self.take_down(index, how, facts),
        }
        true
    }

    fn signal_stop(&mut self, index: usize, facts: &mut Vec<Fact>) {
        let host = &mut self.hosts[index];
        if host.frozen.is_none() && std::mem::take(&mut host.stop_pending) {
            self.with(index, facts, |process, ctx| process.handle(ctx, Input::Stop));
        }
    }

    pub(super) fn start(&mut self, node: Node, facts: &mut Vec<Fact>) {
        let index = self.plan.node_index(node);
        match self.hosts[index].status {
            Status::NotStarted | Status::Down(_) => self.bring_up(index, facts),
            Status::Stopping => self.hosts[index].start_pending = true,
            Status::Running | Status::Paused => {}
        }
    }

    pub(super) fn pause(&mut self, node: Node, facts: &mut Vec<Fact>) -> bool {
        let host = &mut self.hosts[self.plan.node_index(node)];
        let pauses =
            host.frozen.is_none() && matches!(host.status, Status::Running | Status::Stopping);
        if pauses {
            host.frozen = Some(Vec::new());
            self.network.paused.push(node);
            facts.push(Fact::Paused { node });
        }
        pauses
    }

    /// A process that thaws finds both its sockets full and its timers run out. Which it sees first
    /// is a race, but for a poll, whose answer was never really on its way.
    pub(super) fn resume(&mut self, node: Node, facts: &mut Vec<Fact>) {
        let index = self.plan.node_index(node);
        let Some(mut missed) = self.hosts[index].frozen.take() else { return };
        facts.push(Fact::Resumed { node });
        self.network.paused.retain(|&other| other != node);
        let mut clock_first = false;
        self.with(index, facts, |_, ctx| clock_first = ctx.toss());
        missed.sort_by_cached_key(|due| match *due {
            Due::Overdue(conn) if self.network.polls(conn) => 0,
            Due::Overdue(_) | Due::Wake { .. } if clock_first => 1,
            Due::Packet { .. } | Due::Serve(_) => 2,
            Due::Overdue(_) | Due::Wake { .. } => 3,
        });
        self.thawed.extend(missed);
        self.signal_stop(index, facts);
    }

    fn disk(&mut self, node: Node) -> Option<(BrokerId, &mut Disk)> {
        let Process::Broker(broker) = &mut self.hosts[self.plan.node_index(node)].process else {
            return None;
        };
        Some((broker.replicas.id, &mut broker.replicas.disk))
    }

    pub(super) fn fill_disk(&mut self, node: Node, facts: &mut Vec<Fact>) -> bool {
        let Some((broker, disk @ Disk::Sound)) = self.disk(node) else { return false };
        *disk = Disk::Full;
        facts.push(Fact::DiskFilled { broker });
        true
    }

    /// Whoever makes room also starts the broker, if it has halted for want of it.
    pub(super) fn free_disk(&mut self, node: Node, facts: &mut Vec<Fact>) {
        let Some((broker, disk @ (Disk::Full | Disk::Failed))) = self.disk(node) else { return };
        facts.push(Fact::DiskFreed { broker });
        let has_halted = std::mem::replace(disk, Disk::Sound) == Disk::Failed;
        if has_halted
            && self.hosts[self.plan.node_index(node)].status == Status::Down(Outage::Crash)
        {
            self.start(node, facts);
        }
    }
}
