//! Frameworks, which run the Java consumer's poll loop for the application. Each is a set of
//! defaults: when it commits, and what it does when the handler throws.

use crate::scenario::Consumer;
use crate::{Commit, OnError, Release, Setting, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Framework {
    SpringKafka,
    SpringCloudStream,
    Quarkus,
    /// A sink task.
    Connect,
    Streams,
}

/// How a poll loop behaves where its `[[consumers]]` table does not say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Driver {
    /// With auto-commit off.
    pub commit: Commit,
    pub commit_interval: Span,
    pub commit_first_position: bool,
    /// How often the handler is tried on one record before `on_error` applies.
    pub attempts: u32,
    pub backoff: Span,
    /// Each wait is twice the last, up to this.
    pub backoff_max: Span,
    /// Retries do not count against `max.poll.interval.ms`.
    pub polls_between_attempts: bool,
    /// It commits, and stays in its group, between the records of one poll.
    pub works_in_slices: bool,
    pub on_error: OnError,
    /// It polls ahead of the handler, into a queue of this many times `max.poll.records`.
    pub read_ahead: u16,
}

const PLAIN: Driver = Driver {
    commit: Commit::None,
    commit_interval: Span::seconds(5),
    commit_first_position: false,
    attempts: 1,
    backoff: Span::ZERO,
    backoff_max: Span::ZERO,
    polls_between_attempts: false,
    works_in_slices: false,
    on_error: OnError::Crash,
    read_ahead: 0,
};
const SPRING: Driver =
    Driver { commit: Commit::Sync, commit_first_position: true, on_error: OnError::Skip, ..PLAIN };
const PERIODIC: Driver = Driver { commit: Commit::Periodic, on_error: OnError::Close, ..PLAIN };

type Defaults = &'static [(Setting, i64)];
const EARLIEST: (Setting, i64) = (Setting::AutoOffsetReset, -2);

impl Framework {
    /// Its name in a sentence.
    pub fn title(self) -> &'static str {
        match self {
            Self::SpringKafka => "Spring Kafka",
            Self::SpringCloudStream => "Spring Cloud Stream",
            Self::Quarkus => "Quarkus",
            Self::Connect => "Kafka Connect",
            Self::Streams => "Kafka Streams",
        }
    }

    fn driver(self, transacts: bool) -> Driver {
        match self {
            Self::SpringKafka => Driver { attempts: 10, polls_between_attempts: true, ..SPRING },
            Self::SpringCloudStream => Driver {
                attempts: 3,
                backoff: Span::seconds(1),
                backoff_max: Span::seconds(10),
                ..SPRING
            },
            Self::Quarkus => Driver { read_ahead: 2, ..PERIODIC },
            Self::Connect => Driver { commit_interval: Span::seconds(60), ..PERIODIC },
            Self::Streams => Driver {
                commit_interval: if transacts { Span::millis(100) } else { Span::seconds(30) },
                works_in_slices: true,
                ..PERIODIC
            },
        }
    }

    /// Its defaults for the consumer, beside auto-commit, which all of them turn off.
    pub(crate) fn consumer_defaults(self, transacts: bool) -> Defaults {
        use Setting::{IsolationLevel, MaxPollRecords, ReconnectBackoffMaxMs};
        match self {
            Self::SpringKafka => &[],
            Self::SpringCloudStream | Self::Connect => &[EARLIEST],
            Self::Quarkus => &[(ReconnectBackoffMaxMs, 10_000)],
            Self::Streams if transacts => &[EARLIEST, (MaxPollRecords, 1_000), (IsolationLevel, 1)],
            Self::Streams => &[EARLIEST, (MaxPollRecords, 1_000)],
        }
    }

    /// Its defaults for the producer that writes `output`.
    pub(crate) fn output_defaults(self, transacts: bool) -> Defaults {
        use Setting::{DeliveryTimeoutMs, LingerMs, TransactionTimeoutMs};
        match self {
            Self::Streams if transacts => &[
                (LingerMs, 100),
                (TransactionTimeoutMs, 10_000),
                (DeliveryTimeoutMs, i32::MAX as i64),
            ],
            Self::Streams => &[(LingerMs, 100)],
            _ => &[],
        }
    }
}

impl Consumer {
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
