//! Plays a failure that the check found, and shares it.
//!
//! The player has its own entry in the browser's history, so that Back returns to the verdicts.
//! The failure comes from the user's files, so the site is not given it to save.

use std::rc::Rc;

use gloo::timers::callback::Timeout;
use gloo::utils::{history, window};
use highwater_scenario::{Instant, Span};
use yew::prelude::*;

use super::provider::use_check;
use super::spotlight::use_double_click_guard;
use super::state::{Action, Showing};
use crate::playground::{Handle, Playground, Work};
use crate::share::LinkForm;
use crate::site::Page;
use crate::widgets::{Dialog, Icon, focus};

/// Playing starts this long before the first fault.
const LEAD_IN: Span = Span::seconds(2);

pub fn open(showing: Showing, act: &Callback<Action>) {
    act.emit(Action::Play(showing));
    // A browser refuses only when flooded.
    _ = window().location().set_hash(&Page::CheckPlayer.fragment());
}

#[component]
pub fn CheckPlayer() -> Html {
    let ((state, _), back) = (use_check(), use_node_ref());
    let handle = Handle::clone(&use_memo((), |()| Handle::default()));
    use_double_click_guard();
    let work = use_memo(state.playing.clone(), |showing| {
        let work = Work::from_link(&showing.as_ref()?.link).ok()?;
        let first = work.scenario.events.iter().map(|event| event.at).min().unwrap_or_default();
        Some(Rc::new(Work { at: first - LEAD_IN, playing: true, ..work }))
    });
    use_effect_with((work.is_some(), back.clone()), |(has_work, back)| {
        focus(back.cast());
        // After a reload or a new check, the failure that this entry showed is gone. Leaving waits
        // until the site, whose effects run later, listens to the history.
        let leave = || _ = window().location().replace(&Page::Check.fragment());
        let timeout = (!has_work).then(|| Timeout::new(0, leave));
        move || drop(timeout)
    });
    let Some((showing, work)) = state.playing.as_ref().zip((*work).clone()) else {
        return Html::default();
    };
    let playing = handle.clone();
    html! {
        <>
            <div class="check-bar row">
                <button ref={back} class="button small" onclick={|_| _ = history().back()}>
                    { Icon::BACK.draw() }<span>{ "Back" }<span class="roomy">{ " to the verdicts" }</span></span>
                </button>
                <h2>{ &showing.title }</h2>
                <a class="push" href={format!("#{}", showing.link)}>{ "Open in the playground" }</a>
                <ShareFailure class="button small primary" work={move |()| playing.work()} />
            </div>
            <Playground {work} {handle} />
        </>
    }
}

#[derive(PartialEq, Properties)]
pub struct ShareProps {
    pub class: Classes,
    pub work: Callback<(), Option<Work>>,
}

/// Its link opens at the end of the run: at any earlier moment, the harm may be yet to come.
#[component]
pub fn ShareFailure(ShareProps { class, work }: &ShareProps) -> Html {
    let shared = use_state(|| None::<Rc<Work>>);
    let (work, open, close) = (work.clone(), shared.setter(), shared.setter());
    let at_end = |work: Work| Rc::new(Work { at: Instant::ZERO + work.scenario.duration, ..work });
    html! {
        <>
            <button class={class.clone()} onclick={move |_| open.set(work.emit(()).map(at_end))}>
                { Icon::SHARE.draw() }{ "Share" }
            </button>
            if let Some(work) = (*shared).clone() {
                <Dialog title="Share this failure" on_close={move |()| close.set(None)}>
                    <LinkForm {work} is_shown=false />
                </Dialog>
            }
        </>
    }
}
