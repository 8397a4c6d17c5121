//! An import as JSON, and as a scenario file that explains itself.

use highwater_scenario::Client as Library;
use highwater_scenario::catalogue::Scope;
use serde_json::{Map, Value as Json, json};

use crate::estate::{Client, MOST_BROKERS, Topic};
use crate::merge::{Given, Merged};
use crate::names::DOTTED;
use crate::scenario::MOST_PLACED;
use crate::{Assumption, Estate, Overview, Value, ValueSource, Warning};

/// Of brokers, and of topics.
const MOST_LISTED: usize = 12;

impl Estate {
    /// `broker`, `topics` and the clients hold what the files set, under Java's names.
    /// `values` holds everything, defaults included.
    pub fn to_json(&self, overview: &Overview) -> Json {
        let count = |given: &Option<Given>| given.as_ref()?.value.as_ref()?.parse::<u32>().ok();
        let is_mentioned = |it: &&Topic| !it.sections.is_empty();
        let topics = self.topics.iter().filter(is_mentioned).map(|it| {
            let topic = json!({
                "partitions": count(&it.partitions.given),
                "replication_factor": count(&it.replicas.given),
                "config": given(&it.merged),
            });
            (it.name.clone(), topic)
        });
        let applications = self.applications.iter().map(|it| {
            let [producers, consumers] =
                [&it.producers, &it.consumers].map(|it| it.iter().map(client).collect::<Json>());
            json!({ "name": it.name, "producers": producers, "consumers": consumers })
        });
        let values = overview.values.iter().map(|it| {
            json!({
                "owner": it.owner,
                "key": it.key,
                "value": it.value,
                "source": it.source.to_string(),
                "from_file": matches!(it.source, ValueSource::File(_)),
                "notable": it.notable,
            })
        });
        json!({
            "kafka": self.kafka().to_string(),
            "brokers": self.brokers(),
            "broker": given(&self.cluster.merged),
            "topics": topics.collect::<Map<_, _>>(),
            "producer": self.foremost(Scope::Producer),
            "consumer": self.foremost(Scope::Consumer),
            "applications": applications.collect::<Json>(),
            "values": values.collect::<Json>(),
            "assumptions": self.assumptions.iter().map(Assumption::to_json).collect::<Json>(),
            "layout": self.layout(),
            "broker_ids": self.cluster.topology.brokers.iter().take(overview.scenario.cluster.brokers.into()).map(|it| it.id).collect::<Json>(),
            "scaling": overview.scaling,
            "warnings": self.warnings.iter().map(Warning::to_json).collect::<Json>(),
            "not_modelled": self.not_modelled,
            "scenario": overview.scenario.to_toml(),
        })
    }

    /// The settings of the client with the best source, and of equals the last.
    fn foremost(&self, scope: Scope) -> Map<String, Json> {
        let clients = self.applications.iter().flat_map(|it| it.of_scope(scope));
        let best =
            clients.max_by_key(|it| it.sections.iter().map(|section| section.precedence).max());
        best.map(settings).unwrap_or_default()
    }

    /// Where the values came from, what was assumed, and what was left out. Warnings are apart.
    pub fn explanation(&self, values: &[Value], scaling: &[String]) -> String {
        let values = values.iter().filter(|it| it.notable);
        let values =
            values.map(|it| format!("{}: {}={} ({})", it.owner, it.key, it.value, it.source));
        let parts: [(&str, Vec<String>); 5] = [
            ("Settings (all others are defaults)", values.collect()),
            ("Brokers and replicas", self.layout()),
            (
                "Assumptions (change one with --assume NAME=VALUE)",
                self.assumptions.iter().map(ToString::to_string).collect(),
            ),
            ("Scaled down", scaling.to_vec()),
            ("Not modelled", self.not_modelled.iter().cloned().collect()),
        ];
        let parts = parts.iter().filter(|(_, lines)| !lines.is_empty());
        parts.map(|(title, lines)| format!("{title}\n  {}\n", lines.join("\n  "))).collect()
    }

    /// Each broker that differs from a plain one of its number, and the topics with real replicas.
    fn layout(&self) -> Vec<String> {
        let mut lines = Vec::new();
        let brokers = &self.cluster.topology.brokers;
        for (number, broker) in (1..).zip(brokers).take(MOST_LISTED) {
            let facts = [
                broker.id.filter(|id| *id != number).map(|id| format!("your broker {id}")),
                broker.votes.then(|| "a controller too".into()),
                broker.rack.as_ref().map(|it| format!("rack {} ({})", it.value, it.at)),
            ];
            let facts: Vec<String> = facts.into_iter().flatten().collect();
            lines.extend(
                (!facts.is_empty()).then(|| format!("broker {number}: {}", facts.join(", "))),
            );
        }
        let has_racks = brokers.iter().any(|it| it.rack.is_some());
        for topic in self.topics.iter().take(MOST_LISTED) {
            let source = match topic.placed.first() {
                Some(first) => format!("as described ({})", first.at),
                None if has_racks => {
                    "spread over the racks (assumed: no file says where they are)".into()
                }
                None => continue,
            };
            lines.push(format!("topic {}: replicas {source}", topic.name));
        }
        let more = self.topics.len().saturating_sub(MOST_LISTED)
            + brokers.len().saturating_sub(MOST_LISTED);
        if more > 0 && !lines.is_empty() {
            lines.push(format!("{more} more brokers and topics are not listed"));
        }
        lines
    }

    /// How the numbers in a flow's scenario differ from the user's own, as sentences.
    pub fn renumbering(&self) -> Vec<String> {
        let brokers = (1..).zip(&self.cluster.topology.brokers).take(MOST_BROKERS);
        let moved =
            brokers.filter_map(|(number, it)| Some((number, it.id.filter(|id| *id != number)?)));
        let moved: Vec<String> =
            moved.map(|(number, id)| format!("{number} is your {id}")).collect();
        let brokers =
            format!("Simulated brokers are numbered from 1, so that {}.", moved.join(", "));
        let topics = self.topics.iter().filter_map(|it| it.renumbering(MOST_PLACED));
        (!moved.is_empty()).then_some(brokers).into_iter().chain(topics).collect()
    }

    /// The scenario, under its explanation as a comment.
    pub fn to_toml(&self, overview: &Overview) -> String {
        let comment: String = self
            .explanation(&overview.values, &overview.scaling)
            .lines()
            .map(|line| format!("# {line}\n"))
            .collect();
        format!("{comment}\n{}", overview.scenario.to_toml())
    }
}

impl Assumption {
    pub fn to_json(&self) -> Json {
        json!({
            "name": self.name,
            "label": self.label,
            "value": self.value,
            "options": self.options,
            "source": self.source.to_string(),
            "chosen": self.source == ValueSource::Chosen,
            "tries": self.tries,
        })
    }
}

impl Warning {
    pub fn to_json(&self) -> Json {
        json!({ "file": self.at.file, "line": self.at.line, "key": self.key, "message": self.message })
    }
}

fn given(merged: &Merged) -> Map<String, Json> {
    let settings = merged.settings.iter().filter(|(_, given)| !given.is_chosen);
    settings
        .filter_map(|(setting, it)| Some((setting.name().into(), it.value.clone()?.into())))
        .collect()
}

fn settings(client: &Client) -> Map<String, Json> {
    let mut settings = given(&client.merged);
    for setting in client.merged.settings.keys().filter(|_| !DOTTED.contains(&client.library)) {
        let own = settings.get(setting.name()).and_then(Json::as_str);
        let java = setting.entry(Library::Java);
        let value = own.and_then(|it| java.translate(it, setting.entry(client.library)));
        settings.extend(value.map(|it| (java.name.into(), it.into())));
    }
    if client.handler.as_ref().is_some_and(|it| it.framework.is_some() && it.commit.is_some()) {
        // The framework sets this itself.
        settings.insert("enable.auto.commit".into(), "false".into());
    }
    settings
}

fn client(client: &Client) -> Json {
    json!({
        "library": client.kind(),
        "version": client.version.map(|it| it.to_string()),
        "framework": client.handler.as_ref().and_then(|it| Some(it.framework?.name())),
        "topics": client.topics().collect::<Vec<_>>(),
        "config": settings(client),
    })
}
