//! A scenario file together with its recording.

use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result, anyhow, ensure};
use highwater_scenario::{Action, Outage, Plan, Scenario};
use serde_json::Value;

use crate::compare::Comparison;
use crate::outcome::Outcome;
use crate::recording::{Recording, Run, read_json};
use crate::{facts, home, scratch, script};

pub struct Case {
    pub name: String,
    pub file: PathBuf,
    pub scenario: Scenario,
    pub plan: Rc<Plan>,
}

/// Where a scenario comes from, which decides what its agreement is worth.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Set {
    /// Drawn after the model was frozen.
    Fresh,
    /// Drawn, and used to mend the model.
    Tuning,
    Written,
    Counterexamples,
    /// Written for a library other than Java's, and kept out of the other sets' figures.
    Libraries,
}

impl Set {
    pub const ALL: [Self; 5] =
        [Self::Fresh, Self::Tuning, Self::Written, Self::Counterexamples, Self::Libraries];

    /// Each of its scenarios must agree with the model, or be a known difference.
    pub fn is_written(self) -> bool {
        matches!(self, Self::Written | Self::Libraries)
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Fresh => "Fresh",
            Self::Tuning => "Drawn for tuning",
            Self::Written => "Written",
            Self::Counterexamples => "Counterexamples",
            Self::Libraries => "Other libraries",
        }
    }
}

impl Case {
    /// Each is a path, a name such as `healthy` or `fresh/1001` in `scenarios/`, a folder there, or
    /// a name such as `core/healthy` in `tests/scenarios/`. With none: all that belong in the tests.
    pub fn named(names: &[&str]) -> Result<Vec<Self>> {
        let mut files = Vec::new();
        for name in names {
            let folder = home("scenarios").join(name);
            files.extend(if folder.is_dir() { entries(&folder)? } else { vec![file_of(name)] });
        }
        if names.is_empty() {
            files.extend(entries(&home("scenarios"))?.into_iter().filter(|it| it.is_file()));
            for suite in entries(&home("recordings"))?.iter().filter(|it| it.is_dir()) {
                let name = |file: &PathBuf| format!("{}/{}", stem(suite), stem(file));
                files.extend(entries(suite)?.iter().map(|file| file_of(&name(file))));
            }
        }
        ensure!(!files.is_empty(), "there is no scenario in {}", names.join(", "));
        let mut cases = files.iter().map(|file| Self::read(file)).collect::<Result<Vec<_>>>()?;
        cases.sort_by(|one, other| one.name.cmp(&other.name));
        let clash = cases.windows(2).find(|pair| pair[0].name == pair[1].name);
        let clash = clash.map(|pair| pair[0].name.as_str()).unwrap_or_default();
        ensure!(clash.is_empty(), "two scenarios are called {clash}; play them one at a time");
        Ok(cases)
    }

    fn read(file: &Path) -> Result<Self> {
        let read = || {
            let scenario = Scenario::from_bytes(&fs::read(file)?)?;
            let (plan, file) = (Rc::new(scenario.plan()?), file.canonicalize()?);
            let name = kept_name(&file).unwrap_or_else(|| stem(&file));
            anyhow::Ok(Self { name, file, scenario, plan })
        };
        read().with_context(|| file.display().to_string())
    }

    pub fn set(&self) -> Set {
        match self.name.split('/').next() {
            Some("fresh") => Set::Fresh,
            Some("tuning") => Set::Tuning,
            Some("counterexamples") => Set::Counterexamples,
            Some("libraries") => Set::Libraries,
            _ => Set::Written,
        }
    }

    pub fn script(&self) -> Result<Value> {
        script::script(&self.scenario, &self.plan)
    }

    pub fn cuts_power(&self) -> bool {
        self.scenario.events.iter().any(|event| event.action == Action::Down(Outage::PowerOff))
    }

    pub fn fills_a_disk(&self) -> bool {
        self.scenario.events.iter().any(|event| event.action == Action::FillDisk)
    }

    pub fn recording_file(&self) -> PathBuf {
        let parent = if kept_name(&self.file).is_some() { home("") } else { scratch() };
        parent.join(format!("recordings/{}.json", self.name))
    }

    pub fn recording(&self) -> Result<Recording> {
        let remedy = || format!("record it with `cargo xtask conformance {}`", self.file.display());
        let recording: Recording = read_json(&self.recording_file())
            .map_err(|error| anyhow!("{error:#}; {}", remedy()))?;
        let is_current = recording.script == self.script()? && !recording.runs.is_empty();
        ensure!(is_current, "{} has changed since it was recorded; {}", self.name, remedy());
        Ok(recording)
    }

    /// Each recorded run, as the audit judges it.
    pub fn real_outcomes(&self) -> Result<Vec<Outcome>> {
        let judge = |(number, run): (usize, &Run)| {
            let place = || format!("{}, run {number}", self.recording_file().display());
            let history = facts::history(&self.plan, &run.timeline).with_context(place)?;
            Ok(Outcome::judge(&self.plan, history))
        };
        (1..).zip(&self.recording()?.runs).map(judge).collect()
    }
}

fn file_of(name: &str) -> PathBuf {
    if name.contains('.') {
        return name.into();
    }
    let [own, shared] = ["scenarios", "../scenarios"].map(|it| home(&format!("{it}/{name}.toml")));
    if shared.exists() { shared } else { own }
}

/// The name of a scenario whose recording belongs in the repository.
fn kept_name(file: &Path) -> Option<String> {
    let names = [stem(file), format!("{}/{}", stem(file.parent()?), stem(file))];
    let is_it = |name: &String| file_of(name).canonicalize().is_ok_and(|it| it == file);
    names.into_iter().find(is_it)
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into()
}

fn entries(directory: &Path) -> Result<Vec<PathBuf>> {
    fs::read_dir(directory)?.map(|entry| Ok(entry?.path())).collect()
}

pub fn compare_all(cases: Vec<Case>) -> Result<Vec<(Case, Comparison)>> {
    let compare = |case: Case| {
        let real = case.real_outcomes()?;
        let comparison = Comparison::new(&case.plan, real);
        Ok((case, comparison))
    };
    cases.into_iter().map(compare).collect()
}
