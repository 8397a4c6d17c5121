//! The user's answers to what the files leave open.

use std::collections::{BTreeMap, BTreeSet};

use highwater_scenario::catalogue::{self, Dialect, Entry, Scope};
use highwater_scenario::{Client, closest};

use crate::stage::EnvironmentKind;
use crate::{Assumption, Error, Place, Subject, ValueSource};

/// An assumption's name and its label.
pub type Question<'a> = (&'a str, &'a str);

pub const CLUSTER: Question = ("cluster", "Cluster to check");
pub const CHART: Question = ("chart", "Helm chart's version");
pub const COMPOSE_PROFILES: Question = ("compose-profiles", "Compose profiles");
pub const SERVICE: Question = ("service", "Managed service");
pub const IMAGE: Question = ("image", "Settings inside the brokers' image");
pub const KAFKA: Question = ("kafka", "Kafka release");
pub const MODE: Question = ("mode", "Controller");
pub const ELIGIBLE: Question = ("eligible-leader-replicas", "Eligible leader replicas");
pub const BROKERS: Question = ("brokers", "Brokers");
pub const CONTROLLERS: Question = ("controllers", "Controllers, or ZooKeeper's servers");
pub const COMBINED: Question = ("combined", "Controllers are brokers too");
pub const RACKS: Question = ("racks", "Brokers' racks or zones");
pub const CONTROLLER_RACKS: Question = ("controller-racks", "Controllers' racks or zones");
pub const STORAGE: Question = ("storage", "Brokers' disks");
pub const TOPIC: Question = ("topic", "Topic to check");
pub const PARTITIONS: Question = ("partitions", "Partitions");
pub const REPLICATION_FACTOR: Question = ("replication-factor", "Replication factor");
pub const MIN_ISR: Question = ("min.insync.replicas", "min.insync.replicas");
pub const PROFILE: Question = ("profile", "Spring profiles");
pub const CLOUD_PLATFORM: Question = ("cloud-platform", "Cloud platform");
pub const WRITES: Question = ("writes", "Topics that it writes to");
pub const READS: Question = ("reads", "Topics that it reads");
pub const LIBRARY: Question = ("library", "Client library");
pub const PRODUCER_CLIENT: Question = ("producer-client", "Producer's library");
pub const CONSUMER_CLIENT: Question = ("consumer-client", "Consumer's library");
pub const VERSION: Question = ("client-version", "Version of the client library");
pub const CLOUD_STREAM: Question = ("spring-cloud-stream", "Spring Cloud Stream release");
pub const CONSUMERS: Question = ("consumers", "Consumers in the group");
pub const COMMIT: Question = ("commit", "How the consumer commits");
pub const ON_ERROR: Question = ("on-error", "What follows a handler's error");
pub const PROCESSING: Question = ("processing", "Time to process a record");

/// In the order in which they are listed. Any setting is a question too, as in `producer.acks`.
const ALL: &[Question] = &[
    CLUSTER,
    CHART,
    COMPOSE_PROFILES,
    SERVICE,
    IMAGE,
    KAFKA,
    MODE,
    ELIGIBLE,
    BROKERS,
    CONTROLLERS,
    COMBINED,
    RACKS,
    CONTROLLER_RACKS,
    STORAGE,
    TOPIC,
    PARTITIONS,
    REPLICATION_FACTOR,
    MIN_ISR,
    PROFILE,
    CLOUD_PLATFORM,
    WRITES,
    READS,
    LIBRARY,
    PRODUCER_CLIENT,
    CONSUMER_CLIENT,
    VERSION,
    CLOUD_STREAM,
    CONSUMERS,
    COMMIT,
    ON_ERROR,
    PROCESSING,
];

/// Values for [`Assumption`]s, by name. A name such as `till/commit` is for one application or
/// topic, and beats the plain one, which is for all.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Choices {
    values: BTreeMap<String, String>,
    /// The names of those that do not win over the files.
    tentative: BTreeSet<String>,
    /// Where a file gave the choice.
    places: BTreeMap<String, Place>,
    is_repository: bool,
    /// Set for one of a repository's environments.
    pub(crate) environment_kind: Option<EnvironmentKind>,
}

impl Choices {
    /// For files that were found in a repository. They were not given to be checked together, so a
    /// client whose topics are not known does not claim every topic.
    #[must_use]
    pub(crate) fn in_repository(self) -> Self {
        Self { is_repository: true, ..self }
    }

    pub(crate) fn is_repository(&self) -> bool {
        self.is_repository
    }

    /// The value wins over the files.
    pub fn set(&mut self, name: &str, value: &str) {
        self.values.insert(name.trim().into(), value.trim().into());
        self.tentative.remove(name.trim());
        self.places.remove(name.trim());
    }

    /// An error in the choice's value, or a warning that it is ignored, then names this place.
    pub fn place(&mut self, name: &str, at: Place) {
        self.places.insert(name.trim().into(), at);
    }

    /// For a choice that was written down once, and that a later edit of the files may outdate.
    /// Where they give another value, a check tries both.
    pub fn make_tentative(&mut self, name: &str) {
        self.tentative.extend(self.values.get_key_value(name.trim()).map(|it| it.0.clone()));
    }

    /// The choice's name and value.
    pub(crate) fn find(&self, subject: &Subject, name: &str) -> Option<(&String, &String)> {
        self.values.get_key_value(&qualified(subject, name)).or(self.values.get_key_value(name))
    }

    pub fn check_names(&self) -> Result<(), Error> {
        let known: Vec<&str> = ALL.iter().map(|question| question.0).collect();
        let is_setting = |name: &str| {
            let (scope, key) = name.split_once('.').unwrap_or_default();
            let has =
                |scope| Client::ALL.iter().any(|it| catalogue::find(key, scope, *it).is_some());
            Scope::ALL.into_iter().any(|it| it.name() == scope && has(it))
        };
        let mut names = self.values.keys().map(|name| plain(name));
        let Some(name) = names.find(|name| !known.contains(name) && !is_setting(name)) else {
            return Ok(());
        };
        let remedy = match closest(name, &known) {
            Some(near) => format!("Did you mean {near}?"),
            None => format!("Use one of {}, or a setting such as producer.acks.", known.join(", ")),
        };
        Err(Error::general(format!("There is no assumption called `{name}`. {remedy}")))
    }
}

/// The question for a setting. It has Java's name, unless that means something else to the library.
pub fn of_setting(scope: Scope, entry: &Entry) -> String {
    let is_own = entry.dialect == Dialect::Plain && !entry.is_called(entry.setting.name());
    format!("{}.{}", scope.name(), if is_own { entry.name } else { entry.setting.name() })
}

/// The name under which a choice is for this subject alone.
pub fn qualified(subject: &Subject, name: &str) -> String {
    match subject {
        Subject::Cluster => name.into(),
        Subject::Topic(owner) | Subject::Application(owner) => format!("{owner}/{name}"),
    }
}

pub fn plain(name: &str) -> &str {
    name.rsplit('/').next().unwrap_or(name)
}

/// Answers each question from the choices or else from a fallback, and keeps the record.
#[derive(Clone)]
pub struct AssumptionLog<'a> {
    choices: &'a Choices,
    /// Whom the next questions are about.
    pub subject: Subject,
    answers: Vec<Assumption>,
    used: BTreeSet<&'a str>,
}

pub fn assumed<T>(value: T, why: &str) -> (T, ValueSource) {
    (value, ValueSource::Assumed(why.into()))
}

impl<'a> AssumptionLog<'a> {
    pub fn new(choices: &'a Choices) -> Self {
        Self { choices, subject: Subject::Cluster, answers: Vec::new(), used: BTreeSet::new() }
    }

    pub fn environment_kind(&self) -> Option<&'a EnvironmentKind> {
        self.choices.environment_kind.as_ref()
    }

    pub fn is_answered(&self, name: &str) -> bool {
        self.answer(name).is_some()
    }

    pub fn is_repository(&self) -> bool {
        self.choices.is_repository
    }

    /// Whether an answer shows that the subject has what it is about. In a repository, one that is
    /// for all applications does not.
    pub fn is_meant(&self, name: &str) -> bool {
        let is_own = self.choices.values.contains_key(&qualified(&self.subject, name));
        is_own || self.is_answered(name) && !self.is_repository()
    }

    /// The applications and topics that have an answer of their own to the question.
    pub fn subjects_of(&self, name: &str) -> Vec<&'a str> {
        let owned = self.choices.values.keys().filter_map(|it| it.rsplit_once('/'));
        owned.filter(|it| it.1 == name).map(|it| it.0).collect()
    }

    /// The name and the value of each answer after the first `len`.
    pub fn since(&self, len: usize) -> Vec<(String, String)> {
        self.answers[len..].iter().map(|it| (it.name.clone(), it.value.clone())).collect()
    }

    /// The user's answer, for a question whose fallback depends on it.
    pub fn answer(&self, name: &str) -> Option<&'a str> {
        self.choices.find(&self.subject, name).map(|choice| choice.1.as_str())
    }

    /// `parse` fails with the remedy.
    pub fn ask<T: ToString>(
        &mut self,
        (name, label): Question,
        fallback: (T, ValueSource),
        options: Vec<String>,
        parse: impl Fn(&str) -> Result<T, String>,
    ) -> Result<T, Error> {
        let stated = match &fallback {
            (value, ValueSource::File(at)) => Some((value.to_string(), at.clone())),
            _ => None,
        };
        let (value, source) = match self.choices.find(&self.subject, name) {
            Some((choice, text)) => {
                self.used.insert(choice);
                let refused = |remedy| Error {
                    at: self.choices.places.get(choice).cloned(),
                    message: format!("That is not a value for {name}. {remedy}"),
                };
                (parse(text).map_err(refused)?, ValueSource::Chosen)
            }
            None => fallback,
        };
        self.answers.push(Assumption {
            name: name.into(),
            label: label.into(),
            subject: self.subject.clone(),
            value: value.to_string(),
            options,
            source,
            tries: Vec::new(),
            at: None,
        });
        if let Some((stated, at)) = stated {
            self.compare(&[stated], &at);
        }
        Ok(value)
    }

    /// `stated` are the files' answers to the last question. If a tentative choice is none of them,
    /// a check tries them too.
    pub fn compare(&mut self, stated: &[String], at: &Place) {
        let Some(last) = self.answers.last_mut() else { return };
        let choice = self.choices.find(&self.subject, &last.name);
        if choice.is_some_and(|it| self.choices.tentative.contains(it.0))
            && !stated.contains(&last.value)
        {
            last.tries = [&last.value].into_iter().chain(stated).cloned().collect();
            (last.source, last.at) = (ValueSource::Contradicted(at.clone()), Some(at.clone()));
        }
    }

    /// Has a check try each of these answers to the last question, unless the user gave one.
    pub fn try_each(&mut self, tries: impl IntoIterator<Item = impl ToString>) {
        let is_answered = self.answers.last().is_some_and(|it| self.is_answered(&it.name));
        if let Some(last) = self.answers.last_mut().filter(|_| !is_answered) {
            last.tries = tries.into_iter().map(|it| it.to_string()).collect();
        }
    }

    /// Says which line the last question is about.
    pub fn place(&mut self, at: Option<Place>) {
        self.answers.last_mut().into_iter().for_each(|it| it.at.clone_from(&at));
    }

    /// Whether the last question has one answer.
    pub fn is_certain(&self) -> bool {
        self.answers.last().is_none_or(|it| it.tries.is_empty())
    }

    pub fn pick(
        &mut self,
        question: Question,
        fallback: (&str, ValueSource),
        options: &[&str],
    ) -> Result<String, Error> {
        let parse = |text: &str| {
            let exact = options.iter().find(|option| **option == text);
            let found =
                exact.or_else(|| options.iter().find(|option| option.eq_ignore_ascii_case(text)));
            found.map(|option| option.to_string()).ok_or_else(|| {
                format!("Use one of: {}.", options[..options.len().min(20)].join(", "))
            })
        };
        let listed = options.iter().map(|option| option.to_string()).collect();
        self.ask(question, (fallback.0.to_string(), fallback.1), listed, parse)
    }

    pub fn count(
        &mut self,
        question: Question,
        fallback: (u32, ValueSource),
        most: u32,
    ) -> Result<u32, Error> {
        self.ask(question, fallback, Vec::new(), |text| {
            let count = text.parse().ok().filter(|count| (1..=most).contains(count));
            count.ok_or_else(|| format!("Write a whole number from 1 to {most}."))
        })
    }

    /// How many answers are listed so far.
    pub fn len(&self) -> usize {
        self.answers.len()
    }

    /// Leaves the later answers out of the list.
    pub fn truncate(&mut self, len: usize) {
        self.answers.truncate(len);
    }

    /// The name and the place of each choice that no question has called for.
    pub fn unasked(&self) -> impl Iterator<Item = (&str, Place)> {
        let Choices { values, places, .. } = self.choices;
        let names = values.keys().map(String::as_str).filter(|name| !self.used.contains(name));
        names.map(|name| (name, places.get(name).cloned().unwrap_or_else(Place::of_choices)))
    }

    /// An answer that holds for every topic or application is listed once, under its plain name.
    pub fn finish(self, topics: usize, applications: usize) -> Vec<Assumption> {
        let mut by_name: BTreeMap<_, Vec<Assumption>> = BTreeMap::new();
        for answer in self.answers {
            let rank = ALL.iter().position(|question| question.0 == answer.name);
            let listed = by_name.entry((rank.unwrap_or(ALL.len()), answer.name.clone()));
            let listed = listed.or_default();
            // An application's many clients would each repeat the same answer.
            let mut own = listed.iter().rev().take_while(|it| it.subject == answer.subject);
            if !own.any(|it| (&it.value, &it.tries) == (&answer.value, &answer.tries)) {
                listed.push(answer);
            }
        }
        let list = |mut answers: Vec<Assumption>| {
            let peers = match answers[0].subject {
                Subject::Cluster => 1,
                Subject::Topic(_) => topics,
                Subject::Application(_) => applications,
            };
            let is_alike = |it: &Assumption| {
                (&it.value, &it.source) == (&answers[0].value, &answers[0].source)
                    && it.tries.is_empty()
            };
            if answers.len() >= peers && answers.iter().all(is_alike) {
                answers.truncate(1);
            } else if peers > 1 {
                answers.retain(|it| {
                    !matches!(it.source, ValueSource::File(_)) || !it.tries.is_empty()
                });
                answers.iter_mut().for_each(Assumption::qualify);
            }
            answers
        };
        by_name.into_values().flat_map(list).collect()
    }
}

impl Assumption {
    fn qualify(&mut self) {
        self.name = self.own_name();
        if let Subject::Topic(owner) | Subject::Application(owner) = &self.subject {
            self.label = format!("{} ({owner})", self.label);
        }
    }

    /// The name under which a choice reaches this assumption's subject and no other.
    pub fn own_name(&self) -> String {
        qualified(&self.subject, plain(&self.name))
    }
}

/// The answer that leaves a setting at its default.
pub const UNSET: &str = "unset";
