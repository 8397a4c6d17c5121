//! Which project each file is part of, and which project a container runs.

use std::collections::{BTreeMap, BTreeSet};

use highwater_paths as paths;
use highwater_scenario::text;

use super::{ancestors, base_name, below, best, parent, shared};
use crate::names::letters;
use crate::{Input, group};

/// Each folder directly in one of these is a program.
const OF_PROGRAMS: &[&str] = &["apps", "cmd", "microservices", "services"];
/// What lies in one of these runs programs, and is no part of one.
#[rustfmt::skip]
pub const INFRASTRUCTURE: &[&str] = &[
    ".deploy", ".devcontainer", ".docker", ".helm", ".k8s", "ansible", "base", "chart", "charts",
    "clusters", "compose", "deploy", "deployment", "deployments", "devops", "docker",
    "docker-compose", "environments", "envs", "gitops", "helm", "infra", "infrastructure", "k8s",
    "kube", "kubernetes", "kustomize", "manifests", "ops", "overlays", "scripts", "terraform",
];
/// What a container's or an image's name may have after its project's.
const SUFFIXES: &[&str] =
    &["app", "config", "configmap", "deployment", "env", "server", "service", "svc"];

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Project {
    pub root: String,
    /// For an application that gives itself none.
    pub name: String,
}

/// A Compose service, a Kubernetes container or a ConfigMap, with what may show its project.
#[derive(Clone)]
pub struct Run {
    pub name: String,
    pub image: Option<String>,
    /// The folders of its Dockerfile and of its build's context.
    pub built_from: Vec<String>,
}

pub struct Projects {
    /// The folders that have a manifest.
    modules: BTreeSet<String>,
    /// The programs in each folder such as `cmd`.
    programs: BTreeMap<String, BTreeSet<String>>,
    /// What a manifest at the top calls the project, for want of a folder's name.
    top_name: Option<String>,
}

impl Projects {
    pub fn of(inputs: &[Input]) -> Self {
        let (mut modules, mut programs) = (BTreeSet::new(), BTreeMap::<_, BTreeSet<_>>::new());
        let mut top_name = None;
        for input in inputs {
            let path = input.path.as_str();
            if paths::is_manifest(path) {
                let root = manifests_root(path);
                top_name = top_name.or_else(|| own_name(input).filter(|_| root.is_empty()));
                modules.insert(root.to_owned());
            }
            for folder in ancestors(path).filter(|it| OF_PROGRAMS.contains(&base_name(parent(it))))
            {
                programs
                    .entry(parent(folder).to_owned())
                    .or_default()
                    .insert(base_name(folder).to_owned());
            }
        }
        Self { modules, programs, top_name }
    }

    /// The folder of the nearest manifest. Code can call what lies anywhere in it.
    pub fn module<'a>(&self, path: &'a str) -> Option<&'a str> {
        ancestors(path).find(|it| self.modules.contains(*it))
    }

    /// Unset for a file that nothing shows to be part of more than its folder.
    pub fn project(&self, path: &str) -> Option<Project> {
        let module = self.module(path);
        let inside = below(path, module.unwrap_or_default())?;
        let jvm = path.rfind("src/main/").filter(|it| *it >= path.len() - inside.len());
        let root = match jvm {
            Some(end) => path[..end].trim_end_matches('/').to_owned(),
            None => match self.program(path, module) {
                Some(root) => root,
                None if !paths::is_source(path)
                    && !paths::is_image(path)
                    && inside.split_once('/').is_some_and(|it| INFRASTRUCTURE.contains(&it.0)) =>
                {
                    return None;
                }
                None => module?.to_owned(),
            },
        };
        Some(self.at(root))
    }

    pub fn at(&self, root: String) -> Project {
        let folder = base_name(group::without_plain_folders(&root));
        let name = self.top_name.as_deref().filter(|_| folder.is_empty()).unwrap_or(folder).into();
        Project { root, name }
    }

    /// One of a module's several programs, or a service that has no manifest.
    fn program(&self, path: &str, module: Option<&str>) -> Option<String> {
        let Some(module) = module else {
            let is_listed = |it: &&str| self.programs.contains_key(parent(it));
            return ancestors(path).filter(is_listed).last().map(String::from);
        };
        let mut steps = below(path, module)?.split('/');
        let (list, name, _) = (steps.next()?, steps.next()?, steps.next()?);
        // Go keeps a program's own packages under its name.
        let list = if ["internal", "pkg"].contains(&list) { "cmd" } else { list };
        let list = if module.is_empty() { list.into() } else { format!("{module}/{list}") };
        let programs = self.programs.get(&list)?;
        (programs.len() > 1 && programs.contains(name) && name != "kafka")
            .then(|| format!("{list}/{name}"))
    }
}

/// An image's recipe may lie in a folder of its own.
fn manifests_root(path: &str) -> &str {
    let folder = parent(path);
    match path.find("src/main/") {
        Some(end) if paths::is_image(path) => path[..end].trim_end_matches('/'),
        _ if paths::is_image(path)
            && [".docker", "deploy", "docker"].contains(&base_name(folder)) =>
        {
            parent(folder)
        }
        _ => folder,
    }
}

fn own_name(manifest: &Input) -> Option<String> {
    let text = text::decode(&manifest.bytes);
    let name = match base_name(&manifest.path) {
        "package.json" => {
            serde_json::from_str::<serde_json::Value>(&text).ok()?["name"].as_str()?.to_owned()
        }
        "go.mod" => text.lines().find_map(|it| it.strip_prefix("module "))?.to_owned(),
        "pom.xml" => {
            let own = text.split_once("</parent>").map_or(&*text, |it| it.1);
            own.split_once("<artifactId>")?.1.split('<').next()?.to_owned()
        }
        "pyproject.toml" | "Cargo.toml" => {
            text.lines().find_map(|it| it.strip_prefix("name = "))?.to_owned()
        }
        _ => return None,
    };
    Some(base_name(name.trim().trim_matches(['"', '\''])).into())
}

/// The projects that use Kafka, by what a container may know them by.
#[derive(Default)]
pub struct Directory {
    by_root: BTreeMap<String, Project>,
    by_name: BTreeMap<String, BTreeSet<Project>>,
    by_stem: BTreeMap<String, BTreeSet<Project>>,
}

/// A name without the word that only says what kind of thing it names.
fn stem(name: &str) -> String {
    let short = name.rsplit_once(['-', '_']).filter(|it| SUFFIXES.contains(&it.1));
    short.map_or_else(|| letters(name), |it| stem(it.0))
}

impl Directory {
    pub fn add(&mut self, project: &Project, name: &str) {
        self.by_root.insert(project.root.clone(), project.clone());
        if !letters(name).is_empty() && name.len() < 256 {
            self.by_name.entry(letters(name)).or_default().insert(project.clone());
            self.by_stem.entry(stem(name)).or_default().insert(project.clone());
        }
    }

    /// The project that the file at `path` means. Of two with one name, it is the nearer.
    pub fn find(&self, run: &Run, path: &str) -> Option<&Project> {
        let image = run.image.as_deref().and_then(|it| base_name(it).split([':', '@']).next());
        let names =
            || [Some(run.name.as_str()), image].into_iter().flatten().filter(|it| it.len() < 256);
        let exact = names().filter_map(|it| self.by_name.get(&letters(it)));
        let mut named = exact.chain(names().filter_map(|it| self.by_stem.get(&stem(it))));
        let named = named.next().into_iter().flatten();
        // A build that is given says where the project is, or at least where to look.
        let fits = |it: &&Project| {
            run.built_from.is_empty()
                || run
                    .built_from
                    .iter()
                    .any(|folder| it.root == *folder || below(&it.root, folder).is_some())
        };
        let built = |folder: Option<&String>| {
            self.by_root.get(manifests_root(&format!("{}/Dockerfile", folder?)))
        };
        let nearest = best(named.filter(fits).take(256), |it| shared(&it.root, path));
        let named = nearest.first().copied().filter(|_| nearest.len() == 1);
        match run.built_from.first() == run.built_from.last() {
            true => named.or(built(run.built_from.first())),
            false => built(run.built_from.first()).or(named).or(built(run.built_from.last())
                .filter(|_| {
                    run.built_from[0]
                        .rsplit('/')
                        .next()
                        .is_some_and(|it| INFRASTRUCTURE.contains(&it))
                })),
        }
    }
}
