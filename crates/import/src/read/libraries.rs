//! Tells from a text that it is for a client library or a tool that is not modelled.

use super::{Part, Reader};
use crate::facts::{Audience, Section, Standing};
use crate::libraries::{self, STREAMS};
use crate::names::Scope;
use crate::syntax::{Library, Syntax};
use crate::{Place, roles};

/// The name, and the signs of the library, of a producer and of a consumer. Signs are in lower
/// case, without quotes. `|` parts alternatives, `&` what must all be there, and `!` marks a word's edge.
#[rustfmt::skip]
const LIBRARIES: &[[&str; 4]] = &[
    [STREAMS, "org.apache.kafka.streams|!streamsconfig!|!streamsbuilder!|processing.guarantee|default.key.serde|application.id&bootstrap.servers", "", ""],
    ["confluent-kafka-javascript", "kafka-javascript&kafkajs!", ".producer(", ".consumer("],
    ["kafkajs", "kafkajs!|new kafka({|eachmessage:|transport.kafka", ".producer(|clientkafka", ".consumer(|eachmessage|eachbatch|consumer:"],
    ["sarama", "sarama", "producer", "consumer"],
    ["franz-go", "twmb/franz-go|!kgo.", "produce|acks", "consume|poll"],
    ["kafka-go", "segmentio/kafka-go|kafka.writer|kafka.newwriter(|kafka.newreader(|kafka.readerconfig", "writer|writemessages", "reader|readmessage"],
    ["watermill", "watermill-kafka", "publisher", "subscriber"],
    ["aiokafka", "!aiokafka", "producer", "consumer"],
    ["faust", "import faust|faust.app(", "", ""],
    ["faststream", "faststream&kafka", "publish", "subscriber"],
    ["quix-streams", "quixstreams", "", ""],
    ["pykafka", "!pykafka", "producer", "consumer"],
    ["flink", "!flink!&kafkasink|!flink!&kafkasource|!flinkkafka|flink.connector.kafka|connector = kafka&create table|connector=kafka&create table", "sink|producer", "source|consumer"],
    ["spark", "format(kafka)|kafkautils.create", "writestream|.write.", "readstream|.read.|kafkautils"],
    ["beam", "!kafkaio.", "write", "read"],
    ["kafka-python", "\nkafka-python|from kafka import|from kafka.|import kafka\n|(bootstrap_servers=|\nbootstrap_servers=&kafkaproducer(|\nbootstrap_servers=&kafkaconsumer(", "producer", "consumer"],
    ["kafka-node", "kafka-node", "producer", "consumer"],
    ["ruby-kafka", "ruby-kafka|kafka.new([|kafka.new(seed_brokers|require kafka\n|deliver_message&kafka|each_message do&kafka", "produce|deliver_message", "consumer|each_message"],
    ["karafka", "karafka|waterdrop&kafka|racecar&kafka", "", ""],
    ["brod", ":brod!|broadwaykafka|!kafkaex!", "", ""],
    ["kafka-rust", "use kafka::|!rskafka!", "produce", "consume"],
    ["kafkaflow", "!kafkaflow!", "producer", "consumer"],
    ["masstransit", "masstransit&kafka", "producer", "topicendpoint"],
    ["alpakka", "akka.kafka|pekko.kafka|akka {&kafka|pekko {&kafka", "producer", "consumer"],
    ["fs2-kafka", "fs2.kafka", "producer", "consumer"],
    ["zio-kafka", "zio.kafka", "producer", "consumer"],
    ["reactor-kafka", "reactor.kafka", "sender|producer", "receiver|consumer"],
    ["vertx-kafka", "io.vertx.kafka", "producer", "consumer"],
    ["smallrye", "microprofile.reactive.messaging&kafka", "outgoing|emitter", "incoming"],
    ["micronaut", "micronaut&kafka", "producers|@kafkaclient", "consumers|@kafkalistener"],
    ["camel", "camel.component.kafka|org.apache.camel&kafka:", "", ""],
    ["log4j", "kafkaappender|<kafka name", "kafka", ""],
    ["logstash", "!kafka {&=>&output|!kafka {&=>&input|!kafka {&bootstrap_servers =>", "topic_id", "topics =>|topics_pattern|group_id"],
    ["filebeat", "output.kafka|beat.inputs&kafka|beat.modules&kafka", "output.kafka|\nkafka:", "type: kafka"],
    ["fluent-bit", "name kafka&[output]|name kafka&[input]|name: kafka\n&pipeline:", "[output]|outputs:", "group_id|poll_ms"],
    ["fluentd", "@type kafka|@type rdkafka", "<match", "consumer_group"],
    ["vector", "type = kafka&[sinks|type = kafka&[sources|type: kafka\n&sinks:|type: kafka\n&sources:", "topic =|topic:", "group_id"],
    ["telegraf", "outputs.kafka|inputs.kafka_consumer", "outputs.kafka", "inputs.kafka_consumer"],
    ["opentelemetry-collector", "exporters:&pipelines:&\nkafka", "", ""],
    ["redpanda-connect", "kafka_franz:|kafka:&addresses:&output:", "", ""],
    ["flume", "flume.sink.kafka|flume.source.kafka|flume.channel.kafka", "kafkasink|kafkachannel", "kafkasource|kafkachannel"],
    ["clickhouse", "engine = kafka|engine=kafka", "", "kafka"],
];

/// A text in the form of the signs, without its comment lines. Each line follows a line break.
struct Plain(String);

impl Plain {
    fn of(text: &str) -> Self {
        let line = |line: &str| {
            let words: Vec<&str> = line.split_whitespace().collect();
            let is_comment = ["#", "//", "/*", "* "].iter().any(|it| line.trim().starts_with(it));
            if is_comment { "\n".into() } else { words.join(" ") + "\n" }
        };
        let lines: String = text.lines().map(line).collect();
        Self(format!("\n{lines}").replace(['"', '\''], "").to_lowercase())
    }

    fn position(&self, sign: &str) -> Option<usize> {
        let word = sign.trim_matches('!');
        let is_whole = |start: &usize| {
            let (before, after) = (&self.0[..*start], &self.0[start + word.len()..]);
            !(sign.starts_with('!') && before.ends_with(char::is_alphabetic)
                || sign.ends_with('!') && after.starts_with(char::is_alphabetic))
        };
        let start = self.0.match_indices(word).map(|it| it.0).find(is_whole)?;
        Some(start + usize::from(word.starts_with('\n')))
    }

    /// The line, from 0, on which one of the alternatives shows.
    fn find(&self, signs: &str) -> Option<usize> {
        let start = signs.split('|').filter(|it| !it.is_empty()).find_map(|all| {
            let places: Option<Vec<usize>> = all.split('&').map(|it| self.position(it)).collect();
            places?.first().copied()
        })?;
        Some(self.0[..start].matches('\n').count().saturating_sub(1))
    }
}

impl Reader<'_> {
    /// Gives the clients that the part has added, from `first` on, to the library that it is for.
    pub(super) fn other_library(&mut self, part: Part, first: usize) {
        // A file inside this one, or a connector, has spoken for itself.
        let is_settled = |it: &Section| {
            it.other_library.is_some_and(|name| name != libraries::UNNAMED) || it.connect.is_some()
        };
        if self.facts.sections[first..].iter().any(is_settled) {
            return;
        }
        let text = Plain::of(part.text);
        let Some((line, &[name, _, writes, reads])) =
            LIBRARIES.iter().find_map(|row| Some((text.find(row[1])?, row)))
        else {
            return;
        };
        let at = part.place(line);
        let is_clients = |section: &mut Section| {
            roles::scopes(section).iter().any(|it| matches!(it, Scope::Producer | Scope::Consumer))
        };
        let mut sections: Vec<Section> =
            self.facts.sections.extract_if(first.., is_clients).collect();
        let syntax = sections.first().map_or(Syntax::Library(Library::Other), |it| it.syntax);
        if name == STREAMS {
            return libraries::declare_streams(&at, syntax, &mut self.facts);
        }
        // What the code seemed to construct, it did in another library's words.
        sections.retain(|section| !section.entries.is_empty());
        for section in &mut sections {
            // The values are in the library's own words and units, so Kafka's refusal means nothing.
            section.standing = Standing::Guessed;
            (section.caveats, section.commit_caveat) = (Vec::new(), None);
            // kafka-go's `NewWriter` takes 0 to mean its default, which is all.
            if name == "kafka-go" && text.find("newwriter(").is_some() {
                section.entries.retain(|it| (&*it.key, &*it.value) != ("acks", "0"));
            }
        }
        let shown = [(writes, Audience::Producer), (reads, Audience::Consumer)];
        let mut shown: Vec<(Place, Audience)> = shown
            .into_iter()
            .filter_map(|(signs, audience)| Some((part.place(text.find(signs)?), audience)))
            .collect();
        if shown.is_empty() {
            shown.push((at.clone(), Audience::Clients));
        }
        sections.extend(shown.into_iter().map(|(at, audience)| Section {
            at,
            ..Section::new(audience, Standing::Guessed, syntax, Vec::new())
        }));
        let message = libraries::stand_in_for(name, &at, &mut sections);
        self.facts.warnings.add(&at, "", message);
        self.facts.extend(sections);
    }
}
