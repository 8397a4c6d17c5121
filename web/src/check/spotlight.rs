//! Keeps what matters on screen as the page rearranges itself around an answer.

use gloo::events::{EventListener, EventListenerOptions, EventListenerPhase};
use gloo::utils::{body, document, document_element};
use wasm_bindgen::JsCast;
use web_sys::Element;
use yew::prelude::*;

use crate::widgets::{Rect, focus};

pub const ANSWER: &str = "check-answer";
pub const DRILLS: &str = "check-drills";
pub const INPUTS: &str = "check-inputs";
pub const WARNINGS: &str = "check-warnings";

/// The element that the user was last taken to.
#[derive(Clone, Default, PartialEq)]
pub struct Spotlight {
    id: String,
    /// Makes a second visit to the same element a change.
    turns: u32,
}

impl Spotlight {
    pub fn turn_to(&mut self, id: &str) {
        *self = Self { id: id.into(), turns: self.turns + 1 };
    }
}

#[hook]
pub fn use_spotlight(spotlight: Spotlight, has_answer: bool) {
    use_effect_with(spotlight, |spotlight| {
        let element = document().get_element_by_id(&spotlight.id);
        focus(element.inspect(Element::scroll_into_view));
    });
    // Typing takes away the answer, which lies above the box that is typed in.
    use_effect_with(has_answer, |_| {
        document().active_element().filter(|it| *it != *body()).inspect(reveal);
    });
}

/// The first click of a double click may move the page, and the second must not then press whatever
/// has come under the pointer, such as Cancel or Clear.
#[hook]
pub fn use_double_click_guard() {
    use_effect_with((), |()| {
        let listener = ignore_stray_clicks();
        move || drop(listener)
    });
}

fn ignore_stray_clicks() -> EventListener {
    let options = EventListenerOptions { phase: EventListenerPhase::Capture, passive: false };
    let mut first = None;
    EventListener::new_with_options(&document(), "click", options, move |event| {
        // A label passes its click on to its input, so the two count as one control.
        let control = event
            .target_dyn_into::<Element>()
            .map(|target| target.closest("label, button").ok().flatten().unwrap_or(target));
        if event.unchecked_ref::<MouseEvent>().detail() < 2 {
            first = control;
        } else if control != first {
            event.prevent_default();
            event.stop_propagation();
        }
    })
}

/// Scrolls no further than it takes to show the element.
fn reveal(element: &Element) {
    let Rect { top, bottom, .. } = Rect::of(element);
    if top < 0 || bottom > document_element().client_height() {
        element.scroll_into_view_with_bool(top < 0);
    }
}

#[derive(PartialEq, Properties)]
pub struct AlertProps {
    pub text: AttrValue,
    #[prop_or("bad")]
    pub tone: &'static str,
}

/// A message that brings itself on screen.
#[component]
pub fn Alert(AlertProps { text, tone }: &AlertProps) -> Html {
    let node = use_node_ref();
    use_effect_with((node.clone(), text.clone()), |(node, _)| _ = node.cast().inspect(reveal));
    html! { <p ref={node} class={classes!("callout", "check-alert", *tone)} role="alert">{ text }</p> }
}
