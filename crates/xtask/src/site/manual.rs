//! The manual, which mdBook makes of `docs/`. Trunk's hook adds it to every build of the site.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use crate::shell::{self, Shell};
use crate::tools::MDBOOK;

/// So that plain `trunk serve` needs no mdBook, and Help's link still leads somewhere.
const WITHOUT_MDBOOK: &str =
    "<!doctype html><html lang=en><meta charset=utf-8><title>Manual</title>
<p>This build has no manual, because mdBook is not installed. Read the manual in the folder
<code>docs</code>, or run <code>cargo install mdbook</code> and start the server again.";

pub fn add_to_trunk_build(shell: &mut Shell) -> Result<()> {
    let site = shell::variable("TRUNK_STAGING_DIR").context("only Trunk runs this task")?;
    build(shell, &site.join("manual"))
}

fn build(shell: &mut Shell, output: &Path) -> Result<()> {
    if !MDBOOK.find(shell) {
        fs::create_dir_all(output)?;
        return Ok(fs::write(output.join("index.html"), WITHOUT_MDBOOK)?);
    }
    let mut mdbook = shell.command("mdbook");
    mdbook.env("MDBOOK_LOG", "warn").args(["build", "static/manual", "--dest-dir"]);
    shell::run(mdbook.arg(output))?;
    // Some hosts leave out hidden files, and the service worker keeps all of a release or nothing.
    Ok(fs::remove_file(output.join(".nojekyll"))?)
}
