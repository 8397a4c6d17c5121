//! `highwater check`: verdicts on a scenario or on configuration files.

mod json;
mod text;

use std::num::NonZero;
use std::path::PathBuf;

use highwater_check::{Progress, Report, System};
use highwater_explain::plural;
use highwater_scenario::Span;
use highwater_scenario::text::decode;
use highwater_search::{Guarantee, Options, Outcome};

use crate::import::{self, Assumptions};
use crate::input::{BadInput, Source};
use crate::{Status, output};

#[derive(clap::Args)]
pub struct Args {
    /// One scenario, or configuration files of any supported form; `-` is standard input
    #[arg(required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    assumptions: Assumptions,
    /// The most faults in one schedule
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = clap::value_parser!(u8).range(..=6))]
    faults: u8,
    /// The most of them that destroy data
    #[arg(long, value_name = "N", default_value_t = 1)]
    destructive: u8,
    /// The guarantees that must hold for exit code 0, or `none`, or `all`, which leaves out the
    /// drills, no_skips_on_error and exactly_once
    #[arg(long, value_name = "LIST", default_value = "no_loss,no_skips", value_parser = guarantees)]
    require: Required,
    /// The most downtime that a drill may have, such as 30s. The drills are then required, unless
    /// --require names some
    #[arg(long, value_name = "TIME", value_parser = length)]
    max_outage: Option<Span>,
    /// Stop at the verdicts, without looking for fixes
    #[arg(long)]
    no_fix: bool,
    /// Print a link to each counterexample, in the playground at this address
    #[arg(long, value_name = "URL")]
    base: Option<String>,
    /// Changes the speed, never the result [default: every core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZero<usize>>,
}

#[derive(Clone)]
struct Required(Vec<Guarantee>);

fn guarantees(list: &str) -> Result<Required, String> {
    let known = Guarantee::ALL.map(Guarantee::name).join(", ");
    let guarantee = |name: &str| {
        Guarantee::from_name(name).ok_or(format!("unknown guarantee `{name}`. Use any of {known}."))
    };
    match list {
        // A gate that says `all` must not start to fail because a guarantee was added.
        "all" => Ok(Guarantee::ALL
            .into_iter()
            .filter(|it| !it.is_drill() && !it.needs_application())
            .collect()),
        "none" => Ok(Vec::new()),
        _ => list.split(',').map(str::trim).map(guarantee).collect(),
    }
    .map(Required)
}

fn length(text: &str) -> Result<Span, String> {
    text.parse().map_err(|error: highwater_scenario::Error| error.to_string())
}

impl Args {
    /// A limit on downtime is for the drills that are named, or else for all that the cluster can have.
    fn required(&self, report: &Report) -> Vec<Guarantee> {
        let mut required = self.require.0.clone();
        if self.max_outage.is_some() && !required.iter().any(|it| it.is_drill()) {
            let drills =
                report.verdicts().filter(|it| it.guarantee.is_drill() && !it.lacks_zones());
            required.extend(drills.map(|it| it.guarantee));
        }
        required
    }
}

pub fn run(args: &Args, json: bool) -> Result<Status, BadInput> {
    let sources: Vec<_> = args.files.iter().map(|it| Source::read(it)).collect::<Result<_, _>>()?;
    let system = system(sources, &args.assumptions)?;
    system.estate().into_iter().for_each(import::warn_of);
    let cores = args.threads.or(std::thread::available_parallelism().ok());
    let options = Options {
        faults: args.faults,
        destructive: args.destructive,
        threads: cores.map_or(1, NonZero::get),
        fixes: !args.no_fix,
        max_outage: args.max_outage,
        ..Options::default()
    };
    let mut line = output::Progress::new();
    let report = highwater_check::check(&system, &options, &mut |progress| {
        if let Progress::Working { flow, stage, runs } = progress {
            let again = if flow.is_some() { "" } else { "Checking the fixes. " };
            line.show(|| format!("{again}{stage}: {}", plural(runs, "run")));
        }
    });
    drop(line);

    let required = args.required(&report);
    let (status, mut ending) = ending(&report, &required);
    if args.max_outage.is_some() && report.verdicts().any(|it| it.lacks_zones()) {
        ending += " The loss of a zone was not tried, because nothing gives the brokers' racks.";
    }
    match json {
        true => output::print_json(&json::report(&report, system.estate(), &required))?,
        false => {
            let text = text::report(&report, system.estate(), &required, args.base.as_deref());
            output::print(&format!("{text}\n\n{ending}"))?
        }
    }
    Ok(status)
}

fn ending(report: &Report, required: &[Guarantee]) -> (Status, String) {
    let names = |is: fn(&Outcome) -> bool| {
        let verdicts =
            report.verdicts().filter(|it| required.contains(&it.guarantee) && is(&it.outcome));
        verdicts.map(|it| it.guarantee.name()).collect::<Vec<_>>().join(", ")
    };
    let (broken, unjudged) =
        (names(|it| matches!(it, Outcome::Broken(_))), names(|it| *it == Outcome::NotJudged));
    if !broken.is_empty() {
        (Status::Broken, format!("Required and broken: {broken}."))
    } else if !report.in_service && !required.is_empty() {
        (Status::Broken, "These settings do not work even with no fault.".to_owned())
    } else if !unjudged.is_empty() {
        (Status::NotJudged, format!("Required and not judged: {unjudged}."))
    } else {
        (Status::Fine, "No required guarantee was broken.".to_owned())
    }
}

/// Warns of what has no effect in a scenario.
fn system(sources: Vec<Source>, assumptions: &Assumptions) -> Result<System, BadInput> {
    let Some(source) = sources.iter().find(|source| highwater_import::is_scenario(&source.bytes))
    else {
        return Ok(System::of_files(import::inputs(sources), assumptions.choices())?);
    };
    if sources.len() > 1 || !assumptions.assume.is_empty() {
        let remedy = "Check it alone, with no other file and no --assume.";
        return Err(BadInput(format!("{}: this is a whole scenario. {remedy}", source.name)));
    }
    let mut scenario = source.scenario()?;
    if let Some(release) = &assumptions.kafka {
        scenario.kafka = release.parse().map_err(|error| BadInput(format!("--kafka: {error}")))?;
        source.plan(&scenario)?;
    }
    source.warn_of_notes(&scenario);
    let text = decode(&source.bytes);
    Ok(System::Scenario { file: source.name.clone(), text, scenario: Box::new(scenario) })
}
