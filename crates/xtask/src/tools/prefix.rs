//! A prefix is the folder that one tool is installed in.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use crate::shell::{self, Shell, program_in};

pub fn conda_create(shell: &Shell, prefix: &Path, packages: &[String]) -> Result<()> {
    if shell.find("micromamba").is_none() {
        bail!("micromamba, which installs prebuilt tools from conda-forge, is not on PATH");
    }
    // An interrupted install leaves a directory that micromamba will not write to.
    if prefix.exists() {
        std::fs::remove_dir_all(prefix).with_context(|| prefix.display().to_string())?;
    }
    let mut create = shell.command("micromamba");
    create.args(["create", "--yes", "--quiet", "--override-channels", "--channel", "conda-forge"]);
    shell::run(create.arg("--prefix").arg(prefix).args(packages))
}

/// Puts an installation's programs on the path, if `program` is among them.
pub fn use_prefix(shell: &mut Shell, prefix: &Path, program: &str) -> bool {
    // The last two are conda's layouts on Windows.
    let places: [PathBuf; 3] = [prefix.join("bin"), prefix.join("Library/bin"), prefix.to_owned()];
    let found = places.into_iter().find(|place| program_in(place, program).is_some());
    found.map(|place| shell.prefer(place)).is_some()
}
