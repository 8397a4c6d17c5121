//! One Compose service: its image, count, variables and mounted settings, after interpolation.

use std::collections::BTreeMap;

use super::command::Command;
use super::compose_project::{ComposeProject, Layer, Service};
use super::container::{self, Container, Disk, Mounted, Unread};
use super::neighbours::File;
use super::tree::Node;
use super::{MAX_WORK, Part};
use crate::facts::{Entry, Located};
use crate::syntax::EnvStyle;

/// Each layer's value of a field that Compose merges, from the last one that replaces the rest.
fn merged<'a>(layers: &[Layer<'a>], key: &str) -> Vec<(Layer<'a>, &'a Node)> {
    let mut values: Vec<_> =
        layers.iter().filter_map(|it| Some((*it, it.node.get(key)?))).collect();
    values.split_off(values.iter().rposition(|it| it.1.replaces()).unwrap_or(0))
}

fn style(environment: &Node) -> EnvStyle {
    if environment.items().is_empty() { EnvStyle::Map } else { EnvStyle::List }
}

impl<'a> ComposeProject<'a> {
    /// There is at least one layer, and the last is the strongest.
    pub(super) fn service(
        &mut self,
        name: &str,
        layers: &[Layer<'a>],
        unread: Vec<Unread>,
    ) -> Service {
        let field = |path: &[&str]| {
            layers.iter().rev().find_map(|it| Some((it.file.part, it.node.at(path)?)))
        };
        let text = |(part, node): (Part, &Node)| Located {
            value: self.expand(node.text().unwrap_or_default()),
            at: node.place(part),
        };
        // A new variable belongs where the service has its own.
        let mut own = layers.iter().rev().filter(|it| it.key.text() == Some(name));
        let home = own.clone().find(|it| it.node.get("environment").is_some());
        let home = home.or(own.next_back()).unwrap_or(&layers[0]);
        let mut container = Container {
            image: field(&["image"]).map(text),
            built_from: self.built_from(layers),
            replicas: field(&["deploy", "replicas"]).or(field(&["scale"])).map(text),
            command: Command::read([field(&["entrypoint"]), field(&["command"])], &self.variables),
            unread,
            ..Container::new(
                name,
                home.key.place(home.file.part),
                home.node.get("environment").map_or(EnvStyle::Map, style),
            )
        };
        let profiles = field(&["profiles"]).map_or(&[][..], |it| it.1.items()).iter();
        let profiles = profiles.filter_map(Node::text).map(|it| self.expand(it)).collect();
        self.work += layers.iter().map(|it| it.node.fields().count()).sum::<usize>();

        let mut sources = Vec::new();
        for (layer, files) in merged(layers, "env_file") {
            let files = files.items().iter().chain([files]);
            let given = files.map(|it| self.env_file(layer.file, it, &mut container.unread));
            sources.extend(given.map(|variables| (EnvStyle::File, variables)));
        }
        for (layer, environment) in merged(layers, "environment") {
            sources.push((style(environment), self.environment(layer.file.part, environment)));
        }
        container.set_variables(sources);
        if container.runs_kafka() {
            self.mount(&mut container, layers);
            container.disks = self.disks(layers);
        }
        Service { container, profiles }
    }

    fn built_from(&self, layers: &[Layer<'a>]) -> Option<[String; 2]> {
        let (layer, build) = merged(layers, "build").pop()?;
        let context = self.expand(build.text().or(build.text_at(&["context"])).unwrap_or("."));
        let recipe = self.expand(build.text_at(&["dockerfile"]).unwrap_or("Dockerfile"));
        Some([format!("{context}/{recipe}/.."), context].map(|it| layer.file.resolve(&it)))
    }

    fn env_file(&mut self, from: &File, item: &Node, unread: &mut Vec<Unread>) -> Vec<Entry> {
        let Some(name) = item.text().or(item.text_at(&["path"])) else { return Vec::new() };
        let pasted = || self.neighbours.pasted_variables().into_iter().find(|it| !self.feeds(it));
        let file = self.neighbours.find(from, &self.expand(name)).or_else(pasted);
        let Some((file, variables)) = file.and_then(|it| Some((it, it.variables.as_ref()?))) else {
            let at = item.place(from.part);
            match item.flag_at(&["required"]) {
                Some(false) => self.warnings.add(
                    &at,
                    "env_file",
                    "This optional file is taken not to exist. If it does, add it.",
                ),
                _ => unread.push(Unread { at, key: "env_file" }),
            }
            return Vec::new();
        };
        self.used.insert(file.as_used());
        self.work += variables.len();
        let expanded = |it: &Entry| Entry { value: self.expand(&it.value), ..it.clone() };
        variables.iter().take_while(|_| self.work <= MAX_WORK).map(expanded).collect()
    }

    /// Whether the file is the one that fills in `${...}`.
    fn feeds(&self, file: &File) -> bool {
        file.variables.iter().flatten().all(|it| self.variables.contains_key(&it.key))
    }

    fn environment(&mut self, part: Part, environment: &Node) -> Vec<Entry> {
        let listed = environment.items().iter().filter_map(|item| {
            let text = item.text()?;
            Some(text.split_once('=').map_or((text, None, item), |(k, v)| (k, Some(v), item)))
        });
        let mapped = environment.fields().map(|(name, key, value)| (name, value.text(), key));
        let entry = |(name, value, node): (&str, Option<&str>, &Node)| {
            // A name alone passes the host's variable on.
            let value = value.map_or_else(|| format!("${{{name}}}"), String::from);
            Entry::new(name.trim(), &self.expand(&value), node.place(part))
        };
        let variables: Vec<Entry> = listed.chain(mapped).map(entry).collect();
        self.work += variables.len();
        variables
    }

    fn disks(&mut self, layers: &[Layer<'a>]) -> Vec<Disk> {
        let mut disks = Vec::new();
        for key in ["volumes", "tmpfs"] {
            for (layer, list) in merged(layers, key) {
                self.work += list.items().len();
                for item in list.items().iter().chain([list]) {
                    let short = self.expand(item.text().unwrap_or_default());
                    let (source, target) = match short.split(':').collect::<Vec<_>>()[..] {
                        [source, target, ..] if key == "volumes" => (source, target.into()),
                        [target, ..] if !target.is_empty() => ("", target.into()),
                        _ => (
                            item.text_at(&["source"]).unwrap_or_default(),
                            self.expand(item.text_at(&["target"]).unwrap_or_default()),
                        ),
                    };
                    let driver =
                        layer.document.text_at(&["volumes", source, "driver_opts", "type"]);
                    let fleeting =
                        [Some(key), item.text_at(&["type"]), driver].contains(&Some("tmpfs"));
                    if !target.is_empty() {
                        let at = item.place(layer.file.part);
                        disks.push(Disk { target, at, fleeting: fleeting.then_some("tmpfs") });
                    }
                }
            }
        }
        disks
    }

    /// Finds the file of settings that a volume or a config puts into a node.
    fn mount(&mut self, container: &mut Container, layers: &[Layer<'a>]) {
        let mut mounts = BTreeMap::new();
        for key in ["volumes", "configs"] {
            for (layer, list) in merged(layers, key) {
                self.work += list.items().len();
                for item in list.items() {
                    let short = item.text().map(|it| self.expand(it));
                    let mut short = short.iter().flat_map(|it| it.split(':')).map(String::from);
                    let mut half =
                        |key| short.next().or(item.text_at(&[key]).map(|it| self.expand(it)));
                    if let (Some(source), Some(target)) = (half("source"), half("target")) {
                        mounts.insert(target, (key, layer, item, source));
                    }
                }
            }
        }
        for (target, (key, layer, item, mut source)) in mounts {
            let Some(inside) = container.settings_file_under(&target) else { continue };
            let config = layer.document.at(&["configs", &source]).filter(|_| key == "configs");
            if let Some(path) = config.and_then(|it| it.text_at(&["file"])) {
                source = self.expand(path);
            }
            let find =
                |name: &String| self.neighbours.find(layer.file, &format!("{source}/{name}"));
            let file = inside.iter().find_map(find);
            let inline = config.and_then(|it| it.get("content")?.embedded("", layer.file.part));
            match inline.or(file.map(|it| it.part)) {
                Some(part) => {
                    self.work += part.text.len() / 16;
                    container.mounted = Some(Mounted::read(part, &target));
                    self.used.extend(file.map(File::as_used));
                }
                // A named volume holds what the image put there.
                None if key == "volumes" && !container::is_path(&source) => {}
                None => container.unread.push(Unread { at: item.place(layer.file.part), key }),
            }
        }
    }
}
