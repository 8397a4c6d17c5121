//! A Compose service or a Kubernetes container, and whether it is one of Kafka's nodes.

use super::command::Command;
use crate::facts::{Entry, Stated};
use crate::syntax::EnvStyle;

pub struct Container {
    pub name: String,
    pub image: Option<Stated<String>>,
    pub replicas: Stated<Option<u32>>,
    /// What it runs in place of the image's own command.
    pub command: Option<Command>,
    /// It has a disk of its own, as no one-off job has.
    pub is_stateful: bool,
    pub style: EnvStyle,
    pub variables: Vec<Entry>,
}

impl Container {
    pub fn image(&self) -> &str {
        self.image.as_ref().map_or("", |image| &image.value)
    }

    fn has(&self, suffix: &str) -> bool {
        self.variables.iter().any(|variable| {
            let name = variable.key.strip_prefix("KAFKA_").unwrap_or_default();
            name.strip_prefix("CFG_").unwrap_or(name) == suffix
        })
    }

    pub fn runs_kafka(&self) -> bool {
        let name = self.image().rsplit('/').next().unwrap_or_default();
        let name = name.split([':', '@']).next().unwrap_or_default();
        let images = [
            "kafka",
            "kafka-native",
            "cp-kafka",
            "cp-server",
            "cp-enterprise-kafka",
            "confluent-local",
        ];
        let node = ["BROKER_ID", "NODE_ID", "PROCESS_ROLES", "ADVERTISED_LISTENERS", "LISTENERS"];
        let is_node = node.iter().any(|suffix| self.has(suffix));
        // A one-off job that creates topics often borrows the broker's image, and even its variables.
        match &self.command {
            Some(command) if command.starts_broker() => true,
            Some(command) if !self.is_stateful => {
                is_node
                    && !command.runs_tools()
                    && !self
                        .variables
                        .iter()
                        .any(|it| it.key == "KAFKA_BROKER_ID" && it.value == "ignored")
            }
            _ => is_node || images.contains(&name),
        }
    }
}
