//! A file to import, and what a survey of its repository has decided of it.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Debug, Formatter};
use std::sync::{Arc, OnceLock};

use crate::Place;
use crate::facts::{Facts, Program, Project};

/// A file, or pasted text.
#[derive(Clone, Debug)]
pub struct Input {
    /// As messages name it.
    pub name: String,
    /// Files in one folder are one application's, unless they say otherwise.
    pub path: String,
    pub bytes: Vec<u8>,
    pub role: FileRole,
}

impl Input {
    pub fn new(name: &str, bytes: Vec<u8>) -> Self {
        Self { name: name.into(), path: name.into(), bytes, role: FileRole::default() }
    }
}

/// A file's part in an environment. Only a survey gives it one.
#[derive(Clone, Debug, Default)]
pub struct FileRole {
    pub(crate) reading: Reading,
    pub(crate) project: Option<Project>,
    /// The folder in which its code may find the functions that it calls.
    pub(crate) module: String,
    /// Where it is part of a library, the applications that have its clients.
    pub(crate) hosts: Vec<Project>,
    /// The project that each of its containers runs.
    pub(crate) runs: BTreeMap<String, Project>,
    /// Which of its clusters, and parts of clusters, are other environments', by their order.
    pub(crate) elsewhere: BTreeSet<usize>,
    pub(crate) missed: Option<MissedSetting>,
    pub(crate) cache: FactsCache,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Reading {
    #[default]
    Whole,
    /// Source that does not name Kafka makes no client, but may give one a topic.
    Uses,
    /// It is only there for other files to name.
    Context,
    /// It cannot be read, and casts doubt on what it seems to be about.
    Unread(Place, UnreadScope),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct UnreadScope {
    pub cluster: bool,
    pub topics: Vec<String>,
    /// The applications of the file and of its containers.
    pub clients: bool,
}

impl FileRole {
    /// The program that the file is, or that one of its processes is.
    pub(crate) fn program(&self, path: &str, process: Option<&str>) -> Program {
        let project = match process.and_then(|it| it.split('/').next()) {
            Some(name) => self.runs.get(name),
            None => self.project.as_ref(),
        };
        Program { path: path.into(), process: process.map(String::from), project: project.cloned() }
    }
}

/// What is in doubt because of a part of a file. The rest of the file still counts.
#[derive(Clone, Debug)]
pub struct MissedSetting {
    pub at: Place,
    pub message: &'static str,
    pub cluster: bool,
    pub topics: Vec<String>,
    pub projects: BTreeSet<Project>,
}

/// The facts of a file that was read without a look at any other, and a digest of what was read.
/// Its copies in all environments share them, so that only a file that is edited is read again.
#[derive(Clone, Default)]
pub struct FactsCache(pub Arc<OnceLock<(u64, Facts)>>);

impl Debug for FactsCache {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str("FactsCache")
    }
}
