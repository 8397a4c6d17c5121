//! What the quorum, a roll, a reassignment or a full disk is waiting for.

use highwater_history::Fact;
use highwater_scenario::plan::Producer;
use highwater_scenario::{Node, Setting};
use highwater_sim::view::{QuorumView, RollStage, Status};

use super::{Scene, Timer, Wait};
use crate::words::{broker, list};

pub(super) fn quorum(scene: &Scene, quorum: &QuorumView) -> Option<Wait> {
    if quorum.active.is_some() {
        return None;
    }
    let (needed, voters) = (scene.plan.majority(), scene.plan.voters.len());
    let sentence = if quorum.has_majority {
        let timer = Timer::of(scene.config.cluster(), Setting::ControllerQuorumFetchTimeoutMs);
        let limit = if scene.plan.rules.zookeeper {
            String::new()
        } else {
            format!(" within about {timer}")
        };
        format!(
            "No controller is active. A majority will elect one{limit}, and it will give every broker a fresh session."
        )
    } else {
        format!(
            "The controllers have no majority, which takes {needed} of {voters}. Leaders that are up go on serving, but no leader is elected and no ISR changes."
        )
    };
    let until = scene.next(&|fact| matches!(fact, Fact::ControllerChanged { active: Some(_) }));
    Some(Wait { sentence, until })
}

pub(super) fn roll(scene: &Scene) -> Option<Wait> {
    let roll = scene.snapshot.rolls.first()?;
    let name = broker(roll.brokers[0]);
    let session = scene.broker_session();
    let stopped = scene.last(&|fact| *fact == Fact::Fenced { broker: roll.brokers[0] });
    let lingers = scene.plan.rules.session_outlives_stop
        && stopped.is_some_and(|at| scene.now < at + session.length);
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
        scene.next(&|fact| matches!(*fact, Fact::RollStep { event, .. } if event == roll.event));
    Some(Wait { sentence: format!("The rolling restart {what}."), until })
}

pub(super) fn reassignment(scene: &Scene) -> Option<Wait> {
    let mut partitions = scene.snapshot.partitions.iter();
    let view = partitions.find(|it| !it.adding.is_empty() || !it.removing.is_empty())?;
    let staying = view.replicas.iter().map(|it| it.broker).filter(|it| !view.removing.contains(it));
    let awaited: Vec<_> = staying.filter(|it| !view.state.isr.contains(it)).map(broker).collect();
    let sentence = format!(
        "The move of {} waits for {} to join the ISR. Until then it keeps all of its old replicas.",
        scene.plan.partition_name(view.partition),
        list(&awaited),
    );
    let until = scene.next(&|fact| {
        matches!(*fact, Fact::ReplicasChanged { partition, .. } if partition == view.partition)
    });
    Some(Wait { sentence, until })
}

/// For a tombstone that has been sent, and that the cleaner cannot reach.
pub(super) fn uncleaned(scene: &Scene) -> Option<Wait> {
    let has_deleted = |producer: &&Producer| {
        producer.sends.iter().any(|send| send.tombstone && send.at <= scene.now)
    };
    let topics = scene.plan.producers.iter().filter(has_deleted).map(|producer| producer.topic);
    let compacted = topics.filter(|&topic| scene.config.topic(topic).compacts());
    let view = compacted.flat_map(|topic| scene.partitions_of(topic)).find(|view| {
        view.replicas.iter().any(|it| it.leads && it.log_end > it.log_start && !it.has_rolled)
    })?;
    let sentence = format!(
        "Compaction leaves the newest segment alone. {} has just one, until {} starts another.",
        scene.plan.partition_name(view.partition),
        Timer::of(scene.config.topic(view.partition.topic), Setting::SegmentMs),
    );
    Some(Wait { sentence, until: None })
}

pub(super) fn full_disk(scene: &Scene) -> Option<Wait> {
    let mut brokers = scene.plan.broker_ids().zip(&scene.snapshot.brokers);
    let (id, _) = brokers.find(|(_, it)| it.disk_full && it.status == Status::Running)?;
    let sentence = format!(
        "The disk of {} is full. Kafka has no read-only mode, so the broker halts at its next write.",
        broker(id)
    );
    let until = scene.next(&|fact| match *fact {
        Fact::Down { node, .. } => node == Node::Broker(id),
        _ => *fact == Fact::DiskFreed { broker: id },
    });
    Some(Wait { sentence, until })
}
