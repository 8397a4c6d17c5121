//! What is checked: configuration files, or a scenario. Either gives flows, and takes changes.

use highwater_import::{self as import, Choices, Diff, Error, Estate, Input, Place};
use highwater_scenario::catalogue::NOT_KEPT;
use highwater_scenario::{Release, Scenario};
use highwater_search::FixSetting;

use crate::flow::{Flow, Origin};
use crate::{scenario, wording};

pub enum System {
    Files {
        inputs: Vec<Input>,
        choices: Choices,
        estate: Box<Estate>,
    },
    /// `text` is the file that it was read from.
    Scenario {
        file: String,
        text: String,
        scenario: Box<Scenario>,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Change {
    InFiles(import::Change),
    InScenario(scenario::Change),
}

/// Some changes, as the user makes them, and the system that results.
pub(crate) struct Changed {
    pub diffs: Vec<Diff>,
    pub steps: Vec<String>,
    pub system: Result<System, String>,
}

impl Change {
    pub fn has_same_target(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::InFiles(a), Self::InFiles(b)) => a.has_same_target(b),
            (Self::InScenario(a), Self::InScenario(b)) => (&a.owner, &a.key) == (&b.owner, &b.key),
            _ => false,
        }
    }
}

impl System {
    pub fn of_files(inputs: Vec<Input>, choices: Choices) -> Result<Self, Error> {
        let estate = Box::new(import::import(&inputs, &choices)?);
        Ok(Self::Files { inputs, choices, estate })
    }

    pub fn estate(&self) -> Option<&Estate> {
        match self {
            Self::Files { estate, .. } => Some(estate),
            Self::Scenario { .. } => None,
        }
    }

    pub(crate) fn kafka(&self) -> Release {
        match self {
            Self::Files { estate, .. } => estate.kafka(),
            Self::Scenario { scenario, .. } => scenario.kafka,
        }
    }

    /// What its flows leave out or add, which their searches cannot know.
    pub(crate) fn notes(&self) -> Vec<String> {
        match self {
            Self::Files { estate, .. } => estate.renumbering(),
            Self::Scenario { scenario, .. } => scenario::notes(scenario),
        }
    }

    pub(crate) fn flows(&self) -> Vec<Flow> {
        let mut flows: Vec<Flow> = match self {
            Self::Files { estate, .. } => estate.flows().into_iter().map(Flow::from).collect(),
            Self::Scenario { scenario, file, .. } => {
                let mut flows = scenario::flows(scenario);
                for flow in &mut flows {
                    flow.caveats
                        .extend(flow.scenario.iter().flat_map(|it| import::caveats_of(it, file)));
                }
                flows
            }
        };
        // With no pipeline at all, a gate on exactly once must not pass for want of anything to try.
        if flows.iter().any(|it| it.is_pipeline() == Some(true)) {
            flows.iter_mut().for_each(|it| it.is_beside_pipeline = it.is_pipeline() == Some(false));
        }
        flows
    }

    /// What a setting of the flow's fix means for the whole system.
    pub(crate) fn changes(&self, flow: &Flow, setting: &FixSetting) -> Vec<Change> {
        match (self, &flow.origin) {
            (Self::Scenario { scenario, .. }, Origin::Scenario(alike)) => {
                scenario::changes(scenario, alike, setting)
                    .into_iter()
                    .map(Change::InScenario)
                    .collect()
            }
            (_, Origin::Files(flow)) => {
                let FixSetting { owner, name, key, value, .. } = setting;
                let change = flow.change(*owner, name.as_deref().unwrap_or_default(), key, value);
                change.into_iter().map(Change::InFiles).collect()
            }
            _ => Vec::new(),
        }
    }

    pub(crate) fn place(&self, change: &Change) -> Option<Place> {
        let Change::InFiles(change) = change else { return None };
        self.estate()?.place(change)
    }

    pub(crate) fn changed(&self, changes: &[Change]) -> Changed {
        let (mut in_files, mut in_scenario) = (Vec::new(), Vec::new());
        for change in changes.iter().cloned() {
            match change {
                Change::InFiles(change) => in_files.push(change),
                Change::InScenario(change) => in_scenario.push(change),
            }
        }
        match self {
            Self::Files { inputs, choices, estate } => {
                let patch = estate.patch(inputs, choices, &in_files);
                let system =
                    Self::of_files(patch.inputs, patch.choices).map_err(|it| it.to_string());
                Changed { diffs: patch.diffs, steps: patch.steps, system }
            }
            Self::Scenario { file, text, scenario } => {
                let after = scenario.changed(&in_scenario).map(|changed| changed.rewrite(text));
                // A changed line may also hold a value that was not kept, which may be a secret.
                let (diffs, steps) = if scenario.to_toml().contains(NOT_KEPT) {
                    (Vec::new(), in_scenario.iter().map(wording::by_hand).collect())
                } else {
                    (after.iter().map(|it| Diff::between(file, text, it)).collect(), Vec::new())
                };
                let system = after.and_then(|text| {
                    let scenario = Box::new(Scenario::parse(&text)?);
                    Ok(Self::Scenario { file: file.clone(), text, scenario })
                });
                Changed { diffs, steps, system: system.map_err(|it| it.to_string()) }
            }
        }
    }
}
