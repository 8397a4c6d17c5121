//! A repository's report for people: one table, what fails the gate in full, and the rest in a
//! line each. Also what `--fix` and `--write-baseline` say.

use std::path::Path;

use highwater_check::{Baseline, Finding, FlowReport, Gate, Report, heading, label};
use highwater_explain::{list, plural};
use highwater_import::{Subject, ValueSource};
use highwater_scenario::text::one_line;
use highwater_search::{Guarantee, Outcome};

use super::text::{self, columns, paragraph, section};
use super::{Checked, blocks};

const MOST_OTHERS: usize = 12;

pub fn report(checked: &Checked) -> String {
    let report = checked.report;
    let mut parts = vec![text::headline(report), text::environments(checked), table(report)];
    let (failing, others): (Vec<_>, Vec<_>) =
        report.findings.iter().partition(|it| it.fails_gate());
    parts.extend(failing.iter().map(|it| text::finding(it, checked)));
    let (accepted, others): (Vec<_>, Vec<_>) =
        others.into_iter().partition(|it| it.waiver.is_some());
    parts.extend(section("Accepted", accepted.iter().map(|it| line(it, report))));
    let more = others.len().checked_sub(MOST_OTHERS).filter(|it| *it > 0);
    let more = more.map(|it| format!("And {it} more."));
    parts.extend(section(
        "Not required (--verbose explains these, and --require makes them count)",
        others.iter().take(MOST_OTHERS).map(|it| line(it, report)).chain(more),
    ));
    parts.extend(text::about_the_gate(checked));
    let has_fix = failing.iter().any(|it| it.verdict.fix.is_some());
    let last = [
        Some(text::bounds(checked)),
        assumed(checked),
        has_fix.then(|| {
            "--fix applies each change that is only an edit of your files, and --diff shows them.".into()
        }),
    ];
    parts.push(last.into_iter().flatten().map(|it| one_line(&it)).collect::<Vec<_>>().join("\n"));
    parts.join("\n\n")
}

fn table(report: &Report) -> String {
    let guarantees = report.columns();
    let has_several = report.environments.len() > 1;
    let heads = has_several.then_some("environment").into_iter().chain(["application", "topic"]);
    let heads = heads.chain(guarantees.iter().map(|it| it.name())).chain(["also broken"]);
    let mut rows = vec![heads.map(String::from).collect::<Vec<_>>()];
    for row in report.rows(&Guarantee::ALL) {
        let first = row.flows[0];
        let mut cells = Vec::from_iter(has_several.then(|| first.environment.name.clone()));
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
        all.filter(|(_, it)| matches!(it.source, ValueSource::Assumed(_))).partition(
            |(index, it)| *index == 0 && it.subject == Subject::Cluster && it.name != "topic",
        );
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

pub fn fixed(checked: &Checked) -> String {
    let done = match &checked.report.remedy {
        Some(remedy) => {
            let lines =
                blocks::changes(&remedy.diffs, &remedy.steps).into_iter().chain([remedy.summary()]);
            paragraph(&format!("Changed {}.", plural(remedy.edits.len() as u64, "file")), lines)
        }
        None => "No file was changed.".into(),
    };
    format!("{done}\n\n{}", left_to_do(checked)).trim_end().into()
}

/// What still fails the gate once the remedy's diffs are applied.
pub fn left_to_do(checked: &Checked) -> String {
    // An edit can change why something is not judged, so these are the second check's findings.
    let after = Checked { report: checked.report.after_remedy(), ..*checked };
    let unjudged = after.report.findings.iter();
    let unjudged =
        unjudged.filter(|it| it.fails_gate() && it.verdict.outcome == Outcome::NotJudged);
    let mut parts = Vec::from_iter(still_broken(checked.report));
    parts.extend(unjudged.map(|it| text::finding(it, &after)));
    parts.extend(text::unread(checked.report));
    parts.join("\n\n")
}

fn still_broken(report: &Report) -> Option<String> {
    let lines = report.still_broken().flat_map(|finding| {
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
    section("No diff alone mends these", lines)
}

pub fn baseline_written(baseline: &Baseline, path: &Path) -> String {
    format!(
        "Wrote {} to {path}. To fail only on new ones, pass --baseline {path}, or name it as `baseline` in {}.",
        plural(baseline.entries() as u64, "known failure"),
        Gate::FILE,
        path = path.display(),
    )
}
