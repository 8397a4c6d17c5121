//! Puts parts of an estate into a scenario: the cluster, some topics, and the clients on them.

use highwater_scenario::catalogue::{self, Platform, Scope};
use highwater_scenario::scenario::{self, Consumer, Producer};
use highwater_scenario::{Client as Library, Instant, Owner, Scenario, Setting, Span};

use crate::Error;
use crate::estate::{Client, Cluster, Topic};
use crate::facts::Precedence;
use crate::merge::Merged;

/// By now the group has joined, so that `auto.offset.reset=latest` misses nothing at the start.
const FIRST_RECORD: Instant = Instant(Span::seconds(5).0);
/// Enough to give each partition records whose order matters. A compacted topic refuses a record with none.
const KEYS: u32 = 6;
/// With three, each broker leads one, and more only repeat what those do.
pub const MOST_PARTITIONS: u32 = 3;
/// A check keeps the real numbers of this many partitions whose replicas are known.
pub const MOST_PLACED: usize = 500;
/// Two show a rebalance, and more show nothing new.
pub const MOST_MEMBERS: u32 = 2;
pub const INTERNAL_SIZES: [(Setting, u32); 3] = [
    (Setting::OffsetsTopicReplicationFactor, 3),
    (Setting::TransactionStateLogReplicationFactor, 3),
    (Setting::TransactionStateLogMinIsr, 2),
];

impl Cluster {
    /// The brokers, no more of them than these topics and the internal ones need.
    /// A topic whose replicas are known has up to `most_placed` partitions.
    pub fn with_topics(&self, topics: &[&Topic], most_placed: usize) -> Scenario {
        let title = "Imported configuration".into();
        let mut scenario = Scenario { title, kafka: self.platform.release, ..Scenario::default() };
        let internal =
            INTERNAL_SIZES.map(|(it, usual)| self.merged.number(it).map_or(usual, |it| it.0));
        let widths = topics.iter().map(|topic| topic.replicas.value).chain(internal);
        let cluster = &mut scenario.cluster;
        let assignment = |topic: &&Topic| -> Vec<_> {
            topic.kept(most_placed).into_iter().map(|it| it.replicas.clone()).collect()
        };
        let assignments: Vec<_> = topics.iter().map(assignment).collect();
        let highest = assignments.iter().flatten().flatten().map(|it| it.0).max().unwrap_or(0);
        self.topology.describe(cluster, widths.fold(3, u32::max) as usize, highest.into());
        if cluster.uses_zookeeper(scenario.kafka) != self.platform.zookeeper {
            cluster.zookeeper = Some(self.platform.zookeeper);
        }
        if scenario.kafka.is_at_least(4, 1) != self.eligible_leader_replicas {
            cluster.eligible_leader_replicas = Some(self.eligible_leader_replicas);
        }
        // A scenario lowers these defaults to fit a small cluster. Real brokers do not.
        for (setting, usual) in INTERNAL_SIZES {
            if self.keeps_default(setting) && usual > self.brokers {
                scenario.set(Owner::Cluster, setting, Some(&usual.to_string()));
            }
        }
        configure(&mut scenario, Owner::Cluster, &self.merged);
        for (index, (topic, assignment)) in topics.iter().zip(assignments).enumerate() {
            let partitions = match assignment.len() {
                0 => topic.partitions.value.min(MOST_PARTITIONS) as u16,
                placed => placed as u16,
            };
            scenario.topics.push(scenario::Topic {
                partitions: Some(partitions),
                assignment,
                replication_factor: Some(u16::try_from(topic.replicas.value).unwrap_or(u16::MAX)),
                ..scenario::Topic::new(topic.legal_name())
            });
            configure(&mut scenario, Owner::Topic(index), &topic.merged);
        }
        scenario
    }

    /// Fails if Kafka refuses the brokers' settings.
    pub fn check(&self) -> Result<(), Error> {
        let scenario = self.with_topics(&[], 0);
        let refused = |error| refusal(&error, &scenario, Owner::Cluster, &self.merged).error;
        scenario.plan().map(drop).map_err(refused)
    }

    /// A scenario with just this client. Fails if Kafka refuses its settings.
    pub fn with_only(&self, client: &Client) -> Result<Scenario, Refusal> {
        let mut scenario = self.with_topics(&[], 0);
        client.join(&mut scenario, &["records"]);
        let owner = if client.handler.is_some() { Owner::Consumer(0) } else { Owner::Producer(0) };
        scenario.plan().map_err(|error| refusal(&error, &scenario, owner, &client.merged))?;
        Ok(scenario)
    }
}

impl Client {
    /// Adds a producer for each topic, or a group that reads them all. Returns the names added.
    pub fn join(&self, scenario: &mut Scenario, topics: &[&str]) -> Vec<String> {
        let mut names = Vec::new();
        let Some(handler) = &self.handler else {
            for topic in topics {
                let (owner, name) = (
                    Owner::Producer(scenario.producers.len()),
                    numbered("producer", scenario.producers.len()),
                );
                let producer = Producer::new(&name, topic);
                scenario.producers.push(Producer {
                    client: self.library,
                    client_version: self.version,
                    keys: KEYS,
                    start: FIRST_RECORD,
                    ..producer
                });
                self.configure(scenario, owner, Setting::TransactionalId, &name);
                names.push(name);
            }
            return names;
        };
        // In a group with another client, this one might be given no partition.
        let given = self.merged.get(Setting::GroupId).and_then(|it| it.value.as_deref());
        let is_free = |name: &String| {
            scenario.consumers.iter().all(|it| it.config.get(Setting::GroupId.name()) != Some(name))
        };
        let group = (0..).map(|index| numbered(given.unwrap_or("unnamed"), index)).find(is_free);
        let output =
            handler.output.as_ref().zip(topics.first()).map(|it| add_output(scenario, it.1));
        for _ in 0..handler.members.min(MOST_MEMBERS) {
            let (owner, name) = (
                Owner::Consumer(scenario.consumers.len()),
                numbered("consumer", scenario.consumers.len()),
            );
            scenario.consumers.push(Consumer {
                topics: topics.iter().map(|topic| topic.to_string()).collect(),
                client: self.library,
                processing: handler.processing,
                commit: handler.commit,
                client_version: self.version,
                framework: handler.framework,
                commit_interval: handler.commit_interval,
                attempts: handler.attempts,
                backoff: handler.backoff,
                on_error: handler.on_error,
                output: output.clone(),
                ..Consumer::new(&name, "")
            });
            self.configure(scenario, owner, Setting::GroupInstanceId, &name);
            scenario.set(owner, Setting::GroupId, group.as_deref());
            if let Some(merged) = &handler.output {
                configure(scenario, Owner::Output(scenario.consumers.len() - 1), merged);
            }
            names.push(name);
        }
        names
    }

    /// Clients that shared an `id` would fence each other, so each has its own name for one.
    fn configure(&self, scenario: &mut Scenario, owner: Owner, id: Setting, name: &str) {
        configure(scenario, owner, &self.merged);
        if self.merged.get(id).is_some() {
            scenario.set(owner, id, Some(name));
        }
    }
}

/// Declares a topic for a consumer's results, like the one that it reads. No file names the real one.
fn add_output(scenario: &mut Scenario, input: &str) -> String {
    let stem: String = input.chars().take(32).collect();
    let is_free = |name: &String| scenario.topics.iter().all(|it| it.name != *name);
    let name =
        (0..).map(|it| numbered(&format!("{stem}-output"), it)).find(is_free).unwrap_or_default();
    let like = scenario.topics.iter().find(|it| it.name == input);
    let topic = like.map(|it| scenario::Topic {
        name: name.clone(),
        partitions: it.partitions.map(|count| count.min(MOST_PARTITIONS as u16)),
        assignment: it.assignment.iter().take(MOST_PARTITIONS as usize).cloned().collect(),
        ..it.clone()
    });
    scenario.topics.extend(topic);
    name
}

fn numbered(name: &str, index: usize) -> String {
    if index == 0 { name.into() } else { format!("{name}-{}", index + 1) }
}

fn configure(scenario: &mut Scenario, owner: Owner, merged: &Merged) {
    let platform = scenario.platform(owner);
    let is_client = matches!(owner.scope(), Scope::Producer | Scope::Consumer);
    for (setting, given) in &merged.settings {
        // A client logs its defaults too, yet treats a default and a choice differently.
        let entry = setting.entry(platform.client);
        let default = entry.default_in(platform.release).map(|value| entry.format(value));
        let is_logged = is_client && given.precedence == Precedence::Logged && !given.is_chosen;
        if given.value.is_some() && !(is_logged && default == given.value) {
            scenario.set(owner, *setting, given.value.as_deref());
        }
    }
    if let Some((setting, value)) = merged.stand_in {
        let own = setting.entry(platform.client).translate(value, setting.entry(Library::Java));
        scenario.set(owner, setting, own.as_deref());
    }
}

pub struct Refusal {
    pub error: Error,
    /// The one that the files give, and that is to blame.
    pub setting: Option<Setting>,
}

/// Points a planning error at the line that causes it.
fn refusal(
    error: &highwater_scenario::Error,
    scenario: &Scenario,
    owner: Owner,
    merged: &Merged,
) -> Refusal {
    let Platform { client, release, .. } = scenario.platform(owner);
    let name = error.path.strip_prefix(&owner.path()).and_then(|rest| rest.strip_prefix('.'));
    let entry = name.and_then(|name| catalogue::find(name, owner.scope(), client));
    let (cause, remedy) = (&error.cause, &error.remedy);
    let Some((entry, given)) = entry.and_then(|it| Some((it, merged.get(it.setting)?))) else {
        let error = Error::general(format!("These settings cannot be run: {cause}. {remedy}"));
        return Refusal { error, setting: None };
    };
    let message = match client {
        Library::Java => {
            format!("{}: Kafka {release} refuses this: {cause}. {remedy}", given.spelt)
        }
        _ if cause.starts_with(client.title()) => format!("{cause}. {remedy}"),
        _ => format!("{} refuses this {}: {cause}. {remedy}", client.title(), entry.name),
    };
    Refusal { error: Error::at(&given.at, message), setting: Some(entry.setting) }
}
