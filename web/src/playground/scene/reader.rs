//! A group's way through one partition: what it has processed, what it has committed, and the gap.

use std::ops::Range;

use highwater_audit::Count;
use highwater_explain::{Tone, number};
use highwater_history::RecordId;
use highwater_scenario::{ConsumerId, GroupId};

use super::cells::{Cell, LabelKind, Look, Strip, record_in};
use super::lane::{Lane, last_run};

/// Past the committed offset, this many offsets with none processed end the search for more.
const LOOK_AHEAD: u64 = 64;

pub struct Reader {
    group: GroupId,
    /// The member whose row it is drawn in: the last to be given the partition, even if it has died
    /// since. Until any is given it, the group's first.
    pub member: ConsumerId,
    /// Some member believes that it owns the partition.
    is_read: bool,
    committed: Option<u64>,
    /// Past the last record that the group has processed.
    frontier: u64,
    uncommitted: u64,
    /// The records that a member has in hand, with their offsets.
    in_hand: Vec<(u64, RecordId)>,
    skipped: Vec<u64>,
    repeated: Vec<u64>,
    dead_lettered: Vec<u64>,
}

impl Reader {
    pub fn all(lane: &Lane) -> Vec<Self> {
        let (picture, partition) = (lane.source.picture, lane.view.partition);
        let consumers = || (0..).map(ConsumerId).zip(&picture.plan.consumers);
        let owns = |id: ConsumerId| {
            picture.snapshot.consumers[id.index()].positions.iter().any(|it| it.0 == partition)
        };
        let reader = |group| {
            let members = consumers().filter(|(_, spec)| spec.group == group);
            let members = members.filter(|(_, spec)| spec.topics.contains(&partition.topic));
            let mut members = members.map(|(id, _)| id);
            let is_read = members.clone().any(owns);
            let member = lane.source.audit().last_owner(group, partition).or(members.next())?;
            Some(Self::new(lane, group, member, is_read))
        };
        (0..picture.plan.groups.len() as u16).map(GroupId).filter_map(reader).collect()
    }

    fn new(lane: &Lane, group: GroupId, member: ConsumerId, is_read: bool) -> Self {
        let (audit, judgement) = (lane.source.audit(), &lane.source.picture.judgement);
        let partition = lane.view.partition;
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
        let mut reader = Self {
            group,
            member,
            is_read,
            committed,
            frontier: committed.unwrap_or(lane.reference.log_start.0),
            uncommitted: 0,
            in_hand: audit.in_hand(group).filter_map(placed).collect(),
            skipped: harmed(Count::Skipped),
            repeated: harmed(Count::Reprocessed),
            dead_lettered: dead_letters.filter_map(placed).map(|it| it.0).collect(),
        };
        if lane.is_open || !lane.source.ui.display.has_commits() {
            reader.find_frontier(lane, audit.position(group, partition).map_or(0, |it| it.0));
        }
        reader
    }

    /// A member that crashed has no position, and its successor's lies behind what it processed.
    fn find_frontier(&mut self, lane: &Lane, position: u64) {
        let mut next = self.frontier;
        while next < (self.frontier + LOOK_AHEAD).max(position).min(lane.reference.log_end.0) {
            for stored in lane.stored(lane.reference.broker, next..next + LOOK_AHEAD) {
                if record_in(&stored).is_some_and(|record| self.has_processed(lane, record)) {
                    self.frontier = stored.offset.0 + 1;
                    self.uncommitted += 1;
                } else if self.dead_lettered.contains(&stored.offset.0) {
                    self.frontier = stored.offset.0 + 1;
                }
            }
            next += LOOK_AHEAD;
        }
    }

    fn has_processed(&self, lane: &Lane, record: RecordId) -> bool {
        lane.source.picture.judgement.times_processed(self.group, record) > 0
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
    fn next(&self) -> u64 {
        self.unfinished().min().unwrap_or(self.frontier)
    }

    fn unfinished(&self) -> impl Iterator<Item = u64> {
        self.in_hand.iter().map(|it| it.0).filter(|offset| Some(*offset) < self.committed)
    }

    pub fn strip(&self, lane: &Lane) -> Strip {
        let has_commits = lane.source.ui.display.has_commits();
        let stored = lane.on_show(lane.reference.broker);
        let mut strip = lane.strip(|offset| {
            let in_hand = self.in_hand.iter().find(|it| it.0 == offset).map(|it| it.1);
            // A consumer keeps what it has read, whatever becomes of the log.
            let stored = stored.iter().find(|it| it.offset.0 == offset);
            let record = in_hand.or_else(|| match stored {
                Some(stored) => record_in(stored),
                None => lane.lost_at(offset).filter(|it| self.has_processed(lane, *it)),
            })?;
            let is_committed = Some(offset) < self.committed;
            let look = match (self.has_processed(lane, record), in_hand.is_some()) {
                _ if self.skipped.contains(&offset) => Look::Skipped,
                _ if self.repeated.contains(&offset) => Look::Repeated,
                (false, false) if self.dead_lettered.contains(&offset) => Look::DeadLettered,
                (true, _) if is_committed || !has_commits => Look::Done,
                (true, _) => Look::Uncommitted,
                (false, true) if is_committed && has_commits => Look::Unfinished,
                (false, true) => Look::Fetched,
                (false, false) if stored.is_some_and(|it| it.compacted) => Look::Compacted,
                (false, false) if offset < lane.high_watermark => Look::Unread,
                (false, false) => return None,
            };
            Some(Cell::of_record(lane.source, record, look))
        });
        let (offset, words) = match (self.committed, lane.is_open) {
            (_, true) if !has_commits => (self.next(), format!("next offset {}", self.next())),
            (_, false) if !has_commits => (self.next(), self.next().to_string()),
            (Some(offset), true) => (offset, format!("committed {offset}")),
            (Some(offset), false) => (offset, offset.to_string()),
            (None, true) => (lane.columns.span().start, "nothing committed".into()),
            (None, false) => (lane.columns.span().start, "none".into()),
        };
        let kind = if has_commits { LabelKind::Committed } else { LabelKind::Next };
        lane.mark(&mut strip, kind, offset, &words);
        if lane.is_open {
            strip.caption = self.caption(has_commits);
        }
        strip
    }

    fn caption(&self, has_commits: bool) -> Vec<(Tone, String)> {
        let harms = [
            (Tone::Bad, self.skipped.len() as u64, "skipped"),
            (Tone::Bad, self.repeated.len() as u64, "repeated"),
            (Tone::Warning, self.dead_lettered.len() as u64, "dead-lettered"),
        ];
        let gaps = [
            (Tone::Warning, self.unfinished().count() as u64, "committed, not finished"),
            (Tone::Good, self.uncommitted, "processed, not committed"),
        ];
        let counts = harms.into_iter().chain(gaps.into_iter().filter(|_| has_commits));
        let counts = counts.filter(|(_, count, _)| *count > 0);
        let counts =
            counts.map(|(tone, count, words)| (tone, format!("{} {words}", number(count))));
        counts.chain((!self.is_read).then(|| (Tone::Neutral, "no reader".into()))).collect()
    }
}
