//! What a survey has decided of a file, and how an import follows that.

use std::collections::{BTreeMap, BTreeSet};

use super::missed::Missed;
use super::projects::home;
use super::{Project, contents};
use crate::branches::{ClusterName, Condition};
use crate::facts::{Audience, Facts, Program, Section, Standing};
use crate::syntax::Syntax;
use crate::uses::Use;
use crate::{Caveat, CaveatKind, Error, Input, Place, read};

/// A file's part in an environment. Only a survey gives it one.
#[derive(Clone, Debug, Default)]
pub struct Role {
    pub(crate) reading: Reading,
    pub(crate) project: Option<Project>,
    /// The folder in which its code may find the functions that it calls.
    pub(crate) module: String,
    /// Where it is part of a library, the applications that have its clients.
    pub(crate) hosts: Vec<Project>,
    /// The project that each of its containers runs.
    pub(crate) runs: BTreeMap<String, Project>,
    /// Which of its clusters, and parts of clusters, are other environments', by their order.
    pub(crate) elsewhere: BTreeSet<usize>,
    pub(crate) missed: Option<Missed>,
    pub(crate) memory: read::Memory,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Reading {
    #[default]
    Whole,
    /// Source that does not name Kafka makes no client, but may give one a topic.
    Uses,
    /// It is only there for other files to name.
    Context,
    /// It cannot be read, and casts doubt on what it seems to be about.
    Unread(Place, Doubted),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Doubted {
    pub cluster: bool,
    pub topics: Vec<String>,
    /// The applications of the file and of its containers.
    pub clients: bool,
}

impl Role {
    /// The program that the file is, or that one of its processes is.
    pub(crate) fn program(&self, path: &str, process: Option<&str>) -> Program {
        let project = match process.and_then(|it| it.split('/').next()) {
            Some(name) => self.runs.get(name),
            None => self.project.as_ref(),
        };
        Program { path: path.into(), process: process.map(String::from), project: project.cloned() }
    }
}

/// The facts of an environment's files, which together have one cluster.
pub fn read(inputs: &[Input]) -> Result<Vec<Facts>, Error> {
    let files = read::each(inputs).into_iter().zip(inputs);
    files.map(|(file, input)| Ok(follow(input, file.facts?))).collect()
}

fn follow(input: &Input, mut facts: Facts) -> Facts {
    if let Reading::Unread(at, doubted) = &input.role.reading {
        facts = doubts(input, at, doubted);
    }
    contents::drop_guesses(input, &mut facts);
    contents::drop_strangers(&mut facts);
    give_to_hosts(&input.role.hosts, &mut facts);
    if let Some(Missed { at, message, cluster, topics, projects }) = &input.role.missed {
        let program = |it: &Project| Program {
            path: input.path.clone(),
            process: Some(it.name.clone()).filter(|_| it.root != home(input)),
            project: Some(it.clone()),
        };
        let caveat = |_: &str| Caveat::new(CaveatKind::Unknown, at, *message);
        doubt(&mut facts, at, *cluster, topics, projects.iter().map(program), caveat);
    }
    let mut order = 0..;
    facts.branches.retain_mut(|branch| match &mut branch.condition {
        Condition::IsCluster(name) | Condition::InCluster(name) => {
            *name = ClusterName { name: String::new(), home: String::new() };
            order.next().is_some_and(|it| !input.role.elsewhere.contains(&it))
        }
        _ => true,
    });
    facts
}

fn give_to_hosts(hosts: &[Project], facts: &mut Facts) {
    if hosts.is_empty() {
        return;
    }
    let of = |host: &Project, it: &Program| Program { project: Some(host.clone()), ..it.clone() };
    for sections in [&mut facts.sections, &mut facts.unread] {
        let clients: Vec<Section> =
            sections.extract_if(.., |it| contents::is_clients(it)).collect();
        for host in hosts {
            sections.extend(
                clients.iter().map(|it| Section { program: of(host, &it.program), ..it.clone() }),
            );
        }
    }
    let uses: Vec<Use> = facts.uses.extract_if(.., |it| it.shows_client()).collect();
    for host in hosts {
        facts
            .uses
            .extend(uses.iter().map(|it| Use { program: of(host, &it.program), ..it.clone() }));
    }
}

fn doubts(input: &Input, at: &Place, doubted: &Doubted) -> Facts {
    let role = &input.role;
    let mut facts = Facts { program: role.program(&input.path, None), ..Facts::default() };
    let caveat = |whose: &str| {
        let message = format!(
            "This file cannot be read, and may hold {whose} settings. Mend it, or exclude it in highwater.toml."
        );
        Caveat::new(CaveatKind::Unknown, at, message)
    };
    let processes = role.runs.keys().map(|it| Some(it.as_str()));
    let own = role.runs.is_empty().then_some(None);
    let processes = processes.chain(own).filter(|_| doubted.clients);
    let programs = processes.map(|it| role.program(&input.path, it));
    doubt(&mut facts, at, doubted.cluster, &doubted.topics, programs, caveat);
    facts
}

fn doubt(
    facts: &mut Facts,
    at: &Place,
    cluster: bool,
    topics: &[String],
    programs: impl Iterator<Item = Program>,
    caveat: impl Fn(&str) -> Caveat,
) {
    facts.cluster.caveats.extend(cluster.then(|| caveat("the brokers'")));
    for name in topics {
        let topic = facts.topic(name, at, Standing::Guessed, Syntax::Commands);
        topic.caveats.push(caveat("the topic's"));
    }
    for program in programs {
        let section =
            Section::new(Audience::Clients, Standing::Guessed, Syntax::Commands, Vec::new());
        let caveats = vec![caveat("the application's")];
        facts.unread.push(Section { program, at: at.clone(), caveats, ..section });
    }
}
