//! The values of an application's Helm chart, which give its container variables.

use super::container::Container;
use super::tree::{self, Node};
use super::{Part, Reader, workload};
use crate::syntax::EnvStyle;
use crate::{repository, stage};

/// The keys under which charts take variables.
const VARIABLES: &[&str] =
    &["env", "envVars", "environment", "extraEnv", "extraEnvVars", "extraEnvs"];

impl Reader<'_> {
    /// Reads the container, which has the name of its chart's folder. Returns the other values.
    pub(super) fn application_values(&mut self, part: Part, values: &Node) -> Node {
        let path = &self.facts.program.path;
        if !self.neighbours.is_repository() || !repository::is_values(path) {
            return values.clone();
        }
        let is_own = |it: &&str| {
            *it != "values"
                && !stage::has_stage(&format!("{it}/"))
                && !highwater_paths::OF_ENVIRONMENTS.contains(it)
        };
        let name = path.rsplit('/').skip(1).find(is_own).unwrap_or_default().to_owned();
        match self.charts_container(part, &name, values) {
            true => values.retain(|key| !VARIABLES.contains(&key)),
            false => values.clone(),
        }
    }

    /// Reads the values in Flux's `HelmRelease` or Argo CD's `Application`.
    pub(super) fn release(&mut self, part: Part, resource: &Node, spec: &Node) {
        let name = resource.text_at(&["metadata", "name"]).unwrap_or_default();
        if let Some(values) = spec.get("values") {
            self.charts_container(part, name, values);
        }
        let sources = spec.get("source").into_iter().chain(spec.items_at(&["sources"]));
        for helm in sources.filter_map(|it| it.get("helm")) {
            if let Some(values) = helm.get("valuesObject") {
                self.charts_container(part, name, values);
            } else if let Some(part) = helm.get("values").and_then(|it| it.embedded("", part)) {
                for values in tree::documents(part).unwrap_or_default() {
                    self.charts_container(part, name, &values);
                }
            }
        }
    }

    /// Returns whether the values have an application's variables.
    fn charts_container(&mut self, part: Part, name: &str, values: &Node) -> bool {
        let lists =
            VARIABLES.iter().filter_map(|it| values.get(it)).filter(|it| it.text().is_none());
        let lists: Vec<&Node> = lists.collect();
        if lists.is_empty() {
            return false;
        }
        let source = |list: &&Node| match list.items() {
            [] => (EnvStyle::Map, list.settings(part)),
            items => (EnvStyle::Kubernetes, workload::env(part, items, |_| None)),
        };
        let sources: Vec<_> = lists.iter().map(source).collect();
        let mut container = Container::new(name, lists[0].place(part), sources[0].0);
        let image = values.text_at(&["image", "repository"]).or(values.text_at(&["image"]));
        container.image =
            image.map(|it| crate::facts::Located { value: it.into(), at: container.at.clone() });
        container.set_variables(sources);
        if container.may_be_node() {
            return false;
        }
        self.application_side(container);
        true
    }
}
