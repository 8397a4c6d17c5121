//! Which of several controllers is the active one. Raft's messages are left out: a voter leads
//! while it can exchange them with a majority, and its successor needs a timeout and an election.

use std::ops::Range;

use highwater_history::Fact;
use highwater_scenario::{Instant, Node, Outage, Setting, Span, Timing};

use super::quorum::State;
use super::script::Cue;
use super::{Process, World};
use crate::runtime::Work;
use crate::view::{QuorumView, Status};

/// How long an election and taking office took on real Kafka.
const ELECTION: Range<Span> = Span::millis(200)..Span::millis(500);

impl World {
    /// To be called whenever a voter or a link may have changed, and on each `Cue::Quorum`.
    pub(super) fn review_quorum(&mut self, facts: &mut Vec<Fact>) {
        if !self.plan.has_quorum() {
            return;
        }
        let (now, before) = (self.now, self.quorum.state);
        let candidates: Vec<_> =
            self.plan.voters.iter().copied().filter(|&it| self.has_majority(it)).collect();
        self.quorum.state = match before {
            State::Led(leader) if !candidates.contains(&leader) => {
                facts.push(Fact::ControllerChanged { active: None });
                self.pause(Node::Controller, &mut Vec::new());
                State::Stalled { leader, until: self.silence_noticed() }
            }
            State::Stalled { leader, .. } if candidates.contains(&leader) => {
                facts.push(Fact::ControllerChanged { active: Some(leader) });
                self.resume(Node::Controller, &mut Vec::new());
                State::Led(leader)
            }
            State::Stalled { until, .. } if until <= now => self.depose(now),
            State::Electing { done } if candidates.is_empty() => {
                State::NoMajority { noticed: done }
            }
            State::Electing { done } if done <= now => {
                let winner = candidates[self.quorum.rng.below(candidates.len() as u32) as usize];
                self.install(winner, facts);
                State::Led(winner)
            }
            // The voters that stayed have been asking for votes, once in each election timeout.
            State::NoMajority { noticed } if !candidates.is_empty() => {
                let timeout =
                    self.config.cluster().span(Setting::ControllerQuorumElectionTimeoutMs);
                let asks = now + self.quorum.rng.within(timeout);
                self.election_from(noticed.max(asks))
            }
            unchanged => unchanged,
        };
        if self.quorum.state != before {
            self.heed_quorum(facts);
        }
    }

    pub(super) fn voter_started(&mut self, node: Node) {
        if let Some(voter) = self.plan.voter_of(node).filter(|_| self.plan.has_quorum()) {
            let ready = self.now + Work::ControllerStart.draw(&self.plan, node, self.now);
            self.quorum.ready_at[voter.index()] = ready;
            self.script.cue(ready, Cue::Quorum);
        }
    }

    pub(super) fn voter_down(&mut self, node: Node, how: Outage, facts: &mut Vec<Fact>) {
        if !self.plan.has_quorum() || self.plan.voter_of(node).is_none() {
            return;
        }
        if self.quorum.leader() == Some(node) {
            let noticed = match self.quorum.state {
                State::Stalled { until, .. } => until,
                _ => {
                    facts.push(Fact::ControllerChanged { active: None });
                    // One that stops cleanly resigns, and tells the others so.
                    if how == Outage::Stop { self.now } else { self.silence_noticed() }
                }
            };
            self.quorum.state = self.depose(noticed);
            self.heed_quorum(facts);
        }
        self.review_quorum(facts);
    }

    /// After each change of state.
    fn heed_quorum(&mut self, facts: &mut Vec<Fact>) {
        if let State::Stalled { until: due, .. } | State::Electing { done: due } = self.quorum.state
        {
            self.script.cue(due, Cue::Quorum);
        }
        self.with(0, facts, |_, ctx| ctx.wire.time_polls());
        self.review_quorum(facts);
    }

    fn has_majority(&self, candidate: Node) -> bool {
        let links = &self.network.links;
        let timeout = self.config.cluster().span(Setting::ControllerQuorumFetchTimeoutMs);
        let follows = |&&voter: &&Node| {
            let is_linked = !links.holds(candidate, voter, true)
                && links.slowed_by(voter, candidate) * 2 < timeout.max(Span(1));
            self.can_vote(voter) && is_linked
        };
        let followers = self.plan.voters.iter().filter(follows);
        self.can_vote(candidate) && followers.count() >= self.plan.majority()
    }

    fn can_vote(&self, node: Node) -> bool {
        let host = &self.hosts[self.plan.node_index(node)];
        let ready_at = self.plan.voter_of(node).map(|voter| self.quorum.ready_at[voter.index()]);
        matches!(host.status, Status::Running | Status::Stopping)
            && host.frozen.is_none()
            && ready_at.is_some_and(|ready_at| ready_at <= self.now)
    }

    /// When the voters will give up on a leader that falls silent now, and have one candidate. On
    /// real Kafka two stood at once, and so had to ask again, in 5 failovers of 11.
    fn silence_noticed(&mut self) -> Instant {
        let settings = self.config.cluster();
        let is_split = self.plan.timing == Timing::Measured && self.quorum.rng.below(2) == 0;
        let again = settings.span(Setting::ControllerQuorumElectionTimeoutMs) * is_split.into();
        self.now + settings.span(Setting::ControllerQuorumFetchTimeoutMs) + again
    }

    fn election_from(&mut self, start: Instant) -> State {
        let round_trips = self.plan.latency * 4 + Span::millis(1);
        State::Electing {
            done: start + round_trips + self.quorum.rng.measured(&self.plan, ELECTION),
        }
    }

    /// The facts of the address are left out, since no process of that name exists.
    fn depose(&mut self, noticed: Instant) -> State {
        self.take_down(0, Outage::Crash, &mut Vec::new());
        self.network.links.seat = None;
        self.election_from(noticed)
    }

    fn install(&mut self, winner: Node, facts: &mut Vec<Fact>) {
        facts.push(Fact::ControllerChanged { active: Some(winner) });
        self.network.links.seat = Some(winner);
        self.hosts[0].status = Status::Running;
        self.with(0, facts, |process, ctx| {
            // Brokers read of the election in the metadata log, and let their old connections go.
            ctx.wire.release_held();
            if let Process::Controller(controller) = process {
                controller.win_election(ctx);
            }
        });
    }

    pub(super) fn quorum_view(&self) -> Option<QuorumView> {
        let status = |&node: &Node| self.hosts[self.plan.node_index(node)].shown_status();
        let state = self.quorum.state;
        self.plan.has_quorum().then(|| QuorumView {
            voters: self.plan.voters.iter().map(status).collect(),
            active: self.quorum.leader().filter(|&leader| state == State::Led(leader)),
            has_majority: self.plan.voters.iter().any(|&voter| self.has_majority(voter)),
        })
    }
}
