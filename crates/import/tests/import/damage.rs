//! Samples with seeded damage: each is refused with a message, or gives a scenario that reads back.

use highwater_scenario::Scenario;

use crate::{sample, try_files};

const ROUNDS: usize = 200;
const PIECES: &[&str] = &[
    "\n",
    "\t",
    " ",
    "\\",
    "\"",
    "'",
    ":",
    "=",
    "#",
    "-",
    ",",
    ".",
    "{",
    "}",
    "[",
    "]",
    "${",
    "$",
    "*a",
    "&a ",
    "<<: ",
    "|",
    "é",
    "語",
    "0",
    "-1",
    "4294967295",
    "99999999999999999999",
    "\n---\n",
    "\n$ ",
];

#[test]
fn damaged_samples_never_panic_or_leak() {
    let names: serde_json::Map<_, _> = serde_json::from_slice(&sample("expected.json")).unwrap();
    let mut state = 1u64;
    let mut below = |limit: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize % limit
    };
    let mut accepted = 0;
    for name in names.keys() {
        let original = sample(name);
        for _ in 0..ROUNDS {
            let mut bytes = original.clone();
            for _ in 0..=below(6) {
                let start = below(bytes.len());
                let end = bytes.len().min(start + below(4));
                bytes.splice(start..end, PIECES[below(PIECES.len())].bytes());
            }
            let output = match try_files(&[("pasted", &bytes)], &[]) {
                Ok(import) => {
                    accepted += 1;
                    assert_eq!(Scenario::parse(&import.toml).as_ref(), Ok(&import.scenario));
                    format!("{:?}{}", import.warnings, import.toml)
                }
                Err(error) => error.to_string(),
            };
            let leaks = output.contains("hunter2") || output.contains(".example");
            assert!(!leaks, "{output}\nfrom\n{}", String::from_utf8_lossy(&bytes));
        }
    }
    assert!(accepted > names.len() * ROUNDS / 2, "only {accepted} got as far as a scenario");
}
