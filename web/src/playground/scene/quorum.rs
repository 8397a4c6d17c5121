//! The controllers of a quorum: how each stands, and whether any is in charge.

use std::rc::Rc;

use highwater_explain::Tone;
use highwater_scenario::Node;
use highwater_sim::view::Status;

use super::cards::{Card, CardLook, card};
use crate::playground::model::picture::Picture;

#[derive(Debug, PartialEq, Eq)]
pub struct Quorum {
    pub title: &'static str,
    pub tone: Tone,
    pub state: String,
    /// A combined one is named after its broker, whose own card has its rack and buttons.
    pub voters: Vec<Rc<Card>>,
}

pub fn quorum(picture: &Picture) -> Option<Quorum> {
    let (plan, view) = (&picture.plan, picture.snapshot.quorum.as_ref()?);
    let voter = |&node: &Node| {
        let card = card(picture, node);
        let mut others = plan.voters.iter().filter(|other| **other != node).peekable();
        let is_held = |other: &Node| {
            let mut links = picture.snapshot.faulty_links.iter();
            links.any(|it| (it.from, it.to) == (node, *other) && it.holds_replies)
        };
        let (look, role) = match card.status {
            _ if view.active == Some(node) => (CardLook::Leader, "active".into()),
            Status::Running if others.peek().is_some() && others.all(is_held) => {
                (CardLook::Troubled, "cut off".into())
            }
            Status::Running => (CardLook::Plain, "standby".into()),
            _ => (card.look, card.role.clone()),
        };
        let tag = card.tag.clone().filter(|_| matches!(node, Node::Voter(_)));
        Rc::new(Card { look, role, tag, ..card })
    };
    let (tone, state) = match (view.active, view.has_majority) {
        (Some(_), _) => (Tone::Neutral, card(picture, Node::Controller).role),
        (None, true) => (Tone::Warning, "electing one".into()),
        (None, false) => (Tone::Bad, "no majority".into()),
    };
    let title = if plan.rules.zookeeper { "ZooKeeper" } else { "Quorum" };
    Some(Quorum { title, tone, state, voters: plan.voters.iter().map(voter).collect() })
}
