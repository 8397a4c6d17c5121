//! Kubernetes resources: hands each to the reader of its kind, and reads ConfigMaps.

use super::neighbours::{File, Use};
use super::tree::Node;
use super::workload::{self, Pod};
use super::{Part, Reader, container};
use crate::facts::{ClusterName, Condition, ContainerRef, Located};
use crate::syntax::EnvStyle;
use crate::{CaveatKind, Error, Place, group, placeholder};

impl Reader<'_> {
    /// The number of nodes that `map` has under `key`, if it has that key.
    pub(super) fn pool(
        &mut self,
        part: Part,
        map: Option<&Node>,
        key: &str,
    ) -> Option<Located<Option<u32>>> {
        let node = map?.get(key)?;
        Some(self.pool_size(node.text(), node.place(part), key))
    }

    pub(super) fn pool_size(
        &mut self,
        text: Option<&str>,
        at: Place,
        spelt: &str,
    ) -> Located<Option<u32>> {
        let value = text.and_then(|text| text.trim().parse().ok());
        if value.is_none() {
            self.facts.warnings.add(&at, spelt, placeholder::UNRESOLVED);
        }
        Located { value, at }
    }

    pub(super) fn resource(&mut self, part: Part, resource: &Node) -> Result<(), Error> {
        let kind = resource.text_at(&["kind"]).unwrap_or_default();
        if self.connect_resource(part, resource) {
            return Ok(());
        }
        match (kind, resource.get("spec")) {
            ("Kafka" | "KafkaNodePool" | "KafkaTopic" | "KRaftController", Some(spec)) => {
                self.operator_resource(part, kind, resource, spec);
            }
            ("ConfigMap", _) => self.config_map(part, resource)?,
            ("HelmRelease" | "Application", Some(spec)) if self.neighbours.is_repository() => {
                self.release(part, resource, spec);
            }
            (_, Some(_)) => self.workload(part, resource),
            _ => {
                for item in resource.items_at(&["items"]) {
                    self.resource(part, item)?;
                }
            }
        }
        Ok(())
    }

    /// Reads what no pod takes from it.
    fn config_map(&mut self, part: Part, resource: &Node) -> Result<(), Error> {
        let map = resource.text_at(&["metadata", "name"]).unwrap_or_default();
        self.facts.runs.push(ContainerRef { name: map.into(), ..ContainerRef::default() });
        let neighbours = self.neighbours;
        let is_used = |how: fn(String) -> Use| neighbours.is_used(&how(map.into()));
        for (name, _, value) in resource.get("data").into_iter().flat_map(Node::fields) {
            match value.embedded(name, part).filter(|file| file.text.contains('\n')) {
                // The other files beside a node's own, such as those for logging, are no clients'.
                Some(_) if is_used(Use::FilesOf) => self.recognised = true,
                Some(file) => self.in_process(&format!("{map}/{name}"), |it| it.embedded(file))?,
                None => {}
            }
        }
        match is_used(Use::VariablesOf) {
            true => self.recognised = true,
            false => {
                let (mut variables, at) =
                    (workload::variables(part, resource), resource.place(part));
                // An address that many may share shows no application.
                variables.retain(|it| !neighbours.is_repository() || !group::is_address(it));
                // In a repository, its name shows whose it is, and its folder does not.
                let name = if neighbours.is_repository() { map } else { "" };
                self.in_process(name, |it| it.env_file(variables, EnvStyle::Map, at));
            }
        }
        Ok(())
    }

    /// The nodes in one folder and namespace are one cluster.
    fn workload(&mut self, part: Part, resource: &Node) {
        let file = File::new(&self.facts.program.path, part);
        let pod = Pod::read(&file, resource, self.neighbours, &mut self.work);
        let namespace = resource.text_at(&["metadata", "namespace"]).unwrap_or("default");
        let name = file.resolve(namespace);
        let containers = pod.map(|it| it.containers).unwrap_or_default();
        let is_patch = resource.text_at(&["kind"]) == Some("StatefulSet")
            && resource.text_at(&["metadata", "name"]).is_some_and(container::is_nodes_name)
            && containers.iter().all(|it| it.image.is_none());
        if is_patch {
            self.recognised = true;
            let message = "This has no image, so it is a patch, and patches are not applied. Check the output of `kustomize build`.";
            return self.facts.doubt_cluster(
                CaveatKind::Unknown,
                &resource.place(part),
                "",
                message,
            );
        }
        for container in containers {
            if container.may_be_node() {
                let cluster = ClusterName { name: name.clone(), home: String::new() };
                self.branch(Condition::InCluster(cluster), &container.at, |it| {
                    it.cluster_side(&container)
                });
            } else {
                self.cluster_side(&container);
            }
            self.application_side(container);
        }
    }
}
