//! Topics that a program keeps in a file of its own, such as `config.yaml`, under keys that its code spells out.

use std::collections::BTreeMap;

use super::file::File;
use crate::facts::Entry;
use crate::facts::uses::Name;
use crate::guess::words;
use crate::names::letters;
use crate::read::code::outline::Span;
use crate::read::code::tokens::Kind::{EndOfLine, Quoted, Sign, Word};
use crate::read::{Part, spring, tree};

/// Words in the names of what holds a program's settings.
const HOLDERS: &[&str] =
    &["cfg", "conf", "config", "configuration", "properties", "props", "settings", "viper"];
/// A key that more files have is not followed.
const MAX_FILES: usize = 2_000;

/// The keys that speak of topics, as bare letters, with the path of each one's file.
pub struct Settings<'a>(BTreeMap<String, Vec<(&'a str, Entry)>>);

impl<'a> Settings<'a> {
    pub fn of(files: &[(&'a str, Part)]) -> Self {
        let mut all: BTreeMap<String, Vec<_>> = BTreeMap::new();
        for &(path, part) in
            files.iter().filter(|it| it.1.text.to_ascii_lowercase().contains("topic"))
        {
            let mut entries = Vec::new();
            match part.base_name().rsplit('.').next().unwrap_or_default() {
                "json" | "yaml" | "yml" => {
                    for document in tree::documents(part).unwrap_or_default() {
                        spring::flatten(part, &document, "", &mut entries);
                    }
                }
                "cfg" | "ini" | "properties" | "toml" => entries = sections(part),
                _ => {}
            }
            for entry in entries {
                let key = letters(&entry.key);
                if key.contains("topic") {
                    all.entry(key).or_default().push((path, entry));
                }
            }
        }
        Self(all)
    }

    /// For an expression such as `cfg.Kafka.Topic` or `config["kafka"]["topic"]`.
    pub fn named_by(&self, file: &File, span: Span) -> Option<Name> {
        let mut steps = Vec::new();
        for index in span {
            match file.kind(index) {
                Word(word) => steps.extend(word.split('.').filter(|it| !it.is_empty())),
                Quoted(key, _) => steps.push(key),
                Sign('(' | ')' | '[' | ']' | ',') | EndOfLine => {}
                _ => return None,
            }
        }
        self.at(file, &steps)
    }

    /// The steps after the holder's name must be a whole key.
    pub fn at(&self, file: &File, steps: &[&str]) -> Option<Name> {
        let is_holder = |it: &&str| words(it).iter().any(|word| HOLDERS.contains(&word.as_str()));
        let first = steps.iter().take(8).position(is_holder)? + 1;
        let is_lookup = |it: &str| it.to_ascii_lowercase().starts_with("get");
        let first = first + usize::from(is_lookup(steps.get(first)?));
        let all =
            self.0.get(&letters(&steps[first..].concat())).filter(|it| it.len() <= MAX_FILES)?;
        let nearness = |path: &str| {
            path.split('/').zip(file.path.split('/')).take_while(|it| it.0 == it.1).count()
        };
        let is_inside = |path: &str| {
            file.project.is_empty()
                || path.strip_prefix(file.project).is_some_and(|it| it.starts_with('/'))
        };
        let own = || all.iter().filter(|it| is_inside(it.0));
        let best = own().map(|it| nearness(it.0)).max()?;
        let nearest = own().filter(|it| nearness(it.0) == best);
        Some(Name::Each(
            nearest.map(|(_, it)| Name::Setting(it.value.clone(), it.at.clone())).collect(),
        ))
    }
}

/// The lines of an INI file, or the plain ones of TOML or properties.
fn sections(part: Part) -> Vec<Entry> {
    let (mut section, mut entries) = ("", Vec::new());
    for (index, line) in
        part.text.lines().map(str::trim).enumerate().filter(|it| it.1.len() < 1_000)
    {
        if let Some(name) = line.strip_prefix('[').and_then(|it| it.strip_suffix(']')) {
            section = name;
        } else if let Some((key, value)) =
            line.split_once('=').filter(|_| !line.starts_with(['#', ';']))
        {
            let value = value.trim().trim_matches(['"', '\'']);
            entries.push(Entry::new(&format!("{section}.{key}"), value, part.place(index)));
        }
    }
    entries
}
