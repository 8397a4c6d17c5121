//! What the search finds, unaided, in well-known configurations.

mod applications;
mod counterexamples;
mod drills;
mod fixes;
mod libraries;
mod outcomes;
mod queues;
mod reach;

use std::rc::Rc;

use highwater_audit::{Report, expect};
use highwater_replay::Run;
use highwater_scenario::Scenario;
use highwater_search::Guarantee::{self, *};
use highwater_search::{Check, Options, Outcome, Verdict, check};

/// Three brokers, and a topic with three replicas. Each part is the inside of a `config` table.
#[derive(Clone, Copy)]
struct Setup {
    kafka: &'static str,
    broker: &'static str,
    topic: &'static str,
    producer: &'static str,
    /// More lines of the topic's table, and of the producer's.
    topic_lines: &'static str,
    producer_lines: &'static str,
    /// Lines of a consumer's table. Its group starts at `earliest` unless they say otherwise.
    consumer: Option<&'static str>,
}

const CAREFUL: Setup = Setup {
    kafka: "4.3",
    broker: "",
    topic: r#""min.insync.replicas" = 2"#,
    producer: r#"acks = "all""#,
    topic_lines: "",
    producer_lines: "",
    consumer: None,
};

impl Setup {
    fn text(self) -> String {
        let Self { kafka, broker, topic, producer, topic_lines, producer_lines, .. } = self;
        let consumer = self.consumer.map_or(String::new(), |lines| {
            let reset = if lines.contains("offset.reset") {
                ""
            } else {
                "config.auto.offset.reset = 'earliest'"
            };
            format!(
                "[[consumers]]\nname = 'billing-1'\ntopic = 'orders'\nconfig.group.id = 'billing'\n\
                 {reset}\n{lines}"
            )
        });
        format!(
            "version = 1\nkafka = '{kafka}'\n[cluster]\nbrokers = 3\nconfig = {{ {broker} }}\n\
             [[topics]]\nname = 'orders'\nreplication_factor = 3\nconfig = {{ {topic} }}\n{topic_lines}\n\
             [[producers]]\nname = 'checkout'\ntopic = 'orders'\nconfig = {{ {producer} }}\n\
             {producer_lines}\n{consumer}"
        )
    }

    fn scenario(self) -> Scenario {
        Scenario::parse(&self.text()).unwrap()
    }

    fn verdict(self, guarantee: Guarantee, faults: u8, fixes: bool) -> Verdict {
        verdict(&self.scenario(), guarantee, faults, fixes)
    }
}

/// Also replays the counterexample from its text, and its fix.
fn verdict(scenario: &Scenario, guarantee: Guarantee, faults: u8, fixes: bool) -> Verdict {
    let options = Options { faults, fixes, guarantees: vec![guarantee], ..Options::default() };
    let verdict = run(scenario, options).verdicts.remove(0);
    if let Some(counterexample) = verdict.counterexample() {
        let scenario = Scenario::parse(&counterexample.scenario.to_toml()).unwrap();
        assert!(shows_harm(&scenario, &scenario), "{}", scenario.to_toml());
        assert!(verdict.fix.iter().all(|fix| !shows_harm(&fix.scenario, &scenario)), "{verdict:?}");
    }
    verdict
}

fn run(scenario: &Scenario, options: Options) -> Check {
    check(scenario, options, &mut |_| {})
}

fn report(scenario: &Scenario) -> Report {
    Run::complete(Rc::new(scenario.plan().unwrap())).unwrap().report()
}

fn shows_harm(scenario: &Scenario, counterexample: &Scenario) -> bool {
    assert!(!counterexample.expect.is_empty());
    expect::check(&scenario.plan().unwrap(), &report(scenario), &counterexample.expect).is_empty()
}

fn faults(verdict: &Verdict) -> Option<usize> {
    verdict.counterexample().map(|counterexample| counterexample.faults())
}

fn fix(verdict: &Verdict) -> Vec<String> {
    let settings = verdict.fix.iter().flat_map(|fix| &fix.settings);
    settings.map(|setting| format!("{}={}", setting.key, setting.value)).collect()
}
