//! Builds the topics: those that files declare, those that clients name, and one to stand in if there is none.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use highwater_scenario::catalogue::{self, Scope};
use highwater_scenario::{Client, Setting};

use super::nodes::USUAL_SIZE;
use super::topic::{Size, Topic};
use super::{Application, Builder, Cluster, UNKNOWN_TOPIC, UnknownTopic};
use crate::choices::{self, Question, UNSET, assumed};
use crate::facts::{Entry, Precedence, Section};
use crate::merge::{Given, Merged};
use crate::{Error, Place, Subject, ValueSource, caveats, guess, placeholder};

const STAND_IN: &str = "events";
/// Code that names no topic still uses some, so beside it the stand-in must not look like one.
const STAND_IN_FOR_CODE: &str = "any-topic";
const EVERY_TOPIC: &str = "(all)";

/// Why a topic is in the estate.
#[derive(Clone, Copy, PartialEq)]
enum Origin {
    Declared,
    /// Only a client names it.
    Named,
    StandIn,
}

impl Builder<'_> {
    pub(super) fn topics(
        &mut self,
        mut declared: BTreeMap<String, Vec<Section>>,
        applications: &[Application],
        cluster: &Cluster,
    ) -> Result<(Vec<Topic>, Option<UnknownTopic>), Error> {
        let any = declared.remove("").unwrap_or_default();
        let mut created: BTreeMap<String, Vec<Section>> = BTreeMap::new();
        for application in applications {
            let named: BTreeSet<&String> =
                application.clients().flat_map(|it| it.named.keys()).collect();
            let creates_unnamed = named.is_empty() && !application.created_topics.is_empty();
            let unnamed = creates_unnamed.then(|| match applications.len() {
                1 => STAND_IN.to_owned(),
                _ => format!("{STAND_IN}-{}", created.len() + 1),
            });
            // A section that names no topic is for all that the application uses.
            let all: Vec<String> = named.into_iter().cloned().chain(unnamed).collect();
            for name in all.iter().filter(|name| !declared.contains_key(*name)) {
                created.entry(name.clone()).or_default();
            }
            for section in &application.created_topics {
                let own = Section { topics: Vec::new(), ..section.clone() };
                for name in if section.topics.is_empty() { &all } else { &section.topics } {
                    created.get_mut(name).into_iter().for_each(|it| it.push(own.clone()));
                }
            }
        }
        let clients = || applications.iter().flat_map(Application::clients);
        let mut has_unknown = clients().any(|it| it.topics().any(|name| name == UNKNOWN_TOPIC));
        let is_partial = clients().any(|it| it.may_use_any && !it.named.is_empty());
        if declared.is_empty() && (created.is_empty() && !has_unknown || is_partial) {
            let mut files = clients().flat_map(|it| &it.sections).map(|it| it.program.file_name());
            let has_code = is_partial || files.any(|it| guess::language(it).is_some());
            created.insert(if has_code { STAND_IN_FOR_CODE } else { STAND_IN }.into(), Vec::new());
        }
        let named: BTreeSet<&String> = clients().flat_map(|it| it.named.keys()).collect();
        let declared = declared.into_iter().map(|(name, sections)| (name, sections, true));
        let mut all: Vec<_> =
            declared.chain(created.into_iter().map(|(name, it)| (name, it, false))).collect();
        self.assumptions.subject = Subject::Cluster;
        if all.len() > 1 && !self.assumptions.is_repository()
            || self.assumptions.is_answered(choices::TOPIC.0)
        {
            let options: Vec<&str> =
                [EVERY_TOPIC].into_iter().chain(all.iter().map(|it| it.0.as_str())).collect();
            let fallback = assumed(EVERY_TOPIC, "a client whose files name no topic may use any");
            let chosen = self.assumptions.pick(choices::TOPIC, fallback, &options)?;
            all.retain(|it| chosen == EVERY_TOPIC || chosen == it.0);
            has_unknown &= chosen == EVERY_TOPIC;
        }
        let topic = |(name, own, is_declared): (String, Vec<Section>, bool)| {
            let origin = match is_declared || !own.is_empty() {
                true => Origin::Declared,
                false if named.contains(&name) => Origin::Named,
                false => Origin::StandIn,
            };
            self.topic(name, own, origin, &any, cluster)
        };
        let mut topics = all.into_iter().map(topic).collect::<Result<Vec<_>, _>>()?;
        // Names with an underscore belong to tools such as a schema registry.
        topics.sort_by_key(|it| {
            (it.name.starts_with('_'), it.replicas.value, Reverse(it.crowd()), it.min_isr(cluster))
        });
        // What is assumed of a stand-in is no choice for the user.
        let listed = self.assumptions.len();
        let unknown = has_unknown
            .then(|| self.topic(UNKNOWN_TOPIC.into(), Vec::new(), Origin::StandIn, &any, cluster));
        let unknown = unknown.transpose()?.map(|it| UnknownTopic::new(it, &topics, cluster));
        self.assumptions.truncate(listed);
        Ok((topics, unknown))
    }

    /// The topic's `own` sections beat those for `any` topic, whatever their precedence.
    fn topic(
        &mut self,
        name: String,
        own: Vec<Section>,
        origin: Origin,
        any: &[Section],
        cluster: &Cluster,
    ) -> Result<Topic, Error> {
        self.assumptions.subject = Subject::Topic(name.clone());
        let mut merged = Merged::default();
        for sections in [any, &own] {
            let over = self.merger.merge(
                &sections.iter().collect::<Vec<_>>(),
                Scope::Topic,
                self.platform,
            )?;
            merged.settings.extend(over.settings);
            over.caveats.into_iter().for_each(|caveat| merged.add_caveat(caveat));
        }
        self.compare_declarations(&own, &mut merged)?;
        if let Some(described) = own.iter().find(|it| it.is_exhaustive) {
            self.reset_unprinted(described, &mut merged, cluster);
        }
        self.settle(&mut merged, Scope::Topic, self.platform)?;
        let mut size = |field| self.size(&own, field).or_else(|| self.size(any, field));
        let (partitions, replicas) = (size(|it| &it.partitions), size(|it| &it.replicas));

        let by_default = brokers_default(cluster, Setting::NumPartitions);
        let by_default = by_default.unwrap_or_else(|| assumed(1, "Kafka's default"));
        let partitions =
            self.count(choices::PARTITIONS, partitions, by_default, &[1, USUAL_SIZE])?;
        let tries: Vec<u32> = (1..=cluster.brokers.min(USUAL_SIZE)).rev().collect();
        let by_default = match default_replicas(cluster, origin == Origin::Declared) {
            (count, ValueSource::Derived(why) | ValueSource::Assumed(why))
                if origin == Origin::Named =>
            {
                assumed(count, &format!("no file declares this topic; {why}"))
            }
            stated => stated,
        };
        let replicas = self.count(choices::REPLICATION_FACTOR, replicas, by_default, &tries)?;

        let sections = [any, &own].concat();
        let mut topic = Topic { name, sections, partitions, replicas, placed: Vec::new(), merged };
        self.place(&mut topic, &cluster.topology);
        let is_set = |it: &Merged| it.get(Setting::MinInsyncReplicas).is_some();
        let is_chosen = self.assumptions.is_answered(choices::MIN_ISR.0);
        if is_chosen || !is_set(&topic.merged) && !is_set(&cluster.merged) {
            let fallback = assumed(1, "Kafka's default, as no file sets it");
            let least = self.assumptions.count(choices::MIN_ISR, fallback, 64)?;
            if is_chosen {
                let setting = Setting::MinInsyncReplicas;
                self.compare_with(topic.merged.get(setting).or(cluster.merged.get(setting)));
                topic.merged.choose(Setting::MinInsyncReplicas, Some(least.to_string()));
            }
        }
        if topic.name != UNKNOWN_TOPIC {
            self.review_topic(&mut topic, cluster);
        }
        let least = topic.min_isr(cluster).unwrap_or(1).min(topic.replicas.value);
        for caveat in own.iter().filter_map(|it| caveats::outage(it.in_sync.as_ref()?, least)) {
            self.merger.warnings.add(&caveat.at, "", &caveat.message);
            topic.merged.add_caveat(caveat);
        }
        for in_sync in own.iter().filter_map(|it| it.in_sync.as_ref()) {
            let caveat = caveats::under_replication(in_sync, least, topic.replicas.value);
            caveat.into_iter().for_each(|caveat| topic.merged.add_caveat(caveat));
        }
        Ok(topic)
    }

    /// Of two files that each create the topic, one may leave out what the other sets.
    fn compare_declarations(&mut self, own: &[Section], merged: &mut Merged) -> Result<(), Error> {
        let is_whole =
            |it: &&Section| it.precedence == Precedence::Written && it.partitions.is_some();
        for section in own.iter().filter(is_whole) {
            let alone = self.merger.merge(&[section], Scope::Topic, self.platform)?;
            for (setting, given) in &mut merged.settings {
                let is_anothers = given.precedence == Precedence::Written
                    && own.iter().filter(is_whole).take(2).count() > 1;
                if is_anothers && alone.get(*setting).is_none() {
                    let (value, at) = (Some(UNSET.into()), section.at.clone());
                    given.add_rival(Given { value, at, rivals: Vec::new(), ..given.clone() });
                }
            }
        }
        Ok(())
    }

    /// What `kafka-topics --describe` leaves out is at Kafka's default, whatever a file says.
    fn reset_unprinted(&mut self, described: &Section, merged: &mut Merged, cluster: &Cluster) {
        // Before 3.0 the tool could ask ZooKeeper, and then printed only the topic's own settings.
        let release = self.platform.release;
        for entry in catalogue::entries(Scope::Topic, Client::Java).filter(|_| release.major >= 3) {
            // A value that comes from the brokers in other units is not printed either.
            let [inherited] = entry.inherits else { continue };
            let default = inherited.entry(Client::Java).default_in(release);
            let value = default.map(|value| entry.format(value));
            let printed = merged.get(entry.setting).filter(|it| it.precedence.is_printed());
            let shown = printed.map_or(&value, |it| &it.value);
            if is_one_brokers_view(cluster, *inherited, shown.as_deref()) {
                merged.settings.remove(&entry.setting);
                continue;
            }
            let claimed = merged.get(entry.setting).or(cluster.merged.get(*inherited));
            let is_printed = merged.get(entry.setting).is_some_and(|it| it.precedence.is_printed());
            let is_other = |it: &&Given| it.value != value || !it.rivals.is_empty();
            let Some(claimed) = claimed.filter(is_other).filter(|_| !is_printed) else { continue };
            let Some(default) = &value else { continue };
            let message = format!(
                "The tool prints every setting that is not at its default, so this topic has {default}, whatever {} says. Set it on the topic.",
                claimed.at
            );
            self.merger.warnings.add(&described.at, entry.name, message);
            let unprinted = Entry::new(entry.name, default, described.at.clone());
            merged.settings.insert(entry.setting, Given::new(value, &unprinted, described));
        }
    }

    /// A number of partitions or replicas. Kafka takes -1 to mean the brokers' default.
    fn size(
        &mut self,
        sections: &[Section],
        field: fn(&Section) -> &Option<Entry>,
    ) -> Option<Given> {
        let mut all = Vec::new();
        for section in sections {
            let Some(entry) = field(section).as_ref().filter(|it| it.value.trim() != "-1") else {
                continue;
            };
            let value = entry.value.trim().parse::<u32>().ok().map(|count| count.to_string());
            if value.is_none() {
                self.merger.warnings.add(&entry.at, &entry.spelt, placeholder::UNRESOLVED);
            }
            all.push(Given::new(value, entry, section));
        }
        all.sort_by_key(|given| given.precedence);
        all.into_iter().reduce(|earlier, mut given| {
            if earlier.precedence == given.precedence
                || given.is_contested_by(&earlier, Scope::Topic)
            {
                given.add_rival(earlier);
            }
            given
        })
    }

    fn count(
        &mut self,
        question: Question,
        given: Option<Given>,
        by_default: (u32, ValueSource),
        guesses: &[u32],
    ) -> Result<Size, Error> {
        let doubt =
            given.as_ref().and_then(|it| it.doubt(|| guesses.iter().map(u32::to_string).collect()));
        let stated =
            given.as_ref().and_then(|it| Some((it.value.as_ref()?.parse().ok()?, it.at.clone())));
        let fallback = match (stated, &doubt) {
            (stated, Some((why, _))) => assumed(stated.map_or(guesses[0], |it| it.0), why),
            (Some((value, at)), None) => (value, ValueSource::File(at)),
            (None, None) => by_default,
        };
        let value = self.assumptions.count(question, fallback, 1_000_000)?;
        self.assumptions.try_each(doubt.map(|it| it.1).unwrap_or_default());
        self.assumptions.place(given.as_ref().map(|it| it.at.clone()));
        self.compare_with(given.as_ref());
        Ok(Size { value, given })
    }
}

/// `kafka-topics` shows what one broker makes of a topic. So where running brokers disagree, a value
/// that any of them has need not be the topic's own.
fn is_one_brokers_view(cluster: &Cluster, setting: Setting, shown: Option<&str>) -> bool {
    let printed = cluster.shared.iter().filter(|it| it.precedence.is_printed());
    let mut values = printed.filter_map(|it| it.get(setting.name()));
    cluster.merged.get(setting).is_some_and(|it| !it.rivals.is_empty())
        && values.any(|it| Some(it.value.trim()) == shown)
}

fn brokers_default(cluster: &Cluster, setting: Setting) -> Option<(u32, ValueSource)> {
    let (value, given) = cluster.merged.number(setting)?;
    Some((value, ValueSource::Derived(format!("the brokers' {} at {}", setting.name(), given.at))))
}

/// A request to create a topic is answered by the controller, which may have a file of its own.
fn controllers_default(cluster: &Cluster) -> Option<(u32, ValueSource)> {
    let setting = Setting::DefaultReplicationFactor;
    let is_files = |it: &Given| !it.is_chosen && !it.precedence.is_printed();
    let controllers = cluster.nodes.iter().filter(|it| it.is_controller && !it.is_broker);
    let own = controllers.map(|it| (it.merged.number(setting).map_or(1, |it| it.0), &it.at));
    let (value, at) = own.min().filter(|_| cluster.merged.get(setting).is_none_or(is_files))?;
    Some((value, ValueSource::Derived(format!("the {} of the controller at {at}", setting.name()))))
}

/// The replicas of a topic that is created with no number of its own.
fn default_replicas(cluster: &Cluster, is_declared: bool) -> (u32, ValueSource) {
    if let Some(own) = controllers_default(cluster).filter(|_| is_declared) {
        return own;
    }
    let given: Option<&Place> =
        cluster.given_at.as_ref().filter(|_| cluster.creates_topics() || is_declared);
    brokers_default(cluster, Setting::DefaultReplicationFactor).unwrap_or_else(|| match given {
        Some(at) => assumed(1, &format!("the brokers at {at} set no default.replication.factor")),
        None => assumed(
            cluster.brokers.min(USUAL_SIZE),
            "the usual choice; a topic that is created automatically gets 1",
        ),
    })
}
