//! The "Check my config" page. Importing and searching happen in a worker with its own wasm,
//! which starts with the first file.
//!
//! What is pasted may hold secrets, so it lives in memory only: never in the address or storage.

mod account;
mod answer;
mod asides;
mod assumptions;
mod change;
mod drills;
mod facts;
mod files;
mod finding;
mod folder;
mod inputs;
mod more;
mod player;
mod provider;
mod saved;
mod spotlight;
mod state;
mod table;
mod team;
mod worker;

use std::rc::Rc;

use highwater_scenario::Scenario;
use yew::prelude::*;

use self::account::{Settings, Warnings};
use self::answer::Answer;
use self::assumptions::Assumptions;
use self::inputs::{Inputs, on_drop};
pub use self::player::CheckPlayer;
pub use self::provider::CheckProvider;
use self::provider::use_check;
use self::spotlight::{use_double_click_guard, use_spotlight};
use self::state::Phase;
use crate::widgets::Definitions;

const LEAD: &str = "Give your real Kafka settings, and get the shortest failure that breaks each \
    guarantee and the smallest fix. Nothing leaves this browser.";
const METHOD: [&str; 3] = [
    "Highwater reads your files, and shows here what it found in them and what it had to assume.",
    "The check then simulates each application on each topic under crashes, pauses, network cuts \
     and the loss of power or of a disk, fewest faults first. Drills roll your cluster and take \
     each zone away, and measure how long writes stop.",
    "You can play each failure that it finds. It tries each fix on your own files, and checks \
     them again. Finding nothing is no proof.",
];

#[derive(PartialEq, Properties)]
pub struct Props {
    /// What the playground had when the user left it.
    pub scenario: Option<Rc<Scenario>>,
}

#[component]
pub fn CheckPage(Props { scenario }: &Props) -> Html {
    let ((state, act), root) = (use_check(), use_node_ref());
    let has_answer = state.phase != Phase::Idle;
    use_spotlight(state.spotlight.clone(), has_answer);
    use_double_click_guard();
    html! {
        <div ref={&root} class="check" ondragover={|event: DragEvent| event.prevent_default()}
            ondrop={on_drop(act)}>
            <header class={classes!("check-head", has_answer.then_some("unseen"))}>
                <h2>{ "Check my config" }</h2>
                <p class="muted">{ LEAD }</p>
            </header>
            if has_answer {
                <Answer />
            }
            <div class="check-given">
                <div class="stack">
                    <Inputs scenario={scenario.clone()} />
                    if let Some(account) = state.current_account() {
                        <Warnings {account} />
                    }
                </div>
                <div class="stack">
                    // With an answer, they unfold from it.
                    if !has_answer {
                        <Assumptions class="card" />
                    }
                    if let Some(account) = state.current_account() {
                        <Settings {account} />
                    }
                    if state.account.is_none() {
                        <section class="card stack">
                            <h3 class="eyebrow">{ "How it works" }</h3>
                            for paragraph in METHOD { <p>{ paragraph }</p> }
                        </section>
                    }
                </div>
            </div>
            <Definitions root={&root} />
        </div>
    }
}
