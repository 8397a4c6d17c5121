//! A Rust toolchain with the wasm target: the user's own through rustup, or else conda-forge's.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::prefix::{conda_create, use_prefix};
use crate::shell::{self, Shell, announce};

pub const WASM_TARGET: &str = "wasm32-unknown-unknown";

/// A release for which conda-forge has both the compiler and the wasm target.
const CONDA_RUST: &str = "1.96.0";

pub fn with_wasm_target(shell: &mut Shell) -> Result<()> {
    ensure_part(shell, "the wasm target", has_wasm_target, &["target", "add", WASM_TARGET])
}

pub fn with_linters(shell: &mut Shell) -> Result<()> {
    with_wasm_target(shell)?;
    ensure_part(
        shell,
        "Clippy and rustfmt",
        has_linters,
        &["component", "add", "clippy", "rustfmt"],
    )
}

fn ensure_part(
    shell: &mut Shell,
    part: &str,
    is_present: fn(&Shell) -> bool,
    rustup_arguments: &[&str],
) -> Result<()> {
    // A toolchain in the cache means that rustup has failed before: do not wait for it again.
    let prefix = shell.cache.join(format!("rust-{CONDA_RUST}"));
    if is_present(shell) || use_prefix(shell, &prefix, "rustc") && is_present(shell) {
        return Ok(());
    }
    announce(&format!("Adding {part} with rustup"));
    let added = shell::run(shell.command("rustup").args(rustup_arguments));
    if added.is_ok() && is_present(shell) {
        return Ok(());
    }
    announce(&format!("rustup could not. Installing Rust {CONDA_RUST} in {}", prefix.display()));
    let packages = [format!("rust={CONDA_RUST}"), format!("rust-std-{WASM_TARGET}={CONDA_RUST}")];
    conda_create(shell, &prefix, &packages).with_context(|| {
        format!("could not get {part}; run `rustup {}`", rustup_arguments.join(" "))
    })?;
    use_prefix(shell, &prefix, "rustc");
    ensure!(is_present(shell), "the toolchain in {} lacks {part}", prefix.display());
    Ok(())
}

fn has_wasm_target(shell: &Shell) -> bool {
    let libraries = shell.read("rustc", &["--print", "target-libdir", "--target", WASM_TARGET]);
    libraries.is_some_and(|directory| Path::new(&directory).is_dir())
}

fn has_linters(shell: &Shell) -> bool {
    ["cargo-clippy", "rustfmt"].iter().all(|tool| shell.read(tool, &["--version"]).is_some())
}
