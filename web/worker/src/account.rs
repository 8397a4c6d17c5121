//! Words what was read for the page: values, assumptions and warnings.

use std::collections::BTreeSet;

use highwater_check::System;
use highwater_import::{Assumption, Environment, ValueSource, Warning};
use highwater_messages::{self as page, Account};
use highwater_scenario::{Instant, link};

use crate::read::Given;

pub fn of(Given { system, gate, .. }: &Given) -> Account {
    let account = match system {
        System::Files(files) => of_environments(&files.environments),
        System::Scenario { file, scenario, .. } => {
            let notes = scenario.notes().into_iter().chain(scenario.lowered_defaults());
            let warnings = notes.map(|note| page::Warning {
                place: file.clone(),
                key: note.path,
                message: note.text,
            });
            let link = Some(link::encode(scenario, Instant::ZERO));
            Account {
                is_scenario: true,
                settings: vec![page::Settings { link, ..page::Settings::default() }],
                warnings: warnings.collect(),
                ..Account::default()
            }
        }
    };
    Account {
        faults: gate.faults,
        max_outage: gate.max_outage.map(highwater_explain::span),
        ..account
    }
}

/// Environments share their applications, so what several of them say is said once.
fn of_environments(environments: &[Environment]) -> Account {
    let estates = environments.iter().map(|it| &it.estate);
    let mut told = BTreeSet::new();
    let warnings = estates.clone().flat_map(|it| &it.warnings);
    let warnings = warnings.filter(|it| told.insert((&it.at, &it.key, &it.message)));
    let not_modelled: BTreeSet<_> =
        estates.flat_map(|it| it.not_modelled.iter().cloned()).collect();
    Account {
        settings: environments.iter().map(settings).collect(),
        assumptions: assumptions(environments),
        warnings: warnings.map(warning).collect(),
        not_modelled: not_modelled.into_iter().collect(),
        ..Account::default()
    }
}

/// One for each name, since a choice is for all environments. Its source tells where they differ.
fn assumptions(environments: &[Environment]) -> Vec<page::Assumption> {
    let all = environments
        .iter()
        .flat_map(|home| home.estate.assumptions.iter().map(move |it| (home, it)));
    if environments.len() == 1 {
        return all.map(|it| assumption(it.1)).collect();
    }
    let mut by_name = std::collections::BTreeMap::<_, Vec<_>>::new();
    all.clone().for_each(|it| by_name.entry(&it.1.name).or_default().push(it));
    let merge = |(_, first): (_, &Assumption)| {
        let each = by_name.remove(&first.name)?;
        let mut merged = assumption(first);
        let is_alike =
            each.iter().all(|(_, it)| (&it.value, &it.source) == (&first.value, &first.source));
        if !is_alike || each.len() < environments.len() {
            let sources = each
                .iter()
                .map(|(home, it)| format!("In {}: {} ({}).", home.name, it.value, it.source));
            merged.source = Vec::from_iter(sources).join(" ");
            merged.is_from_file =
                each.iter().all(|(_, it)| matches!(it.source, ValueSource::File(_)));
        }
        Some(merged)
    };
    all.filter_map(merge).collect()
}

fn settings(Environment { name, estate, .. }: &Environment) -> page::Settings {
    let overview = estate.overview().ok();
    let values = overview.iter().flat_map(|it| &it.values).map(|it| page::Value {
        owner: it.owner.to_string(),
        key: it.key.into(),
        value: it.value.clone(),
        source: it.source.to_string(),
        is_from_file: matches!(it.source, ValueSource::File(_)),
        is_notable: it.notable,
    });
    page::Settings {
        environment: name.clone(),
        link: overview.as_ref().map(|it| link::encode(&it.scenario, Instant::ZERO)),
        values: values.collect(),
        scaling: overview.iter().flat_map(|it| it.scaling.clone()).collect(),
    }
}

pub fn warning(it: &Warning) -> page::Warning {
    page::Warning { place: it.at.to_string(), key: it.key.clone(), message: it.message.clone() }
}

pub fn assumption(it: &Assumption) -> page::Assumption {
    page::Assumption {
        name: it.name.clone(),
        label: it.label.clone(),
        value: it.value.clone(),
        options: it.options.clone(),
        source: it.source.to_string(),
        is_from_file: matches!(it.source, ValueSource::File(_)),
        tries: if it.tries.len() > 1 { it.tries.clone() } else { Vec::new() },
        hint: None,
    }
}
