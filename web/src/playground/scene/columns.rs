//! Which offsets of a log are on show: its end, and those that matter even when far behind it.

use std::ops::Range;

/// In order. Wherever offsets are left out between two that are shown, a gap takes one column.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Columns(Vec<u64>);

impl Columns {
    /// Fills at most `room` columns. `end` is the next offset to be written. Of each of `wanted`,
    /// most wanted first, the first offset is shown if at all possible, and the rest if they fit.
    pub fn new(room: usize, end: u64, wanted: &[Range<u64>]) -> Self {
        let mut columns = Self(vec![end]);
        let mut add = |offset| columns.add(offset, room);
        add(end.saturating_sub(1));
        wanted.iter().for_each(|range| _ = add(range.start));
        for step in 1..room as u64 / 4 + 1 {
            let next = wanted.iter().filter(|range| range.start + step < range.end);
            next.for_each(|range| _ = add(range.start + step));
        }
        // The view moves a few columns at a time, so that a cell stays still enough to be clicked.
        // A log that fits is shown whole.
        let page = if end < room as u64 { 1 } else { (room as u64 / 5).max(1) };
        _ = (end + 1..(end + 1).next_multiple_of(page)).all(&mut add);
        _ = (0..end).rev().all(&mut add) && (end + 1..).all(&mut add);
        columns
    }

    /// False if there is no room for it.
    fn add(&mut self, offset: u64, room: usize) -> bool {
        let Err(place) = self.0.binary_search(&offset) else { return true };
        self.0.insert(place, offset);
        let fits = self.iter().count() <= room;
        if !fits {
            self.0.remove(place);
        }
        fits
    }

    /// The stretches without a gap. One offset takes no more room than a gap would, so it is shown.
    pub fn runs(&self) -> impl Iterator<Item = Range<u64>> {
        self.0.chunk_by(|a, b| b - a <= 2).map(|run| run[0]..run[run.len() - 1] + 1)
    }

    /// Each column's offset, or `None` for a gap.
    pub fn iter(&self) -> impl Iterator<Item = Option<u64>> {
        self.runs().flat_map(|run| [None].into_iter().chain(run.map(Some))).skip(1)
    }

    /// The column of `offset` or, if it is not on show, the one nearest to where it would be.
    pub fn place(&self, offset: u64) -> usize {
        let columns: Vec<Option<u64>> = self.iter().collect();
        match columns.iter().position(|column| *column >= Some(offset)) {
            Some(place) if columns[place] > Some(offset) => place.saturating_sub(1),
            Some(place) => place,
            None => columns.len() - 1,
        }
    }

    /// From the first offset on show to past the last.
    pub fn span(&self) -> Range<u64> {
        self.0[0]..self.0[self.0.len() - 1] + 1
    }
}

/// The last stretch of consecutive offsets.
pub fn last_run(offsets: impl DoubleEndedIterator<Item = u64>) -> Option<Range<u64>> {
    let mut offsets = offsets.rev();
    let last = offsets.next()?;
    let before = offsets.zip(1..).take_while(|(offset, back)| offset + back == last).count();
    Some(last - before as u64..last + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_end_and_what_is_wanted_are_always_on_show() {
        for room in 8..30 {
            for end in 0..120 {
                for lost in (0..end).step_by(7) {
                    let wanted = [lost..lost + 9, end / 2..end / 2 + 1, end * 3 / 4..end];
                    let shown: Vec<_> = Columns::new(room, end, &wanted).iter().collect();
                    for offset in wanted.iter().map(|range| range.start).chain([end]) {
                        assert!(shown.contains(&Some(offset)), "{room} {end} {offset}");
                    }
                    assert!((room - 1..=room).contains(&shown.len()), "{room} {end} {lost}");
                }
            }
        }
    }

    #[test]
    fn a_log_that_fits_has_no_gap() {
        for end in 0..11 {
            assert_eq!(Columns::new(11, end, &[0..1, 1..3]).iter().flatten().count(), 11, "{end}");
        }
    }

    #[test]
    fn an_offset_that_is_left_out_points_at_the_gap() {
        let columns = Columns::new(12, 100, &[10..12, 99..100]);
        assert_eq!(columns.runs().collect::<Vec<_>>(), [10..12, 93..102]);
        assert_eq!([3, 11, 50, 93, 500].map(|offset| columns.place(offset)), [0, 1, 2, 3, 11]);
    }
}
