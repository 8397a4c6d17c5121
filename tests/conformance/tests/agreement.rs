//! The model and the catalogue against what was recorded from real Kafka. None of this needs Java.

use highwater_audit::expect;
use highwater_conformance::case::{self, Case};
use highwater_conformance::compare::{ALL_TARGET_PERCENT, Comparison, HARMED_TARGET_PERCENT};
use highwater_conformance::outcome::Outcome;
use highwater_conformance::{definitions, harness, known, table};

fn results() -> Vec<(Case, Comparison)> {
    case::compare_all(Case::named(&[]).unwrap()).unwrap()
}

#[test]
fn the_model_differs_from_kafka_only_where_it_is_known_to() {
    let results = results();
    let surprises: Vec<_> = (results.iter())
        .filter(|(case, it)| it.differences != known::measures(&case.name))
        .map(|(case, it)| format!("{}: {}", case.name, table::verdict(it)))
        .collect();
    assert!(surprises.is_empty(), "see `cargo xtask conformance explain NAME`: {surprises:#?}");
    for known in known::DIFFERENCES {
        assert!(results.iter().any(|(case, _)| case.name == known.scenario), "{}", known.scenario);
    }
}

#[test]
fn records_have_the_same_fate() {
    let (harmed, all) = table::totals(&results());
    assert!(harmed.of > 0 && harmed.reaches(HARMED_TARGET_PERCENT), "{harmed:?}");
    assert!(all.reaches(ALL_TARGET_PERCENT), "{all:?}");
}

#[test]
fn what_scenarios_expect_of_the_model_is_true_of_kafka() {
    let mut cases = Case::named(&[]).unwrap();
    cases.retain(|case| !case.scenario.expect.is_empty());
    assert!(!cases.is_empty());
    for case in cases {
        for real in case.real_outcomes().unwrap() {
            let misses = expect::check(&case.plan, &real.report, &case.scenario.expect);
            assert_eq!(misses, [], "{}", case.name);
        }
    }
}

#[test]
fn a_recording_is_unavailable_if_and_only_if_its_simulation_is() {
    for case in Case::named(&[]).unwrap() {
        let simulated = Outcome::simulate(&case.plan).report.price.unavailable;
        for real in case.real_outcomes().unwrap() {
            let real = real.report.price.unavailable;
            assert_eq!(real.0 > 0, simulated.0 > 0, "{}: {real:?}, {simulated:?}", case.name);
        }
    }
}

#[test]
fn the_fidelity_page_is_current() {
    let (current, fresh) = table::current_and_fresh(&results()).unwrap();
    assert!(current == fresh, "run `cargo xtask conformance table`");
}

#[test]
fn the_catalogue_has_kafkas_names_defaults_and_ranges() {
    let departures = harness::VERSIONS.map(|version| definitions::departures(version).unwrap());
    assert!(departures.iter().all(Vec::is_empty), "{departures:#?}");
}

#[test]
fn the_readme_repeats_the_figures() {
    let (harmed, all) = table::totals(&results());
    let [harmed, all] = [harmed, all].map(|share| share.same * 100 / share.of);
    let words: Vec<_> = include_str!("../../../README.md").split_whitespace().collect();
    let claim = format!("{all}% have the same fate, and {harmed}% of those that either side harms");
    assert!(words.join(" ").contains(&claim), "{claim}");
}
