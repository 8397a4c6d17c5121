//! The clusters that a repository defines, and which file holds which part of each.

use std::collections::{BTreeMap, BTreeSet};

use super::contents::ClusterPiece;
use super::file::{File, Kind, Relevance};
use super::path::{base_name, best, parent, shared};
use super::signs;
use crate::stage::{Level, Stage};
use crate::{Error, Place, names};

/// Each is imported and searched by itself.
pub const MAX_ENVIRONMENTS: usize = 64;

#[derive(Clone)]
pub struct Cluster {
    /// The name that the files give it, else that of its file or its folder.
    pub name: String,
    /// Its first file's.
    pub path: String,
    pub at: Place,
    pub kind: Kind,
    pub stage: Option<Stage>,
    /// Each file, and which of its pieces are this cluster's.
    pub files: BTreeMap<usize, Vec<usize>>,
    /// The name by which its parts refer to it.
    label: String,
    namespace: String,
    /// It is not only named by its topics.
    pub is_defined: bool,
}

pub fn too_many(at: &Place) -> Error {
    let message = format!(
        "The repository has more than {MAX_ENVIRONMENTS} environments, which is the limit, and this is one of them. Check a folder further down, or exclude some paths in highwater.toml."
    );
    Error::at(at, message)
}

/// `nodes/broker-1` and `nodes/broker-2` hold one cluster.
fn nodes_folder(path: &str) -> &str {
    let is_nodes = |name: &str| {
        let word = name.trim_end_matches(|c: char| c.is_ascii_digit());
        let is_numbered = word.len() < name.len();
        ["config", "kraft", "broker", "brokers", "controller", "controllers"].contains(&name)
            || is_numbered
                && ["broker", "controller", "kafka", "node", "server"]
                    .iter()
                    .any(|it| word.trim_end_matches(['-', '_']).ends_with(it))
    };
    let mut folder = parent(path);
    while is_nodes(base_name(folder)) {
        folder = parent(folder);
    }
    folder
}

/// Strimzi's resources start their home with their namespace.
fn namespace<'a>(file: &File, piece: &'a ClusterPiece) -> &'a str {
    piece.name.home.strip_suffix(&file.input.path).unwrap_or_default().trim_end_matches('/')
}

fn of_piece(file: &File, piece: &ClusterPiece) -> Cluster {
    let label = piece.name.name.clone();
    let namespace = namespace(file, piece).to_owned();
    let is_file = label == file.input.path;
    // The nodes of plain workloads are named by their folder and their namespace.
    let is_workload = piece.name.home.is_empty();
    let name = match parent(&file.path) {
        _ if is_file => file.path.replace(".override.", "."),
        "" if is_workload => file.path.clone(),
        folder if is_workload => folder.into(),
        _ => label.clone(),
    };
    let own = (!is_file).then(|| Stage::of_name(base_name(&label)).or(Stage::of_name(&namespace)));
    Cluster {
        name: names::typable(&name),
        path: file.path.clone(),
        at: piece.at.clone(),
        kind: file.kind,
        stage: file.stage.clone().or(own.flatten()),
        files: BTreeMap::new(),
        label,
        namespace,
        is_defined: piece.is_whole || is_workload,
    }
}

pub fn find(files: &[File]) -> Result<Vec<Cluster>, Error> {
    let mut all: Vec<Cluster> = Vec::new();
    let pieces = |is_whole| {
        let each = files.iter().enumerate().filter(|it| it.1.relevance == Relevance::Telling);
        let each = each.flat_map(|(index, file)| {
            file.pieces.iter().enumerate().map(move |(order, piece)| (index, file, order, piece))
        });
        each.filter(move |it| it.3.is_whole == is_whole)
    };
    for (index, file, order, piece) in pieces(true).chain(pieces(false)) {
        let own = of_piece(file, piece);
        let fits = |it: &usize| {
            let cluster = &all[*it];
            let is_staged_alike = match (&own.stage, &cluster.stage) {
                (Some(own), Some(theirs)) => own.covers(theirs) || theirs.covers(own),
                // A stage's own topics may be for a cluster that all stages share.
                (Some(_), None) => cluster.is_defined,
                _ => true,
            };
            let is_apart = !own.namespace.is_empty()
                && !cluster.namespace.is_empty()
                && own.namespace != cluster.namespace
                && !cluster.is_defined;
            !piece.is_whole && cluster.label == own.label && is_staged_alike && !is_apart
        };
        let mut owners = best((0..all.len()).filter(fits), |it| {
            let cluster = &all[*it];
            let is_in_namespace = !own.namespace.is_empty() && cluster.namespace == own.namespace;
            (
                is_in_namespace,
                own.stage.is_some() && cluster.stage.is_some(),
                shared(&cluster.path, &file.path),
            )
        });
        if owners.is_empty() {
            owners.push(all.len());
            all.push(own);
        }
        owners.into_iter().for_each(|it| all[it].files.entry(index).or_default().push(order));
        if all.len() > MAX_ENVIRONMENTS {
            return Err(too_many(&piece.at));
        }
    }
    // A chart's own values are not run as they are where production has values of its own.
    let is_for_production =
        |it: &&Cluster| it.stage.as_ref().is_some_and(|it| it.level == Level::Production);
    let overlays =
        all.iter().filter(is_for_production).flat_map(|it| it.files.keys()).map(|it| &files[*it]);
    let bases: BTreeSet<&usize> =
        overlays.filter(|it| signs::is_values(&it.path)).flat_map(|it| &it.needs).collect();
    all.retain(|it| !it.files.keys().any(|it| bases.contains(it)));
    for (index, file) in files.iter().enumerate() {
        let Some(at) = &file.nodes else { continue };
        // What Kafka's tools printed is of a running cluster, whatever lies beside it.
        let is_printed = file.path.ends_with(".txt");
        let folder = if is_printed { parent(&file.path) } else { nodes_folder(&file.path) };
        // Each Compose file and each resource is a cluster by itself, even if it cannot be read.
        let is_alone = matches!(file.kind, Kind::Local | Kind::Deployed);
        let folder = if is_alone { &file.path } else { folder };
        let label = format!("{folder}\n{is_printed}");
        let known = all.iter().position(|it| it.label == label && it.stage == file.stage);
        let known = known.unwrap_or_else(|| {
            all.push(Cluster {
                name: names::typable(if folder.is_empty() { &file.path } else { folder }),
                path: file.path.clone(),
                at: at.clone(),
                kind: file.kind,
                stage: file.stage.clone(),
                files: BTreeMap::new(),
                label,
                namespace: String::new(),
                is_defined: true,
            });
            all.len() - 1
        });
        all[known].files.insert(index, Vec::new());
        if all.len() > MAX_ENVIRONMENTS {
            return Err(too_many(at));
        }
    }
    // Some tools print only what adds to the others' output, such as the release.
    for cluster in all.iter_mut().filter(|it| it.path.ends_with(".txt")) {
        let is_beside = |it: &(usize, &File)| {
            it.1.path.ends_with(".txt")
                && parent(&it.1.path) == parent(&cluster.path)
                && it.1.stage == cluster.stage
        };
        let beside: Vec<usize> =
            files.iter().enumerate().filter(is_beside).map(|it| it.0).collect();
        cluster.files.extend(beside.into_iter().map(|it| (it, Vec::new())));
    }
    Ok(all)
}
