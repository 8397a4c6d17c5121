//! `cargo xtask`: the project's chores. Each task installs the tools that it lacks, then runs.

mod bench;
mod browser_tests;
mod checks;
mod conformance;
mod dist;
mod install;
mod profile;
mod serve;
mod shell;
mod site;
mod tools;
mod workflows;

use std::process::ExitCode;

use anyhow::{Result, bail};

use crate::shell::Shell;

const USAGE: &str = "\
Usage: cargo xtask TASK

  serve [--release] [ARGS]        Open the playground and rebuild it on change; ARGS go to Trunk
  test                            Run every test, and every lint but `lint clients`
  test rust [ARGS]                Run the Rust tests; ARGS go to `cargo test`
  test browser [--debug] [ARGS]   Run the browser tests; ARGS go to Playwright
  test serve                      Try plain `trunk serve`, offline, and `cargo xtask serve`
  test install                    Install the CLI outside the checkout and try it
  lint [rust|web|java|ci|clients] Run the linters, or one group of them
  dist [site|cli]                 Write the site to dist/ and the CLI archive to target/archive/
  keep-releases URL [DIR]         Add the releases that URL serves to the site in dist/, or in DIR
  conformance [SCENARIO...]       Play scenarios on real Kafka and compare; see `conformance help`
  bench [PART]                    Measure speed and size; PART is release, native, browser or startup
  env                             Print the PATH that lets a shell run plain `trunk serve`

--debug builds the wasm lightly optimised, which is quick, and is what `serve` does by default.
--release builds it as it is published, which takes minutes.
Missing tools are installed in $HIGHWATER_TOOLS, by default highwater/ in your cache directory.";

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    match run(&arguments) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: &[&str]) -> Result<()> {
    let shell = &mut Shell::new()?;
    match arguments {
        ["serve", rest @ ..] => serve::serve(shell, rest),
        ["env"] => tools::print_path(shell),
        ["test"] => checks::everything(shell),
        ["test", "rust", rest @ ..] => checks::rust_tests(shell, rest),
        ["test", "browser", rest @ ..] => browser_tests::site(shell, rest),
        ["test", "serve"] => browser_tests::servers(shell),
        ["test", "install"] => install::check(shell),
        ["lint"] => checks::lint(shell).and_then(|()| conformance::lint_clients(shell)),
        ["lint", "rust"] => checks::lint_rust(shell),
        ["lint", "web"] => checks::lint_web(shell),
        ["lint", "ci"] => checks::lint_ci(shell),
        ["lint", "java"] => conformance::lint_java(shell),
        ["lint", "clients"] => conformance::lint_clients(shell),
        ["conformance", rest @ ..] => conformance::run(shell, rest),
        ["bench"] => bench::everything(shell),
        ["bench", "release"] => bench::against_release(shell),
        ["bench", "startup"] => bench::startup(shell),
        ["bench", "native"] => bench::native(shell),
        ["bench", "browser", rest @ ..] => bench::browser(shell, rest),
        ["dist"] => dist::site(shell).and_then(|()| dist::cli(shell)).map(drop),
        ["dist", "site"] => dist::site(shell),
        ["dist", "cli"] => dist::cli(shell).map(drop),
        ["keep-releases", url] => site::earlier::keep(shell, url, &shell.root.join("dist")),
        ["keep-releases", url, directory] => site::earlier::keep(shell, url, directory.as_ref()),
        ["trunk-hook"] => site::manual::add_to_trunk_build(shell),
        [] | ["help" | "--help" | "-h"] => {
            println!("{USAGE}");
            Ok(())
        }
        _ => bail!("there is no task `{}`\n\n{USAGE}", arguments.join(" ")),
    }
}
