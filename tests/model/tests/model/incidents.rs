//! Old timestamps, changes of pace, and outages as intervals.

use highwater_audit::Cause;
use highwater_scenario::Instant;

use crate::case::Case;

fn backfill() -> Case {
    let case = Case::new().lasting("10m").producer("count = 20;timestamp_age = '30d'", "");
    case.consumer("start = '8m'", "")
}

#[test]
fn a_backfill_expires_at_the_next_sweep() {
    backfill().expect("expired = 20;groups.g.processed = 0;causes.old_timestamps = 20");
    for mend in ["message.timestamp.type = 'LogAppendTime'", "retention.ms = 5184000000"] {
        backfill().topic(mend).expect("expired = 0;groups.g.processed = 20");
    }
}

#[test]
fn a_topic_can_refuse_old_timestamps() {
    let strict = backfill().topic("message.timestamp.before.max.ms = 86400000");
    strict.expect("failed = 20;causes.timestamp_refused = 20");
}

#[test]
fn records_that_expire_in_their_own_time_are_not_blamed_on_timestamps() {
    let case = Case::new().topic("retention.ms = 5000").producer("count = 20", "");
    case.expect("expired = 20;causes.old_timestamps = 0");
}

#[test]
fn set_changes_a_rate_and_overlapping_changes_unwind() {
    let case = Case::new().lasting("60s").producer("", "");
    case.at("10s", "set producer:p;rate = 100").expect("sent = 5100");
    let spike = case.at("10s", "set producer:p;rate = 100;for = '20s'");
    spike.expect("sent = 2400");
    spike.at("20s", "set producer:p;rate = 1;for = '20s'").expect("sent = 1320");
}

#[test]
fn set_slows_a_handler_until_it_is_evicted() {
    let case =
        Case::new().producer("", "").consumer("commit = 'sync'", "max.poll.interval.ms = 9000");
    case.expect("groups.g.reprocessed = 0;groups.g.lag = '< 5'");
    case.at("20s", "set consumer:c1;processing = '1s';for = '30s'")
        .expect("causes.poll_timeout = '> 0';groups.g.lag = '< 5'");
}

#[test]
fn outages_name_their_partition_their_cause_and_whom_they_keep_out() {
    let case = Case::new().partitions(2).topic("min.insync.replicas = 2");
    let case = case.producer("", "").consumer("", "").at("10s", "crash broker:2");
    let report = case.at("40s", "stop broker:3;for = '20s'").expect("lost = 0");
    let of = |index, is_reading| -> Vec<_> {
        let outages = report.outages.iter();
        let outages =
            outages.filter(|it| (it.partition.index, it.group.is_some()) == (index, is_reading));
        outages.map(|it| (it.cause, it.since.0 / 1_000_000)).collect()
    };
    assert_eq!(of(0, false), [(Cause::AwaitingReplication, 10), (Cause::TooFewInSync, 40)]);
    assert_eq!(of(0, true), []);
    assert_eq!(of(1, true), [(Cause::NoLeader, 10), (Cause::LeaderChange, 40)]);
    assert!(report.outages.iter().all(|it| it.until < Some(Instant(63_000_000))));
}

#[test]
fn a_high_watermark_that_holds_acknowledged_records_back_is_an_outage_of_reading() {
    let short = |acks| {
        let case = Case::new().topic("min.insync.replicas = 2").producer("", acks).consumer("", "");
        case.at("10s", "stop broker:2;for = '40s'").at("10s", "stop broker:3;for = '40s'")
    };
    short("acks = 1")
        .expect("groups.g.unavailable_us = '40000000..43000000';price.unavailable_us = 0");
    short("acks = 'all'").expect("groups.g.unavailable_us = 0");
}

#[test]
fn a_group_is_down_while_no_running_member_holds_the_partition() {
    let case = Case::new().producer("", "").consumer("", "");
    case.expect("groups.g.unavailable_us = 0");
    case.at("20s", "pause consumer:c1;for = '10s'").expect("groups.g.unavailable_us = 10000000");
    // The dead member's session of 45 s has to end first.
    case.at("20s", "crash consumer:c1;for = '1s'")
        .expect("groups.g.unavailable_us = '42000000..49000000';price.unavailable_us = 0");
}
