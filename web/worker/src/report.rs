//! Words a check's report for the page.

use std::collections::BTreeSet;

use highwater_check::{Finding, FlowReport, QUEUES, Report, System};
use highwater_explain::plural;
use highwater_import::{Assumption, Diff, Source};
use highwater_messages::{self as page, Outcome};
use highwater_scenario::{Instant, Scenario, link};
use highwater_search::{Fix, Guarantee, Options};

use crate::{account, table};

/// It has no headline, which would speak of what has not been searched.
pub fn partial(report: &Report, system: &System, options: &Options) -> page::Report {
    let (drills, searched): (Vec<_>, Vec<_>) =
        options.guarantees.iter().partition(|it| it.is_drill());
    let (rows, drill_rows) = (table::rows(report, &searched), table::rows(report, &drills));
    page::Report {
        headline: None,
        facts: facts(report, system),
        guarantees: table::columns(&rows, &searched),
        rows,
        drills: table::drills(report, &drill_rows, &drills),
        drill_rows,
        zone_questions: zone_questions(report, system),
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
        queues: Some(page::Section { title: QUEUES.into(), lines: report.queue_lines() })
            .filter(|it| !it.lines.is_empty()),
        notes: report.notes.clone(),
    }
}

pub fn whole(report: &Report, system: &System, options: &Options) -> page::Report {
    let (lead, rest) = report.headline();
    let grave = [Guarantee::NoLoss, Guarantee::NoSkips].into_iter();
    let grave = grave.filter_map(|it| FlowReport::worst(&report.flows, it));
    let outcome = match report.in_service {
        true if report.verdicts().any(|it| it.loses_records()) => Outcome::Broken,
        true => grave.map(|it| table::outcome(&it.outcome)).max().unwrap_or(Outcome::NotJudged),
        false => Outcome::Broken,
    };
    let headline = Some(page::Headline { lead, rest, outcome });
    page::Report { headline, ..partial(report, system, options) }
}

/// The zones of the brokers, or else of the controllers, with the usual answers a click away.
fn zone_questions(report: &Report, system: &System) -> Vec<page::Assumption> {
    let Some(verdict) = FlowReport::worst(&report.flows, Guarantee::SurvivesZoneOutage) else {
        return Vec::new();
    };
    let (name, usual) = match verdict.lacks_zones() {
        true => ("racks", ["a,b,c", "a,b"]),
        false => ("controller-racks", ["3", "2"]),
    };
    let is_open = |it: &&Assumption| {
        verdict.drill.is_none() && it.name == name && matches!(it.source, Source::Assumed(_))
    };
    let ask =
        |it| page::Assumption { tries: usual.map(String::from).into(), ..account::assumption(it) };
    system
        .environments()
        .iter()
        .take(1)
        .flat_map(|it| &it.estate.assumptions)
        .filter(is_open)
        .map(ask)
        .collect()
}

fn facts(report: &Report, system: &System) -> Vec<String> {
    let (read, brokers) = match system {
        System::Files(files) => {
            let first = &files.environments[0];
            (plural(first.inputs.len() as u64, "file"), first.estate.brokers())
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
        is_grave: finding.is_grave(),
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
