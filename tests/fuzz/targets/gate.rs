//! Any bytes are refused with a cause and a remedy, or give a `highwater.toml` that can be applied,
//! or a baseline that survives being saved.
#![no_main]

use highwater_check::{Baseline, Gate, System};
use highwater_import::Input;
use highwater_scenario::Error;

const PATH: &str = "services/till/application.yml";
const APPLICATION: &[u8] =
    include_bytes!("../../../static/examples/bakery/services/till/application.yml");

fn assert_helpful(error: &Error) {
    assert!(!error.cause.is_empty() && !error.remedy.is_empty(), "{error:?}");
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    match Gate::parse(Gate::FILE, bytes) {
        Ok(gate) => {
            assert!(gate.options().faults <= Gate::MAX_FAULTS);
            // The values of assumptions are read only when they meet some files.
            let inputs =
                (!gate.excludes(PATH, false)).then(|| Input::new(PATH, APPLICATION.into()));
            if let Err(error) = System::of_repository(Vec::from_iter(inputs), &gate) {
                assert!(!error.message.is_empty());
            }
        }
        Err(error) => assert_helpful(&error),
    }
    match Baseline::parse(bytes) {
        Ok(baseline) => assert_eq!(Baseline::parse(baseline.to_toml().as_bytes()), Ok(baseline)),
        Err(error) => assert_helpful(&error),
    }
});
