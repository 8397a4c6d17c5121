//! What the page and its worker say to each other, as JSON text. Everything arrives worded,
//! and scenarios as links, so that the page's download holds neither import nor search.

mod report;
mod seeds;

use serde::{Deserialize, Serialize};

pub use report::*;
pub use seeds::*;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Job {
    /// Answered with [`Reply`].
    Check(Request),
    /// Answered with [`SeedsReply`].
    Seeds(SeedsRequest),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Request {
    pub files: Vec<File>,
    /// Assumptions by name, with the values that the user chose.
    pub choices: Vec<(String, String)>,
    /// The most faults to try. With none, the files are only imported.
    pub faults: Option<u8>,
    /// The seconds of downtime that a drill may have.
    pub max_outage: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct File {
    pub name: String,
    pub bytes: Vec<u8>,
}

/// A request is answered by `Refused`, or by `Imported`. A search then goes on with any number of
/// `Working` and `Partial`, and ends with `Checked` or `Failed`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reply {
    Refused(Refusal),
    Imported(Account),
    Working(String),
    Partial(Box<Report>),
    Checked(Box<Report>),
    Failed(String),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Refusal {
    pub message: String,
    /// The name of the choice to blame, if the files are read without it.
    pub choice: Option<String>,
}

/// What the import made of the files.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Account {
    /// Opens the settings in the playground, if they can be run.
    pub link: Option<String>,
    /// The text is a Highwater scenario, which leaves nothing to assume.
    pub is_scenario: bool,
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
    pub is_from_file: bool,
    /// If the value is in doubt, those that a check tries.
    pub tries: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Warning {
    /// Such as `producer.properties:6`.
    pub place: String,
    pub key: String,
    pub message: String,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unknown_reply_or_a_missing_field_is_an_error() {
        let read = serde_json::from_str::<Reply>;
        assert!(read(r#"{"Refused":{"message":"","choice":null}}"#).is_ok());
        assert!(read(r#"{"Refused":{"choice":null}}"#).is_err());
        assert!(read(r#"{"Done":{}}"#).is_err());
    }
}
