//! Words one finding for its card.

use highwater_check::{Finding, Gate, Report, System};
use highwater_import::Diff;
use highwater_messages::{self as page, Settle};
use highwater_scenario::{Instant, Scenario, link};
use highwater_search::{Fix, Guarantee};

use crate::read::Given;
use crate::{account, table};

pub fn of(finding: &Finding, report: &Report, given: &Given) -> page::Finding {
    let (verdict, failure) = (&finding.verdict, finding.verdict.counterexample());
    let fix = verdict.fix.as_ref().zip(failure);
    let asked = finding.questions.iter().map(account::assumption);
    let lacking =
        finding.settled_by.iter().map(|(name, example)| question(name, example, &given.system));
    let settle = Settle {
        lead: format!("To settle it for good, add this to {}:", Gate::FILE),
        lines: finding.settle.join("\n"),
    };
    page::Finding {
        id: table::id(finding),
        outcome: table::outcome(&verdict.outcome),
        is_urgent: if given.is_repository { finding.fails_gate() } else { finding.is_grave() },
        is_optional: given.is_repository && finding.required.is_empty(),
        waiver: finding.waiver.as_ref().map(ToString::to_string),
        guarantees: finding.guarantees().map(|it| it.name().into()).collect(),
        title: finding.title(report),
        places: finding.places.iter().map(ToString::to_string).collect(),
        sentence: verdict.sentence.clone(),
        faults: failure.iter().flat_map(|it| it.steps.clone()).collect(),
        counts_records: failure.is_some() && verdict.guarantee <= Guarantee::NoReprocessing,
        size: finding.size.clone(),
        remarks: finding.remarks(),
        link: failure.map(|it| link::encode(&it.scenario, end(&it.scenario))),
        fix: fix.map(|(fix, failure)| fix_of(finding, fix, &failure.scenario)),
        advice: verdict.advice.clone(),
        questions: asked.chain(lacking).collect(),
        settle: (given.is_repository && !finding.settle.is_empty()).then_some(settle),
    }
}

/// Asks for a fact that no file gives.
fn question(name: &str, example: &str, system: &System) -> page::Assumption {
    let mut listed = system.environments().iter().flat_map(|it| &it.estate.assumptions);
    let listed = listed.find(|it| it.name == name || it.own_name() == name);
    let listed = listed.map(account::assumption).unwrap_or_default();
    let (example, topics) = (format!("such as {example}"), "names, with commas".to_owned());
    let (label, hint) = match name.rsplit_once('/') {
        Some((owner, "reads")) => (format!("Which topics does {owner} read?"), topics),
        Some((owner, "writes")) => (format!("Which topics does {owner} write?"), topics),
        Some((owner, "library")) => (format!("Which client library does {owner} use?"), example),
        _ if listed.label.is_empty() => (name.into(), example),
        _ => (listed.label.clone(), example),
    };
    page::Assumption { name: name.into(), label, hint: Some(hint), ..listed }
}

fn fix_of(finding: &Finding, fix: &Fix, broken: &Scenario) -> page::Fix {
    // Both runs go on for as long as the fixed one needs.
    let broken = Scenario { duration: fix.scenario.duration, ..broken.clone() };
    let proof = finding.after.as_ref().map(table::outcome).zip(finding.proof());
    page::Fix {
        summary: format!("Fix: {}.", fix.summary),
        price: fix.price.clone(),
        link: link::encode_comparison(&fix.scenario, &broken, end(&broken)),
        change: change(&finding.diffs, &finding.steps),
        proof: proof.map(|(outcome, sentence)| page::Proof { outcome, sentence }),
    }
}

pub fn change(diffs: &[Diff], steps: &[String]) -> page::FixPatch {
    let diff = |it: &Diff| page::Diff { file: it.file.clone(), text: it.text.clone() };
    page::FixPatch { diffs: diffs.iter().map(diff).collect(), steps: steps.to_vec() }
}

fn end(scenario: &Scenario) -> Instant {
    Instant::ZERO + scenario.duration
}
