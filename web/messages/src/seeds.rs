//! Running the playground's scenario on several seeds.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SeedsRequest {
    /// As TOML. The first run has its seed.
    pub scenario: String,
    pub runs: u64,
}

/// Any number of `Working` come before one of the others.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SeedsReply {
    /// This many runs are over.
    Working(u64),
    Done(Ranges),
    Failed(String),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ranges {
    pub headline: String,
    pub detail: String,
    pub is_harmed: bool,
    /// For each seed, the sentences to show while its run is open.
    pub harms: Vec<(u64, Vec<String>)>,
    /// Their seeds, unless no run was worse than another.
    pub best_and_worst: Option<(u64, u64)>,
}
