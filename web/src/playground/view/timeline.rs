//! The bar at the bottom: play, step, jump, pace, undo, and the playhead.

use std::rc::Rc;

use highwater_scenario::{Clock, Instant, Span};
use yew::prelude::*;

use super::buttons::{CommandButton, tool, use_readonly, use_send};
use super::pins::Pins;
use crate::playground::model::command::Command;
use crate::playground::model::direction::Direction::{Back, Forward};
use crate::playground::model::document::Setup;
use crate::playground::model::labels::{clock, fine_clock};
use crate::playground::model::options::Excerpt;
use crate::playground::model::pace::{Pace, SPEEDS};
use crate::playground::model::transport::Transport;
use crate::playground::scene::geometry::{WHOLE, share};
use crate::playground::scene::{Motion, Scene};
use crate::widgets::{Icon, Select, Slider};

const AUTO: &str = "Auto slows time so that each message can be seen, and hurries through waits.";
pub const RESET_TO_PUBLISHED: &str = "Go back to what the author published";

#[derive(Clone, PartialEq, Properties)]
pub struct Props {
    pub setup: Setup,
    pub scene: Rc<Scene>,
    pub motion: Rc<Motion>,
    pub transport: Transport,
    pub excerpt: Excerpt,
    pub can_undo: bool,
    pub can_redo: bool,
    /// Reset returns to what an author published.
    pub is_published: bool,
}

#[component]
pub fn Timeline(props: &Props) -> Html {
    let &Props { ref scene, transport, excerpt, can_undo, can_redo, is_published, .. } = props;
    let has_ended = scene.has_ended;
    html! {
        <div class="transport" role="group" aria-label="Timeline" data-panel="timeline">
            <Moves playing={transport.playing} pace={transport.pace} {has_ended} />
            { playhead(props, true) }
            <History can_grow={has_ended && scene.can_grow && excerpt.to.is_none()} {can_undo} {can_redo}
                {is_published} />
        </div>
    }
}

/// The slider and the clock.
pub fn playhead(
    Props { setup, scene, motion, transport, excerpt, .. }: &Props,
    has_pins: bool,
) -> Html {
    let (now, end) = (motion.playhead, excerpt.end(setup.plan.end()));
    let start = excerpt.from.min(end);
    let starts_at = setup.plan.starts_at;
    let is_slowed = transport.pace == Pace::Auto || motion.speed.during(Span(100)) < Span(100);
    let remark = match motion.catching_up.filter(|at| now - *at > setup.plan.duration / 100) {
        Some(at) => format!("replaying {}%", share(at.0, now.0) / 10),
        None if transport.pace == Pace::Auto && transport.playing => motion.speed.words(),
        None if starts_at.is_some() => format!("to {}", clock(starts_at, end)),
        None => format!("of {}", clock(None, end)),
    };
    let passed = scene.pins.partition_point(|pin| pin.at <= now);
    html! {
        <>
            <Scrubber {start} {end} {now} {starts_at} surveyed={motion.surveyed} />
            if has_pins {
                <Pins setup={setup.clone()} plan={scene.setup.plan.clone()} pins={scene.pins.clone()}
                    outages={scene.outages.clone()}
                    passed={passed.checked_sub(1).map(|last| scene.pins[last].at)} {start} {end} />
            }
            <div class={classes!("clock", starts_at.map(|_| "of-day"))} aria-busy={motion.catching_up.is_some().to_string()}>
                <span class="now">{ if is_slowed { fine_clock(starts_at, now) } else { clock(starts_at, now) } }</span>
                <span class="muted">{ remark }</span>
            </div>
        </>
    }
}

#[derive(PartialEq, Properties)]
struct ScrubberProps {
    start: Instant,
    end: Instant,
    now: Instant,
    surveyed: Instant,
    starts_at: Option<Clock>,
}

#[component]
fn Scrubber(&ScrubberProps { start, end, now, surveyed, starts_at }: &ScrubberProps) -> Html {
    let send = use_send();
    let on_move = use_callback((send, start, end), |at: i32, (send, start, end)| {
        send.emit(Command::Seek(*start + (*end - *start) * at as u64 / WHOLE as u64));
    });
    let place = |at: Instant| share(at.0.saturating_sub(start.0), (end - start).0);
    html! {
        // In whole seconds, or a screen reader would never finish saying it.
        <Slider label="Playhead" range={0..=WHOLE} value={place(now)} ahead={place(surveyed)}
            spoken={clock(starts_at, Instant(now.0 / 1_000_000 * 1_000_000))} {on_move} />
    }
}

#[derive(PartialEq, Properties)]
pub struct PlayProps {
    pub playing: bool,
    pub has_ended: bool,
}

#[component]
pub fn PlayButton(&PlayProps { playing, has_ended }: &PlayProps) -> Html {
    let (icon, verb) = match (playing, has_ended) {
        (true, _) => (Icon::PAUSE, "Pause"),
        (false, true) => (Icon::RESET, "Replay"),
        (false, false) => (Icon::PLAY, "Play"),
    };
    html! {
        <CommandButton class="button primary play" command={Command::TogglePlay}>
            { icon.draw() }<span>{ verb }</span>
        </CommandButton>
    }
}

#[derive(PartialEq, Properties)]
struct MovesProps {
    playing: bool,
    has_ended: bool,
    pace: Pace,
}

#[component]
fn Moves(&MovesProps { playing, has_ended, pace }: &MovesProps) -> Html {
    let paces: Vec<Pace> = [Pace::Auto].into_iter().chain(SPEEDS.map(Pace::Fixed)).collect();
    let names: Vec<String> = paces.iter().map(|pace| pace.name()).collect();
    let chosen = paces.iter().position(|other| *other == pace).unwrap_or(0);
    let on_pick = use_send().reform(move |place: usize| Command::Pace(paces[place]));
    html! {
        <div class="moves">
            <PlayButton {playing} {has_ended} />
            { tool(Icon::PREVIOUS, "Previous event", Some(Command::Jump(Back))) }
            { tool(Icon::BACK, "Step back", Some(Command::Step(Back))) }
            { tool(Icon::FORWARD, "Step forward", Some(Command::Step(Forward))) }
            { tool(Icon::NEXT, "Next event", Some(Command::Jump(Forward))) }
            <span title={AUTO}><Select label="Speed" description={AUTO} {names} {chosen} {on_pick} /></span>
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct HistoryProps {
    can_grow: bool,
    can_undo: bool,
    can_redo: bool,
    is_published: bool,
}

#[component]
fn History(&HistoryProps { can_grow, can_undo, can_redo, is_published }: &HistoryProps) -> Html {
    let is_readonly = use_readonly();
    let title = match is_published {
        true => RESET_TO_PUBLISHED,
        false => "Drop every fault and play from the start",
    };
    html! {
        <div class="history">
            if can_grow {
                <CommandButton command={Command::Extend}>{ "Run longer" }</CommandButton>
            }
            if !is_readonly {
                { tool(Icon::UNDO, "Undo", can_undo.then_some(Command::Undo)) }
                { tool(Icon::REDO, "Redo", can_redo.then_some(Command::Redo)) }
            }
            <CommandButton command={Command::Reset} {title}>{ "Reset" }</CommandButton>
        </div>
    }
}
