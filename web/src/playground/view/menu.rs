//! The menus of nodes, links and partitions, and the form that edits a fault.

use std::rc::Rc;

use highwater_explain as explain;
use highwater_scenario::{Action, Event, LinkFault, Span};
use yew::prelude::*;

use super::buttons::{CommandButton, use_send};
use crate::playground::model::command::Command;
use crate::playground::model::edit::{Edit, EventPart};
use crate::playground::model::labels::target_name;
use crate::playground::model::ui::MenuOf;
use crate::playground::scene::Scene;
use crate::playground::scene::menus::{self, Choices, Item};
use crate::widgets::{Prose, Select, TextField};

/// In seconds.
const DURATIONS: [u64; 6] = [1, 5, 15, 40, 120, 600];

#[derive(PartialEq, Properties)]
pub struct MenuProps {
    pub of: MenuOf,
    pub scene: Rc<Scene>,
    pub topic: usize,
}

#[component]
pub fn Menu(MenuProps { of, scene, topic }: &MenuProps) -> Html {
    let state = use_state(Choices::default);
    let choices = *state;
    let list = |label: &'static str,
                names: Vec<String>,
                chosen,
                pick: Box<dyn Fn(usize) -> Choices>| {
        let state = state.clone();
        html! {
            <div class="menu-row">
                <span class="muted" aria-hidden="true">{ label }</span>
                <Select {label} {names} {chosen} on_pick={move |place| state.set(pick(place))} />
            </div>
        }
    };
    let draw = |it| match it {
        Item::Command { label, help, command } => item(&label, &help, command),
        Item::Lasts => {
            let spans: Vec<_> =
                [None].into_iter().chain(DURATIONS.map(|it| Some(Span::seconds(it)))).collect();
            let names =
                spans.iter().map(|it| it.map_or("until undone".into(), explain::span)).collect();
            let chosen = spans.iter().position(|span| *span == choices.lasts).unwrap_or(0);
            list(
                "A fault lasts",
                names,
                chosen,
                Box::new(move |place| Choices { lasts: spans[place], ..choices }),
            )
        }
        Item::Peers(names) => list(
            "Links to",
            names,
            choices.peers,
            Box::new(move |peers| Choices { peers, ..choices }),
        ),
        Item::Rule => html! { <hr /> },
    };
    let items = menus::items(of, &scene.setup.scenario, &scene.picture, *topic, choices);
    html! { <div class="items">{ for items.into_iter().map(draw) }</div> }
}

fn item(label: &str, help: &str, command: Command) -> Html {
    html! {
        <CommandButton class="item" label={label.to_owned()} description={help.to_owned()} {command}>
            <span>{ label }</span>
            <span class="muted small"><Prose text={help.to_owned()} /></span>
        </CommandButton>
    }
}

#[derive(PartialEq, Properties)]
pub struct EventProps {
    /// Its place in `Scenario::events`.
    pub index: usize,
    pub event: Event,
}

#[component]
pub fn EventMenu(&EventProps { index, ref event }: &EventProps) -> Html {
    let send = use_send();
    let lasts = event.lasts.map(|span| span.to_string()).unwrap_or_default();
    let fields = [
        Some(("At", EventPart::At, event.at.to_string())),
        event.action.can_last().then_some(("For", EventPart::For, lasts)),
        match event.action {
            Action::Link(LinkFault::Slow { by }) => Some(("By", EventPart::Amount, by.to_string())),
            Action::AddPartitions { to } => Some(("To", EventPart::Amount, to.to_string())),
            Action::Send { count, .. } => Some(("Records", EventPart::Amount, count.to_string())),
            _ => None,
        },
    ];
    let peers: Vec<String> = event.peers.iter().map(target_name).collect();
    html! {
        <div class="items">
            for (label, part, value) in fields.into_iter().flatten() {
                <label class="menu-row">
                    <span class="muted">{ label }</span>
                    <TextField {value} placeholder={(part == EventPart::For).then_some("until undone")}
                        on_change={send.reform(move |text| Command::Edit(Edit::ChangeEvent(index, part, text)))} />
                </label>
            }
            if !peers.is_empty() {
                <p class="menu-row muted small">{ "Links to " }{ peers.join(", ") }</p>
            }
            <hr />
            { item("Go there", "move the playhead", Command::Seek(event.at)) }
            { item("Delete", "replay without it", Command::Edit(Edit::RemoveEvent(index))) }
        </div>
    }
}
