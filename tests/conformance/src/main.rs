//! `cargo xtask conformance`: records scenarios on real Kafka, and compares the model with them.

use std::fs;
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use highwater_conformance::case::{self, Case};
use highwater_conformance::compare::{Ranges, verdict};
use highwater_conformance::harness::{self, Harness, Options};
use highwater_conformance::{definitions, described, draw, explain, home, known, table, times};

const USAGE: &str = "\
Usage: cargo xtask conformance [COMMAND] [SCENARIO...]

  [--runs N] [--jobs N] [--add]   Play on real Kafka, record, and compare; needs Maven and a JDK,
                                  and Python, Node.js or Go for another client library
  compare                         Compare the model with the recordings, a line a scenario
  explain                         Show real and simulated runs side by side
  table                           Rewrite the results in docs/fidelity.md and docs/recordings.md
  draw FOLDER FIRST COUNT         Write the scenarios of COUNT seeds into scenarios/FOLDER
  times                           Measure how long real nodes take over their work
  definitions                     Record the jars' own definitions of their settings
  describe                        Run the commands of docs/clusters.md on real clusters, and
                                  save what they print in described/

A SCENARIO is a name from docs/recordings.md, a folder such as `fresh`, or any scenario file.
The default is all that are recorded.
--runs is 2 and --jobs, the clusters at a time, is 1; --add keeps the earlier runs.";

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match run(&Vec::from_iter(arguments.iter().map(String::as_str))) {
        Ok(agrees) => ExitCode::from(u8::from(!agrees)),
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::from(2)
        }
    }
}

/// False if the model differs in a way that is not known.
fn run(arguments: &[&str]) -> Result<bool> {
    match arguments {
        ["help" | "--help" | "-h"] => println!("{USAGE}"),
        ["compare", names @ ..] => return compare(Case::named(names)?),
        ["explain", names @ ..] => {
            for (case, comparison) in case::compare_all(Case::named(names)?)? {
                println!("{}\n", explain::explain(&case, &comparison));
            }
        }
        ["table"] => {
            for page in table::pages(&case::compare_all(Case::named(&[])?)?)? {
                fs::write(page.file, page.fresh)?;
            }
        }
        ["draw", folder, first, count] => {
            let number = |word: &str| word.parse::<u32>().context("draw needs two whole numbers");
            let (first, directory) = (u64::from(number(first)?), home("scenarios").join(folder));
            fs::create_dir_all(&directory)?;
            for seed in first..first + u64::from(number(count)?) {
                fs::write(directory.join(format!("{seed}.toml")), draw::draw(seed))?;
            }
        }
        ["describe"] => described::record()?,
        ["times"] => times::measure()?,
        ["definitions"] => {
            for version in harness::VERSIONS {
                definitions::save(version, &Harness::build(version)?.definitions()?)?;
            }
        }
        _ => {
            let (options, names) = parse_options(arguments)?;
            let cases = Case::named(&names)?;
            harness::record(&cases, &options)?;
            return compare(cases);
        }
    }
    Ok(true)
}

fn parse_options<'a>(arguments: &[&'a str]) -> Result<(Options, Vec<&'a str>)> {
    let (mut options, mut names) = (Options { runs: 2, jobs: 1, add: false }, Vec::new());
    let mut arguments = arguments.iter().copied();
    while let Some(argument) = arguments.next() {
        let mut number = || {
            let number = arguments.next().and_then(|word| word.parse().ok());
            let number = number.filter(|number| (1..=50).contains(number));
            number.with_context(|| format!("{argument} needs a number from 1 to 50"))
        };
        match argument {
            "--runs" => options.runs = number()?,
            "--jobs" => options.jobs = number()?,
            "--add" => options.add = true,
            _ if argument.starts_with('-') => bail!("there is no option {argument}\n\n{USAGE}"),
            _ => names.push(argument),
        }
    }
    Ok((options, names))
}

fn compare(cases: Vec<Case>) -> Result<bool> {
    let results = case::compare_all(cases)?;
    for (case, it) in &results {
        let real = table::harms(&case.plan, &Ranges::of(&it.real));
        let simulated = table::harms(&case.plan, &it.ranges);
        println!("{:31} {} (real: {real}; simulated: {simulated})", case.name, verdict(it));
    }
    for totals in [table::summary(&results), table::by_library(&results)?] {
        if !totals.is_empty() {
            print!("\n{}", totals.replace("**", ""));
        }
    }
    Ok(!results.iter().any(|(case, it)| known::is_surprise(case, it)))
}
