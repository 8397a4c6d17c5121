//! What is checked: configuration files, or a scenario. Either gives flows, and takes changes.

use highwater_import::{
    self as import, Choices, Diff, Environment, Error, Input, Place, Purpose, Warning,
};
use highwater_scenario::Scenario;
use highwater_scenario::catalogue::NOT_KEPT;
use highwater_search::FixSetting;

use crate::change::ProposedChange;
use crate::environment::{Edit, EnvironmentSummary, Patch};
use crate::flow::{Flow, Origin};
use crate::{Gate, scenario, wording};

pub enum System {
    Files(Files),
    /// `text` is the file that it was read from.
    Scenario {
        file: String,
        text: String,
        scenario: Box<Scenario>,
    },
}

#[derive(Default)]
pub struct Files {
    /// There is at least one. Those for development come last.
    pub environments: Vec<Environment>,
    /// The names of those that the gate leaves out.
    pub skipped: Vec<String>,
    /// They look like Kafka's, and could not be read.
    pub unread: Vec<Warning>,
}

/// Some changes, as the user makes them.
pub(crate) struct ChangedSystem<'a> {
    pub edits: Vec<Edit>,
    pub diffs: Vec<Diff>,
    pub steps: Vec<String>,
    /// The edits alone are not the whole change.
    pub needs_more: bool,
    /// The system that results. It reads all the files again, so it is made only on request.
    pub system: Box<dyn FnOnce() -> Result<System, String> + 'a>,
}

impl System {
    /// Files that the user has picked, which are all about one cluster.
    pub fn of_files(inputs: Vec<Input>, choices: Choices) -> Result<Self, Error> {
        let (name, at, is_development) = Default::default();
        let estate = import::import(&inputs, &choices)?;
        let only = Environment { name, at, is_development, inputs, choices, estate };
        Ok(Self::Files(Files { environments: vec![only], ..Files::default() }))
    }

    /// Files that were found in a folder, which may be about anything.
    pub fn of_repository(inputs: Vec<Input>, gate: &Gate) -> Result<Self, Error> {
        let import::Survey { environments, unread } = import::survey(inputs, &gate.choices)?;
        let names: Vec<&str> = environments.iter().map(|it| it.name.as_str()).collect();
        if let Some(name) = gate.environments.iter().find(|it| !names.contains(&it.as_str())) {
            let error = highwater_scenario::Error::unknown("environment", name, &names);
            return Err(Error { at: None, message: error.to_string() });
        }
        let (environments, skipped): (Vec<_>, Vec<_>) = environments
            .into_iter()
            .partition(|it| gate.environments.is_empty() || gate.environments.contains(&it.name));
        Ok(Self::Files(Files {
            environments,
            skipped: skipped.into_iter().map(|it| it.name).collect(),
            unread,
        }))
    }

    pub fn files(&self) -> Option<&Files> {
        match self {
            Self::Files(files) => Some(files),
            Self::Scenario { .. } => None,
        }
    }

    /// A scenario has none.
    pub fn environments(&self) -> &[Environment] {
        self.files().map_or(&[], |it| &it.environments)
    }

    /// Whether the file of this name is in no environment, and is not listed as unread either.
    pub fn leaves_out(&self, name: &str) -> bool {
        let inputs = self.environments().iter().flat_map(|it| &it.inputs).map(|it| &it.name);
        let unread = self.files().into_iter().flat_map(|it| &it.unread).map(|it| &it.at.file);
        inputs.chain(unread).all(|it| it != name)
    }

    /// In the order that a flow's `environment` counts in.
    pub(crate) fn environment_summaries(&self) -> Vec<EnvironmentSummary> {
        match self {
            Self::Files(files) => files.environments.iter().map(EnvironmentSummary::from).collect(),
            Self::Scenario { scenario, .. } => {
                let (name, at, is_development) = Default::default();
                let (kafka, brokers) = (scenario.kafka, scenario.cluster.brokers.into());
                vec![EnvironmentSummary { name, at, is_development, kafka, brokers }]
            }
        }
    }

    /// What its flows leave out or add, which their searches cannot know.
    pub(crate) fn notes(&self) -> Vec<String> {
        match self {
            Self::Files(Files { environments, .. }) => {
                let notes = |it: &Environment| {
                    let place = (environments.len() > 1).then(|| format!("In {}: ", it.name));
                    let place = place.unwrap_or_default();
                    it.estate.renumbering().into_iter().map(move |note| format!("{place}{note}"))
                };
                environments.iter().flat_map(notes).collect()
            }
            Self::Scenario { scenario, .. } => scenario::notes(scenario),
        }
    }

    pub(crate) fn flows(&self) -> Vec<Flow> {
        match self {
            Self::Files(files) => {
                let flows = |(index, it): (usize, &Environment)| {
                    let flows = it.estate.flows().into_iter();
                    mark_pipelines(
                        flows.map(|it| Flow { environment: index, ..it.into() }).collect(),
                    )
                };
                files.environments.iter().enumerate().flat_map(flows).collect()
            }
            Self::Scenario { scenario, file, .. } => {
                let mut flows = scenario::flows(scenario);
                for flow in &mut flows {
                    flow.caveats
                        .extend(flow.scenario.iter().flat_map(|it| import::caveats_of(it, file)));
                }
                mark_pipelines(flows)
            }
        }
    }

    /// What a setting of the flow's fix means for the whole system.
    pub(crate) fn changes(&self, flow: &Flow, setting: &FixSetting) -> Vec<ProposedChange> {
        match (self, &flow.origin) {
            (Self::Scenario { scenario, .. }, Origin::Scenario(alike)) => {
                scenario::changes(scenario, alike, setting)
                    .into_iter()
                    .map(ProposedChange::InScenario)
                    .collect()
            }
            (_, Origin::Files(origin)) => {
                let FixSetting { owner, name, key, value, .. } = setting;
                let change = origin.change(*owner, name.as_deref().unwrap_or_default(), key, value);
                change.into_iter().map(|it| ProposedChange::InFiles(flow.environment, it)).collect()
            }
            _ => Vec::new(),
        }
    }

    pub(crate) fn place(&self, change: &ProposedChange) -> Option<Place> {
        let ProposedChange::InFiles(environment, change) = change else { return None };
        self.environments()[*environment].estate.place(change)
    }

    pub(crate) fn changed(
        &self,
        changes: &[ProposedChange],
        purpose: Purpose,
    ) -> ChangedSystem<'_> {
        let (mut in_files, mut in_scenario) = (Vec::new(), Vec::new());
        for change in changes.iter().cloned() {
            match change {
                ProposedChange::InFiles(environment, change) => {
                    in_files.push((environment, change))
                }
                ProposedChange::InScenario(change) => in_scenario.push(change),
            }
        }
        match self {
            Self::Files(Files { environments, .. }) => {
                let patch = Patch::new(environments, &in_files, purpose);
                let (edits, needs_more) = (patch.edits(), patch.needs_more);
                let (diffs, mut steps) = patch.diffs();
                steps.extend(patch.steps.iter().cloned());
                let system = move || {
                    let environments = patch.apply(environments).map_err(|it| it.to_string())?;
                    Ok(Self::Files(Files { environments, ..Files::default() }))
                };
                ChangedSystem { edits, diffs, steps, needs_more, system: Box::new(system) }
            }
            Self::Scenario { file, text, scenario } => {
                let after = scenario.changed(&in_scenario).map(|changed| changed.rewrite(text));
                let edit = |after: &String| Edit {
                    file: file.clone(),
                    before: text.clone().into(),
                    after: after.clone().into(),
                };
                // A changed line may also hold a value that was not kept, which may be a secret.
                let (edits, steps) = match scenario.to_toml().contains(NOT_KEPT) {
                    true => (Vec::new(), in_scenario.iter().map(wording::by_hand).collect()),
                    false => (after.iter().map(edit).collect(), Vec::new()),
                };
                let system = move || {
                    let parse = |text: String| {
                        let scenario = Box::new(Scenario::parse(&text)?);
                        Ok(Self::Scenario { file: file.clone(), text, scenario })
                    };
                    after.and_then(parse).map_err(|it| it.to_string())
                };
                let diffs = edits.iter().map(Edit::diff).collect();
                ChangedSystem {
                    needs_more: edits.is_empty(),
                    edits,
                    diffs,
                    steps,
                    system: Box::new(system),
                }
            }
        }
    }
}

/// With no pipeline at all, a gate on exactly once must not pass for want of anything to try.
fn mark_pipelines(mut flows: Vec<Flow>) -> Vec<Flow> {
    if flows.iter().any(|it| it.is_pipeline() == Some(true)) {
        flows.iter_mut().for_each(|it| it.is_beside_pipeline = it.is_pipeline() == Some(false));
    }
    flows
}
