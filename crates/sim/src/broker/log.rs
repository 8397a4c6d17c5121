//! One replica's log: batches, the segments that they lie in, and how much is on disk.

use std::collections::VecDeque;
use std::rc::Rc;

use highwater_history::{Chunks, LeaderEpoch, Offset};
use highwater_scenario::{Instant, Setting, Settings, Span, Timestamp};

use super::producers::Producers;
use crate::protocol::{Batch, PlacedBatch};
use crate::view::OldestSegment;

#[derive(Clone)]
struct Stored {
    placed: PlacedBatch,
    written: Instant,
    bytes_before: u64,
}

#[derive(Clone, Copy)]
struct Segment {
    base: Offset,
    bytes_before: u64,
    first_timestamp: Timestamp,
    largest_timestamp: Timestamp,
}

#[derive(Clone, Default)]
pub struct Log {
    /// Those below `start` stay too. They stand in for the leader epoch checkpoint and the producer
    /// snapshots, which outlive the segments that they describe.
    batches: Chunks<Stored>,
    /// The last is the active one.
    segments: VecDeque<Segment>,
    start: Offset,
    end: Offset,
    /// Of the last batch.
    last_epoch: Option<LeaderEpoch>,
    bytes: u64,
    synced: Offset,
    /// Where the last pass of compaction stopped.
    cleaned: Offset,
    last_sync: Instant,
    pub producers: Producers,
}

impl Log {
    /// An empty log that begins at `start`.
    pub fn starting_at(start: Offset, now: Instant) -> Self {
        Self { start, end: start, synced: start, last_sync: now, ..Self::default() }
    }

    #[inline]
    pub fn start(&self) -> Offset {
        self.start
    }

    #[inline]
    pub fn end(&self) -> Offset {
        self.end
    }

    pub fn has_rolled(&self) -> bool {
        self.segments.back().is_some_and(|active| active.base > Offset(0))
    }

    /// A new leader may still have segments below the start that it adopted as a follower.
    pub fn oldest_segment(&self) -> Option<OldestSegment> {
        let next = self.segments.partition_point(|segment| segment.base <= self.start).max(1);
        let oldest = self.segments.get(next - 1).filter(|_| self.start < self.end)?;
        let next = self.segments.get(next);
        let bytes_through = next.map_or(self.bytes, |next| next.bytes_before);
        Some(OldestSegment {
            active: next.is_none(),
            end: next.map_or(self.end, |next| next.base),
            first_timestamp: oldest.first_timestamp,
            largest_timestamp: oldest.largest_timestamp,
            bytes: bytes_through - oldest.bytes_before,
            later_bytes: self.bytes - bytes_through,
        })
    }

    pub fn starts_segment(&self, offset: Offset) -> bool {
        self.segments.binary_search_by_key(&offset, |segment| segment.base).is_ok()
    }

    #[inline]
    pub fn last_epoch(&self) -> Option<LeaderEpoch> {
        self.last_epoch
    }

    #[inline]
    pub fn append(&mut self, placed: PlacedBatch, now: Instant, settings: &Settings) {
        let (bytes, timestamp) = (placed.batch.bytes, placed.batch.timestamp);
        let mut roll_after = settings.span(Setting::SegmentMs);
        if settings.compacts() {
            roll_after = roll_after.min(settings.span(Setting::MaxCompactionLagMs));
        }
        let fits = |active: &&mut Segment| {
            self.bytes - active.bytes_before + bytes <= settings.number(Setting::SegmentBytes)
                && timestamp - active.first_timestamp <= roll_after
        };
        if let Some(active) = self.segments.back_mut().filter(fits) {
            active.largest_timestamp = active.largest_timestamp.max(timestamp);
        } else {
            // A roll syncs the segment that it closes.
            self.synced = self.end;
            self.segments.push_back(Segment {
                base: self.end,
                bytes_before: self.bytes,
                first_timestamp: timestamp,
                largest_timestamp: timestamp,
            });
        }
        self.producers.record(&placed);
        (self.end, self.last_epoch) = (placed.end(), Some(placed.epoch));
        self.batches.push(Stored { placed, written: now, bytes_before: self.bytes });
        self.bytes += bytes;
    }

    pub fn unsynced(&self) -> u64 {
        self.end - self.synced
    }

    pub fn sync(&mut self, now: Instant) {
        self.synced = self.end;
        self.last_sync = now;
    }

    pub fn sync_if_older(&mut self, now: Instant, limit: Span) {
        if now - self.last_sync >= limit {
            self.sync(now);
        }
    }

    /// What a power loss would leave: what was synced, and what the kernel has written back.
    pub fn on_disk(&self, now: Instant, writeback: Span) -> Offset {
        let cached = self.batches.partition_point(|stored| stored.written + writeback <= now);
        self.base_of(cached).max(self.synced)
    }

    /// Cuts the log back to `to`, or to the start of the batch that holds it.
    pub fn truncate(&mut self, to: Offset) {
        let kept = self.place_of(to);
        (self.end, self.bytes) = (self.base_of(kept).min(to), self.bytes_before(kept));
        self.batches.truncate(kept);
        self.last_epoch = self.batches.last().map(|stored| stored.placed.epoch);
        self.segments.retain(|segment| segment.base < self.end);
        self.start = self.start.min(self.end);
        self.synced = self.synced.min(self.end);
        self.cleaned =
            self.cleaned.min(self.segments.back().map_or(self.end, |active| active.base));
        self.producers = Producers::default();
        self.batches.iter().for_each(|stored| self.producers.record(&stored.placed));
    }

    pub fn advance_start(&mut self, to: Offset) {
        self.start = self.start.max(to);
        self.synced = self.synced.max(to);
    }

    /// Drops whole segments from the front, the active one included, but none that reaches above
    /// the high watermark.
    pub fn delete_old_segments(
        &mut self,
        now: Instant,
        high_watermark: Offset,
        settings: &Settings,
    ) {
        while let Some(&oldest) = self.segments.front() {
            let next = self.segments.get(1).map(|next| (next.base, next.bytes_before));
            let (end, bytes_through) = next.unwrap_or((self.end, self.bytes));
            let too_old =
                oldest.largest_timestamp.age_at(now) > settings.span(Setting::RetentionMs);
            let too_much = self.bytes - bytes_through >= settings.number(Setting::RetentionBytes);
            if end > high_watermark || !(too_old || too_much || end <= self.start) {
                break;
            }
            self.segments.pop_front();
            self.advance_start(end);
        }
    }

    pub fn first_dirty(&self) -> Offset {
        self.cleaned.max(self.start)
    }

    /// The base of the first dirty segment that is younger than `age`, or else of the active one.
    pub fn end_of_old_segments(&self, now: Instant, age: Span) -> Offset {
        let next = self.segments.partition_point(|segment| segment.base <= self.first_dirty());
        let mut dirty = self.segments.range(next.saturating_sub(1)..);
        let young = dirty.find(|segment| segment.largest_timestamp.age_at(now) < age);
        young.or(self.segments.back()).map_or(self.end, |segment| segment.base)
    }

    /// Swaps in the batches that a pass up to `end` has rewritten, which are given by offset.
    pub fn finish_cleaning(&mut self, end: Offset, rewritten: Vec<(Offset, Rc<Batch>)>) {
        // The cleaner syncs what it writes.
        (self.cleaned, self.synced) = (end, self.synced.max(end));
        let Some(first) = rewritten.first().map(|(base, _)| self.place_of(*base)) else { return };
        let mut rewritten = rewritten.into_iter().peekable();
        self.bytes = self.bytes_before(first);
        for place in first..self.batches.len() {
            let stored = &mut self.batches[place];
            if let Some((_, batch)) = rewritten.next_if(|(base, _)| *base == stored.placed.base) {
                stored.placed.batch = batch;
            }
            stored.bytes_before = self.bytes;
            self.bytes += stored.placed.batch.bytes;
        }
        for place in 0..self.segments.len() {
            let first = self.place_of(self.segments[place].base);
            self.segments[place].bytes_before = self.bytes_before(first);
        }
    }

    /// This log's greatest epoch at or below `epoch`, and the offset at which that ends.
    #[inline]
    pub fn end_of_epoch(&self, epoch: LeaderEpoch) -> (LeaderEpoch, Offset) {
        if self.last_epoch == Some(epoch) {
            (epoch, self.end)
        } else {
            self.search_for_epoch(epoch)
        }
    }

    #[cold]
    fn search_for_epoch(&self, epoch: LeaderEpoch) -> (LeaderEpoch, Offset) {
        let next = self.batches.partition_point(|stored| stored.placed.epoch <= epoch);
        let nearest = next.checked_sub(1).map(|last| self.batches[last].placed.epoch);
        (nearest.unwrap_or(epoch), self.base_of(next))
    }

    /// The batch that holds `offset`, and all after it.
    #[inline]
    pub fn read(&self, offset: Offset) -> impl Iterator<Item = &PlacedBatch> {
        (self.place_of(offset)..self.batches.len()).map(|place| &self.batches[place].placed)
    }

    pub fn bytes_between(&self, from: Offset, to: Offset) -> u64 {
        self.bytes_before(self.place_of(to)).saturating_sub(self.bytes_before(self.place_of(from)))
    }

    #[inline]
    fn place_of(&self, offset: Offset) -> usize {
        match self.batches.last() {
            // Readers mostly keep up.
            Some(last) if last.placed.base == offset => self.batches.len() - 1,
            _ if offset >= self.end => self.batches.len(),
            _ => self.batches.partition_point(|stored| stored.placed.end() <= offset),
        }
    }

    fn base_of(&self, place: usize) -> Offset {
        self.batches.get(place).map_or(self.end, |stored| stored.placed.base)
    }

    fn bytes_before(&self, place: usize) -> u64 {
        self.batches.get(place).map_or(self.bytes, |stored| stored.bytes_before)
    }
}
