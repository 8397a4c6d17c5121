//! Checks that the CLI works away from the checkout, installed either way that users get it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::dist;
use crate::shell::{self, Shell, announce, program_in};
use crate::site::files::Files;

/// Loses records, and says so in its `[expect]`.
const SCENARIO: &str = "tests/scenarios/core/cut-off-leader-acks-1.toml";
/// Eight simulated days, which only an optimised build runs in a test's time.
const OUTAGE: &str = "tests/bench/workloads/eight-day-outage.toml";
/// A repository with several services, some of which can lose records.
const REPOSITORY: &str = "tests/config-samples/shop";

pub fn check(shell: &Shell) -> Result<()> {
    let scratch = std::env::temp_dir().join(format!("highwater-install-{}", std::process::id()));
    fs::create_dir(&scratch).with_context(|| scratch.display().to_string())?;
    let outcome = check_in(shell, &scratch);
    fs::remove_dir_all(&scratch)?;
    outcome
}

fn check_in(shell: &Shell, scratch: &Path) -> Result<()> {
    fs::copy(shell.root.join(SCENARIO), scratch.join("scenario.toml"))?;
    fs::copy(shell.root.join(OUTAGE), scratch.join("outage.toml"))?;
    Files::read(&shell.root.join(REPOSITORY))?.write(&scratch.join("shop"))?;

    announce("Trying the CLI from `cargo install --git`");
    let mut install = shell.command("cargo");
    install.current_dir(scratch).args(["install", "highwater", "--locked", "--git"]);
    install.arg(snapshot(shell, &scratch.join("repository"))?).arg("--root").arg(scratch);
    // Cargo takes crates from Git for unchanged, so a kept folder would test an earlier build of them.
    shell::run(install.arg("--target-dir").arg(scratch.join("target")))?;
    let installed = exercise(&scratch.join("bin"), scratch)?;

    // `dist` packs a build of the same code and profile, so a second one would only take time.
    announce("Trying the CLI from its archive");
    let archive = dist::archive(shell, installed, &scratch.join("archive"))?;
    let mut unpack = shell.command("tar");
    shell::run(unpack.current_dir(scratch).arg("--strip-components=1").arg("-xzf").arg(archive))?;
    exercise(scratch, scratch).map(drop)
}

/// Commits the working tree to a new repository and gives its URL. The checkout's own history may
/// be shallow, or lack the change under test.
fn snapshot(shell: &Shell, repository: &Path) -> Result<String> {
    let commit = ["-c", "user.name=xtask", "-c", "user.email=", "commit", "--no-gpg-sign", "-qm."];
    shell::run(shell.command("git").args(["init", "--quiet", "--bare"]).arg(repository))?;
    for arguments in [&["add", "--all"], commit.as_slice()] {
        let mut git = shell.command("git");
        shell::run(git.arg("--git-dir").arg(repository).arg("--work-tree=.").args(arguments))?;
    }
    let path = repository.to_string_lossy().replace('\\', "/");
    Ok(format!("file:///{}", path.trim_start_matches('/')))
}

/// Tries the program in the folder `programs`, and gives its path.
fn exercise(programs: &Path, scratch: &Path) -> Result<PathBuf> {
    let program = program_in(programs, "highwater").context("highwater was not installed")?;
    // `run` meets the scenario's expectations, and `check` finds a guarantee broken.
    for (task, file, exit_code, field) in [
        ("run", "scenario.toml", 0, "\"digest\""),
        ("run", "outage.toml", 0, "\"retention\""),
        ("check", "scenario.toml", 1, "\"no_loss\""),
        ("check", "shop", 1, "\"billing\""),
    ] {
        let mut command = Command::new(&program);
        let output = command.current_dir(scratch).args([task, file, "--json"]).output()?;
        ensure!(
            output.status.code() == Some(exit_code)
                && String::from_utf8_lossy(&output.stdout).contains(field),
            "`highwater {task} {file}` should print {field} and exit with {exit_code}, but gave {output:?}"
        );
    }
    Ok(program)
}
