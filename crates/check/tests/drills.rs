//! What a whole check makes of its drills.

mod support;

use highwater_check::Report;
use highwater_search::Guarantee::{self, *};
use highwater_search::{Options, Outcome};

fn options(guarantees: &[Guarantee]) -> Options {
    Options { faults: 1, guarantees: guarantees.to_vec(), ..Options::default() }
}

fn zoned(topics: &[(&str, &str)]) -> Report {
    let cluster = "[cluster]\nbrokers = 6\nracks = ['a', 'b', 'c', 'a', 'b', 'c']\n\
        config = { 'min.insync.replicas' = 2 }\n";
    let topic =
        |(name, places): &(_, _)| format!("[[topics]]\nname = '{name}'\nassignment = {places}\n");
    let text = format!("version = 1\n{cluster}{}", String::from_iter(topics.iter().map(topic)));
    support::run(&support::scenario(&text), &options(&[NoLoss, SurvivesZoneOutage]))
}

#[test]
fn topics_that_share_a_search_keep_their_own_placement_and_numbers() {
    let topics = [
        ("even", "[[1, 2, 3], [2, 3, 4]]"),
        ("first", "[[1, 4, 2], [2, 3, 4]]"),
        ("second", "[[5, 6, 1], [4, 1, 5]]"),
    ];
    let report = zoned(&topics);
    let zone = |flow: usize| report.flows[flow].verdict(SurvivesZoneOutage).unwrap();
    assert_eq!(zone(0).outcome, Outcome::NoneFound);
    for (flow, partition) in [(1, "first/0"), (2, "second/1")] {
        assert!(zone(flow).counterexample().is_some());
        assert_eq!(zone(flow).drill.as_ref().unwrap().partition.as_deref(), Some(partition));
    }
    assert!(report.longest(SurvivesZoneOutage).unwrap().lasts_with_fault);
    assert_eq!(report.runs, zoned(&topics[..2]).runs);
}

#[test]
fn a_drill_that_loses_records_leads_the_headline_and_its_fix_is_checked() {
    let system = support::read(["tests/cases/ephemeral.yaml".into()], &[]);
    let options = Options { destructive: 0, ..options(&[NoLoss, SurvivesRollingRestart]) };
    let report = support::run(&system, &options);
    assert_eq!(report.flows[0].verdict(NoLoss).unwrap().outcome, Outcome::NoneFound);
    let (lead, _) = report.headline();
    assert!(lead.ends_with("can lose acknowledged records in a rolling restart."), "{lead}");
    assert!(report.findings[0].diffs[0].text.contains("+      default.replication.factor: 3"));
    assert_eq!(report.findings[0].after, Some(Outcome::NoneFound));
}

#[test]
fn a_cluster_with_no_zones_has_nothing_to_mend() {
    let system = support::files(&[("a.properties", "acks=all\nmin.insync.replicas=2")], &[]);
    let report = support::run(&system, &options(&[NoLoss, SurvivesZoneOutage]));
    assert!(report.flows[0].verdict(SurvivesZoneOutage).unwrap().lacks_zones());
    assert_eq!((report.findings.len(), report.headline().1), (0, String::new()));
}

#[test]
fn an_assumed_producer_has_keys_for_a_compacted_topic() {
    let text = "version = 1\n[[topics]]\nname = 'state'\nreplication_factor = 3\nconfig = { 'cleanup.policy' = 'compact' }";
    let report = support::run(&support::scenario(text), &options(&[SurvivesRollingRestart]));
    assert!(report.in_service);
    assert_eq!(Vec::from_iter(report.verdicts().map(|it| &it.outcome)), [&Outcome::NoneFound]);
}

#[test]
fn more_brokers_bring_their_racks_and_their_votes() {
    let text =
        "version = 1\n[cluster]\nbrokers = 1\nracks = ['a']\ncontrollers = 1\ncombined = true";
    let report = support::run(&support::scenario(text), &options(&[NoFailedWrites]));
    assert!(report.findings[0].diffs[0].text.contains("+controllers = 3"));
    assert_eq!(report.findings[0].after, Some(Outcome::NoneFound));
}
