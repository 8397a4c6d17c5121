//! The result of an edit.

use highwater_scenario::Scenario;

pub struct Edited {
    pub scenario: Scenario,
    /// What else had to change, in sentences.
    pub remarks: Vec<String>,
}
