//! What a lesson or a challenge says: a card beside the picture, or a figure's caption.

mod caption;
mod card;
mod challenge;
mod conclusion;
mod evidence;
mod steps;

use std::rc::Rc;

use highwater_lesson::recorded::Recorded;
use highwater_scenario::{Error, Scenario};
use web_sys::Element;
use yew::prelude::*;

pub use self::caption::{Caption, FixSwitch};
pub use self::card::Guide;
pub use self::steps::turns;
use crate::widgets::Prose;

/// What the site knows of one of its own lessons. It is a context around that lesson's playground.
#[derive(Clone, PartialEq)]
pub struct CourseListing {
    pub file: Rc<Scenario>,
    /// Its place in the course, above the title.
    pub place: Html,
    /// A link to what follows it.
    pub onward: Html,
    /// The same runs on real Kafka, by `Variant`.
    pub recorded: Rc<[Option<Recorded>]>,
    pub on_finish: Callback<()>,
}

fn untold(error: &Error) -> Html {
    html! { <p class="callout bad" role="alert">{ text(&format!("The lesson cannot be told: {error}")) }</p> }
}

/// An author's sentences, in which backticks mark code.
fn text(text: &str) -> Html {
    html! { <Prose text={text.to_owned()} code=true /> }
}

/// Tells the site that its lesson has been finished, or its challenge won.
#[hook]
fn use_finish(listing: Option<&CourseListing>, is_finished: bool) {
    let on_finish = listing.map(|listing| listing.on_finish.clone());
    use_effect_with(is_finished, move |is_finished| {
        on_finish.filter(|_| *is_finished).inspect(|on_finish| on_finish.emit(()));
    });
}

/// On a phone the buttons stay put while the card scrolls under them, away from the step.
fn scroll_back(event: MouseEvent) {
    let side = event.target_dyn_into::<Element>().and_then(|it| it.closest(".side-top").ok()?);
    side.inspect(|side| side.set_scroll_top(0));
}
