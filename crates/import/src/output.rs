//! An import as JSON, and as a scenario file that explains itself.

use highwater_scenario::catalogue::Scope;
use serde_json::{Map, Value as Json, json};

use crate::estate::{Client, Topic};
use crate::merge::{Given, Merged};
use crate::{Assumption, Estate, Overview, Source, Value, Warning};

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
                "from_file": matches!(it.source, Source::File(_)),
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
            clients.max_by_key(|it| it.sections.iter().map(|section| section.standing).max());
        best.map(settings).unwrap_or_default()
    }

    /// Where the values came from, what was assumed, and what was left out. Warnings are apart.
    pub fn account(&self, values: &[Value], scaling: &[String]) -> String {
        let values = values.iter().filter(|it| it.notable);
        let values =
            values.map(|it| format!("{}: {}={} ({})", it.owner, it.key, it.value, it.source));
        let parts: [(&str, Vec<String>); 4] = [
            ("Settings (all others are defaults)", values.collect()),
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

    /// The scenario, under its account as a comment.
    pub fn to_toml(&self, overview: &Overview) -> String {
        let comment: String = self
            .account(&overview.values, &overview.scaling)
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
            "chosen": self.source == Source::Chosen,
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
    if client.handler.as_ref().is_some_and(|it| it.is_springs && it.commit.is_some()) {
        // Spring sets this itself.
        settings.insert("enable.auto.commit".into(), "false".into());
    }
    settings
}

fn client(client: &Client) -> Json {
    json!({
        "library": client.other_library.unwrap_or(client.library.name()),
        "topics": client.topics,
        "config": settings(client),
    })
}
