//! Known settings inside any other text: source code, Terraform, a shell script, a message.

pub mod callees;
mod clients;
pub mod commands;
mod console;
mod constant;
mod fields;
pub mod frameworks;
mod handling;
mod idioms;
pub mod libraries;
mod merges;
mod outline;
pub mod package;
mod scanner;
mod shell;
mod statements;
mod stores;
pub mod tokens;
pub mod topics;
mod trail;
pub mod value;
mod variable;

use clients::ScannedCode;
use outline::Outline;
use scanner::Scanner;

use super::{Part, Reader};
use crate::facts::{Audience, Precedence, Section};
use crate::syntax::{Library, Syntax};
use crate::{Caveat, CaveatKind, guess};

/// Libraries that take typed fields, by how code mentions them.
const TYPED_LIBRARIES: &[(&str, Library)] = &[
    ("confluent.kafka", Library::DotNet),
    ("new producerconfig", Library::DotNet),
    ("new consumerconfig", Library::DotNet),
];

impl Reader<'_> {
    pub(super) fn code(&mut self, part: Part) {
        let script = commands::with_constants(part.text);
        let part = Part { text: script.as_deref().unwrap_or(part.text), ..part };
        let lower = part.text.to_ascii_lowercase();
        let is_about_kafka = ["kafka", "bootstrap", "producer", "consumer", "acks", "rpk"]
            .iter()
            .any(|word| lower.contains(word));
        let client = guess::client(part.text, &part.base_name());
        let is_program = client.is_some();
        let tokens = tokens::split(part.text);
        let outline = Outline::new(part, &tokens);
        let mut scanner = Scanner {
            reader: self,
            part,
            outline: &outline,
            is_about_kafka,
            is_program,
            may_build_commands: !is_program
                && lower.contains("kafka-topics")
                && lower.contains('$'),
            context: Audience::Unknown,
            topic: None,
            object: 0,
            found: Vec::new(),
            syntax: None,
            console: None,
            console_producer: None,
        };
        let objects = clients::objects(&tokens);
        scanner.scan(&tokens, &objects, None);
        scanner.close_topic();
        let Scanner { found, syntax, console_producer, .. } = scanner;
        let library = TYPED_LIBRARIES.iter().find(|row| lower.contains(row.0));
        let syntax = match (syntax, library) {
            (None | Some(Syntax::Properties { .. }), Some(row)) => Syntax::Library(row.1),
            _ => syntax.unwrap_or(Syntax::JavaCalls),
        };
        let first = self.facts.sections.len();
        if is_about_kafka || !found.is_empty() {
            let client = client.or(console::client(part.text));
            let source = ScannedCode {
                part,
                outline: &outline,
                tokens: &tokens,
                objects: &objects,
                syntax,
                client,
            };
            source.add_clients(found, &mut self.facts);
            if let Some(at) = console_producer.filter(|_| !is_program) {
                console::add_producer_defaults(&mut self.facts, syntax, &at);
            }
        }
        if let Some(line) = lower.lines().position(|line| line.contains("connector.class")) {
            let message = "Connect's defaults and topic settings are read only from valid JSON, YAML or properties. Give the connector's configuration on its own.";
            let at = part.place(line);
            self.facts.warnings.add(&at, "connector.class", message);
            let section = Section::new(Audience::Clients, Precedence::Guessed, syntax, Vec::new());
            self.facts.declare(section, &at);
            for section in &mut self.facts.sections[first..] {
                section.caveats.push(Caveat::new(CaveatKind::Unknown, &at, message));
            }
        }
    }
}
