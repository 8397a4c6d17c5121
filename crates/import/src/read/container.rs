//! A Compose service or a Kubernetes container, and whether it is one of Kafka's nodes.

use std::collections::{BTreeMap, BTreeSet};

use super::command::Command;
use super::image::Image;
use super::{Part, properties};
use crate::Place;
use crate::facts::layout::Pod;
use crate::facts::{Audience, Entry, Located, Precedence, Section};
use crate::syntax::{EnvStyle, Syntax};

/// The folders from which images take a node's file of settings.
const CONFIG_FOLDERS: &[&str] =
    &["/kafka/config", "/kafka/conf", "/shared/config", "/config/kraft"];
const CONFIG_FILES: &[&str] = &["server.properties", "broker.properties", "controller.properties"];

pub struct Container {
    pub name: String,
    pub at: Place,
    pub image: Option<Located<String>>,
    /// The folders of its Dockerfile and of its build's context.
    pub built_from: Option<[String; 2]>,
    /// As written. Unset, there is one.
    pub replicas: Option<Located<String>>,
    /// What it runs in place of the image's own command.
    pub command: Option<Command>,
    /// It has a disk of its own, as no one-off job has.
    pub is_stateful: bool,
    /// How it writes its own variables.
    pub style: EnvStyle,
    pub variables: Vec<Entry>,
    /// How the variable at each place is written, since some come from other files.
    pub styles: BTreeMap<Place, EnvStyle>,
    pub mounted: Option<Mounted>,
    pub disks: Vec<Disk>,
    /// Set in Kubernetes.
    pub pod: Option<Pod>,
    pub unread: Vec<Unread>,
}

/// A node's `server.properties`.
pub struct Mounted {
    pub section: Section,
    /// Where the container has it.
    pub target: String,
}

/// A source of settings that we were not given.
pub struct Unread {
    pub at: Place,
    pub key: &'static str,
}

impl Mounted {
    pub fn read(part: Part, target: &str) -> Self {
        let entries = properties::documents(part).into_iter().flatten().collect();
        let syntax = Syntax::Properties { separator: properties::separator(part.text) };
        let section = Section::new(Audience::Broker, Precedence::Written, syntax, entries);
        Self { section, target: target.into() }
    }
}

/// Whether a volume's source is on the host.
pub fn is_path(source: &str) -> bool {
    source.contains(['/', '\\', '$']) || source.starts_with('.')
}

/// Whether a service's or a file's name suggests Kafka's nodes.
pub fn is_nodes_name(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    ["broker", "controller", "kafka"].iter().any(|word| name.contains(word))
        && Image::of(&name) != Image::Tool
}

pub fn is_config_file(name: &str) -> bool {
    CONFIG_FILES.iter().any(|it| name.ends_with(it))
}

impl Container {
    pub fn new(name: &str, at: Place, style: EnvStyle) -> Self {
        Self {
            name: name.into(),
            at,
            image: None,
            built_from: None,
            replicas: None,
            command: None,
            is_stateful: false,
            style,
            variables: Vec::new(),
            styles: BTreeMap::new(),
            mounted: None,
            disks: Vec::new(),
            pod: None,
            unread: Vec::new(),
        }
    }

    /// A later source's variable replaces an earlier one's.
    pub fn set_variables(&mut self, sources: Vec<(EnvStyle, Vec<Entry>)>) {
        let mut later = BTreeSet::new();
        for (style, mut variables) in sources.into_iter().rev() {
            variables.retain(|it| !later.contains(&it.key));
            later.extend(variables.iter().map(|it| it.key.clone()));
            self.styles.extend(variables.iter().map(|it| (it.at.clone(), style)));
            self.variables.extend(variables.into_iter().rev());
        }
        self.variables.reverse();
    }

    /// An image that we do not know may be built on one that we do, as its variables show.
    pub fn image(&self) -> Image {
        let image = Image::of(self.image.as_ref().map_or("", |image| &image.value));
        let has_bitnamis = || self.variables.iter().any(|it| it.key.starts_with("KAFKA_CFG_"));
        match image {
            Image::OtherKafka | Image::Unknown if has_bitnamis() => Image::Bitnami,
            Image::OtherKafka | Image::Unknown
                if self.variable("ADVERTISED_HOST_NAME").is_some() =>
            {
                Image::Wurstmeister
            }
            _ => image,
        }
    }

    /// The variable `KAFKA_<suffix>`, or Bitnami's name for it.
    pub fn variable(&self, suffix: &str) -> Option<&Entry> {
        self.variables.iter().rfind(|variable| {
            let name = variable.key.strip_prefix("KAFKA_").unwrap_or_default();
            name.strip_prefix("CFG_").unwrap_or(name) == suffix
        })
    }

    pub fn runs_kafka(&self) -> bool {
        let image = Image::of(self.image.as_ref().map_or("", |image| &image.value));
        let has = |suffixes: &[&str]| suffixes.iter().any(|it| self.variable(it).is_some());
        let is_node = has(&["PROCESS_ROLES", "ADVERTISED_LISTENERS", "ADVERTISED_HOST_NAME"])
            || image != Image::Tool && has(&["BROKER_ID", "NODE_ID", "LISTENERS"]);
        let is_node = is_node && self.variable("BROKER_ID").is_none_or(|it| it.value != "ignored");
        // A one-off job that creates topics often borrows the broker's image, and even its variables.
        match &self.command {
            _ if matches!(image, Image::Lookalike(_)) => false,
            Some(command) if command.starts_kafka() => true,
            Some(command) if command.runs_image_script() => is_node || image.is_kafka(),
            Some(command) if command.runs_other_server() => false,
            Some(command) if !self.is_stateful => is_node && !command.runs_tools(),
            _ => is_node || image.is_kafka(),
        }
    }

    /// Whether it is a broker of any make, or may be one for all that we can read.
    pub fn may_be_node(&self) -> bool {
        let is_job = self.command.as_ref().is_some_and(Command::runs_tools);
        match self.image() {
            Image::Lookalike(_) => !is_job,
            _ if self.runs_kafka() => true,
            Image::Unknown | Image::Bitnami => {
                let is_hidden = self.image.is_none() || Image::of(&self.name).is_kafka();
                !self.unread.is_empty() && is_nodes_name(&self.name) && is_hidden && !is_job
            }
            _ => false,
        }
    }

    /// If what is mounted at `target` is or holds the node's settings: their possible paths inside it.
    pub fn settings_file_under(&self, target: &str) -> Option<Vec<String>> {
        let target = target.trim_end_matches('/');
        if let Some(path) = self.command.as_ref().and_then(Command::settings_file) {
            // A relative path starts from a folder that we do not know.
            let whole = target.ends_with(path.trim_start_matches("./")).then_some("");
            let inside = path.strip_prefix(target).filter(|it| it.starts_with('/'));
            if let Some(inside) = whole.or(inside) {
                return Some(vec![inside.into()]);
            }
        }
        match self.image() {
            // It writes its own file from the variables.
            Image::Confluent | Image::ConfluentLocal => None,
            _ if is_config_file(target) => Some(vec![String::new()]),
            _ if CONFIG_FOLDERS.iter().any(|it| target.ends_with(it)) => {
                Some(CONFIG_FILES.iter().map(|it| it.to_string()).collect())
            }
            _ => None,
        }
    }
}

/// Something that is mounted in a container.
pub struct Disk {
    pub target: String,
    pub at: Place,
    /// The key that makes it go with the container or the pod, such as `tmpfs`.
    pub fleeting: Option<&'static str>,
}
