//! What the course adds to one of its lessons: its place, its neighbours and its recordings.

use yew::prelude::*;

use super::index::address;
use super::load::{Course, Open};
use super::progress;
use crate::playground::CourseListing;
use crate::widgets::Icon;

pub fn listing(course: &Course, open: &Open) -> CourseListing {
    let all: Vec<_> = course.chapters.iter().flat_map(|chapter| &chapter.entries).collect();
    let here = all.iter().position(|entry| entry.id == open.id).unwrap_or(0);
    let chapter = course.chapters.iter().find_map(|chapter| {
        let place = chapter.entries.iter().position(|entry| entry.id == open.id)?;
        Some(format!("{} · {} of {}", chapter.title, place + 1, chapter.entries.len()))
    });
    let neighbour = |place: Option<usize>, word: &str, icon: Icon| {
        let entry = all.get(place?)?;
        let name = AttrValue::from(format!("{word}: {}", entry.title));
        Some(html! {
            <a class="button small square quiet" href={address(entry)} aria-label={&name} title={&name}>
                { icon.draw() }
            </a>
        })
    };
    let (onward, to) = match all.get(here + 1) {
        Some(next) => ("Next lesson", address(next)),
        None => ("All lessons", "#/lessons".to_owned()),
    };
    let id = open.id.clone();
    CourseListing {
        file: open.file.clone(),
        place: html! {
            <nav class="place" aria-label="Lessons">
                <a href="#/lessons">{ chapter }</a>
                { neighbour(here.checked_sub(1), "Previous", Icon::BACK) }
                { neighbour(Some(here + 1), "Next", Icon::FORWARD) }
            </nav>
        },
        onward: html! { <a class="push onward" href={to}>{ onward }</a> },
        recorded: open.recorded.clone(),
        on_finish: Callback::from(move |()| progress::finish(&id)),
    }
}
