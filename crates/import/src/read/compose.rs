//! Compose files: each service's image, count and environment, after interpolation.

use std::collections::{BTreeMap, BTreeSet};

use super::command::Command;
use super::container::Container;
use super::tree::Node;
use super::{Part, Reader};
use crate::facts::{Entry, Stated};
use crate::placeholder;
use crate::syntax::EnvStyle;

/// How many `extends` are followed; they can form a loop.
const MAX_ANCESTORS: usize = 8;

/// The map of services: under `services`, or at the top in the first format and in excerpts.
pub fn services(document: &Node) -> Option<&Node> {
    let is_service = |node: &Node| {
        node.get("environment").is_some_and(|env| env.text().is_none())
            || node.text_at(&["image"]).is_some()
    };
    let has_services = |map: &&Node| map.fields().any(|field| is_service(field.2));
    document.get("services").filter(has_services).or(Some(document)
        .filter(|top| top.fields().all(|field| is_service(field.2)) && has_services(top)))
}

impl Reader<'_> {
    pub(super) fn compose(&mut self, part: Part, services: &Node) {
        let by_name: BTreeMap<_, _> =
            services.fields().map(|(name, _, service)| (name, service)).collect();
        for (name, key, service) in services.fields() {
            let parent = |service: &&Node| {
                let extends = service.get("extends").filter(|node| node.get("file").is_none())?;
                by_name.get(extends.text().or(extends.text_at(&["service"]))?).copied()
            };
            let line: Vec<&Node> =
                std::iter::successors(Some(service), parent).take(MAX_ANCESTORS).collect();
            let field = |path: &[&str]| line.iter().find_map(|service| service.at(path));
            let inherited = |path: &[&str]| {
                let node = field(path)?;
                let value = placeholder::shell(node.text()?, &self.neighbours.variables)?;
                Some(Stated { value, at: node.place(part) })
            };
            let is_list = !service.items_at(&["environment"]).is_empty();
            let mut variables: Vec<Entry> = Vec::new();
            for service in line.iter().rev() {
                let own = self.service_variables(part, service);
                let names: BTreeSet<_> = own.iter().map(|own| &own.key).collect();
                variables.retain(|inherited| !names.contains(&inherited.key));
                variables.extend(own);
            }
            let mut container = Container {
                name: name.into(),
                image: inherited(&["image"]),
                replicas: Stated { value: Some(1), at: key.place(part) },
                command: Command::read(
                    part,
                    [field(&["entrypoint"]), field(&["command"])],
                    &self.neighbours.variables,
                ),
                is_stateful: false,
                style: if is_list { EnvStyle::List } else { EnvStyle::Map },
                variables,
            };
            let fields: usize = line.iter().map(|service| service.fields().count()).sum();
            if !self.spend(fields + container.variables.len()) {
                return;
            }
            let is_node = container.runs_kafka();
            if let Some(count) =
                field(&["deploy", "replicas"]).or(field(&["scale"])).filter(|_| is_node)
            {
                let text = count
                    .text()
                    .and_then(|text| placeholder::shell(text, &self.neighbours.variables));
                container.replicas = self.pool_size(text.as_deref(), count.place(part), "replicas");
            }
            if let Some(files) = field(&["env_file"]) {
                let matters =
                    is_node || container.variables.iter().any(|it| it.key.contains("KAFKA"));
                let mut variables = self.env_files(part, files, matters);
                variables.retain(|it| container.variables.iter().all(|own| own.key != it.key));
                container.variables.splice(..0, variables);
            }
            self.container(container);
        }
    }

    fn env_files(&mut self, part: Part, files: &Node, matters: bool) -> Vec<Entry> {
        let mut variables = Vec::new();
        for file in files.items().iter().chain([files]) {
            let Some(name) = file.text().or(file.text_at(&["path"])) else { continue };
            match self.neighbours.env_file(&Part { name, ..part }.base_name()) {
                Some(given) if self.spend(given.len()) => variables.extend_from_slice(given),
                None if matters => {
                    let message = "The service takes variables from this file too. Add it, unless you have pasted it.";
                    self.facts.warnings.add(&file.place(part), "env_file", message);
                }
                _ => {}
            }
        }
        variables
    }

    fn service_variables(&self, part: Part, service: &Node) -> Vec<Entry> {
        let Some(environment) = service.get("environment") else { return Vec::new() };
        let listed = environment.items().iter().filter_map(|item| {
            let text = item.text()?;
            Some(text.split_once('=').map_or((text, None, item), |(k, v)| (k, Some(v), item)))
        });
        let mapped = environment.fields().map(|(name, key, value)| (name, value.text(), key));
        let entry = |(name, value, node): (&str, Option<&str>, &Node)| {
            // A name alone passes the host's variable on.
            let value = value.map_or_else(|| format!("${{{name}}}"), String::from);
            let value = placeholder::shell(&value, &self.neighbours.variables).unwrap_or(value);
            Entry::new(name.trim(), &value, node.place(part))
        };
        listed.chain(mapped).map(entry).collect()
    }
}
