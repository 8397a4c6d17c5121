//! The Embed dialog: what a figure should show, a preview of it, and its two snippets.

use std::rc::Rc;

use highwater_scenario::Instant;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::page_address;
use super::snippets::{self, Look};
use super::task::copyable;
use crate::figure;
use crate::playground::{Panel, Playground, Work};
use crate::widgets::{Segments, use_size, value_of};

const THEMES: [(Option<&str>, &str); 3] =
    [(None, "As the page"), (Some("light"), "Light"), (Some("dark"), "Dark")];

/// Stands in for the site's address when this copy of it is a file on disk.
const EXAMPLE_SITE: &str = "https://example.com/highwater/";

pub enum Choice {
    Panel(Panel, bool),
    Controls(String),
    Theme(Option<&'static str>),
    Autoplay(bool),
    At(Instant),
    Site(String),
}

impl Reducible for Look {
    type Action = Choice;

    fn reduce(self: Rc<Self>, choice: Choice) -> Rc<Self> {
        let mut look = Rc::unwrap_or_clone(self);
        match choice {
            Choice::Panel(panel, is_on) => {
                let shows =
                    |it: &Panel| if *it == panel { is_on } else { look.panels.contains(it) };
                look.panels = Panel::ALL.into_iter().filter(shows).collect();
            }
            Choice::Controls(controls) => look.controls = controls,
            Choice::Theme(theme) => look.theme = theme.map(Into::into),
            Choice::Autoplay(autoplay) => look.autoplay = autoplay,
            Choice::At(at) => look.at = at,
            Choice::Site(site) => look.site = site,
        }
        Rc::new(look)
    }
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub work: Rc<Work>,
}

#[component]
pub fn EmbedForm(Props { work }: &Props) -> Html {
    let look = use_reducer(|| {
        let page = page_address();
        let directory = page.rfind('/').filter(|_| page.starts_with("http"));
        Look {
            site: directory.map_or(EXAMPLE_SITE, |end| &page[..=end]).to_owned(),
            panels: Panel::USUAL.to_vec(),
            controls: "acks".into(),
            theme: None,
            autoplay: true,
            at: Instant::ZERO,
        }
    });
    let shown = use_memo((look.at, look.autoplay), |&(at, playing)| Work {
        at,
        playing,
        ..Work::of(work.scenario.without_teaching())
    });
    // An iframe cannot follow its content, so it gets the most that the preview has needed.
    let (preview, tallest) = (use_node_ref(), use_mut_ref(|| 0));
    use_memo((look.panels.clone(), look.controls.clone()), |_| tallest.replace(0));
    let height = use_size(&preview).map_or(0, |size| size.1).max(*tallest.borrow());
    tallest.replace(height);

    let dispatcher = look.dispatcher();
    let choose = Callback::from(move |choice| dispatcher.dispatch(choice));
    html! {
        <div class="embedding">
            <div class="stack">
                if work.baseline.is_some() {
                    <p class="callout warn">{ "The figure shows run B alone, without the comparison." }</p>
                }
                { options(&look, work.at, &choose) }
                <h3 class="eyebrow part">{ "For a page that allows scripts" }</h3>
                { copyable("element snippet", snippets::element(&look, &work.scenario), "7") }
                <h3 class="eyebrow part">{ "For a page that does not" }</h3>
                { copyable("iframe snippet", snippets::iframe(&look, &work.scenario, height), "4") }
            </div>
            <div ref={preview} class="highwater preview" data-theme={look.theme.clone()}
                role="group" aria-label="Preview">
                <Playground key={format!("{} {}", look.at, look.autoplay)} work={shown}
                    panels={Some(Rc::from(&look.panels[..]))} controls={figure::controls(&look.controls)} />
            </div>
        </div>
    }
}

fn options(look: &Look, now: Instant, choose: &Callback<Choice>) -> Html {
    let tick = |label: String, checked: bool, choose: Callback<bool>| {
        let onchange = choose
            .reform(|event: Event| event.target_unchecked_into::<HtmlInputElement>().checked());
        html! { <label class="embed-tick"><input type="checkbox" {checked} {onchange} />{ label }</label> }
    };
    let line = |label: &'static str, value: &str, choice: fn(String) -> Choice| {
        let oninput = choose.reform(move |event: InputEvent| choice(value_of(&event)));
        html! { <input class="field" type="text" aria-label={label} value={value.to_owned()} {oninput} /> }
    };
    let panel = |it: Panel| {
        tick(
            it.name().into(),
            look.panels.contains(&it),
            choose.reform(move |on| Choice::Panel(it, on)),
        )
    };
    let theme = THEMES.iter().position(|theme| theme.0 == look.theme.as_deref()).unwrap_or(0);
    let from_now = choose.reform(move |on| Choice::At(if on { now } else { Instant::ZERO }));
    let rows = [
        ("Panels", Panel::ALL.map(panel).into_iter().collect()),
        ("Controls", line("Controls", &look.controls, Choice::Controls)),
        (
            "Theme",
            html! {
                <Segments label="Theme" names={Vec::from(THEMES.map(|theme| theme.1.to_owned()))}
                    chosen={theme}
                    on_pick={choose.reform(|place: usize| Choice::Theme(THEMES[place].0))} />
            },
        ),
        (
            "Playing",
            html! {
                <>
                    { tick("Play when scrolled into view".into(), look.autoplay, choose.reform(Choice::Autoplay)) }
                    { tick(format!("Start at {}", highwater_explain::time(now)), look.at != Instant::ZERO, from_now) }
                </>
            },
        ),
        ("Hosted at", line("Hosted at", &look.site, Choice::Site)),
    ];
    html! {
        for (name, content) in rows {
            <div class="embed-option">
                <span class="muted">{ name }</span><div class="row">{ content }</div>
            </div>
        }
    }
}
