//! What some changes come to: diffs of the files, and steps to take by hand.

use std::collections::BTreeSet;

use crate::{Choices, Input, Place};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// A change to a line that may hold a secret is a step.
    Show,
    /// Any line may be edited.
    Write,
}

/// Some changes, made.
#[derive(Clone, Debug)]
pub struct Patch {
    pub diffs: Vec<Diff>,
    /// What no edit of these files can do, as sentences or commands.
    pub steps: Vec<String>,
    /// The diffs need no step, so they are safe to apply alone.
    pub is_whole: bool,
    /// The changed lines that may hold a secret. There are none if the patch is to be shown.
    pub private_lines: BTreeSet<String>,
    /// All the files, with the diffs applied.
    pub inputs: Vec<Input>,
    /// The user's choices, and those that take the steps as done.
    pub choices: Choices,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diff {
    pub file: String,
    /// In the unified format, as `patch -p0` takes it.
    pub text: String,
}

impl Diff {
    /// It has no context, since the lines around a setting may hold secrets.
    pub fn between(file: &str, before: &str, after: &str) -> Self {
        let name = highwater_scenario::text::one_line(file);
        // Only a tab tells `patch` where a name with spaces ends.
        let name = if name.contains(' ') { name + "\t" } else { name };
        // Myers's algorithm is quadratic in the changes, of which there can be thousands.
        let mut differ = similar::TextDiff::configure();
        let lines = differ.algorithm(similar::Algorithm::Patience).diff_lines(before, after);
        let text = lines.unified_diff().context_radius(0).header(&name, &name).to_string();
        Self { file: file.into(), text }
    }

    /// Takes out each hunk that has one of these lines, and says where it was.
    pub fn withhold(&mut self, lines: &BTreeSet<String>) -> Vec<Place> {
        let (mut kept, mut places) = (String::new(), Vec::new());
        let all: Vec<&str> = self.text.split_inclusive('\n').collect();
        let mut parts = all.chunk_by(|_, next| !next.starts_with("@@ "));
        let header = parts.next().unwrap_or_default().concat();
        for hunk in parts {
            if hunk[1..].iter().any(|it| lines.contains(it[1..].trim_end_matches(['\r', '\n']))) {
                let line = hunk[0].split(['-', ',', ' ']).find_map(|it| it.parse().ok());
                places.push(Place { file: self.file.clone(), line: line.unwrap_or(0) });
            } else {
                kept += &hunk.concat();
            }
        }
        self.text = if kept.is_empty() { kept } else { header + &kept };
        places
    }
}
