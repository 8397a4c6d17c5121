//! The groups that a broker coordinates: loading them from the log, writing their changes to it,
//! and holding answers back until those are replicated.

use std::rc::Rc;

use highwater_history::{ErrorCode, Fact, Offset};
use highwater_scenario::{GroupId, Partition, Setting};

use super::members::{Members, Outbox};
use super::offsets::Offsets;
use super::{Wait, has_loaded, refusal};
use crate::broker::Replicas;
use crate::protocol::{
    Batch, Body, Commit, GroupRecord, GroupReply, GroupRequest, Response, Roster, Stamp,
};
use crate::runtime::{Common, ConnId, Ctx};

#[derive(Clone)]
enum Answer {
    Reply(GroupReply),
    /// Read when the wait ends, so that it sees every commit accepted before it.
    Offsets(Vec<Partition>),
}

#[derive(Clone)]
struct Group {
    id: GroupId,
    home: Partition,
    members: Members,
    offsets: Offsets,
    /// How much of the log `offsets` reflects.
    replayed: Offset,
    waiting: Vec<(Wait, Answer)>,
}

#[derive(Clone)]
pub struct GroupCoordinator {
    /// By group; set for those whose partition this broker leads.
    groups: Vec<Option<Group>>,
}

impl GroupCoordinator {
    pub fn new(common: Common) -> Self {
        Self { groups: vec![None; common.group_homes().len()] }
    }

    pub fn roster(&self, group: GroupId) -> Option<&Roster> {
        self.groups[group.index()].as_ref().map(|group| &group.members.roster)
    }

    pub fn follow_leadership(&mut self, ctx: &mut Ctx, replicas: &Replicas) {
        for ((id, home), slot) in
            (0..).map(GroupId).zip(ctx.common.group_homes()).zip(&mut self.groups)
        {
            if replicas.led(home).is_ok() {
                if slot.is_none() && has_loaded(ctx, replicas, home) {
                    *slot = Some(Group::load(ctx, replicas, id, home));
                }
            } else if let Some(group) = slot.take() {
                let waiting = group.waiting.iter().map(|(wait, _)| wait.conn);
                for conn in waiting.chain(group.members.parked_calls()) {
                    ctx.respond(conn, Response::Group(Err(ErrorCode::NotCoordinator)));
                }
            }
        }
    }

    pub fn serve(
        &mut self,
        ctx: &mut Ctx,
        replicas: &mut Replicas,
        conn: ConnId,
        group: GroupId,
        request: GroupRequest,
    ) {
        let Some(group) = &mut self.groups[group.index()] else {
            let error = refusal(replicas, ctx.common.group_home(group));
            return ctx.respond(conn, Response::Group(Err(error)));
        };
        match request {
            GroupRequest::Commit(commit) => match group.commit(ctx, replicas, commit) {
                Ok(()) => group.answer_when_replicated(
                    ctx,
                    replicas,
                    conn,
                    Answer::Reply(GroupReply::Done),
                ),
                Err(error) => ctx.respond(conn, Response::Group(Err(error))),
            },
            GroupRequest::FetchOffsets(partitions) => {
                group.answer_when_replicated(ctx, replicas, conn, Answer::Offsets(partitions));
            }
            request => {
                let outbox = group.members.serve(ctx, &replicas.image, conn, request);
                group.post(ctx, replicas, outbox);
            }
        }
    }

    /// Applies what has been replicated, and answers those who waited for it.
    pub fn catch_up(&mut self, ctx: &mut Ctx, replicas: &Replicas) {
        for group in self.groups.iter_mut().flatten() {
            group.catch_up(ctx, replicas);
        }
    }

    pub fn expire_members(&mut self, ctx: &mut Ctx, replicas: &mut Replicas) {
        for group in self.groups.iter_mut().flatten() {
            let outbox = group.members.expire(ctx, &replicas.image);
            group.post(ctx, replicas, outbox);
        }
    }

    /// Offsets of a topic that some member subscribes to never expire.
    pub fn expire_offsets(&mut self, ctx: &mut Ctx, replicas: &mut Replicas) {
        let retention = replicas.settings().span(Setting::OffsetsRetentionMinutes);
        for group in self.groups.iter_mut().flatten() {
            let roster = &group.members.roster;
            let classic_and_empty = roster.members.is_empty() && roster.server_assignor.is_none();
            let expired = group.offsets.iter().filter(|&(partition, _, committed_at)| {
                let since = if classic_and_empty { roster.empty_since } else { committed_at };
                ctx.now - since >= retention
                    && !roster.members.iter().any(|member| member.topics.contains(&partition.topic))
            });
            let expired: Vec<_> = expired.map(|(partition, ..)| partition).collect();
            if !expired.is_empty() {
                // If the log refuses, the next check tries again.
                let _ = group.write(ctx, replicas, GroupRecord::Expire(expired), None);
            }
        }
    }
}

impl Group {
    /// A new coordinator reads to the end of its log, not just to the high watermark.
    fn load(ctx: &mut Ctx, replicas: &Replicas, id: GroupId, home: Partition) -> Self {
        let log = &replicas.hosted[home].log;
        let (mut offsets, mut roster, mut old_news) = (Offsets::default(), None, Vec::new());
        for placed in log.read(log.start()) {
            offsets.replay(id, &placed.batch, &mut old_news);
            old_news.clear();
            if let Body::Group(group, GroupRecord::Roster(written)) = &placed.batch.body
                && *group == id
            {
                roster = Some(&**written);
            }
        }
        if replicas.image.partitions[home].leader_epoch.0 > 0 {
            let offsets =
                offsets.iter().map(|(partition, offset, _)| (partition, offset)).collect();
            ctx.note(Fact::OffsetsLoaded { group: id, broker: replicas.id, offsets });
        }
        let members = Members::load(ctx, id, roster.cloned().unwrap_or_default());
        Self { id, home, members, offsets, replayed: log.end(), waiting: Vec::new() }
    }

    fn commit(
        &mut self,
        ctx: &mut Ctx,
        replicas: &mut Replicas,
        commit: Rc<Commit>,
    ) -> Result<(), ErrorCode> {
        self.members.vouch_for(ctx, &commit)?;
        let stamp = commit.transaction.map(|producer| Stamp {
            producer,
            sequence: None,
            transactional: true,
        });
        self.write(ctx, replicas, GroupRecord::Commit(commit), stamp)
    }

    fn write(
        &self,
        ctx: &mut Ctx,
        replicas: &mut Replicas,
        record: GroupRecord,
        stamp: Option<Stamp>,
    ) -> Result<(), ErrorCode> {
        let batch = Batch::control(Body::Group(self.id, record), stamp, ctx.now);
        match replicas.append(ctx, self.home, batch, !ctx.common.rules().coordinator_appends_first)
        {
            Ok(_) => Ok(()),
            Err(ErrorCode::NotEnoughReplicas) => Err(ErrorCode::CoordinatorNotAvailable),
            Err(error) => Err(error),
        }
    }

    fn post(&mut self, ctx: &mut Ctx, replicas: &mut Replicas, outbox: Outbox) {
        let written = outbox.changed.then(|| {
            self.write(ctx, replicas, GroupRecord::Roster(self.members.roster.clone().into()), None)
        });
        for (conn, reply) in outbox.replies {
            match (written, reply) {
                (Some(Ok(())), Ok(reply)) => {
                    self.answer_when_replicated(ctx, replicas, conn, Answer::Reply(reply))
                }
                (Some(Err(error)), Ok(_)) => ctx.respond(conn, Response::Group(Err(error))),
                (_, reply) => ctx.respond(conn, Response::Group(reply)),
            }
        }
    }

    fn answer_when_replicated(
        &mut self,
        ctx: &mut Ctx,
        replicas: &Replicas,
        conn: ConnId,
        answer: Answer,
    ) {
        let deadline = ctx.after(replicas.settings().span(Setting::OffsetsCommitTimeoutMs));
        self.waiting
            .push((Wait { conn, end: replicas.hosted[self.home].log.end(), deadline }, answer));
        self.catch_up(ctx, replicas);
    }

    fn catch_up(&mut self, ctx: &mut Ctx, replicas: &Replicas) {
        let replica = &replicas.hosted[self.home];
        if self.replayed < replica.high_watermark {
            let replicated =
                replica.log.read(self.replayed).take_while(|p| p.base < replica.high_watermark);
            replicated.for_each(|placed| self.offsets.replay(self.id, &placed.batch, ctx.facts));
            self.replayed = replica.high_watermark;
        }
        self.waiting.retain(|(wait, answer)| {
            let Some(outcome) = wait.outcome(ctx, replicas, self.home) else { return true };
            let reply = outcome.map(|()| match answer {
                Answer::Reply(reply) => reply.clone(),
                Answer::Offsets(partitions) => GroupReply::Offsets(self.offsets.stable(partitions)),
            });
            ctx.respond(wait.conn, Response::Group(reply));
            false
        });
    }
}
