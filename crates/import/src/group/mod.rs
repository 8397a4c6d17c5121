//! Sorts all the files' facts by whom they are about: the brokers, a topic or an application.

use std::collections::{BTreeMap, BTreeSet};

use highwater_scenario::Setting;
use highwater_scenario::catalogue::Scope;

use crate::choices::Interview;
use crate::facts::{Audience, ClusterFacts, Entry, Facts, Layer, Program, Section, Standing};
use crate::names::letters;
use crate::syntax::Syntax;
use crate::warnings::Warnings;
use crate::{Assumption, Caveat, CaveatKind, Error, Subject, roles, spring};

/// Folders that say nothing of whose files they hold.
const PLAIN_FOLDERS: &[&str] = &["", ".", "..", "conf", "config", "resources"];

#[derive(Default)]
pub struct Groups {
    pub cluster: ClusterFacts,
    pub brokers: Vec<Section>,
    /// Those under the empty name are for any topic.
    pub topics: BTreeMap<String, Vec<Section>>,
    pub applications: Vec<ApplicationFacts>,
    pub assumptions: Vec<Assumption>,
    pub not_modelled: BTreeSet<String>,
    pub warnings: Warnings,
}

pub struct ApplicationFacts {
    pub name: String,
    /// The folder that holds its files.
    root: String,
    /// Each makes clients of its own.
    pub programs: BTreeMap<Program, Vec<Section>>,
    pub created_topics: Vec<Section>,
}

pub fn group(files: &[Facts], interview: &mut Interview) -> Result<Groups, Error> {
    let mut groups = Groups::default();
    let layers = files.iter().flat_map(|facts| facts.layers.iter().cloned());
    let mut bound = Vec::new();
    for layers in spring_applications(layers.collect()) {
        let program = layers[0].program.clone();
        let name = spring::application_name(&layers).or(program.process.clone());
        let index = groups.add_application(name, &program.path);
        interview.subject = Subject::Application(groups.applications[index].name.clone());
        let mut facts = Facts { program, ..Facts::default() };
        let first =
            layers.iter().find_map(|layer| Some((layer.syntax, layer.entries.first()?.at.clone())));
        spring::bind(layers, interview, &mut facts)?;
        if let Some((syntax, at)) = first.filter(|_| facts.sections.is_empty()) {
            let message = "No Kafka setting was read from this application's files. Add the file that has its Kafka settings, or leave it out.";
            let section = Section::new(Audience::Clients, Standing::Shared, syntax, Vec::new());
            facts.declare(section, &at).caveats.push(Caveat::new(
                CaveatKind::Unknown,
                &at,
                message,
            ));
        }
        bound.push((facts, index));
    }
    interview.subject = Subject::Cluster;
    for facts in files {
        groups.add(facts.clone(), None);
    }
    for (facts, index) in bound {
        groups.add(facts, Some(index));
    }
    Ok(groups)
}

impl Groups {
    fn add(&mut self, facts: Facts, application: Option<usize>) {
        self.cluster.absorb(facts.cluster);
        self.assumptions.extend(facts.assumptions);
        self.not_modelled.extend(facts.not_modelled);
        self.warnings.append(facts.warnings);
        facts.sections.into_iter().for_each(|section| self.route(section, application));
    }

    fn route(&mut self, mut section: Section, application: Option<usize>) {
        let scopes = roles::scopes(&section);
        if let Some(entry) = roles::doubtful_min_isr(&section, &scopes) {
            let message = "This is read as the brokers' setting. If it is in a client's file it has no effect; remove it here to see that.";
            self.warnings.add(&entry.at, &entry.spelt, message);
        }
        if let Some(entry) = roles::take_replication_factor(&mut section) {
            let any = Section::new(
                Audience::Topic(String::new()),
                section.standing,
                section.syntax,
                Vec::new(),
            );
            let any = Section { at: entry.at.clone(), replicas: Some(entry), ..any };
            self.topics.entry(String::new()).or_default().push(any);
        }
        section.scopes = Some(scopes.clone());
        if scopes.contains(&Scope::Broker) {
            let file = roles::is_nodes_file(&section).then(|| section.program.path.clone());
            self.brokers
                .push(Section { member: section.member.clone().or(file), ..section.clone() });
        }
        match &section.audience {
            Audience::Topic(name) if name.starts_with("__") => self.internal_topic(name, &section),
            Audience::Topic(name) => self.topics.entry(name.clone()).or_default().push(section),
            Audience::CreatedTopics => {
                self.application(&section.program, application).created_topics.push(section);
            }
            _ => {
                if scopes.contains(&Scope::Topic) {
                    self.topics.entry(String::new()).or_default().push(section.clone());
                }
                if scopes.iter().any(|scope| matches!(scope, Scope::Producer | Scope::Consumer)) {
                    let program = section.program.clone();
                    let programs = &mut self.application(&program, application).programs;
                    programs.entry(program).or_default().push(section);
                }
            }
        }
    }

    /// The replication factors that the internal topics really have outrank the brokers' settings.
    fn internal_topic(&mut self, name: &str, section: &Section) {
        let setting = match name {
            "__consumer_offsets" => Setting::OffsetsTopicReplicationFactor,
            "__transaction_state" => Setting::TransactionStateLogReplicationFactor,
            _ => {
                self.not_modelled.insert("internal topics whose names start with __".into());
                return;
            }
        };
        if let Some(Entry { value, at, .. }) = &section.replicas {
            let entries = vec![Entry::new(setting.name(), value, at.clone())];
            self.brokers.push(Section::new(
                Audience::Broker,
                Standing::Live,
                Syntax::Commands,
                entries,
            ));
        }
    }

    /// A service or a connector is an application by its name, and any other file by its folder.
    fn application(&mut self, program: &Program, known: Option<usize>) -> &mut ApplicationFacts {
        let root = root(&program.path);
        let is_it = |it: &ApplicationFacts| match &program.process {
            Some(process) => it.name == shown(process),
            None => it.root == root && it.programs.keys().all(|other| other.process.is_none()),
        };
        let index = known.or_else(|| self.applications.iter().position(is_it));
        let index =
            index.unwrap_or_else(|| self.add_application(program.process.clone(), &program.path));
        &mut self.applications[index]
    }

    fn add_application(&mut self, name: Option<String>, path: &str) -> usize {
        let root = root(path).to_owned();
        let name = shown(name.as_deref().or(root.rsplit('/').next()).unwrap_or_default());
        let taken: BTreeSet<&String> = self.applications.iter().map(|it| &it.name).collect();
        let mut names =
            [name.clone()].into_iter().chain((2..).map(|count| format!("{name}-{count}")));
        let name = names.find(|name| !taken.contains(name)).unwrap_or_default();
        let (programs, created_topics) = Default::default();
        self.applications.push(ApplicationFacts { name, root, programs, created_topics });
        self.applications.len() - 1
    }
}

/// A name that fits in a table and in the name of an assumption.
fn shown(name: &str) -> String {
    let plain = |c: char| if c.is_alphanumeric() || "-_. ".contains(c) { c } else { '-' };
    let name: String = name.trim().chars().take(64).map(plain).collect();
    if name.is_empty() { "application".into() } else { name }
}

/// The folder of the project that a file is part of, such as `till` for `till/src/main/App.java`.
fn root(path: &str) -> &str {
    let mut folder = path.rsplit_once('/').map_or("", |(folder, _)| folder);
    if let Some(end) = folder.rfind("src/main") {
        folder = folder[..end].trim_end_matches('/');
    }
    while let Some((parent, last)) = folder.rsplit_once('/')
        && PLAIN_FOLDERS.contains(&last)
    {
        folder = parent;
    }
    if PLAIN_FOLDERS.contains(&folder) { "" } else { folder }
}

/// The layers of each Spring application, its files first.
fn spring_applications(layers: Vec<Layer>) -> Vec<Vec<Layer>> {
    let mut programs: Vec<Vec<Layer>> = Vec::new();
    for layer in layers {
        match programs.last_mut().filter(|it| it[0].program == layer.program) {
            Some(program) => program.push(layer),
            None => programs.push(vec![layer]),
        }
    }
    let (mut files, processes): (Vec<_>, Vec<_>) =
        programs.into_iter().partition(|it| it[0].is_file());
    // A profile's file joins the application whose base file is beside it.
    files.sort_by_key(|file| spring::is_overlay(file));
    let mut applications: Vec<Vec<Layer>> = Vec::new();
    for file in files {
        match applications.iter_mut().find(|it| are_one_application(it, &file)) {
            Some(application) => application.extend(file),
            None => applications.push(file),
        }
    }
    let owners: Vec<_> = processes.iter().map(|it| owner(it, &processes, &applications)).collect();
    for (process, owner) in processes.into_iter().zip(owners) {
        match owner {
            Some(index) => applications[index].extend(process),
            None if process.iter().any(spring::is_for_kafka) => applications.push(process),
            None => {}
        }
    }
    applications
}

fn are_one_application(known: &[Layer], file: &[Layer]) -> bool {
    let [a, b] = [known, file].map(|layers| &layers[0].program);
    let is_springs = |program: &Program| {
        let name = program.path.rsplit('/').next().unwrap_or_default();
        program.process.is_none()
            && ["application.", "bootstrap."].iter().any(|it| name.starts_with(it))
    };
    let may_be_one = match (spring::application_name(known), spring::application_name(file)) {
        _ if spring::is_overlay(file) => true,
        (Some(a), Some(b)) if a != b => false,
        _ => is_springs(a) && is_springs(b) && a.path != b.path,
    };
    may_be_one && root(&a.path) == root(&b.path)
}

/// The application whose files a service's variables or a file of variables override.
fn owner(process: &[Layer], all: &[Vec<Layer>], applications: &[Vec<Layer>]) -> Option<usize> {
    let Program { path, process: service } = &process[0].program;
    let is_its_own = |layers: &Vec<Layer>| {
        let folder = root(&layers[0].program.path);
        match service {
            Some(service) => {
                [spring::application_name(layers).as_deref(), folder.rsplit('/').next()]
                    .iter()
                    .any(|name| name.is_some_and(|name| letters(name) == letters(service)))
            }
            None => folder == root(path),
        }
    };
    applications.iter().position(is_its_own).or_else(|| {
        let [only] = applications else { return None };
        let mut fitting = all.iter().filter(|it| spring::is_read_by(it, only));
        let is_the_one = fitting.next()?[0].program == process[0].program;
        (is_the_one && fitting.next().is_none()).then_some(0)
    })
}
