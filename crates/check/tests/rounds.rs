//! A check on several workers, which exchange their trials as text, as they do in the page.

mod support;

use highwater_check::{Gate, Progress, Report, System, Teammate, check};
use highwater_search::Guarantee::{NoDuplicates, NoLoss};
use highwater_search::Options;

const BROKERS: (&str, &str) =
    ("server.properties", "default.replication.factor=3\nmin.insync.replicas=2");

/// One fault loses a record, and the fix then faces the whole search.
fn one_flow() -> (System, Options) {
    let files = [BROKERS, ("producer.properties", "acks=1")];
    let options = Options { guarantees: vec![NoLoss, NoDuplicates], ..Options::default() };
    (support::files(&files, &[("brokers", "3")]), options)
}

/// Keeps each report that the user would be shown.
fn keep(shown: &mut Vec<String>, progress: Progress) {
    if let Progress::Partial(report) = progress {
        shown.push(format!("{report:?}"));
    }
}

/// Asserts that three workers show what one does, and that each runs a fair part of the trials.
/// Gives the report and the number of rounds.
fn same_on_three_workers(system: &System, options: &Options) -> (Report, u32) {
    let gate = Gate::default();
    let mut team: Vec<_> = (0..3).map(|index| Teammate::new(index, 3)).collect();
    let (mut shown, mut shares, mut rounds) = (vec![Vec::new(); 3], [0; 3], 0);
    let report = 'rounds: loop {
        rounds += 1;
        let mut messages = Vec::new();
        for (index, worker) in team.iter_mut().enumerate() {
            let end = worker.round(system, options, &gate, &mut |it| keep(&mut shown[index], it));
            shares[index] += end.trials.len();
            if let (0, Some(report)) = (index, end.report) {
                break 'rounds report;
            }
            messages.push(serde_json::to_string(&end.trials).unwrap());
        }
        for worker in &mut team {
            messages.iter().for_each(|it| worker.learn(serde_json::from_str(it).unwrap()));
        }
    };
    let mut shown_alone = Vec::new();
    let alone = check(system, options, &gate, &mut |it| keep(&mut shown_alone, it));
    assert_eq!(format!("{report:?}"), format!("{alone:?}"));
    assert_eq!(shown[0], shown_alone);
    let total: usize = shares.iter().sum();
    assert!(total > 500 && shares.iter().all(|&it| it > total / 4), "{shares:?}");
    (report, rounds)
}

#[test]
fn several_workers_divide_one_flow_and_report_what_one_does() {
    let (system, options) = one_flow();
    let (report, rounds) = same_on_three_workers(&system, &options);
    assert!(report.flows[0].verdict(NoLoss).unwrap().fix.is_some());
    assert!((2..=4).contains(&rounds), "{rounds} rounds");
}

/// Each worker guesses differently, so each shrinks and varies schedules that the others have not
/// seen, and may already know a trial that they leave to it.
#[test]
fn no_round_waits_for_a_trial_that_its_owner_already_knows() {
    let system = support::read(["../../tests/config-samples/compose-confluent.yml".into()], &[]);
    let (_, rounds) = same_on_three_workers(&system, &Options::default());
    assert!(rounds <= 5, "{rounds} rounds");
}

#[test]
fn flows_that_a_round_puts_off_are_judged_in_a_later_one() {
    let service = |number: u32| {
        let text = format!(
            "spring.application.name=app{number}\nspring.kafka.template.default-topic=topic{number}\n\
             spring.kafka.producer.acks={}\nspring.kafka.producer.properties.linger.ms={number}",
            if number == 9 { "1" } else { "all" }
        );
        (format!("app{number}/application.properties"), text)
    };
    let services: Vec<_> = (0..10).map(service).collect();
    let files: Vec<_> = services.iter().map(|it| (&*it.0, &*it.1)).chain([BROKERS]).collect();
    let options = Options { faults: 1, guarantees: vec![NoLoss], ..Options::default() };
    let (report, rounds) =
        same_on_three_workers(&support::files(&files, &[("brokers", "3")]), &options);
    assert_eq!(report.flows.iter().filter(|it| it.verdict(NoLoss).unwrap().holds()).count(), 9);
    assert!((3..=5).contains(&rounds), "{rounds} rounds");
}

#[test]
fn a_worker_that_hears_from_no_other_reports_only_once_it_has_run_everything() {
    let ((system, options), mut worker) = (one_flow(), Teammate::new(0, 2));
    let round = |worker: &mut Teammate| {
        worker.round(&system, &options, &Gate::default(), &mut |_| {}).report
    };
    assert!(round(&mut worker).is_none());
    assert!(round(&mut worker).is_none());
    worker.go_on_alone();
    let (report, alone) = (round(&mut worker).unwrap(), support::run(&system, &options));
    assert_eq!(format!("{report:?}"), format!("{alone:?}"));
}
