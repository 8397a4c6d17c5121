//! A check's report for people: the answer, a table, one paragraph for each finding, and the rest.

use highwater_check::{Finding, QUEUES, Report, label};
use highwater_explain::plural;
use highwater_import::{Diff, Estate};
use highwater_scenario::text::one_line;
use highwater_scenario::{Instant, Scenario, link};
use highwater_search::{Guarantee, Outcome};

use crate::link::address;

/// `base` is the playground's address, for links.
pub fn report(
    report: &Report,
    estate: Option<&Estate>,
    required: &[Guarantee],
    base: Option<&str>,
) -> String {
    let (lead, rest) = report.headline();
    let (drills, searched): (Vec<_>, Vec<_>) =
        Guarantee::ALL.into_iter().partition(|it| it.is_drill());
    let mut parts = vec![one_line(format!("{lead} {rest}").trim_end())];
    parts.extend([table(report, &searched), table(report, &drills)]);
    parts.extend(report.findings.iter().map(|it| finding(it, report, required, base)));
    let without_finding = report.verdicts().filter(|it| it.holds() || it.lacks_premise());
    parts.extend(without_finding.map(|it| {
        let worst_run = it.drill.as_ref().and_then(|it| play(&it.scenario, base));
        paragraph(
            &format!("{}: {}", it.guarantee.name(), label(&it.outcome)),
            [it.sentence.clone()].into_iter().chain(worst_run),
        )
    }));
    let queues = report.queue_lines();
    parts.extend((!queues.is_empty()).then(|| paragraph(QUEUES, queues)));
    if let Some(remedy) = &report.remedy {
        let is_told = report
            .findings
            .iter()
            .any(|it| (&it.diffs, &it.steps) == (&remedy.diffs, &remedy.steps));
        let lines = if is_told { Vec::new() } else { changes(&remedy.diffs, &remedy.steps) };
        parts.push(paragraph(
            "All the changes together",
            lines.into_iter().chain([remedy.summary()]),
        ));
    }
    if let Some(estate) = estate {
        let values = estate.overview().map(|it| it.values).unwrap_or_default();
        parts.push(estate.account(&values, &[]).trim_end().to_owned());
    }
    parts.push(paragraph(
        &format!("Kafka {}, {} in all.", report.kafka, plural(report.runs, "run")),
        report.notes.clone(),
    ));
    parts.join("\n\n")
}

/// Names from the user's files are in these lines, so each is kept to one.
fn paragraph(title: &str, lines: impl IntoIterator<Item = String>) -> String {
    let lines = lines.into_iter().map(|line| {
        let cells: Vec<String> = line.split('\t').map(one_line).collect();
        format!("\n  {}", cells.join("\t"))
    });
    one_line(title) + &lines.collect::<String>()
}

fn play(scenario: &Scenario, base: Option<&str>) -> Option<String> {
    Some(format!("Play it: {}", address(base?, &link::encode(scenario, Instant::ZERO))))
}

fn table(report: &Report, guarantees: &[Guarantee]) -> String {
    let heads = ["application", "topic"].into_iter().chain(guarantees.iter().map(|it| it.name()));
    let mut rows = vec![heads.map(String::from).collect::<Vec<_>>()];
    for flow in &report.flows {
        let application = flow
            .application
            .as_ref()
            .map_or("(none)".into(), |it| format!("{it} ({})", flow.library));
        let cell = |&it: &Guarantee| match flow.verdict(it).map(|it| (&it.outcome, &it.drill)) {
            None | Some((Outcome::NotApplicable, _)) => "-".to_owned(),
            Some((outcome, Some(drill))) => {
                format!("{}, {}", label(outcome), drill.downtime_in_words())
            }
            Some((outcome, None)) => label(outcome),
        };
        rows.push(
            [one_line(&application), flow.topic.clone()]
                .into_iter()
                .chain(guarantees.iter().map(cell))
                .collect(),
        );
    }
    let widths: Vec<usize> = (0..rows[0].len())
        .map(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0))
        .collect();
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).map(|(cell, width)| format!("{cell:width$}  "));
        cells.collect::<String>().trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

fn finding(
    finding: &Finding,
    report: &Report,
    required: &[Guarantee],
    base: Option<&str>,
) -> String {
    let verdict = &finding.verdict;
    let places: Vec<String> = finding.places.iter().take(3).map(ToString::to_string).collect();
    let at = if places.is_empty() || verdict.outcome == Outcome::NotJudged {
        String::new()
    } else {
        format!(" ({})", places.join(", "))
    };
    let mut lines = vec![format!("{}{at}.", finding.title(report)), verdict.sentence.clone()];
    if let Some(counterexample) = verdict.counterexample() {
        lines.extend(counterexample.steps.iter().map(|step| format!("  {step}")));
        lines.extend(play(&counterexample.scenario, base));
    }
    lines.extend(finding.remarks());
    if let Some(fix) = &verdict.fix {
        lines.push(format!("Fix: {}.", fix.summary));
        lines
            .extend(changes(&finding.diffs, &finding.steps).iter().map(|line| format!("  {line}")));
        lines.extend(finding.proof());
        lines.push(format!("Price: {}", fix.price));
    }
    lines.extend(verdict.advice.clone());
    let mark = match finding.guarantees().any(|it| required.contains(&it)) {
        true => label(&verdict.outcome).to_uppercase(),
        false => format!("{}, not required", label(&verdict.outcome)),
    };
    let names: Vec<&str> = finding.guarantees().map(Guarantee::name).collect();
    paragraph(&format!("{}: {mark}", names.join(", ")), lines)
}

fn changes(diffs: &[Diff], steps: &[String]) -> Vec<String> {
    let texts = diffs.iter().map(|diff| &diff.text).chain(steps);
    texts.flat_map(|text| text.lines()).map(String::from).collect()
}
