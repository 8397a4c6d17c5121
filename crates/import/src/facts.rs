//! What a reader finds in one file, before any of it is grouped or judged.
//!
//! Values here are raw and may be secrets. None of them may reach a message or the scenario
//! until the catalogue has accepted it as the value of a modelled setting.

use std::collections::{BTreeMap, BTreeSet};

use highwater_scenario::catalogue::Scope;
use highwater_scenario::{Client, Release};

use crate::branches::Branch;
use crate::conduct::{Conduct, Piece};
use crate::dependencies::Dependency;
use crate::layout::{Layout, Partition};
use crate::managed::Service;
use crate::repository::{Project, Run};
use crate::syntax::Syntax;
use crate::uses::{Configuration, Use};
use crate::warnings::Warnings;
use crate::{Assumption, Caveat, CaveatKind, Place};

#[derive(Clone)]
pub struct Entry {
    /// The name that Kafka would be given.
    pub key: String,
    /// As the file has it, such as `KAFKA_MIN_INSYNC_REPLICAS`.
    pub spelt: String,
    pub value: String,
    pub at: Place,
    /// Code sets it only under a condition.
    pub is_optional: bool,
    pub variable: Option<Variable>,
}

/// The environment variable that code reads a value from.
#[derive(Clone)]
pub struct Variable {
    /// Safe to show.
    pub name: String,
    /// The value and its place are the variable's, and not those of the code's fallback.
    pub is_given: bool,
}

impl Entry {
    pub fn new(key: &str, value: &str, at: Place) -> Self {
        let (spelt, value) = (key.into(), value.into());
        Self { key: key.into(), spelt, value, at, is_optional: false, variable: None }
    }
}

/// Whose settings a section holds, as far as its format tells.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Audience {
    Broker,
    /// The name is empty if the text gives none, and the settings are then any topic's.
    Topic(String),
    /// The topics that the application creates, if nothing else declares them.
    CreatedTopics,
    Producer,
    Consumer,
    /// A producer, a consumer or both.
    Clients,
    Unknown,
}

impl Audience {
    /// `scope` is a producer's or a consumer's.
    pub fn of(scope: Scope) -> Self {
        if scope == Scope::Producer { Self::Producer } else { Self::Consumer }
    }

    pub fn or(self, other: &Self) -> Self {
        if self == Self::Unknown { other.clone() } else { self }
    }
}

/// Where a section comes from. Of two values for one setting, the later variant wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    /// What an image or a framework sets unless it is told otherwise.
    Preset,
    /// Picked out of code or other text, whose rules we do not know.
    Guessed,
    /// A default that several clients or nodes share, and that each may override.
    Shared,
    /// In a file that Kafka reads.
    Written,
    /// Printed by a process as it started.
    Logged,
    /// Set while running, for every broker.
    ClusterWide,
    /// What a running broker or topic says that it uses.
    Live,
}

impl Standing {
    /// It is there to be overridden.
    pub fn is_fallback(self) -> bool {
        matches!(self, Self::Preset | Self::Shared)
    }

    /// A running program lists every setting that it has, whether or not anyone chose it.
    pub fn is_printed(self) -> bool {
        self >= Self::Logged
    }
}

/// Whose configuration a section is part of. Sections of different programs are never merged.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Program {
    /// The file's path, or that of the file that a pasted `cat` shows.
    pub path: String,
    /// The name of a service, container or connector, in a file that can describe several.
    /// What follows a `/` tells its parts apart, such as the files of a ConfigMap.
    pub process: Option<String>,
    /// Set where a survey has found the project that it is part of, or that it runs.
    pub project: Option<Project>,
}

impl Program {
    /// The name of the service, the connector or the ConfigMap.
    pub fn owner(&self) -> Option<&str> {
        self.process.as_ref()?.split('/').next()
    }

    /// The name of its file, which may lie in a ConfigMap.
    pub fn file_name(&self) -> &str {
        let path = self.process.as_ref().filter(|it| it.contains('/')).unwrap_or(&self.path);
        path.rsplit('/').next().unwrap_or_default()
    }

    /// Whether it is the recipe of an image, whose variables any container may override.
    pub fn is_image(&self) -> bool {
        let name = self.file_name().to_ascii_lowercase();
        name.split('.').any(|it| ["containerfile", "dockerfile"].contains(&it))
    }

    /// That name without its extension.
    pub fn stem(&self) -> &str {
        self.file_name().rsplit_once('.').map_or(self.file_name(), |(stem, _)| stem)
    }
}

/// Marks the defaults with which Kafka Connect starts a task's client.
#[derive(Clone, PartialEq, Eq)]
pub enum Connect {
    Worker,
    /// With the name of its worker, if the file says.
    Connector {
        worker: Option<String>,
    },
}

/// Settings that were given together.
#[derive(Clone)]
pub struct Section {
    pub audience: Audience,
    pub standing: Standing,
    pub syntax: Syntax,
    /// Where it begins.
    pub at: Place,
    pub entries: Vec<Entry>,
    /// The scopes that read it, once its keys have shown them.
    pub scopes: Option<Vec<Scope>>,
    /// Filled in by [`Facts::add`].
    pub program: Program,
    /// Which of the program's clients or nodes it is for, such as a binding. Unset, it is for all.
    pub member: Option<String>,
    /// The client that is simulated, if the format or the text around the settings tells.
    pub client: Option<Client>,
    /// The real library, if it is not one that is simulated.
    pub other_library: Option<&'static str>,
    /// The program that runs the client, such as a log shipper.
    pub tool: Option<&'static str>,
    pub piece: Piece,
    pub conduct: Conduct,
    /// The topics that the client uses or creates, if the file says.
    pub topics: Vec<String>,
    /// Set if Spring Kafka runs the consumer.
    pub listener: Option<Listener>,
    /// Why it is not known when the consumer commits. An answer to that question lifts it.
    pub commit_caveat: Option<Caveat>,
    pub connect: Option<Connect>,
    /// A topic's size, as written.
    pub partitions: Option<Entry>,
    pub replicas: Option<Entry>,
    /// The fewest in-sync replicas that a partition of the topic was seen with; 0 with no leader.
    pub in_sync: Option<Stated<u32>>,
    /// Where the topic's replicas are, in the order of its partitions.
    pub placed: Vec<Partition>,
    /// It lists every setting of its topic that is not at Kafka's default.
    pub is_exhaustive: bool,
    /// They hold for whichever cluster, topic or client the section is for.
    pub caveats: Vec<Caveat>,
}

impl Section {
    pub fn new(
        audience: Audience,
        standing: Standing,
        syntax: Syntax,
        entries: Vec<Entry>,
    ) -> Self {
        Self {
            audience,
            standing,
            syntax,
            at: entries.first().map(|entry| entry.at.clone()).unwrap_or_default(),
            entries,
            scopes: None,
            program: Program::default(),
            member: None,
            client: None,
            other_library: None,
            tool: None,
            piece: Piece::Whole,
            conduct: Conduct::default(),
            topics: Vec::new(),
            listener: None,
            commit_caveat: None,
            connect: None,
            partitions: None,
            replicas: None,
            in_sync: None,
            placed: Vec::new(),
            is_exhaustive: false,
            caveats: Vec::new(),
        }
    }

    pub fn of_client(self, client: Option<Client>) -> Self {
        Self { client, ..self }
    }

    pub fn of_member(self, member: &str) -> Self {
        Self { member: Some(member.into()), ..self }
    }

    pub fn get(&self, key: &str) -> Option<&Entry> {
        self.entries.iter().rfind(|entry| entry.key == key)
    }

    /// Whether it is for a KRaft node that is no broker.
    pub fn is_controllers(&self) -> bool {
        self.get("process.roles").is_some_and(|roles| {
            roles.value.contains("controller") && !roles.value.contains("broker")
        })
    }
}

#[derive(Clone)]
pub struct Stated<T> {
    pub value: T,
    pub at: Place,
}

/// Spring Kafka's listener container.
#[derive(Clone, Default)]
pub struct Listener {
    pub ack_mode: Option<Entry>,
    pub ack_count: Option<Entry>,
    pub concurrency: Option<Entry>,
}

/// A document or a set of variables that Spring Boot or Quarkus reads. Which ones apply is settled only
/// when all of an application's are known.
#[derive(Clone)]
pub struct Layer {
    /// Keys are dotted paths.
    pub entries: Vec<Entry>,
    pub syntax: Syntax,
    /// The `prod` of `application-prod.yml`.
    pub file_profile: Option<String>,
    pub program: Program,
    /// They hold for the application if the layer applies.
    pub caveats: Vec<Caveat>,
}

/// What files say of the cluster, beside its settings.
#[derive(Clone, Default)]
pub struct ClusterFacts {
    /// Groups of brokers that together are the whole cluster, by service or pool name.
    /// A group's size is `None` where a variable gives it.
    pub pools: BTreeMap<String, Stated<Option<u32>>>,
    /// Brokers that the files mention. There may be others.
    pub broker_ids: BTreeMap<u32, Place>,
    pub layout: Layout,
    /// Where the files create the cluster, so that a setting which they lack is at its default.
    pub defined_at: Option<Place>,
    /// Where a node runs an image whose own settings we do not know.
    pub unknown_image: Option<Place>,
    /// The managed service that the files create the cluster in, and in how many zones.
    pub service: Option<Stated<Service>>,
    pub zones: Option<Stated<u32>>,
    /// Each kind of address that clients connect to: a managed service's, or another.
    pub hosts: Vec<Stated<Option<Service>>>,
    pub release: Option<Stated<Release>>,
    /// Those that other nodes or files state.
    pub other_releases: Vec<Stated<Release>>,
    pub unpinned_release: Option<Stated<Unpinned>>,
    /// A client's release, which hints at the brokers'.
    pub client_release: Option<Stated<Release>>,
    pub zookeeper: Option<Stated<bool>>,
    /// Set where the release's own default does not hold, as after an upgrade.
    pub eligible_leader_replicas: Option<Stated<bool>>,
    pub caveats: Vec<Caveat>,
}

/// What an image or a chart runs, where no file gives the release's number.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unpinned {
    Latest,
    /// The last one that the image or the chart came with.
    Bundled(Release),
    /// A variable gives it.
    Unreadable,
}

impl ClusterFacts {
    pub fn note_release(&mut self, release: Stated<Release>) {
        let mut known = self.release.iter().chain(&self.other_releases);
        if self.release.is_none() {
            self.release = Some(release);
        } else if known.all(|it| it.value != release.value) {
            self.other_releases.push(release);
        }
    }

    pub fn note_host(&mut self, host: Stated<Option<Service>>) {
        if self.hosts.iter().all(|it| it.value != host.value) {
            self.hosts.push(host);
        }
    }

    /// Adds what another file says of the same cluster.
    pub fn absorb(&mut self, new: Self) {
        for (name, pool) in new.pools {
            // Where two files disagree on a pool's size, it is not known.
            let known = self.pools.entry(name).or_insert(pool.clone());
            known.value = known.value.filter(|_| known.value == pool.value);
        }
        self.layout.absorb(new.layout);
        // Strimzi's node pools replace the count in its Kafka resource.
        if self.pools.range("pool ".to_owned()..).next().is_some_and(|it| it.0.starts_with("pool "))
        {
            self.pools.remove("");
            self.layout.groups.remove("");
        }
        self.broker_ids.extend(new.broker_ids);
        new.hosts.into_iter().for_each(|it| self.note_host(it));
        new.release.into_iter().chain(new.other_releases).for_each(|it| self.note_release(it));
        self.unknown_image = new.unknown_image.or(self.unknown_image.take());
        self.defined_at = new.defined_at.or(self.defined_at.take());
        self.service = new.service.or(self.service.take());
        self.zones = new.zones.or(self.zones.take());
        self.unpinned_release = new.unpinned_release.or(self.unpinned_release.take());
        self.client_release = new.client_release.or(self.client_release.take());
        self.zookeeper = new.zookeeper.or(self.zookeeper.take());
        self.eligible_leader_replicas =
            new.eligible_leader_replicas.or(self.eligible_leader_replicas.take());
        self.caveats.extend(new.caveats);
    }
}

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
    pub runs: Vec<Run>,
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
        let section = Section::new(audience, Standing::Preset, syntax, entries);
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
        standing: Standing,
        syntax: Syntax,
    ) -> &mut Section {
        if !is_topic_name(name) {
            self.warnings.add(at, "", "This topic's name is not one that Kafka allows, so it is checked under another. Use letters, digits, dots, hyphens and underscores.");
        }
        let name = if is_topic_name(name) { name.into() } else { unnamed_topic(at) };
        self.declare(Section::new(Audience::Topic(name), standing, syntax, Vec::new()), at)
    }
}

pub fn is_topic_name(name: &str) -> bool {
    let legal = |byte: u8| byte.is_ascii_alphanumeric() || b"._-".contains(&byte);
    name.len() <= 249 && name.bytes().all(legal) && !matches!(name, "" | "." | "..")
}

/// A name for a topic whose own is a variable.
pub fn unnamed_topic(at: &Place) -> String {
    format!("topic-on-line-{}", at.line)
}
