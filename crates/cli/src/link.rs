//! `highwater link`: the address that opens a scenario in the playground.

use std::path::PathBuf;

use highwater_scenario::{Instant, limits, link};

use crate::input::{BadInput, Source};
use crate::run::scenario_in;
use crate::{Status, output};

#[derive(clap::Args)]
pub struct Args {
    /// A scenario file, or `-` for standard input
    scenario: PathBuf,
    /// Where the playground is served
    #[arg(long, value_name = "URL", default_value = "http://127.0.0.1:8080/")]
    base: String,
    /// The moment to open on, such as `12s`
    #[arg(long, value_name = "TIME", default_value = "0s")]
    at: Instant,
}

/// `base` with its own fragment, if any, replaced.
pub fn address(base: &str, fragment: &str) -> String {
    format!("{}#{fragment}", base.split('#').next().unwrap_or_default())
}

pub fn run(args: &Args, json: bool) -> Result<Status, BadInput> {
    let source = Source::read(&args.scenario)?;
    let fragment = link::encode(&scenario_in(&source)?, args.at);
    limits::LINK_CHARACTERS.check(fragment.len() as u64).map_err(|error| source.blame(error))?;
    let link = address(&args.base, &fragment);
    match json {
        true => output::print_json(&serde_json::json!({ "link": link }))?,
        false => output::print(&link)?,
    }
    Ok(Status::Fine)
}
