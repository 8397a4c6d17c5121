//! One file of a repository, and what it is about.

use super::contents::ClusterPiece;
use crate::stage::Stage;
use crate::{Input, Place};

/// What kind of file it is, which limits the clusters that it can be meant for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// An application's own source or settings, which go wherever it runs.
    Application,
    /// A Compose file, or a script that reaches a broker on the same machine.
    Local,
    /// Kubernetes' resources, a chart's values or Terraform.
    Deployed,
    Other,
}

/// How much a file says. Each is more than the one before.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Relevance {
    /// It goes only where a file that names it does.
    Named,
    /// It may give a value or a function to other files.
    Support,
    /// It shows a cluster, a topic or a client, or changes a setting of one.
    Telling,
}

pub struct File {
    pub input: Input,
    /// From inside the folder that is checked.
    pub path: String,
    pub kind: Kind,
    pub relevance: Relevance,
    pub stage: Option<Stage>,
    pub pieces: Vec<ClusterPiece>,
    /// Where it sets up brokers without naming their cluster, as `server.properties` does.
    pub nodes: Option<Place>,
    /// It starts a program, or gives one its own Kafka settings.
    pub is_entry: bool,
    /// The files that it names, by their places in the list.
    pub needs: Vec<usize>,
}
