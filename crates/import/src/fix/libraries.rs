//! What client libraries and tools call Kafka's settings, and how their code writes the values.

use highwater_scenario::catalogue::{Entry, Kind};
use highwater_scenario::{Client, Release, Setting};

use crate::read::{call_for, in_kafka_js_block};
use crate::shippers;
use crate::syntax::Library;

pub struct Field {
    pub name: String,
    /// As source code, or as JSON without its quotes.
    pub value: String,
    /// KafkaJS takes each option in one of several calls.
    pub call: Option<&'static str>,
}

/// `entry` is the client's, and `value` is in its spelling. `None` if there is no such field.
pub fn field(library: Library, entry: &Entry, value: &str) -> Option<Field> {
    let java = entry.setting.entry(Client::Java);
    let number = || Some(entry.parse(value, Release::DEFAULT).ok()??.to_string());
    let plain = |name: &str, value: String| Some(Field { name: name.into(), value, call: None });
    match library {
        Library::DotNet => Some(dot_net(java.name, value, true)),
        Library::DotNetJson => Some(dot_net(java.name, value, false)),
        Library::Sarama => plain(entry.name, go("sarama", entry, value)),
        Library::KafkaGo => plain(entry.name, go("kafka", entry, value)),
        Library::FranzGo => plain(entry.name, go("kgo", entry, value)),
        Library::Python => plain(entry.name, super::line::python(value)),
        Library::KafkaJs => {
            let value = if entry.setting == Setting::Acks { number()? } else { value.into() };
            Some(Field { name: entry.name.into(), value, call: call_for(entry.name) })
        }
        Library::ConfluentJs => {
            let is_literal = value.parse::<i64>().is_ok() || value.parse::<bool>().is_ok();
            plain(entry.name, if is_literal { value.into() } else { format!("'{value}'") })
        }
        Library::Shipper(name) => {
            let shipper = shippers::find(name)?;
            let key = shipper.key(java.name)?;
            plain(
                &key,
                if key.ends_with("required_acks") {
                    number()?
                } else {
                    java.translate(value, entry)?
                },
            )
        }
        Library::Other => None,
    }
}

/// A field of a `kafkaJS` block, where only numbers and flags mean what they do to librdkafka.
pub fn in_block(spelt: &str, entry: &Entry, value: &str) -> Option<String> {
    in_kafka_js_block(spelt).then_some(())?;
    let number = entry.parse(value, Release::DEFAULT).ok()??;
    Some(match (spelt, entry.kind) {
        ("fromBeginning", _) => (value == "earliest").to_string(),
        ("readUncommitted", _) => (value == "read_uncommitted").to_string(),
        (_, Kind::Flag) => value.into(),
        _ => number.to_string(),
    })
}

fn go(package: &str, entry: &Entry, value: &str) -> String {
    match (entry.kind, package, entry.setting) {
        (Kind::Time { .. }, ..) => format!("{value} * time.Millisecond"),
        (Kind::Text, ..) => format!("\"{value}\""),
        (Kind::Choice(_), ..) if value.parse::<bool>().is_ok() => value.into(),
        (Kind::Choice(_), "kgo", Setting::AutoOffsetReset) => format!("kgo.NewOffset().{value}()"),
        (Kind::Choice(_), "kgo", Setting::Partitioner) => "kgo.StickyKeyPartitioner(nil)".into(),
        (Kind::Choice(_), "kgo", _) => format!("kgo.{value}()"),
        (Kind::Choice(_), "kafka", Setting::Partitioner) => format!("&kafka.{value}{{}}"),
        (Kind::Choice(_), "kafka", Setting::PartitionAssignmentStrategy) => {
            format!("[]kafka.GroupBalancer{{kafka.{value}{{}}}}")
        }
        (Kind::Choice(_), _, Setting::PartitionAssignmentStrategy) => {
            format!("[]sarama.BalanceStrategy{{sarama.{value}()}}")
        }
        (Kind::Choice(_), ..) => format!("{package}.{value}"),
        _ => value.into(),
    }
}

impl Field {
    /// As the library's code has it, without the variable before it or a comma after it.
    pub fn written(&self, library: Library) -> String {
        let Self { name, value, .. } = self;
        match library {
            Library::FranzGo if value.parse::<bool>().is_ok() => format!("kgo.{name}()"),
            Library::FranzGo => format!("kgo.{name}({value})"),
            Library::Python => format!("{name}={value}"),
            Library::Sarama | Library::DotNet => format!("{name} = {value}"),
            Library::ConfluentJs => format!("'{name}': {value}"),
            _ => match name.split_once('.').filter(|_| library == Library::KafkaJs) {
                Some((outer, inner)) => format!("{outer}: {{ {inner}: {value} }}"),
                None => format!("{name}: {value}"),
            },
        }
    }

    /// Whether it is one of franz-go's switches, which is off when its call is left out.
    pub fn is_removal(&self, library: Library) -> bool {
        library == Library::FranzGo && self.value == "false"
    }
}

fn dot_net(key: &str, value: &str, is_code: bool) -> Field {
    let name = pascal_case(match key {
        "retries" => "message.send.max.retries",
        "delivery.timeout.ms" => "message.timeout.ms",
        "max.in.flight.requests.per.connection" => "max.in.flight",
        _ => key,
    });
    let value = match (key, value) {
        ("acks", "0") => "none",
        ("acks", "1") => "leader",
        _ => value,
    };
    let value = match value.parse::<i64>().is_ok() || value.parse::<bool>().is_ok() {
        true => value.into(),
        false if is_code => format!("{name}.{}", pascal_case(value)),
        false => pascal_case(value),
    };
    Field { name, value, call: None }
}

pub fn pascal_case(name: &str) -> String {
    let words = name.split(['.', '_', '-']).filter_map(|word| word.split_at_checked(1));
    words.map(|(first, rest)| first.to_ascii_uppercase() + rest).collect()
}
