//! The Embed dialog: what a figure should show, a preview of it, and its two snippets.

use std::rc::Rc;

use highwater_scenario::Instant;
use yew::prelude::*;

use super::height::use_iframe_height;
use super::link::page_address;
use super::snippets::{self, FigureLook};
use super::task::copyable;
use crate::figure::{Attributes, names};
use crate::playground::{Handle, Panel, Work, WorkUpdate};
use crate::widgets::{Prose, Segments, value_of};

const THEMES: [(Option<&str>, &str); 3] =
    [(None, "As the page"), (Some("light"), "Light"), (Some("dark"), "Dark")];

/// Stands in for the site's address when this copy of it is a file on disk.
const EXAMPLE_SITE: &str = "https://example.com/highwater/";

enum Choice {
    Attributes(Attributes),
    Theme(Option<&'static str>),
    Site(String),
    /// The run was edited in the preview.
    Edited(Box<Work>),
}

#[derive(Clone)]
struct Form {
    look: FigureLook,
    work: Rc<Work>,
    /// Rises when the preview starts again, as a figure does when an attribute changes.
    opened: u32,
}

impl Form {
    fn new(work: &Work) -> Self {
        let page = page_address();
        let directory = page.rfind('/').filter(|_| page.starts_with("http"));
        let controls = match work.published.as_ref().filter(|it| it.teaches()) {
            Some(taught) => taught.challenge.as_ref().map(|rules| rules.settings.join(", ")),
            None => (!work.scenario.producers.is_empty()).then(|| "acks".into()),
        };
        let compare = work.baseline.as_ref().map(|_| String::new());
        let look = FigureLook {
            site: directory.map_or(EXAMPLE_SITE, |end| &page[..=end]).to_owned(),
            theme: None,
            attributes: Attributes { controls, compare, autoplay: true, ..Attributes::default() },
        };
        Self { look, work: Rc::new(work.afresh()), opened: 0 }
    }
}

impl Reducible for Form {
    type Action = Choice;

    fn reduce(self: Rc<Self>, choice: Choice) -> Rc<Self> {
        let mut form = Rc::unwrap_or_clone(self);
        match choice {
            Choice::Attributes(attributes) => {
                (form.look.attributes, form.opened) = (attributes, form.opened + 1);
            }
            Choice::Theme(theme) => form.look.theme = theme.map(Into::into),
            Choice::Site(site) => form.look.site = site,
            Choice::Edited(work) => {
                // Both runs are now in the work, with any settings that made run B.
                form.look.attributes.compare = work.baseline.as_ref().map(|_| String::new());
                form.work = Rc::new(work.afresh());
            }
        }
        Rc::new(form)
    }
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub work: Rc<Work>,
}

#[component]
pub fn EmbedForm(Props { work: first }: &Props) -> Html {
    let form = use_reducer(|| Form::new(first));
    let choose = use_callback(form.dispatcher(), |choice, form| form.dispatch(choice));
    let on_change = use_callback(choose.clone(), |WorkUpdate { work, is_edit }, choose| {
        is_edit.then(|| choose.emit(Choice::Edited(Box::new(work))));
    });
    let handle = Handle::clone(&use_memo((), |()| Handle::default()));
    let (look, preview) = (&form.look, use_node_ref());
    let baseline = form.work.baseline.clone().filter(|_| look.attributes.compare.is_some());
    let work = Work { baseline, ..Work::clone(&form.work) };
    let shown = look.attributes.apply(work.clone());
    let height = use_iframe_height(&preview, shown.as_ref().ok());
    html! {
        <div class="embedding">
            <div class="stack">
                { options(look, first.at, &choose) }
                if let Ok(shown) = &shown {
                    <h3 class="eyebrow part">{ "For a page that allows scripts" }</h3>
                    { copyable("element snippet", snippets::element(look, &work, &shown.work), "7") }
                    <h3 class="eyebrow part">{ "For a page that does not" }</h3>
                    { copyable("iframe snippet", snippets::iframe(look, &work, height), "4") }
                }
            </div>
            <div class="preview" role="group" aria-label="Preview">
                <div ref={preview} class="highwater" data-theme={look.theme.clone()}>
                    { match &shown {
                        Ok(shown) => html! {
                            <>
                                { shown.draw(form.opened, handle, false, on_change) }
                                <a class="open-link" href={format!("#{}", shown.work.link())} target="_blank"
                                    aria-label="Open in the playground">{ "Open" }</a>
                            </>
                        },
                        Err(error) => html! {
                            <p class="callout bad" role="alert"><Prose text={error.to_string()} code=true /></p>
                        },
                    } }
                </div>
                <p class="muted small">{ "A change that you make to the run here goes into both snippets." }</p>
            </div>
        </div>
    }
}

fn options(look: &FigureLook, now: Instant, choose: &Callback<Choice>) -> Html {
    let it = &look.attributes;
    let tick = |label: &str, checked: bool, toggled: Attributes| {
        let onchange = choose.reform(move |_: Event| Choice::Attributes(toggled.clone()));
        html! { <label class="embed-tick"><input type="checkbox" {checked} {onchange} />{ label }</label> }
    };
    let line = |label: &'static str,
                placeholder: &'static str,
                value: &str,
                choose: Callback<String>| {
        let oninput = choose.reform(|event: InputEvent| value_of(&event));
        html! {
            <input class="field" type="text" aria-label={label} {placeholder} value={value.to_owned()} {oninput} />
        }
    };
    let field = |label, placeholder, field: fn(&mut Attributes) -> &mut Option<String>| {
        let (value, before) = (field(&mut it.clone()).take(), it.clone());
        let choose = choose.reform(move |text: String| {
            let mut after = before.clone();
            *field(&mut after) = (!text.is_empty()).then_some(text);
            Choice::Attributes(after)
        });
        line(label, placeholder, &value.unwrap_or_default(), choose)
    };
    let shows = |panel: &Panel| match &it.panels {
        Some(list) => names(list).contains(&panel.name()),
        None => Panel::USUAL.contains(panel),
    };
    let panel = |panel: Panel| {
        let after: Vec<_> =
            Panel::ALL.into_iter().filter(|it| shows(it) != (*it == panel)).collect();
        let list = after.iter().map(|it| it.name()).collect::<Vec<_>>().join(",");
        let panels = (after != Panel::USUAL).then_some(list);
        tick(panel.name(), shows(&panel), Attributes { panels, ..it.clone() })
    };
    let theme = THEMES.iter().position(|theme| theme.0 == look.theme.as_deref()).unwrap_or(0);
    let compare = it.compare.is_none().then(String::new);
    let at = it.at.is_none().then(|| now.to_string());
    let start = format!("Start at {}", highwater_explain::time(now));
    let rows = [
        ("Panels", Panel::ALL.map(panel).into_iter().collect()),
        (
            "Controls",
            html! {
                <>
                    { field("Controls", "Such as acks, rate", |it| &mut it.controls) }
                    { tick("Read-only", it.readonly, Attributes { readonly: !it.readonly, ..it.clone() }) }
                </>
            },
        ),
        (
            "Compare",
            html! {
                <>
                    { tick("Show two runs", it.compare.is_some(), Attributes { compare, ..it.clone() }) }
                    { field("Settings for run B", "Run B, such as acks=all", |it| &mut it.compare) }
                </>
            },
        ),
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
                    { tick("Play when scrolled into view", it.autoplay, Attributes { autoplay: !it.autoplay, ..it.clone() }) }
                    { tick(&start, it.at.is_some(), Attributes { at, ..it.clone() }) }
                </>
            },
        ),
        (
            "Span",
            html! {
                <>
                    { field("From", "From, such as 5s", |it| &mut it.from) }
                    { field("To", "To, such as 20s", |it| &mut it.to) }
                </>
            },
        ),
        ("Hosted at", line("Hosted at", "", &look.site, choose.reform(Choice::Site))),
    ];
    html! {
        for (name, content) in rows {
            <div class="embed-option">
                <span class="muted">{ name }</span><div class="row">{ content }</div>
            </div>
        }
    }
}
