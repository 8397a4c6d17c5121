//! The card beside a lesson or a challenge: its title, its neighbours, and its own content.

use std::rc::Rc;

use yew::prelude::*;

use super::challenge::ChallengeCard;
use super::index::address;
use super::lesson::LessonCard;
use super::load::{Content, Course};
use crate::widgets::Icon;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub course: Rc<Course>,
}

#[component]
pub fn Guide(Props { course }: &Props) -> Html {
    let Some(open) = &course.open else { return Html::default() };
    let chapters = course.chapters.iter();
    let all: Vec<_> =
        chapters.flat_map(|it| it.entries.iter().map(move |entry| (it, entry))).collect();
    let place = all.iter().position(|(_, entry)| entry.id == open.id).unwrap_or(0);
    let neighbour = |place: Option<usize>, word: &str, icon: Icon| {
        let (_, entry) = all.get(place?)?;
        let name = AttrValue::from(format!("{word}: {}", entry.title));
        Some(html! {
            <a class="button small square" href={address(entry)} aria-label={&name} title={&name}>
                { icon.draw() }
            </a>
        })
    };
    html! {
        <section class="card stack guide" aria-label="Guide">
            <div class="guide-head">
                <div>
                    <a class="eyebrow" href="#/lessons">
                        { all.get(place).map(|(chapter, _)| chapter.title.clone()) }
                    </a>
                    <h2>{ &open.start.title }</h2>
                </div>
                <nav class="row tight" aria-label="Lessons">
                    { neighbour(place.checked_sub(1), "Previous", Icon::BACK) }
                    { neighbour(Some(place + 1), "Next", Icon::FORWARD) }
                </nav>
            </div>
            { match &open.content {
                Content::Lesson(taught) => html! { <LessonCard taught={taught.clone()} /> },
                Content::Challenge(rules) => html! {
                    <ChallengeCard start={open.start.clone()} rules={rules.clone()} />
                },
            } }
        </section>
    }
}
