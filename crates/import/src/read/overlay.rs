//! Documents that one file makes of several: a Kustomize overlay's resources, and a chart's values
//! for one environment. Each value keeps the place where it is written.

use std::collections::BTreeMap;

use super::neighbours::{Built, File, Neighbours, Use};
use super::tree::{self, Node};
use super::{MAX_WORK, Part};

/// How many kustomizations deep resources are followed.
const MAX_DEPTH: usize = 16;
const KUSTOMIZATIONS: &[&str] = &["kustomization.yaml", "kustomization.yml", "Kustomization"];

pub fn build(file: &File, neighbours: &Neighbours) -> Option<Built> {
    if !KUSTOMIZATIONS.contains(&file.name()) {
        return values(file, neighbours);
    }
    let mut builder = Builder { neighbours, built: Built::default(), open: Vec::new(), work: 0 };
    let mut resources = Vec::new();
    builder.kustomization(file, &mut resources)?;
    if builder.work > MAX_WORK {
        builder.built.unapplied.push(file.part.place(0));
    }
    Some(Built { documents: resources, ..builder.built })
}

fn documents(file: &File) -> Option<Vec<Node>> {
    Some(tree::documents(file.part).ok()?.iter().map(|it| it.written_in(file.part.file)).collect())
}

/// Helm lays `values-prod.yaml` or `prod/values.yaml` over the chart's `values.yaml`.
fn values(file: &File, neighbours: &Neighbours) -> Option<Built> {
    let is_charts = neighbours.find(file, "Chart.yaml").is_some();
    let folders = match file.name() {
        _ if !crate::repository::is_values(&file.path) => return None,
        "values.yaml" | "values.yml" if is_charts => return None,
        _ if is_charts => &["."][..],
        _ => &[".", "..", "../.."],
    };
    let paths =
        folders.iter().flat_map(|it| ["yaml", "yml"].map(|end| format!("{it}/values.{end}")));
    let mut found = paths.filter_map(|it| neighbours.find(file, &it));
    let base = found.find(|it| it.path != file.path)?;
    let rest = file.path.strip_prefix(base.folder())?;
    let is_overlay = match base.folder() == file.folder() {
        true => file.name().starts_with("values") || is_charts || crate::stage::has_stage(rest),
        false => crate::stage::has_stage(rest),
    };
    let (below, own) = (documents(base).filter(|_| is_overlay)?.pop()?, documents(file)?.pop()?);
    let used = [Use::Base(base.path.clone(), base.part.first_line)].into();
    Some(Built { documents: vec![below.patched(&own, false)], used, unapplied: Vec::new() })
}

struct Builder<'a> {
    neighbours: &'a Neighbours<'a>,
    built: Built,
    /// The kustomizations that are being read, which can form a loop.
    open: Vec<String>,
    work: usize,
}

fn identity(resource: &Node) -> (Option<&str>, Option<&str>) {
    (resource.text_at(&["kind"]), resource.text_at(&["metadata", "name"]))
}

impl<'a> Builder<'a> {
    fn take(&mut self, from: &File, reference: &str) -> Option<&'a File<'a>> {
        let file = self.neighbours.find(from, reference).filter(|_| self.work <= MAX_WORK)?;
        self.work += 1 + file.part.text.len() / 256;
        self.built.used.insert(file.as_used());
        Some(file)
    }

    /// Adds its resources to those that are there, and then changes all of them, as a component does.
    fn kustomization(&mut self, file: &File, resources: &mut Vec<Node>) -> Option<()> {
        if self.open.len() == MAX_DEPTH || self.open.contains(&file.path) {
            self.built.unapplied.push(file.part.place(0));
            return None;
        }
        let top = documents(file)?.pop()?;
        self.open.push(file.path.clone());
        for key in ["bases", "resources", "components"] {
            for name in top.items_at(&[key]).iter().filter_map(Node::text) {
                let inner =
                    KUSTOMIZATIONS.iter().find_map(|it| self.take(file, &format!("{name}/{it}")));
                match inner {
                    Some(inner) if key == "components" => _ = self.kustomization(inner, resources),
                    Some(inner) => {
                        let mut own = Vec::new();
                        self.kustomization(inner, &mut own);
                        resources.extend(own);
                    }
                    None => resources.extend(self.read(file, name)),
                }
            }
        }
        self.open.pop();
        for generator in top.items_at(&["configMapGenerator"]) {
            self.generate(file, generator, resources);
        }
        let mut by_name: BTreeMap<String, Vec<usize>> = BTreeMap::new();
        for (index, resource) in resources.iter().enumerate() {
            by_name.entry(identity(resource).1.unwrap_or_default().into()).or_default().push(index);
        }
        for key in ["patchesStrategicMerge", "patches", "patchesJson6902"] {
            for item in top.items_at(&[key]) {
                for patch in self.patches(file, item) {
                    self.apply(file, &patch, item.get("target"), resources, &by_name);
                }
            }
        }
        for item in top.items_at(&["replicas"]) {
            let named =
                item.text_at(&["name"]).and_then(|it| by_name.get(it)).into_iter().flatten();
            for (index, count) in named.zip(std::iter::repeat(item.get("count")).flatten()) {
                if resources[*index].at(&["spec", "template"]).is_some() {
                    resources[*index] =
                        resources[*index].set(&["spec", "replicas"], Some(count), false)?;
                }
            }
        }
        let mentions_kafka = |key: &str| top.get(key).filter(|it| it.mentions("kafka"));
        let others =
            ["images", "replacements", "transformers"].into_iter().filter_map(mentions_kafka);
        self.built.unapplied.extend(others.map(|it| it.place(file.part)));
        resources.retain(|it| it.get("kind").is_some());
        Some(())
    }

    /// A file that does not parse is left to be read, and reported, by itself.
    fn read(&mut self, from: &File, reference: &str) -> Vec<Node> {
        let found = self.neighbours.find(from, reference).filter(|_| self.work <= MAX_WORK);
        found
            .and_then(documents)
            .filter(|_| self.take(from, reference).is_some())
            .unwrap_or_default()
    }

    fn patches(&mut self, file: &File, item: &Node) -> Vec<Node> {
        let inline = item
            .get("patch")
            .or(Some(item).filter(|it| it.text().is_some_and(|it| it.contains('\n'))));
        match inline.and_then(|it| {
            Some(Part { first_line: it.place(file.part).line, text: it.text()?, ..file.part })
        }) {
            Some(part) => documents(&File::new(&file.path, part)).unwrap_or_default(),
            None => self.read(file, item.text().or(item.text_at(&["path"])).unwrap_or_default()),
        }
    }

    fn apply(
        &mut self,
        file: &File,
        patch: &Node,
        target: Option<&Node>,
        resources: &mut [Node],
        by_name: &BTreeMap<String, Vec<usize>>,
    ) {
        let (kind, name) =
            target.map_or(identity(patch), |it| (it.text_at(&["kind"]), it.text_at(&["name"])));
        let is_pattern = name.is_some_and(|it| it.contains(['*', '|', '[', '^', '$']));
        let is_selected = target.is_some_and(|it| it.fields().any(|it| it.0.ends_with("Selector")));
        let mut targets: Vec<usize> = match name.filter(|it| *it != ".*") {
            Some(name) => by_name.get(name).cloned().unwrap_or_default(),
            None => (0..resources.len()).collect(),
        };
        self.work += targets.len();
        targets.retain(|it| kind.is_none() || identity(&resources[*it]).0 == kind);
        let mut is_applied = !targets.is_empty() && !is_selected && self.work <= MAX_WORK;
        for index in targets.into_iter().filter(|_| !is_selected && self.work <= MAX_WORK) {
            let resource = &resources[index];
            // Kustomize knows how to merge the lists of Kubernetes' own kinds only.
            let merges_lists = !identity(resource).0.is_some_and(|it| it.starts_with("Kafka"));
            let patched = match patch.items() {
                _ if patch.text_at(&["$patch"]) == Some("delete") => {
                    Some(resource.retain(|_| false))
                }
                [] => {
                    let patch = patch
                        .retain(|key| target.is_none() || !["kind", "metadata"].contains(&key));
                    Some(resource.patched(&patch, merges_lists))
                }
                steps => steps.iter().try_fold(resource.clone(), |it, step| operate(&it, step)),
            };
            is_applied &= patched.is_some();
            resources[index] = patched.unwrap_or_else(|| resource.clone());
        }
        let is_kafkas = kind.is_some_and(|it| it.starts_with("Kafka"))
            || (is_pattern || is_selected) && patch.mentions("kafka");
        self.built.unapplied.extend((!is_applied && is_kafkas).then(|| patch.place(file.part)));
    }

    fn generate(&mut self, file: &File, generator: &Node, resources: &mut Vec<Node>) {
        let Some(name) = generator.get("name") else { return };
        let mut data = Vec::new();
        for item in generator.items_at(&["literals"]) {
            let Some((key, value)) = item.text().and_then(|it| it.split_once('=')) else {
                continue;
            };
            let at = item.place(file.part);
            data.push((
                Node::of_text(key, &at),
                Node::of_text(value.trim_matches(['"', '\'']), &at),
            ));
        }
        for path in generator.items_at(&["envs"]).iter().filter_map(Node::text) {
            let variables =
                self.take(file, path).into_iter().flat_map(|it| it.variables.iter().flatten());
            data.extend(
                variables
                    .map(|it| (Node::of_text(&it.key, &it.at), Node::of_text(&it.value, &it.at))),
            );
        }
        for item in generator.items_at(&["files"]).iter().filter_map(Node::text) {
            let (key, path) =
                item.split_once('=').unwrap_or((item.rsplit('/').next().unwrap_or(item), item));
            let Some(part) = self.take(file, path).map(|it| it.part) else { continue };
            data.push((
                Node::of_text(key, &part.place(0)),
                Node::of_text(part.text, &part.place(0)),
            ));
        }
        let at = generator.place(file.part);
        let text = |text: &str| Node::of_text(text, &at);
        let map = Node::of_fields(
            &at,
            vec![
                (text("apiVersion"), text("v1")),
                (text("kind"), text("ConfigMap")),
                (text("metadata"), Node::of_fields(&at, vec![(text("name"), name.clone())])),
                (text("data"), Node::of_fields(&at, data)),
            ],
        );
        self.work += resources.len() / 64;
        match resources.iter_mut().find(|it| identity(it) == identity(&map)) {
            Some(known) if generator.text_at(&["behavior"]) == Some("merge") => {
                *known = known.patched(&map, false)
            }
            Some(known) => *known = map,
            None => resources.push(map),
        }
    }
}

/// One step of a JSON patch. Unset if it cannot be done, or is of a kind that is not followed.
fn operate(resource: &Node, step: &Node) -> Option<Node> {
    let path = step.text_at(&["path"])?.split('/').skip(1).take(tree::MAX_DEPTH);
    let path: Vec<String> = path.map(|it| it.replace("~1", "/").replace("~0", "~")).collect();
    let path: Vec<&str> = path.iter().map(String::as_str).collect();
    match step.text_at(&["op"])? {
        "test" => Some(resource.clone()),
        "remove" => resource.set(&path, None, false),
        operation @ ("add" | "replace") => {
            resource.set(&path, Some(step.get("value")?), operation == "add")
        }
        _ => None,
    }
}
