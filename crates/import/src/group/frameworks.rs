//! Which files and variables make up each Spring Boot or Quarkus application.

use std::collections::{BTreeMap, BTreeSet};

use super::applications::{folder, root};
use super::processes::{self, KAFKA_KEYS, decides, references};
use crate::facts::layers::{self, is_under};
use crate::facts::{Entry, Facts, Layer, Program};
use crate::names::letters;
use crate::{Caveat, CaveatKind, placeholder, quarkus, spring};

/// What a Compose file may call the service of its only application.
pub(super) const PLAIN_SERVICES: &[&str] =
    &["api", "app", "application", "backend", "server", "service", "web"];

pub(super) struct Layered {
    pub name: String,
    /// Its files first.
    pub layers: Vec<Layer>,
}

pub(super) fn applications(files: &[Facts]) -> Vec<Layered> {
    let (files, processes): (Vec<_>, Vec<_>) =
        files.iter().flat_map(programs).partition(|it| it[0].is_file());
    let mut applications = join_files(files);
    let names = names(&applications);
    let (scripts, processes): (Vec<_>, Vec<_>) =
        processes.into_iter().partition(|it| spring::is_scripts(&it[0]));
    // An image's variables lie below a container's, and do not show which container runs it.
    let (images, processes): (Vec<_>, Vec<_>) =
        processes.into_iter().partition(|it| it[0].program.is_image());
    let starters = owners(&scripts, &applications, &names);
    let owners = [&images, &processes].map(|it| owners(it, &applications, &names)).concat();
    let mut strays = Vec::new();
    for (process, owner) in images.into_iter().chain(processes).zip(owners) {
        match owner {
            Some(index) => applications[index].extend(process),
            None => strays.push(process),
        }
    }
    doubt_strays(&mut applications, &strays);
    applications.iter_mut().for_each(|it| processes::doubt_differences(it));
    // A script that lies in no application's project may start any of them.
    for (script, owner) in scripts.iter().zip(starters) {
        let all = applications.iter_mut().enumerate();
        all.filter(|it| owner.is_none_or(|own| own == it.0))
            .for_each(|it| it.1.extend_from_slice(script));
    }
    let named = applications.into_iter().zip(names).map(|(layers, name)| Layered { name, layers });
    let alone =
        strays.into_iter().filter(|it| it.iter().any(|it| it.has(KAFKA_KEYS))).map(|layers| {
            let program = &layers[0].program;
            let name =
                own_name(&layers).unwrap_or(program.owner().unwrap_or(folder(program)).into());
            Layered { name, layers }
        });
    named.chain(alone).collect()
}

/// The layers of each file or process. Two files pasted as one are told apart by their names.
fn programs(facts: &Facts) -> Vec<Vec<Layer>> {
    let mut programs: Vec<Vec<Layer>> = Vec::new();
    let mut name = None;
    for layer in &facts.layers {
        let alone = std::slice::from_ref(layer);
        let own = own_name(alone).filter(|_| layer.is_file() && !spring::is_overlay(alone));
        let is_renamed = name.is_some() && own.is_some() && name != own;
        match programs.last_mut().filter(|it| it[0].program == layer.program && !is_renamed) {
            Some(program) => {
                program.push(layer.clone());
                name = name.or(own);
            }
            None => {
                programs.push(vec![layer.clone()]);
                name = own;
            }
        }
    }
    programs
}

/// The name that the layers give their application.
pub fn own_name(layers: &[Layer]) -> Option<String> {
    let keys = ["spring.application.name", "quarkus.application.name"];
    let name =
        layers.iter().find_map(|layer| keys.iter().find_map(|key| layer.list(key).next()))?;
    layers::resolve(&name.value, &layers::values(layers)).filter(|name| !placeholder::is_open(name))
}

/// A project's folder, or a ConfigMap in a file there.
fn home(program: &Program) -> (String, Option<String>) {
    let map = program.owner().filter(|_| program.project.is_none());
    (root(program).into(), map.map(String::from))
}

/// Whether the framework looks for a file of this name.
fn is_standard(program: &Program) -> bool {
    // A configuration server's file has the name of its application.
    let served = program.project.iter().filter(|it| !program.path.starts_with(&it.root));
    let stems = ["application", "bootstrap", "microprofile-config"].into_iter();
    stems.chain(served.map(|it| it.name.as_str())).any(|stem| {
        program.stem().strip_prefix(stem).is_some_and(|it| it.is_empty() || it.starts_with('-'))
    })
}

/// Joins the standard files of one folder, then the files that they import, then profiles' files.
fn join_files(files: Vec<Vec<Layer>>) -> Vec<Vec<Layer>> {
    let mut homes: BTreeMap<_, Vec<Vec<Layer>>> = BTreeMap::new();
    let mut order = Vec::new();
    for file in files {
        let home = home(&file[0].program);
        if !homes.contains_key(&home) {
            order.push(home.clone());
        }
        homes.entry(home).or_default().push(file);
    }
    order.iter().filter_map(|home| homes.remove(home)).flat_map(join_neighbours).collect()
}

fn join_neighbours(mut files: Vec<Vec<Layer>>) -> Vec<Vec<Layer>> {
    let mut importers: BTreeMap<String, Program> = BTreeMap::new();
    for file in &files {
        for name in spring::imported_files(file).filter(|it| *it != file[0].program.file_name()) {
            importers.entry(name.into()).or_insert_with(|| file[0].program.clone());
        }
    }
    let importer = |file: &[Layer]| importers.get(file[0].program.file_name());
    // Spring lets a file in `config/` override the one above it.
    files.sort_by_cached_key(|file| {
        let program = &file[0].program;
        let is_served = program.process.is_some() || !program.path.starts_with(root(program));
        let is_outside = (is_served, program.path.contains("config/application"));
        (importer(file).is_some(), spring::is_overlay(file), is_outside)
    });

    let mut applications: Vec<Vec<Layer>> = Vec::new();
    let mut by_program: BTreeMap<Program, usize> = BTreeMap::new();
    let mut by_name: BTreeMap<String, usize> = BTreeMap::new();
    // The application of the standard files, and its name.
    let mut standard: Option<(usize, Option<String>)> = None;
    let mut bases = 0;
    for file in files {
        let (program, name) = (file[0].program.clone(), own_name(&file));
        let is_overlay = spring::is_overlay(&file);
        let joined = if let Some(importer) = importer(&file) {
            let only = standard.as_ref().map(|it| it.0).or((bases == 1).then_some(0));
            by_program.get(importer).copied().or(only)
        } else if is_overlay {
            let namesake = name.as_ref().and_then(|name| by_name.get(name).copied());
            namesake.or(standard.as_ref().map(|it| it.0)).or((bases == 1).then_some(0))
        } else {
            let fits = |(_, known): &&(usize, Option<String>)| {
                is_standard(&program)
                    && !by_program.contains_key(&program)
                    && (known.is_none() || name.is_none() || *known == name)
            };
            standard.as_ref().filter(fits).map(|it| it.0)
        };
        let index = joined.unwrap_or_else(|| {
            bases += usize::from(!is_overlay);
            applications.push(Vec::new());
            applications.len() - 1
        });
        if is_standard(&program) {
            let (known, known_name) = standard.get_or_insert((index, None));
            if *known == index && known_name.is_none() {
                known_name.clone_from(&name);
            }
        }
        by_name.extend(name.map(|name| (name, index)));
        by_program.insert(program, index);
        applications[index].extend(file);
    }
    applications
}

/// Each one's own name, else its folder's, or its file's where it shares the folder.
fn names(applications: &[Vec<Layer>]) -> Vec<String> {
    let mut neighbours: BTreeMap<_, usize> = BTreeMap::new();
    for layers in applications {
        *neighbours.entry(home(&layers[0].program)).or_default() += 1;
    }
    let name = |layers: &Vec<Layer>| {
        let program = &layers[0].program;
        let fallback = match program.owner() {
            _ if neighbours[&home(program)] > 1 && !is_standard(program) => program.stem(),
            Some(owner) if program.project.is_none() => owner,
            _ => folder(program),
        };
        own_name(layers).unwrap_or(fallback.into())
    };
    applications.iter().map(name).collect()
}

/// For each process, the application whose files its variables override.
fn owners(
    processes: &[Vec<Layer>],
    applications: &[Vec<Layer>],
    names: &[String],
) -> Vec<Option<usize>> {
    // A name or a folder that two applications share is neither's.
    let unique = |keys: &mut dyn Iterator<Item = String>| {
        let mut found: BTreeMap<String, Option<usize>> = BTreeMap::new();
        for (index, key) in keys.enumerate() {
            found.entry(key).and_modify(|it| *it = None).or_insert(Some(index));
        }
        found
    };
    let programs = || applications.iter().map(|layers| &layers[0].program);
    let by_name = unique(&mut names.iter().map(|name| letters(name)));
    let by_folder = unique(&mut programs().map(|it| letters(folder(it))));
    let by_root = unique(&mut programs().map(|it| root(it).into()));
    let owner = |process: &Vec<Layer>| {
        let program = &process[0].program;
        let Some(service) = program.owner().filter(|_| program.project.is_none()) else {
            return *by_root.get(root(program))?;
        };
        let mut names =
            own_name(process).into_iter().chain([service.into()]).map(|it| letters(&it));
        names.find_map(|name| [&by_name, &by_folder].iter().find_map(|it| *it.get(&name)?))
    };
    let mut owners: Vec<Option<usize>> = processes.iter().map(owner).collect();
    if let [only] = applications
        && owners.iter().all(Option::is_none)
    {
        let wanted: BTreeSet<String> =
            only.iter().flat_map(|layer| &layer.entries).flat_map(references).collect();
        let is_read = |it: &Entry| {
            is_under(it, &["spring"])
                || is_under(it, quarkus::SIGNS)
                || wanted.contains(&letters(&it.key))
        };
        let reads =
            |index: &usize| processes[*index].iter().flat_map(|it| &it.entries).any(is_read);
        let fitting: Vec<usize> = (0..processes.len()).filter(reads).collect();
        if let [index] = fitting[..]
            && may_run(&processes[index][0].program, only, &names[0])
        {
            owners[index] = Some(0);
        }
    }
    owners
}

/// Whether nothing says that the only process is for another application than the only one.
fn may_run(process: &Program, application: &[Layer], name: &str) -> bool {
    let Some(service) = process.owner().map(letters) else { return true };
    let (name, home) = (letters(name), root(&application[0].program));
    PLAIN_SERVICES.contains(&service.as_str())
        || !name.is_empty() && (service.contains(&name) || name.contains(&service))
        || own_name(application).is_none() && (home.is_empty() || home == root(process))
}

/// A variable that fills in a Kafka setting may reach an application whose own process is not known.
fn doubt_strays(applications: &mut [Vec<Layer>], strays: &[Vec<Layer>]) {
    let variables = strays.iter().flatten().flat_map(|layer| &layer.entries);
    let variables: BTreeMap<String, &Entry> = variables.map(|it| (letters(&it.key), it)).collect();
    let is_built_in = |it: &Layer| it.is_file() || it.program.is_image();
    for layers in applications.iter_mut().filter(|it| it.iter().all(is_built_in)) {
        for layer in layers {
            let mut wanted = layer.entries.iter().filter(|it| decides(it)).flat_map(references);
            if let Some(variable) = wanted.find_map(|name| variables.get(&name)) {
                let message = "An application's Kafka settings read this variable, but nothing shows that it runs here. Give the service the name of the application or of its folder, or check them apart.";
                layer.caveats.push(Caveat::new(CaveatKind::Unread, &variable.at, message));
            }
        }
    }
}
