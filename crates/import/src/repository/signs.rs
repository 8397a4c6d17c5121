//! What a glance at a file's name and text tells: whether it is about Kafka, or may serve one that is.

use highwater_paths as paths;
use highwater_scenario::text;

use super::path::{base_name, parent};
use crate::stage::Stage;
use crate::{Input, guess, is_scenario, names};

/// Words, in lower case, that nothing but Kafka and its libraries have.
#[rustfmt::skip]
const KAFKAS: &[&str] = &[
    "kafka", "sarama", "franz-go", "kgo.", "strimzi", "redpanda", "aws_msk", "aws::msk",
    "bootstrap.servers", "bootstrap-servers", "bootstrap_servers", "bootstrapservers",
    "import faust", "quixstreams", ":brod", "producerconfig.", "consumerconfig.",
    "rpk topic ", "rpk -",
];
/// In source these may be any program's. In a file of settings they are Kafka's.
#[rustfmt::skip]
const SETTINGS: &[&str] = &[
    "advertised.listeners", "auto.offset.reset", "broker.id", "connector.class",
    "enable.auto.commit", "enable.idempotence", "insync.replicas", "log.dirs", "max.poll.",
    "process.roles", "replication.factor", "unclean.leader", "zookeeper.connect",
];
/// With `acks`, the clients' settings that decide a guarantee, as bare letters.
#[rustfmt::skip]
const DECIDING: &[&str] = &[
    "ackmode", "autocommit", "autooffsetreset", "autooffsetstore", "deliverytimeoutms",
    "idempotence", "idempotent", "isolationlevel", "maxinflight", "messagesendmaxretries",
    "messagetimeoutms", "requestsperconnection", "requiredacks", "transactionalid",
    "transactionidprefix",
];
/// What Kafka's tools print.
#[rustfmt::skip]
const PRINTED: &[&str] = &[
    "partitioncount:", "replicationfactor:", "configs for ", "sensitive=", "supportedminversion",
    "currentvoters:", " rack: ", "isr:", "config values:",
];
/// Words in the paths of source files that may hold a handler, a topic's name or a setting.
#[rustfmt::skip]
const HELPERS: &[&str] = &[
    "config", "const", "consum", "event", "handl", "listen", "messag", "process", "produc",
    "publish", "settings", "subscri", "worker",
];

/// Highwater's own files quote settings, and may have any name: a baseline, a gate, and reports.
const OURS: &[(&str, &[&str])] = &[
    ("", &["\nknown = [", "\nunread = ["]),
    (".toml", &["\n[assume]"]),
    (".toml", &["\n[[exceptions]]", "guarantee"]),
    (".json", &["\"in_service\":", "\"guarantees\":"]),
    (".json", &["\"not_modelled\":", "\"assumptions\":"]),
    (".json", &["\"ruleid\":", "sarif"]),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sign {
    /// It names Kafka, one of its libraries or one of its settings.
    Kafka,
    /// It does not, but may give such a file a value, a function, a version or a process.
    Support,
    Unrelated,
}

/// A cheap look at one file. A survey needs no other files than those for which this is true.
pub fn concerns_kafka(input: &Input) -> bool {
    sign(input) != Sign::Unrelated
}

pub fn is_comment(line: &str) -> bool {
    let line = line.trim_start();
    ["#", "//", "/*", "* ", "<!--", "-- "].iter().any(|it| line.starts_with(it))
        && !line.starts_with("#include")
}

/// Whether a key or a variable, in any spelling, ends in a client's setting that decides a guarantee.
pub fn is_deciding(name: &str) -> bool {
    let letters = names::letters(name);
    DECIDING.iter().any(|it| letters.ends_with(it))
        || letters.ends_with("acks") && guess::words(name).last().is_some_and(|it| it == "acks")
}

pub fn has_deciding(text: &str) -> bool {
    text.split(|c: char| !c.is_ascii_alphanumeric() && !"._-".contains(c)).any(is_deciding)
}

/// The files that this one overrides by the convention of its name, as `config.prod.yaml` does
/// `config.yaml`, and `production.json` does `default.json`.
pub fn bases(path: &str) -> Vec<String> {
    let name = base_name(path);
    let Some((stem, extension)) = name.rsplit_once('.') else { return Vec::new() };
    let formats = ["cfg", "conf", "ini", "json", "properties", "toml", "yaml", "yml"];
    // These have rules of their own.
    if !formats.contains(&extension)
        || is_profiles(path)
        || is_values(path)
        || stem.contains("compose")
    {
        return Vec::new();
    }
    let is_variant = |it: &str| Stage::of_name(it).is_some() || it.starts_with("override");
    let cuts = stem.match_indices(['.', '-', '_']);
    let cuts = cuts.filter(|it| it.1 == "." || is_variant(&stem[it.0 + 1..]));
    let shared = |start: &str| ["base", "common", "default"].map(|it| format!("{start}{it}"));
    let mut stems: Vec<String> = Vec::new();
    for (index, _) in cuts {
        stems.push(stem[..index].into());
        stems.extend(shared(&stem[..=index]));
    }
    if is_variant(stem) {
        stems.extend(shared(""));
    }
    let folder = &path[..path.len() - name.len()];
    stems.iter().map(|it| format!("{folder}{it}.{extension}")).collect()
}

/// The text in lower case, without the lines that are comments.
pub fn plain(input: &Input) -> String {
    let text = text::decode(&input.bytes).replace('\0', "");
    let lines: Vec<&str> = text.lines().filter(|it| !is_comment(it)).collect();
    format!("\n{}\n", lines.join("\n")).to_ascii_lowercase()
}

/// The walk has left out what is not wanted, so a file of any name here is one that the user gave.
pub fn sign(input: &Input) -> Sign {
    let path = input.path.replace('\\', "/").to_ascii_lowercase();
    let name = base_name(&path);
    if paths::may_be_script(&path) && !input.bytes.starts_with(b"#!") {
        return Sign::Unrelated;
    }
    let text = plain(input);
    let is_ours = |(end, marks): &(&str, &[&str])| {
        name.ends_with(end) && marks.iter().all(|it| text.contains(it))
    };
    if OURS.iter().any(is_ours) {
        return Sign::Unrelated;
    }
    let has = |words: &[&str]| words.iter().any(|it| text.contains(it));
    let ends = |ends: &[&str]| ends.iter().any(|it| name.ends_with(it));
    let starts = |starts: &[&str]| starts.iter().any(|it| name.starts_with(it));
    let (is_kafkas, is_support) = if paths::is_manifest(name) {
        (has(KAFKAS), true)
    } else if paths::is_source(name) {
        let end: Vec<&str> = path.rsplit('/').take(2).collect();
        let is_helper = HELPERS.iter().any(|word| end.iter().any(|it| it.contains(word)));
        let is_program = ["main", "app", "server"].contains(&name.split('.').next().unwrap_or(""));
        (
            names_kafka_in_code(&text),
            is_helper
                || is_program
                || holds_constants(&text)
                || has(&["topic", "producer", "consumer", "streambridge"]),
        )
    } else if is_for_logging(name) {
        (has_appender(&text), false)
    } else if has(&["\"op\":", "- op:", "{op:"]) && has(&["/spec/"]) {
        // A JSON patch means nothing without the kustomization that names it.
        (false, true)
    } else if ends(&[".txt"]) {
        (has(PRINTED), false)
    } else if ends(&[".toml", ".json"]) && is_scenario(&input.bytes) || is_workflow(&text) {
        (false, false)
    } else {
        let is_yaml = ends(&[".yaml", ".yml"]);
        let is_support = starts(&[".env", "application", "bootstrap", "microprofile-config"])
            || ends(&[".env", ".tf", ".tfvars", ".versions.toml"])
            || is_yaml && name.contains("compose")
            || is_values(&path)
            || starts(&["kustomization"])
            || is_yaml && starts(&["chart."])
            || is_yaml && has(&["containers:", "kind: configmap", "\nservices:", " op: "]);
        let is_support = is_support
            || names_profiles(input)
            || has(&["topic", "acks:", "acks=", "acks\""])
            || !bases(&path).is_empty() && has_deciding(&text);
        let is_named = name.contains("kafka")
            || ends(&[".properties"]) && has(&["\nacks", "\nlinger.ms", "\ngroup.id"])
            || is_yaml && path.split('/').skip(1).any(|it| it == "kafka");
        (has(KAFKAS) || has(SETTINGS) || is_named, is_support)
    };
    match (is_kafkas, is_support) {
        (true, _) => Sign::Kafka,
        // Nothing looks for a value in a file of another name, so keeping it would hide that it is unused.
        (_, true) if paths::wants(&path) => Sign::Support,
        _ => Sign::Unrelated,
    }
}

/// In a sentence, as in a log's message, the word shows no client.
fn names_kafka_in_code(text: &str) -> bool {
    let is_code = |line: &str| {
        let mut rests = line.match_indices("kafka").map(|it| &line[it.0 + it.1.len()..]);
        let goes_on = |rest: &str| {
            rest.strip_prefix(' ').is_some_and(|it| it.starts_with(char::is_alphabetic))
        };
        let is_import = ["from ", "import "].iter().any(|it| line.trim_start().starts_with(it));
        rests.any(|it| is_import || !goes_on(it))
    };
    KAFKAS[1..].iter().any(|it| text.contains(it))
        || text.contains("kafka") && text.lines().any(is_code)
}

/// Whether a file that does not name Kafka may still give a program its variables or its versions.
pub fn may_set_up(input: &Input) -> bool {
    let ends = [".conf", ".json", ".sh", ".sql"];
    let is_data =
        ends.iter().any(|it| input.path.ends_with(it)) && !paths::is_manifest(&input.path);
    !paths::is_source(&input.path) && !is_data || names_profiles(input)
}

/// Whether it is a script that may choose Spring's profiles.
pub fn names_profiles(input: &Input) -> bool {
    is_script(&input.path) && plain(input).replace('_', ".").contains("spring.profiles.")
}

/// Whether source code has strings and hardly a call, as a file of names for others to use does.
fn holds_constants(text: &str) -> bool {
    text.len() < 1 << 16
        && text.matches('(').count() <= 4
        && ["=\"", "= \"", "='", "= '", ": \"", ": '"].iter().any(|it| text.contains(it))
}

/// Whether Spring or Quarkus chooses among such files by its own profiles.
pub fn is_profiles(path: &str) -> bool {
    let (stem, extension) = base_name(path).rsplit_once('.').unwrap_or_default();
    let first = stem.split('-').next().unwrap_or_default();
    ["application", "bootstrap"].contains(&first)
        && ["properties", "yaml", "yml"].contains(&extension)
}

/// Whether it is named as a Helm chart's values are.
pub fn is_values(path: &str) -> bool {
    [".yaml", ".yml"].iter().any(|it| path.ends_with(it))
        && (base_name(path).contains("values") || base_name(parent(path)) == "values")
}

pub fn is_script(path: &str) -> bool {
    [".bash", ".sh", "Makefile", "makefile"].iter().any(|it| path.ends_with(it))
        || paths::may_be_script(path)
        || paths::is_windows_script(path)
}

/// Someone who looks at a topic by hand runs no application.
pub fn runs_console_client(script: &Input) -> bool {
    let text = plain(script);
    ["kafka-console-", "-console-consumer", "-console-producer", "-perf-test", "kafkacat", "kcat "]
        .iter()
        .any(|it| text.contains(it))
        && !text.contains("connector.class")
}

/// Whether a text that may not parse sets up a whole cluster.
pub fn defines_cluster(input: &Input) -> bool {
    let text = plain(input);
    let signs = [
        "kind: kafka\n",
        "advertised.listeners",
        "_advertised_listeners",
        "process.roles",
        "_process_roles",
        "log.dirs",
    ];
    !paths::is_source(&input.path) && signs.iter().any(|it| text.contains(it))
}

fn is_for_logging(name: &str) -> bool {
    ["log4j", "logback", "logging."].iter().any(|it| name.contains(it))
}

/// Kafka's own `log4j.properties` calls an appender that writes to a file `kafkaAppender`.
fn has_appender(text: &str) -> bool {
    ["kafkalog4jappender", "kafka.kafkaappender", "<kafka "].iter().any(|it| text.contains(it))
        || text.replace(' ', "").contains(".type=kafka\n")
}

/// Whether a file inside another, as in a ConfigMap, only sets up logging to somewhere else.
pub fn only_logs(name: &str, text: &str) -> bool {
    is_for_logging(name) && !has_appender(&text.to_ascii_lowercase())
}

/// A CI job's broker is a test's.
fn is_workflow(text: &str) -> bool {
    text.contains("\njobs:") && text.contains("steps:")
}

/// Whether a file that cannot be parsed would have told of a cluster, a topic or a client.
pub fn looks_like_configuration(input: &Input) -> bool {
    let text = plain(input);
    let has = |words: &[&str]| words.iter().any(|it| text.contains(it));
    let lines = || text.lines().map(str::trim);
    let is_resource = lines().any(|it| {
        let kind = it.trim_start_matches(['-', ' ']).strip_prefix("kind:").unwrap_or_default();
        ["kafka", "kafkaconnect", "kafkaconnector", "kafkanodepool", "kafkatopic"]
            .contains(&kind.trim_matches([' ', '"', '\'']))
    });
    let is_node = lines().any(|it| it.starts_with("image:") && it.contains("kafka:"))
        || has(&["_advertised_listeners", "_process_roles"]);
    let is_springs = has(&["\nspring:"]) && has(&[" kafka:"]) || has(&["spring.kafka."]);
    let is_setting = |word: &str| {
        let is_decisive = |key: &str| {
            let is_modelled = names::Scope::ALL.into_iter().any(|it| names::is_modelled(it, key));
            is_modelled && !["batch.size", "group.id", "retries"].contains(&key)
        };
        guess::setting(word).is_some_and(|it| is_decisive(it.1))
    };
    let mut words = text.split(|c: char| !c.is_ascii_alphanumeric() && !"._-".contains(c));
    let is_code = paths::is_source(&input.path) && has(&["producer", "consumer"]);
    let is_overlay = base_name(&input.path).to_ascii_lowercase().starts_with("kustomization");
    is_overlay || is_resource || is_node || is_springs || is_code || words.any(is_setting)
}
