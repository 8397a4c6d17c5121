//! Clients that are not modelled. They are declared, so that no other client is cleared in their name.

use highwater_scenario::Client;
use highwater_scenario::catalogue::{self, Lookup, Scope};

use crate::facts::{Audience, Facts, Precedence, Section};
use crate::syntax::Syntax;
use crate::{Caveat, CaveatKind, Place, choices, names, placeholder, shippers};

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
pub fn accept(section: &mut Section, library: Client) {
    if section.caveats.extract_if(.., |it| it.is_settled_by(choices::LIBRARY.0)).count() == 0 {
        return;
    }
    (section.other_library, section.client) = (None, Some(library));
    let modelled = |key: &str, client| {
        [Scope::Producer, Scope::Consumer].into_iter().find_map(|scope| {
            match catalogue::look_up(key, scope, client) {
                Lookup::Modelled(known) => Some(known.setting),
                _ => None,
            }
        })
    };
    // The real library may obey a name that this one lacks, so its setting's value is not known.
    for entry in section.entries.iter_mut().filter(|it| modelled(&it.key, library).is_none()) {
        if let Some(setting) = names::DOTTED.iter().find_map(|it| modelled(&entry.key, *it))
            && setting.name() != entry.key
        {
            (entry.key, entry.value) = (setting.name().into(), placeholder::UNSEEN.into());
        }
    }
}

/// As a consumer only: a producer that may write anywhere would put other readers in doubt too.
pub fn declare_mirror_maker(at: &Place, syntax: Syntax, facts: &mut Facts) {
    if facts.sections.last().is_some_and(|it| it.other_library == Some(MIRROR_MAKER)) {
        return;
    }
    let why = "Highwater does not model MirrorMaker, which copies between two clusters. Check each cluster without this file.";
    facts.warnings.add(at, "", why);
    let mut section = Section::new(Audience::Consumer, Precedence::Written, syntax, Vec::new());
    (section.client, section.other_library) = (Some(Client::Java), Some(MIRROR_MAKER));
    section.caveats.push(Caveat::new(CaveatKind::Unknown, at, why));
    facts.declare(section, at);
}
