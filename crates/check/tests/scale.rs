//! Many flows share searches, imports and threads, and each is still judged as if it were alone.

mod support;

use highwater_check::{Report, System, label};
use highwater_search::Guarantee::{self, *};
use highwater_search::Options;
use support::{files, run};

const BROKERS: &str = "node.id=1\nprocess.roles=broker\ndefault.replication.factor=3\n\
                       min.insync.replicas=2\n";

fn system(own: &[(String, String)]) -> System {
    let own = own.iter().map(|(name, text)| (name.as_str(), text.as_str()));
    let all: Vec<_> = own.chain([("server.properties", BROKERS)]).collect();
    files(&all, &[("brokers", "3")])
}

/// A Spring application that writes to a topic. `rest` has more lines of its file.
fn writer(name: &str, topic: &str, rest: &str) -> (String, String) {
    let text = format!(
        "spring.application.name={name}\nspring.kafka.template.default-topic={topic}\n{rest}\n"
    );
    (format!("{name}/application.properties"), text)
}

fn check(system: &System, guarantee: Guarantee, threads: usize) -> Report {
    let guarantees = vec![guarantee];
    run(system, &Options { faults: 1, threads, guarantees, fixes: false, ..Options::default() })
}

fn outcomes(report: &Report, guarantee: Guarantee) -> Vec<String> {
    report.flows.iter().map(|it| label(&it.verdict(guarantee).unwrap().outcome)).collect()
}

#[test]
fn each_of_many_applications_has_its_question_tried_each_way() {
    let service = |number: usize| {
        let acks = ["1", "all"][number % 2];
        let rest = format!(
            "spring.kafka.producer.acks={acks}\nspring.kafka.producer.properties.linger.ms=${{L{number}}}"
        );
        writer(&format!("app{number:02}"), &format!("topic{number}"), &rest)
    };
    let system = system(&(0..50).map(service).collect::<Vec<_>>());
    let report = check(&system, NoLoss, 2);
    assert_eq!(outcomes(&report, NoLoss), ["broken", "none found"].repeat(25));
    let sentence = &report.flows[49].verdict(NoLoss).unwrap().sentence;
    assert!(sentence.contains("each value tried"), "{sentence}");
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let service = |acks| writer(acks, acks, &format!("spring.kafka.producer.acks={acks}"));
    let system = system(&["0", "1", "all"].map(service));
    let [one, three] = [1, 3].map(|threads| check(&system, NoLoss, threads));
    assert_eq!(one.runs, three.runs);
    assert!(one.flows.iter().map(|it| &it.verdicts).eq(three.flows.iter().map(|it| &it.verdicts)));
}

#[test]
fn topics_share_a_search_only_if_no_run_outlasts_their_retention() {
    let report = |retentions: &[u64]| {
        let topic = |it: &u64| {
            format!(
                "Topic: t{it}\tPartitionCount: 1\tReplicationFactor: 3\tConfigs: retention.ms={it}\n"
            )
        };
        let reader = "group.id=billing\nauto.offset.reset=earliest\nenable.auto.commit=true\n";
        let topics = ("topics.txt".into(), retentions.iter().map(topic).collect());
        check(&system(&[topics, ("consumer.properties".into(), reader.into())]), NoSkips, 1)
    };
    let (day, week, minute) = (86_400_000, 604_800_000, 60_000);
    assert_eq!(report(&[day, week]).runs, report(&[day]).runs);
    let mut both = outcomes(&report(&[day, minute]), NoSkips);
    both.sort_unstable();
    assert_eq!(both, ["broken", "none found"]);
}
