//! The bar at the top of every page.

use std::mem::discriminant;

use yew::prelude::*;

use super::address::Page;
use crate::widgets::Icon;

/// Each name, and the rest of it that shows where there is room.
const PAGES: [(&str, &str, Page); 4] = [
    ("Playground", "", Page::Playground),
    ("Lessons", "", Page::Lessons(None)),
    ("Check", " my config", Page::Check),
    ("Help", "", Page::Help),
];

#[derive(PartialEq, Properties)]
pub struct Props {
    pub page: Page,
    /// They go at the far end.
    pub children: Html,
}

#[component]
pub fn Header(Props { page, children }: &Props) -> Html {
    let page = if *page == Page::CheckPlayer { &Page::Check } else { page };
    html! {
        <header class="top">
            <h1>
                <a class="brand" href="#/">
                    { Icon::BRAND.draw() }<span class="roomy">{ "Highwater" }</span>
                </a>
            </h1>
            <nav aria-label="Pages">
                for (name, rest, to) in PAGES {
                    <a href={to.fragment()}
                        aria-current={(discriminant(&to) == discriminant(page)).then_some("page")}>
                        <span>{ name }<span class="roomy">{ rest }</span></span>
                    </a>
                }
            </nav>
            <div class="row push">{ children }</div>
        </header>
    }
}
