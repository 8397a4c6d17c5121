//! Where Java and Kotlin name topics: the Java client, Spring Kafka and Kafka Streams.

use super::file::File;
use super::site::{Site, UNREADABLE};
use crate::facts::uses::Via;
use crate::names::Scope::{Consumer, Producer, Topic};
use crate::read::code::outline::last;
use crate::read::code::tokens::Kind::Sign;

const TEMPLATES: &[&str] = &["kafkaoperations", "kafkatemplate"];

pub(super) fn sites(file: &File) -> Vec<Site> {
    [client(file), templates(file), listeners(file), streams(file), creations(file)]
        .into_iter()
        .flatten()
        .collect()
}

fn client(file: &File) -> Vec<Site> {
    let mut sites = Vec::new();
    for (index, opener) in file.invocations(&["ProducerRecord"]) {
        sites.push(Site::of(index, Producer, file.argument(opener, 0, "topic")));
    }
    let names_kafka = file.has("kafka") || file.has("KafkaConsumer") || file.has("ConsumerRecords");
    for (index, opener) in file.invocations(&["assign", "subscribe"]) {
        let kinds = file.types(file.target(index));
        let is_kafkas = kinds.iter().any(|it| ["Consumer", "KafkaConsumer"].contains(it))
            || kinds.is_empty() && file.is_on(index, "consumer");
        let Some(first) = file.argument(opener, 0, "topics").filter(|_| names_kafka && is_kafkas)
        else {
            continue;
        };
        let site = match last(file.word(index)) {
            "assign" => assigned(file, index),
            _ => Site::new(index, Consumer, [first]),
        };
        sites.push(site.made(file.maker(index)));
    }
    sites
}

/// A consumer that is assigned partitions reads those that its file makes.
pub(super) fn assigned(file: &File, index: usize) -> Site {
    let made = file.invocations(&["TopicPartition"]).into_iter().take(64);
    let topics: Vec<_> = made.filter_map(|it| file.argument(it.1, 0, "topic")).collect();
    if topics.is_empty() {
        Site::of(index, Consumer, None)
    } else {
        Site::new(index, Consumer, topics)
    }
}

fn is_template(file: &File, index: usize) -> bool {
    let (name, is_one) = (file.target(index), |it: &str| {
        TEMPLATES.iter().any(|kind| it.to_ascii_lowercase().contains(kind))
    });
    let is_in_transaction = std::iter::successors(file.parent(index), |it| file.parent(*it))
        .take(8)
        .any(|it| last(file.word_before(it, 1)) == "executeInTransaction");
    match &file.types(name)[..] {
        [] => is_one(name) || is_in_transaction || name == "template" && file.has("kafka"),
        kinds => kinds.iter().any(|it| is_one(it)),
    }
}

fn templates(file: &File) -> Vec<Site> {
    let mut sites = Vec::new();
    for (index, opener) in
        file.invocations(&["send", "sendAndReceive", "sendDefault", "setDefaultTopic"])
    {
        let (method, arguments) = (last(file.word(index)), file.parameters(opener));
        if file.is_on(index, "streambridge") {
            sites.push(Site::of(index, Producer, arguments.first().cloned()).via(Via::Bridge));
        } else if is_template(file, index) {
            // A record or a message has its own topic, and the default one is the client's already.
            let is_named = method == "setDefaultTopic" || method == "send" && arguments.len() > 1;
            let topic = arguments.first().filter(|_| is_named).cloned();
            sites.push(Site::new(index, Producer, topic).via(Via::Spring));
        }
    }
    for &index in file.occurrences("send") {
        if file.before(index, 1) == Sign(':')
            && file.before(index, 2) == Sign(':')
            && is_one_of_templates(file, file.word_before(index, 3))
        {
            sites.push(Site::of(index, Producer, None).via(Via::Spring));
        }
    }
    for &index in file.occurrences("TOPIC") {
        let is_header = file.word(index).ends_with("KafkaHeaders.TOPIC");
        if is_header && (file.kind(index + 1) == Sign(',') || file.word(index + 1) == "to") {
            let value = file.trimmed(index + 2..index + 4).start;
            sites.push(Site::new(index, Producer, [file.expression(value)]));
        }
    }
    sites
}

fn is_one_of_templates(file: &File, word: &str) -> bool {
    file.types(last(word)).iter().any(|it| TEMPLATES.contains(&&*it.to_ascii_lowercase()))
}

fn listeners(file: &File) -> Vec<Site> {
    let mut sites = Vec::new();
    let is_micronauts = file.has("micronaut");
    for (index, opener) in
        file.invocations(&["KafkaListener"]).into_iter().filter(|_| !is_micronauts)
    {
        let inside = opener..file.closer(opener);
        let partitions =
            file.invocations(&["TopicPartition"]).into_iter().filter(|it| inside.contains(&it.0));
        let mut topics: Vec<_> = partitions.filter_map(|it| file.keyword(it.1, "topic")).collect();
        topics.extend(file.keyword(opener, "topics"));
        topics.extend(topics.is_empty().then_some(UNREADABLE));
        sites.push(Site::new(index, Consumer, topics).via(Via::Spring));
    }
    for &index in
        file.occurrences("SendTo").iter().filter(|_| !sites.is_empty()).collect::<Vec<_>>()
    {
        if file.before(index, 1) == Sign('@') {
            let topic = file.call(index).and_then(|it| file.argument(it, 0, "value"));
            sites.push(Site::of(index, Producer, topic).via(Via::Spring));
        }
    }
    for (index, opener) in file.invocations(&["ContainerProperties", "createContainer"]) {
        if file.has("kafka") {
            sites.push(Site::new(index, Consumer, file.items(opener)).via(Via::Spring));
        }
    }
    sites
}

fn streams(file: &File) -> Vec<Site> {
    if !["KStream", "KTable", "StreamsBuilder", "Topology"].iter().any(|it| file.has(it))
        || !file.has("streams") && !file.has("StreamsBuilder")
    {
        return Vec::new();
    }
    let calls = file.invocations(&["addSink", "addSource", "globalTable", "stream", "table", "to"]);
    let site = |(index, opener): (usize, usize)| {
        let (method, mut arguments) = (last(file.word(index)), file.parameters(opener).into_iter());
        let is_method = file.word(index).contains('.') || file.before(index, 1) == Sign('>');
        (is_method && !["Arrays", "StreamSupport"].contains(&file.target(index))).then_some(())?;
        let site = match method {
            "addSink" => Site::of(index, Producer, arguments.nth(1)),
            "addSource" => Site::of(index, Consumer, arguments.next_back()),
            "to" => Site::new(index, Producer, [arguments.next()?]),
            _ => Site::new(index, Consumer, [arguments.next()?]),
        };
        Some(site.via(Via::Streams))
    };
    calls.into_iter().filter_map(site).collect()
}

fn creations(file: &File) -> Vec<Site> {
    let calls = file.invocations(&["NewTopic", "name"]).into_iter();
    let calls = calls
        .filter(|it| last(file.word(it.0)) == "NewTopic" || file.target(it.0) == "TopicBuilder");
    calls.map(|(index, opener)| Site::of(index, Topic, file.argument(opener, 0, "name"))).collect()
}
