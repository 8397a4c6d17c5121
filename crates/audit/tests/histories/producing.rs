use highwater_audit::{Cause, Count};
use highwater_history::{
    Election, Entry, ErrorCode, Fact, LeaderEpoch, Offset, Pid, RecordId, RecordSource, Truncation,
};
use highwater_scenario::{BrokerId, Node, Outage, Span};

use crate::script::{ORDERS, READER, Script, record};

const ALL: &[u16] = &[1, 2, 3];

/// Record 0 is everywhere; record 1 is acknowledged by broker 1 alone.
fn unreplicated() -> Script {
    let mut script = Script::new();
    script.write(0..1, ALL).send(1).store(1, &[1]).ack(1);
    script
}

#[test]
fn an_unreplicated_record_is_stranded_until_another_leader_makes_it_lost() {
    let mut script = unreplicated();
    assert_eq!(script.explained_by(&[("awaiting_replication", 1)]).stranded, 1);
    let report = script.down(1, Outage::Crash).explained_by(&[("no_leader", 2)]);
    assert_eq!((report.lost, report.stranded), (0, 2));
    let report = script.elect(2, Election::InSync).explained_by(&[("leader_died", 1)]);
    assert_eq!((report.sent, report.acked, report.lost, report.stranded), (2, 2, 1, 0));
    assert_eq!(script.audit.judge().records(Count::Lost, None), [record(1)]);
}

#[test]
fn the_way_that_a_leader_was_replaced_is_the_cause() {
    unreplicated().elect(2, Election::InSync).explained_by(&[("deposed_leader", 1)]);
    unreplicated().elect(2, Election::Preferred).explained_by(&[("preferred_election", 1)]);
    let stopping = Fact::Stopping { node: Node::Broker(BrokerId(1)) };
    unreplicated()
        .fact(stopping)
        .elect(2, Election::InSync)
        .explained_by(&[("leader_handover", 1)]);
    let mut script = unreplicated();
    script.down(1, Outage::PowerOff).truncate(1, 0, Truncation::PowerLoss);
    script.explained_by(&[("leader_died", 1), ("no_leader", 1)]);
}

#[test]
fn a_record_comes_back_with_the_replica_that_kept_it() {
    let mut script = unreplicated();
    script.elect(2, Election::InSync).elect(1, Election::InSync).publish(1);
    assert_eq!(script.explained_by(&[]).lost, 0);
}

#[test]
fn committed_records_are_lost_by_elections_and_disks() {
    let alone = || {
        let mut script = Script::new();
        script.write(0..1, ALL).state(Some(1), &[1], None).write(1..3, &[1]);
        script
    };
    alone()
        .down(1, Outage::Crash)
        .elect(2, Election::Unclean)
        .explained_by(&[("unclean_election", 2)]);

    let mut script = alone();
    script.down(1, Outage::PowerOff).truncate(1, 2, Truncation::PowerLoss).start(1);
    script.elect(1, Election::InSync).explained_by(&[("power_loss", 1)]);
    let cut: Vec<_> = script.audit.truncated(ORDERS).map(|it| (it.offset, it.record)).collect();
    assert_eq!(cut, [(Offset(2), record(2))]);

    let mut script = alone();
    script.down(1, Outage::Wipe).truncate(1, 0, Truncation::DiskLoss).start(1);
    script
        .elect(1, Election::InSync)
        .explained_by(&[("last_replica_standing", 1), ("disk_loss", 2)]);
}

#[test]
fn a_history_rebuilt_from_final_logs_still_has_causes() {
    let mut script = Script::new();
    script.send(0).ack(0).down(1, Outage::Crash).elect(2, Election::InSync);
    script.explained_by(&[("leader_died", 1)]);
}

#[test]
fn a_blind_write_is_lost_only_once_it_should_have_arrived() {
    let mut script = Script::new();
    script.send(0).fact(Fact::Acked { record: record(0), partition: ORDERS, offset: None });
    assert_eq!(script.explained_by(&[]).lost, 0);
    assert_eq!(script.wait(Span::seconds(1)).explained_by(&[("never_stored", 1)]).lost, 1);
}

#[test]
fn retention_is_not_loss() {
    let report = Script::new().write(0..5, ALL).expire(3).explained_by(&[]);
    assert_eq!((report.expired, report.lost, report.partitions[0].log_start), (3, 0, Offset(3)));
}

#[test]
fn copies_and_order_are_read_from_the_log() {
    let mut script = Script::new();
    script.send(0).send(1).store(1, ALL).store(0, ALL).store(1, ALL).store(1, ALL).publish(1);
    let report = script.explained_by(&[("producer_retry", 1), ("retry_overtaken", 1)]);
    assert_eq!((report.duplicated, report.reordered, report.unsettled), (2, 1, 2));
}

#[test]
fn copies_and_order_outlast_the_disk_of_a_dead_leader() {
    for (how, to, why) in [
        (Outage::PowerOff, 0, Truncation::PowerLoss),
        (Outage::PowerOff, 2, Truncation::PowerLoss),
        (Outage::Wipe, 0, Truncation::DiskLoss),
    ] {
        let mut script = Script::new();
        script.send(0).send(1).store(1, ALL).store(0, &[1, 3]).store(1, &[1, 3]);
        let report = script.down(1, how).truncate(1, to, why).audit.report();
        assert_eq!((report.duplicated, report.reordered), (1, 1), "{why:?} to {to}");
    }
}

#[test]
fn a_follower_that_loses_the_last_copy_is_not_called_the_leader() {
    let mut script = Script::new();
    script.send(0).store(0, &[1, 3]).ack(0);
    for broker in [1, 3] {
        script.down(broker, Outage::PowerOff).truncate(broker, 0, Truncation::PowerLoss);
    }
    script.explained_by(&[("power_loss", 1)]);
}

#[test]
fn the_last_word_on_a_resent_record_decides() {
    let mut script = Script::new();
    script
        .send(0)
        .store(0, ALL)
        .fact(Fact::Failed { record: record(0), error: ErrorCode::Timeout });
    assert_eq!(
        script.explained_by(&[("timed_out", 1), ("unanswered_write", 1)]).failed_but_written,
        1
    );
    let report = script.write(0..1, ALL).explained_by(&[("application_resend", 1)]);
    assert_eq!((report.sent, report.acked, report.failed, report.duplicated), (1, 1, 0, 1));
}

#[test]
fn aborted_copies_are_neither_duplicates_nor_written() {
    let copy = Entry::Record { record: record(0), transaction: Some(Pid(7)) };
    let mut script = Script::new();
    script.send(0).append(copy, ALL).append(Entry::Marker { pid: Pid(8), commit: true }, ALL);
    script.append(Entry::Marker { pid: Pid(7), commit: false }, ALL);
    script.fact(Fact::Failed { record: record(0), error: ErrorCode::TransactionAborted });
    script.explained_by(&[("transaction_failed", 1)]);
    script.send(0).append(copy, ALL).append(Entry::Marker { pid: Pid(7), commit: true }, ALL);
    assert_eq!(script.publish(1).ack(0).explained_by(&[]).duplicated, 0);
}

#[test]
fn a_second_output_of_one_input_is_a_duplicate() {
    let mut script = Script::new();
    script.write(0..1, ALL);
    for index in 0..2 {
        let output = RecordId { source: RecordSource::Consumer(READER), index };
        let input = Some(record(0));
        script.fact(Fact::Sent { record: output, topic: ORDERS.topic, key: None, input });
        script.append(Entry::Record { record: output, transaction: None }, ALL);
    }
    assert_eq!(script.explained_by(&[("reprocessed_input", 1)]).duplicated, 1);
}

#[test]
fn a_long_wait_in_a_sound_cluster_is_only_latency() {
    let mut script = Script::new();
    script.write(0..3, ALL).send(3).send(4).wait(Span::seconds(9));
    script.store(3, ALL).store(4, ALL).publish(1).ack(3).ack(4);
    let price = script.explained_by(&[]).price;
    assert_eq!((price.ack_median, price.ack_max), (Span::millis(5), Span::millis(9_009)));
    assert_eq!(price.unavailable, Span::ZERO);
}

#[test]
fn the_digest_depends_on_facts_and_their_times() {
    let digest = |index, wait| Script::new().wait(Span(wait)).send(index).audit.digest();
    assert_eq!(digest(0, 0), digest(0, 0));
    assert_ne!(digest(0, 0), digest(1, 0));
    assert_ne!(digest(0, 0), digest(0, 1));
}

#[test]
fn a_deposed_leaders_late_copy_does_not_make_an_expired_record_lost() {
    let mut script = Script::new();
    script.elect(2, Election::InSync).write(0..1, &[2]);
    let (broker, partition, entry) =
        (BrokerId(1), ORDERS, Entry::Record { record: record(0), transaction: None });
    let epoch = LeaderEpoch(0);
    script.fact(Fact::Appended { broker, partition, offset: Offset(0), epoch, entry });
    script.truncate(1, 0, Truncation::Diverged { leader: BrokerId(2) });
    script.fact(Fact::LogStartMoved { broker: BrokerId(2), partition, to: Offset(1) });
    let report = script.explained_by(&[]);
    assert_eq!((report.lost, report.expired), (0, 1));
}

fn first_leader() -> Script {
    let (broker, epoch) = (BrokerId(1), LeaderEpoch(0));
    let mut script = Script::new();
    script.fact(Fact::BecameLeader { broker, partition: ORDERS, epoch });
    script
}

/// The offset at which the only harm of that kind happened.
fn offset_of(script: &Script, count: Count) -> Option<u64> {
    let harms =
        Vec::from_iter(script.audit.judge().harms.into_iter().filter(|it| it.count == count));
    assert_eq!(harms.len(), 1, "{harms:?}");
    harms[0].place.map(|(_, offset)| offset.0)
}

#[test]
fn a_followers_late_copy_is_no_write_by_a_deposed_leader() {
    let mut script = first_leader();
    script.send(0).store(0, &[1]).ack(0);
    script.down(1, Outage::PowerOff).truncate(1, 0, Truncation::PowerLoss).store(0, &[2]);
    script.elect(3, Election::InSync).explained_by(&[("leader_died", 1)]);
}

#[test]
fn a_deposed_leaders_write_is_lost_where_it_was_stored() {
    let (broker, partition, epoch) = (BrokerId(1), ORDERS, LeaderEpoch(0));
    let entry = Entry::Record { record: record(1), transaction: None };
    let mut script = first_leader();
    script.write(0..1, ALL).elect(2, Election::InSync).publish(2).send(1);
    script.fact(Fact::Appended { broker, partition, offset: Offset(1), epoch, entry }).ack(1);
    script.explained_by(&[("deposed_leader", 1)]);
    assert_eq!(offset_of(&script, Count::Lost), Some(1));
}

#[test]
fn a_record_is_reordered_at_its_first_copy() {
    let mut script = Script::new();
    script.send(0).send(1).store(1, ALL).store(0, ALL).store(0, ALL);
    assert_eq!(offset_of(&script, Count::Reordered), Some(1));
}

#[test]
fn a_record_that_no_log_shows_is_lost_by_the_first_election_after_it_was_sent() {
    let mut script = Script::new();
    script.elect(3, Election::Preferred).send(0).ack(0);
    script.down(3, Outage::Crash).elect(2, Election::InSync).elect(1, Election::Preferred);
    script.explained_by(&[("leader_died", 1)]);
}

#[test]
fn a_sequence_gap_is_blamed_only_outside_a_transaction() {
    let fails_by_a_gap = |transaction| {
        let mut script = Script::new();
        script.send(0).append(Entry::Record { record: record(0), transaction }, ALL);
        script.fact(Fact::Failed { record: record(0), error: ErrorCode::OutOfOrderSequenceNumber });
        script.audit.report().causes.contains(&(Cause::SequenceGap, 1))
    };
    assert!(fails_by_a_gap(None));
    assert!(!fails_by_a_gap(Some(Pid(7))));
}

#[test]
fn a_record_lost_with_its_leader_names_the_broker_that_took_over() {
    let harms =
        unreplicated().down(1, Outage::Crash).elect(2, Election::InSync).audit.judge().harms;
    let brokers = Vec::from_iter(harms.iter().map(|it| (it.node, it.heir)));
    assert_eq!(brokers, [(Some(Node::Broker(BrokerId(1))), Some(BrokerId(2)))]);
}

#[test]
fn a_lost_record_stays_lost_when_a_stale_replica_ages_it_out() {
    let mut script = unreplicated();
    let report = script.elect(2, Election::InSync).expire(2).explained_by(&[("deposed_leader", 1)]);
    assert_eq!((report.lost, report.expired), (1, 0));
}

#[test]
fn an_unclean_election_is_blamed_on_its_winner_and_a_clean_one_on_the_old_leader() {
    for (election, blamed) in [(Election::Unclean, 2), (Election::InSync, 1)] {
        let mut script = Script::new();
        script.send(0).ack(0).down(1, Outage::Crash).elect(2, election);
        assert_eq!(script.audit.judge().harms[0].node, Some(Node::Broker(BrokerId(blamed))));
    }
}

#[test]
fn a_leader_that_was_fenced_and_taken_back_can_still_hand_over() {
    let broker = BrokerId(1);
    let mut script = unreplicated();
    script.fact(Fact::Fenced { broker }).fact(Fact::Unfenced { broker });
    script.fact(Fact::Stopping { node: Node::Broker(broker) }).elect(2, Election::InSync);
    script.explained_by(&[("leader_handover", 1)]);
}

#[test]
fn a_log_that_is_cut_back_to_its_start_remembers_the_order_of_what_expired() {
    let mut script = Script::new();
    script.send(0).send(1).store(1, ALL).store(0, ALL).publish(1).expire(2).send(2).store(2, &[1]);
    script.truncate(1, 2, Truncation::Diverged { leader: BrokerId(2) });
    assert_eq!(script.explained_by(&[("retry_overtaken", 1)]).reordered, 1);
}

#[test]
fn a_late_second_copy_is_a_duplicate_and_not_out_of_order() {
    let mut script = Script::new();
    script.send(0).send(1).store(0, ALL).store(1, ALL).store(0, ALL).publish(1);
    let report = script.explained_by(&[("producer_retry", 1)]);
    assert_eq!((report.duplicated, report.reordered), (1, 0));
}

#[test]
fn a_write_that_was_never_stored_names_the_broker_that_it_was_sent_to() {
    let (record, partition, broker) = (record(0), ORDERS, BrokerId(1));
    let mut script = Script::new();
    script.send(0).fact(Fact::Dispatched { record, partition, broker, attempt: 1 });
    script.fact(Fact::Acked { record, partition, offset: None }).wait(Span::seconds(1));
    assert_eq!(script.audit.judge().harms[0].node, Some(Node::Broker(broker)));
}
