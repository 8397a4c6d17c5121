//! What can be done to a broker, client, rack, link or partition, from the thing itself.

mod operations;

use highwater_explain as explain;
use highwater_explain::target_label;
use highwater_scenario::plan::TopicKind;
use highwater_scenario::{
    Action, BrokerId, Event, Instant, LinkFault, Node, Outage, Owner, Partition, Plan, Scenario,
    Span, Target,
};
use highwater_sim::view::Status;

use crate::playground::model::command::Command;
use crate::playground::model::edit::{Edit, Reach};
use crate::playground::model::fields::Field;
use crate::playground::model::groups::{group_name, members};
use crate::playground::model::knob::Key;
use crate::playground::model::picture::Picture;
use crate::playground::model::racks;
use crate::playground::model::ui::{MenuOf, Overlay};

/// Of each kind of thing that "Add" offers.
const MAX_OFFERS: usize = 4;

pub enum Item {
    Command {
        label: String,
        help: String,
        command: Command,
    },
    /// The list that picks how long a fault lasts.
    Lasts,
    /// The list that picks whom a network fault parts the target from.
    Peers(Vec<String>),
    /// The list that moves a node to another rack, with what each choice does.
    Rack {
        names: Vec<String>,
        chosen: usize,
        moves: Vec<Option<Command>>,
    },
    /// One line for a whole rack, with a button for each verb.
    Zone {
        rack: String,
        members: String,
        verbs: Vec<(&'static str, Command)>,
    },
    /// The boxes that pick a partition's new replicas, among so many brokers.
    Replicas {
        brokers: u16,
        picked: Vec<BrokerId>,
    },
    Rule,
}

/// What the menu's lists and boxes are set to.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Choices {
    pub lasts: Option<Span>,
    /// A place in `Item::Peers`.
    pub peers: usize,
    /// `None` until a box is ticked or cleared.
    pub replicas: Option<Vec<BrokerId>>,
}

pub fn title(of: &MenuOf, plan: &Plan) -> String {
    match of {
        MenuOf::Node(node) => name(plan, *node),
        MenuOf::Rack(rack) => format!("Rack {rack}"),
        MenuOf::Link(a, b) => format!("{} ↔ {}", name(plan, *a), name(plan, *b)),
        MenuOf::Partition(partition) => plan.partition_name(*partition),
        MenuOf::Additions => "Add".into(),
        MenuOf::Operations => "Operate the cluster".into(),
    }
}

fn name(plan: &Plan, node: Node) -> String {
    target_label(&target(plan, node))
}

/// The wires of a quorum lead to whichever controller is active.
fn target(plan: &Plan, node: Node) -> Target {
    match node {
        Node::Controller if plan.has_quorum() => Target::ActiveController,
        _ => plan.target_of(node),
    }
}

/// `topic` is the one that the side bar shows.
pub fn items(
    of: &MenuOf,
    scenario: &Scenario,
    picture: &Picture,
    topic: usize,
    choices: &Choices,
) -> Vec<Item> {
    let mut menu =
        Builder { scenario, picture, choices, target: None, peers: Vec::new(), items: Vec::new() };
    match of {
        MenuOf::Node(node) => menu.node(*node),
        MenuOf::Rack(name) => menu.rack(name),
        MenuOf::Link(a, b) => menu.link(*a, *b),
        MenuOf::Partition(partition) => menu.partition(*partition),
        MenuOf::Additions => menu.additions(topic),
        MenuOf::Operations => menu.operations(),
    }
    menu.items
}

fn set(owner: Owner, field: Field, value: usize) -> Command {
    let (key, value) = (Key::Field(field), value.to_string());
    Command::Edit(Edit::Set { owner, reach: Reach::Owner, key, value })
}

struct Builder<'a> {
    scenario: &'a Scenario,
    picture: &'a Picture,
    choices: &'a Choices,
    /// Of the events that the next items add.
    target: Option<Target>,
    peers: Vec<Target>,
    items: Vec<Item>,
}

impl Builder<'_> {
    fn item(&mut self, label: &str, help: &str, command: Command) {
        self.items.push(Item::Command { label: label.into(), help: help.into(), command });
    }

    fn act(&mut self, label: &str, help: &str, action: Action) {
        self.item(label, help, self.command(action));
    }

    fn command(&self, action: Action) -> Command {
        let peers = if matches!(action, Action::Link(_)) { self.peers.clone() } else { Vec::new() };
        let lasts = self.choices.lasts.filter(|_| action.can_last());
        Command::Act(Event {
            peers,
            lasts,
            ..Event::new(Instant::ZERO, action, self.target.clone())
        })
    }

    fn node(&mut self, node: Node) {
        self.target = Some(self.picture.plan.target_of(node));
        self.items.push(Item::Lasts);
        self.process(matches!(node, Node::Broker(_)), Some(self.picture.snapshot.status(node)));
        match node {
            Node::Broker(id) => self.disk(&[id]),
            Node::Producer(id) => self.producer(id),
            Node::Consumer(id) => self.consumer(id),
            Node::Controller | Node::Voter(_) => {}
        }
        self.network(&[node]);
        self.items.push(Item::Rule);
        if !matches!(node, Node::Producer(_) | Node::Consumer(_)) {
            self.choice_of_rack(node);
        }
        if let Node::Broker(id) = node {
            self.own_settings(Target::Broker(id));
        }
        self.owner(match node {
            Node::Controller | Node::Voter(_) | Node::Broker(_) => Owner::Cluster,
            Node::Producer(id) => Owner::Producer(id.index()),
            Node::Consumer(id) => Owner::Consumer(id.index()),
        });
    }

    fn own_settings(&mut self, brokers: Target) {
        let open = Command::Open(Overlay::BrokerSettings(brokers));
        self.item("Reconfigure", "only this one, from now", open);
    }

    fn owner(&mut self, owner: Owner) {
        let help = match owner {
            Owner::Cluster => "of the whole cluster",
            _ => "from the start, or from now",
        };
        self.item("Settings", help, Command::Open(Overlay::Settings(owner)));
        if owner != Owner::Cluster {
            self.item("Remove", "from the scenario", Command::Edit(Edit::Remove(owner)));
        }
    }

    fn rack(&mut self, name: &str) {
        let plan = &self.picture.plan;
        let brokers: Vec<BrokerId> = plan.brokers_in(name).collect();
        let rack = Target::Rack(name.into());
        self.target = Some(rack.clone());
        self.items.push(Item::Lasts);
        self.process(!brokers.is_empty(), None);
        if !brokers.is_empty() {
            self.disk(&brokers);
            self.roll("of its brokers, in turn");
        }
        self.network(&racks::members(plan, name));
        if !brokers.is_empty() {
            self.items.push(Item::Rule);
            self.own_settings(rack);
        }
    }

    fn link(&mut self, a: Node, b: Node) {
        let plan = &self.picture.plan;
        // The broker is the target, since it is the one that answers a client.
        let (server, client) = if matches!(a, Node::Broker(_)) { (a, b) } else { (b, a) };
        self.items.push(Item::Lasts);
        self.target = Some(plan.target_of(server));
        self.peers = vec![target(plan, client)];
        self.link_faults(&name(plan, server));
        self.act("Heal", &format!("every link of {}", name(plan, server)), Action::Heal);
    }

    /// A rack has no one status, so it offers everything.
    fn process(&mut self, has_disk: bool, status: Option<Status>) {
        let is_down = matches!(status, Some(Status::Down(_) | Status::NotStarted));
        if is_down || status.is_none() {
            self.act("Start", "run the process again", Action::Start);
        }
        if !is_down {
            let help =
                if has_disk { "kill it; the page cache survives" } else { "kill the process" };
            self.act("Crash", help, Action::Down(Outage::Crash));
            self.act("Stop", "shut down cleanly", Action::Down(Outage::Stop));
        }
        let help = if has_disk { "lose what is not on disk" } else { "the host goes silent" };
        self.act("Power off", help, Action::Down(Outage::PowerOff));
        if has_disk {
            self.act("Wipe", "crash and lose the disk", Action::Down(Outage::Wipe));
        }
        if !is_down && status != Some(Status::Paused) {
            self.act("Pause", "freeze, as a long GC does", Action::Pause);
        }
        if matches!(status, None | Some(Status::Paused)) {
            self.act("Resume", "end the pause", Action::Resume);
        }
    }

    fn network(&mut self, inside: &[Node]) {
        let plan = &self.picture.plan;
        let outside: Vec<Node> = plan.processes().filter(|node| !inside.contains(node)).collect();
        let those = |keep: fn(&Node) -> bool| -> Vec<Target> {
            outside.iter().filter(|node| keep(node)).map(|node| plan.target_of(*node)).collect()
        };
        let is_server = matches!(inside, [Node::Broker(_) | Node::Voter(_), ..]);
        let sets = [
            (
                "brokers and controller",
                those(|it| matches!(it, Node::Broker(_) | Node::Controller | Node::Voter(_))),
            ),
            ("other brokers", those(|it| matches!(it, Node::Broker(_)))),
            ("controllers", those(|it| matches!(it, Node::Voter(_)))),
            ("clients", those(|it| matches!(it, Node::Producer(_) | Node::Consumer(_)))),
        ];
        let sets = sets.into_iter().filter(|set| is_server && !set.1.is_empty());
        let singles = those(if is_server { |_| true } else { |it| matches!(it, Node::Broker(_)) });
        let mut sides = vec![(String::from("everyone"), Vec::new())];
        sides.extend(sets.map(|(name, peers)| (name.into(), peers)));
        sides.extend(singles.into_iter().map(|peer| (target_label(&peer), vec![peer])));

        let names = sides.iter().map(|side| side.0.clone()).collect();
        self.peers = sides.swap_remove(self.choices.peers.min(sides.len() - 1)).1;
        self.items.extend([Item::Rule, Item::Peers(names)]);
        self.link_faults("it");
        self.act("Heal", "end its network faults", Action::Heal);
    }

    fn link_faults(&mut self, server: &str) {
        let by = (self.picture.plan.latency * 5).max(Span::millis(500));
        self.act("Cut", "hold traffic both ways", Action::Link(LinkFault::Cut));
        let help = format!("{server} hears, but is not heard");
        self.act("Drop replies", &help, Action::Link(LinkFault::DropReplies));
        let help = format!("by {}; its pin changes that", explain::span(by));
        self.act("Slow", &help, Action::Link(LinkFault::Slow { by }));
    }

    fn partition(&mut self, partition: Partition) {
        let (picture, topic) = (self.picture, self.picture.plan.topic(partition.topic));
        self.items.push(Item::Lasts);
        self.target =
            Some(Target::Leader { topic: topic.name.clone(), partition: partition.index });
        self.act("Crash its leader", "whichever broker that is", Action::Down(Outage::Crash));
        self.items.push(Item::Rule);
        self.target = Some(Target::Topic(topic.name.clone()));
        self.act("Elect preferred leaders", "each first replica", Action::Elect { unclean: false });
        self.act("Force unclean election", "if it has no leader", Action::Elect { unclean: true });
        if !topic.kind.is_internal() {
            let now =
                picture.user_partitions().filter(|view| view.partition.topic == partition.topic);
            let to = now.count() as u16 + 1;
            self.act("Add a partition", "from now; keys move", Action::AddPartitions { to });
            self.reassignment(partition);
        }
        self.items.push(Item::Rule);
        self.owner(match topic.kind {
            TopicKind::Declared => Owner::Topic(partition.topic.index()),
            _ => Owner::Cluster,
        });
    }

    fn additions(&mut self, chosen_topic: usize) {
        let scenario = self.scenario;
        let topics = self.picture.plan.topics.iter().filter(|topic| !topic.kind.is_internal());
        let topics = topics.skip(chosen_topic.saturating_sub(MAX_OFFERS - 1)).take(MAX_OFFERS);
        for topic in topics.map(|topic| &topic.name) {
            let producer = Command::Edit(Edit::AddProducer { topic: topic.clone() });
            self.item(&format!("Producer to {topic}"), "", producer);
            let consumer = Command::Edit(Edit::AddConsumer { topic: topic.clone() });
            self.item(&format!("Consumer of {topic}"), "in a new group", consumer);
        }
        let groups = (0..scenario.consumers.len()).map(|index| members(scenario, index));
        let groups = groups.enumerate().filter(|(index, members)| members[0] == *index);
        for (first, members) in groups.take(MAX_OFFERS) {
            let label = format!("Member of {}", group_name(scenario, first));
            self.item(&label, "", set(Owner::Consumer(first), Field::Members, members.len() + 1));
        }
        self.item("Topic", "", Command::Edit(Edit::AddTopic));
        let brokers = usize::from(scenario.cluster.brokers) + 1;
        self.item("Broker", "", set(Owner::Cluster, Field::Brokers, brokers));
        self.items.push(Item::Rule);
        self.act("Start everything", "that is down", Action::Start);
        self.act("Heal every link", "", Action::Heal);
    }
}
