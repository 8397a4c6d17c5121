//! Any bytes are refused, or give a scenario that plans and that survives being saved. Any text can
//! be rewritten to hold another scenario, and any lesson or challenge can be reviewed.
#![no_main]

use highwater_scenario::{Error, Scenario};

const EVERYTHING: &str = include_str!("../../../crates/scenario/tests/fixtures/format-1.toml");

fn rewrite(earlier: &str, scenario: &Scenario) {
    assert_eq!(Scenario::parse(&scenario.rewrite(earlier)).as_ref(), Ok(scenario));
}

fn assert_helpful(error: &Error) {
    assert!(!error.cause.is_empty() && !error.remedy.is_empty(), "{error:?}");
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    rewrite(&text, &Scenario::default());
    match Scenario::from_bytes(bytes) {
        Ok(scenario) => {
            assert!(scenario.plan().is_ok());
            assert_eq!(Scenario::parse(&scenario.to_toml()).as_ref(), Ok(&scenario));
            rewrite(&text, &scenario);
            rewrite(&text, &Scenario { seed: !scenario.seed, ..scenario.clone() });
            rewrite(&text, &Scenario::parse(EVERYTHING).unwrap());
            rewrite(EVERYTHING, &scenario);
            let mut findings = highwater_lesson::review(&scenario).findings;
            Scenario::locate(&text, findings.invalid.iter_mut().chain(&mut findings.unmet));
            findings.invalid.iter().chain(&findings.unmet).for_each(assert_helpful);
        }
        Err(error) => assert_helpful(&error),
    }
});
