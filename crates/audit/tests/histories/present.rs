//! What a judgement says of the present: who is not running, what waits, and what is unfinished.

use highwater_audit::{Absence, Cause, Count, Outcome, Storage};
use highwater_history::{CommitKind, Exit, Fact, LeaderEpoch, Leadership, Offset, Placement};
use highwater_scenario::{BrokerId, GroupId, Node, Outage, Span};

use crate::script::{ORDERS, READER, Script, record};

const ALL: &[u16] = &[1, 2, 3];
const CONSUMER: Node = Node::Consumer(READER);

/// Four records, and a running consumer that is yet to read them.
fn joined() -> Script {
    let mut script = Script::new();
    script.fact(Fact::Started { node: CONSUMER }).write(0..4, ALL).join_at_start();
    script
}

/// Each backlog's cause, its lag, and how many of its records wait to be processed.
fn backlogs(script: &Script) -> Vec<(Cause, u64, u64)> {
    script.audit.judge().backlogs.iter().map(|it| (it.cause, it.lag, it.waiting)).collect()
}

#[test]
fn a_client_is_absent_for_the_first_reason_that_still_holds() {
    let (mut script, node) = (Script::new(), CONSUMER);
    let crash = Fact::Down { node, how: Outage::Crash };
    let threw = Some(Absence::Exited(Exit::HandlerThrew));
    for (fact, expected) in [
        (Fact::Paused { node }, Some(Absence::NotStarted)),
        (Fact::Started { node }, None),
        (Fact::Paused { node }, Some(Absence::Paused)),
        (Fact::Resumed { node }, None),
        (crash.clone(), Some(Absence::Down(Outage::Crash))),
        (Fact::Resumed { node }, Some(Absence::Down(Outage::Crash))),
        (Fact::Started { node }, None),
        (Fact::Exiting { node, why: Exit::HandlerThrew }, threw),
        (crash, threw),
    ] {
        let absences = script.fact(fact.clone()).audit.judge().absences;
        assert_eq!(absences.iter().find(|it| it.0 == node).map(|it| it.1), expected, "{fact:?}");
    }
}

#[test]
fn a_paused_controller_is_not_at_work() {
    let (mut script, node) = (Script::new(), Node::Controller);
    assert!(!script.fact(Fact::Paused { node }).audit.judge().has_controller);
    assert!(script.fact(Fact::Resumed { node }).audit.judge().has_controller);
}

#[test]
fn a_reassignment_lasts_while_it_has_a_replica_to_add_or_to_remove() {
    for (adding, removing, is_over) in [(1, 0, false), (0, 1, false), (0, 0, true)] {
        let state = Box::new(Placement {
            replicas: ALL.iter().copied().map(BrokerId).collect(),
            adding: vec![BrokerId(3); adding],
            removing: vec![BrokerId(3); removing],
        });
        let moved = Fact::ReplicasChanged { partition: ORDERS, state };
        let operations = Script::new().fact(moved).audit.report().operations;
        assert_eq!(Vec::from_iter(operations.iter().map(|it| it.until.is_some())), [is_over]);
    }
}

#[test]
fn records_in_hand_are_still_waiting() {
    let mut script = joined();
    script.deliver(0, 0).deliver(1, 1).wait(Span::seconds(60));
    assert_eq!(backlogs(&script), [(Cause::NoProgress, 4, 4)]);
}

#[test]
fn a_paused_member_with_nothing_to_read_has_no_backlog() {
    let mut script = joined();
    script.consume(0..4).commit(4).fact(Fact::Paused { node: CONSUMER });
    assert_eq!(backlogs(&script), []);
    assert_eq!(backlogs(script.write(4..5, ALL)), [(Cause::NoProgress, 1, 1)]);
}

#[test]
fn retention_overtakes_only_a_group_that_has_not_read_that_far() {
    assert_eq!(backlogs(joined().consume(0..2).commit(1).expire(3)), [(Cause::Retention, 2, 0)]);
    assert_eq!(backlogs(joined().consume(0..3).commit(1).expire(3)), []);
    assert_eq!(backlogs(joined().consume(0..4).commit(1).expire(3)), []);
}

#[test]
fn a_group_needs_its_coordinator_unless_it_stores_its_offsets_elsewhere() {
    let without_coordinator = |kind| {
        let mut script = joined();
        let commit =
            Fact::Committed { consumer: READER, partition: ORDERS, offset: Offset(4), kind };
        let (leader_epoch, isr) = (LeaderEpoch(0), vec![BrokerId(1)]);
        let state = Box::new(Leadership { leader: None, leader_epoch, isr, elr: Vec::new() });
        let partition = script.plan.groups[0].home;
        script.consume(0..4).fact(commit);
        backlogs(script.fact(Fact::PartitionChanged { partition, state, election: None }))
    };
    assert_eq!(without_coordinator(CommitKind::Manual), [(Cause::NoCoordinator, 0, 0)]);
    assert_eq!(without_coordinator(CommitKind::External), []);
}

#[test]
fn a_wait_for_the_followers_is_notable_only_once_it_is_long() {
    let mut script = Script::new();
    script.send(0).store(0, &[1]).ack(0);
    let notable =
        |script: &Script| script.audit.judge().notable_harms(&script.plan, Count::Stranded).count();
    assert_eq!(notable(script.wait(Span::seconds(4))), 0);
    assert_eq!(notable(script.wait(Span::seconds(2))), 1);
    // Any other reason is notable at once.
    assert_eq!(notable(Script::new().write(0..1, ALL).down(1, Outage::Crash)), 1);
}

#[test]
fn a_cluster_has_caught_up_with_a_leader_a_full_isr_and_nothing_uncommitted() {
    assert!(joined().audit.cluster_caught_up());
    assert!(!joined().send(4).store(4, &[1]).audit.cluster_caught_up());
    assert!(!joined().state(Some(1), &[1, 2], None).audit.cluster_caught_up());
    assert!(!joined().down(1, Outage::Crash).audit.cluster_caught_up());
}

#[test]
fn a_judgement_has_each_records_fate_and_the_audit_each_partitions_last_owner() {
    let mut script = joined();
    let judgement = script.consume(0..2).crash_reader().audit.judge();
    let fate = judgement.fate(record(3)).unwrap();
    assert_eq!((fate.outcome, fate.storage), (Outcome::Acked, Storage::Readable));
    assert_eq!(fate.place, Some((ORDERS, Offset(3))));
    assert_eq!(judgement.fate(record(4)), None);
    assert_eq!(judgement.records(Count::Processed, None), [record(0), record(1)]);
    assert_eq!(script.audit.last_owner(GroupId(0), ORDERS), Some(READER));
}

#[test]
fn a_group_is_not_stuck_while_a_member_that_has_just_started_is_joining() {
    let mut script = joined();
    let is_stuck = |script: &Script| script.audit.judge().backlogs[0].is_stuck;
    assert!(is_stuck(script.crash_reader().wait(Span::seconds(60))));
    assert!(!is_stuck(script.fact(Fact::Started { node: CONSUMER }).wait(Span::seconds(4))));
    assert!(is_stuck(script.wait(Span::seconds(2))));
}
