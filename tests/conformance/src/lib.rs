//! Checks the model against real Apache Kafka, record by record.
//!
//! A scenario becomes a script, which the Java harness plays into a recording. The recording's
//! timelines become facts, the audit judges them as it does the model's, and the outcomes are
//! compared. Only [`harness`] needs Java,
//! or the other client libraries.

pub mod case;
pub mod compare;
pub mod definitions;
pub mod described;
pub mod draw;
mod errors;
pub mod explain;
mod facts;
pub mod figures;
pub mod harness;
pub mod known;
mod libraries;
mod names;
pub mod outcome;
pub mod pair;
pub mod recording;
mod script;
pub mod table;
pub mod times;

use std::path::{Path, PathBuf};

/// A path under `tests/conformance`.
pub fn home(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The top of the checkout.
fn root() -> PathBuf {
    home("").ancestors().nth(2).map(Path::to_owned).unwrap_or_default()
}

/// Where jars, logs and the recordings of other scenarios go.
pub fn scratch() -> PathBuf {
    std::env::var_os("CARGO_TARGET_DIR")
        .map_or(root().join("target"), PathBuf::from)
        .join("conformance")
}
