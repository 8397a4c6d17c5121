//! The manual is true. `UPDATE=1 cargo test -p highwater-scenario` rewrites the settings page.

use std::path::Path;

use highwater_scenario::catalogue::{self, Entry, Kind, Scope};
use highwater_scenario::{Client, Scenario, limits};

const SCENARIOS: &str = include_str!("../../../docs/scenarios.md");

#[test]
fn the_examples_are_valid() {
    for language in ["```toml\n", "```json\n"] {
        let blocks: Vec<_> = SCENARIOS.split(language).skip(1).collect();
        assert!(!blocks.is_empty());
        for block in blocks {
            Scenario::parse(block.split("```").next().unwrap()).unwrap();
        }
    }
}

#[test]
fn every_limit_is_listed() {
    for limit in limits::ALL {
        let row = format!("| {} | {} |", limit.most, limit.unit);
        assert!(SCENARIOS.replace(',', "").contains(&row.replace(',', "")), "{row}");
    }
}

#[test]
fn the_settings_page_is_current() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/settings.md");
    if std::env::var_os("UPDATE").is_some() {
        std::fs::write(&path, settings_page()).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == settings_page(), "rerun with UPDATE=1");
}

const INTRODUCTION: &str = "# Settings

These are the Kafka settings that the model obeys. Any other real setting is accepted and reported as
not modelled. [Scenarios](scenarios.md#kafka-settings) says how settings combine.

Defaults are those of the newest release unless the table says otherwise. *Live* settings can be
changed by a `set` event. A client table has the Java client's values, and librdkafka's where they differ.

The page is generated from `crates/scenario/src/catalogue/` by
`UPDATE=1 cargo test -p highwater-scenario --test docs`.
";

fn settings_page() -> String {
    let mut page = INTRODUCTION.to_owned();
    for (scope, title) in
        Scope::ALL.into_iter().zip(["Brokers", "Topics", "Producers", "Consumers"])
    {
        let has_clients = matches!(scope, Scope::Producer | Scope::Consumer);
        let (column, rule) = if has_clients { (" librdkafka |", "---|") } else { ("", "") };
        page +=
            &format!("\n## {title}\n\n| Setting | Meaning | Values | Default |{column} Live |\n");
        page += &format!("|---|---|---|---|{rule}---|\n");
        let others: Vec<_> = catalogue::entries(scope, Client::Librdkafka).collect();
        for entry in catalogue::entries(scope, Client::Java) {
            let other = others.iter().find(|other| other.setting == entry.setting);
            let other = other.map_or("absent".to_owned(), |other| difference(entry, other));
            page += &row(entry, &default(entry, scope), has_clients.then_some(&other));
        }
        for entry in others.iter().filter(|entry| entry.only == Some(Client::Librdkafka)) {
            page += &row(entry, "absent", Some(&default(entry, scope)));
        }
    }
    page
}

fn row(entry: &Entry, default: &str, librdkafka: Option<&String>) -> String {
    let librdkafka = librdkafka.map_or(String::new(), |cell| format!(" {cell} |"));
    let live = if entry.dynamic { "yes" } else { "no" };
    let Entry { name, help, .. } = entry;
    format!("| `{name}` | {help} | {} | {default} |{librdkafka} {live} |\n", values(entry))
}

fn number(value: i64) -> String {
    match value {
        i64::MAX => "2^63-1".to_owned(),
        0x7FFF_FFFF => "2^31-1".to_owned(),
        _ => value.to_string(),
    }
}

fn spelt(entry: &Entry, value: i64) -> String {
    match entry.kind {
        Kind::Choice(_) | Kind::Flag => class_name(&entry.format(value)),
        Kind::Ratio => entry.format(value),
        _ => number(value),
    }
}

fn class_name(value: &str) -> String {
    format!("`{}`", value.rsplit('.').next().unwrap())
}

fn values(entry: &Entry) -> String {
    let mut text = match entry.kind {
        Kind::Flag => "boolean".to_owned(),
        Kind::Ratio => "0 to 1".to_owned(),
        Kind::Text => "a name".to_owned(),
        Kind::Choice(_) => {
            entry.choices().into_iter().map(class_name).collect::<Vec<_>>().join(", ")
        }
        _ => format!("{} to {}", entry.min, number(entry.max)),
    };
    if let Some((release, min)) = entry.earlier_min {
        text += &format!("; from {min} before {release}");
    }
    if let Some(value) = entry.unlimited {
        text += &format!("; {} is no limit", number(value));
    }
    text
}

fn default(entry: &Entry, scope: Scope) -> String {
    let mut text = entry.default.map_or("unset".to_owned(), |value| spelt(entry, value));
    if let Some((release, value)) = entry.earlier_default {
        text += &format!("; {} before {release}", spelt(entry, value));
    }
    if scope == Scope::Topic {
        text += &format!("; from the brokers' `{}`", entry.inherits[0].name());
    }
    if entry.since > highwater_scenario::Release::OLDEST {
        text += &format!("; since {}", entry.since);
    }
    if let Some(zookeeper) = entry.zookeeper {
        text += if zookeeper { "; ZooKeeper only" } else { "; KRaft only" };
    }
    text
}

fn difference(java: &Entry, librdkafka: &Entry) -> String {
    let names = [librdkafka.name].into_iter().chain(librdkafka.aliases.iter().copied());
    let mut parts: Vec<_> =
        names.filter(|name| *name != java.name).map(|name| format!("`{name}`")).collect();
    if values(java) != values(librdkafka) {
        parts.push(values(librdkafka));
    }
    if java.default != librdkafka.default || java.earlier_default.is_some() {
        parts.push(format!("default {}", default(librdkafka, Scope::Producer)));
    }
    if parts.is_empty() { "same".to_owned() } else { parts.join("; ") }
}
