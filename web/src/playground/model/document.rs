//! What the user edits, and what undo brings back: a scenario, its text, and perhaps a second
//! scenario to compare it with.

use std::collections::BTreeSet;
use std::rc::Rc;

use highwater_explain::{event_label, list};
use highwater_scenario::{Error, Event, Plan, Scenario};

use super::conflicts::event_blamed;
use super::edit::{self, Edit};
use super::edited::Edited;

/// A scenario that Kafka accepts, with its plan.
#[derive(Clone)]
pub struct Setup {
    pub scenario: Rc<Scenario>,
    pub plan: Rc<Plan>,
}

impl Setup {
    pub fn new(scenario: Rc<Scenario>) -> Result<Self, Error> {
        Ok(Self { plan: Rc::new(scenario.plan()?), scenario })
    }
}

impl PartialEq for Setup {
    fn eq(&self, other: &Self) -> bool {
        self.scenario == other.scenario
    }
}

#[derive(Clone, PartialEq)]
pub struct Document {
    /// The run that the controls edit: B, in a comparison.
    pub main: Setup,
    pub text: Rc<str>,
    /// Run A.
    pub baseline: Option<Setup>,
    /// What an author published, with any lesson or challenge, before the reader changed it.
    pub published: Option<Rc<Scenario>>,
    /// Changes when another file is opened or pasted in, which must not be saved over this one.
    pub file: u32,
}

impl Document {
    /// With the edit made, and sentences on what else had to change.
    pub fn edited(&self, edit: &Edit) -> Result<(Self, Vec<String>), Error> {
        let before = &self.main.scenario;
        let Edited { scenario, mut remarks } = edit::apply(before, edit)?;
        let text = match edit {
            Edit::Write(text) => text.clone(),
            _ => scenario.rewrite(&self.text).into(),
        };
        let is_other_file = matches!(edit, Edit::Write(_)) && !is_revision(&self.text, &text);
        let baseline = self.baseline.as_ref().map(|baseline| {
            let events = match edit {
                _ if is_other_file => baseline.scenario.events.clone(),
                // A fault that B had to give up, for want of its broker, is still A's.
                Edit::Set { .. } | Edit::Remove(_) => baseline.scenario.events.clone(),
                Edit::ClearEvents => Vec::new(),
                _ => changed_alike(&baseline.scenario.events, &before.events, &scenario.events),
            };
            let duration = scenario.duration;
            let wanted = Scenario { events, duration, ..Scenario::clone(&baseline.scenario) };
            without_impossible_events(wanted).unwrap_or_else(|| baseline.clone())
        });
        let file = self.file + u32::from(is_other_file);
        let main = Setup::new(Rc::new(scenario))?;
        let published = match edit {
            // Whoever types a lesson is its author.
            Edit::Write(_) if main.scenario.teaches() => Some(main.scenario.clone()),
            Edit::Write(_) if is_other_file || before.teaches() => None,
            _ => self.published.clone(),
        };
        let edited = Self { main, text, baseline, published, file };
        remarks.extend(edited.mismatch().filter(|now| self.mismatch().as_ref() != Some(now)));
        Ok((edited, remarks))
    }

    /// The file of the lesson or challenge, with the author's comments, where `text` is not that.
    pub fn as_written(&self) -> Option<String> {
        let published = self.published.as_ref().filter(|it| it.teaches())?;
        (*published != self.main.scenario).then(|| published.rewrite(&self.text))
    }

    /// Names the events that only one run of a comparison has.
    pub fn mismatch(&self) -> Option<String> {
        let (a, b) = (&self.baseline.as_ref()?.scenario.events, &self.main.scenario.events);
        let only = |run: &str, own: &[Event], other: &[Event]| {
            let labels: Vec<String> =
                missing(own, other).map(|event| format!("“{}”", event_label(event))).collect();
            (!labels.is_empty()).then(|| format!("Only run {run} has {}.", list(&labels)))
        };
        let sentences: Vec<String> = only("A", a, b).into_iter().chain(only("B", b, a)).collect();
        (!sentences.is_empty()).then(|| sentences.join(" "))
    }
}

/// Whether `after` keeps nearly all the lines of `before`. Any two scenarios have many in common,
/// and a wrong "no" costs only an entry in the list of recent work.
fn is_revision(before: &str, after: &str) -> bool {
    const MOST_LINES_LOST: usize = 3;
    let kept: BTreeSet<&str> = after.lines().collect();
    before.lines().filter(|line| !kept.contains(line)).count() <= MOST_LINES_LOST
}

fn missing<'a>(events: &'a [Event], from: &'a [Event]) -> impl Iterator<Item = &'a Event> {
    let differs = events != from;
    events.iter().filter(move |event| differs && !from.contains(event))
}

/// `own`, changed as `before` was to make `after`. What only one side had stays on that side.
fn changed_alike(own: &[Event], before: &[Event], after: &[Event]) -> Vec<Event> {
    let foreign: Vec<&Event> = missing(before, own).collect();
    let apart = missing(own, before).filter(|event| !after.contains(event));
    after.iter().filter(|event| !foreign.contains(event)).chain(apart).cloned().collect()
}

fn without_impossible_events(mut scenario: Scenario) -> Option<Setup> {
    loop {
        match scenario.plan() {
            Ok(plan) => return Some(Setup { scenario: Rc::new(scenario), plan: Rc::new(plan) }),
            Err(error) => drop(scenario.events.remove(event_blamed(&error)?)),
        }
    }
}
