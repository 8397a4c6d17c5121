//! What client libraries with typed fields call Kafka's settings and their values.

use crate::syntax::Library;

const IN_FLIGHT: &str = "max.in.flight.requests.per.connection";

pub struct Field {
    pub name: String,
    /// As source code, or as JSON without its quotes.
    pub value: String,
    /// KafkaJS takes each option in one of several calls.
    pub call: Option<&'static str>,
}

pub fn field(library: Library, key: &str, value: &str) -> Option<Field> {
    match library {
        Library::DotNet => Some(dot_net(key, value, true)),
        Library::DotNetJson => Some(dot_net(key, value, false)),
        Library::Sarama => sarama(key, value),
        Library::KafkaJs => kafka_js(key, value),
        Library::Other => None,
    }
}

fn dot_net(key: &str, value: &str, is_code: bool) -> Field {
    let name = pascal_case(match key {
        "retries" => "message.send.max.retries",
        "delivery.timeout.ms" => "message.timeout.ms",
        IN_FLIGHT => "max.in.flight",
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

fn sarama(key: &str, value: &str) -> Option<Field> {
    let (name, value) = match (key, value) {
        ("acks", "all") => ("Producer.RequiredAcks", "sarama.WaitForAll"),
        ("enable.idempotence", _) => ("Producer.Idempotent", value),
        ("retries", _) => ("Producer.Retry.Max", value),
        (IN_FLIGHT, _) => ("Net.MaxOpenRequests", value),
        ("enable.auto.commit", _) => ("Consumer.Offsets.AutoCommit.Enable", value),
        ("auto.offset.reset", "earliest") => ("Consumer.Offsets.Initial", "sarama.OffsetOldest"),
        _ => return None,
    };
    Some(Field { name: name.into(), value: value.into(), call: None })
}

fn kafka_js(key: &str, value: &str) -> Option<Field> {
    let (name, value, call) = match (key, value) {
        ("acks", "all") => ("acks", "-1", "send"),
        ("enable.idempotence", _) => ("idempotent", value, "producer"),
        (IN_FLIGHT, _) => ("maxInFlightRequests", value, "producer"),
        ("enable.auto.commit", _) => ("autoCommit", value, "run"),
        ("auto.offset.reset", "earliest") => ("fromBeginning", "true", "subscribe"),
        _ => return None,
    };
    Some(Field { name: name.into(), value: value.into(), call: Some(call) })
}
