//! A node's card: who it is, how it stands, and what can be done to it.

use std::rc::Rc;

use highwater_lesson::Focus;
use highwater_scenario::{Action, Node, Outage};
use highwater_sim::view::Status;
use yew::prelude::*;

use super::buttons::{CommandButton, MenuButton, use_readonly, use_send};
use crate::glossary;
use crate::playground::model::command::Command;
use crate::playground::model::ui::MenuOf;
use crate::playground::scene::Lit;
use crate::playground::scene::cards::{Card, CardLook, Timer};
use crate::widgets::{Icon, Prose};

const TURN: &str = "The rolling restart has come to this broker.";

#[derive(PartialEq, Properties)]
pub struct Props {
    pub card: Rc<Card>,
    pub has_buttons: bool,
    /// Its Crash button beckons.
    #[prop_or_default]
    pub is_invited: bool,
    /// One of many, with only a name and buttons, and no wires.
    #[prop_or_default]
    pub is_tile: bool,
}

#[component]
pub fn NodeCard(props: &Props) -> Html {
    let Props { card, has_buttons, is_tile, .. } = props;
    let has_buttons = !use_readonly() && *has_buttons;
    let kind = match card.node {
        Node::Controller | Node::Voter(_) => "controller",
        Node::Broker(_) => "broker",
        Node::Producer(_) => "producer",
        Node::Consumer(_) => "consumer",
    };
    let look = look_class(card.look);
    let lit = use_context::<Lit>().unwrap_or_default().class(Focus::Node(card.node));
    let is_client = matches!(card.node, Node::Producer(_) | Node::Consumer(_));
    let send = Command::act(
        Action::Send { count: 1, key: None, tombstone: false },
        Some(card.target.clone()),
    );
    html! {
        <div class={classes!("node", kind, look, lit)} data-node={(!is_tile).then(|| card.index.to_string())}>
            <div class="name">
                <b data-definition={glossary::definition(kind)}>
                    { if is_client && *is_tile { &card.name } else { &card.title } }
                </b>
                if card.leads {
                    <span class="star" aria-hidden="true">{ "★" }</span>
                }
                if card.has_turn {
                    <span class="turn" role="img" aria-label={TURN} data-definition={TURN} data-mark="roll">
                        { Icon::RESET.draw() }
                    </span>
                }
            </div>
            <p class="state">
                if is_client && !is_tile {
                    <span class="client-name">{ &card.name }</span>
                }
                <span class="role"><Prose text={card.role.clone()} /></span>
                if let Some(timer) = &card.timer {
                    { countdown(timer) }
                } else if is_client {
                    <span class="detail"><Prose text={card.detail.clone()} /></span>
                }
                if let Some(library) = card.library {
                    <span class="library">{ library }</span>
                }
                if let Some(tag) = card.tag.as_ref().filter(|_| card.timer.is_none() || is_client) {
                    <span class="trait" data-definition={tag.help.clone()}>{ &tag.text }</span>
                }
            </p>
            if has_buttons {
                if matches!(card.node, Node::Producer(_)) && !is_tile {
                    <CommandButton class="button small primary send"
                        command={(card.status == Status::Running).then_some(send)}>
                        { "Send a record" }
                    </CommandButton>
                }
                <div class="buttons">
                    <PowerButton card={card.clone()} is_invited={props.is_invited} />
                    <MenuButton of={MenuOf::Node(card.node)} label={format!("More for {}", card.name)} />
                </div>
            }
        </div>
    }
}

pub fn look_class(look: CardLook) -> Option<&'static str> {
    match look {
        CardLook::Plain => None,
        CardLook::Leader => Some("leader"),
        CardLook::Troubled => Some("troubled"),
        CardLook::Down => Some("down"),
    }
}

#[derive(PartialEq, Properties)]
pub struct PowerProps {
    pub card: Rc<Card>,
    pub is_invited: bool,
}

#[component]
pub fn PowerButton(PowerProps { card, is_invited }: &PowerProps) -> Html {
    let send = use_send();
    let (verb, icon, action) = match (card.status, card.node) {
        (Status::Paused, _) => ("Resume", Icon::PLAY, Action::Resume),
        (Status::Down(_) | Status::NotStarted, _) => ("Start", Icon::PLAY, Action::Start),
        (_, Node::Controller) => return Html::default(),
        _ => ("Crash", Icon::BOLT, Action::Down(Outage::Crash)),
    };
    let command = Command::act(action, Some(card.target.clone()));
    // The second click of a double click would land on the opposite button.
    let onclick = move |event: MouseEvent| {
        if event.detail() < 2 {
            send.emit(command.clone());
        }
    };
    html! {
        <button class={classes!("button", "small", "power", is_invited.then_some("invited"))}
            aria-label={format!("{verb} {}", card.name)} {onclick}>
            { icon.draw() }<span>{ verb }</span>
        </button>
    }
}

fn countdown(timer: &Timer) -> Html {
    const RING: &str = "M8 2.5a5.5 5.5 0 1 1-.01 0";
    html! {
        <span class={classes!("timer", timer.ominous.then_some("warn"))}>
            <svg class="ring" viewBox="0 0 16 16" aria-hidden="true">
                <path d={RING} />
                <path class="left" d={RING} pathLength="1000"
                    stroke-dasharray={format!("0 {} 1000", timer.elapsed)} />
            </svg>
            <span><Prose text={timer.text.clone()} /></span>
        </span>
    }
}
