//! The most that a scenario may ask for. Past a limit it is refused before anything runs.

use crate::Error;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limit {
    pub most: u64,
    /// What is counted, in the plural.
    pub unit: &'static str,
    remedy: &'static str,
}

impl Limit {
    pub const fn new(most: u64, unit: &'static str, remedy: &'static str) -> Self {
        Self { most, unit, remedy }
    }

    pub fn check(&self, count: u64) -> Result<(), Error> {
        if count <= self.most {
            return Ok(());
        }
        let Self { most, unit, remedy } = *self;
        Err(Error::new(format!("{count} is over the limit of {most} {unit}"), remedy))
    }

    pub(crate) fn check_len(&self, count: usize) -> Result<(), Error> {
        self.check(count as u64)
    }
}

macro_rules! limits {
    ($($name:ident = $most:expr, $unit:literal, $remedy:literal;)*) => {
        $(pub const $name: Limit = Limit { most: $most, unit: $unit, remedy: $remedy };)*
        pub const ALL: &[Limit] = &[$($name),*];
    };
}

limits! {
    INPUT_BYTES = 4 << 20, "bytes of input", "Use a smaller file.";
    NESTING = 32, "levels of nesting", "Flatten the file.";
    VALUES = 100_000, "values in a file", "Use a smaller file.";
    TEXT_BYTES = 2_000, "bytes in a name, a title, a note or a key", "Shorten it.";
    BROKERS = 64, "brokers", "Model a part of the cluster.";
    CONTROLLERS = 9, "controllers", "Kafka recommends 3 or 5.";
    TOPICS = 2_000, "topics", "Keep the topics that the clients use.";
    PARTITIONS = 10_000, "partitions", "Use fewer partitions.";
    CLIENTS = 256, "clients", "Use fewer producers and consumers.";
    SUBSCRIPTIONS = 10_000, "topics named by clients", "Subscribe to fewer topics.";
    THREADS = 1_000, "worker threads in a consumer", "Use fewer threads.";
    RECORDS = 2_000_000, "records", "Lower a producer's `rate`, or give it a `count`.";
    DAYS = 60, "simulated days", "Use a shorter time.";
    AGE = 18_000, "days of age in a timestamp", "Kafka has no timestamps from before 1970.";
    EVENTS = 2_000, "events", "Use fewer events.";
    PEERS = 512, "peers in an event", "Leave `peers` out to mean everyone.";
    KEYS = 2_000, "keys in a table", "Remove those that don't matter.";
    SETTING_CHANGES = 50_000, "brokers, topics and clients changed by `set` events",
        "Use fewer `set` events, or aim them at single topics.";
    WORK = 500_000_000, "estimated steps of work",
        "Shorten `duration`, or use fewer partitions, records or consumers.";
    LINK_CHARACTERS = 200_000, "characters in a link", "Share the scenario as a file.";
}
