//! The `[[producers]]` and `[[consumers]]` tables.

use super::Overrides;
use crate::driver::PLAIN;
use crate::{Commit, Driver, Framework, Instant, OnError, Rate, Release, Span};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Client {
    #[default]
    Java,
    Librdkafka,
    KafkaJs,
    Sarama,
    FranzGo,
    KafkaGo,
    KafkaPython,
    Aiokafka,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Producer {
    pub name: String,
    /// A topic that the scenario does not declare is left to auto-creation.
    pub topic: String,
    pub client: Client,
    /// Unset: the newest, or for Java the cluster's release.
    pub client_version: Option<Release>,
    pub start: Instant,
    pub rate: Rate,
    /// Unset: until the end.
    pub count: Option<u32>,
    /// Distinct keys, used in turn; 0 for null keys.
    pub keys: u32,
    pub record_bytes: u32,
    /// How old its records' timestamps are when they are sent.
    pub timestamp_age: Span,
    /// With `transactional.id`: commit after this many.
    pub transaction_records: Option<u32>,
    /// The application sends a record again when told that it failed, and after a restart sends
    /// again those that it had heard nothing of.
    pub resend: bool,
    pub config: Overrides,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Consumer {
    pub name: String,
    /// The file's `topic`, or `topics` for several.
    pub topics: Vec<String>,
    pub client: Client,
    /// Unset: the newest, or for Java the cluster's release.
    pub client_version: Option<Release>,
    /// What runs the poll loop. It supplies whatever is unset below; see [`Consumer::driver`].
    pub framework: Option<Framework>,
    pub start: Instant,
    /// Per record.
    pub processing: Span,
    /// Unset: the application leaves commits to `enable.auto.commit`.
    pub commit: Option<Commit>,
    /// The time between periodic commits, or the least that a transaction stays open.
    pub commit_interval: Option<Span>,
    /// Commit a position as soon as `auto.offset.reset=latest` picks it, as Spring Kafka does.
    pub commit_first_position: bool,
    /// Worker threads that the polling thread hands records to without waiting; 0 for none.
    pub threads: u16,
    /// How often the handler is tried on one record before `on_error` applies.
    pub attempts: Option<u32>,
    /// The wait between attempts.
    pub backoff: Option<Span>,
    pub on_error: Option<OnError>,
    /// The handler remembers the records it has finished and passes over them.
    pub deduplicate: bool,
    /// The handler writes one record to this topic for each that it finishes.
    pub output: Option<String>,
    /// Settings of the producer that writes to `output`. With `commit = "transaction"` its
    /// `transactional.id` defaults to the consumer's name.
    pub output_config: Overrides,
    pub config: Overrides,
}

impl Producer {
    pub const DEFAULT_TRANSACTION_RECORDS: u32 = 10;

    pub fn new(name: &str, topic: &str) -> Self {
        Self {
            name: name.to_owned(),
            topic: topic.to_owned(),
            client: Client::Java,
            client_version: None,
            start: Instant::ZERO,
            rate: Rate::per_second(10),
            count: None,
            keys: 0,
            record_bytes: 100,
            timestamp_age: Span::ZERO,
            transaction_records: None,
            resend: false,
            config: Overrides::default(),
        }
    }
}

impl Consumer {
    /// In a group of its own name, until `group.id` is changed.
    pub fn new(name: &str, topic: &str) -> Self {
        Self {
            name: name.to_owned(),
            topics: vec![topic.to_owned()],
            client: Client::Java,
            client_version: None,
            start: Instant::ZERO,
            processing: Span::millis(1),
            framework: None,
            commit: None,
            commit_interval: None,
            commit_first_position: false,
            threads: 0,
            attempts: None,
            backoff: None,
            on_error: None,
            deduplicate: false,
            output: None,
            output_config: Overrides::default(),
            config: Overrides(vec![("group.id".to_owned(), name.to_owned())]),
        }
    }

    pub(crate) fn transacts(&self) -> bool {
        self.commit == Some(Commit::Transaction)
    }

    /// What its framework, or else its library, does by default.
    pub fn driver(&self) -> Driver {
        let transacts = self.transacts();
        let mut driver = self.framework.map_or(PLAIN, |it| it.driver(transacts));
        // Worker threads cannot go back to a record, whatever the library would do.
        if self.framework.is_none() && self.threads == 0 {
            let version =
                self.client_version.unwrap_or(self.client.default_version(Release::DEFAULT));
            driver.on_error = self.client.rules(version).on_error;
        }
        if transacts && self.framework != Some(Framework::Streams) {
            // A transaction for each poll.
            driver.commit_interval = Span::ZERO;
        }
        driver
    }
}
