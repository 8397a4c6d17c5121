//! What the Check page and its worker say to each other, as JSON text. Everything arrives worded,
//! and scenarios as links, so that the page's download holds neither import nor search.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Request {
    pub files: Vec<File>,
    /// Assumptions by name, with the values that the user chose.
    pub choices: Vec<(String, String)>,
    /// The most faults to try. With none, the files are only imported.
    pub faults: Option<u8>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct File {
    pub name: String,
    pub bytes: Vec<u8>,
}

/// A request is answered by `Refused`, or by `Imported`. A search then goes on with any number of
/// `Working` and `Found`, and ends with `Checked` or `Failed`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reply {
    Refused(String),
    /// With a verdict for each guarantee that is about to be searched, as yet empty.
    Imported(Account, Vec<Verdict>),
    Working(String),
    Found(Verdict),
    Checked {
        status: String,
        verdicts: Vec<Verdict>,
        notes: Vec<String>,
    },
    Failed(String),
}

/// What the import made of the files.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Account {
    pub link: String,
    pub values: Vec<Value>,
    pub assumptions: Vec<Assumption>,
    pub warnings: Vec<Warning>,
    pub scaling: Vec<String>,
    pub not_modelled: Vec<String>,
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

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Assumption {
    pub name: String,
    pub label: String,
    pub value: String,
    /// Empty if any text will do.
    pub options: Vec<String>,
    pub source: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Warning {
    /// Such as `producer.properties:6`.
    pub place: String,
    pub key: String,
    pub message: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Verdict {
    pub name: String,
    pub promise: String,
    pub outcome: Outcome,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Outcome {
    /// The search has not ended.
    Open,
    /// With a sentence on what was tried.
    NoneFound(String),
    NotApplicable(String),
    NotJudged(String),
    Broken(Box<Failure>),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Failure {
    /// Such as "1 fault".
    pub faults: String,
    pub sentence: String,
    pub steps: Vec<String>,
    pub link: String,
    pub fix: Option<Fix>,
    pub advice: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fix {
    pub summary: String,
    pub price: String,
    /// Compares the failure with and without it.
    pub link: String,
    /// The lines to write, each under its file's name.
    pub snippets: Vec<(String, String)>,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unknown_reply_or_a_missing_field_is_an_error() {
        let read = serde_json::from_str::<Reply>;
        assert!(read(r#"{"Checked":{"status":"","verdicts":[],"notes":[]}}"#).is_ok());
        assert!(read(r#"{"Checked":{"status":"","notes":[]}}"#).is_err());
        assert!(read(r#"{"Done":{}}"#).is_err());
    }
}
