//! What a repository's answer says beside its findings: unread files, stale exceptions, and lines
//! for `highwater.toml`.

use highwater_messages::{Aside, Settle, Warning};
use yew::prelude::*;

use super::more::use_more;
use crate::share::CopyButton;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub aside: Aside,
}

#[component]
pub fn AsideCard(Props { aside }: &Props) -> Html {
    let Aside { id, title, items, settle, .. } = aside;
    let (shown, more) = use_more(items.len(), 5, "line");
    html! {
        <section id={id.clone()} class="card stack check-finding is-warn" tabindex="-1" aria-label={title.clone()}>
            <h3 class="check-title">{ title }</h3>
            for Warning { place, message, .. } in &items[..shown] {
                <p><code>{ place }</code>{ " " }<span class="muted">{ message }</span></p>
            }
            { more }
            { settle.as_ref().map(lines) }
        </section>
    }
}

pub fn lines(Settle { lead, lines }: &Settle) -> Html {
    html! {
        <div class="check-diff check-settle">
            <div>
                <p class="muted small">{ lead }</p>
                <pre><span>{ lines }</span></pre>
            </div>
            <CopyButton subject="the lines" class="button small" text={format!("{lines}\n")} />
        </div>
    }
}
