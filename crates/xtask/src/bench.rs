//! The benchmarks behind `docs/performance.md`.

use anyhow::Result;

use crate::shell::{Shell, announce};
use crate::tools::rust::WASM_TARGET;
use crate::{checks, tools};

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

pub fn browser(shell: &mut Shell, arguments: &[&str]) -> Result<()> {
    tools::rust::with_wasm_target(shell)?;
    announce("Building the standard workload natively, and as the page's wasm is built");
    let build = ["build", "--package", "highwater-bench", "--bin", "once"];
    for flavour in [&["--release"][..], &["--profile", "wasm", "--target", WASM_TARGET]] {
        shell.run("cargo", &[&build, flavour].concat())?;
    }
    checks::browser_tests(shell, &[&["--config", "bench.config.js"], arguments].concat())
}
