//! A check of part of a Git repository must not pass on an assumed cluster while the rest of the
//! repository defines the real one.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use highwater_check::Gate;
use highwater_import::{Choices, Environment, Input, Place, Warning, survey};

use super::walk::{Walk, with_slashes};
use crate::exit::BadInput;

/// The files elsewhere in the repository that define what `checked` only assumes: its cluster, or
/// one of its topics. They are named from the repository's top.
pub fn left_out(named: &[PathBuf], checked: &[Environment], gate: &Gate) -> Vec<Warning> {
    let assumed: Vec<&Environment> = checked.iter().filter(|it| it.at.is_none()).collect();
    let Some(top) = top_above(named).filter(|_| !assumed.is_empty()) else { return Vec::new() };
    let (own, read) = (files(assumed.iter().copied()), files(checked));
    let topics: BTreeSet<&str> = assumed.iter().flat_map(|it| it.estate.topic_names()).collect();
    let mut found: BTreeMap<String, Warning> = BTreeMap::new();
    let environments = match environments_in(&top, &own, gate) {
        Ok(environments) => environments,
        Err(BadInput(cause)) => return vec![unsearched(&cause)],
    };
    for environment in environments {
        // A cluster for development says nothing of the real one.
        if environment.is_development || files([&environment]).is_disjoint(&own) {
            continue;
        }
        let cluster = environment.at.iter().chain(environment.unread_clusters());
        let cluster = cluster.map(|at| (at, "the cluster".to_owned()));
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

/// There are none if a check of the whole repository leaves out the `own` files, as it does tests.
fn environments_in(
    top: &Path,
    own: &BTreeSet<PathBuf>,
    gate: &Gate,
) -> Result<Vec<Environment>, BadInput> {
    let gate = Gate { paths: Vec::new(), ..gate.clone() };
    let inputs = Walk::of(&[top.into()], None, &gate)?.inputs;
    if !inputs.iter().filter_map(location).any(|it| own.contains(&it)) {
        return Ok(Vec::new());
    }
    Ok(survey(inputs, &Choices::default())?.environments)
}

fn unsearched(cause: &str) -> Warning {
    let message = format!(
        "The check assumed a cluster, and could not tell whether the rest of this repository defines the real one. Name the cluster's files too, or exclude enough of the rest that it can be read. The cause: {cause}"
    );
    Warning { at: Place { file: ".".into(), line: 0 }, key: String::new(), message }
}

fn files<'a>(environments: impl IntoIterator<Item = &'a Environment>) -> BTreeSet<PathBuf> {
    environments.into_iter().flat_map(|it| &it.inputs).filter_map(location).collect()
}

fn location(input: &Input) -> Option<PathBuf> {
    Path::new(&input.name).canonicalize().ok()
}
