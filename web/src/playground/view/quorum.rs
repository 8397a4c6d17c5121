//! The box that holds a quorum's controllers. Wires lead to it, since it stands for the active one.

use std::rc::Rc;

use highwater_lesson::Focus;
use highwater_scenario::Node;
use yew::prelude::*;

use super::buttons::{MenuButton, use_readonly};
use super::card::{PowerButton, look_class};
use crate::glossary;
use crate::playground::model::ui::MenuOf;
use crate::playground::scene::Lit;
use crate::playground::scene::quorum::Quorum;
use crate::widgets::tone_class;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub quorum: Rc<Quorum>,
    pub has_buttons: bool,
}

#[component]
pub fn QuorumBox(Props { quorum, has_buttons }: &Props) -> Html {
    let has_buttons = !use_readonly() && *has_buttons;
    let lit = use_context::<Lit>().unwrap_or_default();
    html! {
        <div class={classes!("quorum", lit.class(Focus::Node(Node::Controller)))} data-node="0"
            role="group" aria-label={quorum.title}>
            <p class="quorum-state">
                <b data-definition={glossary::definition("quorum")}>{ quorum.title }</b>{ " " }
                <span class={tone_class(quorum.tone)} data-mark="quorum">{ &quorum.state }</span>
            </p>
            for card in &quorum.voters {
                <div key={card.index} class={classes!("voter", look_class(card.look), lit.class(Focus::Node(card.node)))}>
                    <b>{ &card.title }</b>
                    <p>
                        <span class="role">{ &card.role }</span>
                        if let Some(tag) = &card.tag {
                            <span data-definition={tag.help.clone()}>{ &tag.text }</span>
                        }
                    </p>
                    if has_buttons && matches!(card.node, Node::Voter(_)) {
                        <div class="buttons">
                            <PowerButton card={card.clone()} is_invited=false />
                            <MenuButton of={MenuOf::Node(card.node)} label={format!("More for {}", card.name)} />
                        </div>
                    }
                </div>
            }
        </div>
    }
}
