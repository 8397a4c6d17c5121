//! A finished report as plain text, to attach to a ticket or a review.

use highwater_messages::{
    Account, Finding, FixPatch, Grounds, Guarantee, Report, Row, Settle, Verdict,
};

use super::change;

pub fn text(report: &Report, account: &Account) -> String {
    let headline = report.headline.iter().map(|it| format!("{} {}", it.lead, it.rest));
    let facts = [report.facts.join(" · ")].into_iter().chain(report.ending.clone());
    let mut parts = vec![part(&String::from_iter(headline), facts)];
    for environment in &report.environments {
        let of = environment.title.as_ref().map(|(name, about)| format!(" in {name} ({about})"));
        let of = of.unwrap_or_default();
        parts.push(part(&format!("Verdicts{of}"), table(&report.columns, &environment.rows)));
        let drills = table(&environment.drills, &environment.drill_rows);
        parts.push(part(
            &format!("Drills{of}"),
            drills.into_iter().chain(tried(&environment.drills)),
        ));
    }
    parts.extend(report.findings.iter().map(finding));
    parts.extend(report.asides.iter().map(|aside| {
        let items = aside.items.iter().map(|it| format!("{}: {}", it.place, it.message));
        part(&aside.title, items.chain(aside.settle.iter().flat_map(settle)))
    }));
    parts.extend(report.remedy.iter().map(|it| {
        part(
            "All the changes together",
            changed(&it.change).into_iter().chain([it.summary.clone()]),
        )
    }));
    parts.extend(report.queues.iter().map(|it| part(&it.title, it.lines.clone())));
    let tried = tried(&report.guarantees);
    let assumed = account.assumptions.iter();
    let warnings = account.warnings.iter();
    parts.extend([
        part("What was tried", tried.chain([report.bounds.clone()]).chain(report.notes.clone())),
        part("Assumptions", assumed.map(|it| format!("{}={} ({})", it.name, it.value, it.source))),
        part("Warnings", warnings.map(|it| format!("{} {}: {}", it.place, it.key, it.message))),
    ]);
    parts.concat()
}

fn tried(guarantees: &[Guarantee]) -> impl Iterator<Item = String> {
    guarantees.iter().filter_map(|it| match &it.worst {
        Some(Verdict { grounds: Grounds::Sentence(sentence), .. }) => {
            Some(format!("{}: {sentence}", it.heading))
        }
        _ => None,
    })
}

fn settle(Settle { lead, lines }: &Settle) -> impl Iterator<Item = String> {
    [lead.clone()].into_iter().chain(lines.lines().map(|it| format!("  {it}")))
}

fn table(columns: &[Guarantee], rows: &[Row]) -> Vec<String> {
    let lines = rows.iter().flat_map(|row| {
        let verdicts = columns.iter().zip(&row.verdicts).filter_map(|(it, verdict)| {
            let Verdict { outcome, is_accepted, downtime, .. } = verdict.as_ref()?;
            let downtime = downtime.as_ref().map(|it| format!(", {it}")).unwrap_or_default();
            let accepted = if *is_accepted { ", accepted" } else { "" };
            Some(format!("{}: {}{accepted}{downtime}", it.heading, outcome.label()))
        });
        let verdicts = verdicts.chain(row.also_broken.iter().map(|it| format!("{}: broken", it.0)));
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
    lines.extend(it.waiver.iter().chain([&it.sentence]).chain(&it.faults).cloned());
    lines.extend(it.size.iter().chain(&it.remarks).cloned());
    if let Some(fix) = &it.fix {
        lines.push(fix.summary.clone());
        lines.extend(changed(&fix.change));
        lines.extend(fix.proof.iter().map(|proof| &proof.sentence).chain([&fix.price]).cloned());
    }
    lines.extend(it.advice.clone());
    lines.extend(it.settle.iter().flat_map(settle));
    let standing = match it.waiver {
        Some(_) => ", accepted",
        None if it.is_optional => ", not required",
        None => "",
    };
    part(&format!("{} ({}{standing})", it.title, it.outcome.label()), lines)
}

fn changed(change: &FixPatch) -> Vec<String> {
    change::text(change).lines().map(String::from).collect()
}
