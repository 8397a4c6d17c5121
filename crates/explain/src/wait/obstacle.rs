//! What keeps one node from another, and whether it lasts long enough for a timeout to notice.

use highwater_history::Fact;
use highwater_scenario::plan::Action;
use highwater_scenario::{Instant, LinkFault, Node, Span};
use highwater_sim::view::{Countdown, LinkView, Status};

use super::run_view::{RunView, earlier};
use crate::names::{node_name, subject};

/// Lies between a client, which makes requests, and the server that would answer them.
#[derive(Clone, Copy)]
pub(super) struct Obstacle {
    pub client: Node,
    pub server: Node,
    pub kind: Kind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Down(Node),
    Paused(Node),
    Link(LinkFault),
}

impl Obstacle {
    pub fn is_slow(self) -> bool {
        matches!(self.kind, Kind::Link(LinkFault::Slow { .. }))
    }

    pub fn is_down(self) -> bool {
        matches!(self.kind, Kind::Down(_))
    }

    /// The server is not running, so none of its timers is.
    pub fn stops_server(self) -> bool {
        matches!(self.kind, Kind::Down(node) | Kind::Paused(node) if node == self.server)
    }
}

/// The outcome of a race between an obstacle's end and a timeout.
pub(super) struct Race {
    pub until: Option<Instant>,
    /// The obstacle goes in time, and the timeout does nothing.
    pub is_harmless: bool,
    /// The timeout acts, and on this countdown rather than a later one.
    pub is_noticed: bool,
}

impl RunView<'_> {
    pub(super) fn link(&self, from: Node, to: Node) -> Option<&LinkView> {
        let links = &self.snapshot.faulty_links;
        links.get(links.binary_search_by_key(&(from, to), |link| (link.from, link.to)).ok()?)
    }

    pub(super) fn obstacle(&self, client: Node, server: Node) -> Option<Obstacle> {
        let outage = |node| match self.snapshot.status(node) {
            Status::Down(_) => Some(Kind::Down(node)),
            Status::Paused => Some(Kind::Paused(node)),
            _ => None,
        };
        let fault = || {
            Some(Kind::Link(match *self.link(server, client)? {
                LinkView { holds_requests: true, .. } => LinkFault::Cut,
                LinkView { holds_replies: true, .. } => LinkFault::DropReplies,
                LinkView { slowed_by: by, .. } => LinkFault::Slow { by },
            }))
        };
        let kind = outage(server).or_else(|| outage(client)).or_else(fault)?;
        Some(Obstacle { client, server, kind })
    }

    /// A clause with the client as its subject.
    pub(super) fn describe(&self, obstacle: Obstacle) -> String {
        let server = node_name(self.plan, obstacle.server);
        let what = match obstacle.kind {
            _ if obstacle.stops_server() => format!("gets no answer from {server}"),
            Kind::Down(_) => "is down".to_owned(),
            Kind::Paused(_) => "is paused".to_owned(),
            Kind::Link(LinkFault::Cut) => format!("is cut off from {server}"),
            Kind::Link(LinkFault::DropReplies) => format!("gets no replies from {server}"),
            Kind::Link(LinkFault::Slow { .. }) => format!("has a slow link to {server}"),
        };
        format!("{} {what}", subject(self.plan, obstacle.client))
    }

    pub(super) fn end_of(&self, Obstacle { client, server, kind }: Obstacle) -> Option<Instant> {
        let fault = match kind {
            Kind::Link(fault) => fault,
            Kind::Down(node) | Kind::Paused(node) => {
                return self
                    .next(&|it| *it == Fact::Started { node } || *it == Fact::Resumed { node });
            }
        };
        let joins = |node: Node, peers: &[Node]| {
            (node == client && peers.contains(&server))
                || (node == server && peers.contains(&client))
        };
        let healed =
            self.next(&|it| matches!(it, Fact::LinksHealed { node, peers } if joins(*node, peers)));
        // Only the end of a link's last fault is noted, so that of the others comes from the plan.
        let causes = self.past.iter().filter(|note| {
            matches!(&note.fact, Fact::LinksBroken { node, peers, fault: it }
                if *it == fault && joins(*node, peers))
        });
        let events = causes.flat_map(|note| self.plan.events.iter().filter(|it| it.at == note.at));
        let ends = events
            .filter(|event| event.action == Action::Link(fault))
            .map(|event| event.at + event.lasts.unwrap_or(Span::FOREVER));
        earlier(healed, ends.max().filter(|&at| self.now < at && at <= self.known))
    }

    /// `ends` is when the obstacle goes, and `noticed` when the timeout next has its effect.
    pub(super) fn race(
        &self,
        ends: Option<Instant>,
        timeout: Countdown,
        noticed: Option<Instant>,
    ) -> Race {
        // Some timeouts are looked at only twice in their length.
        let latest = timeout.until + (timeout.until - timeout.since) / 2 + Span::seconds(1);
        let is_noticed = noticed.is_some_and(|at| at <= latest);
        Race {
            until: earlier(ends, noticed),
            is_harmless: !is_noticed
                && ends.is_some_and(|at| at < timeout.until)
                && self.known >= latest.min(self.plan.end()),
            is_noticed,
        }
    }
}
