//! The model and the catalogue against what was recorded from real Kafka. None of this needs Java.

use highwater_audit::expect;
use highwater_conformance::case::{self, Case, Set};
use highwater_conformance::compare::{Comparison, verdict};
use highwater_conformance::outcome::Outcome;
use highwater_conformance::{definitions, draw, harness, known, table, times};
use highwater_history::Fact;
use highwater_scenario::{Client, ConsumerId};
use highwater_sim::Work;

/// One test, because each of these needs every scenario run on 30 seeds.
#[test]
fn the_model_agrees_with_kafka_as_well_as_is_published() {
    let results = case::compare_all(Case::named(&[]).unwrap()).unwrap();
    only_known_differences(&results);
    for page in table::pages(&results).unwrap() {
        assert!(page.current == page.fresh, "run `cargo xtask conformance table`");
    }
    the_readme_repeats_the_fresh_figure(&results);
}

fn only_known_differences(results: &[(Case, Comparison)]) {
    let surprises: Vec<_> = (results.iter())
        .filter(|(case, it)| known::is_surprise(case, it))
        .map(|(case, it)| format!("{}: {}", case.name, verdict(it)))
        .collect();
    assert!(surprises.is_empty(), "see `cargo xtask conformance explain NAME`: {surprises:#?}");
    for known in known::all() {
        assert!(results.iter().any(|(case, _)| case.name == known.scenario), "{}", known.scenario);
    }
}

fn the_readme_repeats_the_fresh_figure(results: &[(Case, Comparison)]) {
    let fresh = table::figures(Set::Fresh, results).in_range;
    let claim = format!("In {} of {} runs on real Kafka", fresh.same, fresh.of);
    for page in [include_str!("../../../README.md"), include_str!("../../../docs/fidelity.md")] {
        assert!(Vec::from_iter(page.split_whitespace()).join(" ").contains(&claim), "{claim}");
    }
}

/// Cases of the other sets may miss, and the table says so.
fn written() -> Vec<Case> {
    Case::named(&[]).unwrap().into_iter().filter(|case| case.set().is_written()).collect()
}

#[test]
fn what_scenarios_expect_of_the_model_is_true_of_kafka() {
    let mut cases = written();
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
    for case in written() {
        let simulated = Outcome::simulate(&case.plan).report.price.unavailable;
        for real in case.real_outcomes().unwrap() {
            let real = real.report.price.unavailable;
            assert_eq!(real.0 > 0, simulated.0 > 0, "{}: {real:?}, {simulated:?}", case.name);
        }
    }
}

#[test]
fn fresh_scenarios_are_what_their_seeds_give_with_none_left_out() {
    let fresh = Case::named(&["fresh"]).unwrap();
    let seed = |case: &Case| case.name["fresh/".len()..].parse::<u64>().unwrap();
    assert!(fresh.len() >= 30);
    for (expected, case) in (seed(&fresh[0])..).zip(&fresh) {
        let text = std::fs::read_to_string(&case.file).unwrap().replace("\r\n", "\n");
        assert_eq!((seed(case), text), (expected, draw::draw(expected)));
    }
}

#[test]
fn every_scenario_of_a_sample_is_recorded() {
    for (folder, runs) in [("fresh", 2), ("tuning", 1), ("counterexamples", 1), ("libraries", 1)] {
        for case in Case::named(&[folder]).unwrap() {
            assert!(case.recording().unwrap().runs.len() >= runs, "{}", case.name);
        }
    }
}

#[test]
fn other_libraries_are_recorded_in_their_own_set_and_in_no_other() {
    for case in Case::named(&[]).unwrap() {
        let producers = case.plan.producers.iter().map(|it| it.client);
        let mut clients = producers.chain(case.plan.consumers.iter().map(|it| it.client));
        let has_other = clients.any(|client| client != Client::Java);
        assert_eq!(has_other, case.set() == Set::Libraries, "{}", case.name);
    }
}

#[test]
fn each_library_is_recorded_under_the_four_faults() {
    for client in Client::ALL.iter().filter(|&&client| client != Client::Java) {
        for fault in ["leader-crash", "lost-reply", "consumer-crash", "slow-handler"] {
            let case = Case::named(&[&format!("libraries/{client}-{fault}")]).unwrap().remove(0);
            // The model's defaults are those of its newest release.
            let release = format!("\"library\":\"{client} {}.", client.newest());
            assert!(case.recording().unwrap().script.to_string().contains(&release), "{release}");
        }
    }
}

/// A program that did nothing would harm nothing, and so agree with many a simulated run.
#[test]
fn every_librarys_program_did_its_work() {
    for case in Case::named(&["libraries"]).unwrap() {
        for real in case.real_outcomes().unwrap() {
            assert!(real.fates.values().any(|fate| fate.acked), "{}", case.name);
            for id in (0..).map(ConsumerId).take(case.plan.consumers.len()) {
                let is_its = |(_, fact): &(_, Fact)| matches!(fact, Fact::Processed { consumer, .. } if *consumer == id);
                assert!(real.history.iter().any(is_its), "{}", case.name);
            }
        }
    }
}

#[test]
fn nodes_take_the_times_that_were_measured() {
    let (measured, manual) = (times::recorded().unwrap(), include_str!("../../../docs/model.md"));
    assert_eq!(measured.len(), Work::ALL.len());
    for work in Work::ALL {
        let times = &measured[&format!("{work:?}")];
        assert_eq!(work.micros(), times.micros, "{work:?}");
        let millis = times.micros.map(|micros| match micros {
            ..10_000 => format!("{:.1}", micros as f64 / 1000.0),
            _ => (micros / 1000).to_string(),
        });
        let row = format!("| {} | {} |", millis.join(" | "), times.samples);
        assert!(manual.contains(&row), "docs/model.md lacks {row} for {work:?}");
    }
}

#[test]
fn the_catalogue_has_kafkas_names_defaults_and_ranges() {
    let departures = harness::VERSIONS.map(|version| definitions::departures(version).unwrap());
    assert!(departures.iter().all(Vec::is_empty), "{departures:#?}");
}
