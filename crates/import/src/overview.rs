//! The estate as one scenario to play with, and where each of its values came from.

use std::collections::BTreeSet;

use highwater_scenario::catalogue::{Platform, Scope};
use highwater_scenario::{Client as Library, Effective, Origin, Owner, Scenario, Setting};

use crate::estate::Topic;
use crate::facts::Precedence;
use crate::flow::ClientId;
use crate::merge::{Given, Merged};
use crate::scenario::{INTERNAL_SIZES, MOST_MEMBERS, MOST_PARTITIONS};
use crate::{Error, Estate, Value, ValueSource};

/// More than these would not be followed in the playground.
const MOST_TOPICS: usize = 8;
const MOST_CLIENTS: usize = 16;
const MOST_SHOWN: usize = 12;

/// The settings that decide a guarantee, shown even when no file sets them.
const NOTABLE: &[(Scope, Setting)] = &[
    (Scope::Broker, Setting::OffsetsTopicReplicationFactor),
    (Scope::Topic, Setting::MinInsyncReplicas),
    (Scope::Topic, Setting::UncleanLeaderElectionEnable),
    (Scope::Producer, Setting::Acks),
    (Scope::Producer, Setting::EnableIdempotence),
    (Scope::Producer, Setting::Retries),
    (Scope::Producer, Setting::MaxInFlightRequestsPerConnection),
    (Scope::Consumer, Setting::EnableAutoCommit),
    (Scope::Consumer, Setting::AutoOffsetReset),
];

pub struct Overview {
    /// A steady workload with no faults. It always plans.
    pub scenario: Scenario,
    /// Every modelled setting of the scenario's brokers, topics and clients.
    pub values: Vec<Value>,
    /// How the scenario is smaller than the estate, as sentences.
    pub scaling: Vec<String>,
}

impl Estate {
    /// Fails if no topic can be created.
    pub fn overview(&self) -> Result<Overview, Error> {
        let mut scaling = Vec::new();
        let topics = self.distinct_topics(&mut scaling)?;
        let mut scenario = self.cluster.with_topics(&topics, MOST_SHOWN);
        let mut owners = vec![("broker".to_owned(), Owner::Cluster, &self.cluster.merged)];
        for (index, topic) in topics.iter().enumerate() {
            let Topic { name, partitions, merged, .. } = topic;
            owners.push((format!("topic {name}"), Owner::Topic(index), merged));
            let kept = topic.kept(MOST_SHOWN).len();
            if (1..partitions.value as usize).contains(&kept) {
                scaling.push(format!("{kept} of the {} partitions of {name} are simulated, with the worst placed among them.", partitions.value));
                scaling.extend(topic.renumbering(MOST_SHOWN));
            } else if kept == 0 && partitions.value > MOST_PARTITIONS {
                scaling.push(format!("{MOST_PARTITIONS} of the {} partitions of {name} are simulated, as each is replicated in the same way.", partitions.value));
            }
        }
        let (simulated, brokers) = (u32::from(scenario.cluster.brokers), self.brokers());
        if simulated < brokers {
            let cluster = &scenario.cluster;
            let is_placed = topics.iter().any(|it| !it.placed.is_empty());
            let why = match is_placed || cluster.combined || !cluster.racks.is_empty() {
                true => "which is enough for the replicas, the racks and the voters",
                false => "as no partition has more replicas than that",
            };
            scaling.push(format!("{simulated} of the {brokers} brokers are simulated, {why}."));
        }

        let mut ids: Vec<ClientId> = self.client_ids().collect();
        if ids.len() > MOST_CLIENTS {
            scaling.push(format!(
                "The first {MOST_CLIENTS} of the {} clients are simulated. A check takes them all.",
                ids.len()
            ));
            ids.truncate(MOST_CLIENTS);
        }
        for &id in ids.iter().chain(&[true, false].map(ClientId::stand_in)) {
            let client = self.client(id);
            let is_served = |topic: &Topic| {
                ids.iter()
                    .any(|it| it.is_producer == id.is_producer && self.client(*it).may_use(topic))
            };
            let uses = |topic: &&&Topic| {
                if id.application.is_some() { client.may_use(topic) } else { !is_served(topic) }
            };
            let names: Vec<&str> =
                topics.iter().filter(uses).map(|topic| topic.legal_name()).collect();
            if names.is_empty() {
                continue;
            }
            let owner = match id.is_producer {
                true => Owner::Producer(scenario.producers.len()),
                false => Owner::Consumer(scenario.consumers.len()),
            };
            client.join(&mut scenario, &names);
            owners.push((self.label(id), owner, &client.merged));
            if let Some(members) =
                client.handler.as_ref().map(|it| it.members).filter(|it| *it > MOST_MEMBERS)
            {
                scaling.push(format!("{MOST_MEMBERS} of the {members} consumers are simulated, which is enough to move partitions between them."));
            }
        }
        let refused = |error: highwater_scenario::Error| {
            Error::general(format!(
                "These settings cannot be run: {}. {}",
                error.cause, error.remedy
            ))
        };
        scenario.plan().map_err(refused)?;
        let mut values = Vec::new();
        for (label, owner, merged) in owners {
            let effective = scenario.effective(owner).map_err(refused)?.into_iter();
            // The ids are our own stand-ins.
            let effective =
                effective.filter(|it| !it.text.is_empty() && it.entry.setting != Setting::GroupId);
            values.extend(
                effective.map(|it| {
                    self.value(&label, merged, scenario.platform(owner), owner.scope(), it)
                }),
            );
        }
        Ok(Overview { scenario, values, scaling })
    }

    /// `producer`, or `producer of till` where that tells it from another.
    pub(crate) fn label(&self, id: ClientId) -> String {
        match self.application(id).of_scope(id.scope()).len() {
            1 => self.numbered(id, ""),
            _ => self.numbered(id, &format!(" {}", id.index + 1)),
        }
    }

    /// Such as `producer of till`, with `number` after the first word.
    pub(crate) fn numbered(&self, id: ClientId, number: &str) -> String {
        let (kind, application) = (id.scope().name(), self.application(id));
        match id.application {
            Some(_) if self.applications.len() > 1 => {
                format!("{kind}{number} of {}", application.name)
            }
            None if self.client_ids().any(|it| it.is_producer == id.is_producer) => {
                format!("assumed {kind}")
            }
            _ => format!("{kind}{number}"),
        }
    }

    /// One of any that are set up alike, the least replicated first.
    fn distinct_topics(&self, scaling: &mut Vec<String>) -> Result<Vec<&Topic>, Error> {
        let mut seen = BTreeSet::new();
        let is_new = |topic: &&Topic| {
            let settings =
                topic.merged.settings.iter().map(|(setting, it)| (*setting, it.value.clone()));
            let users: Vec<bool> =
                self.client_ids().map(|id| self.client(id).may_use(topic)).collect();
            seen.insert((topic.replicas.value, topic.crowd(), settings.collect::<Vec<_>>(), users))
        };
        let possible = self.all_topics().filter(|topic| topic.can_be_created(&self.cluster));
        let topics: Vec<&Topic> = possible.filter(is_new).take(MOST_TOPICS).collect();
        if topics.is_empty()
            && let Some(why) = self.topics.iter().find_map(|it| it.merged.caveats.first())
        {
            return Err(Error::at(&why.at, why.message.clone()));
        }
        if topics.len() < self.topics.len() {
            let kept: Vec<&str> = topics.iter().map(|topic| topic.name.as_str()).collect();
            scaling.push(format!("Of the {} topics, those simulated are {}: the least replicated, and one of any that are set up alike. A check takes them all.", self.topics.len(), kept.join(", ")));
        }
        Ok(topics)
    }

    fn value(
        &self,
        owner: &str,
        merged: &Merged,
        platform: Platform,
        scope: Scope,
        it: Effective,
    ) -> Value {
        let (setting, release) = (it.entry.setting, platform.release);
        let given = merged.get(setting);
        let source = match (it.origin, given) {
            (_, Some(given)) if given.is_chosen => ValueSource::Chosen,
            (_, Some(Given { value: None, at, .. })) => {
                ValueSource::Assumed(format!("the value at {at} cannot be read"))
            }
            _ if merged.stand_in.is_some_and(|it| it.0 == setting) => {
                ValueSource::Assumed("the careful choice, as no file sets it".into())
            }
            // Where Kafka's own default is known to hold, the scenario has it and nothing is lowered.
            (Origin::Adjusted(_), None) if INTERNAL_SIZES.iter().any(|it| it.0 == setting) => {
                ValueSource::Assumed(
                    "no file sets it, so it is taken to fit the number of brokers".into(),
                )
            }
            (Origin::Adjusted(why), _) => ValueSource::Derived(why.into()),
            (Origin::Inherited(from), _) => match self.cluster.merged.get(from) {
                Some(given) => {
                    ValueSource::Derived(format!("{}, the brokers' {}", given.at, from.name()))
                }
                None => ValueSource::Derived(format!("from {}", from.name())),
            },
            (_, Some(given)) if given.precedence == Precedence::Preset => {
                ValueSource::Derived(format!("the default that comes with {}", given.at))
            }
            (_, Some(given)) => ValueSource::File(given.at.clone()),
            _ if platform.client != Library::Java => {
                ValueSource::LibraryDefault(platform.client.title())
            }
            _ => ValueSource::Default(release),
        };
        let is_deliberate = |given: &Given| {
            !given.precedence.is_printed() || it.value != it.entry.default_in(release)
        };
        let notable = NOTABLE.contains(&(scope, setting)) || given.is_some_and(is_deliberate);
        Value { owner: owner.into(), key: it.entry.name, value: it.text, source, notable }
    }
}
