//! The workloads that the benchmarks run.

mod race;

use std::rc::Rc;

use highwater_replay::Run;
use highwater_scenario::{OnError, Rate, Scenario};
pub use race::{race, timed};

pub fn standard() -> Scenario {
    parse(include_str!("../workloads/standard.toml"))
}

pub fn eight_day_outage() -> Scenario {
    parse(include_str!("../workloads/eight-day-outage.toml"))
}

/// Workloads, each with the same made ten times as large in the way that is named.
pub fn tenfold() -> Vec<(&'static str, [Scenario; 2])> {
    let pair = |small: Scenario, grow: fn(&mut Scenario)| {
        let mut large = small.clone();
        grow(&mut large);
        [small, large]
    };
    let longer = |it: &mut Scenario| it.duration = it.duration * 10;
    let wider =
        |it: &mut Scenario| it.topics[0].partitions = it.topics[0].partitions.map(|n| n * 10);
    let faster = |it: &mut Scenario| it.producers[0].rate = Rate::per_second(1_000);
    let idle = |mut it: Scenario| {
        (it.producers[0].count, it.duration) = (Some(10), it.duration * 10);
        it
    };
    vec![
        ("records", pair(standard(), longer)),
        ("partitions", pair(standard(), wider)),
        ("topics", [10, 100].map(topics)),
        ("outage with resends", pair(parse(include_str!("../workloads/resend.toml")), longer)),
        ("unanswered requests", pair(parse(include_str!("../workloads/unanswered.toml")), faster)),
        ("time spent on a bad record", pair(bad_record(OnError::Retry, 1), longer)),
        ("busy groups", [25, 250].map(groups)),
        ("idle groups", [25, 250].map(groups).map(idle)),
    ]
}

/// A handler meets a bad record early in a run of `times` six minutes.
pub fn bad_record(on_error: OnError, times: u64) -> Scenario {
    let mut scenario = parse(include_str!("../workloads/retry.toml"));
    (scenario.consumers[0].on_error, scenario.duration) =
        (Some(on_error), scenario.duration * times);
    scenario
}

fn groups(count: usize) -> Scenario {
    let mut scenario = parse(include_str!("../workloads/groups.toml"));
    scenario.consumers = vec![scenario.consumers[0].clone(); count];
    for (index, consumer) in scenario.consumers.iter_mut().enumerate() {
        consumer.name = format!("c{index}");
        consumer.config.set("group.id", &format!("g{index}"));
    }
    scenario
}

/// As with the partitions, the same records are spread more widely. Each topic has a producer and a
/// group of its own.
fn topics(count: usize) -> Scenario {
    let mut scenario = groups(count);
    scenario.topics = vec![scenario.topics[0].clone(); count];
    scenario.producers = vec![scenario.producers[0].clone(); count];
    for index in 0..count {
        let (topic, producer) = (format!("t{index}"), &mut scenario.producers[index]);
        (producer.name, producer.topic) = (format!("p{index}"), topic.clone());
        producer.rate = Rate::per_second(100 / count as u64);
        scenario.consumers[index].topics = vec![topic.clone()];
        scenario.topics[index].name = topic;
    }
    scenario
}

/// Plans, runs and judges, as `highwater run` does. Returns the number of events.
pub fn run(scenario: &Scenario) -> u64 {
    complete(scenario).report().events
}

pub fn complete(scenario: &Scenario) -> Run {
    let plan = Rc::new(scenario.plan().expect("a workload is valid"));
    Run::complete(plan).expect("a workload is within the limits")
}

fn parse(text: &str) -> Scenario {
    Scenario::parse(text).expect("a workload is valid")
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_workloads_are_as_large_as_they_claim() {
        let records = |scenario: &super::Scenario| -> u32 {
            scenario.plan().unwrap().producers.iter().map(|producer| producer.count).sum()
        };
        assert_eq!(records(&super::standard()), 30_000);
        for (what, pair) in super::tenfold() {
            let [small, large] = pair.map(|scenario| {
                let plan = scenario.plan().unwrap();
                let partitions = usize::from(plan.topics[0].partitions);
                // Each topic has its own group, so the groups count the topics too.
                records(&scenario) as usize * partitions * plan.groups.len().max(1)
            });
            assert_eq!(large, small * 10, "{what}");
        }
        assert_eq!(records(&super::eight_day_outage()), 9 * 24 * 60);
    }
}
