//! The world: every node, the network between them, and the clock. It delivers what is due and
//! never looks inside a message.

mod events;
mod faults;
mod footprint;
mod quorum;
mod quorum_election;
mod roll;
mod rolling_restart;
mod script;
mod snapshot;

use std::collections::VecDeque;
use std::rc::Rc;

use highwater_history::Fact;
use highwater_scenario::{Config, Instant, Node, Outage, Plan, Span};

use crate::broker::Broker;
use crate::consumer::Consumer;
use crate::controller::{Admin, Controller};
use crate::producer::Producer;
use crate::runtime::{
    Agenda, Common, Ctx, Due, Input, Load, Network, Outside, Packet, Payload, Rng, Tally, Wire,
    Work,
};
use crate::view::Status;
pub use footprint::Footprint;
use quorum::Quorum;
use roll::Roll;
use script::Script;

/// A clone is a checkpoint: it shares the logs, and runs on exactly as the original would.
#[derive(Clone)]
pub struct World {
    plan: Rc<Plan>,
    config: Rc<Config>,
    now: Instant,
    events: u64,
    tally: Tally,
    /// In the order of `Plan::nodes`.
    hosts: Vec<Host>,
    agenda: Agenda,
    network: Network,
    outside: Outside,
    script: Script,
    quorum: Quorum,
    rolls: Vec<Roll>,
    /// What a process missed while it was frozen. It goes before anything on the agenda.
    thawed: VecDeque<Due>,
    /// Requests that wait for the controller to be running.
    admin: Vec<Admin>,
}

#[derive(Clone)]
struct Host {
    node: Node,
    status: Status,
    /// Set while it is paused: what has fallen due for it since.
    frozen: Option<Vec<Due>>,
    /// A stop that it has yet to see, being paused, or a start that waits for its stop to end.
    stop_pending: bool,
    start_pending: bool,
    rng: Rng,
    load: Load,
    process: Process,
}

#[derive(Clone)]
enum Process {
    Controller(Controller),
    Broker(Box<Broker>),
    Producer(Box<Producer>),
    Consumer(Consumer),
    /// It only has to be up. Whichever is active does its work as `Controller`.
    Voter,
}

impl World {
    pub fn new(plan: Rc<Plan>) -> Self {
        let controller = Controller::new(&plan);
        let host = |node| {
            let (process, status) = match node {
                Node::Controller => (Process::Controller(controller.clone()), Status::Running),
                Node::Broker(id) => (
                    Process::Broker(Box::new(Broker::new(
                        Common::new(&plan),
                        id,
                        controller.image().clone(),
                    ))),
                    Status::Running,
                ),
                Node::Producer(id) => (
                    Process::Producer(Box::new(Producer::new(id, &plan.producers[id.index()]))),
                    Status::NotStarted,
                ),
                Node::Consumer(id) => {
                    let consumer =
                        Consumer::new(id, &plan.consumers[id.index()], plan.instance_of(id));
                    (Process::Consumer(consumer), Status::NotStarted)
                }
                Node::Voter(_) => (Process::Voter, Status::Running),
            };
            let rng = Rng::for_node(plan.seed, node);
            Host {
                node,
                status,
                frozen: None,
                stop_pending: false,
                start_pending: false,
                rng,
                load: Load::default(),
                process,
            }
        };
        let hosts: Vec<_> = plan.nodes().map(host).collect();
        let mut network = Network::default();
        network.links.seat = plan.has_quorum().then_some(plan.voters[0]);
        Self {
            config: plan.config.clone(),
            now: Instant::ZERO,
            events: 0,
            tally: Tally::default(),
            agenda: Agenda::new(hosts.len()),
            hosts,
            network,
            outside: Outside::new(&plan),
            script: Script::new(&plan),
            quorum: Quorum::new(&plan),
            rolls: Vec::new(),
            thawed: VecDeque::new(),
            admin: Vec::new(),
            plan,
        }
    }

    /// Goes on under a plan that [agrees](Plan::agrees_until) with its own so far.
    pub fn follow(&mut self, plan: Rc<Plan>) {
        for host in &mut self.hosts {
            if let (Process::Producer(producer), Node::Producer(id)) =
                (&mut host.process, host.node)
            {
                producer.follow(&plan.producers[id.index()]);
            }
        }
        self.script.follow(&plan);
        self.plan = plan;
    }

    pub fn now(&self) -> Instant {
        self.now
    }

    /// How many times it has been stepped.
    pub fn events(&self) -> u64 {
        self.events
    }

    /// Work that leaves no fact: the partitions and batches that requests have gone through.
    #[inline]
    pub fn quiet_steps(&self) -> u64 {
        self.tally.steps
    }

    /// When the scenario next does something, or `Instant::NEVER`.
    pub fn next_scripted(&self) -> Instant {
        self.script.next_at()
    }

    pub fn plan(&self) -> &Rc<Plan> {
        &self.plan
    }

    /// The settings as the scenario's `set` events have left them.
    pub fn config(&self) -> &Rc<Config> {
        &self.config
    }

    /// Runs the next event due at or before `until` and appends its facts, or returns false with
    /// the clock at `until`. At one instant the scenario's own events go first.
    pub fn step(&mut self, until: Instant, facts: &mut Vec<Fact>) -> bool {
        let scripted = self.script.next_at();
        if self.events == 0 {
            self.found_cluster(facts);
        } else if let Some(due) = self.take_due(scripted.min(until + Span(1))) {
            self.dispatch(due, facts);
        } else if scripted <= until && scripted != Instant::NEVER {
            self.now = scripted;
            self.play_next(facts);
        } else {
            self.now = self.now.max(until);
            return false;
        }
        if !self.rolls.is_empty() {
            self.advance_rolls(facts);
        }
        self.events += 1;
        true
    }

    /// Takes what is next due strictly before `limit`, and moves the clock to it.
    #[inline]
    fn take_due(&mut self, limit: Instant) -> Option<Due> {
        if !self.thawed.is_empty() {
            return self.thawed.pop_front();
        }
        let (at, due) = self.agenda.pop_before(limit)?;
        self.now = at;
        Some(due)
    }

    #[cold]
    fn found_cluster(&mut self, facts: &mut Vec<Fact>) {
        let mut image = None;
        for host in 0..self.hosts.len() {
            self.with(host, facts, |process, ctx| match (process, &image) {
                (Process::Controller(controller), _) => {
                    controller.found_cluster(ctx);
                    image = Some(controller.image().clone());
                }
                (Process::Broker(broker), Some(image)) => broker.found_cluster(ctx, image.clone()),
                _ => {}
            });
        }
    }

    #[inline]
    fn dispatch(&mut self, due: Due, facts: &mut Vec<Fact>) {
        let Some(host) = self.network.recipient(due).map(usize::from) else { return };
        if self.hosts[host].frozen.is_some() {
            return self.hold_until_thaw(host, due, facts);
        }
        let is_up = !matches!(self.hosts[host].status, Status::Down(_));
        if let Due::Packet { packet, .. } = due
            && matches!(self.network.packets.get(packet).payload, Payload::Request(_))
        {
            self.hosts[host].load.count(self.now);
        }
        let is_busy = self.hosts[host].load.is_busy();
        self.with(host, facts, |process, ctx| {
            let input = match due {
                Due::Wake { timer, .. } => Some(Input::Timer(timer)),
                Due::Serve(conn) => ctx.wire.serve_next(conn),
                Due::Overdue(conn) => ctx.wire.check_deadline(conn),
                Due::Packet { packet, .. } => {
                    ctx.wire.arrive(packet, || is_up && process.is_listening(ctx.now))
                }
            };
            if is_up && let Some(input) = input {
                if matches!(input, Input::Request { .. }) && !is_busy {
                    ctx.spend(Work::Request);
                }
                process.handle(ctx, input);
            }
        });
        if host == 0 && !self.admin.is_empty() {
            self.administer(facts);
        }
    }

    #[cold]
    fn hold_until_thaw(&mut self, host: usize, due: Due, facts: &mut Vec<Fact>) {
        if let Due::Packet { packet, .. } = due
            && let Packet { conn, from, to, payload: Payload::Connect, .. } =
                *self.network.packets.get(packet)
        {
            self.with(host, facts, |_, ctx| ctx.wire.shake_hands(conn, from, to));
        }
        self.hosts[host].frozen.iter_mut().for_each(|missed| missed.push(due));
    }

    /// Lets a node act, and takes its process down if it chose to exit.
    #[inline]
    fn with(
        &mut self,
        host: usize,
        facts: &mut Vec<Fact>,
        act: impl FnOnce(&mut Process, &mut Ctx),
    ) {
        let (now, common) = (self.now, Common::new(&self.plan));
        let Host { node, rng, process, .. } = &mut self.hosts[host];
        let wire = Wire {
            network: &mut self.network,
            agenda: &mut self.agenda,
            common,
            now,
            departure: now,
        };
        let mut ctx = Ctx {
            now,
            me: *node,
            host: host as u16,
            common,
            wire,
            rng,
            outside: &mut self.outside,
            facts,
            tally: &mut self.tally,
            exit: None,
        };
        act(process, &mut ctx);
        if let Some(how) = ctx.exit {
            self.take_down(host, how, facts);
        }
    }

    #[cold]
    fn take_down(&mut self, host: usize, how: Outage, facts: &mut Vec<Fact>) {
        let node = self.hosts[host].node;
        self.with(host, facts, |process, ctx| {
            // What the process held is let go of first; what the disk loses follows from the outage.
            match process {
                Process::Producer(producer) => producer.go_down(),
                Process::Consumer(consumer) => consumer.go_down(ctx),
                Process::Controller(_) | Process::Broker(_) | Process::Voter => {}
            }
            ctx.note(Fact::Down { node, how });
            if let Process::Broker(broker) = process {
                broker.go_down(ctx, how);
            }
            ctx.wire.network.paused.retain(|&other| other != node);
            ctx.wire.kill(node, how == Outage::PowerOff);
        });
        self.agenda.clear_alarms(host);
        let host_state = &mut self.hosts[host];
        (host_state.status, host_state.stop_pending) = (Status::Down(how), false);
        // Packets still have to find the sockets closed; its timers are void.
        let missed = host_state.frozen.take().into_iter().flatten();
        self.thawed.extend(missed.filter(|due| matches!(due, Due::Packet { .. })));
        self.thawed.retain(
            |due| !matches!(due, Due::Wake { host: other, .. } if usize::from(*other) == host),
        );
        let restarts = std::mem::take(&mut host_state.start_pending) && how == Outage::Stop;
        self.voter_down(node, how, facts);
        if restarts {
            self.bring_up(host, facts);
        }
    }

    fn bring_up(&mut self, host: usize, facts: &mut Vec<Fact>) {
        self.hosts[host].status = Status::Running;
        self.voter_started(self.hosts[host].node);
        let config = self.config.clone();
        self.with(host, facts, |process, ctx| {
            ctx.note(Fact::Started { node: ctx.me });
            ctx.wire.power_on(ctx.me);
            match process {
                Process::Controller(controller) => controller.boot(ctx),
                Process::Broker(broker) => broker.start(ctx),
                Process::Producer(producer) => producer.start(ctx, &config),
                Process::Consumer(consumer) => consumer.start(ctx, &config),
                Process::Voter => {}
            }
        });
    }
}

impl Process {
    #[inline(always)]
    fn handle(&mut self, ctx: &mut Ctx, input: Input) {
        match self {
            Self::Controller(controller) => controller.handle(ctx, input),
            Self::Broker(broker) => broker.handle(ctx, input),
            Self::Producer(producer) => producer.handle(ctx, input),
            Self::Consumer(consumer) => consumer.handle(ctx, input),
            Self::Voter => ctx.exit = matches!(input, Input::Stop).then_some(Outage::Stop),
        }
    }

    fn is_listening(&self, now: Instant) -> bool {
        match self {
            Self::Controller(controller) => controller.is_listening(now),
            Self::Broker(broker) => broker.is_listening(),
            _ => true,
        }
    }
}
