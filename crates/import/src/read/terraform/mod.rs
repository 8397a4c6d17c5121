//! Terraform's resources for managed clusters and for topics.

pub mod hcl;
mod values;

use std::cell::Cell;

use hcl::{Expr, Item, parse, source};
use values::{Module, UNKNOWN};

use super::neighbours::File;
use super::{Part, Reader, properties};
use crate::facts::{
    Audience, ClusterName, Condition, Entry, Located, Precedence, Section, unnamed_topic,
};
use crate::managed::Service;
use crate::syntax::Syntax;
use crate::{Caveat, CaveatKind, Place, names};

const MAP: Syntax = Syntax::Dictionary { quote: '"', separator: " = " };
const UNREADABLE: &str = "These settings come from an expression or a resource that these files do not give a value. Add the file that has it, or write the settings in its place.";
const CONFLUENTS_PARTITIONS: &str = "6";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Resource {
    Cluster(Service),
    MskConfiguration,
    Topic(Option<Service>),
}

fn resource(block: &Item) -> Option<Resource> {
    if block.name == "module" {
        // Most modules take the same arguments as the resource.
        let has = |name| block.value.get(name).is_some();
        let is_cluster =
            has("number_of_broker_nodes") || source(block)?.contains("msk") && has("kafka_version");
        return is_cluster.then_some(Resource::Cluster(Service::Msk));
    }
    Some(match block.labels.first().filter(|_| block.name == "resource")?.as_str() {
        "aws_msk_cluster" => Resource::Cluster(Service::Msk),
        "aws_msk_serverless_cluster" => Resource::Cluster(Service::MskExpress),
        "confluent_kafka_cluster" => Resource::Cluster(Service::ConfluentCloud),
        "aiven_kafka" => Resource::Cluster(Service::Aiven),
        "azurerm_eventhub_namespace" => Resource::Cluster(Service::EventHubs),
        "aws_msk_configuration" => Resource::MskConfiguration,
        "aws_msk_topic" => Resource::Topic(Some(Service::Msk)),
        "confluent_kafka_topic" => Resource::Topic(Some(Service::ConfluentCloud)),
        "aiven_kafka_topic" => Resource::Topic(Some(Service::Aiven)),
        other if other.ends_with("kafka_topic") => Resource::Topic(None),
        _ => return None,
    })
}

/// The first of these attributes that is set, in the body or in a block directly inside it.
fn find<'a>(body: &'a Expr, names: &[&str]) -> Option<&'a Item> {
    let inner = body.items().iter().filter(|it| it.name != "tags").map(|it| &it.value);
    let mut bodies = [body].into_iter().chain(inner);
    let found = bodies.find_map(|body| names.iter().find_map(|name| body.get(name)));
    found.filter(|it| it.value.text() != Some("null"))
}

fn entry(item: &Item) -> Entry {
    let entry = Entry::new(&item.name, item.value.text().unwrap_or(UNKNOWN), item.at.clone());
    // Some providers write Kafka's names with underscores.
    let known = names::by_letters(&names::letters(&item.name)).filter(|_| !item.name.contains('.'));
    Entry { key: known.map_or(entry.key.clone(), String::from), ..entry }
}

/// The settings in a map or in the text of a properties file, with a caveat if they cannot be read.
fn settings(item: &Item, audience: Audience) -> Section {
    let section =
        |syntax, entries| Section::new(audience.clone(), Precedence::Written, syntax, entries);
    let read = match &item.value {
        _ if item.name == "dynamic" => None,
        Expr::Map(items) => {
            let is_bare = items.iter().any(|it| !it.name.contains('.'));
            Some(section(
                if is_bare { Syntax::Keywords } else { MAP },
                items.iter().map(entry).collect(),
            ))
        }
        Expr::Text(text, at) => {
            let part = Part { file: &at.file, name: "", first_line: at.line, text };
            let entries: Vec<Entry> = properties::documents(part).into_iter().flatten().collect();
            let syntax = Syntax::Properties { separator: properties::separator(text) };
            Some(section(syntax, entries))
                .filter(|it| !it.entries.iter().any(|it| it.key.contains("${")))
        }
        _ => None,
    };
    read.unwrap_or_else(|| Section {
        caveats: vec![Caveat::new(CaveatKind::Unknown, &item.at, UNREADABLE)],
        ..section(MAP, Vec::new())
    })
}

/// A block of this name, or the `dynamic` block that makes it.
fn block<'a>(body: &'a Expr, name: &str) -> Option<&'a Item> {
    body.get(name).or(body.items().iter().find(|it| it.name == "dynamic" && it.labels == [name]))
}

impl Reader<'_> {
    /// Reads the resources that we know. Returns the text with their lines blank, if there are any.
    pub(super) fn terraform(&mut self, part: Part) -> Option<String> {
        let file = File { terraform: parse(part), ..File::new(&self.facts.program.path, part) };
        file.terraform.first()?;
        let work = Cell::new(self.work);
        let module = Module { file: &file, neighbours: self.neighbours, each: None, work: &work };
        let mut all = self.neighbours.terraform_files().into_iter().chain([&file]);
        all.find(|it| it.terraform.iter().any(|block| resource(block).is_some()))?;
        let mut lines: Vec<&str> = part.text.lines().collect();
        for block in &file.terraform {
            let folder = source(block).filter(|it| it.starts_with('.')).map(|it| file.resolve(it));
            let is_given = |it: &String| {
                self.neighbours.terraform_files().iter().any(|other| other.folder() == it)
            };
            let is_local_module = folder.as_ref().is_some_and(is_given);
            let kind = resource(block).filter(|_| !is_local_module);
            if let Some(kind) = kind {
                self.instances(module, block, kind);
                if folder.is_some() {
                    let message = "This module's own files decide the brokers' settings. Add them.";
                    self.facts.doubt_cluster(CaveatKind::Unknown, &block.at, "source", message);
                }
            }
            // Other resources may hold settings in a script or in a chart's values.
            if kind.is_some()
                || is_local_module
                || !matches!(block.name.as_str(), "resource" | "module")
            {
                let range = block.at.line - part.first_line..=block.last_line - part.first_line;
                range.for_each(|index| {
                    lines.get_mut(index as usize).into_iter().for_each(|it| *it = "")
                });
            }
        }
        (self.work, self.recognised) = (self.work.max(work.get()), true);
        Some(lines.join("\n"))
    }

    fn instances(&mut self, module: Module, block: &Item, kind: Resource) {
        let argument = |name| block.value.get(name).map(|it| module.value(&it.value));
        let member = |value: Expr| {
            let name = value.text().unwrap_or(UNKNOWN).into();
            Item { name, labels: Vec::new(), at: block.at.clone(), last_line: 0, value }
        };
        let each: Vec<Option<Item>> = match (argument("for_each"), argument("count")) {
            (Some(Expr::Map(items)), _) => items.into_iter().map(Some).collect(),
            (Some(Expr::List(list)), _) => list.into_iter().map(member).map(Some).collect(),
            (_, Some(count)) if count.text() == Some("0") => Vec::new(),
            _ => vec![None],
        };
        if each.is_empty() {
            let message = "With these files' values Terraform creates none of this, so it is left out. Add the .tfvars file that you apply.";
            self.facts.warnings.add(&block.at, "", message);
        }
        let body = block.value.items().iter().filter(|it| it.name != "for_each");
        let body = Expr::Map(body.cloned().collect());
        for each in &each {
            let module = Module { each: each.as_ref(), ..module };
            let (body, at) = (module.value(&body), &block.at);
            match kind {
                Resource::Cluster(service) => {
                    let name = block.labels.last().cloned().unwrap_or_default();
                    let name = ClusterName { name, home: module.file.path.clone() };
                    let read = |it: &mut Self| it.managed_cluster(module, &body, service, at);
                    self.branch(Condition::IsCluster(name), at, read);
                }
                Resource::MskConfiguration => self.lone_configuration(module, &body, at),
                Resource::Topic(service) => self.terraform_topic(&body, service, at),
            }
        }
    }

    fn managed_cluster(&mut self, module: Module, body: &Expr, mut service: Service, at: &Place) {
        let text = |names: &[&str]| find(body, names).map(entry);
        let kind = text(&["instance_type", "broker_node_instance_type", "broker_instance_type"]);
        if service == Service::Msk && kind.is_some_and(|it| it.value.starts_with("express.")) {
            service = Service::MskExpress;
        }
        self.facts.cluster.service = Some(Located { value: service, at: at.clone() });
        if let Some(version) = text(&["kafka_version"]) {
            self.managed_release(&version.value, &version.at);
        }
        let subnets = find(body, &["client_subnets", "broker_node_client_subnets", "subnet_ids"]);
        if let Some(Item { value: Expr::List(subnets), at, .. }) = subnets {
            // One item may be an expression for several.
            let zones = Located { value: subnets.len() as u32, at: at.clone() };
            self.facts.cluster.zones = Some(zones).filter(|it| it.value > 1);
        }
        if let Some(Entry { value, at, .. }) = text(&["availability"]) {
            self.facts.cluster.zones = match value.as_str() {
                "MULTI_ZONE" | "HIGH" => Some(Located { value: 3, at }),
                "SINGLE_ZONE" => Some(Located { value: 1, at }),
                _ => None,
            };
        }
        let per_zone = text(&["broker_per_zone"]).map(|it| {
            let count = it
                .value
                .parse::<u32>()
                .ok()
                .zip(self.facts.cluster.zones.as_ref().map(|it| it.value));
            Entry {
                value: count.map_or(UNKNOWN.into(), |(a, b)| a.saturating_mul(b).to_string()),
                ..it
            }
        });
        if let Some(Entry { value, at, spelt, .. }) = text(&["number_of_broker_nodes"]).or(per_zone)
        {
            let pool = self.pool_size(Some(&value), at, &spelt);
            self.facts.cluster.pools.insert(String::new(), pool);
        }
        if let Some(tiered) = text(&["storage_mode"]).filter(|it| it.value == "TIERED") {
            let clean = [("unclean.leader.election.enable", "false")];
            self.facts.preset(Audience::Broker, Syntax::Commands, &tiered.at, "", &clean);
        }
        let own = find(body, &["configuration_server_properties", "properties", "kafka"]).cloned();
        let linked = block(body, "configuration_info").map(|link| configuration(module, link));
        if let Some(item) = own.or(linked) {
            self.facts.declare(settings(&item, Audience::Broker), &item.at);
        }
    }

    /// A configuration is read with the cluster that uses it, if its module has a cluster.
    fn lone_configuration(&mut self, module: Module, body: &Expr, at: &Place) {
        let is_cluster = |it: &&Item| resource(it) == Some(Resource::Cluster(Service::Msk));
        let clusters: Vec<&Item> = module.blocks("resource").filter(is_cluster).collect();
        if clusters.is_empty() {
            self.facts.cluster.service = Some(Located { value: Service::Msk, at: at.clone() });
            if let Some(Item { value: Expr::List(versions), at, .. }) = body.get("kafka_versions") {
                versions
                    .iter()
                    .take(20)
                    .for_each(|it| self.managed_release(it.text().unwrap_or(UNKNOWN), at));
            }
            if let Some(item) = body.get("server_properties") {
                self.facts.declare(settings(item, Audience::Broker), &item.at);
            }
        } else if clusters.iter().all(|it| block(&it.value, "configuration_info").is_none()) {
            let message = "No cluster uses this configuration, so it has no effect. Name it in the cluster's configuration_info.";
            self.facts.warnings.add(at, "", message);
        }
    }

    fn terraform_topic(&mut self, body: &Expr, service: Option<Service>, at: &Place) {
        let text = |names: &[&str]| names.iter().find_map(|it| body.get(it)).map(entry);
        let text = |names: &[&str]| text(names).filter(|it| it.value != "null");
        let name = text(&["topic_name", "topic_id", "name"]).filter(|it| !it.value.contains('$'));
        let name = name.map_or_else(|| unnamed_topic(at), |it| it.value);
        if service.is_some() {
            self.facts.cluster.note_host(Located { value: service, at: at.clone() });
        }
        if service == Some(Service::ConfluentCloud) {
            self.facts.topic(&name, at, Precedence::Preset, MAP).partitions =
                Some(Entry::new("partitions_count", CONFLUENTS_PARTITIONS, at.clone()));
        }
        let config = block(body, "config").or(body.get("configs"));
        let config = config.filter(|it| it.value.text() != Some("null"));
        let topic = self.facts.topic(&name, at, Precedence::Written, MAP);
        if let Some(config) = config.map(|it| settings(it, topic.audience.clone())) {
            (topic.syntax, topic.entries, topic.caveats) =
                (config.syntax, config.entries, config.caveats);
        }
        topic.partitions = text(&["partitions", "partitions_count", "partition_count"]);
        topic.replicas = text(&["replication_factor", "replication"]);
    }
}

/// The `server_properties` that a cluster's `configuration_info` points to.
fn configuration(module: Module, link: &Item) -> Item {
    let mut all: Vec<&Item> = module.blocks("resource").collect();
    all.retain(|it| resource(it) == Some(Resource::MskConfiguration));
    match find(&link.value, &["arn"]).map(|it| &it.value) {
        Some(Expr::Reference(steps)) => all.retain(|it| it.labels == *steps),
        Some(Expr::Text(..)) => all.clear(),
        // An expression that we cannot follow can only mean the module's own, if it has just one.
        _ => {}
    }
    let properties = if let [only] = all[..] { only.value.get("server_properties") } else { None };
    let value = properties.map_or(Expr::Unknown, |it| module.value(&it.value));
    Item { name: String::new(), value, ..properties.unwrap_or(link).clone() }
}
