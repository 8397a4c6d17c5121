//! Where Python and JavaScript name topics.

use super::file::File;
use super::jvm;
use super::scope::Origin;
use super::site::{Site, UNREADABLE};
use crate::facts::uses::Via;
use crate::names::Scope::{Consumer, Producer, Topic};
use crate::read::code::outline::{Span, last};
use crate::read::code::tokens::Kind::Sign;

fn names_kafka(file: &File) -> bool {
    file.part.text.to_ascii_lowercase().contains("kafka")
}

pub(super) fn python(file: &File) -> Vec<Site> {
    let (mut sites, names_kafka) = (Vec::new(), names_kafka(file));
    for (index, opener) in file.invocations(&["produce", "send", "send_and_wait", "send_batch"]) {
        let method = last(file.word(index));
        let has_keywords =
            ["key", "topic", "value"].iter().any(|it| file.keyword(opener, it).is_some());
        let is_likely = method != "send" || has_keywords || is_lent_producer(file, index);
        let is_kafkas = file.is_on(index, "producer")
            || file.is_on(index, "kafka")
            || names_kafka && is_likely && file.word(index).contains('.');
        // A record has a value or a key beside its topic, so with less this is some wrapper.
        if is_kafkas && (file.items(opener).len() > 1 || file.kind(opener + 1) == Sign('*')) {
            let topic = file.argument(opener, usize::from(method == "send_batch"), "topic");
            let topic = topic.filter(|it| file.kind(it.start) != Sign('*'));
            sites.push(Site::of(index, Producer, topic).made(file.maker(index)));
        }
    }
    for (index, opener) in file.invocations(&["assign", "subscribe"]) {
        let is_assign = last(file.word(index)) == "assign";
        let has_list = file.kind(opener + 1) == Sign('[');
        if file.is_on(index, "consumer") || names_kafka && has_list && !is_assign {
            let site = match is_assign {
                // A callback for a rebalance assigns what the subscription gave it.
                true if file.has("subscribe") && !file.has("TopicPartition") => continue,
                true => jvm::assigned(file, index),
                false => Site::of(index, Consumer, file.argument(opener, 0, "topics")),
            };
            sites.push(site.made(file.maker(index)));
        }
    }
    for (index, opener) in file.invocations(&["AIOKafkaConsumer", "KafkaConsumer"]) {
        let topics = file.positional(opener);
        if !topics.is_empty() && file.word_before(index, 1) != "class" {
            sites.push(Site::new(index, Consumer, topics).made(Some(index..opener)));
        }
    }
    for (index, opener) in file.invocations(&["NewTopic"]) {
        let name = file.keyword(opener, "topic").or_else(|| file.argument(opener, 0, "name"));
        sites.push(Site::of(index, Topic, name));
    }
    sites
}

/// Whether it is called on a parameter or on the variable of a `with`, in a file that makes a producer.
fn is_lent_producer(file: &File, call: usize) -> bool {
    let name = file.target(call);
    let visible = file.visible(&file.declarations(name).unwrap_or_default(), call);
    (file.has("KafkaProducer") || file.has("AIOKafkaProducer"))
        && file.types(name).is_empty()
        && visible
            .iter()
            .any(|it| matches!(it.origin, Some(Origin::Parameter(_) | Origin::Unknown)))
}

pub(super) fn javascript(file: &File) -> Vec<Site> {
    let (mut sites, names_kafka) = (Vec::new(), names_kafka(file));
    for (index, opener) in file.invocations(&["emit", "produce", "send", "sendBatch"]) {
        let (method, arguments) = (last(file.word(index)), file.items(opener));
        let fields = file.options(opener - 1);
        let is_producers = file.is_on(index, "producer");
        let site = if file.types(file.target(index)).iter().any(|it| it.starts_with("ClientKafka"))
        {
            Site::of(index, Producer, arguments.first().cloned()).via(Via::Nest)
        } else if method == "produce" && is_producers && arguments.len() > 2 {
            Site::of(index, Producer, arguments.first().cloned())
        } else if let Some(batch) = fields.get("topicMessages") {
            let list = file.followed(batch.value.clone());
            let is_list =
                file.kind(list.start) == Sign('[') && file.closer(list.start) + 1 == list.end;
            let items = if is_list && !file.has("push") {
                file.items(list.start)
            } else {
                vec![UNREADABLE]
            };
            Site::new(index, Producer, items.into_iter().map(|it| topic_of(file, it)))
        } else if method.starts_with("send")
            && arguments.len() == 1
            && (fields.get("messages").is_some() && (is_producers || fields.get("topic").is_some())
                || is_producers && fields.unread.is_some())
        {
            Site::new(index, Producer, [topic_of(file, arguments[0].clone())])
        } else {
            continue;
        };
        sites.push(site.made(file.maker(index)));
    }
    for (index, opener) in file.invocations(&["subscribe"]) {
        let fields = file.options(opener - 1);
        let named = fields.get("topics").or(fields.get("topic")).map(|it| it.value.clone());
        if file.is_on(index, "consumer")
            || named.is_some() && (names_kafka || file.has("fromBeginning"))
        {
            // node-rdkafka takes a list.
            let topics = named.or_else(|| file.argument(opener, 0, "topics"));
            sites.push(Site::of(index, Consumer, topics).made(file.maker(index)));
        }
    }
    for (index, opener) in file.invocations(&["EventPattern", "MessagePattern"]) {
        sites.push(Site::of(index, Consumer, file.argument(opener, 0, "")).via(Via::Nest));
    }
    sites
}

fn topic_of(file: &File, object: Span) -> Span {
    let fields = file.fields_of(object);
    // What is spread after it may replace it.
    let field = fields.get("topic").filter(|it| fields.unread.is_none_or(|at| at < it.index));
    field.map_or(UNREADABLE, |it| it.value.clone())
}
