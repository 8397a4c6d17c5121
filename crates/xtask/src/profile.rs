//! The choice between a build that is quick to make and one that is quick to run.

use std::env::consts::EXE_SUFFIX;
use std::path::PathBuf;

use anyhow::Result;

use crate::shell::Shell;

#[derive(Clone, Copy, PartialEq)]
pub enum Build {
    Debug,
    Optimised,
}

impl Build {
    /// Separates `--debug` and `--release` from the arguments that are meant for another program.
    pub fn take_from<'a>(arguments: &[&'a str], default: Self) -> (Self, Vec<&'a str>) {
        let named = |argument: &&str| match *argument {
            "--debug" => Some(Self::Debug),
            "--release" => Some(Self::Optimised),
            _ => None,
        };
        let others = arguments.iter().copied().filter(|argument| named(argument).is_none());
        (arguments.iter().find_map(named).unwrap_or(default), others.collect())
    }
}

/// Builds one of the workspace's programs unoptimised, and gives its path.
pub fn debug_program(shell: &Shell, name: &str) -> Result<PathBuf> {
    // Asking for examples selects the features that the tests have, so that their crates are reused.
    shell.run("cargo", &["build", "--workspace", "--examples", "--bin", name])?;
    Ok(shell.target().join(format!("debug/{name}{EXE_SUFFIX}")))
}
