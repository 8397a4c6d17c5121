//! Which application each client's file, service or connector belongs to, and what it is called.

use std::collections::{BTreeMap, BTreeSet};

use crate::facts::uses::{Configuration, Use, Via};
use crate::facts::{Audience, ClientPiece, Connect, Precedence, Program, Section};
use crate::names::Scope;
use crate::streams::STREAMS;
use crate::syntax::Syntax;
use crate::{Caveat, CaveatKind, audience, guess};

/// Folders that say nothing of whose files they hold.
const PLAIN_FOLDERS: &[&str] = &["", ".", "..", "conf", "config", "resources", "src"];
/// A connector that names no worker is checked on each.
const MAX_WORKERS: usize = 8;

pub struct ApplicationFacts {
    pub name: String,
    /// The sections of each file or process. Each of those makes clients of its own.
    pub programs: Vec<Vec<Section>>,
    pub created_topics: Vec<Section>,
}

#[derive(Default)]
pub(super) struct Applications {
    list: Vec<ApplicationFacts>,
    by_name: BTreeMap<String, usize>,
    /// The first application in each project's folder.
    by_root: BTreeMap<String, usize>,
    /// How many have wanted each name.
    namesakes: BTreeMap<String, usize>,
}

impl Applications {
    /// A new application, under a name that no other has. Returns its index and that name.
    pub fn add(&mut self, wanted: &str) -> (usize, String) {
        let (wanted, index) = (shown(wanted), self.list.len());
        let mut name = wanted.clone();
        let count = self.namesakes.entry(wanted.clone()).or_insert(1);
        while self.by_name.contains_key(&name) {
            *count += 1;
            name = format!("{wanted}-{count}");
        }
        self.by_name.insert(name.clone(), index);
        let (programs, created_topics) = Default::default();
        self.list.push(ApplicationFacts { name: name.clone(), programs, created_topics });
        (index, name)
    }

    /// Other files in the folder of this program are then that application's.
    pub fn settle_in(&mut self, index: usize, program: &Program) {
        if program.process.is_none() || program.project.is_some() {
            self.by_root.entry(root(program).into()).or_insert(index);
        }
    }

    pub fn give(&mut self, index: usize, program: Vec<Section>) {
        let (topics, clients): (Vec<_>, Vec<_>) =
            program.into_iter().partition(|it| it.audience == Audience::CreatedTopics);
        self.list[index].created_topics.extend(topics);
        self.list[index].programs.extend((!clients.is_empty()).then_some(clients));
    }

    /// A service or a connector is an application by its name, and a file by its folder. Where a
    /// folder has two producers' or two consumers' configurations, each file is one by itself.
    pub fn place(&mut self, programs: Vec<Vec<Section>>) {
        let programs = on_their_workers(programs);
        let mut taken = BTreeSet::new();
        let mut crowded = BTreeSet::new();
        for sections in programs.iter().filter(|it| is_loose(it)) {
            let root = root(&sections[0].program).to_owned();
            for scope in [Scope::Producer, Scope::Consumer] {
                if sections.iter().any(|it| audience::shows(it, scope))
                    && !taken.insert((root.clone(), scope.name()))
                {
                    crowded.insert(root.clone());
                }
            }
        }
        for sections in programs {
            let program = &sections[0].program;
            let root = root(program);
            let index = match program.owner().filter(|_| !runs_project(&sections)) {
                Some(name) => {
                    self.by_name.get(&shown(name)).copied().unwrap_or_else(|| self.add(name).0)
                }
                None if crowded.contains(root) && is_loose(&sections) => self.add(program.stem()).0,
                None => self.by_root.get(root).copied().unwrap_or_else(|| {
                    let (index, _) = self.add(folder(program));
                    self.settle_in(index, program);
                    index
                }),
            };
            self.give(index, sections);
        }
    }

    /// A project whose code uses a topic has a client, even if no file sets one up.
    pub fn add_unseen<'a>(&mut self, uses: impl Iterator<Item = &'a Use>, all: &[Configuration]) {
        let programs = self.list.iter().flat_map(|it| &it.programs).map(|it| &it[0].program);
        let mut known: BTreeSet<String> =
            programs.filter(|it| is_projects(it)).map(|it| root(it).into()).collect();
        let springs: BTreeMap<&str, _> =
            all.iter().map(|it| (root(&it.program), &it.spare)).collect();
        // Without a project, the client may be in any folder above.
        let is_placed = |it: &&Use| it.shows_client() && it.program.project.is_some();
        let first = uses.filter(is_placed).filter(|it| known.insert(root(&it.program).into()));
        let client = |it: &Use| {
            let audience = Audience::of(it.scope);
            let spare = springs.get(root(&it.program)).filter(|_| it.via == Via::Spring);
            let spare = spare.into_iter().copied().flatten().filter(|it| it.audience == audience);
            let spare: Vec<Section> = spare.cloned().collect();
            let calls = Section {
                at: it.at.clone(),
                program: it.program.clone(),
                client: guess::language(it.program.file_name()),
                piece: ClientPiece::Calls,
                ..Section::new(audience, Precedence::Guessed, Syntax::JavaCalls, Vec::new())
            };
            if spare.is_empty() { vec![calls] } else { spare }
        };
        self.place(first.map(client).collect());
    }

    /// Gives the caveats of files that cannot be read to every client in their projects. Where
    /// nothing else shows the application, the file does.
    pub fn doubt(&mut self, unread: Vec<Section>) {
        let mut by_root: BTreeMap<String, (Vec<Section>, bool)> = BTreeMap::new();
        for section in unread {
            by_root.entry(root(&section.program).into()).or_default().0.push(section);
        }
        for application in &mut self.list {
            let own = application.programs.iter().map(|it| &it[0].program);
            let own = own.filter(|it| is_projects(it));
            let roots: BTreeSet<String> = own.map(|it| root(it).into()).collect();
            for root in roots {
                let Some((unread, is_found)) = by_root.get_mut(&root) else { continue };
                *is_found = true;
                for section in application.programs.iter_mut().flatten() {
                    section.caveats.extend(unread.iter().flat_map(|it| it.caveats.clone()));
                }
            }
        }
        self.place(by_root.into_values().filter(|it| !it.1).map(|it| it.0).collect());
    }

    /// Kafka Streams has its own clients and settings, so beside others it is an application of its own.
    pub fn finish(mut self) -> Vec<ApplicationFacts> {
        for index in 0..self.list.len() {
            let ApplicationFacts { name, programs, .. } = &mut self.list[index];
            let is_streams = |it: &Section| it.tool == Some(STREAMS);
            if programs.iter().flatten().all(is_streams) {
                continue;
            }
            let streams = programs.iter_mut().flat_map(|it| it.extract_if(.., |it| is_streams(it)));
            let (streams, name): (Vec<_>, _) = (streams.collect(), format!("{name}-streams"));
            if !streams.is_empty() {
                let (index, _) = self.add(&name);
                self.give(index, streams);
            }
        }
        self.list
    }
}

fn is_projects(program: &Program) -> bool {
    program.owner().is_none_or(str::is_empty) || program.project.is_some()
}

/// A connector is an application by itself, wherever its worker is built.
fn runs_project(sections: &[Section]) -> bool {
    sections[0].program.project.is_some() && sections[0].connect.is_none()
}

/// Whether it is a file of settings that is not inside a project's sources.
fn is_loose(sections: &[Section]) -> bool {
    let program = &sections[0].program;
    program.process.is_none()
        && program.project.is_none()
        && !program.path.contains("src/")
        && guess::language(program.file_name()).is_none()
}

/// Gives each connector its workers' settings. A worker stays where no connector shows them at work.
fn on_their_workers(programs: Vec<Vec<Section>>) -> Vec<Vec<Section>> {
    let (mut workers, others): (Vec<_>, Vec<_>) =
        programs.into_iter().partition(|it| it[0].connect == Some(Connect::Worker));
    let mut by_name: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    for (index, worker) in workers.iter().enumerate() {
        by_name.entry(worker[0].program.owner().unwrap_or_default()).or_default().push(index);
    }
    let all: Vec<usize> = (0..workers.len()).collect();
    let mut used: BTreeSet<(usize, Audience)> = BTreeSet::new();
    let mut programs = Vec::new();
    for mut sections in others {
        let Some(Connect::Connector { worker }) = sections[0].connect.clone() else {
            programs.push(sections);
            continue;
        };
        let candidates = worker.and_then(|name| by_name.get(name.as_str())).unwrap_or(&all);
        if candidates.len() > MAX_WORKERS {
            let message = "The files have many Connect workers, and do not say which runs this connector. Give it with its own worker alone.";
            let caveat = Caveat::new(CaveatKind::Unread, &sections[0].at, message);
            sections[0].caveats.push(caveat);
        } else {
            let audience = sections[0].audience.clone();
            for &index in candidates {
                let member = index.to_string();
                let own = workers[index].iter().filter(|it| it.audience == audience);
                let own = own.filter(|it| it.connect.is_none()).cloned();
                let mark = Section { entries: Vec::new(), ..sections[0].clone() };
                sections.extend(own.chain([mark]).map(|it| it.of_member(&member)));
                used.insert((index, audience.clone()));
            }
        }
        programs.push(sections);
    }
    for (index, worker) in workers.iter_mut().enumerate() {
        let is_used = |audience: &Audience| used.contains(&(index, audience.clone()));
        if [Audience::Producer, Audience::Consumer].iter().any(is_used) {
            let set = worker.iter().filter(|it| it.connect.is_none() && !it.entries.is_empty());
            let set: Vec<Audience> = set.map(|it| it.audience.clone()).collect();
            worker.retain(|it| set.contains(&it.audience) && !is_used(&it.audience));
        }
    }
    programs.extend(workers.into_iter().filter(|worker| !worker.is_empty()));
    programs
}

/// A name that fits in a table and in the name of an assumption.
fn shown(name: &str) -> String {
    let plain = |c: char| if c.is_alphanumeric() || "-_. ".contains(c) { c } else { '-' };
    let name: String = name.trim().chars().take(64).map(plain).collect();
    if name.is_empty() { "application".into() } else { name }
}

/// The name of the project's folder.
pub(super) fn folder(program: &Program) -> &str {
    let folder = || root(program).rsplit('/').next().unwrap_or_default();
    program.project.as_ref().map_or_else(folder, |it| &it.name)
}

pub fn root(program: &Program) -> &str {
    program.project.as_ref().map_or_else(|| root_of(&program.path), |it| &it.root)
}

/// The folder of the project that a file is part of, such as `till` for `till/src/main/App.java`.
pub fn root_of(path: &str) -> &str {
    let mut folder = path.rsplit_once('/').map_or("", |(folder, _)| folder);
    if let Some(end) = path.rfind("src/main/") {
        folder = path[..end].trim_end_matches('/');
    }
    without_plain_folders(folder)
}

pub fn without_plain_folders(mut folder: &str) -> &str {
    while let Some((parent, last)) = folder.rsplit_once('/')
        && PLAIN_FOLDERS.contains(&last)
    {
        folder = parent;
    }
    if PLAIN_FOLDERS.contains(&folder) { "" } else { folder }
}
