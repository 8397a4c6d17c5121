//! Puts what import and search found into the page's messages.

use highwater_explain::plural;
use highwater_import::{Change, Import, Source};
use highwater_messages::{self as page, Account, Failure, Outcome, Reply};
use highwater_scenario::{Instant, Scenario, Span, link};
use highwater_search::{Check, Counterexample, Fix, Guarantee, Stage, Verdict};

/// Playing starts this long before the first fault.
const LEAD_IN: Span = Span::seconds(2);

pub fn imported(import: &Import, searches: bool) -> Reply {
    let values = import.values.iter().map(|it| page::Value {
        owner: it.owner.to_string(),
        key: it.key.into(),
        value: it.value.clone(),
        source: it.source.to_string(),
        is_from_file: matches!(it.source, Source::File(_)),
        is_notable: it.notable,
    });
    let assumptions = import.assumptions.iter().map(|it| page::Assumption {
        name: it.name.into(),
        label: it.label.into(),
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
        link: link::encode(&import.scenario, Instant::ZERO),
        values: values.collect(),
        assumptions: assumptions.collect(),
        warnings: warnings.collect(),
        scaling: import.scaling.clone(),
        not_modelled: import.not_modelled.iter().cloned().collect(),
    };
    let searched = Guarantee::ALL.into_iter().filter(|_| searches);
    Reply::Imported(account, searched.map(|it| verdict(it, Outcome::Open)).collect())
}

pub fn working(stage: Stage, runs: u64) -> Reply {
    Reply::Working(format!("{stage}: {} so far", plural(runs, "run")))
}

pub fn found(guarantee: Guarantee, counterexample: &Counterexample) -> Reply {
    Reply::Found(verdict(guarantee, Outcome::Broken(Box::new(failure(counterexample)))))
}

pub fn checked(check: &Check, import: &Import, faults: u8) -> Reply {
    let judged = |it @ Verdict { guarantee, sentence, fix, advice, .. }: &Verdict| {
        let outcome = it.counterexample().map_or(Outcome::NoneFound(sentence.clone()), |broken| {
            let fix = fix.as_ref().map(|fix| remedy(fix, &broken.scenario, import, faults));
            Outcome::Broken(Box::new(Failure { fix, advice: advice.clone(), ..failure(broken) }))
        });
        verdict(*guarantee, outcome)
    };
    let broken = check.verdicts.iter().filter(|it| !it.holds()).count();
    let (all, runs) = (check.verdicts.len(), plural(check.runs, "run"));
    Reply::Checked {
        status: format!("{broken} of {all} guarantees broken, in {runs}."),
        verdicts: check.verdicts.iter().map(judged).collect(),
        notes: check.notes.clone(),
    }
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

fn remedy(fix: &Fix, broken: &Scenario, import: &Import, faults: u8) -> page::Fix {
    let (runs, faults) = (plural(fix.runs, "run"), plural(faults.into(), "fault"));
    let settings = fix.settings.iter().filter(|it| it.is_setting);
    let changes: Vec<Change> =
        settings.map(|it| Change::new(&fix.scenario, it.owner, it.key, &it.value)).collect();
    // Both runs go on for as long as the fixed one needs.
    let broken = Scenario { duration: fix.scenario.duration, ..broken.clone() };
    page::Fix {
        summary: format!("Fix: {}.", fix.summary),
        price: format!("With that, none found in {runs} with up to {faults}. {}", fix.price),
        link: link::encode_comparison(&fix.scenario, &broken, before_the_faults(&broken)),
        snippets: import.render_fix(&changes).into_iter().map(|it| (it.file, it.text)).collect(),
    }
}

fn before_the_faults(scenario: &Scenario) -> Instant {
    let first = scenario.events.iter().map(|event| event.at).min().unwrap_or_default();
    first - LEAD_IN
}
