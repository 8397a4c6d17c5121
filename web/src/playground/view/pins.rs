//! What is pinned on the timeline: faults above it, which can be dragged, and turning points below.

use std::rc::Rc;

use highwater_explain as explain;
use highwater_explain::event_label;
use highwater_replay::Pin;
use highwater_scenario::{Action, Event, Instant, Plan, Span};
use web_sys::Element;
use yew::prelude::*;

use super::buttons::{use_readonly, use_send};
use crate::playground::model::command::Command;
use crate::playground::model::direction::Direction;
use crate::playground::model::document::Setup;
use crate::playground::model::edit::Edit;
use crate::playground::model::ui::Overlay;
use crate::playground::scene::outages::Outages;
use crate::playground::scene::pins::{GLYPH, Track, faults, turning_points};
use crate::widgets::{Icon, Rect, tone_class, use_size};

/// How many pixels a press may wander and still be a click.
const SLACK: i32 = 3;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub setup: Setup,
    /// The turning points, and the plan of the run that they are from.
    pub pins: Rc<Vec<Pin>>,
    pub plan: Rc<Plan>,
    pub outages: Rc<Outages>,
    /// When the last of them before the playhead was.
    pub passed: Option<Instant>,
    /// The two ends of the track.
    pub start: Instant,
    pub end: Instant,
}

#[component]
pub fn Pins(Props { setup, pins, plan, outages, passed, start, end }: &Props) -> Html {
    let (send, lane) = (use_send(), use_node_ref());
    let track = use_size(&lane).map(|(width, _)| Track { width, start: *start, end: *end });
    html! {
        <div ref={&lane} class="pins">
            if let Some(track) = track {
                <svg>
                    <g>
                        for mark in outages.marks(plan, &track) {
                            <rect class={classes!("outage", if mark.of_writes { "writes" } else { "consumption" })}
                                data-mark="outage" role="img" aria-label={mark.title.clone()} data-definition={mark.title}
                                x={mark.x.start.to_string()} width={mark.x.len().to_string()}
                                y={if mark.of_writes { "20" } else { "32" }} height="4"
                                onclick={send.reform(move |_| Command::Seek(mark.at))} />
                        }
                    </g>
                    for point in turning_points(plan, pins, &track) {
                        <g class={classes!("point", tone_class(point.tone), (Some(point.at) > *passed).then_some("ahead"))}
                            data-definition={point.title}
                            onclick={send.reform(move |_| Command::Seek(point.at))}>
                            <text class="sign" x={point.x.to_string()} y="48">{ point.sign }</text>
                            <text x={(point.x + 8).to_string()} y="48">{ point.label }</text>
                        </g>
                    }
                    for place in faults(setup, &track) {
                        <Fault key={place.index} index={place.index} x={place.x} room={place.room}
                            event={setup.scenario.events[place.index].clone()} {track} lane={&lane}
                            when={explain::moment(&setup.plan, setup.scenario.events[place.index].at)}
                            is_ahead={Some(setup.scenario.events[place.index].at) > *passed} />
                    }
                </svg>
            }
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct FaultProps {
    /// Its place in `Scenario::events`.
    index: usize,
    event: Event,
    /// Its time, in words.
    when: AttrValue,
    x: i32,
    room: i32,
    track: Track,
    lane: NodeRef,
    is_ahead: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Press {
    None,
    /// With the pointer's `x`.
    Began(i32),
    Dragging,
}

#[component]
fn Fault(
    &FaultProps { index, ref event, ref when, x, room, track, ref lane, is_ahead }: &FaultProps,
) -> Html {
    let (send, head, press) = (use_send(), use_node_ref(), use_mut_ref(|| Press::None));
    let is_readonly = use_readonly();
    let onpointerdown = {
        let (head, press) = (head.clone(), press.clone());
        move |pointer: PointerEvent| {
            _ = head.cast::<Element>().map(|head| head.set_pointer_capture(pointer.pointer_id()));
            press.replace(Press::Began(pointer.client_x()));
        }
    };
    let onpointermove = {
        let (send, press, lane) = (send.clone(), press.clone(), lane.clone());
        move |pointer: PointerEvent| {
            let is_drag = match *press.borrow() {
                _ if pointer.buttons() == 0 => false,
                Press::Began(x) => (pointer.client_x() - x).abs() > SLACK,
                press => press == Press::Dragging,
            };
            if is_drag {
                press.replace(Press::Dragging);
                let to = track.time(pointer.client_x() - Rect::of_node(&lane).left);
                send.emit(Command::Drag(Edit::MoveEvent(index, to)));
            }
        }
    };
    let opener = head.clone();
    let onclick = send.reform(move |_| match press.replace(Press::None) {
        Press::Dragging => Command::Release,
        _ => Command::Open(Overlay::Event(index, Rect::of_node(&opener))),
    });
    let (at, opener) = (event.at, head.clone());
    let onkeydown = move |key: KeyboardEvent| {
        let step = Span(track.grain() * if key.shift_key() { 1 } else { 10 });
        send.emit(match key.key().as_str() {
            "ArrowLeft" => Command::Nudge(index, Direction::Back, step),
            "ArrowRight" => Command::Nudge(index, Direction::Forward, step),
            "Enter" | " " => Command::Open(Overlay::Event(index, Rect::of_node(&opener))),
            "Delete" | "Backspace" => Command::Edit(Edit::RemoveEvent(index)),
            _ => return,
        });
        key.prevent_default();
    };

    let (class, icon) = match event.action {
        Action::Down(_) | Action::Poison | Action::FillDisk => ("pin bad", Icon::BOLT),
        Action::Pause => ("pin warn", Icon::PAUSE),
        Action::Link(_) => ("pin warn", Icon::CUT),
        Action::Start | Action::Resume => ("pin good", Icon::PLAY),
        Action::Heal => ("pin good", Icon::CHECK),
        Action::Send { .. } => ("pin good", Icon::PLUS),
        Action::Roll(_) => ("pin", Icon::RESET),
        Action::Set(_) | Action::AddPartitions { .. } | Action::Reassign { .. } => {
            ("pin", Icon::SLIDERS)
        }
        Action::Elect { .. } | Action::Note => ("pin", Icon::STAR),
    };
    let label = event_label(event);
    let (name, shown) = match &event.note {
        Some(note) => {
            (format!("{label} at {when}: {note}"), clipped(note, (room / GLYPH).max(0) as usize))
        }
        None => {
            (format!("{label} at {when}"), Some(label).filter(|it| it.len() as i32 * GLYPH < room))
        }
    };
    let (start, stop) = (track.x(at), track.x(at + event.lasts.unwrap_or_default()));
    html! {
        <g class={classes!(class, is_ahead.then_some("ahead"))}>
            <path class="stem" d={format!("M{x} 18L{start} 28H{stop}")} />
            if let Some(shown) = shown {
                <text x={(x + 14).to_string()} y="14">{ shown }</text>
            }
            if is_readonly {
                <g role="img" aria-label={name.clone()} transform={format!("translate({} 2)", x - 8)} class="fixed">
                    <title>{ name }</title>
                    <circle cx="8" cy="8" r="9" />
                    { icon.path() }
                </g>
            } else {
                <g ref={head} class="head" role="button" tabindex="0" aria-label={name.clone()}
                    aria-description="Arrow keys move it, Delete removes it" transform={format!("translate({} 2)", x - 8)}
                    {onpointerdown} {onpointermove} {onclick} {onkeydown}>
                    <title>{ format!("{name}. Drag to move, click to edit.") }</title>
                    <circle cx="8" cy="8" r="9" />
                    { icon.path() }
                </g>
            }
        </g>
    }
}

/// As much of a note as fits in so many characters, unless that is too little to read.
fn clipped(note: &str, room: usize) -> Option<String> {
    match note.chars().count() <= room {
        true => Some(note.into()),
        false => (room > 4).then(|| note.chars().take(room - 1).chain(['…']).collect()),
    }
}
