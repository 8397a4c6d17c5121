//! The options with which Kafka's console clients take a setting, and the producer's own defaults.

use highwater_scenario::Client;

use super::clients::FoundSetting;
use super::scanner::{Scanner, flag_value};
use super::tokens::Token;
use super::value;
use crate::Place;
use crate::facts::{Audience, Entry, Facts};
use crate::syntax::Syntax;

const FLAGS: &[(&str, Audience, &str)] = &[
    ("--batch-size", Audience::Producer, "batch.size"),
    ("--from-beginning", Audience::Consumer, "auto.offset.reset"),
    ("--isolation-level", Audience::Consumer, "isolation.level"),
    ("--max-block-ms", Audience::Producer, "max.block.ms"),
    ("--max-memory-bytes", Audience::Producer, "buffer.memory"),
    ("--message-send-max-retries", Audience::Producer, "retries"),
    ("--request-required-acks", Audience::Producer, "acks"),
    ("--request-timeout-ms", Audience::Producer, "request.timeout.ms"),
    ("--retry-backoff-ms", Audience::Producer, "retry.backoff.ms"),
    ("--timeout", Audience::Producer, "linger.ms"),
];

/// Each is followed by any setting, under its own name.
const PROPERTY_FLAGS: &[&str] = &["--command-property", "--producer-property"];
/// Where the console producer differs from the Java client (`ConsoleProducer`).
const PRODUCER_DEFAULTS: &[(&str, &str)] =
    &[("linger.ms", "1000"), ("request.timeout.ms", "1500"), ("retries", "3")];

pub fn add_producer_defaults(facts: &mut Facts, syntax: Syntax, at: &Place) {
    facts.preset(Audience::Producer, syntax, at, "", PRODUCER_DEFAULTS).is_console = true;
}

/// The console clients are Java's.
pub fn client(text: &str) -> Option<Client> {
    text.contains("kafka-console-").then_some(Client::Java)
}

impl Scanner<'_, '_> {
    pub(super) fn note_console_flag(&mut self, word: &str, after: &[Token], at: &Place) {
        let is_setting = PROPERTY_FLAGS.contains(&word) || FLAGS.iter().any(|it| it.0 == word);
        if is_setting && self.console == Some(Audience::Producer) {
            self.console_producer.get_or_insert(at.clone());
        }
        if word.starts_with("kafka-console-producer") {
            self.console = Some(Audience::Producer);
        } else if word.starts_with("kafka-console-consumer") {
            self.console = Some(Audience::Consumer);
        } else if let Some((_, audience, key)) =
            FLAGS.iter().find(|it| it.0 == word && Some(&it.1) == self.console.as_ref())
            && self.reader.spend(1)
        {
            let value = match word {
                "--from-beginning" => "earliest".into(),
                _ => value::evaluate(flag_value(after)),
            };
            let entry = Entry { spelt: word.into(), ..Entry::new(key, &value, at.clone()) };
            self.found.push(FoundSetting {
                object: self.object,
                audience: audience.clone(),
                entry,
            });
        }
    }
}
