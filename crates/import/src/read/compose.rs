//! Compose files: which of a project's services form a cluster, and under which profiles.

use std::collections::BTreeSet;

use super::compose_project::{ComposeProject, Service};
use super::container::Container;
use super::neighbours::File;
use super::tree::Node;
use super::{Part, Reader};
use crate::facts::{ClusterName, Condition};
use crate::{CaveatKind, branches, names};

/// The ZooKeeper servers or the controllers that a node joins. Empty if that cannot be told.
fn quorum(node: &Container) -> BTreeSet<String> {
    let value = |suffix| node.variable(suffix).map(|it| it.value.as_str());
    let voters = value("CONTROLLER_QUORUM_VOTERS").or(value("CONTROLLER_QUORUM_BOOTSTRAP_SERVERS"));
    let list = value("ZOOKEEPER_CONNECT").or(voters).filter(|it| !it.contains('$'));
    // A path after the servers gives a cluster its own part of ZooKeeper.
    let (servers, root) = list.map_or(("", ""), |it| it.split_once('/').unwrap_or((it, "")));
    let hosts = servers.split(',').filter_map(|it| it.rsplit('@').next()?.split(':').next());
    // A node that is its own controller may call itself by either name.
    let host = |it: &str| match it.trim() {
        "localhost" | "127.0.0.1" => node.name.clone(),
        other => other.into(),
    };
    hosts.filter(|it| !it.trim().is_empty()).map(|it| format!("{}/{root}", host(it))).collect()
}

/// The nodes of each cluster, and then the jobs that name one of them.
fn clusters(services: &[Service]) -> Vec<Vec<&Service>> {
    let is_node = |it: &&Service| it.container.may_be_node();
    let mut clusters: Vec<(BTreeSet<String>, Vec<&Service>)> = Vec::new();
    for node in services.iter().filter(is_node) {
        let own = quorum(&node.container);
        let joins = |it: &&mut (BTreeSet<String>, _)| {
            own.is_empty() || it.0.is_empty() || !it.0.is_disjoint(&own)
        };
        match clusters.iter_mut().take(branches::MAX_CLUSTERS).find(joins) {
            Some((quorum, nodes)) => {
                quorum.extend(own);
                nodes.push(node);
            }
            None => clusters.push((own, vec![node])),
        }
    }
    let mut clusters: Vec<Vec<&Service>> = clusters.into_iter().map(|it| it.1).collect();
    for job in services.iter().filter(|it| !is_node(it)) {
        let Some(command) = &job.container.command else { continue };
        let is_named =
            |nodes: &Vec<&Service>| command.mentions(&[&format!("{}:", nodes[0].container.name)]);
        let named = clusters.iter().take(branches::MAX_CLUSTERS).position(is_named);
        clusters.get_mut(named.unwrap_or(0)).into_iter().for_each(|it| it.push(job));
    }
    clusters
}

impl Reader<'_> {
    pub(super) fn compose(&mut self, part: Part, document: &Node) {
        let file = File::new(&self.facts.program.path, part);
        let ComposeProject { services, variables, unread, warnings, .. } =
            ComposeProject::read(&file, document, self.neighbours, &mut self.work);
        self.facts.warnings.append(warnings);
        let chosen = variables.get("COMPOSE_PROFILES").into_iter().flat_map(|it| it.split(','));
        let chosen: Vec<String> = chosen
            .map(str::trim)
            .filter(|it| !it.is_empty())
            .take(64)
            .map(names::typable)
            .collect();
        let read = |reader: &mut Self, service: &Service| {
            let any_of: Vec<_> = service.profiles.iter().map(|it| names::typable(it)).collect();
            let container = &service.container;
            match any_of.is_empty() {
                true => reader.cluster_side(container),
                false => {
                    let condition = Condition::Profiles { any_of, chosen: chosen.clone() };
                    reader.branch(condition, &container.at, |it| it.cluster_side(container));
                }
            }
        };
        let clusters = clusters(&services);
        for members in &clusters {
            let name = ClusterName { name: file.path.clone(), home: file.path.clone() };
            self.branch(Condition::IsCluster(name), &members[0].container.at, |reader| {
                members.iter().for_each(|service| read(reader, service));
            });
        }
        if clusters.is_empty() {
            services.iter().for_each(|service| read(self, service));
        }
        for (include, is_for_kafka) in unread {
            self.unread(&include, is_for_kafka || clusters.is_empty());
        }
        // An application is checked whichever profile starts it.
        services.into_iter().for_each(|service| self.application_side(service.container));
    }

    /// Says that a file was not given. If it `decides` what the cluster is, nothing can be judged.
    pub(super) fn unread(&mut self, unread: &super::container::Unread, decides: bool) {
        let message = "This takes settings from something that is not among the files. Add it, or paste it below a line such as `$ cat NAME`.";
        self.recognised = true;
        match decides {
            true => self.facts.doubt_cluster(CaveatKind::Unknown, &unread.at, unread.key, message),
            false => self.facts.warnings.add(&unread.at, unread.key, message),
        }
    }
}
