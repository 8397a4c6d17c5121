//! What the user must do beside applying the diffs, in sentences and commands.

use super::goals::{
    self, BROKERS, COMMIT, CONTROLLERS, ELIGIBLE, Holder, KAFKA, MIN_ISR, ON_ERROR, REPLICAS,
};
use super::{SettingChange, SettingOwner, clients, edits};
use crate::choices::{self, qualified};
use crate::facts::{Precedence, Section};
use crate::syntax::Syntax;
use crate::{Choices, Estate, Subject};

const ALTER: &str = "kafka-configs.sh --bootstrap-server \"$BROKERS\" --alter --entity-type";
const TURN_ON_ELIGIBLE: &str = "kafka-features.sh --bootstrap-server \"$BROKERS\" upgrade --feature eligible.leader.replicas.version=1";
const REASSIGN: &str = "kafka-reassign-partitions.sh";

/// The step for a goal that no edit meets.
pub fn by_hand(estate: &Estate, goal: &SettingChange) -> String {
    let SettingChange { key, value, .. } = goal;
    let is_printed = sections(estate, goal).any(|it| it.precedence.is_printed());
    let at = if goal.party == SettingOwner::Cluster {
        estate.stated_at(goal)
    } else {
        estate.place(goal)
    };
    let at = at.filter(|_| !is_printed || key == BROKERS);
    let variable = estate.given(goal).and_then(|it| it.variable.as_ref());
    let variable = variable.map(|it| format!("{} at ", it.name)).unwrap_or_default();
    let at = at.map(|at| format!(" (see {variable}{at})")).unwrap_or_default();
    match (&goal.party, key.as_str()) {
        _ if estate.holders(goal).iter().any(Holder::has_slip) => {
            format!("Write just {key}={value}, with no comment or punctuation on its line{at}.")
        }
        (SettingOwner::Cluster, BROKERS) => {
            format!("Run {value} brokers in place of {}{at}.", estate.brokers())
        }
        (SettingOwner::Cluster, CONTROLLERS) => {
            format!("Run {value} controllers, and make them all voters of the quorum{at}.")
        }
        (SettingOwner::Cluster, KAFKA) => upgrade(estate, value, &at),
        (SettingOwner::Cluster, ELIGIBLE) => {
            format!("Turn on eligible leader replicas: {TURN_ON_ELIGIBLE}")
        }
        (SettingOwner::Cluster, _) if is_printed && goal.entry().is_some_and(|it| it.dynamic) => {
            format!(
                "Remove any broker's own dynamic {key}, which would beat this, and run: {}",
                for_all_brokers(goal)
            )
        }
        (SettingOwner::Cluster, _)
            if goals::reaches_controllers(goal) && !estate.cluster.platform.zookeeper =>
        {
            format!("Set {key}={value} on every broker and controller{at}.")
        }
        (SettingOwner::Cluster, _) => format!("Set {key}={value} on every broker{at}."),
        (SettingOwner::Topic(name), REPLICAS) if is_printed => {
            format!("Give each partition of topic {name} {value} replicas, with {REASSIGN}.")
        }
        (SettingOwner::Topic(name), REPLICAS) => format!("Give topic {name} {value} replicas{at}."),
        (SettingOwner::Topic(name), _)
            if is_printed || !estate.topic(goal).is_some_and(goals::is_declared) =>
        {
            format!("Run: {}", for_topic(name, goal))
        }
        (SettingOwner::Topic(name), _) => format!("Set {key}={value} for topic {name}{at}."),
        (SettingOwner::Client(id), _) => clients::step(estate, *id, goal, &at),
    }
}

fn sections<'a>(estate: &'a Estate, goal: &SettingChange) -> impl Iterator<Item = &'a Section> {
    estate.holders(goal).into_iter().flat_map(|it| it.sections)
}

fn for_all_brokers(SettingChange { key, value, .. }: &SettingChange) -> String {
    format!("{ALTER} brokers --entity-default --add-config {key}={value}")
}

fn for_topic(name: &str, SettingChange { key, value, .. }: &SettingChange) -> String {
    format!("{ALTER} topics --entity-name {name} --add-config {key}={value}")
}

fn upgrade(estate: &Estate, release: &str, at: &str) -> String {
    let first = match estate.cluster.platform.zookeeper {
        true => "Migrate from ZooKeeper to KRaft on Kafka 3.9, since 4.0 has no ZooKeeper mode. Then upgrade".into(),
        false if is_strimzis(estate) => format!("Move to a Strimzi that supports Kafka {release}. Then upgrade"),
        false => "Upgrade".into(),
    };
    format!(
        "{first} every broker and controller to Kafka {release}{at}, and raise the metadata version. An upgrade leaves eligible leader replicas off, so turn them on: {TURN_ON_ELIGIBLE}"
    )
}

fn is_strimzis(estate: &Estate) -> bool {
    let sections = estate.cluster.nodes.iter().flat_map(|it| &it.sections);
    let mut sections = sections.chain(&estate.cluster.shared);
    sections.any(|it| it.syntax == Syntax::Yaml { path: "spec.kafka.config" })
}

/// What a running system needs as well. The second check is of a new one, so it takes none of this.
pub fn advice(estate: &Estate, goal: &SettingChange, is_edited: bool) -> Vec<String> {
    let cluster = &estate.cluster;
    let has = |test: fn(&Section) -> bool| sections(estate, goal).any(test);
    let is_printed = has(|it| it.precedence.is_printed());
    let mut advice = Vec::new();
    match &goal.party {
        SettingOwner::Topic(_) if is_printed => {}
        SettingOwner::Topic(_) if goal.sets_replicas() && has(|it| it.syntax == Syntax::Yaml { path: "spec.config" }) => {
            advice.push(format!("Strimzi changes the replicas of a topic that already exists only with Cruise Control. Without it, use {REASSIGN}."));
        }
        _ if goal.sets_replicas() => advice.push(format!(
            "A topic that already exists, even an internal one, keeps its replicas until you reassign it with {REASSIGN}."
        )),
        SettingOwner::Topic(name) if has(|it| it.syntax == Syntax::Commands && it.precedence == Precedence::Guessed) => {
            advice.push(format!("If topic {name} already exists, run: {}", for_topic(name, goal)));
        }
        SettingOwner::Cluster if goal.key == MIN_ISR && cluster.eligible_leader_replicas && !is_printed && !is_strimzis(estate) => {
            advice.push(format!(
                "With eligible leader replicas, as from Kafka 4.1, a cluster keeps the {MIN_ISR} of its first start, whatever the files say later. On a running one, run: {}",
                for_all_brokers(goal)
            ));
        }
        SettingOwner::Client(_) if is_edited && estate.holders(goal).iter().any(|it| edits::store_call(goal, it).is_some()) => {}
        SettingOwner::Client(id) => advice.extend(clients::advice(estate.client(*id), goal)),
        _ => {}
    }
    if goal.party == SettingOwner::Cluster && goal.entry().is_some() && is_edited {
        let has_own_files =
            has(|it| it.member.is_some() && matches!(it.syntax, Syntax::Properties { .. }));
        let brokers = cluster.nodes.iter().filter(|it| it.is_broker).count();
        if has_own_files && brokers < cluster.brokers as usize {
            advice.push("Make the same changes in the other brokers' files.".into());
        }
        if goals::reaches_controllers(goal) && !cluster.nodes.iter().any(|it| it.is_controller) {
            advice.push(format!(
                "Set {}={} on the controllers too, which these files do not show.",
                goal.key, goal.value
            ));
        }
    }
    advice
}

/// Has import take the goal as met. An upgrade needs this even when its tag `is_edited`.
pub fn take_as_done(estate: &Estate, goal: &SettingChange, is_edited: bool, choices: &mut Choices) {
    let subject = match &goal.party {
        SettingOwner::Cluster => Subject::Cluster,
        SettingOwner::Topic(name) => Subject::Topic(name.clone()),
        SettingOwner::Client(id) => Subject::Application(estate.application(*id).name.clone()),
    };
    let mut set = |name: &str, value| choices.set(&qualified(&subject, name), value);
    let value = &goal.value;
    match goal.key.as_str() {
        BROKERS => set(choices::BROKERS.0, value),
        CONTROLLERS => set(choices::CONTROLLERS.0, value),
        KAFKA if !is_edited => {
            set(choices::KAFKA.0, value);
            set(choices::MODE.0, "kraft");
            set(choices::ELIGIBLE.0, "on");
        }
        KAFKA | ELIGIBLE => set(choices::ELIGIBLE.0, "on"),
        REPLICAS => set(choices::REPLICATION_FACTOR.0, value),
        // The user may have answered this question, which beats the setting.
        MIN_ISR if goal.party != SettingOwner::Cluster => set(choices::MIN_ISR.0, value),
        COMMIT => set(choices::COMMIT.0, value),
        ON_ERROR => set(choices::ON_ERROR.0, value),
        key if key.starts_with(goals::OUTPUT) && goal.party != SettingOwner::Cluster => {
            set(key, value)
        }
        key => match estate.own_entry(goal) {
            Some(entry) => set(&choices::of_setting(goal.scope(), entry), value),
            None => set(&format!("{}.{key}", goal.scope().name()), value),
        },
    }
}
