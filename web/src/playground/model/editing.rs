//! How a playground takes a changed document: as a step that can be undone, or as a refusal.

use std::rc::Rc;

use highwater_explain::{Tone, plural};
use highwater_history::{RecordId, RecordSource};
use highwater_scenario::{Event, Instant, Scenario, text};

use super::direction::Direction;
use super::document::{Document, Setup};
use super::drafts::DraftCommand;
use super::edit::{AFTERMATH, Edit};
use super::pace::Pace;
use super::state::State;
use super::streak::Streak;
use super::ui::{Overlay, Selection};
use super::work::Work;

impl State {
    pub(super) fn reset(&mut self) {
        if self.options.is_figure {
            if self.is_changed() {
                self.replace(Document::clone(&self.opened));
            }
            (self.ui.notice, self.ui.partition) = (None, None);
            self.start_over();
            self.transport.seek(self.opened_at.cue.at);
            return self.transport.playing = self.opened_at.playing;
        }
        if let Some(published) = self.document.published.clone() {
            self.switch(published);
            if self.document.baseline.is_some() {
                self.replace(self.beside(None));
            }
            return self.start_over();
        }
        let events = self.scenario().events.len() as u64;
        if self.edit(Edit::ClearEvents, false) && events > 0 {
            let dropped = plural(events, "event");
            self.ui.say(Tone::Good, format!("Reset dropped {dropped}. Undo reverses that."));
        }
        self.start_over();
    }

    pub(super) fn switch(&mut self, scenario: Rc<Scenario>) {
        let is_other = scenario.without_teaching() != self.scenario().without_teaching();
        if is_other && self.edit(Edit::Replace(scenario), false) {
            Rc::make_mut(&mut self.document).file += 1;
        }
    }

    /// Not an edit to undo: nothing that has happened changes.
    pub(super) fn lengthen(&mut self) -> bool {
        let duration = self.scenario().duration;
        let longer = Edit::Lengthen(duration + (duration / 2).max(AFTERMATH));
        let lengthened = self.document.edited(&longer).map_err(|error| self.refuse(&error));
        let Ok((document, _)) = lengthened else { return false };
        (self.document, self.streak, self.ui.moved) = (Rc::new(document), None, None);
        self.reread();
        true
    }

    pub(super) fn act(&mut self, event: Event) {
        self.ui.overlay.take_if(|overlay| matches!(overlay, Overlay::Menu(..)));
        let at = event.at;
        if !self.edit(Edit::AddEvent(event), false) {
            return;
        }
        self.transport.seek(at);
        let last = self.scenario().events.len().saturating_sub(1);
        if let Some(record) = sent_by(&self.document.main, last).last() {
            self.ui.select(Some(Selection::Record(record, None)));
        }
    }

    pub(super) fn beside(&self, baseline: Option<Setup>) -> Document {
        Document { baseline, ..Document::clone(&self.document) }
    }

    pub(super) fn compare(&mut self, other: Option<Rc<Scenario>>) {
        let both = self.beside(Some(self.document.main.clone()));
        let compared = match other {
            Some(other) => both.edited(&Edit::Replace(other)).map(|(document, _)| document),
            None => Ok(both),
        };
        match compared {
            Ok(document) => self.replace(document),
            Err(error) => self.refuse(&error),
        }
        self.ui.select(None);
    }

    pub(super) fn draft(&mut self, command: DraftCommand) {
        let drafts = Rc::make_mut(&mut self.drafts);
        drafts.obey(command);
        drafts.open.take_if(|draft| **draft == *self.document.text);
        self.edits += 1;
    }

    pub(super) fn run_draft(&mut self) {
        let drafts = self.drafts.clone();
        if let Some(text) = &drafts.open {
            self.draft(DraftCommand::Discard);
            if !self.edit(Edit::Write(text.as_str().into()), false) {
                self.drafts = drafts;
                return;
            }
        }
        self.ui.overlay = None;
    }

    pub(super) fn open_file(&mut self, text: &str) {
        let work = Work::from_text(&text::tidy(text));
        match work.and_then(|work| Ok((work.document()?, work.pace))) {
            Ok((document, pace)) => {
                self.replace(Document { file: self.document.file + 1, ..document });
                (self.ui.overlay, self.ui.notice, self.transport.pace) = (None, None, pace);
                self.start_over();
            }
            Err(error) => self.refuse(&error),
        }
    }

    /// False if the edit was refused, which keeps the last good run.
    pub(super) fn edit(&mut self, edit: Edit, is_drag: bool) -> bool {
        self.ui.notice = None;
        let streak = self.streak.clone().filter(|streak| streak.edit.has_control_of(&edit));
        let was_dragging = streak.as_ref().is_some_and(|streak| streak.is_dragging);
        let origin = streak.map_or(self.document.clone(), |streak| streak.origin);
        let edited = origin.edited(&edit).map_err(|error| self.refuse(&error));
        let Ok((document, remarks)) = edited else { return false };
        if document == *self.document {
            return true;
        }
        if !remarks.is_empty() {
            self.ui.say(Tone::Good, remarks.join(" "));
        }
        match was_dragging {
            true => self.adopt(Rc::new(document)),
            false => self.replace(document),
        }
        self.follow(&edit);
        self.streak = Some(Streak { edit, origin, is_dragging: is_drag });
        true
    }

    /// Turns the controls to what was just added, and leaves a menu whose job is done.
    fn follow(&mut self, edit: &Edit) {
        let (scenario, ui) = (&self.document.main.scenario, &mut self.ui);
        match *edit {
            Edit::Set { owner, key, .. } => ui.moved = Some((owner, key)),
            Edit::AddTopic => ui.chosen.topic = scenario.topics.len() - 1,
            Edit::AddProducer { .. } => ui.chosen.producer = scenario.producers.len() - 1,
            Edit::AddConsumer { .. } => ui.chosen.consumer = scenario.consumers.len() - 1,
            Edit::ChangeEvent(..) if matches!(ui.overlay, Some(Overlay::Event(..))) => return,
            _ => {}
        }
        ui.overlay.take_if(|overlay| matches!(overlay, Overlay::Menu(..) | Overlay::Event(..)));
    }

    /// As a step that can be undone.
    pub(super) fn replace(&mut self, document: Document) {
        Rc::make_mut(&mut self.history).push(self.document.clone());
        self.adopt(Rc::new(document));
    }

    fn adopt(&mut self, document: Rc<Document>) {
        if let Some(Selection::Record(record, _)) = &mut self.ui.selection {
            *record = renumbered(*record, &self.document.main, &document.main).unwrap_or(*record);
        }
        if document.text != self.document.text && self.drafts.open.is_some() {
            Rc::make_mut(&mut self.drafts).set_open_aside();
        }
        self.seeds
            .take_if(|it| !it.survives(&self.document.main.scenario, &document.main.scenario));
        let is_new_lesson = document.published != self.document.published;
        (self.document, self.streak, self.ui.moved) = (document, None, None);
        self.edits += 1;
        self.reread();
        if let Some(published) = self.document.published.as_ref().filter(|_| is_new_lesson) {
            self.transport.pace = Pace::fitting(published);
            self.start_over();
        }
    }

    pub(super) fn travel(&mut self, direction: Direction, now: Instant) {
        let history = Rc::make_mut(&mut self.history);
        let Some(mut document) = history.travel(direction, &self.document) else { return };
        // The run may have grown since, and undoing should not pull the playhead back.
        if now > document.main.plan.end()
            && document.published == self.document.published
            && let Ok((longer, _)) = document.edited(&Edit::Lengthen(self.scenario().duration))
        {
            document = Rc::new(longer);
        }
        (self.ui.overlay, self.ui.notice) = (None, None);
        self.adopt(document);
    }
}

/// The records that an event sends by hand.
pub fn sent_by(setup: &Setup, event: usize) -> impl Iterator<Item = RecordId> + use<> {
    setup.plan.sent_by(event as u32).into_iter().flat_map(|(producer, indexes)| {
        indexes.map(move |index| RecordId { source: RecordSource::Producer(producer), index })
    })
}

/// A record that was sent by hand takes another number when the producer's rate changes.
fn renumbered(record: RecordId, before: &Setup, after: &Setup) -> Option<RecordId> {
    let mut events = before.scenario.events.iter().enumerate();
    let (event, nth) = events.find_map(|(place, event)| {
        Some((event, sent_by(before, place).position(|sent| sent == record)?))
    })?;
    sent_by(after, after.scenario.events.iter().position(|other| other == event)?).nth(nth)
}
