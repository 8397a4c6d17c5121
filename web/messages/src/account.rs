//! What the import made of the files, worded as the page shows it.

use serde::{Deserialize, Serialize};

/// What the import made of the files.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Account {
    /// The text is a Highwater scenario, which leaves nothing to assume.
    pub is_scenario: bool,
    /// One for each environment.
    pub settings: Vec<Settings>,
    pub assumptions: Vec<Assumption>,
    pub warnings: Vec<Warning>,
    pub not_modelled: Vec<String>,
    /// The bounds that a folder's gate sets, or else the usual ones.
    pub faults: u8,
    pub max_outage: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Settings {
    /// Empty outside a repository.
    pub environment: String,
    /// Opens them in the playground, if they can be run.
    pub link: Option<String>,
    pub values: Vec<Value>,
    pub scaling: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Value {
    pub owner: String,
    pub key: String,
    pub value: String,
    pub source: String,
    pub is_from_file: bool,
    pub is_notable: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Assumption {
    pub name: String,
    pub label: String,
    pub value: String,
    /// Empty if any text will do.
    pub options: Vec<String>,
    pub source: String,
    pub is_from_file: bool,
    /// If the value is in doubt, those that a check tries.
    pub tries: Vec<String>,
    /// What to type, where there is nothing to try.
    pub hint: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Warning {
    /// Such as `producer.properties:6`.
    pub place: String,
    pub key: String,
    pub message: String,
}
