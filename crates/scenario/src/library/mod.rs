//! Client libraries as data. Each has a file here with its settings, the combinations that it
//! refuses, and its [`ClientRules`].

mod aiokafka;
mod franz_go;
mod java;
mod kafka_go;
mod kafka_python;
mod kafkajs;
mod librdkafka;
mod rules;
mod sarama;

pub use rules::{
    AutoCommit, Buffer, ClientRules, EpochCheck, Expiry, Heartbeats, Keyless, OutOfRange,
    RetryOrder, Sequences, Timeouts, Unreachable,
};

use crate::catalogue::Entry;
use crate::error::quote;
use crate::resolve::Resolved;
use crate::{Client, Error, Release};

// Words and choices that several libraries share.
const WAITS_FOR_ISR: &str = "How long the leader waits for the ISR under `acks=all`.";
const REBALANCE_WAITS: &str = "How long a rebalance waits for this member to join again.";
const WHERE_TO_START: &str = "Where to start with no committed offset, or one out of range.";
const GO_ISOLATION: &[(&str, i64)] =
    &[("ReadUncommitted", 0), ("ReadCommitted", 1), ("read_uncommitted", 0), ("read_committed", 1)];
const PYTHON_ASSIGNORS: &[(&str, i64)] = &[
    ("RangePartitionAssignor", 0),
    ("RoundRobinPartitionAssignor", 1),
    ("StickyPartitionAssignor", 2),
];
const PYTHON_CONNECTIONS: &str = "api_version bootstrap_servers client_id connections_max_idle_ms \
    sasl_* security_protocol ssl_*";

pub(crate) struct Library {
    /// As its makers write it.
    pub title: &'static str,
    /// The release whose behaviour is modelled when the scenario names none.
    pub newest: Release,
    /// A version from each earlier span in which it behaved otherwise, newest first.
    pub earlier: &'static [Release],
    /// What it lets an application set. `None` is the catalogue's own table, which is Java's.
    pub settings: Option<&'static [Entry]>,
    pub ignored: Ignored,
    pub rules: fn(Release) -> ClientRules,
    /// Each applies the library's own adjustments and refusals. A setting that the library lacks
    /// starts at Java's default, and is fixed here where the library behaves otherwise.
    pub producer: fn(&mut Resolved) -> Result<(), Error>,
    pub consumer: fn(&mut Resolved) -> Result<(), Error>,
}

/// Real settings that the model ignores, in lists with spaces between the names. A name that ends
/// in `*` stands for a family.
pub(crate) struct Ignored {
    pub both: &'static [&'static str],
    pub producer: &'static str,
    pub consumer: &'static str,
}

impl Client {
    pub(crate) fn library(self) -> &'static Library {
        match self {
            Self::Java => &java::LIBRARY,
            Self::Librdkafka => &librdkafka::LIBRARY,
            Self::KafkaJs => &kafkajs::LIBRARY,
            Self::Sarama => &sarama::LIBRARY,
            Self::FranzGo => &franz_go::LIBRARY,
            Self::KafkaGo => &kafka_go::LIBRARY,
            Self::KafkaPython => &kafka_python::LIBRARY,
            Self::Aiokafka => &aiokafka::LIBRARY,
        }
    }

    /// Its name in a sentence, such as `KafkaJS`.
    pub fn title(self) -> &'static str {
        self.library().title
    }

    pub fn newest(self) -> Release {
        self.library().newest
    }

    /// One version for each way in which the library has behaved, newest first.
    pub fn versions(self) -> Vec<Release> {
        [self.newest()].into_iter().chain(self.library().earlier.iter().copied()).collect()
    }

    /// The version that is modelled when none is named. Java's client is released with Kafka.
    pub fn default_version(self, kafka: Release) -> Release {
        if self == Self::Java { kafka } else { self.newest() }
    }

    /// Reads a version of this library, such as `2.0.2` or `v1.45`.
    pub fn version(self, text: &str) -> Result<Release, Error> {
        let digits = text.trim_ascii().trim_start_matches('v');
        let version = Release::from_numbers(digits).ok_or_else(|| {
            let cause = format!("{} is not a version of {}", quote(text), self.title());
            Error::new(cause, format!("Write it in quotes, like \"{}\".", self.newest()))
        })?;
        self.check_version(version)
    }

    /// A later major version may have other defaults, as kafka-python 3 has.
    pub(crate) fn check_version(self, version: Release) -> Result<Release, Error> {
        let (title, newest) = (self.title(), self.newest());
        match self {
            Self::Java => version.check(),
            _ if version.major <= newest.major => Ok(version),
            _ => Err(Error::new(
                format!("{title} {version} is newer than any that Highwater knows"),
                format!("Name a version up to \"{newest}\", or remove client_version."),
            )),
        }
    }

    pub fn rules(self, version: Release) -> ClientRules {
        (self.library().rules)(version)
    }
}
