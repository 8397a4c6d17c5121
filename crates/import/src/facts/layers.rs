//! Configuration in layers, as Spring Boot and Quarkus have it: a higher layer overrides a lower
//! one key by key, names may be spelt in several ways, and a value may refer to another.

use std::collections::BTreeMap;

use highwater_scenario::Client;

use super::program::Program;
use super::{Audience, Entry, Precedence, Section, is_topic_name};
use crate::names::letters;
use crate::syntax::Syntax;
use crate::{Caveat, CaveatKind, placeholder};

pub type Values = BTreeMap<String, String>;

impl Layer {
    pub fn is_file(&self) -> bool {
        matches!(self.syntax, Syntax::SpringProperties | Syntax::SpringYaml)
    }

    /// The entries for a key, which may be a list with numbered items.
    pub fn list(&self, path: &str) -> impl Iterator<Item = &Entry> {
        let path = letters(path);
        self.entries.iter().filter(move |entry| {
            letters(&entry.key).trim_end_matches(|c: char| c.is_ascii_digit()) == path
        })
    }

    /// Whether any key begins with one of `paths`, which are bare letters.
    pub fn has(&self, paths: &[&str]) -> bool {
        self.entries.iter().any(|entry| is_under(entry, paths))
    }
}

/// Whether the key begins with one of `paths`, which are bare letters, in any relaxed spelling.
pub fn is_under(entry: &Entry, paths: &[&str]) -> bool {
    let key = letters(without_profile(&entry.key).1);
    paths.iter().any(|path| key.starts_with(path))
}

/// Splits off the `%dev,test.` with which Quarkus marks the key of some profiles.
pub fn without_profile(key: &str) -> (Option<&str>, &str) {
    let marked = key.strip_prefix('%').and_then(|key| key.split_once('.'));
    marked.map_or((None, key), |(profiles, key)| (Some(profiles), key))
}

/// The layers come lowest first. Leaves only the entries that win, with references filled in.
pub fn settle(layers: &mut [Layer]) {
    let values = values(layers.iter());
    let mut winners: BTreeMap<String, usize> = BTreeMap::new();
    for (height, layer) in layers.iter().enumerate() {
        winners.extend(layer.entries.iter().map(|entry| (letters(&entry.key), height)));
    }
    for (height, layer) in layers.iter_mut().enumerate() {
        layer.entries.retain(|entry| winners[&letters(&entry.key)] == height);
        for entry in &mut layer.entries {
            if let Some(value) = resolve(&entry.value, &values) {
                entry.value = value;
            }
        }
    }
}

pub fn values<'a>(layers: impl IntoIterator<Item = &'a Layer>) -> Values {
    let entries = layers.into_iter().flat_map(|layer| &layer.entries);
    entries.map(|entry| (letters(&entry.key), entry.value.clone())).collect()
}

pub fn resolve(text: &str, values: &Values) -> Option<String> {
    let lookup = |name: &str| {
        // A Compose variable that could not be filled in leaves Spring to its own default.
        let is_passed_on = |value: &&String| **value == format!("${{{name}}}");
        values
            .get(&letters(name))
            .filter(|value| value.len() <= placeholder::MAX_LENGTH && !is_passed_on(value))
            .cloned()
    };
    placeholder::spring(text, &lookup)
}

/// An entry, by what is left of its path.
#[derive(Clone, Copy)]
pub struct Property<'a> {
    pub path: &'a str,
    pub entry: &'a Entry,
    pub syntax: Syntax,
}

pub fn properties(layers: &[Layer]) -> Vec<Property<'_>> {
    let all = layers.iter().flat_map(|layer| {
        layer.entries.iter().map(|entry| Property { path: &entry.key, entry, syntax: layer.syntax })
    });
    all.collect()
}

/// The properties whose path starts with `name`, each by the rest of it.
pub fn below<'a>(properties: &[Property<'a>], name: &str) -> Vec<Property<'a>> {
    properties.iter().filter_map(|it| it.below(name)).collect()
}

/// The property called `name` that wins, unless it is empty.
pub fn named<'a>(properties: &[Property<'a>], name: &str) -> Option<Property<'a>> {
    properties.iter().rfind(|it| it.is(name)).copied().filter(|it| !it.value().is_empty())
}

impl<'a> Property<'a> {
    /// Steps over the start of the path, if that is `name`, given as bare letters.
    pub fn below(self, name: &str) -> Option<Self> {
        let mut dots = self.path.match_indices('.').take(8);
        let (end, _) = dots.find(|(end, _)| letters(&self.path[..*end]) == name)?;
        Some(Self { path: &self.path[end + 1..], ..self })
    }

    pub fn is(&self, name: &str) -> bool {
        letters(self.path) == name
    }

    /// Whether one file writes both, and in one way.
    pub fn is_beside(&self, other: &Self) -> bool {
        (&self.entry.at.file, self.syntax) == (&other.entry.at.file, other.syntax)
    }

    pub fn value(&self) -> &'a str {
        self.entry.value.trim()
    }

    /// A switch that cannot be read may be on.
    pub fn may_be_on(&self) -> bool {
        !["false", "off", "no", "0"].iter().any(|off| self.value().eq_ignore_ascii_case(off))
    }

    /// The topics that its value lists. Empty, and so any topic, unless all can be read.
    pub fn topics(&self) -> Vec<String> {
        let names: Vec<String> = self.value().split(',').map(|it| it.trim().into()).collect();
        if names.iter().all(|name| is_topic_name(name)) { names } else { Vec::new() }
    }

    /// As the setting that Kafka calls `key`.
    pub fn setting(&self, key: &str) -> (Entry, Syntax) {
        (Entry { key: key.into(), ..self.entry.clone() }, self.syntax)
    }

    pub fn caveat(&self, kind: CaveatKind, message: &str) -> Caveat {
        Caveat::new(kind, &self.entry.at, message)
    }

    /// A section that sets nothing, and shows that there is a Java client here.
    pub fn client(&self, audience: Audience) -> Section {
        let section = Section::new(audience, Precedence::Shared, self.syntax, Vec::new());
        Section { at: self.entry.at.clone(), ..section.of_client(Some(Client::Java)) }
    }

    /// A framework's own defaults for the client that this shows. They are spelt after `prefix`.
    pub fn preset(&self, audience: Audience, prefix: &str, settings: &[(&str, &str)]) -> Section {
        let entry = |(key, value): &(&str, &str)| Entry {
            spelt: format!("{prefix}{key}"),
            ..Entry::new(key, value, self.entry.at.clone())
        };
        let entries = settings.iter().map(entry).collect();
        Section { precedence: Precedence::Preset, entries, ..self.client(audience) }
    }
}

/// A Java client's sections: one for each run of settings that one file writes in one way.
pub fn sections(
    audience: Audience,
    precedence: Precedence,
    settings: impl IntoIterator<Item = (Entry, Syntax)>,
) -> Vec<Section> {
    let settings: Vec<_> = settings.into_iter().collect();
    let section = |run: &[(Entry, Syntax)]| {
        let entries = run.iter().map(|it| it.0.clone()).collect();
        Section::new(audience.clone(), precedence, run[0].1, entries).of_client(Some(Client::Java))
    };
    settings.chunk_by(|a, b| (&a.0.at.file, a.1) == (&b.0.at.file, b.1)).map(section).collect()
}

/// Properties whose remaining paths are Kafka's own names.
pub fn verbatim(properties: &[Property]) -> Vec<(Entry, Syntax)> {
    // Those of Spring's serializers and error handlers travel among them.
    let kafkas = properties.iter().filter(|it| !it.path.starts_with("spring."));
    kafkas.map(|it| it.setting(it.path)).collect()
}

/// A document or a set of variables that Spring Boot or Quarkus reads. Which ones apply is settled only
/// when all of an application's are known.
#[derive(Clone)]
pub struct Layer {
    /// Keys are dotted paths.
    pub entries: Vec<Entry>,
    pub syntax: Syntax,
    /// The `prod` of `application-prod.yml`.
    pub file_profile: Option<String>,
    pub program: Program,
    /// They hold for the application if the layer applies.
    pub caveats: Vec<Caveat>,
}
