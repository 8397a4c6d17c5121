//! Keyboard shortcuts.

use gloo::events::{EventListener, EventListenerOptions};
use wasm_bindgen::JsCast;
use web_sys::{Element, EventTarget};
use yew::prelude::*;

use super::model::command::{Command, Direction};

/// For Help: the keys, and what they do.
pub const KEYS: [(&str, &str); 8] = [
    ("`Space` or `k`", "Play or pause."),
    ("`,` and `.`", "Step back or forward by one network delay."),
    ("`[` and `]`", "Jump to the previous or the next event."),
    ("`Ctrl+Z`, `Ctrl+Shift+Z`", "Undo and redo."),
    ("`←` `→` on the offsets", "Select the neighbouring record. `Enter` goes to its story."),
    ("`←` `→` on a pin", "Move the fault, finely with `Shift`."),
    ("`Enter`, `Delete` on a pin", "Edit the fault, or delete it."),
    ("`Esc`", "Close a menu or a dialog, or go back from a story or a list."),
];

/// The page hears keys wherever the focus is. A figure hears only those inside `root`.
#[hook]
pub fn use_keys(root: &NodeRef, is_figure: bool, send: &Callback<Command>) {
    use_effect_with((root.clone(), is_figure, send.clone()), |(root, is_figure, send)| {
        let target: Option<EventTarget> = if *is_figure {
            root.cast::<Element>().map(Into::into)
        } else {
            Some(gloo::utils::document().into())
        };
        let (send, options) = (send.clone(), EventListenerOptions::enable_prevent_default());
        let listener = target.map(|target| {
            EventListener::new_with_options(&target, "keydown", options, move |event| {
                if let Some(command) = event.dyn_ref().and_then(shortcut) {
                    event.prevent_default();
                    send.emit(command);
                }
            })
        });
        move || drop(listener)
    });
}

fn shortcut(key: &KeyboardEvent) -> Option<Command> {
    let target: Element = key.target_dyn_into()?;
    let is_in = |selector| target.closest(selector).ok().flatten().is_some();
    if key.default_prevented()
        || key.alt_key()
        || is_in("dialog, textarea, [type=text], [type=search]")
    {
        return None;
    }
    let has_modifier = key.ctrl_key() || key.meta_key();
    Some(match (has_modifier, key.key().as_str()) {
        (true, "z" | "Z") if !key.shift_key() => Command::Undo,
        (true, "z" | "Z" | "y") => Command::Redo,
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
