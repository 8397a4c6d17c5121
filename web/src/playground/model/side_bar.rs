//! Which controls the side bar holds.

use highwater_scenario::catalogue::{self, Entry};
use highwater_scenario::{Client, Owner, Scenario, Setting, TopicId};

use super::document::Setup;
use super::fields::Field;
use super::groups::{group_name, members};
use super::knob::{Key, Knob, idleness, knobs, owner_name};
use super::ui::Chosen;

/// The controls of one kind of owner, in order. Those marked true show without "More settings".
fn listed(owner: Owner) -> &'static [(Key, bool)] {
    use Key::{Field as F, Setting as S};
    match owner {
        Owner::Producer(_) => &[
            (F(Field::ProducerClient), true),
            (F(Field::ProducerVersion), false),
            (S(Setting::Acks), true),
            (F(Field::Rate), true),
            (S(Setting::EnableIdempotence), false),
            (S(Setting::DeliveryTimeoutMs), false),
            (S(Setting::Retries), false),
            (F(Field::Keys), false),
        ],
        Owner::Topic(_) => &[
            (F(Field::ReplicationFactor), true),
            (S(Setting::MinInsyncReplicas), true),
            (F(Field::Partitions), false),
            (S(Setting::UncleanLeaderElectionEnable), false),
            (S(Setting::CleanupPolicy), false),
        ],
        Owner::Consumer(_) | Owner::Output(_) => &[
            (F(Field::ConsumerClient), true),
            (F(Field::ConsumerVersion), false),
            (F(Field::Framework), false),
            (F(Field::Commit), true),
            (F(Field::CommitInterval), true),
            (F(Field::Processing), true),
            (F(Field::Members), false),
            (S(Setting::EnableAutoCommit), false),
            (S(Setting::AutoCommitIntervalMs), false),
            (S(Setting::AutoOffsetReset), false),
            (F(Field::Attempts), false),
            (F(Field::Backoff), false),
            (F(Field::OnError), false),
        ],
        Owner::Cluster => &[
            (F(Field::Brokers), true),
            (F(Field::Racks), false),
            (F(Field::Controllers), false),
            (F(Field::Combined), false),
            (F(Field::Ephemeral), false),
            (F(Field::Latency), false),
            (F(Field::Timing), false),
            (F(Field::RackLatency), false),
            (F(Field::Kafka), false),
            (F(Field::StartsAt), false),
        ],
    }
}

/// These decide what a topic is like when the scenario declares none.
const AUTO_CREATION: [&str; 4] = [
    "auto.create.topics.enable",
    "num.partitions",
    "default.replication.factor",
    "min.insync.replicas",
];

/// These decide when a compacted topic is cleaned.
const CLEANER: [Setting; 3] =
    [Setting::SegmentMs, Setting::MinCleanableDirtyRatio, Setting::DeleteRetentionMs];

/// The producer, topic, consumer and cluster that the controls are about.
pub fn owners(scenario: &Scenario, chosen: Chosen) -> Vec<Owner> {
    let owners = [
        (!scenario.producers.is_empty()).then_some(Owner::Producer(chosen.producer)),
        (!scenario.topics.is_empty()).then_some(Owner::Topic(chosen.topic)),
        (!scenario.consumers.is_empty()).then_some(Owner::Consumer(chosen.consumer)),
        Some(Owner::Cluster),
    ];
    owners.into_iter().flatten().collect()
}

/// Remembers each control that the scenario has given an unusual value, so that it does not vanish
/// under the user's hand when it returns to its default.
#[derive(Default)]
pub struct SideBar {
    noticed: Vec<(Owner, Key)>,
}

impl SideBar {
    pub fn knobs(&mut self, setup: &Setup, owner: Owner, shows_more: bool) -> Vec<Knob> {
        let Setup { scenario, plan } = setup;
        let (listed, mut all) = (listed(owner), knobs(scenario, plan, owner));
        let topic = match owner {
            Owner::Topic(index) => Some(TopicId(index as u16)),
            Owner::Producer(index) => Some(plan.producers[index].topic),
            _ => None,
        };
        let is_compacted = topic.is_some_and(|topic| plan.config.topic(topic).compacts());
        for knob in &all {
            let is_unusual = match knob.key {
                Key::Setting(Setting::GroupId | Setting::GroupInstanceId) => false,
                // Nearly every scenario sets this, so that its group reads from the start.
                Key::Setting(Setting::AutoOffsetReset) => {
                    knob.is_set && knob.in_java() != "earliest"
                }
                Key::Setting(_) if knob.is_set => true,
                Key::Setting(setting) if CLEANER.contains(&setting) => is_compacted,
                Key::Field(Field::Keys) => is_compacted,
                Key::Setting(_) => {
                    owner == Owner::Cluster
                        && scenario.topics.is_empty()
                        && AUTO_CREATION.contains(&knob.name)
                }
                Key::Field(field) => field.is_unusual(scenario, owner),
            };
            if is_unusual && !self.noticed.contains(&(owner, knob.key)) {
                self.noticed.push((owner, knob.key));
            }
        }
        let mut shown = Vec::new();
        let is_noticed = |knob: &Knob| self.noticed.contains(&(owner, knob.key));
        for &(key, is_usual) in listed {
            let is_idle =
                matches!(key, Key::Field(field) if idleness(plan, owner, field).is_some());
            let is_wanted = (is_usual || shows_more) && !is_idle;
            let knob = all.iter().position(|knob| knob.key == key).map(|place| all.remove(place));
            shown.extend(knob.filter(|knob| is_wanted || is_noticed(knob)));
        }
        shown.extend(all.into_iter().filter(is_noticed));
        shown
    }
}

/// A name means the first control that has it, among `preferred` owners and then the rest.
/// `consumer:NAME` says what kind of owner is meant, and `topic:orders:NAME` which one.
/// Failing that, it may be another library's name, so that a control outlasts a change of library.
pub fn named(setup: &Setup, preferred: &[Owner], name: &str) -> Option<Knob> {
    let (whose, name) = name.rsplit_once(':').unwrap_or(("", name));
    let is_meant = |owner: &Owner| match whose.split_once(':') {
        Some((kind, own)) => owner_name(&setup.scenario, *owner)
            .split_once(' ')
            .is_some_and(|it| it.0.eq_ignore_ascii_case(kind) && it.1 == own),
        None => owner.scope().name().starts_with(whose),
    };
    let owners = preferred.iter().copied().chain(setup.scenario.owners()).filter(is_meant);
    let mut all = owners.flat_map(|owner| knobs(&setup.scenario, &setup.plan, owner));
    let is_same = |it: &Knob| {
        entry_called(it.owner, name).is_some_and(|entry| Key::Setting(entry.setting) == it.key)
    };
    all.clone().find(|it| it.name == name).or_else(|| all.find(is_same))
}

/// The setting that has this name in the first library that knows it.
pub fn entry_called(owner: Owner, name: &str) -> Option<&'static Entry> {
    Client::ALL.iter().find_map(|client| catalogue::find(name, owner.scope(), *client))
}

/// The topics, producers or groups that a section can be about, `owner` among them, with their names.
pub fn peers(scenario: &Scenario, owner: Owner) -> Vec<(Owner, String)> {
    let named = |other| match (owner, other) {
        (Owner::Topic(_), Owner::Topic(index)) => Some(scenario.topics[index].name.as_str()),
        (Owner::Producer(_), Owner::Producer(index)) => {
            Some(scenario.producers[index].name.as_str())
        }
        (Owner::Consumer(own), Owner::Consumer(index)) => {
            let group = members(scenario, index);
            let speaker = if group.contains(&own) { own } else { group[0] };
            (index == speaker).then(|| group_name(scenario, index))
        }
        _ => None,
    };
    scenario.owners().into_iter().filter_map(|other| Some((other, named(other)?.into()))).collect()
}
