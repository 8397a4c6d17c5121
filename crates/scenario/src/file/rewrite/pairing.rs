//! Finds which item of a list became which, so that each keeps its own comments.

use std::hash::{DefaultHasher, Hasher};

use toml_edit::Item;

/// For each new item, the index of the old one that it came from. The likest are paired first.
pub(super) fn origins(old: &[&Item], new: &[&Item]) -> Vec<Option<usize>> {
    let mut it = Pairing {
        old: old.iter().map(|item| hashed_lines(item)).collect(),
        new: new.iter().map(|item| hashed_lines(item)).collect(),
        origins: vec![None; new.len()],
        taken: vec![false; old.len()],
    };
    it.pair_ends();
    it.pair_by(&|lines| Some(sum(lines)));
    let all_but =
        |line: usize| move |lines: &[u64]| Some(sum(lines).wrapping_sub(*lines.get(line)?));
    for line in 1..it.new.iter().map(Vec::len).max().unwrap_or(0).min(MOST_LINES) {
        it.pair_by(&all_but(line));
    }
    // The first line is a name or a time, which says more than all the rest.
    it.pair_by(&|lines| lines.first().copied());
    it.pair_by(&all_but(0));
    it.pair_by_place();
    it.origins
}

/// How many of an item's lines are tried as the one that changed. Each costs a pass over the list.
const MOST_LINES: usize = 16;

/// The tidy form has a line for each field. A collision could only misplace a comment.
fn hashed_lines(item: &Item) -> Vec<u64> {
    let hash = |line: &str| {
        let mut hasher = DefaultHasher::new();
        hasher.write(line.trim_ascii().as_bytes());
        hasher.finish()
    };
    item.to_string().split_terminator('\n').map(hash).collect()
}

fn sum(lines: &[u64]) -> u64 {
    lines.iter().fold(0, |sum, line| sum.wrapping_add(*line))
}

struct Pairing {
    old: Vec<Vec<u64>>,
    new: Vec<Vec<u64>>,
    /// By new item.
    origins: Vec<Option<usize>>,
    /// By old item.
    taken: Vec<bool>,
}

impl Pairing {
    /// Does nothing if either has a partner already.
    fn pair(&mut self, old: usize, new: usize) {
        if self.taken.get(old) == Some(&false) && self.origins[new].is_none() {
            self.taken[old] = true;
            self.origins[new] = Some(old);
        }
    }

    /// Among equal items, only what surrounds them tells which one went.
    fn pair_ends(&mut self) {
        let (old, new) = (0..self.old.len(), 0..self.new.len());
        let from_front = &mut old.clone().zip(new.clone());
        let from_back = &mut old.rev().zip(new.rev());
        for end in [from_front as &mut dyn Iterator<Item = _>, from_back] {
            for (old, new) in end {
                if self.old[old] != self.new[new] {
                    break;
                }
                self.pair(old, new);
            }
        }
    }

    /// Pairs items with equal keys, in order. Buckets keep it linear without a map in the download.
    fn pair_by(&mut self, key: &dyn Fn(&[u64]) -> Option<u64>) {
        let mut buckets = vec![Vec::new(); self.old.len() + 1];
        let count = buckets.len() as u64;
        for (old, lines) in self.old.iter().enumerate().rev() {
            if let (false, Some(key)) = (self.taken[old], key(lines)) {
                buckets[(key % count) as usize].push((key, old));
            }
        }
        for new in 0..self.new.len() {
            let (None, Some(key)) = (self.origins[new], key(&self.new[new])) else { continue };
            let bucket = &mut buckets[(key % count) as usize];
            if let Some(place) = bucket.iter().rposition(|(other, _)| *other == key) {
                self.pair(bucket.remove(place).1, new);
            }
        }
    }

    /// What stands where something else stood is that thing, much changed.
    fn pair_by_place(&mut self) {
        let mut next = 0;
        for new in 0..self.new.len() {
            self.pair(next, new);
            next = self.origins[new].map_or(next, |old| old + 1);
        }
    }
}
