//! A change that a fix proposes, in the files or in a scenario.

use highwater_import::SettingChange;

use crate::scenario;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum ProposedChange {
    /// With its environment's place.
    InFiles(usize, SettingChange),
    InScenario(scenario::ScenarioChange),
}

impl ProposedChange {
    pub fn has_same_target(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::InFiles(here, a), Self::InFiles(there, b)) => {
                here == there && a.has_same_target(b)
            }
            (Self::InScenario(a), Self::InScenario(b)) => (&a.owner, &a.key) == (&b.owner, &b.key),
            _ => false,
        }
    }
}
