//! The scenario as people write and edit it. Names are still text and defaults still unset.

mod clients;
mod cluster;
mod expectation;
mod overrides;

use std::rc::Rc;

pub use clients::{Client, Consumer, Producer};
pub use cluster::{Cluster, Timing};
pub use expectation::{Expectation, Expected};
pub use overrides::Overrides;

use crate::teaching::{Challenge, Lesson};
use crate::{BrokerId, Clock, Error, Event, Instant, Release, Span, clock};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Scenario {
    pub title: String,
    pub kafka: Release,
    pub seed: u64,
    pub duration: Span,
    /// The clock time of the run's first instant.
    pub starts_at: Option<Clock>,
    pub cluster: Cluster,
    pub topics: Vec<Topic>,
    pub producers: Vec<Producer>,
    pub consumers: Vec<Consumer>,
    pub events: Vec<Event>,
    pub expect: Vec<Expectation>,
    pub lesson: Option<Rc<Lesson>>,
    pub challenge: Option<Rc<Challenge>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Topic {
    pub name: String,
    /// Unset: the assignment's length, or the brokers' `num.partitions`.
    pub partitions: Option<u16>,
    /// Unset: the assignment's width, or the brokers' `default.replication.factor`.
    pub replication_factor: Option<u16>,
    /// Empty: round robin from broker 1, across racks.
    pub assignment: Vec<Vec<BrokerId>>,
    pub config: Overrides,
}

/// Three idle brokers for a minute.
impl Default for Scenario {
    fn default() -> Self {
        Self {
            title: String::new(),
            kafka: Release::DEFAULT,
            seed: 1,
            duration: Span::seconds(60),
            starts_at: None,
            cluster: Cluster::default(),
            topics: Vec::new(),
            producers: Vec::new(),
            consumers: Vec::new(),
            events: Vec::new(),
            expect: Vec::new(),
            lesson: None,
            challenge: None,
        }
    }
}

impl Topic {
    pub fn new(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            partitions: None,
            replication_factor: None,
            assignment: Vec::new(),
            config: Overrides::default(),
        }
    }
}

impl Scenario {
    pub fn teaches(&self) -> bool {
        self.lesson.is_some() || self.challenge.is_some()
    }

    /// A copy with no lesson and no challenge.
    #[must_use]
    pub fn without_teaching(&self) -> Self {
        Self { lesson: None, challenge: None, ..self.clone() }
    }

    /// An event's `at`, as the file would hold it.
    pub fn read_time(&self, text: &str) -> Result<Instant, Error> {
        clock::read_time(text, self.starts_at)
    }

    pub fn write_time(&self, at: Instant) -> String {
        clock::write_time(at, self.starts_at)
    }
}
