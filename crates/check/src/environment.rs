//! Environments, each of which is one cluster, and edits to the files that they share.

use std::collections::{BTreeMap, BTreeSet};

use highwater_import::{
    self as import, Choices, Diff, Environment, Error, Input, Place, Purpose, SettingChange,
};
use highwater_scenario::Release;

use crate::wording;

/// What a report says of the environment that a flow is in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EnvironmentSummary {
    /// Empty outside a repository.
    pub name: String,
    pub at: Option<Place>,
    pub is_development: bool,
    pub kafka: Release,
    pub brokers: u32,
}

/// A file before and after a remedy.
#[derive(Clone, Debug)]
pub struct Edit {
    pub file: String,
    pub before: Vec<u8>,
    pub after: Vec<u8>,
}

/// Some changes, made in the files that all the environments share.
#[derive(Default)]
pub(crate) struct Patch {
    edits: BTreeMap<String, Edit>,
    /// By the environment's place: the choices that take its steps as done.
    choices: BTreeMap<usize, Choices>,
    pub steps: Vec<String>,
    private_lines: BTreeSet<String>,
    /// The edits alone are not the whole change, and may do harm by themselves.
    pub needs_more: bool,
}

impl From<&Environment> for EnvironmentSummary {
    fn from(Environment { name, at, is_development, estate, .. }: &Environment) -> Self {
        let (name, at, kafka, brokers) =
            (name.clone(), at.clone(), estate.kafka(), estate.brokers());
        Self { name, at, is_development: *is_development, kafka, brokers }
    }
}

impl Patch {
    /// Each environment starts from the edits of those before it, since they share files.
    pub fn new(
        environments: &[Environment],
        changes: &[(usize, SettingChange)],
        purpose: Purpose,
    ) -> Self {
        let mut whole = Self::default();
        for (index, environment) in environments.iter().enumerate() {
            let own = changes.iter().filter(|it| it.0 == index).map(|it| it.1.clone());
            let own: Vec<SettingChange> = own.collect();
            if own.is_empty() {
                continue;
            }
            let inputs = whole.inputs(environment);
            let is_edited = inputs.iter().any(|it| whole.edits.contains_key(&it.name));
            let edited = is_edited.then(|| import::import(&inputs, &environment.choices).ok());
            let estate = edited.iter().flatten().next().unwrap_or(&environment.estate);
            let patch = estate.patch(&inputs, &environment.choices, &own, purpose);
            for (before, after) in inputs.into_iter().zip(patch.inputs) {
                if before.bytes != after.bytes {
                    let first = Edit { file: before.name, before: before.bytes, after: Vec::new() };
                    whole.edits.entry(after.name).or_insert(first).after = after.bytes;
                }
            }
            let new: Vec<_> =
                patch.steps.into_iter().filter(|it| !whole.steps.contains(it)).collect();
            whole.steps.extend(new);
            whole.private_lines.extend(patch.private_lines);
            whole.needs_more |= !patch.is_whole;
            whole.choices.insert(index, patch.choices);
        }
        whole
    }

    fn inputs(&self, environment: &Environment) -> Vec<Input> {
        let edited = |it: &Input| match self.edits.get(&it.name) {
            Some(edit) => Input { bytes: edit.after.clone(), ..it.clone() },
            None => it.clone(),
        };
        environment.inputs.iter().map(edited).collect()
    }

    pub fn apply(&self, environments: &[Environment]) -> Result<Vec<Environment>, Error> {
        let apply = |(index, it): (usize, &Environment)| {
            let (inputs, choices) =
                (self.inputs(it), self.choices.get(&index).unwrap_or(&it.choices));
            let (name, at, estate) =
                (it.name.clone(), it.at.clone(), import::import(&inputs, choices)?);
            Ok(Environment { name, at, inputs, choices: choices.clone(), estate, ..*it })
        };
        environments.iter().enumerate().map(apply).collect()
    }

    pub fn edits(&self) -> Vec<Edit> {
        self.edits.values().cloned().collect()
    }

    /// What may be shown of the edits, and a sentence for each change that may not.
    pub fn diffs(&self) -> (Vec<Diff>, Vec<String>) {
        let mut diffs: Vec<Diff> = self.edits.values().map(Edit::diff).collect();
        let withheld = diffs.iter_mut().flat_map(|it| it.withhold(&self.private_lines));
        let notes = withheld.map(|at| wording::withheld(&at)).collect();
        diffs.retain(|it| !it.text.is_empty());
        (diffs, notes)
    }
}

impl Edit {
    /// Lines that are not UTF-8 are never shown, so this applies to a Latin-1 file too.
    pub(crate) fn diff(&self) -> Diff {
        let [before, after] = [&self.before, &self.after].map(|it| String::from_utf8_lossy(it));
        Diff::between(&self.file, &before, &after)
    }
}
