//! The flags of `check`, and the gate that they make together with `highwater.toml`.

use std::num::NonZero;
use std::path::{Path, PathBuf};

use highwater_check::{Baseline, Gate};
use highwater_scenario::{Error, Span};
use highwater_search::{Guarantee, Options};

use crate::exit::BadInput;
use crate::import::Assumptions;
use crate::input::InputFile;

#[derive(clap::Args)]
pub struct Args {
    /// A repository's folder, configuration files of any supported form, or one scenario; `-` is
    /// standard input
    #[arg(required = true)]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub assumptions: Assumptions,
    /// The gate's settings [default: highwater.toml in the folder, or in the current one]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// The most faults in one schedule [default: 2]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(..=i64::from(Gate::MAX_FAULTS)))]
    faults: Option<u8>,
    /// The most of them that destroy data [default: 1]
    #[arg(long, value_name = "N")]
    destructive: Option<u8>,
    /// The guarantees that must hold for exit code 0, or `none`, or `all`, which leaves out the
    /// drills, no_skips_on_error and exactly_once [default: no_loss,no_skips]
    #[arg(long, value_name = "LIST", value_parser = guarantees)]
    require: Option<Required>,
    /// The most downtime that a drill may have, such as 30s. The drills are then required, unless
    /// --require names some
    #[arg(long, value_name = "TIME", value_parser = length)]
    max_outage: Option<Span>,
    /// Check only this environment of the repository; may be repeated
    #[arg(long, value_name = "NAME")]
    environment: Vec<String>,
    /// Pass the findings that only a newer Kafka can fix, and still list them
    #[arg(long, value_name = "KIND", value_parser = [Gate::RELEASE_LIMITS])]
    accept: Option<String>,
    /// Fail only on findings that this file does not have
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Save what fails now as a baseline, and pass
    #[arg(long, value_name = "FILE", conflicts_with_all = ["baseline", "no_fix", "fix", "diff"])]
    pub write_baseline: Option<PathBuf>,
    /// Apply the checked diffs for the required guarantees
    #[arg(long, conflicts_with_all = ["diff", "no_fix"])]
    pub fix: bool,
    /// Print what --fix would apply, as a patch, and change nothing
    #[arg(long, conflicts_with_all = ["no_fix", "format", "json"])]
    pub diff: bool,
    /// Stop at the verdicts, without looking for fixes
    #[arg(long)]
    no_fix: bool,
    /// What to print
    #[arg(long, value_enum, default_value_t = Format::Text, conflicts_with = "json")]
    pub format: Format,
    /// Also write a format to a file, as in sarif=highwater.sarif; may be repeated
    #[arg(long, value_name = "FORMAT=FILE", value_parser = output, conflicts_with_all = ["fix", "diff", "write_baseline"])]
    pub output: Vec<(Format, PathBuf)>,
    /// For a folder: print every finding, verdict and assumption in full
    #[arg(long)]
    pub verbose: bool,
    /// Where the playground is served, for links [default: the address of `cargo xtask serve`]
    #[arg(long, value_name = "URL")]
    base: Option<String>,
    /// Changes the speed, never the result [default: every core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZero<usize>>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
    Sarif,
    Github,
    Markdown,
}

#[derive(Clone)]
struct Required(Vec<Guarantee>);

fn guarantees(list: &str) -> Result<Required, Error> {
    let lists = list.split(',').map(str::trim).map(Gate::guarantees);
    Ok(Required(lists.collect::<Result<Vec<_>, _>>()?.concat()))
}

fn output(text: &str) -> Result<(Format, PathBuf), String> {
    let (name, file) = text.split_once('=').unwrap_or_default();
    let format = clap::ValueEnum::from_str(name, false).ok().filter(|_| !file.is_empty());
    let remedy = "Write FORMAT=FILE, with text, json, sarif, github or markdown as the format.";
    Ok((format.ok_or(remedy)?, file.into()))
}

fn length(text: &str) -> Result<Span, Error> {
    text.parse()
}

impl Args {
    pub fn is_repository(&self) -> bool {
        self.paths.iter().any(|it| it.is_dir())
    }

    /// Files that are named one by one have a gate's file only if that is named too.
    pub fn config(&self) -> Option<PathBuf> {
        let own = self
            .paths
            .iter()
            .find(|it| it.is_dir())
            .map(|first| [first.join(Gate::FILE), Gate::FILE.into()]);
        self.config.clone().or(own.into_iter().flatten().find(|it| it.exists()))
    }

    /// A flag beats the file.
    pub fn gate(&self) -> Result<Gate, BadInput> {
        let mut gate = Gate::default();
        let mut baseline = self.baseline.clone();
        if let Some(path) = self.config() {
            let source = InputFile::read(super::walk::tidy(&path))?;
            gate = Gate::parse(&source.name, &source.bytes).map_err(|error| source.blame(error))?;
            let folder = path.parent().unwrap_or(Path::new(""));
            baseline = baseline.or(gate.baseline_file.as_ref().map(|it| folder.join(it)));
        }
        gate.baseline_file = None;
        if let Some(path) = baseline.filter(|_| self.write_baseline.is_none()) {
            if !path.exists() {
                let name = super::walk::tidy(&path).display();
                return Err(BadInput(format!(
                    "{name}: there is no such baseline. Make it with --write-baseline {name}."
                )));
            }
            let source = InputFile::read(super::walk::tidy(&path))?;
            gate.baseline = Baseline::parse(&source.bytes).map_err(|error| source.blame(error))?;
            gate.baseline_file = Some(source.name);
        }
        for (name, value) in self.assumptions.pairs() {
            gate.assume(name, value).map_err(|error| BadInput(format!("--assume: {error}")))?;
        }
        gate.required = self.require.clone().map_or(gate.required, |it| it.0);
        gate.faults = self.faults.unwrap_or(gate.faults);
        gate.destructive = self.destructive.unwrap_or(gate.destructive);
        gate.max_outage = self.max_outage.or(gate.max_outage);
        gate.accepts_release_limits |= self.accept.is_some();
        gate.base = self.base.clone().or(gate.base);
        gate.edits_only = self.fix || self.diff;
        if !self.environment.is_empty() {
            gate.environments.clone_from(&self.environment);
        }
        if self.no_fix && gate.accepts_release_limits {
            let message = "Only a finding's fix shows that it is a release's limit, so --no-fix \
                           cannot go with accepting release-limits. Leave one of them out.";
            return Err(BadInput(message.into()));
        }
        Ok(gate)
    }

    pub fn options(&self, gate: &Gate) -> Options {
        let cores = self.threads.or(std::thread::available_parallelism().ok());
        Options { threads: cores.map_or(1, NonZero::get), fixes: !self.no_fix, ..gate.options() }
    }
}
