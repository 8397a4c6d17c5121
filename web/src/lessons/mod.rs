//! The list of lessons, and one lesson or challenge with its playground.
//!
//! `load` fetches and runs a file, and the other modules only draw. What a lesson says and how a
//! challenge is judged is the `lesson` crate's business.

mod challenge;
mod guide;
mod index;
mod lesson;
mod load;

use std::rc::Rc;

use highwater_scenario::Scenario;
use yew::platform::spawn_local;
use yew::prelude::*;

use self::guide::Guide;
use self::index::Index;
use self::load::{Content, Course};
use crate::host::use_host;
use crate::playground::{Change, Handle, Playground, Work};

#[derive(PartialEq, Properties)]
pub struct Props {
    /// A file's stem; `None` shows the list.
    pub id: Option<AttrValue>,
    /// Where the reader had got to, to open in place of the start.
    pub resume: Option<Rc<Work>>,
    pub handle: Handle,
    pub on_change: Callback<Change>,
}

#[component]
pub fn Lessons(Props { id, resume, handle, on_change }: &Props) -> Html {
    let (host, course, attempts) = (use_host(), use_state(|| None::<Rc<Course>>), use_state(|| 0));
    let loaded = course.setter();
    use_effect_with((id.clone(), *attempts), move |(id, _)| {
        let id = id.clone();
        spawn_local(
            async move { loaded.set(Some(Rc::new(load::course(&host, id.as_deref()).await))) },
        );
    });
    let Some(course) = (*course).clone() else {
        return html! { <div class="document"><p class="muted" role="status">{ "Loading…" }</p></div> };
    };
    let Some(open) = &course.open else {
        return html! { <Index course={course.clone()} retry={move |_| attempts.set(*attempts + 1)} /> };
    };
    let work = resume.clone().unwrap_or_else(|| Rc::new(Work::of(Scenario::clone(&open.start))));
    let controls = match &open.content {
        Content::Lesson(_) => None,
        Content::Challenge(rules) => Some(Rc::from(&rules.settings[..])),
    };
    let guide = html! { <Guide course={course.clone()} /> };
    html! { <Playground {work} handle={handle.clone()} {controls} guide={Some(guide)} {on_change} /> }
}
