//! Waits of a group: for a silent member's session to end, and for its first members.

use highwater_history::{Departure, Fact};
use highwater_scenario::{ConsumerId, GroupId, Node, Setting, Span};

use super::{Scene, Timer, Wait};

/// Kafka's default of 3 s is over before a group looks stuck.
const LONG_DELAY: Span = Span::seconds(5);

impl Scene<'_> {
    pub(super) fn consumer_session(&self, id: ConsumerId) -> Timer {
        let settings = self.config.consumer(id);
        match settings.uses_consumer_protocol() {
            true => Timer::of(self.config.cluster(), Setting::GroupConsumerSessionTimeoutMs),
            false => Timer::of_client(
                settings,
                Setting::SessionTimeoutMs,
                self.plan.consumers[id.index()].client,
            ),
        }
    }
}

pub(super) fn session(scene: &Scene) -> Option<Wait> {
    (0..scene.plan.consumers.len() as u16).find_map(|id| session_of(scene, ConsumerId(id)))
}

fn session_of(scene: &Scene, id: ConsumerId) -> Option<Wait> {
    let (planned, node) = (&scene.plan.consumers[id.index()], Node::Consumer(id));
    // A member that waits in a join has no session to run out.
    let countdown =
        scene.snapshot.consumers[id.index()].session.filter(|it| it.until >= scene.now)?;
    let coordinator = Node::Broker(scene.snapshot.groups[planned.group.index()].coordinator?);
    let obstacle = scene.obstacle(node, coordinator);
    let is_static = planned.instance_id.is_some();
    let has_restarted = !is_static && scene.started_since(node, countdown.since);
    if obstacle.map_or(!has_restarted, |it| it.stops_server()) {
        return None;
    }
    // The session is the one that the member asked for when it joined.
    let timer = Timer { length: countdown.until - countdown.since, ..scene.consumer_session(id) };
    let group = &scene.plan.groups[planned.group.index()].name;
    let evicted = scene.next(&|fact| {
        matches!(*fact, Fact::MemberLeft { consumer, why } if consumer == id && why != Departure::Lapsed)
    });
    let Some(obstacle) = obstacle.filter(|it| it.is_down() || !has_restarted) else {
        let sentence = format!(
            "{} has restarted, but group {group} waits up to {timer} for the old process before it reassigns its partitions.",
            planned.name
        );
        return Some(Wait { sentence, until: evicted });
    };
    // Only a static member comes back from a restart as itself.
    let ends = scene.end_of(obstacle).filter(|_| is_static || !obstacle.is_down());
    let race = scene.race(ends, countdown, evicted);
    if obstacle.is_slow() && !race.is_noticed {
        return None;
    }
    let what = scene.describe(obstacle);
    let sentence = match race.is_harmless {
        true => format!(
            "{what}, but that ends before {timer} runs out, so it keeps its place in group {group}."
        ),
        false => format!(
            "{what}, but group {group} waits up to {timer} for a heartbeat before it reassigns its partitions."
        ),
    };
    Some(Wait { sentence, until: race.until })
}

pub(super) fn gathering(scene: &Scene) -> Option<Wait> {
    let timer = Timer::of(scene.config.cluster(), Setting::GroupInitialRebalanceDelayMs);
    let place = scene.snapshot.groups.iter().position(|group| group.gathering);
    let id = GroupId(place.filter(|_| timer.length > LONG_DELAY)? as u16);
    let sentence = format!(
        "Group {} was empty, so it waits {timer} for more members before it assigns partitions.",
        scene.plan.groups[id.index()].name
    );
    let until = scene.next(&|fact| matches!(*fact, Fact::Rebalanced { group, .. } if group == id));
    Some(Wait { sentence, until })
}
