//! The `[lesson]` and `[challenge]` tables, as written. The `lesson` crate gives them meaning.

use crate::scenario::Expectation;
use crate::{Event, Span};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lesson {
    pub question: String,
    pub guess: Option<Guess>,
    /// A common claim that the run refutes.
    pub myth: Option<String>,
    /// A caveat about the set-up.
    pub note: Option<String>,
    pub takeaway: String,
    /// The settings and fields to offer, beside those that the fix changes.
    pub controls: Vec<String>,
    pub view: Vec<View>,
    /// A language tag, such as `de`.
    pub language: Option<String>,
    /// What to write in place of each English word that a placeholder can give.
    pub words: Vec<(String, String)>,
    /// Of the scenario as it stands.
    pub narration: Narration,
    /// A lesson that only explains has none.
    pub fix: Option<Fix>,
}

/// Answers to the question, for the reader to choose from before the run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Guess {
    pub options: Vec<String>,
    /// The right one's place in `options`, from 0. A file counts from 1.
    pub answer: usize,
}

/// A way to draw the picture, so that it shows what a lesson is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum View {
    Keys,
    Disk,
    Commits,
    Ages,
    Plain,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Narration {
    pub steps: Vec<Step>,
    /// The name of a recording of this same scenario on real Kafka.
    pub recording: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    /// Something that happens in the run, such as `elected`.
    pub when: String,
    /// How long after that the step is told, so that the picture shows its effect.
    pub wait: Span,
    /// Text with placeholders, such as `{lost}`.
    pub say: String,
    /// What to highlight, such as `broker:2`. With none, it is what the cue is about.
    pub show: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    pub changes: Vec<ScenarioChange>,
    pub narration: Narration,
    pub expect: Vec<Expectation>,
}

/// One field or Kafka setting given another value, as in `"producer:checkout".acks = "all"`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ScenarioChange {
    /// `scenario`, `cluster`, `topic:NAME`, `producer:NAME`, `consumer:NAME` or `event:N`.
    pub owner: String,
    /// One of the owner's fields, or else a setting in its `config`.
    pub key: String,
    /// A list is joined with commas, and an assignment is as in a file. [`Self::UNSET`] removes
    /// the key.
    pub value: String,
}

impl ScenarioChange {
    pub const UNSET: &str = "default";

    /// It changes how a roll or a reassignment is done, and not the system.
    pub fn is_to_event(&self) -> bool {
        self.owner.starts_with("event:")
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Challenge {
    pub goal: String,
    pub hint: String,
    /// Shown once it is solved.
    pub takeaway: String,
    /// The most moves that a solution may use.
    pub moves: u16,
    /// The `do` of the faults that may be added.
    pub faults: Vec<String>,
    /// The Kafka settings that may be changed.
    pub settings: Vec<String>,
    /// What the report must show at the end.
    pub win: Vec<Expectation>,
    pub solution: Solution,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solution {
    pub changes: Vec<ScenarioChange>,
    pub events: Vec<Event>,
}
