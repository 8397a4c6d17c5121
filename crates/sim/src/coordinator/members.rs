//! Who is in a group: what the classic protocol and KIP-848 have in common.

use highwater_history::{Departure, ErrorCode, Fact};
use highwater_scenario::{GroupId, Instant, Span};

use crate::protocol::{
    Commit, GroupReply, GroupRequest, Image, JoinGroup, Member, MemberId, Phase, Roster,
};
use crate::runtime::{ConnId, Ctx, Timer};

#[derive(Clone)]
pub struct Members {
    pub group: GroupId,
    pub roster: Roster,
    /// Classic joins and syncs that wait for the rest of the group.
    pub parked: Vec<(MemberId, ConnId)>,
}

/// What a change of membership has the coordinator do.
#[derive(Default)]
pub struct Outbox {
    pub replies: Vec<(ConnId, Result<GroupReply, ErrorCode>)>,
    /// The roster must be written, and the replies wait for that.
    pub changed: bool,
}

impl Members {
    /// Sessions start afresh, so a change of coordinator needs no rebalance.
    pub fn load(ctx: &mut Ctx, group: GroupId, mut roster: Roster) -> Self {
        roster.members.iter_mut().for_each(|member| member.last_heard = ctx.now);
        if !roster.members.is_empty() {
            ctx.wake_at(ctx.now, Timer::Session);
        }
        Self { group, roster, parked: Vec::new() }
    }

    pub fn parked_calls(&self) -> impl Iterator<Item = ConnId> {
        self.parked.iter().map(|(_, conn)| *conn)
    }

    pub fn serve(
        &mut self,
        ctx: &mut Ctx,
        image: &Image,
        conn: ConnId,
        request: GroupRequest,
    ) -> Outbox {
        let mut outbox = Outbox::default();
        let out = &mut outbox;
        let reply = match request {
            GroupRequest::Join(request) => self.join(ctx, image, out, conn, *request),
            GroupRequest::Sync(member, assignment) => self.sync(ctx, out, conn, member, assignment),
            GroupRequest::Heartbeat(member) => self.heartbeat(ctx, member).map(Some),
            GroupRequest::ConsumerGroupHeartbeat(request) => {
                self.reconcile(ctx, image, out, &request).map(Some)
            }
            GroupRequest::Leave { id, poll_timeout } => {
                self.leave(ctx, image, out, id, poll_timeout).map(Some)
            }
            GroupRequest::Commit(_) | GroupRequest::FetchOffsets(_) => Ok(None),
        };
        outbox.replies.extend(reply.transpose().map(|reply| (conn, reply)));
        self.keep_time(ctx, image, &mut outbox);
        outbox
    }

    pub fn expire(&mut self, ctx: &mut Ctx, image: &Image) -> Outbox {
        let mut outbox = Outbox::default();
        self.keep_time(ctx, image, &mut outbox);
        outbox
    }

    /// Evicts whoever is overdue, ends a join that is ready, and sets the alarm for the rest.
    fn keep_time(&mut self, ctx: &mut Ctx, image: &Image, out: &mut Outbox) {
        self.complete_join(ctx, image, out);
        while let Some((place, why)) = self.overdue(ctx) {
            self.remove(ctx, image, out, place, why);
            self.complete_join(ctx, image, out);
        }
    }

    fn overdue(&self, ctx: &mut Ctx) -> Option<(usize, Departure)> {
        self.roster.members.iter().enumerate().find_map(|(place, member)| {
            let lapses = member.last_heard + member.session_timeout;
            if !self.is_parked(member.id) && ctx.reached(lapses, Timer::Session) {
                return Some((place, Departure::SessionTimeout));
            }
            ctx.reached(member.revoke_by, Timer::Session)
                .then_some((place, Departure::RebalanceTimeout))
        })
    }

    pub fn is_parked(&self, id: MemberId) -> bool {
        self.parked.iter().any(|(parked, _)| *parked == id)
    }

    /// The member's place in the roster.
    pub fn find(&self, id: MemberId) -> Result<usize, ErrorCode> {
        let place = self.roster.members.iter().position(|member| member.id == id);
        place.ok_or_else(|| match self.instance_of(id) {
            Some(_) => ErrorCode::FencedInstanceId,
            None => ErrorCode::UnknownMemberId,
        })
    }

    /// The place of whoever holds the `group.instance.id` that `id` uses.
    pub fn instance_of(&self, id: MemberId) -> Option<usize> {
        let wanted = id.instance?;
        self.roster.members.iter().position(|member| member.id.instance == Some(wanted))
    }

    pub fn admit(&mut self, ctx: &Ctx, request: &JoinGroup, session_timeout: Span) -> usize {
        self.roster.members.push(Member {
            id: request.member.id,
            topics: request.topics.clone(),
            session_timeout,
            rebalance_timeout: request.rebalance_timeout,
            last_heard: ctx.now,
            assigned: Vec::new(),
            wanted: Vec::new(),
            epoch: 0,
            revoking: Vec::new(),
            revoke_by: Instant::NEVER,
            away: false,
        });
        self.roster.members.len() - 1
    }

    /// Whether the group takes a commit from this sender. It is no test of who owns a partition.
    pub fn vouch_for(&mut self, ctx: &Ctx, commit: &Commit) -> Result<(), ErrorCode> {
        let place = self.find(commit.member.id)?;
        let Roster { generation, phase, members, server_assignor, .. } = &mut self.roster;
        let member = &mut members[place];
        if server_assignor.is_some() {
            // An older epoch will do for partitions that the member still has (KIP-1251).
            let owns = |partition| {
                member.assigned.contains(partition) || member.revoking.contains(partition)
            };
            let current = commit.member.generation == member.epoch
                || commit.offsets.iter().all(|(p, _)| owns(p));
            return if current { Ok(()) } else { Err(ErrorCode::StaleMemberEpoch) };
        }
        if commit.member.generation != *generation {
            return Err(ErrorCode::IllegalGeneration);
        }
        if commit.transaction.is_none() {
            if *phase == Phase::CompletingRebalance {
                return Err(ErrorCode::RebalanceInProgress);
            }
            member.last_heard = ctx.now;
        }
        Ok(())
    }

    fn leave(
        &mut self,
        ctx: &mut Ctx,
        image: &Image,
        out: &mut Outbox,
        id: MemberId,
        poll_timeout: bool,
    ) -> Result<GroupReply, ErrorCode> {
        let place = self.find(id)?;
        if self.instance_of(id).is_some() {
            // Only under KIP-848 does a static member say that it goes. Its partitions wait for it.
            self.roster.members[place].away = true;
            out.changed = true;
        } else {
            let why = if poll_timeout { Departure::PollTimeout } else { Departure::Closed };
            self.remove(ctx, image, out, place, why);
        }
        Ok(GroupReply::Done)
    }

    fn remove(
        &mut self,
        ctx: &mut Ctx,
        image: &Image,
        out: &mut Outbox,
        place: usize,
        why: Departure,
    ) {
        let id = self.roster.members.remove(place).id;
        ctx.note(Fact::MemberLeft { consumer: id.consumer, why });
        self.unpark(out, id, ErrorCode::UnknownMemberId);
        if self.roster.server_assignor.is_some() {
            self.retarget(ctx, image, out);
        } else {
            self.prepare_rebalance(ctx, out);
        }
    }

    pub fn unpark(&mut self, out: &mut Outbox, id: MemberId, error: ErrorCode) {
        if let Some(place) = self.parked.iter().position(|(parked, _)| *parked == id) {
            out.replies.push((self.parked.remove(place).1, Err(error)));
        }
    }

    pub fn next_generation(&mut self, ctx: &mut Ctx) {
        self.roster.generation += 1;
        let members: Vec<_> = self.roster.members.iter().map(|member| member.id.consumer).collect();
        if members.is_empty() {
            self.roster.empty_since = ctx.now;
        } else {
            ctx.note(Fact::Rebalanced {
                group: self.group,
                generation: self.roster.generation,
                members,
            });
        }
    }
}
