//! The applications: their producers and consumers, and what their code is taken to do.

use std::collections::{BTreeMap, BTreeSet};

use highwater_scenario::catalogue::{Platform, Scope};
use highwater_scenario::{Client as Library, Commit, Setting, Span};

use super::{Builder, Cluster, Topic};
use crate::choices::{self, assumed};
use crate::facts::{Entry, Listener, Section, Standing};
use crate::group::ApplicationFacts;
use crate::merge::{Given, Merged};
use crate::syntax::Syntax;
use crate::{Caveat, CaveatKind, Error, Source, Subject, names, placeholder, roles};

const AUTO: &str = "auto";
/// The name of the clients that no file gives, in an assumption such as `(assumed)/commit`.
const STAND_IN: &str = "(assumed)";

pub struct Application {
    pub name: String,
    pub producers: Vec<Client>,
    pub consumers: Vec<Client>,
    pub created_topics: Vec<Section>,
}

impl Application {
    pub fn clients(&self) -> impl Iterator<Item = &Client> {
        self.producers.iter().chain(&self.consumers)
    }

    pub fn of_scope(&self, scope: Scope) -> &[Client] {
        if scope == Scope::Producer { &self.producers } else { &self.consumers }
    }
}

pub struct Client {
    /// The one that is simulated.
    pub library: Library,
    /// The real one, if that is another.
    pub other_library: Option<&'static str>,
    /// Empty if the files don't say.
    pub topics: Vec<String>,
    pub sections: Vec<Section>,
    pub merged: Merged,
    /// Set for a consumer.
    pub handler: Option<Handler>,
}

impl Client {
    pub fn may_use(&self, topic: &Topic) -> bool {
        self.topics.is_empty() || self.topics.contains(&topic.name)
    }
}

/// What a consumer's application does with its records.
pub struct Handler {
    pub members: u32,
    pub processing: Span,
    /// Unset: it leaves commits to `enable.auto.commit`.
    pub commit: Option<Commit>,
    pub is_springs: bool,
}

/// Each program with each kind of client that it has.
fn real_clients(programs: &[Vec<Section>]) -> Vec<(&[Section], Scope)> {
    let library = |sections: &[Section]| sections.iter().find_map(|it| it.other_library);
    let mut clients = Vec::new();
    for sections in programs {
        let shows = |scope| sections.iter().any(|section| roles::shows(section, scope));
        let (writes, reads) = (shows(Scope::Producer), shows(Scope::Consumer));
        // Settings that suit either kind of client may be for both.
        let kinds = [(Scope::Producer, writes || !reads), (Scope::Consumer, reads || !writes)];
        clients.extend(
            kinds.into_iter().filter(|it| it.1).map(|it| (&sections[..], it.0, writes || reads)),
        );
    }
    // Code that only uses a client, or a list of dependencies, adds none to those of other files.
    let only_mentions = |sections: &[Section]| {
        sections.iter().all(|it| it.standing == Standing::Guessed && it.entries.is_empty())
    };
    let set_up: BTreeSet<_> = clients
        .iter()
        .filter(|it| !only_mentions(it.0))
        .map(|it| (library(it.0), it.1.name()))
        .collect();
    let shown: BTreeSet<_> =
        clients.iter().filter(|it| it.2).filter_map(|it| library(it.0)).collect();
    clients.retain(|&(sections, scope, is_shown)| {
        let library = library(sections);
        let is_known = set_up.contains(&(library, scope.name()))
            || !is_shown && library.is_some_and(|it| shown.contains(it));
        !only_mentions(sections)
            || !is_known
            || sections.iter().any(|it| it.caveats.iter().any(|it| it.kind == CaveatKind::Unknown))
    });
    clients.into_iter().map(|it| (it.0, it.1)).collect()
}

impl Builder<'_> {
    pub(super) fn application(
        &mut self,
        facts: ApplicationFacts,
        cluster: &Cluster,
    ) -> Result<Application, Error> {
        let ApplicationFacts { name, programs, created_topics, .. } = facts;
        self.interview.subject = Subject::Application(name.clone());
        let [mut producers, mut consumers] = [Vec::new(), Vec::new()];
        for (sections, scope) in real_clients(&programs) {
            let clients = if scope == Scope::Producer { &mut producers } else { &mut consumers };
            let mut members: BTreeMap<Option<&String>, Vec<&Section>> = BTreeMap::new();
            for section in sections.iter().filter(|it| roles::scopes(it).contains(&scope)) {
                members.entry(section.member.as_ref()).or_default().push(section);
            }
            let shared = members.remove(&None).unwrap_or_default();
            if members.is_empty() && !shared.is_empty() {
                clients.push(self.client(&shared, scope, cluster)?);
            }
            for own in members.values() {
                clients.push(self.client(&[&shared[..], own].concat(), scope, cluster)?);
            }
        }
        // A question about the consumer says that there is one.
        if consumers.is_empty() && !producers.is_empty() && self.asks_for_consumer() {
            consumers.push(self.client(&[], Scope::Consumer, cluster)?);
        }
        Ok(Application { name, producers, consumers, created_topics })
    }

    fn asks_for_consumer(&self) -> bool {
        let questions =
            [choices::CONSUMER_CLIENT, choices::CONSUMERS, choices::COMMIT, choices::PROCESSING];
        questions.iter().any(|question| self.interview.is_answered(question.0))
    }

    /// A default producer and consumer. Their assumptions are listed only where a flow has them.
    pub(super) fn stand_in(
        &mut self,
        applications: &[Application],
        topics: &[Topic],
        cluster: &Cluster,
    ) -> Result<Application, Error> {
        self.interview.subject = Subject::Application(STAND_IN.into());
        let lacks = |topic: &Topic, clients: fn(&Application) -> &[Client]| {
            !applications.iter().flat_map(clients).any(|client| client.may_use(topic))
        };
        let unwritten: Vec<&Topic> =
            topics.iter().filter(|it| lacks(it, |it| &it.producers)).collect();
        let is_unused = unwritten.iter().any(|topic| lacks(topic, |it| &it.consumers));
        let mut client = |scope, is_needed: bool| {
            let listed = self.interview.len();
            let client = self.client(&[], scope, cluster);
            if !is_needed {
                self.interview.truncate(listed);
            }
            client.map(|client| vec![client])
        };
        let producers = client(Scope::Producer, !unwritten.is_empty())?;
        let consumers = client(Scope::Consumer, is_unused)?;
        Ok(Application { name: STAND_IN.into(), producers, consumers, created_topics: Vec::new() })
    }

    fn client(
        &mut self,
        sections: &[&Section],
        scope: Scope,
        cluster: &Cluster,
    ) -> Result<Client, Error> {
        let other_library = sections.iter().find_map(|section| section.other_library);
        let library = self.library(sections, scope)?;
        let platform = Platform { client: library, ..self.platform };
        let mut merged = self.merger.merge(sections, scope, platform)?;
        if other_library.is_some() {
            // Its verdicts stay open whatever these are, so trying them would only cost time.
            let is_plain = |it: &Given| it.value.is_some() && it.rivals.is_empty();
            merged.settings.retain(|setting, it| *setting == Setting::Acks || is_plain(it));
        }
        self.settle(&mut merged, scope, platform)?;
        let handler =
            (scope == Scope::Consumer).then(|| self.handler(sections, &mut merged)).transpose()?;
        // A default of ours would be no fault of the files'.
        let (setting, value) = match scope {
            Scope::Consumer if sections.is_empty() => (Setting::AutoOffsetReset, Some("earliest")),
            _ => (Setting::Acks, other_library.filter(|_| scope == Scope::Producer).map(|_| "all")),
        };
        if let Some(value) = value.filter(|_| merged.get(setting).is_none()) {
            merged.stand_in = Some((setting, value));
        }
        let topics: BTreeSet<&String> =
            sections.iter().flat_map(|section| &section.topics).collect();
        let mut client = Client {
            library,
            other_library,
            topics: topics.into_iter().cloned().collect(),
            sections: sections.iter().copied().cloned().collect(),
            merged,
            handler,
        };
        // What the Java client refuses, the real library may take.
        if other_library.is_some() && cluster.with_only(&client).is_err() {
            client.merged.settings.retain(|setting, _| *setting == Setting::Acks);
        }
        let alone = cluster.with_only(&client)?;
        if scope == Scope::Producer {
            self.review_idempotence(&client, &alone);
        }
        Ok(client)
    }

    /// Properties are Java's unless their keys say otherwise. Any other file may be either's.
    fn library(&mut self, sections: &[&Section], scope: Scope) -> Result<Library, Error> {
        let stated = sections.iter().rev().find_map(|it| Some((roles::client(it)?, &it.at)));
        let unclear = sections.iter().find(|it| !matches!(it.syntax, Syntax::Properties { .. }));
        let fallback = match (stated, unclear) {
            (Some((library, at)), _) => {
                (library.name(), Source::Derived(format!("judging by {at}")))
            }
            (None, Some(section)) => {
                let likelier = if section.syntax == Syntax::Json {
                    Library::Librdkafka
                } else {
                    Library::Java
                };
                assumed(likelier.name(), &format!("the keys at {} suit either library", section.at))
            }
            (None, None) if sections.is_empty() => {
                assumed(Library::Java.name(), &format!("no file gives a {}", scope.name()))
            }
            (None, None) => assumed(Library::Java.name(), "the files don't say"),
        };
        let question = if scope == Scope::Producer {
            choices::PRODUCER_CLIENT
        } else {
            choices::CONSUMER_CLIENT
        };
        let options: Vec<&str> = Library::ALL.iter().map(|library| library.name()).collect();
        let library = self.interview.pick(question, fallback, &options)?;
        if stated.is_none() && unclear.is_some() {
            let others = options.iter().copied().filter(|other| *other != library);
            self.interview.try_each([library.as_str()].into_iter().chain(others));
        }
        Ok(library.parse().unwrap_or_default())
    }

    fn handler(&mut self, sections: &[&Section], merged: &mut Merged) -> Result<Handler, Error> {
        let listeners = sections.iter().filter_map(|section| section.listener.clone());
        let listener = listeners.reduce(|earlier, later| Listener {
            ack_mode: later.ack_mode.or(earlier.ack_mode),
            concurrency: later.concurrency.or(earlier.concurrency),
        });
        let concurrency = listener.as_ref().and_then(|listener| listener.concurrency.as_ref());
        let stated =
            concurrency.and_then(|it| Some((it.value.trim().parse::<u32>().ok()?.max(1), &it.at)));
        let fallback = match (stated, concurrency) {
            (Some((count, at)), _) => (count, Source::File(at.clone())),
            (None, Some(entry)) => {
                assumed(1, &format!("the value at {} cannot be read from these files", entry.at))
            }
            (None, None) => assumed(1, "the files don't say"),
        };
        let members = self.interview.count(choices::CONSUMERS, fallback, 10_000)?;
        if stated.is_none() && concurrency.is_some() {
            self.interview.try_each([1, 2]);
        }
        let parse = |text: &str| text.parse::<Span>().map_err(|error| error.remedy);
        let fallback = assumed(Span::millis(20), "a handler that keeps up");
        let processing = self.interview.ask(choices::PROCESSING, fallback, Vec::new(), parse)?;
        let commit = self.commit(listener.as_ref(), merged)?;
        if self.interview.is_answered(choices::COMMIT.0) {
            merged.choose(Setting::EnableAutoCommit, None);
        } else {
            for caveat in sections.iter().filter_map(|it| it.commit_caveat.clone()) {
                self.merger.warnings.add(&caveat.at, "", &caveat.message);
                merged.add_caveat(caveat);
            }
        }
        Ok(Handler { members, processing, commit, is_springs: listener.is_some() })
    }

    fn commit(
        &mut self,
        listener: Option<&Listener>,
        merged: &mut Merged,
    ) -> Result<Option<Commit>, Error> {
        let auto = merged.get(Setting::EnableAutoCommit).filter(|it| it.value.is_some()).cloned();
        let ack_mode = listener.map(|listener| listener.ack_mode.as_ref());
        let fallback = match (auto, ack_mode) {
            (Some(auto), mode) if auto.is("true") => {
                if let Some(Entry { value, at, spelt, .. }) = mode.flatten() {
                    let remedy = format!(
                        "while auto-commit is on ({}). Turn that off, or remove this.",
                        auto.at
                    );
                    if names::letters(value).starts_with("manual") {
                        let message = format!("Spring refuses a manual ack mode {remedy}");
                        merged.add_caveat(self.cannot_start(at, spelt, &message));
                    } else {
                        self.merger.warnings.add(
                            at,
                            spelt,
                            format!("Spring ignores the ack mode {remedy}"),
                        );
                    }
                }
                (AUTO, Source::File(auto.at))
            }
            (_, Some(Some(mode))) => self.spring_commit(mode, merged),
            (_, Some(None)) => assumed(
                Commit::Sync.name(),
                "Spring's default ack mode, BATCH, commits after each poll's records",
            ),
            (Some(_), None) => assumed(
                Commit::Sync.name(),
                "auto-commit is off, so the application commits after each poll's records",
            ),
            (None, None) => assumed(AUTO, "enable.auto.commit is on by default"),
        };
        // A transaction needs an output topic, which no configuration file names.
        let ways = Commit::ALL.iter().filter(|commit| **commit != Commit::Transaction);
        let options: Vec<&str> =
            [AUTO].into_iter().chain(ways.map(|commit| commit.name())).collect();
        let commit = self.interview.pick(choices::COMMIT, fallback, &options)?;
        if ack_mode.flatten().is_some_and(|mode| placeholder::is_open(&mode.value))
            && commit != AUTO
        {
            self.interview.try_each([Commit::Sync.name(), Commit::Each.name()]);
        }
        Ok(commit.parse().ok())
    }

    fn spring_commit(&mut self, mode: &Entry, merged: &mut Merged) -> (&'static str, Source) {
        let (sync, each, at) = (Commit::Sync.name(), Commit::Each.name(), &mode.at);
        let manual = format!("the listener acknowledges each record after processing it ({at})");
        match names::letters(&mode.value).as_str() {
            "batch" => (sync, Source::File(at.clone())),
            "record" => (each, Source::File(at.clone())),
            "manual" => assumed(sync, &manual),
            "manualimmediate" => assumed(each, &manual),
            "time" | "count" | "counttime" => {
                if !self.interview.is_answered(choices::COMMIT.0) {
                    let message = "This ack mode lets several polls pass between commits, which is not modelled. Use BATCH or RECORD, or assume commit=sync to check it as BATCH.";
                    merged.add_caveat(Caveat::new(CaveatKind::Consumer, at, message));
                }
                assumed(sync, &format!("the nearest to the ack mode at {at}"))
            }
            _ if placeholder::is_open(&mode.value) => {
                self.merger.warnings.add(at, &mode.spelt, placeholder::UNRESOLVED);
                assumed(sync, &format!("the value at {at} cannot be read from these files"))
            }
            _ => {
                let message = "Spring refuses this value. Use one of: record, batch, time, count, count_time, manual, manual_immediate.";
                merged.add_caveat(self.cannot_start(at, &mode.spelt, message));
                assumed(sync, &format!("Spring's default, as it refuses the value at {at}"))
            }
        }
    }
}
