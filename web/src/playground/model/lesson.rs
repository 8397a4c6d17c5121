//! How a lesson steers the playground: its steps, and the stretches of the run between them.

use std::rc::Rc;

use highwater_lesson::Variant;
use highwater_scenario::{Error, Instant, Span};

use super::direction::Direction;
use super::edit::Edit;
use super::pace::{Pace, Speed};
use super::reading::{Reading, Taught};
use super::state::State;
use super::transport::Leg;
use super::ui::Display;

/// The real time in which Next plays the run up to its step, at most.
const GLIDE: Span = Span::millis(1_500);
/// The real time that Auto gives the run between two steps, at most, unless reading takes longer.
const LONGEST_LEG: Span = Span::seconds(8);

impl State {
    pub fn reading(&self) -> Option<&Reading> {
        self.lesson.as_ref()?.as_ref().ok()
    }

    fn reading_mut(&mut self) -> Option<&mut Reading> {
        self.lesson.as_mut()?.as_mut().ok()
    }

    /// Narrates the document as it now is. A reader who was at a step stays with that step.
    pub(super) fn reread(&mut self) {
        let earlier = self.lesson.take().and_then(Result::ok);
        self.readings = None;
        let published = self.document.published.clone();
        let Some((file, lesson)) = published.and_then(|it| Some((it.clone(), it.lesson.clone()?)))
        else {
            if earlier.is_some() {
                self.ui.display = Display::default();
            }
            return;
        };
        let earlier = earlier.filter(|it| it.taught.file == file);
        let taught = earlier.as_ref().map_or_else(
            || Taught::new(&file, &lesson).map(Rc::new),
            |earlier| Ok::<_, Error>(earlier.taught.clone()),
        );
        self.lesson = Some(taught.and_then(|taught| self.read(taught)));
        let Some(earlier) = earlier else { return self.ui.display = Display::of(&lesson.view) };
        let Some(reading) = self.reading_mut() else { return };
        reading.guess = earlier.guess;
        if let Some(step) = earlier.step.and_then(|step| reading.same_step(&earlier, step)) {
            self.rest_at(step);
        }
    }

    fn read(&mut self, taught: Rc<Taught>) -> Result<Reading, Error> {
        let mut reading = Reading::new(taught.clone(), self.scenario())?;
        if let Some(a) = self.document.baseline.as_ref().filter(|_| self.options.is_figure) {
            let runs = Rc::new([Reading::new(taught, &a.scenario)?, reading]);
            reading = Reading::of_both(&runs);
            self.readings = Some(runs);
        }
        Ok(reading.within(self.options.excerpt))
    }

    pub(super) fn guess(&mut self, option: usize) {
        self.reading_mut().into_iter().for_each(|reading| reading.guess = Some(option));
    }

    /// Lets the narration follow the playhead again.
    pub(super) fn leave_step(&mut self) {
        self.reading_mut().into_iter().for_each(|reading| reading.step = None);
    }

    pub(super) fn rest_at(&mut self, step: usize) {
        let Some(reading) = self.reading_mut() else { return };
        let step = step.min(reading.steps());
        reading.step = Some(step);
        let at = reading.time_of(step);
        self.transport.playing = false;
        self.transport.seek(at);
    }

    /// Going forward, the run is played up to the step, so that the reader sees it come about.
    pub(super) fn turn(&mut self, direction: Direction, now: Instant) {
        let Some(reading) = self.reading() else { return };
        let step = reading.step_at(now);
        let (from, to) = (reading.time_of(step).max(now), reading.time_of(step + 1));
        match direction {
            Direction::Back => self.rest_at(step.saturating_sub(1)),
            Direction::Forward if step == reading.steps() => {}
            Direction::Forward => {
                self.rest_at(step + 1);
                if from < to && !self.options.prefers_stillness {
                    self.transport.seek(from);
                    self.transport.playing = true;
                }
            }
        }
    }

    /// A clicker has only two keys, so they also turn from one run to the other.
    pub(super) fn click(&mut self, direction: Direction, now: Instant) {
        let Some(reading) = self.reading() else { return };
        let step = reading.step_at(now);
        let other = match (reading.telling.variant, direction) {
            (Variant::Broken, Direction::Forward) if step == reading.steps() => {
                reading.turned_to(Variant::Fixed).zip(Some(1))
            }
            (Variant::Fixed, Direction::Back) if step <= 1 => {
                reading.turned_to(Variant::Broken).zip(Some(usize::MAX))
            }
            _ => None,
        };
        let Some((run, step)) = other else { return self.turn(direction, now) };
        if self.edit(Edit::Replace(run), false) {
            self.rest_at(step);
        }
    }

    /// Whether the page waits at a step whose moment has another to tell, which Play must not skip.
    pub(super) fn has_more_to_say(&self) -> bool {
        let is_shared = |it: &Reading| Some(it.line(it.step?)?.at == it.line(it.step? + 1)?.at);
        !self.options.is_figure
            && !self.transport.playing
            && self.reading().and_then(is_shared) == Some(true)
    }

    /// The run has reached the end of its leg. On the page it waits there for the reader.
    pub(super) fn end_leg(&mut self, now: Instant) {
        match self.reading() {
            Some(Reading { step: Some(step), .. }) => self.rest_at(*step),
            Some(reading) if !self.options.is_figure => {
                self.rest_at(reading.steps_by(now) - reading.said_by(now).len() + 1);
            }
            _ => {}
        }
    }

    /// The stretch of the run that playing from `now` covers, up to the next step.
    pub(super) fn leg(&self, now: Instant) -> Option<Leg> {
        let reading = self.reading().filter(|_| self.transport.playing)?;
        let step = reading.step.unwrap_or_else(|| reading.steps_by(now) + 1);
        let until = reading.line(step)?.at;
        let length = until - self.options.excerpt.hold(reading.time_of(step - 1));
        let real = match reading.step {
            Some(_) => Some(length.min(GLIDE)),
            None => Some(length.min(LONGEST_LEG).max(reading.time_to_read(now)))
                .filter(|_| self.transport.pace == Pace::Auto),
        };
        Some(Leg { until, speed: real.map(|real| Speed::of(length, real)) })
    }
}
