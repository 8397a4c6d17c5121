//! The `[expect]` table.

use crate::BrokerId;

/// One line of `[expect]`: a path into the report, and what must be found there.
#[derive(Clone, Debug, Eq)]
pub struct Expectation {
    /// Such as `["groups", "billing", "skipped"]`.
    pub path: Vec<String>,
    pub expected: Expected,
    /// Where the file says so, if it came from one.
    pub line: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Expected {
    Exactly(u64),
    Above(u64),
    Below(u64),
    /// Both ends included.
    Between(u64, u64),
    Brokers(Vec<BrokerId>),
    /// `"none"`: the report has null there.
    Nothing,
}

/// The line is not part of what is expected, so a saved scenario equals its original.
impl PartialEq for Expectation {
    fn eq(&self, other: &Self) -> bool {
        self.path == other.path && self.expected == other.expected
    }
}
