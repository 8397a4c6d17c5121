//! Ways to make a system and check it. Each test file uses some of them.
#![allow(dead_code)]

use highwater_check::{Gate, Report, System, check};
use highwater_import::{Choices, Input, is_scenario};
use highwater_scenario::Scenario;
use highwater_search::Options;

pub fn of_inputs(inputs: Vec<Input>, choices: &[(&str, &str)]) -> System {
    let mut chosen = Choices::default();
    choices.iter().for_each(|(name, value)| chosen.set(name, value));
    System::of_files(inputs, chosen).unwrap_or_else(|error| panic!("{error}"))
}

/// The paths start at this crate.
pub fn read(paths: impl IntoIterator<Item = String>, choices: &[(&str, &str)]) -> System {
    let input = |path: String| Input::new(&path, std::fs::read(&path).unwrap());
    let inputs: Vec<Input> = paths.into_iter().map(input).collect();
    match &inputs[..] {
        [only] if is_scenario(&only.bytes) => scenario(std::str::from_utf8(&only.bytes).unwrap()),
        _ => of_inputs(inputs, choices),
    }
}

pub fn scenario(text: &str) -> System {
    let scenario = Box::new(Scenario::parse(text).unwrap());
    System::Scenario { file: "scenario.toml".into(), text: text.into(), scenario }
}

pub fn files(files: &[(&str, &str)], choices: &[(&str, &str)]) -> System {
    let inputs = files.iter().map(|(name, text)| Input::new(name, text.as_bytes().to_vec()));
    of_inputs(inputs.collect(), choices)
}

pub fn run(system: &System, options: &Options) -> Report {
    check(system, options, &Gate::default(), &mut |_| {})
}
