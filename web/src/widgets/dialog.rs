//! A modal dialog, or a menu beside what opened it. The browser traps focus in it, and gives focus
//! back when it closes.

use web_sys::HtmlDialogElement;
use yew::prelude::*;

use super::measure::place;
use super::{Icon, Rect};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub title: AttrValue,
    /// The user closed it; stop rendering it.
    pub on_close: Callback<()>,
    /// Makes it a menu: small, placed by this box of the window, and closed by a click outside.
    #[prop_or_default]
    pub anchor: Option<Rect>,
    pub children: Html,
}

/// Open for as long as it is rendered.
#[component]
pub fn Dialog(Props { title, on_close, anchor, children }: &Props) -> Html {
    let node = use_node_ref();
    let anchor = *anchor;
    use_effect_with(node.clone(), move |node| {
        let dialog = node.cast::<HtmlDialogElement>().inspect(|dialog| {
            // It fails only outside a document, where there is nothing to show.
            _ = dialog.show_modal();
            anchor.inspect(|anchor| place(dialog, *anchor));
        });
        move || drop(dialog.inspect(|dialog| dialog.close()))
    });
    let close = {
        let node = node.clone();
        move || drop(node.cast::<HtmlDialogElement>().inspect(|dialog| dialog.close()))
    };
    let on_backdrop = {
        let (node, close) = (node.clone(), close.clone());
        // Only a click on the backdrop has the dialog itself as its target.
        move |event: MouseEvent| {
            if anchor.is_some() && event.target() == node.get().map(Into::into) {
                close();
            }
        }
    };
    html! {
        <dialog ref={node} class={classes!("dialog", anchor.map(|_| "menu"))} aria-label={title}
            onclose={on_close.reform(drop)} onclick={on_backdrop}>
            <div class="dialog-head">
                <h2>{ title }</h2>
                <button class="button quiet square" aria-label="Close" onclick={move |_| close()}>
                    { Icon::CLOSE.draw() }
                </button>
            </div>
            <div class="dialog-body">{ children }</div>
        </dialog>
    }
}
