//! What a check found, worded and laid out as the page shows it.

use serde::{Deserialize, Serialize};

use crate::{Assumption, Warning};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Report {
    /// Unset until the check has ended.
    pub headline: Option<Headline>,
    /// What was read, such as "2 files" and "15 topics".
    pub facts: Vec<String>,
    /// The table's.
    pub columns: Vec<Guarantee>,
    /// There is at least one. Those for development come last.
    pub environments: Vec<Environment>,
    /// All that were searched for, with their worst verdicts.
    pub guarantees: Vec<Guarantee>,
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
    pub asides: Vec<Aside>,
    /// Of a repository: whether it would pass as a gate.
    pub ending: Option<String>,
    pub rate: Rate,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Environment {
    /// If there are several: its name, and a line about its cluster.
    pub title: Option<(String, String)>,
    pub rows: Vec<Row>,
    /// With their worst verdicts here. They are the columns of `drill_rows`.
    pub drills: Vec<Guarantee>,
    pub drill_rows: Vec<Row>,
}

/// The records a second at which the findings' sizes are given.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rate {
    pub value: Option<u64>,
    /// Why what was typed is not used.
    pub refusal: Option<String>,
}

/// Something that needs attention and is no finding, such as the files that could not be read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Aside {
    pub id: String,
    /// What leads to it from under the headline.
    pub fact: Option<String>,
    pub title: String,
    pub items: Vec<Warning>,
    pub settle: Option<Settle>,
}

/// Lines for `highwater.toml`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Settle {
    /// The sentence that introduces them.
    pub lead: String,
    pub lines: String,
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
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Row {
    /// Unset for topics that no application uses.
    pub application: Option<String>,
    pub library: String,
    pub topics: Vec<String>,
    /// One for each guarantee, unset until it is known.
    pub verdicts: Vec<Option<Verdict>>,
    /// The headings of broken guarantees that have no column, each with the id of its finding.
    pub also_broken: Vec<(String, String)>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Verdict {
    pub outcome: Outcome,
    /// It does not hold, and the gate lets that pass.
    pub is_accepted: bool,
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
    /// It fails a repository's gate. In other files, it is about records that are lost or skipped.
    pub is_urgent: bool,
    /// A repository's gate requires none of its guarantees.
    pub is_optional: bool,
    /// Why the gate lets it pass.
    pub waiver: Option<String>,
    /// The names of the guarantees that it is about.
    pub guarantees: Vec<String>,
    pub title: String,
    /// Such as `application.yml:4`.
    pub places: Vec<String>,
    pub sentence: String,
    /// Each fault in a sentence.
    pub faults: Vec<String>,
    /// Its harm is a number of records, which grows with the rate.
    pub counts_records: bool,
    /// That harm at the user's rate, as a sentence.
    pub size: Option<String>,
    pub remarks: Vec<String>,
    /// Opens the counterexample at its end, when the harm is done.
    pub link: Option<String>,
    pub fix: Option<Fix>,
    pub advice: Option<String>,
    pub questions: Vec<Assumption>,
    pub settle: Option<Settle>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fix {
    pub summary: String,
    pub price: String,
    /// Compares the failure with and without it.
    pub link: String,
    pub change: FixPatch,
    /// What the second check found, once it has run.
    pub proof: Option<Proof>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Proof {
    pub outcome: Outcome,
    pub sentence: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FixPatch {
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
    pub change: FixPatch,
    /// What the second check made of them.
    pub summary: String,
}
