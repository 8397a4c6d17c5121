//! The "Check my config" page. Importing and searching happen in a worker with its own wasm,
//! which starts with the first file.
//!
//! What is pasted may hold secrets, so it lives in memory only: never in the address or storage.

mod account;
mod inputs;
mod provider;
mod state;
mod verdicts;
mod worker;

use std::rc::Rc;

use gloo::utils::document;
use yew::prelude::*;

use self::account::{Assumptions, Findings, Warnings};
use self::inputs::{Inputs, on_drop};
pub use self::provider::CheckProvider;
use self::provider::use_check;
use self::state::Action;
use self::verdicts::{Showing, Verdicts};
use crate::playground::{Playground, Work};
use crate::widgets::{Definitions, Icon, focus};

const LEAD: &str = "Give your real Kafka settings, and get the shortest failure that breaks each \
    guarantee and the smallest fix. Nothing leaves this browser.";
const BACK: &str = "check-back";

#[component]
pub fn CheckPage() -> Html {
    let ((_, act), root) = (use_check(), use_node_ref());
    let playing = use_state(|| None::<(Showing, Rc<Work>)>);
    // The focus goes to the way back, and later to the button that opened the player.
    let opener = playing.as_ref().map(|(showing, _)| showing.opener.clone());
    let last_opener = use_mut_ref(|| None);
    use_effect_with(opener, move |opener| {
        let last: Option<String> = last_opener.replace(opener.clone());
        let id = opener.as_ref().map(|_| BACK).or(last.as_deref());
        focus(id.and_then(|id| document().get_element_by_id(id)));
    });

    let setter = playing.setter();
    if let Some((showing, work)) = &*playing {
        return html! {
            <>
                <div class="check-bar row">
                    <button id={BACK} class="button small" onclick={move |_| setter.set(None)}>
                        { Icon::BACK.draw() }{ "Back to the verdicts" }
                    </button>
                    <h2>{ &showing.title }</h2>
                    <a class="push" href={format!("#{}", showing.link)}>{ "Open in the playground" }</a>
                </div>
                <Playground work={work.clone()} />
            </>
        };
    }
    let ondrop = on_drop(act.clone());
    let on_show = move |showing: Showing| match Work::from_link(&showing.link) {
        Ok(work) => setter.set(Some((showing, Rc::new(Work { playing: true, ..work })))),
        Err(error) => act.emit(Action::Problem(error.to_string())),
    };
    html! {
        <div ref={&root} class="check" ondragover={|event: DragEvent| event.prevent_default()} {ondrop}>
            <header class="check-head">
                <h2>{ "Check my config" }</h2>
                <p class="muted">{ LEAD }</p>
            </header>
            <div class="stack"><Inputs /><Warnings /></div>
            <Verdicts {on_show} />
            <div class="stack"><Assumptions /><Findings /></div>
            <Definitions root={&root} />
        </div>
    }
}
