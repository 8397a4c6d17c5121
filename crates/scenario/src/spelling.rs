//! How times, rates, targets and choices are spelt, both ways.

use std::fmt::{self, Display, Formatter};
use std::str::FromStr;

use crate::error::quote;
use crate::number::{self, Decimal};
use crate::scenario::Expected;
use crate::teaching::View;
use crate::{
    BrokerId, Client, Commit, Error, Framework, Instant, OnError, Outage, Rate, RollWait, Span,
    Target, Timing, VoterId,
};

/// Finds `text` among `names`, in any letter case.
pub(crate) fn choose(what: &str, text: &str, names: &[&str]) -> Result<usize, Error> {
    let text = text.trim_ascii();
    let found = names.iter().position(|name| name.eq_ignore_ascii_case(text));
    found.ok_or_else(|| Error::unknown(what, text, names))
}

macro_rules! spellings {
    ($($type:ident $what:literal { $($variant:ident $name:literal),* })*) => {$(
        impl $type {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// As a scenario file spells it.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name),* }
            }
        }

        impl Display for $type {
            fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
                f.write_str(self.name())
            }
        }

        impl FromStr for $type {
            type Err = Error;
            fn from_str(text: &str) -> Result<Self, Error> {
                choose($what, text, &[$($name),*]).map(|index| Self::ALL[index])
            }
        }
    )*};
}

spellings! {
    Client "client" {
        Java "java", Librdkafka "librdkafka", KafkaJs "kafkajs", Sarama "sarama",
        FranzGo "franz-go", KafkaGo "kafka-go", KafkaPython "kafka-python", Aiokafka "aiokafka"
    }
    Framework "framework" {
        SpringKafka "spring-kafka", SpringCloudStream "spring-cloud-stream", Quarkus "quarkus",
        Connect "connect", Streams "streams"
    }
    Commit "way to commit" {
        Sync "sync", Async "async", Each "each", Before "before", None "none",
        External "external", Transaction "transaction", Periodic "periodic"
    }
    OnError "way to handle an error" {
        Crash "crash", Close "close", Skip "skip", SkipBatch "skip_batch", Retry "retry",
        DeadLetter "dead_letter"
    }
    RollWait "thing to wait for" { Started "started", InSync "in_sync" }
    Timing "timing" { Measured "measured", Instant "instant" }
    View "view" { Keys "keys", Disk "disk", Commits "commits", Ages "ages", Plain "plain" }
    Outage "outage" { Stop "stop", Crash "crash", PowerOff "power_off", Wipe "wipe" }
}

const SECOND: u64 = 1_000_000;
const UNITS: [(&str, u64); 6] = [
    ("d", 86_400 * SECOND),
    ("h", 3_600 * SECOND),
    ("m", 60 * SECOND),
    ("s", SECOND),
    ("ms", 1_000),
    ("us", 1),
];

/// Exact, so that it reads back the same: `2m`, `25.5s`, `300ms`.
impl Display for Span {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let micros = self.0;
        let (unit, size) =
            UNITS.into_iter().find(|unit| micros.is_multiple_of(unit.1)).unwrap_or(UNITS[5]);
        match micros {
            0 => f.write_str("0s"),
            SECOND.. if unit == "ms" => write!(f, "{}s", number::thousandths(micros / size)),
            _ => write!(f, "{}{unit}", micros / size),
        }
    }
}

impl FromStr for Span {
    type Err = Error;
    fn from_str(text: &str) -> Result<Self, Error> {
        let lower = text.trim_ascii().to_ascii_lowercase();
        let digits = lower.trim_end_matches(|c: char| c.is_ascii_alphabetic());
        let unit = UNITS.iter().find(|unit| unit.0 == &lower[digits.len()..]);
        let micros = Decimal::parse(digits).and_then(|number| match unit {
            Some((_, size)) => number.times(*size),
            None => (number.digits == 0 && digits == lower).then_some(0),
        });
        micros.map(Span).ok_or_else(|| {
            let remedy = "Write a number and a unit (us, ms, s, m, h or d), such as \"1.5s\".";
            Error::new(format!("{} is not a length of time", quote(text)), remedy)
        })
    }
}

impl Display for Instant {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Span(self.0).fmt(f)
    }
}

impl FromStr for Instant {
    type Err = Error;
    fn from_str(text: &str) -> Result<Self, Error> {
        text.parse().map(|span: Span| Instant(span.0))
    }
}

/// Records a second (`10`, `0.5`) where that reads back the same, and otherwise `1/3s`.
impl Display for Rate {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let per_1000s = self.records.saturating_mul(1_000 * SECOND) / self.per.0.max(1);
        let decimal = number::thousandths(per_1000s);
        match decimal.parse::<Rate>() {
            Ok(same) if same == *self => f.write_str(&decimal),
            _ => write!(f, "{}/{}", self.records, self.per),
        }
    }
}

impl FromStr for Rate {
    type Err = Error;
    fn from_str(text: &str) -> Result<Self, Error> {
        let (count, per) = text.split_once('/').unwrap_or((text, "s"));
        let per = per.parse::<Span>().or_else(|_| format!("1{per}").parse()).ok();
        let rate = Decimal::parse(count).zip(per).and_then(|(count, per)| {
            let common = greatest_common_divisor(count.digits, count.divisor);
            let per = Span(per.0.checked_mul(count.divisor / common)?);
            Some(Rate { records: count.digits / common, per })
        });
        rate.filter(|rate| rate.records > 0 && rate.per > Span::ZERO).ok_or_else(|| {
            let remedy = "Write records a second, such as 10 or 0.5, or a fraction like \"1/5m\". \
                To halt a producer, `stop` it.";
            Error::new(format!("{} is not a rate above zero", quote(text)), remedy)
        })
    }
}

fn greatest_common_divisor(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}

impl Display for Target {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Broker(id) => write!(f, "broker:{}", id.0),
            Self::Rack(name) => write!(f, "rack:{name}"),
            Self::Controller => f.write_str("controller"),
            Self::Voter(id) => write!(f, "controller:{}", id.0),
            Self::ActiveController => f.write_str("active_controller"),
            Self::Producer(name) => write!(f, "producer:{name}"),
            Self::Consumer(name) => write!(f, "consumer:{name}"),
            Self::Topic(name) => write!(f, "topic:{name}"),
            Self::Leader { topic, partition } => write!(f, "leader:{topic}/{partition}"),
            Self::Coordinator { group } => write!(f, "coordinator:{group}"),
            Self::TransactionCoordinator { id } => write!(f, "transaction_coordinator:{id}"),
        }
    }
}

impl FromStr for Target {
    type Err = Error;
    fn from_str(text: &str) -> Result<Self, Error> {
        const KINDS: [&str; 10] = [
            "broker",
            "rack",
            "controller",
            "active_controller",
            "producer",
            "consumer",
            "topic",
            "leader",
            "coordinator",
            "transaction_coordinator",
        ];
        let malformed = || {
            let remedy = "Write it like `broker:1`, `leader:orders/0` or `controller`.";
            Error::new(format!("{} is not a target", quote(text)), remedy)
        };
        let (kind, name) = text.split_once(':').unwrap_or((text, ""));
        let kind = KINDS[choose("kind of target", kind, &KINDS)?];
        let name = name.trim_ascii().to_owned();
        if kind != "controller" && name.is_empty() != (kind == "active_controller") {
            return Err(malformed());
        }
        Ok(match kind {
            "broker" => Self::Broker(BrokerId(number::small(&name)?)),
            "rack" => Self::Rack(name),
            "controller" if name.is_empty() => Self::Controller,
            "controller" => Self::Voter(VoterId(number::small(&name)?)),
            "active_controller" => Self::ActiveController,
            "producer" => Self::Producer(name),
            "consumer" => Self::Consumer(name),
            "topic" => Self::Topic(name),
            "leader" => {
                let (topic, partition) = name.split_once('/').ok_or_else(malformed)?;
                Self::Leader { topic: topic.to_owned(), partition: number::small(partition)? }
            }
            "coordinator" => Self::Coordinator { group: name },
            _ => Self::TransactionCoordinator { id: name },
        })
    }
}

impl Display for Expected {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exactly(count) => write!(f, "{count}"),
            Self::Above(count) => write!(f, "> {count}"),
            Self::Below(count) => write!(f, "< {count}"),
            Self::Between(least, most) => write!(f, "{least}..{most}"),
            Self::Brokers(ids) => {
                let ids: Vec<String> = ids.iter().map(|id| id.0.to_string()).collect();
                write!(f, "[{}]", ids.join(", "))
            }
            Self::Nothing => f.write_str("none"),
        }
    }
}

/// Every form but a list of brokers.
impl FromStr for Expected {
    type Err = Error;
    fn from_str(text: &str) -> Result<Self, Error> {
        let count = |digits: &str| number::whole(digits, u64::MAX).ok();
        let text = text.trim_ascii();
        let expected = if text.eq_ignore_ascii_case("none") {
            Some(Self::Nothing)
        } else if let Some(digits) = text.strip_prefix('>') {
            count(digits).map(Self::Above)
        } else if let Some(digits) = text.strip_prefix('<') {
            count(digits).map(Self::Below)
        } else if let Some((least, most)) = text.split_once("..") {
            let range = count(least).zip(count(most)).filter(|(least, most)| least <= most);
            range.map(|(least, most)| Self::Between(least, most))
        } else {
            count(text).map(Self::Exactly)
        };
        expected.ok_or_else(|| {
            let remedy =
                "Write a count, \"> n\", \"< n\", \"low..high\", \"none\" or a broker list.";
            Error::new(format!("{} is not an expectation", quote(text)), remedy)
        })
    }
}
