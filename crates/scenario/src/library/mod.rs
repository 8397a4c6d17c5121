//! Client libraries as data. Each has a file here with its settings, the combinations that it
//! refuses, and its [`ClientRules`].

mod aiokafka;
mod definition;
mod franz_go;
mod java;
mod kafka_go;
mod kafka_python;
mod kafkajs;
mod librdkafka;
mod rules;
mod sarama;
mod shared;

pub use rules::{
    AutoCommit, Buffer, ClientRules, EpochCheck, Expiry, Heartbeats, Keyless, OutOfRange,
    RetryOrder, Sequences, Timeouts, Unreachable,
};

use self::definition::Library;
use crate::error::quote;
use crate::{Client, Error, Release};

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
