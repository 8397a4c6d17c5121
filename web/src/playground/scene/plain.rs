//! The cards and pins of the plain picture, which use no word that a first lesson has not taught.

use highwater_explain::{list, plural};
use highwater_replay::{Pin, PinKind};
use highwater_scenario::{Node, TopicId};
use highwater_sim::view::{Activity, Status};

use super::cards::{Card, CardLook};
use super::input::SceneInput;
use super::partitions;
use crate::playground::model::ui::Display;

pub fn has_pin(display: Display, pin: &Pin) -> bool {
    match pin.kind {
        PinKind::Fault { .. } | PinKind::Harm { .. } => true,
        PinKind::Rebalance { .. } => display.has_commits(),
        PinKind::Election { .. } | PinKind::Offline { .. } => !display.is_plain,
    }
}

pub fn card(input: &SceneInput, card: Card) -> Card {
    let (picture, plan) = (input.picture, &input.picture.plan);
    let topic = |id: &TopicId| plan.topic(*id).name.clone();
    let (role, detail) = match card.node {
        Node::Controller | Node::Voter(_) => return card,
        Node::Broker(id) => {
            let views = picture.user_partitions();
            let held: Vec<_> =
                views.filter(|view| view.replicas.iter().any(|it| it.broker == id)).collect();
            let logs = match held[..] {
                [] => "no log".into(),
                [only] => partitions::name(input, only.partition),
                _ => plural(held.len() as u64, "log"),
            };
            (format!("stores {logs}"), String::new())
        }
        Node::Producer(id) => {
            (format!("writes to {}", topic(&plan.producers[id.index()].topic)), String::new())
        }
        Node::Consumer(id) => {
            let spec = &plan.consumers[id.index()];
            let topics: Vec<_> = spec.topics.iter().map(topic).collect();
            let view = &picture.snapshot.consumers[id.index()];
            let detail = match view.activity {
                Activity::Processing(_) => card.detail.clone(),
                Activity::Off => String::new(),
                _ => "waiting".into(),
            };
            let role = match view.activity {
                _ if !input.ui.display.has_commits() => format!("reads {}", list(&topics)),
                _ if !view.positions.is_empty() => {
                    format!("group {}", plan.groups[spec.group.index()].name)
                }
                Activity::FindingCoordinator | Activity::Joining => "joining the group".into(),
                _ => card.role.clone(),
            };
            (role, detail)
        }
    };
    // A node that is out of action keeps the word for that.
    let (look, role) = if card.status == Status::Running {
        (CardLook::Plain, role)
    } else {
        (card.look, card.role)
    };
    Card { look, role, detail, leads: false, timer: None, tag: None, ..card }
}
