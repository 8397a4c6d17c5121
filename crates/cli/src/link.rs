//! `highwater link`: the address that opens a scenario in the playground.

use std::path::PathBuf;

use highwater_scenario::{Instant, limits, link};

use crate::exit::{BadInput, Status};
use crate::input::InputFile;
use crate::output;
use crate::run::scenario_in;

/// Where `cargo xtask serve` and `trunk serve` put it.
pub const LOCAL_PLAYGROUND: &str = "http://127.0.0.1:8080/";

#[derive(clap::Args)]
pub struct Args {
    /// A scenario file, or `-` for standard input
    scenario: PathBuf,
    /// Where the playground is served
    #[arg(long, value_name = "URL", default_value = LOCAL_PLAYGROUND)]
    base: String,
    /// The moment to open on, such as `12s`
    #[arg(long, value_name = "TIME", default_value = "0s")]
    at: Instant,
}

pub fn run(args: &Args, json: bool) -> Result<Status, BadInput> {
    let source = InputFile::read(&args.scenario)?;
    let fragment = link::encode(&scenario_in(&source)?, args.at);
    limits::LINK_CHARACTERS.check(fragment.len() as u64).map_err(|error| source.blame(error))?;
    let link = link::address(&args.base, &fragment);
    match json {
        true => output::print_json(&serde_json::json!({ "link": link }))?,
        false => output::print(&link)?,
    }
    Ok(Status::Fine)
}
