//! Bad input: where it is, what is wrong and what to do.

use std::fmt;

use crate::text::one_line;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// From 1, if the scenario came from a file.
    pub line: Option<u32>,
    /// Such as `producers[0].config.acks`. Empty for the input as a whole.
    pub path: String,
    /// A clause with no full stop.
    pub cause: String,
    /// A sentence.
    pub remedy: String,
}

impl Error {
    pub fn new(cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { line: None, path: String::new(), cause: cause.into(), remedy: remedy.into() }
    }

    /// A name that is none of `known`, with the nearest one or else the list.
    pub fn unknown(what: &str, name: &str, known: &[&str]) -> Self {
        const MOST_LISTED: usize = 20;
        let remedy = match closest(name, known) {
            Some(near) => format!("Did you mean `{near}`?"),
            None if known.is_empty() => format!("The scenario has no {what}; add one."),
            None if known.len() > MOST_LISTED => "Check the spelling.".to_owned(),
            None => format!("Use one of: {}.", known.join(", ")),
        };
        Self::new(format!("unknown {what} {}", quote(name)), remedy)
    }

    /// Puts `parent` before the path.
    #[must_use]
    pub fn under(mut self, parent: &str) -> Self {
        let joins = !(parent.is_empty() || self.path.is_empty() || self.path.starts_with('['));
        self.path = format!("{parent}{}{}", if joins { "." } else { "" }, self.path);
        self
    }

    /// Gives it a line, unless it has one.
    #[must_use]
    pub fn on_line(mut self, line: u32) -> Self {
        self.line.get_or_insert(line);
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(line) = self.line {
            write!(f, "line {line}: ")?;
        }
        if !self.path.is_empty() {
            write!(f, "{}: ", excerpt(&self.path, 160))?;
        }
        write!(f, "{}. {}", self.cause, self.remedy)
    }
}

impl std::error::Error for Error {}

/// Adds to the path of an error on its way up.
pub(crate) trait ErrorPath<T> {
    fn under(self, parent: &str) -> Result<T, Error>;
    fn at(self, list: &str, index: usize) -> Result<T, Error>;
}

impl<T> ErrorPath<T> for Result<T, Error> {
    fn under(self, parent: &str) -> Result<T, Error> {
        self.map_err(|error| error.under(parent))
    }

    fn at(self, list: &str, index: usize) -> Result<T, Error> {
        self.map_err(|error| error.under(&format!("{list}[{index}]")))
    }
}

/// Fails at `path` if something is `wrong`.
pub(crate) fn refuse(wrong: bool, path: &str, cause: &str, remedy: &str) -> Result<(), Error> {
    if wrong { Err(Error::new(cause, remedy).under(path)) } else { Ok(()) }
}

/// The user's text, safe to put in a message.
pub(crate) fn quote(text: &str) -> String {
    format!("`{}`", excerpt(text, 80))
}

fn excerpt(text: &str, most: usize) -> String {
    let mut short = one_line(&text.chars().take(most).collect::<String>());
    if text.chars().nth(most).is_some() {
        short.push('…');
    }
    short
}

/// The one of `known` that `name` is most likely a misspelling of.
pub fn closest<'a>(name: &str, known: &[&'a str]) -> Option<&'a str> {
    // Comparing takes quadratic time, and nobody types more than this by hand.
    if name.len() > 100 {
        return None;
    }
    let allowed = ((name.len() + 1) / 4).min(5);
    let similar_length = known.iter().filter(|word| word.len().abs_diff(name.len()) <= allowed);
    let scored = similar_length.map(|word| (edits(name, word), *word));
    scored.min_by_key(|(edits, _)| *edits).filter(|(edits, _)| *edits <= allowed).map(|best| best.1)
}

/// Edit distance, in which a swap of neighbours is one edit and case and separators are free.
fn edits(left: &str, right: &str) -> usize {
    let fold = |name: &str| name.to_ascii_lowercase().replace(['_', '-'], ".");
    strsim::osa_distance(&fold(left), &fold(right))
}
