//! Words what was read for the page: values, assumptions and warnings.

use highwater_check::System;
use highwater_import::{Assumption, Estate, Source};
use highwater_messages::{self as page, Account};
use highwater_scenario::{Instant, link};

pub fn of(system: &System) -> Account {
    match system {
        System::Files(files) => of_estate(&files.environments[0].estate),
        System::Scenario { file, scenario, .. } => {
            let warnings = scenario.notes().into_iter().map(|note| page::Warning {
                place: file.clone(),
                key: note.path,
                message: note.text,
            });
            Account {
                link: Some(link::encode(scenario, Instant::ZERO)),
                is_scenario: true,
                warnings: warnings.collect(),
                ..Account::default()
            }
        }
    }
}

fn of_estate(estate: &Estate) -> Account {
    let overview = estate.overview().ok();
    let values = overview.iter().flat_map(|it| &it.values).map(|it| page::Value {
        owner: it.owner.to_string(),
        key: it.key.into(),
        value: it.value.clone(),
        source: it.source.to_string(),
        is_from_file: matches!(it.source, Source::File(_)),
        is_notable: it.notable,
    });
    let warnings = estate.warnings.iter().map(|it| page::Warning {
        place: it.at.to_string(),
        key: it.key.clone(),
        message: it.message.clone(),
    });
    Account {
        link: overview.as_ref().map(|it| link::encode(&it.scenario, Instant::ZERO)),
        is_scenario: false,
        values: values.collect(),
        assumptions: estate.assumptions.iter().map(assumption).collect(),
        warnings: warnings.collect(),
        scaling: overview.iter().flat_map(|it| it.scaling.clone()).collect(),
        not_modelled: estate.not_modelled.iter().cloned().collect(),
    }
}

pub fn assumption(it: &Assumption) -> page::Assumption {
    page::Assumption {
        name: it.name.clone(),
        label: it.label.clone(),
        value: it.value.clone(),
        options: it.options.clone(),
        source: it.source.to_string(),
        is_from_file: matches!(it.source, Source::File(_)),
        tries: if it.tries.len() > 1 { it.tries.clone() } else { Vec::new() },
    }
}
