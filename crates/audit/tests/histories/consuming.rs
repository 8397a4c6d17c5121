use highwater_audit::Cause;
use highwater_history::{Abandonment, Departure, Election, Entry, Fact, Move, Offset, Pid};
use highwater_scenario::{BrokerId, ConsumerId, GroupId, Node, OffsetReset, Outage, Span};

use crate::script::{ORDERS, READER, Script, record};

const ALL: &[u16] = &[1, 2, 3];
const LATEST: OffsetReset = OffsetReset::Latest;

/// Four records, of which the consumer has finished two.
fn halfway(consumer: &str) -> Script {
    let mut script = Script::with(consumer);
    script.write(0..4, ALL).join_at_start().consume(0..2);
    script
}

#[test]
fn a_member_keeps_a_partition_that_a_deposed_coordinator_gave_another_for_a_while() {
    let other = "[[consumers]]\nname = 'b'\ntopic = 'orders'\nconfig.group.id = 'billing'";
    let (mut script, misled) = (Script::with(other), ConsumerId(1));
    script.fact(Fact::Started { node: Node::Consumer(READER) });
    script.write(0..4, ALL).join_at_start().consume(0..2);
    script.fact(Fact::Assigned { consumer: misled, partition: ORDERS }).consume(2..4);
    script.fact(Fact::Rebalanced { group: GroupId(0), generation: 2, members: vec![READER] });
    script.fact(Fact::Revoked { consumer: misled, partition: ORDERS }).wait(Span::seconds(1));
    assert!(script.audit.group_caught_up(GroupId(0)));
    assert_eq!(script.explained_by(&[]).outages, []);
}

#[test]
fn a_record_in_hand_is_skipped_only_when_dropped_behind_a_commit() {
    let mut script = halfway(r#"commit = "before""#);
    script.deliver(2, 2).deliver(3, 3).commit(3).explained_by(&[]);
    let group = &script.crash_reader().explained_by(&[("commit_before_processing", 1)]).groups[0];
    assert_eq!((group.processed, group.skipped, group.lag), (2, 1, 1));
    assert_eq!(group.committed, [(ORDERS, Offset(3))]);
}

#[test]
fn the_way_of_committing_is_the_cause_of_a_skip() {
    for (consumer, cause) in [
        ("threads = 2", "commit_ahead_of_threads"),
        (r#"client = "librdkafka""#, "offset_stored_early"),
        (r#"on_error = "close""#, "closed_mid_batch"),
    ] {
        halfway(consumer).deliver(2, 2).commit(3).crash_reader().explained_by(&[(cause, 1)]);
    }
    let threw =
        Fact::Abandoned { consumer: READER, record: record(2), why: Abandonment::HandlerThrew };
    halfway(r#"on_error = "skip""#)
        .deliver(2, 2)
        .fact(threw)
        .explained_by(&[("swallowed_exception", 1)]);
}

#[test]
fn a_reset_tells_retention_from_latest() {
    let mut script = halfway("");
    script.commit(2).crash_reader().expire(3).explained_by(&[]);
    script
        .join(4, Move::OutOfRange(LATEST))
        .explained_by(&[("reset_to_latest", 1), ("retention", 1)]);
}

#[test]
fn what_precedes_the_first_position_is_not_skipped() {
    let mut script = Script::new();
    script.write(0..3, ALL).join(3, Move::NoOffset(LATEST)).crash_reader().write(3..5, ALL);
    let report = script.join(5, Move::NoOffset(LATEST)).explained_by(&[("reset_to_latest", 2)]);
    assert_eq!((report.groups[0].before_start, report.groups[0].skipped), (3, 2));
}

#[test]
fn forgotten_offsets_skip_or_repeat() {
    let expired = Fact::OffsetExpired { group: GroupId(0), partition: ORDERS };
    let mut script = halfway("");
    script.commit(2).crash_reader().fact(expired).join(4, Move::NoOffset(LATEST));
    script.explained_by(&[("offsets_expired", 2)]);

    let offsets = vec![(ORDERS, Offset(1))];
    let mut script = halfway("");
    script.commit(2).fact(Fact::OffsetsLoaded { group: GroupId(0), broker: BrokerId(2), offsets });
    script
        .crash_reader()
        .join(1, Move::Committed)
        .consume(1..2)
        .explained_by(&[("offsets_lost", 1)]);
}

#[test]
fn the_end_of_the_last_tenure_is_the_cause_of_reprocessing() {
    let revoked = Fact::Revoked { consumer: READER, partition: ORDERS };
    let left = |why| Fact::MemberLeft { consumer: READER, why };
    let crashed = Fact::Down { node: Node::Consumer(READER), how: Outage::Crash };
    for (ending, cause) in [
        (crashed, "crash_before_commit"),
        (revoked, "rebalance"),
        (left(Departure::PollTimeout), "poll_timeout"),
        (left(Departure::SessionTimeout), "session_timeout"),
    ] {
        let mut script = halfway("");
        script.commit(1).fact(ending).join(1, Move::Committed).consume(1..4);
        let group = &script.explained_by(&[(cause, 1)]).groups[0];
        assert_eq!((group.processed, group.reprocessed, group.out_of_order), (4, 1, 0));
    }
}

#[test]
fn passing_over_a_finished_record_is_no_harm() {
    let done =
        Fact::Abandoned { consumer: READER, record: record(1), why: Abandonment::AlreadyDone };
    halfway("").crash_reader().join(1, Move::Committed).deliver(1, 1).fact(done).explained_by(&[]);
}

#[test]
fn threads_finish_out_of_order() {
    let mut script = halfway("threads = 2");
    script.deliver(2, 2).deliver(3, 3).finish(3, 3).finish(2, 2);
    assert_eq!(script.explained_by(&[("worker_threads", 1)]).groups[0].out_of_order, 1);
}

#[test]
fn a_cut_log_makes_phantoms_and_reuses_offsets() {
    let mut script = Script::new();
    script.state(Some(1), &[1], None).write(0..2, &[1]).join_at_start().consume(0..2);
    script.down(1, Outage::Crash).elect(2, Election::Unclean).write(2..3, &[2]);
    script.explained_by(&[("unclean_election", 2), ("offsets_reused", 1), ("read_then_lost", 2)]);
}

#[test]
fn an_aborted_record_that_was_processed_is_a_phantom() {
    let mut script = Script::new();
    script.send(0).append(Entry::Record { record: record(0), transaction: Some(Pid(1)) }, ALL);
    script.publish(1).join_at_start().consume(0..1).explained_by(&[]);
    script.append(Entry::Marker { pid: Pid(1), commit: false }, ALL);
    assert_eq!(script.explained_by(&[("read_uncommitted", 1)]).groups[0].phantom, 1);
}

#[test]
fn deliveries_may_be_missing() {
    let mut script = Script::with(r#"commit = "before""#);
    script
        .write(0..3, ALL)
        .finish(0, 0)
        .finish(2, 2)
        .explained_by(&[("commit_before_processing", 1)]);
}

#[test]
fn an_aborted_record_is_not_skipped_if_any_member_reads_committed() {
    let mut script = Script::with(
        r#"[[consumers]]
        name = "billing-2"
        topic = "orders"
        config = { "group.id" = "billing", "isolation.level" = "read_committed" }"#,
    );
    script.send(0).append(Entry::Record { record: record(0), transaction: Some(Pid(1)) }, ALL);
    script.append(Entry::Marker { pid: Pid(1), commit: false }, ALL).publish(1);
    script.join_at_start().commit(2).crash_reader().explained_by(&[]);
}

#[test]
fn a_record_that_is_dropped_because_its_commit_failed_is_skipped_by_committing_first() {
    let why = Abandonment::CommitFailed;
    let dropped = Fact::Abandoned { consumer: READER, record: record(2), why };
    halfway("").deliver(2, 2).fact(dropped).explained_by(&[("commit_before_processing", 1)]);
}

#[test]
fn misreadings_are_the_records_repeated_and_those_out_of_order() {
    let mut script = halfway("threads = 2");
    assert_eq!(script.audit.misreadings(), 0);
    script.deliver(2, 2).deliver(3, 3).finish(3, 3).finish(2, 2);
    assert_eq!(script.audit.misreadings(), 1);
    script.crash_reader().join(0, Move::Committed).consume(0..2).consume(0..2);
    assert_eq!(script.audit.misreadings(), 3);
}

#[test]
fn a_record_that_was_never_readable_is_not_skipped() {
    let mut script = Script::with(r#"commit = "before""#);
    script.write(0..2, ALL).send(2).store(2, &[1]).join_at_start().consume(0..2);
    script.commit(3).crash_reader().explained_by(&[]);
    script.store(2, &[2, 3]).publish(1).explained_by(&[("commit_before_processing", 1)]);
}

#[test]
fn a_record_that_is_stored_late_is_processed_out_of_order_for_the_same_cause() {
    for (sends, cause) in [(1, "retry_overtaken"), (2, "resend_overtaken")] {
        let mut script = Script::new();
        for _ in 0..sends {
            script.send(0);
        }
        script.write(1..2, ALL).store(0, ALL).publish(1).ack(0).join_at_start();
        script.deliver(1, 0).finish(1, 0).deliver(0, 1).finish(0, 1);
        assert_eq!(script.explained_by(&[(cause, 1)]).groups[0].out_of_order, 1);
    }
}

#[test]
fn a_session_that_runs_out_is_no_slow_poll() {
    let mut script = halfway("");
    script.fact(Fact::MemberLeft { consumer: READER, why: Departure::SessionTimeout });
    let report = script.crash_reader().wait(Span::seconds(60)).audit.report();
    assert_eq!(report.groups[0].behind, [(Cause::NoOwner, 4)]);
}

#[test]
fn a_clean_stop_is_no_crash() {
    let mut script = halfway("");
    script.commit(1).fact(Fact::Down { node: Node::Consumer(READER), how: Outage::Stop });
    script.join(1, Move::Committed).consume(1..2).explained_by(&[("closed_before_commit", 1)]);
}

#[test]
fn an_exception_is_blamed_only_where_the_application_swallows_it() {
    let why = Abandonment::HandlerThrew;
    let threw = Fact::Abandoned { consumer: READER, record: record(2), why };
    let mut script = halfway(r#"on_error = "close""#);
    script.deliver(2, 2).fact(threw.clone()).explained_by(&[("closed_mid_batch", 1)]);
    // A later reset does not take the blame from it.
    let mut script = halfway(r#"on_error = "skip""#);
    script.deliver(2, 2).fact(threw).crash_reader().join(4, Move::NoOffset(LATEST));
    script.explained_by(&[("swallowed_exception", 1), ("reset_to_latest", 1)]);
}
