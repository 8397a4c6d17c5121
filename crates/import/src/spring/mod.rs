//! What Spring Boot makes of one application's layers: the active profiles pick some, and a higher
//! one overrides a lower one key by key.

mod binder;
mod binding;
mod profiles;

use std::collections::{BTreeMap, BTreeSet};

pub use binding::typed_name;
use profiles::Profiles;

use crate::choices::Interview;
use crate::facts::{Entry, Facts, Layer};
use crate::names::letters;
use crate::syntax::Syntax;
use crate::{Error, placeholder};

impl Layer {
    pub fn is_file(&self) -> bool {
        matches!(self.syntax, Syntax::SpringProperties | Syntax::SpringYaml)
    }

    /// The values of a key that may be a list.
    fn list(&self, path: &str) -> impl Iterator<Item = &Entry> {
        let path = letters(path);
        self.entries.iter().filter(move |entry| letters(&entry.key) == path)
    }
}

/// Whether the key begins with one of `paths`, which are bare letters, in any relaxed spelling.
pub fn is_under(entry: &Entry, paths: &[&str]) -> bool {
    let key = letters(&entry.key);
    paths.iter().any(|path| key.starts_with(path))
}

pub fn is_for_kafka(layer: &Layer) -> bool {
    layer.entries.iter().any(|entry| is_under(entry, &["springkafka", "springcloudstreamkafka"]))
}

/// Whether a file has only what some profile adds to another.
pub fn is_overlay(file: &[Layer]) -> bool {
    !file.iter().any(profiles::is_base)
}

/// Whether a process's variables are Spring's, or fill in one of the application's placeholders.
pub fn is_read_by(process: &[Layer], application: &[Layer]) -> bool {
    let values = application.iter().flat_map(|layer| &layer.entries).map(|entry| &entry.value);
    let wanted: BTreeSet<String> = values
        .flat_map(|value| value.split("${").skip(1))
        .filter_map(|rest| rest.split([':', '}']).next().map(letters))
        .collect();
    let mut variables = process.iter().flat_map(|layer| &layer.entries);
    variables.any(|it| is_under(it, &["spring"]) || wanted.contains(&letters(&it.key)))
}

/// The name that the layers give their application.
pub fn application_name(layers: &[Layer]) -> Option<String> {
    let name = layers.iter().flat_map(|layer| layer.list("spring.application.name")).next()?;
    resolve(&name.value, &values(layers)).filter(|name| !placeholder::is_open(name))
}

/// Adds what Spring would hand to Kafka's clients.
pub fn bind(layers: Vec<Layer>, interview: &mut Interview, facts: &mut Facts) -> Result<(), Error> {
    let profiles = Profiles::ask(&layers, interview, facts)?;
    let mut layers: Vec<Layer> = layers.into_iter().filter(|layer| profiles.admit(layer)).collect();
    layers.sort_by_key(|layer| {
        let profile = layer.file_profile.as_ref().map(|name| profiles.position(name));
        (!layer.is_file(), profile, layer.syntax != Syntax::SpringYaml)
    });
    let values = values(&layers);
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
    binding::bind(&layers, facts);
    binder::bind(&layers, facts);
    Ok(())
}

fn values<'a>(layers: impl IntoIterator<Item = &'a Layer>) -> BTreeMap<String, String> {
    let entries = layers.into_iter().flat_map(|layer| &layer.entries);
    entries.map(|entry| (letters(&entry.key), entry.value.clone())).collect()
}

fn resolve(text: &str, values: &BTreeMap<String, String>) -> Option<String> {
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
