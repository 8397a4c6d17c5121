//! The files that Git tracks, which no `.gitignore` leaves out. The command asks Git for them, and
//! the page reads Git's index, as `gitformat-index` describes it.

use std::collections::BTreeSet;

/// An entry's times, ids, size and SHA-1, which come before its flags.
const STAT_BYTES: usize = 60;
const IS_EXTENDED: u16 = 0x4000;
const NAME_LENGTH: u16 = 0x0fff;

/// `None` if the index is in a form that is not read, so that any file may be tracked.
pub struct Tracked<'a>(Option<BTreeSet<&'a [u8]>>);

impl<'a> Tracked<'a> {
    /// With no index, nothing is tracked.
    pub fn new(index: Option<&'a [u8]>) -> Self {
        Self(index.map_or(Some(BTreeSet::new()), names))
    }

    pub fn may_have(&self, path: &str) -> bool {
        self.0.as_ref().is_none_or(|it| it.contains(path.as_bytes()))
    }
}

/// Reads versions 2 and 3 with SHA-1, which are what Git writes by default.
fn names(index: &[u8]) -> Option<BTreeSet<&[u8]>> {
    let [b'D', b'I', b'R', b'C', 0, 0, 0, 2 | 3, rest @ ..] = index else { return None };
    let (count, mut rest) = rest.split_first_chunk()?;
    let mut names = BTreeSet::new();
    for _ in 0..u32::from_be_bytes(*count) {
        let flags = u16::from_be_bytes(*rest.get(STAT_BYTES..)?.first_chunk()?);
        let start = STAT_BYTES + if flags & IS_EXTENDED == 0 { 2 } else { 4 };
        let name = rest.get(start..)?.split(|it| *it == 0).next()?;
        if name.is_empty() || name.len() != usize::from(flags & NAME_LENGTH) {
            return None;
        }
        names.insert(name);
        rest = rest.get((start + name.len() + 1).next_multiple_of(8)..)?;
    }
    // A split index has most of its entries in another file.
    (!rest.starts_with(b"link")).then_some(names)
}
