//! Imports as people would bring them, and what each must mean.

mod bad_input;
mod clients;
mod clusters;
mod code;
mod compose;
mod conditions;
mod connect;
mod containers;
mod damage;
mod disks;
mod drivers;
mod fixes;
mod flows;
mod frameworks;
mod go;
mod grouping;
mod javascript;
mod kubernetes;
mod library_fixes;
mod loops;
mod patches;
mod placement;
mod properties;
mod python;
mod quorum;
mod racks;
mod repository;
mod running;
mod samples;
mod scenario;
mod settling;
mod shippers;
mod spring;
mod terraform;
mod tools_and_code;
mod topic_commands;
mod topic_names;
mod topic_trails;
mod unknown_topics;
mod values;
mod versions;

use highwater_import::{Choices, Error, Estate, Input, import};
use highwater_scenario::Scenario;
use serde_json::Value;

/// What `highwater import` shows of an estate.
struct Import {
    estate: Estate,
    scenario: Scenario,
    scaling: Vec<String>,
    json: Value,
    toml: String,
}

impl std::ops::Deref for Import {
    type Target = Estate;
    fn deref(&self) -> &Estate {
        &self.estate
    }
}

fn try_estate(files: &[(&str, &[u8])], choices: &[(&str, &str)]) -> Result<Estate, Error> {
    let inputs: Vec<Input> =
        files.iter().map(|(name, bytes)| Input::new(name, bytes.to_vec())).collect();
    let mut chosen = Choices::default();
    choices.iter().for_each(|(name, value)| chosen.set(name, value));
    import(&inputs, &chosen)
}

fn try_files(files: &[(&str, &[u8])], choices: &[(&str, &str)]) -> Result<Import, Error> {
    let estate = try_estate(files, choices)?;
    let overview = estate.overview()?;
    let (json, toml) = (estate.to_json(&overview), estate.to_toml(&overview));
    Ok(Import { estate, scenario: overview.scenario, scaling: overview.scaling, json, toml })
}

#[track_caller]
fn files(files: &[(&str, &str)]) -> Import {
    let files: Vec<_> = files.iter().map(|(name, text)| (*name, text.as_bytes())).collect();
    try_files(&files, &[]).unwrap()
}

/// With a name that gives no hint of the format.
#[track_caller]
fn paste(text: &str) -> Import {
    files(&[("pasted", text)])
}

#[track_caller]
fn refusal(text: &str) -> String {
    try_files(&[("pasted", text.as_bytes())], &[]).err().expect("it should be refused").to_string()
}

fn sample(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/../../tests/config-samples/{name}", env!("CARGO_MANIFEST_DIR")))
        .unwrap()
}

/// Each field of `expected` must be exactly that field of the import's JSON.
#[track_caller]
fn assert_reads(import: &Import, expected: Value) {
    let json = &import.json;
    for (field, value) in expected.as_object().unwrap() {
        assert_eq!(&json[field], value, "{field}; warnings: {:#?}", import.warnings);
    }
}

/// The warnings must be exactly these: a line, a key and a phrase of the message.
#[track_caller]
fn assert_warns(import: &Import, expected: &[(u32, &str, &str)]) {
    let warnings = &import.warnings;
    assert_eq!(warnings.len(), expected.len(), "{warnings:#?}");
    for (warning, (line, key, phrase)) in warnings.iter().zip(expected) {
        assert_eq!((warning.at.line, warning.key.as_str()), (*line, *key), "{warning}");
        assert!(warning.message.contains(phrase), "{warning}");
    }
}

fn assumption(import: &Import, name: &str) -> String {
    import.assumptions.iter().find(|it| it.name == name).unwrap().value.clone()
}
