//! Reads every file once, to learn what it is about.

use std::collections::BTreeSet;

use highwater_paths as paths;

use super::file::{File, Kind, Relevance};
use super::kafka_projects::KafkaProjects;
use super::missed::FileScan;
use super::path::{base_name, below, parent};
use super::projects::{self, Projects};
use super::signs::{self, Sign};
use super::unread::{self, Unread};
use super::{contents, shared_code};
use crate::facts::{Facts, Project};
use crate::input::{MissedSetting, Reading};
use crate::read::{self, Outcome};
use crate::stage::Stage;
use crate::{Input, group};

/// The files that may matter, in the order of their paths.
pub fn examine(mut inputs: Vec<Input>, unread: &mut Unread) -> Vec<File> {
    inputs.iter_mut().for_each(|it| it.path = read::normal(&it.path));
    inputs.sort_by(|a, b| a.path.cmp(&b.path));
    inputs.dedup_by(|a, b| a.path == b.path);
    let top = top(&inputs);
    let signed = inputs.into_iter().map(|it| (signs::sign(&it), it));
    let (mut signs, mut inputs): (Vec<Sign>, Vec<Input>) =
        signed.filter(|it| it.0 != Sign::Unrelated).unzip();
    let overrides = overrides(&inputs, &signs);
    overrides.iter().for_each(|it| signs[*it] = Sign::Kafka);
    let projects = Projects::of(&inputs);
    for (input, sign) in inputs.iter_mut().zip(&signs) {
        let module = projects.module(&input.path).map(String::from);
        input.role = Default::default();
        input.role.project = projects.project(&input.path);
        input.role.module = module.unwrap_or_else(|| projects::home(input).into());
        if *sign == Sign::Support && !signs::may_set_up(input) {
            input.role.reading = Reading::Uses;
        }
    }
    let mut outcomes = read::each(&inputs);
    for (input, outcome) in inputs.iter().zip(&mut outcomes) {
        if let Some(error) = unread::template(input) {
            outcome.facts = Err(error);
        }
        outcome.facts.iter_mut().for_each(|it| contents::drop_guesses(input, it));
    }
    let facts: Vec<_> = outcomes.iter().map(|it| &it.facts).collect();
    let users = KafkaProjects::of(&inputs, &signs, &facts, &projects);
    let missed = missed(&inputs, &outcomes, &overrides, &users);
    inputs.iter_mut().zip(missed).for_each(|(input, missed)| input.role.missed = missed);
    let mut examiner = Examiner { users, top, unread };
    let all = inputs.into_iter().zip(signs).zip(outcomes);
    let all =
        all.map(|((input, sign), outcome)| examiner.file(input, sign == Sign::Kafka, outcome));
    let mut files: Vec<File> = all.collect();
    shared_code::share(&mut files, &projects);
    files
}

/// The files that do not name Kafka, and change a deciding setting of a file that does.
fn overrides(inputs: &[Input], all: &[Sign]) -> BTreeSet<usize> {
    let is_kafkas = |path: &String| {
        inputs.binary_search_by(|it| it.path.cmp(path)).is_ok_and(|it| all[it] == Sign::Kafka)
    };
    let overrides = |index: &usize| {
        let input = &inputs[*index];
        all[*index] == Sign::Support
            && signs::bases(&input.path).iter().any(is_kafkas)
            && signs::has_deciding(&signs::plain(input))
    };
    (0..inputs.len()).filter(overrides).collect()
}

/// What the readers passed over in each file.
fn missed(
    inputs: &[Input],
    outcomes: &[Outcome],
    overrides: &BTreeSet<usize>,
    users: &KafkaProjects,
) -> Vec<Option<MissedSetting>> {
    let mut readers: Vec<Vec<&Facts>> = vec![Vec::new(); inputs.len()];
    for (index, outcome) in outcomes.iter().enumerate() {
        for file in outcome.needs.iter().chain([&index]) {
            readers[*file].extend(outcome.facts.as_ref().ok());
        }
    }
    let look = |(index, facts): (usize, Vec<&Facts>)| {
        let (input, is_named) = (&inputs[index], outcomes[index].is_named);
        FileScan { input, facts, is_named, overrides: overrides.contains(&index), users }.missed()
    };
    readers.into_iter().enumerate().map(look).collect()
}

struct Examiner<'a> {
    users: KafkaProjects,
    top: String,
    unread: &'a mut Unread,
}

impl Examiner<'_> {
    fn file(&mut self, mut input: Input, names_kafka: bool, outcome: Outcome) -> File {
        let Outcome { facts, needs, is_named, gives_values } = outcome;
        let facts = facts.unwrap_or_else(|error| {
            input.role.reading = Reading::Context;
            let runs = unread::runs(&input, &self.users);
            // Spring does not start with a broken file, whichever settings it holds.
            if self.users.has(&input) && signs::is_profiles(&input.path)
                || !runs.is_empty() && self.users.are_set_in(&input)
                || names_kafka && signs::looks_like_configuration(&input)
            {
                (input.role.runs, input.role.missed) = (runs, None);
                self.unread.add(&mut input, error, None);
            }
            Facts::default()
        });
        input.role.missed.iter().for_each(|it| self.unread.note(it));
        self.find_owners(&mut input, &facts);
        let pieces = contents::pieces(&facts);
        let nodes = match &input.role.reading {
            Reading::Unread(at, _) => Some(at.clone()).filter(|_| signs::defines_cluster(&input)),
            _ => contents::nodes(&facts).filter(|_| pieces.is_empty() && names_kafka),
        };
        let kind = kind(&input, &facts, nodes.is_some());
        let relevance = match self.relevance(&mut input, names_kafka, &facts, kind) {
            _ if is_named => Relevance::Named,
            // What an image sets is of no use without the file that starts it.
            _ if nodes.is_some() && paths::is_image(&input.path) => Relevance::Named,
            _ if gives_values || input.role.missed.is_some() => Relevance::Telling,
            relevance => relevance,
        };
        let nodes = nodes.filter(|_| relevance != Relevance::Named);
        let path = below(&input.path, &self.top).unwrap_or(&input.path).to_owned();
        let stage = stage(&input, &path, kind);
        let is_entry = base_name(&path) == "main.go"
            || signs::is_profiles(&path) && facts.layers.iter().any(|it| it.has(group::KAFKA_KEYS));
        File { input, path, kind, relevance, stage, pieces, nodes, is_entry, needs }
    }

    /// Finds the projects that a file outside them runs or sets up.
    fn find_owners(&self, input: &mut Input, facts: &Facts) {
        for run in &facts.runs {
            let project = self.users.find(run, &input.path);
            input.role.runs.extend(project.map(|it| (run.name.clone(), it.clone())));
        }
        let stem = base_name(&input.path).split('.').next().unwrap_or_default();
        if signs::is_values(&input.path) {
            let chart = self.users.called(base_name(parent(&input.path)), &input.path);
            let owner = input.role.runs.values().next().or(chart);
            input.role.project = owner.cloned().or(input.role.project.take());
        } else if facts.layers.iter().any(|it| it.is_file() && it.program.process.is_none())
            && !signs::is_profiles(&input.path)
        {
            // A configuration server has a file for each application, under its name.
            let short = stem.rsplit_once('-').filter(|it| Stage::of_name(it.1).is_some());
            let name = short.map_or(stem, |it| it.0);
            let owner = self.users.namesake(name, projects::home(input));
            let owner = owner.map(|it| Project { name: name.into(), ..it.clone() });
            input.role.project = owner.or(input.role.project.take());
        }
    }

    fn relevance(
        &self,
        input: &mut Input,
        names_kafka: bool,
        facts: &Facts,
        kind: Kind,
    ) -> Relevance {
        let (path, is_used) = (&input.path, self.users.has(input));
        let mut layers = facts.layers.iter();
        let sets_variable = layers.any(|layer| {
            let is_ours = match layer.program.owner() {
                Some(name) => input.role.runs.contains_key(name),
                None => is_used && !layer.is_file(),
            };
            is_ours && self.users.are_set_by(layer)
        });
        let is_springs = facts.layers.iter().any(|it| it.is_file() && it.program.process.is_none());
        let is_telling = matches!(input.role.reading, Reading::Unread(..))
            || !facts.branches.is_empty()
            || names_kafka && contents::shows_kafka(facts)
            || sets_variable
            || is_used && (is_springs || facts.sections.iter().any(|it| it.get("acks").is_some()));
        if is_telling {
            return Relevance::Telling;
        }
        let is_support = match kind {
            Kind::Application => is_used || self.users.are_served_by(input),
            _ => {
                !facts.layers.is_empty()
                    || is_used && signs::plain(input).contains("topic")
                    || !facts.runs.is_empty()
                    || facts.cluster.release.is_some()
                    || !facts.cluster.hosts.is_empty()
                    || [".tf", ".tfvars", ".txt"].iter().any(|it| path.ends_with(it))
            }
        };
        // Another program's settings must not be taken for a client's.
        if is_springs
            || input.role.reading == Reading::Uses && !is_used
            || !facts.sections.is_empty() && input.role.runs.is_empty()
        {
            input.role.reading = Reading::Context;
        }
        if is_support { Relevance::Support } else { Relevance::Named }
    }
}

/// The name of the folder that is checked, if the paths start with it. It tells of no stage.
fn top(inputs: &[Input]) -> String {
    let first = inputs.first().and_then(|it| it.path.split_once('/')).map_or("", |it| it.0);
    if inputs.iter().all(|it| below(&it.path, first).is_some()) { first } else { "" }.into()
}

fn kind(input: &Input, facts: &Facts, has_nodes: bool) -> Kind {
    let name = base_name(&input.path).to_ascii_lowercase();
    let ends = |ends: &[&str]| ends.iter().any(|it| name.ends_with(it));
    if paths::is_source(&name) || paths::is_manifest(&name) || ends(&[".versions.toml"]) {
        return Kind::Application;
    }
    let text = signs::plain(input);
    let has = |words: &[&str]| words.iter().any(|it| text.contains(it));
    let is_yaml = ends(&[".yaml", ".yml"]);
    let is_resource =
        has(&["\napiversion:", "\"apiversion\":"]) || name.starts_with("kustomization");
    // To a command that runs on a broker, `localhost` is the real cluster.
    let is_remote = has(&["kubectl ", "oc exec ", "oc rsh ", "ssh "]);
    let is_local = has(&["docker exec", "docker compose", "docker-compose"])
        || has(&["localhost:", "127.0.0.1:"]) && !is_remote;
    if is_resource || ends(&[".tf", ".tfvars"]) || signs::is_values(&input.path) {
        Kind::Deployed
    } else if signs::is_profiles(&name) {
        Kind::Application
    } else if is_yaml
        && (name.contains("compose")
            || has(&["\nservices:"]) && has(&["image:", "build:"])
            || !facts.runs.is_empty())
        || signs::is_script(&input.path)
            && is_local
            && !(facts.sections.is_empty() && signs::names_profiles(input))
        || has_nodes && (name.starts_with(".env") || ends(&[".env"]))
    {
        Kind::Local
    } else if !has_nodes
        && (facts.sections.iter().any(contents::is_clients)
            || !facts.layers.is_empty() && input.role.project.is_some())
    {
        Kind::Application
    } else {
        Kind::Other
    }
}

/// A project's own name, and the names of its packages, say nothing of a stage.
fn stage(input: &Input, path: &str, kind: Kind) -> Option<Stage> {
    let inside = input.role.project.as_ref().and_then(|it| below(&input.path, &it.root));
    let inside = inside.filter(|it| it.len() < path.len()).map_or(path.into(), |inside| {
        format!("{}/_/{inside}", parent(&path[..path.len() - inside.len() - 1]))
    });
    let is_everywhere =
        paths::is_source(path) || paths::is_manifest(path) || signs::is_profiles(path);
    match kind {
        Kind::Application if paths::is_image(path) => Stage::of_name(base_name(path)),
        Kind::Application if is_everywhere => None,
        _ => Stage::of_path(&inside),
    }
}
