//! The linters and the test suites.

use anyhow::Result;

use crate::shell::{self, Shell, announce};
use crate::tools::rust::WASM_TARGET;
use crate::tools::{self, Tool, browser};
use crate::{browser_tests, install, workflows};

/// The packages that browsers run. Linting them for wasm covers the crates that they use.
const WASM_PACKAGES: [&str; 2] = ["highwater-web", "highwater-worker"];
const FUZZ: &str = "tests/fuzz/Cargo.toml";

pub fn everything(shell: &mut Shell) -> Result<()> {
    lint(shell)?;
    // Link-time optimisation leaves all cores but one idle, so the Rust tests run beside it.
    let installer = shell.clone();
    let (tested, installed) = std::thread::scope(|scope| {
        let installing = scope.spawn(|| install::check(&installer));
        (rust_tests(shell, &[]), installing.join().expect("installing does not panic"))
    });
    tested.and(installed)?;
    browser_tests::site(shell, &[])?;
    browser_tests::servers(shell)?;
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
    let all = ["--workspace", "--locked", "--no-fail-fast"];
    let arguments = if arguments.is_empty() { &all } else { arguments };
    shell::run(shell.command("cargo").arg("test").args(arguments))
}
