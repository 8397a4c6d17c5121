//! The root of the page: it shows what the browser's history says, and saves what the user does.

use std::rc::Rc;

use gloo::events::EventListener;
use yew::prelude::*;

use super::address::{Address, Page};
use super::header::Header;
use super::navigator::{Navigator, Notice, Visit};
use super::present::Presentation;
use super::recent::RecentButton;
use super::storage::Storage;
use crate::check::{CheckPage, CheckPlayer, CheckProvider};
use crate::help::Help;
use crate::host::Host;
use crate::lessons::Lessons;
use crate::playground::{Handle, Playground, Presenting, Work, WorkUpdate};
use crate::share::ShareButtons;
use crate::widgets::{Definitions, Icon};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub host: Host,
}

#[component]
pub fn App(Props { host }: &Props) -> Html {
    let storage = use_memo((), |()| Storage::default());
    let navigator = use_mut_ref(|| Navigator::new(storage.clone(), host.clone()));
    let visit = use_state(|| navigator.borrow().visit.clone());
    let notice = use_state_eq(|| navigator.borrow_mut().notice.take());
    let handle = Handle::clone(&use_memo(visit.id, |_| Handle::default()));

    // The scenario that was last on show, which the check offers to take.
    let played = use_mut_ref(|| None);

    use_effect_with(handle.clone(), {
        let (navigator, visit, notice) = (navigator.clone(), visit.setter(), notice.setter());
        let played = played.clone();
        move |handle| {
            // A phone may discard a hidden tab with no `pagehide`.
            let listeners = ["popstate", "pagehide", "visibilitychange"].map(|event| {
                let (navigator, handle) = (navigator.clone(), handle.clone());
                let (visit, notice, played) = (visit.clone(), notice.clone(), played.clone());
                EventListener::new(&gloo::utils::window(), event, move |_| {
                    let mut navigator = navigator.borrow_mut();
                    if let Some(work) = handle.work() {
                        navigator.save(&work);
                        played.replace(Some(work.scenario));
                    }
                    if event == "popstate" {
                        navigator.arrive();
                        visit.set(navigator.visit.clone());
                        notice.set(navigator.notice.take());
                    }
                })
            });
            move || drop(listeners)
        }
    });
    let on_change = use_callback(notice.setter(), move |change: WorkUpdate, notice| {
        let mut navigator = navigator.borrow_mut();
        if change.is_edit {
            navigator.save_edit(&change.work);
        }
        navigator.notice.take().into_iter().for_each(|it| notice.set(Some(it)));
    });

    let Visit { id, page, work, endless } = (*visit).clone();
    let can_share = matches!(page, Page::Playground | Page::Lessons(Some(_)));
    let presenting = use_state_eq(|| false);
    let is_presenting = *presenting && can_share;
    let on_end = use_callback(presenting.setter(), |(), presenting| presenting.set(false));
    use_effect_with((can_share, on_end.clone()), |(can_share, on_end)| {
        if !can_share {
            on_end.emit(());
        }
    });
    let main = use_node_ref();
    let content = match page.clone() {
        Page::Playground => {
            let work = work.unwrap_or_else(|| Rc::new(Work::opening()));
            html! { <Playground {work} {endless} handle={handle.clone()} {on_change} /> }
        }
        Page::Lessons(id) => {
            html! { <Lessons {id} resume={work} handle={handle.clone()} {on_change} /> }
        }
        Page::Check => html! { <CheckPage scenario={played.borrow().clone()} /> },
        Page::CheckPlayer => html! { <CheckPlayer /> },
        Page::Help => html! { <div ref={&main}><Help /><Definitions root={&main} /></div> },
    };
    let dismiss = notice.setter();
    html! {
        <ContextProvider<Host> context={host.clone()}>
            <Header {page}>
                <RecentButton storage={storage.clone()} />
                if can_share {
                    <button class="button present" onclick={move |_| presenting.set(true)}>
                        { Icon::SCREEN.draw() }<span class="roomy">{ "Present" }</span>
                    </button>
                    <ShareButtons key={id} {handle} />
                }
            </Header>
            { notice.as_ref().map(|notice| banner(notice, Callback::from(move |_| dismiss.set(None)))) }
            <CheckProvider>
                <ContextProvider<Presenting> context={Presenting(is_presenting)}>
                    <main key={id} class={is_presenting.then_some("presenting")}>{ content }</main>
                </ContextProvider<Presenting>>
            </CheckProvider>
            if is_presenting {
                <Presentation {on_end} />
            }
        </ContextProvider<Host>>
    }
}

fn banner(notice: &Notice, dismiss: Callback<MouseEvent>) -> Html {
    let (tone, words) = match notice {
        Notice::Refused(why) => ("bad", why.as_str()),
        Notice::Restored => ("good", "This is your work from last time."),
        Notice::NotSaved => (
            "warn",
            "The browser's storage is blocked or full, so a reload will lose your changes. \
             Share gives a link that keeps them.",
        ),
    };
    let is_restored = *notice == Notice::Restored;
    html! {
        <div class={classes!("banner", "callout", tone)} role={if is_restored { "status" } else { "alert" }}>
            <p>{ words }</p>
            if is_restored {
                <a href={Address::AFRESH}>{ "Start afresh" }</a>
            }
            <button class="button quiet small square push" aria-label="Dismiss" onclick={dismiss}>
                { Icon::CLOSE.draw() }
            </button>
        </div>
    }
}
