//! The playground, driven by commands as a user would, and read from its scene.

mod editing;
mod figures;
mod first_minute;
mod keeping;
mod lessons;
mod libraries;
mod limits;
mod operations;
mod picture;
mod seeds;
mod views;

use std::rc::Rc;

use highwater_audit::Report;
use highwater_explain::Tone;
use highwater_scenario::{Action, BrokerId, Event, Instant, Outage, Owner, Span, Target};
use yew::Reducible;

use super::Work;
use super::model::command::Command;
use super::model::edit::{Edit, Reach};
use super::model::knob::{Knob, knobs};
use super::model::options::PlaygroundOptions;
use super::model::player::Player;
use super::model::shape::Shape;
use super::model::state::State;
use super::scene::{Extras, Scene};

const PRODUCER: Owner = Owner::Producer(0);
const CONSUMER: Owner = Owner::Consumer(0);
const TOPIC: Owner = Owner::Topic(0);
const CRASH: Action = Action::Down(Outage::Crash);

fn at(millis: u64) -> Instant {
    Instant::ZERO + Span::millis(millis)
}

fn broker(id: u16) -> Target {
    Target::Broker(BrokerId(id))
}

/// Each value that a control offers, or for a slider its ends.
fn offered(knob: &Knob) -> Vec<String> {
    match &knob.shape {
        Shape::Switch => vec!["true".into(), "false".into()],
        Shape::Choice(choices) => choices.clone(),
        Shape::Slider(scale) => {
            let stops = scale.stops();
            [stops[0], stops[stops.len() - 1]].map(|stop| scale.write(stop)).into()
        }
        Shape::Text => Vec::new(),
    }
}

/// What the playground's component holds.
struct Page {
    state: Rc<State>,
    player: Player,
}

impl Page {
    fn open(work: &Work) -> Self {
        let state = Rc::new(State::open(
            work,
            PlaygroundOptions { endless: true, ..PlaygroundOptions::default() },
        ));
        Self { player: Player::new(&state), state }
    }

    fn opening() -> Self {
        Self::open(&Work::opening())
    }

    /// The opening scenario, 15 s after its leader crashed.
    fn crashed_at(millis: u64) -> Self {
        let mut page = Self::opening();
        page.seek(millis);
        page.act(CRASH, broker(1));
        page.seek(millis + 15_000);
        page
    }

    fn send(&mut self, command: Command) {
        self.state = self.state.clone().reduce((command, self.player.clock()));
        self.player.follow(&self.state);
    }

    fn seek(&mut self, millis: u64) {
        self.send(Command::Seek(at(millis)));
    }

    fn act(&mut self, action: Action, target: Target) {
        self.send(Command::act(action, Some(target)));
    }

    fn act_on_links(&mut self, action: Action, target: Target, peers: Vec<Target>) {
        self.send(Command::Act(Event { peers, ..Event::new(Instant::ZERO, action, Some(target)) }));
    }

    fn knob(&self, owner: Owner, name: &str) -> Knob {
        let setup = &self.state.document.main;
        let mut knobs = knobs(&setup.scenario, &setup.plan, owner).into_iter();
        knobs.find(|knob| knob.name == name).unwrap()
    }

    fn setting(&self, owner: Owner, name: &str, value: &str) -> Edit {
        let key = self.knob(owner, name).key;
        Edit::Set { owner, reach: Reach::WholeGroup, key, value: value.into() }
    }

    fn set(&mut self, owner: Owner, name: &str, value: &str) {
        self.send(Command::Edit(self.setting(owner, name, value)));
    }

    fn report(&mut self) -> Report {
        self.player.report()
    }

    /// Once every question that the picture raises has been answered.
    fn scene(&mut self) -> Scene {
        let extras = Extras { explains: true, suggests: true, events: false, charts: false };
        loop {
            while self.player.work() {}
            let scene = Scene::of(&mut self.player, &self.state, extras);
            if !self.player.has_work() {
                return scene;
            }
        }
    }

    fn hint(&mut self) -> String {
        self.scene().hint.unwrap().text
    }

    fn notice(&self) -> (Tone, &str) {
        let notice = self.state.ui.notice.as_ref().expect("a notice");
        (notice.tone, &notice.text)
    }

    fn work(&self) -> Work {
        self.state.work(&self.player.clock())
    }
}
