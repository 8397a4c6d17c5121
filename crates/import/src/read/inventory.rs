//! The hosts of an Ansible inventory, in the groups that Confluent's playbooks use.

use std::collections::BTreeMap;

use super::tree::Node;
use super::{Part, Reader};
use crate::facts::Located;
use crate::facts::layout::Group;

/// The host's `broker.rack`, which may lie in a map of custom properties.
fn rack(part: Part, host: &Node) -> Option<Located<String>> {
    let mut maps = [host].into_iter().chain(host.fields().map(|it| it.2));
    let keys = ["broker.rack", "broker_rack", "kafka_broker_rack"];
    let node = maps.find_map(|map| keys.iter().find_map(|key| map.get(key)))?;
    Some(Located { value: node.scalar()?.into(), at: node.place(part) })
}

impl Reader<'_> {
    pub(super) fn inventory(&mut self, part: Part, document: &Node) {
        let groups = document.at(&["all", "children"]).unwrap_or(document);
        let hosts = |name| groups.at(&[name, "hosts"]).into_iter().flat_map(Node::fields);
        let mut racks = BTreeMap::new();
        for (index, (name, key, host)) in hosts("kafka_broker").enumerate() {
            let at = key.place(part);
            // A range, as in `kafka-[1:3]`, or a template stands for several hosts.
            let size = (!name.contains(['[', '{'])).then_some(1);
            let id = host.text_at(&["broker_id"]).or(host.text_at(&["node_id"]));
            let group = Group {
                at: at.clone(),
                size,
                is_broker: true,
                ids: id.and_then(|it| it.parse().ok()).into_iter().collect(),
                rack: rack(part, host),
                ..Group::default()
            };
            racks.insert(name, group.rack.clone());
            let (cluster, name) = (&mut self.facts.cluster, format!("host {index:05}"));
            cluster.pools.insert(name.clone(), Located { value: size, at });
            cluster.layout.groups.insert(name, group);
        }
        let kind =
            if hosts("kafka_controller").count() > 0 { "kafka_controller" } else { "zookeeper" };
        for (index, (name, key, host)) in hosts(kind).enumerate().filter(|_| !racks.is_empty()) {
            let group = Group {
                at: key.place(part),
                size: (!name.contains(['[', '{'])).then_some(1),
                votes: true,
                // On a broker's host it is a process of its own, in that host's rack.
                rack: rack(part, host).or(racks.get(name).cloned().flatten()),
                ..Group::default()
            };
            let cluster = &mut self.facts.cluster;
            let mode = Located { value: kind == "zookeeper", at: group.at.clone() };
            cluster.zookeeper.get_or_insert(mode);
            cluster.layout.groups.insert(format!("voter {index:05}"), group);
        }
        self.recognised |= !racks.is_empty();
    }
}
