//! A check's report for people: the answer, a table, one paragraph for each finding, and the rest.

use std::collections::BTreeSet;

use highwater_check::{EnvironmentSummary, Finding, FlowReport, Gate, QUEUES, Report, label};
use highwater_explain::plural;
use highwater_import::{Environment, UNKNOWN_TOPIC};
use highwater_scenario::text::one_line;
use highwater_scenario::{Instant, link};
use highwater_search::{Guarantee, Outcome};

use super::Checked;
use super::blocks::{self, Block};

pub fn report(checked: &Checked) -> String {
    let Checked { system, gate, report, .. } = checked;
    let (drills, searched): (Vec<_>, Vec<_>) =
        Guarantee::ALL.into_iter().partition(|it| it.is_drill());
    let mut parts = vec![headline(report)];
    parts.extend(checked.is_repository.then(|| environments(checked)));
    parts.extend([table(report, &searched), table(report, &drills)]);
    parts.extend(report.findings.iter().map(|it| finding(it, checked)));
    parts.extend(about_the_gate(checked));
    let without_finding = report
        .verdicts()
        .filter(|it| it.holds() || it.lacks_premise() && !report.required.contains(&it.guarantee));
    parts.extend(without_finding.map(|it| {
        let worst_run = it.drill.as_ref().zip(gate.base.as_ref()).map(|(drill, base)| {
            format!(
                "Play it: {}",
                link::address(base, &link::encode(&drill.scenario, Instant::ZERO))
            )
        });
        paragraph(
            &format!("{}: {}", it.guarantee.name(), label(&it.outcome)),
            [it.sentence.clone()].into_iter().chain(worst_run),
        )
    }));
    parts.extend(section(QUEUES, report.queue_lines()));
    if let Some(remedy) = &report.remedy {
        let is_told = report
            .findings
            .iter()
            .any(|it| (&it.diffs, &it.steps) == (&remedy.diffs, &remedy.steps));
        let lines =
            if is_told { Vec::new() } else { blocks::changes(&remedy.diffs, &remedy.steps) };
        parts.push(paragraph(
            "All the changes together",
            lines.into_iter().chain([remedy.summary()]),
        ));
    }
    for environment in system.environments() {
        let (estate, name) = (&environment.estate, one_line(&environment.name));
        parts.extend((report.environments.len() > 1).then(|| format!("In {name}:")));
        let values = estate.overview().map(|it| it.values).unwrap_or_default();
        parts.push(estate.explanation(&values, &[]).trim_end().to_owned());
    }
    parts.push(paragraph(
        &format!("Kafka {}, {} in all.", report.kafka, plural(report.runs, "run")),
        report.notes.clone(),
    ));
    parts.join("\n\n")
}

pub fn headline(report: &Report) -> String {
    let (lead, rest) = report.headline();
    one_line(format!("{lead} {rest}").trim_end())
}

pub fn bounds(Checked { gate, report, .. }: &Checked) -> String {
    format!("{} This check made {}.", gate.bounds(), plural(report.runs, "run"))
}

/// The files that were not read, what the gate names in vain, and how to leave development out.
pub fn about_the_gate(checked: &Checked) -> impl Iterator<Item = String> {
    let report = checked.report;
    let only = report.settle_development().filter(|_| checked.is_repository);
    let only = only.into_iter().flat_map(|it| at_top("To leave those out", &it));
    let stale = section("Stale", report.stale.iter().map(ToString::to_string));
    let development = section("Environments for development fail the check too", only);
    [unread(report), stale, development].into_iter().flatten()
}

pub fn unread(report: &Report) -> Option<String> {
    let exclude = report.settle_unread().into_iter();
    let exclude = exclude.flat_map(|it| at_top("If they do not matter", &it));
    section("Could not be read", report.unread.iter().map(ToString::to_string).chain(exclude))
}

fn at_top(why: &str, line: &str) -> [String; 2] {
    [format!("{why}, put this at the top of {}:", Gate::FILE), format!("  {line}")]
}

/// A paragraph, unless it has no lines.
pub fn section(title: &str, lines: impl IntoIterator<Item = String>) -> Option<String> {
    let mut lines = lines.into_iter().peekable();
    lines.peek().is_some().then(|| paragraph(title, lines))
}

/// Names from the user's files are in these lines, so each is kept to one.
pub fn paragraph(title: &str, lines: impl IntoIterator<Item = String>) -> String {
    let lines = lines.into_iter().map(|line| {
        let cells: Vec<String> = line.split('\t').map(one_line).collect();
        format!("\n  {}", cells.join("\t"))
    });
    one_line(title) + &lines.collect::<String>()
}

pub fn application(flow: &FlowReport) -> String {
    flow.application.as_ref().map_or("(none)".into(), |it| format!("{it} ({})", flow.library))
}

fn table(report: &Report, guarantees: &[Guarantee]) -> String {
    let has_several = report.environments.len() > 1;
    let heads = has_several.then_some("environment").into_iter();
    let heads = heads.chain(["application", "topic"]).chain(guarantees.iter().map(|it| it.name()));
    let mut rows = vec![heads.map(String::from).collect::<Vec<_>>()];
    for flow in &report.flows {
        let cell = |&it: &Guarantee| match flow.verdict(it).map(|it| (&it.outcome, &it.drill)) {
            None | Some((Outcome::NotApplicable, _)) => "-".to_owned(),
            Some((outcome, Some(drill))) => {
                format!("{}, {}", label(outcome), drill.downtime_in_words())
            }
            Some((outcome, None)) => label(outcome),
        };
        let environment = has_several.then(|| flow.environment.name.clone());
        let names = environment.into_iter().chain([application(flow), flow.topic.clone()]);
        rows.push(names.chain(guarantees.iter().map(cell)).collect());
    }
    columns(&rows)
}

pub fn columns(rows: &[Vec<String>]) -> String {
    let widths: Vec<usize> = (0..rows[0].len())
        .map(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0))
        .collect();
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).map(|(cell, width)| format!("{cell:width$}  "));
        one_line(cells.collect::<String>().trim_end())
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

/// A sentence, with the first few places.
pub fn title(finding: &Finding, report: &Report) -> String {
    const MOST: usize = 3;
    let mut places: Vec<String> =
        finding.places.iter().take(MOST).map(ToString::to_string).collect();
    places.extend(
        (finding.places.len() > MOST).then(|| format!("{} more", finding.places.len() - MOST)),
    );
    match places.is_empty() {
        true => format!("{}.", finding.title(report)),
        false => format!("{} ({}).", finding.title(report), places.join(", ")),
    }
}

pub fn finding(finding: &Finding, checked: &Checked) -> String {
    let mut lines = vec![title(finding, checked.report)];
    lines.extend(finding.waiver.as_ref().map(ToString::to_string));
    // Only a repository has a gate's file unless one is named, so only it is told what to write there.
    let gate_file = checked.is_repository.then_some(&*checked.gate.file);
    // A link is long, so one that nobody asked for is printed only where it matters.
    let base = (finding.fails_gate() || checked.gate.base.is_some()).then(|| checked.base());
    lines.extend(blocks::of(finding, gate_file, base).iter().flat_map(Block::lines));
    let mark = match (&finding.waiver, label(&finding.verdict.outcome)) {
        (Some(_), label) => format!("{label}, accepted"),
        (None, label) if finding.fails_gate() => label.to_uppercase(),
        (None, label) => format!("{label}, not required"),
    };
    let names: Vec<&str> = finding.at_stake().into_iter().map(Guarantee::name).collect();
    paragraph(&format!("{}: {mark}", names.join(", ")), lines)
}

/// What was found, and where.
pub fn environments(Checked { system, report, .. }: &Checked) -> String {
    let line = |environment: &Environment| {
        let summary = &EnvironmentSummary::from(environment);
        let flows = report.flows.iter().filter(|it| *it.environment == *summary);
        let applications: BTreeSet<_> = flows.clone().flat_map(|it| &it.application).collect();
        let topics: BTreeSet<_> =
            flows.map(|it| &it.topic).filter(|it| *it != UNKNOWN_TOPIC).collect();
        format!(
            "{}{}{}: Kafka {}, {}, {} and {}, from {}.",
            summary.name,
            summary.at.as_ref().map(|at| format!(" ({at})")).unwrap_or_default(),
            if summary.is_development { ", which seems to be for development" } else { "" },
            summary.kafka,
            plural(summary.brokers.into(), "broker"),
            plural(applications.len() as u64, "application"),
            plural(topics.len() as u64, "topic"),
            plural(environment.inputs.len() as u64, "file"),
        )
    };
    match system.environments() {
        [only] => one_line(&format!("Environment {}", line(only))),
        all => paragraph(
            &format!("There are {} environments, and each was checked apart.", all.len()),
            all.iter().map(line),
        ),
    }
}
