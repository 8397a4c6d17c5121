//! Which project each file is part of, and which project a container runs.

use std::collections::{BTreeMap, BTreeSet};

use highwater_paths as paths;
use highwater_scenario::text;

use super::path::{ancestors, base_name, below, parent};
use super::signs;
use crate::facts::Project;
use crate::{Input, group};

/// Each folder directly in one of these is a program.
const OF_PROGRAMS: &[&str] = &["apps", "cmd", "microservices", "services"];
const ENTRIES: &[&str] = &["__main__.py", "app.py", "main.go", "main.py"];
/// What lies in one of these runs programs, and is no part of one.
#[rustfmt::skip]
pub const INFRASTRUCTURE: &[&str] = &[
    ".deploy", ".devcontainer", ".docker", ".helm", ".k8s", "ansible", "base", "chart", "charts",
    "clusters", "compose", "deploy", "deployment", "deployments", "devops", "docker",
    "docker-compose", "environments", "envs", "gitops", "helm", "infra", "infrastructure", "k8s",
    "kube", "kubernetes", "kustomize", "manifests", "ops", "overlays", "scripts", "terraform",
];

pub struct Projects {
    /// The folders that have a manifest.
    modules: BTreeSet<String>,
    /// The programs in each folder such as `cmd`, or at the top of a module.
    programs: BTreeMap<String, BTreeSet<String>>,
    /// Those that Maven or Gradle builds.
    jvm: BTreeSet<String>,
    /// Those that have an image of their own.
    imaged: BTreeSet<String>,
    /// For each JVM module, those of its own modules that have Spring's or Quarkus's files.
    started: BTreeMap<String, BTreeSet<String>>,
    /// What a manifest at the top calls the project, for want of a folder's name.
    top_name: Option<String>,
}

impl Projects {
    pub fn of(inputs: &[Input]) -> Self {
        let manifests = || inputs.iter().filter(|it| paths::is_manifest(&it.path));
        let at_top = manifests().filter(|it| parent(&it.path).is_empty());
        let mut projects = Self {
            modules: manifests().map(|it| manifests_root(&it.path).into()).collect(),
            jvm: manifests()
                .filter(|it| {
                    ["pom.xml", ".gradle", ".kts"].iter().any(|end| it.path.ends_with(end))
                })
                .map(|it| parent(&it.path).into())
                .collect(),
            imaged: manifests()
                .filter(|it| paths::is_image(&it.path))
                .map(|it| manifests_root(&it.path).into())
                .collect(),
            programs: BTreeMap::new(),
            started: BTreeMap::new(),
            top_name: at_top.filter_map(own_name).next(),
        };
        for path in inputs.iter().map(|it| it.path.as_str()) {
            let listed = ancestors(path).filter(|it| OF_PROGRAMS.contains(&base_name(parent(it))));
            for folder in listed.chain(projects.started_by(path)) {
                projects
                    .programs
                    .entry(parent(folder).into())
                    .or_default()
                    .insert(base_name(folder).into());
            }
            if let Some((root, _)) =
                path.rsplit_once("/src/main/").filter(|_| signs::is_profiles(path))
            {
                projects.started.entry(parent(root).into()).or_default().insert(root.into());
            }
        }
        projects
    }

    /// The folder at the top of a module whose program starts in this file.
    fn started_by<'a>(&self, path: &'a str) -> Option<&'a str> {
        let module = self.module(path).filter(|_| ENTRIES.contains(&base_name(path)))?;
        let folder = ancestors(path).find(|it| parent(it) == module && *it != module)?;
        let is_plain = [OF_PROGRAMS, INFRASTRUCTURE, &["internal", "pkg", "src", "tools"]]
            .concat()
            .contains(&base_name(folder));
        let is_at_top = parent(path) == folder || below(path, folder)?.starts_with("cmd/");
        (is_at_top && !is_plain).then_some(folder)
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
            Some(end) => self.whole(path[..end].trim_end_matches('/')).to_owned(),
            None => match self.program(path, module) {
                Some(root) => root,
                None if !paths::is_source(path)
                    && !paths::is_image(path)
                    && inside.split_once('/').is_some_and(|it| INFRASTRUCTURE.contains(&it.0)) =>
                {
                    return None;
                }
                None => self.whole(module?).to_owned(),
            },
        };
        Some(self.at(root))
    }

    /// A service may be built from several modules, of which only one can be started.
    fn whole<'a>(&self, module: &'a str) -> &'a str {
        let is_started = self.started.get(parent(module)).is_some_and(|it| it.contains(module));
        if self.imaged.contains(module) && !is_started {
            return module;
        }
        let is_whole = |it: &&str| {
            self.modules.contains(*it) && self.started.get(*it).is_some_and(|it| it.len() == 1)
        };
        let is_jvm = |it: &&str| self.jvm.contains(*it);
        let above = ancestors(module).take_while(is_jvm).find(is_whole);
        above
            .filter(|it| is_jvm(&module) && (it.contains('/') || self.started.len() == 1))
            .unwrap_or(module)
    }

    /// Whether the module holds several programs.
    pub fn has_programs(&self, module: &str) -> bool {
        let lists =
            OF_PROGRAMS.iter().map(|it| format!("{module}/{it}").trim_start_matches('/').into());
        lists
            .chain([module.to_owned()])
            .any(|it| self.programs.get(&it).is_some_and(|it| it.len() > 1))
    }

    pub fn at(&self, root: String) -> Project {
        let folder = base_name(group::without_plain_folders(&root));
        let name = self.top_name.as_deref().filter(|_| folder.is_empty()).unwrap_or(folder).into();
        Project { root, name }
    }

    /// One of a module's several programs, or a service that has no manifest.
    fn program(&self, path: &str, module: Option<&str>) -> Option<String> {
        let Some(module) = module else {
            let is_listed = |it: &&str| OF_PROGRAMS.contains(&base_name(parent(it)));
            return ancestors(path).filter(is_listed).last().map(String::from);
        };
        let steps: Vec<&str> = below(parent(path), module)?.split('/').take(2).collect();
        let inside =
            |name: &str| if module.is_empty() { name.into() } else { format!("{module}/{name}") };
        let (list, name): (String, _) = match steps[..] {
            // Go keeps a program's own packages under its name.
            ["internal" | "pkg", name] => (inside("cmd"), name),
            [list, name] if OF_PROGRAMS.contains(&list) => (inside(list), name),
            _ => (module.into(), steps[0]),
        };
        let programs = self.programs.get(&list)?;
        let root = format!("{list}/{name}").trim_start_matches('/').into();
        (programs.len() > 1 && programs.contains(name) && name != "kafka").then_some(root)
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

/// What a manifest calls its project.
pub fn own_name(manifest: &Input) -> Option<String> {
    let text = paths::is_manifest(&manifest.path).then(|| text::decode(&manifest.bytes))?;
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

/// The folder of the file's project.
pub fn home(input: &Input) -> &str {
    input.role.project.as_ref().map_or_else(|| group::root_of(&input.path), |it| &it.root)
}
