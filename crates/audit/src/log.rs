//! The audit's own copy of one replica's log.

use std::ops::Range;

use highwater_history::{Chunks, Entry, LeaderEpoch, Offset, Pid, RecordId};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Cell {
    pub epoch: LeaderEpoch,
    pub entry: Entry,
}

impl Cell {
    #[inline]
    pub fn record(&self) -> Option<RecordId> {
        match self.entry {
            Entry::Record { record, .. } => Some(record),
            _ => None,
        }
    }
}

/// What retention removed is still remembered, from `base` up to `start`.
#[derive(Clone, Default)]
pub(crate) struct Log {
    base: Offset,
    pub start: Offset,
    cells: Chunks<Cell>,
    /// By cell, up to the last that compaction removed. Those too are remembered.
    gaps: Chunks<bool>,
}

/// Where the transaction of one copy stands. A plain record is `Live`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum TransactionStatus {
    Live,
    Open,
    Aborted,
}

impl Log {
    #[inline]
    pub fn end(&self) -> Offset {
        self.base + self.cells.len() as u64
    }

    pub fn remembered(&self) -> Range<Offset> {
        self.base..self.end()
    }

    #[inline]
    pub fn get(&self, offset: Offset) -> Option<&Cell> {
        self.cells.get(usize::try_from(offset.0.checked_sub(self.base.0)?).ok()?)
    }

    /// Orders logs by how up to date they are: by the epoch of the last entry, then by length.
    pub fn newest(&self) -> (Option<LeaderEpoch>, Offset) {
        (self.cells.last().map(|cell| cell.epoch), self.end())
    }

    /// Whether it has `cell` at `offset`, or had it until retention came.
    #[inline]
    pub fn holds(&self, offset: Offset, cell: &Cell) -> bool {
        offset < self.base || self.get(offset) == Some(cell)
    }

    #[inline]
    pub fn push(&mut self, cell: Cell) {
        self.cells.push(cell);
    }

    pub fn restart_at(&mut self, offset: Offset) {
        *self = Self { base: offset, start: offset, ..Self::default() };
    }

    pub fn truncate(&mut self, to: Offset) {
        if to < self.start {
            self.restart_at(to);
        } else if to < self.end() {
            self.cells.truncate((to - self.base) as usize);
            self.gaps.truncate((to - self.base) as usize);
        }
    }

    #[inline]
    pub fn is_gap(&self, offset: Offset) -> bool {
        offset >= self.base && self.gaps.get((offset - self.base) as usize) == Some(&true)
    }

    /// Returns the record that was there.
    pub fn make_gap(&mut self, offset: Offset) -> Option<RecordId> {
        let (record, index) = (self.get(offset)?.record()?, (offset - self.base) as usize);
        *self.gaps.entry(index) = true;
        Some(record)
    }

    pub fn move_start(&mut self, to: Offset) {
        if to > self.end() {
            self.restart_at(to);
        }
        self.start = self.start.max(to);
    }

    #[inline]
    pub fn cells(
        &self,
        offsets: Range<Offset>,
    ) -> impl DoubleEndedIterator<Item = (Offset, &Cell)> {
        let index = |offset: Offset| (offset.min(self.end()) - self.base) as usize;
        let indexes = index(offsets.start)..index(offsets.end);
        indexes.map(|index| (self.base + index as u64, &self.cells[index]))
    }

    /// The end of this log that `other` lacks, newest first.
    pub fn beyond<'a>(&'a self, other: &'a Log) -> impl Iterator<Item = (Offset, &'a Cell)> {
        let newest_first = self.cells(self.start..self.end()).rev();
        newest_first.take_while(|(offset, cell)| !other.holds(*offset, cell))
    }

    /// The records at `offsets`, each with the verdict of its producer's next marker.
    pub fn records(
        &self,
        offsets: Range<Offset>,
    ) -> impl Iterator<Item = (Offset, RecordId, TransactionStatus)> {
        // For each producer met so far: its next marker, so that a transaction is scanned once.
        let mut ahead: Vec<(Pid, Offset, TransactionStatus)> = Vec::new();
        self.cells(offsets).filter_map(move |(offset, cell)| {
            let Entry::Record { record, transaction } = cell.entry else { return None };
            let Some(pid) = transaction else {
                return Some((offset, record, TransactionStatus::Live));
            };
            ahead.retain(|&(_, marker, _)| marker > offset);
            let known = ahead.iter().copied().find(|&(owner, ..)| owner == pid);
            let (.., status) = known.unwrap_or_else(|| {
                let (marker, status) = self.next_marker(pid, offset);
                ahead.push((pid, marker, status));
                (pid, marker, status)
            });
            Some((offset, record, status))
        })
    }

    fn next_marker(&self, owner: Pid, from: Offset) -> (Offset, TransactionStatus) {
        let marker = self.cells(from..self.end()).find_map(|(offset, cell)| match cell.entry {
            Entry::Marker { pid, commit: true } if pid == owner => {
                Some((offset, TransactionStatus::Live))
            }
            Entry::Marker { pid, .. } if pid == owner => Some((offset, TransactionStatus::Aborted)),
            _ => None,
        });
        marker.unwrap_or((self.end(), TransactionStatus::Open))
    }
}
