//! Quarkus and SmallRye Reactive Messaging. Each channel has a Java client of its own, which takes
//! the shared `kafka.*` settings, then the connector's, then the channel's.

use std::collections::{BTreeMap, BTreeSet};

use highwater_scenario::{Commit, Framework, OnError};

use crate::CaveatKind::{Consumer, Errors, Order, Producer, Unread};
use crate::caveats::NO_GROUP;
use crate::choices::{self, AssumptionLog, assumed};
use crate::facts::layers::{self, Property, below, named, without_profile};
use crate::facts::uses::Configuration;
use crate::facts::{Audience, Entry, Facts, Layer, Precedence, Section, is_topic_name};
use crate::names::{self, Scope, letters};
use crate::syntax::Syntax;
use crate::{Error, ValueSource, placeholder};

/// How the keys of such an application begin, as bare letters.
pub const SIGNS: &[&str] = &["mpmessaging", "quarkus"];
const OTHER_BROKERS: &[&str] = &["amqp", "jms", "mqtt", "pulsar", "rabbitmq"];

/// Whether the layers are those of such an application, and not of Spring's.
pub fn reads(layers: &[Layer]) -> bool {
    let has = |signs| layers.iter().any(|layer| layer.has(signs));
    has(SIGNS) && !has(&["springkafka", "springcloudstream"])
}

pub fn bind(
    layers: Vec<Layer>,
    assumptions: &mut AssumptionLog,
    facts: &mut Facts,
) -> Result<(), Error> {
    let is_quarkus = layers.iter().any(|layer| {
        layer.has(&["quarkus", "kafka"]) || layer.program.file_name().starts_with("application")
    });
    let mut layers = of_profiles(&profiles(&layers, assumptions)?, layers);
    let unread =
        layers.iter().flat_map(|layer| &layer.caveats).find(|it| it.kind == Unread).cloned();
    layers::settle(&mut layers);
    facts.configuration =
        Some(Configuration::default().of(&layers, &assumptions.subject, &facts.program));
    let all = layers::properties(&layers);

    let located = ["quarkusconfiglocations", "smallryeconfiglocations"].map(|it| named(&all, it));
    let unread = unread.or(located.into_iter().flatten().next().map(|it| {
        it.caveat(Unread, "The application takes further settings from the place that this line names. Copy its Kafka settings into this file, and leave the line out.")
    }));

    let streams = [below(&all, "quarkuskafkastreams"), below(&all, "kafkastreams")].concat();
    if let Some(first) = streams.first() {
        let key = |it: &Property| {
            it.setting(if it.is("applicationid") { "application.id" } else { it.path })
        };
        let settings: Vec<_> = streams.iter().map(key).collect();
        crate::streams::declare(&first.entry.at, first.syntax, &settings, facts);
    }
    let mut shared = below(&all, "kafka");
    shared.retain(|it| it.below("streams").is_none());
    shared.extend(below(&all, "mpmessagingconnectorsmallryekafka"));
    // Quarkus gives a channel that names no connector to the only one on its class path.
    let is_usual = !shared.is_empty()
        || !all.iter().any(|it| OTHER_BROKERS.iter().any(|other| it.path.starts_with(other)));
    let has_channels = !below(&all, "mpmessaging").iter().all(|it| it.below("connector").is_some());
    // `failure-strategy` and the like may be given for the connector as a whole.
    let inherited: Vec<Property> =
        ["autocommitintervalms", "commitstrategy", "enableautocommit", "failurestrategy"]
            .into_iter()
            .chain(["groupid", "kafkaconfiguration", "topic", "waitforwritecompletion"])
            .filter_map(|name| named(&shared, name))
            .collect();
    for (scope, way) in [(Scope::Producer, "outgoing"), (Scope::Consumer, "incoming")] {
        let mut channels = channels(&below(&all, &format!("mpmessaging{way}")));
        channels.retain(|channel| {
            let is_kafkas = named(&channel.own, "connector").map_or(is_usual, |it| {
                it.value().contains("kafka") || placeholder::is_open(it.value())
            });
            if !is_kafkas {
                facts.not_modelled.insert("channels for other brokers than Kafka".into());
            }
            is_kafkas && named(&channel.own, "enabled").is_none_or(|it| it.may_be_on())
        });
        // A channel needs no line of its own.
        let shows = |it: &&Property| !has_channels || names::is_only_for(scope, it.path);
        if let Some(&first) =
            shared.iter().find(shows).filter(|_| channels.is_empty() && streams.is_empty())
        {
            channels.push(Channel { name: "", first, own: Vec::new() });
        }
        if !channels.is_empty() {
            let settings = settings(&shared)
                .filter(|it| !names::is_only_for(names::opposite(scope), &it.0.key));
            facts.extend(layers::sections(Audience::of(scope), Precedence::Shared, settings));
        }
        for channel in channels {
            let mut sections = channel.sections(scope, way, &inherited, is_quarkus);
            sections[0].caveats.extend(unread.clone());
            facts.extend(sections.into_iter().map(|it| it.of_member(channel.name)));
        }
    }
    Ok(())
}

/// A built application runs with `prod` unless it is told otherwise.
fn profiles(layers: &[Layer], assumptions: &mut AssumptionLog) -> Result<Vec<String>, Error> {
    let keys = layers.iter().flat_map(|layer| &layer.entries);
    let marks = keys.filter_map(|it| without_profile(&it.key).0).flat_map(|it| it.split(','));
    let files = layers.iter().filter_map(|layer| layer.file_profile.as_deref());
    let offered: BTreeSet<&str> = marks.chain(files).collect();
    let Some(&first) = offered.first() else { return Ok(Vec::new()) };
    let stated = layers.iter().flat_map(|layer| layer.list("quarkus.profile")).last();
    let value = stated.and_then(|it| layers::resolve(&it.value, &layers::values(layers)));
    let has_base = layers.iter().any(|layer| layer.file_profile.is_none());
    let fallback = match (stated, value.clone()) {
        (Some(entry), Some(value)) => (value, ValueSource::File(entry.at.clone())),
        _ if !has_base && offered.len() == 1 => assumed(first.into(), "only its file is given"),
        _ => assumed("prod".into(), "Quarkus's default outside development and tests"),
    };
    let fallback = (names_in(&fallback.0).join(","), fallback.1);
    let question = (choices::PROFILE.0, "Quarkus profile");
    let chosen =
        assumptions.ask(question, fallback, Vec::new(), |it| Ok(names_in(it).join(",")))?;
    if stated.is_some() && value.is_none() {
        assumptions
            .try_each(["prod"].into_iter().chain(offered.into_iter().filter(|it| *it != "prod")));
    }
    Ok(names_in(&chosen))
}

fn names_in(list: &str) -> Vec<String> {
    let names = list.split(|c: char| !c.is_alphanumeric() && !"-_".contains(c));
    names.filter(|name| !name.is_empty()).take(32).map(String::from).collect()
}

/// The layers that apply, lowest first. In each, a profile's keys beat the plain ones.
fn of_profiles(active: &[String], mut layers: Vec<Layer>) -> Vec<Layer> {
    let position = |name: &str| active.iter().position(|it| it == name);
    layers.retain(|it| it.file_profile.as_deref().is_none_or(|name| position(name).is_some()));
    layers.sort_by_key(|it| {
        (!it.is_file(), it.file_profile.as_deref().map(position), it.syntax == Syntax::SpringYaml)
    });
    let split = |mut layer: Layer| {
        let entries = std::mem::take(&mut layer.entries);
        // These files are written as Spring's are, but its names mean nothing in them.
        layer.syntax = match layer.syntax {
            Syntax::SpringProperties => Syntax::Properties { separator: "=" },
            Syntax::SpringYaml => Syntax::Yaml { path: "" },
            other => other,
        };
        let mut by_profile: BTreeMap<Option<usize>, Vec<Entry>> = BTreeMap::new();
        for entry in entries {
            let (marks, key) = without_profile(&entry.key);
            let height = marks.and_then(|it| it.split(',').filter_map(position).max());
            if marks.is_none() || height.is_some() {
                by_profile
                    .entry(height)
                    .or_default()
                    .push(Entry { key: key.into(), ..entry.clone() });
            }
        }
        by_profile.into_values().map(move |entries| Layer { entries, ..layer.clone() })
    };
    layers.into_iter().flat_map(split).collect()
}

struct Channel<'a> {
    /// Empty for those that no file names.
    name: &'a str,
    first: Property<'a>,
    own: Vec<Property<'a>>,
}

fn channels<'a>(properties: &[Property<'a>]) -> Vec<Channel<'a>> {
    let mut channels: BTreeMap<String, Channel> = BTreeMap::new();
    for &property in properties {
        let path = property.path;
        let ends: Vec<usize> = path.match_indices('.').take(8).map(|(end, _)| end).collect();
        let known = || ends.iter().rfind(|end| channels.contains_key(&letters(&path[..**end])));
        let before_attribute = || ends.iter().find(|end| is_attribute(&path[**end + 1..]));
        // A name with dots is quoted, and a variable has a dot wherever the name has punctuation.
        let end = match property.syntax {
            _ if path.starts_with('"') => path.find("\".").map(|end| end + 1),
            Syntax::SpringEnvironment { .. } => {
                known().or_else(before_attribute).or(ends.first()).copied()
            }
            _ => ends.first().copied(),
        };
        let Some(end) = end else { continue };
        let (name, first) = (&path[..end], Property { path: &path[end + 1..], ..property });
        let new = || Channel { name, first, own: Vec::new() };
        channels.entry(letters(name)).or_insert_with(new).own.push(first);
    }
    channels.into_values().collect()
}

fn is_attribute(path: &str) -> bool {
    names::is_any(path)
        || ["connector", "topic", "commit.strategy", "failure.strategy"].contains(&path)
}

/// The rest are SmallRye's own attributes, or a serializer's.
fn settings(properties: &[Property]) -> impl Iterator<Item = (Entry, Syntax)> {
    let kafkas = properties.iter().filter(|it| names::is_any(it.path) || names::is_slip(it.path));
    kafkas.map(|it| it.setting(it.path))
}

impl Channel<'_> {
    fn sections(
        &self,
        scope: Scope,
        way: &str,
        inherited: &[Property],
        is_quarkus: bool,
    ) -> Vec<Section> {
        let all = [inherited, &self.own].concat();
        let prefix = match self.name {
            "" => "kafka.".into(),
            name => format!("mp.messaging.{way}.{name}."),
        };
        let default =
            if scope == Scope::Producer { ("acks", "1") } else { ("enable.auto.commit", "false") };
        let mut preset = self.first.preset(Audience::of(scope), &prefix, &[default]);
        preset.topics = self.topics(&all);
        preset.caveats.extend(named(&all, "kafkaconfiguration").map(|it| {
            it.caveat(Unread, "This channel takes further settings from a bean in the application's code. Write them among the channel's own, and leave this line out.")
        }));
        if scope == Scope::Consumer {
            self.review_consumer(&all, is_quarkus, &mut preset);
        } else if let Some(it) =
            named(&all, "waitforwritecompletion").filter(|it| it.value() != "true")
        {
            preset.caveats.push(it.caveat(Producer, "With waitForWriteCompletion=false a message is acknowledged before Kafka has it, which is not modelled. Remove the line."));
        }
        let own = layers::sections(Audience::of(scope), Precedence::Written, settings(&self.own));
        [vec![preset], own].concat()
    }

    fn topics(&self, all: &[Property]) -> Vec<String> {
        let is_spelt = is_topic_name(self.name) && self.first.entry.spelt.contains(self.name);
        match named(all, "topics").or(named(all, "topic")) {
            _ if named(all, "pattern").is_some_and(|it| it.may_be_on()) => Vec::new(),
            Some(topics) => topics.topics(),
            None => is_spelt.then(|| self.name.into()).into_iter().collect(),
        }
    }

    fn review_consumer(&self, all: &[Property], is_quarkus: bool, section: &mut Section) {
        let behaviour = &mut section.behaviour;
        behaviour.framework = Some(Framework::Quarkus);
        behaviour.commit_interval = named(all, "autocommitintervalms").map(|it| it.entry.clone());
        let is_auto = named(all, "enableautocommit").is_some_and(|it| it.may_be_on());
        if let Some(strategy) = named(all, "commitstrategy").filter(|_| !is_auto) {
            match strategy.value() {
                "throttled" => {}
                "latest" => behaviour.commit = strategy.entry.states(Commit::Each),
                "ignore" => {
                    behaviour.commit = strategy.entry.states(Commit::None);
                    behaviour.commit_step = Some("Set the channel's commit-strategy=throttled");
                }
                _ => section.commit_caveat = Some(strategy.caveat(Consumer, "Only the commit strategies throttled, latest and ignore are modelled. Use one of those, or say how offsets are kept: assume commit=external if they are stored with the results.")),
            }
        }
        if let Some(strategy) = named(all, "failurestrategy") {
            let policy = match strategy.value() {
                "fail" => Some(OnError::Close),
                "ignore" => Some(OnError::Skip),
                "dead-letter-queue" | "delayed-retry-topic" => Some(OnError::DeadLetter),
                _ => None,
            };
            behaviour.on_error = policy.and_then(|it| strategy.entry.chooses(it));
            let is_delayed = strategy.value() == "delayed-retry-topic";
            // After its last retry, a record is dropped unless it has a dead-letter topic.
            if policy.is_none() || is_delayed && named(all, "deadletterqueuetopic").is_none() {
                behaviour.error_caveat = Some(strategy.caveat(Errors, "This failure strategy is not modelled. Say what it does in the end: assume on-error=skip, on-error=close or on-error=dead_letter."));
            }
            section
                .caveats
                .extend(is_delayed.then(|| strategy.caveat(Order, crate::caveats::RETRY_TOPICS)));
        }
        // Quarkus names the group after the application. SmallRye alone makes one up at each start.
        if !is_quarkus && named(all, "groupid").is_none() {
            (behaviour.commit, behaviour.commit_step) =
                (self.first.entry.states(Commit::None), Some(NO_GROUP));
        }
    }
}
