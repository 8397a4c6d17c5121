//! Adds a setting where its format has a place for it, whether or not another is there to copy.

use highwater_scenario::catalogue::Scope;

use super::goals::{Holder, REPLICAS};
use super::line::{Notation, Pair};
use super::text::{Edit, Site, Splice, Text};
use super::yaml::{self, Leaf};
use super::{SettingChange, libraries};
use crate::facts::{Precedence, Section};
use crate::names::letters;
use crate::spring::typed_name;
use crate::syntax::{EnvStyle, Syntax};

/// Spring notes a section for each key, and a few show all the documents worth trying.
const MAX_SECTIONS: usize = 4;
const MAX_COMMAND_LINES: usize = 12;

pub fn additions(texts: &[Text], goal: &SettingChange, holder: &Holder) -> Vec<Edit> {
    let mut sections: Vec<&Section> = holder.sections.clone();
    sections.retain(|it| !it.precedence.is_printed());
    // Sections that only declare a Spring client come in the order of the layers, the highest last.
    sections.sort_by_key(|it| {
        (it.precedence == Precedence::Written, is_springs(it.syntax) && it.entries.is_empty())
    });
    let edits = sections.iter().rev().take(MAX_SECTIONS).filter_map(|section| {
        let site = Site::of(texts, &section.at)?;
        let splices = match goal.scope() {
            Scope::Broker => for_node(site, goal, section),
            Scope::Topic => for_topic(site, goal, section),
            Scope::Producer | Scope::Consumer => for_client(site, goal, section),
        };
        Some(splices.into_iter().map(move |splice| (site.input, splice)))
    });
    edits.flatten().collect()
}

/// The pair that import read at the site. YAML folds a command's lines into one, so there it may
/// be a little further down.
pub fn find<'a>(site: Site<'a>, spelt: &str, syntax: Syntax) -> Option<(Site<'a>, Pair<'a>)> {
    let reach = if syntax == Syntax::Commands { MAX_COMMAND_LINES } else { 1 };
    let mut sites = (site.index..site.lines.len()).take(reach).map(|index| site.at(index));
    sites.find_map(|it| Some((it, Pair::find(it.line(), spelt)?)))
}

fn is_springs(syntax: Syntax) -> bool {
    use Syntax::*;
    matches!(syntax, SpringProperties | SpringYaml | SpringEnvironment { .. } | SpringOptions(_))
}

/// `path` is dotted, and counts from the top of the site's document.
fn put_at(site: Site, path: &str, key: &str, leaf: Leaf) -> Vec<Splice> {
    let path: Vec<&str> = path.split('.').chain([key]).collect();
    yaml::put(yaml::root(site), &path, leaf)
}

fn for_node(
    site: Site,
    SettingChange { key, value, .. }: &SettingChange,
    section: &Section,
) -> Vec<Splice> {
    match section.syntax {
        // Bitnami's chart had keys such as `defaultReplicationFactor` up to its version 23.
        Syntax::Yaml { path: "" } if section.precedence == Precedence::Preset => {
            let name = libraries::pascal_case(key);
            let name = name[..1].to_ascii_lowercase() + &name[1..];
            let is_charts = section.entries.iter().any(|it| it.key == *key);
            if is_charts {
                yaml::put(yaml::root(site), &[&name], Leaf::Plain(value))
            } else {
                Vec::new()
            }
        }
        Syntax::Yaml { path: "" } => Vec::new(),
        Syntax::ConfluentOperator => {
            put_at(site, "spec.configOverrides.server", key, Leaf::Item(value))
        }
        Syntax::Yaml { path } => put_at(site, path, key, Leaf::Plain(value)),
        Syntax::Environment { prefix, .. }
            if section.precedence == Precedence::Written && !is_kubernetes(section.syntax) =>
        {
            let name = format!("{prefix}{}", key.replace('.', "_").to_ascii_uppercase());
            let Some(field) = yaml::first_child(site) else { return Vec::new() };
            let has = |name| {
                yaml::siblings(field).any(|it| yaml::key(it.line()).is_some_and(|it| it.0 == name))
            };
            // An environment of the service's own would hide one that it takes from an anchor.
            let hides = has("<<") && !has("environment") && site.file_has("environment:");
            if hides {
                Vec::new()
            } else {
                yaml::put(field, &["environment", &name], Leaf::Variable(value))
            }
        }
        _ => Vec::new(),
    }
}

fn for_topic(site: Site, goal: &SettingChange, section: &Section) -> Vec<Splice> {
    let SettingChange { key, value, .. } = goal;
    let size = section.replicas.as_ref().or(section.partitions.as_ref());
    let size = size.filter(|it| it.at.file == section.at.file).and_then(|it| {
        let site =
            site.at((it.at.line as usize).checked_sub(1).filter(|it| *it < site.lines.len())?);
        find(site, &it.spelt, section.syntax)
    });
    match (section.syntax, size) {
        // Of the charts that list topics, only Bitnami's is known to take these keys.
        (Syntax::Yaml { path: "" }, _) if path_to(site).contains("provisioning:") => {
            match key.as_str() {
                REPLICAS => yaml::put_in_item(site, &["replicationFactor"], Leaf::Plain(value)),
                _ => yaml::put_in_item(site, &["config", key], Leaf::Plain(value)),
            }
        }
        (Syntax::Yaml { path: "" }, _) => Vec::new(),
        (Syntax::Yaml { .. } | Syntax::ConfluentOperator, _) if key == REPLICAS => {
            put_at(site, "spec", "replicas", Leaf::Plain(value))
        }
        (Syntax::Yaml { path }, _) => put_at(site, path, key, Leaf::Plain(value)),
        (Syntax::ConfluentOperator, _) => put_at(site, "spec.configs", key, Leaf::Variable(value)),
        (Syntax::Commands, Some((site, pair))) if pair.before.ends_with("--") => {
            flag(site, pair, goal)
        }
        (Syntax::Dictionary { .. }, Some((size, _))) if key != REPLICAS => {
            Vec::from_iter(terraform(site, size, goal))
        }
        _ => Vec::new(),
    }
}

/// `pair` is a flag of `kafka-topics --create`.
fn flag(site: Site, pair: Pair, SettingChange { key, value, .. }: &SettingChange) -> Vec<Splice> {
    let flag = match key.as_str() {
        REPLICAS => format!("--replication-factor {value}"),
        _ => format!("--config {key}={value}"),
    };
    let line = site.line();
    let indent = &line[..line.len() - line.trim_start().len()];
    let starts_with_flag = line.trim_start().starts_with("--");
    let mut splices = vec![Splice::replace(site.index, pair.followed_by(&flag))];
    if line.ends_with('\\') {
        let indent = format!("{indent}{}", if starts_with_flag { "" } else { "  " });
        splices.insert(0, Splice::insert(site.index + 1, vec![format!("{indent}{flag} \\")]));
    }
    splices
}

/// A `config` map for a topic's resource that has none. Other providers' resources take other forms.
fn terraform(
    resource: Site,
    size: Site,
    SettingChange { key, value, .. }: &SettingChange,
) -> Option<Splice> {
    let kinds = ["\"kafka_topic\"", "\"confluent_kafka_topic\""];
    let has_config = yaml::siblings(size).any(|it| it.line().trim_start().starts_with("config"));
    (kinds.iter().any(|it| resource.line().contains(it)) && !has_config).then_some(())?;
    let indent = &size.line()[..size.line().len() - size.line().trim_start().len()];
    let lines = ["config = {".into(), format!("{indent}\"{key}\" = \"{value}\""), "}".into()];
    Some(Splice::insert(
        yaml::end(resource),
        lines.map(|it: String| format!("{indent}{it}")).into(),
    ))
}

fn for_client(site: Site, goal: &SettingChange, section: &Section) -> Vec<Splice> {
    let (scope, key) = (goal.scope().name(), goal.key.as_str());
    let is_stream = letters(&path_to(site)).contains("springcloudstream");
    let (path, key) = match (section.entries.first(), typed_name(goal.scope(), key)) {
        // A framework's default is spelt as the key that would override it.
        (Some(default), _) if !is_springs(section.syntax) => {
            let prefix =
                default.spelt.strip_suffix(&default.key).and_then(|it| it.strip_suffix('.'));
            let Some(prefix) = prefix.filter(|_| section.precedence == Precedence::Preset) else {
                return Vec::new();
            };
            (prefix.to_owned(), key)
        }
        _ if !is_springs(section.syntax) => return Vec::new(),
        _ if is_stream => (format!("spring.cloud.stream.kafka.binder.{scope}-properties"), key),
        (_, Some(name)) => (format!("spring.kafka.{scope}"), name),
        (_, None) => (format!("spring.kafka.{scope}.properties"), key),
    };
    let dotted = format!("{path}.{key}");
    let variable = || dotted.replace('-', "").replace('.', "_").to_ascii_uppercase();
    let beside = |pair: Option<Pair>, name: &str, notation| {
        let beside = |it: Pair| {
            it.beside(site, name, &goal.value, it.key_quote().map_or(notation, Notation::Quoted))
        };
        pair.map(beside).unwrap_or_default()
    };
    let first = Pair::first(site.line());
    match section.syntax {
        Syntax::SpringYaml => put_at(site, &path, key, Leaf::Plain(&goal.value)),
        Syntax::Yaml { .. } if path.starts_with("mp.") => {
            put_at(site, &path, key, Leaf::Plain(&goal.value))
        }
        syntax if is_kubernetes(syntax) => kubernetes_variable(site, &variable(), &goal.value),
        Syntax::SpringEnvironment { .. } => beside(first, &variable(), Notation::Strings),
        Syntax::SpringOptions(_) => {
            let pair = section.entries.first().and_then(|it| Pair::find(site.line(), &it.spelt));
            beside(pair, &dotted, Notation::Plain)
        }
        _ => beside(first, &dotted, Notation::Plain),
    }
}

/// The site's line, after the lines that enclose it.
fn path_to(site: Site) -> String {
    yaml::parents(site).fold(site.line().into(), |path, parent| format!("{}{path}", parent.line()))
}

/// Another item after this one, in a container's `env`.
pub fn kubernetes_variable(item: Site, name: &str, value: &str) -> Vec<Splice> {
    let Some((indent, rest)) = item.line().split_once("- ").filter(|_| yaml::is_item(item.line()))
    else {
        return Vec::new();
    };
    let lines = match rest.starts_with('{') {
        true => vec![format!("{indent}- {{name: {name}, value: \"{value}\"}}")],
        false => vec![format!("{indent}- name: {name}"), format!("{indent}  value: \"{value}\"")],
    };
    vec![Splice::insert(yaml::end(item), lines.clone()), Splice::insert(item.index, lines)]
}

pub fn is_kubernetes(syntax: Syntax) -> bool {
    use EnvStyle::Kubernetes;
    matches!(
        syntax,
        Syntax::Environment { style: Kubernetes, .. }
            | Syntax::SpringEnvironment { style: Kubernetes }
    )
}
