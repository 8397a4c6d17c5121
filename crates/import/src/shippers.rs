//! Log shippers that embed a modelled library: their names for its settings, and their defaults.

use highwater_scenario::Client;

pub struct Shipper {
    pub name: &'static str,
    pub title: &'static str,
    pub client: Client,
    /// What it sets on its producer unless it is told otherwise.
    pub presets: &'static [(&'static str, &'static str)],
    /// Its key below a Kafka output, and the library's setting.
    pub keys: &'static [(&'static str, &'static str)],
    /// Below this prefix it takes any of the library's own names.
    pub passes_on: Option<&'static str>,
}

const SHIPPERS: &[Shipper] = &[
    Shipper {
        name: "logstash",
        title: "Logstash",
        client: Client::Java,
        presets: &[("acks", "1"), ("linger.ms", "0")],
        keys: &[
            ("acks", "acks"),
            ("batch_size", "batch.size"),
            ("buffer_memory", "buffer.memory"),
            ("linger_ms", "linger.ms"),
            ("max_request_size", "max.request.size"),
            ("request_timeout_ms", "request.timeout.ms"),
            ("retries", "retries"),
            ("retry_backoff_ms", "retry.backoff.ms"),
        ],
        passes_on: None,
    },
    Shipper {
        name: "filebeat",
        title: "Filebeat",
        client: Client::Sarama,
        presets: &[("acks", "1")],
        keys: &[("required_acks", "acks"), ("max_message_bytes", "max.request.size")],
        passes_on: None,
    },
    Shipper {
        name: "telegraf",
        title: "Telegraf",
        client: Client::Sarama,
        presets: &[("acks", "all")],
        keys: &[
            ("required_acks", "acks"),
            ("idempotent_writes", "enable.idempotence"),
            ("max_retry", "retries"),
            ("max_message_bytes", "max.request.size"),
        ],
        passes_on: None,
    },
    Shipper {
        name: "opentelemetry-collector",
        title: "The OpenTelemetry Collector",
        client: Client::FranzGo,
        presets: &[("acks", "1"), ("DisableIdempotentWrite", "true")],
        keys: &[("producer.required_acks", "acks")],
        passes_on: None,
    },
    Shipper {
        name: "fluent-bit",
        title: "Fluent Bit",
        client: Client::Librdkafka,
        presets: &[],
        keys: &[],
        passes_on: Some("rdkafka."),
    },
    Shipper {
        name: "vector",
        title: "Vector",
        client: Client::Librdkafka,
        presets: &[],
        keys: &[
            ("message_timeout_ms", "delivery.timeout.ms"),
            ("socket_timeout_ms", "socket.timeout.ms"),
        ],
        passes_on: Some("librdkafka_options."),
    },
];

pub fn find(name: &str) -> Option<&'static Shipper> {
    SHIPPERS.iter().find(|it| it.name == name)
}

impl Shipper {
    /// The library's setting for one of its keys.
    pub fn setting<'a>(&self, key: &'a str) -> Option<&'a str> {
        let own = self.keys.iter().find(|it| it.0 == key).map(|it| it.1);
        own.or_else(|| key.strip_prefix(self.passes_on?))
    }

    /// Its key for one of the library's settings.
    pub fn key(&self, setting: &str) -> Option<String> {
        let own = self.keys.iter().find(|it| it.1 == setting).map(|it| it.0.into());
        own.or_else(|| Some(format!("{}{setting}", self.passes_on?)))
    }
}
