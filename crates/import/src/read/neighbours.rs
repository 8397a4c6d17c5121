//! The other files that a file can name, which is all that a reader sees of them.

use std::collections::BTreeMap;

use super::{Part, environment};
use crate::facts::Entry;
use crate::placeholder::Variables;

#[derive(Default)]
pub struct Neighbours {
    /// What Compose fills `${...}` from.
    pub variables: Variables,
    /// The files of variables that a service names in `env_file`, by their base names.
    env_files: BTreeMap<String, Vec<Entry>>,
    has_compose: bool,
}

impl Neighbours {
    pub fn of(files: &[Vec<Part>]) -> Self {
        let parts = || files.iter().flatten();
        let is_compose = |part: &&Part| part.text.lines().any(|line| line.starts_with("services:"));
        let composes: Vec<&Part> = parts().filter(is_compose).collect();
        let mut neighbours = Self { has_compose: !composes.is_empty(), ..Self::default() };
        for part in parts() {
            let Some(variables) = environment::variables(*part) else { continue };
            let name = part.base_name();
            let names_it = |it: &&Part| it.text.contains("env_file") && it.text.contains(&name);
            let is_named = composes.iter().any(names_it);
            // Pasted text has no name, so it may be `.env`.
            if name == ".env" || !is_named {
                let pairs = variables.iter().map(|it| (it.key.clone(), it.value.clone()));
                neighbours.variables.extend(pairs);
            }
            if is_named {
                neighbours.env_files.insert(name, variables);
            }
        }
        neighbours
    }

    pub fn env_file(&self, base_name: &str) -> Option<&[Entry]> {
        self.env_files.get(base_name).map(Vec::as_slice)
    }

    /// Whether a file of variables reaches a program only as a Compose file says.
    pub fn belongs_to_compose(&self, part: Part) -> bool {
        let name = part.base_name();
        self.env_files.contains_key(&name) || self.has_compose && name == ".env"
    }
}
