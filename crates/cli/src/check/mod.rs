//! `highwater check`: verdicts on a repository, on configuration files or on a scenario.

mod args;
mod blocks;
mod brief;
mod checked;
mod github;
mod json;
mod markdown;
mod notice;
mod sarif;
mod subfolder;
mod text;
mod walk;
mod write;

use std::path::{Path, PathBuf};

pub use args::Args;
use args::Format;
use checked::Checked;
use highwater_check::{Baseline, Gate, Progress, Report, System};
use highwater_explain::plural;
use highwater_import::Choices;
use highwater_scenario::text::{decode, one_line};
use highwater_search::Options;
use walk::Walk;

use crate::exit::{BadInput, Status};
use crate::input::InputFile;
use crate::{import, output};

pub fn run(args: &Args, json: bool) -> Result<Status, BadInput> {
    if args.fix && !matches!(args.format, Format::Text | Format::Json) {
        let message = "This format would report what --fix has just mended. Run --fix by itself, and then check again.";
        return Err(BadInput(message.into()));
    }
    let gate = &args.gate()?;
    let system = &match args.is_repository() {
        true => repository(&args.paths, args.config().as_deref(), gate)?,
        false => named_files(args, gate)?,
    };
    import::warn_of(system.environments().iter().map(|it| &it.estate));
    let report = &search(system, &args.options(gate), gate);

    if let Some(path) = &args.write_baseline {
        let baseline = Baseline::of(report);
        output::save(path, &baseline.to_toml())?;
        output::warn(&brief::baseline_written(&baseline, path));
        return Ok(Status::Fine);
    }
    let mut ending = report.gate_result();
    if let Some(remedy) = report.remedy.as_ref().filter(|_| args.fix) {
        write::apply(&remedy.edits, &args.paths)?;
        ending = report.gate_result_after_remedy();
    }
    let (paths, is_repository) = (&args.paths, args.is_repository());
    let checked = &Checked { paths, is_repository, system, gate, report, ending: &ending };
    for (format, path) in &args.output {
        output::save(path, &output::printable(&render(*format, checked, args)))?;
    }
    if args.diff {
        let diffs = report.remedy.iter().flat_map(|it| &it.diffs);
        output::print_patch(&diffs.map(|it| it.text.as_str()).collect::<String>())?;
        report.remedy.iter().flat_map(|it| &it.steps).for_each(|it| output::warn(it));
        brief::left_to_do(checked).lines().for_each(output::warn);
        output::warn(&ending.sentence);
    } else {
        output::print(&render(if json { Format::Json } else { args.format }, checked, args))?;
    }
    Ok(match ending.status {
        highwater_check::Status::Passes => Status::Fine,
        highwater_check::Status::Broken => Status::Broken,
        highwater_check::Status::NotJudged => Status::NotJudged,
    })
}

fn render(format: Format, checked: &Checked, args: &Args) -> String {
    let with_ending = |text: String| format!("{text}\n\n{}", one_line(&checked.ending.sentence));
    match format {
        Format::Text if args.fix => with_ending(brief::fixed(checked)),
        Format::Text if checked.is_repository && !args.verbose => {
            with_ending(brief::report(checked))
        }
        Format::Text => with_ending(text::report(checked)),
        Format::Json => output::json(&json::report(checked)),
        Format::Sarif => output::json(&sarif::report(checked)),
        Format::Github => github::report(checked),
        Format::Markdown => markdown::report(checked),
    }
}

fn search(system: &System, options: &Options, gate: &Gate) -> Report {
    let mut line = output::Progress::new();
    highwater_check::check(system, options, gate, &mut |progress| {
        if let Progress::Working { flow, flows, stage, runs } = progress {
            line.show(|| {
                let part = flow.map_or("Checking the fixes".into(), |it| {
                    format!("Flow {} of {flows}", it + 1)
                });
                format!("{part}. {stage}: {}", plural(runs, "run"))
            });
        }
    })
}

fn repository(paths: &[PathBuf], config: Option<&Path>, gate: &Gate) -> Result<System, BadInput> {
    let Walk { inputs, named_files, unread, .. } = Walk::of(paths, config, gate)?;
    let mut system = System::of_repository(inputs, gate)?;
    if let System::Files(files) = &mut system {
        files.unread.extend(unread);
        files.unread.extend(subfolder::left_out(paths, &files.environments, gate));
    }
    for name in named_files.iter().filter(|it| system.leaves_out(it)) {
        output::warn(&format!(
            "warning: {name}: This file is no part of any cluster or application that is checked, so it was left out. To check it, name it without a folder."
        ));
    }
    Ok(system)
}

/// Warns of what has no effect in a scenario.
fn named_files(args: &Args, gate: &Gate) -> Result<System, BadInput> {
    if args.fix && args.paths.iter().any(|it| it == Path::new("-")) {
        return Err(BadInput(
            "--fix cannot change standard input. Name the file, or use --diff.".into(),
        ));
    }
    if !gate.environments.is_empty() {
        return Err(BadInput("Only a folder has environments. Name one, or choose none.".into()));
    }
    let sources: Vec<_> =
        args.paths.iter().map(|it| InputFile::read(it)).collect::<Result<_, _>>()?;
    let Some(source) = sources.iter().find(|source| highwater_import::is_scenario(&source.bytes))
    else {
        return Ok(System::of_files(import::inputs(sources), gate.choices.clone())?);
    };
    let refuse = |remedy| BadInput(format!("{}: this is a whole scenario. {remedy}", source.name));
    let mut release = Choices::default();
    args.assumptions.kafka.iter().for_each(|it| release.set("kafka", it));
    if sources.len() > 1 || gate.choices != release {
        return Err(refuse("Check it alone, with no other file and no assumption but rate."));
    }
    let text = decode(&source.bytes);
    if args.fix && (text.as_bytes() != source.bytes || args.assumptions.kafka.is_some()) {
        return Err(refuse(
            "--fix takes one only in UTF-8 with Unix line endings, and without --kafka. Apply --diff by hand.",
        ));
    }
    let mut scenario = source.scenario()?;
    if let Some(release) = &args.assumptions.kafka {
        scenario.kafka = release.parse().map_err(|error| BadInput(format!("--kafka: {error}")))?;
        source.plan(&scenario)?;
    }
    source.warn_of_notes(&scenario);
    Ok(System::Scenario { file: source.name.clone(), text, scenario: Box::new(scenario) })
}
