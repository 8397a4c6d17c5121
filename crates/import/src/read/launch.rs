//! What a Dockerfile, a shell script or an ECS task starts its application with.

use std::collections::BTreeSet;

use super::code::value::UNKNOWN;
use super::command::{self, Command};
use super::terraform::hcl::{self, Expr, Item};
use super::{Part, Reader};
use crate::facts::Entry;
use crate::names::letters;
use crate::spring::{SCRIPT_INCLUDES, SCRIPT_PROFILES};
use crate::syntax::{EnvStyle, Syntax};
use crate::{Caveat, CaveatKind, Place, group, repository};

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

    /// Notes what a shell script, or a container's definition in Terraform, starts Spring with.
    pub(super) fn starts(&mut self, part: Part) {
        if !part.text.contains("spring") && !part.text.contains("SPRING") {
            return;
        }
        if repository::is_script(&self.facts.program.path) {
            self.may_start(part.text.lines().enumerate().map(|it| (plain(it.1), part.place(it.0))));
        } else if self.facts.program.path.ends_with(".tf") {
            hcl::parse(part).iter().for_each(|it| self.ecs_task(it));
        }
    }

    /// Finds the containers of an ECS task.
    fn ecs_task(&mut self, item: &Item) {
        let Some(Expr::Call(_, arguments)) =
            item.value.get("container_definitions").map(|it| &it.value)
        else {
            return;
        };
        let text = |it: &Expr| plain(it.text().unwrap_or(UNKNOWN));
        for container in arguments.iter().flat_map(list) {
            let field = |name| container.get(name).into_iter().flat_map(|it| list(&it.value));
            let variables = field("environment").filter_map(|it| {
                let (name, value) = (it.get("name")?.value.text()?, it.get("value")?);
                let name = name.to_ascii_lowercase().replace('_', ".");
                Some((format!("--{name}={}", text(&value.value)), value.at.clone()))
            });
            let words = field("entryPoint").chain(field("command"));
            let lines = variables.chain(words.map(|it| (text(it), item.at.clone())));
            let name = container.get("name").and_then(|it| it.value.text());
            self.in_process(name.unwrap_or(UNKNOWN), |it| it.may_start(lines));
        }
    }

    /// These lines may not be what starts the application, so their profiles are only tried, and a
    /// Kafka setting among their arguments casts doubt.
    fn may_start(&mut self, lines: impl Iterator<Item = (String, Place)>) {
        let (mut entries, mut caveats) = (Vec::new(), Vec::new());
        for (line, at) in lines {
            let words = line.split([' ', '\t', ';', '&']).take_while(|it| !it.starts_with('#'));
            for (name, value) in words.filter_map(|it| it.split_once('=')) {
                let (key, entry) = (letters(name), |key, value| Entry::new(key, value, at.clone()));
                if key.ends_with("springprofilesactive") {
                    entries.push(entry(SCRIPT_PROFILES, value));
                } else if key.ends_with("springprofilesinclude") {
                    entries.push(entry(SCRIPT_INCLUDES, value));
                } else if name.starts_with("--spring.") && group::decides(&entry(name, value)) {
                    let message = "This gives Spring a Kafka setting, and may be how the application is started. Move the setting to the application's own files, or exclude this file in highwater.toml.";
                    caveats.push(Caveat::new(CaveatKind::Unread, &at, message));
                    entries.push(entry(SCRIPT_INCLUDES, ""));
                }
            }
        }
        if !entries.is_empty() && self.spend(entries.len()) {
            self.spring_layer(entries, Syntax::SpringOptions(&["--", "=", ""]), None);
            self.facts.layers.last_mut().into_iter().for_each(|it| it.caveats.append(&mut caveats));
        }
    }
}

fn list(expr: &Expr) -> &[Expr] {
    if let Expr::List(items) = expr { items } else { &[] }
}
