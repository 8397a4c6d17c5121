//! Where Go names topics: Sarama, franz-go, kafka-go and Confluent's client.

use std::collections::BTreeSet;

use super::file::File;
use super::site::Site;
use crate::names::Scope::{self, Consumer, Producer};
use crate::read::code::fields::{Field, Fields};
use crate::read::code::outline::{Span, last};
use crate::read::code::tokens::Kind::{EndOfLine, Quoted, Sign};

/// Part of each library's path, and its package's usual name.
const SARAMA: (&str, &str) = ("/sarama", "sarama");
const FRANZ_GO: (&str, &str) = ("/pkg/kgo", "kgo");
const KAFKA_GO: (&str, &str) = ("segmentio/kafka-go", "kafka");
const CONFLUENT: (&str, &str) = ("confluent-kafka-go", "kafka");

/// The structs that have a topic, and whether they make a client.
const STRUCTS: &[((&str, &str), &str, Scope, bool)] = &[
    (SARAMA, "ProducerMessage", Producer, false),
    (FRANZ_GO, "Record", Producer, false),
    (KAFKA_GO, "Message", Producer, false),
    (KAFKA_GO, "Writer", Producer, true),
    (KAFKA_GO, "WriterConfig", Producer, true),
    (KAFKA_GO, "ReaderConfig", Consumer, true),
    (CONFLUENT, "Message", Producer, false),
];

pub(super) fn sites(file: &File) -> Vec<Site> {
    let mut sites = calls(file);
    sites.extend(later_topics(file));
    for &(library, name, scope, is_client) in STRUCTS {
        let word = format!("{}.{name}", package(file, library));
        for &index in file.occurrences(name).iter().filter(|it| file.word(**it) == word) {
            let made = is_client.then(|| statement(file, index));
            let literals = literals(file, index).into_iter().map(|it| topics(file, index, it));
            let named = literals.filter(|it| !it.is_empty());
            let new = named.map(|it| Site::new(index, scope, it).made(made.clone()));
            // The two libraries that share a package's name would each find it.
            let is_known = sites.last().is_some_and(|it| it.index == index);
            sites.extend(new.filter(|_| !is_known));
        }
    }
    sites.sort_by_key(|it| it.index);
    sites
}

/// The name under which the file imports the library.
fn package<'a>(file: &File<'a>, (path, usual): (&str, &'a str)) -> &'a str {
    let imports = file
        .occurrences("import")
        .iter()
        .take(64)
        .flat_map(|it| it + 1..=file.closer(it + 1).max(it + 2));
    let is_its = |it: &usize| match file.kind(*it) {
        Quoted(text, _) => text.ends_with(path) || text.contains(path) && text.ends_with("/kafka"),
        _ => false,
    };
    let mut aliases = imports.filter(is_its).map(|it| file.word_before(it, 1));
    aliases.find(|it| !["", "import"].contains(it)).unwrap_or(usual)
}

/// The braces of each value that the type at `index` is given, alone or in a list.
fn literals(file: &File, index: usize) -> Vec<usize> {
    let start = file.line_before(index).find(|it| !matches!(file.kind(*it), Sign('*' | '[' | ']')));
    let is_result = start.is_some_and(|it| file.kind(it) == Sign(')'));
    if file.kind(index + 1) != Sign('{') || is_result {
        return Vec::new();
    }
    let is_list = [1, 2].iter().any(|back| file.before(index, *back) == Sign(']'));
    match is_list && file.before(index, 1) != Sign('=') {
        true => file
            .items(index + 1)
            .iter()
            .map(|it| it.start)
            .filter(|it| file.kind(*it) == Sign('{'))
            .collect(),
        false => vec![index + 1],
    }
}

fn topics(file: &File, index: usize, opener: usize) -> Vec<Span> {
    let mut fields: Fields = file.fields_in(opener);
    // What `NewWriter` returns may be given its topic afterwards too.
    let starts = [index, index.wrapping_sub(2)].into_iter().filter(|it| *it <= index);
    starts
        .filter_map(|it| file.receiver(it))
        .take(1)
        .for_each(|it| file.add_later(it, &mut fields));
    let topic = |field: &Field| match field.name {
        "GroupTopics" | "Topic" | "TopicPartition.Topic" => Some(field.value.clone()),
        "TopicPartition" => {
            let inner = file.fields_of(field.value.clone());
            Some(inner.get("Topic").map_or(super::UNREADABLE, |it| it.value.clone()))
        }
        _ => None,
    };
    fields.list.iter().filter_map(topic).collect()
}

/// The outermost call that the token is an argument of, such as `kgo.NewClient(...)`.
fn statement(file: &File, index: usize) -> Span {
    let around = std::iter::successors(Some(index), |it| {
        file.parent(*it).filter(|it| file.kind(*it) == Sign('('))
    });
    let start = around.take(8).last().unwrap_or(index);
    start - usize::from(start != index && file.before(start, 1) != EndOfLine)..index + 1
}

fn calls(file: &File) -> Vec<Site> {
    let text = file.part.text;
    let (has_sarama, has_confluent) =
        (text.contains("sarama"), text.contains("confluent") || file.has("ConfigMap"));
    let mut sites = Vec::new();
    let names = [
        "AddConsumeTopics",
        "Consume",
        "ConsumePartition",
        "ConsumePartitions",
        "ConsumeRegex",
        "ConsumeTopics",
        "DefaultProduceTopic",
        "Subscribe",
        "SubscribeTopics",
    ];
    for (index, opener) in file.invocations(&names) {
        let arguments = file.items(opener);
        let made = Some(statement(file, index));
        sites.push(match (last(file.word(index)), arguments.len()) {
            ("DefaultProduceTopic", _) => Site::new(index, Producer, arguments).made(made),
            ("ConsumeTopics", _) if !file.has("ConsumeRegex") => {
                Site::new(index, Consumer, arguments).made(made)
            }
            ("AddConsumeTopics", _) => Site::new(index, Consumer, arguments),
            ("ConsumePartitions" | "ConsumeRegex", _) if text.contains("kgo") => {
                Site::of(index, Consumer, None).made(made)
            }
            ("Consume", 3) if has_sarama || file.is_on(index, "group") => {
                Site::of(index, Consumer, arguments.get(1).cloned())
            }
            ("ConsumePartition", 3) | ("SubscribeTopics", 2) => {
                Site::of(index, Consumer, arguments.first().cloned())
            }
            ("Subscribe", 2) if has_confluent => {
                Site::of(index, Consumer, arguments.first().cloned())
            }
            _ => continue,
        });
    }
    for (index, opener) in file.invocations(&["Assign"]).into_iter().filter(|_| has_confluent) {
        // A callback for a rebalance assigns what the subscription gave it.
        if !file.word(opener + 1).ends_with(".Partitions") {
            sites.push(Site::of(index, Consumer, None));
        }
    }
    sites
}

/// A record that was read, or that comes from a helper, may be given its topic afterwards.
fn later_topics(file: &File) -> Vec<Site> {
    let sends =
        file.invocations(&["Produce", "ProduceSync", "SendMessage", "TryProduce", "WriteMessages"]);
    let arguments = sends.iter().flat_map(|it| file.items(it.1));
    let mut sent: BTreeSet<&str> = arguments.map(|it| file.word(it.end - 1)).collect();
    sent.extend(sends.iter().map(|it| file.target(it.0)));
    let is_given = |index: &&usize| {
        let record = file
            .word(**index)
            .strip_suffix(".Topic")
            .map(|it| it.trim_end_matches(".TopicPartition"));
        let is_assigned = file.kind(*index + 1) == Sign('=') && file.kind(*index + 2) != Sign('=');
        is_assigned
            && record
                .is_some_and(|it| sent.contains(it) || file.types(it).contains(&"ProducerMessage"))
    };
    let given = file.occurrences("Topic").iter().filter(is_given);
    given
        .map(|it| Site::new(*it, Producer, [file.expression(it + 2)]).made(file.maker(*it)))
        .collect()
}
