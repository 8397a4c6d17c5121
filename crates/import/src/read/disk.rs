//! Whether a node's log directory outlasts its container.

use super::Reader;
use super::container::Container;
use super::image::Image;
use crate::{CaveatKind, Place};

/// Something that is mounted in a container.
pub struct Disk {
    pub target: String,
    pub at: Place,
    /// The key that makes it go with the container or the pod, such as `tmpfs`.
    pub fleeting: Option<&'static str>,
}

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
    pub(super) fn check_disks(&mut self, container: &Container, first: usize) {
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
        let mut holders = folders.split(',').take(64).filter_map(holder);
        if let Some((key, at)) = holders.find_map(|it| Some((it.fleeting?, &it.at))) {
            let message = "With its log directory here, a node loses its disk whenever its container or pod is replaced, and simulated brokers keep theirs. Put log.dirs on a lasting volume.";
            self.facts.doubt_cluster(CaveatKind::Brokers, at, key, message);
        }
    }
}
