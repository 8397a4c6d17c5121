//! The list of the user's recent work.

use std::rc::Rc;

use highwater_explain::plural;
use highwater_scenario::{Owner, Setting};
use js_sys::Date;
use wasm_bindgen::JsValue;
use yew::prelude::*;

use super::address::Address;
use super::saved::{Origin, Saved};
use super::storage::{Slot, Storage};
use crate::widgets::{Dialog, Icon};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub storage: Rc<Storage>,
}

#[component]
pub fn RecentButton(Props { storage }: &Props) -> Html {
    let is_open = use_state(|| false);
    let setter = is_open.setter();
    let show = Callback::from(move |is_open| setter.set(is_open));
    html! {
        <>
            <button class="button quiet" aria-haspopup="dialog" onclick={show.reform(|_| true)}>
                { Icon::CLOCK.draw() }<span class="roomy">{ "Recent" }</span>
            </button>
            if *is_open {
                <Dialog title="Recent work" on_close={show.reform(|()| false)}>
                    <div class="stack">
                        <p class="muted">
                            { "Each scenario that you edit is kept here, in this browser, until you remove it. \
                               Nothing is kept if the browser blocks storage. " }
                            <a href={Address::AFRESH} onclick={show.reform(|_| false)}>{ "Start afresh" }</a>
                        </p>
                        <RecentList storage={storage.clone()} on_pick={show.reform(|_| false)} />
                    </div>
                </Dialog>
            }
        </>
    }
}

#[derive(PartialEq, Properties)]
struct ListProps {
    storage: Rc<Storage>,
    on_pick: Callback<MouseEvent>,
}

/// What is removed stays listed until the dialog closes, so that it can be brought back.
#[component]
fn RecentList(ListProps { storage, on_pick }: &ListProps) -> Html {
    let recent = use_memo((), |()| {
        let described = |(id, saved): (u64, Saved)| (id, describe(&saved), saved);
        storage.recent().into_iter().map(described).collect::<Vec<_>>()
    });
    let redraw = use_force_update();
    let item = |(id, (title, details), saved): &(u64, (String, String), Saved)| {
        let slot = Slot::Recent(*id);
        let is_kept = storage.get(slot).is_some();
        let (storage, saved, redraw) = (storage.clone(), saved.clone(), redraw.clone());
        let onclick = move |_| {
            match is_kept {
                true => storage.remove(slot),
                false => _ = storage.put(slot, &saved),
            }
            redraw.force_update();
        };
        html! {
            <li>
                <a href={is_kept.then(|| Address::of_work(*id))} onclick={is_kept.then(|| on_pick.clone())}>
                    <b>{ title }</b>{ " " }<span class="muted small">{ details }</span>
                </a>
                <button class="button small" {onclick}>
                    { if is_kept { "Remove" } else { "Bring back" } }
                </button>
            </li>
        }
    };
    html! {
        if recent.is_empty() {
            <p>{ "You have not edited anything yet." }</p>
        } else {
            <ul class="recent">{ for recent.iter().map(item) }</ul>
        }
    }
}

/// A title, and enough about the work to tell it from the rest.
fn describe(saved: &Saved) -> (String, String) {
    let work = match saved.work() {
        Ok(work) => work,
        Err(error) => return ("Work that does not open".into(), error.to_string()),
    };
    let (scenario, lineage) = (&work.scenario, saved.lineage);
    let acks = scenario
        .producers
        .first()
        .and_then(|_| scenario.effective_value(Owner::Producer(0), Setting::Acks));
    let when = Date::new(&(lineage.edited_at as f64).into())
        .to_locale_string("default", &JsValue::UNDEFINED);
    let details = [
        Some(plural(scenario.cluster.brokers.into(), "broker")),
        acks.map(|acks| format!("{}={}", acks.entry.name, acks.text)),
        Some(plural(scenario.events.len() as u64, "event")),
        work.baseline.map(|_| "a comparison".into()),
        (*work.drafts != Default::default()).then(|| "text that was not run".into()),
        (lineage.origin == Origin::Link).then(|| "from a link".into()),
        (lineage.origin == Origin::Lesson).then(|| "from a lesson".into()),
        (lineage.edited_at > 0).then(|| when.into()),
    ];
    let title = if scenario.title.is_empty() { "Untitled" } else { &scenario.title };
    (title.into(), details.into_iter().flatten().collect::<Vec<String>>().join(" · "))
}
