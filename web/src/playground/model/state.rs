//! One playground's state, and what each [`Command`] does to it. It holds no run: the player
//! simulates whatever the state says.

use std::rc::Rc;

use highwater_explain::Tone;
use highwater_scenario::{Error, Event, Instant, Scenario, Span};
use yew::Reducible;

use super::command::Command;
use super::direction::Direction;
use super::document::Document;
use super::drafts::Drafts;
use super::edit::Edit;
use super::history::History;
use super::options::PlaygroundOptions;
use super::reading::Reading;
use super::seeds::Seeds;
use super::streak::Streak;
use super::transport::{Clock, Cue, Transport};
use super::ui::{Notice, Overlay, Selection, Ui};
use super::work::Work;

/// An endless run stops growing at this length or this many records, which bounds its memory.
const LONGEST_ENDLESS: Span = Span::seconds(3600);
const FULLEST_ENDLESS: u64 = 100_000;

#[derive(Clone)]
pub struct State {
    pub document: Rc<Document>,
    pub drafts: Rc<Drafts>,
    pub history: Rc<History>,
    pub transport: Transport,
    pub ui: Ui,
    pub seeds: Option<Rc<Seeds>>,
    /// The published lesson, or why it cannot be told.
    pub lesson: Option<Result<Reading, Error>>,
    /// That of each run, where a figure compares two. `lesson` then has the steps of both.
    pub readings: Option<Rc<[Reading; 2]>>,
    /// Rises with each command.
    pub revision: u32,
    /// Rises with each change that the user makes to the document or the drafts.
    pub edits: u32,
    pub options: PlaygroundOptions,
    /// As it was opened and where, which is what Reset returns to in a figure.
    pub(super) opened: Rc<Document>,
    pub(super) opened_at: Transport,
    pub(super) streak: Option<Streak>,
}

impl Reducible for State {
    type Action = (Command, Clock);

    fn reduce(self: Rc<Self>, (command, clock): Self::Action) -> Rc<Self> {
        let mut state = Rc::unwrap_or_clone(self);
        state.revision = state.revision.wrapping_add(1);
        if !(state.options.is_readonly && command.may_edit()) {
            state.obey(command, &clock);
        }
        state.transport.cue.at = state.options.excerpt.hold(state.transport.cue.at);
        state.ui.forget_what_is_gone(&state.document.main);
        state.transport.leg = state.leg(state.transport.playhead(&clock));
        Rc::new(state)
    }
}

impl State {
    /// Work that cannot run gives way to the opening scenario, and the reason is shown.
    pub fn open(work: &Work, options: PlaygroundOptions) -> Self {
        let document = match work.document() {
            Ok(document) => Rc::new(document),
            Err(error) => {
                let mut state = Self::open(&Work::opening(), options);
                state.refuse(&error);
                return state;
            }
        };
        let cue = Cue { at: options.excerpt.hold(work.at), serial: 0 };
        let transport = Transport { playing: work.playing, pace: work.pace, cue, leg: None };
        let mut state = Self {
            opened: document.clone(),
            opened_at: transport,
            document,
            drafts: work.drafts.clone(),
            history: work.history.clone(),
            transport,
            ui: Ui::default(),
            seeds: None,
            lesson: None,
            readings: None,
            revision: 0,
            edits: 0,
            options,
            streak: None,
        };
        state.reread();
        if work.at == Instant::ZERO && !work.playing && !options.is_figure {
            state.rest_at(0);
        }
        state.transport.leg = state.leg(cue.at);
        state
    }

    /// What would open the playground again as it is.
    pub fn work(&self, clock: &Clock) -> Work {
        Work {
            scenario: self.scenario().clone(),
            text: self.document.text.clone(),
            baseline: self.document.baseline.as_ref().map(|setup| setup.scenario.clone()),
            published: self.document.published.clone(),
            drafts: self.drafts.clone(),
            history: self.history.clone(),
            file: self.document.file,
            at: self.transport.playhead(clock).min(self.document.main.plan.end()),
            playing: self.transport.playing,
            pace: self.transport.pace,
        }
    }

    pub fn scenario(&self) -> &Rc<Scenario> {
        &self.document.main.scenario
    }

    pub fn is_changed(&self) -> bool {
        self.document != self.opened
    }

    pub fn is_clock_running(&self) -> bool {
        self.transport.playing && self.ui.overlay.is_none()
    }

    fn obey(&mut self, command: Command, clock: &Clock) {
        let end = self.options.excerpt.end(clock.given_up.unwrap_or(self.document.main.plan.end()));
        let now = self.transport.playhead(clock).min(end);
        let can_grow = clock.given_up.is_none();
        let goes_on = can_grow && self.goes_on();
        if let Some(streak) = &mut self.streak {
            streak.is_dragging &= matches!(command, Command::Drag(_) | Command::Resize(_));
        }
        if matches!(command, Command::Play | Command::TogglePlay) && self.has_more_to_say() {
            return self.turn(Direction::Forward, now);
        }
        if command.takes_the_playhead() || command == Command::Pause && self.transport.playing {
            self.leave_step();
        }
        match command {
            Command::Play => self.play(now >= end && !goes_on),
            Command::TogglePlay if !self.transport.playing => self.play(now >= end && !goes_on),
            Command::Pause | Command::TogglePlay => self.transport.playing = false,
            Command::Pace(pace) => self.transport.pace = pace,
            Command::Seek(to) => {
                self.ui.overlay.take_if(|it| matches!(it, Overlay::Event(..)));
                self.transport.seek(to);
            }
            Command::Step(direction) => self.step(direction, now),
            Command::Jump(Direction::Forward) => self.transport.seek(clock.next_event),
            Command::Jump(Direction::Back) => {
                // Played on, the playhead would pass that event again before the next press.
                self.transport.playing = false;
                self.transport.seek(clock.previous_event);
            }
            Command::Extend => self.transport.playing = can_grow && self.lengthen(),
            Command::ReachEnd => {
                if self.transport.leg.is_some_and(|leg| now >= leg.until) {
                    self.end_leg(now);
                }
                self.transport.playing &= now < end || goes_on && self.lengthen();
            }

            Command::Click(direction) => self.click(direction, now),
            Command::Turn(direction) => self.turn(direction, now),
            Command::GoToStep(step) => self.rest_at(step),
            Command::Guess(option) => self.guess(option),

            Command::Edit(edit) => drop(self.edit(edit, false)),
            Command::Drag(edit) => drop(self.edit(edit, true)),
            Command::Release => {}
            Command::Nudge(index, direction, by) => {
                if let Some(event) = self.scenario().events.get(index) {
                    self.edit(Edit::MoveEvent(index, direction.step(event.at, by)), false);
                }
            }
            Command::Switch(scenario) => self.switch(scenario),
            Command::Act(event) => self.act(Event { at: next_millisecond(now), ..event }),
            Command::Undo => self.travel(Direction::Back, now),
            Command::Redo => self.travel(Direction::Forward, now),
            Command::Reset => self.reset(),
            Command::Compare(other) => self.compare(other),
            Command::StopComparing => self.replace(self.beside(None)),

            Command::RunSeeds => {
                self.seeds = Some(Rc::new(Seeds::ask(self.revision, self.scenario().clone())));
            }
            Command::HearOfSeeds(serial, reply) => {
                if let Some(seeds) = self.seeds.as_mut().filter(|seeds| seeds.serial == serial) {
                    Rc::make_mut(seeds).latest = reply;
                }
            }
            Command::DropSeeds => self.seeds = None,

            Command::Draft(command) => self.draft(command),
            Command::RunDraft => self.run_draft(),
            Command::OpenFile(text) => self.open_file(&text),

            Command::Inspect(selection) => {
                self.ui.overlay.take_if(|it| matches!(it, Overlay::Menu(..)));
                self.ui.inspect(selection);
            }
            Command::Highlight(record) => self.ui.select(Some(Selection::Record(record, None))),
            Command::Back => self.ui.go_back(),
            Command::CloseInspector => self.ui.select(None),
            Command::ShowPartition(partition) => self.ui.partition = partition,
            Command::Pan(pan) => self.ui.pan = pan,
            Command::Display(display) => self.ui.display = display,
            Command::Resize(width) => self.ui.log_width = Some(width),
            Command::Choose(owner) => self.ui.choose(owner),
            Command::FilterEvents(subject) => self.ui.event_filter = subject,
            Command::SearchEvents(text) => self.ui.event_search = text,
            Command::Open(overlay) => (self.ui.overlay, self.ui.notice) = (Some(overlay), None),
            Command::Close => self.ui.overlay = None,
            Command::Refuse(why) => self.ui.say(Tone::Bad, why),
            Command::Dismiss => self.ui.notice = None,
        }
    }

    fn play(&mut self, has_ended: bool) {
        if has_ended {
            self.transport.seek(Instant::ZERO);
        }
        self.transport.playing = true;
    }

    pub(super) fn start_over(&mut self) {
        self.ui.select(None);
        self.transport.seek(Instant::ZERO);
        self.transport.playing = true;
        self.leave_step();
        if !self.options.is_figure {
            self.rest_at(0);
        }
    }

    fn step(&mut self, direction: Direction, now: Instant) {
        let step = self.scenario().cluster.latency.max(Span::millis(1));
        self.transport.playing = false;
        self.transport.seek(direction.step(now, step));
    }

    pub fn goes_on(&self) -> bool {
        let scenario = self.scenario();
        let producers = self.document.main.plan.producers.iter();
        let records: u64 = producers.map(|producer| u64::from(producer.count)).sum();
        // A producer with a count of 0 waits for records that are sent by hand.
        self.options.endless
            && self.document.published.is_none()
            && scenario.duration < LONGEST_ENDLESS
            && records < FULLEST_ENDLESS
            && scenario.expect.is_empty()
            && scenario.producers.iter().any(|producer| matches!(producer.count, None | Some(0)))
    }

    pub(super) fn refuse(&mut self, error: &Error) {
        self.ui.notice =
            Some(Notice { tone: Tone::Bad, text: error.to_string(), line: error.line });
    }
}

/// Where an event that is added at `now` lands: a time that reads well in a file.
pub fn next_millisecond(now: Instant) -> Instant {
    Instant(now.0.next_multiple_of(1_000))
}
