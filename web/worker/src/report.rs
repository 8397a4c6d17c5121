//! Words a check's report for the page.

use std::collections::BTreeSet;

use highwater_check::{EnvironmentSummary, FlowReport, Gate, QUEUES, Report, Status, System};
use highwater_explain::{list, plural};
use highwater_import::{Assumption, Environment, UNKNOWN_TOPIC, ValueSource, Warning};
use highwater_messages::{self as page, Aside, Outcome, Settle};
use highwater_search::Guarantee;

use crate::read::Given;
use crate::table::{self, Table};
use crate::{account, finding};

/// It has no headline, which would speak of what has not been searched.
pub fn partial(report: &Report, given: &Given) -> page::Report {
    let (drills, searched): (Vec<_>, Vec<_>) =
        Guarantee::ALL.into_iter().partition(|it| it.is_drill());
    let columns = if given.is_repository { columns(&given.gate) } else { searched.clone() };
    let table = Table::new(report, given.is_repository);
    let environment = |home: &EnvironmentSummary| {
        let flows = Vec::from_iter(
            (0..report.flows.len()).filter(|it| *report.flows[*it].environment == *home),
        );
        page::Environment {
            title: (report.environments.len() > 1).then(|| (home.name.clone(), about(home))),
            rows: table.rows(&flows, &columns),
            drills: drills.iter().map(|it| table.drill(&flows, *it)).collect(),
            drill_rows: table.drill_rows(&flows, &drills),
        }
    };
    let all = Vec::from_iter(0..report.flows.len());
    page::Report {
        facts: facts(report, given),
        columns: columns.iter().copied().map(table::column).collect(),
        environments: report.environments.iter().map(environment).collect(),
        guarantees: searched.iter().map(|it| table.worst(&all, *it)).collect(),
        zone_questions: zone_questions(report, &given.system),
        bounds: given.gate.bounds(),
        findings: report.findings.iter().map(|it| finding::of(it, report, given)).collect(),
        asides: asides(report, given),
        remedy: report.remedy.as_ref().map(|it| page::Remedy {
            change: finding::change(&it.diffs, &it.steps),
            summary: it.summary(),
        }),
        queues: Some(page::Section { title: QUEUES.into(), lines: report.queue_lines() })
            .filter(|it| !it.lines.is_empty()),
        notes: report.notes.clone(),
        ..page::Report::default()
    }
}

pub fn whole(report: &Report, given: &Given, rate: page::Rate) -> page::Report {
    let (lead, rest) = report.headline();
    let outcome = gravity(report);
    // A repository can do nearly every kind of harm somewhere, so listing the kinds says little.
    let work = (given.is_repository && outcome == Outcome::Broken).then(|| work_to_do(report));
    let headline = Some(page::Headline { lead, rest: work.flatten().unwrap_or(rest), outcome });
    let ending = report.gate_result();
    let fate = if ending.status == Status::Passes { "pass" } else { "fail" };
    let ending =
        format!("With these files and choices, highwater check would {fate}. {}", ending.sentence);
    page::Report {
        headline,
        ending: given.is_repository.then_some(ending),
        rate,
        ..partial(report, given)
    }
}

fn work_to_do(report: &Report) -> Option<String> {
    let (failing, others): (Vec<_>, Vec<_>) =
        report.findings.iter().partition(|it| it.fails_gate());
    let broken = failing.iter().filter(|it| it.verdict.counterexample().is_some()).count();
    let some = |count: usize, noun| (count > 0).then(|| plural(count as u64, noun));
    let work = [
        some(broken, "failure").map(|it| format!("{it} to mend")),
        some(failing.len() - broken, "doubt").map(|it| format!("{it} to settle")),
        some(report.unread.len(), "file").map(|it| format!("{it} that could not be read")),
    ];
    let work = list(&Vec::from_iter(work.into_iter().flatten()));
    let others =
        some(others.len(), "other finding").map(|it| format!(" {it} would not fail the check."));
    (!failing.is_empty()).then(|| format!("You have {work}.{}", others.unwrap_or_default()))
}

/// What the headline's lead amounts to. Like the lead, it passes over what is accepted.
fn gravity(report: &Report) -> Outcome {
    let open = report.flows.iter().flat_map(|flow| {
        flow.verdicts.iter().filter(|it| !flow.waivers.contains_key(&it.guarantee))
    });
    let is_idle = report.flows.iter().any(|it| !it.in_service && it.waivers.is_empty());
    if is_idle || open.clone().any(|it| it.loses_records()) {
        return Outcome::Broken;
    }
    let grave = open.filter(|it| it.guarantee <= Guarantee::NoSkips);
    let doubt = (!report.unread.is_empty()).then_some(Outcome::NotJudged);
    grave.map(|it| table::outcome(&it.outcome)).chain(doubt).max().unwrap_or(Outcome::NotJudged)
}

/// A repository has many rows, so it has only the columns that most teams ask about, and its own.
fn columns(gate: &Gate) -> Vec<Guarantee> {
    use Guarantee::*;
    let usual =
        [NoLoss, NoSkips, NoDuplicates, InOrder, SurvivesZoneOutage, SurvivesRollingRestart];
    let room =
        usual.len().saturating_sub(gate.required.iter().filter(|it| !usual.contains(it)).count());
    let columns: BTreeSet<_> = usual.into_iter().take(room).chain(gate.required.clone()).collect();
    columns.into_iter().collect()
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
        verdict.drill.is_none() && it.name == name && matches!(it.source, ValueSource::Assumed(_))
    };
    let ask = |it: &Environment| {
        let open = it.estate.assumptions.iter().find(is_open)?;
        Some(page::Assumption {
            tries: usual.map(String::from).into(),
            ..account::assumption(open)
        })
    };
    // An answer is for every environment, so it must not replace the zones that one's files give.
    let asked: Option<Vec<_>> = system.environments().iter().map(ask).collect();
    asked.into_iter().flatten().take(1).collect()
}

fn cluster(home: &EnvironmentSummary) -> String {
    format!("Kafka {}, {}", home.kafka, plural(home.brokers.into(), "broker"))
}

fn about(home: &EnvironmentSummary) -> String {
    let place = home.at.as_ref().map_or("no file gives this cluster".into(), ToString::to_string);
    let use_ = if home.is_development { " · seems to be for development" } else { "" };
    format!("{} · {place}{use_}", cluster(home))
}

fn facts(report: &Report, Given { system, .. }: &Given) -> Vec<String> {
    let inputs = system.environments().iter().flat_map(|it| &it.inputs);
    let read = match system {
        System::Files(_) => {
            plural(BTreeSet::from_iter(inputs.map(|it| &it.name)).len() as u64, "file")
        }
        System::Scenario { .. } => "1 scenario".into(),
    };
    let clusters = match &report.environments[..] {
        [only] if only.is_development => format!("{}, seemingly for development", cluster(only)),
        [only] if only.at.is_none() && !only.name.is_empty() => {
            format!("{} (assumed)", cluster(only))
        }
        [only] => cluster(only),
        all => format!("{} environments, each checked apart", all.len()),
    };
    let applications: BTreeSet<_> = report.flows.iter().flat_map(|it| &it.application).collect();
    let topics = BTreeSet::from_iter(
        report.flows.iter().map(|it| &it.topic).filter(|it| *it != UNKNOWN_TOPIC),
    );
    let counts = [(applications.len(), "application"), (topics.len(), "topic")].into_iter();
    let counts = counts.filter(|it| it.0 > 0).map(|(count, noun)| plural(count as u64, noun));
    [read, clusters].into_iter().chain(counts).collect()
}

fn asides(report: &Report, given: &Given) -> Vec<Aside> {
    let at_top = |why: &str, line: Option<String>| {
        line.map(|lines| Settle {
            lead: format!("{why}, put this at the top of {}:", Gate::FILE),
            lines,
        })
    };
    let warnings = |all: &[Warning]| Vec::from_iter(all.iter().map(account::warning));
    let count = |count: usize, noun| plural(count as u64, noun);
    let stray = |name: &String| {
        page::Warning {
        place: name.clone(),
        key: String::new(),
        message: "This is no part of any cluster or application that was found. To check it, remove the folder.".into(),
    }
    };
    let all = [
        Aside {
            id: "check-unread".into(),
            fact: Some(format!("{} not read", count(report.unread.len(), "file"))),
            title: "Files that could not be read".into(),
            items: warnings(&report.unread),
            settle: at_top(
                "The answer says nothing of them. If they do not matter",
                report.settle_unread(),
            ),
        },
        Aside {
            id: "check-strays".into(),
            fact: Some(format!("{} left out", count(given.strays.len(), "file"))),
            title: "Given beside the folder, and left out".into(),
            items: given.strays.iter().map(stray).collect(),
            settle: None,
        },
        Aside {
            id: "check-stale".into(),
            fact: Some(count(report.stale.len(), "stale exception")),
            title: "Stale exceptions".into(),
            items: warnings(&report.stale),
            settle: None,
        },
        Aside {
            id: "check-development".into(),
            fact: None,
            title: "An environment for development fails the check too".into(),
            items: Vec::new(),
            settle: at_top("To check only the others", report.settle_development()),
        },
    ];
    all.into_iter().filter(|it| !it.items.is_empty() || it.settle.is_some()).collect()
}
