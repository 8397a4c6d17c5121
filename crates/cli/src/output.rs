//! Writing to the terminal. Text may hold names from the user's files, so it is made inert first.

use std::io::{self, ErrorKind, IsTerminal, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use highwater_scenario::text::{is_active, one_line};

use crate::exit::BadInput;

/// Line breaks and tabs are taken for our own, so a user's text must have been through [`one_line`].
pub fn printable(text: &str) -> String {
    inert(text.trim_end()) + "\n"
}

/// A reader that has had enough, such as `head`, is no error.
pub fn print(text: &str) -> Result<(), BadInput> {
    write(&printable(text))
}

/// The file is written in place, since it may be a device or a pipe.
pub fn save(path: &Path, text: &str) -> Result<(), BadInput> {
    std::fs::write(path, text).map_err(|error| {
        BadInput(format!("{}: {}. Name a file in a writable folder.", path.display(), error.kind()))
    })
}

/// Each line keeps its ending, since `patch` compares those too.
pub fn print_patch(text: &str) -> Result<(), BadInput> {
    write(&text.split("\r\n").map(inert).collect::<Vec<_>>().join("\r\n"))
}

fn inert(text: &str) -> String {
    text.replace(|c| is_active(c) && c != '\n' && c != '\t', "\u{FFFD}")
}

fn write(text: &str) -> Result<(), BadInput> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(BadInput(format!("standard output: {error}. Send it somewhere writable.")))
        }
        _ => Ok(()),
    }
}

pub fn print_json(value: &impl serde::Serialize) -> Result<(), BadInput> {
    print(&json(value))
}

/// What a terminal would obey is escaped, so that a program still reads the exact text.
pub fn json(value: &impl serde::Serialize) -> String {
    let mut json = String::new();
    for c in serde_json::to_string_pretty(value).expect("every key is a string").chars() {
        match is_active(c) && c != '\n' {
            true => json += &format!("\\u{:04x}", u32::from(c)),
            false => json.push(c),
        }
    }
    json
}

/// Writes one line, whatever the text holds.
pub fn warn(text: &str) {
    // With standard error closed there is nobody left to tell.
    _ = writeln!(io::stderr(), "{}", one_line(text));
}

/// One line on a terminal's standard error, which appears if the work is slow and goes when it ends.
pub struct Progress {
    next: Option<Instant>,
    shown: bool,
}

impl Progress {
    const PERIOD: Duration = Duration::from_millis(200);

    pub fn new() -> Self {
        let next = io::stderr().is_terminal().then(|| Instant::now() + Self::PERIOD);
        Self { next, shown: false }
    }

    pub fn show(&mut self, line: impl FnOnce() -> String) {
        if self.next.is_some_and(|next| Instant::now() >= next) {
            _ = write!(io::stderr(), "\r\x1b[K{}", one_line(&line()));
            (self.next, self.shown) = (Some(Instant::now() + Self::PERIOD), true);
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if self.shown {
            _ = write!(io::stderr(), "\r\x1b[K");
        }
    }
}
