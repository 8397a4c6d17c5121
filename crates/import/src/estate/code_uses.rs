//! Gives each use of a topic in source code to its application, whose files then fill in the name.

use std::collections::{BTreeMap, BTreeSet};

use highwater_scenario::Client;

use crate::facts::layers::{self, Values};
use crate::facts::uses::{Configuration, Name, NameContext, Use, Via};
use crate::facts::{Audience, Entry, Facts, Precedence, Program, Section, unnamed_topic};
use crate::group::{self, ApplicationFacts, Groups};
use crate::names::Scope;
use crate::placeholder::is_open;
use crate::streams::STREAMS;
use crate::syntax::Syntax;
use crate::warnings::Warnings;
use crate::{Warning, guess};

const NO_CLIENT: &str = "This uses a topic, but no application's client was found for it, so it is not checked. Add the file that makes its client.";

/// A variable with more lines than these is taken as unreadable.
const MAX_DEFINITIONS: usize = 2_000;

/// A use, with its names filled in.
pub struct ResolvedUse<'a> {
    pub of: &'a Use,
    /// `None` stands for one that cannot be told.
    pub topics: Vec<Option<String>>,
    /// Why they are only assumed, if they are.
    pub why: Option<String>,
}

/// The lines that set each variable, with the container, image or `.env` file of each.
type Variables<'a> = BTreeMap<&'a str, Vec<(&'a Entry, &'a Program)>>;

struct ApplicationContext<'a> {
    of: &'a Use,
    values: Option<&'a Values>,
    variables: &'a Variables<'a>,
    /// The containers that are known to run some application.
    claimed: &'a BTreeSet<&'a Program>,
    why: Option<String>,
}

impl NameContext for ApplicationContext<'_> {
    fn suppose(&mut self, why: String) {
        self.why.get_or_insert(why);
    }

    fn is_in(&self, project: &str) -> bool {
        !self.of.shows_client() || group::root(&self.of.program) == project
    }

    fn property(&mut self, text: &str) -> Option<String> {
        // Without the application's files, a placeholder's default may well be overridden.
        let Some(values) = self.values else { return (!is_open(text)).then(|| text.into()) };
        layers::resolve(text, values)
    }

    fn variable(&mut self, name: &str, fallback: &Name) -> Vec<Option<String>> {
        let all = self.variables.get(name).map_or(&[][..], Vec::as_slice);
        if all.len() > MAX_DEFINITIONS {
            return vec![None];
        }
        let (mut own, others): (Vec<_>, Vec<_>) =
            all.iter().partition(|it| group::runs(it.1, &self.of.program));
        // A container beats its image.
        let has_container = own.iter().any(|it: &(&Entry, &Program)| it.1.owner().is_some());
        own.retain(|it| it.1.owner().is_some() || !has_container);
        let mut values: Vec<_> = own.iter().map(|it| Some(it.0.value.clone())).collect();
        if values.is_empty() {
            values = fallback.texts(self);
            if values.iter().any(Option::is_some) {
                self.suppose(format!("no file sets {name}, so its fallback holds"));
            }
        }
        let may_be_own =
            |it: &(&Entry, &Program)| it.1.owner().is_some() && !self.claimed.contains(it.1);
        values.extend((!has_container && others.iter().any(may_be_own)).then_some(None));
        values
    }
}

/// The uses of each application, in their order. Topics that code creates get their names too.
pub(super) fn distribute<'a>(files: &'a [Facts], groups: &mut Groups) -> Vec<Vec<ResolvedUse<'a>>> {
    let mut all: Vec<Vec<ResolvedUse>> = groups.applications.iter().map(|_| Vec::new()).collect();
    let uses: Vec<&Use> = files.iter().flat_map(|it| &it.uses).collect();
    let processes =
        files.iter().flat_map(|it| &it.layers).filter(|it| !it.is_file() && !uses.is_empty());
    let mut variables = Variables::new();
    for layer in processes.clone() {
        for entry in &layer.entries {
            variables.entry(&entry.spelt).or_default().push((entry, &layer.program));
        }
    }
    let homes = ApplicationIndex::of(&groups.applications);
    let claimed = processes.map(|it| &it.program).filter(|it| homes.is_claimed(it)).collect();
    let configurations = std::mem::take(&mut groups.configurations);
    let by_root: BTreeMap<&str, &Configuration> =
        configurations.iter().map(|it| (group::root(&it.program), it)).collect();
    let by_name: BTreeMap<&str, &Configuration> =
        configurations.iter().map(|it| (&*it.application, it)).collect();
    for of in uses {
        let fill_in = |configuration: Option<&Configuration>| {
            let configuration = configuration.or(by_root.get(group::root(&of.program)).copied());
            let values = configuration.map(|it| &it.values);
            let mut around = ApplicationContext {
                of,
                values,
                variables: &variables,
                claimed: &claimed,
                why: None,
            };
            ResolvedUse { of, topics: of.name.topics(&mut around), why: around.why }
        };
        if of.scope == Scope::Topic {
            declare(&fill_in(None), &mut groups.topics);
            continue;
        }
        let owners = homes.owners(of);
        if owners.is_empty() && of.shows_client() {
            groups.warnings.add(&of.at, "", NO_CLIENT);
            let (at, message) = (of.at.clone(), NO_CLIENT.into());
            groups.clientless_uses.push(Warning { at, key: String::new(), message });
        }
        for index in owners {
            all[index].push(fill_in(by_name.get(&*groups.applications[index].name).copied()));
        }
    }
    for (application, uses) in groups.applications.iter_mut().zip(&all) {
        drop_unread_variables(application, &mut groups.warnings);
        if let Some(configuration) = by_name.get(&*application.name) {
            add_springs_clients(application, configuration, uses);
        }
    }
    all
}

/// Which applications have a section in each file and in each project.
#[derive(Default)]
struct ApplicationIndex {
    by_path: BTreeMap<(String, String), BTreeSet<usize>>,
    by_root: BTreeMap<String, BTreeSet<usize>>,
    /// The folders' names, as bare letters.
    folders: BTreeSet<String>,
    streams: BTreeSet<usize>,
}

impl ApplicationIndex {
    fn of(applications: &[ApplicationFacts]) -> Self {
        let mut homes = Self::default();
        for (index, application) in applications.iter().enumerate() {
            for section in application.programs.iter().flatten() {
                let program = &section.program;
                homes.streams.extend((section.tool == Some(STREAMS)).then_some(index));
                let is_project =
                    program.owner().is_none_or(str::is_empty) || program.project.is_some();
                if is_project && runs_code(section) {
                    let root = group::root(program);
                    homes
                        .by_path
                        .entry((root.into(), program.path.clone()))
                        .or_default()
                        .insert(index);
                    homes.by_root.entry(root.into()).or_default().insert(index);
                    homes
                        .folders
                        .insert(crate::names::letters(root.rsplit('/').next().unwrap_or_default()));
                }
            }
        }
        homes
    }

    fn is_claimed(&self, process: &Program) -> bool {
        process.project.is_some()
            || process.owner().is_some_and(|it| self.folders.contains(&crate::names::letters(it)))
    }

    /// Those in its own file, else in its project, else in the nearest project around that.
    fn owners(&self, of: &Use) -> Vec<usize> {
        let above =
            |it: &&str| (!it.is_empty()).then(|| it.rsplit_once('/').map_or(0, |it| it.0.len()));
        let roots = std::iter::successors(Some(group::root(&of.program)), |it| {
            above(it).map(|end| &it[..end])
        });
        // A survey has found the project, so one around it is another program.
        let roots = roots.take(if of.program.project.is_some() { 1 } else { usize::MAX });
        let near = self
            .by_path
            .get(&(group::root(&of.program).into(), of.program.path.clone()))
            .into_iter()
            .chain(roots.filter_map(|it| self.by_root.get(it)));
        let fits = |it: &&usize| self.streams.contains(it) == (of.via == Via::Streams);
        let mut fitting =
            near.clone().map(|it| it.iter().filter(fits).copied().collect::<Vec<_>>());
        let any = || {
            near.clone()
                .next()
                .filter(|_| of.via != Via::Streams)
                .map(|it| it.iter().copied().collect())
        };
        fitting.find(|it| !it.is_empty()).or_else(any).unwrap_or_default()
    }
}

/// The reader of settings has declared the topic under a stand-in's name, if its own is no literal.
fn declare(usage: &ResolvedUse, topics: &mut BTreeMap<String, Vec<Section>>) {
    let (at, names) = (&usage.of.at, usage.topics.iter().flatten());
    let stand_in = unnamed_topic(at);
    let unnamed = topics.get(&stand_in).into_iter().flatten();
    let mut own: Vec<Section> = unnamed.filter(|it| it.at == *at).cloned().collect();
    if usage.topics.iter().all(Option::is_some)
        && let Some(sections) = topics.get_mut(&stand_in)
    {
        sections.retain(|it| it.at != *at);
        if sections.is_empty() {
            topics.remove(&stand_in);
        }
    }
    if own.is_empty() {
        let bare =
            Section::new(Audience::Unknown, Precedence::Guessed, Syntax::JavaCalls, Vec::new());
        own.push(Section { at: at.clone(), program: usage.of.program.clone(), ..bare });
    }
    for name in names.filter(|it| !it.starts_with("__")) {
        let sections = topics.entry(name.clone()).or_default();
        if sections.iter().all(|it| it.at != *at) {
            sections.extend(
                own.iter()
                    .map(|it| Section { audience: Audience::Topic(name.clone()), ..it.clone() }),
            );
        }
    }
}

/// Variables such as `KAFKA_ACKS` stand for a client where its code is not given. Where it is, those
/// that it reads have been taken already. A framework of the JVM may bind any other.
fn drop_unread_variables(application: &mut ApplicationFacts, warnings: &mut Warnings) {
    let makes_client = |it: &Section| {
        guess::language(it.program.file_name()) == Some(Client::Librdkafka)
            && !it.piece.is_addition()
            && it.other_library.is_none()
    };
    if !application.programs.iter().flatten().any(makes_client) {
        return;
    }
    let is_guess = |it: &mut Section| {
        matches!(it.syntax, Syntax::Environment { .. }) && it.precedence == Precedence::Guessed
    };
    for section in application.programs.iter_mut().flat_map(|it| it.extract_if(.., is_guess)) {
        for entry in &section.entries {
            let message = "None of the application's code is seen to read this variable, so it is left out. Add the file that reads it.";
            warnings.add(&entry.at, &entry.spelt, message);
        }
    }
    application.programs.retain(|it| !it.is_empty());
}

/// Spring Boot makes a client for a template or a listener, even if no property mentions one.
fn add_springs_clients(
    application: &mut ApplicationFacts,
    configuration: &Configuration,
    uses: &[ResolvedUse],
) {
    let scopes: Vec<Scope> =
        uses.iter().filter(|it| it.of.via == Via::Spring).map(|it| it.of.scope).collect();
    if scopes.is_empty() || configuration.spare.is_empty() {
        return;
    }
    if configuration.is_vague {
        application.programs.retain(|it| it[0].program != configuration.program);
    }
    for scope in [Scope::Producer, Scope::Consumer].into_iter().filter(|it| scopes.contains(it)) {
        let is_set_up = |it: &Section| {
            crate::audience::shows(it, scope)
                && !it.piece.is_addition()
                && (it.precedence != Precedence::Guessed || !it.entries.is_empty())
                && it.program.process.as_ref().is_none_or(|_| it.program == configuration.program)
        };
        if !application.programs.iter().flatten().any(is_set_up) {
            let own = configuration.spare.iter().filter(|it| it.audience == Audience::of(scope));
            application.programs.insert(0, own.cloned().collect());
        }
    }
    application.programs.retain(|it| !it.is_empty());
}

/// Whether the section may be for a client that the application's own code uses.
pub fn runs_code(section: &Section) -> bool {
    section.connect.is_none() && section.tool.is_none_or(|it| it == STREAMS)
}
