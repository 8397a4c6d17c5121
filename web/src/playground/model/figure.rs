//! What only a figure does: it makes a comparison from an attribute, tells a lesson over two runs
//! at once, and tells only the steps of its excerpt.

use std::collections::BTreeSet;
use std::rc::Rc;

use highwater_lesson::{Line, Telling};
use highwater_scenario::{Error, Instant};

use super::differences::differences;
use super::document::{Document, Setup};
use super::edit::{Edit, Reach};
use super::knob::{Knob, knobs};
use super::options::Excerpt;
use super::reading::{Reading, carried, with_faults};
use super::side_bar;
use super::ui::Chosen;
use super::work::Work;

impl Work {
    /// Fails unless the run has a control of each name.
    pub fn check_controls(&self, names: &[String]) -> Result<(), Error> {
        let setup = Setup::new(self.scenario.clone())?;
        names.iter().try_for_each(|name| control(&setup, name).map(drop))
    }

    /// The run as A, and as B with `settings`, each of which is `NAME=VALUE`. With none, it is the
    /// comparison that it already is, or else its lesson's run and that run's fix.
    pub fn compared(self, settings: &[&str]) -> Result<Self, Error> {
        if settings.is_empty() {
            return if self.baseline.is_some() { Ok(self) } else { self.beside_fix() };
        }
        let mut document = Document { baseline: None, ..self.document()? };
        let a = document.main.clone();
        for setting in settings {
            let (name, value) = setting.split_once('=').ok_or_else(|| {
                let remedy = "Write `NAME=VALUE` with no spaces, as in `acks=all`.";
                Error::new(format!("`{setting}` is not a setting with a value"), remedy)
            })?;
            let knob = control(&document.main, name)?;
            let Knob { owner, key, .. } = knob;
            let value = in_own_spelling(&knob, name, value).unwrap_or_else(|| value.into());
            let edit = Edit::Set { owner, key, reach: Reach::WholeGroup, value };
            document = document.edited(&edit)?.0;
        }
        if differences(&a, &document.main).is_empty() {
            let remedy = "Give a value that differs from the scenario's.";
            return Err(Error::new("both runs would have the same settings", remedy));
        }
        let Document { main, text, .. } = document;
        Ok(Self { scenario: main.scenario, text, baseline: Some(a.scenario), ..self })
    }

    fn beside_fix(self) -> Result<Self, Error> {
        let fix = self.published.as_ref().and_then(|it| it.lesson.as_ref()?.fix.as_ref());
        let (Some(published), Some(fix)) = (&self.published, fix) else {
            return Err(Error::new(
                "there is nothing to compare, since this is not a lesson with a fix or a comparison",
                "Give settings for run B, as in `compare=\"acks=all\"`.",
            ));
        };
        let broken = published.without_teaching();
        let fixed = broken.changed(&fix.changes).map_err(|error| error.under("lesson.fix.set"))?;
        let mut run = (*self.scenario).clone();
        run.events = carried(&run.events, &fixed, &broken);
        let [broken, fixed] = [broken, fixed].map(|it| with_faults(it, &run, published));
        let text = fixed.to_toml().into();
        Ok(Self { scenario: Rc::new(fixed), text, baseline: Some(Rc::new(broken)), ..self })
    }
}

/// A value that comes with another library's name is in that library's spelling.
fn in_own_spelling(knob: &Knob, name: &str, value: &str) -> Option<String> {
    let name = name.rsplit(':').next().filter(|name| *name != knob.name)?;
    let named = side_bar::entry_called(knob.owner, name)?;
    named.setting.entry(knob.client).translate(value, named)
}

fn control(setup: &Setup, name: &str) -> Result<Knob, Error> {
    let owners = side_bar::owners(&setup.scenario, Chosen::default());
    side_bar::named(setup, &owners, name).ok_or_else(|| {
        let known = owners.iter().flat_map(|owner| knobs(&setup.scenario, &setup.plan, *owner));
        let known: Vec<&str> = known.map(|knob| knob.name).collect();
        let own = name.rsplit(':').next().unwrap_or(name);
        let remedy = match highwater_scenario::closest(own, &known) {
            Some(near) if near != name => format!("Did you mean `{near}`?"),
            _ => "Name a setting or field of its cluster, or of a topic or client that it has."
                .into(),
        };
        Error::new(format!("this run has no setting called `{name}`"), remedy)
    })
}

impl Reading {
    /// With only the steps within `excerpt`. The one in hand when it begins is its first.
    pub(super) fn within(self, excerpt: Excerpt) -> Self {
        let lines = &self.telling.lines;
        let in_hand = lines.iter().map(|line| line.at).filter(|at| *at <= excerpt.from).max();
        let is_within = |line: &&Line| Some(line.at) >= in_hand && excerpt.end(line.at) == line.at;
        let held = |line: &Line| Line { at: excerpt.hold(line.at), ..line.clone() };
        let lines = lines.iter().filter(is_within).map(held).collect();
        self.with_lines(lines)
    }

    /// With a step for each moment at which either run of a comparison has one.
    pub(super) fn of_both(runs: &[Self; 2]) -> Self {
        let told = || (0..2).filter(|run| is_told(runs, *run)).map(|run| &runs[run]);
        let lines = || told().flat_map(|reading| &reading.telling.lines);
        let moments: BTreeSet<Instant> = lines().map(|line| line.at).collect();
        let line = |(step, at): (usize, Instant)| {
            let said: Vec<&Line> = lines().filter(|line| line.at == at).collect();
            // A ring is drawn in both pictures, so it must be meant for both.
            let is_shared = |focus: &_| {
                let has = |it: &Self| it.said_by(at).iter().any(|line| line.focus.contains(focus));
                told().all(has)
            };
            let focus = said[0].focus.iter().copied().filter(is_shared).collect();
            Line { step, at, focus, text: said.iter().map(|line| line.text.as_str()).collect() }
        };
        runs[1].clone().with_lines(moments.into_iter().enumerate().map(line).collect())
    }

    fn with_lines(self, lines: Vec<Line>) -> Self {
        if lines == self.telling.lines {
            return self;
        }
        Self { telling: Rc::new(Telling { lines, ..Telling::clone(&self.telling) }), ..self }
    }
}

/// Whether this run of a comparison is narrated. One that the words were not written for is not,
/// unless the same is true of the other.
pub fn is_told(runs: &[Reading; 2], run: usize) -> bool {
    !runs[run].is_own || runs[1 - run].is_own
}
