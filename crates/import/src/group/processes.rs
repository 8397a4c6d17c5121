//! Which variables may change a Kafka setting, and deployments that disagree on one.

use std::collections::{BTreeMap, BTreeSet};

use crate::facts::layers::is_under;
use crate::facts::{Entry, Layer, Program};
use crate::names::letters;
use crate::{Caveat, CaveatKind};

/// Whether it only says where Kafka is, or who may reach it.
pub fn is_address(entry: &Entry) -> bool {
    let key = letters(&entry.key);
    let words = [
        "basicauth",
        "bootstrap",
        "brokerlist",
        "brokers",
        "password",
        "sasl",
        "security",
        "ssl",
        "url",
        "username",
    ];
    words.iter().any(|it| key.contains(it))
        || ["host", "port", "addr", "address"].iter().any(|it| key.ends_with(it))
}

pub fn decides(entry: &Entry) -> bool {
    let key = letters(&entry.key);
    (is_under(entry, KAFKA_KEYS) || key.starts_with("kafka") || key.ends_with("profilesactive"))
        && !is_address(entry)
}

/// The variables of all the containers that run a project are laid over its files. If they differ,
/// what is checked may be what none of them runs.
pub(super) fn doubt_differences(layers: &mut [Layer]) {
    let files = layers.iter().filter(|it| it.is_file()).flat_map(|it| &it.entries);
    let read: BTreeSet<String> = files.filter(|it| decides(it)).flat_map(references).collect();
    let mut containers: BTreeMap<&Program, BTreeMap<String, &Entry>> = BTreeMap::new();
    for layer in layers
        .iter()
        .filter(|it| !it.is_file() && it.program.process.is_some() && it.program.project.is_some())
    {
        let entries = layer.entries.iter().map(|it| (letters(&it.key), it));
        let entries = entries.filter(|it| decides(it.1) || read.contains(&it.0));
        containers.entry(&layer.program).or_default().extend(entries);
    }
    let differs = |own: &BTreeMap<String, &Entry>, other: &BTreeMap<String, &Entry>| {
        let mut entries =
            own.iter().filter(|it| other.get(it.0).map(|it| &it.value) != Some(&it.1.value));
        entries.next().map(|it| it.1.at.clone())
    };
    let all: Vec<_> = containers.values().collect();
    if let Some(at) =
        all.windows(2).find_map(|it| differs(it[0], it[1]).or_else(|| differs(it[1], it[0])))
    {
        let message = "Another container runs the same application without this value, and the two are checked as one. Put each deployment in a folder or a file that is named for its environment, or exclude one in highwater.toml.";
        // Whichever profile applies, its variables do.
        layers
            .iter_mut()
            .rev()
            .take(1)
            .for_each(|it| it.caveats.push(Caveat::new(CaveatKind::Unread, &at, message)));
    }
}

pub const KAFKA_KEYS: &[&str] = &["mpmessaging", "springcloudstream", "springkafka"];

/// The variables that an entry's value refers to, as bare letters.
pub fn references(entry: &Entry) -> impl Iterator<Item = String> {
    entry.value.split("${").skip(1).filter_map(|rest| rest.split([':', '}']).next().map(letters))
}
