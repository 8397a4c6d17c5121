//! The linters and the test suites.

use std::env::consts::EXE_SUFFIX;

use anyhow::Result;

use crate::shell::{self, Shell, announce};
use crate::site::{self, Build};
use crate::tools::browser::{CHROMIUM, FIREFOX};
use crate::tools::rust::WASM_TARGET;
use crate::tools::{self, Tool, browser};
use crate::{dist, install, workflows};

/// The packages that browsers run. Linting them for wasm covers the crates that they use.
const WASM_PACKAGES: [&str; 2] = ["highwater-web", "highwater-worker"];
const FUZZ: &str = "tests/fuzz/Cargo.toml";

pub fn everything(shell: &mut Shell) -> Result<()> {
    lint(shell)?;
    rust_tests(shell, &[])?;
    browser_tests(shell, &[])?;
    install::check(shell)?;
    announce("Every check passed");
    Ok(())
}

pub fn lint(shell: &mut Shell) -> Result<()> {
    lint_rust(shell)?;
    lint_web(shell)?;
    crate::conformance::lint_java(shell)?;
    lint_ci(shell)
}

pub fn lint_rust(shell: &mut Shell) -> Result<()> {
    tools::rust::with_linters(shell)?;
    announce("Linting Rust");
    shell.run("cargo", &["fmt", "--all", "--check"])?;
    shell.run("cargo", &["fmt", "--check", "--manifest-path", FUZZ])?;
    let mut wasm = vec!["--target", WASM_TARGET];
    wasm.extend(WASM_PACKAGES.iter().flat_map(|package| ["--package", package]));
    // Without its default feature, the fuzzers' library needs no C++ compiler.
    let fuzz = ["--manifest-path", FUZZ, "--no-default-features"];
    for scope in [&["--workspace"], wasm.as_slice(), &fuzz] {
        let mut clippy = shell.command("cargo");
        clippy.env("CARGO_TARGET_DIR", shell.target());
        clippy.args(["clippy", "--locked", "--all-targets"]).args(scope);
        shell::run(clippy.args(["--", "--deny", "warnings"]))?;
    }
    Ok(())
}

pub fn lint_web(shell: &mut Shell) -> Result<()> {
    browser::packages(shell)?;
    announce("Linting JavaScript and CSS");
    for line in [
        "eslint --max-warnings 0 --config tests/browser/eslint.config.js static tests/browser",
        "tsc --project static/tsconfig.json",
        "tsc --project static/tsconfig.worker.json",
        "stylelint --config tests/browser/stylelint.config.js static/**/*.css",
    ] {
        let mut words = line.split(' ');
        let program = words.next().unwrap_or_default();
        shell::run(browser::package_command(shell, program).args(words))?;
    }
    Ok(())
}

pub fn lint_ci(shell: &mut Shell) -> Result<()> {
    announce("Linting the CI scripts");
    if is_available(shell, &tools::SHELLCHECK)? {
        shell.run(
            "shellcheck",
            &[".ci/run", "integrations/action.sh", "integrations/highwater.sh"],
        )?;
    }
    if is_available(shell, &tools::ACTIONLINT)? {
        workflows::lint(shell)?;
    }
    Ok(())
}

/// For linters that Cargo cannot build. CI must have them; a contributor may do without.
fn is_available(shell: &mut Shell, tool: &Tool) -> Result<bool> {
    match tool.ensure(shell) {
        Err(error) if shell::variable("CI").is_none() => {
            eprintln!("warning: leaving a linter out: {error:#}");
            Ok(false)
        }
        outcome => outcome.map(|()| true),
    }
}

pub fn rust_tests(shell: &mut Shell, arguments: &[&str]) -> Result<()> {
    // Not needed natively, but one compiler for every task means one set of build products.
    tools::rust::with_wasm_target(shell)?;
    announce("Running the Rust tests");
    let arguments = if arguments.is_empty() { &["--workspace", "--locked"] } else { arguments };
    shell::run(shell.command("cargo").arg("test").args(arguments))
}

pub fn browser_tests(shell: &mut Shell, arguments: &[&str]) -> Result<()> {
    let (build, arguments) = Build::take_from(arguments);
    browser::packages(shell)?;
    let mut browsers = vec![(CHROMIUM.variable, CHROMIUM.ensure(shell)?)];
    // The benchmarks run in Chromium only.
    if !arguments.contains(&"bench.config.js") {
        browsers.push((FIREFOX.variable, FIREFOX.ensure(shell)?));
    }
    tools::MDBOOK.ensure(shell)?;
    let site = shell.target().join("site");
    site::build(shell, build, &site)?;
    announce("Building the CLI, which the tests compare with the page");
    let cli = dist::build_cli(shell, Build::Debug)?;
    announce("Running the browser tests");
    let mut playwright = browser::package_command(shell, "playwright");
    playwright.current_dir(shell.root.join(browser::TESTS)).arg("test").args(arguments);
    playwright.env("HIGHWATER_SITE", site).env("HIGHWATER_CLI", cli);
    playwright.env("HIGHWATER_XTASK", shell.target().join(format!("debug/xtask{EXE_SUFFIX}")));
    for (variable, path) in browsers {
        // Empty asks for Playwright's own build, where unset would have the tests search `PATH`.
        playwright.env(variable, path.unwrap_or_default());
    }
    shell::run(&mut playwright)
}
