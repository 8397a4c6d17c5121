//! What a `[lesson]` or a `[challenge]` adds to a run: its narration or rulings, and its faults.

use highwater_audit::tree::Value;
use highwater_explain as explain;
use highwater_lesson::{AttemptStatus, Line, Review, Ruling, Telling, Variant, fix_labels, review};
use highwater_scenario::text::decode;
use highwater_scenario::{Error, Scenario};

use super::ranges::fields;
use super::text::section;
use crate::input::InputFile;
use crate::output;

/// The first seed's review, and the faults of every seed.
pub struct Checked<'a> {
    source: &'a InputFile,
    file: &'a Scenario,
    first: Review,
    /// Each fault as it first appeared, and the seeds that have it. Bad input names no seed.
    faults: Vec<(Error, Vec<u64>)>,
}

impl<'a> Checked<'a> {
    pub fn new(source: &'a InputFile, file: &'a Scenario) -> Self {
        let mut first = review(file);
        let found = &mut first.findings;
        let all = found.invalid.iter_mut().chain(&mut found.unmet).chain(&mut found.warnings);
        Scenario::locate(&decode(&source.bytes), all);
        let invalid = found.invalid.iter().map(|it| (it.clone(), Vec::new()));
        let unmet = found.unmet.iter().map(|it| (it.clone(), vec![file.seed]));
        let mut faults: Vec<_> = invalid.chain(unmet).collect();
        faults.sort_by_key(|(fault, _)| fault.line);
        Self { source, file, first, faults }
    }

    pub fn check(&mut self, seed: u64) {
        let found = review(&Scenario { seed, ..self.file.clone() }).findings;
        // A run can be too long to narrate on one seed alone.
        let invalid = found.invalid.iter().filter(|it| !self.has_bad_input_at(&it.path));
        for mut fault in Vec::from_iter(invalid.chain(&found.unmet).cloned()) {
            let is_same = |it: &&mut (Error, Vec<u64>)| it.0.path == fault.path && !it.1.is_empty();
            if let Some((_, seeds)) = self.faults.iter_mut().find(is_same) {
                seeds.push(seed);
            } else {
                Scenario::locate(&decode(&self.source.bytes), [&mut fault]);
                self.faults.push((fault, vec![seed]));
            }
        }
    }

    fn has_bad_input_at(&self, path: &str) -> bool {
        self.first.findings.invalid.iter().any(|it| it.path == path)
    }

    pub fn is_sound(&self) -> bool {
        self.faults.is_empty()
    }

    pub fn has_bad_input(&self) -> bool {
        !self.first.findings.invalid.is_empty()
    }

    pub fn noun(&self) -> &'static str {
        if self.file.lesson.is_some() { "lesson" } else { "challenge" }
    }

    pub fn warn(&self, names_seeds: bool) {
        for warning in &self.first.findings.warnings {
            output::warn(&format!("warning: {}", self.source.blame(warning.clone()).0));
        }
        // The file's own `[expect]` is reported as it is for any scenario.
        for (fault, seeds) in self.faults.iter().filter(|it| !it.0.path.starts_with("expect.")) {
            let message = self.source.blame(fault.clone()).0;
            output::warn(&match (seeds.is_empty(), names_seeds) {
                (true, _) => format!("error: {message}"),
                (false, true) => format!("{message} This is so with {}.", explain::seeds(seeds)),
                (false, false) => message,
            });
        }
    }

    pub fn text(&self) -> String {
        let fix = self.file.lesson.as_ref().and_then(|lesson| lesson.fix.as_ref());
        let line = |line: &Line| format!("{:>8}  {}", explain::time(line.at), line.text);
        let narrations = self.first.tellings.iter().map(|Telling { variant, lines, .. }| {
            let title = match fix.filter(|_| *variant == Variant::Fixed) {
                Some(fix) => format!("Narration with {}", fix_labels(fix).join(", ")),
                None => "Narration".to_owned(),
            };
            section(&title, lines.iter().map(line).collect())
        });
        let rulings = ["At the start", "With the solution"].iter().zip(&self.first.rulings);
        let rulings = rulings.map(|(when, ruling)| {
            let (standing, sentences) = standing(ruling);
            let moves = explain::plural(ruling.moves as u64, "move");
            format!("{when} ({moves}): {standing}. {}", sentences.join(" ")).trim_end().to_owned()
        });
        let parts = narrations.chain([section("Challenge", rulings.collect())]);
        parts.filter(|part| !part.is_empty()).map(|part| part + "\n\n").collect()
    }

    pub fn tree(&self) -> Value {
        let faults = self.faults.iter().map(|(fault, seeds)| finding(fault, seeds));
        let warnings = self.first.findings.warnings.iter().map(|it| finding(it, &[]));
        fields([
            ("variants", Value::List(self.first.tellings.iter().map(variant).collect())),
            ("rulings", Value::List(self.first.rulings.iter().map(ruling).collect())),
            ("faults", Value::List(faults.collect())),
            ("warnings", Value::List(warnings.collect())),
        ])
    }
}

fn standing(ruling: &Ruling) -> (&'static str, &[String]) {
    match &ruling.status {
        AttemptStatus::Foul(why) => ("foul", std::slice::from_ref(why)),
        AttemptStatus::Open(lacks) => ("open", lacks),
        AttemptStatus::Solved => ("solved", &[]),
    }
}

fn text(text: &str) -> Value {
    Value::Text(text.to_owned())
}

fn variant(telling: &Telling) -> Value {
    let step = |line: &Line| {
        let (step, at) = (Value::Number(line.step as u64), Value::Number(line.at.0));
        fields([("step", step), ("at_us", at), ("text", text(&line.text))])
    };
    fields([
        ("variant", text(if telling.variant == Variant::Fixed { "fixed" } else { "broken" })),
        ("steps", Value::List(telling.lines.iter().map(step).collect())),
        ("report", telling.report.tree(&telling.plan)),
    ])
}

fn ruling(ruling: &Ruling) -> Value {
    let (standing, sentences) = standing(ruling);
    fields([
        ("moves", Value::Number(ruling.moves as u64)),
        ("standing", text(standing)),
        ("reasons", Value::List(sentences.iter().map(|it| text(it)).collect())),
    ])
}

fn finding(error: &Error, seeds: &[u64]) -> Value {
    fields([
        ("line", error.line.map_or(Value::Null, |line| Value::Number(line.into()))),
        ("path", text(&error.path)),
        ("cause", text(&error.cause)),
        ("remedy", text(&error.remedy)),
        ("seeds", Value::List(seeds.iter().copied().map(Value::Number).collect())),
    ])
}
