//! Spring Cloud Stream's bindings, and which binder serves each.

use std::collections::BTreeMap;

use crate::facts::layers::{Property, below, named};
use crate::guess::words;
use crate::names::{Scope, letters};
use crate::placeholder;

/// One of these follows a binding's name, which may have dots of its own.
const BINDING_FIELDS: &[&str] =
    &["binder", "consumer", "content", "contenttype", "destination", "group", "producer"];
const BINDER_FIELDS: &[&str] =
    &["default", "defaultcandidate", "environment", "inherit", "inheritenvironment", "type"];
const OTHER_BINDERS: &[&str] = &["kinesis", "pulsar", "rabbit", "rocketmq", "solace"];

pub(super) struct Binding<'a> {
    pub name: &'a str,
    pub first: Property<'a>,
    /// Those below `bindings.<name>`.
    pub common: Vec<Property<'a>>,
    /// Those below `kafka.bindings.<name>`.
    pub kafka: Vec<Property<'a>>,
}

#[derive(Default)]
pub(super) struct Binder<'a> {
    /// What `binders.<name>.environment` adds to the application's properties.
    pub environment: Vec<Property<'a>>,
    pub bindings: Vec<Binding<'a>>,
}

#[derive(Default)]
pub(super) struct Bindings<'a> {
    /// The ordinary Kafka binders, by their names.
    pub binders: BTreeMap<String, Binder<'a>>,
    /// Set if the application uses the binder for Kafka Streams.
    pub streams: Option<Property<'a>>,
    /// Some bindings are for another kind of broker.
    pub has_others: bool,
    /// Nothing in the files says which kind of broker they are for.
    pub is_assumed: bool,
}

impl Binding<'_> {
    /// Whether it writes or reads, or both where nothing tells.
    pub fn scopes(&self) -> Vec<Scope> {
        let words = words(self.name);
        let has = |field| {
            self.common
                .iter()
                .chain(&self.kafka)
                .any(|it| it.is(field) || it.below(field).is_some())
        };
        let is_called = |names: [&str; 2]| words.iter().any(|word| names.contains(&word.as_str()));
        let by_index = match &words[..] {
            [.., way, index] if index.parse::<u8>().is_ok() => (way == "out", way == "in"),
            _ => (false, false),
        };
        let signs = [
            by_index,
            (has("producer"), has("consumer")),
            (is_called(["out", "output"]), is_called(["in", "input"])),
            (false, has("group")),
        ];
        match signs.into_iter().find(|(writes, reads)| writes != reads) {
            Some((true, _)) => vec![Scope::Producer],
            Some((false, _)) => vec![Scope::Consumer],
            None => vec![Scope::Producer, Scope::Consumer],
        }
    }
}

/// Splits a path into a name and what follows it, which starts with one of `fields`.
fn split<'a>(property: Property<'a>, fields: &[&str]) -> Option<(&'a str, Property<'a>)> {
    property.path.match_indices('.').take(8).find_map(|(end, _)| {
        let path = &property.path[end + 1..];
        let mut steps = path.split('.');
        let is_field = fields.contains(&letters(steps.next()?).as_str());
        // A variable spells `orderConsumer-in-0` as `ORDER_CONSUMER_IN_0`.
        (is_field && !matches!(steps.next(), Some("in" | "out")))
            .then_some((&property.path[..end], Property { path, ..property }))
    })
}

fn by_name<'a>(stream: &[Property<'a>]) -> BTreeMap<String, Binding<'a>> {
    let mut bindings = BTreeMap::new();
    for (group, is_kafkas) in [("bindings", false), ("kafkabindings", true)] {
        for property in below(stream, group) {
            let Some((name, first)) = split(property, BINDING_FIELDS) else { continue };
            let new = || Binding { name, first, common: Vec::new(), kafka: Vec::new() };
            let binding = bindings.entry(letters(name)).or_insert_with(new);
            if is_kafkas { &mut binding.kafka } else { &mut binding.common }.push(first);
        }
    }
    bindings
}

/// `stream` is what lies below `spring.cloud.stream` among `all` the application's properties.
pub(super) fn sort<'a>(all: &[Property<'a>], stream: &[Property<'a>]) -> Bindings<'a> {
    let mut declared: BTreeMap<String, Vec<Property>> = BTreeMap::new();
    for (name, it) in below(stream, "binders").into_iter().filter_map(|it| split(it, BINDER_FIELDS))
    {
        declared.entry(letters(name)).or_default().push(it);
    }
    let kinds: BTreeMap<&String, String> = declared
        .iter()
        .filter_map(|(name, it)| Some((name, letters(named(it, "type")?.value()))))
        .collect();
    let (streams, ordinary): (Vec<Property>, Vec<_>) =
        below(stream, "kafka").into_iter().partition(|it| it.below("streams").is_some());
    // The binder for Kafka Streams takes the ordinary one's other properties as its own.
    let is_ordinary = ordinary.iter().any(|it| {
        it.is("binderrequiredacks")
            || ["bindertransaction", "default"].iter().any(|name| it.below(name).is_some())
    });
    let mentions_kafka = all.iter().any(|it| letters(it.path).contains("kafka"));
    let other = OTHER_BINDERS.iter().find(|name| all.iter().any(|it| it.path.contains(**name)));
    let bindings = by_name(stream);
    // The class path chooses the binder, and most files do not say what is on it.
    let is_assumed = !mentions_kafka && other.is_none() && !bindings.is_empty();
    let usual = match (named(stream, "defaultbinder"), declared.keys().next()) {
        (Some(name), _) => letters(name.value()),
        (None, Some(only)) if declared.len() == 1 => only.clone(),
        _ if !streams.is_empty() && !is_ordinary => "kstream".into(),
        _ if !ordinary.is_empty() || is_assumed || mentions_kafka && other.is_none() => {
            "kafka".into()
        }
        _ => other.unwrap_or(&"unknown").to_string(),
    };
    let of_streams = below(&streams, "streamsbindings").into_iter();
    let of_streams: BTreeMap<String, Property> = of_streams
        .filter_map(|it| split(it, BINDING_FIELDS).map(|(name, it)| (letters(name), it)))
        .collect();

    let is_assumed = is_assumed && !stream.iter().any(|it| it.value().contains("kafka"));
    let mut sorted =
        Bindings { streams: streams.first().copied(), is_assumed, ..Bindings::default() };
    if bindings.is_empty() && !stream.is_empty() && kinds.get(&usual).unwrap_or(&usual) == "kafka" {
        sorted.binders.insert(usual.clone(), Binder::default());
    }
    for (key, binding) in bindings {
        let stated = named(&binding.common, "binder");
        let name = match stated {
            Some(name) if placeholder::is_open(name.value()) => "kafka".into(),
            Some(name) => letters(name.value()),
            None if of_streams.contains_key(&key) => "kstream".into(),
            None if usual == "kstream" && !binding.kafka.is_empty() => "kafka".into(),
            None => usual.clone(),
        };
        let kind = kinds.get(&name).unwrap_or(&name);
        if ["kstream", "ktable", "globalktable"].contains(&kind.as_str()) {
            sorted.streams.get_or_insert(binding.first);
        } else if kind.contains("kafka") || !binding.kafka.is_empty() {
            sorted.binders.entry(name).or_default().bindings.push(binding);
        } else {
            sorted.has_others = true;
        }
    }
    for (name, binder) in &mut sorted.binders {
        binder.environment =
            declared.get(name).map(|it| below(it, "environment")).unwrap_or_default();
    }
    sorted
}
