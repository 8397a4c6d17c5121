//! Outages in histories that, like recordings, leave out some of the simulation's facts.

use highwater_audit::{Obstacle, Trouble};
use highwater_history::{Election, Fact, LeaderEpoch};
use highwater_scenario::{BrokerId, Outage, Span};

use crate::script::{ORDERS, Script};

/// Each outage's obstacle, start and end, in milliseconds.
fn outages(script: &Script) -> Vec<(Obstacle, u64, Option<u64>)> {
    let outages = script.audit.judge().outages.into_iter();
    outages.map(|it| (it.obstacle, it.since.0 / 1_000, it.until.map(|at| at.0 / 1_000))).collect()
}

#[test]
fn with_no_word_of_taking_office_an_election_ends_the_outage() {
    let mut script = Script::new();
    script.down(1, Outage::Crash).start(1).wait(Span::millis(97)).elect(2, Election::InSync);
    script.wait(Span::millis(99)).state(Some(2), &[1, 2], None).wait(Span::seconds(9));
    let leader = |trouble| Obstacle::Leader(BrokerId(1), trouble);
    let expected = [
        (leader(Trouble::Down), 1, Some(2)),
        (leader(Trouble::Restarted), 2, Some(100)),
        (Obstacle::TooFewInSync { in_sync: 1, minimum: 2, replicas: 3 }, 100, Some(200)),
    ];
    assert_eq!(outages(&script), expected);
    assert_eq!(script.audit.report().price.unavailable, Span::millis(199));
}

#[test]
fn a_late_word_from_an_earlier_leader_changes_nothing() {
    let leads = |broker, epoch| Fact::BecameLeader {
        broker: BrokerId(broker),
        partition: ORDERS,
        epoch: LeaderEpoch(epoch),
    };
    let mut script = Script::new();
    script.elect(2, Election::InSync).state(Some(2), &[1, 2, 3], None).fact(leads(2, 1));
    let before = outages(&script);
    script.fact(leads(1, 0)).fact(Fact::Resigned { broker: BrokerId(1), partition: ORDERS });
    assert_eq!(outages(&script), before);
}

#[test]
fn an_outage_grows_while_nothing_happens_and_a_checkpoint_keeps_its_own() {
    let mut script = Script::new();
    script.down(1, Outage::PowerOff);
    let checkpoint = script.audit.clone();
    script.wait(Span::millis(999)).state(None, &[1], None).wait(Span::millis(999));
    assert_eq!(outages(&script)[1..], [(Obstacle::NoLeader, 1_001, None)]);
    assert_eq!(script.audit.report().price.unavailable, Span::seconds(2));
    assert_eq!(checkpoint.report().price.unavailable, Span::millis(1));
}

#[test]
fn a_partition_takes_no_writes_once_its_leader_has_resigned() {
    let resigned = Fact::Resigned { broker: BrokerId(1), partition: ORDERS };
    let expected = [(Obstacle::Leader(BrokerId(1), Trouble::Uninformed), 1, None)];
    assert_eq!(outages(Script::new().fact(resigned)), expected);
}

#[test]
fn the_smallest_isr_follows_the_controller() {
    let mut script = Script::new();
    assert_eq!(script.audit.smallest_isr(), 3);
    assert_eq!(script.state(Some(1), &[1, 2], None).audit.smallest_isr(), 2);
}
