//! Waits among the servers: for the controller, a session's end, the ISR and a leader.

use highwater_history::Fact;
use highwater_scenario::{BrokerId, Instant, LinkFault, Node, Setting};
use highwater_sim::view::{Countdown, PartitionView, Status};

use super::obstacle::{Kind, Obstacle};
use super::run_view::{RunView, earlier};
use super::timer::Timer;
use super::{Wait, operations};
use crate::names::broker;

impl RunView<'_> {
    pub(super) fn broker_session(&self) -> Timer {
        let setting = match self.plan.rules.zookeeper {
            true => Setting::ZookeeperSessionTimeoutMs,
            false => Setting::BrokerSessionTimeoutMs,
        };
        Timer::of(self.config.cluster(), setting)
    }

    /// The internal topics come after these.
    fn user_partitions(&self) -> impl Iterator<Item = &PartitionView> {
        let partitions = self.snapshot.partitions.iter();
        partitions.take_while(|view| !self.plan.topic(view.partition.topic).kind.is_internal())
    }
}

pub(super) fn controller(run: &RunView) -> Option<Wait> {
    if let Some(quorum) = &run.snapshot.quorum {
        return operations::quorum(run, quorum);
    }
    let is_cut =
        |id| run.link(Node::Controller, Node::Broker(id)).is_some_and(|it| it.holds_replies);
    let kind = match run.snapshot.controller {
        Status::Down(_) => Kind::Down(Node::Controller),
        Status::Paused => Kind::Paused(Node::Controller),
        _ if run.plan.broker_ids().all(is_cut) => Kind::Link(LinkFault::Cut),
        _ => return None,
    };
    let obstacle = Obstacle { client: Node::Broker(BrokerId(1)), server: Node::Controller, kind };
    // One that is only cut off goes on fencing and electing, unheard.
    let (state, effect) = match kind {
        Kind::Down(_) => ("down", "no leader is elected and no topic or ISR changes"),
        Kind::Paused(_) => ("paused", "no leader is elected and no topic or ISR changes"),
        Kind::Link(_) => ("out of reach", "no broker hears of an election or any other change"),
    };
    let sentence = format!(
        "The controller is {state}. Leaders that are up go on serving, but {effect} until it is back."
    );
    Some(Wait { sentence, until: run.end_of(obstacle) })
}

/// A silent follower is dropped by its leader or by the controller, whichever acts first.
pub(super) fn unnoticed(run: &RunView) -> Option<Wait> {
    let sessions = run.plan.broker_ids().filter_map(|id| session(run, id));
    sessions.take(1).chain(lag(run)).min_by_key(|wait| wait.until.unwrap_or(Instant::NEVER))
}

fn session(run: &RunView, id: BrokerId) -> Option<Wait> {
    let view = &run.snapshot.brokers[id.index()];
    let (countdown, timer) = (view.session?, run.broker_session());
    let fenced = || run.next(&|fact| *fact == Fact::Fenced { broker: id });
    if view.status == Status::Running && !view.listening {
        let sentence = format!(
            "{} has restarted, but cannot rejoin until its old session ends, {timer} after its last heartbeat.",
            broker(id)
        );
        return Some(Wait { sentence, until: fenced() });
    }
    let obstacle = run.obstacle(Node::Broker(id), Node::Controller)?;
    // A restart does not save a session.
    let ends = run.end_of(obstacle).filter(|_| !obstacle.is_down());
    let race = run.race(ends, countdown, fenced());
    if obstacle.is_slow() && !race.is_noticed {
        return None;
    }
    let what = run.describe(obstacle);
    let sentence = if race.is_harmless {
        format!(
            "{what}, but that ends before {timer} runs out, so the controller will not give it up."
        )
    } else {
        let led = run.user_partitions().find(|view| view.state.leader == Some(id));
        let role = led.map_or(String::new(), |view| {
            format!(", yet still leads {}", run.plan.partition_name(view.partition))
        });
        format!("{what}{role}. The controller gives it up only after {timer} of silence.")
    };
    Some(Wait { sentence, until: race.until })
}

fn lag(run: &RunView) -> Option<Wait> {
    let followers = run.snapshot.partitions.iter().flat_map(|view| {
        view.replicas.iter().filter_map(move |replica| {
            let (id, leader) = (replica.broker, view.state.leader?);
            let obstacle = run.obstacle(Node::Broker(id), Node::Broker(leader))?;
            let counts = id != leader && view.state.isr.contains(&id) && !obstacle.stops_server();
            // Over a slow link the countdown keeps starting again.
            counts.then_some((
                view,
                id,
                leader,
                obstacle,
                replica.lag.filter(|_| !obstacle.is_slow()),
            ))
        })
    });
    let (view, id, leader, obstacle, lag) = followers.min_by_key(|(view, .., obstacle, lag)| {
        (obstacle.is_slow(), run.plan.topic(view.partition.topic).kind.is_internal(), lag.is_none())
    })?;
    // A leader needs the controller to drop anyone, and the controller drops the dead by itself.
    let is_alone = run.obstacle(Node::Broker(leader), Node::Controller);
    if is_alone.is_some_and(|it| !it.is_slow()) {
        return None;
    }
    let timer = Timer::of(run.config.broker(leader), Setting::ReplicaLagTimeMaxMs);
    let dropped = run.next_state(view.partition, &|state| {
        !state.isr.contains(&id) || state.leader != Some(leader)
    });
    let countdown = lag.unwrap_or(Countdown { since: run.now, until: run.now + timer.length });
    let race = run.race(run.end_of(obstacle).filter(|_| !obstacle.is_down()), countdown, dropped);
    let (what, partition) = (run.describe(obstacle), run.plan.partition_name(view.partition));
    let sentence = if lag.is_some() && race.is_harmless {
        format!(
            "{what}, but that ends before {timer} runs out, so it stays in the ISR of {partition}."
        )
    } else if lag.is_some() || obstacle.is_slow() || run.is_written(view.partition.topic) {
        format!(
            "{what}, but the leader keeps it in the ISR of {partition} unless it has been behind for {timer}."
        )
    } else {
        format!(
            "{what}, but stays in the ISR of {partition}. With no new record it cannot be {timer} behind."
        )
    };
    Some(Wait { sentence, until: race.until })
}

pub(super) fn leaderless(run: &RunView) -> Option<Wait> {
    let view = run.snapshot.partitions.iter().find(|view| view.state.leader.is_none())?;
    let is_unclean =
        run.config.topic(view.partition.topic).flag(Setting::UncleanLeaderElectionEnable);
    let has_live_replica = view.replicas.iter().any(|replica| {
        let broker = &run.snapshot.brokers[replica.broker.index()];
        !broker.fenced && broker.status == Status::Running
    });
    let trusted = if view.state.isr.is_empty() { &view.state.elr } else { &view.state.isr };
    let is_replica = |id: &BrokerId| view.replicas.iter().any(|replica| replica.broker == *id);
    let awaited = match trusted[..] {
        [_, ..] if !trusted.iter().any(is_replica) => "replicas that were moved away".to_owned(),
        [] => "its last leader".to_owned(),
        [only] if view.replicas.len() == 1 => format!("{}, its only replica", broker(only)),
        [only] => format!("{}, which was in sync", broker(only)),
        _ => "a replica that was in sync".to_owned(),
    };
    let setting = "`unclean.leader.election.enable`";
    let why = match (is_unclean, run.plan.rules.honours_unclean_setting) {
        _ if trusted.len() == view.replicas.len() && trusted.iter().all(is_replica) => {
            format!(", and waits for {awaited}")
        }
        // The last leader is elected whatever it has lost.
        (false, _) if trusted.is_empty() => format!(", and waits for {awaited}"),
        (false, _) => {
            format!(", and waits for {awaited}. With {setting} (false), no other may lead")
        }
        (true, false) => {
            format!(", and waits for {awaited}. This release ignores {setting} (true)")
        }
        (true, true) if has_live_replica => {
            let timer = Timer::of(run.config.cluster(), Setting::UncleanLeaderElectionIntervalMs);
            format!(". An unclean election is now allowed, but is tried only every {timer}")
        }
        (true, true) => ", and waits for any of its replicas to come back".to_owned(),
    };
    Some(Wait {
        sentence: format!("{} has no leader{why}.", run.plan.partition_name(view.partition)),
        until: run.next_state(view.partition, &|state| state.leader.is_some()),
    })
}

pub(super) fn preferred_leader(run: &RunView) -> Option<Wait> {
    let settings = run.config.cluster();
    let view = run.user_partitions().find(|view| {
        let first = view.replicas[0].broker;
        view.state.leader.is_some_and(|leader| leader != first) && view.state.isr.contains(&first)
    });
    let view = view.filter(|_| settings.flag(Setting::AutoLeaderRebalanceEnable))?;
    let first = view.replicas[0].broker;
    let sentence = format!(
        "{}, the preferred leader of {}, is in sync again. Leadership is handed back only every {}.",
        broker(first),
        run.plan.partition_name(view.partition),
        Timer::of(settings, Setting::LeaderImbalanceCheckIntervalSeconds),
    );
    let leads = run.next_state(view.partition, &|state| state.leader == Some(first));
    let leaves = run.next_state(view.partition, &|state| !state.isr.contains(&first));
    Some(Wait { sentence, until: earlier(leads, leaves) })
}
