//! Simulates what the state says, a slice at a time, and moves the playhead as real time passes.

use std::ops::Range;

use highwater_audit::Report;
use highwater_replay::PinKind;
use highwater_scenario::{Instant, Span};

use super::options::Excerpt;
use super::pace::{Pace, Speed};
use super::reruns::Reruns;
use super::side::{SLICE, Side};
use super::state::State;
use super::transport::{Clock, Cue, Leg};

/// The real time over which a wire is seen to carry records or not.
const GLANCE: Span = Span::millis(500);
/// What follows a fault or an election is shown for this many hops before a wait is hurried.
const HOPS_SHOWN: u64 = 3;
/// A longer wait is hurried only where nothing moves, since records are worth watching meanwhile.
const LONGEST_HURRIED: Span = Span::seconds(60);

pub struct Player {
    pub main: Side,
    pub baseline: Option<Side>,
    pub reruns: Reruns,
    /// The end of the timeout that the run is waiting for, as the last scene found it.
    pub awaited: Option<Instant>,
    /// Of the run before the last edit, if it was played to its end.
    earlier_digest: Option<u64>,
    excerpt: Excerpt,
    playhead: Instant,
    cue: Cue,
    leg: Option<Leg>,
    next_glance: Span,
    names_messages: bool,
}

impl Player {
    pub fn new(state: &State) -> Self {
        let mut player = Self {
            main: Side::new(state.document.main.clone()),
            baseline: None,
            reruns: Reruns::default(),
            awaited: None,
            earlier_digest: None,
            excerpt: state.options.excerpt,
            playhead: state.transport.cue.at,
            cue: state.transport.cue,
            leg: None,
            next_glance: Span::ZERO,
            names_messages: false,
        };
        player.follow(state);
        player
    }

    /// Takes up the state's scenarios, at the same playhead unless the state has a new cue.
    pub fn follow(&mut self, state: &State) {
        let (document, cue) = (&state.document, state.transport.cue);
        if self.main.setup != document.main {
            self.earlier_digest = self.main.digest();
            self.main = Side::new(document.main.clone());
            self.reruns = Reruns::default();
        }
        if self.baseline.as_ref().map(|side| &side.setup) != document.baseline.as_ref() {
            self.baseline = document.baseline.clone().map(Side::new);
        }
        self.names_messages = state.ui.display.names_messages;
        self.leg = state.transport.leg;
        let is_cued = std::mem::replace(&mut self.cue, cue) != cue;
        self.seek(if is_cued { cue.at } else { self.playhead });
    }

    pub fn playhead(&self) -> Instant {
        self.playhead
    }

    pub fn clock(&self) -> Clock {
        let (timeline, playhead) = (&self.main.timeline, self.playhead);
        Clock {
            cue: self.cue,
            playhead,
            previous_event: timeline.previous_note(playhead).unwrap_or(Instant::ZERO),
            next_event: timeline.next_note(playhead).unwrap_or(timeline.surveyed().max(playhead)),
            given_up: timeline.over_budget().map(|over| over.reached),
        }
    }

    fn end(&self) -> Instant {
        let given_up = self.main.timeline.over_budget().map(|over| over.reached);
        self.excerpt.end(given_up.unwrap_or(self.main.setup.plan.end()))
    }

    fn is_at_end(&self) -> bool {
        self.playhead >= self.end()
    }

    /// Whether the playhead can go no further until the state says how.
    pub fn is_held(&self) -> bool {
        self.is_at_end() || self.leg.is_some_and(|leg| self.playhead >= leg.until)
    }

    /// Whether playing would start again from the beginning.
    pub fn has_ended(&self, state: &State) -> bool {
        let goes_on = state.goes_on() && self.main.timeline.over_budget().is_none();
        self.is_at_end() && !state.transport.playing && !goes_on
    }

    /// Whether the last edit left everything that happens in the run as it was.
    pub fn is_unchanged(&self) -> bool {
        self.earlier_digest.is_some() && self.earlier_digest == self.main.digest()
    }

    fn seek(&mut self, to: Instant) {
        let to = to.min(self.end());
        if std::mem::replace(&mut self.playhead, to) != to {
            self.sides_mut().for_each(|side| side.arrived = false);
        }
    }

    /// Lets `real` time pass, unless the runs lag behind the playhead.
    pub fn advance(&mut self, pace: Pace, real: Span) {
        self.next_glance = Span(self.next_glance.0.saturating_sub(real.0));
        if !self.has_arrived() {
            return;
        }
        if self.next_glance == Span::ZERO {
            self.next_glance = GLANCE;
            self.sides_mut().for_each(Side::glance);
        }
        let limit = self.leg.map(|leg| leg.until).or_else(|| Some(self.wait(pace)?.end));
        let limit = limit.unwrap_or(Instant::NEVER);
        self.seek((self.playhead + self.speed(pace).during(real)).min(limit));
    }

    pub fn speed(&self, pace: Pace) -> Speed {
        let usual = || pace.speed(self.main.setup.plan.latency, self.wait(pace).as_ref());
        self.leg.and_then(|leg| leg.speed).unwrap_or_else(usual)
    }

    /// The stretch around the playhead that Auto hurries through.
    fn wait(&self, pace: Pace) -> Option<Range<Instant>> {
        if pace != Pace::Auto || !self.sides().all(Side::is_surveyed) {
            return None;
        }
        let lulls = self.sides().map(|side| side.timeline.lull_at(self.playhead));
        let lull =
            lulls.reduce(|a, b| a.zip(b).map(|(a, b)| a.start.max(b.start)..a.end.min(b.end)));
        self.timeout().or(lull.flatten().filter(|_| !self.has_named_message()))
    }

    /// Someone who asks for names wants to see heartbeats and empty fetches too. A message on a
    /// slow link counts only as it arrives, or the picture would crawl for its whole journey.
    fn has_named_message(&self) -> bool {
        let soon = self.playhead + self.main.setup.plan.longest_hop() * HOPS_SHOWN;
        let flights = || self.main.timeline.current().world().flights();
        self.names_messages && flights().iter().any(|flight| flight.travel.until <= soon)
    }

    /// From soon after the last turning point to just before the next, while a timeout runs.
    fn timeout(&self) -> Option<Range<Instant>> {
        let hop = self.main.setup.plan.longest_hop();
        let pins = self.main.timeline.pins().iter();
        let turns = pins.filter(|pin| !matches!(pin.kind, PinKind::Harm { .. })).map(|pin| pin.at);
        let last = turns.clone().take_while(|at| *at <= self.playhead).last()?;
        let next = turns.filter(|at| *at > self.playhead).fold(self.awaited?, Instant::min);
        let wait = last + hop * HOPS_SHOWN..next - hop;
        (wait.contains(&self.playhead) && next - last <= LONGEST_HURRIED).then_some(wait)
    }

    pub fn has_arrived(&self) -> bool {
        self.sides().all(|side| side.arrived)
    }

    /// Whether a run has yet to reach the playhead, or its end.
    pub fn is_replaying(&self) -> bool {
        !self.has_arrived() || !self.sides().all(Side::is_surveyed)
    }

    pub fn has_work(&self) -> bool {
        self.is_replaying() || self.reruns.is_open()
    }

    /// Does one slice of simulating: towards the playhead first, then ahead to the end, then to
    /// work on the reruns. False if there was nothing to do.
    pub fn work(&mut self) -> bool {
        let playhead = self.playhead;
        if !self.has_arrived() {
            self.sides_mut().for_each(|side| side.approach(playhead));
        } else if !self.sides().all(Side::is_surveyed) {
            self.sides_mut().for_each(|side| _ = side.timeline.survey(SLICE));
        } else {
            return self.reruns.work();
        }
        // The run may just have stopped at a limit, short of the playhead.
        self.seek(playhead);
        true
    }

    /// At the playhead; this finishes a seek that is under way.
    pub fn report(&mut self) -> Report {
        while !self.has_arrived() {
            self.work();
        }
        self.main.picture().judgement.report.clone()
    }

    fn sides(&self) -> impl Iterator<Item = &Side> {
        [Some(&self.main), self.baseline.as_ref()].into_iter().flatten()
    }

    fn sides_mut(&mut self) -> impl Iterator<Item = &mut Side> {
        [Some(&mut self.main), self.baseline.as_mut()].into_iter().flatten()
    }
}
