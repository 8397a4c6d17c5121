//! Reads every file once, to learn what it is about.

use std::collections::{BTreeMap, BTreeSet};

use highwater_paths as paths;

use super::projects::{Directory, Projects};
use super::role::{self, Doubted, Reading};
use super::signs::{self, Sign};
use super::stage::Stage;
use super::unread::Unread;
use super::{ancestors, base_name, below, parent};
use crate::branches::{ClusterName, Condition};
use crate::facts::{Audience, Facts, Section, Standing};
use crate::names::Scope;
use crate::{Input, Place, group, read, roles};

/// What kind of file it is, which limits the clusters that it can be meant for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// An application's own source or settings, which go wherever it runs.
    Application,
    /// A Compose file, or a script that reaches a broker on the same machine.
    Local,
    /// Kubernetes' resources, a chart's values or Terraform.
    Deployed,
    Other,
}

/// A cluster, or a part of one, as a file states it.
pub struct Piece {
    pub name: ClusterName,
    pub at: Place,
    pub is_whole: bool,
}

pub struct File {
    pub input: Input,
    /// From inside the folder that is checked.
    pub path: String,
    pub kind: Kind,
    pub stage: Option<Stage>,
    /// In the order of its branches.
    pub pieces: Vec<Piece>,
    /// Where it sets up brokers without naming their cluster, as `server.properties` does.
    pub nodes: Option<Place>,
    /// It shows a cluster, a topic or a client, or gives a client its variables.
    pub tells: bool,
    /// The files that it names, by their places in the list.
    pub needs: Vec<usize>,
    /// It is read only as part of a file that names it.
    pub is_named: bool,
}

/// The files that matter, in the order of their paths.
pub fn examine(mut inputs: Vec<Input>, unread: &mut Unread) -> Vec<File> {
    inputs.iter_mut().for_each(|it| it.path = read::normal(&it.path));
    inputs.sort_by(|a, b| a.path.cmp(&b.path));
    inputs.dedup_by(|a, b| a.path == b.path);
    let signed = inputs.into_iter().map(|it| (signs::sign(&it), it));
    let (signs, mut inputs): (Vec<Sign>, Vec<Input>) =
        signed.filter(|it| it.0 != Sign::Unrelated).unzip();
    let projects = Projects::of(&inputs);
    for (input, sign) in inputs.iter_mut().zip(&signs) {
        let path = &input.path;
        input.role.project = projects.project(path);
        input.role.module = projects.module(path).unwrap_or(home(input)).into();
        if *sign == Sign::Support && paths::is_source(path) {
            input.role.reading = Reading::Context;
        }
    }
    let (mut facts, mut links) = (Vec::new(), Vec::new());
    for ((input, file), sign) in inputs.iter().zip(read::each(&inputs)).zip(&signs) {
        links.push((file.needs, file.is_named));
        facts.push(
            file.facts
                .and_then(|it| super::unread::refuse_template(input, it))
                .map(|mut it| {
                    role::drop_guesses(input, &mut it);
                    it
                })
                .map_err(|error| (error, *sign)),
        );
    }
    let users = Users::of(&inputs, &signs, &facts, &projects);
    let top = top(&inputs);
    let mut files = Vec::new();
    for (((mut input, facts), (needs, is_named)), sign) in
        inputs.into_iter().zip(facts).zip(links).zip(signs)
    {
        let path = below(&input.path, &top).unwrap_or(&input.path).to_owned();
        let is_used = users.homes.contains(home(&input));
        let facts = facts.unwrap_or_else(|(error, sign)| {
            // Spring does not start with a broken file, whichever settings it holds.
            let is_needed = is_used && is_profiles(&path);
            let matters =
                is_needed || sign == Sign::Kafka && signs::looks_like_configuration(&input);
            input.role.reading = Reading::Context;
            if matters {
                input.role.runs = super::unread::runs(&input, &users.directory);
                unread.add(&mut input, error, None);
            }
            Facts::default()
        });
        for run in &facts.runs {
            let project = users.directory.find(run, &input.path);
            input.role.runs.extend(project.map(|it| (run.name.clone(), it.clone())));
        }
        let kind = kind(&input, &facts);
        let is_unread = matches!(input.role.reading, Reading::Unread(..));
        let pieces = pieces(&facts);
        let nodes = nodes(&facts).filter(|_| pieces.is_empty() && sign == Sign::Kafka);
        let shows = sign == Sign::Kafka && shows(&facts) || !pieces.is_empty();
        let tells = shows
            || is_unread
            || !input.role.runs.is_empty()
            || is_used && !facts.layers.is_empty() && kind != Kind::Local && kind != Kind::Deployed;
        if kind == Kind::Application && !tells && !is_used && !users.serves(&input) {
            input.role.reading = Reading::Context;
            files.push(File {
                input,
                path,
                kind,
                stage: None,
                pieces,
                nodes,
                tells,
                needs,
                is_named: true,
            });
            continue;
        }
        // Another project's Spring files would be taken for an application with no Kafka settings.
        if !tells && (facts.layers.iter().any(|it| it.is_file()) || !facts.sections.is_empty()) {
            input.role.reading = Reading::Context;
        }
        let stage = stage(&input, &path, kind);
        files.push(File { input, path, kind, stage, pieces, nodes, tells, needs, is_named });
    }
    files
}

/// The folder of the file's project.
pub fn home(input: &Input) -> &str {
    input.role.project.as_ref().map_or_else(|| group::root_of(&input.path), |it| &it.root)
}

/// The projects that use Kafka.
#[derive(Default)]
struct Users {
    homes: BTreeSet<String>,
    modules: BTreeSet<String>,
    /// Every folder above one of them.
    above: BTreeSet<String>,
    directory: Directory,
}

impl Users {
    fn of<E>(
        inputs: &[Input],
        signs: &[Sign],
        facts: &[Result<Facts, E>],
        projects: &Projects,
    ) -> Self {
        let mut users = Self::default();
        let mut names: BTreeMap<&str, Vec<String>> = BTreeMap::new();
        // A module's manifest may be the only file that names the binder.
        let bound: BTreeSet<&str> = (inputs.iter().zip(signs))
            .filter(|it| *it.1 == Sign::Kafka && paths::is_manifest(&it.0.path))
            .map(|it| parent(&it.0.path))
            .collect();
        for ((input, sign), facts) in inputs.iter().zip(signs).zip(facts) {
            let is_user = match facts {
                Ok(facts) => {
                    let own: Vec<_> = facts
                        .layers
                        .iter()
                        .filter(|it| it.is_file() && it.program.process.is_none())
                        .cloned()
                        .collect();
                    names.entry(home(input)).or_default().extend(group::own_name(&own));
                    let has_client = facts
                        .sections
                        .iter()
                        .any(|it| it.program.process.is_none() && is_clients(it));
                    let is_bound =
                        *sign == Sign::Kafka || ancestors(&input.path).any(|it| bound.contains(it));
                    has_client && *sign == Sign::Kafka
                        || is_bound && own.iter().any(|it| it.has(group::KAFKA_KEYS))
                }
                Err(_) => *sign == Sign::Kafka && is_profiles(&input.path),
            };
            if is_user && users.homes.insert(home(input).into()) {
                users.modules.insert(input.role.module.clone());
                users.above.extend(ancestors(&input.path).map(String::from));
            }
        }
        for root in &users.homes {
            let project = projects.at(root.clone());
            for name in names.get(root.as_str()).into_iter().flatten().chain([&project.name]) {
                users.directory.add(&project, name);
            }
        }
        users
    }

    /// Whether a file outside those projects may give one a function or a library's version.
    fn serves(&self, input: &Input) -> bool {
        let folder = parent(&input.path);
        match paths::is_source(&input.path) {
            true => self.modules.contains(&input.role.module),
            false => {
                (paths::is_manifest(&input.path) || input.path.ends_with(".versions.toml"))
                    && self.above.contains(
                        folder.strip_suffix("gradle").unwrap_or(folder).trim_end_matches('/'),
                    )
            }
        }
    }
}

/// The name of the folder that is checked, if the paths start with it. It tells of no stage.
fn top(inputs: &[Input]) -> String {
    let first = inputs.first().and_then(|it| it.path.split_once('/')).map_or("", |it| it.0);
    if inputs.iter().all(|it| below(&it.path, first).is_some()) { first } else { "" }.into()
}

/// Whether Spring or Quarkus chooses among such files by its own profiles.
fn is_profiles(path: &str) -> bool {
    let name = base_name(path);
    ["application", "bootstrap"].iter().any(|it| name.starts_with(it))
        && [".properties", ".yaml", ".yml"].iter().any(|it| name.ends_with(it))
}

fn is_clients(section: &Section) -> bool {
    let scopes = roles::scopes(section);
    section.audience == Audience::CreatedTopics
        || scopes.iter().any(|it| matches!(it, Scope::Producer | Scope::Consumer))
}

fn shows(facts: &Facts) -> bool {
    let cluster = &facts.cluster;
    !facts.sections.is_empty()
        || !facts.branches.is_empty()
        || !cluster.pools.is_empty()
        || !cluster.caveats.is_empty()
        || facts.layers.iter().any(|it| it.has(group::KAFKA_KEYS))
        || nodes(facts).is_some()
}

fn kind(input: &Input, facts: &Facts) -> Kind {
    let name = base_name(&input.path).to_ascii_lowercase();
    let ends = |ends: &[&str]| ends.iter().any(|it| name.ends_with(it));
    if paths::is_source(&name)
        || paths::is_manifest(&name)
        || is_profiles(&name) && facts.runs.is_empty()
        || ends(&[".versions.toml"])
    {
        return Kind::Application;
    }
    let text = signs::plain(input);
    let has = |words: &[&str]| words.iter().any(|it| text.contains(it));
    let is_yaml = ends(&[".yaml", ".yml"]);
    let is_script = ends(&[".sh", ".bash", "makefile"]);
    if ends(&[".tf", ".tfvars"])
        || has(&["apiversion"]) && has(&["kind"])
        || is_yaml && (name.contains("values") || name.starts_with("kustomization"))
    {
        Kind::Deployed
    } else if is_yaml
        && (name.contains("compose") || has(&["\nservices:"]) || !facts.runs.is_empty())
        || is_script
            && has(&["localhost:", "127.0.0.1:", "docker exec", "docker compose", "docker-compose"])
    {
        Kind::Local
    } else if nodes(facts).is_none()
        && (facts.sections.iter().any(is_clients)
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
    let inside = inside.filter(|it| it.len() < path.len()).unwrap_or(path);
    match kind {
        Kind::Application if paths::is_image(path) => Stage::of_name(base_name(path)),
        Kind::Application
            if paths::is_source(path) || paths::is_manifest(path) || is_profiles(path) =>
        {
            None
        }
        _ => Stage::of_path(inside),
    }
}

fn pieces(facts: &Facts) -> Vec<Piece> {
    let piece = |branch: &crate::branches::Branch| {
        let (name, is_whole) = match &branch.condition {
            Condition::IsCluster(name) => (name, true),
            Condition::InCluster(name) => (name, false),
            _ => return None,
        };
        Some(Piece { name: name.clone(), at: branch.at.clone(), is_whole })
    };
    facts.branches.iter().filter_map(piece).collect()
}

/// A command that changes a running cluster's settings defines none.
fn nodes(facts: &Facts) -> Option<Place> {
    let defines = |it: &&Section| match it.standing {
        Standing::Live => true,
        Standing::ClusterWide => false,
        _ => roles::scopes(it).contains(&Scope::Broker) && !is_clients(it),
    };
    let cluster = &facts.cluster;
    let section = facts.sections.iter().find(defines).map(|it| &it.at);
    let pool = cluster.pools.values().next().map(|it| &it.at);
    section.or(pool).or(cluster.broker_ids.values().next()).cloned()
}

/// What a file was about, by the facts that were read from it before one of them was refused.
pub fn doubted(facts: &Facts) -> Doubted {
    let mut doubted = Doubted {
        cluster: nodes(facts).is_some() || pieces(facts).iter().any(|it| it.is_whole),
        topics: Vec::new(),
        clients: facts.sections.iter().any(is_clients) || !facts.layers.is_empty(),
    };
    for section in &facts.sections {
        if let Audience::Topic(name) = &section.audience
            && !name.is_empty()
        {
            doubted.topics.push(name.clone());
        }
    }
    for inner in facts.branches.iter().map(|it| self::doubted(&it.facts)) {
        doubted.cluster |= inner.cluster;
        doubted.topics.extend(inner.topics);
    }
    doubted
}
