//! One partition's part of the picture: a column for each offset on show, and a strip for each
//! replica. `group_strip` adds the strips of the groups that read it.

use std::ops::Range;

use highwater_audit::{Count, Truncated};
use highwater_history::{RecordId, RecordSource};
use highwater_scenario::{BrokerId, ProducerId, Setting, Span};
use highwater_sim::view::{Cell as Stored, PartitionView, ReplicaView};

use super::cells::{
    Cell, CellLook, Label, LabelKind, Line, Medium, ReplicaMove, Slot, Strip, record_in,
};
use super::columns::{Columns, last_run};
use super::group_progress::GroupProgress;
use super::input::SceneInput;
use crate::playground::model::labels::{age_label, key_label, record_label};

/// About how wide a character of a cell or a label is, in pixels.
const GLYPH: usize = 7;
const NARROWEST_CELL: usize = 29;
/// The same for a cell's note.
const NOTE_GLYPH: usize = 6;
/// For labels such as "orders/0 → 1234".
const INTERNAL_CELL: usize = 112;

pub struct Lane<'a> {
    pub input: &'a SceneInput<'a>,
    pub view: &'a PartitionView,
    pub is_open: bool,
    /// The leader or, while there is none that is up, the replica that has most.
    pub reference: &'a ReplicaView,
    pub high_watermark: u64,
    pub groups: Vec<GroupProgress>,
    pub columns: Columns,
    /// Where acknowledged records were before they were lost, in order.
    lost: Vec<(u64, RecordId)>,
    /// Likewise, the last copy of each duplicate, and the records that were overtaken.
    duplicated: Vec<(u64, RecordId)>,
    reordered: Vec<(u64, RecordId)>,
    cell_width: usize,
}

impl<'a> Lane<'a> {
    /// `width` is in pixels.
    pub fn new(
        input: &'a SceneInput,
        view: &'a PartitionView,
        is_open: bool,
        width: usize,
    ) -> Self {
        let picture = input.picture;
        // A leader that lost its power or its disk is leader in name until its session ends.
        let rank = |replica: &&ReplicaView| {
            let (id, is_named) = (replica.broker, view.state.leader == Some(replica.broker));
            let is_up = !picture.is_down(id) && picture.snapshot.brokers[id.index()].listening;
            (is_named && is_up, replica.log_end, is_named)
        };
        let harmed = |count| {
            let harms = picture.judgement.harms.iter().filter(|harm| harm.count == count);
            let mut places = Vec::from_iter(harms.filter_map(|harm| {
                let (_, offset) = harm.place.filter(|place| place.0 == view.partition)?;
                Some((offset.0, harm.record))
            }));
            places.sort_unstable();
            places
        };
        let reference = view.replicas.iter().max_by_key(rank).expect("a partition has a replica");
        let mut lane = Self {
            input,
            view,
            is_open,
            reference,
            high_watermark: picture.high_watermark(view).0,
            groups: GroupProgress::all(input, view.partition, reference, is_open),
            columns: Columns::default(),
            lost: harmed(Count::Lost),
            duplicated: harmed(Count::Duplicated),
            reordered: harmed(Count::Reordered),
            cell_width: 0,
        };
        lane.cell_width = lane.cell_width();
        let (room, end) = ((width / lane.cell_width).max(2), lane.reference.log_end.0);
        lane.columns = match input.ui.pan.filter(|pan| pan.0 == view.partition) {
            _ if !is_open => Columns::new(room, end.saturating_sub(1), &[]),
            Some((_, end)) => Columns::new(room, end, &[]),
            None => Columns::new(room, end, &lane.wanted()),
        };
        lane
    }

    pub fn is_internal(&self) -> bool {
        self.input.picture.is_internal(self.view.partition)
    }

    pub fn retention(&self) -> Span {
        self.input.picture.config.topic(self.view.partition.topic).span(Setting::RetentionMs)
    }

    fn cell_width(&self) -> usize {
        if self.is_internal() {
            return INTERNAL_CELL;
        }
        let end = self.reference.log_end.0;
        let last = self.stored(self.reference.broker, end.saturating_sub(4)..end);
        let labels = last.iter().filter_map(record_in);
        let labels = labels.map(|record| record_label(&self.input.picture.plan, record).len());
        let longest = labels.fold((end + 20).ilog10() as usize + 1, usize::max);
        (longest * GLYPH + 8).max(self.longest_note() * NOTE_GLYPH + 6).max(NARROWEST_CELL)
    }

    /// In characters, over the whole run, so that the columns keep their width.
    fn longest_note(&self) -> usize {
        let (plan, display) = (&self.input.picture.plan, self.input.ui.display);
        let keys = plan.producers.iter().filter(|_| display.colours_keys).flat_map(|producer| {
            producer.sends.iter().filter_map(|send| send.key).chain(producer.keys.checked_sub(1))
        });
        let others = [(display.shows_ages, "59 min"), (display.shows_disk, "cache")];
        let others = others.into_iter().filter(|it| it.0).map(|it| it.1.len());
        keys.map(|key| key_label(plan, key).chars().count()).chain(others).max().unwrap_or(0)
    }

    fn latest_tombstone(&self) -> Option<u64> {
        let picture = self.input.picture;
        let tombstones = (0..).map(ProducerId).zip(&picture.plan.producers).flat_map(|(id, it)| {
            let sends = it.sends.iter().filter(|send| send.tombstone);
            sends.map(move |it| RecordId {
                source: RecordSource::Producer(id),
                index: it.records.start,
            })
        });
        let places = tombstones.filter_map(|record| picture.judgement.fate(record)?.place);
        places.filter(|place| place.0 == self.view.partition).map(|place| place.1.0).max()
    }

    /// What must not scroll out of view, most important first.
    fn wanted(&self) -> Vec<Range<u64>> {
        let one = |offset: u64| offset..offset + 1;
        let lost = last_run(self.lost.iter().map(|lost| lost.0));
        // The column after the lost records holds their label.
        let lost = lost.map(|run| run.start..run.end + 2);
        let mut wanted: Vec<_> = self.selected_offset().map(one).into_iter().chain(lost).collect();
        let (display, start) = (self.input.ui.display, self.reference.log_start.0);
        wanted.push(one(self.high_watermark));
        wanted.extend(display.shows_ages.then_some(start..start + 2));
        wanted.extend(self.groups.iter().flat_map(|it| it.wanted(display.has_commits())));
        wanted.extend(self.latest_tombstone().map(one));
        wanted.extend(self.latest_duplicates());
        // The record before them is one that overtook them.
        let reordered = last_run(self.reordered.iter().map(|it| it.0));
        wanted.extend(reordered.into_iter().flat_map(|it| [one(it.start.saturating_sub(1)), it]));
        wanted.push(one(self.high_watermark.saturating_sub(1)));
        wanted.extend(self.last_stable().map(one));
        wanted.extend(start.checked_sub(1).filter(|_| display.shows_ages).map(one));
        let last_on_disk = self.reference.on_disk.0.checked_sub(1).filter(|_| display.shows_disk);
        wanted.extend(last_on_disk.map(|last| last.saturating_sub(1)..last + 2));
        wanted
    }

    /// The last stretch of extra copies, and the first copies of the same records.
    fn latest_duplicates(&self) -> Vec<Range<u64>> {
        let Some(run) = last_run(self.duplicated.iter().map(|it| it.0)) else { return Vec::new() };
        let copies = self.duplicated.iter().rev().take_while(|it| it.0 >= run.start);
        let firsts = copies.filter_map(|it| self.input.picture.judgement.fate(it.1)?.first);
        let first = firsts.min().map(|first| first.0..first.0 + (run.end - run.start));
        [run].into_iter().chain(first).collect()
    }

    pub fn lost_at(&self, offset: u64) -> Option<RecordId> {
        Some(self.lost[self.lost.binary_search_by_key(&offset, |it| it.0).ok()?].1)
    }

    fn selected_offset(&self) -> Option<u64> {
        let fate = self.input.picture.judgement.fate(self.input.ui.selected_record()?)?;
        Some(fate.place.filter(|place| place.0 == self.view.partition)?.1.0)
    }

    /// The records before and after the selected one, in the leader's log.
    pub fn neighbours(&self) -> [Option<RecordId>; 2] {
        let at = self.selected_offset().unwrap_or(self.reference.log_end.0);
        let before = self.stored(self.reference.broker, at.saturating_sub(3)..at);
        let after = self.stored(self.reference.broker, at + 1..at + 4);
        [before.iter().rev().find_map(record_in), after.iter().find_map(record_in)]
    }

    /// While an open transaction holds it below the high watermark.
    pub fn last_stable(&self) -> Option<u64> {
        let leader = self.input.picture.acting_leader(self.view)?;
        (leader.last_stable < leader.high_watermark).then_some(leader.last_stable.0)
    }

    pub fn stored(&self, broker: BrokerId, offsets: Range<u64>) -> Vec<Stored> {
        self.input.stored(broker, self.view.partition, offsets)
    }

    /// A strip with the lines of the marks, and whatever `cell` finds at each offset.
    pub fn strip(&self, mut cell: impl FnMut(u64) -> Option<Cell>) -> Strip {
        let (last_stable, start) = (self.last_stable(), self.reference.log_start.0);
        let is_full = !self.input.ui.display.is_plain;
        let line = |offset| match offset {
            _ if is_full && offset == self.high_watermark => Some(Line::HighWatermark),
            _ if is_full && Some(offset) == last_stable => Some(Line::LastStable),
            _ if offset == start && start > 0 => Some(Line::LogStart),
            _ => None,
        };
        let slots = self.columns.iter().map(|offset| Slot {
            offset,
            cell: offset.and_then(&mut cell),
            line: offset.and_then(line),
            label: None,
        });
        Strip { is_open: self.is_open, slots: slots.collect(), ..Strip::default() }
    }

    /// What `broker` stores in the columns.
    pub fn on_show(&self, broker: BrokerId) -> Vec<Stored> {
        self.columns.runs().flat_map(|run| self.stored(broker, run)).collect()
    }

    /// Puts a label at `offset`, with an arrow towards it if it lies off either end.
    pub fn mark(&self, strip: &mut Strip, kind: LabelKind, offset: u64, words: &str) {
        let span = self.columns.span();
        let text = match offset {
            _ if offset < span.start => format!("‹ {words}"),
            _ if offset >= span.end => format!("{words} ›"),
            _ => words.to_owned(),
        };
        let place = self.columns.place(offset);
        let (left, right) = (place, strip.slots.len() - place);
        let runs_left = left > right && right * self.cell_width < (text.len() + 2) * GLYPH;
        strip.slots[place].label = Some(Label { kind, text, runs_left });
    }

    /// The broker's log, or an empty strip if it is no replica.
    pub fn replica(&self, broker: BrokerId) -> Strip {
        let Some(replica) = self.view.replicas.iter().find(|it| it.broker == broker) else {
            return Strip { is_open: self.is_open, ..Strip::default() };
        };
        let is_deposed = replica.leads && broker != self.reference.broker;
        let watermark = if is_deposed { replica.high_watermark.0 } else { self.high_watermark };
        let stored = self.on_show(broker);
        let mut strip = self.strip(|offset| {
            Some(self.cell(replica, stored.iter().find(|it| it.offset.0 == offset)?, watermark))
        });
        if self.input.ui.display.shows_ages {
            let is_deleted =
                |slot: &&mut Slot| slot.offset.is_some_and(|it| it < replica.log_start.0);
            for slot in strip.slots.iter_mut().filter(is_deleted) {
                slot.cell = Some(Cell::new("gone".into(), CellLook::Deleted));
            }
        }
        if self.is_open || strip.slots.iter().all(|slot| slot.cell.is_none()) {
            self.say_where_it_ends(&mut strip, replica);
        }
        strip.change = ReplicaMove::of(self.view, broker);
        strip
    }

    /// A cell has room for one note. Its outline still tells of the views that have to do without.
    fn cell(&self, replica: &ReplicaView, stored: &Stored, watermark: u64) -> Cell {
        let (display, mut cell) = (self.input.ui.display, Cell::stored(self.input, stored));
        let is_cached = stored.offset >= replica.on_disk;
        if let Some(record) = cell.record {
            let is_among = |places: &[_]| places.binary_search(&(stored.offset.0, record)).is_ok();
            // A second result of one input is a duplicate too, though it has only one copy.
            cell.is_duplicate |= is_among(&self.duplicated);
            cell.is_reordered = is_among(&self.reordered);
        }
        cell.is_above = !display.is_plain && stored.offset.0 >= watermark;
        if cell.look == CellLook::Compacted {
            return cell;
        }
        if display.shows_ages && cell.record.is_some() {
            let age = stored.timestamp.age_at(self.input.picture.now);
            cell.is_overdue = age > self.retention();
            cell.note.get_or_insert_with(|| age_label(age));
        }
        if display.shows_disk {
            let (medium, word) =
                if is_cached { (Medium::PageCache, "cache") } else { (Medium::Disk, "disk") };
            cell.medium = Some(medium);
            cell.note.get_or_insert_with(|| word.into());
        } else {
            cell.is_unflushed = is_cached && !display.is_plain && cell.note.is_none();
        }
        cell
    }

    /// In the first empty slot after the cells, or in the last slot if the log runs past the view.
    fn say_where_it_ends(&self, strip: &mut Strip, replica: &ReplicaView) {
        let (end, shown) = (replica.log_end.0, self.columns.span());
        let label = |kind, text| Some(Label { kind, text, runs_left: false });
        let after = strip.slots.iter().rposition(|slot| slot.cell.is_some()).map_or(0, |at| at + 1);
        let lost = self.lost_on(replica);
        if end > shown.end {
            let last = strip.slots.last_mut().expect("a lane has columns");
            last.cell = Some(Cell::new(format!("+{}", end + 1 - shown.end), CellLook::Unread));
        } else if let Some(slot) = strip.slots.get_mut(after) {
            let ends_unseen = end > 0 && !self.columns.runs().any(|run| run.contains(&(end - 1)));
            if lost > 0 && self.keeper_of_lost().is_some_and(|it| it.broker == replica.broker) {
                slot.label = label(LabelKind::Lost, format!("{lost} lost"));
            } else if ends_unseen {
                slot.label = label(LabelKind::Remark, format!("ends at {end}"));
            }
        }
    }

    /// How many of the lost records the replica still has.
    fn lost_on(&self, replica: &ReplicaView) -> usize {
        let holds = |&&(offset, record): &&(u64, RecordId)| {
            let stored = self.stored(replica.broker, offset..offset + 1);
            stored.first().and_then(record_in) == Some(record)
        };
        self.lost.iter().rev().take_while(holds).count()
    }

    /// The replica whose row can show the whole loss, with room for its label.
    fn keeper_of_lost(&self) -> Option<&ReplicaView> {
        let has_room = |replica: &&ReplicaView| replica.log_end.0 + 1 < self.columns.span().end;
        let mut replicas = self.view.replicas.iter().filter(has_room);
        replicas.find(|replica| !self.lost.is_empty() && self.lost_on(replica) == self.lost.len())
    }

    /// The records that no broker's row shows any more, and how many of them were acknowledged.
    pub fn gone(&self) -> Option<(usize, Strip)> {
        let judgement = &self.input.picture.judgement;
        let is_lost = |record| judgement.fate(record).is_some_and(|fate| fate.is_lost());
        let lost = if self.keeper_of_lost().is_some() { &[][..] } else { &self.lost };
        let cut = self.input.audit().truncated(self.view.partition);
        // A copy that was on its way to a follower outlives the leader's.
        let is_back = |cut: &Truncated| {
            let place = Some((self.view.partition, cut.offset));
            judgement.fate(cut.record).is_some_and(|it| it.copies > 0 && it.place == place)
        };
        let cut: Vec<_> = cut.filter(|cut| !is_lost(cut.record) && !is_back(cut)).collect();
        let strip = self.strip(|offset| {
            let (record, look) = match self.lost_at(offset).filter(|_| !lost.is_empty()) {
                Some(record) => (record, CellLook::Lost),
                None => (cut.iter().find(|cut| cut.offset.0 == offset)?.record, CellLook::Void),
            };
            Some(Cell::of_record(self.input, record, look))
        });
        let is_shown = !lost.is_empty() || strip.slots.iter().any(|slot| slot.cell.is_some());
        is_shown.then_some((lost.len(), strip))
    }
}
