//! A log shipper's Kafka outputs and inputs, in YAML, TOML, or Logstash's or Fluent Bit's own form.

use std::collections::BTreeMap;

use super::Part;
use super::code::tokens::{self, Kind};
use super::tree::{self, Node};
use crate::facts::{Audience, Entry, Precedence, Section, is_topic_name};
use crate::shippers::Shipper;
use crate::syntax::{Library, Syntax};
use crate::{Caveat, CaveatKind, Place, names};

const MAX_BLOCKS: usize = 256;
const MAX_DEPTH: usize = 12;

/// A client for each output and input.
pub fn read(part: Part, shipper: &'static Shipper) -> Vec<Section> {
    let entries = match shipper.name {
        _ if part.text.len() > super::MAX_WORK => Vec::new(),
        "logstash" => logstash(part),
        _ if part.text.lines().any(|it| it.trim().starts_with('[') && it.trim().ends_with(']')) => {
            tables(part)
        }
        _ => yaml(part),
    };
    let mut blocks: BTreeMap<&str, &Place> = BTreeMap::new();
    for entry in &entries {
        if let Some(prefix) = block(entry).filter(|_| blocks.len() <= MAX_BLOCKS) {
            blocks.entry(prefix).or_insert(&entry.at);
        }
    }
    // With no blocks, the tool is one that is never cleared.
    if blocks.len() > MAX_BLOCKS {
        return Vec::new();
    }
    let client = |(prefix, at): (&str, &Place)| {
        let own = entries.iter().filter_map(|entry| {
            let key = entry.key.strip_prefix(prefix)?;
            Some(Entry::new(key, &entry.value, entry.at.clone()))
        });
        let own: Vec<Entry> = own.collect();
        let has = |words: [&str; 3]| words.iter().any(|it| prefix.contains(it));
        let sections =
            match (has(["output", "sink", "exporter"]), has(["input", "source", "receiver"])) {
                (true, _) => output(shipper, &own, at),
                (_, true) => vec![input(shipper, at)],
                _ => Vec::new(),
            };
        let member = prefix.to_owned();
        sections.into_iter().map(move |it| it.of_member(&member))
    };
    blocks.into_iter().flat_map(client).collect()
}

/// The path of the Kafka block that the entry shows, with its last dot.
fn block(entry: &Entry) -> Option<&str> {
    let mut start = 0;
    for step in entry.key.split_inclusive('.') {
        let name = step.split(['.', '/', '[']).next().unwrap_or_default();
        let is_kind = ["kafka", "kafka_consumer"].contains(&name) && step.ends_with('.');
        // Vector's user may call any sink `kafka`.
        if is_kind && !entry.key.starts_with("sinks.") && !entry.key.starts_with("sources.") {
            return Some(&entry.key[..start + step.len()]);
        }
        if ["name", "type"].contains(&step) && entry.value.eq_ignore_ascii_case("kafka") {
            return Some(&entry.key[..start]);
        }
        start += step.len();
    }
    None
}

fn section(shipper: &'static Shipper, audience: Audience, at: &Place) -> Section {
    let syntax = Syntax::Library(Library::Shipper(shipper.name));
    let section = Section::new(audience, Precedence::Guessed, syntax, Vec::new());
    Section { at: at.clone(), tool: Some(shipper.name), ..section.of_client(Some(shipper.client)) }
}

fn output(shipper: &'static Shipper, own: &[Entry], at: &Place) -> Vec<Section> {
    let mut written = section(shipper, Audience::Producer, at);
    let mut preset = Section { precedence: Precedence::Preset, ..written.clone() };
    let mut presets = shipper.presets.to_vec();
    for entry in own {
        match shipper.setting(&entry.key) {
            Some(key) if names::is_any(key) => {
                written.entries.push(Entry { key: key.into(), ..entry.clone() })
            }
            _ => {}
        }
        // Telegraf meets Sarama's other condition itself.
        if entry.key == "idempotent_writes" && entry.value != "false" {
            presets.push(("Net.MaxOpenRequests", "1"));
        }
    }
    preset.entries = presets.iter().map(|it| Entry::new(it.0, it.1, at.clone())).collect();
    let is_routed = |it: &Entry| {
        it.key.starts_with("topic") && !["topic", "topic_id", "topics"].contains(&it.key.as_str())
    };
    let named = own.iter().filter(|it| ["topic", "topic_id", "topics"].contains(&it.key.as_str()));
    let topics: Vec<String> =
        named.flat_map(|it| it.value.split(',')).map(|it| it.trim().into()).collect();
    if !own.iter().any(is_routed) && topics.iter().all(|it| is_topic_name(it)) {
        written.topics = topics;
    }
    let message = format!(
        "{} has its own queue around the producer, and sends again or drops what fails, which is not modelled. Review that against its own manual.",
        shipper.title
    );
    written.caveats.push(Caveat::new(CaveatKind::Resends, at, message));
    vec![preset, written]
}

fn input(shipper: &'static Shipper, at: &Place) -> Section {
    let message = format!(
        "{} decides by its own pipeline when a record is done and its offset is committed, which is not modelled. Review that against its own manual.",
        shipper.title
    );
    let caveats = vec![Caveat::new(CaveatKind::Consumer, at, message)];
    Section { caveats, ..section(shipper, Audience::Consumer, at) }
}

fn yaml(part: Part) -> Vec<Entry> {
    let mut entries = Vec::new();
    for document in tree::documents(part).unwrap_or_default() {
        flatten(part, &document, "", &mut entries);
    }
    entries
}

fn flatten(part: Part, node: &Node, path: &str, entries: &mut Vec<Entry>) {
    if path.len() > 256 || entries.len() > super::MAX_WORK {
        return;
    }
    for (index, item) in node.items().iter().enumerate() {
        flatten(part, item, &format!("{}[{index}].", path.trim_end_matches('.')), entries);
    }
    for (name, key, value) in node.fields() {
        let (path, at) = (format!("{path}{name}"), key.place(part));
        match value.joined().filter(|it| !it.is_empty()) {
            Some(text) => entries.push(Entry::new(&path, &text, at)),
            None => {
                // A block shows itself even if it is empty.
                entries.push(Entry::new(&format!("{path}._"), "", at));
                flatten(part, value, &format!("{path}."), entries);
            }
        }
    }
}

/// TOML's tables, and Fluent Bit's sections with a space between a key and its value.
fn tables(part: Part) -> Vec<Entry> {
    let (mut entries, mut path) = (Vec::new(), String::new());
    let unquoted = |text: &str| text.trim().replace(['"', '\''], "");
    for (index, line) in part.text.lines().enumerate() {
        let line = line.split(" #").next().unwrap_or_default().trim();
        if line.starts_with('[') && line.ends_with(']') && line.len() < 256 {
            let name = unquoted(line.trim_matches(['[', ']'])).to_ascii_lowercase();
            // Each of these opens another block of the same name.
            let is_repeated = line.starts_with("[[") || !name.contains('.');
            path = if is_repeated { format!("{name}[{index}].") } else { format!("{name}.") };
            entries.extend(
                is_repeated.then(|| Entry::new(&format!("{path}_"), "", part.place(index))),
            );
        } else if let Some((key, value)) =
            line.split_once(['=', ' ', '\t']).filter(|_| !line.starts_with('#'))
        {
            let (key, value) =
                (unquoted(key).to_ascii_lowercase(), value.trim_start_matches(['=', ' ', '\t']));
            let inline = value.strip_prefix('{').and_then(|it| it.strip_suffix('}'));
            let pairs =
                inline.into_iter().flat_map(|it| it.split(',')).filter_map(|it| it.split_once('='));
            let pairs = pairs.map(|(inner, value)| (format!("{key}.{}", unquoted(inner)), value));
            for (key, value) in pairs.chain([(key.clone(), value)]) {
                entries.push(Entry::new(
                    &format!("{path}{key}"),
                    &unquoted(value),
                    part.place(index),
                ));
            }
        }
    }
    entries
}

/// `name { key => value }`, to any depth. Conditions and maps open blocks too.
fn logstash(part: Part) -> Vec<Entry> {
    let tokens = tokens::split(part.text);
    let (mut entries, mut path) = (Vec::new(), Vec::new());
    for (index, token) in tokens.iter().enumerate() {
        let at = || part.place(token.line as usize);
        let ahead = |count: usize| tokens.get(index + count);
        let key = |path: &[String], name: &str| path[..path.len().min(MAX_DEPTH)].concat() + name;
        match [token.kind, ahead(1).map_or(Kind::EndOfLine, |it| it.kind)] {
            [Kind::Sign('{'), _] => {
                let name =
                    tokens[..index].iter().rev().take(3).find(|it| it.kind != Kind::EndOfLine);
                let name = name.filter(|it| matches!(it.kind, Kind::Word(word) if word.len() < 32));
                path.push(format!("{}[{index}].", name.and_then(|it| it.text()).unwrap_or("_")));
                entries.push(Entry::new(&key(&path, "_"), "", at()));
            }
            [Kind::Sign('}'), _] => drop(path.pop()),
            [Kind::Word(name), Kind::Sign('=')] => {
                let value = ahead(3).and_then(|it| it.text()).unwrap_or("${list}");
                // Logstash fills in `${NAME:default}` as Spring does.
                let filled = crate::placeholder::spring(value, &|_| None);
                entries.push(Entry::new(
                    &key(&path, name),
                    filled.as_deref().unwrap_or(value),
                    at(),
                ));
            }
            _ => {}
        }
    }
    entries
}
