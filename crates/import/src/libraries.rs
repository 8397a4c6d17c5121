//! Clients that are not modelled. They are declared, so that no other client is cleared in their name.

use highwater_scenario::Client;

use crate::facts::{Audience, Facts, Section, Standing};
use crate::syntax::Syntax;
use crate::{Caveat, CaveatKind, Place, choices, shippers};

/// For settings whose names show only that it is none of those that are modelled.
pub const UNNAMED: &str = "another library";
const MIRROR_MAKER: &str = "mirror-maker";

/// Marks the sections as a library's that the Java client only stands in for.
pub fn stand_in_for<'a>(
    name: &'static str,
    at: &Place,
    sections: impl IntoIterator<Item = &'a mut Section>,
) -> String {
    let called = if name == UNNAMED { "the library that has these names" } else { name };
    let message = match name.parse::<Client>() {
        Ok(client) => format!(
            "This names {}, but no producer or consumer could be followed here. Add the code that makes its clients.",
            client.title()
        ),
        Err(_) if shippers::find(name).is_some() => format!(
            "This is for {name}, but its Kafka outputs and inputs could not be read. Give that part of its configuration by itself."
        ),
        Err(_) => format!(
            "Highwater does not model {called}, whose defaults and rules differ from those of the Java client that stands in for it. Review its settings against its own manual."
        ),
    };
    for section in sections {
        (section.client, section.other_library) = (Some(Client::Java), Some(name));
        let kinds = [CaveatKind::Producer, CaveatKind::Consumer];
        section.caveats.extend(kinds.map(|kind| {
            Caveat::new(kind, at, &message).settled_by(choices::LIBRARY.0, likest(name).name())
        }));
    }
    message
}

/// The modelled library that it is, or is built on, or else Java's.
fn likest(name: &str) -> Client {
    match name {
        "nestjs" => Client::KafkaJs,
        "watermill" | "filebeat" | "telegraf" => Client::Sarama,
        "opentelemetry-collector" | "redpanda-connect" => Client::FranzGo,
        "faust" | "faststream" => Client::Aiokafka,
        "clickhouse" | "fluent-bit" | "kafkaflow" | "karafka" | "masstransit" | "quix-streams"
        | "vector" => Client::Librdkafka,
        _ => name.parse().unwrap_or(Client::Java),
    }
}

/// Takes the user's word that a modelled library stands behind the section.
pub fn accept(section: &mut Section) {
    if section.caveats.extract_if(.., |it| it.is_settled_by(choices::LIBRARY.0)).count() > 0 {
        section.other_library = None;
    }
}

/// As a consumer only: a producer that may write anywhere would put other readers in doubt too.
pub fn declare_mirror_maker(at: &Place, syntax: Syntax, facts: &mut Facts) {
    if facts.sections.last().is_some_and(|it| it.other_library == Some(MIRROR_MAKER)) {
        return;
    }
    let why = "Highwater does not model MirrorMaker, which copies between two clusters. Check each cluster without this file.";
    facts.warnings.add(at, "", why);
    let mut section = Section::new(Audience::Consumer, Standing::Written, syntax, Vec::new());
    (section.client, section.other_library) = (Some(Client::Java), Some(MIRROR_MAKER));
    section.caveats.push(Caveat::new(CaveatKind::Unknown, at, why));
    facts.declare(section, at);
}
