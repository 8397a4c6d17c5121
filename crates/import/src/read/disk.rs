//! Whether a node's log directory outlasts its container.

use super::Reader;
use super::container::{Container, Disk};
use super::image::Image;
use crate::CaveatKind;
use crate::facts::Located;
use crate::facts::layout::Storage;

fn default_folders(image: Image) -> &'static str {
    match image {
        Image::Bitnami => "/bitnami/kafka/data",
        Image::Wurstmeister => "/kafka/kafka-logs",
        Image::Confluent => "/var/lib/kafka/data",
        _ => "/var/lib/kafka/data,/tmp/kafka-logs,/tmp/kraft-combined-logs",
    }
}

impl Reader<'_> {
    /// The node's sections start at `first`.
    pub(super) fn storage_of(
        &mut self,
        container: &Container,
        first: usize,
    ) -> Option<Located<Storage>> {
        let sections = &self.facts.sections[first..];
        let get = |key| sections.iter().rev().find_map(|it| it.get(key));
        let stated = get("log.dirs").or(get("log.dir")).map(|it| it.value.as_str());
        let folders = stated.unwrap_or(default_folders(container.image()));
        let holder = |folder: &str| {
            let folder = std::path::Path::new(folder.trim());
            let disks = container.disks.iter();
            match folder.has_root() {
                true => disks
                    .filter(|it| folder.starts_with(&it.target))
                    .max_by_key(|it| it.target.len()),
                // A variable may name any of them.
                false => disks.max_by_key(|it| it.fleeting.is_some()),
            }
        };
        let mut holders: Vec<_> = folders.split(',').take(64).map(holder).collect();
        // Of the folders that an image may use, the one with something mounted on it is meant.
        if stated.is_none() && holders.iter().any(Option::is_some) {
            holders.retain(Option::is_some);
        }
        let is_elsewhere = stated.is_none() && !container.image().is_known();
        let storage = |holder: &Option<&Disk>| {
            let value = match (holder, &container.pod) {
                // The image may use another of its folders.
                (Some(Disk { fleeting: None, .. }), _)
                    if stated.is_none() && folders.contains(',') =>
                {
                    return None;
                }
                (Some(Disk { fleeting: None, .. }), _) => Storage::Persistent,
                (Some(_), _) => Storage::Ephemeral,
                (None, None) => Storage::Container,
                // An image that we do not know may keep its logs on any of the volumes.
                (None, Some(_)) if is_elsewhere && !container.disks.is_empty() => return None,
                (None, Some(_)) => Storage::Ephemeral,
            };
            Some(Located { value, at: holder.map_or(&container.at, |it| &it.at).clone() })
        };
        let all: Vec<_> = holders.iter().filter_map(storage).collect();
        let mut worst = all.iter().max_by_key(|it| it.value)?.clone();
        if worst.value == Storage::Ephemeral && all.iter().any(|it| it.value != worst.value) {
            worst.value = Storage::PartlyEphemeral;
        }
        if let Some(disk) = holders.iter().flatten().find(|it| it.fleeting == Some("tmpfs")) {
            let message = "With its log directory here, a node loses its disk whenever it stops, and a simulated broker that crashes keeps its own. Put log.dirs on a lasting volume.";
            self.facts.doubt_cluster(CaveatKind::Brokers, &disk.at, "tmpfs", message);
        }
        Some(worst)
    }
}
