//! The check against real Kafka, which `tests/conformance` carries out, and its linters.

use std::process::Command;

use anyhow::{Result, ensure};

use crate::shell::{self, Shell, announce};
use crate::tools::{self, browser};

const HARNESS: &str = "tests/conformance/harness/pom.xml";
const CLIENTS: &str = "tests/conformance/clients";

pub fn run(shell: &mut Shell, arguments: &[&str]) -> Result<()> {
    // Not needed natively, but one compiler for every task means one set of build products.
    tools::rust::with_wasm_target(shell)?;
    let mut cargo = shell.command("cargo");
    cargo.args(["run", "--quiet", "--package", "highwater-conformance", "--"]).args(arguments);
    // Paths among the arguments are the caller's.
    cargo.current_dir(std::env::current_dir()?);
    // The runner takes this process's place, so that killing it, even with -9, ends the clusters.
    #[cfg(unix)]
    return Err(std::os::unix::process::CommandExt::exec(&mut cargo).into());
    #[cfg(not(unix))]
    std::process::exit(cargo.status()?.code().unwrap_or(1))
}

/// javac with every warning an error, and Checkstyle.
pub fn lint_java(shell: &mut Shell) -> Result<()> {
    if !is_installed(shell, "mvn", "Maven and JDK 17")? {
        return Ok(());
    }
    announce("Linting Java");
    shell.run("mvn", &["--quiet", "--batch-mode", "--file", HARNESS, "compile", "checkstyle:check"])
}

/// The programs that drive the other client libraries. Checking their types takes the libraries,
/// so `cargo xtask test` leaves this out.
pub fn lint_clients(shell: &mut Shell) -> Result<()> {
    announce("Linting the programs that drive real client libraries");
    lint_javascript(shell)?;
    if is_installed(shell, "python3", "Python 3.10")? {
        lint_python(shell)?;
    }
    if is_installed(shell, "go", "Go 1.26")? {
        let go = format!("{CLIENTS}/go");
        let unformatted = shell.read("gofmt", &["-d", &go]);
        ensure!(unformatted.as_deref() == Some(""), "run `gofmt -w {go}`");
        shell.run("go", &["vet", "-C", &go, "."])?;
    }
    Ok(())
}

fn lint_javascript(shell: &mut Shell) -> Result<()> {
    let folder = format!("{CLIENTS}/javascript");
    browser::packages(shell)?;
    let install = ["install", "--no-package-lock", "--no-audit", "--no-fund", "--ignore-scripts"];
    shell::run(shell.command("npm").args(install).current_dir(shell.root.join(&folder)))?;
    let rules = ["--max-warnings", "0", "--config", "tests/browser/eslint.config.js", &folder];
    shell::run(browser::package_command(shell, "eslint").args(rules))?;
    shell::run(browser::package_command(shell, "tsc").args(["--project", &folder]))
}

fn lint_python(shell: &Shell) -> Result<()> {
    let environment = shell.cache.join("python-linters");
    let python = environment.join(if cfg!(windows) { "Scripts/python" } else { "bin/python" });
    shell::run(shell.command("python3").args(["-m", "venv"]).arg(&environment))?;
    for line in [
        "pip install --quiet --disable-pip-version-check -r requirements.txt -r linters.txt",
        "ruff format --check --no-cache",
        "ruff check --no-cache",
        "mypy --cache-dir /dev/null .",
    ] {
        let mut module = Command::new(&python);
        module.current_dir(shell.root.join(CLIENTS).join("python"));
        shell::run(module.arg("-m").args(line.split(' ')))?;
    }
    Ok(())
}

/// A contributor may do without a language's linters; CI may not.
fn is_installed(shell: &Shell, program: &str, needs: &str) -> Result<bool> {
    if shell.find(program).is_some() {
        return Ok(true);
    }
    ensure!(shell::variable("CI").is_none(), "install {needs} or later");
    eprintln!("warning: leaving out the linters that need `{program}`, which is not installed");
    Ok(false)
}
