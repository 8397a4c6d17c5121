//! The lines of `[expect]` that runs did not meet, and with which seeds.

use highwater_audit::Report;
use highwater_audit::expect::{self, Mismatch};
use highwater_explain as explain;
use highwater_scenario::{Plan, Scenario};

use crate::input::InputFile;
use crate::output;

#[derive(Default)]
pub struct Misses {
    /// Each line's first miss, and every seed that missed it.
    lines: Vec<(Mismatch, Vec<u64>)>,
    /// Those that missed any line.
    pub seeds: Vec<u64>,
}

impl Misses {
    pub fn check(&mut self, scenario: &Scenario, plan: &Plan, seed: u64, report: &Report) {
        let mismatches = expect::check(plan, report, &scenario.expect);
        self.seeds.extend(mismatches.first().map(|_| seed));
        for mismatch in mismatches {
            match self.lines.iter_mut().find(|(it, _)| it.expectation == mismatch.expectation) {
                Some((_, seeds)) => seeds.push(seed),
                None => self.lines.push((mismatch, vec![seed])),
            }
        }
    }

    /// One warning for each line, however many seeds missed it.
    pub fn warn(&self, source: &InputFile, names_seeds: bool) {
        for (mismatch, seeds) in &self.lines {
            let place = source.place(mismatch.expectation.line);
            output::warn(&match (names_seeds, seeds.as_slice()) {
                (true, [seed]) => format!("{place}: with seed {seed}, {mismatch}"),
                (true, [seed, others @ ..]) => format!(
                    "{place}: with seed {seed}, {mismatch}. It is also unmet with {}.",
                    explain::seeds(others)
                ),
                _ => format!("{place}: {mismatch}"),
            });
        }
    }
}
