//! Random scenario files. Faults fall in the first minute; then all is mended and left to settle.

use crate::dice::{Dice, line};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Temper {
    /// Any setting, extreme ones too, and any fault.
    Wild,
    /// The settings that an engineer would sign off, and faults that destroy no data.
    Careful,
    /// As `Wild`, with any client library and any framework.
    Mixed,
}

const RELEASES: [&str; 9] = ["2.7", "3.0.0", "3.2", "3.5", "3.8", "3.9", "4.0", "4.3", "4.3"];

struct Draft {
    dice: Dice,
    wild: bool,
    kafka: &'static str,
    brokers: u32,
    partitions: u32,
    /// What events can be aimed at.
    targets: Vec<String>,
    text: String,
}

pub fn generate(seed: u64, temper: Temper) -> String {
    if temper == Temper::Mixed {
        return crate::libraries::mix(&generate(seed, Temper::Wild), seed);
    }
    let (mut dice, wild) = (Dice::new(seed), temper == Temper::Wild);
    let kafka = dice.pick(&RELEASES);
    let (brokers, partitions) = (dice.between(if wild { 1 } else { 3 }, 5), dice.between(1, 4));
    let mut targets: Vec<_> = (1..=brokers).map(|id| format!("broker:{id}")).collect();
    targets.extend(["controller", "leader:in/0", "leader:in/0"].map(String::from));
    let text = format!("kafka = \"{kafka}\"\nseed = {seed}\nduration = \"3h\"\n");
    let mut draft = Draft { dice, wild, kafka, brokers, partitions, targets, text };
    draft.cluster();
    draft.topic("in", partitions);
    draft.topic("out", 2);
    (0..draft.dice.between(1, 2)).for_each(|number| draft.producer(number));
    (0..draft.dice.between(0, 2)).for_each(|number| draft.group(number));
    (0..draft.dice.between(0, 7)).for_each(|_| draft.event());
    (0..draft.dice.between(0, 3)).for_each(|_| draft.send());
    (0..draft.dice.between(0, 3)).for_each(|_| draft.operation());
    // A client that was fenced meanwhile exits only once it can reach the cluster again.
    for (second, mend) in [(100, "heal"), (100, "resume"), (100, "start"), (200, "start")] {
        draft.text += &format!("[[events]]\nat = \"{second}s\"\ndo = \"{mend}\"\n");
    }
    // An application that resends can keep a slow cluster busy for ever.
    for producer in
        draft.targets.iter().filter(|target| draft.wild && target.starts_with("producer:"))
    {
        draft.text +=
            &format!("[[events]]\nat = \"250s\"\ndo = \"crash\"\ntarget = \"{producer}\"\n");
    }
    draft.text
}

impl Draft {
    fn set(&mut self, key: &str, value: impl std::fmt::Display) {
        self.text += &line(key, value);
    }

    fn vary(&mut self, percent: u32, key: &str, values: &[impl std::fmt::Display + Clone]) {
        self.text += &self.dice.maybe(percent, key, values);
    }

    /// As `vary`, for a choice that no careful engineer makes.
    fn dare(&mut self, percent: u32, key: &str, values: &[impl std::fmt::Display + Clone]) {
        self.vary(if self.wild { percent } else { 0 }, key, values);
    }

    fn cluster(&mut self) {
        self.text += "[cluster]\n";
        self.set("brokers", self.brokers);
        self.vary(50, "latency", &["0s", "300us", "20ms", "150ms"]);
        self.vary(30, "writeback", &["0s", "2s"]);
        self.vary(25, "timing", &["instant"]);
        if self.dice.chance(30) {
            let racks: Vec<_> = (0..self.brokers).map(|id| ["a", "b"][id as usize % 2]).collect();
            self.text += &format!("racks = {racks:?}\n");
            self.vary(50, "rack_latency", &["10ms", "80ms"]);
            self.targets.push("rack:a".into());
        }
        self.quorum();
        self.text += "[cluster.config]\n";
        self.vary(15, "controller.quorum.fetch.timeout.ms", &[0, 500, 10000]);
        self.vary(30, "log.cleaner.backoff.ms", &[500, 3000]);
        self.vary(40, "replica.lag.time.max.ms", &[2000, 8000]);
        self.vary(20, "broker.session.timeout.ms", &[3000, 20000]);
        self.vary(20, "leader.imbalance.check.interval.seconds", &[7, 40]);
        self.vary(15, "replica.fetch.max.bytes", &[0, 400]);
        self.vary(15, "replica.fetch.backoff.ms", &[0, 5000]);
        self.vary(15, "controlled.shutdown.enable", &[false]);
        self.vary(20, "group.initial.rebalance.delay.ms", &[0, 500]);
        self.dare(20, "offsets.topic.replication.factor", &[1, 2]);
        self.dare(15, "unclean.leader.election.enable", &[true]);
        self.dare(30, "log.retention.check.interval.ms", &[3000]);
        self.dare(10, "log.flush.scheduler.interval.ms", &[1000]);
        self.dare(10, "producer.id.expiration.ms", &[1, 5000]);
        if !self.wild {
            self.set("min.insync.replicas", 2);
        } else if self.dice.chance(10) {
            self.set("offsets.retention.minutes", 1);
            self.set("offsets.retention.check.interval.ms", 5000);
        }
    }

    fn quorum(&mut self) {
        self.dare(10, "ephemeral", &[true]);
        if self.dice.chance(50) {
            return;
        }
        let is_combined = !["2.7", "3.0.0", "3.2"].contains(&self.kafka) && self.dice.chance(50);
        let count = self.dice.between(1, if is_combined { self.brokers } else { 5 });
        self.set("controllers", count);
        self.set("combined", is_combined);
        let voter = format!("controller:{}", self.dice.between(1, count));
        self.targets.extend([voter, "active_controller".into()]);
    }

    fn topic(&mut self, name: &str, partitions: u32) {
        let replicas = self.dice.between(if self.wild { 1 } else { 3 }, self.brokers);
        self.text += &format!("[[topics]]\nname = \"{name}\"\n");
        self.set("partitions", partitions);
        self.set("replication_factor", replicas);
        self.text += "[topics.config]\n";
        self.dare(60, "min.insync.replicas", &[1, 2, 2, 3]);
        self.dare(30, "unclean.leader.election.enable", &[true]);
        self.dare(20, "retention.ms", &[0, 5000, 20000]);
        self.dare(10, "retention.bytes", &[0, 3000]);
        self.dare(5, "max.message.bytes", &[100, 400]);
        self.dare(15, "message.timestamp.type", &["LogAppendTime"]);
        self.dare(5, "message.timestamp.before.max.ms", &[0, 10000]);
        let is_compacted = self.dice.chance(25);
        if is_compacted {
            self.vary(100, "cleanup.policy", &["compact", "compact", "compact,delete"]);
            self.dare(70, "delete.retention.ms", &[0, 4000]);
            self.vary(50, "min.cleanable.dirty.ratio", &["0", "0.01", "1"]);
            self.vary(20, "min.compaction.lag.ms", &[3000]);
            self.vary(20, "max.compaction.lag.ms", &[6000]);
        }
        self.vary(if is_compacted { 90 } else { 25 }, "segment.ms", &[1, 4000]);
        self.vary(15, "flush.messages", &[1, 7]);
        self.vary(10, "flush.ms", &[0, 3000]);
    }

    fn producer(&mut self, number: u32) {
        let (rate, is_java) = (self.dice.pick(&[1, 3, 10]), self.dice.chance(80));
        self.targets.push(format!("producer:p{number}"));
        self.text += &format!("[[producers]]\nname = \"p{number}\"\ntopic = \"in\"\n");
        self.set("client", if is_java { "java" } else { "librdkafka" });
        self.set("rate", rate);
        self.set("count", rate * 70);
        // A transaction that a compacted topic refuses is tried again for ever.
        self.vary(if self.text.contains("cleanup.policy") { 100 } else { 50 }, "keys", &[1, 3, 7]);
        self.dare(15, "timestamp_age", &["4s", "30d"]);
        self.dare(30, "start", &["1s", "20s"]);
        self.dare(20, "resend", &[true]);
        let (is_transactional, is_idempotent) = (self.dice.chance(25), self.dice.chance(40));
        self.vary(if is_transactional { 50 } else { 0 }, "transaction_records", &[1, 4, 200]);
        self.text += "[producers.config]\n";
        if is_transactional {
            let id = format!("t{}", if self.wild { self.dice.between(0, number) } else { number });
            self.targets.push(format!("transaction_coordinator:{id}"));
            self.set("transactional.id", id);
            self.dare(30, "transaction.timeout.ms", &[40000]);
        } else if is_idempotent || !self.wild {
            self.set("enable.idempotence", true);
            self.dare(15, "retries", &[1, 3]);
        } else {
            self.set("enable.idempotence", false);
            self.vary(90, "acks", &["0", "1", "all"]);
            self.vary(30, "retries", &[0, 2]);
        }
        self.vary(25, "max.in.flight.requests.per.connection", &[1, 2]);
        self.vary(25, "linger.ms", &[0, 300]);
        self.vary(20, "batch.size", &[1, 500]);
        self.vary(10, "retry.backoff.ms", &[u32::from(!is_java), 2000]);
        if self.dice.chance(50) {
            self.vary(100, "request.timeout.ms", &[1500, 5000]);
            // After a timeout librdkafka starts a new epoch, and a retry can then be stored twice.
            let chance = if is_java || self.wild { 50 } else { 0 };
            self.vary(chance, "delivery.timeout.ms", &[6000, 20000]);
        }
        if is_java {
            self.dare(10, "buffer.memory", &[100, 20000]);
            self.dare(15, "max.block.ms", &[0, 3000]);
            self.dare(10, "partitioner.ignore.keys", &[true]);
        } else {
            self.dare(10, "partitioner", &["random"]);
        }
    }

    fn group(&mut self, number: u32) {
        let client = if self.dice.chance(80) { "java" } else { "librdkafka" };
        let protocol = if self.kafka.starts_with('4') && self.dice.chance(40) {
            line("group.protocol", "consumer")
        } else {
            let assignors = match client {
                "java" => ["RoundRobinAssignor", "StickyAssignor", "CooperativeStickyAssignor"]
                    .map(|name| format!("org.apache.kafka.clients.consumer.{name}")),
                _ => ["range", "roundrobin", "cooperative-sticky"].map(String::from),
            };
            self.dice.maybe(60, "partition.assignment.strategy", &assignors)
                + &self.dice.maybe(50, "session.timeout.ms", &[6000, 15000])
        };
        let careful = ["sync", "async", "each", "external", "transaction", "transaction"];
        let commit = match (self.wild, self.dice.between(0, 9)) {
            (true, 0..=2) => "",
            (true, 3) => self.dice.pick(&["before", "none"]),
            (false, 0) if client == "java" => "",
            _ => self.dice.pick(&careful),
        };
        self.targets.push(format!("coordinator:g{number}"));
        for member in 0..self.dice.between(1, 3) {
            let name = format!("g{number}-{member}");
            self.consumer(&name, client, commit);
            self.text += &(line("group.id", format!("g{number}")) + &protocol);
        }
    }

    fn consumer(&mut self, name: &str, client: &str, commit: &str) {
        self.targets.push(format!("consumer:{name}"));
        self.text += &format!("[[consumers]]\nname = \"{name}\"\ntopic = \"in\"\n");
        self.set("client", client);
        self.vary(if commit.is_empty() { 0 } else { 100 }, "commit", &[commit]);
        self.vary(40, "start", &["2s", "25s"]);
        self.vary(50, "processing", &["0s", "10ms", "40ms"]);
        self.dare(15, "deduplicate", &[true]);
        self.dare(15, "commit_first_position", &[true]);
        if commit == "transaction" || (self.wild && self.dice.chance(10)) {
            self.set("output", "out");
        } else if self.wild && ["", "sync", "async"].contains(&commit) && self.dice.chance(30) {
            self.vary(100, "threads", &[1, 3]);
            return self.consumer_config(name, client);
        }
        self.dare(70, "on_error", &["close", "skip", "skip_batch", "retry"]);
        self.consumer_config(name, client);
    }

    fn consumer_config(&mut self, name: &str, client: &str) {
        self.text += "[consumers.config]\n";
        let resets: &[_] =
            if self.wild { &["earliest", "earliest", "latest", "none"] } else { &["earliest"] };
        let reset = self.dice.pick(resets);
        self.set(
            "auto.offset.reset",
            if (client, reset) == ("librdkafka", "none") { "error" } else { reset },
        );
        self.vary(if self.wild { 40 } else { 100 }, "isolation.level", &["read_committed"]);
        self.vary(20, "group.instance.id", &[name]);
        self.vary(20, "auto.commit.interval.ms", &[1000, 2000]);
        self.vary(15, "fetch.min.bytes", &[1000]);
        self.vary(15, "max.partition.fetch.bytes", &[1, 1000]);
        self.vary(20, "metadata.max.age.ms", &[5000]);
        if client == "java" {
            self.vary(30, "max.poll.records", &[1, 20]);
            self.dare(25, "max.poll.interval.ms", &[500, 8000]);
            self.vary(15, "default.api.timeout.ms", &[3000]);
        }
    }

    /// On whole seconds, so that it often ties with the schedule.
    fn send(&mut self) {
        let producers = self.targets.iter().filter(|target| target.starts_with("producer:"));
        let target = self.dice.pick(&producers.cloned().collect::<Vec<_>>());
        let at = self.dice.between(0, 90);
        self.text += &format!("[[events]]\nat = \"{at}s\"\ndo = \"send\"\n");
        self.set("target", target);
        self.vary(60, "count", &[2, 5, 30]);
        if self.dice.chance(60) {
            self.vary(100, "key", &["key-0", "key-5", "customer-7", ""]);
            self.vary(40, "tombstone", &[true]);
        }
    }

    /// What an operator does, or an incident brings.
    fn operation(&mut self) {
        let action = self.dice.pick(&["roll", "reassign", "reassign", "fill_disk", "set"]);
        // After `add_partitions`, a move would have to list more partitions.
        if action == "reassign" && self.text.contains("add_partitions") {
            return;
        }
        let at = self.dice.between(if self.wild { 0 } else { 15_000 }, 60_000);
        self.text += &format!("[[events]]\nat = \"{at}ms\"\ndo = \"{action}\"\n");
        match action {
            "roll" => {
                self.vary(50, "wait", &["started"]);
                self.vary(30, "gap", &["10ms", "3s"]);
                self.vary(50, "down", &["10ms", "4s"]);
                self.dare(30, "wipe", &[true]);
            }
            "reassign" => {
                let assignment: Vec<_> = (0..self.partitions).map(|_| self.replicas()).collect();
                self.text += &format!("target = \"topic:in\"\nassignment = {assignment:?}\n");
            }
            "fill_disk" => {
                let broker = format!("broker:{}", self.dice.between(1, self.brokers));
                self.vary(100, "target", &[&broker, "leader:in/0"]);
                self.vary(100, "for", &["10ms", "1s", "14s", "38s"]);
            }
            _ => {
                match self.targets.iter().find(|it| it.starts_with("consumer:")).cloned() {
                    Some(consumer) if self.dice.chance(50) => {
                        self.set("target", consumer);
                        self.vary(100, "processing", &["0s", "20ms"]);
                    }
                    _ => {
                        self.set("target", "producer:p0");
                        self.vary(100, "rate", &["0.5", "40"]);
                    }
                }
                self.vary(100, "for", &["10ms", "6s", "38s"]);
            }
        }
    }

    fn replicas(&mut self) -> Vec<u32> {
        let mut all: Vec<_> = (1..=self.brokers).collect();
        let count = self.dice.between(if self.wild { 1 } else { 3 }, self.brokers);
        (0..count)
            .map(|_| all.remove(self.dice.between(1, all.len() as u32) as usize - 1))
            .collect()
    }

    fn event(&mut self) {
        let gentle =
            ["crash", "crash", "stop", "pause", "cut", "cut", "drop_replies", "slow", "elect"];
        let rough = ["power_off", "wipe", "add_partitions", "poison", "set", "unclean", "start"];
        let is_rough = self.wild && self.dice.chance(40);
        let action = self.dice.pick(if is_rough { &rough[..] } else { &gentle[..] });
        let consumer = self.targets.iter().find(|target| target.starts_with("consumer:")).cloned();
        let target = match (action, consumer) {
            ("poison", None) => return,
            ("poison", Some(consumer)) => consumer,
            ("elect" | "unclean" | "add_partitions" | "set", _) => "topic:in".into(),
            _ => self.dice.pick(&self.targets),
        };
        self.text += "[[events]]\n";
        // A leader that has yet to see a producer accepts any sequence, so even a careful one can
        // reorder its very first batches.
        let at = self.dice.between(if self.wild { 0 } else { 15_000 }, 60_000);
        self.set("at", format!("{at}ms"));
        self.set("do", if action == "unclean" { "elect" } else { action });
        self.set("target", &target);
        match action {
            "unclean" => self.set("unclean", true),
            "add_partitions" => self.set("to", self.partitions + 1 + at / 20_000),
            "elect" | "start" => {}
            _ => self.vary(
                if action == "poison" { 100 } else { 75 },
                "for",
                &["10ms", "1s", "6s", "14s", "38s"],
            ),
        }
        if action == "slow" {
            self.vary(100, "by", &["50ms", "2s", "12s"]);
        }
        if ["cut", "drop_replies", "slow"].contains(&action) && self.dice.chance(60) {
            let mut peers: Vec<_> =
                (0..self.dice.between(1, 3)).map(|_| self.dice.pick(&self.targets)).collect();
            peers.retain(|peer| *peer != target);
            self.text += &format!("peers = {peers:?}\n");
        }
        if action == "set" {
            self.text += "[events.config]\n";
            self.vary(100, "min.insync.replicas", &[1, 2]);
            self.vary(50, "unclean.leader.election.enable", &[true, false]);
        }
    }
}
