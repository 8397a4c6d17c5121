//! A group's way through one partition: what it has processed, what it has committed, and the gap.

use std::ops::Range;

use highwater_audit::Count;
use highwater_history::RecordId;
use highwater_scenario::{ConsumerId, GroupId, Partition};
use highwater_sim::view::ReplicaView;

use super::cells::record_in;
use super::columns::last_run;
use super::input::SceneInput;

/// Past the committed offset, this many offsets with none processed end the search for more.
const LOOK_AHEAD: u64 = 64;

pub struct GroupProgress {
    group: GroupId,
    /// The member whose row it is drawn in: the last to be given the partition, even if it has died
    /// since. Until any is given it, the group's first.
    pub member: ConsumerId,
    /// Some member believes that it owns the partition.
    pub is_read: bool,
    pub committed: Option<u64>,
    /// Past the last record that the group has processed.
    frontier: u64,
    pub uncommitted: u64,
    /// The records that a member has in hand, with their offsets.
    pub in_hand: Vec<(u64, RecordId)>,
    pub skipped: Vec<u64>,
    pub repeated: Vec<u64>,
    pub dead_lettered: Vec<u64>,
}

impl GroupProgress {
    /// Of each group that reads the partition. `log` is the replica that the picture goes by.
    pub fn all(
        input: &SceneInput,
        partition: Partition,
        log: &ReplicaView,
        is_open: bool,
    ) -> Vec<Self> {
        let picture = input.picture;
        let consumers = || (0..).map(ConsumerId).zip(&picture.plan.consumers);
        let owns = |id: ConsumerId| {
            picture.snapshot.consumers[id.index()].positions.iter().any(|it| it.0 == partition)
        };
        let progress = |group| {
            let members = consumers().filter(|(_, spec)| spec.group == group);
            let members = members.filter(|(_, spec)| spec.topics.contains(&partition.topic));
            let mut members = members.map(|(id, _)| id);
            let is_read = members.clone().any(owns);
            let member = input.audit().last_owner(group, partition).or(members.next())?;
            let mut progress = Self::new(input, partition, log, group, member, is_read);
            if is_open || !input.ui.display.has_commits() {
                progress.find_frontier(input, partition, log);
            }
            Some(progress)
        };
        (0..picture.plan.groups.len() as u16).map(GroupId).filter_map(progress).collect()
    }

    fn new(
        input: &SceneInput,
        partition: Partition,
        log: &ReplicaView,
        group: GroupId,
        member: ConsumerId,
        is_read: bool,
    ) -> Self {
        let (audit, judgement) = (input.audit(), &input.picture.judgement);
        let here = |place: Option<(_, highwater_history::Offset)>| {
            place.filter(|place| place.0 == partition).map(|place| place.1.0)
        };
        let harmed = |count| {
            let harms = judgement.harms.iter();
            let harms = harms.filter(|harm| (harm.count, harm.group) == (count, Some(group)));
            harms.filter_map(|harm| here(harm.place)).collect()
        };
        let placed = |record| Some((here(judgement.fate(record)?.place)?, record));
        let committed = audit.committed(group, partition).map(|offset| offset.0);
        let has_dead_letters = judgement.report.groups[group.index()].dead_lettered > 0;
        let sent = if has_dead_letters { judgement.records(Count::Sent, None) } else { Vec::new() };
        let dead_letters = sent.into_iter().filter(|it| judgement.is_dead_lettered(group, *it));
        Self {
            group,
            member,
            is_read,
            committed,
            frontier: committed.unwrap_or(log.log_start.0),
            uncommitted: 0,
            in_hand: audit.in_hand(group).filter_map(placed).collect(),
            skipped: harmed(Count::Skipped),
            repeated: harmed(Count::Reprocessed),
            dead_lettered: dead_letters.filter_map(placed).map(|it| it.0).collect(),
        }
    }

    /// A member that crashed has no position, and its successor's lies behind what it processed.
    fn find_frontier(&mut self, input: &SceneInput, partition: Partition, log: &ReplicaView) {
        let position = input.audit().position(self.group, partition).map_or(0, |it| it.0);
        let mut next = self.frontier;
        while next < (self.frontier + LOOK_AHEAD).max(position).min(log.log_end.0) {
            for stored in input.stored(log.broker, partition, next..next + LOOK_AHEAD) {
                if record_in(&stored).is_some_and(|record| self.has_processed(input, record)) {
                    self.frontier = stored.offset.0 + 1;
                    self.uncommitted += 1;
                } else if self.dead_lettered.contains(&stored.offset.0) {
                    self.frontier = stored.offset.0 + 1;
                }
            }
            next += LOOK_AHEAD;
        }
    }

    pub fn has_processed(&self, input: &SceneInput, record: RecordId) -> bool {
        input.picture.judgement.times_processed(self.group, record) > 0
    }

    /// The offsets to keep in view, most important first.
    pub fn wanted(&self, has_commits: bool) -> impl Iterator<Item = Range<u64>> {
        let committed = self.committed.filter(|_| has_commits).map(|offset| offset..offset + 1);
        let harms = [&self.skipped, &self.repeated, &self.dead_lettered]
            .map(|it| last_run(it.iter().copied()));
        let edge = self.next().saturating_sub(1);
        committed.into_iter().chain(harms.into_iter().flatten()).chain(Some(edge..edge + 2))
    }

    /// The offset that the group has come to in its processing.
    pub fn next(&self) -> u64 {
        self.unfinished().min().unwrap_or(self.frontier)
    }

    pub fn unfinished(&self) -> impl Iterator<Item = u64> {
        self.in_hand.iter().map(|it| it.0).filter(|offset| Some(*offset) < self.committed)
    }
}
