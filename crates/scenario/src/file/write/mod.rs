//! From a scenario to TOML. Defaults are left out, except the few that orient a reader.

mod teaching;
mod writer;

use self::writer::Writer;
use super::version::VERSION;
use crate::Scenario;
use crate::scenario::{Cluster, Consumer, Producer, Topic};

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

impl Writer {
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
}
