//! Code that several programs share. Its clients run in each of them, and not by themselves.

use std::collections::{BTreeMap, BTreeSet};

use highwater_paths as paths;
use highwater_scenario::text;

use super::file::{File, Kind, Relevance};
use super::path::{base_name, below, parent};
use super::projects::{self, Projects};
use super::signs;
use crate::facts::Project;

/// A Go package, or a whole module in another language, by its folder.
type Unit<'a> = &'a str;

/// Tells each file of a library which applications depend on it.
pub fn share(files: &mut [File], projects: &Projects) {
    let hosts = hosts(files, projects);
    for file in files.iter_mut().filter(|it| it.kind == Kind::Application) {
        if let Some(hosts) = hosts.get(unit(file, projects)) {
            file.input.role.hosts.clone_from(hosts);
            // Spring reads the application's own file in place of a library's.
            if signs::is_profiles(&file.path) {
                file.relevance = Relevance::Named;
            }
        }
    }
}

fn is_shared_package(file: &File, projects: &Projects) -> bool {
    let module = &file.input.role.module;
    file.path.ends_with(".go")
        && projects::home(&file.input) == module
        && projects.has_programs(module)
}

fn unit<'a>(file: &'a File, projects: &Projects) -> Unit<'a> {
    match is_shared_package(file, projects) {
        true => parent(&file.input.path),
        false => projects::home(&file.input),
    }
}

/// For each library with a client, the applications that reach it.
fn hosts(files: &[File], projects: &Projects) -> BTreeMap<String, Vec<Project>> {
    let own = || {
        files.iter().filter(|it| it.kind == Kind::Application && it.input.role.project.is_some())
    };
    // Whatever has an image, a container or Kafka settings of its own runs by itself.
    let run = files.iter().flat_map(|it| it.input.role.runs.values()).map(|it| it.root.as_str());
    let started =
        own().filter(|it| paths::is_image(&it.path) || it.is_entry).map(|it| unit(it, projects));
    let programs: BTreeSet<Unit> = run.chain(started).collect();
    let mut by_name: BTreeMap<String, BTreeSet<Unit>> = BTreeMap::new();
    for file in own().filter(|it| !programs.contains(unit(it, projects))) {
        let name = match is_shared_package(file, projects) {
            true => below(parent(&file.input.path), &file.input.role.module).map(String::from),
            false => projects::own_name(&file.input).or_else(|| {
                file.path.contains("build.gradle").then(|| base_name(parent(&file.path)).into())
            }),
        };
        by_name.entry(name.unwrap_or_default()).or_default().insert(unit(file, projects));
    }
    by_name.remove("");
    let mut dependents: BTreeMap<Unit, BTreeSet<Unit>> = BTreeMap::new();
    for file in own().filter(|it| {
        !by_name.is_empty() && (it.path.ends_with(".go") || paths::is_manifest(&it.path))
    }) {
        let (text, from) = (text::decode(&file.input.bytes), unit(file, projects));
        for units in references(&file.path, &text).filter_map(|it| by_name.get(it)) {
            let is_near = |it: &&Unit| {
                !file.path.ends_with(".go") || below(it, &file.input.role.module).is_some()
            };
            for library in units.iter().filter(is_near).filter(|it| **it != from) {
                dependents.entry(library).or_default().insert(from);
            }
        }
    }
    let telling: BTreeSet<Unit> = own()
        .filter(|it| it.relevance == Relevance::Telling)
        .map(|it| unit(it, projects))
        .collect();
    let by_unit: BTreeMap<Unit, &File> = own().map(|it| (unit(it, projects), it)).collect();
    let of_library = |library: &Unit| {
        let (mut seen, mut waiting) = (BTreeSet::from([*library]), vec![*library]);
        while let Some(unit) = waiting.pop() {
            waiting
                .extend(dependents.get(unit).into_iter().flatten().filter(|it| seen.insert(**it)));
        }
        // A module may take a library for other things than Kafka. A package's importer cannot.
        let is_package = is_shared_package(by_unit[library], projects);
        seen.retain(|it| !dependents.contains_key(it) && (is_package || telling.contains(it)));
        let hosts = seen.iter().filter_map(|it| by_unit[it].input.role.project.clone());
        let hosts: BTreeSet<Project> = hosts.collect();
        (!hosts.is_empty()).then(|| (library.to_string(), hosts.into_iter().collect()))
    };
    telling.iter().filter(|it| dependents.contains_key(*it)).filter_map(of_library).collect()
}

/// What may be the names of the packages or modules that a file depends on.
fn references<'a>(path: &str, text: &'a str) -> Box<dyn Iterator<Item = &'a str> + 'a> {
    if path.ends_with("pom.xml") {
        let dependencies = text.split("<dependency>").skip(1);
        return Box::new(
            dependencies.filter_map(|it| it.split("<artifactId>").nth(1)?.split('<').next()),
        );
    }
    let quoted = text.lines().flat_map(|it| it.split(['"', '\'']).skip(1).step_by(2));
    match path.ends_with(".go") {
        // An import is the module's path and then the package's folder.
        true => {
            Box::new(quoted.flat_map(|it| it.match_indices('/').take(16).map(|at| &it[at.0 + 1..])))
        }
        false => Box::new(quoted.filter_map(|it| it.rsplit(['/', ':']).next())),
    }
}
