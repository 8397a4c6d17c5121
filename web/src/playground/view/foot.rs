//! The row under the picture: the legend, ways to draw it, and what it leaves out.

use std::rc::Rc;

use yew::prelude::*;

use super::board::Mode;
use super::buttons::{CommandButton, MenuButton};
use super::heading::chip;
use super::legend::Legend;
use super::show::ShowMenu;
use crate::playground::model::command::Command;
use crate::playground::model::ui::{Display, MenuOf};
use crate::playground::scene::partitions::Chips;
use crate::widgets::{Dialog, Icon};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub chips: Rc<Chips>,
    /// Those with a menu of their own.
    pub racks: Vec<String>,
    pub display: Display,
    pub mode: Mode,
    pub is_figure: bool,
}

#[component]
pub fn Foot(Props { chips, racks, display, mode, is_figure }: &Props) -> Html {
    let shows_legend = use_state(|| false);
    let legend = shows_legend.setter();
    let legend = Callback::from(move |shown| legend.set(shown));
    let toggle = |label: &'static str, field: fn(&mut Display) -> &mut bool| {
        let mut toggled = *display;
        let pressed = *field(&mut toggled);
        *field(&mut toggled) = !pressed;
        html! {
            <CommandButton class="button small quiet" command={Command::Display(toggled)} {pressed}>
                { label }
            </CommandButton>
        }
    };
    html! {
        <div class="foot">
            <button class="button small quiet" aria-haspopup="dialog" onclick={legend.reform(|_| true)}>
                { "Legend" }
            </button>
            if *shows_legend {
                <Dialog title="Legend" on_close={legend.reform(|()| false)}>
                    // It may have to be scrolled, and holds nothing else that takes the focus.
                    <div tabindex="0" role="group" aria-label="Marks"><Legend display={*display} /></div>
                </Dialog>
            }
            if !is_figure {
                { toggle("Charts", |display| &mut display.shows_charts) }
            }
            if mode.cards {
                { toggle("Name messages", |display| &mut display.names_messages) }
            }
            if mode.logs {
                { toggle("Colour by key", |display| &mut display.colours_keys) }
                <ShowMenu display={*display} />
            }
            <span class="push" />
            if mode.logs {
                { for chips.internal.iter().map(chip) }
            }
            if mode.cards {
                for rack in racks {
                    <MenuButton of={MenuOf::Rack(rack.clone())} label={format!("More for Rack {rack}")}
                        children={html! { { format!("Rack {rack}") } }} />
                }
                <MenuButton of={MenuOf::Operations} label="Operate: roll the cluster or lose a zone"
                    children={html! { { "Operate" } }} />
                <MenuButton of={MenuOf::Additions} label="Add a client, topic or broker"
                    children={html! { <>{ Icon::PLUS.draw() }{ "Add" }</> }} />
            }
        </div>
    }
}
