//! Scenarios drawn by a seed, for real Kafka to play: nobody picks their faults or settings.
//!
//! Kafka's timers are shortened so that a run takes 36 s. Each fault strikes a node of its own.

use std::fmt::Display;

use highwater_model_tests::dice::{Dice, line};

/// Records are sent for this long, and faults are over by then.
const SENDING_SECONDS: u32 = 24;

struct Draft {
    dice: Dice,
    text: String,
    kafka: &'static str,
    brokers: u32,
    partitions: u32,
    /// The nodes that no fault has struck yet.
    clients: Vec<String>,
    servers: Vec<String>,
}

/// The text of a scenario file.
pub fn draw(seed: u64) -> String {
    let mut dice = Dice::new(seed);
    let (kafka, brokers) = (dice.pick(&["3.9", "4.3", "4.3", "4.3"]), 3);
    let text = format!("version = 1\nkafka = \"{kafka}\"\nduration = \"36s\"\n");
    let servers = (1..=brokers).map(|id| format!("broker:{id}")).chain(["controller".into()]);
    let servers = servers.collect();
    let mut draft =
        Draft { dice, text, kafka, brokers, partitions: 1, clients: Vec::new(), servers };
    draft.cluster();
    draft.topic();
    draft.producer();
    draft.group();
    (0..draft.dice.pick(&[1, 2, 2, 3, 3])).for_each(|_| draft.fault());
    draft.text
}

impl Draft {
    fn header(&mut self, header: &str) {
        self.text += &format!("\n{header}\n");
    }

    fn set(&mut self, key: &str, value: impl Display) {
        self.text += &line(key, value);
    }

    fn choose<T: Display + Clone>(&mut self, key: &str, values: &[T]) -> T {
        let value = self.dice.pick(values);
        self.set(key, &value);
        value
    }

    fn cluster(&mut self) {
        self.header("[cluster]");
        self.set("brokers", self.brokers);
        self.choose("latency", &["2ms", "2ms", "10ms", "30ms"]);
        self.header("[cluster.config]");
        self.choose("broker.session.timeout.ms", &[3000, 4000]);
        self.set("broker.heartbeat.interval.ms", 500);
        self.choose("replica.lag.time.max.ms", &[3000, 5000, 30_000]);
        if self.kafka == "4.3" {
            self.set("group.consumer.min.session.timeout.ms", 6000);
            self.set("group.consumer.session.timeout.ms", 6000);
            self.set("group.consumer.min.heartbeat.interval.ms", 1000);
            self.set("group.consumer.heartbeat.interval.ms", 1000);
        }
    }

    fn topic(&mut self) {
        self.header("[[topics]]");
        self.set("name", "orders");
        self.partitions = self.choose("partitions", &[1, 1, 2, 3, 4]);
        self.choose("replication_factor", &[2, 3, 3, 3]);
        self.header("[topics.config]");
        self.choose("min.insync.replicas", &[1, 2, 2]);
        self.text += &self.dice.maybe(20, "unclean.leader.election.enable", &[true]);
        self.text += &self.dice.maybe(15, "flush.messages", &[1]);
    }

    fn producer(&mut self) {
        self.header("[[producers]]");
        self.set("name", "checkout");
        self.set("topic", "orders");
        let rate = self.choose("rate", &[3, 5, 5, 8]);
        self.set("count", rate * SENDING_SECONDS);
        self.set("keys", 8);
        self.header("[producers.config]");
        if self.choose("acks", &["0", "1", "1", "1", "all", "all", "all"]) == "all" {
            match self.dice.between(1, 5) {
                1 | 2 => self.set("enable.idempotence", false),
                3 => self.set("transactional.id", "checkout"),
                _ => {}
            }
        }
        let timeout = self.choose("request.timeout.ms", &[2000, 3000, 3000, 10_000]);
        self.choose("delivery.timeout.ms", &[timeout + 2000, 120_000]);
        self.text += &self.dice.maybe(20, "max.in.flight.requests.per.connection", &[1]);
        self.text += &self.dice.maybe(20, "linger.ms", &[100, 400]);
        self.clients.push("producer:checkout".into());
    }

    fn group(&mut self) {
        let processing = self.dice.pick(&["5ms", "50ms", "100ms"]);
        let commit = self.dice.pick(&["auto", "auto", "sync", "async", "each", "before"]);
        let on_error = self.dice.pick(&["crash", "close", "skip", "skip_batch"]);
        let reset = self.dice.pick(&["earliest", "earliest", "earliest", "latest"]);
        let mut config = line("group.id", "billing") + &line("auto.offset.reset", reset);
        config += &self.dice.maybe(30, "isolation.level", &["read_committed"]);
        config += &self.dice.maybe(20, "max.poll.records", &[5]);
        if commit == "auto" {
            config += &self.dice.maybe(50, "auto.commit.interval.ms", &[1000]);
        }
        if self.kafka == "4.3" && self.dice.chance(25) {
            config += &line("group.protocol", "consumer");
        } else {
            config += &(line("session.timeout.ms", 6000) + &line("heartbeat.interval.ms", 1000));
            let cooperative = "org.apache.kafka.clients.consumer.CooperativeStickyAssignor";
            config += &self.dice.maybe(30, "partition.assignment.strategy", &[cooperative]);
        }
        for member in 1..=self.dice.pick(&[1, 1, 2, 2, 3]) {
            self.header("[[consumers]]");
            self.set("name", format!("billing-{member}"));
            self.set("topic", "orders");
            self.set("processing", processing);
            self.set("on_error", on_error);
            if commit != "auto" {
                self.set("commit", commit);
            }
            self.header("[consumers.config]");
            self.text += &config;
            self.clients.push(format!("consumer:billing-{member}"));
        }
    }

    fn fault(&mut self) {
        // Most faults on a follower do nothing, and a run without harm is too easy to agree with.
        let leader = format!("broker:{}", self.dice.between(1, self.partitions.min(self.brokers)));
        let on_client = self.dice.chance(35) && !self.clients.is_empty();
        let spared = if on_client { &mut self.clients } else { &mut self.servers };
        let place = spared.iter().position(|it| *it == leader).filter(|_| self.dice.chance(70));
        let any = self.dice.between(0, spared.len() as u32 - 1) as usize;
        let target = spared.remove(place.unwrap_or(any));
        let mut actions = vec!["crash", "power_off", "stop", "pause", "cut", "cut", "slow"];
        match target.split(':').next() {
            Some("broker") => actions.extend(["wipe", "drop_replies"]),
            Some("controller") => actions.push("drop_replies"),
            Some("consumer") => actions.push("poison"),
            _ => {}
        }
        self.header("[[events]]");
        let (at, lasts) = (self.dice.between(7500, 14_000), self.dice.between(2000, 10_000));
        self.set("at", format!("{at}ms"));
        self.set("target", &target);
        let action = self.choose("do", &actions);
        if action == "slow" {
            self.choose("by", &["100ms", "400ms", "1500ms"]);
        }
        // Clients still reach a broker that is cut off from the other servers alone.
        if action == "cut" && target.starts_with("broker") && self.dice.chance(60) {
            let brokers = (1..=self.brokers).map(|id| format!("broker:{id}"));
            let peers = brokers.filter(|it| *it != target).chain(["controller".into()]);
            self.text += &format!("peers = {:?}\n", Vec::from_iter(peers));
        }
        if action != "poison" {
            self.set("for", format!("{lasts}ms"));
        }
    }
}
