//! The event log up to the playhead, newest first, and the errors that clients have received.

use std::rc::Rc;

use highwater_explain::{Step, Tone};
use highwater_replay::Subject;
use highwater_scenario::Clock;
use yew::prelude::*;

use super::buttons::{CommandButton, use_send};
use crate::playground::model::command::Command;
use crate::playground::model::labels::fine_clock;
use crate::playground::scene::inspector::EventLog;
use crate::widgets::{Prose, Select, value_of};

const DIGEST: &str = "A hash of the history so far. At the end, highwater run prints the same.";

#[derive(PartialEq, Properties)]
pub struct Props {
    pub log: Rc<EventLog>,
    pub filter: Option<Subject>,
    pub search: AttrValue,
    pub start: Option<Clock>,
}

#[component]
pub fn Events(Props { log, filter, search, start }: &Props) -> Html {
    let send = use_send();
    let filters: Vec<Option<Subject>> = [None].into_iter().chain(Subject::ALL.map(Some)).collect();
    let names: Vec<String> =
        filters.iter().map(|it| it.map_or("All", Subject::name).into()).collect();
    let chosen = filters.iter().position(|it| it == filter).unwrap_or(0);
    html! {
        <section class="stack" data-panel="events" aria-label="Events">
            <div class="row filters">
                <input class="field small search" type="search" placeholder="Search events"
                    aria-label="Search events"
                    value={search}
                    oninput={send.reform(|event: InputEvent| Command::SearchEvents(value_of(&event)))} />
                <Select label="Kind of event" {names} {chosen}
                    on_pick={send.reform(move |place: usize| Command::FilterEvents(filters[place]))} />
            </div>
            <div class="row tight errors">
                for error in &log.errors {
                    <span class="badge warn code">{ error }</span>
                }
            </div>
            <ol class="moments">
                { for log.lines.iter().map(|line| moment(*start, line, (line.tone == Tone::Warning).then_some("strong"))) }
            </ol>
            if log.has_earlier {
                <p class="muted small">{ "For earlier events, move the playhead back." }</p>
            } else if log.lines.is_empty() {
                <p class="muted small">{ "Nothing so far." }</p>
            }
            <p class="muted small">
                <span class="term" data-definition={DIGEST}>{ "Digest" }</span>{ " " }
                <code data-digest="">{ format!("{:016x}", log.digest) }</code>
            </p>
        </section>
    }
}

/// A line of a story or of the event log. Its time takes the playhead there.
pub fn moment(start: Option<Clock>, step: &Step, class: Option<&'static str>) -> Html {
    html! {
        <li>
            <CommandButton class="time" command={Command::Seek(step.at)}>
                { fine_clock(start, step.at) }
            </CommandButton>
            <span {class}><Prose text={step.text.clone()} /></span>
        </li>
    }
}
