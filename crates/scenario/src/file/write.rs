//! From a scenario to TOML. Defaults are left out, except the few that orient a reader.

use std::fmt::Display;

use super::VERSION;
use crate::scenario::{Cluster, Consumer, Expectation, Expected, Producer, Topic};
use crate::{Action, Event, LinkFault, Overrides, Scenario, catalogue, text};

/// A `config` longer than this gets a line for each setting.
const LINE_WIDTH: usize = 100;

pub(super) fn scenario(scenario: &Scenario) -> String {
    let mut out = Writer(String::new());
    out.value("version", &VERSION);
    if !scenario.title.is_empty() {
        out.text("title", &scenario.title);
    }
    out.text("kafka", &scenario.kafka);
    out.value("seed", &scenario.seed);
    out.text("duration", &scenario.duration);
    out.cluster(&scenario.cluster);
    scenario.topics.iter().for_each(|topic| out.topic(topic));
    scenario.producers.iter().for_each(|producer| out.producer(producer));
    scenario.consumers.iter().for_each(|consumer| out.consumer(consumer));
    scenario.events.iter().for_each(|event| out.event("[[events]]", event));
    out.expectations("[expect]", &scenario.expect);
    if let Some(lesson) = &scenario.lesson {
        out.lesson(lesson);
    }
    if let Some(challenge) = &scenario.challenge {
        out.challenge(challenge);
    }
    out.0
}

pub(super) struct Writer(String);

impl Writer {
    pub fn header(&mut self, header: &str) {
        self.0.extend(["\n", header, "\n"]);
    }

    pub fn raw(&mut self, key: &str, toml: &str) {
        self.0.extend([key, " = ", toml, "\n"]);
    }

    pub fn text(&mut self, key: &str, value: &dyn Display) {
        self.raw(key, &quoted(&value.to_string()));
    }

    pub fn value(&mut self, key: &str, value: &dyn Display) {
        self.raw(key, &scalar(&value.to_string()));
    }

    fn changed<T: Display + PartialEq>(&mut self, key: &str, value: T, default: T) {
        if value != default {
            self.value(key, &value);
        }
    }

    pub fn optional(&mut self, key: &str, value: Option<impl Display>) {
        if let Some(value) = value {
            self.value(key, &value);
        }
    }

    pub fn texts(&mut self, key: &str, values: &[impl Display]) {
        self.list(key, values.iter().map(|value| quoted(&value.to_string())).collect());
    }

    fn list(&mut self, key: &str, items: Vec<String>) {
        if !items.is_empty() {
            self.raw(key, &format!("[{}]", items.join(", ")));
        }
    }

    pub fn config(&mut self, key: &str, config: &Overrides) {
        let pairs: Vec<String> = config
            .iter()
            .map(|(name, value)| {
                format!("{} = {}", bare(name), scalar(catalogue::kept(name, value)))
            })
            .collect();
        let inline = format!("{{ {} }}", pairs.join(", "));
        if key.len() + inline.len() + " = ".len() > LINE_WIDTH {
            pairs.iter().for_each(|pair| self.0.extend([key, ".", pair, "\n"]));
        } else if !pairs.is_empty() {
            self.raw(key, &inline);
        }
    }

    fn cluster(&mut self, it: &Cluster) {
        let default = Cluster::default();
        self.header("[cluster]");
        self.value("brokers", &it.brokers);
        self.texts("racks", &it.racks);
        self.changed("latency", it.latency, default.latency);
        self.changed("rack_latency", it.rack_latency, default.rack_latency);
        self.changed("writeback", it.writeback, default.writeback);
        self.changed("timing", it.timing, default.timing);
        self.optional("zookeeper", it.zookeeper);
        self.optional("eligible_leader_replicas", it.eligible_leader_replicas);
        self.config("config", &it.config);
    }

    fn topic(&mut self, it: &Topic) {
        self.header("[[topics]]");
        self.text("name", &it.name);
        self.optional("partitions", it.partitions);
        self.optional("replication_factor", it.replication_factor);
        let replicas = it.assignment.iter().map(|ids| Expected::Brokers(ids.clone()).to_string());
        self.list("assignment", replicas.collect());
        self.config("config", &it.config);
    }

    fn producer(&mut self, it: &Producer) {
        let default = Producer::new("", "");
        self.header("[[producers]]");
        self.text("name", &it.name);
        self.text("topic", &it.topic);
        self.changed("client", it.client, default.client);
        self.changed("start", it.start, default.start);
        match it.rate.to_string() {
            fraction if fraction.contains('/') => self.text("rate", &fraction),
            decimal => self.raw("rate", &decimal),
        }
        self.optional("count", it.count);
        self.changed("keys", it.keys, default.keys);
        self.changed("record_bytes", it.record_bytes, default.record_bytes);
        self.optional("transaction_records", it.transaction_records);
        self.changed("resend", it.resend, default.resend);
        self.config("config", &it.config);
    }

    fn consumer(&mut self, it: &Consumer) {
        let default = Consumer::new("", "");
        self.header("[[consumers]]");
        self.text("name", &it.name);
        match &it.topics[..] {
            [topic] => self.text("topic", topic),
            topics => self.texts("topics", topics),
        }
        self.changed("client", it.client, default.client);
        self.changed("start", it.start, default.start);
        self.changed("processing", it.processing, default.processing);
        self.optional("commit", it.commit);
        self.changed(
            "commit_first_position",
            it.commit_first_position,
            default.commit_first_position,
        );
        self.changed("threads", it.threads, default.threads);
        self.changed("on_error", it.on_error, default.on_error);
        self.changed("deduplicate", it.deduplicate, default.deduplicate);
        if let Some(output) = &it.output {
            self.text("output", output);
        }
        self.config("output_config", &it.output_config);
        self.config("config", &it.config);
    }

    pub fn event(&mut self, header: &str, it: &Event) {
        self.header(header);
        self.text("at", &it.at);
        self.text("do", &it.action.name());
        self.optional("target", it.target.as_ref());
        self.texts("peers", &it.peers);
        match &it.action {
            Action::Link(LinkFault::Slow { by }) => self.text("by", by),
            Action::Set(config) => self.config("config", config),
            Action::AddPartitions { to } => self.value("to", to),
            Action::Elect { unclean } => self.changed("unclean", *unclean, false),
            Action::Send { count, key } => {
                self.changed("count", *count, 1);
                self.optional("key", key.as_ref());
            }
            _ => {}
        }
        self.optional("for", it.lasts);
    }

    pub fn expectations(&mut self, header: &str, all: &[Expectation]) {
        if !all.is_empty() {
            self.header(header);
        }
        for Expectation { path, expected, .. } in all {
            let key = path.iter().map(|part| bare(part)).collect::<Vec<_>>().join(".");
            match expected {
                Expected::Brokers(_) => self.raw(&key, &expected.to_string()),
                _ => self.value(&key, expected),
            }
        }
    }
}

/// Unquoted only where it reads back as the same text.
fn scalar(text: &str) -> String {
    let is_integer = text.parse::<i64>().is_ok_and(|number| number.to_string() == text);
    if is_integer || text == "true" || text == "false" { text.to_owned() } else { quoted(text) }
}

pub(super) fn bare(key: &str) -> String {
    let plain = |byte: u8| byte.is_ascii_alphanumeric() || b"_-".contains(&byte);
    if !key.is_empty() && key.bytes().all(plain) { key.to_owned() } else { quoted(key) }
}

fn quoted(text: &str) -> String {
    let mut out = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => out.extend(['\\', c]),
            '\n' => out.push_str("\\n"),
            _ if text::is_active(c) => out.push_str(&format!("\\u{:04X}", u32::from(c))),
            _ => out.push(c),
        }
    }
    out + "\""
}
