//! What a Dockerfile or a shell script starts its application with.

use std::collections::BTreeSet;

use super::code::value::UNKNOWN;
use super::command::{self, Command};
use super::{Part, Reader};
use crate::facts::Entry;
use crate::names::letters;
use crate::spring::{SCRIPT_INCLUDES, SCRIPT_PROFILES};
use crate::syntax::{EnvStyle, Syntax};
use crate::{Caveat, CaveatKind, group, repository};

/// The shell's `$NAME` and `${NAME:-default}` as Spring's placeholders, which the application's
/// variables then fill in.
fn with_placeholders(text: &str) -> String {
    let mut pieces = text.split('$');
    let mut all = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let end = piece.find(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        all += &match piece.split_at(end.unwrap_or(piece.len())) {
            ("", rest) => format!("${}", rest.replacen(":-", ":", 1)),
            (name, rest) => format!("${{{name}}}{rest}"),
        };
    }
    all
}

/// Splits at the spaces that are outside quotes.
fn words(line: &str) -> Vec<&str> {
    let mut quote = None;
    let parts = |c: char| {
        if quote == Some(c) {
            quote = None;
        } else if "\"'".contains(c) {
            quote = quote.or(Some(c));
        }
        quote.is_none() && c.is_whitespace()
    };
    line.split(parts).filter(|it| !it.is_empty()).collect()
}

/// The variables on one line of an `ENV`.
fn variables(line: &str) -> Vec<(&str, &str)> {
    match words(line)[..] {
        [name, _, ..] if !name.contains('=') => vec![(name, line.trim()[name.len()..].trim())],
        ref words => words.iter().filter_map(|it| it.split_once('=')).collect(),
    }
}

/// The words of a command, in the shell's form or as a JSON list, without their quotes.
fn plain(line: &str) -> String {
    let line = line.replace("\",", " ").replace("[\"", " ").replace("\"]", " ");
    with_placeholders(&line.replace(['"', '\''], "").replace("=-D", "= -D").replace("=--", "= --"))
}

impl Reader<'_> {
    /// Adds the variables and the options that an image gives the application in its project.
    pub(super) fn dockerfile(&mut self, part: Part) {
        if !self.facts.program.is_image() {
            return;
        }
        let (mut set, mut stages) = (Vec::<Entry>::new(), BTreeSet::new());
        // The instruction that each piece of the command belongs to, its line and its text.
        let mut pieces: Vec<(String, usize, String)> = Vec::new();
        let mut continued: Option<String> = None;
        for (index, line) in part.text.lines().map(str::trim).enumerate() {
            if line.is_empty() || line.starts_with('#') {
                continue;
            }
            let text = line.trim_end_matches('\\');
            let is_first = continued.is_none();
            let (instruction, rest) = continued.take().map(|it| (it, text)).unwrap_or_else(|| {
                let (first, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
                (first.to_ascii_uppercase(), rest)
            });
            continued = line.ends_with('\\').then(|| instruction.clone());
            match instruction.as_str() {
                "FROM" => {
                    let words = words(rest);
                    if words.first().is_none_or(|base| !stages.contains(base)) {
                        set.clear();
                        pieces.clear();
                    }
                    stages.extend(words.iter().skip(2).last().copied());
                }
                // A list of options may go on over several lines.
                "ENV" if !is_first && rest.starts_with('-') => {
                    let name = set.last().map(|it| it.key.clone()).unwrap_or_default();
                    set.push(Entry::new(&name, &plain(rest), part.place(index)));
                }
                "ENV" => set.extend(variables(rest).into_iter().map(|(name, value)| {
                    let value = match value.trim_matches(['"', '\'']) {
                        value if command::holds_options(name) => with_placeholders(value),
                        // A build's argument may fill it in.
                        value if value.contains('$') => UNKNOWN.into(),
                        value => value.into(),
                    };
                    Entry::new(name, &value, part.place(index))
                })),
                "ENTRYPOINT" | "CMD" => {
                    if is_first {
                        pieces.retain(|it| it.0 != instruction);
                    }
                    pieces.push((instruction, index, plain(rest)));
                }
                _ => {}
            }
            if !self.spend(1 + usize::from(is_first) * pieces.len()) {
                return;
            }
        }
        let (mut text, mut line) = (String::new(), 0);
        for (_, index, piece) in pieces {
            text += &"\n".repeat(index - std::mem::replace(&mut line, index));
            text += &piece;
        }
        let command = Command::of_text(&text, &part.place(0));
        self.recognised |= self.spring_process(set, EnvStyle::File, Some(&command));
    }

    /// Notes the profiles that a script names. It may not be what starts the application, so they
    /// are only tried, and a Kafka setting among its arguments casts doubt.
    pub(super) fn start_script(&mut self, part: Part) {
        if !repository::is_script(&self.facts.program.path) {
            return;
        }
        let (mut entries, mut caveats) = (Vec::new(), Vec::new());
        let lines = part.text.lines().enumerate();
        for (index, line) in lines.filter(|it| it.1.contains("spring") || it.1.contains("SPRING")) {
            let line = plain(line);
            let words = line.split([' ', '\t', ';', '&']).take_while(|it| !it.starts_with('#'));
            for (name, value) in words.filter_map(|it| it.split_once('=')) {
                let (key, at) = (letters(name), part.place(index));
                if key.ends_with("springprofilesactive") {
                    entries.push(Entry::new(SCRIPT_PROFILES, value, at));
                } else if key.ends_with("springprofilesinclude") {
                    entries.push(Entry::new(SCRIPT_INCLUDES, value, at));
                } else if name.starts_with("--spring.")
                    && group::decides(&Entry::new(name, value, at.clone()))
                {
                    let message = "This script gives Spring a Kafka setting, and may be what starts the application. Move the setting to the application's files, or exclude the script in highwater.toml.";
                    caveats.push(Caveat::new(CaveatKind::Unread, &at, message));
                    entries.push(Entry::new(SCRIPT_INCLUDES, "", at));
                }
            }
        }
        if !entries.is_empty() && self.spend(entries.len()) {
            self.spring_layer(entries, Syntax::SpringOptions(&["--", "=", ""]), None);
            self.facts.layers.last_mut().into_iter().for_each(|it| it.caveats.append(&mut caveats));
        }
    }
}
