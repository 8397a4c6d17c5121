//! `spring.config.import` and configuration servers: settings that lie in another place.

use std::collections::{BTreeMap, BTreeSet};

use crate::facts::{Entry, Layer};
use crate::{Caveat, CaveatKind};

/// These hold passwords and addresses, and like the environment are taken to hold nothing else.
const SECRET_STORES: &[&str] = &["aws-secretsmanager:", "configtree:", "sm:", "vault:", ".env"];
/// How an application names a configuration server without an import.
const SERVERS: &[&str] = &["spring.cloud.config.uri", "spring.cloud.nacos.config.server-addr"];

/// The name of each file that the layer imports, without its folder, and where.
fn imports(layer: &Layer) -> impl Iterator<Item = (&str, &Entry)> {
    layer.list("spring.config.import").flat_map(|entry| {
        let locations = entry.value.split([',', ';']).map(str::trim).filter(|it| !it.is_empty());
        let files = locations.filter(|it| !SECRET_STORES.iter().any(|store| it.contains(store)));
        files.map(move |location| {
            // A hint such as `[.yaml]` gives the format of a file that has no extension.
            let path = location.split('[').next().unwrap_or(location);
            (path.rsplit(['/', ':']).next().unwrap_or(path), entry)
        })
    })
}

pub fn imported_files(layers: &[Layer]) -> impl Iterator<Item = &str> {
    layers.iter().flat_map(imports).map(|(name, _)| name)
}

/// The files that some layer imports. Their names do not make them a profile's.
pub(super) fn mark(layers: &mut [Layer]) -> BTreeSet<String> {
    let named: BTreeSet<String> = imported_files(layers).map(String::from).collect();
    // The first file is the one that Spring starts from, even if another imports it in turn.
    let first = layers.first().map(|layer| layer.program.clone());
    let mut imported = BTreeSet::new();
    for layer in layers.iter_mut().filter(|it| it.is_file() && Some(&it.program) != first.as_ref())
    {
        if named.contains(layer.program.file_name()) {
            imported.insert(layer.program.file_name().into());
            layer.file_profile = None;
        }
    }
    imported
}

/// Puts each imported file just above the layer that imports it, and leaves out the others.
pub(super) fn arrange(
    layers: Vec<Layer>,
    imported: &BTreeSet<String>,
    caveats: &mut Vec<Caveat>,
) -> Vec<Layer> {
    let mut known = imported.clone();
    let mut files: BTreeMap<String, Vec<Layer>> = BTreeMap::new();
    let mut waiting = Vec::new();
    for layer in layers.into_iter().rev() {
        let name = layer.program.file_name().to_owned();
        match layer.is_file() && imported.contains(&name) {
            true => files.entry(name.clone()).or_default().push(layer),
            false => waiting.push(layer),
        }
        known.insert(name);
    }
    let mut arranged = Vec::new();
    while let Some(layer) = waiting.pop() {
        let named: Vec<_> = imports(&layer).collect();
        for (name, _) in named.iter().rev() {
            waiting.extend(files.remove(*name).unwrap_or_default());
        }
        let missing = named.iter().find(|(name, _)| !known.contains(*name)).map(|it| it.1);
        if let Some(entry) = missing.or(SERVERS.iter().find_map(|key| layer.list(key).next())) {
            let message = "Spring takes further settings from the place that this line names, and they override these. Put that file beside this one, or leave the line out if the file has no Kafka settings.";
            caveats.push(Caveat::new(CaveatKind::Unread, &entry.at, message));
        }
        arranged.push(layer);
    }
    arranged
}
