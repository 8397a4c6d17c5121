//! The Embed and Share buttons, and their dialogs.

mod embed;
mod height;
mod link;
mod snippets;
mod task;

use std::rc::Rc;

use yew::prelude::*;

use self::embed::EmbedForm;
pub use self::link::LinkForm;
pub use self::task::CopyButton;
use crate::playground::{Command, Handle, Work};
use crate::widgets::{Dialog, Icon};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub handle: Handle,
}

#[derive(Clone, Copy, PartialEq)]
enum Way {
    Embed,
    Share,
}

/// Time stands still while a dialog is open.
#[component]
pub fn ShareButtons(Props { handle }: &Props) -> Html {
    let open = use_state(|| None::<(Way, Rc<Work>)>);
    let opener = |way| {
        let (handle, open) = (handle.clone(), open.setter());
        move |_| {
            open.set(handle.work().map(|work| (way, Rc::new(work))));
            handle.send(Command::Pause);
        }
    };
    let dialog = (*open).clone().map(|(way, work)| {
        let (handle, open, was_playing) = (handle.clone(), open.setter(), work.playing);
        let on_close = move |()| {
            open.set(None);
            if was_playing {
                handle.send(Command::Play);
            }
        };
        match way {
            Way::Embed => {
                html! { <Dialog title="Embed this run" {on_close}><EmbedForm {work} /></Dialog> }
            }
            Way::Share => {
                html! { <Dialog title="Share this moment" {on_close}><LinkForm {work} /></Dialog> }
            }
        }
    });
    html! {
        <>
            <button class="button" onclick={opener(Way::Embed)}>
                { Icon::CODE.draw() }<span class="roomy">{ "Embed" }</span>
            </button>
            <button class="button primary" onclick={opener(Way::Share)}>
                { Icon::SHARE.draw() }<span class="roomy">{ "Share" }</span>
            </button>
            { dialog }
        </>
    }
}
