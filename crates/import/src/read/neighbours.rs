//! The other files that a file can name, which is all that a reader sees of them.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};

use super::compose_document::is_compose;
use super::terraform::hcl::{self, Item};
use super::tree::{self, Node};
use super::{Part, properties};
use crate::facts::Entry;
use crate::{Input, Place, guess};

/// A bound on the files that are compared with one file, which keeps the work linear.
const MAX_COMPARED: usize = 256;

/// A file, or what a pasted `cat` shows of one.
#[derive(Clone)]
pub struct File<'a> {
    pub path: String,
    pub part: Part<'a>,
    /// Empty unless it may be a Compose file or Kubernetes resources.
    pub documents: Vec<Node>,
    /// Set if it holds nothing but variables.
    pub variables: Option<Vec<Entry>>,
    /// Empty unless it is Terraform's.
    pub terraform: Vec<Item>,
}

/// Something that is read as part of a service or a pod, and so not by itself.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Use {
    /// By its path and its first line.
    File(String, u32),
    /// A Compose file that another one changes, and that can also be started without it.
    Base(String, u32),
    /// By the name of their ConfigMap.
    VariablesOf(String),
    FilesOf(String),
}

#[derive(Default)]
pub struct Neighbours<'a> {
    pub(super) files: Vec<File<'a>>,
    /// The input that each of them is in.
    inputs: Vec<usize>,
    by_path: BTreeMap<String, usize>,
    by_folder: BTreeMap<String, Vec<usize>>,
    /// By their names and their files' paths.
    pub(super) config_maps: BTreeMap<(String, String), (usize, Node)>,
    /// What files make of several others, by their paths.
    pub(super) built: BTreeMap<String, Built>,
    terraform: Vec<usize>,
    pub(super) used: BTreeSet<Use>,
    /// What each file names.
    pub(super) uses: Vec<BTreeSet<Use>>,
    /// The files were found, so each is where it seems to be.
    pub(super) is_repository: bool,
    /// Set when a reader looks at another file.
    pub is_consulted: Cell<bool>,
    /// The paths of the `.tfvars` files from which a reader took a value.
    pub givers: RefCell<BTreeSet<String>>,
}

/// With forward slashes, and no `.` or `..` that can be done without.
pub fn normal(path: &str) -> String {
    let mut steps = Vec::new();
    for step in path.split(['/', '\\']).filter(|step| !matches!(*step, "" | ".")) {
        if step != ".." || steps.pop_if(|last| *last != "..").is_none() {
            steps.push(step);
        }
    }
    steps.join("/")
}

impl<'a> File<'a> {
    /// `path` is that of the file that the text came from.
    pub fn new(path: &str, part: Part<'a>) -> Self {
        Self {
            path: normal(path),
            part,
            documents: Vec::new(),
            variables: None,
            terraform: Vec::new(),
        }
    }

    pub fn folder(&self) -> &str {
        self.path.rsplit_once('/').map_or("", |(folder, _)| folder)
    }

    pub fn name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }

    /// The path that this file means by `reference`.
    pub fn resolve(&self, reference: &str) -> String {
        normal(&format!("{}/{reference}", self.folder()))
    }

    pub fn as_used(&self) -> Use {
        Use::File(self.path.clone(), self.part.first_line)
    }

    pub fn compose_document(&self) -> Option<&Node> {
        self.documents.iter().find(|it| is_compose(it))
    }
}

impl<'a> Neighbours<'a> {
    /// The files as they are written. `Self::of` goes on to link them.
    pub(super) fn unlinked(inputs: &[Input], parts: &[Vec<Part<'a>>], is_repository: bool) -> Self {
        let mut neighbours = Self { is_repository, ..Self::default() };
        for (index, (input, parts)) in inputs.iter().zip(parts).enumerate() {
            for &part in parts {
                neighbours.inputs.push(index);
                neighbours.add(if part.name == part.file { &input.path } else { part.name }, part);
            }
        }
        neighbours
    }

    fn add(&mut self, path: &str, part: Part<'a>) {
        let mut file = File { variables: properties::dotenv(part), ..File::new(path, part) };
        let is_code = self.is_repository && highwater_paths::is_source(path);
        if !is_code
            && ["services:", "include:", "image:", "containers:", "ConfigMap"]
                .iter()
                .any(|key| part.text.contains(key))
        {
            file.documents = tree::documents(part).unwrap_or_default();
        }
        let index = self.files.len();
        file.terraform = hcl::parse(part);
        self.terraform.extend((!file.terraform.is_empty()).then_some(index));
        self.by_folder.entry(file.folder().into()).or_default().push(index);
        self.by_path.entry(file.path.clone()).or_insert(index);
        self.files.push(file);
    }

    /// How a Compose file is used by one that changes it. A repository has both ways to start it.
    pub fn as_base(&self, base: &File, is_always_changed: bool) -> Use {
        match self.is_repository && !is_always_changed {
            true => Use::Base(base.path.clone(), base.part.first_line),
            false => base.as_used(),
        }
    }

    /// For each input, the others that it names, and whether it is read only as part of another.
    pub fn links(&self, inputs: usize) -> Vec<(Vec<usize>, bool)> {
        let mut links = vec![(Vec::new(), false); inputs];
        for ((file, uses), input) in self.files.iter().zip(&self.uses).zip(&self.inputs) {
            let named = uses.iter().filter_map(|it| match it {
                Use::File(path, _) | Use::Base(path, _) => self.by_path.get(path),
                _ => None,
            });
            links[*input].0.extend(named.map(|it| self.inputs[*it]));
            links[*input].1 |= self.is_used(&file.as_used());
        }
        links
    }

    fn listed(&self, indexes: Option<&Vec<usize>>) -> Vec<&File<'a>> {
        self.is_consulted.set(true);
        indexes.into_iter().flatten().take(MAX_COMPARED).map(|it| &self.files[*it]).collect()
    }

    pub fn in_folder(&self, folder: &str) -> Vec<&File<'a>> {
        self.listed(self.by_folder.get(folder))
    }

    /// Whether a source file in or below the folder has this text.
    pub fn has_code(&self, folder: &str, text: &str) -> bool {
        self.is_consulted.set(true);
        let folder = normal(folder);
        let is_code = |it: &&File| {
            guess::language(it.name()).is_some()
                || !it.name().contains('.') && it.part.text.contains('(')
        };
        let near =
            self.by_folder.range(folder.clone()..).take_while(|it| it.0.starts_with(&folder));
        let near = near.flat_map(|it| it.1).map(|it| &self.files[*it]).filter(is_code);
        near.take(16 * MAX_COMPARED).any(|it| it.part.text.contains(text))
    }

    pub fn terraform_files(&self) -> Vec<&File<'a>> {
        self.listed(Some(&self.terraform))
    }

    /// The file that `from` means by `reference`. One that was dropped on the page has no folder.
    pub fn find(&self, from: &File, reference: &str) -> Option<&File<'a>> {
        self.is_consulted.set(true);
        let path = from.resolve(reference);
        let name = path.rsplit('/').next().filter(|it| !self.is_repository && *it != from.path);
        let found = self.by_path.get(&path).or_else(|| self.by_path.get(name?));
        found.map(|it| &self.files[*it])
    }

    /// Pasted variables have no name, so they may be any file of variables.
    pub fn pasted_variables(&self) -> Vec<&File<'a>> {
        let is_pasted =
            |it: &&File| !self.is_repository && it.variables.is_some() && !it.name().contains('.');
        self.in_folder("").into_iter().filter(is_pasted).collect()
    }

    /// The ConfigMap of that name that is nearest to `from`.
    pub fn config_map(&self, from: &File, name: &str) -> Option<(Part<'a>, &Node)> {
        self.is_consulted.set(true);
        let under = |folder: &str| {
            let maps = self.config_maps.range((name.to_owned(), folder.to_owned())..);
            let maps = maps.take_while(|it| it.0.0 == name && it.0.1.starts_with(folder));
            let maps = maps.take(MAX_COMPARED).map(|(_, (index, map))| (&self.files[*index], map));
            // One that an overlay has changed is not used as it is written.
            maps.max_by_key(|it| (it.0.folder() == from.folder(), !self.is_used(&it.0.as_used())))
        };
        let folders = from.path.rmatch_indices('/').map(|it| &from.path[..=it.0]);
        let (file, map) =
            [from.path.as_str()].into_iter().chain(folders).chain([""]).find_map(under)?;
        Some((file.part, map))
    }

    /// What the file at `path` makes of others.
    pub fn built(&self, path: &str) -> Option<&Built> {
        self.built.get(path).inspect(|_| self.is_consulted.set(true))
    }

    pub fn is_repository(&self) -> bool {
        self.is_repository
    }

    pub fn is_used(&self, it: &Use) -> bool {
        self.used.contains(it)
    }
}

/// What one file makes of several, as a Kustomize overlay does.
#[derive(Clone, Default)]
pub struct Built {
    pub documents: Vec<Node>,
    pub used: BTreeSet<Use>,
    /// Where it changes Kafka's resources in a way that is not followed.
    pub unapplied: Vec<Place>,
}
