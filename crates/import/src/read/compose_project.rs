//! The services of a Compose project, from all of its files: overrides, `include` and `extends`.

use std::collections::{BTreeMap, BTreeSet};

use super::MAX_WORK;
use super::compose_document::services;
use super::container::{Container, Unread, is_nodes_name};
use super::neighbours::{File, Neighbours, Use};
use super::tree::Node;
use crate::placeholder::{self, Variables};
use crate::stage;
use crate::warnings::Warnings;

/// How many `extends` or `include` are followed; they can form a loop.
const MAX_ANCESTORS: usize = 8;
/// Compose starts a file with one of these names, even if another file extends its services.
const USUAL_NAMES: &[&str] =
    &["compose.yaml", "compose.yml", "docker-compose.yaml", "docker-compose.yml"];

pub struct ComposeProject<'a> {
    pub neighbours: &'a Neighbours<'a>,
    /// What Compose fills `${...}` from.
    pub variables: Variables,
    pub services: Vec<Service>,
    /// The included files that we were not given, and whether each is named for Kafka.
    pub unread: Vec<(Unread, bool)>,
    pub used: BTreeSet<Use>,
    pub warnings: Warnings,
    pub work: usize,
}

/// Each service's name and the definitions that are merged into it, the weakest first.
type Definitions<'a> = Vec<(&'a str, Vec<Layer<'a>>)>;

impl<'a> ComposeProject<'a> {
    pub fn read(
        file: &'a File<'a>,
        document: &'a Node,
        neighbours: &'a Neighbours<'a>,
        work: &mut usize,
    ) -> Self {
        let (variables, services, unread, used, warnings) = Default::default();
        let mut project =
            Self { neighbours, variables, services, unread, used, warnings, work: *work };
        let mut files = vec![(file, document)];
        if let Some(base) = project.overridden(file, document) {
            project.used.insert(neighbours.as_base(base.0, file.name().contains(".override.")));
            files.insert(0, base);
        }
        for (name, layers) in project.definitions(&files, 0) {
            let mut unread = Vec::new();
            let layers: Vec<Layer> =
                layers.into_iter().flat_map(|it| project.with_bases(it, &mut unread)).collect();
            if project.work <= MAX_WORK {
                let service = project.service(name, &layers, unread);
                project.services.push(service);
            }
        }
        *work = project.work;
        project
    }

    /// A scalar after interpolation, or as it is if a variable has no value.
    pub fn expand(&self, text: &str) -> String {
        placeholder::shell(text, &self.variables).unwrap_or_else(|| text.into())
    }

    /// The file beside this one that it changes. A file that can start alone changes none.
    fn overridden(&mut self, file: &File, document: &Node) -> Option<(&'a File<'a>, &'a Node)> {
        let can_start = |service: &Node| {
            ["build", "extends", "image"].iter().any(|it| service.get(it).is_some())
        };
        let own = services(document)?.fields();
        let is_override = file.name().contains(".override.");
        let changed: BTreeSet<&str> =
            own.filter(|it| is_override || !can_start(it.2)).map(|it| it.0).collect();
        let mut others = self.neighbours.in_folder(file.folder());
        others.retain(|it| it.path != file.path && !it.name().contains(".override."));
        let is_namesake = |it: &File| it.name() == file.name().replace(".override.", ".");
        others.sort_by_key(|it| (!is_namesake(it), !USUAL_NAMES.contains(&it.name())));
        others.into_iter().filter(|_| !changed.is_empty()).find_map(|other| {
            let document = other.compose_document()?;
            let theirs = || services(document).into_iter().flat_map(Node::fields);
            self.work += theirs().count();
            let is_base = self.work <= MAX_WORK
                && (is_namesake(other)
                    || theirs().any(|it| changed.contains(it.0) && can_start(it.2)));
            is_base.then_some((other, document))
        })
    }

    fn definitions(&mut self, files: &[(&'a File<'a>, &'a Node)], depth: usize) -> Definitions<'a> {
        self.read_variables(files);
        let mut found: Definitions = Vec::new();
        for &(file, document) in files {
            for include in document.items_at(&["include"]) {
                let paths = include.get("path").unwrap_or(include);
                let paths = paths.items().iter().chain([paths]);
                let included: Vec<_> = paths.filter_map(|it| self.included(file, it)).collect();
                self.work += 1;
                if depth < MAX_ANCESTORS && self.work <= MAX_WORK {
                    found.extend(self.definitions(&included, depth + 1));
                }
            }
            for (name, key, node) in services(document).into_iter().flat_map(Node::fields) {
                self.work += 1;
                found.push((name, vec![Layer { file, document, key, node }]));
            }
        }
        let (mut merged, mut places): (Definitions, _) = (Vec::new(), BTreeMap::new());
        for (name, layers) in found {
            let place = *places.entry(name).or_insert(merged.len());
            match merged.get_mut(place) {
                Some(known) => known.1.extend(layers),
                None => merged.push((name, layers)),
            }
        }
        merged
    }

    fn included(&mut self, file: &File, path: &Node) -> Option<(&'a File<'a>, &'a Node)> {
        let name = self.expand(path.text()?);
        let found = self.neighbours.find(file, &name);
        let Some(found) = found.and_then(|it| Some((it, it.compose_document()?))) else {
            self.unread
                .push((Unread { at: path.place(file.part), key: "include" }, is_nodes_name(&name)));
            return None;
        };
        self.used.insert(found.0.as_used());
        Some(found)
    }

    /// `.env` feeds `${...}` and reaches no container. A file that `env_file` names does the reverse.
    fn read_variables(&mut self, files: &[(&'a File<'a>, &'a Node)]) {
        let (Some((first, _)), Some((last, _))) = (files.first(), files.last()) else { return };
        let mentions = |text: &str| files.iter().any(|it| it.0.part.text.contains(text));
        let words = files.iter().filter(|it| it.0.part.text.contains("env_file"));
        let words = words
            .flat_map(|it| it.0.part.text.split(['\n', ' ', '/', '"', '\'', '[', ']', ',', '}']));
        let words: BTreeSet<&str> = words.collect();
        let is_named = |it: &File| words.contains(it.name());
        let feeds = |it: &File| {
            let mut names = it.variables.iter().flatten().take(256).map(|it| &it.key);
            names.any(|name| mentions(&format!("${{{name}")) || mentions(&format!("${name}")))
        };
        let mut beside = self.neighbours.in_folder(first.folder());
        let is_found = self.neighbours.is_repository();
        if !is_found && !first.folder().is_empty() {
            beside.extend(self.neighbours.in_folder(""));
        }
        // A sample or another stage's file may lie beside it, and Compose reads neither.
        beside.retain(|it| {
            it.variables.is_some()
                && (!is_found
                    || it.name() == ".env"
                    || stage::are_for_one_stage(it.name(), last.name()))
        });
        let size: usize = files.iter().map(|it| it.0.part.text.len()).sum();
        let names: usize = beside.iter().flat_map(|it| &it.variables).map(Vec::len).sum();
        self.work += 1 + size / 64 + names.saturating_mul(size) / 10_000;
        beside.retain(|it| {
            self.work <= MAX_WORK && (it.name() == ".env" || !is_named(it) && feeds(it))
        });
        beside.sort_by_key(|it| (it.name() == ".env") == is_found);
        let Some((chosen, others)) = beside.split_first() else { return };
        self.used.insert(chosen.as_used());
        for it in chosen.variables.iter().flatten() {
            self.variables.entry(it.key.clone()).or_insert_with(|| it.value.clone());
            let is_lost = it.key.starts_with("KAFKA_") && !mentions(&it.key) && !is_named(chosen);
            if is_lost && crate::guess::setting(&it.key).is_some() {
                let message = "This file only fills in ${...}, and reaches no container by itself. Add the variable to the service's environment.";
                self.warnings.add(&it.at, &it.spelt, message);
            }
        }
        for other in others.iter().filter(|it| it.name() != ".env") {
            let message = format!(
                "Compose fills in ${{...}} from one file, which is taken to be {}. If you pass this one with --env-file, leave that one out.",
                chosen.part.place(0)
            );
            self.warnings.add(&other.part.place(0), "", message);
        }
    }

    /// The services that this one extends, the furthest first, and then itself.
    fn with_bases(&mut self, own: Layer<'a>, unread: &mut Vec<Unread>) -> Vec<Layer<'a>> {
        let mut line = vec![own];
        while let Some(extends) = line[0].node.get("extends") {
            match self.base(line[0], extends).filter(|_| line.len() < MAX_ANCESTORS) {
                Some(base) => line.insert(0, base),
                None => {
                    unread.push(Unread { at: extends.place(line[0].file.part), key: "extends" });
                    break;
                }
            }
        }
        line
    }

    fn base(&mut self, heir: Layer<'a>, extends: &Node) -> Option<Layer<'a>> {
        let (mut file, mut document) = (heir.file, heir.document);
        let path = extends.text_at(&["file"]).map(|it| self.expand(it));
        if let Some(path) = path.filter(|it| file.resolve(it) != file.path) {
            file = self.neighbours.find(file, &path)?;
            document = file.compose_document()?;
            if !USUAL_NAMES.contains(&file.name()) {
                self.used.insert(file.as_used());
            }
        }
        let name = self.expand(extends.text().or(extends.text_at(&["service"]))?);
        let services = services(document).filter(|_| self.work <= MAX_WORK)?;
        self.work += 1 + services.fields().count() / 64;
        let (_, key, node) = services.fields().rfind(|it| it.0 == name)?;
        Some(Layer { file, document, key, node })
    }
}

/// One file's definition of a service.
#[derive(Clone, Copy)]
pub struct Layer<'a> {
    pub file: &'a File<'a>,
    pub document: &'a Node,
    pub key: &'a Node,
    pub node: &'a Node,
}

pub struct Service {
    pub container: Container,
    pub profiles: Vec<String>,
}
