//! The classic rebalance protocol: everyone joins, the leader assigns, everyone syncs.

use highwater_history::{Departure, ErrorCode, Fact};
use highwater_scenario::{Setting, Span};

use super::members::{Members, Outbox};
use crate::protocol::{GroupReply, Image, JoinGroup, Member, Membership, Phase, Subscriber};
use crate::runtime::{ConnId, Ctx, Timer};

/// `Ok(None)`: the call is parked.
type Served = Result<Option<GroupReply>, ErrorCode>;

impl Members {
    pub(super) fn join(
        &mut self,
        ctx: &mut Ctx,
        image: &Image,
        out: &mut Outbox,
        conn: ConnId,
        request: JoinGroup,
    ) -> Served {
        let id = request.member.id;
        let place = match (self.find(id), self.instance_of(id)) {
            (Ok(place), _) => place,
            (Err(error), _) if request.member.generation != 0 => return Err(error),
            (Err(_), Some(place)) => {
                let member = &mut self.roster.members[place];
                let replaced = std::mem::replace(&mut member.id, id);
                (member.topics, member.last_heard) = (request.topics.clone(), ctx.now);
                self.unpark(out, replaced, ErrorCode::FencedInstanceId);
                if self.roster.phase == Phase::Stable {
                    // A static member gets its partitions back with no rebalance.
                    out.changed = true;
                    let generation = self.roster.generation;
                    return Ok(Some(GroupReply::Joined {
                        generation,
                        leads: place == 0,
                        members: None,
                    }));
                }
                place
            }
            (Err(_), None) if !request.has_id => return Ok(Some(GroupReply::IdGiven)),
            (Err(_), None) => {
                self.welcome(ctx, image);
                self.admit(ctx, &request, request.session_timeout)
            }
        };
        let member = &mut self.roster.members[place];
        (member.session_timeout, member.rebalance_timeout) =
            (request.session_timeout, request.rebalance_timeout);
        member.wanted = request.owned;
        self.prepare_rebalance(ctx, out);
        self.unpark(out, id, ErrorCode::RebalanceInProgress);
        self.parked.push((id, conn));
        Ok(None)
    }

    /// An empty group waits a little for more members, and each newcomer renews the wait.
    fn welcome(&mut self, ctx: &Ctx, image: &Image) {
        match &mut self.roster.phase {
            Phase::PreparingRebalance { gathering: Some(newcomer), .. } => *newcomer = true,
            phase if self.roster.members.is_empty() => {
                let until = ctx.now + initial_delay(image);
                *phase =
                    Phase::PreparingRebalance { since: ctx.now, until, gathering: Some(false) };
            }
            _ => {}
        }
    }

    pub(super) fn prepare_rebalance(&mut self, ctx: &Ctx, out: &mut Outbox) {
        if !matches!(self.roster.phase, Phase::PreparingRebalance { .. }) {
            let syncing = self.parked.drain(..);
            out.replies
                .extend(syncing.map(|(_, conn)| (conn, Err(ErrorCode::RebalanceInProgress))));
            let until = ctx.now + self.rebalance_timeout();
            self.roster.phase =
                Phase::PreparingRebalance { since: ctx.now, until, gathering: None };
        }
    }

    fn rebalance_timeout(&self) -> Span {
        self.roster.members.iter().map(|member| member.rebalance_timeout).max().unwrap_or_default()
    }

    /// Starts the next generation once every member has rejoined, or time is up.
    pub(super) fn complete_join(&mut self, ctx: &mut Ctx, image: &Image, out: &mut Outbox) {
        let Phase::PreparingRebalance { since, until, gathering } = self.roster.phase else {
            return;
        };
        let everyone = gathering.is_none() && self.parked.len() == self.roster.members.len();
        if !everyone && !ctx.reached(until, Timer::Session) {
            return;
        }
        let limit = since + self.rebalance_timeout();
        if gathering == Some(true) && ctx.now < limit {
            let until = ctx.after(initial_delay(image)).min(limit);
            self.roster.phase = Phase::PreparingRebalance { since, until, gathering: Some(false) };
            return ctx.wake_at(until, Timer::Session);
        }
        self.drop_absent(ctx);
        if self.roster.members.is_empty() {
            self.roster.phase = Phase::Stable;
            out.changed = true;
            return self.next_generation(ctx);
        }
        let Some(leader) = self.roster.members.iter().position(|member| self.is_parked(member.id))
        else {
            // Only absent static members are left; their sessions will end this.
            let until = ctx.after(self.rebalance_timeout());
            self.roster.phase = Phase::PreparingRebalance { since, until, gathering: None };
            return ctx.wake_at(until, Timer::Session);
        };
        self.roster.members.swap(0, leader);
        self.roster.phase = Phase::CompletingRebalance;
        self.next_generation(ctx);
        let roster = &mut self.roster;
        for (id, conn) in self.parked.drain(..) {
            let leads = id == roster.members[0].id;
            let subscribers = roster.members.iter().map(Member::subscriber);
            let members = leads.then(|| subscribers.collect());
            out.replies.push((
                conn,
                Ok(GroupReply::Joined { generation: roster.generation, leads, members }),
            ));
            roster.members.iter_mut().filter(|m| m.id == id).for_each(|m| m.last_heard = ctx.now);
        }
    }

    /// A static member that missed the join stays, until its session ends.
    fn drop_absent(&mut self, ctx: &mut Ctx) {
        self.roster.members.retain(|member| {
            let consumer = member.id.consumer;
            let stays =
                self.parked.iter().any(|(id, _)| *id == member.id) || member.id.instance.is_some();
            if !stays {
                ctx.note(Fact::MemberLeft { consumer, why: Departure::RebalanceTimeout });
            }
            stays
        });
    }

    pub(super) fn sync(
        &mut self,
        ctx: &Ctx,
        out: &mut Outbox,
        conn: ConnId,
        member: Membership,
        assignment: Option<Vec<Subscriber>>,
    ) -> Served {
        let place = self.hear_from(ctx, member)?;
        if self.roster.phase == Phase::Stable {
            return Ok(Some(GroupReply::Assigned(self.roster.members[place].assigned.clone())));
        }
        self.unpark(out, member.id, ErrorCode::RebalanceInProgress);
        self.parked.push((member.id, conn));
        let Some(assignment) = assignment else { return Ok(None) };
        for member in &mut self.roster.members {
            let share = assignment.iter().find(|share| share.id == member.id);
            member.assigned = share.map(|share| share.partitions.clone()).unwrap_or_default();
            if let Some((_, conn)) = self.parked.iter().find(|(id, _)| *id == member.id) {
                member.last_heard = ctx.now;
                out.replies.push((*conn, Ok(GroupReply::Assigned(member.assigned.clone()))));
            }
        }
        self.parked.clear();
        self.roster.phase = Phase::Stable;
        out.changed = true;
        Ok(None)
    }

    pub(super) fn heartbeat(
        &mut self,
        ctx: &Ctx,
        member: Membership,
    ) -> Result<GroupReply, ErrorCode> {
        self.hear_from(ctx, member).map(|_| GroupReply::Done)
    }

    /// Renews the member's session. This is also how it learns of a rebalance.
    fn hear_from(&mut self, ctx: &Ctx, member: Membership) -> Result<usize, ErrorCode> {
        let place = self.find(member.id)?;
        if member.generation != self.roster.generation {
            return Err(ErrorCode::IllegalGeneration);
        }
        self.roster.members[place].last_heard = ctx.now;
        match self.roster.phase {
            Phase::PreparingRebalance { .. } => Err(ErrorCode::RebalanceInProgress),
            _ => Ok(place),
        }
    }
}

fn initial_delay(image: &Image) -> Span {
    image.config.cluster().span(Setting::GroupInitialRebalanceDelayMs)
}
