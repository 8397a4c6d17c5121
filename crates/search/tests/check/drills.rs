//! Drills break what a zone's loss or a roll would break, and measure the rest.

use highwater_scenario::Span;
use highwater_search::{DrillHarm, scale_down};

use super::*;

const THREE_ZONES: &str = "racks = ['a', 'b', 'c']\ncontrollers = 3";
const DRILLS: [Guarantee; 4] =
    [NoFailedWrites, SurvivesZoneOutage, SurvivesRollingRestart, SurvivesZoneOutageInRoll];

/// `cluster` is more lines of that table, which has three brokers unless they say otherwise.
fn on(cluster: &str, setup: Setup) -> Scenario {
    let brokers = if cluster.contains("brokers") { "" } else { "brokers = 3\n" };
    Scenario::parse(&setup.text().replace("brokers = 3", &format!("{brokers}{cluster}"))).unwrap()
}

fn harm(verdict: &Verdict) -> DrillHarm {
    verdict.drill.as_ref().unwrap_or_else(|| panic!("{}", verdict.sentence)).harm
}

#[track_caller]
fn assert_says(text: Option<&String>, part: &str) {
    assert!(text.is_some_and(|it| it.contains(part)), "{text:?}");
}

#[test]
fn three_zones_pass_every_drill_in_few_runs_and_the_downtime_is_measured() {
    for cluster in [THREE_ZONES.to_owned(), format!("{THREE_ZONES}\ncombined = true")] {
        let scenario = on(&cluster, Setup { consumer: Some("commit = 'sync'"), ..CAREFUL });
        let check = run(&scenario, Options { guarantees: DRILLS.into(), ..Options::default() });
        for verdict in &check.verdicts {
            assert_eq!(verdict.outcome, Outcome::NoneFound, "{}", verdict.sentence);
            let drill = verdict.drill.as_ref().unwrap();
            assert!(report(&drill.scenario).price.unavailable >= drill.downtime);
        }
        let [broker, zone, roll, both] =
            [0, 1, 2, 3].map(|it| check.verdicts[it].downtime().unwrap());
        let session = Span::seconds(7)..Span::seconds(16);
        assert!(session.contains(&broker) && session.contains(&zone), "{broker:?} {zone:?}");
        assert!(roll < Span::seconds(1) && both > zone, "{roll:?} {both:?}");
        assert!(check.runs < 50, "{}", check.runs);
    }
}

#[test]
fn with_no_racks_only_the_zones_drills_are_not_judged() {
    let check =
        run(&CAREFUL.scenario(), Options { guarantees: DRILLS.into(), ..Options::default() });
    assert_eq!(check.verdicts.len(), DRILLS.len());
    for verdict in &check.verdicts {
        assert_eq!(verdict.lacks_zones(), verdict.guarantee.needs_zones());
        assert_eq!(verdict.holds(), !verdict.guarantee.needs_zones(), "{}", verdict.sentence);
    }
}

#[test]
fn an_unknown_quorum_is_a_stated_assumption() {
    let says = |cluster| {
        let verdict = verdict(&on(cluster, CAREFUL), SurvivesZoneOutage, 1, false);
        verdict.holds() && verdict.sentence.contains("quorum is assumed")
    };
    assert!(says("racks = ['a', 'b', 'c']") && !says(THREE_ZONES));
}

#[test]
fn the_worst_placed_partition_is_kept_and_named_by_its_own_number() {
    let cluster = "brokers = 9\nracks = ['a', 'b', 'c', 'a', 'b', 'c', 'a', 'b', 'c']";
    // The skewed one is neither led from the zone that it leans on, nor on the first brokers.
    let topic_lines =
        "assignment = [[1, 2, 3], [5, 6, 4], [9, 7, 8], [3, 1, 2], [7, 6, 9], [2, 3, 1]]";
    let verdict =
        verdict(&on(cluster, Setup { topic_lines, ..CAREFUL }), SurvivesZoneOutage, 1, true);
    let drill = verdict.drill.as_ref().unwrap();
    assert_eq!((drill.harm, drill.partition.as_deref()), (DrillHarm::Stop, Some("orders/4")));
    assert!(drill.lasts_with_fault && drill.scenario.cluster.brokers == 4);
    assert_says(
        Some(&verdict.sentence),
        "partition 4 of orders, which has 2 of its 3 replicas in zone c",
    );
    assert_says(verdict.advice.as_ref(), "no zone holds more than 1 replica");
}

#[test]
fn topics_that_are_placed_alike_on_other_brokers_scale_down_to_the_same() {
    let cluster = "brokers = 6\nracks = ['a', 'b', 'c', 'a', 'b', 'c']";
    let placed = |topic_lines| scale_down(&on(cluster, Setup { topic_lines, ..CAREFUL })).placed;
    let even = placed("assignment = [[1, 2, 3], [5, 6, 1]]");
    assert_eq!(even, placed("assignment = [[2, 4, 3], [4, 3, 5], [1, 2, 3]]"));
    assert_ne!(even, placed("assignment = [[1, 2, 4], [5, 6, 1]]"));
}

#[test]
fn a_zone_with_most_of_the_voters_cannot_be_lost() {
    let cluster = format!("{THREE_ZONES}\ncontroller_racks = ['a', 'c', 'c']");
    let verdict = verdict(&on(&cluster, CAREFUL), SurvivesZoneOutage, 1, true);
    assert_eq!(harm(&verdict), DrillHarm::Stop);
    assert_says(verdict.advice.as_ref(), "zone c takes 2 of the 3 controllers");
}

#[test]
fn two_zones_need_a_third() {
    let verdict = verdict(&on("racks = ['a', 'a', 'b']", CAREFUL), SurvivesZoneOutage, 1, true);
    assert_says(verdict.advice.as_ref(), "Spread the brokers over 3 zones");
}

#[test]
fn a_zone_that_holds_a_groups_only_offsets_stops_the_group() {
    let setup =
        Setup { broker: "offsets.topic.replication.factor = 1", consumer: Some(""), ..CAREFUL };
    let verdict = verdict(&on(THREE_ZONES, setup), SurvivesZoneOutage, 1, true);
    assert_says(Some(&verdict.sentence), "group billing");
    assert_eq!(fix(&verdict), ["offsets.topic.replication.factor=3"]);
}

#[test]
fn acks_1_loses_records_with_a_zone_and_in_a_roll() {
    let scenario = on(THREE_ZONES, Setup { producer: "acks = 1", ..CAREFUL });
    for drill in [SurvivesZoneOutage, SurvivesRollingRestart] {
        let verdict = verdict(&scenario, drill, 1, true);
        assert_eq!((harm(&verdict), fix(&verdict)), (DrillHarm::Loss, vec!["acks=all".into()]));
    }
}

#[test]
fn a_producer_that_gives_up_early_fails_writes() {
    let producer = "delivery.timeout.ms = 4000, request.timeout.ms = 2000";
    let verdict = Setup { producer, ..CAREFUL }.verdict(NoFailedWrites, 1, true);
    assert_eq!(harm(&verdict), DrillHarm::FailedWrites);
    assert_eq!(fix(&verdict), ["delivery.timeout.ms=600000"]);
}

#[test]
fn a_roll_wipes_only_ephemeral_disks() {
    let roll = |cluster, replicas| {
        let mut scenario = on(cluster, Setup { topic: "", ..CAREFUL });
        scenario.topics[0].replication_factor = Some(replicas);
        verdict(&scenario, SurvivesRollingRestart, 1, true)
    };
    let (lost, kept) = (roll("ephemeral = true", 1), roll("", 1));
    assert_eq!((harm(&lost), fix(&lost)), (DrillHarm::Loss, vec!["replication.factor=3".into()]));
    assert!(kept.holds() && kept.downtime() >= Some(Span::seconds(15)), "{}", kept.sentence);
    assert!(roll("ephemeral = true", 3).holds());
}

#[test]
fn a_limit_on_downtime_breaks_a_drill_that_exceeds_it() {
    let within = |seconds| {
        let (max_outage, guarantees) = (Some(Span::seconds(seconds)), vec![NoFailedWrites]);
        run(&CAREFUL.scenario(), Options { max_outage, guarantees, ..Options::default() })
            .verdicts
            .remove(0)
    };
    assert!(within(30).holds());
    let (mended, hopeless) = (within(7), within(1));
    assert_eq!(harm(&mended), DrillHarm::Downtime);
    assert_eq!(fix(&mended), ["broker.session.timeout.ms=5000"]);
    let broken = &mended.counterexample().unwrap().scenario;
    assert!(
        shows_harm(broken, broken) && !shows_harm(&mended.fix.as_ref().unwrap().scenario, broken)
    );
    assert!(hopeless.fix.is_none());
    assert_says(hopeless.advice.as_ref(), "Allow more");
}

#[test]
fn availability_needs_a_majority_of_the_voters() {
    let available = |cluster, topic_lines| {
        verdict(&on(cluster, Setup { topic_lines, ..CAREFUL }), Available, 1, true)
    };
    assert!(available("controllers = 3\ncombined = true", "").holds());
    assert!(available("controllers = 2", "").holds());
    // Only the last partition has a replica on a voter.
    let apart = "assignment = [[3, 4, 5], [4, 5, 6], [5, 6, 2]]";
    let verdict = available("brokers = 6\ncontrollers = 2\ncombined = true", apart);
    assert_eq!(faults(&verdict), Some(1));
    assert_says(verdict.advice.as_ref(), "Run three controllers");
}

#[test]
fn a_compacted_topic_is_checked_with_keys_only_if_its_producer_has_them() {
    let works = |producer_lines| {
        let setup = Setup { topic: "cleanup.policy = 'compact'", producer_lines, ..CAREFUL };
        let options = Options {
            faults: 1,
            fixes: false,
            guarantees: vec![NoLoss, NoFailedWrites],
            ..Options::default()
        };
        run(&setup.scenario(), options).in_service
    };
    assert!(works("keys = 5") && !works(""));
}

#[test]
fn a_scenarios_own_operations_are_left_out() {
    let plain = on("brokers = 5", CAREFUL);
    let events = "[[events]]\nat = '1s'\ndo = 'reassign'\ntarget = 'topic:orders'\nassignment = [[4, 5]]\n\
        [[events]]\nat = '2s'\ndo = 'set'\ntarget = 'producer:checkout'\nrate = 500";
    let busy = Scenario::parse(&format!("{}{events}", plain.to_toml())).unwrap();
    let [plain, busy] = [plain, busy].map(|it| scale_down(&it));
    assert_eq!((plain.plain, plain.placed), (busy.plain, busy.placed));
}

#[test]
fn a_client_keeps_a_connection_outside_the_lost_zone_if_the_real_one_has_one() {
    let drilled = |partitions: u16| {
        let mut scenario = on(THREE_ZONES, CAREFUL);
        scenario.topics[0].partitions = Some(partitions);
        let verdict = verdict(&scenario, SurvivesZoneOutage, 1, false);
        let report = report(&verdict.drill.unwrap().scenario);
        let own = report.partitions.iter().filter(|it| it.partition.topic.0 == 0);
        own.filter(|it| it.high_watermark.0 > 0).count()
    };
    assert_eq!([drilled(1), drilled(12)], [1, 2]);
}
