//! Words a check's report for the page.

use std::collections::BTreeSet;

use highwater_check::{Finding, FlowReport, Report, System};
use highwater_explain::plural;
use highwater_import::Diff;
use highwater_messages::{self as page, Outcome};
use highwater_scenario::{Instant, Scenario, link};
use highwater_search::{Fix, Guarantee, Options};

use crate::{account, table};

/// It has no headline, which would speak of what has not been searched.
pub fn partial(report: &Report, system: &System, options: &Options) -> page::Report {
    let rows = table::rows(report, &options.guarantees);
    page::Report {
        headline: None,
        facts: facts(report, system),
        guarantees: table::columns(&rows, &options.guarantees),
        rows,
        bounds: format!(
            "“None found” is no proof: each run had up to {}, with at most {} of the kind that destroys data.",
            plural(options.faults.into(), "fault"),
            options.destructive,
        ),
        findings: report.findings.iter().map(|it| finding(it, report)).collect(),
        remedy: report
            .remedy
            .as_ref()
            .map(|it| page::Remedy { change: change(&it.diffs, &it.steps), summary: it.summary() }),
        notes: report.notes.clone(),
    }
}

pub fn whole(report: &Report, system: &System, options: &Options) -> page::Report {
    let (lead, rest) = report.headline();
    let grave = [Guarantee::NoLoss, Guarantee::NoSkips].into_iter();
    let grave = grave.filter_map(|it| FlowReport::worst(&report.flows, it));
    let outcome = match report.in_service {
        true => grave.map(|it| table::outcome(&it.outcome)).max().unwrap_or(Outcome::NotJudged),
        false => Outcome::Broken,
    };
    let headline = Some(page::Headline { lead, rest, outcome });
    page::Report { headline, ..partial(report, system, options) }
}

fn facts(report: &Report, system: &System) -> Vec<String> {
    let (read, brokers) = match system {
        System::Files { inputs, estate, .. } => {
            (plural(inputs.len() as u64, "file"), estate.brokers())
        }
        System::Scenario { scenario, .. } => ("1 scenario".into(), scenario.cluster.brokers.into()),
    };
    let applications: BTreeSet<_> = report.flows.iter().flat_map(|it| &it.application).collect();
    let topics: BTreeSet<_> = report.flows.iter().map(|it| &it.topic).collect();
    let counts = [(applications.len(), "application"), (topics.len(), "topic")].into_iter();
    let counts = counts.filter(|it| it.0 > 0).map(|(count, noun)| plural(count as u64, noun));
    let cluster = format!("Kafka {}, {}", report.kafka, plural(brokers.into(), "broker"));
    [read, cluster].into_iter().chain(counts).collect()
}

fn finding(finding: &Finding, report: &Report) -> page::Finding {
    let (verdict, failure) = (&finding.verdict, finding.verdict.counterexample());
    let fix = verdict.fix.as_ref().zip(failure);
    page::Finding {
        id: table::id(finding),
        outcome: table::outcome(&verdict.outcome),
        guarantees: finding.guarantees().map(|it| it.name().into()).collect(),
        title: finding.title(report),
        places: finding.places.iter().map(ToString::to_string).collect(),
        sentence: verdict.sentence.clone(),
        faults: failure.iter().flat_map(|it| it.steps.clone()).collect(),
        remarks: finding.remarks(),
        link: failure.map(|it| link::encode(&it.scenario, end(&it.scenario))),
        fix: fix.map(|(fix, failure)| fix_of(finding, fix, &failure.scenario)),
        advice: verdict.advice.clone(),
        questions: finding.questions.iter().map(account::assumption).collect(),
    }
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

fn change(diffs: &[Diff], steps: &[String]) -> page::Change {
    let diff = |it: &Diff| page::Diff { file: it.file.clone(), text: it.text.clone() };
    page::Change { diffs: diffs.iter().map(diff).collect(), steps: steps.to_vec() }
}

fn end(scenario: &Scenario) -> Instant {
    Instant::ZERO + scenario.duration
}
