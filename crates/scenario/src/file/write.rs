//! From a scenario to TOML. Defaults are left out, except the few that orient a reader.

use std::fmt::Display;

use super::VERSION;
use crate::scenario::{Cluster, Consumer, Expectation, Expected, Producer, Topic};
use crate::{
    Action, BrokerId, Clock, Event, LinkFault, Overrides, Rate, Scenario, Span, catalogue, clock,
    text,
};

/// A `config` longer than this gets a line for each setting.
const LINE_WIDTH: usize = 100;

pub(super) fn scenario(scenario: &Scenario) -> String {
    let mut out = Writer { toml: String::new(), start: scenario.starts_at };
    out.value("version", &VERSION);
    if !scenario.title.is_empty() {
        out.text("title", &scenario.title);
    }
    out.text("kafka", &scenario.kafka);
    out.value("seed", &scenario.seed);
    out.text("duration", &scenario.duration);
    out.optional("starts_at", scenario.starts_at);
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
    out.toml
}

pub(super) struct Writer {
    toml: String,
    start: Option<Clock>,
}

impl Writer {
    pub fn header(&mut self, header: &str) {
        self.toml.extend(["\n", header, "\n"]);
    }

    pub fn raw(&mut self, key: &str, toml: &str) {
        self.toml.extend([key, " = ", toml, "\n"]);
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
            pairs.iter().for_each(|pair| self.toml.extend([key, ".", pair, "\n"]));
        } else if !pairs.is_empty() {
            self.raw(key, &inline);
        }
    }

    fn assignment(&mut self, assignment: &[Vec<BrokerId>]) {
        let replicas = assignment.iter().map(|ids| Expected::Brokers(ids.clone()).to_string());
        self.list("assignment", replicas.collect());
    }

    fn rate(&mut self, rate: Rate) {
        match rate.to_string() {
            fraction if fraction.contains('/') => self.text("rate", &fraction),
            decimal => self.raw("rate", &decimal),
        }
    }

    fn cluster(&mut self, it: &Cluster) {
        let default = Cluster::default();
        self.header("[cluster]");
        self.value("brokers", &it.brokers);
        self.texts("racks", &it.racks);
        self.optional("controllers", it.controllers);
        self.changed("combined", it.combined, default.combined);
        self.texts("controller_racks", &it.controller_racks);
        self.changed("ephemeral", it.ephemeral, default.ephemeral);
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
        self.assignment(&it.assignment);
        self.config("config", &it.config);
    }

    fn producer(&mut self, it: &Producer) {
        let default = Producer::new("", "");
        self.header("[[producers]]");
        self.text("name", &it.name);
        self.text("topic", &it.topic);
        self.changed("client", it.client, default.client);
        it.client_version.iter().for_each(|version| self.text("client_version", version));
        self.changed("start", it.start, default.start);
        self.rate(it.rate);
        self.optional("count", it.count);
        self.changed("keys", it.keys, default.keys);
        self.changed("record_bytes", it.record_bytes, default.record_bytes);
        self.changed("timestamp_age", it.timestamp_age, default.timestamp_age);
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
        it.client_version.iter().for_each(|version| self.text("client_version", version));
        self.optional("framework", it.framework);
        self.changed("start", it.start, default.start);
        self.changed("processing", it.processing, default.processing);
        self.optional("commit", it.commit);
        self.optional("commit_interval", it.commit_interval);
        self.changed(
            "commit_first_position",
            it.commit_first_position,
            default.commit_first_position,
        );
        self.changed("threads", it.threads, default.threads);
        self.optional("attempts", it.attempts);
        self.optional("backoff", it.backoff);
        self.optional("on_error", it.on_error);
        self.changed("deduplicate", it.deduplicate, default.deduplicate);
        if let Some(output) = &it.output {
            self.text("output", output);
        }
        self.config("output_config", &it.output_config);
        self.config("config", &it.config);
    }

    pub fn event(&mut self, header: &str, it: &Event) {
        self.header(header);
        self.text("at", &clock::write_time(it.at, self.start));
        self.text("do", &it.action.name());
        self.optional("target", it.target.as_ref());
        self.texts("peers", &it.peers);
        match &it.action {
            Action::Link(LinkFault::Slow { by }) => self.text("by", by),
            Action::Set(set) => {
                set.rate.into_iter().for_each(|rate| self.rate(rate));
                self.optional("processing", set.processing);
                self.config("config", &set.config);
            }
            Action::AddPartitions { to } => self.value("to", to),
            Action::Elect { unclean } => self.changed("unclean", *unclean, false),
            Action::Send { count, key, tombstone } => {
                self.changed("count", *count, 1);
                self.optional("key", key.as_ref());
                self.changed("tombstone", *tombstone, false);
            }
            Action::Roll(roll) => {
                self.text("wait", &roll.wait);
                self.changed("gap", roll.gap, Span::ZERO);
                self.changed("down", roll.down, Span::ZERO);
                self.optional("wipe", roll.wipe);
            }
            Action::Reassign { assignment } => self.assignment(assignment),
            _ => {}
        }
        self.optional("for", it.lasts);
        self.optional("note", it.note.as_ref());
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
