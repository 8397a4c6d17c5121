//! A lesson as its reader has it: which variant's words fit the run on show, and the step in hand.

use std::collections::BTreeSet;
use std::rc::Rc;

use highwater_audit::expect;
use highwater_lesson::{Line, Telling, Variant};
use highwater_scenario::teaching::{Lesson, ScenarioChange};
use highwater_scenario::{Error, Event, Instant, Owner, Scenario, Span};

use super::document::Setup;
use super::groups::group_name;
use super::knob::Knob;
use super::shape::Shape;
use super::side_bar;

/// A slow reader's time for each character.
const TO_READ: Span = Span::millis(55);

/// A lesson as it was published, with each of its variants told.
#[derive(PartialEq)]
pub struct Taught {
    pub file: Rc<Scenario>,
    pub lesson: Rc<Lesson>,
    /// As it is written, and then with its fix if it has one.
    pub tellings: Vec<Rc<Telling>>,
}

#[derive(Clone, PartialEq)]
pub struct Reading {
    pub taught: Rc<Taught>,
    /// Of the run on show.
    pub telling: Rc<Telling>,
    /// The reader has changed the run, so the words were not written for it.
    pub is_own: bool,
    pub guess: Option<usize>,
    /// The step that the reader went to, from 1, where 0 is the question. With none, the narration
    /// follows the playhead.
    pub step: Option<usize>,
}

impl Taught {
    pub fn new(file: &Rc<Scenario>, lesson: &Rc<Lesson>) -> Result<Self, Error> {
        let tellings = Telling::all(file, lesson)?.into_iter().map(Rc::new).collect();
        Ok(Self { file: file.clone(), lesson: lesson.clone(), tellings })
    }

    pub fn telling(&self, variant: Variant) -> Option<&Rc<Telling>> {
        self.tellings.get(variant as usize)
    }

    /// The names of the controls that make the fix.
    fn fix_controls(&self) -> Vec<String> {
        // A consumer's control reaches its whole group.
        let reach = |it: &ScenarioChange| match self.file.owner_of(it.owner.parse().ok().as_ref()) {
            Some(Owner::Consumer(index)) => format!("group:{}", group_name(&self.file, index)),
            _ => it.owner.clone(),
        };
        let mut seen = BTreeSet::new();
        let changes = self.lesson.fix.iter().flat_map(|fix| &fix.changes);
        let changes = changes.filter(|it| !it.is_to_event() && seen.insert((reach(it), &it.key)));
        let name = |it: &ScenarioChange| match it.owner.as_str() {
            "scenario" | "cluster" => format!("broker:{}", it.key),
            owner => format!("{owner}:{}", it.key),
        };
        changes.map(name).collect()
    }

    /// The names of all the lesson's controls.
    pub fn controls(&self) -> Rc<[String]> {
        let mut names = self.fix_controls();
        for name in &self.lesson.controls {
            let is_listed = names.iter().any(|it| it.rsplit(':').next() == Some(name));
            names.extend((!is_listed).then(|| name.clone()));
        }
        names.into()
    }

    /// The controls that make the fix, as they stand in a variant or in the reader's run.
    pub fn fix_knobs(&self, scenario: &Scenario) -> Vec<Knob> {
        let Ok(setup) = Setup::new(Rc::new(scenario.clone())) else { return Vec::new() };
        let names = self.fix_controls();
        names.iter().filter_map(|name| side_bar::named(&setup, &[], name)).collect()
    }

    /// The words of whichever variant is nearer to a run that the reader has changed.
    fn tell(&self, scenario: &Scenario) -> Result<Telling, Error> {
        let broken = &self.tellings[0];
        let Some(fixed) = self.telling(Variant::Fixed) else {
            return broken.over(&self.lesson, scenario);
        };
        let [own, before, after] =
            [scenario, &broken.scenario, &fixed.scenario].map(|it| self.fix_knobs(it));
        let value = |knob: &Knob, variant: &[Knob]| {
            let same = variant.iter().find(|it| (it.owner, it.key) == (knob.owner, knob.key));
            same.map(Knob::in_java).unwrap_or_default()
        };
        let is_fixed = |knob: &Knob| knob.in_java() == value(knob, &after);
        let may_be_fixed = match broken.scenario.events == fixed.scenario.events {
            true => !own.is_empty(),
            false => {
                carried(&scenario.events, &fixed.scenario, &broken.scenario) != scenario.events
            }
        };
        if may_be_fixed && own.iter().all(is_fixed) {
            return fixed.over(&self.lesson, scenario);
        }
        // A slider can mend the run at another value than the author's, on the same side.
        let is_moved = |knob: &Knob| {
            let Shape::Slider(scale) = knob.shape else { return is_fixed(knob) };
            let [own, before, after] = [knob.in_java(), value(knob, &before), value(knob, &after)]
                .map(|value| {
                    scale
                        .number(&value)
                        .filter(|it| Some(*it) != scale.unlimited)
                        .unwrap_or(i64::MAX)
                });
            own.cmp(&before) == after.cmp(&before)
        };
        let told = broken.over(&self.lesson, scenario)?;
        let is_mended = !own.is_empty()
            && own.iter().all(is_moved)
            && has_faults_of(scenario, fixed)
            && expect::check(&told.plan, &told.report, &fixed.scenario.expect).is_empty();
        if is_mended { fixed.over(&self.lesson, scenario) } else { Ok(told) }
    }
}

impl Reading {
    pub fn new(taught: Rc<Taught>, scenario: &Scenario) -> Result<Self, Error> {
        let written = taught.tellings.iter().find(|telling| telling.describes(scenario)).cloned();
        let is_own = written.is_none();
        let telling = written.map_or_else(|| taught.tell(scenario).map(Rc::new), Ok)?;
        Ok(Self { taught, telling, is_own, guess: None, step: None })
    }

    /// A variant's settings against the faults of the run on show, for the playground to turn to.
    /// The file's own `[expect]` stays.
    pub fn turned_to(&self, variant: Variant) -> Option<Rc<Scenario>> {
        let written = &self.taught.telling(self.telling.variant)?.scenario;
        let wanted = self.taught.telling(variant)?.scenario.clone();
        let expect = self.taught.file.expect.clone();
        Some(Rc::new(Scenario { expect, ..with_faults(wanted, &self.telling.scenario, written) }))
    }

    /// Whether the run on show has a variant's settings, whatever its faults.
    pub fn is_at(&self, variant: Variant) -> bool {
        self.turned_to(variant).is_some_and(|run| self.telling.describes(&run))
    }

    pub fn steps(&self) -> usize {
        self.telling.lines.len()
    }

    /// `None` for the question.
    pub fn line(&self, step: usize) -> Option<&Line> {
        self.telling.lines.get(step.checked_sub(1)?)
    }

    pub fn time_of(&self, step: usize) -> Instant {
        self.line(step).map_or(Instant::ZERO, |line| line.at)
    }

    /// The number of steps that the playhead has reached.
    pub fn steps_by(&self, playhead: Instant) -> usize {
        self.telling.lines.partition_point(|line| line.at <= playhead)
    }

    pub fn step_at(&self, playhead: Instant) -> usize {
        self.step.unwrap_or_else(|| self.steps_by(playhead))
    }

    /// The lines of the last moment, up to `at`, that has any.
    pub fn said_by(&self, at: Instant) -> &[Line] {
        let past = &self.telling.lines[..self.steps_by(at)];
        past.chunk_by(|a, b| a.at == b.at).next_back().unwrap_or_default()
    }

    /// For all that was said at the last moment before the playhead.
    pub fn time_to_read(&self, playhead: Instant) -> Span {
        let length = |text: &String| text.chars().count() as u64;
        let said =
            self.said_by(playhead).iter().map(|line| length(&line.text)).reduce(|a, b| a + b);
        TO_READ * said.unwrap_or_else(|| length(&self.taught.lesson.question))
    }

    /// The step of this reading that is `step` of an earlier one, if the run still has it.
    pub fn same_step(&self, earlier: &Self, step: usize) -> Option<usize> {
        let Some(line) = earlier.line(step) else { return Some(0) };
        let same = self.telling.lines.iter().position(|it| it.step == line.step);
        let same = same.filter(|_| self.telling.variant == earlier.telling.variant);
        if step == earlier.steps() { Some(self.steps()) } else { same.map(|place| place + 1) }
    }

    /// Whether the run on show bears out the takeaway. A changed one must still meet the author's
    /// faults, and have expectations to be held to.
    pub fn bears_out_takeaway(&self) -> bool {
        let last = &self.taught.tellings[self.taught.tellings.len() - 1];
        let run = &self.telling.scenario;
        self.telling.variant == last.variant
            && self.telling.ends_as_expected()
            && (!self.is_own || has_faults_of(run, last) && !run.expect.is_empty())
    }
}

/// `settings` with the events of `run`, and with its length if that is no longer as `written`.
pub(super) fn with_faults(settings: Scenario, run: &Scenario, written: &Scenario) -> Scenario {
    let duration = if run.duration == written.duration { settings.duration } else { run.duration };
    Scenario { events: carried(&run.events, written, &settings), duration, ..settings }
}

/// `events`, with each operation that is done as in one variant now done as in the other.
pub(super) fn carried(events: &[Event], from: &Scenario, to: &Scenario) -> Vec<Event> {
    let carry = |event: &Event| {
        let mut pairs = from.events.iter().zip(&to.events);
        let is_alike = |it: &Event| (&it.action, &it.target) == (&event.action, &event.target);
        let pair = pairs.clone().find(|(old, _)| *old == event);
        let pair = pair.or_else(|| pairs.find(|(old, _)| is_alike(old)));
        Event { action: pair.map_or(event, |(_, new)| new).action.clone(), ..event.clone() }
    };
    events.iter().map(carry).collect()
}

fn has_faults_of(run: &Scenario, written: &Telling) -> bool {
    written.scenario.events.iter().all(|event| run.events.contains(event))
}
