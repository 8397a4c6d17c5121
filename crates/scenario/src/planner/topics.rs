//! Which topics there are, and where their replicas go.

use super::checks::check_unique;
use crate::error::{ErrorPath, quote, refuse};
use crate::plan::{Topic, TopicKind};
use crate::resolve::Resolved;
use crate::{Action, BrokerId, Error, Scenario, Setting, Target, TopicId, limits, scenario};

const OFFSETS: &str = "__consumer_offsets";
const TRANSACTION_STATE: &str = "__transaction_state";

pub(super) fn plan(
    scenario: &Scenario,
    cluster: &Resolved,
    racks: &[String],
) -> Result<Vec<Topic>, Error> {
    let mut placer = Placer::new(scenario, cluster, racks);
    placer.count_internal().under("cluster.config")?;
    for (index, topic) in scenario.topics.iter().enumerate() {
        placer.declare(topic).at("topics", index)?;
    }
    for (index, producer) in scenario.producers.iter().enumerate() {
        placer.mention(&producer.topic).under("topic").at("producers", index)?;
    }
    for (index, consumer) in scenario.consumers.iter().enumerate() {
        for topic in &consumer.topics {
            placer.mention(topic).under("topic").at("consumers", index)?;
        }
        if let Some(output) = &consumer.output {
            placer.mention(output).under("output").at("consumers", index)?;
        }
    }
    use Setting::*;
    let offsets = (OffsetsTopicNumPartitions, OffsetsTopicReplicationFactor);
    placer.create(OFFSETS, TopicKind::Offsets, offsets);
    let transactions = (TransactionStateLogNumPartitions, TransactionStateLogReplicationFactor);
    placer.create(TRANSACTION_STATE, TopicKind::TransactionState, transactions);
    for (index, event) in scenario.events.iter().enumerate() {
        if let (Action::AddPartitions { to }, Some(Target::Topic(name))) =
            (&event.action, &event.target)
        {
            placer.grow(name, *to).under("to").at("events", index)?;
        }
    }
    Ok(placer.topics)
}

pub(super) fn find(topics: &[Topic], name: &str) -> Result<TopicId, Error> {
    match topics.iter().position(|topic| topic.name == name) {
        Some(index) => Ok(TopicId(index as u16)),
        None => {
            let names: Vec<&str> = topics.iter().map(|topic| topic.name.as_str()).collect();
            Err(Error::unknown("topic", name, &names))
        }
    }
}

struct Placer<'a> {
    cluster: &'a Resolved,
    brokers: usize,
    /// The brokers of each rack. Without racks, all are in one.
    racks: Vec<Vec<BrokerId>>,
    topics: Vec<Topic>,
    partitions: u64,
    /// How many of `partitions` the internal topics have.
    internal: u64,
    mentions: u64,
}

impl<'a> Placer<'a> {
    fn new(scenario: &Scenario, cluster: &'a Resolved, names: &[String]) -> Self {
        let mut racks: Vec<Vec<BrokerId>> = Vec::new();
        for broker in (1..=scenario.cluster.brokers).map(BrokerId) {
            let name = names.get(broker.index());
            match racks.iter_mut().find(|rack| names.get(rack[0].index()) == name) {
                Some(rack) => rack.push(broker),
                None => racks.push(vec![broker]),
            }
        }
        let brokers = scenario.cluster.brokers.into();
        Self {
            cluster,
            brokers,
            racks,
            topics: Vec::new(),
            partitions: 0,
            internal: 0,
            mentions: 0,
        }
    }

    fn declare(&mut self, topic: &scenario::Topic) -> Result<(), Error> {
        check_name(&topic.name).under("name")?;
        check_unique(&topic.name, self.topics.iter().map(|topic| topic.name.as_str()))?;
        let fold = |byte| if byte == b'.' { b'_' } else { byte };
        let collides =
            |other: &Topic| other.name.bytes().map(fold).eq(topic.name.bytes().map(fold));
        refuse(
            self.topics.iter().any(collides),
            "name",
            "Kafka refuses a name that differs from another topic's only in `.` and `_`",
            "Rename one of them.",
        )?;
        let size = |written: Option<u16>, assigned: Option<usize>, default| {
            let written = written.map(u64::from).or(assigned.map(|count| count as u64));
            written.unwrap_or(self.cluster.get(default).unsigned_abs())
        };
        let first = topic.assignment.first();
        let partitions =
            size(topic.partitions, first.map(|_| topic.assignment.len()), Setting::NumPartitions);
        let replicas =
            size(topic.replication_factor, first.map(Vec::len), Setting::DefaultReplicationFactor);
        refuse(partitions == 0, "partitions", "the topic has no partitions", "Write 1 or more.")?;
        let brokers = self.brokers;
        refuse(
            replicas == 0 || replicas > brokers as u64,
            "replication_factor",
            &format!("a replication factor of {replicas} is not possible with {brokers} brokers"),
            &format!("Write 1 to {brokers}, or add brokers."),
        )?;
        let field = match (topic.partitions, first) {
            (Some(_), _) => "partitions",
            (None, Some(_)) => "assignment",
            (None, None) => "",
        };
        self.count(partitions).under(field)?;
        let (partitions, replicas) = (partitions as u16, replicas as usize);
        let assignment = match first {
            None => (0..partitions).map(|partition| self.place(partition, replicas)).collect(),
            Some(_) => {
                self.check_assignment(&topic.assignment, partitions, replicas)
                    .under("assignment")?;
                topic.assignment.clone()
            }
        };
        let name = topic.name.clone();
        self.topics.push(Topic { name, kind: TopicKind::Declared, partitions, assignment });
        Ok(())
    }

    fn check_assignment(
        &self,
        assignment: &[Vec<BrokerId>],
        partitions: u16,
        replicas: usize,
    ) -> Result<(), Error> {
        let cause = format!("it lists {} partitions of {partitions}", assignment.len());
        refuse(assignment.len() != partitions.into(), "", &cause, "List the replicas of each.")?;
        for (index, brokers) in assignment.iter().enumerate() {
            let valid = |(place, id): (usize, &BrokerId)| {
                (1..=self.brokers).contains(&id.0.into()) && !brokers[..place].contains(id)
            };
            if brokers.len() != replicas || !brokers.iter().enumerate().all(valid) {
                let cause = format!("partition {index} needs {replicas} different brokers");
                let remedy = format!("Use ids from 1 to {}, each once.", self.brokers);
                return Err(Error::new(cause, remedy)).at("", index);
            }
        }
        Ok(())
    }

    /// A client names the topic, so it may come to exist.
    fn mention(&mut self, name: &str) -> Result<(), Error> {
        self.mentions += 1;
        limits::SUBSCRIPTIONS.check(self.mentions)?;
        check_name(name)?;
        if self.topics.iter().any(|topic| topic.name == name) {
            return Ok(());
        }
        limits::TOPICS.check_len(self.topics.len() + 1)?;
        self.count(self.cluster.get(Setting::NumPartitions).unsigned_abs())?;
        let sizes = (Setting::NumPartitions, Setting::DefaultReplicationFactor);
        self.create(name, TopicKind::AutoCreated, sizes);
        Ok(())
    }

    /// Adds a topic that the brokers create, with the partitions and replicas that they are set to.
    /// Its partitions have been counted.
    fn create(&mut self, name: &str, kind: TopicKind, sizes: (Setting, Setting)) {
        let partitions = self.cluster.get(sizes.0) as u16;
        let replicas = self.cluster.get(sizes.1) as usize;
        let placed = if replicas <= self.brokers { partitions } else { 0 };
        let assignment = (0..placed).map(|partition| self.place(partition, replicas)).collect();
        self.topics.push(Topic { name: name.to_owned(), kind, partitions, assignment });
    }

    fn grow(&mut self, name: &str, to: u16) -> Result<(), Error> {
        let Ok(id) = find(&self.topics, name) else { return Ok(()) };
        let assignment = &self.topics[id.index()].assignment;
        let Some(replicas) = assignment.first().map(Vec::len) else { return Ok(()) };
        let added = assignment.len() as u16..to;
        self.count(added.len() as u64)?;
        let added: Vec<_> = added.map(|partition| self.place(partition, replicas)).collect();
        self.topics[id.index()].assignment.extend(added);
        Ok(())
    }

    /// They are counted first, so that the limit is passed at something that the file says.
    fn count_internal(&mut self) -> Result<(), Error> {
        let sizes = [Setting::OffsetsTopicNumPartitions, Setting::TransactionStateLogNumPartitions];
        let [offsets, transactions] = sizes.map(|it| self.cluster.get(it).unsigned_abs());
        self.internal = offsets + transactions;
        let larger = sizes[usize::from(transactions > offsets)];
        self.count(self.internal).under(larger.name())
    }

    fn count(&mut self, partitions: u64) -> Result<(), Error> {
        self.partitions += partitions;
        limits::PARTITIONS.check(self.partitions).map_err(|error| {
            let cause =
                format!("{}, with the {} of Kafka's internal topics", error.cause, self.internal);
            Error { cause, ..error }
        })
    }

    /// Leaders go round robin. From the leader's rack, replicas cycle over the racks, taking each
    /// rack's brokers in turn, so a rack gets a second replica only once every other has one.
    fn place(&self, partition: u16, replicas: usize) -> Vec<BrokerId> {
        let leader = BrokerId(partition % self.brokers as u16 + 1);
        let find = |(index, rack): (usize, &Vec<BrokerId>)| {
            Some((index, rack.iter().position(|&broker| broker == leader)?))
        };
        let (first, rank) = self.racks.iter().enumerate().find_map(find).unwrap_or_default();
        let count = self.racks.len();
        let at = |step: usize| {
            let rack = &self.racks[(first + step) % count];
            (step / count < rack.len()).then(|| rack[(rank + (first + step) / count) % rack.len()])
        };
        (0..count * self.brokers).filter_map(at).take(replicas).collect()
    }
}

fn check_name(name: &str) -> Result<(), Error> {
    let legal = |byte: u8| byte.is_ascii_alphanumeric() || b"._-".contains(&byte);
    if matches!(name, "" | "." | "..") || name.len() > 249 || !name.bytes().all(legal) {
        let cause = format!("Kafka refuses the topic name {}", quote(name));
        return Err(Error::new(cause, "Use 1 to 249 ASCII letters, digits, `.`, `_` and `-`."));
    }
    let remedy = "Set `offsets.topic.*` or `transaction.state.log.*` in the cluster's `config`.";
    refuse([OFFSETS, TRANSACTION_STATE].contains(&name), "", "this is an internal topic", remedy)
}
