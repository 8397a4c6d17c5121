//! A quick, fixed sample of the random scenarios. `soak` runs more.

use highwater_model_tests::{Temper, check, generate};

fn check_seeds(temper: Temper) {
    for seed in 0..150 {
        let text = generate(seed, temper);
        if let Err(problem) = check(&text, temper) {
            panic!("{problem}\n{text}");
        }
    }
}

#[test]
fn invariants_hold_under_any_settings_and_faults() {
    check_seeds(Temper::Wild);
}

#[test]
fn careful_settings_harm_nothing_and_catch_up() {
    check_seeds(Temper::Careful);
}

#[test]
fn invariants_hold_in_any_library_and_framework() {
    check_seeds(Temper::Mixed);
}
