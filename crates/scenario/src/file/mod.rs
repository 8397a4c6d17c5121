//! The scenario file: TOML, or the same shape in JSON.

mod change;
mod fields;
mod json;
mod read;
mod rewrite;
mod tree;
mod version;
mod write;

use crate::{Error, Scenario, limits, text};

impl Scenario {
    /// Reads and checks a scenario, so that [`Scenario::plan`] then succeeds.
    pub fn parse(source: &str) -> Result<Self, Error> {
        let root = parse_tree(source)?;
        let checked = read::scenario(&root).and_then(|it| it.plan().map(|_| it));
        checked.map_err(|error| {
            let line = root.line_of(&error.path).1;
            error.on_line(line)
        })
    }

    /// The same, from UTF-8 or UTF-16.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Self::parse(&text::decode(bytes))
    }

    /// Gives each error that has no line that of its path in `source`.
    pub fn locate<'a>(source: &str, errors: impl IntoIterator<Item = &'a mut Error>) {
        let Ok(root) = parse_tree(source) else { return };
        for error in errors {
            error.line.get_or_insert(root.line_of(&error.path).1);
        }
    }

    /// A tidy file that reads back as an equal scenario.
    pub fn to_toml(&self) -> String {
        write::scenario(self)
    }
}

fn parse_tree(source: &str) -> Result<tree::Item, Error> {
    limits::INPUT_BYTES.check_len(source.len())?;
    let source = text::tidy(source);
    text::check(&source)?;
    let root = if is_json(&source) { json::parse(&source) } else { tree::from_toml(&source) };
    root.map_err(|error| blame_pasting(&source, error))
}

fn is_json(source: &str) -> bool {
    source.trim_ascii_start().starts_with('{')
}

/// A parser's message is no help with what comes along when text is copied from a page or a chat.
fn blame_pasting(source: &str, error: Error) -> Error {
    let Some(number) = error.line else { return error };
    let line = source.split('\n').nth(number as usize - 1).unwrap_or_default().trim_ascii();
    // What comes after a plain quote may rightly hold anything.
    let unquoted = line.split(['"', '\'', '#']).next().unwrap_or_default();
    let (cause, remedy) = if line.starts_with("```") {
        ("this is a Markdown code fence", "Remove both fences.")
    } else if line.starts_with("//") {
        ("`//` starts no comment here", "Remove the line. TOML's comments start with `#`.")
    } else if unquoted.contains('\u{A0}') {
        ("the line has a no-break space", "Replace it with a plain space.")
    } else if unquoted.contains(['“', '‘']) {
        ("the line has curly quotes", "Replace them with straight ones.")
    } else {
        return error;
    };
    Error::new(cause, remedy).on_line(number)
}
