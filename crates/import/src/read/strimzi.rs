//! The resources of Strimzi's operator, and those of Confluent's, which have the same kinds.

use std::collections::BTreeMap;

use highwater_scenario::Release;

use super::tree::Node;
use super::{Part, Reader, properties, scheduling, version};
use crate::facts::layout::{self, Group, Pod, Storage};
use crate::facts::{Audience, ClusterName, Condition, Entry, Located, Precedence, Section};
use crate::syntax::Syntax;
use crate::{CaveatKind, names, placeholder};

/// The operator drops keys that start so, of those that matter to us.
const FORBIDDEN: &[&str] =
    &["broker.", "controller.", "node.id", "process.roles", "zookeeper.connect"];
const ALLOWED: &[&str] = &[
    "controller.quorum.election.backoff.max.ms",
    "controller.quorum.election.timeout.ms",
    "controller.quorum.fetch.timeout.ms",
    "zookeeper.connection.timeout.ms",
];
/// Operators allow these since mid-2025, when Kafka 4.0 was the newest release.
const ALLOWED_SINCE_4: &[&str] = &["broker.heartbeat.interval.ms", "broker.session.timeout.ms"];

impl Reader<'_> {
    /// Reads a `Kafka`, a `KafkaNodePool`, a `KRaftController` or a `KafkaTopic`.
    pub(super) fn operator_resource(
        &mut self,
        part: Part,
        kind: &str,
        resource: &Node,
        spec: &Node,
    ) {
        let name = resource.text_at(&["metadata", "name"]).unwrap_or_default();
        let is_confluents =
            resource.text_at(&["apiVersion"]).is_some_and(|api| api.contains("confluent"));
        let read = |reader: &mut Self| match kind {
            "Kafka" => reader.kafka(part, resource, spec, is_confluents),
            "KafkaNodePool" => reader.node_pool(part, resource, spec),
            "KRaftController" => reader.kraft_controller(part, name, spec),
            _ => reader.kafka_topic(part, name, spec, is_confluents),
        };
        let namespace = resource.text_at(&["metadata", "namespace"]).unwrap_or_default();
        let home = format!("{namespace}/{}", self.facts.program.path);
        let cluster = |name: &str| ClusterName { name: name.into(), home };
        let label = resource.text_at(&["metadata", "labels", "strimzi.io/cluster"]);
        let label = label.or(spec.text_at(&["kafkaClusterRef", "name"]));
        let condition = match label.filter(|it| !placeholder::is_open(it)) {
            _ if kind == "Kafka" => Condition::IsCluster(cluster(name)),
            Some(label) => Condition::InCluster(cluster(label)),
            None => return read(self),
        };
        self.branch(condition, &resource.place(part), read);
    }

    /// Strimzi keeps the brokers under `spec.kafka`, Confluent's operator in `spec` itself.
    fn kafka(&mut self, part: Part, resource: &Node, spec: &Node, is_confluents: bool) {
        let kafka = spec.get("kafka").unwrap_or(spec);
        let name = resource.text_at(&["metadata", "name"]).unwrap_or_default();
        let annotation = |name| resource.text_at(&["metadata", "annotations", name]);
        // Node pools replace the count and the storage.
        if annotation("strimzi.io/node-pools") != Some("enabled") {
            let replicas = self.pool(part, Some(kafka), "replicas");
            self.facts.cluster.pools.extend(replicas.map(|it| (String::new(), it)));
            let labels = match is_confluents {
                true => layout::labels(&[("app", name), ("type", "kafka")]),
                false => strimzi_labels(name, "kafka"),
            };
            let group = Group { is_broker: true, labels, ..group(part, kafka) };
            self.facts.cluster.layout.groups.insert(String::new(), group);
        }
        let layout = &mut self.facts.cluster.layout;
        layout.shared_pod = pod(part, kafka);
        let label = kafka.items_at(&["rackAssignment", "nodeLabels"]).first();
        layout.rack_label = kafka
            .at(&["rack", "topologyKey"])
            .or(label)
            .map(|it| Located { value: it.text().unwrap_or_default().into(), at: it.place(part) });
        self.operator_release(part, resource, kafka);
        let zookeeper = spec.get("zookeeper").or(spec.at(&["dependencies", "zookeeper"]));
        let zookeeper = zookeeper.filter(|_| annotation("strimzi.io/kraft") != Some("enabled"));
        let at = zookeeper.unwrap_or(spec).place(part);
        self.facts.cluster.zookeeper = Some(Located { value: zookeeper.is_some(), at });
        if let Some(servers) = zookeeper.filter(|it| it.get("replicas").is_some()) {
            let labels = strimzi_labels(name, "zookeeper");
            let mut group = Group { votes: true, labels, ..group(part, servers) };
            // Kafka's template is not theirs.
            group.pod.get_or_insert_default();
            self.facts.cluster.layout.groups.insert("zookeeper".into(), group);
        }

        if is_confluents || kafka.get("configOverrides").is_some() {
            let section = confluent_overrides(part, kafka);
            self.facts.declare(section, &kafka.place(part));
            return;
        }
        let mut entries = self.settings_map(part, kafka.get("config"), "config");
        let release = self.facts.cluster.release.as_ref().map_or(Release::DEFAULT, |it| it.value);
        let is_recent = release.major >= 4 && zookeeper.is_none();
        let is_forbidden = |entry: &mut Entry| {
            FORBIDDEN.iter().any(|start| entry.key.starts_with(start))
                && !ALLOWED.contains(&entry.key.as_str())
                && !(is_recent && ALLOWED_SINCE_4.contains(&entry.key.as_str()))
        };
        for entry in entries.extract_if(.., is_forbidden).filter(|it| names::is_any(&it.key)) {
            let message = match ALLOWED_SINCE_4.contains(&entry.key.as_str()) {
                true => format!(
                    "Operators from before mid-2025 drop this key. If yours is later, assume broker.{}.",
                    entry.key
                ),
                false => "Strimzi drops this key, so the brokers never get it. Remove it.".into(),
            };
            self.facts.warnings.add(&entry.at, &entry.spelt, message);
        }
        let syntax = Syntax::Yaml { path: "spec.kafka.config" };
        let section = Section::new(Audience::Broker, Precedence::Written, syntax, entries);
        self.facts.declare(section, &kafka.place(part));
    }

    fn operator_release(&mut self, part: Part, resource: &Node, kafka: &Node) {
        let image = kafka.at(&["image", "application"]).or(kafka.get("image"));
        if let Some(node) = kafka.get("version") {
            self.stated_release(node.scalar().unwrap_or_default(), node.place(part));
        } else if let Some((node, value)) = image.and_then(|it| Some((it, it.scalar()?.into()))) {
            self.image_release(&Located { value, at: node.place(part) });
        }
        // Only a cluster that began with the metadata of 4.1 has them without being asked.
        let metadata =
            kafka.get("metadataVersion").or(resource.at(&["status", "kafkaMetadataVersion"]));
        if let Some(node) = metadata
            && node.text().and_then(version::parse).is_some_and(|it| !it.is_at_least(4, 1))
        {
            self.facts.cluster.eligible_leader_replicas =
                Some(Located { value: false, at: node.place(part) });
        }
    }

    fn node_pool(&mut self, part: Part, resource: &Node, spec: &Node) {
        self.recognised = true;
        let name = resource.text_at(&["metadata", "name"]).unwrap_or_default();
        let has = |role| spec.items_at(&["roles"]).iter().any(|it| it.text() == Some(role));
        let (is_broker, votes) = (has("broker"), has("controller"));
        let is_known = |role: &&Node| matches!(role.text(), Some("broker" | "controller"));
        let odd = spec.items_at(&["roles"]).iter().find(|it| !is_known(it));
        if let Some(node) = odd.or(spec.get("roles").filter(|_| !is_broker && !votes)) {
            let message = "This pool's roles cannot be read, so its nodes may be missing from the cluster. Write a list of broker, controller or both.";
            self.facts.doubt_cluster(CaveatKind::Brokers, &node.place(part), "roles", message);
        }
        if is_broker {
            let replicas = self.pool(part, Some(spec), "replicas");
            self.facts.cluster.pools.extend(replicas.map(|it| (format!("pool {name}"), it)));
        }
        let cluster = resource.text_at(&["metadata", "labels", "strimzi.io/cluster"]);
        let mut labels = strimzi_labels(cluster.unwrap_or_default(), "kafka");
        labels.extend(layout::labels(&[
            ("strimzi.io/pool-name", name),
            ("strimzi.io/broker-role", &is_broker.to_string()),
            ("strimzi.io/controller-role", &votes.to_string()),
        ]));
        let ids = resource.items_at(&["status", "nodeIds"]).iter();
        let ids = ids.filter_map(|it| it.text()?.parse().ok()).collect();
        let group = Group { is_broker, votes, ids, labels, ..group(part, spec) };
        if group.size != Some(0) && (is_broker || votes) {
            self.facts.cluster.layout.groups.insert(format!("pool {name}"), group);
        }
    }

    /// Confluent's controllers have settings of their own, so the brokers' do not reach them.
    fn kraft_controller(&mut self, part: Part, name: &str, spec: &Node) {
        let labels = layout::labels(&[("app", name), ("type", "kraftcontroller")]);
        let mut group = Group { votes: true, labels, ..group(part, spec) };
        group.pod.get_or_insert_default();
        self.facts.cluster.layout.groups.insert("controller".into(), group);
        let mut section = confluent_overrides(part, spec).of_member("controller");
        let roles = [("process.roles", "controller")];
        let at = spec.place(part);
        self.facts.preset(Audience::Broker, section.syntax, &at, "", &roles).member =
            section.member.clone();
        section.at = at.clone();
        self.facts.declare(section, &at);
    }

    fn kafka_topic(&mut self, part: Part, resource_name: &str, spec: &Node, is_confluents: bool) {
        let name =
            spec.text_at(&["topicName"]).or(spec.text_at(&["name"])).unwrap_or(resource_name);
        let syntax = match is_confluents {
            true => Syntax::ConfluentOperator,
            false => Syntax::Yaml { path: "spec.config" },
        };
        let config = spec.get("config").or(spec.get("configs"));
        let entries = self.settings_map(part, config, "config");
        let topic = self.facts.topic(name, &spec.place(part), Precedence::Written, syntax);
        topic.partitions = spec.entry(part, "partitions").or(spec.entry(part, "partitionCount"));
        topic.replicas = spec.entry(part, "replicas");
        topic.entries = entries;
    }

    /// A map of Kafka's settings. If a template stands for all of it, nothing can be judged.
    pub(super) fn settings_map(&mut self, part: Part, map: Option<&Node>, key: &str) -> Vec<Entry> {
        let Some(map) = map else { return Vec::new() };
        if map.scalar().is_some_and(placeholder::is_open) {
            let message = "A template gives these settings. Render it, as `helm template` does, and check the result.";
            self.facts.doubt_cluster(CaveatKind::Unknown, &map.place(part), key, message);
        }
        map.settings(part)
    }
}

/// Those that the operator gives each pod.
fn strimzi_labels(cluster: &str, component: &str) -> BTreeMap<String, String> {
    layout::labels(&[
        ("app.kubernetes.io/instance", cluster),
        ("app.kubernetes.io/name", component),
        ("strimzi.io/cluster", cluster),
        ("strimzi.io/component-type", component),
        ("strimzi.io/kind", "Kafka"),
        ("strimzi.io/name", &format!("{cluster}-{component}")),
    ])
}

/// The size, the disks and the scheduling of the nodes that `spec` describes.
fn group(part: Part, spec: &Node) -> Group {
    Group {
        at: spec.get("replicas").unwrap_or(spec).place(part),
        size: spec.text_at(&["replicas"]).and_then(|it| it.trim().parse().ok()),
        pod: pod(part, spec),
        storage: storage(part, spec),
        ..Group::default()
    }
}

fn pod(part: Part, spec: &Node) -> Option<Pod> {
    if let Some(pod) = spec.get("podTemplate") {
        return Some(scheduling::pod(part, pod, pod.get("labels")));
    }
    let pod = spec.get("template")?.get("pod");
    Some(
        pod.map(|it| scheduling::pod(part, it, it.at(&["metadata", "labels"]))).unwrap_or_default(),
    )
}

fn storage(part: Part, spec: &Node) -> Option<Located<Storage>> {
    if let Some(claim) = spec.get("dataVolumeCapacity") {
        return Some(Located { value: Storage::Persistent, at: claim.place(part) });
    }
    let storage = spec.get("storage")?;
    let volumes = match storage.items_at(&["volumes"]) {
        [] => std::slice::from_ref(storage),
        volumes => volumes,
    };
    let are = |kind| volumes.iter().filter(move |it| it.text_at(&["type"]) == Some(kind));
    let (value, node) = match (are("ephemeral").next(), are("persistent-claim").count()) {
        (Some(volume), 0) => (Storage::Ephemeral, volume),
        (Some(volume), _) => (Storage::PartlyEphemeral, volume),
        (None, lasting) if lasting == volumes.len() => (Storage::Persistent, storage),
        (None, _) => return None,
    };
    Some(Located { value, at: node.place(part) })
}

fn confluent_overrides(part: Part, spec: &Node) -> Section {
    let overrides = spec.items_at(&["configOverrides", "server"]).iter();
    let overrides = overrides.filter_map(|item| item.embedded("", part));
    let entries = overrides.flat_map(properties::documents).flatten().collect();
    Section::new(Audience::Broker, Precedence::Written, Syntax::ConfluentOperator, entries)
}
