//! Every file under `tests/scenarios` holds, whatever the seed.

use std::path::Path;

use crate::case::verify;

fn verify_folder(name: &str) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../scenarios").join(name);
    let files: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!files.is_empty());
    let seeds = std::env::var("SEEDS").map_or(25, |seeds| seeds.parse().unwrap());
    for file in files {
        let text = std::fs::read_to_string(file).unwrap();
        for seed in (0..seeds).chain([u64::MAX]) {
            verify(&text, seed);
        }
    }
}

#[test]
fn core_scenarios_hold() {
    verify_folder("core");
}

#[test]
fn full_scenarios_hold() {
    verify_folder("full");
}

#[test]
fn the_examples_of_operations_in_the_manual_hold() {
    let page = include_str!("../../../../docs/operations.md");
    verify_examples(page);
    assert!(page.contains(include_str!("../../../../docs/examples/roll.toml")));
}

#[test]
fn the_examples_of_libraries_in_the_manual_hold() {
    verify_examples(include_str!("../../../../docs/libraries.md"));
}

fn verify_examples(page: &str) {
    let blocks: Vec<_> = page.split("```toml\n").skip(1).collect();
    assert!(!blocks.is_empty());
    for block in blocks {
        let text = block.split("```").next().unwrap();
        assert!(text.contains("expect = "), "{text}");
        for seed in 1..=3 {
            verify(text, seed);
        }
    }
}
