//! What the page and its worker say to each other. A job goes as a JavaScript value, in which a
//! file stays a block of bytes, and a reply as JSON text. Everything arrives worded, and scenarios
//! as links, so that the page's download holds neither import nor search.

mod account;
mod folder;
mod report;
mod seeds;

use serde::{Deserialize, Serialize};

pub use account::*;
pub use folder::*;
pub use report::*;
pub use seeds::*;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Job {
    /// Answered with [`Reply`].
    Check(Request, Seat),
    /// Goes on with the check, once every worker has replied with [`Reply::Trials`].
    NextRound(Exchange),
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

/// A worker's place among those that share a check. Only the first reports to the user.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Seat {
    /// It counts from 0.
    pub index: u8,
    pub workers: u8,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Exchange {
    /// What each worker ran in the last round.
    pub trials: Vec<String>,
    /// The other workers are gone, so the first must finish by itself.
    pub is_alone: bool,
}

/// A request is answered by `Refused`, or by `Imported`. A search then goes on with any number of
/// `Working`, `Partial` and `Trials`, and ends with `Checked` or `Failed`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reply {
    Refused(Refusal),
    Imported(Account),
    Working(Progress),
    Partial(Box<Report>),
    /// The round is over, and the worker waits for [`Job::NextRound`]. Only a worker reads the text.
    Trials(String),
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
