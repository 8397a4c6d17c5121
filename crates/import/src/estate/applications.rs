//! Builds the applications: their producers and consumers, and what their code is taken to do.

use std::collections::{BTreeMap, BTreeSet};

use highwater_scenario::catalogue::{Platform, Scope};
use highwater_scenario::{Client as Library, Framework, Scenario, Setting};

use super::application::{Application, Client};
use super::client_topics::{self, ClientPlan};
use super::code_uses::ResolvedUse;
use super::{Builder, Cluster, Topic, pieces, versions};
use crate::choices::{self, assumed};
use crate::facts::{ClientPiece, Section};
use crate::group::ApplicationFacts;
use crate::merge::Given;
use crate::scenario::Refusal;
use crate::syntax::Syntax;
use crate::{Caveat, CaveatKind, Error, Place, Subject, ValueSource, audience, names, unmodelled};

/// The name of the clients that no file gives, in an assumption such as `(assumed)/commit`.
const STAND_IN: &str = "(assumed)";

impl Builder<'_> {
    pub(super) fn application(
        &mut self,
        facts: ApplicationFacts,
        uses: &[ResolvedUse],
        cluster: &Cluster,
    ) -> Result<Application, Error> {
        let ApplicationFacts { name, programs, created_topics, .. } = facts;
        self.assumptions.subject = Subject::Application(name.clone());
        let [mut producers, mut consumers] = [Vec::new(), Vec::new()];
        let mut plans = client_topics::assign(pieces::clients(programs), uses);
        // A question about the consumer says that there is one.
        let has = |scope| plans.iter().any(|it: &ClientPlan| it.scope == scope);
        if has(Scope::Producer) && !has(Scope::Consumer) && self.asks_for_consumer() {
            let mut plan = ClientPlan::new(Scope::Consumer, Vec::new());
            plan.unknown = Some(Place::of_choices());
            plans.push(plan);
        }
        let mut answers = Vec::new();
        for scope in [Scope::Producer, Scope::Consumer] {
            let listed = self.assumptions.len();
            self.choose_topics(&mut plans, scope, uses)?;
            answers.push(self.assumptions.since(listed));
        }
        if let Some(name) = self.assumptions.answer(choices::LIBRARY.0) {
            let sections = plans.iter_mut().flat_map(|it| &mut it.sections);
            sections.for_each(|it| unmodelled::accept(it, name.parse().unwrap_or_default()));
        }
        let all: Vec<&Section> = plans.iter().flat_map(|it| &it.sections).take(1_000).collect();
        for plan @ ClientPlan { scope, sections, topics, unknown, .. } in &plans {
            let mut client =
                self.client(&sections.iter().collect::<Vec<_>>(), &all, *scope, cluster)?;
            if self.assumptions.is_repository() && plans.iter().any(|it| !it.topics.is_empty()) {
                plan.doubt_of_use().into_iter().for_each(|it| client.merged.add_caveat(it));
            }
            (client.named, client.unknown) = (topics.clone(), unknown.clone());
            client.may_use_any = unknown.is_some() && !self.assumptions.is_repository();
            client.answers.extend_from_slice(&answers[usize::from(*scope == Scope::Consumer)]);
            if *scope == Scope::Producer { &mut producers } else { &mut consumers }.push(client);
        }
        Ok(Application { name, producers, consumers, created_topics })
    }

    fn asks_for_consumer(&self) -> bool {
        let questions =
            [choices::CONSUMER_CLIENT, choices::CONSUMERS, choices::COMMIT, choices::PROCESSING];
        questions.iter().any(|question| self.assumptions.is_meant(question.0))
    }

    /// A default producer and consumer. Their assumptions are listed only where a flow has them.
    pub(super) fn stand_in(
        &mut self,
        applications: &[Application],
        topics: &[&Topic],
        cluster: &Cluster,
    ) -> Result<Application, Error> {
        self.assumptions.subject = Subject::Application(STAND_IN.into());
        let [written, read] = [Scope::Producer, Scope::Consumer].map(|scope| {
            let clients = applications.iter().flat_map(|it| it.of_scope(scope));
            let named: BTreeSet<&str> = clients.clone().flat_map(Client::topics).collect();
            let serves_any = clients.clone().any(|it| it.may_use_any);
            move |topic: &Topic| serves_any || named.contains(&*topic.name)
        });
        let unwritten: Vec<&Topic> = topics.iter().copied().filter(|it| !written(it)).collect();
        let is_unused = unwritten.iter().any(|it| !read(it));
        let mut client = |scope, is_needed: bool| {
            let listed = self.assumptions.len();
            let client = self.client(&[], &[], scope, cluster);
            if !is_needed {
                self.assumptions.truncate(listed);
            }
            client.map(|client| vec![client])
        };
        let producers = client(Scope::Producer, !unwritten.is_empty())?;
        let consumers = client(Scope::Consumer, is_unused)?;
        Ok(Application { name: STAND_IN.into(), producers, consumers, created_topics: Vec::new() })
    }

    /// `all` are the sections of the whole application.
    fn client(
        &mut self,
        sections: &[&Section],
        all: &[&Section],
        scope: Scope,
        cluster: &Cluster,
    ) -> Result<Client, Error> {
        let listed = self.assumptions.len();
        let other_library = sections.iter().find_map(|section| section.other_library);
        let library = self.library(sections, scope)?;
        let mut caveats = Vec::new();
        let version = self.version(library, scope, sections, all, &mut caveats)?;
        let is_pinned = version.is_some() && self.assumptions.is_certain();
        let release = version.unwrap_or(library.default_version(self.platform.release));
        let platform = Platform { client: library, release, ..self.platform };
        let early = versions::early_console_acks(sections, release);
        let with_early: Vec<&Section> = early.iter().chain(sections.iter().copied()).collect();
        let mut merged = self.merger.merge(&with_early, scope, platform)?;
        caveats.into_iter().for_each(|it| merged.add_caveat(it));
        if other_library.is_some() {
            // Its verdicts stay open whatever these are, so trying them would only cost time.
            let is_plain = |it: &Given| it.value.is_some() && it.rivals.is_empty();
            merged.settings.retain(|setting, it| *setting == Setting::Acks || is_plain(it));
        }
        let is_unread = merged.caveats.iter().any(|it| it.kind == CaveatKind::Producer);
        if is_unread {
            merged.settings.retain(|_, it| it.value.is_some() || !it.precedence.is_fallback());
        }
        self.settle(&mut merged, scope, platform)?;
        if sections.iter().any(|it| it.behaviour.framework == Some(Framework::SpringCloudStream)) {
            self.binders_acks(sections, &mut merged)?;
        }
        let handler = (scope == Scope::Consumer)
            .then(|| self.handler(sections, &mut merged, platform))
            .transpose()?;
        // A default of ours, or one that unread settings may change, would be no fault of the files'.
        let is_unknown =
            is_unread && (other_library.is_some() || !names::DOTTED.contains(&library));
        let (setting, value) = match scope {
            Scope::Consumer if sections.is_empty() => (Setting::AutoOffsetReset, Some("earliest")),
            _ => (Setting::Acks, is_unknown.then_some("all")),
        };
        if let Some(value) = value.filter(|_| merged.get(setting).is_none()) {
            merged.stand_in = Some((setting, value));
        }
        let mut client = Client {
            library,
            version,
            is_pinned,
            other_library,
            named: BTreeMap::new(),
            unknown: None,
            may_use_any: true,
            answers: self.assumptions.since(listed),
            sections: sections.iter().copied().cloned().collect(),
            merged,
            handler,
        };
        // What the Java client refuses, the real library may take.
        if other_library.is_some() && cluster.with_only(&client).is_err() {
            client.merged.settings.retain(|setting, _| *setting == Setting::Acks);
        }
        let alone = self.start(&mut client, cluster)?;
        if scope == Scope::Producer {
            self.review_idempotence(&client, &alone);
        }
        Ok(client)
    }

    /// A scenario with just this client. What its library refuses is reported, and left out so
    /// that the rest can be checked.
    fn start(&mut self, client: &mut Client, cluster: &Cluster) -> Result<Scenario, Error> {
        loop {
            let Refusal { error, setting } = match cluster.with_only(client) {
                Ok(alone) => return Ok(alone),
                Err(refusal) => refusal,
            };
            let merged = &mut client.merged;
            // Values that the user supposes, or that a check tries, may simply be impossible.
            let is_supposed = merged.settings.values().any(|it| it.is_chosen && it.value.is_some());
            let is_files = client.library != Library::Java && !is_supposed;
            let (Some(setting), Some(at)) = (setting.filter(|_| is_files), &error.at) else {
                return Err(error);
            };
            let is_open = |it: &Given| it.value.is_none() && !it.is_chosen || !it.rivals.is_empty();
            let is_unread = merged.caveats.iter().any(|it| it.kind == CaveatKind::Producer);
            let caveat = match merged.settings.values().any(is_open) || is_unread {
                true => Caveat::new(
                    CaveatKind::Unread,
                    at,
                    format!("Unless values that cannot be read say otherwise, {}", error.message),
                ),
                false => self.cannot_start(at, "", &error.message),
            };
            merged.add_caveat(caveat);
            let given = merged.settings.remove(&setting);
            merged.refused.extend(given.map(|it| (setting, it)));
        }
    }

    /// Properties are Java's unless their keys say otherwise. Any other file may be either's.
    fn library(&mut self, sections: &[&Section], scope: Scope) -> Result<Library, Error> {
        let (calls, own): (Vec<&Section>, Vec<_>) =
            sections.iter().partition(|it| it.piece == ClientPiece::Calls);
        let mut telling = own.into_iter().rev().chain(calls);
        let stated = telling.find_map(|it| Some((audience::client(it)?, &it.at)));
        let unclear = sections.iter().find(|it| !matches!(it.syntax, Syntax::Properties { .. }));
        let fallback = match (stated, unclear) {
            (Some((library, at)), _) => {
                (library.name(), ValueSource::Derived(format!("judging by {at}")))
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
        let is_shared = self.assumptions.subject.name() != STAND_IN
            && !self.assumptions.is_answered(question.0);
        let question = if is_shared && self.assumptions.is_answered(choices::LIBRARY.0) {
            choices::LIBRARY
        } else {
            question
        };
        let options: Vec<&str> = Library::ALL.iter().map(|library| library.name()).collect();
        let library = self.assumptions.pick(question, fallback, &options)?;
        if stated.is_none() && unclear.is_some() {
            let others = names::DOTTED.iter().map(|it| it.name()).filter(|other| *other != library);
            self.assumptions.try_each([library.as_str()].into_iter().chain(others));
        }
        Ok(library.parse().unwrap_or_default())
    }
}
