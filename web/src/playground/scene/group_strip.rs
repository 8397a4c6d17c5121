//! A consumer's row of one partition: each record as its group has it, and the committed offset.

use highwater_explain::{Tone, number};

use super::cells::{Cell, CellLook, LabelKind, Strip, record_in};
use super::group_progress::GroupProgress;
use super::lane::Lane;

pub fn strip(group: &GroupProgress, lane: &Lane) -> Strip {
    let has_commits = lane.input.ui.display.has_commits();
    let stored = lane.on_show(lane.reference.broker);
    let mut strip = lane.strip(|offset| {
        let in_hand = group.in_hand.iter().find(|it| it.0 == offset).map(|it| it.1);
        // A consumer keeps what it has read, whatever becomes of the log.
        let stored = stored.iter().find(|it| it.offset.0 == offset);
        let record = in_hand.or_else(|| match stored {
            Some(stored) => record_in(stored),
            None => lane.lost_at(offset).filter(|it| group.has_processed(lane.input, *it)),
        })?;
        let is_committed = Some(offset) < group.committed;
        let look = match (group.has_processed(lane.input, record), in_hand.is_some()) {
            _ if group.skipped.contains(&offset) => CellLook::Skipped,
            _ if group.repeated.contains(&offset) => CellLook::Repeated,
            (false, false) if group.dead_lettered.contains(&offset) => CellLook::DeadLettered,
            (true, _) if is_committed || !has_commits => CellLook::Done,
            (true, _) => CellLook::Uncommitted,
            (false, true) if is_committed && has_commits => CellLook::Unfinished,
            (false, true) => CellLook::Fetched,
            (false, false) if stored.is_some_and(|it| it.compacted) => CellLook::Compacted,
            (false, false) if offset < lane.high_watermark => CellLook::Unread,
            (false, false) => return None,
        };
        Some(Cell::of_record(lane.input, record, look))
    });
    let (offset, words) = match (group.committed, lane.is_open) {
        (_, true) if !has_commits => (group.next(), format!("next offset {}", group.next())),
        (_, false) if !has_commits => (group.next(), group.next().to_string()),
        (Some(offset), true) => (offset, format!("committed {offset}")),
        (Some(offset), false) => (offset, offset.to_string()),
        (None, true) => (lane.columns.span().start, "nothing committed".into()),
        (None, false) => (lane.columns.span().start, "none".into()),
    };
    let kind = if has_commits { LabelKind::Committed } else { LabelKind::Next };
    lane.mark(&mut strip, kind, offset, &words);
    if lane.is_open {
        strip.caption = caption(group, has_commits);
    }
    strip
}

fn caption(group: &GroupProgress, has_commits: bool) -> Vec<(Tone, String)> {
    let harms = [
        (Tone::Bad, group.skipped.len() as u64, "skipped"),
        (Tone::Bad, group.repeated.len() as u64, "repeated"),
        (Tone::Warning, group.dead_lettered.len() as u64, "dead-lettered"),
    ];
    let gaps = [
        (Tone::Warning, group.unfinished().count() as u64, "committed, not finished"),
        (Tone::Good, group.uncommitted, "processed, not committed"),
    ];
    let counts = harms.into_iter().chain(gaps.into_iter().filter(|_| has_commits));
    let counts = counts.filter(|(_, count, _)| *count > 0);
    let counts = counts.map(|(tone, count, words)| (tone, format!("{} {words}", number(count))));
    counts.chain((!group.is_read).then(|| (Tone::Neutral, "no reader".into()))).collect()
}
