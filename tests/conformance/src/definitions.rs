//! The jars' own definitions of their settings, and how the catalogue departs from them.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, Result};
use highwater_scenario::catalogue::{self, Entry, Kind, Lookup, Platform, Scope};
use highwater_scenario::{Client, Release};
use serde::Deserialize;
use serde_json::Value;

use crate::home;
use crate::recording::{read_json, write_json};

/// Type, default and valid values, as Kafka prints them.
#[derive(Deserialize)]
struct Definition(String, Option<String>, Option<String>);

fn file(version: &str) -> PathBuf {
    home(&format!("definitions/kafka-{version}.json"))
}

pub fn save(version: &str, definitions: &Value) -> Result<()> {
    write_json(&file(version), definitions)
}

/// One line for each thing that the catalogue has wrong about that release.
pub fn departures(version: &str) -> Result<Vec<String>> {
    let scopes: BTreeMap<String, BTreeMap<String, Definition>> = read_json(&file(version))?;
    let platform = Platform { release: version.parse()?, zookeeper: false, client: Client::Java };
    let mut departures = Vec::new();
    for scope in Scope::ALL {
        let defined = scopes.get(scope.name()).context("a scope is missing")?;
        let mut note = |name: &str, fault: String| {
            departures.push(format!("{version} {} {name}: {fault}", scope.name()));
        };
        for entry in catalogue::entries(scope, Client::Java).filter(|it| it.exists_on(platform)) {
            match defined.get(entry.name) {
                None => note(entry.name, "Kafka has no such setting".into()),
                Some(definition) => {
                    let default = wrong_default(entry, definition, platform.release);
                    let range = wrong_range(entry, definition, platform.release);
                    default.into_iter().chain(range).for_each(|fault| note(entry.name, fault));
                }
            }
        }
        for name in defined.keys() {
            if catalogue::look_up(name, scope, Client::Java) == Lookup::Unknown {
                note(name, "the catalogue would refuse it as unknown".into());
            }
        }
    }
    Ok(departures)
}

fn wrong_default(entry: &Entry, definition: &Definition, release: Release) -> Option<String> {
    let ours = entry.default_in(release);
    let agrees = match &definition.1 {
        Some(text) => entry.parse(&text.replace("class ", ""), release).is_ok_and(|it| it == ours),
        // An unset class or assignor stands for the built-in behaviour, which has a name here.
        None => ours.is_none() || matches!(entry.kind, Kind::Choice(_)),
    };
    (!agrees).then(|| format!("the default is {:?}, not {ours:?}", definition.1))
}

fn wrong_range(entry: &Entry, definition: &Definition, release: Release) -> Option<String> {
    let Definition(kind, _, valid) = definition;
    let type_max = match kind.as_str() {
        "SHORT" => i16::MAX.into(),
        "INT" => i32::MAX.into(),
        "LONG" => i64::MAX,
        "DOUBLE" => {
            let ours = format!("[{},...,{}]", entry.min_in(release) / 1000, entry.max / 1000);
            let agrees = matches!(entry.kind, Kind::Ratio) && valid.as_ref() == Some(&ours);
            return (!agrees).then(|| format!("the range is {valid:?}, not {ours}"));
        }
        _ => return refused_choice(entry, valid.as_deref()?, release),
    };
    let bounds = valid.as_deref().unwrap_or_default().trim_matches(['[', ']']).split_once(",...");
    let (min, max) = bounds.unwrap_or_default();
    let max = max.trim_start_matches(',').parse().unwrap_or(type_max);
    let min = min.parse().map_or_else(|_| least_meaningful(entry.name), |min| (min, false));
    let ours = ((entry.min_in(release), entry.takes_negatives), entry.max);
    ((min, max) != ours).then(|| format!("the range is {:?}, not {ours:?}", (min, max)))
}

/// The minimum that the catalogue must have where Kafka's definition gives none, and whether Kafka
/// treats every lower number like it.
fn least_meaningful(name: &str) -> (i64, bool) {
    match name {
        // `KafkaConfig` and `UnifiedLog` turn the limit off for any number below 0.
        "log.retention.bytes"
        | "log.retention.hours"
        | "log.retention.minutes"
        | "log.retention.ms"
        | "retention.bytes" => (-1, true),
        // Kafka only compares these with a size, a time or a share that cannot be negative.
        "group.min.session.timeout.ms"
        | "leader.imbalance.per.broker.percentage"
        | "replica.fetch.min.bytes"
        | "replica.fetch.wait.max.ms" => (0, true),
        // Kafka refuses 0 later, when it makes a topic, a log or a transaction with it.
        "default.replication.factor" | "log.roll.ms" | "transaction.timeout.ms" => (1, false),
        // Any other is a period or a timeout, which means nothing below 0.
        _ => (0, false),
    }
}

fn refused_choice(entry: &Entry, valid: &str, release: Release) -> Option<String> {
    let listed = valid.split_once('[')?.1.trim_end_matches(']').replace("PnDTnHnMn.nS", "PT1H");
    let refused = listed.split(", ").find(|choice| entry.parse(choice, release).is_err())?;
    Some(format!("`{refused}` is valid"))
}
