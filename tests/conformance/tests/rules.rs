//! The comparison can fail: a real run, altered in one way, is held against itself.

use highwater_conformance::case::Case;
use highwater_conformance::compare::Ranges;
use highwater_conformance::outcome::Outcome;
use highwater_conformance::pair::{Measure, Pair};
use highwater_history::Fact;
use highwater_scenario::{BrokerId, Instant, Scenario, Span};

type History = Vec<(Instant, Fact)>;

fn case(name: &str) -> Case {
    Case::named(&[name]).unwrap().remove(0)
}

/// A case's first real run, as it was and altered.
fn altered(case: &Case, alter: impl FnOnce(&mut History)) -> [Outcome; 2] {
    let real = case.real_outcomes().unwrap().remove(0);
    let mut history = real.history.clone();
    alter(&mut history);
    [real, Outcome::judge(&case.plan, history)]
}

fn differences(name: &str, alter: impl FnOnce(&mut History)) -> Vec<Measure> {
    let case = case(name);
    let [real, altered] = altered(&case, alter);
    Pair::new(&case.plan, &real, &altered).differences
}

/// Takes back the acknowledgements of so many of the records that a cut-off leader loses.
fn spare(count: u32) -> impl FnOnce(&mut History) {
    let spared = 40..40 + count;
    move |history| {
        history.retain(
            |(_, fact)| !matches!(fact, Fact::Acked { record, .. } if spared.contains(&record.index)),
        );
    }
}

/// The partitions that are there from the start stay so.
fn delay(history: &mut History) {
    let later = history.iter_mut().filter(|(at, _)| *at > Instant::ZERO);
    later.for_each(|(at, _)| *at = *at + Span::seconds(3));
}

#[test]
fn a_real_run_agrees_with_itself() {
    assert_eq!(differences("cut-off-leader-acks-1", |_| {}), []);
}

#[test]
fn a_count_may_be_two_records_out_of_range_either_way_but_not_three() {
    for (count, holds) in [(2, true), (3, false)] {
        let runs = altered(&case("cut-off-leader-acks-1"), spare(count));
        assert_eq!(Ranges::of(&runs[..1]).hold(&runs[1]), holds, "{count} fewer");
        assert_eq!(Ranges::of(&runs[1..]).hold(&runs[0]), holds, "{count} more");
    }
}

#[test]
fn harm_that_only_one_side_shows_is_out_of_range() {
    let runs = ["healthy", "lost-reply-duplicates"].map(|name| {
        let [real, _] = altered(&case(name), |_| {});
        real
    });
    assert!(!Ranges::of(&runs[..1]).hold(&runs[1]));
    assert!(!Ranges::of(&runs[1..]).hold(&runs[0]));
    assert!(runs.iter().all(|run| Ranges::of(&runs).hold(run)));
}

#[test]
fn a_kind_of_harm_that_is_missing_differs() {
    let unanswered = |history: &mut History| {
        history.retain(|(_, fact)| !matches!(fact, Fact::Acked { .. }));
    };
    assert_eq!(
        differences("cut-off-leader-acks-1", unanswered),
        [Measure::Harms, Measure::Records]
    );
}

#[test]
fn too_few_records_lost_differs() {
    assert_eq!(differences("cut-off-leader-acks-1", spare(15)), [Measure::Records]);
}

#[test]
fn another_leader_or_final_isr_differs() {
    let last_change = |history: &mut History, leader, isr: &[u16]| {
        let state = history.iter_mut().rev().find_map(|(_, fact)| match fact {
            Fact::PartitionChanged { state, .. } => Some(state),
            _ => None,
        });
        let state = state.unwrap();
        state.leader = Some(BrokerId(leader));
        state.isr = isr.iter().copied().map(BrokerId).collect();
    };
    let name = "cut-off-leader-acks-all";
    assert!(differences(name, |it| last_change(it, 3, &[1, 2, 3])).contains(&Measure::Leaders));
    assert_eq!(differences(name, |it| last_change(it, 2, &[2, 3])), [Measure::FinalIsr]);
}

#[test]
fn a_late_failover_or_rebalance_differs() {
    assert_eq!(differences("cut-off-leader-acks-all", delay), [Measure::FailoverTimes]);
    assert_eq!(differences("commit-after", delay), [Measure::RebalanceTimes]);
}

#[test]
fn a_move_that_ends_otherwise_differs() {
    let unmoved = |history: &mut History| {
        history.retain(|(_, fact)| !matches!(fact, Fact::ReplicasChanged { .. }));
    };
    assert!(differences("reassign-stuck", unmoved).contains(&Measure::Operations));
}

#[test]
fn a_key_that_only_one_side_has_wrong_differs() {
    let unread = |history: &mut History| {
        history
            .retain(|(_, fact)| !matches!(fact, Fact::Processed { .. } | Fact::Delivered { .. }));
    };
    assert!(differences("compaction-missed-tombstone", unread).contains(&Measure::StaleKeys));
}

#[test]
fn a_recording_does_not_outlive_a_change_to_its_scenario() {
    let mut case = case("healthy");
    case.scenario.producers[0].config.0.push(("acks".into(), "1".into()));
    let error = case.recording().err().unwrap().to_string();
    assert!(error.contains("healthy has changed since it was recorded"), "{error}");
}

#[test]
fn what_the_harness_cannot_play_is_refused() {
    let healthy = std::fs::read_to_string(case("healthy").file).unwrap();
    let events = |events: &str| format!("events = [{events}]\n[cluster]");
    let roll = "{ at = '1s', do = 'roll' }";
    let wiping_roll = "{ at = '1s', do = 'roll', wipe = true }";
    let combined = format!("{}\ncontrollers = 3\ncombined = true", events(wiping_roll));
    let set = "{ at = '1s', do = 'set', target = 'producer:checkout', config = { acks = 1 } }";
    let edits = [
        ("kafka = \"4.3\"", "kafka = \"2.7\"", "ZooKeeper"),
        ("rate = 5", "rate = 5\nclient = \"librdkafka\"\nresend = true", "`resend`"),
        ("commit = \"sync\"", "commit = \"sync\"\nclient = \"sarama\"", "other than \"each\""),
        ("commit = \"sync\"", "framework = \"quarkus\"", "`framework`"),
        ("commit = \"sync\"", "commit = \"external\"", "external"),
        ("topic = \"orders\"", "topic = \"other\"", "undeclared topics"),
        ("[cluster]", &events(&[roll; 2].join(",")), "more than one `roll`"),
        ("[cluster]", &combined, "a wipe that may strike a controller"),
        ("[cluster]", &events(set), "`set` with `config`"),
    ];
    for (before, after, feature) in edits {
        let scenario = Scenario::parse(&healthy.replace(before, after)).unwrap();
        let plan = scenario.plan().unwrap().into();
        let error = Case { scenario, plan, ..case("healthy") }.script().unwrap_err().to_string();
        assert!(error.contains("cannot play") && error.contains(feature), "{error}");
    }
}

#[test]
fn another_library_gets_only_the_written_settings_in_its_own_words() {
    let healthy = std::fs::read_to_string(case("healthy").file).unwrap();
    let script = |producer: &str| {
        let text = healthy.replace("rate = 5", &format!("rate = 5\n{producer}"));
        let scenario = Scenario::parse(&text).unwrap();
        let plan = scenario.plan().unwrap().into();
        Case { scenario, plan, ..case("healthy") }.script()
    };
    let config = |producer| script(producer).unwrap()["producers"][0]["config"].to_string();
    assert_eq!(config("client = 'sarama'"), "{}");
    assert_eq!(
        config("client = 'kafka-go'\nconfig = { acks = 'all', MaxAttempts = 3 }"),
        r#"{"MaxAttempts":"3","RequiredAcks":"RequireAll"}"#
    );
    for (producer, cause) in [
        ("client = 'sarama'\nclient_version = '1.45.0'", "plays only sarama 1."),
        ("client = 'kafka-python'\nclient_version = '2.0'", "three numbers"),
        ("client = 'kafkajs'\nconfig = { acks = 0 }", "`acks = 0`"),
        ("client = 'kafkajs'\nconfig = { clientId = 'a' }", "`clientId`"),
    ] {
        let error = script(producer).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
