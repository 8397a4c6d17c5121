//! The course: the list of lessons, and one of them in a playground, which tells it.

mod index;
mod listing;
mod load;
mod progress;

use std::rc::Rc;

use yew::platform::spawn_local;
use yew::prelude::*;

use self::index::Index;
use self::listing::listing;
use self::load::{Course, Open};
use crate::host::use_host;
use crate::playground::{CourseListing, Handle, Playground, Work, WorkUpdate};

#[derive(PartialEq, Properties)]
pub struct Props {
    /// A file's stem; `None` shows the list.
    pub id: Option<AttrValue>,
    /// Where the reader had got to, to open in place of the start.
    pub resume: Option<Rc<Work>>,
    pub handle: Handle,
    pub on_change: Callback<WorkUpdate>,
}

#[component]
pub fn Lessons(Props { id, resume, handle, on_change }: &Props) -> Html {
    let (host, course, attempts) = (use_host(), use_state(|| None::<Rc<Course>>), use_state(|| 0));
    let loaded = course.setter();
    use_effect_with((id.clone(), *attempts), move |(id, _)| {
        let id = id.clone();
        spawn_local(async move {
            let course = load::course(&host, id.as_deref()).await;
            course.open.iter().for_each(|open| progress::open(&open.id));
            loaded.set(Some(Rc::new(course)));
        });
    });
    let Some(course) = (*course).clone() else {
        return html! { <div class="document"><p class="muted" role="status">{ "Loading…" }</p></div> };
    };
    let Some(open) = &course.open else {
        return html! { <Index course={course.clone()} retry={move |_| attempts.set(*attempts + 1)} /> };
    };
    html! {
        <ContextProvider<CourseListing> context={listing(&course, open)}>
            <Playground work={Rc::new(work(open, resume.as_deref()))} handle={handle.clone()} {on_change} />
        </ContextProvider<CourseListing>>
    }
}

fn work(Open { file, .. }: &Open, resume: Option<&Work>) -> Work {
    match resume {
        // Work can be stored without its lesson.
        Some(work) if work.published.is_none() && work.scenario.title == file.title => {
            Work { published: Some(file.clone()), ..work.clone() }
        }
        Some(work) => work.clone(),
        None => Work::reading(file.clone(), file),
    }
}
