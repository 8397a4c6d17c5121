//! Keyboard shortcuts.

use gloo::events::{EventListener, EventListenerOptions};
use wasm_bindgen::JsCast;
use web_sys::{Element, EventTarget};
use yew::prelude::*;

use super::model::command::Command;
use super::model::direction::Direction;

/// For Help: the keys, and what they do.
pub const KEYS: [(&str, &str); 9] = [
    ("`Space` or `k`", "Play or pause."),
    ("`,` and `.`", "Step back or forward by one network delay."),
    ("`[` and `]`", "Jump to the previous or the next event."),
    ("`←` `→`, `Page Up` `Page Down`", "Go to a lesson's previous or next step."),
    ("`Ctrl+Z`, `Ctrl+Shift+Z`", "Undo and redo."),
    ("`←` `→` on the offsets", "Select the neighbouring record. `Enter` goes to its story."),
    ("`←` `→` on a pin", "Move the fault, finely with `Shift`."),
    ("`Enter`, `Delete` on a pin", "Edit the fault, or delete it."),
    ("`Esc`", "Close a menu or a dialog, or go back from a story or a list."),
];

/// The context that says whether the page is being shown to a room.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Presenting(pub bool);

#[derive(Clone, Copy, PartialEq)]
struct Mode {
    is_figure: bool,
    has_steps: bool,
    is_presenting: bool,
}

/// The page hears keys wherever the focus is. A figure hears only those inside `root`.
#[hook]
pub fn use_keys(root: &NodeRef, is_figure: bool, has_steps: bool, send: &Callback<Command>) {
    let Presenting(is_presenting) = use_context().unwrap_or_default();
    let mode = Mode { is_figure, has_steps, is_presenting };
    use_effect_with((root.clone(), mode, send.clone()), |&(ref root, mode, ref send)| {
        let target: Option<EventTarget> = if mode.is_figure {
            root.cast::<Element>().map(Into::into)
        } else {
            Some(gloo::utils::document().into())
        };
        let (send, options) = (send.clone(), EventListenerOptions::enable_prevent_default());
        let listener = target.map(|target| {
            EventListener::new_with_options(&target, "keydown", options, move |event| {
                if let Some(command) = event.dyn_ref().and_then(|key| shortcut(key, mode)) {
                    event.prevent_default();
                    if command != Command::Click(Direction::Forward) || !scroll_conclusion() {
                        send.emit(command);
                    }
                }
            })
        });
        move || drop(listener)
    });
}

/// A room must see the whole of a run's conclusion before the clicker leaves it. False at its end.
fn scroll_conclusion() -> bool {
    let story = gloo::utils::document().query_selector(".story:has(.conclusion)").ok().flatten();
    story.is_some_and(|story| {
        let before = story.scroll_top();
        story.set_scroll_top(before + story.client_height() * 3 / 4);
        story.scroll_top() > before
    })
}

fn shortcut(key: &KeyboardEvent, mode: Mode) -> Option<Command> {
    let target: Element = key.target_dyn_into()?;
    let is_in = |selector| target.closest(selector).ok().flatten().is_some();
    if key.default_prevented()
        || key.alt_key()
        || is_in("dialog, textarea, [type=text], [type=search]")
    {
        return None;
    }
    let has_modifier = key.ctrl_key() || key.meta_key();
    let turn = if mode.is_presenting { Command::Click } else { Command::Turn };
    // Controls, pins and the offsets have their own use for arrows, and a host's page scrolls.
    let turns_by_arrow = mode.has_steps && !is_in("input, select, .pin, .strip");
    let scrolls = is_in("input, select, .inspector, .story:focus, .faults");
    let turns_by_page = mode.has_steps && !mode.is_figure && (mode.is_presenting || !scrolls);
    Some(match (has_modifier, key.key().as_str()) {
        (true, "z" | "Z") if !key.shift_key() => Command::Undo,
        (true, "z" | "Z" | "y") => Command::Redo,
        (false, "PageDown") if turns_by_page => turn(Direction::Forward),
        (false, "PageUp") if turns_by_page => turn(Direction::Back),
        (false, "ArrowRight") if turns_by_arrow => turn(Direction::Forward),
        (false, "ArrowLeft") if turns_by_arrow => turn(Direction::Back),
        // A list takes letters, to find a choice by.
        _ if is_in("select") => return None,
        (false, " ") if !is_in("button, summary, [role=button], [type=checkbox]") => {
            Command::TogglePlay
        }
        (false, "k") => Command::TogglePlay,
        (false, ",") => Command::Step(Direction::Back),
        (false, ".") => Command::Step(Direction::Forward),
        (false, "[") => Command::Jump(Direction::Back),
        (false, "]") => Command::Jump(Direction::Forward),
        (false, "Escape") => Command::Back,
        _ => return None,
    })
}
