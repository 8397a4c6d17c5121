//! A file's bytes as text, or an error that lists the formats that are read.

use highwater_scenario::text;

use super::paste;
use crate::{Error, Input, Place};

pub const FORMS: &str = "Highwater reads Java .properties for brokers and clients, Spring Boot YAML and \
    properties, Docker Compose files, Strimzi resources, the output of kafka-topics --describe and \
    kafka-configs --describe, ProducerConfig and ConsumerConfig dumps in logs, librdkafka JSON, \
    known settings in code or Terraform, and lists of dependencies.";

pub fn decode(input: &Input) -> Result<String, Error> {
    let text = text::decode(&input.bytes);
    text::check(&text).map_err(|error| {
        let at = Place { file: input.name.clone(), line: error.line.unwrap_or(0) };
        Error::at(&at, format!("{}. {} {FORMS}", error.cause, error.remedy))
    })?;
    Ok(paste::clean(&text))
}
