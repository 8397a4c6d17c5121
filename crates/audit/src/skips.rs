//! Judges a consumer group: what it repeated, what it should not have seen, what it passed over.

use highwater_history::{Offset, RecordId};
use highwater_scenario::{ConsumerId, GroupId, Instant, Node, Partition};

use crate::group::{Cursor, GroupBook, Jump, Mishap};
use crate::judge::Judge;
use crate::ledger::{PerRecord, Record};
use crate::{Audit, Cause, Count, Harm, Storage};

impl Judge<'_> {
    /// Adds the group's harms, and returns the records before its start.
    pub(crate) fn group(&mut self, id: GroupId) -> Vec<RecordId> {
        let audit = self.audit;
        let group = &audit.groups[id.index()];
        let mut in_hand = PerRecord::<bool>::new(&audit.plan);
        for &record in group.members.iter().flat_map(|member| &member.in_hand) {
            *in_hand.entry(record) = true;
        }
        let mut members = (0..).zip(&audit.plan.consumers).filter(|(_, spec)| spec.group == id);
        // One member that reads committed data may rightly pass over an aborted record.
        let sees_aborted = members
            .all(|(consumer, _)| !audit.config.consumer(ConsumerId(consumer)).reads_committed());

        // The last record of each key that the group has wrong.
        let mut decisive = PerRecord::<bool>::new(&audit.plan);
        for (partition, _, key) in &self.keys {
            if group.topics.contains(&partition.topic) && !key.is_known_to(audit, id) {
                *decisive.entry(key.last().1) = true;
            }
        }
        let (mut stale_keys, mut dead_lettered) = (0, 0);

        let mut before_start = Vec::new();
        for (record_id, record) in audit.ledger.iter() {
            let Some(fate) = self.fates.get(record_id).copied() else { continue };
            let handling = group.handled.get(record_id);
            let mishap = handling.and_then(|handling| handling.mishap);
            let mut add = |count, times, mishap| {
                push(&mut self.harms, harm(record_id, id, fate.place, count, times, mishap));
            };
            if let Some(handling) = handling.filter(|handling| handling.finished > 0) {
                if let Some(mishap) = mishap {
                    add(Count::Reprocessed, handling.finished - 1, mishap);
                }
                // What only compaction has taken was real.
                let is_gone = fate.storage == Storage::Aborted
                    || (fate.storage < Storage::Aborted && !record.compacted);
                if let Some(last) = handling.last.filter(|_| is_gone) {
                    let (cause, at) = match fate.storage {
                        Storage::Aborted => (Cause::ReadUncommitted, record.sent_at),
                        _ => (Cause::ReadThenLost, audit.why_missing(record, fate.storage).at),
                    };
                    let consumer = group.tenures[last.tenure as usize].consumer;
                    add(Count::Phantom, 1, Mishap { cause, consumer, at });
                }
                continue;
            }
            if handling.is_some_and(|handling| handling.is_set_aside) {
                dead_lettered += 1;
                continue;
            }
            let least = if sees_aborted { Storage::Aborted } else { Storage::Expired };
            let is_decisive = decisive.get(record_id) == Some(&true);
            let was_there = match record.compacted {
                true => is_decisive,
                false => fate.storage >= least && audit.was_readable(record),
            };
            let Some((partition, offset)) = fate.place.filter(|_| was_there) else { continue };
            let Some(cursor) = group.cursor(partition) else { continue };
            if !record.compacted && audit.precedes_start(group, cursor, record, (partition, offset))
            {
                before_start.push(record_id);
            } else if cursor.position.or(cursor.committed) > Some(offset)
                && in_hand.get(record_id) != Some(&true)
            {
                let place = (partition, offset);
                let dropped = mishap.map(|it| overruled(cursor, it, offset).unwrap_or(it));
                let why = dropped.or_else(|| audit.passed_unseen(cursor, record, place));
                stale_keys += u64::from(is_decisive && why.is_some());
                why.into_iter().for_each(|mishap| add(Count::Skipped, 1, mishap));
            }
        }
        for &(record, mishap) in group.out_of_order.iter() {
            let place = self.fates.get(record).and_then(|fate| fate.place);
            push(&mut self.harms, harm(record, id, place, Count::OutOfOrder, 1, mishap));
        }
        self.stale_keys.push(stale_keys);
        self.dead_lettered.push(dead_lettered);
        before_start
    }
}

impl Audit {
    /// A history without high watermarks cannot say, so every stored record counts.
    fn was_readable(&self, record: &Record) -> bool {
        let book = || record.partition.and_then(|partition| self.book(partition));
        record.once_readable || book().is_some_and(|book| book.highest_watermark.is_none())
    }

    fn precedes_start(
        &self,
        group: &GroupBook,
        cursor: &Cursor,
        record: &Record,
        (partition, offset): (Partition, Offset),
    ) -> bool {
        let existed = self.book(partition).map(|book| book.created_at) <= group.joined_at;
        existed
            && cursor
                .first_position
                .is_some_and(|(first, at)| offset < first && record.sent_at <= at)
    }

    /// Why the group is past a record that none of its members was seen to drop.
    fn passed_unseen(
        &self,
        cursor: &Cursor,
        record: &Record,
        (partition, offset): (Partition, Offset),
    ) -> Option<Mishap> {
        if let Some(jump) = jump_over(cursor, offset, record.sent_at) {
            let mishap = blame(jump, offset);
            let is_early = mishap.cause == Cause::Retention && record.expired_early;
            return Some(Mishap {
                cause: if is_early { Cause::OldTimestamps } else { mishap.cause },
                ..mishap
            });
        }
        let &(consumer, _) = cursor.tenures.last()?;
        let reused = self.book(partition).is_some_and(|book| book.damaged);
        let cause = match reused {
            _ if record.compacted => Cause::TombstoneExpired,
            true => Cause::OffsetsReused,
            false => self.committed_early(consumer),
        };
        Some(Mishap { cause, consumer, at: record.written_at() })
    }
}

/// A member that drops a record is suspected of committing too early. If no commit had passed the
/// record when a reset did, the reset is what skipped it.
fn overruled(cursor: &Cursor, dropped: Mishap, offset: Offset) -> Option<Mishap> {
    let jump = jump_over(cursor, offset, dropped.at)?;
    let blames_commit = dropped.cause != Cause::SwallowedException;
    (blames_commit && jump.committed <= Some(offset)).then(|| blame(jump, offset))
}

/// The first reset since that time to have put the group beyond the offset.
fn jump_over(cursor: &Cursor, offset: Offset, since: Instant) -> Option<&Jump> {
    let first = cursor.jumps.partition_point(|jump| jump.mishap.at < since);
    (first..cursor.jumps.len()).map(|index| &cursor.jumps[index]).find(|jump| offset < jump.to)
}

fn blame(jump: &Jump, offset: Offset) -> Mishap {
    let cause = if offset < jump.log_start { Cause::Retention } else { jump.mishap.cause };
    Mishap { cause, ..jump.mishap }
}

/// Many groups can have millions of harms, and then room for as many again is more than there is.
fn push(harms: &mut Vec<Harm>, harm: Harm) {
    const LONG: usize = 1 << 20;
    if harms.len() == harms.capacity() && harms.len() >= LONG {
        harms.reserve_exact(harms.len() / 8);
    }
    harms.push(harm);
}

fn harm(
    record: RecordId,
    group: GroupId,
    place: Option<(Partition, Offset)>,
    count: Count,
    times: u32,
    Mishap { cause, consumer, at }: Mishap,
) -> Harm {
    let node = Some(Node::Consumer(consumer));
    Harm { record, count, cause, group: Some(group), times, at, node, heir: None, place }
}
