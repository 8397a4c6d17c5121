//! `highwater run`: simulate a scenario, and report what happened and why.

mod lesson;
mod misses;
mod ranges;
mod text;

use std::path::PathBuf;

use highwater_audit::Judgement;
use highwater_audit::tree::Value;
use highwater_explain as explain;
use highwater_replay::{
    Excess, Limits, MAX_EVENTS, MAX_MEGABYTES, MAX_SEEDS, Notebook, OverBudget, Spread, Timeline,
};
use highwater_scenario::{Instant, Scenario};
use lesson::Checked;
use misses::Misses;

use crate::exit::{BadInput, Status};
use crate::input::InputFile;
use crate::output;

#[derive(clap::Args)]
pub struct Args {
    /// A scenario file, or `-` for standard input
    scenario: PathBuf,
    /// Use this seed instead of the file's
    #[arg(long, value_name = "N", value_parser = seed, allow_negative_numbers = true)]
    seed: Option<u64>,
    /// Run this many seeds in a row, starting with that one, and add each count's range
    #[arg(long, value_name = "N", value_parser = number_of_seeds, allow_negative_numbers = true)]
    seeds: Option<u64>,
    /// What to print. `csv` is the charts' series: the smallest ISR, latency and each group's lag
    #[arg(long, value_enum, default_value_t = Format::Text, conflicts_with = "json")]
    format: Format,
    /// List every notable event, not only the first few dozen
    #[arg(long)]
    all_events: bool,
    /// Give up after this many simulated events
    #[arg(long, value_name = "N", default_value_t = MAX_EVENTS)]
    max_events: u64,
    /// Give up when the run's memory is estimated at this many megabytes
    #[arg(long, value_name = "MB", default_value_t = MAX_MEGABYTES)]
    max_memory: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Csv,
}

const EVENTS_SHOWN: usize = 50;

fn seed(text: &str) -> Result<u64, String> {
    text.parse().map_err(|_| format!("a seed is a whole number from 0 to {}", u64::MAX))
}

fn number_of_seeds(text: &str) -> Result<u64, String> {
    let number = text.parse().ok().filter(|number| (1..=MAX_SEEDS).contains(number));
    number
        .ok_or(format!("give the number of runs, from 1 to {MAX_SEEDS}. `--seed` picks one seed."))
}

pub fn run(args: &Args, json: bool) -> Result<Status, BadInput> {
    let format = if json { Format::Json } else { args.format };
    if format == Format::Csv && args.seeds.is_some() {
        let message = "--format csv: the series is of one run. Use `--seed` in place of `--seeds`.";
        return Err(BadInput(message.to_owned()));
    }
    let source = InputFile::read(&args.scenario)?;
    let mut scenario = scenario_in(&source)?;
    scenario.seed = args.seed.unwrap_or(scenario.seed);
    let plan = source.plan(&scenario)?;
    source.warn_of_notes(&scenario);

    let limits = Limits { events: args.max_events, megabytes: args.max_memory };
    let (mut spread, mut notebook) = (Spread::new(plan.clone(), limits), Notebook::default());
    let (mut misses, runs) = (Misses::default(), args.seeds.unwrap_or(1));
    let mut progress = output::Progress::new();
    let mut show = |done: u64, now: Instant| {
        let share = now.0 / (plan.duration.0 / 100).max(1);
        progress.show(|| format!("{}%", (done * 100 + share) / runs));
    };
    let stop = |seed: u64, over| {
        let seed = args.seeds.map_or(String::new(), |_| format!("with seed {seed}, "));
        BadInput(format!("{}: {seed}{over}{}", source.name, way_past(over)))
    };

    // The report is of the first run, so there is nothing to print if that one stops.
    let mut timeline = (format == Format::Csv).then(|| Timeline::within(plan.clone(), limits));
    let judgement = match &mut timeline {
        Some(timeline) => survey(timeline, &mut |now| show(0, now)),
        None => spread
            .run_next(&mut |now| show(0, now), &mut |at, fact| notebook.observe(&plan, at, fact)),
    };
    let judgement = judgement.map_err(|over| stop(plan.seed, over))?;
    misses.check(&scenario, &plan, plan.seed, &judgement.report);
    let shown = if args.all_events { usize::MAX } else { EVENTS_SHOWN };
    let story = (format == Format::Text)
        .then(|| text::report(&scenario, &plan, &judgement, &notebook, shown));
    let report = judgement.report.clone();
    // The limit on memory is for one run at a time.
    drop((judgement, notebook));
    let mut lesson = scenario.teaches().then(|| Checked::new(&source, &scenario));
    for done in 1..runs {
        show(done, Instant::ZERO);
        if let Ok(other) = spread.run_next(&mut |now| show(done, now), &mut |_, _| {}) {
            misses.check(&scenario, &plan, spread.seed(done), &other.report);
            lesson.iter_mut().for_each(|it| it.check(spread.seed(done)));
        }
    }
    drop(progress);

    if let Some(story) = story {
        let narration = lesson.as_ref().map(Checked::text).unwrap_or_default();
        let ranges = args.seeds.map_or(String::new(), |_| ranges::text(&plan, &spread));
        output::print(&(story + &narration + &ranges))?;
    } else if let Some(timeline) = &timeline {
        output::print(&explain::csv(&plan, timeline.series()))?;
    } else {
        let mut tree = report.tree(&plan);
        if let Value::Table(fields) = &mut tree {
            let seeds = args.seeds.map(|_| ranges::tree(&plan, &spread, &misses.seeds));
            fields.extend(seeds.map(|seeds| ("seeds".to_owned(), seeds)));
            fields.extend(lesson.iter().map(|it| ("lesson".to_owned(), it.tree())));
        }
        output::print_json(&tree)?;
    }

    // The text says this in its verdict.
    if let Some(roll) = explain::hasty_roll(&plan, plan.end()).filter(|_| format != Format::Text) {
        output::warn(&format!("warning: {}: {} {}", source.name, roll.headline, roll.detail));
    }
    for violation in &report.violations {
        let (rule, at) = (violation.invariant.rule(), explain::time(violation.at));
        output::warn(&format!(
            "warning: a fault in Highwater: at {at} it broke the rule that {rule}."
        ));
    }
    misses.warn(&source, args.seeds.is_some());
    lesson.iter().for_each(|it| it.warn(args.seeds.is_some()));
    if lesson.as_ref().is_some_and(Checked::has_bad_input) {
        return Ok(Status::Invalid);
    }
    if !misses.seeds.is_empty() || lesson.as_ref().is_some_and(|it| !it.is_sound()) {
        return Ok(Status::Broken);
    }
    if let Some(&(seed, over)) = spread.stopped.first() {
        return Err(stop(seed, over));
    }
    let each = match runs {
        1 => String::new(),
        _ => format!(" in each of {}", explain::plural(runs, "run")),
    };
    let met = Some(scenario.expect.len() as u64).filter(|lines| *lines > 0);
    let met = met.map(|lines| format!("\n{} met{each}.", explain::plural(lines, "expectation")));
    let sound = lesson.map(|it| format!("\nThe {} is sound{each}.", it.noun()));
    let ending: String = met.into_iter().chain(sound).collect();
    if format == Format::Text && !ending.is_empty() {
        output::print(&ending)?;
    }
    Ok(Status::Fine)
}

/// Runs to the end as the page does, so that the series agrees with the page's charts.
fn survey(
    timeline: &mut Timeline,
    progress: &mut dyn FnMut(Instant),
) -> Result<Judgement, OverBudget> {
    const SLICE: u64 = 200_000;
    loop {
        timeline.survey(SLICE);
        match (timeline.over_budget(), timeline.outcome()) {
            (Some(over), _) => return Err(over),
            (None, Some(judgement)) => return Ok(judgement.clone()),
            (None, None) => progress(timeline.surveyed()),
        }
    }
}

fn way_past(over: OverBudget) -> &'static str {
    match over.excess {
        Excess::Events { .. } | Excess::Steps { .. } => " `--max-events` raises the limit.",
        Excess::Memory { .. } => " `--max-memory` raises the limit.",
        Excess::Records { .. } => "",
    }
}

/// For a command that takes nothing else: a file of another kind is sent to the commands that read it.
pub fn scenario_in(source: &InputFile) -> Result<Scenario, BadInput> {
    source.scenario().map_err(|BadInput(message)| {
        BadInput(match highwater_import::is_scenario(&source.bytes) {
            true => message,
            false => format!(
                "{} does not look like a scenario. If it holds Kafka's configuration, give it to \
                 `highwater check` for a verdict, or to `highwater import` to make a scenario of \
                 it. Read as a scenario, it fails at {message}",
                source.name
            ),
        })
    })
}
