//! One application of the estate, and its clients.

use std::collections::BTreeMap;

use highwater_scenario::catalogue::Scope;
use highwater_scenario::{Client as Library, Release};

use super::handler::Handler;
use super::{Topic, UNKNOWN_TOPIC};
use crate::Place;
use crate::facts::Section;
use crate::merge::Merged;

pub struct Application {
    pub name: String,
    pub producers: Vec<Client>,
    pub consumers: Vec<Client>,
    pub created_topics: Vec<Section>,
}

impl Application {
    pub fn clients(&self) -> impl Iterator<Item = &Client> {
        self.producers.iter().chain(&self.consumers)
    }

    pub fn of_scope(&self, scope: Scope) -> &[Client] {
        if scope == Scope::Producer { &self.producers } else { &self.consumers }
    }
}

pub struct Client {
    /// The one that is simulated.
    pub library: Library,
    /// Unset for the library's default.
    pub version: Option<Release>,
    /// No other version is tried.
    pub is_pinned: bool,
    /// The real one, if that is another.
    pub other_library: Option<&'static str>,
    /// The topics that it is known to use, each with the first place that names it.
    pub named: BTreeMap<String, Place>,
    /// Where it uses a topic that cannot be told.
    pub unknown: Option<Place>,
    /// Its topics are not all known, and it was given to be checked with those that there are.
    pub may_use_any: bool,
    /// The name and the value of each assumption that was made about it.
    pub answers: Vec<(String, String)>,
    pub sections: Vec<Section>,
    pub merged: Merged,
    /// Set for a consumer.
    pub handler: Option<Handler>,
}

impl Client {
    /// Its library, or the program that it is part of.
    pub fn kind(&self) -> &'static str {
        let tool = || self.sections.iter().find_map(|it| it.tool);
        self.other_library.or_else(tool).unwrap_or(self.library.name())
    }

    pub fn may_use(&self, topic: &Topic) -> bool {
        self.may_use_any || self.topics().any(|it| it == topic.name)
    }

    /// Those that it names, and in a repository the stand-in for any others.
    pub fn topics(&self) -> impl Iterator<Item = &str> {
        let unknown = self.unknown.as_ref().filter(|_| !self.may_use_any).map(|_| UNKNOWN_TOPIC);
        self.named.keys().map(String::as_str).chain(unknown)
    }
}
