//! A finished check, as each format takes it.

use std::path::PathBuf;

use highwater_check::{Gate, GateResult, Report, System};

use crate::link::LOCAL_PLAYGROUND;

pub struct Checked<'a> {
    /// The folders or files that were named.
    pub paths: &'a [PathBuf],
    /// One of them is a folder.
    pub is_repository: bool,
    pub system: &'a System,
    pub gate: &'a Gate,
    pub report: &'a Report,
    /// After `--fix`, that of the second check.
    pub ending: &'a GateResult,
}

impl Checked<'_> {
    /// Where the playground is served.
    pub fn base(&self) -> &str {
        self.gate.base.as_deref().unwrap_or(LOCAL_PLAYGROUND)
    }
}
