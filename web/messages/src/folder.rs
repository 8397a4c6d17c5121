//! Taking in a folder. The page lists it, and reads only what the worker selects. It then keeps
//! only what the worker finds to be about Kafka.

use serde::{Deserialize, Serialize};

pub const GATE_FILE: &str = "highwater.toml";
pub const IGNORE_FILE: &str = ".gitignore";
/// Git's list of the files that it tracks. In a worktree or a submodule, `.git` is a file that only
/// says where that list is.
pub const INDEX_FILES: [&str; 2] = [".git/index", ".git"];

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct File {
    pub name: String,
    #[serde(with = "serde_bytes")]
    pub bytes: Vec<u8>,
}

/// What a folder's gate says to read. Here and below, paths start at the top of the folder.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Scope {
    /// Folders or files. The empty path is the whole folder.
    pub roots: Vec<String>,
    pub baseline: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Listing {
    pub root: String,
    /// The files below it that may say something of Kafka. The path of a folder that could not be
    /// listed ends with `/`.
    pub paths: Vec<String>,
    /// Each [`IGNORE_FILE`] above or below it.
    pub ignores: Vec<File>,
    /// The first of [`INDEX_FILES`] that the folder has.
    pub index: Option<File>,
    pub gate: Option<File>,
}

/// What is kept of a folder.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Folder {
    pub name: String,
    /// Those that may bear on Kafka.
    pub files: Vec<File>,
    pub gate: Option<File>,
    pub baseline: Option<File>,
    /// The paths that the browser would not read.
    pub unreadable: Vec<String>,
    /// How many files were read to find these.
    pub looked_at: usize,
}
