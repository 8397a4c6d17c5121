//! Spring Boot's and Quarkus's documents and variables, as layers of dotted keys.

use std::collections::BTreeSet;

use super::command::{self, Command};
use super::tree::{self, Node};
use super::{Part, Reader};
use crate::facts::layers::is_under;
use crate::facts::{Entry, Layer};
use crate::syntax::{EnvStyle, Syntax};
use crate::{Caveat, CaveatKind, quarkus};

/// Whether Spring Boot or Quarkus reads these entries.
pub fn is_spring(part: Part, entries: &[&Entry]) -> bool {
    let has = |paths| entries.iter().any(|entry| is_under(entry, paths));
    has(&[
        "springkafka",
        "springprofiles",
        "springcloudstream",
        "springconfigimport",
        "mpmessaging",
    ]) || has(&["quarkus"]) && has(&["kafka", "quarkuskafka"])
        || (part.base_name().starts_with("application")
            || part.base_name().starts_with("bootstrap."))
            && (has(&["spring"]) || has(quarkus::SIGNS))
        || file_profile(part).is_some() && !has(&["micronaut"])
}

pub fn file_profile(part: Part) -> Option<String> {
    let name = part.base_name();
    let (stem, extension) = name.rsplit_once('.')?;
    let profile = stem.strip_prefix("application-").or(stem.strip_prefix("bootstrap-"))?;
    ["properties", "yaml", "yml"].contains(&extension).then(|| profile.into())
}

/// Spring's YAML parser refuses a map that has a key twice, where others take the later one.
pub fn duplicate_key(part: Part, node: &Node) -> Option<Caveat> {
    let mut seen = BTreeSet::new();
    node.fields().find_map(|(name, key, value)| {
        let message =
            "This key is already in the same map, so Spring refuses the file. Join the two.";
        match seen.insert(name) {
            true => duplicate_key(part, value),
            false => Some(Caveat::new(CaveatKind::CannotStart, &key.place(part), message)),
        }
    })
}

/// A YAML document's scalars by their dotted paths, as Spring flattens it.
pub fn flatten(part: Part, node: &Node, path: &str, entries: &mut Vec<Entry>) {
    // No property that matters is longer, and each child would copy the path.
    if path.len() > 256 {
        return;
    }
    for (name, key, value) in node.fields() {
        if entries.len() > super::MAX_WORK {
            return;
        }
        let dot = if path.is_empty() || name.starts_with('[') { "" } else { "." };
        let path = format!("{path}{dot}{name}");
        match value.joined() {
            Some(text) => entries.push(Entry::new(&path, &text, key.place(part))),
            None => flatten(part, value, &path, entries),
        }
    }
}

impl Reader<'_> {
    pub(super) fn spring_layer(
        &mut self,
        mut entries: Vec<Entry>,
        syntax: Syntax,
        file_profile: Option<String>,
    ) {
        for entry in &mut entries {
            entry.key = entry.key.replace(".[", ".").replace('[', ".").replace(']', "");
        }
        let program = self.facts.program.clone();
        self.facts.layers.push(Layer {
            entries,
            syntax,
            file_profile,
            program,
            caveats: Vec::new(),
        });
    }

    /// Adds what a process is started with, in Spring's order. Returns whether any is for Kafka.
    pub(super) fn spring_process(
        &mut self,
        mut variables: Vec<Entry>,
        style: EnvStyle,
        command: Option<&Command>,
    ) -> bool {
        let options = |flag| command.map(|command| command.options(flag)).unwrap_or_default();
        let (mut system, mut json, mut arguments) = (Vec::new(), Vec::new(), Vec::new());
        let assigned = command.map(Command::assignments).unwrap_or_default();
        variables.extend(assigned.into_iter().filter(|it| it.key.starts_with("SPRING_")));
        for Entry { key, value, at, .. } in &mut variables {
            if key == "SPRING_APPLICATION_JSON" {
                let part = Part { file: &at.file, name: "", first_line: at.line, text: value };
                for document in tree::documents(part).unwrap_or_default() {
                    flatten(part, &document, "", &mut json);
                }
            } else if command::holds_options(key) {
                let words = Command::of_text(value, at);
                system.extend(words.options("-D"));
                arguments.extend(words.options("--"));
            }
            if !key.contains('.') {
                *key = key.to_ascii_lowercase().replace('_', ".");
            }
        }
        system.extend(options("-D"));
        arguments.extend(options("--"));
        let layers = [
            (variables, Syntax::SpringEnvironment { style }),
            (system, Syntax::SpringOptions(&["-D", "=", ""])),
            (json, Syntax::SpringOptions(&["\"", "\": \"", "\","])),
            (arguments, Syntax::SpringOptions(&["--", "=", ""])),
        ];
        let first = self.facts.layers.len();
        for (entries, syntax) in layers.into_iter().filter(|layer| !layer.0.is_empty()) {
            self.spring_layer(entries, syntax, None);
        }
        self.facts.layers[first..]
            .iter()
            .any(|it| it.has(&["springkafka", "springcloudstream", "mpmessaging"]))
    }
}
