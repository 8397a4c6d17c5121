//! Container images, by what each makes of a broker's variables.

use highwater_scenario::Release;

use super::version;
use crate::facts::Unpinned;

/// Servers that speak Kafka's protocol and replicate by rules of their own.
const LOOKALIKES: &[(&str, &str)] = &[
    ("automq", "AutoMQ"),
    ("bufstream", "Bufstream"),
    ("eventhubs-emulator", "The Event Hubs emulator"),
    ("redpanda", "Redpanda"),
    ("tansu", "Tansu"),
    ("warpstream_agent", "WarpStream"),
];

/// Words in the names of programs that run beside Kafka.
const TOOLS: &[&str] = &[
    "akhq",
    "center",
    "connect",
    "console",
    "exporter",
    "init",
    "kafdrop",
    "ksqldb",
    "manager",
    "proxy",
    "registry",
    "replicator",
    "rest",
    "setup",
    "topics",
    "ui",
    "zookeeper",
];

const WURSTMEISTERS_LAST: Release = Release::new(2, 8);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Image {
    Apache,
    Bitnami,
    Confluent,
    ConfluentLocal,
    /// It takes no variables, and runs whatever its command names.
    Strimzi,
    Wurstmeister,
    /// Someone else's. It is taken to read variables as Confluent's does.
    OtherKafka,
    Lookalike(&'static str),
    Tool,
    Unknown,
}

/// The last part of the image's name, and its tag.
fn name_and_tag(image: &str) -> (&str, Option<&str>) {
    let last = image.split('@').next().and_then(|it| it.rsplit('/').next()).unwrap_or_default();
    last.split_once(':').map_or((last, None), |(name, tag)| (name, Some(tag)))
}

impl Image {
    pub fn of(image: &str) -> Self {
        let (name, _) = name_and_tag(image);
        if let Some((_, product)) = LOOKALIKES.iter().find(|it| it.0 == name) {
            return Self::Lookalike(product);
        }
        let makers = [
            ("apache/", Self::Apache),
            ("bitnami", Self::Bitnami),
            ("strimzi", Self::Strimzi),
            ("wurstmeister", Self::Wurstmeister),
        ];
        match name {
            "cp-kafka" | "cp-server" | "cp-enterprise-kafka" => Self::Confluent,
            "confluent-local" => Self::ConfluentLocal,
            "kafka" | "kafka-native" => {
                makers.iter().find(|it| image.contains(it.0)).map_or(Self::OtherKafka, |it| it.1)
            }
            "fast-data-dev" => Self::OtherKafka,
            _ if name.split(['-', '_']).any(|word| TOOLS.contains(&word)) => Self::Tool,
            _ => Self::Unknown,
        }
    }

    pub fn is_kafka(self) -> bool {
        !matches!(self, Self::Lookalike(_) | Self::Tool | Self::Unknown)
    }

    /// Whether it is Kafka, and we know its scripts and defaults.
    pub fn is_known(self) -> bool {
        self.is_kafka() && self != Self::OtherKafka
    }

    /// The release that an image runs. `None` if nothing tells.
    pub fn release(image: &str) -> Option<Result<Release, Unpinned>> {
        let is_latest = !image.contains('@')
            && name_and_tag(image).1.is_none_or(|it| it.split('.').next() == Some("latest"));
        let unpinned = match Self::of(image) {
            _ if image.contains(['$', '{']) => Some(Unpinned::Unreadable),
            Self::Wurstmeister if is_latest => Some(Unpinned::Bundled(WURSTMEISTERS_LAST)),
            kind => (is_latest && kind.is_known()).then_some(Unpinned::Latest),
        };
        version::of_image(image).map(Ok).or(unpinned.map(Err))
    }
}
