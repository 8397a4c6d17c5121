//! What a check found, worded and laid out as the page shows it.

use serde::{Deserialize, Serialize};

use crate::Assumption;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Report {
    /// Unset until the check has ended.
    pub headline: Option<Headline>,
    /// What was read, such as "2 files" and "15 topics".
    pub facts: Vec<String>,
    /// The table's columns.
    pub guarantees: Vec<Guarantee>,
    pub rows: Vec<Row>,
    /// The same for the drills.
    pub drills: Vec<Guarantee>,
    pub drill_rows: Vec<Row>,
    /// What the user can answer to have the zones' drills judged.
    pub zone_questions: Vec<Assumption>,
    /// What "none found" means.
    pub bounds: String,
    /// The worst first.
    pub findings: Vec<Finding>,
    pub remedy: Option<Remedy>,
    /// Unset if the system has no producer of its own.
    pub queues: Option<Section>,
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Section {
    pub title: String,
    pub lines: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Headline {
    pub lead: String,
    pub rest: String,
    /// What the lead amounts to.
    pub outcome: Outcome,
}

/// From the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Outcome {
    NotApplicable,
    NoneFound,
    NotJudged,
    Broken,
}

impl Outcome {
    pub fn label(self) -> &'static str {
        match self {
            Self::NotApplicable => "not applicable",
            Self::NoneFound => "none found",
            Self::NotJudged => "not judged",
            Self::Broken => "broken",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Guarantee {
    pub name: String,
    pub heading: String,
    pub promise: String,
    /// Over all the rows. Unset while the search could still find worse.
    pub worst: Option<Verdict>,
    /// Of a drill, once every row has its verdict.
    pub worst_run: Option<Run>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Run {
    /// Such as "down 11 s".
    pub downtime: String,
    pub sentence: String,
    pub link: String,
}

/// An application on one topic or, in a long table, on all those that have the same verdicts.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Row {
    /// Unset for topics that no application uses.
    pub application: Option<String>,
    pub library: String,
    pub topics: Vec<String>,
    /// One for each guarantee, unset until it is known.
    pub verdicts: Vec<Option<Verdict>>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Verdict {
    pub outcome: Outcome,
    pub grounds: Grounds,
    /// Of a drill.
    pub downtime: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Grounds {
    /// The id of the finding that explains the verdict.
    Finding(String),
    /// What was tried, or why nothing needed to be.
    Sentence(String),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finding {
    /// It stays the same as the report grows.
    pub id: String,
    pub outcome: Outcome,
    /// It is about records that are lost or skipped.
    pub is_grave: bool,
    /// The names of the guarantees that it is about.
    pub guarantees: Vec<String>,
    pub title: String,
    /// Such as `application.yml:4`.
    pub places: Vec<String>,
    pub sentence: String,
    /// Each fault in a sentence.
    pub faults: Vec<String>,
    pub remarks: Vec<String>,
    /// Opens the counterexample at its end, when the harm is done.
    pub link: Option<String>,
    pub fix: Option<Fix>,
    pub advice: Option<String>,
    pub questions: Vec<Assumption>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fix {
    pub summary: String,
    pub price: String,
    /// Compares the failure with and without it.
    pub link: String,
    pub change: Change,
    /// What the second check found, once it has run.
    pub proof: Option<Proof>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Proof {
    pub outcome: Outcome,
    pub sentence: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Change {
    pub diffs: Vec<Diff>,
    /// What no edit of the files can do.
    pub steps: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Diff {
    pub file: String,
    /// In the unified format.
    pub text: String,
}

/// All the findings' changes together.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Remedy {
    pub change: Change,
    /// What the second check made of them.
    pub summary: String,
}
