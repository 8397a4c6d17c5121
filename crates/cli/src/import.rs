//! `highwater import`: configuration files to a scenario.

use std::collections::BTreeSet;
use std::path::PathBuf;

use highwater_import::{Choices, Estate, Input};

use crate::exit::{BadInput, Status};
use crate::input::InputFile;
use crate::output;

#[derive(clap::Args)]
pub struct Args {
    /// Configuration files of any supported form, or `-` for standard input
    #[arg(required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    assumptions: Assumptions,
}

/// What to take for what the files don't say.
#[derive(clap::Args)]
pub struct Assumptions {
    /// The Kafka release, such as 3.9
    #[arg(long, value_name = "RELEASE")]
    pub kafka: Option<String>,
    /// Change an assumption, such as brokers=5 or commit=async; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = name_and_value)]
    assume: Vec<(String, String)>,
}

fn name_and_value(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("write it as NAME=VALUE")?;
    Ok((name.to_owned(), value.to_owned()))
}

impl Assumptions {
    /// Each one's name and value.
    pub fn pairs(&self) -> impl Iterator<Item = (&str, &str)> {
        let assumed = self.assume.iter().map(|(name, value)| (&**name, &**value));
        assumed.chain(self.kafka.as_deref().map(|release| ("kafka", release)))
    }
}

/// A file's whole path tells which application's it is, wherever the command is run from.
pub fn inputs(sources: Vec<InputFile>) -> Vec<Input> {
    let input = |InputFile { name, bytes }| {
        let path = std::fs::canonicalize(&name).map_or(name.clone(), |it| it.display().to_string());
        Input { path, ..Input::new(&name, bytes) }
    };
    sources.into_iter().map(input).collect()
}

impl From<highwater_import::Error> for BadInput {
    fn from(error: highwater_import::Error) -> Self {
        Self(error.to_string())
    }
}

/// Environments share files, so each warning is given once.
pub fn warn_of<'a>(estates: impl IntoIterator<Item = &'a Estate>) {
    let mut told = BTreeSet::new();
    let warnings =
        estates.into_iter().flat_map(|it| &it.warnings).map(|it| format!("warning: {it}"));
    warnings.filter(|it| told.insert(it.clone())).for_each(|it| output::warn(&it));
}

/// Warnings go to standard error, so that standard output is a scenario file.
pub fn run(args: &Args, json: bool) -> Result<Status, BadInput> {
    let sources = args.files.iter().map(|path| InputFile::read(path)).collect::<Result<_, _>>()?;
    let mut choices = Choices::default();
    args.assumptions.pairs().for_each(|(name, value)| choices.set(name, value));
    let estate = highwater_import::import(&inputs(sources), &choices)?;
    let overview = estate.overview()?;
    if json {
        output::print_json(&estate.to_json(&overview))?;
    } else {
        output::print(&estate.to_toml(&overview))?;
        warn_of([&estate]);
    }
    Ok(Status::Fine)
}
