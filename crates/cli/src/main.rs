//! The `highwater` command. Each subcommand has a file; this one dispatches and sets the exit code.

mod check;
mod exit;
mod import;
mod input;
mod link;
mod output;
mod run;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::exit::{BadInput, Status};

/// A search allocates for each message, and with the system's allocator takes a tenth longer.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// What happens to my Kafka records, with these settings and these failures?
#[derive(Parser)]
#[command(
    version,
    after_help = "Exit code 0: fine. 1: an expectation, a lesson or a required guarantee is broken. \
                  2: bad input. 3: a required guarantee could not be judged."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print one JSON object instead of text
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Simulate a scenario, and report what happened and why; check its lesson or challenge
    Run(run::Args),
    /// Print a link that opens a scenario in the playground
    Link(link::Args),
    /// Turn Kafka configuration files into a scenario
    Import(import::Args),
    /// Check a repository, files or a scenario: the fewest faults that break each guarantee, and the fix
    Check(Box<check::Args>),
}

fn main() -> ExitCode {
    let Cli { command, json } = Cli::parse();
    let result = match command {
        Command::Run(args) => run::run(&args, json),
        Command::Link(args) => link::run(&args, json),
        Command::Check(args) => check::run(&args, json),
        Command::Import(args) => import::run(&args, json),
    };
    match result {
        Ok(Status::Fine) => ExitCode::SUCCESS,
        Ok(Status::Broken) => ExitCode::from(1),
        Ok(Status::Invalid) => ExitCode::from(2),
        Ok(Status::NotJudged) => ExitCode::from(3),
        Err(BadInput(message)) => {
            output::warn(&format!("error: {message}"));
            ExitCode::from(2)
        }
    }
}
