//! Puts what import and search found into the page's messages.

use highwater_check::{Finding, Report};
use highwater_explain::plural;
use highwater_import::{Estate, Source};
use highwater_messages::{self as page, Account, Failure, Outcome, Reply};
use highwater_scenario::{Instant, Scenario, Span, link};
use highwater_search::{self as search, Counterexample, Fix, Guarantee, Stage, Verdict};

/// Playing starts this long before the first fault.
const LEAD_IN: Span = Span::seconds(2);

pub fn imported(import: &Estate, searches: bool) -> Reply {
    let overview = import.overview().ok();
    let values = overview.iter().flat_map(|it| &it.values).map(|it| page::Value {
        owner: it.owner.to_string(),
        key: it.key.into(),
        value: it.value.clone(),
        source: it.source.to_string(),
        is_from_file: matches!(it.source, Source::File(_)),
        is_notable: it.notable,
    });
    let assumptions = import.assumptions.iter().map(|it| page::Assumption {
        name: it.name.clone(),
        label: it.label.clone(),
        value: it.value.clone(),
        options: it.options.clone(),
        source: it.source.to_string(),
    });
    let warnings = import.warnings.iter().map(|it| page::Warning {
        place: format!("{}:{}", it.at.file, it.at.line),
        key: it.key.clone(),
        message: it.message.clone(),
    });
    let account = Account {
        link: overview.iter().map(|it| link::encode(&it.scenario, Instant::ZERO)).collect(),
        values: values.collect(),
        assumptions: assumptions.collect(),
        warnings: warnings.collect(),
        scaling: overview.iter().flat_map(|it| it.scaling.clone()).collect(),
        not_modelled: import.not_modelled.iter().cloned().collect(),
    };
    let searched = Guarantee::ALL.into_iter().filter(|_| searches);
    Reply::Imported(account, searched.map(|it| verdict(it, Outcome::Open)).collect())
}

pub fn working(stage: Stage, runs: u64) -> Reply {
    Reply::Working(format!("{stage}: {} so far", plural(runs, "run")))
}

pub fn found(report: &Report) -> impl Iterator<Item = Reply> {
    let broken = report.verdicts().filter(|it| it.counterexample().is_some());
    broken.map(|it| Reply::Found(judged(it, report)))
}

pub fn checked(report: &Report) -> Reply {
    let (lead, rest) = report.headline();
    Reply::Checked {
        status: format!("{lead} {rest}"),
        verdicts: report.verdicts().map(|it| judged(it, report)).collect(),
        notes: report.notes.clone(),
    }
}

fn judged(it: &Verdict, report: &Report) -> page::Verdict {
    let outcome = match &it.outcome {
        search::Outcome::Broken(broken) => {
            let finding = report
                .findings
                .iter()
                .find(|finding| finding.guarantees().any(|own| own == it.guarantee));
            let fix = it
                .fix
                .as_ref()
                .zip(finding)
                .map(|(fix, finding)| remedy(fix, &broken.scenario, finding));
            Outcome::Broken(Box::new(Failure { fix, advice: it.advice.clone(), ..failure(broken) }))
        }
        search::Outcome::NoneFound => Outcome::NoneFound(it.sentence.clone()),
        search::Outcome::NotApplicable => Outcome::NotApplicable(it.sentence.clone()),
        search::Outcome::NotJudged => Outcome::NotJudged(it.sentence.clone()),
    };
    verdict(it.guarantee, outcome)
}

fn verdict(guarantee: Guarantee, outcome: Outcome) -> page::Verdict {
    page::Verdict { name: guarantee.name().into(), promise: guarantee.promise().into(), outcome }
}

fn failure(counterexample: &Counterexample) -> Failure {
    let scenario = &counterexample.scenario;
    Failure {
        faults: plural(counterexample.faults() as u64, "fault"),
        sentence: counterexample.sentence.clone(),
        steps: counterexample.steps.clone(),
        link: link::encode(scenario, before_the_faults(scenario)),
        fix: None,
        advice: None,
    }
}

fn remedy(fix: &Fix, broken: &Scenario, finding: &Finding) -> page::Fix {
    let diffs = finding.diffs.iter().map(|it| (it.file.clone(), it.text.clone()));
    // Both runs go on for as long as the fixed one needs.
    let broken = Scenario { duration: fix.scenario.duration, ..broken.clone() };
    page::Fix {
        summary: format!("Fix: {}.", fix.summary),
        price: format!("{} {}", finding.proof().unwrap_or_default(), fix.price),
        link: link::encode_comparison(&fix.scenario, &broken, before_the_faults(&broken)),
        snippets: diffs
            .chain(finding.steps.iter().map(|it| ("a step".into(), it.clone())))
            .collect(),
    }
}

fn before_the_faults(scenario: &Scenario) -> Instant {
    let first = scenario.events.iter().map(|event| event.at).min().unwrap_or_default();
    first - LEAD_IN
}
