//! A finished report as plain text, to attach to a ticket or a review.

use highwater_messages::{Account, Change, Finding, Grounds, Guarantee, Report, Row, Verdict};

use super::change;

pub fn text(report: &Report, account: &Account) -> String {
    let headline = report.headline.iter().map(|it| format!("{} {}", it.lead, it.rest));
    let mut parts = vec![
        part(&String::from_iter(headline), [report.facts.join(" · ")]),
        part("Verdicts", table(&report.guarantees, &report.rows)),
        part("Drills", table(&report.drills, &report.drill_rows)),
    ];
    parts.extend(report.findings.iter().map(finding));
    parts.extend(report.remedy.iter().map(|it| {
        part(
            "All the changes together",
            changed(&it.change).into_iter().chain([it.summary.clone()]),
        )
    }));
    parts.extend(report.queues.iter().map(|it| part(&it.title, it.lines.clone())));
    let tried = report.guarantees.iter().chain(&report.drills).filter_map(|it| match &it.worst {
        Some(Verdict { grounds: Grounds::Sentence(sentence), .. }) => {
            Some(format!("{}: {sentence}", it.heading))
        }
        _ => None,
    });
    let assumed = account.assumptions.iter();
    let warnings = account.warnings.iter();
    parts.extend([
        part("What was tried", tried.chain([report.bounds.clone()]).chain(report.notes.clone())),
        part("Assumptions", assumed.map(|it| format!("{}={} ({})", it.name, it.value, it.source))),
        part("Warnings", warnings.map(|it| format!("{} {}: {}", it.place, it.key, it.message))),
    ]);
    parts.concat()
}

fn table(columns: &[Guarantee], rows: &[Row]) -> Vec<String> {
    let lines = rows.iter().flat_map(|row| {
        let verdicts = columns.iter().zip(&row.verdicts).filter_map(|(it, verdict)| {
            let Verdict { outcome, downtime, .. } = verdict.as_ref()?;
            let downtime = downtime.as_ref().map(|it| format!(", {it}")).unwrap_or_default();
            Some(format!("{}: {}{downtime}", it.heading, outcome.label()))
        });
        let application = row.application.as_deref().unwrap_or("Default clients");
        let verdicts = Vec::from_iter(verdicts).join("; ");
        [format!("{application} on {}", row.topics.join(", ")), format!("  {verdicts}")]
    });
    lines.collect()
}

/// Empty if there are no lines.
fn part(title: &str, lines: impl IntoIterator<Item = String>) -> String {
    let lines: String = lines.into_iter().map(|line| format!("  {line}\n")).collect();
    if lines.is_empty() { lines } else { format!("{}\n{lines}\n", title.trim_end()) }
}

fn finding(it: &Finding) -> String {
    let mut lines = Vec::from_iter((!it.places.is_empty()).then(|| it.places.join(", ")));
    lines.extend([&it.sentence].into_iter().chain(&it.faults).chain(&it.remarks).cloned());
    if let Some(fix) = &it.fix {
        lines.push(fix.summary.clone());
        lines.extend(changed(&fix.change));
        lines.extend(fix.proof.iter().map(|proof| &proof.sentence).chain([&fix.price]).cloned());
    }
    lines.extend(it.advice.clone());
    part(&format!("{} ({})", it.title, it.outcome.label()), lines)
}

fn changed(change: &Change) -> Vec<String> {
    change::text(change).lines().map(String::from).collect()
}
