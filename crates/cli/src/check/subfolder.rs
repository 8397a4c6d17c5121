//! A check of part of a Git repository must not pass on an assumed cluster while the rest of the
//! repository defines the real one.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use highwater_check::Gate;
use highwater_import::{Choices, Environment, Place, Warning, survey};

use super::walk::{Walk, with_slashes};

/// The files elsewhere in the repository that define what `checked` only assumes: its cluster, or
/// one of its topics. They are named from the repository's top.
pub fn left_out(named: &[PathBuf], checked: &[Environment], gate: &Gate) -> Vec<Warning> {
    let assumed: Vec<&Environment> = checked.iter().filter(|it| it.at.is_none()).collect();
    let Some(top) = top_above(named).filter(|_| !assumed.is_empty()) else { return Vec::new() };
    let (own, read) = (files(assumed.iter().copied()), files(checked));
    let topics: BTreeSet<&str> = assumed.iter().flat_map(|it| it.estate.topic_names()).collect();
    let mut found: BTreeMap<String, Warning> = BTreeMap::new();
    for environment in environments_in(&top, gate) {
        // A cluster for development says nothing of the real one.
        if environment.is_development || files([&environment]).is_disjoint(&own) {
            continue;
        }
        let cluster = environment.at.iter().map(|at| (at, "the cluster".to_owned()));
        let declared = environment.estate.topic_declarations().filter(|it| topics.contains(it.0));
        for (at, what) in cluster.chain(declared.map(|(name, at)| (at, format!("topic {name}")))) {
            let path = Path::new(&at.file);
            if path.canonicalize().is_ok_and(|it| !read.contains(&it)) {
                let file = with_slashes(path.strip_prefix(&top).unwrap_or(path));
                let message = format!(
                    "This file of the same repository defines {what}, which the check only assumed because the file is outside what you named. Check the whole repository, or name this file too."
                );
                let at = Place { file: file.clone(), line: at.line };
                found.entry(file).or_insert(Warning { at, key: String::new(), message });
            }
        }
    }
    found.into_values().collect()
}

/// The top of the Git repository that holds the first folder, unless the top itself is checked.
fn top_above(named: &[PathBuf]) -> Option<PathBuf> {
    let named: Vec<PathBuf> = named.iter().filter_map(|it| it.canonicalize().ok()).collect();
    let folder = named.iter().find(|it| it.is_dir())?;
    let top = folder.ancestors().find(|it| it.join(".git").exists())?;
    named.iter().all(|it| it != top).then(|| top.into())
}

/// There are none if the whole repository cannot be checked, as when it is over a limit. The report
/// then still says that the cluster was assumed.
fn environments_in(top: &Path, gate: &Gate) -> Vec<Environment> {
    let gate = Gate { paths: Vec::new(), ..gate.clone() };
    let inputs = Walk::of(&[top.into()], None, &gate).map(|it| it.inputs).unwrap_or_default();
    survey(inputs, &Choices::default()).map(|it| it.environments).unwrap_or_default()
}

fn files<'a>(environments: impl IntoIterator<Item = &'a Environment>) -> BTreeSet<PathBuf> {
    let inputs = environments.into_iter().flat_map(|it| &it.inputs);
    inputs.filter_map(|it| Path::new(&it.name).canonicalize().ok()).collect()
}
