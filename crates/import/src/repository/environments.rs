//! One environment as it is being put together, and what it is called.

use std::collections::BTreeSet;

use super::clusters::Cluster;
use super::file::{File, Kind};
use super::path::{below, parent};
use super::projects::{INFRASTRUCTURE, home};
use crate::input::Reading;
use crate::stage::{Level, Stage};
use crate::{Input, names};

/// The environment that stands for production where no file defines its cluster.
const ASSUMED: &str = "assumed-production";

#[derive(Clone)]
pub struct Draft {
    pub cluster: Option<Cluster>,
    pub stage: Option<Stage>,
    pub is_development: bool,
    /// The folder of the applications that it is for, which is empty for all. Unset if its cluster
    /// lies in a folder of its own with no application, as a demo's or a platform team's may.
    pub territory: Option<String>,
    pub files: BTreeSet<usize>,
    /// It has its cluster from an environment of no stage, or of a wider one.
    pub is_derived: bool,
}

impl Draft {
    pub fn assumed(stage: Option<Stage>) -> Self {
        Self {
            cluster: None,
            is_development: stage.as_ref().is_some_and(Stage::is_development),
            stage,
            territory: Some(String::new()),
            files: BTreeSet::new(),
            is_derived: false,
        }
    }

    pub fn of(cluster: Cluster, with_applications: &BTreeSet<&str>) -> Self {
        let is_own = |name: &&str| {
            !INFRASTRUCTURE.contains(name)
                && !["conf", "config", "kafka", "src"].contains(name)
                && Stage::of_name(name).is_none()
        };
        let folder: Vec<&str> = parent(&cluster.path).split('/').take_while(is_own).collect();
        let folder = folder.join("/");
        let stage = cluster.stage.clone();
        Self {
            is_development: stage
                .as_ref()
                .map_or(cluster.kind == Kind::Local, Stage::is_development),
            stage,
            territory: Some(folder)
                .filter(|it| it.is_empty() || with_applications.contains(it.as_str())),
            cluster: Some(cluster),
            ..Self::assumed(None)
        }
    }

    pub fn is_local(&self) -> bool {
        self.cluster.as_ref().is_some_and(|it| it.kind == Kind::Local)
    }

    /// The folder that it is for, if that is a part of the repository and the file lies in it.
    pub fn part_with(&self, file: &File) -> Option<&str> {
        self.territory.as_deref().filter(|it| !it.is_empty() && below(&file.path, it).is_some())
    }

    /// Production comes first, and development last.
    pub fn rank(&self) -> impl Ord + use<> {
        let level = self.stage.as_ref().map_or(Level::Production, |it| it.level);
        (self.is_development, level, self.cluster.is_none())
    }

    pub fn inputs(&self, files: &[File]) -> Vec<Input> {
        let needs = |it: &usize| &files[*it].needs;
        let needed: BTreeSet<usize> = self.files.iter().flat_map(needs).copied().collect();
        // Files that only name each other are still read.
        let covered: BTreeSet<&usize> = self.files.difference(&needed).flat_map(needs).collect();
        let homes: BTreeSet<&str> = self.files.iter().map(|it| home(&files[*it].input)).collect();
        let input = |index: &usize| {
            let file = &files[*index];
            let mut input = file.input.clone();
            let is_read = self.files.contains(index) && !covered.contains(index);
            if !is_read && input.role.reading == Reading::Whole {
                input.role.reading = Reading::Context;
            }
            input.role.hosts.retain(|it| homes.contains(it.root.as_str()));
            let own = self.cluster.as_ref().and_then(|it| it.files.get(index));
            let own: BTreeSet<&usize> = own.into_iter().flatten().collect();
            input.role.elsewhere = (0..file.pieces.len()).filter(|it| !own.contains(it)).collect();
            input
        };
        self.files.union(&needed).map(input).collect()
    }

    /// Its stage, its cluster's name, and where that is.
    fn possible_names(&self) -> Vec<String> {
        let stage = self.stage.as_ref().map(Stage::name);
        let Some(cluster) = &self.cluster else {
            return vec![stage.map_or(ASSUMED.into(), |it| format!("assumed-{it}"))];
        };
        let own = [cluster.name.clone(), names::typable(&cluster.path)].map(|name| match &stage {
            Some(stage) if self.is_derived => format!("{stage}-{name}"),
            _ => name,
        });
        stage.filter(|_| !self.is_local()).into_iter().chain(own).collect()
    }
}

/// For each, the first of its possible names that no other could have.
pub fn names(all: &[Draft]) -> Vec<String> {
    let possible: Vec<Vec<String>> = all.iter().map(Draft::possible_names).collect();
    let mut names: Vec<String> = Vec::new();
    for own in &possible {
        let is_unique =
            |name: &&String| possible.iter().filter(|it| it.contains(name)).count() == 1;
        let wanted = own.iter().find(is_unique).or(own.last()).cloned().unwrap_or_default();
        let numbered = (2..).map(|count| format!("{wanted}-{count}"));
        names.extend([wanted.clone()].into_iter().chain(numbered).find(|it| !names.contains(it)));
    }
    names
}
