//! Writes a scenario by editing the file that it came from, so that comments and style survive.
//!
//! It is a three-way merge: what differs between the tidy forms of the earlier scenario and the new
//! one is applied to the user's document. Nothing here knows a field by name, so the result is read
//! back before it is trusted.

mod layout;
mod merge;
mod names;
mod pairing;
mod sections;
mod tokens;

use toml_edit::DocumentMut;

use self::merge::Extras;
use super::{is_json, parse_tree, read};
use crate::{Scenario, limits, text};

impl Scenario {
    /// A file that reads back as an equal scenario, made by changing `earlier` as little as
    /// possible. The comments of whatever is removed stay near where it was.
    ///
    /// If `earlier` cannot be edited, because it is JSON or no scenario at all, the result is
    /// [`Scenario::to_toml`] under any comments that it had.
    pub fn rewrite(&self, earlier: &str) -> String {
        let before = meaning(earlier);
        if before.as_ref() == Some(self) {
            return earlier.to_owned();
        }
        let (source, tidy) = (text::tidy(earlier), self.to_toml());
        if is_json(&source) {
            return tidy;
        }
        let comments = tokens::comments(&source);
        let line_end = if earlier.contains("\r\n") { "\r\n" } else { "\n" };
        let attempt = |extras| {
            let old = before.as_ref()?.to_toml();
            let merged = merged(&source, &old, &tidy, extras)?.replace('\n', line_end);
            let is_whole = tokens::comments(&merged).len() == comments.len();
            (is_whole && meaning(&merged).as_ref() == Some(self)).then_some(merged)
        };
        let merged = attempt(Extras::Keep).or_else(|| attempt(Extras::Remove));
        merged.unwrap_or_else(|| under_comments(&comments, tidy))
    }
}

/// Skips the planner, which is the slow part of [`Scenario::parse`] and changes nothing.
fn meaning(source: &str) -> Option<Scenario> {
    read::scenario(&parse_tree(source).ok()?).ok()
}

fn merged(source: &str, old: &str, new: &str, extras: Extras) -> Option<String> {
    let parse = |text: &str| text.parse::<DocumentMut>().ok();
    let (heading, body) = source.split_at(heading_length(source));
    let mut document = parse(&tokens::hide_long_numbers(body))?;
    merge::apply(&mut document, parse(old)?.as_item(), parse(new)?.as_item(), extras);
    let body = tokens::show_long_numbers(&document.to_string());
    Some([heading, body.trim_start_matches('\n')].concat())
}

/// Opening comments that a blank line sets apart are about the file, and stay above everything.
fn heading_length(source: &str) -> usize {
    let (mut read, mut length) = (0, 0);
    for line in source.split_inclusive('\n') {
        read += line.len();
        match line.trim_ascii().bytes().next() {
            None => length = read,
            Some(b'#') => {}
            Some(_) => break,
        }
    }
    length
}

fn under_comments(comments: &[&str], tidy: String) -> String {
    // They may come from a file that was refused for a control character.
    let comments =
        comments.join("\n").replace(|c: char| c.is_ascii_control() && !"\t\n".contains(c), "");
    let both = format!("{comments}\n\n{tidy}");
    let fits = limits::INPUT_BYTES.check_len(both.len()).is_ok();
    if fits && !comments.is_empty() { both } else { tidy }
}
