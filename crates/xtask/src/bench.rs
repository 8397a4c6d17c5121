//! The benchmarks behind `docs/performance.md`.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::shell::{self, Shell, announce, debug_program};
use crate::tools::rust::WASM_TARGET;
use crate::{browser_tests, dist, tools};

/// The commit that was released, against which speed is measured.
const RELEASE: &str = "19a8bfb635ef4f0bac3666377940823a618eee42";

pub fn everything(shell: &mut Shell) -> Result<()> {
    against_release(shell)?;
    native(shell)?;
    browser(shell, &[])?;
    startup(shell)
}

pub fn native(shell: &mut Shell) -> Result<()> {
    // Not needed natively, but one compiler for every task means one set of build products.
    tools::rust::with_wasm_target(shell)?;
    for program in ["speed", "memory", "repository"] {
        announce(&format!("Measuring {program} natively"));
        shell.run(
            "cargo",
            &["run", "--release", "--package", "highwater-bench", "--bin", program],
        )?;
    }
    Ok(())
}

/// Times the release's command and today's, on the same inputs.
pub fn against_release(shell: &mut Shell) -> Result<()> {
    tools::rust::with_wasm_target(shell)?;
    announce("Building the release's command, and today's");
    let release = unpack_release(shell)?;
    let mut cargo = shell.command("cargo");
    cargo.current_dir(&release).env("CARGO_TARGET_DIR", release.join("target"));
    shell::run(cargo.args(["build", "--release", "--locked", "--package", "highwater"]))?;
    let released = release.join(format!("target/release/highwater{EXE_SUFFIX}"));
    let current = dist::build_cli(shell)?;
    let mut compare = Command::new(debug_program(shell, "release")?);
    announce("Measuring against the release");
    shell::run(compare.current_dir(&shell.root).arg(released).arg(current))
}

pub fn browser(shell: &mut Shell, arguments: &[&str]) -> Result<()> {
    tools::rust::with_wasm_target(shell)?;
    announce("Building the standard workload natively, and as the page's wasm is built");
    let build = ["build", "--package", "highwater-bench", "--bin", "once"];
    for flavour in [&["--release"][..], &["--profile", "wasm", "--target", WASM_TARGET]] {
        shell.run("cargo", &[&build, flavour].concat())?;
    }
    browser_tests::site(shell, &[&["--config", "bench.config.js"], arguments].concat())
}

/// Times `cargo xtask serve` from empty caches, at the release and at `HEAD`.
pub fn startup(shell: &mut Shell) -> Result<()> {
    // Taken now, so that the clones do not find the tools that this task installs for itself.
    let path = shell.path();
    let mut playwright = browser_tests::playwright(shell)?;
    announce("Timing `cargo xtask serve` from empty caches");
    playwright.env("HIGHWATER_RELEASE", RELEASE).env("HIGHWATER_PATH", path);
    shell::run(playwright.args(["--config", "serve/playwright.config.js", "--project", "startup"]))
}

fn unpack_release(shell: &Shell) -> Result<PathBuf> {
    let folder = shell.target().join("released");
    fs::create_dir_all(&folder)?;
    let archive = Path::new("source.tar");
    let mut git = shell.command("git");
    shell::run(git.args(["archive", RELEASE, "--output"]).arg(folder.join(archive)))
        .context("this clone lacks the release; run `git fetch --unshallow`")?;
    shell::run(shell.command("tar").current_dir(&folder).arg("-xf").arg(archive))?;
    Ok(folder)
}
