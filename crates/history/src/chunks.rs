//! A vector that is cheap to clone, so that a checkpoint shares what has not changed.

use std::ops::{Index, IndexMut};
use std::rc::Rc;

const CHUNK: usize = 256;

/// Full chunks are shared between clones and copied on write; the last one is owned.
#[derive(Clone, Debug)]
pub struct Chunks<T> {
    full: Vec<Rc<Vec<T>>>,
    /// How many items they hold.
    in_full: usize,
    last: Vec<T>,
}

impl<T> Default for Chunks<T> {
    fn default() -> Self {
        Self { full: Vec::new(), in_full: 0, last: Vec::new() }
    }
}

impl<T: Clone> Chunks<T> {
    #[inline]
    pub fn len(&self) -> usize {
        self.in_full + self.last.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub fn push(&mut self, item: T) {
        self.last.push(item);
        if self.last.len() == CHUNK {
            self.seal();
        }
    }

    #[cold]
    fn seal(&mut self) {
        self.last.shrink_to_fit();
        self.full.push(Rc::new(std::mem::replace(&mut self.last, Vec::with_capacity(CHUNK))));
        self.in_full += CHUNK;
    }

    #[inline]
    pub fn get(&self, index: usize) -> Option<&T> {
        match index.checked_sub(self.in_full) {
            Some(index) => self.last.get(index),
            None => self.full[index / CHUNK].get(index % CHUNK),
        }
    }

    /// The item at `index`, after growing to hold it.
    #[inline]
    pub fn entry(&mut self, index: usize) -> &mut T
    where
        T: Default,
    {
        if index >= self.len() {
            self.grow_through(index);
        }
        &mut self[index]
    }

    #[inline(never)]
    fn grow_through(&mut self, index: usize)
    where
        T: Default,
    {
        while self.len() <= index {
            self.push(T::default());
        }
    }

    #[inline]
    pub fn last(&self) -> Option<&T> {
        self.last.last().or_else(|| self.full.last()?.last())
    }

    pub fn truncate(&mut self, len: usize) {
        if let Some(chunk) = self.full.get(len / CHUNK) {
            self.last = chunk[..len % CHUNK].to_vec();
            self.full.truncate(len / CHUNK);
            self.in_full = self.full.len() * CHUNK;
        } else {
            self.last.truncate(len - self.in_full);
        }
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &T> {
        self.full.iter().flat_map(|chunk| chunk.iter()).chain(&self.last)
    }

    /// The index of the first item that fails `before`, which must hold for a prefix only.
    pub fn partition_point(&self, before: impl Fn(&T) -> bool) -> usize {
        // Most look-ups are near the end.
        let chunk = match self.last.first() {
            Some(first) if before(first) => self.full.len(),
            _ => self.full.partition_point(|chunk| before(&chunk[CHUNK - 1])),
        };
        let items = self.full.get(chunk).map_or(&self.last[..], |items| &items[..]);
        chunk * CHUNK + items.partition_point(before)
    }
}

impl<T> Index<usize> for Chunks<T> {
    type Output = T;

    #[inline]
    fn index(&self, index: usize) -> &T {
        match index.checked_sub(self.in_full) {
            Some(index) => &self.last[index],
            None => &self.full[index / CHUNK][index % CHUNK],
        }
    }
}

impl<T: Clone> IndexMut<usize> for Chunks<T> {
    #[inline]
    fn index_mut(&mut self, index: usize) -> &mut T {
        match index.checked_sub(self.in_full) {
            Some(index) => &mut self.last[index],
            None => &mut unshare(&mut self.full[index / CHUNK])[index % CHUNK],
        }
    }
}

/// Kept out of line, so that a write to the last chunk is a few instructions.
#[inline(never)]
fn unshare<T: Clone>(chunk: &mut Rc<Vec<T>>) -> &mut Vec<T> {
    Rc::make_mut(chunk)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn counting(len: usize) -> Chunks<usize> {
        let mut chunks = Chunks::default();
        (0..len).for_each(|item| chunks.push(item));
        chunks
    }

    #[test]
    fn behaves_like_a_vector_around_chunk_edges() {
        let edges = [0, 1, CHUNK - 1, CHUNK, CHUNK + 1, 2 * CHUNK, 2 * CHUNK + 7];
        for len in edges {
            for cut in edges {
                let mut chunks = counting(len);
                let kept = cut.min(len);
                assert_eq!(chunks.partition_point(|&item| item < cut), kept);
                chunks.truncate(cut);
                assert!(chunks.iter().copied().eq(0..kept));
                assert_eq!(chunks.last().copied(), kept.checked_sub(1));
                assert_eq!(chunks.get(kept), None);
            }
        }
    }

    #[test]
    fn an_entry_beyond_the_end_is_reached_through_defaults() {
        let mut chunks = counting(2);
        *chunks.entry(CHUNK + 1) = 7;
        *chunks.entry(1) += 1;
        assert_eq!(
            (chunks.len(), chunks[1], chunks[CHUNK], chunks[CHUNK + 1]),
            (CHUNK + 2, 2, 0, 7)
        );
    }

    #[test]
    fn a_clone_does_not_see_later_writes() {
        let mut chunks = counting(CHUNK + 1);
        let clone = chunks.clone();
        chunks[3] = 0;
        chunks[CHUNK] = 0;
        assert_eq!((chunks[3], clone[3], clone[CHUNK]), (0, 3, CHUNK));
    }
}
