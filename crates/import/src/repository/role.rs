//! Reads an environment's files in the roles that a survey has given them.

use super::contents;
use super::projects::home;
use crate::facts::uses::Use;
use crate::facts::{
    Audience, ClusterName, Condition, Facts, Precedence, Program, Project, Section,
};
use crate::input::{MissedSetting, Reading, UnreadScope};
use crate::syntax::Syntax;
use crate::{Caveat, CaveatKind, Error, Input, Place, read};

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
    if let Some(MissedSetting { at, message, cluster, topics, projects }) = &input.role.missed {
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

fn doubts(input: &Input, at: &Place, doubted: &UnreadScope) -> Facts {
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
        let topic = facts.topic(name, at, Precedence::Guessed, Syntax::Commands);
        topic.caveats.push(caveat("the topic's"));
    }
    for program in programs {
        let section =
            Section::new(Audience::Clients, Precedence::Guessed, Syntax::Commands, Vec::new());
        let caveats = vec![caveat("the application's")];
        facts.unread.push(Section { program, at: at.clone(), caveats, ..section });
    }
}
