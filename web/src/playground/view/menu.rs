//! The menus of nodes, links and partitions, and the form that edits a fault.

use std::rc::Rc;

use highwater_explain as explain;
use highwater_explain::target_label;
use highwater_scenario::{BrokerId, Scenario, Span};
use yew::prelude::*;

use super::buttons::{CommandButton, use_send};
use crate::playground::model::command::Command;
use crate::playground::model::edit::Edit;
use crate::playground::model::event_form::{Entry, entries};
use crate::playground::model::ui::MenuOf;
use crate::playground::scene::Scene;
use crate::playground::scene::menus::{self, Choices, Item};
use crate::widgets::{Prose, Select, TextField};

const DURATIONS: [Option<Span>; 7] =
    [None, seconds(1), seconds(5), seconds(15), seconds(40), seconds(120), seconds(600)];

const fn seconds(count: u64) -> Option<Span> {
    Some(Span::seconds(count))
}

#[derive(PartialEq, Properties)]
pub struct MenuProps {
    pub of: MenuOf,
    pub scene: Rc<Scene>,
    pub topic: usize,
}

#[component]
pub fn Menu(MenuProps { of, scene, topic }: &MenuProps) -> Html {
    let (send, state) = (use_send(), use_state(Choices::default));
    let choose = |change: fn(&mut Choices, usize)| {
        let state = state.clone();
        Callback::from(move |place| {
            let mut choices = (*state).clone();
            change(&mut choices, place);
            state.set(choices);
        })
    };
    let draw = |it| match it {
        Item::Command { label, help, command } => item(&label, &help, command),
        Item::Lasts => {
            let names = DURATIONS.map(|it| it.map_or("until undone".into(), explain::span));
            let chosen = DURATIONS.iter().position(|span| *span == state.lasts).unwrap_or(0);
            list(
                "A fault lasts",
                names.into(),
                chosen,
                choose(|it, place| it.lasts = DURATIONS[place]),
            )
        }
        Item::Peers(names) => {
            list("Links to", names, state.peers, choose(|it, place| it.peers = place))
        }
        Item::Rack { names, chosen, moves } => {
            let send = send.clone();
            let on_pick =
                move |place: usize| moves[place].iter().for_each(|it| send.emit(it.clone()));
            list("In rack", names, chosen, on_pick.into())
        }
        Item::Zone { rack, members, verbs } => html! {
            <div class="menu-row zone">
                <span class="term" data-definition={format!("This zone holds {members}.")}>
                    { format!("Rack {rack}") }
                </span>
                for (verb, command) in verbs {
                    <CommandButton label={format!("{verb} rack {rack}")} description={members.clone()} {command}>
                        { verb }
                    </CommandButton>
                }
            </div>
        },
        Item::Replicas { brokers, picked } => html! {
            <div class="menu-row replicas" role="group" aria-label="Move it to brokers">
                <span class="muted" aria-hidden="true">{ "Move it to brokers" }</span>
                { for (1..=brokers).map(|id| replica(BrokerId(id), &picked, &state)) }
            </div>
        },
        Item::Rule => html! { <hr /> },
    };
    let items = menus::items(of, &scene.setup.scenario, &scene.picture, *topic, &state);
    html! { <div class="items">{ for items.into_iter().map(draw) }</div> }
}

fn list(label: &'static str, names: Vec<String>, chosen: usize, on_pick: Callback<usize>) -> Html {
    html! {
        <div class="menu-row">
            <span class="muted" aria-hidden="true">{ label }</span>
            <Select {label} {names} {chosen} {on_pick} />
        </div>
    }
}

/// A broker that is ticked goes last, so the preferred leader stays while it is a replica.
fn replica(id: BrokerId, picked: &[BrokerId], state: &UseStateHandle<Choices>) -> Html {
    let (checked, state) = (picked.contains(&id), state.clone());
    let others = picked.iter().copied().filter(|other| *other != id);
    let toggled: Vec<BrokerId> = others.chain((!checked).then_some(id)).collect();
    let onchange =
        move |_| state.set(Choices { replicas: Some(toggled.clone()), ..(*state).clone() });
    html! {
        <label class="tick">
            <input type="checkbox" aria-label={format!("Broker {}", id.0)} {checked} {onchange} />
            { id.0 }
        </label>
    }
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
    pub scenario: Rc<Scenario>,
}

#[component]
pub fn EventMenu(&EventProps { index, ref scenario }: &EventProps) -> Html {
    let (send, event) = (use_send(), &scenario.events[index]);
    let field = |Entry { part, label, value, placeholder, choices }| {
        let on_change =
            send.reform(move |text| Command::Edit(Edit::ChangeEvent(index, part, text)));
        if let Some(chosen) = choices.iter().position(|choice| choice.0 == value) {
            let names = choices.iter().map(|choice| choice.1.into()).collect();
            return list(
                label,
                names,
                chosen,
                on_change.reform(|place: usize| choices[place].0.into()),
            );
        }
        html! {
            <label class="menu-row">
                <span class="muted">{ label }</span>
                <TextField {value} {placeholder} {on_change} />
            </label>
        }
    };
    let peers: Vec<String> = event.peers.iter().map(target_label).collect();
    html! {
        <div class="items">
            { for entries(scenario, event).into_iter().map(field) }
            if !peers.is_empty() {
                <p class="menu-row muted small">{ "Links to " }{ peers.join(", ") }</p>
            }
            <hr />
            { item("Go there", "move the playhead", Command::Seek(event.at)) }
            { item("Delete", "replay without it", Command::Edit(Edit::RemoveEvent(index))) }
        </div>
    }
}
