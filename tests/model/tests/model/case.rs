//! Builds a scenario file from fragments, in which `;` separates lines.

use std::rc::Rc;

use highwater_audit::{Report, expect};
use highwater_replay::Run;
use highwater_scenario::Scenario;

/// Runs a scenario and fails on an expectation or an invariant that does not hold.
#[track_caller]
pub fn verify(text: &str, seed: u64) -> Report {
    let scenario = Scenario::parse(text).unwrap_or_else(|error| panic!("{error}\n{text}"));
    let scenario = Scenario { seed, ..scenario };
    let plan = Rc::new(scenario.plan().unwrap());
    expect::validate(&plan, &scenario.expect).unwrap();
    let report = Run::complete(plan.clone()).unwrap().report();
    let mismatches = expect::check(&plan, &report, &scenario.expect);
    let mismatches: Vec<_> = mismatches.iter().map(ToString::to_string).collect();
    assert!(mismatches.is_empty(), "seed {seed}: {mismatches:#?}\n{text}");
    assert_eq!(report.violations, [], "seed {seed}\n{text}");
    report
}

/// Three brokers on 4.3 for two minutes, and a topic `orders` with one partition on all three.
#[derive(Clone)]
pub struct Case(String);

impl Case {
    pub fn new() -> Self {
        Self::without_topic().topic_named("orders")
    }

    pub fn without_topic() -> Self {
        Self("kafka = '4.3';duration = '120s';[cluster];brokers = 3;#cluster;[cluster.config];#brokers;".into())
    }

    /// The same case with one piece of text changed.
    #[track_caller]
    pub fn with(&self, old: &str, new: &str) -> Self {
        assert!(self.0.contains(old), "no `{old}` in {}", self.0);
        Self(self.0.replace(old, new))
    }

    fn fill(&self, slot: &str, lines: &str) -> Self {
        self.with(slot, &format!("{lines};{slot}"))
    }

    fn add(&self, lines: String) -> Self {
        Self(format!("{}{lines};", self.0))
    }

    pub fn kafka(&self, release: &str) -> Self {
        self.with("'4.3'", &format!("'{release}'"))
    }

    pub fn lasting(&self, duration: &str) -> Self {
        self.with("'120s'", &format!("'{duration}'"))
    }

    pub fn partitions(&self, count: u32) -> Self {
        self.with("partitions = 1;", &format!("partitions = {count};"))
    }

    pub fn cluster(&self, fields: &str) -> Self {
        self.fill("#cluster", fields)
    }

    /// Nodes take no time, and every periodic check counts from time zero.
    pub fn instant(&self) -> Self {
        self.cluster("timing = 'instant'")
    }

    pub fn brokers(&self, config: &str) -> Self {
        self.fill("#brokers", config)
    }

    pub fn topic(&self, config: &str) -> Self {
        self.fill("#topic orders", config)
    }

    pub fn topic_named(&self, name: &str) -> Self {
        self.add(format!("[[topics]];name = '{name}';partitions = 1;replication_factor = 3;[topics.config];#topic {name}"))
    }

    /// Sends ten records a second to `orders`, unless `fields` gives a rate.
    pub fn producer(&self, fields: &str, config: &str) -> Self {
        let name = if self.0.contains("[[producers]]") { "q" } else { "p" };
        self.add(format!(
            "[[producers]];name = '{name}';topic = 'orders';{fields};[producers.config];{config}"
        ))
    }

    /// A member of group `g` that reads `orders` from the earliest offset. They are c1, c2 and so on.
    pub fn consumer(&self, fields: &str, config: &str) -> Self {
        let number = self.0.matches("[[consumers]]").count() + 1;
        self.add(format!(
            "[[consumers]];name = 'c{number}';topics = ['orders'];{fields};[consumers.config];\
             group.id = 'g';auto.offset.reset = 'earliest';{config}"
        ))
    }

    /// `what` is the action, then any target, then after `;` any further lines.
    pub fn at(&self, time: &str, what: &str) -> Self {
        let (head, rest) = what.split_once(';').unwrap_or((what, ""));
        let head = head.replacen(' ', "';target = '", 1);
        self.add(format!("[[events]];at = '{time}';do = '{head}';{rest}"))
    }

    pub fn scenario(&self) -> Scenario {
        Scenario::parse(&self.0.replace(';', "\n")).unwrap()
    }

    /// Runs it on one seed, up to `time`.
    pub fn run_to(&self, time: &str) -> Run {
        let mut run = Run::new(Rc::new(self.scenario().plan().unwrap()));
        assert!(run.advance(time.parse().unwrap(), &mut { u64::MAX }));
        run
    }

    #[track_caller]
    pub fn expect(&self, lines: &str) -> Report {
        let text = self.add(format!("[expect];{lines}")).0.replace(';', "\n");
        for seed in 2..=4 {
            verify(&text, seed);
        }
        verify(&text, 1)
    }
}
