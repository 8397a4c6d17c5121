//! Builds the site with Trunk, then packages it for hosting.

pub mod earlier;
pub mod files;
pub mod manual;
mod release;
mod single_file;

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

use self::files::Files;
use crate::profile::Build;
use crate::shell::{self, Shell, announce, debug_program};
use crate::tools;

pub fn trunk(shell: &Shell, task: &str, build: Build, output: &Path) -> Command {
    let mut trunk = shell.command("trunk");
    trunk.args([task, "--skip-version-check", "--dist"]).arg(output);
    // Trunk rejects the conventional NO_COLOR=1.
    if shell::variable("NO_COLOR").is_some() {
        trunk.env("NO_COLOR", "true");
    }
    if build == Build::Optimised {
        trunk.arg("--release");
    }
    trunk
}

/// The opening scenario as HTML, drawn natively by the page's own components.
fn still_picture(shell: &Shell) -> Result<String> {
    announce("Drawing the picture that shows while the wasm loads");
    let program = debug_program(shell, "highwater-still")?;
    shell.read(&program.to_string_lossy(), &[]).context("highwater-still failed")
}

/// Replaces `output` with the site as it is to be hosted.
pub fn build(shell: &mut Shell, build: Build, output: &Path) -> Result<()> {
    tools::for_wasm(shell, build)?;
    tools::MDBOOK.ensure(shell)?;
    announce("Building the site");
    let unpackaged = shell.target().join("trunk");
    shell::run(&mut trunk(shell, "build", build, &unpackaged))?;
    let mut files = Files::read(&unpackaged)?;
    release::tidy_index(&mut files)?;
    release::paint_still(&mut files, &still_picture(shell)?)?;
    release::join_styles(&mut files)?;
    let single_file = single_file::page(&files)?;
    let mut files = release::stamp(files)?;
    files.insert("highwater.html", single_file);
    files.write(output)
}
