//! The list of lessons, by chapter.

use std::rc::Rc;

use highwater_lesson::index::Entry;
use yew::prelude::*;

use super::load::{Course, Problem};
use crate::widgets::{Definitions, Prose};

const INTRODUCTION: &str = "Each lesson breaks one promise, tells you what happened and fixes it in \
    one click. Every number comes from the run in front of you, and you can change anything.";

#[derive(PartialEq, Properties)]
pub struct Props {
    pub course: Rc<Course>,
    pub retry: Callback<MouseEvent>,
}

#[component]
pub fn Index(Props { course, retry }: &Props) -> Html {
    let problem = course.problem.as_ref().map(|problem| match problem {
        Problem::NoSuchLesson(id) => {
            html! { { format!("There is no lesson called “{id}”. Pick one below.") } }
        }
        Problem::Unavailable(why) => html! {
            <>
                <span>{ "The lesson could not be loaded: " }{ why }</span>
                <button class="button small" onclick={retry}>{ "Try again" }</button>
            </>
        },
    });
    let root = use_node_ref();
    html! {
        <div ref={&root} class="document course">
            <h2>{ "Lessons" }</h2>
            <p class="muted">{ INTRODUCTION }</p>
            if let Some(problem) = problem {
                <div class="callout bad row" role="alert">{ problem }</div>
            }
            for chapter in &course.chapters {
                <section>
                    <h3 class="eyebrow">{ &chapter.title }</h3>
                    <ul>
                        for entry in &chapter.entries {
                            <li>
                                <a class="card" href={address(entry)}>
                                    <b>{ &entry.title }</b>
                                    <span class="muted"><Prose text={entry.question.clone()} code=true /></span>
                                </a>
                            </li>
                        }
                    </ul>
                </section>
            }
            <Definitions root={&root} />
        </div>
    }
}

pub fn address(entry: &Entry) -> String {
    format!("#/lessons/{}", entry.id)
}
