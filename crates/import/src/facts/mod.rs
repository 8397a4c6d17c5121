//! What a reader finds in one file, before any of it is grouped or judged.
//!
//! Values here are raw and may be secrets. None of them may reach a message or the scenario
//! until the catalogue has accepted it as the value of a modelled setting.

mod cluster;
pub mod dependencies;
mod entry;
pub mod layers;
pub mod layout;
mod program;
mod section;
pub mod uses;

use std::collections::BTreeSet;

pub use cluster::{ClusterFacts, Unpinned};
use dependencies::Dependency;
pub use entry::{Entry, Located, Variable, is_topic_name, unnamed_topic};
use highwater_scenario::Client;
pub use layers::Layer;
pub use program::{ContainerRef, Program, Project};
pub use section::{
    Audience, Callee, ClientPiece, Connect, ConsumerBehaviour, Listener, Precedence, Section,
};
use uses::{Configuration, Use};

use crate::syntax::Syntax;
use crate::warnings::Warnings;
use crate::{Assumption, Caveat, CaveatKind, Place};

#[derive(Clone, Default)]
pub struct Facts {
    /// The program that is being read.
    pub program: Program,
    pub sections: Vec<Section>,
    pub layers: Vec<Layer>,
    pub cluster: ClusterFacts,
    pub branches: Vec<Branch>,
    pub dependencies: Vec<Dependency>,
    pub uses: Vec<Use>,
    /// Set for what a framework makes of an application's layers.
    pub configuration: Option<Configuration>,
    /// Its containers and ConfigMaps, other than Kafka's nodes.
    pub runs: Vec<ContainerRef>,
    /// Each stands for an application's file that cannot be read, and has a caveat that says so.
    pub unread: Vec<Section>,
    /// What a reader had to take for granted.
    pub assumptions: Vec<Assumption>,
    /// What the files hold that has no bearing on the model. Only names that are safe to show.
    pub not_modelled: BTreeSet<String>,
    pub warnings: Warnings,
}

impl Facts {
    /// Adds the section if it sets anything.
    pub fn add(&mut self, section: Section) {
        if !section.entries.is_empty() {
            let at = section.entries[0].at.clone();
            self.declare(section, &at);
        }
    }

    /// Adds a section that shows that its node, topic or client exists, even if it sets nothing.
    pub fn declare(&mut self, section: Section, at: &Place) -> &mut Section {
        let index = self.sections.len();
        self.sections.push(Section { program: self.program.clone(), at: at.clone(), ..section });
        &mut self.sections[index]
    }

    /// Declares each section, at its own place.
    pub fn extend(&mut self, sections: impl IntoIterator<Item = Section>) {
        let program = &self.program;
        self.sections
            .extend(sections.into_iter().map(|it| Section { program: program.clone(), ..it }));
    }

    /// Adds clients that share no section with the program's others, as those of one binder do.
    pub fn in_part(&mut self, name: &str, add: impl FnOnce(&mut Self)) {
        let outer = self.program.clone();
        self.program.process = Some(format!("{}/{name}", outer.owner().unwrap_or_default()));
        add(self);
        self.program = outer;
    }

    /// Adds the defaults that come with whatever is named at `at`. They are spelt after `prefix`.
    pub fn preset(
        &mut self,
        audience: Audience,
        syntax: Syntax,
        at: &Place,
        prefix: &str,
        settings: &[(&str, &str)],
    ) -> &mut Section {
        let entry = |(key, value): &(&str, &str)| Entry {
            spelt: format!("{prefix}{key}"),
            ..Entry::new(key, value, at.clone())
        };
        let entries = settings.iter().map(entry).collect();
        let section = Section::new(audience, Precedence::Preset, syntax, entries);
        self.declare(section.of_client(Some(Client::Java)), at)
    }

    /// Keeps a search from clearing the cluster. Warns of it too, since `import` shows only warnings.
    pub fn doubt_cluster(&mut self, kind: CaveatKind, at: &Place, key: &str, message: &str) {
        self.warnings.add(at, key, message);
        let colon = if key.is_empty() { "" } else { ": " };
        self.cluster.caveats.push(Caveat::new(kind, at, format!("{key}{colon}{message}")));
    }

    /// Declares a topic.
    pub fn topic(
        &mut self,
        name: &str,
        at: &Place,
        precedence: Precedence,
        syntax: Syntax,
    ) -> &mut Section {
        if !is_topic_name(name) {
            self.warnings.add(at, "", "This topic's name is not one that Kafka allows, so it is checked under another. Use letters, digits, dots, hyphens and underscores.");
        }
        let name = if is_topic_name(name) { name.into() } else { unnamed_topic(at) };
        self.declare(Section::new(Audience::Topic(name), precedence, syntax, Vec::new()), at)
    }
}

#[derive(Clone)]
pub struct Branch {
    pub condition: Condition,
    pub at: Place,
    pub facts: Facts,
}

#[derive(Clone)]
pub enum Condition {
    /// The facts make a cluster, which is another one even if it has the name of an earlier one.
    IsCluster(ClusterName),
    /// The facts are part of the cluster that has this name.
    InCluster(ClusterName),
    /// A Compose service that any of these profiles starts. `.env` may have chosen some.
    Profiles { any_of: Vec<String>, chosen: Vec<String> },
    /// What a version of a Helm chart makes of the values, and whether they seem written for it.
    Chart { version: &'static str, fits: bool },
}

#[derive(Clone)]
pub struct ClusterName {
    pub name: String,
    /// A path. Of several clusters with one name, the one that shares most of it is meant.
    pub home: String,
}
