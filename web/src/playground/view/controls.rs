//! The side bar: the settings that matter most, and whichever others the scenario sets.

use std::rc::Rc;

use highwater_audit::Count;
use highwater_scenario::Owner;
use yew::prelude::*;

use super::buttons::{CommandButton, use_send};
use super::knob::{Control, Effect};
use crate::glossary;
use crate::playground::model::command::Command;
use crate::playground::model::document::Setup;
use crate::playground::model::edit::Reach;
use crate::playground::model::side_bar::{self, SideBar};
use crate::playground::model::ui::{Chosen, Overlay, Selection};
use crate::widgets::Select;

const MAX_NOTES: usize = 5;
const EFFECT: Effect = Effect::FromStart(Reach::WholeGroup);

#[derive(PartialEq, Properties)]
pub struct Props {
    pub setup: Setup,
    pub chosen: Chosen,
    /// The only controls to offer, if not the usual ones.
    pub names: Option<Rc<[String]>>,
    pub is_figure: bool,
    pub is_comparing: bool,
}

#[component]
pub fn Controls(Props { setup, chosen, names, is_figure, is_comparing }: &Props) -> Html {
    let (send, side_bar, shows_more) =
        (use_send(), use_mut_ref(SideBar::default), use_state(|| false));
    let owners = side_bar::owners(&setup.scenario, *chosen);
    let section = |&owner: &Owner| {
        let title = match owner {
            Owner::Producer(_) => "Producer",
            Owner::Topic(_) => "Topic",
            Owner::Consumer(_) | Owner::Output(_) => "Consumer",
            Owner::Cluster => "Cluster",
        };
        let (peers, names): (Vec<_>, Vec<_>) =
            side_bar::peers(&setup.scenario, owner).into_iter().unzip();
        let chosen = peers.iter().position(|peer| *peer == owner).unwrap_or(0);
        html! {
            <section key={title}>
                <div class="section-head">
                    <h2 class="eyebrow" data-definition={glossary::definition(title)}>{ title }</h2>
                    if peers.len() > 1 {
                        <Select label={title} {names} {chosen}
                            on_pick={send.reform(move |place: usize| Command::Choose(peers[place]))} />
                    }
                </div>
                <div class="knobs">
                    for knob in side_bar.borrow_mut().knobs(setup, owner, *shows_more) {
                        <Control key={knob.name} knob={knob.clone()} effect={EFFECT} />
                    }
                </div>
            </section>
        }
    };
    let named = |name: &String| match side_bar::named(setup, &owners, name) {
        Some(knob) => html! { <Control {knob} effect={EFFECT} /> },
        None => {
            let name = name.rsplit(':').next().unwrap_or(name);
            html! { <p class="muted small">{ format!("This run has no setting called {name}.") }</p> }
        }
    };
    let notes = setup.scenario.notes();
    let toggle_more = {
        let shows_more = shows_more.clone();
        move |_| shows_more.set(!*shows_more)
    };
    let compare = if *is_comparing { Command::StopComparing } else { Command::Compare(None) };
    html! {
        // The form keeps its radio buttons apart from those of the same name elsewhere.
        <form class="card controls" data-panel="controls" aria-label="Settings"
            onsubmit={|event: SubmitEvent| event.prevent_default()}>
            if !notes.is_empty() {
                <div class="callout warn small">
                    for note in notes.iter().take(MAX_NOTES) {
                        <p>{ &note.text }</p>
                    }
                    if notes.len() > MAX_NOTES {
                        <p>{ format!("File lists {} more.", notes.len() - MAX_NOTES) }</p>
                    }
                </div>
            }
            if let Some(names) = names {
                if !is_figure && !names.is_empty() {
                    <h2 class="eyebrow">{ "Settings to try" }</h2>
                }
                <div class="knobs">{ for names.iter().map(named) }</div>
            } else {
                <div class="sections">{ for owners.iter().map(section) }</div>
            }
            <div class="more">
                if names.is_none() {
                    <button type="button" class="link unfolds"
                        aria-expanded={shows_more.to_string()} onclick={toggle_more}>
                        { "More settings" }
                    </button>
                }
                if !is_figure {
                    <CommandButton class="link" command={Command::Inspect(Selection::count(Count::Sent))}>
                        { "Records and events" }
                    </CommandButton>
                    <div class="row tight">
                        if names.is_none() {
                            <CommandButton command={Command::Open(Overlay::Settings(owners[0]))}>
                                { "All settings" }
                            </CommandButton>
                            <CommandButton command={compare} pressed={*is_comparing}>
                                { "Compare" }
                            </CommandButton>
                        }
                        <CommandButton command={Command::Open(Overlay::File)}>{ "File" }</CommandButton>
                    </div>
                }
            </div>
        </form>
    }
}
