//! Whether a lesson or a challenge is sound on its seed. The tests, the command and the page all ask here.
//!
//! Each fault has a path into the file, from which [`Scenario::locate`] finds its line.

mod challenge;
mod controls;
mod lesson;
mod steps;

use highwater_audit::expect;
use highwater_scenario::scenario::Expectation;
use highwater_scenario::teaching::{Lesson, ScenarioChange};
use highwater_scenario::text::one_line;
use highwater_scenario::{Error, Plan, Scenario};

pub use self::controls::{controls, fields};
use crate::{Ruling, Telling};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Review {
    /// Each variant of a lesson that can be run.
    pub tellings: Vec<Telling>,
    /// On a challenge as it starts, and then on its solution if that can be run.
    pub rulings: Vec<Ruling>,
    pub findings: Findings,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Findings {
    /// What is wrong on any seed, such as an unknown name.
    pub invalid: Vec<Error>,
    /// What the run does not bear out.
    pub unmet: Vec<Error>,
    /// What may mislead a reader, though the lesson plays.
    pub warnings: Vec<Error>,
}

/// A file with neither a lesson nor a challenge has no faults.
pub fn review(file: &Scenario) -> Review {
    let mut review = Review::default();
    if let Some(lesson) = &file.lesson {
        // What is wrong with a fix must not hide what is wrong with the rest.
        let without_fix = |_| Telling::all(file, &Lesson { fix: None, ..Lesson::clone(lesson) });
        let told = Telling::all(file, lesson);
        let error = told.as_ref().err().cloned();
        review.tellings = told.or_else(without_fix).unwrap_or_default();
        review.findings = Findings::of_lesson(file, lesson, &Vec::from_iter(&review.tellings));
        // `of_lesson` says more exactly what is wrong with a change.
        review.findings.invalid.extend(error.filter(|it| !it.path.starts_with("lesson.fix.set")));
    }
    if let Some(challenge) = &file.challenge {
        review.rulings = review.findings.challenge(file, challenge);
    }
    review
}

impl Findings {
    /// A sound file has none.
    pub fn faults(&self) -> impl Iterator<Item = &Error> {
        self.invalid.iter().chain(&self.unmet)
    }

    /// The lines that name something in the report.
    fn expectations(&mut self, plan: &Plan, lines: &[Expectation], at: &str) -> Vec<Expectation> {
        let is_valid = |line: &&Expectation| {
            let error = expect::validate(plan, std::slice::from_ref(line)).err();
            let moved = |it: Error| Error { path: it.path.replacen("expect", at, 1), ..it };
            error.map(|error| self.invalid.push(moved(error))).is_none()
        };
        lines.iter().filter(is_valid).cloned().collect()
    }

    /// `start` with the changes, if they can all be made.
    fn changes(
        &mut self,
        start: &Scenario,
        changes: &[ScenarioChange],
        at: &str,
    ) -> Option<Scenario> {
        // Each round reads the whole scenario again.
        const MOST_BLAMED: usize = 20;
        let mut rest = changes.to_vec();
        for round in 0..MOST_BLAMED {
            let error = match start.changed(&rest) {
                Ok(changed) => return (round == 0).then_some(changed),
                Err(error) => Error { line: None, ..error },
            };
            let Some(place) = rest.iter().position(|it| is_to_blame(start, it, &error)) else {
                // After the first round, this may come only of leaving a change out.
                self.invalid.extend((round == 0).then(|| error.under(at)));
                break;
            };
            let ScenarioChange { owner, key, .. } = rest.remove(place);
            self.invalid.push(Error { path: format!("{at}.{owner}.{key}"), ..error });
        }
        None
    }

    /// Text that is shown as it is written.
    fn plain_text(&mut self, text: &str, at: &str) {
        self.invalid.extend(garbled(text).map(|it| it.under(at)));
        if let Some((_, rest)) = outside_code(text).split_once('{') {
            let name: String = rest.chars().take_while(|c| *c != '}').take(40).collect();
            let cause = format!("`{{{}}}` is not filled in here", one_line(&name));
            let remedy = "Only a step's `say` has placeholders. Reword it, or put it in backticks.";
            self.invalid.push(Error::new(cause, remedy).under(at));
        }
    }
}

/// An error's path is the change's owner, or else a place in the changed scenario.
fn is_to_blame(start: &Scenario, change: &ScenarioChange, error: &Error) -> bool {
    let owner = start.owner_of(change.owner.parse().ok().as_ref());
    let event = change.owner.strip_prefix("event:").and_then(|it| it.parse::<usize>().ok());
    let event = event.and_then(|number| Some(format!("events[{}].", number.checked_sub(1)?)));
    let path = owner.map(|owner| owner.path()).or(event).unwrap_or_default();
    let table = if change.owner == "scenario" { "" } else { path.trim_end_matches("config") };
    let key = error.path.strip_prefix(table).map(|key| key.trim_start_matches("config."));
    error.path == change.owner || key == Some(&change.key)
}

/// Decoding leaves this character in the place of bytes that are not UTF-8.
fn garbled(text: &str) -> Option<Error> {
    let cause = "the text has a letter that could not be read, shown as `\u{FFFD}`";
    text.contains('\u{FFFD}').then(|| Error::new(cause, "Save the file as UTF-8."))
}

fn outside_code(text: &str) -> String {
    text.split('`').step_by(2).collect::<Vec<_>>().join(" ")
}
