//! Kubernetes resources: Strimzi's and Confluent's, ConfigMaps, and containers' environments.

use super::command::Command;
use super::container::Container;
use super::tree::Node;
use super::{Part, Reader, properties, version};
use crate::facts::{Audience, Entry, Section, Standing, Stated};
use crate::syntax::{EnvStyle, Syntax};
use crate::{Error, Place, placeholder};

pub fn is_resource(document: &Node) -> bool {
    document.text_at(&["kind"]).is_some()
        && ["apiVersion", "spec", "items"].iter().any(|key| document.get(key).is_some())
}

impl Reader<'_> {
    /// The number of nodes that `map` has under `key`, if it has that key.
    pub(super) fn pool(
        &mut self,
        part: Part,
        map: Option<&Node>,
        key: &str,
    ) -> Option<Stated<Option<u32>>> {
        let node = map?.get(key)?;
        Some(self.pool_size(node.text(), node.place(part), key))
    }

    pub(super) fn pool_size(
        &mut self,
        text: Option<&str>,
        at: Place,
        spelt: &str,
    ) -> Stated<Option<u32>> {
        let value = text.and_then(|text| text.trim().parse().ok());
        if value.is_none() {
            self.facts.warnings.add(&at, spelt, placeholder::UNRESOLVED);
        }
        Stated { value, at }
    }

    pub(super) fn resource(&mut self, part: Part, resource: &Node) -> Result<(), Error> {
        let name = resource.text_at(&["metadata", "name"]).unwrap_or_default();
        let kind = resource.text_at(&["kind"]).unwrap_or_default();
        if matches!(kind, "Kafka" | "KafkaNodePool" | "KafkaTopic") {
            let label = resource.text_at(&["metadata", "labels", "strimzi.io/cluster"]);
            let cluster = if kind == "Kafka" { Some(name) } else { label };
            if let Some(cluster) = cluster
                && self.cluster_name.get_or_insert_with(|| cluster.into()) != cluster
            {
                let message = "This resource belongs to a second cluster and is left out. Check one cluster at a time.";
                self.facts.warnings.add(&resource.place(part), "", message);
                return Ok(());
            }
        }
        let is_confluents =
            resource.text_at(&["apiVersion"]).is_some_and(|api| api.contains("confluent"));
        match (kind, resource.get("spec")) {
            ("Kafka", Some(spec)) => self.cluster(part, spec),
            ("KafkaNodePool", Some(spec)) => self.node_pool(part, name, spec),
            ("KafkaTopic", Some(spec)) => self.kafka_topic(part, name, spec, is_confluents),
            ("ConfigMap", _) => self.config_map(part, resource)?,
            (_, Some(spec)) => self.workload(part, kind, name, spec),
            _ => {
                for item in resource.items_at(&["items"]) {
                    self.resource(part, item)?;
                }
            }
        }
        Ok(())
    }

    /// Strimzi keeps the brokers under `spec.kafka`, Confluent's operator in `spec` itself.
    fn cluster(&mut self, part: Part, spec: &Node) {
        let kafka = spec.get("kafka").unwrap_or(spec);
        // Node pools replace this count.
        if let Some(replicas) = self.pool(part, Some(kafka), "replicas") {
            self.facts.cluster.pools.insert(String::new(), replicas);
        }
        let named = kafka.get("version").map(|node| (node, node.text().and_then(version::parse)));
        let image = kafka.at(&["image", "application"]).or(kafka.get("image"));
        let image = image.map(|node| (node, node.text().and_then(version::of_image)));
        if let Some((node, Some(value))) = named.or(image) {
            self.facts.cluster.release = Some(Stated { value, at: node.place(part) });
        }
        let zookeeper = spec.get("zookeeper").or(spec.at(&["dependencies", "zookeeper"]));
        let at = zookeeper.unwrap_or(spec).place(part);
        self.facts.cluster.zookeeper = Some(Stated { value: zookeeper.is_some(), at });

        let syntax = Syntax::Yaml { path: "spec.kafka.config" };
        let entries = kafka.get("config").map(|map| map.settings(part)).unwrap_or_default();
        let section = Section::new(Audience::Broker, Standing::Written, syntax, entries);
        self.facts.declare(section, &kafka.place(part));
        let overrides = kafka.items_at(&["configOverrides", "server"]).iter();
        let overrides = overrides.filter_map(|item| item.embedded("", part));
        let entries = overrides.flat_map(properties::documents).flatten().collect();
        let syntax = Syntax::ConfluentOperator;
        self.facts.add(Section::new(Audience::Broker, Standing::Written, syntax, entries));
    }

    fn node_pool(&mut self, part: Part, name: &str, spec: &Node) {
        if spec.items_at(&["roles"]).iter().any(|role| role.text() == Some("broker"))
            && let Some(replicas) = self.pool(part, Some(spec), "replicas")
        {
            self.facts.cluster.pools.insert(format!("pool {name}"), replicas);
        }
    }

    fn kafka_topic(&mut self, part: Part, resource_name: &str, spec: &Node, is_confluents: bool) {
        let name =
            spec.text_at(&["topicName"]).or(spec.text_at(&["name"])).unwrap_or(resource_name);
        let at = spec.place(part);
        let syntax = if is_confluents {
            Syntax::ConfluentOperator
        } else {
            Syntax::Yaml { path: "spec.config" }
        };
        let topic = self.facts.topic(name, &at, Standing::Written, syntax);
        topic.partitions = spec.entry(part, "partitions").or(spec.entry(part, "partitionCount"));
        topic.replicas = spec.entry(part, "replicas");
        let config = spec.get("config").or(spec.get("configs"));
        topic.entries = config.map(|map| map.settings(part)).unwrap_or_default();
    }

    fn config_map(&mut self, part: Part, resource: &Node) -> Result<(), Error> {
        let mut variables = Vec::new();
        for (name, key, value) in resource.get("data").into_iter().flat_map(Node::fields) {
            match value.embedded(name, part).filter(|file| file.text.contains('\n')) {
                Some(file) => self.in_process(name, |it| it.embedded(file))?,
                None => {
                    variables.extend(value.text().map(|v| Entry::new(name, v, key.place(part))))
                }
            }
        }
        self.env_file(variables, EnvStyle::Map, resource.place(part));
        Ok(())
    }

    fn workload(&mut self, part: Part, kind: &str, name: &str, spec: &Node) {
        let pod = spec.at(&["template", "spec"]).unwrap_or(spec);
        for container in pod.items_at(&["containers"]) {
            let variable = |item: &Node| {
                // With no `value` it comes from a Secret, a ConfigMap or the pod.
                let value = item.text_at(&["value"]).unwrap_or("${valueFrom}");
                Some(Entry::new(item.text_at(&["name"])?, value, item.place(part)))
            };
            let image = container.get("image").and_then(|node| {
                Some(Stated { value: node.text()?.to_string(), at: node.place(part) })
            });
            let command = ["command", "args"].map(|key| container.get(key));
            let mut container = Container {
                name: if name.is_empty() { kind } else { name }.into(),
                image,
                replicas: Stated { value: Some(1), at: spec.place(part) },
                command: Command::read(part, command, &Default::default()),
                is_stateful: kind == "StatefulSet",
                style: EnvStyle::Kubernetes,
                variables: container.items_at(&["env"]).iter().filter_map(variable).collect(),
            };
            if container.runs_kafka()
                && let Some(replicas) = self.pool(part, Some(spec), "replicas")
            {
                container.replicas = replicas;
            }
            self.container(container);
        }
    }
}
