//! KIP-848: the coordinator picks a target assignment and steers each member to it through
//! heartbeats. There is no barrier; a partition moves when its owner has let go.

use highwater_history::ErrorCode;
use highwater_scenario::{Instant, Partition, Setting};

use super::members::{Members, Outbox};
use crate::assignor;
use crate::protocol::{GroupReply, Image, JoinGroup, Member};
use crate::runtime::Ctx;

impl Members {
    pub(super) fn reconcile(
        &mut self,
        ctx: &mut Ctx,
        image: &Image,
        out: &mut Outbox,
        request: &JoinGroup,
    ) -> Result<GroupReply, ErrorCode> {
        let settings = image.config.cluster();
        let JoinGroup { member: sender, owned, .. } = request;
        self.roster.server_assignor = Some(request.assignor);
        let mut joined = false;
        let place = match (self.find(sender.id), self.instance_of(sender.id)) {
            (Ok(place), _) => place,
            (Err(error), _) if sender.generation != 0 => return Err(error),
            (Err(_), Some(place)) if self.roster.members[place].away => place,
            (Err(_), Some(_)) => return Err(ErrorCode::UnreleasedInstanceId),
            (Err(_), None) => {
                joined = true;
                self.admit(ctx, request, settings.span(Setting::GroupConsumerSessionTimeoutMs))
            }
        };
        let member = &mut self.roster.members[place];
        // An older epoch means a lost reply, unless the member holds what it should not.
        let is_zombie = sender.generation != member.epoch
            && owned.iter().any(|p| !member.assigned.contains(p) && !member.revoking.contains(p));
        if is_zombie || (sender.generation > member.epoch) {
            return Err(ErrorCode::FencedMemberEpoch);
        }
        out.changed |= member.id != sender.id || member.away;
        (member.id, member.away, member.last_heard) = (sender.id, false, ctx.now);
        member.topics = request.topics.clone();
        if joined || self.has_new_partitions(image, place) {
            self.retarget(ctx, image, out);
        }
        out.changed |= self.step_towards_target(ctx, place, owned);
        let member = &self.roster.members[place];
        let interval = settings.span(Setting::GroupConsumerHeartbeatIntervalMs);
        Ok(GroupReply::Reconciled {
            epoch: member.epoch,
            interval,
            assigned: member.assigned.clone(),
        })
    }

    fn has_new_partitions(&self, image: &Image, place: usize) -> bool {
        let members = &self.roster.members;
        members[place].topics.iter().any(|&topic| {
            let targeted =
                members.iter().flat_map(|member| &member.wanted).filter(|p| p.topic == topic);
            targeted.count() < image.partition_counts[topic.index()].into()
        })
    }

    pub(super) fn retarget(&mut self, ctx: &mut Ctx, image: &Image, out: &mut Outbox) {
        let Some(assignor) = self.roster.server_assignor else { return };
        let members = &mut self.roster.members;
        let before: Vec<_> = members.iter().map(Member::subscriber).collect();
        for share in assignor::assign(ctx.common, assignor, &image.partition_counts, &before) {
            if let Some(member) = members.iter_mut().find(|member| member.id == share.id) {
                member.wanted = share.partitions;
            }
        }
        self.next_generation(ctx);
        out.changed = true;
    }

    /// Revoking comes first, in the old epoch. Returns whether anything changed.
    fn step_towards_target(&mut self, ctx: &Ctx, place: usize, owned: &[Partition]) -> bool {
        let members = &mut self.roster.members;
        let member = &mut members[place];
        if member.revoking.iter().any(|partition| owned.contains(partition)) {
            return false;
        }
        let settled =
            member.epoch == self.roster.generation && member.assigned.len() == member.wanted.len();
        if settled && member.revoking.is_empty() {
            return false;
        }
        let before = (member.epoch, member.assigned.len(), member.revoking.len());
        member.revoking = member.assigned.extract_if(.., |p| !member.wanted.contains(p)).collect();
        if !member.revoking.is_empty() {
            member.revoke_by = ctx.now + member.rebalance_timeout;
            return true;
        }
        (member.revoke_by, member.epoch) = (Instant::NEVER, self.roster.generation);
        let mut free = member.wanted.clone();
        free.retain(|p| !members.iter().any(|m| m.assigned.contains(p) || m.revoking.contains(p)));
        let member = &mut members[place];
        member.assigned.append(&mut free);
        before != (member.epoch, member.assigned.len(), 0)
    }
}
