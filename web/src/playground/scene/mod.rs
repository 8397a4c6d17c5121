//! The view model: the runs at the playhead as plain data, which the components only mark up.
//! Its parts compare by value, so Yew passes over whatever has not changed.

pub mod bands;
pub mod board;
pub mod cards;
pub mod cells;
pub mod charts;
pub mod chip;
mod columns;
pub mod geometry;
mod group_progress;
mod group_strip;
pub mod hint;
mod input;
pub mod inspector;
mod lane;
mod limit;
pub mod menus;
pub mod messages;
pub mod outages;
pub mod outcomes;
pub mod partitions;
pub mod pins;
mod plain;
pub mod quorum;
pub mod summary;
pub mod wires;

use std::rc::Rc;

use highwater_explain::Wait;
use highwater_lesson::Focus;
use highwater_replay::{Pin, Sample, Timeline};
use highwater_scenario::{BrokerId, Instant, Partition, Span};

use self::board::Board;
use self::charts::Chart;
use self::hint::Hint;
use self::input::SceneInput;
use self::inspector::{EventLog, RecordList, RecordStory};
use self::messages::Message;
use self::outages::{OutageList, Outages};
use self::outcomes::Outcome;
use self::summary::Summary;
use super::model::document::Setup;
use super::model::edit::AFTERMATH;
use super::model::pace::Speed;
use super::model::picture::Picture;
use super::model::player::Player;
use super::model::reruns::Fix;
use super::model::side::Side;
use super::model::state::State;
use super::model::ui::{Selection, Ui};

/// A hop that takes less real time than this would only flicker.
const SHORTEST_VISIBLE_HOP: Span = Span::millis(40);

/// Made a few times a second while time runs, and after every command.
#[derive(PartialEq)]
pub struct Scene {
    pub setup: Setup,
    pub picture: Rc<Picture>,
    pub main: RunScene,
    pub baseline: Option<RunScene>,
    pub outcomes: Rc<Vec<Outcome>>,
    /// The lesson's step, and what it highlights.
    pub step: usize,
    pub lit: Lit,
    pub hint: Option<Hint>,
    /// For the gravest harm that lasts.
    pub fix: Option<Rc<Fix>>,
    /// The broker whose Crash button beckons.
    pub invited: Option<BrokerId>,
    /// What the inspector shows, and how often the focus has been sent there.
    pub selection: Option<Selection>,
    pub inspections: u32,
    pub story: Option<Rc<RecordStory>>,
    pub records: Option<Rc<RecordList>>,
    pub events: Option<Rc<EventLog>>,
    pub outage_list: Option<Rc<OutageList>>,
    pub charts: Option<Rc<Vec<Chart>>>,
    /// What the charts are drawn from, once the whole run is known.
    pub series: Option<Rc<[Sample]>>,
    pub outages: Rc<Outages>,
    pub pins: Rc<Vec<Pin>>,
    pub has_ended: bool,
    pub can_grow: bool,
}

#[derive(Clone, Default, PartialEq)]
pub struct Lit(pub Rc<[Focus]>);

#[derive(Clone, PartialEq)]
pub struct RunScene {
    pub summary: Rc<Summary>,
    pub board: Rc<Board>,
}

/// Made for every frame.
#[derive(PartialEq)]
pub struct Motion {
    pub playhead: Instant,
    /// How far the run has been simulated, ahead of the playhead.
    pub surveyed: Instant,
    /// Where the picture stands, while a long seek has yet to reach the playhead.
    pub catching_up: Option<Instant>,
    pub speed: Speed,
    pub main: Rc<Vec<Message>>,
    pub baseline: Rc<Vec<Message>>,
}

/// The parts of a scene that depend on where the playground is shown.
#[derive(Clone, Copy, PartialEq)]
pub struct Extras {
    /// Say what the run is waiting for.
    pub explains: bool,
    /// Say what to try next.
    pub suggests: bool,
    /// Show these whether or not the user has asked for them.
    pub events: bool,
    pub charts: bool,
}

impl Scene {
    /// Also asks the player the questions that the picture raises, for a later scene to answer.
    pub fn of(player: &mut Player, state: &State, extras: Extras) -> Self {
        let step = state.reading().map_or(0, |it| it.step_at(player.playhead()));
        let line = state.reading().and_then(|it| it.line(step));
        let lit = line.map_or_else(Lit::default, |line| Lit(line.focus[..].into()));
        let ui = &Ui { partition: state.ui.partition.or(lit.partition()), ..state.ui.clone() };
        if player.has_arrived() {
            player.reruns.start(&mut player.main, ui.selected_record());
        }
        let picture = player.main.picture();
        let wait = highwater_explain::waiting(&player.main.timeline, &picture.snapshot);
        player.awaited = wait.as_ref().and_then(|wait| wait.until);
        let is_blur = is_blur(player, state);
        let open = partitions::to_open(
            ui,
            &picture,
            player.baseline.as_mut().map(Side::picture).as_deref(),
        );
        let main = RunScene::of(&mut player.main, ui, open, is_blur);
        let baseline = player.baseline.as_mut().map(|side| RunScene::of(side, ui, open, is_blur));

        let timeline = &player.main.timeline;
        let other = player.baseline.as_ref().map(|side| &side.timeline);
        // Runs that stopped at different times cannot be compared.
        let ends = other.and_then(Timeline::outcome).zip(timeline.outcome());
        let ends = ends
            .filter(|_| other.into_iter().chain([timeline]).all(|it| it.over_budget().is_none()));
        let input = SceneInput { timeline, picture: &picture, ui, open };
        let suggests = extras.suggests && other.is_none();
        let fix = player.reruns.headline.as_ref().and_then(|search| search.fix.clone());
        let fix = fix.filter(|_| suggests);
        // A wait can outlast the run, and would then hide a fix or distract from a lesson for good.
        let is_brief = |wait: &Wait| wait.until.is_some_and(|end| end - picture.now < AFTERMATH);
        let wait = wait.filter(|wait| extras.suggests && fix.is_none() || is_brief(wait));
        let explanation = hint::explanation(player, state, wait).filter(|_| extras.explains);
        let (story, records) = match ui.selection {
            Some(Selection::Record(record, _)) => {
                (Some(inspector::story(&input, &player.reruns, record)), None)
            }
            Some(Selection::List(list, _)) => (None, Some(inspector::records(&input, list))),
            _ => (None, None),
        };
        let has_charts = extras.charts || ui.display.shows_charts;
        let furthest = timeline.outcome().unwrap_or(&picture.judgement);
        let pins = timeline.pins().iter().filter(|pin| plain::has_pin(ui.display, pin));
        Self {
            setup: player.main.setup.clone(),
            main,
            baseline,
            outcomes: Rc::new(
                ends.map(|(a, b)| outcomes::outcomes([&a.report, &b.report])).unwrap_or_default(),
            ),
            step,
            lit,
            hint: explanation
                .or_else(|| suggests.then(|| hint::suggestion(player, state, &picture))),
            fix,
            invited: hint::leader_to_crash(state, &picture).filter(|_| suggests),
            selection: ui.selection,
            inspections: ui.inspections,
            story: story.map(Rc::new),
            records: records.map(Rc::new),
            events: (extras.events || ui.selection == Some(Selection::Events))
                .then(|| Rc::new(inspector::events(&input))),
            outage_list: (ui.selection == Some(Selection::Outages))
                .then(|| Rc::new(outages::list(&picture.plan, furthest))),
            outages: Rc::new(Outages::of(furthest)),
            series: (has_charts && player.main.is_surveyed()).then(|| timeline.series().into()),
            charts: has_charts
                .then(|| Rc::new(charts::charts(&input, other.map_or(&[], Timeline::series)))),
            pins: Rc::new(pins.copied().collect()),
            has_ended: player.has_ended(state),
            can_grow: timeline.over_budget().is_none(),
            picture,
        }
    }
}

impl Lit {
    pub fn class(&self, focus: Focus) -> Option<&'static str> {
        self.0.contains(&focus).then_some("lit")
    }

    fn partition(&self) -> Option<Partition> {
        self.0.iter().find_map(|focus| match focus {
            Focus::Partition(partition) => Some(*partition),
            _ => None,
        })
    }
}

impl RunScene {
    fn of(side: &mut Side, ui: &Ui, open: Option<Partition>, is_blur: bool) -> Self {
        let picture = side.picture();
        let input = SceneInput { timeline: &side.timeline, picture: &picture, ui, open };
        Self {
            summary: Rc::new(summary::summary(&picture)),
            board: Rc::new(board::board(&input, side.earlier_picture().filter(|_| is_blur))),
        }
    }
}

impl Motion {
    pub fn of(player: &Player, state: &State) -> Self {
        let messages = |side: Option<&Side>| {
            let run = side.filter(|_| !is_blur(player, state)).map(|side| side.timeline.current());
            Rc::new(run.map(|run| messages::messages(run, &state.ui)).unwrap_or_default())
        };
        let timeline = &player.main.timeline;
        Self {
            playhead: player.playhead(),
            surveyed: timeline.surveyed(),
            catching_up: (!player.has_arrived()).then(|| timeline.current().now()),
            speed: player.speed(state.transport.pace),
            main: messages(Some(&player.main)),
            baseline: messages(player.baseline.as_ref()),
        }
    }
}

/// Whether messages pass too quickly to be followed, so that streams stand in for them.
fn is_blur(player: &Player, state: &State) -> bool {
    let visible = player.speed(state.transport.pace).during(SHORTEST_VISIBLE_HOP);
    state.is_clock_running() && player.main.setup.plan.latency < visible
}
