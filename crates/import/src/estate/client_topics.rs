//! Which topics each of an application's clients uses, by its files, its code and the user's choices.

use std::collections::BTreeMap;
use std::path::Path;

use highwater_scenario::Framework;

use super::Builder;
use super::code_uses::{ResolvedUse, runs_code};
use super::pieces::{NO_SETTINGS, Parts};
use super::topic::UNKNOWN_TOPIC;
use crate::choices::{self, Question};
use crate::facts::uses::Via;
use crate::facts::{Audience, ConsumerBehaviour, Precedence, Section, is_topic_name};
use crate::names::Scope;
use crate::streams::STREAMS;
use crate::syntax::Syntax;
use crate::{Caveat, CaveatKind, Error, Place, ValueSource, group, guess};

/// A client, before its settings are merged.
pub struct ClientPlan {
    pub scope: Scope,
    pub sections: Vec<Section>,
    /// Each with the first place that names it.
    pub topics: BTreeMap<String, Place>,
    /// Where it uses a topic that cannot be told.
    pub unknown: Option<Place>,
    /// Those of another file's code that makes it, which lie below its own.
    helpers: Vec<Section>,
}

/// The question that gives the topics of this kind of client.
pub fn question(scope: Scope) -> Question<'static> {
    if scope == Scope::Producer { choices::WRITES } else { choices::READS }
}

impl ClientPlan {
    pub fn new(scope: Scope, sections: Vec<Section>) -> Self {
        let named = sections
            .iter()
            .flat_map(|it| it.topics.iter().map(|name| (name.clone(), it.at.clone())));
        Self { scope, topics: named.collect(), sections, unknown: None, helpers: Vec::new() }
    }

    fn framework(&self) -> Option<Framework> {
        self.sections.iter().rev().find_map(|it| it.behaviour.framework)
    }

    /// A binding or a channel has its topic from its own properties.
    fn may_serve(&self, usage: &ResolvedUse) -> bool {
        let has = |test: fn(&Section) -> bool| self.sections.iter().any(test);
        let is_streams = has(|it| it.tool == Some(STREAMS));
        let is_binders = self.framework() == Some(Framework::SpringCloudStream);
        let is_channel = self
            .sections
            .iter()
            .any(|it| it.behaviour.framework == Some(Framework::Quarkus) && it.member.is_some());
        let kind = |it: &Section| guess::language(it.program.file_name());
        let language = guess::language(usage.of.program.file_name());
        self.scope == usage.of.scope
            && self.sections.iter().all(runs_code)
            && self.sections.iter().all(|it| kind(it).is_none() || kind(it) == language)
            && match usage.of.via {
                Via::Streams => is_streams,
                Via::Bridge => is_binders,
                Via::Nest => has(|it| it.other_library == Some("nestjs")),
                Via::Unread => true,
                Via::Client | Via::Spring => !is_streams && !is_binders && !is_channel,
            }
    }

    fn is_helpers(&self) -> bool {
        let mut caveats = self.sections.iter().flat_map(|it| &it.caveats);
        caveats.any(|it| it.has_outside_settings)
    }

    /// Whether source code gives it some of Kafka's own settings, and not the brokers' address.
    fn is_fragment(&self) -> bool {
        let is_partial = |it: &Section| {
            guess::language(it.program.file_name()).is_some()
                && !matches!(it.syntax, Syntax::Library(_))
                && it.get("bootstrap.servers").is_none()
        };
        !self.is_helpers() && self.sections.iter().all(is_partial)
    }

    /// Shared code has clients for all its users. One that has no topic here may be another's.
    pub fn doubt_of_use(&self) -> Option<Caveat> {
        let is_shared = |it: &Section| {
            guess::language(it.program.file_name()).is_some()
                && !Path::new(&it.program.path).starts_with(group::root(&it.program))
        };
        let first = self
            .sections
            .first()
            .filter(|_| self.topics.is_empty() && self.sections.iter().all(is_shared))?;
        let (question, kind) = (question(self.scope).0, self.scope.name());
        let message = format!(
            "This {kind} is in shared code, and nothing shows that this application uses it. Name its topics with the assumption `{question}`, or leave that empty if it has none."
        );
        Some(Caveat::new(CaveatKind::Unknown, &first.at, message).settled_by(question, ""))
    }

    fn is_in(&self, usage: &ResolvedUse) -> bool {
        self.sections.iter().any(|it| it.program.path == usage.of.program.path)
    }

    fn is_made_for(&self, usage: &ResolvedUse) -> bool {
        let is_there = |it: &Section| {
            it.member.is_some()
                && it.at.file == usage.of.at.file
                && usage.of.made.as_ref().is_some_and(|lines| lines.contains(&it.at.line))
        };
        self.sections.iter().any(is_there)
    }

    fn is_binding(&self, name: &str) -> bool {
        self.sections.iter().any(|it| it.member.as_deref() == Some(name))
    }
}

/// Gives each use to the client that it is on, or to all that it may be on.
pub fn assign(clients: Vec<Parts>, uses: &[ResolvedUse]) -> Vec<ClientPlan> {
    let mut plans: Vec<ClientPlan> =
        clients.into_iter().map(|it| ClientPlan::new(it.scope, it.sections)).collect();
    let bases = complete_fragments(&mut plans, uses);
    for usage in uses {
        if !plans.iter().any(|it| it.may_serve(usage)) {
            plans.extend(unseen_client(&plans, usage));
        }
        let mut own: Vec<&mut ClientPlan> =
            plans.iter_mut().filter(|it| it.may_serve(usage)).collect();
        for test in [ClientPlan::is_in, ClientPlan::is_made_for] {
            if own.iter().any(|it| test(it, usage)) {
                own.retain(|it| test(it, usage));
            }
        }
        for topic in &usage.topics {
            let is_bridged = usage.of.via == Via::Bridge;
            if is_bridged
                && topic.as_ref().is_some_and(|name| own.iter().any(|it| it.is_binding(name)))
            {
                continue;
            }
            for plan in &mut own {
                let is_binding = is_bridged && plan.sections.iter().any(|it| it.member.is_some());
                let at = usage.of.at.clone();
                match topic.as_ref().filter(|_| !is_binding) {
                    Some(name) => plan.topics.entry(name.clone()).or_insert(at),
                    None => plan.unknown.get_or_insert(at),
                };
            }
        }
    }
    for index in bases.into_iter().rev() {
        if plans[index].topics.is_empty() && plans[index].unknown.is_none() {
            plans.remove(index);
        }
    }
    for plan in plans.iter_mut().filter(|it| it.topics.is_empty()) {
        let at = plan
            .sections
            .iter()
            .find(|it| it.precedence != Precedence::Preset)
            .or(plan.sections.first());
        plan.unknown = plan.unknown.take().or(at.map(|it| it.at.clone()));
    }
    for plan in &mut plans {
        plan.sections.splice(..0, std::mem::take(&mut plan.helpers));
    }
    plans
}

/// A file that uses a client and has only a few of its settings may hand them to a helper that
/// makes it. So it gets the settings, and the doubts, of the code that takes some from elsewhere.
/// Returns the places of those helpers' own plans, in order.
fn complete_fragments(plans: &mut [ClientPlan], uses: &[ResolvedUse]) -> Vec<usize> {
    let mut bases = Vec::new();
    for index in 0..plans.len() {
        let plan = &plans[index];
        let Some(usage) =
            uses.iter().find(|it| plan.is_fragment() && plan.may_serve(it) && plan.is_in(it))
        else {
            continue;
        };
        let own: Vec<usize> = (0..plans.len())
            .filter(|it| plans[*it].is_helpers() && plans[*it].may_serve(usage))
            .collect();
        let sections: Vec<Section> =
            own.iter().flat_map(|it| plans[*it].sections.clone()).collect();
        // One helper may make both kinds of client, and show settings for only the other.
        let doubts = plans.iter().flat_map(|it| &it.sections).flat_map(|it| &it.caveats);
        let doubt = doubts.filter(|_| own.is_empty()).find(|it| it.has_outside_settings).cloned();
        plans[index].sections.iter_mut().take(1).for_each(|it| it.caveats.extend(doubt.clone()));
        plans[index].helpers = sections;
        bases.extend(own);
    }
    bases.sort_unstable();
    bases.dedup();
    bases
}

/// The client that a use shows, where no settings do.
fn unseen_client(plans: &[ClientPlan], usage: &ResolvedUse) -> Option<ClientPlan> {
    let (scope, at) = (usage.of.scope, &usage.of.at);
    let section =
        Section::new(Audience::of(scope), Precedence::Guessed, Syntax::JavaCalls, Vec::new());
    let client = guess::language(usage.of.program.file_name());
    let mut section =
        Section { at: at.clone(), program: usage.of.program.clone(), client, ..section };
    let mut sections = Vec::new();
    match usage.of.via {
        Via::Nest | Via::Unread => return None,
        Via::Streams => {
            // It writes its results with the producer that Streams makes from the same settings.
            let reader = plans.iter().find(|it| it.framework() == Some(Framework::Streams))?;
            sections = ConsumerBehaviour::of(&reader.sections.iter().collect::<Vec<_>>()).output;
            section.caveats.extend(reader.sections.iter().flat_map(|it| it.caveats.clone()));
            sections.iter_mut().for_each(|it| it.program = section.program.clone());
            section.tool = Some(STREAMS);
        }
        via => {
            section.behaviour.framework =
                (via == Via::Bridge).then_some(Framework::SpringCloudStream);
            section.caveats.push(Caveat::new(CaveatKind::of(scope), at, NO_SETTINGS));
        }
    }
    sections.push(section);
    Some(ClientPlan::new(scope, sections))
}

impl Builder<'_> {
    /// Adds the topics that the user gives, which end any doubt about the rest. Without an answer,
    /// lists the topics that are only assumed.
    pub(super) fn choose_topics(
        &mut self,
        plans: &mut Vec<ClientPlan>,
        scope: Scope,
        uses: &[ResolvedUse],
    ) -> Result<(), Error> {
        let question = question(scope);
        let own = || plans.iter().filter(|it| it.scope == scope);
        let unknown =
            own().find_map(|it| it.unknown.as_ref()).filter(|_| self.assumptions.is_repository());
        let assumed: Vec<&ResolvedUse> =
            uses.iter().filter(|it| it.of.scope == scope && it.why.is_some()).collect();
        let mut names: Vec<&str> =
            assumed.iter().flat_map(|it| &it.topics).flatten().map(String::as_str).collect();
        names.extend(unknown.map(|_| UNKNOWN_TOPIC));
        names.sort_unstable();
        names.dedup();
        let fallbacks =
            assumed.first().and_then(|it| Some(format!("{} for {}", it.why.as_ref()?, it.of.at)));
        let open = unknown
            .map(|at| format!("the topic at {at} cannot be told, so a sound one stands in for it"));
        let why: Vec<String> = fallbacks.into_iter().chain(open).collect();
        let is_chosen = self.assumptions.is_answered(question.0);
        if !is_chosen && why.is_empty()
            || own().next().is_none() && !self.assumptions.is_meant(question.0)
        {
            return Ok(());
        }
        let parse = |text: &str| {
            let names: Vec<&str> =
                text.split(',').map(str::trim).filter(|it| !it.is_empty()).collect();
            match names.iter().all(|it| is_topic_name(it)) {
                true => Ok(names.join(",")),
                false => Err("Write topics' names with commas between them. A name has letters, digits, dots, hyphens and underscores.".into()),
            }
        };
        let fallback = (names.join(","), ValueSource::Assumed(why.join("; ")));
        let answer = self.assumptions.ask(question, fallback, Vec::new(), parse)?;
        if !is_chosen {
            return Ok(());
        }
        if own().next().is_none() {
            plans.push(ClientPlan::new(scope, Vec::new()));
        }
        let has_open = plans.iter().any(|it| it.scope == scope && it.unknown.is_some());
        for plan in plans.iter_mut().filter(|it| it.scope == scope) {
            if plan.unknown.take().is_some() || !has_open {
                for name in answer.split(',').filter(|it| !it.is_empty()) {
                    plan.topics.entry(name.into()).or_insert_with(Place::of_choices);
                }
            }
        }
        plans.retain(|it| it.scope != scope || !it.topics.is_empty());
        Ok(())
    }
}
