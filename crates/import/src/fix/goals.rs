//! What to set for whom, and in which order, to make some changes.

use std::collections::{BTreeMap, BTreeSet};

use highwater_scenario::catalogue::{self, Entry, Scope};
use highwater_scenario::{Client as Library, Setting};

use super::{SettingChange, SettingOwner};
use crate::estate::Topic;
use crate::facts::{Audience, Section};
use crate::merge::{Given, Merged};
use crate::{CaveatKind, Choices, Estate, Place, Subject, ValueSource, choices};

pub const BROKERS: &str = "brokers";
pub const CONTROLLERS: &str = "controllers";
pub const KAFKA: &str = "kafka";
pub const ELIGIBLE: &str = "eligible_leader_replicas";
pub const REPLICAS: &str = "replication.factor";
pub const COMMIT: &str = "commit";
pub const ON_ERROR: &str = "on_error";
/// Before a setting of the producer with which a consumer writes its results.
pub const OUTPUT: &str = "producer.";
pub const MIN_ISR: &str = "min.insync.replicas";

/// A node, a topic or a client, as far as one setting goes.
pub struct Holder<'a> {
    pub sections: Vec<&'a Section>,
    pub given: Option<&'a Given>,
}

/// Each comes after those that it needs, so that Kafka accepts the files at every stage.
pub fn of(estate: &Estate, choices: &Choices, changes: &[SettingChange]) -> Vec<SettingChange> {
    let mut goals: BTreeSet<SettingChange> = changes.iter().cloned().collect();
    let mut heirs: BTreeMap<SettingChange, usize> = BTreeMap::new();
    let inherited = |it: &SettingChange| for_the_brokers(estate, it).filter(|_| it.key != REPLICAS);
    for default in goals.iter().filter(|_| estate.cluster.has_strict_defaults).filter_map(inherited)
    {
        *heirs.entry(default).or_default() += 1;
    }
    for change in changes {
        let is_shared = inherited(change).is_some_and(|it| heirs.get(&it) > Some(&1));
        if let Some(default) = as_default(estate, choices, change, &goals, is_shared) {
            goals.remove(change);
            goals.insert(default);
        }
    }
    let counts = goals.iter().filter(|it| it.sets_replicas() || it.key == BROKERS);
    let mut brokers = counts.filter_map(SettingChange::number).fold(estate.brokers(), u32::max);
    goals.retain(|it| it.key != BROKERS);
    let mut needed: Vec<SettingChange> =
        goals.iter().flat_map(|it| prerequisites(estate, it, brokers)).collect();
    let parties: BTreeSet<&SettingOwner> = changes.iter().map(|it| &it.party).collect();
    needed.extend(
        parties.into_iter().chain([&SettingOwner::Cluster]).flat_map(|it| slips(estate, it)),
    );
    brokers = needed
        .iter()
        .filter(|it| it.sets_replicas())
        .filter_map(SettingChange::number)
        .fold(brokers, u32::max);
    if brokers > estate.brokers() {
        needed.push(SettingChange::new(SettingOwner::Cluster, BROKERS, &brokers.to_string()));
        // More brokers are of little use while the loss of one takes the quorum with it.
        let quorum = estate.cluster.topology.quorum.as_ref();
        if brokers >= 3 && quorum.is_some_and(|it| it.combined && it.size < 3) {
            needed.push(SettingChange::new(SettingOwner::Cluster, CONTROLLERS, "3"));
        }
    }
    for goal in needed {
        if !goals.iter().any(|it| it.has_same_target(&goal)) {
            goals.insert(goal);
        }
    }
    let mut goals: Vec<SettingChange> = goals.into_iter().collect();
    goals.sort_by_cached_key(|it| {
        let stage = match it.key.as_str() {
            BROKERS | CONTROLLERS => 0,
            _ if it.sets_replicas() => 1,
            "enable.idempotence" => 3,
            // Once these are taken as done, no edit of a setting could be proved.
            KAFKA | ELIGIBLE | COMMIT | ON_ERROR => 4,
            _ => 2,
        };
        (stage, it.scope().name(), it.key.clone())
    });
    goals
}

/// The brokers' setting that the topic takes this from, if it has none of its own.
pub fn for_the_brokers(estate: &Estate, change: &SettingChange) -> Option<SettingChange> {
    estate.topic(change).filter(|_| estate.given(change).is_none())?;
    brokers_default(change)
}

/// The same change to the brokers' default for topics.
pub fn brokers_default(change: &SettingChange) -> Option<SettingChange> {
    let setting = match change.entry() {
        Some(entry) => *entry.inherits.first()?,
        None => Some(Setting::DefaultReplicationFactor).filter(|_| change.key == REPLICAS)?,
    };
    Some(SettingChange::new(SettingOwner::Cluster, setting.name(), &change.value))
}

/// A topic that no file declares takes everything from the brokers, so their default changes. So it
/// does if it is wrong for several topics. That must not harm another topic, or miss this one.
fn as_default(
    estate: &Estate,
    choices: &Choices,
    change: &SettingChange,
    goals: &BTreeSet<SettingChange>,
    is_shared: bool,
) -> Option<SettingChange> {
    let topic = estate.topic(change).filter(|it| is_shared || !is_declared(it))?;
    let default = for_the_brokers(estate, change)?;
    let subject = Subject::Topic(topic.name.clone());
    let is_chosen =
        change.key == REPLICAS && choices.find(&subject, choices::REPLICATION_FACTOR.0).is_some();
    let mut brokers_goals = goals.iter().take_while(|it| it.party == SettingOwner::Cluster);
    let clashes = brokers_goals.any(|it| it.key == default.key && it.value != default.value);
    let would_starve = |other: &Topic| {
        is_declared(other)
            && other.merged.get(Setting::MinInsyncReplicas).is_none()
            && Some(other.replicas.value) < change.number()
            && !goals.contains(&SettingChange::new(
                SettingOwner::Topic(other.name.clone()),
                REPLICAS,
                "3",
            ))
    };
    let starves = change.key == MIN_ISR && estate.topics.iter().any(would_starve);
    (!is_chosen && !clashes && !starves).then_some(default)
}

pub fn is_declared(topic: &Topic) -> bool {
    topic
        .sections
        .iter()
        .any(|it| matches!(&it.audience, Audience::Topic(name) if !name.is_empty()))
}

fn prerequisites(estate: &Estate, goal: &SettingChange, brokers: u32) -> Vec<SettingChange> {
    match (&goal.party, goal.key.as_str()) {
        // The offsets topic takes the brokers' minimum too, and could accept no commit.
        (SettingOwner::Cluster, MIN_ISR) => {
            let setting = Setting::OffsetsTopicReplicationFactor;
            let sizes = estate.cluster.merged.number(setting).zip(goal.number());
            let narrow = sizes.filter(|((width, _), least)| width < least);
            let wider = narrow.map(|(_, least)| least.max(brokers.min(3)).to_string());
            Vec::from_iter(
                wider.map(|it| SettingChange::new(SettingOwner::Cluster, setting.name(), &it)),
            )
        }
        // Sarama adjusts nothing to suit idempotence.
        (SettingOwner::Client(id), "enable.idempotence")
            if estate.client(*id).library == Library::Sarama =>
        {
            let needs =
                [(Setting::Acks, "WaitForAll"), (Setting::MaxInFlightRequestsPerConnection, "1")];
            let client = estate.client(*id);
            let is_met = |(setting, value): &(Setting, &str)| {
                client.merged.get(*setting).is_some_and(|it| it.is(value))
                    || *setting != Setting::Acks && client.kind() != client.library.name()
            };
            let unmet = needs.iter().filter(|it| !is_met(it) && goal.value == "true");
            unmet.map(|it| SettingChange::new(goal.party.clone(), it.0.name(), it.1)).collect()
        }
        _ => Vec::new(),
    }
}

/// Values with a stray comment or quote. Nothing starts, and so no fix works, until they are mended.
fn slips(estate: &Estate, party: &SettingOwner) -> Vec<SettingChange> {
    let merged = match party {
        SettingOwner::Cluster => &estate.cluster.merged,
        SettingOwner::Client(id) => &estate.client(*id).merged,
        SettingOwner::Topic(_) => return Vec::new(),
    };
    let stops =
        |at| merged.caveats.iter().any(|it| it.kind == CaveatKind::CannotStart && it.at == at);
    let refused = merged.settings.iter().filter(|(_, given)| stops(given.at.clone()));
    let as_meant = refused.filter_map(|(setting, given)| {
        Some(SettingChange::new(party.clone(), setting.name(), given.value.as_ref()?))
    });
    as_meant.filter(|goal| estate.holders(goal).iter().any(Holder::has_slip)).collect()
}

impl SettingChange {
    pub(super) fn scope(&self) -> Scope {
        match self.party {
            SettingOwner::Cluster => Scope::Broker,
            SettingOwner::Topic(_) => Scope::Topic,
            SettingOwner::Client(id) => id.scope(),
        }
    }

    /// `None` for a key that is no setting of Kafka's.
    pub(super) fn entry(&self) -> Option<&'static Entry> {
        let mut entries = Library::ALL.iter().flat_map(|it| catalogue::entries(self.scope(), *it));
        entries.find(|it| it.setting.name() == self.key || it.is_called(&self.key))
    }

    fn number(&self) -> Option<u32> {
        self.value.parse().ok()
    }

    pub(super) fn sets_replicas(&self) -> bool {
        self.key.ends_with(REPLICAS)
    }

    fn given_in<'a>(&self, merged: &'a Merged) -> Option<&'a Given> {
        let setting = self.entry()?.setting;
        merged.get(setting).or(merged.refused.get(&setting))
    }
}

impl Holder<'_> {
    pub fn has(&self, value: &str) -> bool {
        self.given.is_some_and(|it| it.is(value) && it.rivals.is_empty()) && !self.has_slip()
    }

    /// Whether the value comes with a comment, quotes or punctuation. Import forgives those, and
    /// Kafka does not.
    pub fn has_slip(&self) -> bool {
        let Some(given) = self.given else { return false };
        let entries = self.sections.iter().flat_map(|it| &it.entries);
        let mut written = entries.filter(|it| (&it.at, &it.spelt) == (&given.at, &given.spelt));
        written.any(|it| it.value.contains(['"', '\'', ',', ';', '#', '/']))
    }
}

impl Estate {
    pub(super) fn topic(&self, change: &SettingChange) -> Option<&Topic> {
        let SettingOwner::Topic(name) = &change.party else { return None };
        self.topics.iter().find(|topic| topic.name == *name)
    }

    /// A client's setting, as its library has it.
    pub(super) fn own_entry(&self, change: &SettingChange) -> Option<&'static Entry> {
        let SettingOwner::Client(id) = change.party else { return None };
        let application = match id.application {
            Some(index) => self.applications.get(index)?,
            None => &self.stand_in,
        };
        change.entry()?.setting.own_entry(application.of_scope(id.scope()).get(id.index)?.library)
    }

    /// The value that is in force.
    pub(super) fn given(&self, change: &SettingChange) -> Option<&Given> {
        match change.party {
            SettingOwner::Cluster => change.given_in(&self.cluster.merged),
            _ => self.holders(change).first()?.given,
        }
    }

    /// The line that gives the present value, if there is one.
    pub(super) fn stated_at(&self, change: &SettingChange) -> Option<Place> {
        let stated = |name: &str| match &self.assumptions.iter().find(|it| it.name == name)?.source
        {
            ValueSource::File(at) => Some(at.clone()),
            _ => None,
        };
        match change.key.as_str() {
            BROKERS => stated(choices::BROKERS.0),
            CONTROLLERS => stated(choices::CONTROLLERS.0),
            KAFKA => stated(choices::KAFKA.0),
            COMMIT => self.stated_at(&SettingChange {
                key: Setting::EnableAutoCommit.name().into(),
                ..change.clone()
            }),
            ELIGIBLE => stated(choices::ELIGIBLE.0).or_else(|| stated(choices::KAFKA.0)),
            _ => Some(self.given(change)?.at.clone()).filter(|at| *at != Place::of_choices()),
        }
    }

    /// Each that must get the setting.
    pub(super) fn holders(&self, change: &SettingChange) -> Vec<Holder<'_>> {
        match change.party {
            SettingOwner::Cluster => {
                let nodes = self.cluster.nodes.iter();
                let readers = nodes.filter(|it| it.is_broker || reaches_controllers(change));
                let holders = readers.map(|node| Holder {
                    sections: self.cluster.shared.iter().chain(&node.sections).collect(),
                    given: change.given_in(&node.merged),
                });
                holders.collect()
            }
            SettingOwner::Topic(_) => Vec::from_iter(self.topic(change).map(|topic| Holder {
                sections: topic.sections.iter().collect(),
                given: match change.key.as_str() {
                    REPLICAS => topic.replicas.given.as_ref(),
                    _ => change.given_in(&topic.merged),
                },
            })),
            SettingOwner::Client(id) => {
                // A bad edit can make an application or a client vanish.
                let application = match id.application {
                    Some(index) => self.applications.get(index),
                    None => Some(&self.stand_in),
                };
                let client = application.and_then(|it| it.of_scope(id.scope()).get(id.index));
                Vec::from_iter(client.map(|client| Holder {
                    sections: client.sections.iter().collect(),
                    given: change.given_in(&client.merged),
                }))
            }
        }
    }
}

/// Under KRaft a controller creates topics and elects leaders by its own settings.
pub fn reaches_controllers(change: &SettingChange) -> bool {
    [MIN_ISR, "default.replication.factor", "unclean.leader.election.enable"]
        .contains(&change.key.as_str())
}
