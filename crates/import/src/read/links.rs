//! Finds which files are read as part of others: of an overlay, a pod or a Compose project.

use std::collections::BTreeSet;

use super::compose_document::is_compose;
use super::compose_project::ComposeProject;
use super::neighbours::{Neighbours, Use};
use super::{MAX_WORK, Part, overlay, workload};
use crate::Input;

impl<'a> Neighbours<'a> {
    pub fn of(inputs: &[Input], parts: &[Vec<Part<'a>>], is_repository: bool) -> Self {
        let mut neighbours = Self::unlinked(inputs, parts, is_repository);
        let overlays = neighbours.files.iter().enumerate().filter(|_| is_repository);
        let overlays = overlays.filter_map(|it| Some((it.0, overlay::build(it.1, &neighbours)?)));
        for (index, built) in overlays.collect::<Vec<_>>() {
            neighbours.files[index].documents.clone_from(&built.documents);
            neighbours.built.insert(neighbours.files[index].path.clone(), built);
        }
        for (index, file) in neighbours.files.iter().enumerate() {
            for resource in file.documents.iter().flat_map(workload::resources) {
                if resource.text_at(&["kind"]) == Some("ConfigMap")
                    && let Some(name) = resource.text_at(&["metadata", "name"])
                {
                    let key = (name.into(), file.path.clone());
                    neighbours.config_maps.insert(key, (index, resource.clone()));
                }
            }
        }
        (neighbours.used, neighbours.uses) = neighbours.find_used();
        neighbours
    }

    fn find_used(&self) -> (BTreeSet<Use>, Vec<BTreeSet<Use>>) {
        let mut work = 0;
        let mut uses: Vec<(Use, BTreeSet<Use>)> = Vec::new();
        for file in &self.files {
            let mut used = self.built.get(&file.path).map(|it| it.used.clone()).unwrap_or_default();
            if self.is_repository {
                work = 0;
            }
            for document in &file.documents {
                for resource in workload::resources(document) {
                    let pod = workload::Pod::read(file, resource, self, &mut work);
                    used.extend(pod.into_iter().flat_map(|it| it.used));
                }
                if is_compose(document) && work <= MAX_WORK {
                    used.extend(ComposeProject::read(file, document, self, &mut work).used);
                }
            }
            used.remove(&file.as_used());
            uses.push((file.as_used(), used));
        }
        // Files that only use each other are still read.
        let named: BTreeSet<&Use> = uses.iter().flat_map(|it| &it.1).collect();
        let roots = uses.iter().filter(|it| !named.contains(&it.0));
        let used = roots.flat_map(|it| it.1.iter().cloned()).collect();
        (used, uses.into_iter().map(|it| it.1).collect())
    }
}
