//! What the quorum, a roll, a reassignment or a full disk is waiting for.

use highwater_history::Fact;
use highwater_scenario::plan::Producer;
use highwater_scenario::{Node, Setting};
use highwater_sim::view::{QuorumView, RollStage, Status};

use super::Wait;
use super::run_view::RunView;
use super::timer::Timer;
use crate::format::list;
use crate::names::broker;

pub(super) fn quorum(run: &RunView, quorum: &QuorumView) -> Option<Wait> {
    if quorum.active.is_some() {
        return None;
    }
    let (needed, voters) = (run.plan.majority(), run.plan.voters.len());
    let sentence = if quorum.has_majority {
        let timer = Timer::of(run.config.cluster(), Setting::ControllerQuorumFetchTimeoutMs);
        let limit =
            if run.plan.rules.zookeeper { String::new() } else { format!(" within about {timer}") };
        format!(
            "No controller is active. A majority will elect one{limit}, and it will give every broker a fresh session."
        )
    } else {
        format!(
            "The controllers have no majority, which takes {needed} of {voters}. Leaders that are up go on serving, but no leader is elected and no ISR changes."
        )
    };
    let until = run.next(&|fact| matches!(fact, Fact::ControllerChanged { active: Some(_) }));
    Some(Wait { sentence, until })
}

pub(super) fn roll(run: &RunView) -> Option<Wait> {
    let roll = run.snapshot.rolls.first()?;
    let name = broker(roll.brokers[0]);
    let session = run.broker_session();
    let stopped = run.last(&|fact| *fact == Fact::Fenced { broker: roll.brokers[0] });
    let lingers = run.plan.rules.session_outlives_stop
        && stopped.is_some_and(|at| run.now < at + session.length);
    let what = match roll.stage {
        RollStage::Gap => format!("rests before it turns to {name}"),
        RollStage::Absent => format!("has reached {name}, and waits until that is running"),
        RollStage::Stopping => format!("waits for {name} to hand over its leaderships and exit"),
        RollStage::Down => format!("has stopped {name}, and will start it again"),
        RollStage::Starting if lingers => {
            format!("waits for {name}, which cannot rejoin until {session} after it stopped")
        }
        RollStage::Starting => format!("waits for {name} to start"),
        RollStage::CatchingUp => format!("waits until {name} is back in every ISR"),
    };
    let until =
        run.next(&|fact| matches!(*fact, Fact::RollStep { event, .. } if event == roll.event));
    Some(Wait { sentence: format!("The rolling restart {what}."), until })
}

pub(super) fn reassignment(run: &RunView) -> Option<Wait> {
    let mut partitions = run.snapshot.partitions.iter();
    let view = partitions.find(|it| !it.adding.is_empty() || !it.removing.is_empty())?;
    let staying = view.replicas.iter().map(|it| it.broker).filter(|it| !view.removing.contains(it));
    let awaited: Vec<_> = staying.filter(|it| !view.state.isr.contains(it)).map(broker).collect();
    let sentence = format!(
        "The move of {} waits for {} to join the ISR. Until then it keeps all of its old replicas.",
        run.plan.partition_name(view.partition),
        list(&awaited),
    );
    let until = run.next(&|fact| {
        matches!(*fact, Fact::ReplicasChanged { partition, .. } if partition == view.partition)
    });
    Some(Wait { sentence, until })
}

/// For a tombstone that has been sent, and that the cleaner cannot reach.
pub(super) fn uncleaned(run: &RunView) -> Option<Wait> {
    let has_deleted = |producer: &&Producer| {
        producer.sends.iter().any(|send| send.tombstone && send.at <= run.now)
    };
    let topics = run.plan.producers.iter().filter(has_deleted).map(|producer| producer.topic);
    let compacted = topics.filter(|&topic| run.config.topic(topic).compacts());
    let view = compacted.flat_map(|topic| run.partitions_of(topic)).find(|view| {
        view.replicas.iter().any(|it| it.leads && it.log_end > it.log_start && !it.has_rolled)
    })?;
    let sentence = format!(
        "Compaction leaves the newest segment alone. {} has just one, until {} starts another.",
        run.plan.partition_name(view.partition),
        Timer::of(run.config.topic(view.partition.topic), Setting::SegmentMs),
    );
    Some(Wait { sentence, until: None })
}

pub(super) fn full_disk(run: &RunView) -> Option<Wait> {
    let mut brokers = run.plan.broker_ids().zip(&run.snapshot.brokers);
    let (id, _) = brokers.find(|(_, it)| it.disk_full && it.status == Status::Running)?;
    let sentence = format!(
        "The disk of {} is full. Kafka has no read-only mode, so the broker halts at its next write.",
        broker(id)
    );
    let until = run.next(&|fact| match *fact {
        Fact::Down { node, .. } => node == Node::Broker(id),
        _ => *fact == Fact::DiskFreed { broker: id },
    });
    Some(Wait { sentence, until })
}
