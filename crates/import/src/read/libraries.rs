//! Tells from a text which client library or tool it is for, and hands it to that one's reader.

use super::code::{self, frameworks};
use super::{Part, Reader};
use crate::facts::{Audience, Entry, Precedence, Section};
use crate::names::{self, Scope};
use crate::streams::STREAMS;
use crate::syntax::{Library, Syntax};
use crate::{Place, audience, guess, placeholder, shippers, unmodelled};

/// The name, and the signs of the library, of a producer and of a consumer. Signs are in lower
/// case, without quotes. `|` parts alternatives, `&` what must all be there, and `!` marks a word's edge.
#[rustfmt::skip]
const LIBRARIES: &[[&str; 4]] = &[
    [STREAMS, "org.apache.kafka.streams|!streamsconfig!|!streamsbuilder!|processing.guarantee|default.key.serde|application.id&bootstrap.servers", "", ""],
    ["watermill", "watermill-kafka", "publisher", "subscriber"],
    ["nestjs", "transport.kafka|@nestjs/microservices&clientkafka", "clientkafka|producer", "consumer:|pattern("],
    ["faust", "import faust|faust.app(", "", ""],
    ["faststream", "faststream&kafka", "publish", "subscriber"],
    ["quix-streams", "quixstreams", "", ""],
    ["pykafka", "!pykafka", "producer", "consumer"],
    ["flink", "!flink!&kafkasink|!flink!&kafkasource|!flinkkafka|flink.connector.kafka|connector = kafka&create table|connector=kafka&create table", "sink|producer", "source|consumer"],
    ["spark", "format(kafka)|kafkautils.create", "writestream|.write.", "readstream|.read.|kafkautils"],
    ["beam", "!kafkaio.", "write", "read"],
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

/// The modelled libraries that have a reader of their own, with the same signs.
#[rustfmt::skip]
const MODELLED: &[(Library, [&str; 4])] = &[
    (Library::ConfluentJs, ["librdkafka", "kafka-javascript&kafkajs!", ".producer(", ".consumer("]),
    (Library::KafkaJs, ["kafkajs", "kafkajs!|new kafka({|eachmessage:|eachbatch:|.send({&topic&messages:", ".producer(", ".consumer(|eachmessage|eachbatch"]),
    (Library::Sarama, ["sarama", "sarama", "producer", "consumer"]),
    (Library::FranzGo, ["franz-go", "twmb/franz-go|!kgo.", "produce|acks", "consume|poll"]),
    (Library::KafkaGo, ["kafka-go", "segmentio/kafka-go|kafka.writer|kafka.newwriter(|kafka.newreader(|kafka.readerconfig|.fetchmessage(", "writer|writemessages", "reader|readmessage"]),
    (Library::Python, ["aiokafka", "!aiokafka", "producer", "consumer"]),
    (Library::Python, ["kafka-python", "from kafka import|from kafka.|import kafka\n|(bootstrap_servers=|\nbootstrap_servers=&kafkaproducer(|\nbootstrap_servers=&kafkaconsumer(|bootstrap_servers=&kafkaconsumer(", "producer", "consumer"]),
];
/// The bindings of librdkafka that are read as any code with Kafka's own names is.
const BINDINGS: &str = "confluent_kafka|confluent-kafka-go|node-rdkafka";

/// A text in the form of the signs, without its comment lines. Each line follows a line break.
struct SquashedText(String);

impl SquashedText {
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

/// Words that show a deciding setting, in a form that may not be read. Its value is then not known.
const DECIDING: &[(&str, &str, Audience)] = &[
    ("acks", "acks", Audience::Producer),
    ("idempotence", "enable.idempotence", Audience::Producer),
    ("auto commit", "enable.auto.commit", Audience::Consumer),
    ("offset reset", "auto.offset.reset", Audience::Consumer),
];

/// The first line, from 0, that is no comment and has the words, as `withAcks` has `acks`.
fn mention(part: Part, text: &SquashedText, words: &str) -> Option<usize> {
    let words = format!(" {words} ");
    part.text.lines().zip(text.0.lines().skip(1)).position(|(line, plain)| {
        !plain.is_empty() && format!(" {} ", guess::words(line).join(" ")).contains(&words)
    })
}

fn is_clients(section: &mut Section) -> bool {
    audience::scopes(section).iter().any(|it| matches!(it, Scope::Producer | Scope::Consumer))
}

impl Reader<'_> {
    /// Gives the clients that the part has added, from `first` on, to the library that it is for.
    pub(super) fn other_library(&mut self, part: Part, first: usize) {
        // A file inside this one, or a connector, has spoken for itself.
        let is_settled = |it: &Section| {
            it.other_library.is_some_and(|name| name != unmodelled::UNNAMED)
                || it.connect.is_some()
                || it.tool.is_some()
                || matches!(it.syntax, Syntax::Library(library) if library.has_own_calls())
        };
        if self.facts.sections[first..].iter().any(is_settled) {
            return;
        }
        let text = SquashedText::of(part.text);
        let Some((line, row)) = LIBRARIES.iter().find_map(|row| Some((text.find(row[1])?, row)))
        else {
            return self.modelled_library(part, &text, first);
        };
        let guessed: Vec<Section> = self.facts.sections.extract_if(first.., is_clients).collect();
        if row[0] == STREAMS {
            return frameworks::declare_streams(part, &part.place(line), &mut self.facts);
        }
        let shipped = shippers::find(row[0]).map(|it| super::shippers::read(part, it));
        match shipped.filter(|it| !it.is_empty()) {
            Some(sections) => self.add_clients(sections),
            None => self.stand_in(part, &text, (line, row), guessed),
        }
    }

    /// For a list of dependencies, which names a library and makes no client.
    pub(super) fn unmodelled_library(&mut self, part: Part) {
        let text = SquashedText::of(part.text);
        let mut rows = LIBRARIES.iter().filter(|it| it[0] != STREAMS);
        if let Some(found) = rows.find_map(|row| Some((text.find(row[1])?, row))) {
            self.stand_in(part, &text, found, Vec::new());
        }
    }

    fn modelled_library(&mut self, part: Part, text: &SquashedText, first: usize) {
        let named = MODELLED.iter().filter_map(|it| Some((text.find(it.1[1])?, it)));
        let mut named: Vec<_> = named.collect();
        // One reader takes both of Python's, and the promise API has KafkaJS's calls.
        named.dedup_by(|next, known| next.1.0 == known.1.0 || known.1.0 == Library::ConfluentJs);
        let Some(&(line, (_, row))) = named.first() else { return };
        let read = |part| -> Vec<Section> {
            named.iter().flat_map(|it| code::libraries::read(part, it.1.0)).collect()
        };
        let mut own = read(part);
        let is_open = own.iter().flat_map(|it| &it.entries).any(|it| it.value == super::UNKNOWN);
        let completed = is_open.then(|| self.with_package_constants(part)).flatten();
        if let Some(text) = &completed {
            own = read(Part { text, ..part });
        }
        if text.find(BINDINGS).is_some() {
            return self.add_clients(own.into_iter().filter(|it| it.member.is_some()).collect());
        }
        let guessed: Vec<Section> = self.facts.sections.extract_if(first.., is_clients).collect();
        if own.is_empty() {
            return self.stand_in(part, text, (line, row), guessed);
        }
        self.add_clients(own);
    }

    /// Warns of their caveats too, since `import` shows only warnings.
    fn add_clients(&mut self, sections: Vec<Section>) {
        for caveat in sections.iter().flat_map(|it| &it.caveats) {
            self.facts.warnings.add(&caveat.at, "", &caveat.message);
        }
        self.spend(sections.iter().map(|it| it.entries.len()).sum());
        self.facts.extend(sections);
    }

    /// `sections` are the clients that were guessed from Kafka's own names.
    fn stand_in(
        &mut self,
        part: Part,
        text: &SquashedText,
        (line, row): (usize, &[&'static str; 4]),
        mut sections: Vec<Section>,
    ) {
        let (at, &[name, _, writes, reads]) = (part.place(line), row);
        let syntax = sections.first().map_or(Syntax::Library(Library::Other), |it| it.syntax);
        // What the code seemed to construct, it did in another library's words.
        sections.retain(|section| !section.entries.is_empty());
        for section in &mut sections {
            // The values are in the library's own words and units, so Kafka's refusal means nothing.
            section.precedence = Precedence::Guessed;
            section.caveats.retain(|it| it.has_outside_settings);
            section.commit_caveat = None;
            section.behaviour = Default::default();
        }
        let shown = [(writes, Audience::Producer), (reads, Audience::Consumer)];
        let mut shown: Vec<(Place, Audience)> = shown
            .into_iter()
            .filter_map(|(signs, audience)| Some((part.place(text.find(signs)?), audience)))
            .collect();
        if shown.is_empty() {
            shown.push((at.clone(), Audience::Clients));
        }
        for (word, key, audience) in DECIDING {
            let has_client = shown.iter().any(|it| it.1 == *audience || it.1 == Audience::Clients);
            let mut entries = sections.iter().flat_map(|it| &it.entries);
            let is_read =
                entries.any(|it| names::letters(&it.key).contains(&word.replace(' ', "")));
            if let Some(line) = mention(part, text, word).filter(|_| has_client && !is_read) {
                let entry = Entry::new(key, placeholder::UNSEEN, part.place(line));
                sections.push(Section::new(
                    audience.clone(),
                    Precedence::Guessed,
                    syntax,
                    vec![entry],
                ));
            }
        }
        sections.extend(shown.into_iter().map(|(at, audience)| Section {
            at,
            ..Section::new(audience, Precedence::Guessed, syntax, Vec::new())
        }));
        let message = unmodelled::stand_in_for(name, &at, &mut sections);
        self.facts.warnings.add(&at, "", message);
        self.facts.extend(sections);
    }
}
