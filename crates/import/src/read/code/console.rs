//! The options with which Kafka's console clients take a setting.

use highwater_scenario::Client;

use super::clients::FoundSetting;
use super::scanner::{Scanner, flag_value};
use super::tokens::Token;
use super::value;
use crate::Place;
use crate::facts::{Audience, Entry};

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

/// The console clients are Java's.
pub fn client(text: &str) -> Option<Client> {
    text.contains("kafka-console-").then_some(Client::Java)
}

impl Scanner<'_, '_> {
    pub(super) fn note_console_flag(&mut self, word: &str, after: &[Token], at: &Place) {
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
