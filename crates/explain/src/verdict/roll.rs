//! A roll that does not wait for the ISR. Whether it does harm depends on how long a broker takes
//! to catch up, which the model does not know, so no run can clear it.

use highwater_scenario::plan::{Action, Event, Target};
use highwater_scenario::{BrokerId, Instant, Node, Plan, RollWait};

use super::Verdict;

/// The warning, if such a roll has begun by `now`.
pub fn hasty_roll(plan: &Plan, now: Instant) -> Option<Verdict> {
    let wipes = |event: &Event| match event.action {
        Action::Roll { wait: RollWait::Started, wipe, .. } if event.at <= now => {
            stops_two_replicas(plan, event).then_some(wipe)
        }
        _ => None,
    };
    let risk = match plan.events.iter().filter_map(wipes).max()? {
        true => "lose records",
        false => "stop writes",
    };
    Some(Verdict::warning(
        format!("On a real cluster, this roll can {risk}."),
        "It does not wait for a broker to be in sync, and real logs take far longer to copy."
            .to_owned(),
    ))
}

fn stops_two_replicas(plan: &Plan, roll: &Event) -> bool {
    let is_rolled = |id: &&BrokerId| roll.targets.contains(&Target::Node(Node::Broker(**id)));
    let moved = plan.events.iter().flat_map(|event| match &event.action {
        Action::Reassign { assignment, .. } => &assignment[..],
        _ => &[],
    });
    let mut placements = plan.topics.iter().flat_map(|topic| &topic.assignment).chain(moved);
    placements.any(|replicas| replicas.iter().filter(is_rolled).count() > 1)
}
