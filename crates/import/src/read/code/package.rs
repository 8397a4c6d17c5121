//! Go's packages: those that a file imports, and the constants that it shares with its own.

use std::collections::BTreeSet;

use super::outline::Outline;
use super::tokens;
use super::tokens::Kind::Sign;
use crate::read::{Part, Reader};

/// A larger package is not searched, since each of its files would go through all the others.
const MAX_FILES: usize = 200;

impl Reader<'_> {
    /// The text, followed by those that it names. Its own lines keep their numbers.
    pub(in crate::read) fn with_package_constants(&self, part: Part) -> Option<String> {
        part.base_name().ends_with(".go").then_some(())?;
        let own = crate::read::normal(&self.facts.program.path);
        let mut files = self.neighbours.in_folder(own.rsplit_once('/').map_or("", |it| it.0));
        files.retain(|it| {
            it.path != own && it.path.ends_with(".go") && it.part.text.contains("const")
        });
        let all: Vec<(&str, &str)> = files
            .iter()
            .filter(|_| files.len() <= MAX_FILES)
            .flat_map(|it| constants(it.part))
            .collect();
        let mut named: BTreeSet<&str> = words(part.text).collect();
        // One constant may be made from another.
        let inner: Vec<&str> =
            all.iter().filter(|it| named.contains(it.0)).flat_map(|it| words(it.1)).collect();
        named.extend(inner);
        let lines: Vec<&str> =
            all.iter().filter(|it| named.contains(it.0)).map(|it| it.1).collect();
        (!lines.is_empty()).then(|| format!("{}\nconst (\n{}\n)\n", part.text, lines.join("\n")))
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it: char| !it.is_alphanumeric() && it != '_')
}

/// The name and the line of each constant that is outside any function and has a line to itself.
fn constants(part: Part<'_>) -> Vec<(&str, &str)> {
    let (tokens, lines) = (tokens::split(part.text), Vec::from_iter(part.text.lines()));
    let outline = Outline::new(part, &tokens);
    let starts = outline.words().filter(|it| it.1 == "const" && outline.parent(it.0).is_none());
    let spans = starts.map(|(index, _)| match outline.kind(index + 1) {
        Sign('(') => index + 2..outline.closer(index + 1),
        _ => index + 1..index + 2,
    });
    let numbers: BTreeSet<usize> =
        spans.flatten().filter_map(|it| Some(tokens.get(it)?.line as usize)).collect();
    let constant = |number: usize| {
        let line = lines[number].trim().trim_start_matches("const ");
        let code = line.split("//").next()?.trim_end();
        let is_whole = code.contains('=')
            && code.ends_with(|it: char| it.is_alphanumeric() || "\")".contains(it));
        (is_whole && code.matches('(').count() == code.matches(')').count())
            .then_some((words(code).next()?, code))
    };
    numbers.into_iter().filter_map(constant).collect()
}

/// How the path of each Go library ends, and its package's name.
pub const PACKAGES: &[(&str, &str)] =
    &[("/sarama", "sarama"), ("segmentio/kafka-go", "kafka"), ("/pkg/kgo", "kgo")];

/// The usual name of the package that a line of Go imports, and its name in that file.
pub fn imported(line: &str) -> Option<(&'static str, &str)> {
    let (before, rest) = line.split_once('"')?;
    let (path, _) = rest.split_once('"')?;
    let (_, usual) = PACKAGES.iter().find(|it| path.ends_with(it.0))?;
    let alias = before.trim().trim_start_matches("import").trim_matches([' ', '\t', '(']);
    let is_name = alias.chars().all(|it| it.is_ascii_alphanumeric() || it == '_');
    is_name.then_some((usual, if alias.is_empty() { usual } else { alias }))
}
