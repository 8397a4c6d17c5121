//! A repository's report for people: one table, what fails the gate in full, and the rest in a
//! line each. Also what `--fix` and `--write-baseline` say.

use std::collections::BTreeSet;
use std::path::Path;

use highwater_check::{Baseline, Finding, FlowReport, Gate, Home, Report, heading, label};
use highwater_explain::{list, plural};
use highwater_import::{Environment, Source, Subject, UNKNOWN_TOPIC};
use highwater_scenario::text::one_line;
use highwater_search::{Guarantee, Outcome};

use super::Checked;
use super::text::{self, columns, paragraph, section};

const MOST_OTHERS: usize = 12;

pub fn report(checked: &Checked) -> String {
    let Checked { report, gate, .. } = checked;
    let mut parts = vec![text::headline(report), environments(checked), table(report)];
    let (failing, others): (Vec<_>, Vec<_>) =
        report.findings.iter().partition(|it| it.fails_gate());
    parts.extend(failing.iter().map(|it| text::finding(it, checked, true)));
    let (accepted, others): (Vec<_>, Vec<_>) =
        others.into_iter().partition(|it| it.waiver.is_some());
    parts.extend(section("Accepted", accepted.iter().map(|it| line(it, report))));
    let more = others.len().checked_sub(MOST_OTHERS).filter(|it| *it > 0);
    let more = more.map(|it| format!("And {it} more."));
    parts.extend(section(
        "Not required (--verbose explains these, and --require makes them count)",
        others.iter().take(MOST_OTHERS).map(|it| line(it, report)).chain(more),
    ));
    parts.extend(text::about_the_gate(report, true));
    let has_fix = failing.iter().any(|it| it.verdict.fix.is_some());
    let last = [
        Some(format!(
            "\"None found\" is no proof. This check made {}, each with up to {}, of which at most {} destroys data.",
            plural(report.runs, "run"),
            plural(gate.faults.into(), "fault"),
            gate.destructive,
        )),
        assumed(checked),
        has_fix.then(|| {
            "--fix applies each change that is only an edit of your files, and --diff shows them.".into()
        }),
    ];
    parts.push(last.into_iter().flatten().map(|it| one_line(&it)).collect::<Vec<_>>().join("\n"));
    parts.join("\n\n")
}

/// What was found, and where.
pub fn environments(Checked { system, report, .. }: &Checked) -> String {
    let line = |environment: &Environment| {
        let home = &Home::from(environment);
        let flows = report.flows.iter().filter(|it| *it.home == *home);
        let applications: BTreeSet<_> = flows.clone().flat_map(|it| &it.application).collect();
        let topics: BTreeSet<_> =
            flows.map(|it| &it.topic).filter(|it| *it != UNKNOWN_TOPIC).collect();
        format!(
            "{}{}{}: Kafka {}, {}, {} and {}, from {}.",
            home.name,
            home.at.as_ref().map(|at| format!(" ({at})")).unwrap_or_default(),
            if home.is_development { ", which seems to be for development" } else { "" },
            home.kafka,
            plural(home.brokers.into(), "broker"),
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

fn table(report: &Report) -> String {
    let guarantees = report.columns();
    let has_several = report.environments.len() > 1;
    let heads = has_several.then_some("environment").into_iter().chain(["application", "topic"]);
    let heads = heads.chain(guarantees.iter().map(|it| it.name())).chain(["also broken"]);
    let mut rows = vec![heads.map(String::from).collect::<Vec<_>>()];
    for row in report.rows(&Guarantee::ALL) {
        let first = row.flows[0];
        let mut cells = Vec::from_iter(first.environment.clone());
        cells.extend([text::application(first), row.topics()]);
        cells.extend(guarantees.iter().map(|it| cell(first, *it)));
        let is_broken =
            |it: &Guarantee| first.verdict(*it).is_some_and(|it| it.counterexample().is_some());
        let others =
            Guarantee::ALL.into_iter().filter(|it| !guarantees.contains(it)).filter(is_broken);
        let (drills, others): (Vec<_>, Vec<_>) = others.partition(|it| it.is_drill());
        let mut others: Vec<String> =
            others.into_iter().map(|it| heading(it).to_lowercase()).collect();
        others.extend((!drills.is_empty()).then(|| plural(drills.len() as u64, "drill")));
        cells.push(others.join(", "));
        rows.push(cells);
    }
    columns(&rows)
}

/// Capitals mark what fails the gate.
fn cell(flow: &FlowReport, guarantee: Guarantee) -> String {
    match flow.verdict(guarantee).map(|it| &it.outcome) {
        None | Some(Outcome::NotApplicable) => "-".into(),
        Some(outcome) if flow.waivers.contains_key(&guarantee) => {
            format!("{}, accepted", label(outcome))
        }
        Some(outcome) if flow.failures().any(|it| it.guarantee == guarantee) => {
            label(outcome).to_uppercase()
        }
        Some(outcome) => label(outcome),
    }
}

fn line(finding: &Finding, report: &Report) -> String {
    let waiver = finding.waiver.as_ref().map(|it| format!(" {it}")).unwrap_or_default();
    format!("{}{waiver}", text::title(finding, report))
}

/// The assumptions about the first cluster, since all its flows share them.
fn assumed(Checked { system, .. }: &Checked) -> Option<String> {
    let all = system.environments().iter().enumerate();
    let all = all.flat_map(|(index, it)| it.estate.assumptions.iter().map(move |it| (index, it)));
    let (shared, others): (Vec<_>, Vec<_>) =
        all.filter(|(_, it)| matches!(it.source, Source::Assumed(_))).partition(|(index, it)| {
            *index == 0 && it.subject == Subject::Cluster && it.name != "topic"
        });
    let mut items: Vec<String> =
        shared.iter().map(|(_, it)| format!("{}={}", it.name, it.value)).collect();
    let more = if items.is_empty() { "fact" } else { "other fact" };
    items.extend((!others.is_empty()).then(|| plural(others.len() as u64, more)));
    (!items.is_empty()).then(|| {
        format!(
            "No file gives these, so they were assumed: {}. --verbose lists them all, and [assume] in highwater.toml corrects one.",
            list(&items)
        )
    })
}

pub fn fixed(report: &Report) -> String {
    let done = match &report.remedy {
        Some(remedy) => {
            let lines =
                text::changes(&remedy.diffs, &remedy.steps).into_iter().chain([remedy.summary()]);
            paragraph(&format!("Changed {}.", plural(remedy.edits.len() as u64, "file")), lines)
        }
        None => "No file was changed.".into(),
    };
    format!("{done}\n\n{}", left_to_do(report)).trim_end().into()
}

/// What fails the gate, and is not mended by the remedy's diffs.
pub fn left_to_do(report: &Report) -> String {
    let is_left = |it: &&Finding| it.fails_gate() && it.after != Some(Outcome::NoneFound);
    let lines = report.findings.iter().filter(is_left).flat_map(|finding| {
        let why = match &finding.verdict.fix {
            _ if finding.after.is_some() => Vec::from_iter(finding.proof()),
            Some(_) if finding.steps.is_empty() => {
                vec!["Its diff was left out, because a second check of the changed files did not bear it out.".into()]
            }
            Some(_) if finding.diffs.is_empty() => finding.steps.clone(),
            Some(fix) => vec![format!("Fix: {}. That takes steps beside its diff, which a plain check lists.", fix.summary)],
            None => vec![finding.verdict.advice.as_ref().unwrap_or(&finding.verdict.sentence).clone()],
        };
        [text::title(finding, report)].into_iter().chain(why.into_iter().map(|it| format!("  {it}")))
    });
    section("No diff alone mends these", lines).unwrap_or_default()
}

pub fn baseline_written(baseline: &Baseline, path: &Path) -> String {
    format!(
        "Wrote {} to {path}. To fail only on new ones, pass --baseline {path}, or name it as `baseline` in {}.",
        plural(baseline.entries() as u64, "known failure"),
        Gate::FILE,
        path = path.display(),
    )
}
