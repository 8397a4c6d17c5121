//! The Playwright suites in `tests/browser`.

use std::env::consts::EXE_SUFFIX;
use std::process::Command;

use anyhow::Result;

use crate::profile::Build;
use crate::shell::{self, Shell, announce, debug_program};
use crate::site;
use crate::tools;
use crate::tools::browser::{self, CHROMIUM, FIREFOX};

/// Tests the site as it is hosted.
pub fn site(shell: &mut Shell, arguments: &[&str]) -> Result<()> {
    let (build, arguments) = Build::take_from(arguments, Build::Optimised);
    let site = shell.target().join("site");
    site::build(shell, build, &site)?;
    announce("Building the CLI, which the tests compare with the page");
    let cli = debug_program(shell, "highwater")?;
    let mut playwright = playwright(shell)?;
    // The benchmarks run in Chromium only.
    if !arguments.contains(&"bench.config.js") {
        playwright.env(FIREFOX.variable, FIREFOX.ensure(shell)?.unwrap_or_default());
    }
    announce("Running the browser tests");
    playwright.env("HIGHWATER_SITE", site).env("HIGHWATER_CLI", cli);
    shell::run(playwright.args(arguments))
}

/// Tests plain `trunk serve` and `cargo xtask serve`.
pub fn servers(shell: &mut Shell) -> Result<()> {
    tools::for_working_offline(shell)?;
    let mut playwright = playwright(shell)?;
    announce("Testing the development servers");
    shell::run(playwright.args(["--config", "serve/playwright.config.js", "--project", "servers"]))
}

/// `playwright test`, with Chromium installed.
pub fn playwright(shell: &mut Shell) -> Result<Command> {
    browser::packages(shell)?;
    let chromium = CHROMIUM.ensure(shell)?;
    let mut playwright = browser::package_command(shell, "playwright");
    playwright.current_dir(shell.root.join(browser::TESTS)).arg("test");
    playwright.env("HIGHWATER_XTASK", shell.target().join(format!("debug/xtask{EXE_SUFFIX}")));
    // Empty asks for Playwright's own build, where unset would have the tests search `PATH`.
    playwright.env(CHROMIUM.variable, chromium.unwrap_or_default());
    Ok(playwright)
}
