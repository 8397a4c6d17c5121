//! `highwater check`: verdicts on a scenario or on configuration files.

use std::num::NonZero;
use std::path::PathBuf;

use highwater_explain::plural;
use highwater_import::{self as importer, Import};
use highwater_scenario::{Instant, Owner, Scenario, link};
use highwater_search::{Check, Fix, FixSetting, Guarantee, Options, Progress, Verdict};
use serde_json::{Value, json};

use crate::import::{self, Assumptions};
use crate::input::{BadInput, Source};
use crate::link::address;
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
    /// The guarantees that must hold for exit code 0, or `all` or `none`
    #[arg(long, value_name = "LIST", default_value = "no_loss,no_skips", value_parser = guarantees)]
    require: Required,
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
        "all" => Ok(Guarantee::ALL.to_vec()),
        "none" => Ok(Vec::new()),
        _ => list.split(',').map(str::trim).map(guarantee).collect(),
    }
    .map(Required)
}

pub fn run(args: &Args, json: bool) -> Result<Status, BadInput> {
    let sources: Vec<_> = args.files.iter().map(|it| Source::read(it)).collect::<Result<_, _>>()?;
    let (scenario, import) = subject(sources, &args.assumptions)?;
    let cores = args.threads.or(std::thread::available_parallelism().ok());
    let options = Options {
        faults: args.faults,
        destructive: args.destructive,
        threads: cores.map_or(1, NonZero::get),
        fixes: !args.no_fix,
        ..Options::default()
    };
    let mut line = output::Progress::new();
    let check = highwater_search::check(&scenario, options, &mut |progress| {
        if let Progress::Working { stage, runs } = progress {
            line.show(|| format!("{stage}: {}", plural(runs, "run")));
        }
    });
    drop(line);

    let required = &args.require.0;
    let broken = check.verdicts.iter().filter(|it| !it.holds() && required.contains(&it.guarantee));
    let broken: Vec<_> = broken.map(|verdict| verdict.guarantee.name()).collect();
    let idle = !check.in_service && !required.is_empty();
    if json {
        let notes: Vec<_> = import.iter().flat_map(assumed).chain(check.notes.clone()).collect();
        output::print_json(&to_json(&scenario, &check, args, &notes))?;
    } else {
        let verdicts = check.verdicts.iter().map(|verdict| text(verdict, import.as_ref(), args));
        let notes: String = check.notes.iter().map(|note| format!("\n  {note}")).collect();
        let ending = match broken.is_empty() {
            true if idle => "These settings do not work even with no fault.".to_owned(),
            true => "No required guarantee was broken.".to_owned(),
            false => format!("Required and broken: {}.", broken.join(", ")),
        };
        let account = import.as_ref().map_or(String::new(), |import| import.account() + "\n");
        let (release, runs) = (scenario.kafka, plural(check.runs, "run"));
        let verdicts = verdicts.collect::<Vec<_>>().join("\n\n");
        output::print(&format!(
            "{account}{verdicts}\n\nKafka {release}, {runs} in all.{notes}\n\n{ending}"
        ))?;
    }
    Ok(if broken.is_empty() && !idle { Status::Fine } else { Status::Broken })
}

/// What to check, and the import that it came from, if any. Warns of what has no effect.
fn subject(
    sources: Vec<Source>,
    assumptions: &Assumptions,
) -> Result<(Scenario, Option<Import>), BadInput> {
    let Some(source) = sources.iter().find(|source| importer::is_scenario(&source.bytes)) else {
        let import = import::load(sources, assumptions)?;
        import.warnings.iter().for_each(|warning| output::warn(&format!("warning: {warning}")));
        return Ok((import.scenario.clone(), Some(import)));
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
    Ok((scenario, None))
}

/// What the verdicts rest on that the files did not say.
fn assumed(import: &Import) -> Vec<String> {
    let guessed =
        import.assumptions.iter().filter(|it| matches!(it.source, importer::Source::Assumed(_)));
    let guessed: Vec<_> = guessed.map(|it| format!("{}={}", it.name, it.value)).collect();
    let line = format!("Assumed, and changed with --assume: {}.", guessed.join(", "));
    (!guessed.is_empty()).then_some(line).into_iter().chain(import.scaling.clone()).collect()
}

fn text(verdict: &Verdict, import: Option<&Import>, args: &Args) -> String {
    let mut lines = vec![verdict.sentence.clone()];
    if let Some(counterexample) = verdict.counterexample() {
        lines.extend(counterexample.steps.iter().map(|step| format!("  {step}")));
        let fragment = || link::encode(&counterexample.scenario, Instant::ZERO);
        lines.extend(
            args.base.iter().map(|base| format!("Play it: {}", address(base, &fragment()))),
        );
    }
    if let Some(fix) = &verdict.fix {
        lines.push(format!(
            "Fix: {}. Then none found in {}.",
            fix.summary,
            plural(fix.runs, "run")
        ));
        for snippet in import.iter().flat_map(|import| import.render_fix(&in_files(fix))) {
            lines.push(format!("  In {}:", snippet.file));
            lines.extend(snippet.text.lines().map(|line| format!("    {line}")));
        }
        lines.push(format!("Price: {}", fix.price));
    }
    lines.extend(verdict.advice.clone());
    let mark = match (verdict.holds(), args.require.0.contains(&verdict.guarantee)) {
        (true, _) => "holds",
        (false, true) => "BROKEN",
        (false, false) => "broken, not required",
    };
    format!("{}: {mark}\n  {}", verdict.guarantee.name(), lines.join("\n  "))
}

fn in_files(fix: &Fix) -> Vec<importer::Change> {
    let settings = fix.settings.iter().filter(|setting| setting.is_setting);
    settings.map(|it| importer::Change::new(&fix.scenario, it.owner, it.key, &it.value)).collect()
}

fn to_json(scenario: &Scenario, check: &Check, args: &Args, notes: &[String]) -> Value {
    let verdicts = check.verdicts.iter().map(|verdict| {
        let mut fields = json!({
            "holds": verdict.holds(),
            "required": args.require.0.contains(&verdict.guarantee),
            "verdict": verdict.sentence,
        });
        if let Some(counterexample) = verdict.counterexample() {
            let fix = verdict.fix.as_ref();
            fields["faults"] = json!(counterexample.faults());
            fields["steps"] = json!(counterexample.steps);
            fields["scenario"] = json!(counterexample.scenario.to_toml());
            fields["fix"] = json!(fix.map(|fix| by_scope(&fix.settings)));
            fields["fixed_scenario"] = json!(fix.map(|fix| fix.scenario.to_toml()));
            fields["price"] = json!(fix.map(price));
            fields["advice"] = json!(verdict.advice);
        }
        (verdict.guarantee.name().to_owned(), fields)
    });
    json!({
        "kafka": scenario.kafka.to_string(),
        "runs": check.runs,
        "in_service": check.in_service,
        "guarantees": Value::Object(verdicts.collect()),
        "notes": notes,
    })
}

/// In the shape that `highwater import --json` gives settings.
fn by_scope(settings: &[FixSetting]) -> Value {
    let mut scopes = json!({});
    for setting in settings {
        let scope = match (setting.owner, &setting.name) {
            _ if !setting.is_setting => &mut scopes["cluster"],
            (Owner::Topic(_), Some(name)) => &mut scopes["topics"][name],
            (owner, _) => &mut scopes[owner.scope().name()],
        };
        scope[setting.key] = json!(setting.value);
    }
    scopes
}

fn price(fix: &Fix) -> Value {
    let side = |index: usize| {
        json!({
            "without_faults": fix.calm[index].map(|it| it.tree()),
            "under_faults": fix.under_faults[index].map(|it| it.tree()),
            "available": fix.available[index],
        })
    };
    json!({ "summary": fix.price, "before": side(0), "after": side(1) })
}
