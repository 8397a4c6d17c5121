//! Faults that do nothing: those that were too short, and those on a link that nobody uses.

use highwater_history::Fact;
use highwater_replay::Notebook;
use highwater_scenario::{Acks, BrokerId, LinkFault, Node, Partition, Setting, Span};
use highwater_sim::view::PartitionView;

use super::obstacle::{Kind, Obstacle};
use super::producers::is_unanswered;
use super::run_view::{RunView, earlier};
use super::timer::Timer;
use super::{RECENT, Wait};
use crate::format::{list, span};
use crate::names::{broker, node_name};

fn leads(view: &PartitionView, id: BrokerId) -> bool {
    view.state.leader == Some(id) || view.replicas.iter().any(|it| it.broker == id && it.leads)
}

impl RunView<'_> {
    /// Whether the client has standing business with the server. Metadata comes from any broker.
    fn uses(&self, client: Node, server: Node) -> bool {
        let votes = |node| self.plan.has_quorum() && self.plan.voter_of(node).is_some();
        if votes(server) && matches!(client, Node::Broker(_) | Node::Voter(_)) {
            return true;
        }
        let Node::Broker(server) = server else {
            return server == Node::Controller && matches!(client, Node::Broker(_));
        };
        let leads_topic = |topic| self.partitions_of(topic).iter().any(|view| leads(view, server));
        let leads_home = |home: Partition| {
            self.partitions_of(home.topic)
                .iter()
                .any(|it| it.partition == home && leads(it, server))
        };
        let transacts = |id: Option<u16>| {
            id.is_some_and(|id| leads_home(self.plan.transactional_ids[usize::from(id)].home))
        };
        match client {
            Node::Controller | Node::Voter(_) => false,
            // Any broker may come to send a transaction's markers.
            Node::Broker(id) => self.snapshot.partitions.iter().any(|view| {
                leads(view, server)
                    && (view.replicas.iter().any(|replica| replica.broker == id)
                        || !self.plan.transactional_ids.is_empty())
            }),
            Node::Producer(id) => {
                let planned = &self.plan.producers[id.index()];
                self.has_records(id)
                    && (leads_topic(planned.topic) || transacts(planned.transactional_id))
            }
            Node::Consumer(id) => {
                let planned = &self.plan.consumers[id.index()];
                planned.topics.iter().copied().chain(planned.output).any(leads_topic)
                    || leads_home(self.plan.groups[planned.group.index()].home)
                    || transacts(planned.transactional_id)
            }
        }
    }

    /// The timeout that watches over the client's use of the server, and what it spared.
    fn watchdog(&self, client: Node, server: Node) -> Option<(Timer, String)> {
        let name = node_name(self.plan, client);
        Some(match (client, server) {
            (Node::Broker(_), Node::Controller) => {
                (self.broker_session(), format!("the controller never gave {name} up"))
            }
            (Node::Broker(_), Node::Broker(leader)) => (
                Timer::of(self.config.broker(leader), Setting::ReplicaLagTimeMaxMs),
                format!("{} dropped no follower from an ISR", broker(leader)),
            ),
            (Node::Producer(id), _) if self.config.producer(id).acks() != Acks::Zero => (
                Timer::for_reply(self.config.producer(id), self.plan.producers[id.index()].client),
                format!("no request of {name} timed out, and the held messages then arrived"),
            ),
            (Node::Consumer(id), Node::Broker(server)) => {
                let group = &self.snapshot.groups[self.plan.consumers[id.index()].group.index()];
                group.coordinator.filter(|&it| it == server && group.members.contains(&id))?;
                (self.consumer_session(id), format!("{name} kept its place in its group"))
            }
            _ => return None,
        })
    }
}

/// The pairs of client and server that a fault of `node` comes between.
fn pairs(node: Node, peers: &[Node], both_ways: bool) -> impl Iterator<Item = (Node, Node)> {
    let outward = peers.iter().map(move |&peer| (node, peer)).filter(move |_| both_ways);
    outward.chain(peers.iter().map(move |&peer| (peer, node)))
}

pub(super) fn passed(run: &RunView) -> Option<Wait> {
    let recent = run.since(run.now, RECENT);
    let end = recent
        .iter()
        .rfind(|it| matches!(it.fact, Fact::Resumed { .. } | Fact::LinksHealed { .. }))?;
    let start = run.past.iter().rfind(|note| match (&note.fact, &end.fact) {
        _ if note.at >= end.at => false,
        (Fact::Paused { node }, Fact::Resumed { node: resumed }) => node == resumed,
        (
            Fact::LinksBroken { node, peers, .. },
            Fact::LinksHealed { node: healed, peers: freed },
        ) => node == healed && freed.iter().all(|peer| peers.contains(peer)),
        _ => false,
    })?;
    // The held messages must have had time to arrive, and to set off nothing.
    let settled = (end.at + Span::seconds(1)).max(run.now).min(run.plan.end());
    let notes = run.since(start.at, Notebook::UNREPEATED).iter().chain(run.future);
    let had_effect = notes.take_while(|note| note.at <= settled).any(|note| match note.fact {
        Fact::Fenced { .. }
        | Fact::PartitionChanged { .. }
        | Fact::ControllerChanged { .. }
        | Fact::MemberLeft { .. }
        | Fact::TransactionEnded { .. }
        | Fact::Down { .. } => note.at >= start.at,
        ref fact => is_unanswered(fact, &|node| matches!(node, Node::Producer(_))),
    });
    if had_effect || run.known < settled {
        return None;
    }
    let everyone: Vec<_> = run.plan.nodes().collect();
    let (what, node, peers, both_ways) = match (&start.fact, &end.fact) {
        // A paused producer or controller runs no timer that could have noticed.
        (&Fact::Paused { node: node @ (Node::Broker(_) | Node::Consumer(_)) }, _) => {
            ("pause", node, &everyone, true)
        }
        (&Fact::LinksBroken { node, fault, .. }, Fact::LinksHealed { peers, .. }) => match fault {
            LinkFault::Cut => ("cut", node, peers, true),
            LinkFault::DropReplies => ("loss of replies", node, peers, false),
            LinkFault::Slow { .. } => return None,
        },
        _ => return None,
    };
    let used = pairs(node, peers, both_ways).filter(|&(client, server)| {
        client != server && run.obstacle(client, server).is_none() && run.uses(client, server)
    });
    let lasted = end.at - start.at;
    let mut watchdogs = used.filter_map(|(client, server)| run.watchdog(client, server));
    let (timer, spared) = watchdogs.next().filter(|(timer, _)| lasted < timer.length)?;
    let sentence = format!("The {what} lasted {}, less than {timer}, so {spared}.", span(lasted));
    Some(Wait { sentence, until: None })
}

pub(super) fn idle_link(run: &RunView) -> Option<Wait> {
    run.snapshot.faulty_links.first()?;
    // After an election the fault may hold what was sent to the old leader.
    let is_election =
        |fact: &Fact| matches!(fact, Fact::PartitionChanged { election: Some(_), .. });
    let latest = run
        .past
        .iter()
        .rfind(|note| matches!(note.fact, Fact::LinksBroken { .. }) || is_election(&note.fact))?;
    let Fact::LinksBroken { node, ref peers, fault } = latest.fact else { return None };
    let both_ways = fault != LinkFault::DropReplies;
    run.link(node, peers[0])?;
    if pairs(node, peers, both_ways).any(|(client, server)| run.uses(client, server)) {
        return None;
    }
    let name = node_name(run.plan, node);
    let others = match peers.len() {
        ..=3 => list(&peers.iter().map(|&peer| node_name(run.plan, peer)).collect::<Vec<_>>()),
        count if count + 1 == run.plan.processes().count() => "any other node".to_owned(),
        count => format!("{count} other nodes"),
    };
    let idle = match both_ways {
        true => format!("No records or heartbeats travel between {name} and {others}"),
        false => format!("No fetch, write or heartbeat goes from {others} to {name}"),
    };
    let sentence = format!("{idle} at present, so the network fault has nothing to delay.");
    let healed = run.end_of(Obstacle { client: peers[0], server: node, kind: Kind::Link(fault) });
    Some(Wait { sentence, until: earlier(healed, run.next(&is_election)) })
}
