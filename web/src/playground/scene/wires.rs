//! Which pairs of nodes the picture joins, and the state of each link.

use highwater_explain as explain;
use highwater_history::Offset;
use highwater_scenario::{ConsumerId, Node, ProducerId, Span};
use highwater_sim::view::Status;

use crate::playground::model::picture::Picture;

/// With more nodes than this, wires would hide more than they show.
pub const MAX_WIRED_NODES: usize = 36;
/// With up to this many links, the idle ones are drawn too, so that any can be clicked.
const MAX_IDLE_WIRES: usize = 18;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Wire {
    pub ends: (Node, Node),
    /// The ends' places in `Plan::nodes`.
    pub cards: (usize, usize),
    pub name: String,
    pub state: WireState,
    /// Whether records have just reached the second end, and the first.
    pub streams: [bool; 2],
}

/// When a link is in several states, the later one is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum WireState {
    Idle,
    InUse,
    Slow(Span),
    RepliesHeld,
    Cut,
}

impl WireState {
    pub fn is_faulty(self) -> bool {
        self > Self::InUse
    }

    fn words(self) -> String {
        match self {
            Self::Idle | Self::InUse => String::new(),
            Self::Slow(by) => format!(": slower by {}", explain::span(by)),
            Self::RepliesHeld => ": replies held".into(),
            Self::Cut => ": cut".into(),
        }
    }
}

/// With an `earlier` picture, the wires that records have crossed since then have streams.
pub fn wires(picture: &Picture, earlier: Option<&Picture>) -> Vec<Wire> {
    let plan = &picture.plan;
    let nodes: Vec<Node> = plan.nodes().collect();
    if nodes.len() > MAX_WIRED_NODES {
        return Vec::new();
    }
    let place =
        |a: Node, b: Node| plan.node_index(a.min(b)) * nodes.len() + plan.node_index(a.max(b));
    // For each link in use: numbers that rise whenever records reach one end, and the other.
    let progress = |picture: &Picture| {
        let mut reached: Vec<Option<[u64; 2]>> = vec![None; nodes.len() * nodes.len()];
        each_link_in_use(picture, &mut |from, to, offset| {
            reached[place(from, to)].get_or_insert_default()[usize::from(from > to)] += offset.0;
        });
        reached
    };
    let (now, before) = (progress(picture), earlier.map(progress));

    let in_use = |link: &Option<_>| if link.is_some() { WireState::InUse } else { WireState::Idle };
    let mut states: Vec<WireState> = now.iter().map(in_use).collect();
    for link in &picture.snapshot.faulty_links {
        let state = &mut states[place(link.from, link.to)];
        *state = (*state).max(match (link.holds_requests, link.holds_replies) {
            (true, _) => WireState::Cut,
            (false, true) => WireState::RepliesHeld,
            (false, false) => WireState::Slow(link.slowed_by),
        });
    }

    let brokers = usize::from(plan.brokers);
    // The wires of a quorum lead to its address, and not to each voter.
    let has_wires = |node: &&Node| !matches!(node, Node::Voter(_));
    let others = nodes.iter().filter(has_wires).count() - brokers;
    let is_small = brokers * (brokers - 1) / 2 + brokers * others <= MAX_IDLE_WIRES;
    let mut wires = Vec::new();
    for (index, &a) in nodes.iter().enumerate() {
        for &b in nodes[index + 1..].iter().filter(has_wires) {
            let state = states[place(a, b)];
            let talk = matches!(a, Node::Broker(_)) || matches!(b, Node::Broker(_));
            if !talk || !is_small && state == WireState::Idle {
                continue;
            }
            let both = now[place(a, b)].zip(before.as_ref().and_then(|it| it[place(a, b)]));
            let both = both.filter(|_| state < WireState::RepliesHeld);
            let streams =
                [0, 1].map(|way| both.is_some_and(|(now, before)| now[way] > before[way]));
            let [from, to] = [a, b].map(|node| explain::node_name(plan, node));
            let name = format!("Link between {from} and {to}{}", state.words());
            wires.push(Wire {
                ends: (a, b),
                cards: (index, plan.node_index(b)),
                name,
                state,
                streams,
            });
        }
    }
    wires
}

/// The links that records take while both ends run, each with the offset that they have reached.
fn each_link_in_use(picture: &Picture, visit: &mut dyn FnMut(Node, Node, Offset)) {
    let plan = &picture.plan;
    let runs = |node| picture.snapshot.status(node) == Status::Running;
    let mut join = |from, to, reached| {
        if from != to && runs(from) && runs(to) {
            visit(from, to, reached);
        }
    };
    for view in picture.user_partitions() {
        let topic = view.partition.topic;
        for leader in view.replicas.iter().filter(|replica| replica.leads) {
            let node = Node::Broker(leader.broker);
            for follower in
                view.replicas.iter().filter(|_| view.state.leader == Some(leader.broker))
            {
                join(node, Node::Broker(follower.broker), follower.log_end);
            }
            for (id, producer) in (0..).map(ProducerId).zip(&plan.producers) {
                let has_more = Some(picture.now) <= producer.last_due()
                    || picture.snapshot.producers[id.index()].delivery_timeout.is_some();
                if producer.topic == topic && has_more {
                    join(Node::Producer(id), node, leader.log_end);
                }
            }
            for (id, consumer) in (0..).map(ConsumerId).zip(&picture.snapshot.consumers) {
                if let Some((_, position)) =
                    consumer.positions.iter().find(|it| it.0 == view.partition)
                {
                    join(node, Node::Consumer(id), position.unwrap_or_default());
                }
                if plan.consumers[id.index()].output == Some(topic) {
                    join(Node::Consumer(id), node, leader.log_end);
                }
            }
        }
    }
}
