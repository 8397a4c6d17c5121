//! The one tooltip that shows the `data-definition` of whatever is pointed at, tapped or focused.

use gloo::events::EventListener;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

use super::Rect;
use super::measure::place;

#[derive(PartialEq, Properties)]
pub struct Props {
    /// It serves everything inside this element.
    pub root: NodeRef,
}

#[component]
pub fn Definitions(Props { root }: &Props) -> Html {
    let shown = use_state_eq(|| None::<(String, Rect)>);
    let setter = shown.setter();
    use_effect_with(root.clone(), move |root| {
        let listen = |root: &Element, kind, shows: bool| {
            let setter = setter.clone();
            EventListener::new(root, kind, move |event| {
                setter.set(defined(event).filter(|_| shows))
            })
        };
        let listeners = root.cast::<Element>().map(|root| {
            let showing = ["pointerover", "focusin", "click"].map(|kind| listen(&root, kind, true));
            let hiding = ["mouseleave", "keydown", "wheel"].map(|kind| listen(&root, kind, false));
            (showing, hiding)
        });
        move || drop(listeners)
    });

    // A popover is drawn above dialogs, and is not clipped by what scrolls.
    let node = use_node_ref();
    use_effect_with((node.clone(), (*shown).clone()), |(node, shown)| {
        if let Some((tip, (_, anchor))) = node.cast::<HtmlElement>().zip(shown.as_ref()) {
            _ = tip.show_popover();
            place(&tip, *anchor);
        }
    });
    html! {
        if let Some((text, _)) = &*shown {
            <div ref={node} class="definition" role="tooltip" popover="manual">
                { text.replace('`', "") }
            </div>
        }
    }
}

fn defined(event: &Event) -> Option<(String, Rect)> {
    let element = event.target_dyn_into::<Element>()?.closest("[data-definition]").ok()??;
    // Someone who presses a button wants what it does, and the tooltip would lie over that.
    let is_wanted = match event.type_().as_str() {
        "focusin" => element.matches(":focus-visible:not(button)").ok()?,
        "click" => element.closest("button").ok()?.is_none(),
        _ => true,
    };
    Some((element.get_attribute("data-definition").filter(|_| is_wanted)?, Rect::of(&element)))
}
