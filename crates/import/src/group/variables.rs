//! Gives the settings that code reads from environment variables the values that other files set.

use std::collections::{BTreeMap, BTreeSet};

use highwater_scenario::Client;
use highwater_scenario::catalogue::{self, Kind, Scope};

use super::applications::{folder, root};
use super::frameworks::PLAIN_SERVICES;
use crate::facts::{Entry, Facts, Program, Section, Variable};
use crate::names::letters;
use crate::placeholder::MAX_LENGTH;
use crate::read::UNKNOWN;

/// A variable with more lines or values than these is taken as unreadable.
const MAX_DEFINITIONS: usize = 64;
const MAX_VALUES: usize = 4;

/// A variable's line, and the container, image or `.env` file that has it.
type Definition<'a> = (&'a Entry, &'a Program);

pub(super) fn fill_in(files: &[Facts]) -> Vec<Facts> {
    // By the variable's name, and the project that is known to get it.
    let mut definitions: BTreeMap<(&str, Option<&str>), Vec<Definition>> = BTreeMap::new();
    for layer in files.iter().flat_map(|it| &it.layers).filter(|it| !it.is_file()) {
        for entry in &layer.entries {
            let project = layer.program.project.as_ref().map(|it| it.root.as_str());
            definitions.entry((&entry.spelt, project)).or_default().push((entry, &layer.program));
        }
    }
    let mut files = files.to_vec();
    let mut taken = BTreeSet::new();
    for section in files.iter_mut().flat_map(|it| &mut it.sections) {
        for entry in std::mem::take(&mut section.entries) {
            let mut all: Vec<Definition> = Vec::new();
            if let Some(variable) = &entry.variable {
                let keys = [Some(root(&section.program)), None].map(|it| (&*variable.name, it));
                let lines = keys.iter().filter_map(|it| definitions.get(it)).flatten();
                all.extend(lines.take(MAX_DEFINITIONS + 1));
            }
            let some = all.iter().take(MAX_DEFINITIONS);
            let (own, others): (Vec<_>, Vec<_>) = some.partition(|it| runs(it.1, &section.program));
            taken.extend(own.iter().map(|it: &Definition| (&it.0.at, &it.0.spelt)));
            if all.is_empty() || !decides(section, &entry) {
                section.entries.push(entry);
            } else if all.len() > MAX_DEFINITIONS {
                section.entries.push(Entry { value: UNKNOWN.into(), ..entry });
            } else {
                section.entries.extend(values(entry, own, others));
            }
        }
    }
    // A variable that code reads is no client's setting by its own name.
    for facts in &mut files {
        facts.sections.retain_mut(|section| {
            let is_taken =
                |it: &mut Entry| it.variable.is_none() && taken.contains(&(&it.at, &it.spelt));
            section.entries.extract_if(.., is_taken).count() == 0 || !section.entries.is_empty()
        });
    }
    files
}

/// Whether the process is that of the code, by its name or its folder.
pub fn runs(process: &Program, code: &Program) -> bool {
    let is_beside = root(process) == root(code);
    process.owner().filter(|_| process.project.is_none()).map(letters).map_or(is_beside, |name| {
        name == letters(folder(code))
            || is_beside && (name == letters(code.stem()) || PLAIN_SERVICES.contains(&&*name))
    })
}

/// Names and addresses change no verdict.
fn decides(section: &Section, entry: &Entry) -> bool {
    let find = |scope| catalogue::find(&entry.key, scope, section.client.unwrap_or(Client::Java));
    let known = [Scope::Producer, Scope::Consumer].into_iter().find_map(find);
    known.is_some_and(|it| it.kind != Kind::Text)
}

/// Its own container beats its image. Without one, any container that sets the variable may be its own.
fn values(entry: Entry, own: Vec<Definition>, others: Vec<Definition>) -> Vec<Entry> {
    let given = |(line, _): &Definition| Entry {
        spelt: line.spelt.clone(),
        value: if line.value.len() > MAX_LENGTH { UNKNOWN.into() } else { line.value.clone() },
        at: line.at.clone(),
        variable: Some(Variable { name: line.spelt.clone(), is_given: true }),
        ..entry.clone()
    };
    let mut values: Vec<Entry> =
        own.iter().filter(|it| it.1.owner().is_some()).map(given).collect();
    if values.is_empty() {
        values.extend(own.is_empty().then(|| entry.clone()));
        // Another folder's image or `.env` file is another application's.
        let containers = others.iter().filter(|it| it.1.owner().is_some());
        values.extend(own.iter().chain(containers).map(given));
    }
    let mut seen = BTreeSet::new();
    values.retain(|it| seen.insert(it.value.clone()));
    if values.len() > MAX_VALUES {
        return vec![Entry { value: UNKNOWN.into(), ..entry }];
    }
    values.iter_mut().skip(1).for_each(|it| it.is_optional = true);
    values
}
