//! Frameworks, which run the Java consumer's poll loop for the application. Each is a set of
//! defaults: when it commits, and what it does when the handler throws.

use crate::driver::PLAIN;
use crate::{Commit, Driver, OnError, Setting, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Framework {
    SpringKafka,
    SpringCloudStream,
    Quarkus,
    /// A sink task.
    Connect,
    Streams,
}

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

    pub(crate) fn driver(self, transacts: bool) -> Driver {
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
