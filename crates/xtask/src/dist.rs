//! What a release consists of: the site, and an archive of the CLI.

use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::profile::Build;
use crate::shell::{self, Shell, announce};
use crate::site;

pub fn site(shell: &mut Shell) -> Result<()> {
    let dist = shell.root.join("dist");
    site::build(shell, Build::Optimised, &dist)?;
    announce(&format!("The site is in {}", dist.display()));
    Ok(())
}

/// Writes the CLI's archive and gives its path.
pub fn cli(shell: &Shell) -> Result<PathBuf> {
    announce("Building the CLI");
    archive(shell, build_cli(shell)?, &shell.target().join("archive"))
}

/// Packs `binary` into an archive in the folder `archives`, and gives its path.
pub fn archive(shell: &Shell, binary: PathBuf, archives: &Path) -> Result<PathBuf> {
    let name = format!("highwater-{}-{ARCH}-{OS}", env!("CARGO_PKG_VERSION"));
    let contents = archives.join(&name);
    fs::create_dir_all(&contents)?;
    for file in [binary, shell.root.join("LICENSE"), shell.root.join("README.md")] {
        let copy = contents.join(file.file_name().unwrap_or_default());
        fs::copy(&file, copy).with_context(|| file.display().to_string())?;
    }
    let archive = format!("{name}.tar.gz");
    shell::run(shell.command("tar").current_dir(archives).args(["-czf", &archive, &name]))?;
    fs::remove_dir_all(contents)?;
    let archive = archives.join(archive);
    announce(&format!("The CLI is in {}", archive.display()));
    Ok(archive)
}

/// Builds the `highwater` binary as it is published, and gives its path.
pub fn build_cli(shell: &Shell) -> Result<PathBuf> {
    shell.run("cargo", &["build", "--release", "--package", "highwater"])?;
    Ok(shell.target().join(format!("release/highwater{EXE_SUFFIX}")))
}
