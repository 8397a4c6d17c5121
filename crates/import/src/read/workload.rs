//! Kubernetes resources, and a workload's containers, with what they take from ConfigMaps.

use std::collections::BTreeMap;

use super::command::Command;
use super::container::{self, Container, Disk, Mounted, Unread};
use super::neighbours::{File, Neighbours, Use};
use super::tree::Node;
use super::{MAX_WORK, Part, scheduling};
use crate::facts::{Entry, Located};
use crate::syntax::EnvStyle;

pub struct Pod<'a> {
    pub containers: Vec<Container>,
    pub used: Vec<Use>,
    file: &'a File<'a>,
    neighbours: &'a Neighbours<'a>,
    work: usize,
}

/// A ConfigMap's keys, other than those that hold a file.
pub fn variables(part: Part, config_map: &Node) -> Vec<Entry> {
    let fields = config_map.get("data").into_iter().flat_map(Node::fields);
    let variable = |(name, key, value): (&str, &Node, &Node)| {
        Some(Entry::new(name, value.scalar().filter(|it| !it.contains('\n'))?, key.place(part)))
    };
    fields.filter_map(variable).collect()
}

/// A container's `env`. `find` gives a ConfigMap's value of a key.
pub fn env(part: Part, list: &[Node], find: impl Fn(&Node) -> Option<String>) -> Vec<Entry> {
    let variable = |item: &Node| {
        let own = item.get("value").and_then(Node::scalar).map(String::from);
        let value = own.or_else(|| find(item.at(&["valueFrom", "configMapKeyRef"])?));
        // Otherwise it comes from a Secret or from the pod.
        let value = value.as_deref().unwrap_or("${valueFrom}");
        Some(Entry::new(item.text_at(&["name"])?, value, item.place(part)))
    };
    list.iter().filter_map(variable).collect()
}

fn disks(part: Part, container: &Node, template: &Node) -> Vec<Disk> {
    let fleeting = |volume: &Node| {
        let key = ["emptyDir", "ephemeral"].into_iter().find(|key| volume.get(key).is_some())?;
        Some((volume.text_at(&["name"])?.to_owned(), (key, volume.place(part))))
    };
    let fleeting: BTreeMap<_, _> =
        template.items_at(&["volumes"]).iter().filter_map(fleeting).collect();
    let disk = |mount: &Node| {
        let (fleeting, at) = fleeting.get(mount.text_at(&["name"])?).cloned().unzip();
        let target = mount.text_at(&["mountPath"])?.into();
        Some(Disk { target, at: at.unwrap_or(mount.place(part)), fleeting })
    };
    container.items_at(&["volumeMounts"]).iter().filter_map(disk).collect()
}

impl<'a> Pod<'a> {
    pub fn read(
        file: &'a File<'a>,
        resource: &Node,
        neighbours: &'a Neighbours<'a>,
        work: &mut usize,
    ) -> Option<Self> {
        let (part, spec) = (file.part, resource.get("spec")?);
        let kind = resource.text_at(&["kind"])?;
        let name = resource.text_at(&["metadata", "name"]).unwrap_or(kind);
        let template = spec.at(&["template", "spec"]).unwrap_or(spec);
        let stated = |node: &Node| Located {
            value: node.scalar().unwrap_or_default().to_owned(),
            at: node.place(part),
        };
        let mut pod =
            Self { containers: Vec::new(), used: Vec::new(), file, neighbours, work: *work };
        for node in template.items_at(&["containers"]) {
            let command = ["command", "args"].map(|key| Some((part, node.get(key)?)));
            let mut container = Container {
                image: node.get("image").map(stated),
                replicas: spec.get("replicas").map(stated),
                command: Command::read(command, &Default::default()),
                is_stateful: kind == "StatefulSet",
                ..Container::new(name, node.place(part), EnvStyle::Kubernetes)
            };
            pod.environment(&mut container, node);
            if pod.work > MAX_WORK {
                break;
            }
            if container.runs_kafka() {
                pod.mount(&mut container, node, template);
                container.disks = disks(part, node, template);
                let owner = spec.get("template").unwrap_or(resource);
                let labels = owner.at(&["metadata", "labels"]);
                container.pod = Some(scheduling::pod(part, template, labels));
            }
            pod.containers.push(container);
        }
        *work = pod.work;
        Some(pod)
    }

    fn config_map(&self, reference: &Node) -> Option<(Part<'a>, &'a Node)> {
        self.neighbours.config_map(self.file, reference.text_at(&["name"])?)
    }

    fn environment(&mut self, container: &mut Container, node: &Node) {
        let mut sources = Vec::new();
        // Secrets are taken to hold credentials, and no setting that is modelled.
        for reference in node.items_at(&["envFrom"]).iter().filter_map(|it| it.get("configMapRef"))
        {
            match self.config_map(reference).filter(|_| self.work <= MAX_WORK) {
                Some((part, map)) => {
                    let variables = variables(part, map);
                    self.work += variables.len();
                    sources.push((EnvStyle::Map, variables));
                    let name = reference.text_at(&["name"]).unwrap_or_default();
                    self.used.push(Use::VariablesOf(name.into()));
                }
                None => {
                    let at = reference.place(self.file.part);
                    container.unread.push(Unread { at, key: "envFrom" });
                }
            }
        }
        let own = env(self.file.part, node.items_at(&["env"]), |reference| {
            let value =
                self.config_map(reference)?.1.text_at(&["data", reference.text_at(&["key"])?])?;
            Some(value.to_owned()).filter(|it| it.len() <= crate::placeholder::MAX_LENGTH)
        });
        // The map's other keys reach no container.
        let items = node.items_at(&["env"]).iter();
        let maps = items.filter_map(|it| it.text_at(&["valueFrom", "configMapKeyRef", "name"]));
        self.used.extend(maps.map(|it| Use::VariablesOf(it.into())));
        self.work += 1 + own.len();
        sources.push((EnvStyle::Kubernetes, own));
        container.set_variables(sources);
    }

    /// An init container often copies the node's file, so any ConfigMap of the pod may hold it.
    fn mount(&mut self, container: &mut Container, node: &Node, template: &Node) {
        let volumes = template.items_at(&["volumes"]);
        self.work += volumes.len();
        for reference in volumes.iter().filter_map(|it| it.get("configMap")) {
            let Some((part, map)) = self.config_map(reference) else { continue };
            let mut files = map.get("data").into_iter().flat_map(Node::fields);
            let Some((key, _, text)) = files.find(|it| container::is_config_file(it.0)) else {
                continue;
            };
            if let Some(file) = text.embedded(key, part) {
                self.work += file.text.len() / 16;
                container.mounted = Some(Mounted::read(file, ""));
                let name = reference.text_at(&["name"]).unwrap_or_default();
                return self.used.push(Use::FilesOf(name.into()));
            }
        }
        let holds_settings = |mount: &&Node| {
            mount.text_at(&["mountPath"]).and_then(|it| container.settings_file_under(it)).is_some()
        };
        let has_files = volumes.iter().any(|it| it.get("configMap").or(it.get("secret")).is_some());
        if let Some(mount) = node.items_at(&["volumeMounts"]).iter().find(holds_settings)
            && has_files
        {
            container.unread.push(Unread { at: mount.place(self.file.part), key: "volumeMounts" });
        }
    }
}

pub fn is_resource(document: &Node) -> bool {
    document.text_at(&["kind"]).is_some()
        && ["apiVersion", "spec", "items"].iter().any(|key| document.get(key).is_some())
}

/// The document, or the items of a list.
pub fn resources(document: &Node) -> impl Iterator<Item = &Node> {
    [document]
        .into_iter()
        .chain(document.items_at(&["items"]))
        .filter(|it| it.get("kind").is_some())
}
