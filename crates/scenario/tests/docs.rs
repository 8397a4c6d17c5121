//! The manual is true. `UPDATE=1 cargo test -p highwater-scenario` rewrites the settings page.

use std::path::Path;

use highwater_scenario::catalogue::{self, Entry, Kind, Scope};
use highwater_scenario::library::AutoCommit;
use highwater_scenario::{
    Client, ConsumerId, ProducerId, Release, Scenario, Setting, Span, limits,
};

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

#[test]
fn the_table_of_libraries_is_current() {
    let mut table = String::new();
    for &client in Client::ALL {
        let mut rows: Vec<_> =
            client.versions().into_iter().map(|it| (it, defaults(client, it))).collect();
        rows.dedup_by(|older, newer| older.1 == newer.1);
        table.extend(
            rows.iter().map(|(version, cells)| format!("| `{client}` | {version} | {cells} |\n")),
        );
    }
    assert!(
        include_str!("../../../docs/libraries.md").contains(&format!("|---|\n{table}\n")),
        "{table}"
    );
}

fn defaults(client: Client, version: Release) -> String {
    let library = format!("topic = 't', client = '{client}', client_version = '{version}'");
    let text = format!(
        "producers = [{{ name = 'p', {library} }}]\nconsumers = [{{ name = 'c', {library}, config.'group.id' = 'g' }}]"
    );
    let plan = Scenario::parse(&text).unwrap().plan().unwrap();
    let (producer, consumer) =
        (plan.config.producer(ProducerId(0)), plan.config.consumer(ConsumerId(0)));
    let rules = client.rules(version);
    let yes = |it: bool| if it { "yes" } else { "no" };
    let acks = ["0", "1", "all"][producer.acks() as usize];
    let gives_up =
        match (producer.number(Setting::Retries), producer.span(Setting::DeliveryTimeoutMs)) {
            (0, _) => "at the first failure".to_owned(),
            (retries @ ..1_000, _) => format!("after {retries} retries"),
            (_, Span::FOREVER) => "never".to_owned(),
            (_, timeout) => format!("after {timeout}"),
        };
    let interval = consumer.span(Setting::AutoCommitIntervalMs);
    let (commits, is_early) = match rules.auto_commit {
        AutoCommit::InPoll => (format!("inside a poll, every {interval}"), false),
        AutoCommit::Background => (
            format!("in the background, every {interval}"),
            rules.commits_records_in_hand(consumer),
        ),
        AutoCommit::AfterFetch => ("after each fetched batch".to_owned(), false),
        AutoCommit::BeforeHandler => ("before each record".to_owned(), true),
    };
    format!(
        "{acks} | {} | {gives_up} | {} | {commits} | {}",
        yes(producer.flag(Setting::EnableIdempotence)),
        yes(!producer.partitioner().ignores_keys()),
        yes(is_early)
    )
}

const INTRODUCTION: &str = "# Settings

This page lists the Kafka settings that the model obeys. You can use any other real setting, but it has
no effect, and Highwater reports it as not modelled. [Scenarios](scenarios.md#kafka-settings) explains
how settings combine.

- A default is that of the newest release, unless the table says otherwise.
- *Live* says whether a `set` event can change the setting during a run.
- Producers and Consumers list the Java client's settings. Each other [library](libraries.md) has its
  own table below them, which names the Java setting that does the same job.
- Times are in milliseconds in every library, unless the setting's name has another unit.

Do not edit this page. `UPDATE=1 cargo test -p highwater-scenario --test docs` generates it from
`catalogue` and `library` in `crates/scenario/src`.
";

fn settings_page() -> String {
    let mut page = INTRODUCTION.to_owned();
    for (scope, title) in
        Scope::ALL.into_iter().zip(["Brokers", "Topics", "Producers", "Consumers"])
    {
        page += &format!("\n## {title}\n\n| Setting | Meaning | Values | Default | Live |\n");
        page += "|---|---|---|---|---|\n";
        for entry in catalogue::entries(scope, Client::Java) {
            let (Entry { name, help, .. }, values) = (entry, values(entry));
            let live = if entry.dynamic { "yes" } else { "no" };
            page +=
                &format!("| `{name}` | {help} | {values} | {} | {live} |\n", default(entry, scope));
        }
    }
    for &client in &Client::ALL[1..] {
        page +=
            &format!("\n## {}\n\n| Setting | For | Meaning | Values | Default |\n", client.title());
        page += "|---|---|---|---|---|\n";
        for entry in Setting::all().filter_map(|setting| setting.own_entry(client)) {
            if matches!(entry.scopes[0], Scope::Producer | Scope::Consumer) {
                page += &library_row(entry);
            }
        }
    }
    page
}

fn library_row(entry: &Entry) -> String {
    let names = [entry.name].into_iter().chain(entry.aliases.iter().copied());
    let names = names.map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ");
    let whose = if let [scope] = entry.scopes { scope.name() } else { "both" };
    let meaning = match entry.setting.own_entry(Client::Java) {
        Some(java) if java.help == entry.help => format!("As Java's `{}`.", java.name),
        _ => entry.help.to_owned(),
    };
    format!(
        "| {names} | {whose} | {meaning} | {} | {} |\n",
        values(entry),
        default(entry, entry.scopes[0])
    )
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
    if entry.takes_negatives {
        text += &format!("; a lower number acts as {}", entry.min);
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
    if ![Release::OLDEST, Release::new(0, 0)].contains(&entry.since) {
        text += &format!("; since {}", entry.since);
    }
    if let Some(zookeeper) = entry.zookeeper {
        text += if zookeeper { "; ZooKeeper only" } else { "; KRaft only" };
    }
    text
}
