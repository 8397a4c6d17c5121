//! What the page and its worker say to each other. A job goes as a JavaScript value, in which a
//! file stays a block of bytes, and a reply as JSON text. Everything arrives worded, and scenarios
//! as links, so that the page's download holds neither import nor search.

mod folder;
mod report;
mod seeds;

use serde::{Deserialize, Serialize};

pub use folder::*;
pub use report::*;
pub use seeds::*;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Job {
    /// Answered with [`Reply`].
    Check(Request),
    /// Answered with [`SeedsReply`].
    Seeds(SeedsRequest),
    /// A folder's gate. Answered with a [`Scope`], or with why the gate is refused.
    Scope(Option<File>),
    /// Answered with the paths that neither git nor the gate leaves out, or with the same refusal.
    Select(Listing),
    /// Answered with whether each file may bear on Kafka.
    Sift { folder: String, files: Vec<File> },
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Request {
    pub files: Vec<File>,
    /// With any of these, all that is given is taken for a repository.
    pub folders: Vec<Folder>,
    /// Assumptions by name, with the values that the user chose.
    pub choices: Vec<(String, String)>,
    /// Otherwise the files are only imported.
    pub searches: bool,
    /// The most faults to try, if not the gate's.
    pub faults: Option<u8>,
    /// The seconds of downtime that a drill may have, if not the gate's.
    pub max_outage: Option<u32>,
    /// Records a second, as typed. If all else is as in the worker's last search, it does not search.
    pub rate: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct File {
    pub name: String,
    #[serde(with = "serde_bytes")]
    pub bytes: Vec<u8>,
}

/// A request is answered by `Refused`, or by `Imported`. A search then goes on with any number of
/// `Working` and `Partial`, and ends with `Checked` or `Failed`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reply {
    Refused(Refusal),
    Imported(Account),
    Working(Progress),
    Partial(Box<Report>),
    Checked(Box<Report>),
    Failed(String),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Progress {
    pub status: String,
    /// How many flows are judged, and of how many.
    pub done: Option<(usize, usize)>,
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
