//! Waits of a group: for a silent member's session to end, and for its first members.

use highwater_history::{Departure, Fact};
use highwater_scenario::{ConsumerId, GroupId, Node, Setting, Span};

use super::Wait;
use super::run_view::RunView;
use super::timer::Timer;

/// Kafka's default of 3 s is over before a group looks stuck.
const LONG_DELAY: Span = Span::seconds(5);

impl RunView<'_> {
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

pub(super) fn session(run: &RunView) -> Option<Wait> {
    (0..run.plan.consumers.len() as u16).find_map(|id| session_of(run, ConsumerId(id)))
}

fn session_of(run: &RunView, id: ConsumerId) -> Option<Wait> {
    let (planned, node) = (&run.plan.consumers[id.index()], Node::Consumer(id));
    // A member that waits in a join has no session to run out.
    let countdown = run.snapshot.consumers[id.index()].session.filter(|it| it.until >= run.now)?;
    let coordinator = Node::Broker(run.snapshot.groups[planned.group.index()].coordinator?);
    let obstacle = run.obstacle(node, coordinator);
    let is_static = planned.instance_id.is_some();
    let has_restarted = !is_static && run.started_since(node, countdown.since);
    if obstacle.map_or(!has_restarted, |it| it.stops_server()) {
        return None;
    }
    // The session is the one that the member asked for when it joined.
    let timer = Timer { length: countdown.until - countdown.since, ..run.consumer_session(id) };
    let group = &run.plan.groups[planned.group.index()].name;
    let evicted = run.next(&|fact| {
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
    let ends = run.end_of(obstacle).filter(|_| is_static || !obstacle.is_down());
    let race = run.race(ends, countdown, evicted);
    if obstacle.is_slow() && !race.is_noticed {
        return None;
    }
    let what = run.describe(obstacle);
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

pub(super) fn gathering(run: &RunView) -> Option<Wait> {
    let timer = Timer::of(run.config.cluster(), Setting::GroupInitialRebalanceDelayMs);
    let place = run.snapshot.groups.iter().position(|group| group.gathering);
    let id = GroupId(place.filter(|_| timer.length > LONG_DELAY)? as u16);
    let sentence = format!(
        "Group {} was empty, so it waits {timer} for more members before it assigns partitions.",
        run.plan.groups[id.index()].name
    );
    let until = run.next(&|fact| matches!(*fact, Fact::Rebalanced { group, .. } if group == id));
    Some(Wait { sentence, until })
}
