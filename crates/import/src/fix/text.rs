//! The files as numbered lines, and edits that keep every other byte.

use crate::{Input, Place};

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// Lines that take the place of others, or of none.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Splice {
    /// Counted from 0.
    pub old: (usize, usize),
    pub new: Vec<String>,
}

impl Splice {
    pub fn replace(index: usize, line: String) -> Self {
        Self { old: (index, index + 1), new: vec![line] }
    }

    pub fn insert(index: usize, new: Vec<String>) -> Self {
        Self { old: (index, index), new }
    }
}

/// A splice in the input with this index.
pub type Edit = (usize, Splice);

pub struct Text {
    pub name: String,
    /// Without their endings. Empty if no diff could be applied to the file.
    pub lines: Vec<String>,
}

/// A line of one of the files.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub input: usize,
    pub lines: &'a [String],
    pub index: usize,
}

impl<'a> Site<'a> {
    /// `None` also if several files have that name, since a diff could not tell them apart.
    pub fn of(texts: &'a [Text], at: &Place) -> Option<Self> {
        let mut named = texts.iter().enumerate().filter(|(_, text)| text.name == at.file);
        let (input, Text { lines, .. }) = named.next().filter(|_| named.next().is_none())?;
        let index = (at.line as usize).checked_sub(1).filter(|index| *index < lines.len())?;
        Some(Self { input, lines, index })
    }

    pub fn line(self) -> &'a str {
        &self.lines[self.index]
    }

    pub fn at(self, index: usize) -> Self {
        Self { index, ..self }
    }

    pub fn file_has(self, words: &str) -> bool {
        self.lines.iter().any(|line| line.contains(words))
    }
}

impl Text {
    pub fn of(input: &Input) -> Self {
        let text = String::from_utf8_lossy(&input.bytes);
        // `patch` reads neither UTF-16 nor lines that end in a carriage return alone.
        let is_patchable = !text.contains('\0') && !text.lines().any(|line| line.contains('\r'));
        let lines = text.trim_start_matches(BYTE_ORDER_MARK).lines().filter(|_| is_patchable);
        Self { name: input.name.clone(), lines: lines.map(String::from).collect() }
    }
}

/// `splices` are in order. A new line ends as the line that it replaces or follows does.
pub fn apply<'a>(bytes: &[u8], splices: impl DoubleEndedIterator<Item = &'a Splice>) -> Vec<u8> {
    let body = bytes.strip_prefix(BYTE_ORDER_MARK.as_bytes()).unwrap_or(bytes);
    let mut lines: Vec<Vec<u8>> = body.split_inclusive(|it| *it == b'\n').map(Vec::from).collect();
    let ending = |lines: &[Vec<u8>]| {
        let model = lines.iter().rfind(|line| line.ends_with(b"\n"));
        if model.is_some_and(|line| line.ends_with(b"\r\n")) { "\r\n" } else { "\n" }
    };
    // A last line with no ending has one for the while, so that it can stop being the last.
    let lent = if body.ends_with(b"\n") { "" } else { ending(&lines) };
    lines.last_mut().into_iter().for_each(|last| last.extend(lent.bytes()));
    for Splice { old: (start, end), new } in splices.rev() {
        let ending = ending(&lines[..(*end).max(1)]);
        lines.splice(*start..*end, new.iter().map(|line| format!("{line}{ending}").into()));
    }
    let mut edited = [&bytes[..bytes.len() - body.len()], &lines.concat()].concat();
    edited.truncate(edited.len() - lent.len());
    edited
}
