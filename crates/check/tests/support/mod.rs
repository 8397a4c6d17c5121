//! Ways to make a system and check it. Each test file uses some of them.
#![allow(dead_code)]

use highwater_check::{Report, System, check};
use highwater_import::{Choices, Input};
use highwater_search::Options;

pub fn of_inputs(inputs: Vec<Input>, choices: &[(&str, &str)]) -> System {
    let mut chosen = Choices::default();
    choices.iter().for_each(|(name, value)| chosen.set(name, value));
    System::of_files(inputs, chosen).unwrap_or_else(|error| panic!("{error}"))
}

/// The paths start at this crate.
pub fn read(paths: impl IntoIterator<Item = String>, choices: &[(&str, &str)]) -> System {
    let input = |path: String| Input::new(&path, std::fs::read(&path).unwrap());
    of_inputs(paths.into_iter().map(input).collect(), choices)
}

pub fn files(files: &[(&str, &str)], choices: &[(&str, &str)]) -> System {
    let inputs = files.iter().map(|(name, text)| Input::new(name, text.as_bytes().to_vec()));
    of_inputs(inputs.collect(), choices)
}

pub fn run(system: &System, options: &Options) -> Report {
    check(system, options, &mut |_| {})
}
