//! Shows a long list a part at a time.

use highwater_explain::number;
use yew::prelude::*;

const STEP: usize = 50;

/// How many of `total` items to show, which starts at `first`, and the button that shows more.
#[hook]
pub fn use_more(total: usize, first: usize, noun: &'static str) -> (usize, Html) {
    let most = use_state(|| first);
    let (shown, hidden) = (total.min(*most), total.saturating_sub(*most));
    let label = match hidden {
        1 => format!("Show 1 more {noun}"),
        ..=STEP => format!("Show {hidden} more {noun}s"),
        _ => format!("Show {STEP} more {noun}s, of {}", number(hidden as u64)),
    };
    let button = html! {
        if hidden > 0 {
            <p><button class="button small" onclick={move |_| most.set(shown + STEP)}>{ label }</button></p>
        }
    };
    (shown, button)
}
